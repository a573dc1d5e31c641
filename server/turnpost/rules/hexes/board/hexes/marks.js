// What is drawn over the land: fog, the hexes on offer, arrows, and the traces of reports.

import { svg } from "/static/js/dom.js";
import { centre, hexagon, rim } from "./geometry.js";
import { patches } from "./scenery.js";

const BURST = "l4-9 2 7 9-3-5 7 8 5-9 1 1 9-7-6-6 7v-9l-9-1 7-6-5-7z";

export function fog(grid, inSight) {
  const seen = new Set(inSight);
  return patches(grid.hexes.filter((hex) => !seen.has(hex)), hexagon, { class: "hex-fog" });
}

export const area = (hexes) =>
  svg("g", { class: "hex-area" },
    patches(hexes, (hex) => hexagon(hex, 28), { class: "inside" }),
    patches(hexes, (hex) => rim(hex, hexes), { class: "rim" }));

export const outline = (hex, kind) => svg("path", { class: `hex-outline ${kind}`, d: hexagon(hex, 28) });

export function note(hex, text, kind, down = 4) {
  const [x, y] = centre(hex);
  return svg("text", { class: `hex-note ${kind}`, x, y: y + down }, text);
}

function towards([x0, y0], [x1, y1], length) {
  const share = length / Math.hypot(x1 - x0, y1 - y0);
  return [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share];
}

export function arrow(hexes, kind) {
  if (hexes.length < 2 || hexes.at(-2) === hexes.at(-1)) return null;
  const points = hexes.map(centre);
  // It keeps clear of the counters at both ends.
  const [start, end] = [towards(points[0], points[1], 18), towards(points.at(-1), points.at(-2), 24)];
  const turn = (Math.atan2(points.at(-1)[1] - end[1], points.at(-1)[0] - end[0]) * 180) / Math.PI;
  return svg("g", { class: `hex-arrow ${kind}` },
    svg("path", { class: "shaft", d: `M${[start, ...points.slice(1, -1), end].join(" ")}` }),
    svg("path", { class: "head", d: "M-2-7l12 7-12 7z", transform: `translate(${end}) rotate(${turn})` }));
}

/** A battle's scar, or as much of a move as was seen. */
export function trace({ kind, data }, battles) {
  if (battles.includes(kind)) return svg("path", { class: "hex-burst", d: `M${centre(data.at)}m-2-25${BURST}` });
  return arrow(data.path ?? (kind === "move" ? [data.from, data.to].filter(Boolean) : []), "past");
}
