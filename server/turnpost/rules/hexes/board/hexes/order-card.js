// The card that says what a click will do next, and asks before an order is carried out.

import { html, redraw, sentence } from "/static/js/dom.js";
import { button } from "./widgets.js";

export function orderCard(desk, table) {
  const prompt = html("p", { class: "hex-prompt", role: "status" });
  const actions = html("div", { class: "row" });
  const problems = html("div", { role: "alert" });
  const forecast = html("div", { class: "stack hex-forecast", "aria-live": "polite" });
  const slip = html("div");
  const element = html("section", { class: "card stack hex-orders", "aria-label": "Orders" }, prompt, slip, actions, problems);
  let shown = null;

  // The form outlives each redraw, so that what the player has entered stays.
  function form({ body }) {
    const onsubmit = (event) => (event.preventDefault(), desk.confirm());
    return html("form", { id: "hex-proposal", class: "stack", onsubmit, onchange: () => desk.check() }, body, forecast);
  }

  function decision({ verb, at }) {
    // A key that is held down must not run on from the map into the order.
    const onkeydown = (event) => event.repeat && event.preventDefault();
    const again = desk.confirmsByPointing ? ` Pointing at ${at} again does it too.` : "";
    const when = desk.isSecret ? "You can remove it until it is sent." : "This happens at once and can't be undone.";
    return [
      html("button", { class: "primary", form: "hex-proposal", "data-key": "confirm", "aria-describedby": "hex-final", onkeydown }, verb),
      button("Cancel", () => desk.cancel()),
      at && desk.isOwn(at) && button(`Select ${at} instead`, () => desk.look(at), { class: "small" }),
      html("small", { id: "hex-final" }, when + again),
    ];
  }

  function choices() {
    const { position, piece, hex } = desk;
    if (desk.isPending) return button("Cancel", () => desk.cancel());
    const offered = position.actions(piece, hex, desk).filter(Boolean);
    return [
      offered.map(([label, act]) => button(label, act, { class: "small" })),
      position.pieces.some((one) => one.ready && one !== piece) && button("Next unit", () => desk.chooseNext(), { class: "small hex-next" }),
    ];
  }

  function words() {
    const { draft, game } = table;
    if (game.status === "paused" && draft.committed) return "The game is paused. Your order is carried out when it goes on.";
    if (draft.busy || (draft.committed && game.status === "playing")) return "Carrying out your order…";
    return desk.proposal?.title ?? desk.aim?.prompt ?? desk.position.hint(desk.piece);
  }

  /** What the server has said, which comes later than the rest. */
  function drawAnswers() {
    element.setAttribute("aria-busy", desk.isAsking);
    redraw(forecast, desk.proposal?.explain?.(desk.forecast));
    redraw(problems, desk.problems.map(({ message }) => html("p", { class: "problem" }, sentence(message))));
  }

  function draw() {
    const { proposal } = desk;
    if (prompt.textContent !== words()) prompt.textContent = words();
    if (proposal !== shown) redraw(slip, (shown = proposal) && form(proposal));
    element.classList.toggle("proposing", Boolean(proposal));
    drawAnswers();
    redraw(actions, table.draft.editable && (proposal ? decision(proposal) : choices()));
  }

  function focus() {
    actions.querySelector("button")?.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  }

  return { element, draw, drawAnswers, focus };
}
