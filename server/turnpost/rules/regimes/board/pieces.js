// Units and contacts as pieces of the hex board.

import { sum, tally } from "./hexes/widgets.js";

const SYMBOLS = new Map([["rifles", "INF"], ["guns", "ART"], ["tanks", "ARM"], ["scouts", "REC"]]);

const size = (troops) => sum(Object.values(troops));

/** That of the troops that weigh most. */
function symbol(atlas, troops) {
  const weight = (kind) => troops[kind] * atlas.troopTypes.get(kind).weight;
  const [main] = Object.keys(troops).sort((one, other) => weight(other) - weight(one));
  return SYMBOLS.get(main) ?? main.slice(0, 3);
}

export function piecesOf(atlas, view, powers) {
  const power = (name) => powers.find((one) => one.name === name);
  const [reach, attackers] = [new Map(Object.entries(view.reach)), new Set(Object.values(view.targets).flat())];
  const own = (unit) => ({
    id: unit.name,
    name: unit.name,
    at: unit.at,
    unit,
    own: true,
    owner: power(view.regime),
    symbol: unit.is_hq ? "HQ" : symbol(atlas, unit.troops),
    strength: size(unit.troops),
    reach: reach.get(unit.name) ?? {},
    ready: Object.keys(reach.get(unit.name) ?? {}).length > 0 || attackers.has(unit.name),
    alarm: unit.supplied < 100,
    status: `${tally(unit.troops)} · ${unit.ap} AP${unit.supplied < 100 ? " · short of supply" : ""}`,
    facts: () => unitFacts(unit),
  });
  const contact = ({ at, regime, name, troops, entrenchment }) => ({
    name: name ?? "Unknown unit",
    at,
    owner: power(regime),
    symbol: troops ? symbol(atlas, troops) : "",
    strength: troops && size(troops),
    status: `${regime}: ${troops ? `${tally(troops)} · entrenchment ${entrenchment}` : "too little recon to tell more"}`,
  });
  return [...view.units.map(own), ...view.contacts.map(contact)];
}

const unitFacts = (unit) => [
  ["AP", unit.ap],
  ["Readiness", unit.readiness],
  ["Morale", unit.morale],
  ["Experience", unit.experience],
  ["Entrenchment", unit.entrenchment],
  ["Supply", `${unit.supply} in stock, ${unit.supplied}% of need met`],
  ["HQ", unit.hq ?? "none"],
  unit.is_hq && ["Transfer capacity", tally(unit.capacity)],
];
