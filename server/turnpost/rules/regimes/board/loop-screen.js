// The game-loop screen: the news, each step that ran, with what it changed, and the sound cue.

import { html, redraw } from "/static/js/dom.js";
import { MINOR, headline, worstFirst } from "./hexes/news.js";
import { button, capital, count, muted, spaced } from "./hexes/widgets.js";
import { isMuted, playCue, setMuted } from "./cue.js";
import { ranking } from "./news.js";
import { outcome } from "./position.js";

/** For the steps whose names don't read well as they are. */
const TITLES = {
  recon_zoc: "Recon and zones of control",
  reset_recon_zoc: "Reset recon and zones of control",
  zoc_conquest: "Conquest by zone of control",
  hq_capacity: "HQ capacity",
  anti_supply: "Anti-supply",
  auto_reinforce: "Auto-reinforce",
  resize_stats: "Resize statistics",
  troop_stats: "Troop statistics",
  extra_stats: "Extra statistics",
  "events:after_ai_init": "Events: the computer's turn",
};
const OPENINGS = {
  original_owners: () => "Start of the game",
  reset_recon_zoc: (regime) => `${regime} ends its turn`,
  turn_increase: (regime) => `${regime}'s turn`,
};
const MOST_PARTS = 30;
const MOST_NEWS = 6;

/** The loop in parts, each `{title, steps}`. What happened goes with the step that it followed. */
function partsOf(events) {
  const parts = [];
  for (const { kind, text, data } of events) {
    if (kind !== "loop") {
      parts.at(-1)?.steps.at(-1).effects.push(text);
      continue;
    }
    const opening = OPENINGS[data.step] ?? (parts.length ? null : OPENINGS.turn_increase);
    if (opening) parts.push({ title: opening(data.regime), steps: [] });
    parts.at(-1).steps.push({ name: data.step, effects: [] });
  }
  return parts.slice(-MOST_PARTS);
}

function drawPart({ title, steps }, isLast) {
  const line = ({ name, effects }, place) =>
    html("li", { "data-step": name, class: effects.length ? "eventful" : null, style: { "--place": place } },
      TITLES[name] ?? capital(spaced(name).replace(":", ": ")),
      effects.map((text) => html("small", {}, text)));
  const happened = steps.flatMap((step) => step.effects).length;
  return html("details", { open: isLast },
    html("summary", {}, title, html("small", { class: "muted" }, ` ${count(steps.length, "step")}${happened ? `, ${count(happened, "report")}` : ""}`)),
    html("ol", { class: "bare" }, steps.map(line)));
}

/** Everyday matters are left to the steps below. */
function drawNews(events, rank) {
  const news = worstFirst(events, rank).filter((event) => rank(event) < MINOR);
  return news.length > 0 && html("section", { class: "hex-news", "aria-label": "News" },
    news.slice(0, MOST_NEWS).map((event) => headline(event, rank)),
    news.length > MOST_NEWS && muted(`${news.length - MOST_NEWS} more in Reports, beside the map.`));
}

export function loopScreen(table, journal, { onOpen, onClose }) {
  const onkeydown = (event) => event.key === "Escape" && close();
  const element = html("section", { class: "card stack regimes-loop", "aria-label": "Game loop", hidden: true, onkeydown });
  let moment = null;
  let events = [];

  function close() {
    element.hidden = true;
    onClose();
  }

  function open() {
    element.hidden = false;
    draw();
    element.querySelector(".primary").focus({ preventScroll: true });
    onOpen();
  }

  function toggleMute() {
    setMuted(!isMuted());
    element.querySelector("[aria-pressed]").setAttribute("aria-pressed", isMuted());
  }

  function draw() {
    const { view } = table;
    const [parts, mine] = [partsOf(events), view.active === view.regime && view.stage === "orders"];
    const title = view.stage === "over" ? outcome(view) : mine ? `Your turn, ${view.regime}` : `It is ${view.active}'s turn`;
    redraw(element, [
      html("header", {},
        html("div", {}, html("p", { class: "eyebrow" }, `Game loop${view.stage === "over" ? "" : ` · round ${view.round}`}`), html("h2", {}, title)),
        html("div", { class: "row" },
          button("Mute", toggleMute, { "aria-pressed": isMuted() }),
          button(mine ? "Play the turn" : "To the map", close, { class: "primary large" }))),
      drawNews(events, ranking(view)),
      events.filter(({ kind }) => kind === "message").map(({ text }) => html("p", { class: "regimes-message" }, text)),
      parts.length ? parts.map((part) => drawPart(part, part === parts.at(-1))) : muted("The loop hasn't run since your last turn."),
    ]);
  }

  /** It opens as the player's turn starts, as it ends, and as the game does. */
  function follow() {
    const { chapter, round, stage, active, regime, lists, sound } = table.view;
    const mine = active === regime && stage === "orders";
    const decided = stage === "over" || sound === "defeat";
    const [before, now] = [moment, decided ? "decided" : mine ? `${chapter} ${round}` : "waiting"];
    moment = now;
    const latest = journal.stretches.findLast((stretch) => stretch.some(({ kind }) => kind === "loop")) ?? [];
    const ran = latest.at(-1) !== events.at(-1);
    events = latest;
    const due = now === "waiting" ? before !== null : !mine || lists === 0;
    if (now !== before && due) {
      open();
      if (now !== "waiting") playCue(sound);
    } else if (ran && !element.hidden) draw();
  }

  return { element, open, follow };
}
