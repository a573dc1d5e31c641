// Counters, and the towns under them. Shape and a mark tell owners apart, as well as colour.

import { groupBy } from "/static/js/data.js";
import { svg } from "/static/js/dom.js";
import { centre, hexagon } from "./geometry.js";

const BOX = "M-9-6h18v12h-18z";
const CROSS = "M-9-6l18 12m0-12l-18 12";
const ICONS = {
  INF: BOX + CROSS,
  MOT: `${BOX}${CROSS}M0-6v12`,
  ARM: `${BOX}M-3-3h6a3 3 0 0 1 0 6h-6a3 3 0 0 1 0-6z`,
  ART: `${BOX}M-1.6 0a1.6 1.6 0 1 0 3.2 0a1.6 1.6 0 1 0-3.2 0h3`,
  REC: `${BOX}M9-6l-18 12`,
};
const SILHOUETTES = {
  air: "M0-7l1.3 1.5v3l6.2 3.5v1.5l-6.2-1.5v3l2 2v.8l-3.3-.8-3.3.8v-.8l2-2v-3l-6.2 1.5v-1.5l6.2-3.5v-3z",
  naval: "M-8 1h16l-3 4.5h-11zm4-3.5h7v3h-7zm2-4h2.5v4h-2.5z",
};
const SQUARE = "M-13-16h26q3 0 3 3v26q0 3-3 3h-26q-3 0-3-3v-26q0-3 3-3z";
const CUT_CORNERS = "M-9-16h18l7 7v18l-7 7h-18l-7-7v-18z";
const HOUSES = "M-15 9v-10l5-5 5 5v-7l5-8 5 8v9h4l3-3 3 3v8z";

const move = (x, y) => `translate(${x} ${y})`;
const tint = (owner) => ({ "--owner": owner?.colour ?? "#ffffff" });
const tag = (kind, x, y, text) =>
  svg("g", { class: `hex-tag ${kind}`, transform: move(x, y) }, svg("circle", { r: 5.5 }), svg("text", { y: 2.9 }, text));

function icon({ symbol, arm }) {
  if (Object.hasOwn(ICONS, symbol)) return svg("path", { class: "lines", d: ICONS[symbol] });
  return arm in SILHOUETTES ? svg("path", { class: "solid", d: SILHOUETTES[arm] }) : svg("text", { y: 4 }, symbol);
}

/** The first of the stack is on top. */
function counter(stack) {
  const [top] = stack;
  const face = (depth) =>
    svg("path", { class: "face", d: top.own ? SQUARE : CUT_CORNERS, transform: move(depth * 2.5, depth * 2.5) });
  const known = stack.every((piece) => piece.strength !== null);
  return [
    stack.slice(0, 3).map((_, depth) => face(depth)).reverse(),
    svg("g", { transform: move(0, -6) }, icon(top)),
    svg("text", { class: "strength", y: 13 }, known ? stack.reduce((sum, piece) => sum + piece.strength, 0) : "?"),
    !top.own && tag("owner", -15, -14, top.owner.mark),
    stack.length > 1 && tag("count", 16, 12, `×${stack.length}`),
    stack.some((piece) => piece.alarm) && tag("alarm", -16, 12, "!"),
    stack.some((piece) => piece.ready) && svg("circle", { class: "ready", cx: 15, cy: -15, r: 4 }),
  ];
}

/** Aircraft, and ships in port, share their hex with troops. */
const token = (stack) => [
  stack[0].own ? svg("circle", { class: "face", r: 9 }) : svg("path", { class: "face", d: "M0-11l11 11-11 11-11-11z" }),
  svg("path", { class: "solid", d: SILHOUETTES[stack[0].arm], transform: "scale(.85)" }),
  stack.some((piece) => piece.ready) && svg("circle", { class: "ready", cx: -7, cy: -7, r: 3 }),
];

const classes = (piece, more) => `hex-counter ${piece.own ? "own" : "other"} ${more}`;

export function drawCounters(pieces, chosen) {
  const shown = pieces.filter((piece) => piece.at && !piece.offMap);
  return [...groupBy(shown, (piece) => piece.at)].flatMap(([hex, here]) => {
    const stacks = [...groupBy(here, (piece) => `${piece.aside && piece.arm} ${piece.owner.name}`).values()];
    const middle = stacks.filter(([piece]) => !piece.aside);
    return stacks.sort(([one], [other]) => !!one.aside - !!other.aside).map((stack) => {
      stack.sort((one, other) => (other === chosen) - (one === chosen) || other.strength - one.strength);
      const [[top], [x, y]] = [stack, centre(hex)];
      const shift = (middle.indexOf(stack) - (middle.length - 1) / 2) * 14;
      const place = top.aside ? move(x + (top.own ? -22 : 22), y + (top.arm === "air" ? -14 : 4)) : move(x + shift, y - 4);
      const attributes = { class: classes(top, top === chosen ? "chosen" : ""), transform: place, style: tint(top.owner), "data-hex": hex };
      return svg("g", attributes, (top.aside ? token : counter)(stack));
    });
  });
}

/** A piece's counter on its own, for lists. */
export const portrait = (piece) =>
  svg("svg", { class: "hex-portrait", viewBox: "-22 -22 44 44", "aria-hidden": true },
    svg("g", { class: classes(piece, ""), style: tint(piece.owner) }, counter([piece])));

export function drawTowns(towns) {
  return towns.map(({ at, owner }) =>
    svg("g", { class: "hex-town", style: tint(owner) },
      svg("path", { class: "walls", d: hexagon(at, 27) }),
      svg("g", { transform: move(...centre(at)) }, svg("path", { class: "houses", d: HOUSES }), owner && tag("owner", 0, 2, owner.mark)),
    ));
}

/** They go above the counters, so that none is hidden. */
export function drawTownNames(towns) {
  return towns.map(({ at, name, points }) => {
    const [x, y] = centre(at);
    return svg("text", { class: "hex-name", x, y: y + 16, dy: "0.8em" }, name, points > 0 && svg("tspan", {}, ` ★${points}`));
  });
}
