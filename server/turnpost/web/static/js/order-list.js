// The draft as a list that can be rearranged, and the buttons that commit it.

import { button, html, redraw, sentence } from "./dom.js";

const STATES = {
  saved: "Draft saved",
  saving: "Saving…",
  offline: "Not saved yet: no connection",
  refused: "Not saved: mend the problems first",
};

function following(draft, element, contents) {
  const draw = () => redraw(element, contents());
  draft.subscribe(draw);
  draw();
  return element;
}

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
      button(sign, onclick, { class: "icon", "data-key": key + index, "aria-label": label, disabled: !enabled });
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

  return following(draft, element, () => [
    draft.orders.length ? html("ol", {}, draft.orders.map(row)) : html("p", { class: "muted" }, empty),
  ]);
}

export function commitBar(draft, { label = "Commit" } = {}) {
  const element = html("div", { class: "commit-bar", tabindex: -1 });
  return following(draft, element, () => {
    const general = draft.problems.filter((problem) => !draft.orders[problem.index]);
    const state = draft.committed ? "Committed" : draft.editable && draft.orders.length ? STATES[draft.state] : "";
    return [
      ...general.map((problem) => html("p", { class: "problem", role: "alert" }, sentence(problem.message))),
      draft.committed
        ? button("Take back", () => draft.takeBack(), { "data-key": "act", disabled: !draft.canTakeBack })
        : button(label, () => draft.commit(), { class: "primary", "data-key": "act", disabled: !draft.editable }),
      html("span", { class: "muted" }, state),
    ];
  });
}
