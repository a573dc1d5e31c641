// The battle screen. Every act is one list, which the server executes at once.

import { button, html, sentence } from "/static/js/dom.js";
import { bringIntoView } from "/static/js/scroll.js";
import { flank } from "./field.js";
import { pools } from "./pools.js";

const BUTTONS = { start: "Start Battle", next: "Next Round", stop: "Stop Battle", fight: "Fight" };
const NAMES = new Intl.ListFormat("en");

function outcome({ victor, factions, round }) {
  const victors = factions.filter((faction) => faction.side === victor).map((faction) => faction.name);
  return victor ? `Round ${round} goes to ${NAMES.format(victors)}.` : `Round ${round} has no victor.`;
}

function advice(view, you) {
  if (view.phase === "finished") return "The game is over.";
  const news = view.phase === "fought" ? `${outcome(view)} ` : "";
  if (view.gm !== you) return `${news}You are watching; ${view.gm} runs the battle.`;
  if (news) return `${news}Press Next Round, or Stop Battle to remove for good the units whose hits have reached their Ht.`;
  if (view.phase === "rolling") return "Press Fight to roll both dice, or first type a number from 1 to 20 into either die.";
  if (view.enabled.includes("start")) return "Both sides are ready. Press Start Battle, or add more factions.";
  return "Drag at least one faction to each side of the battlefield, or use the buttons on its card.";
}

function pauseAdvice(draft) {
  return `The game is paused, so the battle stands still.${draft.committed ? " Your last press is carried out when it resumes." : ""}`;
}

function finishing(finish) {
  const dialog = html("dialog", { "aria-label": "Finish the game?" },
    html("h2", {}, "Finish the game?"),
    html("p", {}, "No more battles can be fought with these factions. This can't be undone."),
    html("form", { method: "dialog", class: "row" },
      html("button", {}, "Keep playing"),
      html("button", { class: "danger", onclick: finish }, "Finish for good"),
    ),
  );
  return [button("Finish the game", () => dialog.showModal(), { class: "small danger" }), dialog];
}

export async function mount(root, table) {
  const { draft } = table;
  let queue = Promise.resolve();
  let drawnPaused;
  const isPaused = () => table.game.status === "paused";
  /** A paused game keeps only the last list, so each press would undo the one before. */
  const viewNow = () => (isPaused() ? { ...table.view, enabled: [] } : table.view);

  /** Acts wait their turn, so none is lost; one that is no longer enabled by then, as after a double click, is dropped. */
  function act(type, ordersNow = () => [{ type }]) {
    queue = queue.then(async () => {
      const orders = viewNow().enabled.includes(type) ? ordersNow() : [];
      if (orders.length) await draft.commit(orders);
    });
  }

  function place(number, side) {
    const faction = () => table.view.factions[number];
    act("place", () => (faction().side === side ? [] : [{ type: "place", faction: faction().name, side }]));
  }

  const withDice = (...orders) => (flanks.every((one) => one.isValid()) ? [...flanks.flatMap((one) => one.pending()), ...orders] : []);
  const flanks = ["left", "right"].map((side) => flank(side, () => act("set_die", withDice)));
  const factions = pools(place);
  const press = (type) => act(type, type === "fight" ? () => withDice({ type }) : undefined);
  const buttons = Object.entries(BUTTONS).map(([type, text]) =>
    button(text, () => press(type), { value: type, class: type === "stop" ? null : "primary" }));
  const round = html("p", { class: "round" });
  const [prompt, losses, problem] = [html("p"), html("p"), html("p", { class: "problem", role: "alert" })];
  const [finish, dialog] = finishing(() => act("finish"));

  const controls = html("div", { class: "controls", role: "group", "aria-label": "Battle controls" }, buttons, round);
  const field = html("div", { class: "battlefield" }, flanks.map((one) => one.element));
  const screen = html("div", { class: "battle" },
    factions.top,
    controls,
    html("div", { class: "advice" }, html("div", { role: "status" }, losses, prompt), problem),
    factions.left,
    field,
    factions.right,
    html("div", { class: "ending" }, finish, dialog),
  );
  draft.subscribe(() => (problem.textContent = draft.problems.map(({ message }) => sentence(message)).join(" ")));

  /** Deleted units are gone from the view, so only the report can name them. */
  async function tellLosses() {
    const { game, view } = table;
    losses.textContent = "";
    if (view.phase !== "setup" || view.battle === 1) return;
    const stop = (await table.api.report(game.step - 1).catch(() => [])).findLast((event) => event.kind === "stop");
    if (stop && game.step === table.game.step) losses.textContent = stop.text;
  }

  async function update() {
    const [view, { game }] = [viewNow(), table];
    drawnPaused = isPaused();
    const fighting = ["rolling", "fought"].includes(view.phase);
    const sums = fighting ? await table.api.forecast(game.step, []).catch(() => null) : null;
    screen.classList.toggle("fighting", fighting);
    const pressed = buttons.find((one) => one === document.activeElement);
    for (const one of buttons) one.disabled = !view.enabled.includes(one.value);
    if (pressed?.disabled) buttons.find((one) => !one.disabled && one.value !== "stop")?.focus({ preventScroll: true });
    round.hidden = view.round === null;
    round.replaceChildren("Round ", html("b", {}, String(view.round ?? "")));
    prompt.textContent = isPaused() ? pauseAdvice(draft) : advice(view, table.you);
    finish.hidden = view.gm !== table.you || view.phase === "finished";
    finish.disabled = !view.enabled.includes("finish");
    for (const part of [factions, ...flanks]) part.draw(view, sums);
    showFight();
    tellLosses();
  }

  const showFight = () => table.view.phase === "fought" && bringIntoView(controls, field);

  await update();
  root.append(screen);
  showFight();
  return { update: (change) => (change.view || isPaused() || drawnPaused) && update() };
}
