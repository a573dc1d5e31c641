// Choosing a territory by name: for the keyboard, and for maps too large to search by eye.

import { html } from "/static/js/dom.js";
import { fold } from "./atlas.js";
import { holding } from "./wording.js";

const MOST_SUGGESTIONS = 60;

export function finder(desk, onChoose) {
  const { atlas } = desk;
  const folded = atlas.lands.map((land) => fold(land.label));
  const startingSo = (lands) => {
    const typed = fold(input.value);
    return lands.filter((land) => folded[land.index].startsWith(typed));
  };

  /** What the task takes comes first; any other land can still be looked at. */
  function matches() {
    const wanted = startingSo(desk.task?.lands ?? []);
    return wanted.length ? wanted : startingSo(atlas.lands);
  }

  function suggest() {
    const option = (land) => html("option", { value: land.label }, holding(desk.view.territories[land.index]));
    suggestions.replaceChildren(...matches().slice(0, MOST_SUGGESTIONS).map(option));
  }

  function submit(event) {
    event.preventDefault();
    const found = matches();
    const land = atlas.land(input.value) ?? (found.length === 1 ? found[0] : null);
    const names = found.slice(0, 5).map((one) => one.label).join(", ");
    problem.textContent = land ? "" : found.length ? `Which one: ${names}${found.length > 5 ? "…" : ""}?` : "No territory has that name.";
    if (!land) return;
    input.value = "";
    onChoose(land);
    suggest();
  }

  const suggestions = html("datalist", { id: "territories" });
  const problem = html("p", { class: "problem", role: "alert" });
  const input = html("input", {
    list: "territories", required: true, autocomplete: "off", "aria-label": "Territory by name",
    placeholder: "Or type its name", onfocus: suggest, oninput: suggest,
  });
  const element = html("form", { class: "finder", onsubmit: submit }, input, html("button", { class: "small" }, "Choose"), suggestions, problem);
  return { element, focus: () => input.focus({ preventScroll: true }) };
}
