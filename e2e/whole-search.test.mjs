// One search from a sync to an offer through the official client, and the same on the site.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

import { ROOT, browser, call, start } from "./support.mjs";

const ROLES = [
  ["Backend Engineer, Payments", "<li>Python and PostgreSQL in production</li><li>REST APIs on AWS</li><li>Haskell</li>"],
  ["Firmware Engineer", "<li>Embedded C and FPGA design</li><li>RTOS</li><li>Python for test rigs</li>"],
  ["Recruiter", "<li>Five years of sourcing</li>"],
];

async function setUp(t) {
  const jobs = ROLES.map(([title, requirements], id) => ({
    id,
    title,
    company_name: "Norvale",
    location: { name: "Chicago, IL" },
    absolute_url: `https://norvale.example.com/jobs/${id}`,
    content: `<h2>Requirements</h2><ul>${requirements}</ul><p>We sponsor visas for this role.</p>`,
  }));
  const board = createServer(({ url }, response) =>
    url.includes("/norvale/") ? response.end(JSON.stringify({ jobs })) : response.writeHead(404).end(),
  ).listen(0, "127.0.0.1");
  await once(board, "listening");
  t.after(() => board.close().closeAllConnections());
  const site = await start(t, { settings: { JOBWIRE_BOARD_URLS: `io=http://127.0.0.1:${board.address().port}/{host}` } });
  await site.run("import", "resume", join(ROOT, "src/demo/imani-castellan.md"));
  const headers = { Authorization: `Bearer ${await site.run("key", "create", "--name", "Laptop")}` };
  const client = new Client({ name: "jobwire-e2e", version: "0" });
  await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", site.url), { requestInit: { headers } }));
  t.after(() => client.close());
  // The client then holds each result to its tool's output schema.
  await client.listTools();
  const page = await (await browser(t)).newPage();
  await page.goto((await site.run("login")).match(/http\S+/)[0]);
  return { site, client, page };
}

test("a whole search, from a sync to a report", async (t) => {
  const { site, client, page } = await setUp(t);
  const change = (name, args) => call(client, name, { ...args, confirm: true });
  const shows = async (path, selector, text) => {
    await page.goto(site.url + path);
    await page.locator(selector).getByText(text).first().waitFor();
  };

  await change("save_search", { name: "Python", q: "python" });
  await site.run("source", "add", "job-boards.greenhouse.io/norvale");
  await site.run("source", "sync");
  const { matches } = await call(client, "get_matches");
  assert.deepEqual(matches.map(({ title }) => title), [ROLES[0][0], ROLES[1][0]]);
  await page.goto(`${site.url}/matches`);
  assert.deepEqual(await page.locator(".list .title").allTextContents(), [ROLES[0][0], ROLES[1][0]]);

  const [{ id: jobId, title, slug }, unwanted] = matches;
  await change("review_matches", { shortlist: [jobId], dismiss: [unwanted.id] });
  await shows("/board", "#saved", title);
  assert.equal((await change("tailor_resume", { jobId })).creditsSpent, 10);
  await shows("/resumes", "main", title);

  await call(client, "add_to_queue", { jobId });
  await change("claim_job", { jobId });
  await shows("/cart", "main", "Laptop is applying");
  await call(client, "get_apply_pack", { jobId });
  await call(client, "report_application", { jobId, status: "applied", confirmation: "N-204" });
  await change("track_job", { jobId, stage: "interview", contact: { name: "Noor Haddad" }, followUpOn: "2020-01-06" });
  assert.equal((await call(client, "agent_briefing")).dueFollowUps, 1);
  assert.equal((await change("prepare_interview", { jobId })).creditsSpent, 10);
  await change("track_job", { jobId, stage: "offer", note: "They answer by Friday." });
  await shows("/board", "#offer", title);
  for (const text of ["N-204", "Noor Haddad", "They answer by Friday."]) await shows(`/board/${slug}`, "main", text);

  const review = await client.getPrompt({ name: "weekly_review" });
  assert.match(review.messages[0].content.text, /save_report/);
  const { report, insights } = await change("save_report", { name: "This week" });
  assert.deepEqual(insights.funnel, { applied: 1, replied: 1, screening: 1, interview: 1, offer: 1 });
  await shows(`/insights?reportId=${report.id}`, "h1", "This week");
  for (const text of ["greenhouse (1 of 1)", "haskell"]) await shows("/insights", ".chart", text);
});

test("what the person does on the site, their agent sees", async (t) => {
  const { site, client, page } = await setUp(t);
  const press = async (name, outcome) => {
    await page.getByRole("button", { name, exact: true }).first().click();
    await page.getByText(outcome).first().waitFor();
  };
  await site.run("source", "add", "job-boards.greenhouse.io/norvale");
  await site.run("source", "sync");

  await page.goto(`${site.url}/matches`);
  await page.getByLabel("Name", { exact: true }).fill("Python");
  await page.locator("[name=q]").fill("python");
  await press("Save search", "Firmware Engineer");
  await page.getByText("Add a wish").click();
  await page.locator("#wish [name=stance]").selectOption("exclude");
  await page.getByLabel("Words or pay").fill("FPGA");
  await press("Add wish", "Mentions FPGA");
  assert.equal((await call(client, "get_matches")).total, 1);
  await press("Short-list", "On your short list");
  await press("Remove Mentions FPGA", "Firmware Engineer");

  await page.goto(`${site.url}/board`);
  await page.getByLabel("Tracker file").setInputFiles(join(ROOT, "tests/fixtures/tracker.xlsx"));
  await page.getByText("This would add 2 jobs").waitFor();
  await press("Import", "Added 2 jobs");
  await page.getByRole("link", { name: "Data Engineer" }).click();
  await page.getByLabel("Note").fill("Bring the portfolio.");
  await press("Add note", "Noted");
  await page.locator("[name=stage]").selectOption("offer");
  await page.getByText("Moved").waitFor();
  const { counts } = await call(client, "get_board");
  assert.deepEqual([counts.saved, counts.offer], [2, 1]);
});
