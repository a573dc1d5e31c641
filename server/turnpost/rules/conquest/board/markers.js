// Armies and names. Only the lands in sight have a marker, so that a map of thousands stays light.

import { svg } from "/static/js/dom.js";
import { brief } from "./wording.js";

const MOST_MARKERS = 900;
const MOST_NAMES = 300;
const FEW_STACKS = 12;
const NAME_LETTERS = 20;

const shortName = ({ name }) => (name.length > NAME_LETTERS ? `${name.slice(0, NAME_LETTERS - 1)}…` : name);

/** The lands whose names cover neither a marker nor another name. */
function withRoomForNames(lands, unit) {
  if (lands.length > MOST_NAMES) return new Set();
  const boxes = lands.map(({ x, y }) => ({ x, y, across: 9, down: 8 }));
  const overlap = (a, b) => Math.abs(a.x - b.x) < (a.across + b.across) * unit && Math.abs(a.y - b.y) < (a.down + b.down) * unit;
  return new Set(lands.filter((land) => {
    const box = { x: land.x, y: land.y + 19 * unit, across: shortName(land).length * 2.8, down: 5.5 };
    return !boxes.some((other) => overlap(box, other)) && boxes.push(box);
  }));
}

export function markers(atlas, emblem) {
  const element = svg("g", { class: "markers" });
  const drawn = new Map();
  let named = new Set();
  let scene;

  function face(land, { owner, armies, note, name, ringed }) {
    const seated = owner !== null && owner !== "neutral";
    const count = armies === null ? (owner === null ? "" : "?") : brief(armies);
    const stretch = Math.max(1, 0.3 + count.length * 0.38);
    return svg("g", { class: owner === null ? "face unseen" : seated ? "face held" : "face" },
      // A light ring on a dark one shows on any land.
      ringed && [0, 1].map(() => svg("ellipse", { class: "ring", rx: (seated ? 16 : 13) * stretch, ry: seated ? 16 : 13 })),
      name && svg("text", { class: "name", y: seated || ringed || !atlas.outlined ? 21 : count ? 14 : 0 }, shortName(land)),
      seated && emblem(owner, stretch),
      svg("text", { class: "armies" }, count),
      note && svg("g", { class: "note", transform: `translate(${13 * stretch} -13)` },
        svg("rect", { x: -4 - note.length * 3, y: -7, width: 8 + note.length * 6, height: 14, rx: 7 }),
        svg("text", {}, note),
      ),
    );
  }

  // What is pointed at stays in place, or a redraw between press and release would swallow the click.
  function marker(land) {
    const group = svg("g", { class: "marker", "data-land": land.index, style: { translate: `${land.x}px ${land.y}px` } },
      svg("circle", { class: "reach", r: 14 }), svg("g"));
    element.append(group);
    return { group };
  }

  function paint() {
    const isHeld = (land) => ![null, "neutral"].includes(scene.position[land.index].owner);
    if (scene) element.classList.toggle("few", [...drawn.keys()].filter(isHeld).length <= FEW_STACKS);
    for (const [land, one] of scene ? drawn : []) {
      const { owner, armies } = scene.position[land.index];
      const facts = { owner, armies, note: scene.notes?.get(land), name: named.has(land), ringed: scene.targets?.has(land) };
      if (one.shown !== JSON.stringify(facts)) one.group.lastChild.replaceWith(face(land, facts));
      one.shown = JSON.stringify(facts);
    }
  }

  /** `unit` is a marker's pixel in the map's units. */
  function look(box, unit, legible) {
    const near = (at, start, length) => at > start - 40 * unit && at < start + length + 40 * unit;
    const inSight = atlas.lands.filter(({ x, y }) => near(x, box.x, box.width) && near(y, box.y, box.height));
    const wanted = new Set(inSight.length > MOST_MARKERS ? [] : inSight);
    for (const [land, { group }] of drawn) if (!wanted.has(land) && drawn.delete(land)) group.remove();
    for (const land of wanted) if (!drawn.has(land)) drawn.set(land, marker(land));
    named = withRoomForNames(legible ? inSight : [], unit);
    element.style.setProperty("--unit", unit);
    paint();
  }

  function show(next) {
    scene = next;
    paint();
  }

  return { element, look, show };
}
