// Turns choices of land into orders. `task` always says what the next choice will do.

import { CARDS, cardOrder, kindOf } from "./cards.js";
import { armiesOf } from "./wording.js";

export class Desk {
  /** The draft's deployments by land, what there is to deploy in all, and what is left of that. */
  deployed;
  income;
  left;

  #tool = null;
  #source = null;
  #card = null;
  #editing = null;
  /** While the edited move takes its armies from an earlier one: `{giver, armies}`, the two's total. */
  #split = null;

  constructor(table, atlas, outlooks, onChange) {
    Object.assign(this, { table, draft: table.draft, atlas, outlooks, onChange });
  }

  get view() {
    return this.table.view;
  }

  /** Takes in the view and the draft as they now are. */
  study() {
    const { view, draft: { orders } } = this;
    this.left = this.income = view.income + view.reinforcement * orders.filter((order) => kindOf(order) === "reinforcement").length;
    this.deployed = new Map();
    for (const { territory, armies } of orders.filter((order) => order.type === "deploy")) {
      const land = this.atlas.land(territory);
      if (land) this.deployed.set(land, (this.deployed.get(land) ?? 0) + armies);
      this.left -= armies;
    }
  }

  get tool() {
    return this.#card ? "card" : this.#tool ?? (this.left ? "deploy" : "move");
  }

  /** The order whose armies are being set, if any. */
  get edited() {
    return this.draft.editable && this.#editing ? this.#find(this.#editing) : undefined;
  }

  /** The earlier move that has whatever the edited one leaves it, if they share a stack. */
  get giver() {
    return this.#split && this.edited && this.#find(this.#split.giver);
  }

  /** The most armies that the edited order could use. */
  get available() {
    const order = this.edited;
    if (this.giver) return this.#split.armies - 1;
    if (order.type === "deploy") return Math.max(1, order.armies + this.left);
    const from = this.atlas.land(order.from);
    return Math.max(1, this.outlooks.of(order)?.free ?? (from ? this.outlooks.free(from) : 0) + this.outlooks.moved(order));
  }

