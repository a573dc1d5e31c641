// The draft as a list that can be rearranged, and the buttons that commit it.

import { button, html, once, redraw, sentence } from "./dom.js";

const STATES = {
  saved: "Draft saved",
  saving: "Saving…",
  offline: "Not saved yet: no connection",
  refused: "Not saved: mend the problems first",
};

function following(draft, element, draw) {
  draft.subscribe(draw);
  draw();
  return element;
}

/**
 * The orders, with buttons to move and remove them, and each one's problems.
 * `describe(order, index)` gives text or nodes, and `canSwap(earlier, later)` limits rearranging.
 */
export function orderList(draft, { describe, onSelect, canSwap = () => true, empty = "No orders yet." }) {
  const element = html("div", { class: "order-list", role: "group", "aria-label": "Orders", tabindex: -1 });

  function swap(index, other, key) {
    const { orders } = draft;
    draft.set(orders.with(index, orders[other]).with(other, orders[index]));
    const moved = element.querySelectorAll("li")[other];
    (moved.querySelector(`[data-key^="${key}"]:enabled`) ?? moved.querySelector(".icon:enabled")).focus();
  }

  function row(order, index, orders) {
    const tool = (key, label, sign, enabled, onclick) =>
      button(sign, once(onclick), { class: "icon", "data-key": key + index, "aria-label": label, disabled: !enabled });
    const [last, name] = [orders.length - 1, `order ${index + 1}`];
    const problems = draft.problems.filter((problem) => problem.index === index);
    const choosing = { type: "button", "data-key": `order${index}`, onclick: () => onSelect(order, index) };
    return html("li", { class: problems.length ? "wrong" : null },
      html(onSelect ? "button" : "span", { class: "order-text", ...(onSelect && choosing) }, describe(order, index)),
      draft.editable && [
        tool("up", `Move ${name} up`, "↑", index > 0 && canSwap(orders[index - 1], order), () => swap(index, index - 1, "up")),
        tool("down", `Move ${name} down`, "↓", index < last && canSwap(order, orders[index + 1]), () => swap(index, index + 1, "down")),
        tool("remove", `Remove ${name}`, "×", true, () => draft.set(orders.toSpliced(index, 1))),
      ],
      problems.map((problem) => html("p", { class: "problem", role: "alert" }, sentence(problem.message))),
    );
  }

  let shown = [];
  return following(draft, element, () => {
    // A redraw between press and release swallows the click, so saving alone causes none.
    const swaps = draft.orders.slice(1).map((order, n) => canSwap(draft.orders[n], order));
    const facts = [draft.orders, draft.editable, JSON.stringify([draft.problems, swaps])];
    if (facts.every((fact, n) => fact === shown[n])) return;
    shown = facts;
    redraw(element, draft.orders.length ? html("ol", {}, draft.orders.map(row)) : html("p", { class: "muted" }, empty));
  });
}

function olderDraft({ stored }) {
  const size = `${stored.length} order${stored.length === 1 ? "" : "s"}`;
  return `Your last saved draft, of ${size}, still stands. It is played if it is complete when time runs out.`;
}

/** Commit or Take back, Undo, whether the draft is saved, and the problems of the whole list. */
export function commitBar(draft, { label = "Commit" } = {}) {
  const act = button(label, once(() => (draft.committed ? draft.takeBack() : draft.commit())));
  const undo = button("Undo", () => draft.undo());
  const [problems, state, standing] = [html("div", { class: "problems" }), html("span", { class: "muted" }), html("p")];
  const goBack = button("Go back to it", () => draft.set(draft.stored), { class: "small" });
  const older = html("div", { class: "notice", role: "status" }, standing, goBack);
  const element = html("div", { class: "commit-bar", tabindex: -1 }, problems, act, undo, state, older);
  return following(draft, element, () => {
    const focus = element.contains(document.activeElement) && document.activeElement;
    const general = draft.problems.filter((problem) => !draft.orders[problem.index]);
    redraw(problems, general.map((problem) => html("p", { class: "problem", role: "alert" }, sentence(problem.message))));
    const text = draft.committed ? "Take back" : label;
    if (act.textContent !== text) act.textContent = text;
    act.classList.toggle("primary", !draft.committed);
    act.disabled = !(draft.editable || draft.canTakeBack);
    undo.hidden = draft.committed;
    undo.disabled = !draft.canUndo;
    const isTelling = draft.editable && (draft.orders.length || draft.state !== "saved");
    state.textContent = draft.committed ? "Committed" : isTelling ? STATES[draft.state] : "";
    older.hidden = !(draft.editable && draft.stored.length && ["refused", "offline"].includes(draft.state));
    standing.textContent = olderDraft(draft);
    if (focus && (focus.disabled || focus.closest("[hidden]"))) element.focus({ preventScroll: true });
  });
}
