// Bringing the `data-live` parts of a page up to date, without disturbing the reader.

import { send } from "./api.js";

const sources = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.outerHTML]));

const controls = (part) => [...part.querySelectorAll("[id]")];

function isEdited(field) {
  if (field.matches("select")) return [...field.options].some((one, n) => n && one.selected !== one.defaultSelected);
  return field.matches("textarea, input:not([type=file])") && field.value !== field.defaultValue;
}

/** What was typed, opened or focused is carried over by id. */
function replace(old, fresh) {
  const focus = old.contains(document.activeElement) ? document.activeElement : null;
  const { selectionStart, selectionEnd } = focus ?? {};
  old.replaceWith(fresh);
  for (const before of controls(old)) {
    const after = document.getElementById(before.id);
    if (!after) continue;
    if (before.matches("details")) after.open = before.open;
    if (before.matches("input[type=file]")) after.files = before.files;
    if (isEdited(before)) after.value = before.value;
    if (before === focus) after.focus({ preventScroll: true });
    if (before === focus && selectionStart != null) after.setSelectionRange(selectionStart, selectionEnd);
  }
}

export async function freshPage(url) {
  const text = await send("GET", url, undefined, (answer) => answer.text());
  return new DOMParser().parseFromString(text, "text/html");
}

export function updateFrom(page) {
  document.title = page.title;
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const old = document.getElementById(fresh.id);
    if (!old || sources.get(fresh.id) === fresh.outerHTML) continue;
    sources.set(fresh.id, fresh.outerHTML);
    replace(old, fresh);
  }
}

/** Runs `work` one at a time. Each call is answered by a run that started after it. */
export function oneAtATime(work) {
  let running = Promise.resolve();
  let next = null;
  return () => {
    next ??= running.then(() => {
      next = null;
      return work();
    });
    running = next.catch(() => {});
    return next;
  };
}
