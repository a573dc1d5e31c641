// Past turns, order by order.

import { button, html, sentence } from "/static/js/dom.js";
import { Replay } from "./replay.js";
import { replayed } from "./scenes.js";

const KEYS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

export function history(table, atlas, { onScene, onClose }) {
  let turn;
  let moment;
  let wanted;

  // A button that is disabled outright would drop the keyboard's focus.
  const control = (text, label, act, style) =>
    button(text, (event) => event.currentTarget.ariaDisabled !== "true" && act(), { class: style, "aria-label": label });
  const earlier = control("«", "Earlier turn", () => load(wanted - 1), "icon");
  const later = control("»", "Later turn", () => load(wanted + 1), "icon");
  const previous = control("‹ Previous", "Previous order", () => go(moment - 1));
  const next = control("Next ›", "Next order", () => go(moment + 1), "primary");
  const title = html("h2");
  const told = html("p", { class: "told", role: "status" });
  const list = html("ol", { class: "moments bare", tabindex: 0, "aria-label": "Orders of that turn" });
  const element = html("section", { class: "card history", "aria-label": "Past turns", hidden: true, onkeydown: press },
    html("div", { class: "turns" }, earlier, title, later),
    html("div", { class: "tools" }, previous, next), told, list,
    button("Back to the present", onClose));

  function press(event) {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    go(moment + KEYS[event.key]);
  }

  function go(to) {
    const row = turn && list.children[to];
    if (!row) return;
    moment = to;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    row.ariaCurrent = "step";
    list.scrollTop = row.offsetTop - list.clientHeight / 2;
    told.textContent = row.textContent;
    previous.ariaDisabled = to === 0;
    next.ariaDisabled = to > turn.events.length;
    onScene(replayed(turn, to));
  }

  const viewAt = async (step) => (await table.api.save(step)).view;

  async function load(step) {
    wanted = step;
    earlier.ariaDisabled = step <= 1;
    later.ariaDisabled = step >= lastPlayed(table);
    try {
      const ending = step + 1 < table.game.step ? viewAt(step + 1) : table.view;
      const [before, events, after] = await Promise.all([viewAt(step), table.api.report(step), ending]);
      if (step !== wanted) return;
      turn = new Replay(atlas, table.options, [before.seat, ...before.teammates], before, events, after);
    } catch (error) {
      if (step === wanted) told.textContent = sentence(`that turn can't be shown: ${error.message}`);
      return;
    }
    title.textContent = turn.before.turn ? `Turn ${turn.before.turn}` : "The picks";
    const texts = ["Before the first order.", ...turn.texts(), "After the last order."];
    list.replaceChildren(...texts.map((text, n) => html("li", { onclick: () => go(n) }, text)));
    go(0);
  }

  function open() {
    turn = null;
    list.replaceChildren();
    title.textContent = "Past turns";
    told.textContent = "Loading…";
    element.hidden = false;
    next.focus({ preventScroll: true });
    load(lastPlayed(table));
  }

  function close() {
    wanted = null;
    element.hidden = true;
  }

  return { element, open, close };
}

export const lastPlayed = ({ game }) => game.step - 1;
