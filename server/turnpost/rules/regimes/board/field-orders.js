// Moves and attacks, as aims and proposals.

import { html } from "/static/js/dom.js";
import { checklist, count, muted, tally } from "./hexes/widgets.js";

const MOST_ATTACKERS = 10;

export const march = ({ unit, reach }) => ({
  prompt: `Point at a yellow hex to move ${unit.name} there. The numbers are what it costs of its ${unit.ap} AP.`,
  hexes: new Set(Object.keys(reach)),
  costs: reach,
  propose: (to) => ({
    title: `Move ${unit.name} to ${to}?`,
    verb: "Move",
    at: to,
    from: [unit.at],
    body: muted(`It costs ${reach[to]} of ${unit.ap} AP${unit.entrenchment ? ", and the unit's entrenchment" : ""}.`),
    order: () => ({ type: "move", unit: unit.name, to }),
  }),
});

const odds = ({ attack, defence, crowded, rounds, round_ap }) => [
  defence
    ? html("p", {}, "Likely odds ", html("b", { class: "hex-odds" }, `${(attack / defence).toFixed(1)}:1`), ` ${attack} against about ${defence}`)
    : html("p", {}, `Your strength is ${attack}. You have too little recon to tell theirs.`),
  muted(`Up to ${count(rounds, "round")}, at ${round_ap} AP each.${crowded ? " The hex is crowded, so some of your troops count half." : ""}`),
];

export function attack(view, at) {
  const able = view.units.filter((unit) => view.targets[at].includes(unit.name));
  const troops = able.filter((unit) => !unit.is_hq);
  const first = (troops.length ? troops : able).slice(0, MOST_ATTACKERS);
  const list = checklist("With", able, (unit) => `${unit.name} (${tally(unit.troops)}; ${unit.ap} AP)`, (unit) => first.includes(unit));
  return {
    title: `Attack ${at}?`,
    verb: "Attack",
    at,
    get from() {
      return list.ticked().map((unit) => unit.at);
    },
    body: list.element,
    explain: (forecast) => [!list.ticked().length && muted("With none ticked, every able unit but the HQs attacks."), forecast && odds(forecast)],
    order: () => ({ type: "attack", at, units: list.ticked().map((unit) => unit.name) }),
  };
}
