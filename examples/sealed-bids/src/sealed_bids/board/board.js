import { html, redraw } from "/static/js/dom.js";
import { commitBar } from "/static/js/order-list.js";

export function mount(root, table) {
  const { draft } = table;
  const sale = html("div", { class: "stack" });

  function draw() {
    const { lot, coins, points } = table.view;
    const bid = draft.orders[0]?.coins ?? 0;
    const raise = (by) =>
      html("button", {
        "data-key": by,
        disabled: !draft.editable || bid + by < 0 || bid + by > coins,
        onclick: () => draft.set(bid + by ? [{ type: "bid", coins: bid + by }] : []),
      }, by > 0 ? `+${by}` : `−${-by}`);
    const score = ([seat, won]) =>
      html("li", { class: "chip", style: { "--seat": table.colours[seat] } }, `${seat}: ${won}`);
    redraw(sale, [
      html("h2", {}, lot === null ? "All lots are sold" : `This lot is worth ${lot}`),
      html("p", { role: "status" }, `You bid ${bid} of your ${coins} coins.`),
      html("div", { class: "row" }, [-5, -1, 1, 5].map(raise)),
      html("ul", { class: "bare row", "aria-label": "Points" }, points.map(score)),
    ]);
  }

  draft.subscribe(draw);
  root.append(html("div", { class: "sealed-bids card stack" }, sale, commitBar(draft)));
  return { update: draw };
}
