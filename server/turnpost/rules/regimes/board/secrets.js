// The orders that show the enemy nothing; see `hexes/held.js`.

import { tally } from "./hexes/widgets.js";

const named = (things, name) => things.find((one) => one.name === name);

export const secrets = {
  set_production: {
    words: ({ location, shares }) => `${location} makes ${Object.entries(shares).map(([product, share]) => `${share}% ${product}`).join(", ")}`,
    foresee: (view, { location, shares, hq = null }) => Object.assign(named(view.locations, location) ?? {}, { produces: shares, hq }),
  },
  change_hq: {
    words: ({ unit, hq }) => (hq ? `${unit} answers to ${hq}` : `${unit} becomes a top HQ`),
    foresee: (view, { unit, hq }) => Object.assign(named(view.units, unit) ?? {}, { hq }),
  },
  transfer: {
    words: ({ count, troops, from, to }) => `${count} ${troops} from ${from} to ${to}`,
    foresee(view, { count, troops, from, to }) {
      const [source, target] = [named(view.units, from), named(view.units, to)];
      if (!source?.troops[troops] || !target) return;
      if (!(source.troops[troops] -= count)) delete source.troops[troops];
      target.troops[troops] = (target.troops[troops] ?? 0) + count;
    },
  },
};

export const unspent = {
  order: { type: "end_turn" },
  words: ({ capacity }) => Object.entries(capacity).map(([hq, left]) => `They leave ${hq} a transfer capacity of ${tally(left)}.`).join(" "),
};
