// Orders typed as text stay in the browser until the server has stored them.

import { say, unsay } from "./notices.js";
import { shelf } from "./shelf.js";

const STORED = ["committed", "draft", "titled"];

/** Gives the function to call whenever the page has been brought up to date. */
export function keepTypedOrders(gameId) {
  const kept = shelf(`${gameId} typed`);
  const box = () => document.getElementById("orders");
  const step = () => document.getElementById("standing").dataset.step;
  const keep = () => kept.put({ step: step(), text: box().value });

  function check() {
    const typed = kept.get();
    if (!typed?.text || !document.getElementById("plain-orders")) return;
    if (box()) box().value = typed.text;
    if (typed.step === step()) return;
    const place = box() ? "is still in the box; check it against the new position" : "is kept for your next move";
    const discard = () => (kept.clear(), box()?.form.reset());
    say("typed", `Step ${typed.step} closed before you committed. What you typed ${place}.`, {
      actions: { "Discard it": discard },
    });
  }

  document.addEventListener("input", (event) => event.target === box() && (keep(), unsay("typed")));
  document.addEventListener("submit", (event) => {
    if (event.target !== box()?.form || navigator.onLine) return;
    event.preventDefault();
    say("typed", "There is no connection, so your orders weren't sent. What you typed is kept.", { tone: "bad" });
  });

  const address = new URL(location);
  if (STORED.includes(address.searchParams.get("done"))) kept.clear();
  address.searchParams.delete("done");
  if (address.href !== location.href) history.replaceState(null, "", address);
  check();
  return check;
}
