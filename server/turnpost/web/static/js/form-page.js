// Small comforts in forms that work without them.

import { html } from "./dom.js";
import { editAsRows } from "./rows.js";

for (const field of document.querySelectorAll("[data-rows]")) editAsRows(field);

/** The server would stop reading such a form, and so couldn't give back what was chosen in it. */
function refuseFile(chooser) {
  const problem = html("p", { class: "problem", role: "alert" }, `This file has more than ${chooser.form.dataset.mostMb} MB.`);
  chooser.value = "";
  chooser.after(problem);
  chooser.addEventListener("input", () => problem.remove(), { once: true });
}

document.addEventListener("change", ({ target }) => {
  if (target.files?.[0]?.size > target.form?.dataset.mostMb * 2 ** 20) return refuseFile(target);
  if (target.dataset.presses) document.getElementById(target.dataset.presses).click();
});

const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
for (const button of document.querySelectorAll("[data-fills-zone]")) {
  button.hidden = button.form.elements.time_zone.value === timeZone;
  button.textContent = `Use ${timeZone}`;
  button.addEventListener("click", () => (button.form.elements.time_zone.value = timeZone));
}
