// The events that the seat has been told of since the page opened, or it last acted before that.

import { html } from "/static/js/dom.js";
import { button, muted } from "./widgets.js";

const MOST_SHOWN = 200;
/** After a longer absence, one save is quicker than a report of each step. */
const MOST_REPORTS = 20;

export class Journal {
  events = [];
  /** Those since this seat's last list, with that list's own. */
  recent = [];

  #step = null;
  #acted = null;

  constructor(table) {
    this.table = table;
    table.draft.subscribe((draft) => draft.committed && (this.#acted = draft.step));
  }

  /** If the server can't be reached, the next call fetches what this one missed. */
  async catchUp() {
    const [from, { step }] = [this.#step, this.table.game];
    if (step === from) return;
    const afresh = from === null || step - from > MOST_REPORTS;
    const news = await (afresh ? this.#saved(step) : this.#reported(from, step)).catch(() => null);
    if (!news) return;
    this.events = afresh ? news : [...this.events, ...news];
    this.recent = afresh || this.#acted >= from ? news : [...this.recent, ...news];
    this.#step = step;
  }

  async #saved(step) {
    return (await this.table.api.save(step)).events;
  }

  async #reported(from, to) {
    const report = (step) => this.table.api.report(step).catch((error) => (error.passing ? Promise.reject(error) : []));
    return (await Promise.all(Array.from({ length: to - from }, (_, n) => report(from + n)))).flat();
  }
}

/** Newest first. One that names a hex leads to it. */
export function reportList(events, grid, desk) {
  const line = ({ text, data }, number) => {
    const hex = [data.at, data.to, data.path?.at(-1)].find((one) => grid.has(one));
    return html("li", {}, hex ? button(text, () => desk.visit(hex), { "data-key": `report ${number}` }) : text);
  };
  if (!events.length) return muted("Nothing to report yet.");
  return html("ol", { class: "hex-reports bare" }, events.slice(-MOST_SHOWN).map(line).reverse());
}
