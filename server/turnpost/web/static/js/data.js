// Reading and arranging data, without what only the newest browsers have.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const isTooLong = (token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));

/** JSON. An id that a JavaScript number would round becomes "#id", which orders accept too. */
export const parse = (text) =>
  JSON.parse(/\d{16}/.test(text) ? text.replace(STRING_OR_NUMBER, (token) => (isTooLong(token) ? `"#${token}"` : token)) : text);

/** A map from each key to the things that have it. */
export function groupBy(things, keyOf) {
  const groups = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(thing);
  }
  return groups;
}
