// Turns choices of land into orders. `task` always says what the next choice will do.

import { CARDS, cardOrder, inSequence, kindOf } from "./cards.js";
import { Forecast } from "./forecast.js";
import { armiesOf } from "./wording.js";

export class Desk {
  forecast;

  #tool = null;
  #source = null;
  #card = null;
  #editing = null;

  constructor(table, atlas, onChange) {
    Object.assign(this, { table, draft: table.draft, atlas, onChange });
  }

  get view() {
    return this.table.view;
  }

  /** Takes in the view and the draft as they now are. */
  study() {
    this.forecast = new Forecast(this.atlas, this.table.options, this.view, this.draft.orders);
  }

  get tool() {
    return this.#card ? "card" : this.#tool ?? (this.forecast.left ? "deploy" : "move");
  }

  /** The order whose armies are being set, if any. */
  get edited() {
    return this.draft.editable && this.#editing ? this.#find(this.#editing) : undefined;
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
    this.#tool = this.#source = this.#card = this.#editing = null;
  }

  use(tool) {
    this.reset();
    this.#tool = tool;
    this.onChange();
  }

  /** A land that the task doesn't take, or none, lets go of the source and the edited order. */
  choose(land) {
    const { task } = this;
    this.#source = this.#editing = null;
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
    const { edited } = this;
    this.draft.set(this.draft.orders.map((order) => (order === edited ? { ...order, ...fields } : order)));
  }

  remove(order) {
    this.draft.set(this.draft.orders.filter((other) => other !== order));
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
    this.draft.set(inSequence([...this.draft.orders, order]));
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
    const { left } = this.forecast;
    const full = left ? `That is ${armiesOf(-left)} too many.` : "All your armies are deployed.";
    return {
      prompt: left > 0 ? `Choose one of your territories to deploy an army there. ${armiesOf(left)} left.` : `${full} Choose a deployment to change it.`,
      lands: left > 0 ? this.#held(this.view.seat) : [...this.forecast.deployed.keys()],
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
      prompt: `Choose one of your territories to attack or transfer from${this.forecast.left ? "" : ", or commit"}.`,
      lands: this.table.options.multi_attack ? this.#mineOrAttacked() : this.#held(this.view.seat),
      act: (land) => (this.#source = land),
    };
  }

  #movingTo() {
    const source = this.#source;
    const free = this.forecast.free(source);
    return {
      prompt: `Choose a ringed neighbour of ${source.label} to move to. ${armiesOf(free)} can go.`,
      lands: source.exits,
      marked: true,
      source,
      cancel: true,
      act: (land) => {
        // With no army free, a share still moves whatever an earlier attack leaves there.
        const amount = free ? { armies: free } : { armies: 100, percent: true };
        this.#editing = { type: "move", from: source.id, to: land.id, ...amount };
        if (!this.edited) this.#add(this.#editing);
      },
    };
  }

  #aim(card) {
    this.#card = CARDS[card.card].targets.every(([field]) => field in card) ? null : card;
    if (!this.#card) {
      const flown = card.card === "airlift" && { armies: this.forecast.free(this.atlas.land(card.from)) || 1 };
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
    const seats = this.table.game.seats.map(({ name }) => name).filter((name) => !out.includes(name));
    const ours = new Set(this.#held(seat, ...teammates));
    return {
      mine: () => this.#held(seat),
      mineOrAttacked: () => this.#mineOrAttacked(),
      ours: () => [...ours],
      bordering: () => [...new Set(this.#held(seat).flatMap((land) => land.exits))].filter((land) => !ours.has(land)),
      anywhere: () => this.atlas.lands,
      bonuses: () => this.atlas.bonuses,
      seats: () => seats,
      others: () => seats.filter((name) => name !== seat),
    }[among]();
  }
}
