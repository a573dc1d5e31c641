// Making elements. Strings become text nodes, so users' text never turns into markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** A button that submits no form. */
export const button = (contents, onclick, attributes) =>
  html("button", { type: "button", onclick, ...attributes }, contents);

/** For a click that changes what lies under the pointer: the rest of a double click is ignored. */
export const once = (onclick) => (event) => event.detail < 2 && onclick(event);

/** Replaces an element's contents, and gives the focus back to the control with the same `data-key`. */
export function redraw(element, contents) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...[contents].flat(Infinity).filter(Boolean));
  if (key) (element.querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`) ?? element).focus({ preventScroll: true });
}

export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
