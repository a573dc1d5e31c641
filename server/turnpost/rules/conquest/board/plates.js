// Each bonus's worth, written on open water beside it or, lacking that, on its own land.

import { svg } from "/static/js/dom.js";
import { linksOf, shapeOf } from "./ground.js";
import { signed } from "./wording.js";

/** On a larger map there is no room, and the list of bonuses has to do. */
const MOST_LANDS = 300;
const MOST_BONUSES = 60;
const TRIES = 500;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export function plates(atlas) {
  const paying = atlas.bonuses.filter((bonus) => bonus.value && bonus.lands.length);
  if (atlas.lands.length > MOST_LANDS || paying.length > MOST_BONUSES) return [];
  const taken = new Path2D(atlas.lands.map(shapeOf).join(""));
  const lines = atlas.outlined ? atlas.routes ?? [] : linksOf(atlas).flatMap((link) => link.lines);
  const routes = new Path2D(lines.map((route) => `M${route.join("L")}`).join(""));
  const pen = document.createElement("canvas").getContext("2d");
  const size = atlas.outlined ? 27 : 17;
  pen.lineWidth = size * 1.5;

  function isOpen(x, y, width) {
    const inside = x > width / 2 && x < atlas.width - width / 2 && y > size && y < atlas.height - size;
    const covered = (across) => [0, -1, 1].some((down) => pen.isPointInPath(taken, x + across * width, y + down * size * 1.2));
    const crossed = (across) => pen.isPointInStroke(routes, x + across * width, y);
    return inside && ![0, -0.58, 0.58, -0.4, 0.4, -0.2, 0.2].some((across) => covered(across) || crossed(across));
  }

  /** Beside another bonus's land, it would seem to be that one's. */
  function isBeside(bonus, x, y) {
    const far = (land) => Math.hypot(land.x - x, land.y - y);
    return bonus.lands.includes(atlas.lands.reduce((one, other) => (far(other) < far(one) ? other : one)));
  }

  const hidesNoArmies = (x, y) => atlas.lands.every((land) => Math.hypot(land.x - x, land.y + size / 2 - y) > 2.4 * size);
  const widthOf = (text) => size * (0.5 * text.length + 1);

  function placeFor(bonus) {
    const [x, y] = ["x", "y"].map((axis) => bonus.lands.reduce((sum, land) => sum + land[axis], 0) / bonus.lands.length);
    const spots = Array.from({ length: TRIES }, (_, n) =>
      [Math.cos, Math.sin].map((part, axis) => [x, y][axis] + size * 0.65 * Math.sqrt(n) * part(n * GOLDEN_ANGLE)));
    const text = atlas.outlined ? `${bonus.name} ${signed(bonus.value)}` : signed(bonus.value);
    const open = spots.find((spot) => isBeside(bonus, ...spot) && isOpen(...spot, widthOf(text)));
    if (open) return [text, ...open];
    const own = new Path2D(bonus.lands.map(shapeOf).join(""));
    return [signed(bonus.value), ...spots.find((spot) => pen.isPointInPath(own, ...spot) && hidesNoArmies(...spot)) ?? [x, y]];
  }

  return paying.map((bonus) => {
    const [text, x, y] = placeFor(bonus);
    const width = widthOf(text);
    const box = { x: x - width / 2, y: y - size * 0.75, width, height: size * 1.5 };
    taken.rect(...Object.values(box));
    return svg("g", { class: "plate", style: { "--tint": bonus.tint } },
      svg("rect", { ...box, rx: size * 0.75 }),
      svg("text", { x, y, "font-size": size * 0.9, textLength: width - size, lengthAdjust: "spacingAndGlyphs" }, text),
    );
  });
}
