// A view of `front`, as the hex board wants it.

import { groupBy } from "/static/js/data.js";
import { svg } from "/static/js/dom.js";
import { centre, hexagon } from "./hexes/geometry.js";
import { withHeld } from "./hexes/held.js";
import { arrow, fog, note } from "./hexes/marks.js";
import { patches } from "./hexes/scenery.js";
import { count, spaced } from "./hexes/widgets.js";
import { attack } from "./attack.js";
import { brief, missionLabel } from "./missions.js";
import { BATTLES, ranking } from "./news.js";
import { assign, march, placement, replace, survey } from "./orders.js";
import { forces, situation } from "./panels.js";
import { banner } from "./phases.js";
import { piecesOf } from "./pieces.js";
import { secrets, unspent } from "./secrets.js";

const HINTS = {
  deploy: "Your deploy phase. Select aircraft or ships to give them missions, or a weakened unit to send it replacements. Then press Next Phase.",
  move: "Your move phase. Select a unit with a green dot to see where it can go. Press Next Phase when you are done.",
  combat: "Your combat phase. Point at an enemy ringed in red to see the odds. Press Next Phase when you are done.",
};

export function read(theatre, table) {
  const { held, view } = withHeld(table, secrets, unspent);
  const inOrder = view.sides.map((side, n) => ({ ...side, name: side.side, colour: table.colours[side.seat], mark: n + 1 }));
  const sides = inOrder[0].seat === view.seat ? inOrder : inOrder.toReversed();
  const pieces = piecesOf(theatre, view, sides);
  const targets = [...new Set(view.units.flatMap((unit) => unit.targets))];
  return {
    held,
    pieces,
    targets,
    towns: view.cities.map((city) => ({ ...city, owner: sides.find((side) => side.seat === city.owner) })),
    phase: `${view.turn} ${view.letter}`,
    battles: BATTLES,
    rank: ranking(view),
    ground: () => ground(theatre, view, inOrder),
    attack: (hex, piece) => attack(theatre, view, hex, piece?.unit),
    survey,
    aim: (piece) => aim(view, piece),
    actions: (piece, hex, desk) => (piece && !piece.toCome ? actions(theatre, view, piece.unit, desk) : []),
    hint: (piece) => hint(view, piece, targets),
    about: (hex) => about(theatre, view, hex),
    banner: (desk) => banner(theatre, view, sides, pieces, desk),
    panels: { Forces: (desk) => forces(view, pieces, desk), Situation: () => situation(theatre, view, inOrder) },
  };
}

function aim(view, { unit, toCome, ready }) {
  if (toCome) return ready ? placement(unit) : null;
  return view.can_order.includes("move") && unit.reach?.length !== 0 ? march(unit) : null;
}

function actions(theatre, view, unit, desk) {
  const deploying = view.can_order.includes("mission");
  const missions = deploying && !unit.mission ? theatre.kind(unit).missions : [];
  const reserves = view.units.filter((one) => one.reserve && !one.assigned_to && !one.held && [one.id, one.hq].includes(unit.id));
  return [
    ...missions.map((mission) => [missionLabel(mission), () => brief(theatre, view, unit, mission, desk)]),
    ...reserves.map((reserve) => [`Assign ${reserve.name}`, () => assign(view, reserve, desk)]),
    deploying && unit.strength < unit.full && ["Replacements", () => replace(unit, desk)],
  ];
}

function hint(view, piece, targets) {
  if (!view.phase) return view.winners.length ? `Victory for ${view.winners.join(" and ")}.` : "The game is over, and no seat won.";
  if (!view.can_order.length) return `It is ${view.actor}'s ${view.phase} phase. Point at a hex to look at it.`;
  if (view.phase === "combat") return targets.length ? HINTS.combat : "Your combat phase. There is nothing left to attack, so press Next Phase.";
  if (!piece) return HINTS[view.phase];
  if (view.phase === "move") return `${piece.name} can't move now. Select another unit, or press Next Phase.`;
  if (piece.ready) return `Choose a mission for ${piece.name}.`;
  if (piece.toCome) return `${piece.name} can't be placed this week.`;
  return piece.arm === "ground" ? `${piece.name} is selected. Troops move and fight in the later phases.` : `${piece.name} has its mission.`;
}

function about(theatre, view, hex) {
  const [city, { zone, weather }] = [theatre.cities.get(hex), theatre.weatherAt(view, hex)];
  const holder = view.cities.find(({ at }) => at === hex)?.owner;
  return [
    city && `${count(city.points, "point")}, ${holder ? `held by ${holder}` : "neutral"}`,
    city?.port && "port",
    city?.airfield && "airfield",
    !theatre.terrainAt(hex).sea && `terrain defence ${theatre.terrainAt(hex).defence}%`,
    city && `city defence ${theatre.house.city_defence}%`,
    `weather: ${weather} (${zone})`,
    !view.sight.includes(hex) && "out of sight",
  ];
}

function ground(theatre, view, sides) {
  const source = (hex, side) =>
    svg("path", { class: "front-source", d: `M${centre(hex)}m0-21l21 35h-42z`, style: { "--owner": side.colour } });
  const planned = view.phase === "deploy" ? view.units.filter((unit) => unit.mission) : [];
  const weathers = groupBy(theatre.grid.hexes, (hex) => view.weather[theatre.zones.get(hex) - 1].weather);
  weathers.delete("clear");
  return [
    [...weathers].map(([weather, hexes]) => patches(hexes, hexagon, { class: `front-weather ${weather}` })),
    fog(theatre.grid, view.sight),
    sides.map((side, n) => theatre.scenario.sides[n].supply.map((hex) => source(hex, side))),
    view.temporary_sources.map((hex) => source(hex, sides.find((side) => side.seat === view.seat))),
    planned.map((unit) => [arrow([unit.at, unit.target], "mission"), note(unit.target, spaced(unit.mission), "mission", -22)]),
  ];
}
