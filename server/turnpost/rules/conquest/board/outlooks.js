// What the rules say that the draft would do. Their answer takes a moment, or fails offline, and
// giving orders never waits for it.

import { oneAtATime } from "/static/js/live.js";
import { kindOf } from "./cards.js";

/** Between requests, so that a dragged slider stays well within the rate limit. */
const GAP_MS = 120;

export class Outlooks {
  /** The last forecast of this step, with the `orders` that it was asked about. */
  #answer = null;
  #failed = false;
  #gap;

  constructor(table, atlas, onAnswer) {
    Object.assign(this, { table, atlas });
    this.ask = oneAtATime(() => this.#fetch().then(onAnswer));
  }

  get #latest() {
    return this.#answer?.step === this.table.game.step ? this.#answer : null;
  }

  get isFresh() {
    return this.#latest?.orders === this.table.draft.orders;
  }

  get hasFailed() {
    return this.#failed;
  }

  get chancy() {
    return this.#latest?.chancy;
  }

  /** `[seat, outlooks]` for each teammate with a list. */
  get ofTeammates() {
    return this.#latest?.teammates ?? [];
  }

  /** Where an order falls in the turn. Until the rules have said, all are alike. */
  phaseOf(order) {
    return this.#answer?.phases[kindOf(order)] ?? 0;
  }

  inSequence(orders) {
    return orders.toSorted((a, b) => this.phaseOf(a) - this.phaseOf(b));
  }

  /** While an answer is on its way, an order that has just been changed keeps its old outlook. */
  of(order) {
    const answer = this.#latest;
    if (!answer || this.#failed) return undefined;
    if (this.isFresh || answer.outlooks.has(order)) return answer.outlooks.get(order);
    const isAlike = (old) => kindOf(old) === kindOf(order) && old.from === order.from && old.to === order.to;
    return answer.outlooks.get(answer.orders.find(isAlike));
  }

  /** The armies that a move takes with it, as far as is known. */
  moved(order) {
    return this.#latest?.outlooks.get(order)?.armies ?? (order.percent ? 0 : order.armies);
  }

  /** What could still leave a land: the last answer, with what has been ordered since. */
  free(land) {
    const { view, draft } = this.table;
    const isHere = (ref) => this.atlas.land(ref) === land;
    const gain = (order) => (order.type === "deploy" && isHere(order.territory) ? order.armies : isHere(order.from) ? -this.moved(order) : 0);
    const net = (orders) => orders.reduce((sum, order) => sum + gain(order), 0);
    const { owner, armies } = view.territories[land.index];
    const before = this.#latest ? this.#latest.free[land.index] - net(this.#latest.orders) : owner === view.seat ? armies : 0;
    return Math.max(0, before + net(draft.orders));
  }

  async #fetch() {
    await this.#gap;
    const { view, game: { step }, draft: { orders } } = this.table;
    if (view.phase !== "orders" || view.out.includes(view.seat)) return;
    this.#gap = new Promise((resolve) => setTimeout(resolve, GAP_MS));
    const answer = await this.table.api.forecast(step, orders).catch(() => null);
    this.#failed = !answer;
    if (answer) this.#answer = { ...answer, step, orders, outlooks: new Map(answer.moves.map((one) => [orders[one.index], one])) };
  }
}
