// Moves and attacks, as aims and proposals.

import { html } from "/static/js/dom.js";
import { checklist, count, dependent, muted, sum } from "./hexes/widgets.js";

const MOST_ATTACKERS = 10;
/** The enemy's readiness and experience are hidden. These are a fresh unit's. */
const FRESH = { readiness: 100, experience: 10 };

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

function strength({ troops, readiness, experience }, factor) {
  const raw = sum(Object.entries(troops).map(([kind, number]) => number * factor(kind)));
  return Math.floor((raw * (100 + readiness) * (100 + experience)) / 20_000);
}

const blow = (atlas, view, unit) => strength(unit, (kind) => (view.models[kind] ?? atlas.troopTypes.get(kind)).attack);

function likelyDefence(atlas, view, at) {
  const holders = view.contacts.filter((contact) => contact.at === at);
  if (holders.some((contact) => !contact.troops)) return null;
  const guard = ({ troops, entrenchment }) =>
    (strength({ troops, ...FRESH }, (kind) => atlas.troopTypes.get(kind).defence) * (100 + atlas.terrainAt(at).defence + entrenchment)) / 100;
  return Math.max(1, Math.round(sum(holders.map(guard))));
}

function forecast(atlas, view, at, attackers) {
  if (!attackers.length) return muted("With none ticked, every able unit but the HQs attacks.");
  const { battle_rounds, round_ap, battle_stack } = atlas.rules;
  const weight = sum(attackers.flatMap(({ troops }) => Object.entries(troops).map(([kind, n]) => n * atlas.troopTypes.get(kind).weight)));
  const room = Math.min(weight, Math.max(0, battle_stack - (view.stacked[at] ?? 0)));
  const attack = Math.floor((sum(attackers.map((unit) => blow(atlas, view, unit))) * (weight + room)) / (2 * weight));
  const defence = likelyDefence(atlas, view, at);
  const rounds = Math.min(battle_rounds, ...attackers.map((unit) => Math.floor(unit.ap / round_ap)));
  return [
    defence
      ? html("p", {}, "Likely odds ", html("b", { class: "hex-odds" }, `${(attack / defence).toFixed(1)}:1`), ` ${attack} against about ${defence}`)
      : html("p", {}, `Your strength is ${attack}. You have too little recon to tell theirs.`),
    muted(`Up to ${count(rounds, "round")}, at ${round_ap} AP each.${room < weight ? " The hex is crowded, so some of your troops count half." : ""}`),
  ];
}

export function attack(atlas, view, at) {
  const able = view.units.filter((unit) => view.targets[at].includes(unit.name));
  const troops = able.filter((unit) => !unit.is_hq);
  const first = (troops.length ? troops : able).slice(0, MOST_ATTACKERS);
  const list = checklist("With", able, (unit) => `${unit.name} (${blow(atlas, view, unit)}, ${unit.ap} AP)`, (unit) => first.includes(unit));
  return {
    title: `Attack ${at}?`,
    verb: "Attack",
    at,
    get from() {
      return list.ticked().map((unit) => unit.at);
    },
    body: [list.element, dependent([list.element], () => forecast(atlas, view, at, list.ticked()))],
    order: () => ({ type: "attack", at, units: list.ticked().map((unit) => unit.name) }),
  };
}
