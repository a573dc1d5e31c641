// Every list is a step, and the enemy can count steps. So orders that show nothing wait in the
// draft, and go in one list with the next order that does.
//
// A rule set's secret orders are `{type: {words(order, view), foresee(view, order)}}`.

import { html } from "/static/js/dom.js";
import { commitBar, orderList } from "/static/js/order-list.js";
import { muted, spaced } from "./widgets.js";

/** The orders that wait, and the view as they will leave it. */
export function withHeld({ view, draft }, secrets) {
  const held = {
    has: (order) => Object.hasOwn(secrets, order.type),
    orders: () => draft.orders.filter(held.has),
    words: (order) => secrets[order.type]?.words(order, view) ?? spaced(order.type),
  };
  const foreseen = structuredClone(view);
  for (const order of held.orders()) secrets[order.type].foresee(foreseen, order);
  return { held, view: foreseen };
}

export function heldCard(desk) {
  const { draft } = desk;
  const waiting = muted("These go with your next other order, so that the enemy can't count them.");
  const typed = html("div", {},
    muted("An order given on the map keeps only the secret orders of this draft."),
    commitBar(draft, { label: "Carry out the draft" }));
  const list = orderList(draft, { describe: (order) => desk.position.held.words(order) });
  const element = html("section", { class: "card stack", "aria-label": "Not sent yet" }, html("h2", {}, "Not sent yet"), list, waiting, typed);

  function draw() {
    element.hidden = !draft.editable || !draft.orders.length;
    typed.hidden = draft.orders.every(desk.position.held.has);
    waiting.hidden = !typed.hidden;
  }

  return { element, draw };
}
