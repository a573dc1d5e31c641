// Production, transfers, changes of HQ and cards, as aims and proposals.

import { html } from "/static/js/dom.js";
import { capital, count, dependent, field, muted, select, sum } from "./hexes/widgets.js";

const named = (units) => units.map(({ name }) => [name, name]);
const number = (value, min, max) => html("input", { type: "number", inputmode: "numeric", value, min, max });

/** Pointing at a hex with some of the units offers those in a list, and `propose` takes it from there. */
const atUnits = (prompt, units, propose) => ({
  prompt,
  hexes: new Set(units.map((unit) => unit.at)),
  propose: (at) => ({ at, ...propose(select(named(units.filter((unit) => unit.at === at))), at) }),
});

export function production(atlas, view, works) {
  const products = [["supply", "1"], ["political", "100"], ...Object.keys(view.models).map((kind) => [kind, atlas.troopTypes.get(kind).cost])];
  const inputs = new Map(products.map(([product]) => [product, number(works.produces[product] ?? 0, 0, 100)]));
  const hq = select([["", "The nearest HQ"], ...named(view.units.filter((unit) => unit.is_hq))], works.hq);
  const shares = () => [...inputs].map(([product, input]) => [product, +input.value]).filter(([, share]) => share);
  const total = () => sum(shares().map(([, share]) => share));
  return {
    title: `What should ${works.name} make?`,
    verb: "Set production",
    body: [
      muted(`Share out its ${atlas.locations.get(works.at).output} points a turn, in percent.`),
      html("div", { class: "regimes-shares" }, products.map(([product, cost]) => field(capital(product), inputs.get(product), `${cost} each`))),
      dependent(inputs.values(), () => html("p", {}, `${total()}% shared out${total() < 100 ? `, ${100 - total()}% idle` : ""}.`)),
      field("Deliver to", hq),
    ],
    order: () => ({ type: "set_production", location: works.name, shares: total() ? Object.fromEntries(shares()) : { supply: 0 }, hq: hq.value || null }),
  };
}

const among = (view, names = []) => view.units.filter(({ name }) => names.includes(name));

export function transfer(view, unit, desk) {
  const trial = { type: "transfer", count: 1, troops: Object.keys(unit.troops)[0], from: unit.name, to: unit.name };
  desk.ask(trial, (load) => desk.takeAim(transferTo(unit, among(view, load?.recipients))));
}

const load = ({ weight, carrier, capacity }, way) =>
  muted(carrier ? `Each weighs ${weight}. ${carrier} can still send ${capacity} by ${way}.` : "Within a hex it is free.");

function transferTo(unit, recipients) {
  const prompt = recipients.length
    ? `Point at the ${unit.is_hq ? "unit" : "HQ"} that should get troops from ${unit.name}.`
    : `${unit.name} has no troops to spare, or nobody to send them to.`;
  return atUnits(prompt, recipients, (to) => {
    const troops = select(Object.entries(unit.troops).map(([kind, held]) => [kind, `${kind} (${held})`]));
    const [how, by] = [number(1, 1), select(["land", "rail", "sea"].map((way) => [way, way]))];
    return {
      title: `Transfer troops from ${unit.name}?`,
      verb: "Transfer",
      from: [unit.at],
      body: html("div", { class: "regimes-pairs" }, field("How many", how), field("Troops", troops), field("To", to), field("By", by)),
      explain: (forecast) => forecast && load(forecast, by.value),
      order: () => ({ type: "transfer", count: +how.value, troops: troops.value, from: unit.name, to: to.value, by: by.value }),
    };
  });
}

const upheaval = (atlas) => muted(`It costs ${atlas.rules.change_hq_readiness} readiness.`);

export const changeHq = (atlas, view, unit, desk) =>
  desk.ask({ type: "change_hq", unit: unit.name, hq: null }, (able) => desk.takeAim(changeTo(atlas, unit, among(view, able?.hqs))));

const changeTo = (atlas, unit, hqs) =>
  atUnits(hqs.length ? `Point at the HQ that ${unit.name} should answer to.` : `${unit.name} has no other HQ to answer to.`, hqs, (hq) => ({
    title: `Put ${unit.name} under another HQ?`,
    verb: "Change HQ",
    from: [unit.at],
    body: [field("New HQ", hq), upheaval(atlas)],
    order: () => ({ type: "change_hq", unit: unit.name, hq: hq.value }),
  }));

export const makeTopHq = (atlas, unit) => ({
  title: `Make ${unit.name} a top HQ?`,
  verb: "Change HQ",
  body: [muted(`It will get no more supply from ${unit.hq}.`), upheaval(atlas)],
  order: () => ({ type: "change_hq", unit: unit.name, hq: null }),
});

export function playCard(card, view, hexes, desk) {
  const proposal = (target, where = "", control = null) => ({
    title: `Play ${card.name}${where}?`,
    verb: "Play the card",
    body: [control, muted(`${card.text} It costs ${count(card.cost, "political point")}.`)],
    order: () => ({ type: "play_card", card: card.name, ...target() }),
  });
  if (!card.target) return desk.propose(proposal(() => ({})));
  const prompt = `Point at the ${card.target === "unit" ? "unit" : "hex"} to play ${card.name} on.`;
  desk.takeAim(card.target === "unit"
    ? atUnits(prompt, view.units, (unit) => proposal(() => ({ unit: unit.value }), "", field("On", unit)))
    : { prompt, hexes: new Set(hexes[card.target]), propose: (at) => ({ at, ...proposal(() => ({ at }), ` on ${at}`) }) });
}
