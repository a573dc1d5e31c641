// A seat's order list for the open step. It is saved as it changes, and until the server has it,
// the browser keeps it. Each write names the version that it replaces, so none undoes another page's.

import { sentence } from "./dom.js";
import { fateOf } from "./fate.js";
import { leftOver } from "./left-over.js";
import { say, unsay } from "./notices.js";
import { commitUntilAnswered } from "./resend.js";
import { shelf } from "./shelf.js";

const SAVE_AFTER_MS = 400;
const RETRY_AFTER_MS = 3000;
const MOST_UNDOS = 200;
const CHANGED = "Your orders were changed on another page or device, and the newer list is shown.";
const DISMISS = { Dismiss() {} };

export class Draft {
  step = null;
  orders = [];
  /** The list that the server holds. */
  stored = [];
  committed = false;
  /** `[{code, message, index}]`, from the last save or commit. */
  problems = [];
  /** saved, saving, offline or refused */
  state = "saved";
  /** A commit, or its taking back, is on its way. */
  busy = false;

  #api;
  #refresh;
  /** `{step, version, orders}`, with `inDoubt`, a list whose saving wasn't answered, and `sent` once a commit left. */
  #unsaved;
  #leftOver;
  #version;
  #earlier = [];
  #gesture;
  #acting = false;
  #listeners = new Set();
  #queue = Promise.resolve();
  #timer;
  #writes = 0;
  #requests = 0;

  constructor(gameId, api, refresh) {
    this.#api = api;
    this.#refresh = refresh;
    this.#unsaved = shelf(`${gameId} unsaved`);
    this.#leftOver = leftOver(gameId, this);
  }

  get editable() {
    return this.#acting && !this.committed && !this.busy;
  }

  get canTakeBack() {
    return this.#acting && this.committed && !this.busy;
  }

  get canUndo() {
    return this.editable && this.#earlier.length > 0;
  }

  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Changes in a row with the same `gesture`, such as the drag of a slider, are undone as one. */
  set(orders, gesture) {
    if (!this.editable) return;
    if (!gesture || gesture !== this.#gesture) this.#earlier = [...this.#earlier.slice(1 - MOST_UNDOS), this.orders];
    this.#edit(orders, gesture);
  }

  undo() {
    if (this.canUndo) this.#edit(this.#earlier.pop());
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

  /**
   * Resolves to whether it was accepted, after the board's `update`. With no answer, it asks again until one comes.
   * `orders` go in place of the draft, which suits a step that is one action. `fields` may hold `save_as`.
   */
  async commit(orders = this.orders, fields = {}) {
    if (!this.editable) return false;
    this.#note(this.step, { sent: true });
    return this.#act("Your orders may not be committed", async (step) => {
      const send = () => this.#settle(step).then(() => this.#put(step, { ...fields, orders }));
      await commitUntilAnswered(send).catch((error) => {
        this.#note(step, { sent: error.passing });
        throw error;
      });
      this.#unsaved.clear();
      if (step === this.step) this.#change({ orders, committed: true, state: "saved" });
    });
  }

