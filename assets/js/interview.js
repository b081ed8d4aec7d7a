// The candidate's side of an interview. It keeps an unsent answer in this browser, and counts the
// two things that the consent page names: pasted characters, and times that the page was left.

const field = (name) => document.querySelector(`form[data-draft] [name=${name}]`);
const KEPT = ["answer", "pasted", "absences"];
const key = `interview draft ${location.pathname.slice(-8)}`;

function keep() {
  const turn = field("position")?.value;
  const values = turn && KEPT.map((name) => field(name).value);
  try {
    if (turn) localStorage.setItem(key, JSON.stringify({ turn, values }));
    else localStorage.removeItem(key);
  } catch {
    // Without storage, only an unsent answer is lost on a reload.
  }
}

function restore() {
  try {
    const { turn, values } = JSON.parse(localStorage.getItem(key));
    if (turn === field("position").value) KEPT.forEach((name, at) => (field(name).value = values[at]));
  } catch {
    // There is no draft, or no open question.
  }
}

function count(name, amount) {
  if (field(name)) field(name).value = Number(field(name).value) + amount;
  keep();
}

restore();
keep();
document.addEventListener("input", keep);
document.addEventListener("paste", ({ clipboardData }) => count("pasted", clipboardData.getData("text").length));
document.addEventListener("visibilitychange", () => document.hidden && count("absences", 1));
// Each redraw brings the next question, or the end.
new MutationObserver(() => {
  keep();
  requestAnimationFrame(() => field("answer")?.focus());
}).observe(document.querySelector("main"), { childList: true });
