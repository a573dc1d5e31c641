// The twenty-sided die and the bleeding heart.

import { html, svg } from "/static/js/dom.js";

const picture = (...parts) => svg("svg", { viewBox: "0 0 40 44", "aria-hidden": true }, parts);

export const d20 = () => picture(
  svg("path", { class: "body", d: "M20,1L38,11.5V32.5L20,43L2,32.5V11.5Z" }),
  svg("path", { class: "facets", d: "M20,6L35,32H5ZM20,1V6L2,11.5L5,32L20,43L35,32L38,11.5L20,6" }),
);

const heart = () => picture(
  svg("path", { class: "body", d: "M20,35C9,27 2,21 2,12C2,2 16,-1 20,9C24,-1 38,2 38,12C38,21 31,27 20,35Z" }),
  svg("path", { class: "drops", d: "M30,31q5,8 0,9q-5,-1 0,-9ZM12,33q4,7 0,8q-4,-1 0,-8Z" }),
);

const token = (name, label, icon, number) =>
  html("span", { class: `token ${name}`, role: "img", "aria-label": label, title: label }, icon, html("b", {}, String(number)));

export const rolled = (roll) => token("roll", `Rolled ${roll}`, d20(), roll);
export const wounds = (hits) => token(hits ? "heart" : "heart unhurt", `${hits} ${hits === 1 ? "hit" : "hits"} this round`, heart(), hits);
