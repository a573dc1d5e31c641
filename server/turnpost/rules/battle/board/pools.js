// The three faction pools. A card is dragged between them, or sent by its buttons.

import { button, html } from "/static/js/dom.js";

const DRAGGED = "application/x-turnpost-faction";
const POOLS = [
  { side: "left", title: "Left pool", label: "◂ Left", where: "to the left" },
  { side: null, title: "Faction pool", label: "Pool", where: "back to the pool" },
  { side: "right", title: "Right pool", label: "Right ▸", where: "to the right" },
];

const countOf = (count, noun) => `${count}\u00a0${noun}${count === 1 ? "" : "s"}`;

function card(faction, number, enabled, place) {
  const canGo = (side) => enabled && (side === null || faction.units.length > 0);
  const sender = ({ side, label, where }) =>
    button(label, () => place(number, side), { class: "small", disabled: !canGo(side), "aria-label": `Send ${faction.name} ${where}` });
  const ondragstart = (event) => event.dataTransfer.setData(DRAGGED, number);
  return html("li", { class: "faction", "data-faction": String(number), draggable: String(canGo("left")), ondragstart },
    html("h3", {}, faction.name),
    html("p", {}, `Order ${faction.order_skill} · ${countOf(faction.characters, "character")} · ${countOf(faction.units.length, "unit")}`),
    !faction.units.length && html("p", {}, "It can't fight without units."),
    html("div", { class: "senders" }, POOLS.filter(({ side }) => side !== faction.side).map(sender)),
  );
}

function pool({ side, title }, place) {
  const cards = html("ul", { class: "bare" });
  const hint = html("p", { class: "hint" });
  const element = html("section", { class: `pool ${side ?? "top"}`, role: "group", "aria-label": title },
    html("h2", { class: "eyebrow" }, title), cards, hint);

  element.addEventListener("dragover", (event) => {
    if (element.ariaDisabled === "true" || !event.dataTransfer.types.includes(DRAGGED)) return;
    event.preventDefault();
    element.classList.add("under");
  });
  element.addEventListener("dragleave", () => element.classList.remove("under"));
  element.addEventListener("drop", (event) => {
    event.preventDefault();
    element.classList.remove("under");
    place(Number(event.dataTransfer.getData(DRAGGED)), side);
  });

  function draw(view) {
    const enabled = view.enabled.includes("place");
    element.ariaDisabled = !enabled;
    cards.replaceChildren(...view.factions.flatMap((one, number) => (one.side === side ? card(one, number, enabled, place) : [])));
    hint.textContent = cards.children.length ? "" : enabled ? "Drop a faction here" : "Empty";
  }
  return { element, draw };
}

/** `place(number, side)` is given a faction's place in the view's list. */
export function pools(place) {
  const all = POOLS.map((one) => pool(one, place));
  const [left, top, right] = all.map(({ element }) => element);

  /** The focus follows a card to its new pool. */
  function draw(view) {
    const focused = document.activeElement.closest(".faction")?.dataset.faction;
    for (const one of all) one.draw(view);
    document.querySelector(`.faction[data-faction="${focused}"] button`)?.focus({ preventScroll: true });
  }
  return { left, top, right, draw };
}
