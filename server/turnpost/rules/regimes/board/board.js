// The board of `regimes`: the game-loop screen, then the map or the campaign room.

import { html, redraw } from "/static/js/dom.js";
import { bringIntoView } from "/static/js/scroll.js";
import { hexBoard } from "./hexes/frame.js";
import { goalNotice } from "./hexes/goal.js";
import { Journal } from "./hexes/journal.js";
import { Atlas } from "./atlas.js";
import { campaignRoom } from "./campaign-room.js";
import { loopScreen } from "./loop-screen.js";
import { read } from "./position.js";

export async function mount(root, table) {
  const journal = new Journal(table);
  const main = html("div");
  const goal = goalNotice(table);
  const loop = loopScreen(table, journal, { onOpen: toTheLoop, onClose: toTheMap });
  let board;
  let chapter;
  let briefing;

  function toTheLoop() {
    main.hidden = true;
    bringIntoView(goal.element, ...loop.element.querySelectorAll("header, .hex-news"));
  }

  function toTheMap() {
    main.hidden = false;
    board.focus();
  }

  function build() {
    ({ chapter } = table.view);
    const scenario = chapter === null ? table.material : table.material.chapters[chapter];
    const atlas = new Atlas(scenario);
    board?.close();
    const isRoom = Object.keys(scenario.chapters).length > 0;
    briefing = isRoom ? "" : scenario.briefing;
    board = isRoom ? campaignRoom(table, scenario) : hexBoard(table, journal, atlas, () => read(atlas, table, loop.open));
    redraw(main, board.element);
  }

  async function update(change) {
    await journal.catchUp();
    if (board && chapter === table.view.chapter) board.update(change);
    else build();
    goal.show(briefing);
    loop.follow();
  }

  root.append(goal.element, loop.element, main);
  await update();
  return { update };
}
