// The candidate's side of an interview. It keeps an unsent answer in this browser, and counts the
// two things that the consent page names: pasted characters, and times that the page was left.

const field = (name) => document.querySelector(`form[data-draft] [name=${name}]`);
const KEPT = ["answer", "pasted", "absences"];
// One draft for each question, so that a tab left on an earlier one cannot overwrite a later.
const prefix = `interview draft ${location.pathname.slice(-8)}`;
const openTurn = () => Number(field("position")?.value ?? Infinity);

function keep() {
  try {
    if (field("answer")) localStorage.setItem(`${prefix} ${openTurn()}`, JSON.stringify(KEPT.map((name) => field(name).value)));
  } catch {
    // Without storage, only an unsent answer is lost on a reload.
  }
}

function restore() {
  try {
    const drafts = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    for (const key of drafts) if (Number(key.slice(prefix.length)) < openTurn()) localStorage.removeItem(key);
    const values = JSON.parse(localStorage.getItem(`${prefix} ${openTurn()}`));
    KEPT.forEach((name, at) => (field(name).value = values[at]));
  } catch {
    // There is no draft, or no open question.
  }
}

function count(name, amount) {
  if (field(name)) field(name).value = Number(field(name).value) + amount;
  // An untouched tab on the same question must not empty the draft of another.
  if (field("answer")?.value) keep();
}

restore();
document.addEventListener("input", keep);
document.addEventListener("paste", ({ clipboardData }) => count("pasted", clipboardData.getData("text").length));
document.addEventListener("visibilitychange", () => document.hidden && count("absences", 1));
// Each redraw brings the next question, or the end.
new MutationObserver(() => {
  restore();
  requestAnimationFrame(() => field("answer")?.focus());
}).observe(document.querySelector("main"), { childList: true });
