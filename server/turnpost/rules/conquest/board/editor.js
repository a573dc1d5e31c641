// Sets the armies of a deployment, a move or an airlift. Each change goes straight into the draft.

import { button, html } from "/static/js/dom.js";
import { describe, expectation } from "./wording.js";

const MOST_ARMIES = 1e15;
const MODES = { either: "Attack or transfer", attack: "Attack only", transfer: "Transfer only" };

export function editor(desk, onClose) {
  const { table, atlas } = desk;
  const outlook = () => desk.forecast.outlooks.get(desk.edited);
  const most = () => (desk.edited.percent ? 100 : Math.max(1, outlook()?.free ?? desk.edited.armies + desk.forecast.left));
  const setArmies = ({ target }) => target.validity.valid && desk.amend({ armies: target.valueAsNumber });

  function setPercent({ target }) {
    const { free, armies } = outlook();
    const share = free ? Math.round((100 * armies) / free) : 100;
    desk.amend({ percent: target.checked, armies: Math.max(1, target.checked ? share : armies) });
  }

  function close(event) {
    event.preventDefault();
    onClose();
    desk.choose();
  }

  const title = html("h3");
  const amount = html("input", { type: "number", min: 1, required: true, "aria-label": "Armies", oninput: setArmies });
  const slider = html("input", { type: "range", min: 1, "aria-label": "Armies, by slider", oninput: setArmies });
  const all = button("All", () => desk.amend({ armies: most() }), { class: "small" });
  const percent = html("input", { type: "checkbox", onchange: setPercent });
  const mode = html("select", { "aria-label": "Mode", onchange: () => desk.amend({ mode: mode.value }) },
    Object.entries(MODES).map(([value, text]) => html("option", { value }, text)));
  const betray = html("input", { type: "checkbox", onchange: () => desk.amend({ attack_teammates: betray.checked }) });
  const ofMoves = html("div", { class: "row" }, mode, html("label", { class: "check" }, percent, "Percent"));
  const ofTeams = html("label", { class: "check" }, betray, "Attack even a teammate");
  const expected = html("p", { role: "status" });
  const element = html("form", { class: "editor", "aria-label": "This order", onsubmit: close },
    title, html("div", { class: "amount" }, amount, slider, all), ofMoves, ofTeams, expected,
    html("div", { class: "row" },
      html("button", { class: "small" }, "Done"),
      button("Remove", (event) => (desk.remove(desk.edited), close(event)), { class: "small danger" }),
    ),
  );

  function draw() {
    const order = desk.edited;
    element.hidden = !order;
    if (!order) return;
    title.textContent = describe(atlas, order);
    amount.max = order.percent ? 100 : order.type === "deploy" ? most() : MOST_ARMIES;
    slider.max = most();
    slider.value = order.armies;
    if (amount.valueAsNumber !== order.armies) amount.value = order.armies;
    percent.checked = order.percent;
    betray.checked = order.attack_teammates;
    mode.value = order.mode ?? "either";
    ofMoves.hidden = order.type !== "move" || !outlook();
    ofTeams.hidden = ofMoves.hidden || !desk.view.teammates.length || table.options.attack_teammates;
    expected.className = `outlook ${verdict(outlook())}`;
    expected.textContent = outlook() ? expectation(table.options, outlook()) : "";
  }

  return { element, draw, focus: () => (amount.focus(), amount.select()) };
}

export const verdict = (outlook) => (outlook?.captured ? "good" : outlook?.captured === false || outlook?.reason ? "bad" : "");
