// The conquest board: the map beside the panels, both drawn from the desk.

import { button, html } from "/static/js/dom.js";
import { commitBar, orderList } from "/static/js/order-list.js";
import { atlasOf } from "./atlas.js";
import { bonusList } from "./bonuses.js";
import { inspector, legend } from "./captions.js";
import { phaseOf } from "./cards.js";
import { Desk } from "./desk.js";
import { verdict } from "./editor.js";
import { emblems } from "./emblems.js";
import { hand } from "./hand.js";
import { history, lastPlayed } from "./history.js";
import { mapOf } from "./map.js";
import { planned } from "./scenes.js";
import { taskPanel } from "./task-panel.js";
import { teammates } from "./teammates.js";
import { describe, expectation } from "./wording.js";

function ordersPanel(desk, onSelect) {
  const { table, draft, atlas } = desk;
  const withOutlook = (order) => {
    const outlook = desk.forecast.outlooks.get(order);
    const telling = outlook && (outlook.kind === "attack" || outlook.armies !== order.armies);
    return [describe(atlas, order), telling && html("small", { class: `outlook ${verdict(outlook)}` }, expectation(table.options, outlook))];
  };
  // Only the sequence within a phase is the player's to choose.
  const canSwap = (earlier, later) => phaseOf(earlier) >= phaseOf(later);
  return html("section", { class: "card orders", "aria-label": "Your orders" },
    html("h2", { class: "eyebrow" }, "Your orders"),
    orderList(draft, { describe: withOutlook, onSelect, canSwap }),
    commitBar(draft));
}

/** The seat's largest stack or, during the picks, a start. */
function home({ atlas, view }) {
  const armies = (land) => (view.territories[land.index].owner === view.seat ? view.territories[land.index].armies : -1);
  return atlas.land(view.pickable[0]) ?? atlas.lands.reduce((best, land) => (armies(land) > armies(best) ? land : best));
}

export function mount(root, table) {
  const { draft } = table;
  const atlas = atlasOf(table.material);
  const desk = new Desk(table, atlas, draw);
  const emblem = emblems(table);
  /** The scene of a past turn, while one is shown. */
  let past = null;
  let [scene, pointedAt, studied] = [];

  const map = mapOf(atlas, { colours: table.colours, emblem, onChoose: choose, onHover: (land) => facts.draw(land ?? pointedAt, scene.position) });
  const [seats, facts, bonuses] = [legend(table, atlas, emblem), inspector(table.you), bonusList(atlas, table.you, map)];
  const task = taskPanel(desk, (land) => (map.reveal(land), choose(land)));
  const cards = hand(desk, () => {
    task.focus();
    if (desk.task?.lands.length && desk.tool === "card") map.element.scrollIntoView({ block: "nearest" });
  });
  const team = teammates(table, atlas, draw);
  const turns = history(table, atlas, { onScene: showPast, onClose: () => (leavePast(), draw(), review.focus()) });
  const review = button("Watch past turns", enterPast);
  const present = html("div", { class: "stack" });

  function choose(land) {
    pointedAt = land;
    if (present.hidden) draw();
    else desk.choose(land);
  }

  function select(order) {
    pointedAt = atlas.land(order.territory ?? order.to);
    if (pointedAt) map.reveal(pointedAt);
    desk.edit(order);
    if (desk.edited) task.focus();
  }

  function enterPast() {
    present.hidden = true;
    turns.open();
    map.element.scrollIntoView({ block: "nearest" });
  }

  function showPast(next) {
    past = next;
    if (past.chosen.length) map.reveal(past.chosen[0]);
    draw();
  }

  function leavePast() {
    turns.close();
    past = null;
    present.hidden = false;
  }

  function draw() {
    if (studied !== draft.orders) desk.study();
    studied = draft.orders;
    scene = past ?? planned(desk, team.arrows());
    map.show(scene);
    seats.draw(scene.position);
    facts.draw(pointedAt, scene.position);
    bonuses.draw(past?.position ?? desk.view.territories);
    task.draw();
    cards.draw();
  }

  function update(change) {
    if (change.step) {
      desk.reset();
      leavePast();
      pointedAt = null;
    }
    review.hidden = lastPlayed(table) < 1;
    orders.hidden = desk.view.phase === "over" || desk.view.out.includes(table.you);
    studied = null;
    draw();
    team.load();
  }

  desk.study();
  // Before the order list subscribes, as its rows quote the forecast. Saving alone changes nothing here.
  let editable;
  draft.subscribe(() => {
    if (studied !== draft.orders || editable !== draft.editable) draw();
    editable = draft.editable;
  });
  const orders = ordersPanel(desk, select);
  present.append(task.element, orders, cards.element, team.element, review);
  map.element.append(facts.element, seats.element);
  const onkeydown = (event) => event.key === "Escape" && desk.use(null);
  root.append(html("div", { class: "conquest board-layout", onkeydown },
    map.element, html("div", { class: "board-side" }, present, turns.element, bonuses.element)));
  update({});
  map.open(home(desk));
  return { update };
}
