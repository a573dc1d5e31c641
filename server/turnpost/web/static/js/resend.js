// A commit whose answer is lost may or may not have arrived. It names its step, and the server
// answers a repeat with the first receipt, so sending it again finds out and can't double it.

import { say, unsay } from "./notices.js";

const RETRY_AFTER_MS = 3000;
const IN_DOUBT = "Your orders may not have arrived: the server hasn't confirmed them. This page keeps trying while it is open, and they can't be played twice.";
const ARRIVED = "The server has answered: your orders arrived, once. Don't give them again.";

/** Sends the commit until it is accepted or refused, or the player gives up. */
export async function commitUntilAnswered(send) {
  let stopped = false;
  let wake;
  const actions = { "Stop trying": () => ((stopped = true), wake()) };
  for (let repeated = false; ; repeated = true) {
    try {
      const receipt = await send();
      if (repeated) say("commit", ARRIVED, { tone: "good", actions: { Dismiss() {} } });
      return receipt;
    } catch (error) {
      if (error.passing && !stopped) {
        say("commit", IN_DOUBT, { actions });
        await new Promise((resolve) => setTimeout((wake = resolve), RETRY_AFTER_MS));
        if (!stopped) continue;
      }
      unsay("commit");
      if (repeated && error.status === 409) error.message = `your orders weren't played: ${error.message}`;
      throw error;
    }
  }
}
