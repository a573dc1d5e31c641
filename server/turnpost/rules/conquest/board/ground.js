// What never changes on the map: land from its outlines or, lacking those, discs joined by their links.

import { groupBy } from "/static/js/data.js";
import { svg } from "/static/js/dom.js";

const RADIUS = 19;
const LONGEST_ISTHMUS = 260;
const MOST_SIGNPOSTS = 20;

const line = (points) => `M${points.join("L")}`;
const disc = (x, y, r) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const path = (name, pieces, style = {}) => svg("path", { class: name, d: pieces.join(""), style });

export const shapeOf = (land) => land.outline?.map((ring) => `${line(ring)}Z`).join("") ?? disc(land.x, land.y, RADIUS);

/** One path for each bonus, in its tint. */
function byBonus(atlas, name, piecesOf) {
  const homes = groupBy(atlas.lands, (land) => land.bonuses[0]);
  return [...homes].map(([bonus, lands]) => path(name, lands.flatMap(piecesOf), { "--tint": bonus?.tint ?? "#999" }));
}

/** The edges that have another bonus on each side. */
function frontiers(lands) {
  const homes = new Map();
  return lands.flatMap((land) => land.outline.flatMap((ring) => ring.flatMap((corner, n) => {
    const edge = line([corner, ring.at(n - 1)].sort());
    const differs = homes.has(edge) && homes.get(edge) !== land.bonuses[0];
    homes.set(edge, land.bonuses[0]);
    return differs ? [edge] : [];
  })));
}

function continents(atlas, shapes) {
  const routes = atlas.routes ?? [];
  const ports = routes.flatMap((route) => [route[0], route.at(-1)]).filter(([x]) => x > 0 && x < atlas.width);
  return [
    path("shallows", atlas.lands.map(shapeOf)),
    byBonus(atlas, "coast", shapeOf),
    shapes,
    path("frontier", frontiers(atlas.lands)),
    path("route wake", routes.map(line)),
    path("route", routes.map(line)),
    path("port", ports.map(([x, y]) => disc(x, y, 5))),
  ];
}

function arrowhead([fromX, fromY], [x, y]) {
  const back = Math.atan2(fromY - y, fromX - x);
  const corner = (far, turn) => [x + RADIUS * far * Math.cos(back + turn), y + RADIUS * far * Math.sin(back + turn)];
  return `${line([corner(1, 0), corner(1.8, 0.22), corner(1.8, -0.22)])}Z`;
}

/** Each link between discs once, with its line or, round the back of the map, its two. */
export function linksOf(atlas) {
  const [routed, routes] = [new Map(), [...(atlas.routes ?? [])].reverse()];
  while (routes.length) {
    const halves = [routes.pop()];
    if (halves[0].at(-1)[0] % atlas.width === 0) halves.push(routes.pop());
    routed.set(`${halves[0][0]} ${halves.at(-1).at(-1)}`, halves);
  }
  return atlas.lands.flatMap((land) => land.exits.flatMap((other) => {
    if (other.index < land.index && other.exits.includes(land)) return [];
    const [from, to] = land.index < other.index ? [land, other] : [other, land];
    const straight = () => atlas.legs(from, to).map((leg) => leg.map(({ x, y }) => [x, y]));
    return { from, to, lines: routed.get(`${from.centre} ${to.centre}`) ?? straight() };
  }));
}

/** Land under each bonus: around its discs, along the links between them, and between three that are all linked. */
function islands(atlas, links) {
  const inside = groupBy(links.filter(({ from, to }) => from.bonuses[0] === to.bonuses[0]), ({ from }) => from);
  const isShort = ({ from, to }) => Math.hypot(from.x - to.x, from.y - to.y) < LONGEST_ISTHMUS;
  const near = (land) => (inside.get(land) ?? []).filter(isShort);
  const drawn = (some) => some.flatMap(({ lines }) => lines.map(line));
  const shore = (land) => [line([land.centre, land.centre]), ...drawn(near(land))];
  const spits = (land) => drawn((inside.get(land) ?? []).filter((link) => !isShort(link)));
  const inland = (a) => near(a).flatMap(({ to: b }) =>
    near(b).filter(({ to }) => a.exits.includes(to)).map(({ to: c }) => `${line([a.centre, b.centre, c.centre])}Z`));
  return [byBonus(atlas, "spit", spits), byBonus(atlas, "shore", shore), byBonus(atlas, "island", shore), byBonus(atlas, "inland", inland)];
}

/** Where a link that leaves the map leads. */
const signpost = ([x, y], to) => svg("text", { class: x ? "signpost east" : "signpost", x: x ? x - 6 : 6, y: y - 14 }, `to ${to.name}`);

function network(atlas, shapes) {
  const links = linksOf(atlas);
  const heads = links.flatMap(({ from, to, lines }) => [
    to.exits.includes(from) ? [] : arrowhead(...lines.at(-1).slice(-2)),
    from.exits.includes(to) ? [] : arrowhead(lines[0][1], lines[0][0]),
  ].flat());
  const signposts = links.filter(({ lines }) => lines.length > 1).slice(0, MOST_SIGNPOSTS)
    .map(({ from, to, lines }) => [signpost(lines[0].at(-1), to), signpost(lines[1][0], from)]);
  return [islands(atlas, links), path("link", links.flatMap(({ lines }) => lines.map(line))), path("one-way", heads), signposts, shapes];
}

/** `shapes` has each land's own element, by index. */
export function ground(atlas) {
  const shapes = atlas.lands.map((land) => svg("path", { class: "land", d: shapeOf(land), "data-land": land.index }));
  const layers = (atlas.outlined ? continents : network)(atlas, shapes);
  return { element: svg("g", { class: "ground" }, layers), shapes };
}
