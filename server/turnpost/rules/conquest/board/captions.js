// What is written over the map: who is who, and the facts of the land pointed at.

import { groupBy } from "/static/js/data.js";
import { html, redraw, svg } from "/static/js/dom.js";
import { heldOf } from "./bonuses.js";
import { holding, signed } from "./wording.js";

const MOST_BONUSES = 3;
const MOST_NEIGHBOURS = 30;

export function legend(table, atlas, emblem) {
  const element = html("ul", { class: "legend bare", "aria-label": "Seats", tabindex: 0 });
  function draw(position) {
    const lands = groupBy(position, ({ owner }) => owner);
    const count = (name) => `${lands.get(name)?.length ?? 0}${lands.has(null) && name !== table.you ? " seen" : ""}`;
    const entry = ({ name }) => html("li", {},
      svg("svg", { viewBox: "-19 -18 36 36", "aria-hidden": true }, emblem(name)),
      name === table.you ? `${name} (you):` : `${name}:`,
      html("span", { class: "muted", title: "Territories" }, count(name)),
    );
    const fog = lands.has(null) && html("li", {}, html("span", { class: "fog" }), "Fog");
    const credit = atlas.credit && html("li", { class: "credit" }, atlas.credit);
    redraw(element, [table.game.seats.map(entry), fog, credit]);
  }
  return { element, draw };
}

export function inspector(you) {
  const element = html("div", { class: "inspector", role: "status" });
  function draw(land, position) {
    const progress = (bonus) => `${bonus.label} ${signed(bonus.value)}: you hold ${heldOf(bonus, position, you)} of ${bonus.lands.length}`;
    redraw(element, land && [
      html("strong", {}, land.label),
      html("div", {}, holding(position[land.index])),
      land.bonuses.slice(0, MOST_BONUSES).map((bonus) => html("div", { class: "muted" }, progress(bonus))),
      html("div", { class: "visually-hidden" }, `Leads to ${land.exits.slice(0, MOST_NEIGHBOURS).map((exit) => exit.label).join(", ") || "nowhere"}.`),
    ]);
  }
  return { element, draw };
}
