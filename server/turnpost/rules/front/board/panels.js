// The tabs beside the map.

import { groupBy } from "/static/js/data.js";
import { html } from "/static/js/dom.js";
import { facts, muted, ownerBadge, pieceEntry, tally } from "./hexes/widgets.js";

const GROUPS = { ground: "Troops", air: "Aircraft", naval: "Ships", toCome: "Reinforcements" };
const KEY = "Your counters are square, and the enemy's have cut corners. The number is their steps. A green dot can still act, " +
  "and ! is out of supply or held by fatigue. A triangle is a supply source, ★ a city's points, and dark hexes are out of sight.";

export function forces(view, pieces, desk) {
  const groups = groupBy(pieces.filter((piece) => piece.own), (piece) => (piece.toCome ? "toCome" : piece.arm));
  return [
    muted(`Replacement points: ${view.replacements}`),
    Object.entries(GROUPS).map(([group, title]) =>
      groups.has(group) && [html("h3", {}, title), groups.get(group).map((piece) => pieceEntry(piece, desk))]),
  ];
}

export function situation(theatre, view, sides) {
  const row = (side) =>
    html("tr", {},
      html("th", { scope: "row" }, ownerBadge(side), ` ${side.name} (${side.seat})`),
      html("td", {}, `${side.points} of ${side.to_win}`),
      html("td", {}, side.attacks));
  return [
    html("h3", {}, theatre.scenario.name),
    html("p", {}, theatre.scenario.briefing),
    html("table", {},
      html("thead", {}, html("tr", {}, ["Side", "City points", "Attacks"].map((name) => html("th", { scope: "col" }, name)))),
      html("tbody", {}, sides.map(row))),
    muted(`${view.initiative} has the initiative. The side that attacks more often has it next turn.`),
    html("h3", {}, "Weather"),
    facts(view.weather.map(({ zone, weather }) => [zone, weather])),
    html("h3", {}, "Steps lost"),
    facts([["By you", tally(view.losses.sustained)], ["By the enemy", tally(view.losses.caused)]]),
    html("h3", {}, "Key"),
    muted(KEY),
  ];
}
