// A recruiter and an applicant use every hiring page in Chromium, with no agent.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import * as sdk from "@modelcontextprotocol/client";

import { RESUME, clickTwice, employer } from "./hiring.mjs";
import { audit, openPage } from "./pages.mjs";
import { ROOT, browser, call, start } from "./support.mjs";

const DESCRIPTION = `Alder Works books freight for 300 carriers. The salary is $120,000 - $150,000 a year.

## Requirements
- Python and PostgreSQL in production
- Experience designing REST APIs
- Experience with Kubernetes

## Nice to have
- Kafka`;

const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const resume = (name, deed) =>
  file(`${name}.txt`, `${name}\n${name.replace(" ", ".")}@example.com\n\nExperience\nBackend Engineer, Quillon, 2019 - 2024\n- ${deed}`);

test("a recruiter hires through the pages alone", async (t) => {
  const site = await start(t);
  const chromium = await browser(t);
  const page = await openPage(t, chromium, site.url);
  page.on("dialog", (dialog) => dialog.accept());
  const press = (name) => page.getByRole("button", { name }).click();
  const follow = (name) => page.getByRole("link", { name }).first().click();
  const see = async (heading, name) => {
    await page.getByRole("heading", { name: heading }).first().waitFor();
    await audit(page, `hiring-${name}`);
  };
  await page.goto(await site.run("login", "--user", "noor@example.com"));

  await page.goto("/hiring");
  await see("Hiring", "organisations");
  await page.getByLabel(/^Name/).fill("Alder Works");
  await page.getByLabel("Short name").fill("alder");
  await press("Create");
  await follow("New job");
  await page.getByLabel("Title").fill("Backend Engineer");
  await page.getByLabel("Location").fill("Chicago, IL");
  await page.getByLabel("Description").fill(DESCRIPTION);
  await page.getByLabel("Publish this job").check();
  await page.getByLabel("Question 2", { exact: true }).fill("Can you join an on-call rota?");
  await page.getByLabel("Choices for question 2").fill("Yes\nNo");
  await see("New job", "job-form");
  await press("Save job");
  await page.getByRole("heading", { name: "Backend Engineer" }).waitFor();
  const pipeline = page.url();

  const applicant = await openPage(t, chromium, site.url);
  await applicant.goto("/careers/alder");
  await audit(applicant, "careers-jobs");
  await applicant.getByRole("link", { name: "Backend Engineer" }).click();
  await applicant.getByLabel("Full name").fill("Imani Castellan");
  await applicant.getByLabel("Email").fill("imani@example.com");
  await applicant.locator("[name=resume]").setInputFiles(join(ROOT, "src/demo/imani-castellan.md"));
  await applicant.getByLabel("Yes").check();
  await audit(applicant, "careers-job");
  await applicant.getByRole("button", { name: "Submit application" }).click();
  await applicant.locator("#confirmation").waitFor();
  await audit(applicant, "careers-received");

  await page.getByRole("main").getByRole("link", { name: "Upload resumes" }).click();
  const tomas = resume("Tomas Reyes", "Built REST APIs in Java, and deployed them on Kubernetes");
  await page.getByLabel("Resumes").setInputFiles([tomas, resume("Priya Raman", "Tuned PostgreSQL for Python services"), tomas]);
  await press("Upload");
  await see("Done: 3 of 3 read.", "upload");
  assert.equal(await page.getByText("Already in the pool").count(), 1);

  await page.goto(pipeline);
  await press("Analyse");
  await see("Analyse 3 resumes", "quote");
  await press("Confirm");
  await see("Results", "results");
  await page.goto(pipeline);
  await press("Search the pool");
  await page.getByText("Ranked 3 candidates").waitFor();
  await page.goto(pipeline);
  await follow(/^Edit/);
  assert.equal(await page.getByLabel("Choices for question 1").inputValue(), "Yes\nNo");
  await press("Save job");
  await see("Best first", "pipeline");
  for (const box of await page.getByRole("checkbox").all()) await box.check();
  await press("Compare ticked");
  await see("Side by side", "compare");

  await follow("Imani Castellan");
  await follow("Invite to interview");
  await press("Confirm");
  await page.getByText("No mail was sent").waitFor();
  await press("Cancel the invitation");
  await page.getByText("The invitation was cancelled").waitFor();
  await follow("Invite again");
  await press("Confirm");
  await page.getByText("No mail was sent").waitFor();
  await page.getByLabel("Advance").check();
  await page.getByLabel("Note").fill("Strong on PostgreSQL.");
  await press("Record");
  await page.locator(".timeline").getByText("Strong on PostgreSQL.").waitFor();
  await press("Show contact details");
  await page.getByText("imani@example.com").waitFor();
  await see("Imani Castellan", "report");

  await follow("Profile and data");
  await see("Their data", "candidate");
  const [download] = await Promise.all([page.waitForEvent("download"), follow("Export")]);
  const copy = JSON.parse(await readFile(await download.path(), "utf8"));
  assert.equal(copy.reports[0].applications[0].answers[0].answer, "Yes");
  await press("Erase");
  await see("Candidates", "pool");
  assert.equal(await page.getByText("Imani").count(), 0);

  await follow("Members");
  await page.getByLabel("Email").fill("sam@example.com");
  await press("Invite");
  await page.getByLabel("Role of sam@example.com").waitFor();
  await see("Members", "members");
  await follow("Settings");
  await page.getByLabel("Allow assistants").uncheck();
  await page.getByText("Off", { exact: true }).waitFor();
  await page.getByLabel("Days to keep").fill("180");
  await press("Save");
  await page.getByText("erased after 180 days").waitFor();
  await see("Settings", "settings");
  for (const [link, heading] of [["Credits"], ["Activity"], ["Jobs"], ["Overview", "Alder Works"]]) {
    await follow(link);
    await see(heading ?? link, link.toLowerCase());
  }
});

