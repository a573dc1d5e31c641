// Moves, reserves, replacements and reinforcements, as aims and proposals.

import { count, field, muted, select } from "./hexes/widgets.js";

/** A very large army's view lists no reach, so it is asked for unit by unit. */
export function survey({ unit }, desk) {
  if (unit.reach !== null) return;
  desk.ask({ type: "move", unit: unit.id, to: unit.at }, (reach) => ((unit.reach = reach?.hexes ?? []), desk.changed()));
}

export const march = (unit) => ({
  prompt: `Point at a yellow hex to move ${unit.name} there.`,
  hexes: new Set(unit.reach),
  propose: (to) => ({
    title: `Move ${unit.name} to ${to}?`,
    verb: "Move",
    at: to,
    from: [unit.at],
    order: () => ({ type: "move", unit: unit.id, to }),
  }),
});

export const assign = (view, reserve, desk) =>
  desk.ask({ type: "assign_reserve", unit: reserve.id, to: reserve.hq }, (able) => desk.takeAim(assignment(view, reserve, able?.hosts ?? [])));

function assignment(view, reserve, ids) {
  const hq = view.units.find((unit) => unit.id === reserve.hq);
  const hosts = view.units.filter((unit) => ids.includes(unit.id));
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

export const replace = (unit, desk) =>
  desk.ask({ type: "replace", unit: unit.id }, (offer) => desk.propose(replacement(unit, offer ?? { prices: [] })));

/** With no step to be had, it proposes one, and the server says why not. */
function replacement(unit, { prices, replacements }) {
  const steps = select(prices.map((price, n) => [n + 1, `${count(n + 1, "step")} for ${count(price, "point")}`]), prices.length);
  return {
    title: `Send replacements to ${unit.name}?`,
    verb: "Replace",
    body: prices.length > 0 && field("Steps", steps, `You have ${count(replacements, "point")}.`),
    order: () => ({ type: "replace", unit: unit.id, steps: +steps.value || 1 }),
  };
}
