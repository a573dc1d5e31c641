// What the player is to achieve, shown above the board in the first turn until they have read it.

import { html } from "/static/js/dom.js";
import { shelf } from "/static/js/shelf.js";
import { button } from "./widgets.js";

export function goalNotice(table) {
  const read = shelf(`${table.game.id} goal read`);
  const text = html("span");
  const dismiss = () => (read.put(true), (element.hidden = true));
  const element = html("section", { class: "notice good hex-goal", "aria-label": "The goal", hidden: true },
    html("p", {}, html("b", {}, "The goal. "), text), button("Got it", dismiss, { class: "small" }));

  function show(briefing) {
    text.textContent = briefing;
    element.hidden = !briefing || table.game.turn > 1 || table.game.status === "finished" || Boolean(read.get());
  }

  return { element, show };
}
