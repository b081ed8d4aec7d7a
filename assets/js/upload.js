// Uploads resumes one at a time, so that a bad file costs only itself and progress is real.

import { send } from "./api.js";
import { encode } from "./fields.js";

const form = document.getElementById("upload");
const [progress, tally, results] = ["progress", "tally", "results"].map((id) => document.getElementById(id));

async function upload(file) {
  const body = { resume: await encode(file, form.elements.resumes), job_id: form.elements.job.value || null };
  for (;;) {
    try {
      return await send(form.dataset.upload, body);
    } catch (error) {
      if (!error.retryAfterSeconds) throw error;
      await new Promise((resume) => setTimeout(resume, error.retryAfterSeconds * 1000));
    }
  }
}

function report(file, { name, url, outcome, tone, detail }) {
  const row = document.getElementById("result").content.cloneNode(true);
  const link = Object.assign(row.querySelector("a"), { textContent: name ?? file.name });
  if (url) link.href = url;
  row.querySelector(".meta").textContent = [name && file.name, detail].filter(Boolean).join(" · ");
  Object.assign(row.querySelector(".badge"), { textContent: outcome }).classList.add(tone);
  results.prepend(row);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  const files = [...form.elements.resumes.files];
  let refused = 0;
  form.ariaBusy = "true";
  Object.assign(progress, { max: files.length, value: 0 }).closest("section").hidden = false;
  for (const file of files) {
    tally.textContent = `Reading ${progress.value + 1} of ${files.length}. Keep this page open.`;
    try {
      const { name, url, is_new, warnings } = await upload(file);
      const [outcome, tone] = is_new ? ["Added", "good"] : ["Already in the pool", "plain"];
      report(file, { name, url, outcome, tone, detail: warnings.join(" ") });
    } catch (error) {
      refused += 1;
      report(file, { outcome: "Not added", tone: "bad", detail: error.message });
    }
    progress.value += 1;
  }
  tally.textContent = `Done: ${files.length - refused} of ${files.length} read.`;
  form.ariaBusy = null;
  form.elements.resumes.value = "";
});
