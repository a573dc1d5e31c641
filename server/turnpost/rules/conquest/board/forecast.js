// What a list would do if nobody else moved and the dice fell evenly.

import { inSequence, kindOf } from "./cards.js";

const kills = (armies, rate) => Math.floor((armies * rate + 50) / 100);

function fight(options, attackers, defenders) {
  const lost = Math.min(attackers, kills(defenders, options.defence_kill_rate));
  const fallen = Math.min(defenders, kills(attackers, options.attack_kill_rate));
  const killed = fallen === defenders && lost === attackers ? fallen - 1 : fallen;
  return { lost, killed, captured: killed === defenders };
}

function needed(options, defenders) {
  const toKillAll = Math.ceil((defenders * 100 - 50) / options.attack_kill_rate);
  return Math.max(toKillAll, kills(defenders, options.defence_kill_rate) + 1);
}

export class Forecast {
  /** For each move and airlift: `{from, to, kind, free, armies}`, and for an attack that can be judged, its result. */
  outlooks = new Map();
  /** Armies by land. */
  deployed = new Map();
  income;
  left;

  #stacks = new Map();

  constructor(atlas, options, view, orders) {
    Object.assign(this, { atlas, options, view, income: view.income, left: view.income });
    for (const order of inSequence(orders)) this.#play(order);
  }

  /** The armies that could still leave after the whole list. */
  free(land) {
    const { owner, armies, spent } = this.#stack(land);
    return this.#isOurs(owner) ? Math.max(0, armies - spent - this.options.guard) : 0;
  }

  #isOurs(owner) {
    return owner === this.view.seat || this.view.teammates.includes(owner);
  }

  #stack(land) {
    if (!this.#stacks.has(land)) this.#stacks.set(land, { ...this.view.territories[land.index], spent: 0 });
    return this.#stacks.get(land);
  }

  #play(order) {
    const kind = kindOf(order);
    const [land, from, to] = [order.territory, order.from, order.to].map(this.atlas.land);
    const stack = land && this.#stack(land);
    if (from && to) this.outlooks.set(order, { from, to, ...this.#move(order, from, this.#stack(from), this.#stack(to)) });
    if (kind === "reinforcement") {
      this.income += this.view.reinforcement;
      this.left += this.view.reinforcement;
    }
    if (!stack) return;
    if (kind === "deploy") {
      this.deployed.set(land, (this.deployed.get(land) ?? 0) + order.armies);
      this.left -= order.armies;
      stack.armies += order.armies;
    }
    if (kind === "bomb" && stack.armies) stack.armies = Math.ceil(stack.armies / 2);
    if (kind === "gift") Object.assign(stack, { owner: order.seat, spent: stack.armies });
    // The card's multiplier may not be public, so what defends there afterwards is left unknown.
    if (kind === "emergency_blockade") Object.assign(stack, { owner: "neutral", armies: null });
  }

  #move(order, from, source, target) {
    const { view, options } = this;
    const free = order.card || source.owner === view.seat ? this.free(from) : 0;
    const armies = order.percent ? Math.floor((free * order.armies + 49) / 100) : Math.min(order.armies, free);
    const betrays = !order.card && (order.attack_teammates || options.attack_teammates) && order.mode !== "transfer";
    const friendly = betrays ? target.owner === view.seat : this.#isOurs(target.owner);
    const atPeace = ({ card, seats }) => card === "diplomacy" && seats.includes(view.seat) && seats.includes(target.owner);
    const idle = (reason) => ({ kind: "idle", free, armies: 0, reason });
    if (order.mode === (friendly ? "attack" : "transfer")) return idle(`${order.mode}_only`);
    if (!friendly && view.effects.some(atPeace)) return idle("diplomacy");
    if (!armies) return idle("no_armies");
    if (!friendly) return { kind: "attack", free, armies, ...this.#attack(source, target, armies) };
    source.armies -= armies;
    target.armies += armies;
    target.spent += armies;
    return { kind: order.card ?? "transfer", free, armies };
  }

  #attack(source, target, armies) {
    const defenders = target.armies;
    if (defenders === null) {
      source.spent += armies;
      return { defenders, killed: kills(armies, this.options.attack_kill_rate) };
    }
    const result = fight(this.options, armies, defenders);
    const survivors = armies - result.lost;
    source.armies -= result.captured ? armies : result.lost;
    target.armies -= result.killed;
    if (result.captured) {
      Object.assign(target, { owner: this.view.seat, armies: survivors, spent: this.options.multi_attack ? 0 : survivors });
    } else source.spent += survivors;
    return { defenders, needed: needed(this.options, defenders), ...result };
  }
}
