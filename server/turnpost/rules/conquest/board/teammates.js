// Teammates' pending orders, as lists and as arrows in their colours.

import { button, html, sentence } from "/static/js/dom.js";
import { brief, describe } from "./wording.js";

export function teammates(table, atlas, onChange) {
  const lists = html("div");
  const element = html("section", { class: "card teammates", "aria-label": "Teammates' orders", hidden: true },
    html("h2", { class: "eyebrow" }, "Teammates' orders"), lists,
    // Saving a draft is no news of the game, so the page doesn't hear of it.
    button("Look again", load, { class: "small" }));
  let pending = [];
  let latest;

  const listOf = ({ seat, orders, committed, trouble }) => html("div", {},
    html("h3", {}, seat, " ", html("span", { class: committed ? "chip good" : "chip" }, committed ? "Committed" : "Draft")),
    orders.length
      ? html("ol", {}, orders.map((order) => html("li", {}, describe(atlas, order))))
      : html("p", { class: "muted" }, trouble ?? "No orders yet."),
  );

  async function load() {
    const { view, game } = table;
    const seats = view.phase === "over" ? [] : view.teammates;
    const read = (seat) => table.api.orders(game.step, seat).catch((error) => ({ orders: [], trouble: sentence(error.message) }));
    const asked = (latest = Promise.all(seats.map(async (seat) => ({ ...(await read(seat)), seat }))));
    const answers = await asked;
    if (asked !== latest) return;
    pending = answers;
    element.hidden = !seats.length;
    lists.replaceChildren(...pending.map(listOf));
    onChange();
  }

  const arrows = () => pending.flatMap(({ seat, orders }) => orders.flatMap((order) => {
    const [from, to] = [order.from, order.to].map(atlas.land);
    const label = from && `${brief(order.armies)}${order.percent ? "%" : ""}`;
    return from && to ? [{ from, to, label, kind: order.card ?? "transfer", colour: table.colours[seat] }] : [];
  }));

  return { element, load, arrows };
}
