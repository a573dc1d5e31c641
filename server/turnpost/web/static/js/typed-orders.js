// Orders typed as text stay in the browser until the server has stored them, together with the
// version of the list that they were typed over.

import { gameApi } from "./api.js";
import { fateOf } from "./fate.js";
import { say, unsay } from "./notices.js";
import { shelf } from "./shelf.js";

const STORED = ["committed", "draft", "titled"];

/** Gives the function to call whenever the page has been brought up to date. */
export function keepTypedOrders(gameId) {
  const kept = shelf(`${gameId} typed`);
  const box = () => document.getElementById("orders");
  const version = () => box().form.elements.version;
  const step = () => document.getElementById("standing").dataset.step;
  const keep = () => kept.put({ step: step(), text: box().value, version: version().value });

  function discard() {
    kept.clear();
    if (!box()) return;
    box().form.reset();
    version().value = version().dataset.stored;
  }

  async function check() {
    const typed = kept.get();
    if (!typed?.text || !document.getElementById("plain-orders")) return;
    const current = typed.step === step();
    if (box()) {
      box().value = typed.text;
      // The text hides whatever list is stored now, so it mustn't pass for a change of that one.
      version().value = (current && typed.version) || "none";
    }
    if (current) return;
    const stored = await gameApi(gameId).orders(typed.step).catch(() => null);
    if (typed !== kept.get()) return;
    const place = box() ? "is still in the box; check it against the new position" : "is kept for your next move";
    say("typed", `${fateOf(stored)} What you typed here ${place}.`, { actions: { "Discard it": discard } });
  }

  document.addEventListener("input", (event) => event.target === box() && (keep(), unsay("typed")));
  document.addEventListener("submit", (event) => {
    if (event.target !== box()?.form) return;
    keep();
    if (navigator.onLine) return;
    event.preventDefault();
    say("typed", "There is no connection, so your orders weren't sent. What you typed is kept.", { tone: "bad" });
  });

  const address = new URL(location);
  const answered = document.querySelector("#verdict[data-stored]");
  if (answered || STORED.includes(address.searchParams.get("done"))) kept.clear();
  address.searchParams.delete("done");
  if (address.href !== location.href) history.replaceState(null, "", address);
  // A page that gives the text back shows the stored list beside it.
  if (box()?.hasAttribute("data-typed") && (kept.get()?.step ?? step()) === step()) keep();
  check();
  return check;
}
