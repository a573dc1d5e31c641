// The panel that says what a click will do next, with the controls for it.

import { button, html } from "/static/js/dom.js";
import { editor } from "./editor.js";
import { finder } from "./finder.js";

const NAMES = new Intl.ListFormat("en");

function standing({ game, you, draft }, view) {
  if (view.phase === "over") {
    if (game.winners?.includes(you)) return "Victory! You have won the game.";
    return game.winners?.length ? `The game is over: ${NAMES.format(game.winners)} won.` : "The game is over.";
  }
  if (view.out.includes(you)) return "You are out of the game.";
  if (draft.busy) return "Sending…";
  return draft.committed ? "Your orders are in. Take them back to change them." : "No orders are wanted from you now.";
}

export function taskPanel(desk, onChoose) {
  const byName = finder(desk, (land) => {
    onChoose(land);
    if (desk.edited) amounts.focus();
  });
  // On a touch screen, focusing a text field would bring up the keyboard.
  const resume = () => (matchMedia("(pointer: coarse)").matches ? prompt.focus() : byName.focus());
  const amounts = editor(desk, resume);
  const deploy = button("Deploy", () => desk.use("deploy"));
  const move = button("Attack / transfer", () => desk.use("move"));
  const tools = html("div", { class: "tools" }, deploy, move);
  const prompt = html("div", { class: "prompt", role: "status", tabindex: -1 });
  const cancel = button("Cancel", () => (desk.use(null), resume()), { class: "small" });
  const answer = html("select", { "aria-label": "Target" });
  const asking = html("form", { class: "finder", onsubmit: submit }, answer, html("button", { class: "small primary" }, "Confirm"));
  const element = html("section", { class: "card task", "aria-label": "What to do" },
    tools, html("div", { class: "asked" }, prompt, cancel), asking, amounts.element, byName.element);

  function submit(event) {
    event.preventDefault();
    desk.task.act(desk.task.answers[answer.selectedIndex]);
    focus();
  }

  function draw() {
    const { task, income, left, view } = desk;
    const text = task?.prompt ?? standing(desk.table, view);
    if (prompt.textContent !== text) {
      prompt.textContent = text;
      answer.replaceChildren(...(task?.answers || []).map((one) => html("option", {}, one.label ?? one)));
    }
    element.classList.toggle("over", view.phase === "over");
    tools.hidden = !task || view.phase !== "orders";
    deploy.textContent = `Deploy ${income - left}/${income}`;
    deploy.ariaPressed = desk.tool === "deploy";
    move.ariaPressed = desk.tool === "move";
    cancel.hidden = !task?.cancel;
    asking.hidden = !task?.answers;
    byName.element.hidden = !asking.hidden;
    amounts.draw();
  }

  function focus() {
    element.scrollIntoView({ block: "nearest" });
    if (desk.task?.answers) answer.focus();
    else resume();
  }

  return { element, draw, focus };
}
