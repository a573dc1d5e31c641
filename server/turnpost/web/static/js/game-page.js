// A game's page: it follows the game, and hosts the board if there is one.

import { ApiError, gameApi } from "./api.js";
import { sentence } from "./dom.js";
import { sendInPlace } from "./forms.js";
import { freshPage, oneAtATime, updateFrom } from "./live.js";
import { say } from "./notices.js";
import { bringIntoView } from "./scroll.js";
import { listen } from "./stream.js";
import { hostBoard } from "./table.js";
import { keepTypedOrders } from "./typed-orders.js";

const RETRY_AFTER_MS = 3000;

const standing = () => document.getElementById("standing");
const { game: gameId, version } = standing().dataset;
const root = document.getElementById("board");
let begun = false;
let awaitedBegin = false;
let { step } = standing().dataset;

function noticeNewStep() {
  if (standing().dataset.step === step) return;
  step = standing().dataset.step;
  document.getElementById("announcer").textContent = `The game has moved on. It is turn ${standing().dataset.turn}.`;
  // What was said of the last form is about the step that it was sent in.
  for (const old of document.querySelectorAll("#done, #problems")) old.remove();
}

/** The board that it replaces was longer, so the page may be scrolled past it. */
function showBegin() {
  const dialog = document.getElementById("begin")?.closest("dialog");
  if (dialog && !awaitedBegin) bringIntoView(dialog);
  awaitedBegin = Boolean(dialog);
}

const refresh = oneAtATime(async () => {
  const pressed = begun;
  try {
    const page = freshPage(`/games/${gameId}?view=${root ? "board" : "text"}`);
    await Promise.all([updateBoard?.({ begun: pressed }), page.then(updateFrom)]);
    checkTypedOrders();
    checkForms();
    noticeNewStep();
    showBegin();
    if (pressed) begun = false;
  } catch (error) {
    if (error instanceof ApiError) return void (error.passing && setTimeout(refresh, RETRY_AFTER_MS));
    const asText = () => location.assign(`/games/${gameId}?view=text`);
    say("board", "The board couldn't be drawn.", { tone: "bad", actions: { "Play by text": asText } });
    reportError(error);
  }
});
const updateBoard = root && hostBoard(root, gameId, refresh);
const checkTypedOrders = keepTypedOrders(gameId);
const checkForms = sendInPlace(refresh);

// Beginning without a reload keeps the board's viewport, and lets it make a sound.
document.addEventListener("submit", async (event) => {
  if (event.target.id !== "begin" || !root) return;
  event.preventDefault();
  begun = true;
  const pressing = gameApi(gameId).call("POST", "/begin");
  await pressing.catch((error) => {
    begun = false;
    say("begin", sentence(error.message), { tone: "bad", actions: { Dismiss() {} } });
  });
  refresh();
});

if (root) refresh();
listen(gameId, version, refresh);
