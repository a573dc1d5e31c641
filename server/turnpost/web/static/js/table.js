// What a board is given, kept up to date.

import { gameApi, send } from "./api.js";
import { Draft } from "./draft.js";
import { say, unsay } from "./notices.js";

/** Gives the function that brings the board in `root` up to date. */
export function hostBoard(root, gameId, refresh) {
  const api = gameApi(gameId);
  const table = { api, draft: new Draft(gameId, api, refresh), refresh, say, unsay, material: null };
  let board;
  let shown;

  return async ({ begun }) => {
    const mark = table.draft.mark;
    const data = await send("GET", `/games/${gameId}/board?material=${!board}`);
    root.hidden = data.view === null;
    if (root.hidden) return;
    const { game, view, colours } = data;
    const change = { step: game.step !== table.game?.step, view: JSON.stringify(view) !== shown, begun };
    const { mount } = await import(root.dataset.module);
    await table.draft.load(game.step, data.list, data.acting, mark);
    Object.assign(table, { game, view, colours, options: game.options, you: game.you, begun });
    table.material ??= data.material;
    shown = JSON.stringify(view);
    if (board) await board.update(change);
    else {
      root.replaceChildren();
      board = await mount(root, table);
    }
    table.draft.announce();
    root.dataset.step = game.step;
  };
}