test("in the demo, a seeker's agent finishes a real application with no browser", async (t) => {
  const site = await start(t, { command: "demo" });
  const printed = async (pattern) => {
    while (!pattern.test(site.printed.join("\n"))) await sleep(50);
    return site.printed.join("\n").match(pattern)[1];
  };
  const connect = async (path) => {
    const key = await printed(new RegExp(`${path} --header "Authorization: (Bearer \\w+)`));
    const client = new sdk.Client({ name: "jobwire-e2e", version: "0" });
    const options = { requestInit: { headers: { Authorization: key } } };
    await client.connect(new sdk.StreamableHTTPClientTransport(new URL(path, site.url), options));
    t.after(() => client.close());
    return client;
  };
  const client = await connect("/api/mcp");
  const { slug } = (await call(client, "search_jobs", { q: "payments backend" })).results[0];
  const { applyUrl } = await call(client, "get_job", { slug });
  const pack = await call(client, "get_apply_pack", { slug });
  const { name, contact } = await call(client, "get_profile");
  const { base64, fileName } = await call(client, "get_resume_file");

  const fields = new Set((await (await fetch(applyUrl)).text()).match(/answer_\w+/g));
  const form = new FormData();
  form.set("name", name);
  form.set("email", contact.email);
  form.set("cover_letter", pack.coverLetter);
  form.set("resume", new Blob([Buffer.from(base64, "base64")]), fileName);
  [...fields].forEach((field, at) => form.set(field, pack.answers[at].answer));
  const received = await (await fetch(applyUrl, { method: "POST", body: form })).text();
  const confirmation = received.match(/id="confirmation">(.+?)</)[1];
  await call(client, "report_application", { slug, status: "applied", confirmation });

  const page = await openPage(t, await browser(t), site.url);
  await page.goto(await printed(/seeker:\s+(\S+)/));
  await page.goto(`/hiring/waypoint/jobs/${applyUrl.split("/").at(-1)}`);
  await page.getByRole("link", { name }).click();
  await page.getByRole("heading", { name: confirmation }).waitFor();
});

async function fillIn(page) {
  await page.getByLabel("Full name").fill("Imani Castellan");
  await page.getByLabel("Email").fill("imani@example.com");
  await page.getByLabel("Cover letter").fill("Dear Alder");
  await page.getByLabel("Why us?").fill("The team");
}

