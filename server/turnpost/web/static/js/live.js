// Bringing the `data-live` parts of a page up to date, without disturbing the reader.

import { send } from "./api.js";
import { remember } from "./choices.js";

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

function replace(old, fresh) {
  const restore = remember(old);
  localiseTimes(fresh);
  old.replaceWith(fresh);
  restore(fresh);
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
