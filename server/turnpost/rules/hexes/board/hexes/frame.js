// A hex game's board. The rule set gives its `scenery`, and `read()`, which makes of the view:
//
//   pieces, towns       what stands on the map
//   ground()            what is drawn on the land, such as fog
//   targets, attack(hex, piece)    the hexes that can be attacked, and the proposal to do so
//   aim(piece), actions(piece, hex, desk), hint(piece)    what the player can do next
//   about(hex)          a few words on a hex
//   banner(desk), panels           the strip above the map, and the tabs beside it
//   held                the orders that wait in the draft; see `held.js`
//   survey(piece, desk)    optional: asks the rules what the view doesn't say of a chosen piece
//   phase               a text that changes when a new phase opens
//   rank(event)         how grave it is; see `news.js`
//   battles             the kinds of event that leave a scar

import { html, redraw } from "/static/js/dom.js";
import { bringIntoView } from "/static/js/scroll.js";
import { drawCounters, drawTownNames, drawTowns } from "./counters.js";
import { Desk } from "./desk.js";
import { heldCard } from "./held.js";
import { describeHex, inspect } from "./inspector.js";
import { hexMap } from "./map.js";
import { area, arrow, note, outline, trace } from "./marks.js";
import { headlines, reports } from "./news.js";
import { orderCard } from "./order-card.js";
import { button } from "./widgets.js";

export function hexBoard(table, journal, scenery, read) {
  const { draft } = table;
  const desk = new Desk(table, { changed, checked });
  desk.follow(read());
  const card = orderCard(desk, table);
  const map = hexMap(scenery, {
    home: homeOf(desk.position.pieces) ?? scenery.grid.hexes[0],
    describe: (hex) => describeHex(hex, scenery, desk),
    onPoint: (hex, hasty) => desk.point(hex, hasty),
  });
  const banner = html("div", { class: "card hex-banner" });
  const news = html("div", { class: "hex-news", role: "log", "aria-label": "Latest" });
  const inspector = html("section", { class: "card hex-inspector", "aria-label": "This hex" });
  const tabs = html("div", { class: "hex-tabs", role: "group", "aria-label": "Panels" });
  const panel = html("div", { class: "hex-panel" });
  const saved = heldCard(desk);
  const side = html("div", { class: "board-side" }, card.element, news, inspector, saved.element, html("div", { class: "card" }, tabs, panel));
  const element = html("div", { class: "hex-board stack", onkeydown: press }, banner, html("div", { class: "board-layout" }, map.element, side));
  let tab = null;
  let countersFor = null;
  let draftWas = null;
  let heldWere = null;

  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") desk.cancel();
    else if (event.key.toLowerCase() === "n" && !event.target.matches("input, select")) desk.chooseNext();
  }

  function changed(attention) {
    draw();
    if (attention === "proposal") card.focus();
    if (attention !== "map" && attention !== "result") return;
    if (desk.hex) map.show(desk.hex);
    side.scrollTop = 0;
    map.focus();
    if (attention === "result") showLatest();
  }

  const showLatest = () => bringIntoView(news, card.element);

  // Whatever comes from the server leaves the buttons alone if it can: replacing one loses a click on it.
  function checked() {
    card.drawAnswers();
    drawMarks();
  }

  const heldNow = () => JSON.stringify(desk.position.held.orders());

  function followDraft() {
    if (heldNow() !== heldWere) (desk.follow(read()), drawPosition());
    const now = [draft.editable, draft.busy, draft.committed, draft.orders.length, table.game.status].join();
    if (now !== draftWas) draw();
    draftWas = now;
  }

  function drawMarks() {
    const { aim, proposal, piece, position } = desk;
    redraw(map.layers.area, aim && area(aim.hexes));
    redraw(map.layers.arrows, proposal?.from?.map((hex) => arrow([hex, proposal.at], "planned")));
    redraw(map.layers.marks, [
      Object.entries(aim?.costs ?? {}).map(([hex, cost]) => note(hex, cost, "cost")),
      draft.editable && position.targets.map((hex) => outline(hex, "target")),
      desk.hex && outline(desk.hex, "here"),
      proposal?.at && outline(proposal.at, "goal"),
    ]);
    if (countersFor !== (piece ?? position)) redraw(map.layers.counters, drawCounters(position.pieces, piece));
    countersFor = piece ?? position;
    map.recaption();
  }

  function drawPanels() {
    const panels = { ...desk.position.panels, Reports: () => reports(journal.events, scenery.grid, desk) };
    tab ??= Object.keys(panels)[0];
    const open = (name) => ((tab = name), drawPanels());
    redraw(tabs, Object.keys(panels).map((name) => button(name, () => open(name), { class: "small", "aria-pressed": name === tab })));
    redraw(panel, panels[tab](desk));
  }

  function draw() {
    card.draw();
    drawMarks();
    redraw(banner, desk.position.banner(desk));
    redraw(inspector, inspect(scenery, desk));
    drawPanels();
    saved.draw();
  }

  function drawPosition() {
    heldWere = heldNow();
    const { ground, towns, battles, rank } = desk.position;
    redraw(map.layers.ground, ground());
    redraw(map.layers.towns, drawTowns(towns));
    redraw(map.layers.names, drawTownNames(towns));
    redraw(map.layers.trails, journal.recent.map((event) => trace(event, battles)));
    redraw(news, headlines(journal, rank, showReports));
    draw();
  }

  function showReports() {
    tab = "Reports";
    drawPanels();
    tabs.lastChild.focus();
    panel.scrollIntoView({ block: "nearest" });
  }

  const close = draft.subscribe(followDraft);
  drawPosition();
  return {
    element,
    close,
    focus: map.focus,
    update(change) {
      if (!change.step && !change.view) return;
      const { phase } = desk.position;
      desk.follow(read());
      drawPosition();
      if (phase !== desk.position.phase && draft.editable) showLatest();
    },
  };
}

/** The hex of the middle one of the player's units, from west to east. */
function homeOf(pieces) {
  const hexes = pieces.filter((piece) => piece.own && piece.at && !piece.aside).map((piece) => piece.at).sort();
  return hexes[Math.floor(hexes.length / 2)];
}
