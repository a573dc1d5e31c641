// The cards in hand, the pieces towards more, and the cards in force.

import { button, html, once, redraw } from "/static/js/dom.js";
import { CARDS } from "./cards.js";
import { someOf, targetsOf, titleOf } from "./wording.js";

const overLimit = (excess, shared) => shared
  ? `Your team's hand is over its limit: ${excess} more must be played or discarded. The last to commit answers for it.`
  : `Your hand is over its limit: play or discard ${excess} more.`;

export function hand(desk, team, onUse) {
  const { table, draft, atlas } = desk;
  const element = html("section", { class: "card hand", "aria-label": "Cards" });
  let shown;

  function cardRow([card, left, holders], usable) {
    const use = (verb, act) =>
      button(verb, once(() => (act(), onUse())), { class: "small", "aria-label": `${verb} ${card.replace("_", " ")}`, disabled: !usable || left < 1 });
    const gain = card === "reinforcement" ? ` (+${desk.view.reinforcement})` : "";
    return html("li", {},
      html("div", {},
        html("strong", {}, `${titleOf(card)}${gain} ×${Math.max(0, left)}`),
        html("small", { class: "muted" }, CARDS[card].does),
        holders.length > 0 && html("small", {}, `${holders.length} reserved by ${someOf([...new Set(holders)])}.`)),
      use("Play", () => desk.play(card)),
      use("Discard", () => desk.discard(card)),
    );
  }

  function draw() {
    const { cards, pieces, effects, excess_cards, phase, teammates } = desk.view;
    const reserved = team.reserved();
    const used = [...draft.orders.filter((order) => order.card), ...reserved];
    const of = (card, uses) => uses.filter((use) => use.card === card);
    const held = Object.entries(cards).map(([card, count]) => [card, count - of(card, used).length, of(card, reserved).map(({ seat }) => seat)]);
    const [usable, excess] = [draft.editable && phase === "orders", excess_cards - used.length];
    const facts = JSON.stringify([held, pieces, effects, usable, excess]);
    if (facts === shown) return;
    shown = facts;
    const loose = Object.entries(pieces).map(([card, count]) => `${titleOf(card)} ${count}/${table.options.cards[card].pieces}`);
    const inForce = (effect) => `${titleOf(effect.card)} by ${effect.by}: ${targetsOf(atlas, effect)}, until turn ${effect.last_turn}.`;
    element.hidden = !(held.length || loose.length || effects.length);
    redraw(element, [
      html("h2", { class: "eyebrow" }, "Cards"),
      excess > 0 && html("p", { class: "problem" }, overLimit(excess, teammates.length > 0)),
      html("ul", { class: "bare" }, held.map((one) => cardRow(one, usable))),
      loose.length > 0 && html("p", { class: "muted" }, `Pieces: ${loose.join(", ")}.`),
      effects.map((effect) => html("p", {}, inForce(effect))),
    ]);
  }

  return { element, draw };
}
