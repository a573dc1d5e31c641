// The page links only a rule set's own stylesheet. This puts the shared one before it.

import { html } from "/static/js/dom.js";

export function loadStyles() {
  return new Promise((onload) => {
    const link = html("link", { rel: "stylesheet", href: new URL("hexes.css", import.meta.url), onload, onerror: onload });
    [...document.querySelectorAll("link[rel=stylesheet]")].at(-1).before(link);
  });
}
