// The campaign room, where the only order is the card that picks the next scenario.

import { html, redraw, sentence, svg } from "/static/js/dom.js";
import { drawTowns } from "./hexes/counters.js";
import { drawLand, drawFeatures } from "./hexes/scenery.js";
import { button, count, muted } from "./hexes/widgets.js";
import { Atlas } from "./atlas.js";

function thumbnail(scenario) {
  const atlas = new Atlas(scenario);
  const { x, y, width, height } = atlas.grid.bounds;
  return svg("svg", { viewBox: `${x} ${y} ${width} ${height}`, "aria-hidden": true },
    drawLand(atlas), drawFeatures(atlas), drawTowns(scenario.locations));
}

export function campaignRoom(table, room) {
  const element = html("section", { class: "card stack regimes-room", "aria-label": "Campaign room", tabindex: -1 });
  const { draft } = table;

  function offer(card) {
    const next = room.chapters[card.leads_to];
    const play = () => draft.commit([{ type: "play_card", card: card.name }]);
    return html("div", { class: "regimes-card stack" },
      thumbnail(next),
      html("h3", {}, card.name),
      html("p", {}, card.text),
      muted(`${next.name}: ${count(next.regimes.length, "regime")}, ${count(next.last_round, "round")}.`),
      button(`Play ${card.name}`, play, { class: "primary", disabled: !draft.editable }));
  }

  function draw() {
    const { stage, active, regime, hand } = table.view;
    const choosing = stage === "campaign" && active === regime;
    redraw(element, [
      html("div", {}, html("p", { class: "eyebrow" }, "Campaign room"), html("h2", {}, room.name)),
      html("p", {}, room.briefing),
      html("p", { role: "status" },
        choosing ? "Play a card to start its scenario. This happens at once and can't be undone."
          : stage === "over" ? "The game ended before a scenario was chosen." : `${active} is choosing the scenario.`),
      draft.problems.map(({ message }) => html("p", { class: "problem", role: "alert" }, sentence(message))),
      choosing && html("div", { class: "regimes-offers" }, hand.map(offer)),
    ]);
  }

  draw();
  return { element, update: draw, close: draft.subscribe(draw), focus: () => element.focus() };
}
