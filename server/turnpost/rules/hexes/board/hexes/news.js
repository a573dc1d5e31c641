// The reports, worst news first. A rule set's `rank(event)` gives one of these, or null for no news.

import { html } from "/static/js/dom.js";
import { button, muted } from "./widgets.js";

export const [LOST_TOWN, LOST_UNIT, CUT_OFF, UNDER_FIRE, NOTABLE, MINOR] = [1, 2, 3, 4, 5, 6];

const MOST_LATEST = 3;
const MOST_HEADLINES = 4;

const isBad = (event, rank) => rank(event) < NOTABLE;

export const worstFirst = (events, rank) => events.filter(rank).sort((one, other) => rank(one) - rank(other));

export const headline = (event, rank) => html("p", { class: isBad(event, rank) ? "hex-bad" : null }, event.text);

/** What came of the last order or since, and then the worst of the rest. */
export function headlines(journal, rank, showReports) {
  const all = worstFirst(journal.events, rank);
  const latest = worstFirst(journal.recent, rank).slice(0, MOST_LATEST);
  const shown = [...new Set([...latest, ...all.filter((event) => isBad(event, rank))])].slice(0, MOST_HEADLINES);
  return [
    shown.map((event) => headline(event, rank)),
    all.length > shown.length && button(`${all.length - shown.length} more in Reports`, showReports, { class: "small" }),
  ];
}

/** One that names a hex leads to it. */
export function reports(events, grid, desk) {
  const { rank } = desk.position;
  const all = worstFirst(events, rank);
  const line = (title) => ({ text, data }, number) => {
    const hex = [data.at, data.to, data.path?.at(-1)].find((one) => grid.has(one));
    return html("li", {}, hex ? button(text, () => desk.visit(hex), { "data-key": `${title} ${number}` }) : text);
  };
  const list = (title, some) => some.length > 0 && [html("h3", {}, title), html("ol", { class: "hex-reports bare" }, some.map(line(title)))];
  return [
    muted(all.length ? "All that you have been told since your last turn." : "Nothing to report yet."),
    list("Bad news", all.filter((event) => isBad(event, rank))),
    list("Other news, newest first", events.filter((event) => rank(event) >= NOTABLE).reverse()),
  ];
}
