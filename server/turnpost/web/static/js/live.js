// Bringing the `data-live` parts of a page up to date, without disturbing the reader.

import { send } from "./api.js";

/** A part is replaced when its markup changes or, if its `data-live` has a value, when that does. */
const source = (part) => part.dataset.live || part.outerHTML;
const sources = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, source(part)]));

const LOCAL = new Intl.DateTimeFormat("en-GB", {
  weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});

function localiseTimes(part) {
  for (const time of part.querySelectorAll("time[data-any-zone]")) time.textContent = LOCAL.format(new Date(time.dateTime));
}
localiseTimes(document);

const controls = (part) => [...part.querySelectorAll("[id]")];

function isEdited(field) {
  if (field.hasAttribute("data-typed")) return true;
  if (field.matches("select")) return [...field.options].some((one, n) => n && one.selected !== one.defaultSelected);
  return field.matches("textarea, input:not([type=file])") && field.value !== field.defaultValue;
}

/** What was typed, opened or focused is carried over by id. */
function replace(old, fresh) {
  const focus = old.contains(document.activeElement) ? document.activeElement : null;
  const { selectionStart, selectionEnd } = focus ?? {};
  localiseTimes(fresh);
  old.replaceWith(fresh);
  for (const before of controls(old)) {
    const after = document.getElementById(before.id);
    if (!after) continue;
    if (before.matches("details")) after.open = before.open;
    if (before.matches("details") && before.contains(focus)) after.firstElementChild.focus({ preventScroll: true });
    if (before.matches("input[type=file]")) after.files = before.files;
    if (isEdited(before)) after.value = before.value;
    if (before === focus) after.focus({ preventScroll: true });
    if (before === focus && selectionStart != null) after.setSelectionRange(selectionStart, selectionEnd);
  }
}

export const asPage = (text) => new DOMParser().parseFromString(text, "text/html");

export const freshPage = (url) => send("GET", url, undefined, asPage);

export function updateFrom(page) {
  document.title = page.title;
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const old = document.getElementById(fresh.id);
    if (!old || sources.get(fresh.id) === source(fresh)) continue;
    sources.set(fresh.id, source(fresh));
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
