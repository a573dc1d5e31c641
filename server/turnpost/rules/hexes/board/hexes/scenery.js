// What never changes on a map: terrain, rivers, roads, railways and the numbers in the margin.

import { groupBy } from "/static/js/data.js";
import { svg } from "/static/js/dom.js";
import { centre, columnRow, hexAt, hexagon, hexside, rim, route } from "./geometry.js";

const BLOCK = 16;

/** By the terrain's name, each drawn from a hex's centre. Other terrain has only its colour. */
const SIGNS = {
  forest: "m-17 6l6-13 6 13zm13-10l6-13 6 13zm4 18l6-13 6 13z",
  hills: "m-18 4q9-15 18 0m-3 7q10-16 20 0",
  mountains: "m-19 11l12-25 12 25zm19-10l7-9 11 19h-13",
  swamp: "m-16 0h14m-7 0v-7m0 7l-5-5m5 5l5-5m5 15h14m-7 0v-7m0 7l-5-5m5 5l5-5",
  sea: "m-10 0q3-4 6 0t6 0t6 0",
};

/** A path for each block of the map, so that a browser can skip what is out of sight. */
export function patches(hexes, shape, attributes) {
  const blocks = groupBy(hexes, (hex) => columnRow(hex).map((half) => Math.floor(half / BLOCK)).join());
  const paths = [...blocks.values()].map((block) => svg("path", { d: block.map((hex) => shape(hex)).join("") }));
  return svg("g", attributes, paths);
}

export function drawLand({ grid, terrainAt }) {
  const kinds = [...groupBy(grid.hexes, terrainAt)];
  const land = new Set(grid.hexes.filter((hex) => !terrainAt(hex).sea));
  return svg("g", {},
    kinds.map(([terrain, hexes]) => patches(hexes, hexagon, { class: "hex-land", fill: terrain.colour })),
    patches(land, (hex) => rim(hex, land), { class: "hex-coast" }),
    numbers(grid),
  );
}

/** These go above weather, fog and highlights, which would wash them out. */
export function drawFeatures({ grid, terrainAt, rivers = [], roads = [], rails = [] }) {
  const signed = [...groupBy(grid.hexes, (hex) => terrainAt(hex).name)].filter(([name]) => Object.hasOwn(SIGNS, name));
  const line = (kind, pieces) => svg("path", { class: kind, d: pieces.join("") });
  return svg("g", { class: "hex-ways" },
    signed.map(([name, hexes]) => patches(hexes, (hex) => `M${centre(hex)}${SIGNS[name]}`, { class: `hex-sign ${name}` })),
    line("river", rivers.map(([left, right]) => hexside(left, right))),
    line("road", roads.map(route)),
    line("rail", rails.map(route)),
    line("sleepers", rails.map(route)),
  );
}

function numbers(grid) {
  const upTo = (count) => Array.from({ length: count }, (_, n) => n + 1);
  const label = (number, x, y) => svg("text", { x, y }, String(number).padStart(2, "0"));
  return svg("g", { class: "hex-numbers" },
    upTo(grid.columns).map((column) => label(column, centre(hexAt(column, 1))[0], 9)),
    upTo(grid.rows).map((row) => label(row, -12, centre(hexAt(1, row))[1] + 4)),
  );
}
