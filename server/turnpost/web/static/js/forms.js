// Forms marked `data-in-place` are sent without leaving the page, and show an upload's progress.

import { asPage } from "./live.js";
import { say, unsay } from "./notices.js";

/** By form, until it is accepted. The server knows a repeat by its key. */
const keys = new Map();

function post(form, onProgress) {
  if (!keys.has(form.id)) keys.set(form.id, crypto.getRandomValues(new Uint32Array(2)).join("-"));
  const fields = new FormData(form);
  fields.set("key", keys.get(form.id));
  // `fetch` doesn't tell how much it has sent.
  const request = new XMLHttpRequest();
  request.upload.addEventListener("progress", (event) => onProgress(event.loaded / event.total));
  request.open("POST", form.action);
  request.send(fields);
  return new Promise((resolve) => request.addEventListener("loadend", () => resolve(request)));
}

function complaint({ status, responseText }) {
  if (status === 0) return "The connection was lost, so that may not have arrived. Send it again: it won't count twice.";
  return asPage(responseText).querySelector("[role=alert]")?.textContent.trim() ?? `The server answered ${status}.`;
}

const refuse = (text) => say("form", text, { tone: "bad", actions: { Dismiss() {} } });

/** Gives the function to call after each update of the page. */
export function sendInPlace(refresh) {
  /** Where the form goes whose answer was lost. */
  let inDoubt = null;

  // Once the page no longer offers that form, it shows what came of it.
  function dropDoubt() {
    if (!inDoubt || [...document.forms].some((form) => form.action === inDoubt)) return;
    inDoubt = null;
    unsay("form");
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    // A form that asks first goes on to the page with its question.
    if (!form.hasAttribute("data-in-place") || form.elements.form_question) return;
    event.preventDefault();
    unsay("form");
    const chooser = form.querySelector("input[type=file]");
    const mostMb = chooser?.dataset.mostMb;
    if (chooser?.files[0]?.size > mostMb * 2 ** 20) return refuse(`A save file may have at most ${mostMb} MB.`);
    const [button, bar] = [form.querySelector("button"), form.querySelector("progress")];
    button.disabled = true;
    const answer = await post(form, (value) => bar && Object.assign(bar, { hidden: false, value }));
    button.disabled = false;
    if (bar) bar.hidden = true;
    inDoubt = answer.status === 0 ? form.action : null;
    if (answer.status !== 200) return refuse(complaint(answer)), dropDoubt();
    keys.delete(form.id);
    // The page may have replaced the form meanwhile. Whom a message goes to stays as it was chosen.
    for (const field of document.querySelectorAll(`#${form.id} :is(textarea, input[type=file])`)) field.value = "";
    refresh();
  });
  return dropDoubt;
}
