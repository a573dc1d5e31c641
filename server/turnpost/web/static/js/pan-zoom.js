// Pan and zoom for an SVG, by mouse, touch, pinch and keyboard. It moves the viewBox.

import { button, html } from "./dom.js";

const DRAG_PIXELS = 6;
/** The room that a point needs around it, for what is drawn there. */
const MARKER_PIXELS = 14;
const STEP = 1.4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * Takes the drawing's bounds, and gives the `element` to put in the page, with ways to move its viewport.
 *
 * Dragging, the wheel, pinching, the arrow keys, `+`, `-` and `0` all work, and a drag causes no click.
 * A board keeps a key for itself with `preventDefault()`, and puts `data-no-pan` on what it drags itself.
 * The SVG's `--scale` property and `onChange({x, y, zoom, scale})` give the pixels for one unit.
 */
export function panZoom(svg, { x = 0, y = 0, width, height, maxZoom = 12, onChange = () => {} }) {
  const view = { x: x + width / 2, y: y + height / 2, zoom: 1 };
  const pointers = new Map();
  let dragged = false;

  /** Pixels for one unit of the drawing. */
  const scale = () => Math.min(svg.clientWidth / width, svg.clientHeight / height) * view.zoom || 1;

  function apply() {
    const [across, down] = [svg.clientWidth / scale() || width, svg.clientHeight / scale() || height];
    const slack = (whole, seen) => Math.max(0, whole - seen * 0.7) / 2;
    view.x = x + width / 2 + clamp(view.x - x - width / 2, -slack(width, across), slack(width, across));
    view.y = y + height / 2 + clamp(view.y - y - height / 2, -slack(height, down), slack(height, down));
    svg.setAttribute("viewBox", `${view.x - across / 2} ${view.y - down / 2} ${across} ${down}`);
    svg.style.setProperty("--scale", scale());
    onChange({ ...view, scale: scale() });
  }

  /** A pointer's place in the drawing's units. */
  function toDrawing({ clientX, clientY }) {
    const point = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    return { x: point.x, y: point.y };
  }

  function zoomBy(factor, about = { ...view }) {
    const zoom = clamp(view.zoom * factor, 1, maxZoom);
    view.x = about.x + ((view.x - about.x) * view.zoom) / zoom;
    view.y = about.y + ((view.y - about.y) * view.zoom) / zoom;
    view.zoom = zoom;
    apply();
  }

  function panBy(right, down) {
    view.x += right / scale();
    view.y += down / scale();
    apply();
  }

  /** Zoom 1 shows everything. */
  function centre(atX, atY, zoom = view.zoom) {
    Object.assign(view, { x: atX, y: atY, zoom: clamp(zoom, 1, maxZoom) });
    apply();
  }

  function isUnderTools(point) {
    const at = new DOMPoint(point.x, point.y).matrixTransform(svg.getScreenCTM() ?? undefined);
    const { left, bottom } = tools.getBoundingClientRect();
    return tools.offsetWidth > 0 && at.x > left - MARKER_PIXELS && at.y < bottom + MARKER_PIXELS;
  }

  /** Pans only if the point is out of sight, or nearly. */
  function reveal(atX, atY) {
    const box = svg.viewBox.baseVal;
    // Near the frame counts as out of sight, unless the drawing has no more to show on that side.
    const hidden = (at, middle, seen, start, whole) =>
      Math.abs(at - middle) > seen * 0.42 && (at < middle ? middle - start : start + whole - middle) > seen * 0.501;
    const isOff = hidden(atX, view.x, box.width, x, width) || hidden(atY, view.y, box.height, y, height);
    if (isOff || isUnderTools({ x: atX, y: atY })) centre(atX, atY);
  }

  /** Reveals several `{x, y}`, and zooms out if they don't fit. */
  function frame(points) {
    if (points.length < 2) return points.forEach((point) => reveal(point.x, point.y));
    const ends = (values) => [Math.min(...values), Math.max(...values)];
    const [[left, right], [top, bottom]] = [ends(points.map((point) => point.x)), ends(points.map((point) => point.y))];
    const box = svg.viewBox.baseVal;
    const toolsPixels = tools.offsetWidth + MARKER_PIXELS;
    const room = 0.85 * (box.width - toolsPixels / scale());
    const shrink = Math.min(1, room / (right - left), (0.8 * box.height) / (bottom - top));
    const off = (low, high, middle, seen) => Math.max(middle - low, high - middle) > seen * 0.42;
    if (!(off(left, right, view.x, box.width) || off(top, bottom, view.y, box.height) || points.some(isUnderTools))) return;
    centre((left + right) / 2, (top + bottom) / 2, view.zoom * shrink);
    const spare = (svg.clientWidth - (right - left) * scale()) / 2 - MARKER_PIXELS;
    if (points.some(isUnderTools) && spare > 0) panBy(Math.min(spare, toolsPixels), 0);
  }

  const fit = () => centre(x + width / 2, y + height / 2, 1);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  function drag(event) {
    const before = pointers.get(event.pointerId);
    if (event.buttons === 0) pointers.delete(event.pointerId);
    if (!pointers.has(event.pointerId) || (!dragged && apart(before, event) < DRAG_PIXELS)) return;
    dragged = true;
    svg.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) zoomBy(apart(event, other) / (apart(before, other) || 1), toDrawing(other));
    else panBy(before.clientX - event.clientX, before.clientY - event.clientY);
  }

  function press(event) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) panBy(...ARROWS[event.key].map((way) => way * 80));
    else if (event.key === "+" || event.key === "=") zoomBy(STEP);
    else if (event.key === "-") zoomBy(1 / STEP);
    else if (event.key === "0") fit();
    else return;
    event.preventDefault();
  }

  function wheel(event) {
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), toDrawing(event));
  }

  svg.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    if (pointers.size === 0) dragged = false;
    if (!event.target.closest("[data-no-pan]")) pointers.set(event.pointerId, event);
  });
  svg.addEventListener("pointermove", drag);
  for (const end of ["pointerup", "pointercancel"]) svg.addEventListener(end, (event) => pointers.delete(event.pointerId));
  // The click that ends a drag is not meant for what lies under it.
  svg.addEventListener("click", (event) => dragged && event.detail && event.stopImmediatePropagation(), true);
  svg.addEventListener("wheel", wheel, { passive: false });
  if (!svg.hasAttribute("tabindex")) svg.setAttribute("tabindex", 0);

  const tool = (label, sign, act) => button(sign, act, { class: "icon", "aria-label": label, title: label });
  const tools = html("div", { class: "zoom-tools" },
    tool("Zoom in", "+", () => zoomBy(STEP)),
    tool("Zoom out", "−", () => zoomBy(1 / STEP)),
    tool("Show everything", "⌂", fit),
  );
  const element = html("div", { class: "stage", onkeydown: press }, svg, tools);
  svg.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  new ResizeObserver(() => svg.clientWidth && apply()).observe(element);
  return { element, fit, centre, reveal, frame, zoomBy, toDrawing };
}
