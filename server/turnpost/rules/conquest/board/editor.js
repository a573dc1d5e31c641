// Sets the armies of a deployment, a move or an airlift. Each change goes straight into the draft.

import { button, html, once } from "/static/js/dom.js";
import { armiesOf, describe, expectation, verdict } from "./wording.js";

const MOST_ARMIES = 1e15;
const MODES = { either: "Attack or transfer", attack: "Attack only", transfer: "Transfer only" };

export function editor(desk, onClose) {
  const { table, atlas, outlooks } = desk;
  const most = () => (desk.edited.percent ? 100 : desk.available);
  /** A plain move may ask for more than is there, and is cut to that as it is played. */
  const limit = () => (desk.edited.percent || desk.edited.type === "deploy" || desk.giver ? most() : MOST_ARMIES);
  const isNumber = () => Number.isInteger(amount.valueAsNumber) && amount.valueAsNumber > 0;
  /** The order that was cut down to its limit from what was typed. */
  let cut;

  function setTyped() {
    const typed = amount.valueAsNumber;
    if (isNumber()) desk.amend({ armies: Math.min(typed, limit()) });
    cut = typed > desk.edited.armies && desk.edited;
    draw();
  }

  function setPercent({ target }) {
    const { armies } = desk.edited;
    const converted = target.checked ? Math.min(100, (100 * armies) / desk.available) : (desk.available * armies) / 100;
    desk.amend({ percent: target.checked, armies: Math.max(1, Math.round(converted)) });
  }

  function close(event) {
    event.preventDefault();
    onClose();
    desk.choose();
  }

  const title = html("h3");
  const amount = html("input", { type: "number", min: 1, inputmode: "numeric", "aria-label": "Armies", oninput: setTyped, onblur: () => draw() });
  const unit = html("span");
  const note = html("p", { class: "problem", role: "status" });
  const shared = html("p", { class: "outlook" });
  const slider = html("input", { type: "range", min: 1, "aria-label": "Armies, by slider", oninput: () => desk.amend({ armies: slider.valueAsNumber }) });
  const all = button("All", () => desk.amend({ armies: most() }), { class: "small" });
  const percent = html("input", { type: "checkbox", onchange: setPercent });
  const mode = html("select", { "aria-label": "Mode", onchange: () => desk.amend({ mode: mode.value }) },
    Object.entries(MODES).map(([value, text]) => html("option", { value }, text)));
  const betray = html("input", { type: "checkbox", onchange: () => desk.amend({ attack_teammates: betray.checked }) });
  const ofMoves = html("div", { class: "row" }, mode, html("label", { class: "check" }, percent, "Percent"));
  const ofTeams = html("label", { class: "check" }, betray, "Attack even a teammate");
  const expected = html("p", { role: "status" });
  const element = html("form", { class: "editor", "aria-label": "This order", novalidate: true, onsubmit: close },
    title, html("div", { class: "amount" }, amount, unit, slider, all), note, ofMoves, ofTeams, expected, shared,
    html("div", { class: "row" },
      html("button", { class: "small" }, "Done"),
      button("Remove", once((event) => (desk.remove(desk.edited), close(event))), { class: "small danger" }),
    ),
  );

  function draw() {
    const order = desk.edited;
    element.hidden = !order;
    if (!order) return;
    title.textContent = describe(atlas, order);
    const ordered = order.percent ? `${order.armies}%` : armiesOf(order.armies);
    // A number that is half typed stays in the field, but only while the field has the focus.
    const isHalfTyped = document.activeElement === amount && !isNumber();
    note.textContent = isHalfTyped ? `Type a whole number. The order is still for ${ordered}.` : cut === order ? `The most is ${ordered}.` : "";
    note.hidden = !note.textContent;
    unit.textContent = order.percent ? "%" : "";
    amount.max = limit();
    slider.max = most();
    slider.value = order.armies;
    if (!isHalfTyped && amount.valueAsNumber !== order.armies) amount.value = order.armies;
    percent.checked = order.percent;
    betray.checked = order.attack_teammates;
    mode.value = order.mode ?? "either";
    ofMoves.hidden = order.type !== "move";
    ofTeams.hidden = ofMoves.hidden || !desk.view.teammates.length || table.options.attack_teammates;
    expected.className = `outlook ${verdict(outlooks.of(order))}`;
    expected.textContent = expectation(desk, order);
    expected.ariaBusy = !outlooks.isFresh;
    shared.hidden = !desk.giver;
    shared.textContent = desk.giver ? `That leaves ${armiesOf(desk.giver.armies)} for the move to ${atlas.land(desk.giver.to).label}.` : "";
  }

  return { element, draw, focus: () => (amount.focus(), amount.select()) };
}
