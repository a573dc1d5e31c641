// What is in the hex that the player is looking at.

import { html } from "/static/js/dom.js";
import { portrait } from "./counters.js";
import { facts, muted, pieceEntry } from "./widgets.js";

export function describeHex(hex, scenery, desk) {
  const { towns, pieces, targets } = desk.position;
  const town = towns.find((one) => one.at === hex);
  const here = pieces.filter((piece) => piece.at === hex && !piece.offMap);
  return [
    `${hex} ${scenery.terrainAt(hex).name}`,
    town && `${town.name} (${town.owner?.name ?? "neutral"})`,
    here.map((piece) => (piece.own ? piece.name : `${piece.name} (${piece.owner.name})`)).join(", "),
    desk.aim?.hexes.has(hex) ? "can be chosen" : targets.includes(hex) && "can be attacked",
  ].filter(Boolean).join(" · ");
}

export function inspect(scenery, desk) {
  const { hex, piece: chosen, position } = desk;
  if (!hex) return null;
  const town = position.towns.find((one) => one.at === hex);
  const stranger = (piece) =>
    html("div", { class: "hex-entry" }, portrait(piece), html("span", {}, html("b", {}, piece.name), " ", html("small", {}, piece.status)));
  const here = position.pieces.filter((piece) => piece.at === hex && (!piece.toCome || piece === chosen));
  return [
    html("h2", {}, town ? `${town.name}, ${hex}` : `Hex ${hex}`),
    muted([scenery.terrainAt(hex).name, ...position.about(hex)].filter(Boolean).join(" · ")),
    here.map((piece) => (piece.own ? pieceEntry(piece, desk) : stranger(piece))),
    chosen && facts(chosen.facts()),
  ];
}
