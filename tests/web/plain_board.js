// The least board that uses every shared module, put in place of conquest's own.

import { html, svg } from "/static/js/dom.js";
import { commitBar, orderList } from "/static/js/order-list.js";
import { panZoom } from "/static/js/pan-zoom.js";

export function mount(root, table) {
  const deploy = (armies, territory = "Alaska") => () => table.draft.add({ type: "deploy", territory, armies });
  const land = svg("rect", { width: 100, height: 100, fill: table.colours[table.you], onclick: deploy(1) });
  const map = panZoom(svg("svg", { id: "map", role: "img", "aria-label": table.material.name }, land), { width: 100, height: 100 });
  const side = html("div", { class: "board-side card" },
    [2, 3].map((armies) => html("button", { onclick: deploy(armies) }, `Deploy ${armies}`)),
    html("button", { onclick: deploy(1, "Kamchatka") }, "Deploy abroad"),
    html("button", { onclick: () => map.reveal(99, 99) }, "Reveal the corner"),
    orderList(table.draft, { describe: (order) => `${order.armies} armies` }),
    commitBar(table.draft),
  );
  root.append(html("div", { class: "board-layout" }, map.element, side));
  return { update() {} };
}
