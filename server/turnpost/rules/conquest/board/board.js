// The conquest board: the map beside the panels, both drawn from the desk.

import { button, html } from "/static/js/dom.js";
import { bringIntoView } from "/static/js/scroll.js";
import { atlasOf } from "./atlas.js";
import { bonusList } from "./bonuses.js";
import { inspector, legend } from "./captions.js";
import { Desk } from "./desk.js";
import { emblems } from "./emblems.js";
import { hand } from "./hand.js";
import { history, lastPlayed } from "./history.js";
import { mapOf } from "./map.js";
import { ordersPanel } from "./orders-panel.js";
import { outcome } from "./outcome.js";
import { Outlooks } from "./outlooks.js";
import { planned } from "./scenes.js";
import { taskPanel } from "./task-panel.js";
import { teammates } from "./teammates.js";

/** The seat's largest stack or, during the picks, a start. */
function home({ atlas, view }) {
  const armies = (land) => (view.territories[land.index].owner === view.seat ? view.territories[land.index].armies : -1);
  return atlas.land(view.pickable[0]) ?? atlas.lands.reduce((best, land) => (armies(land) > armies(best) ? land : best));
}

export async function mount(root, table) {
  const { draft } = table;
  const atlas = atlasOf(table.material);
  const outlooks = new Outlooks(table, atlas, draw);
  const desk = new Desk(table, atlas, outlooks, draw);
  const emblem = emblems(table);
  /** The scene of a past turn, while one is shown. */
  let past = null;
  let [scene, pointedAt, studied] = [];
  // Most players come by the mail, after the turn was played. One who has begun a list has seen it.
  const isNews = lastPlayed(table) > 0 && draft.editable && !draft.orders.length;
  const earlier = isNews && (await table.api.save(lastPlayed(table)).catch(() => null));
  let lastView = earlier?.view ?? table.view;

  const map = mapOf(atlas, { colours: table.colours, emblem, onChoose: choose, onHover: (land) => facts.draw(land ?? pointedAt, scene.position) });
  const [seats, facts, bonuses] = [legend(table, atlas, emblem), inspector(table.you), bonusList(atlas, table.you, map)];
  const task = taskPanel(desk, (land) => (map.reveal(land), choose(land)));
  const team = teammates(table, atlas, { onChange: draw, onLook: outlooks.ask });
  const cards = hand(desk, team, () => {
    task.focus();
    if (desk.task?.lands.length && desk.tool === "card") map.element.scrollIntoView({ block: "nearest" });
  });
  const news = outcome(atlas, enterPast);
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
    map.frame(past.chosen);
    draw();
  }

  function leavePast() {
    turns.close();
    past = null;
    present.hidden = false;
  }

  function draw() {
    if (studied !== draft.orders) {
      desk.study();
      outlooks.ask();
    }
    studied = draft.orders;
    scene = past ?? planned(desk);
    map.show(scene);
    seats.draw(scene.position);
    facts.draw(pointedAt, scene.position);
    bonuses.draw(past?.position ?? desk.view.territories);
    task.draw();
    cards.draw();
    orders.draw();
  }

  /** On a phone, the button that ended the turn is far below the map. */
  function showOutcome() {
    const changed = news.tell(lastView, desk.view);
    map.frame(desk.view.turn === 1 ? changed : changed.slice(0, 1));
    bringIntoView(map.element, news.element);
  }

  async function update(change) {
    if (change.step) {
      desk.reset();
      leavePast();
      pointedAt = null;
    }
    review.hidden = lastPlayed(table) < 1;
    orders.element.hidden = desk.view.phase === "over" || desk.view.out.includes(table.you);
    studied = null;
    team.load();
    draw();
    if (change.view) await outlooks.ask();
    if (change.step) showOutcome();
    lastView = desk.view;
  }

  desk.study();
  // Saving alone changes nothing here, but may show that the connection is back.
  let editable;
  draft.subscribe(() => {
    if (studied !== draft.orders || editable !== draft.editable) draw();
    else if (outlooks.hasFailed) outlooks.ask();
    editable = draft.editable;
  });
  const orders = ordersPanel(desk, select);
  present.append(news.element, task.element, orders.element, cards.element, team.element, review);
  map.element.append(facts.element, seats.element);
  const onkeydown = (event) => event.key === "Escape" && desk.use(null);
  root.append(html("div", { class: "conquest board-layout", onkeydown },
    map.element, html("div", { class: "board-side" }, present, turns.element, bonuses.element)));
  const updated = update({ view: true, step: Boolean(earlier) });
  map.open(home(desk));
  if (desk.view.turn === 1) map.frame(atlas.lands.filter((land) => desk.view.territories[land.index].owner === table.you));
  await updated;
  return { update };
}
