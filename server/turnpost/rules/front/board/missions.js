// Missions of aircraft and ships.

import { capital, checklist, count, muted, spaced } from "./hexes/widgets.js";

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

function hold(view, { cargo, room }) {
  const troops = view.units.filter((unit) => cargo.includes(unit.id));
  return checklist(`Troops to carry, ${count(room, "step")} at most`, troops, (unit) => `${unit.name} (${unit.strength})`, (unit) => unit === troops[0]);
}

export const brief = (theatre, view, unit, mission, desk) =>
  desk.ask({ type: "mission", unit: unit.id, mission, at: unit.at }, (reach) => desk.takeAim(briefing(theatre, view, unit, mission, reach)));

function briefing(theatre, view, unit, mission, reach) {
  const hexes = new Set(reach?.hexes);
  const [label, effect] = [missionLabel(mission), effects(theatre.house, unit.arm)[mission]];
  const hindrance = unit.arm === "air" ? "range and the weather allow no hex" : "there is no hex in range, or it must first load in a port";
  return {
    prompt: hexes.size
      ? `${label}: point at a yellow hex for ${unit.name}. ${effect}`
      : `${unit.name} can't take this mission now: ${hindrance}.`,
    hexes,
    propose(at) {
      const cargo = mission === "transport" ? hold(view, reach) : null;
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
