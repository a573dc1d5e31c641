// Putting what has just happened on the screen.

/** Scrolls as little as it can. If they don't all fit, the first ones win. It leaves a typist in peace. */
export function bringIntoView(...elements) {
  const { activeElement } = document;
  if (activeElement.matches("textarea, input") && !activeElement.closest("#board")) return;
  for (const element of elements.toReversed()) element.scrollIntoView({ block: "nearest" });
}
