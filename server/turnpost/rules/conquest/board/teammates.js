// Teammates' pending orders, and the cards that they have reserved.

import { button, html, sentence } from "/static/js/dom.js";
import { describe } from "./wording.js";

export function teammates(table, atlas, { onChange, onLook }) {
  const lists = html("div");
  const element = html("section", { class: "card teammates", "aria-label": "Teammates' orders", hidden: true },
    html("h2", { class: "eyebrow" }, "Teammates' orders"), lists,
    // Saving a draft is no news of the game, so the page doesn't hear of it.
    button("Look again", () => (load(), onLook()), { class: "small" }));
  let pending = [];
  let latest;
  let step;

  const listOf = ({ seat, orders, committed, trouble }) => html("div", {},
    html("h3", {}, seat, " ", html("span", { class: committed ? "chip good" : "chip" }, committed ? "Committed" : "Draft")),
    orders.length
      ? html("ol", {}, orders.map((order) => html("li", {}, describe(atlas, order))))
      : html("p", { class: "muted" }, trouble ?? "No orders yet."),
  );

  async function load() {
    const { view, game } = table;
    if (step !== game.step) [step, pending] = [game.step, []];
    const seats = view.phase === "over" || view.out.includes(view.seat) ? [] : view.teammates;
    const read = (seat) => table.api.orders(game.step, seat).catch((error) => ({ orders: [], trouble: sentence(error.message) }));
    const asked = (latest = Promise.all(seats.map(async (seat) => ({ ...(await read(seat)), seat }))));
    const answers = await asked;
    if (asked !== latest) return;
    pending = answers;
    element.hidden = !seats.length;
    lists.replaceChildren(...pending.map(listOf));
    onChange();
  }

  /** Each card that a commit has reserved, as `{card, seat}`. A draft reserves nothing. */
  const reserved = () => pending.flatMap(({ seat, orders, committed }) =>
    orders.filter((order) => committed && order.card).map(({ card }) => ({ card, seat })));

  return { element, load, reserved };
}
