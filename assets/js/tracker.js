// Previews a tracker as soon as it is chosen, and again whenever its columns or statuses are mapped.
//
// The choices travel in the form's hidden `columns` and `statuses`, so importing is a plain submit.

import { send } from "./api.js";
import { fieldsOf } from "./fields.js";

const ACTIONS = { add: "Add", update: "Change", keep: "Leave as it is" };
const part = (name) => document.getElementById(`tracker-${name}`);
let latest;

async function preview(form) {
  const request = (latest = Symbol());
  form.querySelector(":scope > [role=alert]")?.remove();
  if (!form.elements.file.value) return (part("preview").hidden = true);
  const reply = await fieldsOf(form)
    .then((fields) => send(form.dataset.api, { ...fields, preview: true }))
    .catch(({ message }) => ({ summary: message, problems: [] }));
  if (request === latest) show(reply);
}

function show({ summary, problems, preview: { columns = [], statuses = [], rows = [] } = {} }) {
  const focused = document.activeElement?.ariaLabel;
  part("summary").textContent = summary;
  part("problems").replaceChildren(...problems.map((text) => element("li", text)));
  fill("columns", columns.map(({ name, sample, field }) => [name, sample, menu("columns", name, field)]));
  fill("statuses", statuses.map(({ text, rows, stage }) => [text, rows, menu("statuses", text, stage)]));
  fill("rows", rows.map((row) => [row.title, row.company, row.stage, row.appliedOn ?? "", ACTIONS[row.action]]));
  part("preview").hidden = false;
  [...part("preview").querySelectorAll("select")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
}

function fill(name, rows) {
  const lines = rows.map((cells) => element("tr", ...cells.map((cell) => element("td", cell))));
  part(name).querySelector("tbody").replaceChildren(...lines);
  part(name).hidden = rows.length === 0;
}

function menu(mapping, name, value) {
  const select = part(`${mapping}-menu`).content.querySelector("select").cloneNode(true);
  Object.assign(select.dataset, { mapping, key: name });
  return Object.assign(select, { value: value ?? "", ariaLabel: `${select.ariaLabel} ${name}` });
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

document.addEventListener("change", ({ target }) => {
  const form = target.closest("#tracker");
  if (!form) return;
  const { mapping, key } = target.dataset;
  if (mapping) {
    const field = form.elements[mapping];
    field.value = JSON.stringify({ ...JSON.parse(field.value), [key]: target.value || undefined });
  } else if (target.type === "file") {
    form.elements.columns.value = form.elements.statuses.value = "{}";
  }
  preview(form);
});
