// The phase indicator, and Next Phase.

import { html } from "/static/js/dom.js";
import { button, capital, count, field, muted, ownerBadge } from "./hexes/widgets.js";
import { longDate } from "./pieces.js";

/** Each phase, and whether the side with the initiative plays it. */
const SEQUENCE = { a: ["deploy", true], b: ["deploy", false], c: ["move", true], d: ["combat", true], e: ["move", false], f: ["combat", false] };
const LEFT_UNDONE = { deploy: "without orders", move: "still able to move", combat: "still able to attack" };

function nextPhase(view, pieces, opponent) {
  const idle = pieces.filter((piece) => piece.ready).length;
  // After a move phase the same side goes on to fight, so nothing is mailed.
  const mails = view.phase !== "move";
  const name = html("input", { type: "text", maxlength: 255, pattern: "[^\\/\\\\]*", title: "A file name, without slashes", autocomplete: "off" });
  return {
    title: `End your ${view.phase} phase?`,
    verb: "End the phase",
    body: [
      idle > 0 && html("p", {}, `You have ${count(idle, "unit")} ${LEFT_UNDONE[view.phase]}.`),
      mails ? field(`Name of ${opponent.seat}'s save file`, name, "Optional. It is attached to their mail.") : muted("Your combat phase follows."),
    ],
    order: () => ({ type: "end_phase" }),
    fields: () => (name.value.trim() ? { save_as: name.value.trim() } : {}),
  };
}

export function banner(theatre, view, sides, pieces, desk) {
  const stage = ([letter, [phase, first]]) => {
    const side = sides.find(({ seat }) => (seat === view.initiative) === first);
    return html("li", { "aria-current": letter === view.letter ? "step" : null, class: letter < view.letter ? "idle" : null },
      ownerBadge(side), html("span", { class: "visually-hidden" }, `${side.name}: `), capital(phase));
  };
  const propose = () => desk.propose(nextPhase(view, pieces, sides[1]));
  return [
    html("p", {}, html("b", {}, `Turn ${view.turn} of ${theatre.scenario.turns}`), html("small", { class: "muted" }, longDate(view.date))),
    html("ol", { class: "hex-sequence front-phases bare", "aria-label": "Phases of the turn" }, Object.entries(SEQUENCE).map(stage)),
    view.phase && button("Next Phase", propose, { class: "primary", disabled: !desk.draft.editable }),
  ];
}
