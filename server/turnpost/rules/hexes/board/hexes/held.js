// Every list is a step, and the enemy can count steps. So orders that show nothing wait in the
// draft, and go in one list with the next order that does.
//
// A rule set's secret orders are `{type: {words(order, view), foresee(view, order)}}`, where
// `foresee` only shows an order as given. What they cost is for the rules to say: `unspent.words`
// is given the forecast of a list of them that ends with `unspent.order`.

import { button, html } from "/static/js/dom.js";
import { commitBar, orderList } from "/static/js/order-list.js";
import { muted, spaced } from "./widgets.js";

/** The orders that wait, and the view as they will leave it. */
export function withHeld({ view, draft, api }, secrets, unspent) {
  const held = {
    has: (order) => Object.hasOwn(secrets, order.type),
    orders: () => draft.orders.filter(held.has),
    words: (order) => secrets[order.type]?.words(order, view) ?? spaced(order.type),
    async unspent() {
      const forecast = await api.forecast(draft.step, [...held.orders(), unspent.order]).catch(() => null);
      return forecast ? unspent.words(forecast, view) : "";
    },
  };
  const foreseen = structuredClone(view);
  for (const order of held.orders()) secrets[order.type].foresee(foreseen, order);
  return { held, view: foreseen };
}

export function heldCard(desk) {
  const { draft } = desk;
  const undo = button("Undo", () => draft.undo(), { class: "small" });
  const waiting = html("div", {}, muted("These go with your next other order, so that the enemy can't count them."), undo);
  const typed = html("div", {},
    muted("An order given on the map keeps only the secret orders of this draft."),
    commitBar(draft, { label: "Carry out the draft" }));
  const list = orderList(draft, { describe: (order) => desk.position.held.words(order) });
  const left = html("p", { role: "status" });
  const element = html("section", { class: "card stack", "aria-label": "Not sent yet" }, html("h2", {}, "Not sent yet"), list, left, waiting, typed);
  let asked;

  function draw() {
    element.hidden = !draft.editable || !(draft.orders.length || draft.canUndo);
    undo.disabled = !draft.canUndo;
    typed.hidden = draft.orders.every(desk.position.held.has);
    waiting.hidden = !typed.hidden;
    if (asked !== desk.position.held) drawUnspent((asked = desk.position.held));
  }

  async function drawUnspent(held) {
    const words = held.orders().length ? await held.unspent() : "";
    if (held === asked) Object.assign(left, { textContent: words, hidden: !words });
  }

  return { element, draw };
}
