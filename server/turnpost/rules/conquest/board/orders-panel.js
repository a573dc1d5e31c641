// The list of orders, each move with its outlook.

import { html } from "/static/js/dom.js";
import { commitBar, orderList } from "/static/js/order-list.js";
import { describe, expectation, verdict } from "./wording.js";

export function ordersPanel(desk, onSelect) {
  const { draft, atlas, outlooks } = desk;
  const notes = new WeakMap();

  function fill(note, order) {
    const outlook = outlooks.of(order);
    const telling = outlook && (outlook.kind === "attack" || outlook.armies !== order.armies);
    note.className = `outlook ${verdict(outlook)}`;
    note.textContent = telling ? expectation(desk, order) : "";
    note.ariaBusy = !outlooks.isFresh;
  }

  function withOutlook(order) {
    if (order.from == null) return describe(atlas, order);
    notes.set(order, html("small"));
    fill(notes.get(order), order);
    return [describe(atlas, order), notes.get(order)];
  }

  // Only the sequence within a phase is the player's to choose.
  const canSwap = (earlier, later) => outlooks.phaseOf(earlier) >= outlooks.phaseOf(later);
  const element = html("section", { class: "card orders", "aria-label": "Your orders" },
    html("h2", { class: "eyebrow" }, "Your orders"),
    orderList(draft, { describe: withOutlook, onSelect, canSwap }),
    commitBar(draft));

  /** The rows stay in place, so that an answer can't swallow a click. */
  function draw() {
    for (const order of draft.orders) if (notes.has(order)) fill(notes.get(order), order);
  }

  return { element, draw };
}
