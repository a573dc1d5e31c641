// Hexes with a point on top; even rows lie half a hex to the right. A hex is its number, "0712".

/** From a hex's centre to a corner, in the drawing's units. */
const SIZE = 30;
const ACROSS = SIZE * Math.sqrt(3);
const DOWN = SIZE * 1.5;

/** Clockwise from the east, in half hexes across and rows down. */
const WAYS = [[2, 0], [1, 1], [-1, 1], [-2, 0], [-1, -1], [1, -1]];
const CORNERS = WAYS.map((_, n) => ((n * 60 - 30) * Math.PI) / 180).map((a) => [Math.cos(a), Math.sin(a)]);

export function hexAt(column, row) {
  const digits = Math.max(column, row) < 100 ? 2 : 3;
  return [column, row].map((half) => String(half).padStart(digits, "0")).join("");
}

export const columnRow = (hex) => [+hex.slice(0, hex.length / 2), +hex.slice(hex.length / 2)];

function doubled(hex) {
  const [column, row] = columnRow(hex);
  return [2 * column - (row % 2), row];
}

/** All six, on the map or not. */
export function neighbours(hex) {
  const [x, y] = doubled(hex);
  return WAYS.map(([right, down]) => hexAt(Math.ceil((x + right) / 2), y + down));
}

export function distance(one, other) {
  const [[x0, y0], [x1, y1]] = [doubled(one), doubled(other)];
  const down = Math.abs(y1 - y0);
  return down + Math.max(0, Math.abs(x1 - x0) - down) / 2;
}

/** The same hexes as the server lays a road on, ties included. */
export function straightLine(start, end) {
  const [[x0, y0], [x1, y1]] = [doubled(start), doubled(end)];
  const rank = (hex) => {
    const [[x, y], [column, row]] = [doubled(hex), columnRow(hex)];
    const strays = (column - columnRow(start)[0]) * (column - columnRow(end)[0]) > 0;
    return [distance(hex, end), strays, Math.abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)), column, row];
  };
  const better = (one, other) => rank(one).map((value, n) => value - rank(other)[n]).find(Boolean) ?? 0;
  const line = [start];
  while (line.at(-1) !== end) line.push(neighbours(line.at(-1)).sort(better)[0]);
  return line;
}

export function centre(hex) {
  const [x, y] = doubled(hex);
  return [Math.round(x * ACROSS * 5) / 10, y * DOWN];
}

/** The hexes of a map that is drawn as rows of symbols. */
export class Grid {
  constructor(rows) {
    const cells = rows.flatMap((row, y) => [...row].map((symbol, x) => [hexAt(x + 1, y + 1), symbol]));
    this.symbols = new Map(cells);
    this.hexes = [...this.symbols.keys()];
    [this.columns, this.rows] = [cells.length / rows.length, rows.length];
  }

  has(hex) {
    return this.symbols.has(hex);
  }

  /** With a margin for the numbers of the columns and rows. */
  get bounds() {
    return { x: -24, y: -6, width: (this.columns + 0.5) * ACROSS + 48, height: this.rows * DOWN + 54 };
  }

  /** Null off the map. */
  under({ x, y }) {
    const away = (hex) => Math.hypot(centre(hex)[0] - x, centre(hex)[1] - y);
    const rough = hexAt(Math.max(1, Math.round(x / ACROSS)), Math.max(1, Math.round(y / DOWN)));
    const [nearest] = [rough, ...neighbours(rough)].sort((one, other) => away(one) - away(other));
    return this.has(nearest) && away(nearest) <= SIZE ? nearest : null;
  }
}

// Path data.

function corner(hex, number, size) {
  return centre(hex).map((middle, axis) => (middle + CORNERS[number % 6][axis] * size).toFixed(1));
}

export const hexagon = (hex, size = SIZE) => `M${CORNERS.map((_, n) => corner(hex, n, size)).join(" ")}z`;

export function hexside(hex, neighbour, size = SIZE) {
  const side = neighbours(hex).indexOf(neighbour);
  return `M${corner(hex, side, size)} ${corner(hex, side + 1, size)}`;
}

export const route = (hexes) => `M${hexes.map(centre).join(" ")}`;

/** The sides of a hex that face out of a set of hexes. */
export const rim = (hex, inside, size) =>
  neighbours(hex).filter((near) => !inside.has(near)).map((near) => hexside(hex, near, size)).join("");
