// Small comforts in forms that work without them.

import { editAsRows } from "./rows.js";

for (const field of document.querySelectorAll("[data-rows]")) editAsRows(field);

document.addEventListener("change", ({ target }) => {
  if (target.dataset.presses) document.getElementById(target.dataset.presses).click();
});

const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
for (const button of document.querySelectorAll("[data-fills-zone]")) {
  button.hidden = button.form.elements.time_zone.value === timeZone;
  button.textContent = `Use ${timeZone}`;
  button.addEventListener("click", () => (button.form.elements.time_zone.value = timeZone));
}
