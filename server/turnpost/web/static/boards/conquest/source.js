// Where the board gets its facts. An id may be too long for a JavaScript number, and the page has
// then rounded it. On such a map all is fetched again with those ids as "#id", which orders accept.

import { send } from "/static/js/api.js";

const ID_KEY = /^(id|territory|from|to|bonus|\d+)$/;

const isRounded = (value, key) => ID_KEY.test(key) && Number.isInteger(value) && !Number.isSafeInteger(value);
const hasRounded = (thing) => Object.entries(thing).some(([key, value]) => isRounded(value, key));
const keepDigits = (key, value, context) => (isRounded(value, key) ? `#${context.source}` : value);

export async function sourceOf(table) {
  const long = [...table.material.territories, ...table.material.bonuses].some(hasRounded);
  const exactly = async (answer) => JSON.parse(await answer.text(), keepDigits);
  const get = (path) => send("GET", `/api/v1/games/${table.game.id}${path}`, undefined, long ? exactly : undefined);
  const save = (step) => get(`/steps/${step}/save`);
  const orders = (step, seat) => get(`/steps/${step}/orders?${new URLSearchParams({ seat })}`);

  return {
    map: long ? (await save(table.game.step)).map : table.material,
    view: () => (long ? get("/view") : table.view),
    viewAt: async (step) => (await save(step)).view,
    events: async (step) => (await get(`/steps/${step}/report`)).events,
    orders,

    /** A list that came by mail or by the API may hold such ids as numbers. */
    async mendDraft() {
      const { draft } = table;
      if (draft.orders.some(hasRounded)) draft.orders = (await orders(draft.step, table.you)).orders;
    },
  };
}
