// The events that the seat has been told of since its last turn. A reload gives the same ones.

export class Journal {
  events = [];
  /** The same, in stretches that each start with one of this seat's lists. */
  stretches = [[]];

  #steps = [];
  #read = {};

  constructor(table) {
    this.table = table;
  }

  /** Those since this seat's last list, with that list's own. */
  get recent() {
    return this.stretches.at(-1);
  }

  /** If the server can't be reached, the next call fetches what this one missed. */
  async catchUp() {
    const { step, turn } = this.table.game;
    if (step === this.#read.step) return;
    const goesOn = turn === this.#read.turn;
    const news = await this.table.api.call("GET", goesOn ? `/news?since=${this.#read.step}` : "/news").catch(() => null);
    if (!news) return;
    this.#read = { step, turn };
    if (!goesOn) this.#steps = [];
    // The server may be ahead of the board.
    for (const report of news.steps) if (report.step < step) this.#add(report);
    this.stretches = [[]];
    for (const { mine, events } of this.#steps) {
      if (mine) this.stretches.push([]);
      this.recent.push(...events);
    }
    this.events = this.stretches.flat();
  }

  /** What a rewind has undone is no longer news. */
  #add(report) {
    const rewind = report.events.find(({ kind }) => kind === "rewind");
    if (rewind) this.#steps = this.#steps.filter(({ step }) => step < rewind.data.to_step);
    this.#steps.push(report);
  }
}
