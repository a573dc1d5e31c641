// Moves, reserves, replacements and reinforcements, as aims and proposals.

import { distance } from "./hexes/geometry.js";
import { count, field, muted, select } from "./hexes/widgets.js";

export function march(theatre, unit) {
  // A very large army's view lists no reach. No hex costs less than a point, which bounds it.
  const unsure = unit.reach === null;
  const near = () => theatre.grid.within(unit.at, unit.moves).filter((hex) => hex !== unit.at && !theatre.terrainAt(hex).sea);
  return {
    prompt: unsure
      ? `Point at where ${unit.name} should go. It may not reach every marked hex; you are told before it moves.`
      : `Point at a yellow hex to move ${unit.name} there.`,
    hexes: new Set(unit.reach ?? near()),
    unsure,
    propose: (to) => ({
      title: `Move ${unit.name} to ${to}?`,
      verb: "Move",
      at: to,
      from: [unit.at],
      order: () => ({ type: "move", unit: unit.id, to }),
    }),
  };
}

export function assignment(theatre, view, reserve) {
  const hq = view.units.find((unit) => unit.id === reserve.hq);
  const hosts = view.units.filter((unit) =>
    unit.at && [unit.id, unit.hq].includes(hq.id) && distance(unit.at, hq.at) <= theatre.house.command_range);
  return {
    prompt: `Point at the unit that ${reserve.name} should fight with this turn.`,
    hexes: new Set(hosts.map((unit) => unit.at)),
    propose(at) {
      const host = select(hosts.filter((unit) => unit.at === at).map((unit) => [unit.id, unit.name]));
      return {
        title: `Assign ${reserve.name} for this turn?`,
        verb: "Assign",
        at,
        from: [hq.at],
        body: field("To fight with", host),
        order: () => ({ type: "assign_reserve", unit: reserve.id, to: +host.value }),
      };
    },
  };
}

export const placement = (unit) => ({
  prompt: `Point at a yellow hex for ${unit.name} to enter at. Otherwise it enters at ${unit.at}.`,
  hexes: new Set(unit.places),
  propose: (at) => ({
    title: `Have ${unit.name} enter at ${at}?`,
    verb: "Place",
    at,
    body: muted("It arrives as this phase ends."),
    order: () => ({ type: "place", unit: unit.id, at }),
  }),
});

/** The lost steps that the side has the points for. */
export const affordable = (theatre, view, unit) =>
  Math.min(unit.full - unit.strength, Math.floor(view.replacements / theatre.kind(unit).cost));

export function replacement(theatre, view, unit) {
  const [most, { cost }] = [affordable(theatre, view, unit), theatre.kind(unit)];
  const choice = (_, n) => [n + 1, `${count(n + 1, "step")} for ${count((n + 1) * cost, "point")}`];
  const steps = select(Array.from({ length: most }, choice), most);
  return {
    title: `Send replacements to ${unit.name}?`,
    verb: "Replace",
    body: field("Steps", steps, `You have ${count(view.replacements, "point")}.`),
    order: () => ({ type: "replace", unit: unit.id, steps: +steps.value }),
  };
}
