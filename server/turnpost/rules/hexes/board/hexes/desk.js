// Giving an order by pointing: choose a unit, aim it, weigh the proposal, and carry it out.
//
// An aim is `{prompt, hexes, propose(hex), costs?}`.
// A proposal is `{title, verb, order(), at?, from?, body?, fields?(), explain?(forecast)}`.
// One with `explain` is shown together with the rule set's forecast of its order.

export class Desk {
  /** The hex being looked at. */
  hex = null;
  proposal = null;
  problems = [];
  /** Of the proposal, if it can `explain` one. */
  forecast = null;
  /** The rule set's reading of the view; see `frame.js`. */
  position = null;

  #chosen = null;
  #aim = null;
  #checks = 0;
  #question = null;

  /** `changed` is told where the player's attention should go: "map", "proposal", "result" or nowhere. */
  constructor({ draft, api }, { changed, checked }) {
    Object.assign(this, { draft, api, changed, checked });
  }

  get piece() {
    return this.position.pieces.find((piece) => piece.own && piece.id === this.#chosen);
  }

  get aim() {
    if (!this.draft.editable) return null;
    return this.#aim ?? (this.piece && this.position.aim(this.piece)) ?? null;
  }

  /** Whether Escape has something to put down, other than the selection. */
  get isPending() {
    return Boolean(this.proposal ?? this.#aim);
  }

  get isAsking() {
    return this.#question !== null;
  }

  get isSecret() {
    return this.position.held.has(this.proposal.order());
  }

  /** Pointing twice would be a natural way to select what is one's own, so it never gives an order there. */
  get confirmsByPointing() {
    return Boolean(this.proposal?.at) && !this.isOwn(this.proposal.at);
  }

  isOwn(hex) {
    return this.#ownAt(hex).length > 0 || this.position.towns.some((town) => town.own && town.at === hex);
  }

  #ownAt(hex) {
    return this.position.pieces.filter((piece) => piece.own && piece.at === hex && !piece.toCome);
  }

  /** Nothing that was proposed for one position may be carried out in another. */
  follow(position) {
    const samePhase = position.phase === this.position?.phase;
    this.position = position;
    // A new phase opens with its own hint, so nothing stays in hand.
    if (samePhase) this.#select(this.piece?.at ?? this.hex, this.piece);
    else this.#select(null);
  }

  point(hex, hasty) {
    if (hex === this.proposal?.at) {
      if (!hasty) this.confirmsByPointing ? this.confirm() : this.look(hex);
    } else if (this.aim?.hexes.has(hex)) {
      this.propose(this.aim.propose(hex));
    } else if (this.#aim) {
      this.proposal = null;
      this.problems = [{ message: `${hex} isn't one of the marked hexes` }];
      this.changed();
    } else if (this.draft.editable && this.position.targets.includes(hex)) {
      this.propose(this.position.attack(hex, this.piece));
    } else {
      this.look(hex);
    }
  }

  /** Looking again at the same hex goes through its stack. */
  look(hex) {
    const stack = this.#ownAt(hex).sort((one, other) => other.ready - one.ready);
    this.#select(hex, stack[(stack.indexOf(this.piece) + 1) % stack.length]);
    this.changed();
  }

  choose(piece) {
    this.#select(piece.at, piece);
    this.changed("map");
  }

  /** Look at a hex for its own sake, with no unit in hand. */
  visit(hex) {
    this.#select(hex);
    this.changed("map");
  }

  chooseNext() {
    const ready = this.position.pieces.filter((piece) => piece.ready);
    if (ready.length) this.choose(ready[(ready.indexOf(this.piece) + 1) % ready.length]);
  }

  takeAim(aim) {
    this.#drop();
    this.#aim = aim;
    this.changed("map");
  }

  /** Gives `then` the rules' forecast of an order, or null, unless the player has turned to something else. */
  async ask(order, then) {
    const question = (this.#question = this.#forecast(order));
    this.checked();
    const [answer] = await Promise.allSettled([question]);
    if (question !== this.#question) return;
    this.#question = null;
    if (answer.reason) this.problems = answer.reason.problems;
    else then(answer.value);
    this.checked();
  }

  propose(proposal) {
    const show = (forecast) => {
      Object.assign(this, { proposal, forecast, problems: [] });
      this.changed("proposal");
      this.check();
    };
    this.#question = null;
    if (proposal.explain) this.ask(proposal.order(), show);
    else show(null);
  }

  async check() {
    const mine = ++this.#checks;
    const asked = this.proposal.explain && this.#forecast(this.proposal.order()).catch(() => null);
    const [problems, forecast] = await Promise.all([this.draft.check(this.#list()), asked]);
    if (mine !== this.#checks || !this.proposal) return;
    Object.assign(this, { problems, forecast });
    this.checked();
  }

  async confirm() {
    const { proposal, draft } = this;
    if (!draft.editable) return;
    this.#checks++;
    if (this.isSecret) return this.#hold();
    const accepted = await draft.commit(this.#list(), proposal.fields?.());
    if (proposal === this.proposal) accepted ? this.#drop() : (this.problems = draft.problems);
    this.changed(this.proposal ? "proposal" : "result");
  }

  cancel() {
    this.#question = null;
    if (this.proposal) Object.assign(this, { proposal: null, problems: [] });
    else if (this.#aim) this.#drop();
    else this.#chosen = null;
    this.changed("map");
  }

  #list() {
    return [...this.position.held.orders(), this.proposal.order()];
  }

  #forecast(order) {
    return this.api.forecast(this.draft.step, [...this.position.held.orders(), order]);
  }

  async #hold() {
    const [{ proposal }, list] = [this, this.#list()];
    const problems = await this.draft.check(list);
    if (proposal !== this.proposal) return;
    if (problems.length) this.problems = problems;
    else (this.#drop(), this.draft.set(list));
    this.changed(this.proposal ? "proposal" : "map");
  }

  #select(hex, piece) {
    this.#drop();
    this.hex = hex;
    this.#chosen = piece?.id ?? null;
    if (piece) this.position.survey?.(piece, this);
  }

  #drop() {
    this.proposal = this.#aim = this.#question = null;
    this.problems = [];
  }
}
