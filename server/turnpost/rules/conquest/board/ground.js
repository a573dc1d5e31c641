// What never changes on the map: land from its outlines or, lacking those, discs joined by their links.

import { groupBy } from "/static/js/data.js";
import { svg } from "/static/js/dom.js";

const RADIUS = 19;
const LONGEST_ISTHMUS = 200;

const line = (points) => `M${points.join("L")}`;
const between = (from, to) => line([[from.x, from.y], [to.x, to.y]]);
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
  const ports = routes.flat().filter(([x]) => x > 0 && x < atlas.width);
  return [
    path("shallows", atlas.lands.map(shapeOf)),
    byBonus(atlas, "coast", shapeOf),
    shapes,
    path("frontier", frontiers(atlas.lands)),
    path("route", routes.map(line)),
    path("port", ports.map(([x, y]) => disc(x, y, 5))),
  ];
}

function arrowhead(from, to) {
  const back = Math.atan2(from.y - to.y, from.x - to.x);
  const corner = (far, turn) => [to.x + RADIUS * far * Math.cos(back + turn), to.y + RADIUS * far * Math.sin(back + turn)];
  return `${line([corner(1, 0), corner(1.7, 0.2), corner(1.7, -0.2)])}Z`;
}

function network(atlas, shapes) {
  const [links, heads] = [[], []];
  for (const from of atlas.lands) {
    for (const to of from.exits) {
      const [oneWay, legs] = [!to.exits.includes(from), atlas.legs(from, to)];
      if (oneWay || from.index < to.index) links.push(legs.map((leg) => between(...leg)).join(""));
      if (oneWay) heads.push(arrowhead(...legs.at(-1)));
    }
  }
  const joined = (a, b) => a.bonuses[0] === b.bonuses[0] && Math.hypot(a.x - b.x, a.y - b.y) < LONGEST_ISTHMUS;
  const island = (land) => [land, ...land.exits].filter((to) => joined(land, to)).map((to) => between(land, to));
  return [byBonus(atlas, "island", island), path("link", links), path("one-way", heads), shapes];
}

/** `shapes` has each land's own element, by index. */
export function ground(atlas) {
  const shapes = atlas.lands.map((land) => svg("path", { class: "land", d: shapeOf(land), "data-land": land.index }));
  const layers = (atlas.outlined ? continents : network)(atlas, shapes);
  return { element: svg("g", { class: "ground" }, layers), shapes };
}
