// The strip above the map, and the tabs beside it.

import { html } from "/static/js/dom.js";
import { button, capital, count, entry, facts, muted, ownerBadge, spaced, tally } from "./hexes/widgets.js";
import { playCard, production } from "./staff-orders.js";

const STANCES = { war: "at war", peace: "at peace", alliance: "allied" };
const KEY = "Your counters are square, and others' have cut corners and their regime's letter. The number is their troops. " +
  "A green dot can still act, and ! is short of supply. ★ gives a location's victory points, and dark hexes are out of sight.";

export const makes = (works) => Object.entries(works.produces).map(([product, share]) => `${share}% ${product}`).join(", ");

function endTurn(pieces) {
  const idle = pieces.filter((piece) => piece.ready).length;
  return {
    title: "End your turn?",
    verb: "End the turn",
    body: idle > 0 && html("p", {}, `You have ${count(idle, "unit")} still able to act.`),
    order: () => ({ type: "end_turn" }),
  };
}

export function banner({ scenario }, view, powers, pieces, desk, openLoop) {
  const turn = (power) =>
    html("li", { "aria-current": power.name === view.active && view.stage !== "over" ? "step" : null, class: power.asleep || power.defeated ? "idle" : null },
      ownerBadge(power), html("span", {}, power.name));
  const goal = scenario.victory_points ? ` of ${scenario.victory_points}` : "";
  return [
    html("p", {},
      html("b", {}, `Round ${Math.min(view.round, scenario.last_round)} of ${scenario.last_round}`),
      html("small", { class: "muted" }, `★ ${view.victory_points}${goal} · ${count(view.points, "political point")}`)),
    html("ol", { class: "hex-sequence regimes-turns bare", "aria-label": "Order of play" }, powers.map(turn)),
    html("div", { class: "row" },
      button("Loop", openLoop, { title: "Show the game loop" }),
      view.stage !== "over" && button("End Turn", () => desk.propose(endTurn(pieces)), { class: "primary", disabled: !desk.draft.editable })),
  ];
}

export function towns(atlas, view, desk) {
  const line = (works) => {
    const waiting = Object.keys(works.waiting).length > 0 && `undelivered: ${tally(works.waiting)}`;
    const detail = [makes(works), works.damage > 0 && `${works.damage}% damaged`, waiting].filter(Boolean).join(" · ");
    const open = () => (desk.visit(works.at), desk.draft.editable && desk.propose(production(atlas, view, works)));
    return entry(`town ${works.at}`, open, null, works.name, detail, works.at === desk.hex);
  };
  return [muted(view.locations.length ? "Choose a location to set what it makes." : "You hold no location."), view.locations.map(line)];
}

export function hand(view, hexes, desk) {
  const face = (card) =>
    html("div", { class: "regimes-card" },
      html("h3", {}, card.name),
      html("p", {}, card.text),
      button(`Play for ${count(card.cost, "point")}`, () => playCard(card, view, hexes, desk), {
        class: "small",
        "data-key": `card ${card.name}`,
        "aria-label": `Play for ${count(card.cost, "point")}: ${card.name}`,
        disabled: !desk.draft.editable || card.cost > view.points,
      }));
  return [muted(`You have ${count(view.points, "political point")}${view.hand.length ? "" : ", and no card to play"}.`), view.hand.map(face)];
}

export function situation({ scenario }, view, powers) {
  const line = (power) => {
    const notes = [
      power.name === view.regime ? "you" : `${power.computer ? "computer" : power.seat}, ${STANCES[power.stance]}`,
      power.uber && `under ${power.uber}`,
      power.defeated ? "defeated" : power.asleep && "asleep",
    ];
    return html("p", {}, ownerBadge(power), " ", html("b", {}, power.name), ` ${notes.filter(Boolean).join(" · ")}`);
  };
  return [
    html("h3", {}, scenario.name),
    html("p", {}, scenario.briefing),
    powers.map(line),
    html("h3", {}, "Your last rounds"),
    facts(Object.entries(view.stats).map(([name, series]) => [capital(spaced(name)), series.slice(-8).join(", ")])),
    html("h3", {}, "Key"),
    muted(KEY),
  ];
}
