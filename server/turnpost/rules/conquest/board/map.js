// The map that is pointed at. It shows a scene: `{position, notes, arrows, targets, chosen}`.

import { svg } from "/static/js/dom.js";
import { panZoom } from "/static/js/pan-zoom.js";
import { arrow } from "./arrows.js";
import { ground, shapeOf } from "./ground.js";
import { markers } from "./markers.js";
import { plates } from "./plates.js";

/** Pixels for a unit: below `legible` markers shrink with the map, and from `roomy` a finger can tell them apart. */
const SCALES = { outlined: { legible: 0.36, roomy: 0.42 }, discs: { legible: 0.7, roomy: 0.75 } };

const fogPattern = () =>
  svg("pattern", { id: "fog", width: 14, height: 14, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
    svg("rect", { width: 14, height: 14 }), svg("path", { d: "M7,0v14" }));

export function mapOf(atlas, { colours, emblem, onChoose, onHover }) {
  const { legible, roomy } = SCALES[atlas.outlined ? "outlined" : "discs"];
  const [earth, armies] = [ground(atlas), markers(atlas, emblem)];
  const [lit, chosen] = ["lit", "chosen"].map((name) => svg("path", { class: name }));
  const arrows = svg("g", { class: "arrows" });
  const landAt = (event) => atlas.lands[event.target.closest("[data-land]")?.dataset.land];
  const drawing = svg("svg", {
    class: atlas.outlined ? "map" : "map discs",
    role: "img",
    "aria-label": `Map: ${atlas.name}. Territories can also be chosen by name.`,
    onpointerover: (event) => event.pointerType === "mouse" && onHover(landAt(event)),
    onpointerleave: () => onHover(),
  }, svg("defs", {}, fogPattern()), earth.element, plates(atlas), lit, chosen, armies.element, arrows);

  const painted = [];
  let scene = { arrows: [] };
  let sight = { scale: 1, zoom: 1 };
  let unit = 1;

  function drawArrows() {
    arrows.style.setProperty("--unit", unit);
    arrows.replaceChildren(...scene.arrows.map((one) => arrow(atlas, one, unit)));
  }

  function onChange(next) {
    const before = unit;
    sight = next;
    // Markers grow a little as the map does.
    unit = sight.scale < legible ? 1 / legible : Math.min(1.5, (sight.scale / legible) ** 0.3) / sight.scale;
    armies.look(drawing.viewBox.baseVal, unit, sight.scale > legible * 0.75);
    if (unit !== before) drawArrows();
  }

  const { width, height } = atlas;
  const viewport = panZoom(drawing, { width, height, maxZoom: Math.max(width, height) / 150, onChange });
  drawing.addEventListener("click", (event) => onChoose(landAt(event)));
  const trace = (path, lands = []) => path.setAttribute("d", lands.map(shapeOf).join(""));

  function show(next) {
    scene = next;
    scene.position.forEach(({ owner }, index) => {
      if (painted[index] === owner) return;
      painted[index] = owner;
      earth.shapes[index].style.fill = owner === null ? "url(#fog)" : owner === "neutral" ? "" : colours[owner];
    });
    trace(chosen, scene.chosen);
    armies.show(scene);
    drawArrows();
  }

  /** Starts on `land` if the whole map would be too small to play on. */
  function open(land) {
    viewport.fit();
    if (land && sight.scale < legible * 0.75) viewport.centre(land.x, land.y, roomy / sight.scale);
  }

  return {
    element: viewport.element,
    show,
    open,
    reveal: (land) => viewport.reveal(land.x, land.y),
    frame: viewport.frame,
    light: (lands) => trace(lit, lands),
  };
}
