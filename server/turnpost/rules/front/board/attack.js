// An attack, with its odds as far as the attacker can tell them.

import { html } from "/static/js/dom.js";
import { checklist, field, muted, select } from "./hexes/widgets.js";

function resultsTable(results) {
  const row = (name, cell) => html("tr", {}, html("th", { scope: "row" }, name), results.map((result, n) => html("td", {}, cell(result, n))));
  return html("table", { class: "front-results" },
    row("Die", (_, n) => n + 1),
    row("You lose", (result) => result.attacker_loses),
    row("They lose", (result) => result.defender_loses),
    row("They retreat", (result) => (result.retreat ? "yes" : "–")),
  );
}

const odds = ({ ratio, troops, support, defence, across_river, results }) => [
  html("p", {}, "Likely odds ", html("b", { class: "hex-odds" }, ratio), ` ${troops}${support ? ` + ${support} support` : ""} against about ${defence}`),
  across_river.length > 0 && muted(`Weakened by a river: ${across_river.join(", ")}.`),
  html("div", { class: "scrolls" }, resultsTable(results)),
  muted("The enemy's quality, supply, reserves and ships are hidden, and may shift the odds."),
];

export function attack(theatre, view, at, leader) {
  const able = view.units.filter((unit) => unit.targets.includes(at));
  able.sort((one, other) => (other === leader) - (one === leader) || other.attack - one.attack);
  const list = checklist("With", able, (unit) => `${unit.name} (${unit.attack})`, () => true);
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
    body: [list.element, field("If it is cleared, advance", advance)],
    explain: (forecast) => (list.ticked().length ? forecast && odds(forecast) : muted("Tick at least one unit.")),
    order: () => ({ type: "attack", at, units: list.ticked().map((unit) => unit.id), advance: advance.selectedIndex }),
  };
}
