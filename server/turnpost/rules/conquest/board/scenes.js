// What the map shows: the position with the planned orders on it, or a past turn part-way through.

import { brief, titleOf } from "./wording.js";

function arrowsOf({ atlas, view, draft, outlooks, table }) {
  const count = (armies) => (armies === null ? "?" : brief(armies));
  const theirs = outlooks.ofTeammates.flatMap(([seat, moves]) => moves.map(({ source, target, kind, armies }) =>
    ({ from: atlas.land(source), to: atlas.land(target), kind, label: count(armies), colour: table.colours[seat] })));
  const mine = draft.orders.map((order) => {
    const [from, to, outlook] = [atlas.land(order.from), atlas.land(order.to), outlooks.of(order)];
    if (!(from && to)) return null;
    const guess = order.card ?? ([view.seat, ...view.teammates].includes(view.territories[to.index].owner) ? "transfer" : "attack");
    const label = outlook && outlooks.isFresh ? count(outlook.armies) : `${brief(order.armies)}${order.percent ? "%" : ""}`;
    return { from, to, label, kind: outlook?.kind ?? guess };
  });
  return [...theirs, ...mine.filter(Boolean)];
}

export function planned(desk) {
  const { atlas, view, task, draft } = desk;
  const position = view.territories.slice();
  const notes = new Map();
  const note = (land, text) => land && notes.set(land, notes.has(land) ? `${notes.get(land)} ${text}` : text);
  for (const [land, armies] of desk.deployed) {
    position[land.index] = { ...position[land.index], armies: position[land.index].armies + armies };
    note(land, `+${brief(armies)}`);
  }
  draft.orders.forEach((order, index) => {
    if (order.type === "pick") note(atlas.land(order.territory), `#${index + 1}`);
    if (order.type === "card") note(atlas.land(order.territory), titleOf(order.card));
  });
  const chosen = [task?.source, ...[desk.edited?.territory, desk.edited?.to].map(atlas.land)].filter(Boolean);
  return { position, notes, arrows: arrowsOf(desk), targets: new Set(task?.marked ? task.lands : []), chosen };
}

/** Moment 0 is before the first event, and the last is after them all. Between, one event is marked. */
export function replayed(replay, moment) {
  const { atlas, events } = replay;
  const event = events[moment - 1];
  const { kind, data } = event ?? { data: {} };
  const [land, from, to] = [data.territory, data.from, data.to].map(atlas.land);
  const label = data.armies == null ? "" : brief(data.armies);
  return {
    position: moment > events.length ? replay.after.territories : replay.positionAfter(moment),
    notes: new Map(kind === "deploy" ? [[land, `+${label}`]] : []),
    arrows: from && to ? [{ from, to, label, kind: kind === "skipped" ? "idle" : data.card ?? kind }] : [],
    chosen: [...new Set([land, to, from, ...replay.landsShownBy(event)])].filter(Boolean),
  };
}
