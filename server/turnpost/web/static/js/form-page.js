// Small comforts in forms that work without them.

document.addEventListener("change", ({ target }) => {
  if (target.dataset.presses) document.getElementById(target.dataset.presses).click();
});

const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
for (const button of document.querySelectorAll("[data-fills-zone]")) {
  button.hidden = button.form.elements.time_zone.value === timeZone;
  button.textContent = `Use ${timeZone}`;
  button.addEventListener("click", () => (button.form.elements.time_zone.value = timeZone));
}