test("an application outlasts going back, a large file, a lost connection, an edit and two clicks", async (t) => {
  const why = { question: "Why us?", required: true };
  const { site, tool, tab, job_id, careers_url } = await employer(t, { questions: [why] });
  const page = await tab(careers_url);
  const submit = () => page.getByRole("button", { name: "Submit application" }).click();
  const told = (words) => page.getByRole("alert").filter({ hasText: words }).waitFor();
  await fillIn(page);
  await page.getByRole("link", { name: "Jobs at" }).click();
  await page.goBack();
  await page.reload();

  await page.locator("[name=resume]").setInputFiles(file("scan.txt", "a".repeat(12 * 2 ** 20)));
  await told("scan.txt is over 10 MB");
  await page.locator("[name=resume]").setInputFiles(file("cv.txt", RESUME));
  await page.context().setOffline(true);
  await submit();
  await told("cannot be reached");
  await page.context().setOffline(false);
  await tool("save_job", { job_id, questions: [why, { question: "When can you start?", required: true }] });
  await submit();
  await told("“When can you start?” needs an answer");
  await audit(page, "careers-refused");
  await page.getByLabel("When can you start?").fill("In May");
  await tool("save_job", { job_id, questions: [{ question: "Why Alder?", required: true }] });
  await clickTwice(page, "Submit application");
  const reference = await page.locator("#confirmation").textContent();
  await page.reload();
  assert.equal(await page.locator("#confirmation").textContent(), reference);

  const { candidates } = await tool("shortlist", { job_id });
  assert.equal(candidates.length, 1);
  const copy = JSON.parse(await site.run("candidate", "export", candidates[0].candidate_id, "--org", "alder"));
  assert.equal(copy.resume.file_name, "cv.txt");
  const answers = copy.reports[0].applications.flatMap(({ answers }) => answers.map(({ question, answer }) => `${question} ${answer}`));
  assert.deepEqual(answers, ["Cover letter Dear Alder", "Why us? The team", "When can you start? In May"]);
});

test("with or without scripts, a job that closes meanwhile leaves the applicant their words", async (t) => {
  const { chromium, tool, tab, job_id, careers_url } = await employer(t, { questions: [{ question: "Why us?" }] });
  const [scripted, plain] = [await tab(careers_url), await chromium.newPage({ javaScriptEnabled: false })];
  await plain.goto(careers_url);
  for (const page of [scripted, plain]) await fillIn(page);
  await plain.locator("[name=resume]").setInputFiles(file("scan.txt", "a".repeat(12 * 2 ** 20)));
  await plain.getByRole("button", { name: "Submit application" }).click();
  await plain.getByText("The resume is over 10 MB").waitFor();

  await tool("save_job", { job_id, status: "closed" });
  for (const page of [scripted, plain]) {
    await page.getByRole("button", { name: "Submit application" }).click();
    await page.getByRole("alert").filter({ hasText: "no longer accepting" }).waitFor();
  }
  assert.equal(await scripted.getByLabel("Why us?").inputValue(), "The team");
  await plain.getByText("The team").waitFor();
  await tool("save_job", { job_id, published: false });
  await scripted.reload();
  await audit(scripted, "careers-unavailable");
});

test("a quote is confirmed once and an invitation accepted once, from two clicks or two tabs", async (t) => {
  const { site, chromium, tool, tab, job_id } = await employer(t);
  const { candidate_id } = await tool("add_candidate", { job_id, resume_text: RESUME });
  const balance = async () => (await tool("overview", {})).credit_balance;
  const [before, { cost }] = [await balance(), await tool("invite_to_interview", { candidate_id })];
  await tab(await site.run("login", "--user", "noor@example.com"));
  const quote = `/hiring/alder/jobs/${job_id}/candidates/${candidate_id}/invite`;
  const [stale, page] = [await tab(quote), await tab(quote)];
  await clickTwice(page, "Confirm");
  const link = await page.locator(".snippet pre").textContent();
  await stale.getByRole("button", { name: "Confirm" }).click();
  await stale.getByRole("alert").waitFor();
  assert.doesNotMatch(await stale.getByRole("alert").textContent(), /token|Call/);
  await page.goBack();
  await page.getByText("They are invited already").waitFor();
  assert.ok((await fetch(link)).ok);
  assert.equal(await balance(), before - cost);

  await page.goto("/hiring/alder/members");
  await page.getByLabel("Email").fill("sam@example.com");
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByLabel("Role of sam@example.com").waitFor();
  const guest = await chromium.newContext({ baseURL: site.url });
  const tabs = [await guest.newPage(), await guest.newPage()];
  await tabs[0].goto(await site.run("login", "--user", "sam@example.com"));
  for (const one of tabs) await one.goto("/hiring");
  for (const one of tabs) {
    await clickTwice(one, "Accept");
    await one.waitForURL(/\/hiring\/alder/);
  }
  await page.goto("/hiring/alder/activity");
  const accepted = await page.getByRole("listitem").filter({ hasText: "Accepted an invitation" }).allTextContents();
  assert.ok(accepted.length === 1 && accepted[0].includes("sam@example.com"), accepted.join());
});
