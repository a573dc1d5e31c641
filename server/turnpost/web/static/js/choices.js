// Carrying what the reader has typed, chosen, opened or focused into fresh markup.

const CONTROLS = "[id], input:not([type=hidden]), select, textarea";

const isTick = (field) => field.matches("[type=checkbox], [type=radio]");

/** A field is known by its form and its name, and anything else by its id. */
function keyOf(control) {
  const form = control.name && control.form?.elements.form_name;
  return form && !control.matches("button") ? JSON.stringify([form.value, control.name, isTick(control) && control.value]) : control.id;
}

const controlsOf = (part) => new Map([...part.querySelectorAll(CONTROLS)].map((one) => [keyOf(one), one]).filter(([key]) => key));

function isEdited(field) {
  if (field.hasAttribute("data-typed")) return true;
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (field.matches("select")) return [...field.options].some((one, n) => n && one.selected !== one.defaultSelected);
  return field.matches("textarea, input:not([type=file])") && field.value !== field.defaultValue;
}

function copy(before, after) {
  if (isTick(before)) after.checked = before.checked;
  else if (before.matches("select")) {
    const chosen = [...before.selectedOptions];
    for (const option of after.options) option.selected = chosen.some((one) => one.value === option.value);
    // A choice that is no longer offered stays, to be refused, and never turns into another.
    for (const option of chosen) {
      if (![...after.options].some((one) => one.value === option.value)) after.add(new Option(option.text, option.value, false, true));
    }
  } else after.value = before.value;
}

/** The same goes for a ticked box. */
function keepTick(box, part) {
  const form = [...part.querySelectorAll("form")].find((one) => one.elements.form_name?.value === box.form?.elements.form_name?.value);
  const last = [...(form?.querySelectorAll("input[type=checkbox], input[type=radio]") ?? [])].findLast((one) => one.name === box.name);
  const label = box.closest("label") ?? box;
  if (last) (last.closest("label") ?? last).after(label);
  else form?.prepend(label);
}

/** Call it while `old` is still in the page. It gives the function to call once `fresh` is there. */
export function remember(old) {
  const focus = old.contains(document.activeElement) ? document.activeElement : null;
  const { selectionStart, selectionEnd } = focus ?? {};
  const controls = controlsOf(old);
  return (fresh) => {
    const successors = controlsOf(fresh);
    for (const [key, before] of controls) {
      const after = successors.get(key);
      if (!after && isTick(before) && before.checked && isEdited(before)) keepTick(before, fresh);
      if (!after) continue;
      if (before.matches("details")) after.open = before.open;
      if (before.matches("details") && before.contains(focus)) after.firstElementChild.focus({ preventScroll: true });
      if (before.matches("input[type=file]")) after.files = before.files;
      if (isEdited(before)) copy(before, after);
      if (before === focus) after.focus({ preventScroll: true });
      if (before === focus && selectionStart != null) after.setSelectionRange(selectionStart, selectionEnd);
    }
  };
}
