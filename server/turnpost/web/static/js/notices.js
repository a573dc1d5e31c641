// Things that the player must not miss, shown above the game. A key holds one notice at a time.

import { button, html } from "./dom.js";

const shown = new Map();

export function unsay(key) {
  shown.get(key)?.remove();
  shown.delete(key);
}

/** `tone` is warn, bad or good. `actions` maps the text of each button to what it does. */
export function say(key, text, { tone = "warn", actions = {} } = {}) {
  if (shown.get(key)?.firstChild.textContent === text) return;
  unsay(key);
  const buttons = Object.entries(actions).map(([label, act]) => button(label, () => (unsay(key), act()), { class: "small" }));
  shown.set(key, html("div", { class: `notice ${tone}` }, html("p", {}, text), buttons));
  document.getElementById("notices").append(shown.get(key));
}
