// The orders that show the enemy nothing; see `hexes/held.js`.

import { count, spaced } from "./hexes/widgets.js";

const unitOf = (view, id) => [...view.units, ...view.reinforcements].find((unit) => unit.id === id);
const nameOf = (view, id) => unitOf(view, id)?.name ?? `#${id}`;
const change = (view, id, fields) => Object.assign(unitOf(view, id) ?? {}, fields);

export const secrets = {
  mission: {
    words: ({ unit, mission, at }, view) => `${nameOf(view, unit)}: ${spaced(mission)} at ${at}`,
    foresee: (view, { unit, mission, at, cargo = [] }) => change(view, unit, { mission, target: at, cargo }),
  },
  assign_reserve: {
    words: ({ unit, to }, view) => `${nameOf(view, unit)} fights with ${nameOf(view, to)}`,
    foresee: (view, { unit, to }) => change(view, unit, { assigned_to: to }),
  },
  place: {
    words: ({ unit, at }, view) => `${nameOf(view, unit)} enters at ${at}`,
    foresee: (view, { unit, at }) => change(view, unit, { at }),
  },
  replace: {
    words: ({ unit, steps = 1 }, view) => `${count(steps, "step")} for ${nameOf(view, unit)}`,
    foresee(view, { unit: id, steps = 1 }) {
      const unit = unitOf(view, id);
      if (unit) unit.strength += steps;
    },
  },
};

export const unspent = {
  order: { type: "end_phase" },
  words: ({ replacements }, view) => (replacements < view.replacements ? `They leave ${count(replacements, "replacement point")}.` : ""),
};
