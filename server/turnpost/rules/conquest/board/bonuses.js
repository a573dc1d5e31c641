// The bonuses: what each is worth, and how much of it this seat holds.

import { button, html } from "/static/js/dom.js";
import { signed } from "./wording.js";

const PAGE = 40;

export const heldOf = (bonus, position, seat) => bonus.lands.filter((land) => position[land.index].owner === seat).length;

export function bonusList(atlas, you, map) {
  const paying = atlas.bonuses.filter((bonus) => bonus.value && bonus.lands.length);
  const list = html("ul", { class: "bare" });
  const more = button("Show more", () => ((length += PAGE * 5), fill()), { class: "small" });
  const element = html("section", { class: "card bonuses", "aria-label": "Bonuses", hidden: !paying.length },
    html("h2", { class: "eyebrow" }, "Bonuses"), list, more);
  let [length, position, lit] = [PAGE];

  function light(bonus) {
    lit = lit === bonus ? null : bonus;
    map.light(lit?.lands);
    if (!lit) return;
    map.frame(bonus.lands);
    map.element.scrollIntoView({ block: "nearest" });
  }

  function row({ bonus, held }) {
    const { owner } = position[bonus.lands[0].index];
    const whole = owner !== null && owner !== "neutral" && heldOf(bonus, position, owner) === bonus.lands.length;
    const press = ({ currentTarget }) => {
      light(bonus);
      for (const one of list.querySelectorAll("button")) one.ariaPressed = one === currentTarget && lit === bonus;
    };
    const style = { "--tint": bonus.tint, "--share": `${(100 * held) / bonus.lands.length}%` };
    return html("li", {}, html("button", { type: "button", "aria-pressed": bonus === lit, style, onclick: press },
      html("b", {}, signed(bonus.value)), " ",
      html("span", {}, bonus.label), " ",
      html("small", {}, whole ? (owner === you ? "✓ yours" : `held by ${owner}`) : `${held} of ${bonus.lands.length}`),
    ));
  }

  /** The nearest to complete come first. */
  function fill() {
    const rows = paying.map((bonus) => ({ bonus, held: heldOf(bonus, position, you) }));
    rows.sort((a, b) => b.held / b.bonus.lands.length - a.held / a.bonus.lands.length);
    list.replaceChildren(...rows.slice(0, length).map(row));
    more.hidden = rows.length <= length;
  }

  function draw(next) {
    if (next === position) return;
    position = next;
    fill();
  }

  return { element, draw };
}
