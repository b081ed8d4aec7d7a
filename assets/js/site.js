// Sends any <form data-api="/api/..."> to the web API as JSON, then redraws the page in place.
//
//   data-api       may start with PATCH or DELETE, in place of POST
//   data-confirm   a question to ask first
//   data-pow       fit, pack or resume: the proof of work to attach, if one is required
//   data-done      what to say afterwards
//   data-undo      the request that takes it back, as in data-api, with data-undo-body
//   data-then      where to go afterwards; {a.b} stands for that part of the reply
//   data-show      the id of a hidden element to reveal, with its [data-field="a.b"] filled in
//   data-auto      sends the form when a field changes
//
// A button's own data-* override the form's, and a reply's `redirect` is followed. fields.js says
// how fields become JSON. Elsewhere, a [data-copy] button copies the element before it, the page
// is redrawn every N seconds while it has a [data-poll="N"], and [data-withdraws="text"] hides
// again whatever revealed that text.

import { renew, send } from "./api.js";
import { catchUp, draw, fetchPage, reveal, twinOf } from "./drawing.js";
import { fieldsOf } from "./fields.js";
import { withoutEcho } from "./intent.js";
import { showError, toast } from "./notices.js";
import { prepareProof, takeProof } from "./proof.js";
import "./session.js";

const FELL_BACK = "The model gave no usable answer, so this was made by rules alone.";
let pollTimer;

async function submit(form, button) {
  const options = { ...form.dataset, ...button?.dataset };
  if (form.ariaBusy || (options.confirm && !confirm(options.confirm))) return;
  form.ariaBusy = "true";
  form.querySelector(":scope > [role=alert]")?.remove();
  for (const field of form.elements) field.ariaInvalid = null;
  let isLeaving = false;
  try {
    isLeaving = await conclude(form, await deliver(form, await fieldsOf(form, button), options), options);
  } catch (error) {
    showError(form.isConnected ? form : twinOf(form), error);
  } finally {
    if (!isLeaving) form.ariaBusy = null;
  }
}

/** The reply. A page that is out of date is redrawn, unless it would look the same. */
async function deliver(form, body, options) {
  const { api, pow } = options;
  try {
    return await send(api, pow ? { ...body, pow: await takeProof(pow) } : body, form);
  } catch (error) {
    if (!["stale", "repeated"].includes(error.code)) throw error;
    const { revision } = document.querySelector("main").dataset;
    const fresh = await fetchPage();
    if (error.code === "stale" && fresh.dataset.revision !== revision && catchUp(fresh)) return deliver(form, body, options);
    draw(fresh, error.code === "repeated" || form.matches("[data-auto]") ? form : null);
    throw error;
  }
}

/** Whether the browser is leaving for another page. */
async function conclude(form, reply, options) {
  const { then, show, done, undo } = options;
  const part = (path) => path.split(".").reduce((value, key) => value?.[key], reply) ?? "";
  const next = reply.redirect ?? then?.replace(/{(.+?)}/g, (_, path) => encodeURIComponent(part(path)));
  if (next) {
    location.assign(next);
    return true;
  }
  // The change is made, and a secret comes once, so both are told even if the page cannot be fetched.
  await fetchPage().then((fresh) => draw(fresh, form), () => {});
  if (show) reveal(document.getElementById(show), part);
  const fellBack = [reply.model, reply.parsedBy].includes("heuristic:fallback");
  const message = [...(reply.warnings ?? []), ...(fellBack ? [FELL_BACK] : [])].join(" ") || done;
  if (message || undo) toast(message ?? "Done", undo && ((button) => takeBack(button, options)));
  return false;
}

async function takeBack(button, { undo, undoBody = "{}" }) {
  try {
    await conclude(button, await deliver(button, JSON.parse(undoBody), { api: undo }), { done: "Undone" });
  } catch (error) {
    showError(null, error);
  }
}

async function copy(button) {
  const source = button.previousElementSibling;
  // Only HTTPS and localhost have a clipboard.
  if (!navigator.clipboard) return getSelection().selectAllChildren(source);
  await navigator.clipboard.writeText(source.textContent);
  toast("Copied");
}

async function poll() {
  const fresh = await fetchPage().catch(() => null);
  // A form that is on its way redraws the page itself.
  if (fresh && !document.querySelector("[aria-busy]") && !catchUp(fresh)) draw(fresh);
  else watch();
}

function watch() {
  clearTimeout(pollTimer);
  const seconds = document.querySelector("[data-poll]")?.dataset.poll;
  if (seconds) pollTimer = setTimeout(poll, seconds * 1000);
  for (const form of document.querySelectorAll("[data-pow]")) prepareProof(form.dataset.pow);
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-api]")) return;
  event.preventDefault();
  withoutEcho(submit(event.target, event.submitter));
});
document.addEventListener("input", ({ target }) => target.form && renew(target.form));
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
});
document.addEventListener("drawn", watch);
// A page that comes back from the browser's history shows what was true before.
addEventListener("pageshow", async ({ persisted }) => {
  if (persisted && document.querySelector("[data-viewer]")) draw(await fetchPage(), document.querySelector("[aria-busy]"));
});
watch();
