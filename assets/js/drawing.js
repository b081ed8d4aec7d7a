// Redraws the page in place. Open <details>, unsent edits and what has been revealed stay.

import { labelOf, notice } from "./notices.js";

const main = document.querySelector("main");
const edited = new WeakSet();
const revealed = new WeakSet();
let drawn = essenceOf(main);

/** The page as the server now draws it. */
export async function fetchPage() {
  const response = await fetch(location.href);
  if (response.ok && !response.redirected) {
    return new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  }
  location.reload();
  return new Promise(() => {});
}

/** If `fresh` shows just what this page does, this page takes its revision. */
export function catchUp(fresh) {
  const isSame = essenceOf(fresh) === drawn;
  if (isSame) Object.assign(main.dataset, fresh.dataset);
  return isSame;
}

/** `sent` is the form whose edits are now saved. */
export function draw(fresh, sent) {
  // A slow reply must not undo a later one.
  if (fresh.dataset.viewer === main.dataset.viewer && +fresh.dataset.revision < +main.dataset.revision) return;
  drawn = essenceOf(fresh);
  const focused = main.contains(document.activeElement) ? document.activeElement : null;
  const focusedForm = focused?.closest("form");
  const byId = (element) => fresh.ownerDocument.getElementById(element.getAttribute("id"));
  for (const details of main.querySelectorAll("details[id][open]")) byId(details)?.setAttribute("open", "");
  const withdrawn = [...fresh.querySelectorAll("[data-withdraws]")].map(({ dataset }) => dataset.withdraws);
  for (const element of main.querySelectorAll("[id]")) {
    const stays = revealed.has(element) && !withdrawn.some((text) => element.textContent.includes(text));
    if (stays) byId(element)?.replaceWith(element);
  }
  const twins = [...main.querySelectorAll("form")].filter((form) => form !== sent && hasEdits(form));
  const moves = twins.flatMap((form) => placesOfEdits(form, twinOf(form, fresh)));
  const lost = moves.filter(([field, place]) => !place && field.type.startsWith("text") && field.value.trim());
  const typed = lost.map(([field]) => `${labelOf(field)}: ${field.value}`);
  const successor = focusedForm && twinOf(focusedForm, fresh);
  for (const [field, place] of moves) place?.replaceWith(field);
  fresh.querySelector("noscript")?.remove();
  Object.assign(main.dataset, fresh.dataset);
  main.replaceChildren(...fresh.childNodes);
  if (typed.length > 0) {
    main.prepend(notice("warn verbatim", ["This has changed since you typed, and your text was not saved:", ...typed].join("\n")));
  }
  const heir = focused?.name && successor?.querySelector(`[name="${CSS.escape(focused.name)}"]`);
  if (focused) (focused.isConnected ? focused : heir || successor?.querySelector("button") || main).focus({ preventScroll: true });
  document.dispatchEvent(new Event("drawn"));
}

/** Shows a hidden element, with each [data-field] filled in by `part`. */
export function reveal(element, part) {
  for (const slot of element.querySelectorAll("[data-field]")) slot.textContent = part(slot.dataset.field);
  revealed.add(element);
  Object.assign(element, { hidden: false, tabIndex: -1 }).focus();
}

/** The form in `page` that does what `form` does, to the same thing. */
export function twinOf(form, page = main) {
  const hidden = (one) => [...one.querySelectorAll("[type=hidden]")].map(({ name, value }) => [name, value]);
  const key = (one) => one.getAttribute("id") ?? JSON.stringify([one.dataset.api, hidden(one)]);
  return [...page.querySelectorAll("form")].find((other) => key(other) === key(form));
}

function hasEdits(form) {
  return [...form.elements].some((field) => edited.has(field));
}

/** An edit keeps its place only if what it was made to has stayed the same. */
function placesOfEdits(form, twin) {
  for (const field of form.elements) field.ariaInvalid = null;
  const key = (field) => field.outerHTML + (field.closest("fieldset")?.outerHTML ?? "");
  const placeOf = (field) => [...(twin?.elements ?? [])].find((other) => other.name === field.name && key(other) === key(field));
  return [...form.elements].filter((field) => edited.has(field)).map((field) => [field, placeOf(field)]);
}

/** All that a page shows and to whom, but for the words that only time changes. */
function essenceOf(page) {
  return page.dataset.viewer + page.innerHTML.replace(/<noscript>.*?<\/noscript>|(<time[^>]*>)[^<]*/gs, "$1");
}

document.addEventListener("input", ({ target }) => edited.add(target));
