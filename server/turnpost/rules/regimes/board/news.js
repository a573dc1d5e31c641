// How grave each event is for this regime.

import { CUT_OFF, LOST_TOWN, LOST_UNIT, MINOR, NOTABLE, UNDER_FIRE } from "./hexes/news.js";

export const BATTLES = ["attacked", "defended", "strike", "struck"];

/** The loop screen has these, each under its step. */
const UPKEEP = ["loop", "recovery", "models", "repaired"];
const EVERYDAY = ["moved", "ground", "production", "reinforced", "supply", "message"];
const TO_MINE = { defeated: LOST_TOWN, unit_lost: LOST_UNIT, stores_lost: UNDER_FIRE, defended: UNDER_FIRE, retreated: UNDER_FIRE, struck: UNDER_FIRE, damaged: UNDER_FIRE };

export function ranking(view) {
  const enemies = view.regimes.filter(({ stance }) => stance === "war").map(({ name }) => name);
  return ({ kind, data }) => {
    if (UPKEEP.includes(kind)) return null;
    if (kind === "captured" && enemies.includes(data.regime)) return LOST_TOWN;
    if (kind === "supply" && Object.keys(data.short).length) return CUT_OFF;
    if (EVERYDAY.includes(kind)) return MINOR;
    return (data.regime === view.regime && TO_MINE[kind]) || NOTABLE;
  };
}
