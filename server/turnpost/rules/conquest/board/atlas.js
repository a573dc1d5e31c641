// The map, indexed for play. A land is a territory; its `index` is its place in a view's list.

import { tint } from "./tints.js";

const WITH_ID = /^#\s?(-?\d+)$|\(#(-?\d+)\)$/;

export const fold = (name) => name.normalize("NFKD").replace(/[\p{M}\s]/gu, "").toLowerCase();

/** Gives each thing a `label` that no other has, and returns the look-up for an order's id or name. */
function directory(things) {
  const byId = new Map(things.map((thing) => [String(thing.id).replace("#", ""), thing]));
  const byName = new Map();
  for (const thing of things) byName.set(fold(thing.name), byName.has(fold(thing.name)) ? null : thing);
  for (const [id, thing] of byId) thing.label = byName.get(fold(thing.name)) ? thing.name : `${thing.name} (#${id})`;
  return (ref) => {
    if (typeof ref !== "string") return byId.get(String(ref));
    const [, alone, afterName] = WITH_ID.exec(ref.trim()) ?? [];
    return alone ? byId.get(alone) : byName.get(fold(ref)) ?? byId.get(afterName);
  };
}

export function atlasOf(map) {
  const lands = map.territories.map((territory, index) => {
    const [x, y] = territory.centre;
    return { ...territory, index, x, y, bonuses: [] };
  });
  const land = directory(lands);
  for (const one of lands) one.exits = one.neighbors.map(land);

  const bonuses = map.bonuses.map((bonus, index) => ({ ...bonus, index, lands: bonus.territories.map(land) }));
  // A land's first bonus, which gives it its tint, is the smallest that pays.
  const ranked = bonuses.toSorted((a, b) => (b.value > 0) - (a.value > 0) || a.lands.length - b.lands.length);
  for (const bonus of ranked) for (const one of bonus.lands) one.bonuses.push(bonus);
  tint(bonuses, lands);

  const outlined = lands.every((one) => one.outline);
  const farthest = lands.length > 12 ? map.width * (outlined ? 0.5 : 0.7) : Infinity;

  /** The straight pieces of a link. One across most of the map goes off one edge and in at the other. */
  function legs(from, to) {
    if (Math.abs(to.x - from.x) <= farthest) return [[from, to]];
    const around = Math.sign(to.x - from.x) * map.width;
    const share = ((around > 0 ? 0 : map.width) - from.x) / (to.x - around - from.x);
    const y = from.y + (to.y - from.y) * share;
    return [[from, { x: around > 0 ? 0 : map.width, y }], [{ x: around > 0 ? map.width : 0, y }, to]];
  }

  return { ...map, lands, land, bonuses, bonus: directory(bonuses), outlined, legs };
}
