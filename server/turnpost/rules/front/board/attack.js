// An attack, with its odds as far as the attacker can tell them.

import { html } from "/static/js/dom.js";
import { distance } from "./hexes/geometry.js";
import { checklist, dependent, field, muted, select, sum } from "./hexes/widgets.js";

const ratio = (odds) => (odds >= 100 ? `${odds / 100}:1` : `1:${+(100 / odds).toPrecision(2)}`);

function strike(theatre, view, at, attackers) {
  const { house } = theatre;
  const weather = theatre.weatherAt(view, at);
  const value = (unit) => sum(view.units.filter((one) => one === unit || one.assigned_to === unit.id).map((one) => one.attack));
  const percent = (unit) => (theatre.isAcrossRiver(unit.at, at) ? house.river_attack : 100);
  const troops = Math.floor((sum(attackers.map((unit) => value(unit) * percent(unit))) * weather.attack) / 10_000);
  const helpers = view.units.filter((unit) =>
    ["support", "fire_support"].includes(unit.mission) && distance(unit.target, at) <= house.support_radius);
  const help = sum(helpers.map((unit) => Math.floor((unit.attack * (unit.mission === "support" ? weather.air : 100)) / 100)));
  return { troops, support: Math.min(troops, help) };
}

/** The enemy's TEM, command and supply are hidden, so they are taken to be as they mostly are. */
function likelyDefence(theatre, view, at) {
  const holders = view.contacts.filter((unit) => unit.at === at && unit.arm === "ground");
  const value = (unit) => Math.round((unit.strength * theatre.kind(unit).defence * (100 + theatre.house.command_bonus)) / 100);
  return Math.floor((sum(holders.map(value)) * theatre.cover(at)) / 100);
}

function resultsTable({ results }) {
  const faces = results.map((result) => result.toUpperCase().match(/(\d+)\D+(\d+)\s*(R?)/));
  const row = (name, cell) => html("tr", {}, html("th", { scope: "row" }, name), faces.map((face, n) => html("td", {}, cell(face, n))));
  return html("table", { class: "front-results" },
    row("Die", (_, n) => n + 1),
    row("You lose", (face) => face[1]),
    row("They lose", (face) => face[2]),
    row("They retreat", (face) => (face[3] ? "yes" : "–")),
  );
}

function forecast(theatre, view, at, attackers) {
  if (!attackers.length) return muted("Tick at least one unit.");
  const [{ troops, support }, defence] = [strike(theatre, view, at, attackers), likelyDefence(theatre, view, at)];
  const { combat } = theatre.scenario;
  const column = combat.findLast(({ odds }) => odds <= (100 * (troops + support)) / Math.max(1, defence)) ?? combat[0];
  return [
    html("p", {}, "Likely odds ", html("b", { class: "hex-odds" }, ratio(column.odds)),
      ` ${troops}${support ? ` + ${support} support` : ""} against about ${defence}`),
    resultsTable(column),
    muted("The enemy's quality, supply, reserves and ships are hidden, and may shift the odds."),
  ];
}

export function attack(theatre, view, at, leader) {
  const able = view.units.filter((unit) => unit.targets.includes(at));
  able.sort((one, other) => (other === leader) - (one === leader) || other.attack - one.attack);
  const describe = (unit) => `${unit.name} (${unit.attack}${theatre.isAcrossRiver(unit.at, at) ? ", across a river" : ""})`;
  const list = checklist("With", able, describe, () => true);
  const advance = select([]);

  function offerAdvances() {
    const names = list.ticked().slice(0, theatre.house.stacking).map((unit) => unit.name);
    const wanted = Math.min(advance.options.length ? advance.selectedIndex : 1, names.length);
    advance.replaceChildren(new Option("Nobody"), ...names.map((_, n) => new Option(names.slice(0, n + 1).join(", "))));
    advance.selectedIndex = wanted;
  }
  list.element.addEventListener("input", offerAdvances);
  offerAdvances();

  return {
    title: `Attack ${at}?`,
    verb: "Attack",
    at,
    get from() {
      return list.ticked().map((unit) => unit.at);
    },
    body: [list.element, dependent([list.element], () => forecast(theatre, view, at, list.ticked())), field("If it is cleared, advance", advance)],
    order: () => ({ type: "attack", at, units: list.ticked().map((unit) => unit.id), advance: advance.selectedIndex }),
  };
}
