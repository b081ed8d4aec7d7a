// Tells what a person meant from what their hands also did: the second half of a double click,
// which lands on whatever has taken the button's place, and the arrow keys on the way to an option.

import { toast } from "./notices.js";

/** Nobody reads a changed page and aims again as fast as this. */
const ECHO_MILLISECONDS = 500;
const SAME_SPOT_PIXELS = 12;
let lastClick, echo, isBrowsing, unsent;

/** Until a moment after `sending` ends, the click that began it cannot be repeated. */
export async function withoutEcho(sending) {
  const own = (echo = lastClick && { ...lastClick, until: Infinity });
  await sending.finally(() => own && (own.until = performance.now() + ECHO_MILLISECONDS));
}

function onClick(event) {
  const { pageX: x, pageY: y, detail: count, target } = event;
  const isByKey = count === 0;
  const repeats = (first) => isByKey === first.isByKey && (isByKey || Math.hypot(x - first.x, y - first.y) < SAME_SPOT_PIXELS);
  const isEcho = echo?.until > performance.now() && repeats(echo);
  if (isEcho || (count > 1 && target.closest("form button:not([type=button])"))) {
    event.preventDefault();
    return event.stopPropagation();
  }
  lastClick = { x, y, isByKey };
}

function onKey(event) {
  const presses = ["Enter", " "].includes(event.key);
  if (presses && event.repeat && event.target.matches("button, input[type=checkbox]")) event.preventDefault();
  if (!presses) echo = undefined;
  // A closed menu changes while its key is handled. An open one changes later, on a choice.
  isBrowsing = !presses && event.target.matches("select, [type=radio]");
  setTimeout(() => (isBrowsing = false));
  if (unsent && event.key === "Enter") {
    event.preventDefault();
    settle("requestSubmit");
  }
  if (unsent && event.key === "Escape") settle("reset");
}

function onChange({ target }) {
  unsent = target.closest("form[data-auto]");
  if (isBrowsing && unsent) toast("Press Enter to save this choice.");
  else settle("requestSubmit");
}

function settle(action) {
  const form = unsent;
  unsent = undefined;
  if (form?.isConnected) form[action]();
}

document.addEventListener("click", onClick, { capture: true });
document.addEventListener("keydown", onKey);
document.addEventListener("change", onChange);
document.addEventListener("input", () => (echo = lastClick = undefined));
document.addEventListener("focusout", ({ target, relatedTarget }) => {
  if (relatedTarget?.name !== target.name) settle("requestSubmit");
});
