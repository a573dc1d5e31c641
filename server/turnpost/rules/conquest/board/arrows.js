// Orders as arrows. They bend to their right, so that two in opposite directions don't cover each other.

import { svg } from "/static/js/dom.js";

const towards = (from, to, far) => {
  const share = far / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
};
const at = ({ x, y }) => `${x},${y}`;

function leg(from, to, unit, label) {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const bend = { x: from.x + across / 2 - down * 0.25, y: from.y + down / 2 + across * 0.25 };
  const [start, tip, neck] = [towards(from, bend, 13 * unit), towards(to, bend, 11 * unit), towards(to, bend, 21 * unit)];
  const wing = (side) => ({ x: neck.x + side * 0.65 * (tip.y - neck.y), y: neck.y - side * 0.65 * (tip.x - neck.x) });
  const shaft = `M${at(start)}Q${at(bend)} ${at(neck)}`;
  const middle = towards(bend, { x: bend.x - down, y: bend.y + across }, 9 * unit - Math.hypot(across, down) * 0.1);
  return [
    svg("path", { class: "edge", d: shaft }),
    svg("path", { class: "head", d: `M${at(tip)}L${at(wing(1))}L${at(wing(-1))}Z` }),
    svg("path", { class: "shaft", d: shaft }),
    label && svg("text", middle, label),
  ];
}

/** `kind` is attack, transfer, airlift or idle; `colour` marks another seat's order. */
export const arrow = (atlas, { from, to, kind, label, colour }, unit) =>
  svg("g", { class: `arrow ${kind}`, style: colour ? { "--paint": colour } : {} },
    (kind === "airlift" ? [[from, to]] : atlas.legs(from, to)).map((ends) => leg(...ends, unit, label)));
