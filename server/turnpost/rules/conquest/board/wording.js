// Orders, outlooks and lands in words.

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });
const LIST = new Intl.ListFormat("en-GB");
const MOST_NAMED = 5;
const IDLE = {
  not_held: "Nothing moves unless you hold that land by then.",
  attack_only: "Nothing moves while that land is friendly.",
  transfer_only: "Nothing moves unless that land is friendly by then.",
  diplomacy: "Nothing moves: diplomacy forbids it.",
  no_armies: "No army is free to move by then.",
};

export const brief = (number) => COMPACT.format(number);
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
export const armiesOf = (count) => `${count.toLocaleString("en")} ${count === 1 ? "army" : "armies"}`;
export const someOf = (names) =>
  LIST.format(names.length > MOST_NAMED + 1 ? [...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} more`] : names);
export const titleOf = (card) => card[0].toUpperCase() + card.slice(1).replace("_", " ");

export function holding({ owner, armies }) {
  if (owner === null) return "Hidden by fog";
  return `${owner === "neutral" ? "Neutral" : owner}, ${armies === null ? "armies unknown" : armiesOf(armies)}`;
}

/** What a card, as an order or in force, is aimed at. */
export function targetsOf(atlas, { territory, bonus, seat, seats }) {
  const land = territory != null && (atlas.land(territory)?.label ?? territory);
  return [land, bonus != null && (atlas.bonus(bonus)?.label ?? bonus), seat, seats?.join(" and ")].filter(Boolean).join(" → ");
}

export function describe(atlas, order) {
  const name = (ref) => atlas.land(ref)?.label ?? ref;
  const route = () => `${order.armies}${order.percent ? "%" : ""} from ${name(order.from)} to ${name(order.to)}`;
  if (order.type === "pick") return `Pick ${name(order.territory)}`;
  if (order.type === "deploy") return `Deploy ${order.armies} in ${name(order.territory)}`;
  if (order.type === "discard") return `Discard ${order.card.replace("_", " ")}`;
  if (order.type === "move") return `${{ attack: "Attack only:", transfer: "Transfer only:" }[order.mode] ?? "Move"} ${route()}`;
  const targets = order.card === "airlift" ? route() : targetsOf(atlas, order);
  return `${titleOf(order.card)} card${targets && `: ${targets}`}`;
}

export const verdict = (outlook) => (outlook?.captured ? "good" : outlook?.captured === false || outlook?.reason ? "bad" : "");

function result({ defenders, lost, killed, captured, needed }, chancy) {
  if (defenders === null) return `Defenders unknown: kills up to about ${killed}.`;
  const losses = `${chancy ? "about " : ""}${lost}, kill ${killed} of ${defenders}`;
  if (captured) return `${chancy ? "Likely captures" : "Captures"}: lose ${losses}.`;
  return `${chancy ? "Likely fails" : "Fails"}: lose ${losses}. It takes ${needed}.`;
}

export function expectation({ atlas, outlooks }, order) {
  const outlook = outlooks.of(order);
  if (!outlook) return "";
  const { kind, reason, armies, source } = outlook;
  if (kind === "idle") return IDLE[reason];
  if (armies === null) return `If you take ${atlas.land(source).label}, the survivors go on.`;
  if (kind !== "attack") return `Transfers ${armiesOf(armies)}.`;
  const cut = outlooks.isFresh && !order.percent && armies < order.armies;
  return result(outlook, outlooks.chancy) + (cut ? ` Only ${armiesOf(armies)} can go.` : "");
}
