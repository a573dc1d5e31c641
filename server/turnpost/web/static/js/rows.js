// A list of objects, edited as rows. The form still sends the JSON in the field behind them.

import { parse } from "./data.js";
import { button, html } from "./dom.js";

const LONGEST_TEXT = 100_000;

/** Whether rows would show all that there is in `list`. */
const fits = (list, { columns }) =>
  Array.isArray(list) && list.every((row) => row?.constructor === Object && Object.entries(row).every(([key, value]) => {
    const column = columns.find((one) => one.key === key);
    return column && (column.rows ? fits(value, column.rows) : value === null || typeof value !== "object");
  }));

function cell(row, column, noun, changed) {
  function oninput({ target }) {
    const typed = target.value.trim();
    // What is no number goes as text, and the server says what is wrong with it.
    if (typed) row[column.key] = !column.text && /^[-+]?\d{1,15}(\.\d+)?$/.test(typed) ? Number(typed) : typed;
    else delete row[column.key];
    changed();
  }
  return html("label", { class: "field", title: column.help || null }, column.key === "name" ? `${noun} name` : column.label,
    html("input", { value: String(row[column.key] ?? ""), placeholder: column.default, oninput }));
}

function rowsOf(list, { noun, columns }, changed) {
  const name = noun.toLowerCase();
  const add = button(`Add ${name}`, append, { class: "small" });

  function entry(row) {
    function remove() {
      list.splice(list.indexOf(row), 1);
      element.remove();
      add.focus({ preventScroll: true });
      changed();
    }
    const element = html("fieldset", { class: "entry", "aria-label": noun },
      html("div", { class: "cells" }, columns.map((column) => !column.rows && cell(row, column, noun, changed))),
      button("×", remove, { class: "icon", "aria-label": `Remove this ${name}` }),
      columns.map((column) => column.rows && rowsOf((row[column.key] ??= []), column.rows, changed)));
    return element;
  }

  function append() {
    list.push({});
    add.before(entry(list.at(-1)));
    add.previousSibling.querySelector("input").focus();
    changed();
  }

  return html("div", { class: "rows" }, list.map(entry), add);
}

function listIn(text, shape) {
  try {
    const list = parse(text.trim() || "[]");
    return text.length <= LONGEST_TEXT && fits(list, shape) ? list : null;
  } catch {
    return null;
  }
}

/** `field` is the label around a textarea, with the shape of a row in `data-rows`. */
export function editAsRows(field) {
  const [shape, box] = [JSON.parse(field.dataset.rows), field.querySelector("textarea")];
  const editor = html("fieldset", { class: "rows" });
  const problem = html("p", { class: "problem", role: "alert", hidden: true }, "This is too long for rows, or not a list of them.");
  const toggle = button(null, () => (field.hidden ? show(null) : (problem.hidden = showRows())), { class: "small" });

  function show(list) {
    [field.hidden, editor.hidden] = [Boolean(list), !list];
    toggle.textContent = list ? "Edit as JSON" : "Edit as rows";
    const changed = () => (box.value = list.length ? JSON.stringify(list, null, 1) : "");
    if (list) editor.replaceChildren(html("legend", {}, shape.label), html("small", { class: "muted" }, shape.help), rowsOf(list, shape, changed));
    return Boolean(list);
  }

  const showRows = () => show(listIn(box.value, shape));
  const whole = html("div", { class: "rows whole" });
  field.replaceWith(whole);
  whole.append(field, editor, problem, toggle);
  showRows();
}
