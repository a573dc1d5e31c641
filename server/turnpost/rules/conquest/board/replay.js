// A past turn, played again from its report. What the fog hid stays unknown.

import { holding, someOf } from "./wording.js";

const SPYING = ["spy", "reconnaissance", "surveillance"];

const nameOf = ({ kind, data }) => (data.failed ? "failed" : kind === "card" ? data.card : kind);
const copy = (position) => position.map((stack) => ({ ...stack }));

function change(stack, by, sign = 1) {
  if (stack) stack.armies = stack.armies === null || by === null ? null : stack.armies + sign * by;
}

/** Plays an event on `position` or, with a `way` of -1, takes it back. */
function apply({ atlas, options }, position, event, way = 1) {
  const { seat, data } = event;
  const [land, from, to] = [data.territory, data.from, data.to].map((ref) => position[atlas.land(ref)?.index]);
  // No event's data says who held a land before.
  const pass = (stack, owner, armies, before = null) => stack && Object.assign(stack, way > 0 ? { owner, armies } : { owner: null, armies: before });
  switch (nameOf(event)) {
    case "pick": return pass(land, seat, options.start_armies);
    case "deploy": return (land.owner = seat), change(land, data.armies, way);
    case "move": return change(from, null);
    case "transfer": case "airlift": return change(from, data.armies, -way), change(to, data.armies, way);
    case "bomb": return change(land, data.killed, -way);
    case "gift": return pass(land, data.seat, data.armies, data.armies);
    case "blockade": case "emergency_blockade": return pass(land, "neutral", data.armies);
    case "surrender": case "boot": return position.forEach((stack) => stack.owner === seat && (stack.owner = "neutral"));
    case "attack": {
      if (!data.captured) return change(from, data.attackers_lost, -way), change(to, data.defenders_lost, -way);
      const survivors = data.armies === null || data.attackers_lost === null ? null : data.armies - data.attackers_lost;
      return change(from, data.armies, -way), pass(to, seat, survivors, data.defenders_lost);
    }
  }
}

/** A move into the fog may have taken any neighbour, unless an earlier order shows that it was held already. */
function doubt(atlas, lands, { kind, data }) {
  const held = atlas.land(kind === "deploy" ? data.territory : data.from);
  lands.delete(held);
  if (kind === "move") held?.exits.forEach((land) => lands.add(land));
}

export class Replay {
  /** For each spying event, what it showed: pairs of a land and how it stood. */
  #sightings = new Map();

  /** `before` and `after` are the seat's views. `team` names those whose spying it shares. */
  constructor(atlas, options, team, before, events, after) {
    Object.assign(this, { atlas, options, before, events, after });
    // A card shows its land from then on, so the later view and the later events tell how that stood.
    const position = copy(after.territories);
    const doubtful = new Set();
    for (const event of events.toReversed()) {
      if (SPYING.includes(nameOf(event)) && team.includes(event.seat)) {
        const isSure = (land) => position[land.index].owner !== null && !(event.data.card === "spy" && doubtful.has(land));
        const seen = this.#watched(event.data, position).filter(isSure);
        this.#sightings.set(event, seen.map((land) => [land, { ...position[land.index] }]));
      }
      apply(this, position, event, -1);
      doubt(atlas, doubtful, event);
    }
  }

  /** The position after the first `count` events. */
  positionAfter(count) {
    const position = copy(this.before.territories);
    for (const event of this.events.slice(0, count)) this.#play(position, event);
    return position;
  }

  landsShownBy(event) {
    return this.#sightings.get(event)?.map(([land]) => land) ?? [];
  }

  /** Each event's sentence, with what only the map could tell. */
  texts() {
    const position = copy(this.before.territories);
    return this.events.map((event) => {
      const text = event.text + this.#remark(position, event);
      this.#play(position, event);
      return text;
    });
  }

  #watched({ card, seat, territory, bonus }, position) {
    const { atlas } = this;
    if (card === "spy") return atlas.lands.filter((land) => position[land.index].owner === seat);
    return card === "surveillance" ? atlas.bonus(bonus).lands : [atlas.land(territory), ...atlas.land(territory).exits];
  }

  #play(position, event) {
    for (const [land, { owner, armies }] of this.#sightings.get(event) ?? []) {
      position[land.index] = { owner, armies: position[land.index].armies ?? armies };
    }
    apply(this, position, event);
  }

  #findings(event) {
    const [seen, shown] = [this.#sightings.get(event), new Set(this.landsShownBy(event))];
    const { territories } = this.after;
    const later = this.#watched(event.data, territories).filter((land) => !shown.has(land) && territories[land.index].owner !== null);
    const clause = (words, items) => (items.length ? ` ${words} ${someOf(items)}.` : "");
    return clause("It showed", seen.map(([land, stack]) => `${land.label} (${holding(stack)})`)) +
      clause(`By the end of the turn it ${seen.length ? "also " : ""}showed`, later.map((land) => land.label));
  }

  #remark(position, event) {
    if (this.#sightings.has(event)) return this.#findings(event);
    // A capture names the loser itself, to those who could see. One that 0.1.0 played doesn't.
    if (event.kind !== "attack" || event.text.includes(". The land was ")) return "";
    // In complete fog even an attacker's target may have changed hands unseen.
    const owner = this.options.fog !== "complete" && position[this.atlas.land(event.data.to)?.index]?.owner;
    if (!owner) return event.data.captured ? " The fog hid whose land it was." : "";
    return ` The land ${event.data.captured ? "was" : "is"} ${owner === "neutral" ? owner : `${owner}'s`}.`;
  }
}
