// Exported files, as poppler and our own parser read them, and the pages that make them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, browser, start } from "./support.mjs";

const JOB = "larkspur-pay-backend-engineer-payments-f41d7f6b";
const EDITS = { "Imani Castellan": "Zoë Wiśniewska", "300 hotels": "300 hotels in Αθήνα, Київ and Đà Nẵng" };

test("a resume added on the site is tailored, and its files give back its facts", async (t) => {
  const site = await start(t, { command: "demo" });
  const page = await (await browser(t)).newPage();
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const download = async (name) => {
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
    return file.path();
  };
  const printed = (path) => execFileSync("pdftotext", [path, "-"], { encoding: "utf8" }).replace(/\s+/g, " ");
  const facts = async (path) => {
    const { name, contact, skills, experience, education } = JSON.parse(await site.run("inspect", "resume", path));
    experience.forEach((job) => job.bullets.sort());
    return { name, contact, skills: skills.sort(), experience, education };
  };
  const original = join(site.folder, "zoe.md");
  const text = await readFile(join(ROOT, "src/demo/imani-castellan.md"), "utf8");
  await writeFile(original, Object.entries(EDITS).reduce((all, edit) => all.replace(...edit), text));

  await page.goto(site.printed.find((line) => line.trim().startsWith("http")).trim());
  await page.goto(`${site.url}/resumes`);
  await page.getByLabel("Add a resume").setInputFiles(original);
  await press("Add");
  await press("Make default");
  await page.getByText("It is now the default").waitFor();

  await page.goto(`${site.url}/jobs/${JOB}`);
  await page.getByRole("link", { name: "Tailor resume" }).click();
  await page.getByLabel("Bring forward").fill("Kubernetes");
  await press("Tailor my resume");
  assert.match(await page.getByRole("alert").innerText(), /does not show the skill Kubernetes/);
  await page.getByLabel("Bring forward").fill("Kafka");
  await press("Tailor my resume");

  const [expected, pdf] = [await facts(original), await download("Resume as PDF")];
  assert.deepEqual(await facts(pdf), expected);
  assert.deepEqual(await facts(await download("Resume as DOCX")), expected);
  const jobs = expected.experience.flatMap((job) => [job.title, job.employer, ...job.bullets]);
  const plain = printed(pdf);
  for (const fact of [expected.name, ...Object.values(expected.contact), ...expected.skills, ...jobs]) {
    assert.ok(plain.includes(fact), fact);
  }
  assert.match(printed(await download("Letter as PDF")), /Dear Larkspur Pay .* Sincerely, Zoë Wiśniewska/);

  await page.getByRole("link", { name: "Interview prep" }).click();
  await press("Prepare for 10 credits");
  await page.getByRole("heading", { name: "Likely questions" }).waitFor();
});
