// Units, reinforcements and contacts as pieces of the hex board.

import { count, spaced } from "./hexes/widgets.js";

export const longDate = (day) =>
  new Date(day).toLocaleDateString("en-GB", { day: "numeric", month: "long", year: "numeric", timeZone: "UTC" });

export function piecesOf(theatre, view, [mine, theirs]) {
  const units = new Map(view.units.map((unit) => [unit.id, unit]));
  const piece = (unit, more) => {
    const { arm, symbol } = theatre.kind(unit);
    const aside = arm === "air" || (arm === "naval" && !theatre.terrainAt(unit.at).sea);
    const { id, name, at, strength } = unit;
    return { id, name, at, strength, arm, symbol, aside, unit, own: true, owner: mine, ready: false, ...more };
  };
  return [
    ...view.units.map((unit) => piece(unit, {
      at: unit.at ?? units.get(unit.hq)?.at,
      offMap: unit.reserve,
      ready: isReady(theatre, view, unit),
      alarm: unit.held || !unit.supplied,
      status: status(unit, view, units),
      facts: () => unitFacts(unit, units),
    })),
    ...view.reinforcements.map((unit) => piece(unit, {
      toCome: true,
      offMap: true,
      ready: unit.places.length > 0,
      status: `${unit.kind}, due ${longDate(unit.arrives)}${unit.at ? ` at ${unit.at}` : ""}`,
      facts: () => [["Steps", unit.strength]],
    })),
    ...view.contacts.map((unit) =>
      piece(unit, { own: false, owner: theirs, status: `${theirs.name}: ${unit.kind}, ${count(unit.strength, "step")}` })),
  ];
}

function isReady(theatre, view, unit) {
  if (view.can_order.includes("mission")) return !unit.mission && theatre.kind(unit).missions.length > 0;
  return unit.reach === null || unit.reach.length > 0 || unit.targets.length > 0;
}

function status(unit, view, units) {
  return [
    `${unit.kind}, ${unit.strength} of ${count(unit.full, "step")}`,
    unit.reserve && (unit.assigned_to ? `with ${units.get(unit.assigned_to)?.name}` : "in reserve"),
    unit.mission && `${spaced(unit.mission)} ${unit.target}`,
    view.can_order.includes("move") && unit.arm === "ground" && unit.at && `${count(unit.moves, "move")} left`,
    unit.attacked && "has attacked",
    unit.held && "held by fatigue",
    !unit.supplied && "out of supply",
  ].filter(Boolean).join(" · ");
}

function unitFacts(unit, units) {
  const troops = unit.arm === "ground";
  return [
    ["Attack", unit.attack],
    troops && ["Defence", unit.defence],
    [troops ? "Moves" : "Range", unit.moves],
    ["TEM", unit.tem],
    units.has(unit.hq) && ["HQ", units.get(unit.hq).name + (unit.in_command ? "" : " (too far)")],
    unit.attack_run > 0 && ["Attacking for", count(unit.attack_run, "turn")],
    unit.cargo.length > 0 && ["Carries", unit.cargo.map((id) => units.get(id)?.name).join(", ")],
    unit.withdraws && ["Withdraws", longDate(unit.withdraws)],
  ];
}
