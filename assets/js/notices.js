// What the page says after a change.

const TOAST_MILLISECONDS = 4000;
const UNDO_MILLISECONDS = 12_000;
/** A long message stays until it can have been read. */
const MILLISECONDS_A_LETTER = 90;
let toastTimer;

/** With `undo`, it has a button that calls that once. */
export function toast(message, undo) {
  const element = document.getElementById("toast");
  const clear = () => element.replaceChildren();
  element.textContent = message;
  if (undo) {
    const button = Object.assign(document.createElement("button"), { className: "small", textContent: "Undo" });
    element.appendChild(button).addEventListener("click", () => {
      clear();
      undo(button);
    });
  }
  clearTimeout(toastTimer);
  const shortest = undo ? UNDO_MILLISECONDS : TOAST_MILLISECONDS;
  toastTimer = setTimeout(clear, Math.max(shortest, message.length * MILLISECONDS_A_LETTER));
}

export function notice(tone, textContent) {
  return Object.assign(document.createElement("p"), { role: "alert", className: `notice ${tone}`, textContent });
}

/** In the form if there is one, with its fields called what their labels call them. */
export function showError(form, { message, field }) {
  // A list's item is at fault in the field that holds the list.
  const named = (path) => [...(form?.elements ?? [])].find(({ name }) => [path, path?.replace(/\.\d+$/, "")].includes(name?.replace("[]", "")));
  const alert = notice("bad", message.replace(/`(.+?)`/g, (_, path) => `“${labelOf(named(path)) ?? path}”`));
  if (form) form.append(alert);
  else document.querySelector("main").prepend(alert);
  alert.closest("details")?.setAttribute("open", "");
  alert.scrollIntoView({ block: "nearest" });
  const culprit = field && named(field);
  if (culprit) Object.assign(culprit, { ariaInvalid: "true" }).focus();
}

export function labelOf(field) {
  const words = [...(field?.closest("label")?.childNodes ?? [])].filter((node) => node instanceof Text);
  return words.map(({ data }) => data.trim()).find(Boolean) ?? field?.ariaLabel ?? field?.name;
}
