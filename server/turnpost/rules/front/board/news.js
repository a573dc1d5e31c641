// How grave each event is for this seat.

import { CUT_OFF, LOST_TOWN, LOST_UNIT, MINOR, NOTABLE, UNDER_FIRE } from "./hexes/news.js";

export const BATTLES = ["attack", "bombing", "air_combat", "air_naval_combat", "naval_combat"];

const NEWS_OF_UPKEEP = ["initiative", "date", "weather"];
const EVERYDAY = ["move", "replacements", "losses", "support"];
const TO_MINE = { destroyed: LOST_UNIT, cut_off: CUT_OFF, trapped: UNDER_FIRE, evacuated: UNDER_FIRE, cargo_lost: UNDER_FIRE };

export const ranking = (view) => ({ kind, seat, data }) => {
  if (kind === "phase_ended") return null;
  if (kind === "upkeep") return "result" in data ? NOTABLE : NEWS_OF_UPKEEP.includes(data.step) ? MINOR : null;
  if (EVERYDAY.includes(kind)) return MINOR;
  if (seat === view.seat) return TO_MINE[kind] ?? NOTABLE;
  if (kind === "city_taken") return LOST_TOWN;
  return BATTLES.includes(kind) ? UNDER_FIRE : NOTABLE;
};
