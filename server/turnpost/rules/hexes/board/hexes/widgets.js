// Small parts of the side panel.

import { button as plainButton, html, redraw } from "/static/js/dom.js";
import { portrait } from "./counters.js";

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const spaced = (name) => name.replaceAll("_", " ");
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const tally = (counts) => Object.entries(counts).map(([name, n]) => `${n} ${name}`).join(", ") || "none";

/** It is keyed by its label, so that it keeps the focus through a redraw. */
export const button = (label, onclick, attributes) => plainButton(label, onclick, { "data-key": label, ...attributes });

export const muted = (...text) => html("p", { class: "muted" }, text);

export const field = (label, control, help) =>
  html("label", { class: "field" }, label, control, help && html("small", {}, help));

/** `choices` are pairs of a value and its text. */
export const select = (choices, chosen) =>
  html("select", {}, choices.map(([value, text]) => html("option", { value: String(value), selected: value === chosen }, text)));

/** A box for each item. `ticked()` gives the items whose boxes are. */
export function checklist(legend, items, describe, startsTicked) {
  const boxes = items.map((item) => html("input", { type: "checkbox", checked: startsTicked(item) }));
  const rows = items.map((item, n) => html("label", { class: "check" }, boxes[n], describe(item)));
  return {
    element: html("fieldset", {}, html("legend", {}, legend), rows),
    ticked: () => items.filter((_, n) => boxes[n].checked),
  };
}

/** An element whose contents are worked out again whenever one of the controls changes. */
export function dependent(controls, contents) {
  const element = html("div", { class: "stack", "aria-live": "polite" });
  const draw = () => redraw(element, contents());
  for (const control of controls) control.addEventListener("input", draw);
  draw();
  return element;
}

/** Pairs of a name and a value. Those that are false are left out. */
export const facts = (pairs) =>
  html("dl", { class: "hex-facts" },
    pairs.filter(Boolean).map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));

export const ownerBadge = (owner) =>
  html("span", { class: "hex-badge", style: { "--owner": owner.colour }, "aria-hidden": true }, owner.mark);

export const entry = (key, onclick, picture, title, detail, current) =>
  html("button", { type: "button", class: "hex-entry", "data-key": key, "aria-current": Boolean(current), onclick: () => onclick() },
    picture, html("span", {}, html("b", {}, title), " ", html("small", {}, detail)));

export const pieceEntry = (piece, desk) =>
  entry(`unit ${piece.id}`, () => desk.choose(piece), portrait(piece), piece.name, piece.status, piece === desk.piece);
