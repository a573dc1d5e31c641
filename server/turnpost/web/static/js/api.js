// Calling the server as the player that this page was made for.

import { parse } from "./data.js";

const PATIENCE_MS = 30_000;

export const asPlayer = { "Turnpost-Player": document.body.dataset.player };

export class ApiError extends Error {
  /** `status` is 0 if no answer came. */
  constructor(status, message, problems) {
    super(message);
    this.status = status;
    this.problems = problems ?? [{ code: "refused", message, index: null }];
  }

  /** Whether the same request may well succeed later. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export async function send(method, url, body, read = parse) {
  let answer;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const headers = { ...asPlayer, "Content-Type": "application/json" };
    answer = await fetch(url, { method, headers, body: JSON.stringify(body), signal });
    if (answer.ok) return read(await answer.text());
  } catch {
    throw new ApiError(0, "there is no connection to the server");
  }
  const problem = await answer.json().catch(() => ({}));
  throw new ApiError(answer.status, problem.detail ?? `the server answered ${answer.status}`, problem.errors);
}

export function gameApi(id) {
  const call = (method, path, body) => send(method, `/api/v1/games/${id}${path}`, body);
  return {
    call,
    report: async (step) => (await call("GET", `/steps/${step}/report`)).events,
    save: (step) => call("GET", `/steps/${step}/save`),
    forecast: async (step, orders) => (await call("POST", `/steps/${step}/forecast`, { orders })).forecast,
    orders: (step, seat) =>
      call("GET", `/steps/${step}/orders${seat ? `?seat=${encodeURIComponent(seat)}` : ""}`),
  };
}
