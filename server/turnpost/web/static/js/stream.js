// Listening to a game's server-sent events. `EventSource` can't send the header that we need.

import { asPlayer } from "./api.js";
import { say, unsay } from "./notices.js";

const SILENCE_MS = 40_000;
const LONGEST_PAUSE_MS = 10_000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const shown = () => new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

/** Gives the status of the answer once the stream has ended. */
async function follow(url, heard) {
  const line = new AbortController();
  const hangUp = () => line.abort();
  // A browser has only six connections to a server, so tabs in the background give theirs up.
  document.addEventListener("visibilitychange", hangUp, { signal: line.signal });
  window.addEventListener("offline", hangUp, { signal: line.signal });
  let silence = setTimeout(hangUp, SILENCE_MS);
  try {
    const answer = await fetch(url, { headers: asPlayer, signal: line.signal });
    if (!answer.ok) return answer.status;
    const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk; !(chunk = await reader.read()).done; ) {
      clearTimeout(silence);
      silence = setTimeout(hangUp, SILENCE_MS);
      heard(chunk.value);
    }
  } catch {
    // Told apart from an orderly end only by whether the next attempt gets through.
  } finally {
    clearTimeout(silence);
    hangUp();
  }
  return 0;
}

/** `version` is the one that the page shows, which is no news. */
export async function listen(gameId, version, onNews) {
  for (let failures = 0; ; failures++) {
    if (document.hidden) await shown();
    const status = await follow(`/api/v1/games/${gameId}/events`, (text) => {
      failures = 0;
      unsay("stream");
      if (text.trim() !== ":" && !text.includes(`\nid: ${version}\n`)) onNews();
      version = null;
    });
    if (status === 401 || status === 404) {
      return say("stream", "This browser no longer has access to the game. Sign in, or open a fresh link.", { tone: "bad" });
    }
    if (failures > 0) say("stream", "The connection is lost, so this page may be out of date. Trying again…");
    await pause(Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS));
  }
}
