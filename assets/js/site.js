// Sends any <form data-api="/api/..."> to the web API as JSON, then redraws the page in place.
//
//   data-method    PATCH or DELETE, in place of POST
//   data-confirm   a question to ask first
//   data-pow       fit, pack or resume: the proof of work to attach, if one is required
//   data-done      what to say afterwards
//   data-then      where to go afterwards; {a.b} stands for that part of the reply
//   data-show      the id of a hidden element to reveal, with its [data-field="a.b"] filled in
//   data-auto      sends the form when a field changes
//
// A button's own data-* override the form's, and a reply's `redirect` is followed. fields.js says
// how fields become JSON. Elsewhere, a [data-copy] button copies the element before it, and the
// page is redrawn every N seconds while it has a [data-poll="N"].

import { fieldsOf } from "./fields.js";
import { prepareProof, takeProof } from "./proof.js";

const TOAST_MILLISECONDS = 4000;
/** A long message stays until it can have been read. */
const MILLISECONDS_A_LETTER = 90;
/** Forms with unsent edits, and what has been revealed. */
const kept = new WeakSet();
let toastTimer, pollTimer;

/** The reply of a web API route. A refusal is thrown, with its `message` and `field`. */
export async function send(path, body, method = "POST") {
  const request = { method, headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, { ...request, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server cannot be reached. Check your connection, then try again.");
  });
  const reply = await response.json().catch(() => null);
  if (response.ok) return reply ?? {};
  const message = reply?.message ?? `The server refused this (${response.status}).`;
  throw Object.assign(new Error(message), { field: reply?.field, retryAfterSeconds: reply?.retryAfterSeconds });
}

/** Fetches the page again. Open <details> and kept elements stay, if they have ids. */
export async function redraw() {
  const response = await fetch(location.href);
  if (!response.ok || response.redirected) return location.reload();
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const main = document.querySelector("main");
  const focused = main.contains(document.activeElement) ? document.activeElement : null;
  const focusedForm = focused?.closest("form")?.getAttribute("id");
  for (const details of main.querySelectorAll("details[id][open]")) {
    fresh.getElementById(details.id)?.setAttribute("open", "");
  }
  for (const element of main.querySelectorAll("[id]")) {
    if (kept.has(element)) fresh.getElementById(element.getAttribute("id"))?.replaceWith(element);
  }
  fresh.querySelector("noscript")?.remove();
  main.replaceChildren(...fresh.querySelector("main").childNodes);
  const successor = document.getElementById(focusedForm)?.querySelector("button");
  if (focused) (focused.isConnected ? focused : (successor ?? main)).focus({ preventScroll: true });
  watch();
}

export function toast(message) {
  const element = document.getElementById("toast");
  element.textContent = message;
  clearTimeout(toastTimer);
  const shownFor = Math.max(TOAST_MILLISECONDS, message.length * MILLISECONDS_A_LETTER);
  toastTimer = setTimeout(() => element.replaceChildren(), shownFor);
}

async function submit(form, button) {
  const options = { ...form.dataset, ...button?.dataset };
  if (form.ariaBusy || (options.confirm && !confirm(options.confirm))) return;
  form.ariaBusy = "true";
  form.querySelector(":scope > [role=alert]")?.remove();
  for (const field of form.elements) field.ariaInvalid = null;
  try {
    const body = await fieldsOf(form, button);
    if (options.pow) body.pow = await takeProof(options.pow);
    const reply = await send(options.api, body, options.method);
    kept.delete(form);
    await conclude(reply, options);
  } catch (error) {
    showError(form, error);
  } finally {
    form.ariaBusy = null;
  }
}

async function conclude(reply, { then, show, done }) {
  const part = (path) => path.split(".").reduce((value, key) => value?.[key], reply) ?? "";
  const next = reply.redirect ?? then?.replace(/{(.+?)}/g, (_, path) => encodeURIComponent(part(path)));
  if (next) return location.assign(next);
  const drawn = redraw();
  // A secret comes once, so it is shown even if the page cannot be fetched.
  await (show ? drawn.catch(() => {}) : drawn);
  if (show) reveal(document.getElementById(show), part);
  const message = reply.warnings?.join(" ") || done;
  if (message) toast(message);
}

function reveal(element, part) {
  for (const slot of element.querySelectorAll("[data-field]")) {
    slot.textContent = part(slot.dataset.field);
  }
  kept.add(element);
  Object.assign(element, { hidden: false, tabIndex: -1 }).focus();
}

function showError(form, { message, field }) {
  const alert = document.createElement("p");
  form.append(Object.assign(alert, { role: "alert", className: "notice bad", textContent: message }));
  alert.scrollIntoView({ block: "nearest" });
  const culprit = [...form.elements].find((element) => field && element.name === field);
  if (culprit) Object.assign(culprit, { ariaInvalid: "true" }).focus();
}

async function copy(button) {
  const source = button.previousElementSibling;
  // Only HTTPS and localhost have a clipboard.
  if (!navigator.clipboard) return getSelection().selectAllChildren(source);
  await navigator.clipboard.writeText(source.textContent);
  toast("Copied");
}

function watch() {
  clearTimeout(pollTimer);
  const seconds = document.querySelector("[data-poll]")?.dataset.poll;
  if (seconds) pollTimer = setTimeout(() => redraw().catch(watch), seconds * 1000);
  for (const form of document.querySelectorAll("[data-pow]")) prepareProof(form.dataset.pow);
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-api]")) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});
document.addEventListener("input", ({ target }) => target.form && kept.add(target.form));
document.addEventListener("change", ({ target }) => target.closest("form[data-auto]")?.requestSubmit());
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
});
watch();
