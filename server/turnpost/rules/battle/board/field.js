// One side of the battlefield: its die for the round, and its units with their casualty rolls.

import { html, redraw } from "/static/js/dom.js";
import { d20, rolled, wounds } from "./icons.js";

const PARTS = { order_skill: "Order", offense: "mean offence", unit_bonus: "more units", character_bonus: "more characters" };

const added = (number) => `${number < 0 ? "−" : "+"}\u00a0${Math.abs(number)}`;

function strengthSum(die, modifiers) {
  const parts = Object.entries(PARTS).filter(([part]) => modifiers[part]).map(([part, name]) => `${added(modifiers[part])} ${name}`);
  return [die ? `${die} die` : "Die", ...parts].map((part) => html("span", {}, part, " "));
}

const checkSum = (unit, { total, target }) =>
  html("p", { class: "sum" }, html("span", {}, `${unit.roll} ${added(unit.defense)} Def = ${total}, `), html("span", {}, `needs ${target}`));

function unitCard(unit, check, spent) {
  const figure = (name, title, value) => html("div", {}, html("dt", { title }, name), html("dd", {}, String(value)));
  return html("li", { class: spent ? "unit spent" : "unit" },
    html("div", { class: "unit-card", style: { "--hurt": `${Math.min(100, (100 * unit.hits) / unit.ht)}%` } },
      html("strong", {}, unit.name),
      html("dl", {},
        figure("Off", "Offence", unit.offense),
        figure("Def", "Defence", unit.defense),
        figure("Ht", "Hits so far, of those that destroy it", `${unit.hits}/${unit.ht}`),
      ),
      spent && html("em", {}, "Lost at Stop"),
    ),
    html("div", { class: "casualty" }, unit.roll !== null && [rolled(unit.roll), wounds(unit.taken)]),
    check && checkSum(unit, check),
  );
}

export function flank(side, onSet) {
  const title = side === "left" ? "Left" : "Right";
  const die = html("input", { type: "number", min: 1, max: 20, placeholder: "?", "aria-label": `${title} die`, onchange: changed });
  const standing = html("p", { class: "strength" });
  const sum = html("p", { class: "sum" });
  const ranks = html("div", { class: "ranks" });
  const element = html("section", { class: `flank ${side}`, "aria-label": `${title} side` },
    html("header", {}, html("div", { class: "turn-die" }, d20(), die), standing), sum, ranks);
  let [set, moment] = [null];

  /** The order for a value that is typed, but that the server doesn't have yet. */
  const pending = () => (die.value && die.valueAsNumber !== set ? [{ type: "set_die", side, value: die.valueAsNumber }] : []);

  function changed() {
    if (!die.reportValidity()) return;
    // A die that has been set can be changed, but not unset.
    if (die.value) onSet();
    else die.value = set ?? "";
  }

  function draw(view, sums) {
    const now = `${view.battle} ${view.round} ${view.phase}`;
    // What is being typed outlives the answer to an earlier order.
    if (now !== moment || die.value === String(set ?? "")) die.value = view.dice[side] ?? "";
    [set, moment] = [view.dice[side], now];
    die.disabled = !view.enabled.includes("set_die");
    element.classList.toggle("victor", view.victor === side);
    const strength = view.strength[side];
    standing.replaceChildren(
      html("strong", {}, view.victor === side ? "★ Victor" : title),
      strength !== null ? `Strength ${strength}` : set ? "Die set" : "Not rolled",
    );
    redraw(sum, sums && strengthSum(set, sums.modifiers[side]));
    redraw(ranks, view.factions.map(({ name, units, side: placed }, n) => placed === side && [
      html("h3", {}, name),
      html("ul", { class: "bare" }, units.map((unit, m) => unitCard(unit, sums?.checks[n][m], sums?.spent[n][m]))),
    ]));
  }

  return { element, draw, pending, isValid: () => die.reportValidity() };
}
