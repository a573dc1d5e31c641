// The board of `front`.

import { hexBoard } from "./hexes/frame.js";
import { goalNotice } from "./hexes/goal.js";
import { Journal } from "./hexes/journal.js";
import { read } from "./position.js";
import { Theatre } from "./theatre.js";

export async function mount(root, table) {
  const [theatre, journal] = [new Theatre(table.material), new Journal(table)];
  await journal.catchUp();
  const board = hexBoard(table, journal, theatre, () => read(theatre, table));
  const goal = goalNotice(table);
  goal.show(table.material.briefing);
  root.append(goal.element, board.element);
  return {
    async update(change) {
      await journal.catchUp();
      goal.show(table.material.briefing);
      board.update(change);
    },
  };
}
