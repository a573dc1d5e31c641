// What the turn that has just been played did to this seat's land.

import { button, html, redraw } from "/static/js/dom.js";
import { someOf } from "./wording.js";

export function outcome(atlas, onWatch) {
  const element = html("section", { class: "card outcome row", "aria-label": "The last turn", hidden: true });

  /** Gives the lands that changed hands, the lost ones first. */
  function tell(before, after) {
    element.hidden = after.turn <= before.turn;
    if (element.hidden) return [];
    const holds = (view, land) => view.territories[land.index].owner === view.seat;
    const only = (one, other) => atlas.lands.filter((land) => holds(one, land) && !holds(other, land));
    const [lost, won] = [only(before, after), only(after, before)];
    const clause = (words, lands) => lands.length > 0 && ` ${words} ${someOf(lands.map((land) => land.label))}.`;
    redraw(element, [
      html("p", { role: "status" },
        html("strong", {}, after.turn > 1 ? `Turn ${after.turn - 1} was played.` : "The picks are over."),
        clause("You lost", lost),
        clause(after.turn > 1 ? "You took" : "You start in", won),
        !lost.length && !won.length && " You took no land, and lost none."),
      button("Watch it", onWatch, { class: "small" }),
    ]);
    return [...lost, ...won];
  }

  return { element, tell };
}
