// What became of a seat's list in a step that is over.

/** `stored` is that list as the server gives it, or null if it couldn't be read. */
export function fateOf(stored) {
  if (!stored) return "The game has moved on.";
  if (stored.committed) return `The game has moved on ${stored.played ? "with" : "without"} the list that you committed.`;
  const outcome = stored.played ? "your saved draft was played" : "no orders of yours were played";
  return `The game moved on before you committed, and ${outcome}.`;
}
