// The board of `regimes`: the game-loop screen, then the map or the campaign room.

import { html, redraw } from "/static/js/dom.js";
import { hexBoard } from "./hexes/frame.js";
import { Journal } from "./hexes/journal.js";
import { Atlas } from "./atlas.js";
import { campaignRoom } from "./campaign-room.js";
import { loopScreen } from "./loop-screen.js";
import { read } from "./position.js";

export async function mount(root, table) {
  const journal = new Journal(table);
  const main = html("div");
  const loop = loopScreen(table, journal, { onOpen: () => (main.hidden = true), onClose: toTheMap });
  let board;
  let chapter;

  function toTheMap() {
    main.hidden = false;
    board.focus();
  }

  function build() {
    ({ chapter } = table.view);
    const scenario = chapter === null ? table.material : table.material.chapters[chapter];
    const atlas = new Atlas(scenario);
    board?.close();
    board = Object.keys(scenario.chapters).length
      ? campaignRoom(table, scenario)
      : hexBoard(table, journal, atlas, () => read(atlas, table, loop.open));
    redraw(main, board.element);
  }

  async function update(change) {
    await journal.catchUp();
    if (board && chapter === table.view.chapter) board.update(change);
    else build();
    loop.follow();
  }

  root.append(loop.element, main);
  await update();
  return { update };
}
