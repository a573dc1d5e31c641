// Missions of aircraft and ships. The marked hexes are a guide: the server checks each proposal.

import { capital, checklist, count, muted, spaced } from "./hexes/widgets.js";

const ON_LAND = ["bomb", "support", "supply", "fire_support", "transport"];

const effects = (house, arm) => ({
  patrol: arm === "air"
    ? `Fights one enemy flight within ${house.patrol_radius} hexes.`
    : `Sails there, and engages an enemy ship within ${house.naval_radius} hexes.`,
  hunt_aircraft: `Fights first, against one enemy flight within ${house.hunt_radius} hexes or aircraft parked there.`,
  hunt_ships: `Strikes one ship within ${house.hunt_radius} hexes.`,
  bomb: "Fires at the troops in the hex.",
  support: `Joins your first attack within ${house.support_radius} hexes.`,
  recon: `Shows ${house.recon_radius} hexes all round for the rest of the turn.`,
  supply: "Makes the hex a supply source for this turn.",
  rebase: "Moves to another of your airfields.",
  fire_support: `Joins the first battle within ${house.support_radius} hexes, in attack or defence.`,
  transport: "Lands troops from its port on the coast.",
  return_to_port: "Sails to one of your ports.",
});

export const missionLabel = (mission) => capital(spaced(mission));

function inRange(theatre, view, unit, mission) {
  if (unit.arm === "air") {
    const flyable = (hex) => theatre.weatherAt(view, hex).air > 0;
    return flyable(unit.at) ? theatre.grid.within(unit.at, unit.moves).filter(flyable) : [];
  }
  if (["supply", "transport"].includes(mission) && theatre.terrainAt(unit.at).sea) return [];
  const waters = theatre.waters(unit.at, unit.moves);
  return mission === "patrol" ? waters : waters.flatMap((hex) => theatre.grid.beside(hex));
}

function targets(theatre, view, unit, mission) {
  const hexes = inRange(theatre, view, unit, mission);
  if (ON_LAND.includes(mission)) return hexes.filter((hex) => !theatre.terrainAt(hex).sea);
  const need = { rebase: "airfield", return_to_port: "port" }[mission];
  const held = new Set(view.cities.filter((city) => city.owner === view.seat).map((city) => city.at));
  return need ? hexes.filter((hex) => held.has(hex) && theatre.cities.get(hex)[need] && hex !== unit.at) : hexes;
}

function hold(theatre, view, ship) {
  const embarked = view.units.flatMap((unit) => unit.cargo);
  const troops = view.units.filter((unit) => unit.arm === "ground" && unit.at === ship.at && !embarked.includes(unit.id));
  const legend = `Troops to carry, ${count(ship.strength * theatre.kind(ship).carries, "step")} at most`;
  return checklist(legend, troops, (unit) => `${unit.name} (${unit.strength})`, (unit) => unit === troops[0]);
}

export function briefing(theatre, view, unit, mission) {
  const hexes = new Set(targets(theatre, view, unit, mission));
  const [label, effect] = [missionLabel(mission), effects(theatre.house, unit.arm)[mission]];
  const hindrance = unit.arm === "air" ? "range and the weather allow no hex" : "there is no hex in range, or it must first load in a port";
  return {
    prompt: hexes.size
      ? `${label}: point at a yellow hex for ${unit.name}. ${effect}`
      : `${unit.name} can't take this mission now: ${hindrance}.`,
    hexes,
    propose(at) {
      const cargo = mission === "transport" ? hold(theatre, view, unit) : null;
      return {
        title: `${unit.name}: ${spaced(mission)} at ${at}?`,
        verb: "Give the mission",
        at,
        from: [unit.at],
        body: [cargo?.element, muted(`${effect} It stays secret until both sides have deployed.`)],
        order: () => ({ type: "mission", unit: unit.id, mission, at, cargo: cargo?.ticked().map(({ id }) => id) ?? [] }),
      };
    },
  };
}
