// The bonuses' colours, as `maps/bonuses.py` chooses them for the mail's picture.

const HUES = [190, 50, 0, 220, 110, 25, 315, 70, 265, 160];
const DISTINCT = 45;

/** Gives each bonus the first free `tint` that isn't too like a neighbour's. */
export function tint(bonuses, lands) {
  const earlier = bonuses.map(() => new Set());
  for (const land of lands) {
    for (const other of land.exits) {
      const [a, b] = [land.bonuses[0]?.index, other.bonuses[0]?.index];
      if (a < b || b < a) earlier[Math.max(a, b)].add(Math.min(a, b));
    }
  }
  const [hues, free] = [[], [...HUES]];
  for (const bonus of bonuses) {
    const taken = [...earlier[bonus.index]].map((other) => hues[other]);
    const apart = free.map((hue) => Math.min(DISTINCT, ...taken.map((other) => 180 - Math.abs(180 - Math.abs(hue - other)))));
    hues.push(...free.splice(apart.indexOf(Math.max(...apart)), 1));
    free.push((HUES[bonus.index % HUES.length] + 9 * (1 + Math.floor(bonus.index / HUES.length))) % 360);
    bonus.tint = `hsl(${hues.at(-1)} 60% 68%)`;
  }
}