  /** `{prompt, lands, act, marked?, source?, answers?, cancel?}`, or null while no order can be given. */
  get task() {
    if (!this.draft.editable) return null;
    if (this.view.phase === "picks") return this.#picking();
    if (this.#card) return this.#aiming();
    if (this.tool === "deploy") return this.#deploying();
    return this.#source ? this.#movingTo() : this.#movingFrom();
  }

  reset() {
    this.#tool = this.#source = this.#card = this.#editing = this.#split = null;
  }

  use(tool) {
    this.reset();
    this.#tool = tool;
    this.onChange();
  }

  /** A land that the task doesn't take, or none, lets go of the source and the edited order. */
  choose(land) {
    const { task } = this;
    this.#source = this.#editing = this.#split = null;
    if (task?.lands.includes(land)) task.act(land);
    else if (task?.source && task.source !== land && this.#movingFrom().lands.includes(land)) this.#source = land;
    this.onChange();
  }

  edit(order) {
    this.reset();
    if (order.armies) this.#editing = order;
    this.onChange();
  }

  amend(fields) {
    if (fields.percent) this.#split = null;
    const { edited } = this;
    const amended = { ...edited, ...fields };
    const orders = this.#leavingGiver(amended.armies).map((order) => (order === edited ? amended : order));
    this.draft.set(orders, this.#editing);
  }

  remove(order) {
    this.draft.set(this.#leavingGiver(0).filter((other) => other !== order));
  }

  play(card) {
    this.reset();
    this.#aim({ card });
  }

  discard(card) {
    this.reset();
    this.#add({ type: "discard", card });
  }

  #add(order) {
    this.draft.set(this.outlooks.inSequence([...this.draft.orders, order]));
  }

  /** The list, with the giver of a split keeping all but `armies`. */
  #leavingGiver(armies, giver = this.giver) {
    return this.draft.orders.map((order) => (order === giver ? { ...order, armies: this.#split.armies - armies } : order));
  }

  /** Orders are told apart by what they are aimed at, as the draft may be replaced by the server's copy. */
  #find(like) {
    const aimedAlike = (order) => ["territory", "from", "to"].every((key) => this.atlas.land(order[key]) === this.atlas.land(like[key]));
    const alike = this.draft.orders.filter((order) => kindOf(order) === kindOf(like) && aimedAlike(order));
    return alike.includes(like) ? like : alike.at(-1);
  }

  #held(...seats) {
    return this.atlas.lands.filter((land) => seats.includes(this.view.territories[land.index].owner));
  }

  #mineOrAttacked() {
    const attacks = this.draft.orders.filter((order) => order.type === "move" && order.mode !== "transfer");
    return [...new Set([...this.#held(this.view.seat), ...attacks.map((order) => this.atlas.land(order.to))])].filter(Boolean);
  }

  #picking() {
    const [{ starts }, count] = [this.table.options, this.draft.orders.length];
    const advice = count < starts ? `You get ${starts}.` : "Add spares in case others pick the same, or commit.";
    return {
      prompt: `Choose a ringed territory as your pick number ${count + 1}. ${advice} Choosing a pick again drops it.`,
      lands: this.view.pickable.map(this.atlas.land),
      marked: true,
      act: (land) => {
        const order = { type: "pick", territory: land.id };
        if (this.#find(order)) this.remove(this.#find(order));
        else this.#add(order);
      },
    };
  }

  #deploying() {
    const { left } = this;
    const full = left ? `That is ${armiesOf(-left)} too many.` : "All your armies are deployed.";
    return {
      prompt: left > 0 ? `Choose one of your territories to deploy an army there. ${armiesOf(left)} left.` : `${full} Choose a deployment to change it.`,
      lands: left > 0 ? this.#held(this.view.seat) : [...this.deployed.keys()],
      marked: true,
      act: (land) => {
        this.#editing = { type: "deploy", territory: land.id, armies: 1 };
        if (left <= 0) return;
        this.#tool = null;
        if (this.edited) this.amend({ armies: this.edited.armies + 1 });
        else this.#add(this.#editing);
      },
    };
  }

  #movingFrom() {
    return {
      prompt: `Choose one of your territories to attack or transfer from${this.left ? "" : ", or commit"}.`,
      lands: this.table.options.multi_attack ? this.#mineOrAttacked() : this.#held(this.view.seat),
      act: (land) => (this.#source = land),
    };
  }

  #movingTo() {
    const source = this.#source;
    const free = this.outlooks.free(source);
    const moves = (end) => this.draft.orders.filter((order) => order.type === "move" && this.atlas.land(order[end]) === source);
    const size = (order) => this.outlooks.moved(order);
    const [giver] = free ? [] : moves("from").filter((order) => !order.percent && size(order) > 1).sort((a, b) => size(b) - size(a));
    const isHeld = this.view.territories[source.index].owner === this.view.seat;
    const advice = giver ? "Its armies all have orders, so they will be split." : isHeld ? `${armiesOf(free)} can go.` : "Those that take it can go.";
    return {
      prompt: `Choose a ringed neighbour of ${source.label} to move to. ${advice}`,
      lands: source.exits,
      marked: true,
      source,
      cancel: true,
      act: (land) => {
        // An order is cut to what can move, so all that attack a land may be ordered on from it.
        const attackers = isHeld ? [] : moves("to").map(size);
        const armies = free || (giver ? Math.floor(size(giver) / 2) : Math.max(1, ...attackers));
        this.#editing = { type: "move", from: source.id, to: land.id, armies };
        if (this.edited) return;
        this.#split = giver && { giver, armies: size(giver) };
        this.draft.set(this.outlooks.inSequence([...this.#leavingGiver(armies, giver), this.#editing]));
      },
    };
  }

  #aim(card) {
    this.#card = CARDS[card.card].targets.every(([field]) => field in card) ? null : card;
    if (!this.#card) {
      const flown = card.card === "airlift" && { armies: this.outlooks.free(this.atlas.land(card.from)) || 1 };
      const order = cardOrder({ ...card, ...flown });
      if (flown) this.#editing = order;
      this.#add(order);
    }
    this.onChange();
  }

  #aiming() {
    const card = this.#card;
    const [field, prompt, among] = CARDS[card.card].targets.find(([name]) => !(name in card));
    const source = this.atlas.land(card.from ?? card.territory);
    const choices = this.#choices(among).filter((choice) => choice !== source && choice !== card.seat);
    const act = (choice) => this.#aim({ ...card, [field]: choice.id ?? choice });
    const onMap = ["territory", "from", "to"].includes(field);
    return { prompt, act, source, cancel: true, marked: among !== "anywhere", lands: onMap ? choices : [], answers: !onMap && choices };
  }

  #choices(among) {
    const { seat, teammates, out } = this.view;
    const rivals = this.table.game.seats.map(({ name }) => name).filter((name) => ![seat, ...teammates, ...out].includes(name));
    const ours = new Set(this.#held(seat, ...teammates));
    return {
      mine: () => this.#held(seat),
      mineOrAttacked: () => this.#mineOrAttacked(),
      ours: () => [...ours],
      bordering: () => [...new Set(this.#held(seat).flatMap((land) => land.exits))].filter((land) => !ours.has(land)),
      anywhere: () => this.atlas.lands,
      bonuses: () => this.atlas.bonuses,
      // The likeliest answer comes first, as it is preselected.
      seats: () => [seat, ...rivals, ...teammates],
      others: () => [...teammates, ...rivals],
      rivals: () => rivals,
    }[among]();
  }
}
