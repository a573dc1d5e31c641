// A seat's order list for the open step. It is saved as it changes, and until the server has it,
// the browser keeps it.

import { sentence } from "./dom.js";
import { say, unsay } from "./notices.js";
import { commitUntilAnswered } from "./resend.js";
import { shelf } from "./shelf.js";

const SAVE_AFTER_MS = 400;
const RETRY_AFTER_MS = 3000;

export class Draft {
  step = null;
  orders = [];
  committed = false;
  problems = [];
  /** saved, saving, offline or refused */
  state = "saved";
  busy = false;

  #api;
  #refresh;
  #unsaved;
  #leftOver;
  #acting = false;
  #listeners = new Set();
  #queue = Promise.resolve();
  #timer;
  #writes = 0;

  constructor(gameId, api, refresh) {
    this.#api = api;
    this.#refresh = refresh;
    this.#unsaved = shelf(`${gameId} unsaved`);
    this.#leftOver = shelf(`${gameId} left over`);
  }

  get editable() {
    return this.#acting && !this.committed && !this.busy;
  }

  get canTakeBack() {
    return this.#acting && this.committed && !this.busy;
  }

  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  set(orders) {
    if (!this.editable) return;
    this.#keep(orders);
    this.#saveIn(SAVE_AFTER_MS);
    this.#change({ problems: [], state: this.state === "offline" ? "offline" : "saving" });
  }

  add(...orders) {
    this.set([...this.orders, ...orders]);
  }

  /** The problems that committing these orders would meet. Nothing is stored. */
  async check(orders = this.orders) {
    try {
      await this.#api.call("PUT", `/steps/${this.step}/orders?dry_run=true`, { orders });
      return [];
    } catch (error) {
      return error.problems;
    }
  }

  async commit(orders = this.orders, fields = {}) {
    if (!this.editable) return false;
    if (this.#unsaved.get()) this.#unsaved.put({ ...this.#unsaved.get(), sent: true });
    return this.#act("Your orders may not be committed", async (step) => {
      await commitUntilAnswered(() => this.#api.call("PUT", `/steps/${step}/orders`, { ...fields, orders }));
      this.#unsaved.clear();
      if (step === this.step) this.#change({ orders, committed: true, state: "saved" });
    });
  }

  takeBack() {
    return this.#act("Your commit may still stand", (step) =>
      this.#api.call("DELETE", `/steps/${step}/commit`),
    );
  }

  /** For the page: a mark to pass to `load`, taken before asking the server. */
  get mark() {
    return this.#writes;
  }

  /** For the page: take in what the server says. An answer older than our last write is not believed. */
  async load(step, list, acting, mark) {
    if (step !== this.step && !this.committed && this.orders.length && !this.#unsaved.get()) {
      this.#unsaved.put({ step: this.step, orders: this.orders, sent: true });
    }
    const kept = this.#unsaved.get();
    const stands = kept?.step === step && !list.committed;
    if (kept && !stands) await this.#setAside(kept);
    if (step !== this.step) Object.assign(this, { problems: [], state: "saved" });
    if (step !== this.step || mark === this.#writes) {
      this.orders = stands ? this.#unsaved.get()?.orders ?? kept.orders : list.orders;
      this.committed = list.committed;
    }
    this.step = step;
    this.#acting = acting;
    if (stands && acting && this.state !== "refused") this.#saveIn(0);
    this.#offerLeftOver();
  }

  /** For the page: tell the listeners, once the board has the new view. */
  announce() {
    this.#change({});
  }

  #change(fields) {
    Object.assign(this, fields);
    for (const listener of this.#listeners) listener(this);
  }

  #keep(orders) {
    this.orders = orders;
    this.#writes++;
    this.#unsaved.put({ step: this.step, orders });
  }

  /** One request at a time, so that a late autosave can't overtake a newer one. */
  #inTurn(work) {
    const done = this.#queue.then(work).finally(() => this.#writes++);
    this.#queue = done.catch(() => {});
    return done;
  }

  #saveIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#inTurn(() => this.#save()), delay);
  }

  async #save() {
    const { step, orders } = this;
    if (this.committed || this.#unsaved.get()?.step !== step) return;
    try {
      await this.#api.call("PUT", `/steps/${step}/orders`, { orders, commit: false });
      unsay("draft");
      if (orders !== this.orders) return;
      this.#unsaved.clear();
      this.#change({ state: "saved" });
    } catch (error) {
      if (error.passing) {
        say("draft", "Your draft hasn't reached the server. It is kept in this browser, and is sent as soon as the connection is back.");
        this.#saveIn(RETRY_AFTER_MS);
        return this.#change({ state: "offline" });
      }
      unsay("draft");
      if (orders === this.orders) this.#change({ state: "refused", problems: error.problems });
      if (error.status !== 422) this.#refresh();
    }
  }

  async #act(doubt, request) {
    const { step } = this;
    unsay("commit");
    this.#change({ busy: true, problems: [] });
    let problems = [];
    try {
      await this.#inTurn(() => request(step));
      unsay("draft");
    } catch (error) {
      problems = error.problems;
      if (error.status !== 422) {
        const text = error.passing ? `${doubt}: ${error.message}. Reload the page to see how it stands.` : sentence(error.message);
        say("commit", text, { tone: "bad", actions: { Dismiss() {} } });
      }
    }
    await this.#refresh();
    this.#change({ busy: false, problems: step === this.step ? problems : [] });
    return problems.length === 0;
  }

  async #setAside(kept) {
    const stored = await this.#api.orders(kept.step).catch(() => null);
    // A list that was sent, in a step that has a commit, was either that commit or given up for it.
    if (kept.orders.length && !(kept.sent && stored?.committed)) this.#leftOver.put({ ...kept, replaced: stored?.committed });
    this.#unsaved.clear();
    unsay("draft");
  }

  #offerLeftOver() {
    const left = this.#leftOver.get();
    if (!left) return;
    const forget = () => this.#leftOver.clear();
    const reuse = () => (this.editable ? (this.set(left.orders), forget()) : this.#offerLeftOver());
    const cause = left.replaced
      ? `Another list was committed for step ${left.step}`
      : `Step ${left.step} closed before you committed`;
    const open = this.#acting && !this.committed;
    say("left over", `${cause}. Your draft is kept${open ? "" : " for your next move"}.`, {
      actions: { ...(open && { "Use it as my draft": reuse }), "Discard it": forget },
    });
  }
}
