// What the map shows: the position with the planned orders on it, or a past turn part-way through.

import { brief, titleOf } from "./wording.js";

export function planned(desk, otherArrows) {
  const { atlas, view, forecast, task, draft } = desk;
  const position = view.territories.slice();
  const notes = new Map();
  const note = (land, text) => land && notes.set(land, notes.has(land) ? `${notes.get(land)} ${text}` : text);
  for (const [land, armies] of forecast.deployed) {
    position[land.index] = { ...position[land.index], armies: position[land.index].armies + armies };
    note(land, `+${brief(armies)}`);
  }
  draft.orders.forEach((order, index) => {
    if (order.type === "pick") note(atlas.land(order.territory), `#${index + 1}`);
    if (order.type === "card") note(atlas.land(order.territory), titleOf(order.card));
  });
  const arrows = [...forecast.outlooks.values()].map((outlook) => ({ ...outlook, label: brief(outlook.armies) }));
  const chosen = [task?.source, ...[desk.edited?.territory, desk.edited?.to].map(atlas.land)].filter(Boolean);
  return { position, notes, arrows: [...otherArrows, ...arrows], targets: new Set(task?.marked ? task.lands : []), chosen };
}

/** Adds to a land's armies. What the fog hid of an event leaves them unknown. */
function change(stack, by, sign = 1) {
  if (stack) stack.armies = stack.armies === null || by === null ? null : stack.armies + sign * by;
}

function attack(seat, data, from, to) {
  if (data.captured) {
    change(from, data.armies, -1);
    const survivors = data.armies === null || data.attackers_lost === null ? null : data.armies - data.attackers_lost;
    if (to) Object.assign(to, { owner: seat, armies: survivors });
  } else {
    change(from, data.attackers_lost, -1);
    change(to, data.defenders_lost, -1);
  }
}

function apply(options, { kind, seat, data }, stackAt) {
  const [land, from, to] = [data.territory, data.from, data.to].map(stackAt);
  switch (data.failed ? "failed" : kind === "card" ? data.card : kind) {
    case "pick": return Object.assign(land, { owner: seat, armies: options.start_armies });
    case "deploy": return change(land, data.armies);
    case "attack": return attack(seat, data, from, to);
    case "move": return change(from, null);
    case "transfer": case "airlift": return change(from, data.armies, -1), change(to, data.armies);
    case "bomb": return change(land, data.killed, -1);
    case "gift": return Object.assign(land, { owner: data.seat, armies: data.armies });
    case "blockade": case "emergency_blockade": return Object.assign(land, { owner: "neutral", armies: data.armies });
  }
}

/** The position after `events`, with the last of them marked. */
export function replayed(atlas, options, view, events) {
  const position = view.territories.map((stack) => ({ ...stack }));
  for (const event of events) apply(options, event, (ref) => position[atlas.land(ref)?.index]);
  const { kind, data } = events.at(-1) ?? { data: {} };
  const [land, from, to] = [data.territory, data.from, data.to].map(atlas.land);
  const label = data.armies == null ? "" : brief(data.armies);
  return {
    position,
    notes: new Map(kind === "deploy" ? [[land, `+${label}`]] : []),
    arrows: from && to ? [{ from, to, label, kind: kind === "skipped" ? "idle" : data.card ?? kind }] : [],
    chosen: [land, to, from].filter(Boolean),
  };
}
