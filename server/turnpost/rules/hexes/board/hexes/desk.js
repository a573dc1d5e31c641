// Giving an order by pointing: choose a unit, aim it, weigh the proposal, and carry it out.
//
// An aim is `{prompt, hexes, propose(hex), costs?}`.
// A proposal is `{title, verb, order(), at?, from?, body?, fields?()}`.

export class Desk {
  /** The hex being looked at. */
  hex = null;
  proposal = null;
  problems = [];
  /** The rule set's reading of the view; see `frame.js`. */
  position = null;

  #chosen = null;
  #aim = null;
  #checks = 0;

  /** `changed` is told where the player's attention should go: "map", "proposal" or nowhere. */
  constructor(draft, { changed, checked }) {
    Object.assign(this, { draft, changed, checked });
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
    this.position = position;
    this.#drop();
    this.hex = this.piece?.at ?? this.hex;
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

  propose(proposal) {
    this.proposal = proposal;
    this.problems = [];
    this.changed("proposal");
    this.check();
  }

  async check() {
    const mine = ++this.#checks;
    const problems = await this.draft.check(this.#list());
    if (mine !== this.#checks || !this.proposal) return;
    this.problems = problems;
    this.checked();
  }

  async confirm() {
    const { proposal, draft } = this;
    if (!draft.editable) return;
    this.#checks++;
    if (this.isSecret) return this.#hold();
    const accepted = await draft.commit(this.#list(), proposal.fields?.());
    if (proposal === this.proposal) accepted ? this.#drop() : (this.problems = draft.problems);
    this.changed(this.proposal ? "proposal" : "map");
  }

  cancel() {
    if (this.proposal) Object.assign(this, { proposal: null, problems: [] });
    else if (this.#aim) this.#drop();
    else this.#chosen = null;
    this.changed("map");
  }

  #list() {
    return [...this.position.held.orders(), this.proposal.order()];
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
  }

  #drop() {
    this.proposal = this.#aim = null;
    this.problems = [];
  }
}
