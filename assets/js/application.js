// Sends a careers page's form without leaving the page, so that no failure costs the applicant what
// they typed or the file that they chose. The form works without this script too.

const key = `application draft ${location.pathname}`;
const current = () => document.getElementById("apply");

function explain(message) {
  const alert = Object.assign(current().querySelector("[role=alert]"), { textContent: message, hidden: false });
  alert.scrollIntoView({ block: "center" });
}

/** The server's form may ask other questions by now, so it takes this one's place. */
function showRefusal(page) {
  const [fresh, alert] = [page.getElementById("apply"), page.querySelector("[role=alert]")];
  alert?.querySelector("noscript")?.remove();
  const message = alert?.textContent.trim() || "The server could not take this. Try again shortly.";
  if (fresh) {
    if (!fresh.elements.resume.ariaInvalid) fresh.elements.resume.replaceWith(current().elements.resume);
    current().replaceWith(fresh);
  }
  explain(message);
}

async function send(form) {
  const response = await fetch(form.action, { method: "POST", body: new FormData(form), headers: { Accept: "text/html" } });
  if (!response.ok) {
    showRefusal(new DOMParser().parseFromString(await response.text(), "text/html"));
    return false;
  }
  withStorage((storage) => storage.removeItem(key));
  // In place of the form, so that going back does not offer to send it again.
  location.replace(response.url);
  return true;
}

function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // Without storage, only a reload loses what was typed.
  }
}

function keep(storage) {
  const typed = [...new FormData(current())].filter(([, value]) => typeof value === "string" && value);
  storage.setItem(key, JSON.stringify(typed));
}

function restore(storage) {
  for (const [name, value] of JSON.parse(storage.getItem(key)) ?? []) {
    const field = current().elements[name];
    if (field) field.value = value;
    field?.closest?.("details")?.setAttribute("open", "");
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const isSent = await send(form).catch(() => explain("The server cannot be reached. Check your connection, then send this again."));
  if (!isSent) form.ariaBusy = null;
});
document.addEventListener("change", ({ target }) => {
  const file = target.files?.[0];
  if (!file || file.size <= target.dataset.mostMb * 2 ** 20) return;
  explain(`${file.name} is over ${target.dataset.mostMb} MB. Choose a smaller file, or paste its text.`);
  target.value = "";
});
document.addEventListener("input", () => withStorage(keep));
withStorage(restore);
