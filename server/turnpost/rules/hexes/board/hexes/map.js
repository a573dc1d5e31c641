// The map: its layers, and pointing at a hex by mouse, finger or keyboard.

import { html, svg } from "/static/js/dom.js";
import { panZoom } from "/static/js/pan-zoom.js";
import { centre, columnRow, hexAt, hexagon } from "./geometry.js";
import { drawLand, drawFeatures } from "./scenery.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LABEL = "Map. The arrow keys move from hex to hex, Enter points at one, and N finds the next unit.";
/** Pixels for a unit of the drawing at which a finger can still hit a hex. */
const LEAST_SCALE = 0.75;

/** `onPoint(hex, hasty)` is told whether this was the second half of a double click. */
export function hexMap(scenery, { home, describe, onPoint }) {
  const { grid } = scenery;
  const [ground, area, towns, marks, trails, counters, arrows, names] = Array.from({ length: 8 }, () => svg("g"));
  const ring = svg("path", { class: "hex-cursor" });
  const caption = html("p", { class: "hex-caption", "aria-hidden": true });
  const spoken = html("p", { class: "visually-hidden", role: "status" });
  const drawing = svg("svg", { class: "hex-map", role: "application", "aria-label": LABEL },
    svg("g", { "aria-hidden": true }, drawLand(scenery), ground, area, drawFeatures(scenery), towns, marks, trails, ring, counters, arrows, names));
  let cursor = home;
  let framed = false;

  const port = panZoom(drawing, { ...grid.bounds, maxZoom: Math.max(4, grid.columns / 3, grid.rows / 3), onChange: frame });
  port.element.append(caption, spoken);

  function frame({ scale }) {
    if (framed || !drawing.clientWidth) return;
    framed = true;
    if (scale < LEAST_SCALE) port.centre(...centre(home), LEAST_SCALE / scale);
  }

  function rest(hex) {
    cursor = hex;
    ring.setAttribute("d", hexagon(hex));
    caption.textContent = describe(hex);
  }

  function show(hex) {
    rest(hex);
    port.reveal(...centre(hex));
  }

  drawing.addEventListener("pointermove", (event) => {
    const hex = grid.under(port.toDrawing(event));
    if (hex && hex !== cursor && !event.buttons) rest(hex);
  });
  drawing.addEventListener("click", (event) => {
    const hex = event.target.closest("[data-hex]")?.dataset.hex ?? grid.under(port.toDrawing(event));
    if (!hex) return;
    rest(hex);
    onPoint(hex, event.detail > 1);
  });
  drawing.addEventListener("keydown", (event) => {
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      const next = hexAt(...columnRow(cursor).map((half, axis) => half + ARROWS[event.key][axis]));
      show(grid.has(next) ? next : cursor);
      spoken.textContent = caption.textContent;
    } else if (event.key === "Enter" || event.key === " ") onPoint(cursor, event.repeat);
    else return;
    event.preventDefault();
  });

  return {
    element: port.element,
    layers: { ground, area, towns, marks, trails, counters, arrows, names },
    show,
    recaption: () => caption.textContent && rest(cursor),
    focus() {
      drawing.focus({ preventScroll: true });
      port.element.scrollIntoView({ block: "nearest" });
    },
  };
}