  /** Makes the committed list a draft again. */
  takeBack() {
    return this.#act("Your commit may still stand", (step) =>
      this.#api.call("DELETE", `/steps/${step}/commit`),
    );
  }

  /** For the page: a mark to pass to `load`, taken before asking the server. */
  get mark() {
    return this.#writes;
  }

  /** For the page: take in what the server says. An answer from before or during a write is not believed. */
  async load(step, list, acting, mark) {
    const moved = step !== this.step;
    if (moved) ["changed", "played"].forEach(unsay);
    if (moved && !this.committed && this.orders.length && !this.#unsaved.get()) {
      this.#unsaved.put({ step: this.step, orders: this.orders, sent: true, saved: true });
    }
    if ((this.#unsaved.get()?.step ?? step) !== step) await this.#lookBack();
    if (moved) Object.assign(this, { step, problems: [], state: "saved" });
    if (moved || (mark === this.#writes && !this.#requests)) this.#takeIn(list, moved);
    this.#acting = acting;
    if (this.#unsaved.get() && acting && this.state !== "refused") this.#saveIn(0);
    this.#leftOver.offer(acting && !this.committed);
  }

  /** For the page: tell the listeners, once the board has the new view. */
  announce() {
    this.#change({});
  }

  #change(fields) {
    Object.assign(this, fields);
    for (const listener of this.#listeners) listener(this);
  }

  #edit(orders, gesture) {
    this.#gesture = gesture;
    this.#writes++;
    this.#unsaved.put({ step: this.step, version: this.#version, orders, inDoubt: this.#unsaved.get()?.inDoubt });
    this.#saveIn(SAVE_AFTER_MS);
    this.#change({ orders, problems: [], state: this.state === "offline" ? "offline" : "saving" });
  }

  #note(step, fields) {
    if (this.#unsaved.get()?.step === step) this.#unsaved.put({ ...this.#unsaved.get(), ...fields });
  }

  /** The server's list wins over unsaved changes to an older one. Those are offered again. */
  #takeIn(list, moved) {
    const unsaved = this.#unsaved.get();
    // A version that we don't know may be that of the list in doubt. Sending that again will tell.
    const stands = unsaved && !list.committed && (unsaved.version === list.version || unsaved.inDoubt);
    const changed = !moved && !stands && list.version !== this.#version;
    if (unsaved && !stands) {
      if (unsaved.orders.length && !(unsaved.sent && list.committed)) this.#leftOver.keep(unsaved.orders, CHANGED);
      this.#forgetUnsaved();
    } else if (changed && !list.committed) say("changed", CHANGED, { actions: DISMISS });
    if (moved || changed) [this.#earlier, this.#gesture] = [[], null];
    if (changed || (unsaved && !stands)) Object.assign(this, { problems: [], state: "saved" });
    const { orders, version } = stands ? unsaved : list;
    this.#version = version;
    Object.assign(this, { orders, stored: list.orders, committed: list.committed });
  }

  /** Says what became of the list of a step that is over. */
  async #lookBack() {
    const stored = await this.#api.orders(this.#unsaved.get().step).catch(() => null);
    const { orders = [], sent, saved } = this.#unsaved.get() ?? {};
    this.#forgetUnsaved();
    // A list that was sent, in a step that has a commit, was either that commit or given up for it.
    if (sent && stored?.committed) return;
    if (stored?.played && (saved || !orders.length)) say("played", fateOf(stored), { actions: DISMISS });
    else if (orders.length) this.#leftOver.keep(orders, fateOf(stored));
  }

  #forgetUnsaved() {
    this.#unsaved.clear();
    unsay("draft");
  }

  /** One request at a time, so that a late autosave can't overtake a newer one. */
  #inTurn(work) {
    this.#requests++;
    const done = this.#queue.then(work).finally(() => (this.#requests--, this.#writes++));
    this.#queue = done.catch(() => {});
    return done;
  }

  #saveIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => (await this.#inTurn(() => this.#save())) && this.#refresh(), delay);
  }

  async #put(step, body) {
    const { digest } = await this.#api.call("PUT", `/steps/${step}/orders`, { ...body, version: this.#version });
    if (step === this.step) [this.#version, this.stored] = [digest, body.orders];
    this.#note(step, { version: digest, inDoubt: null });
  }

  async #putDraft(step, orders) {
    this.#note(step, { inDoubt: orders });
    await this.#put(step, { orders, commit: false }).catch((error) => {
      if (!error.passing) this.#note(step, { inDoubt: null });
      throw error;
    });
  }

  /** A list whose answer was lost may be the one to replace. Sending it again gives its version. */
  async #settle(step) {
    const unsaved = this.#unsaved.get();
    if (unsaved?.step !== step || !unsaved.inDoubt) return;
    await this.#putDraft(step, unsaved.inDoubt).catch((error) => {
      if (error.passing) throw error;
    });
  }

  /** Gives true if the game isn't as the page has it. */
  async #save() {
    const { step, orders } = this;
    if (this.committed || this.#unsaved.get()?.step !== step) return false;
    try {
      await this.#settle(step);
      await this.#putDraft(step, orders);
      unsay("draft");
      if (orders !== this.orders) return false;
      this.#unsaved.clear();
      this.#change({ state: "saved" });
      return false;
    } catch (error) {
      if (error.passing) {
        say("draft", "Your draft hasn't reached the server. It is kept in this browser, and is sent as soon as the connection is back.");
        this.#saveIn(RETRY_AFTER_MS);
        this.#change({ state: "offline" });
        return false;
      }
      unsay("draft");
      if (orders === this.orders) this.#change({ state: "refused", problems: error.problems });
      return error.status !== 422;
    }
  }

  async #act(doubt, request) {
    const { step } = this;
    for (const key of ["commit", "changed", "played"]) unsay(key);
    this.#change({ busy: true, problems: [] });
    let problems = [];
    try {
      await this.#inTurn(() => request(step));
      unsay("draft");
    } catch (error) {
      problems = error.problems;
      if (error.status !== 422) {
        const text = error.passing ? `${doubt}: ${error.message}. Reload the page to see how it stands.` : sentence(error.message);
        say("commit", text, { tone: "bad", actions: DISMISS });
      }
    }
    const known = this.#version;
    await this.#refresh();
    const overtaken = problems.length > 0 && step === this.step && known !== this.#version && !this.committed;
    if (overtaken) (unsay("changed"), say("commit", `Nothing was committed. ${CHANGED}`, { tone: "bad", actions: DISMISS }));
    this.#change({ busy: false, problems: step === this.step && !overtaken ? problems : [] });
    return problems.length === 0;
  }
}
