// An official client collects from boards that misbehave, and the person watches on /tasks.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { z } from "zod";

import { browser, call, start } from "./support.mjs";

const ORDER = {
  productId: "job-search",
  input: {
    boards: [
      "job-boards.greenhouse.io/quick",
      "job-boards.greenhouse.io/slow",
      "jobs.lever.co/busy",
      "jobs.ashbyhq.com/broken",
    ],
    q: "backend",
    places: ["Berlin"],
    maxResults: 20,
  },
};

function greenhouse(company) {
  const roles = [
    ["Backend Engineer", "Berlin, Germany"],
    ["Senior Backend Engineer, Payments", "Berlin"],
    ["Backend Engineer", "Austin, TX"],
    ["Recruiter", "Berlin"],
  ];
  const jobs = roles.map(([title, name], id) => ({
    id,
    title,
    company_name: company,
    location: { name },
    absolute_url: `https://${company.toLowerCase()}.example.com/jobs/${id}`,
    content: `${company} sponsors visas for this role.`,
  }));
  return JSON.stringify({ jobs });
}

/** A server and its boards. The slow one answers only after `release()`. */
async function setUp(t, { mode = "auto", extensions } = {}) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const boards = createServer(async ({ url }, response) => {
    if (url.includes("/quick/")) response.end(greenhouse("Norvale"));
    else if (url.includes("/slow/")) response.end(await released.then(() => greenhouse("Tidewrack")));
    else if (url.includes("/busy")) response.writeHead(429, { "Retry-After": "600" }).end();
    else if (url.includes("/broken")) response.end('{"jobs": [{"id"');
    else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  await once(boards, "listening");
  t.after(() => boards.close().closeAllConnections());
  const here = (domain) => `${domain}=http://127.0.0.1:${boards.address().port}/{host}`;
  const settings = { JOBWIRE_BOARD_URLS: ["io", "co", "com"].map(here).join(), JOBWIRE_PRICE_COLLECTION: "2" };
  const site = await start(t, { settings });
  const headers = { Authorization: `Bearer ${await site.run("key", "create", "--name", "Laptop agent")}` };
  const client = new Client({ name: "jobwire-e2e", version: "0" }, { versionNegotiation: { mode }, extensions });
  await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", site.url), { requestInit: { headers } }));
  t.after(() => client.close());
  // The client then holds each result to its tool's output schema.
  await client.listTools();
  return { site, client, headers, release };
}

async function priced(client) {
  const { commandKey, pricingVersion } = await call(client, "collect_estimate", ORDER);
  return { ...ORDER, commandKey, expectedPricingVersion: pricingVersion };
}

async function poll(client, taskId, isReady) {
  for (;;) {
    const report = await call(client, "collect_get_task", { taskId });
    if (isReady(report.task)) return report;
    await sleep(100);
  }
}

for (const mode of ["legacy", "auto"]) {
  test(`estimate, create, poll and queue (${mode})`, { timeout: 60_000 }, async (t) => {
    const { site, client, headers, release } = await setUp(t, { mode });
    const order = await priced(client);
    const { taskId } = (await call(client, "collect_search_jobs", order)).task;
    const midway = await poll(client, taskId, (task) => task.sourcesDone === 3);
    assert.deepEqual([midway.task.status, midway.results.length], ["running", 2]);
    assert.equal((await call(client, "collect_get_usage")).balance.reserved, 40);

    release();
    const { task, sources, results } = await poll(client, taskId, ({ status }) => status !== "running");
    assert.deepEqual([task.status, task.resultCount, task.chargedCredits], ["partial", 4, 8]);
    assert.deepEqual(sources.map(({ outcome }) => outcome), ["ok", "ok", "blocked", "failed"]);
    assert.match(sources[2].reason, /asks for a pause/);
    assert.match(sources[3].reason, /not valid JSON/);
    assert.equal((await call(client, "add_to_queue", { jobId: results[0].jobId })).status, "queued");

    const retry = await fetch(new URL("/api/v1/collect_search_jobs", site.url), {
      method: "POST",
      headers: { ...headers, "Content-Type": "application/json" },
      body: JSON.stringify(order),
    });
    assert.deepEqual((await retry.json()).task, task);
    const { balance } = await call(client, "collect_get_usage");
    assert.deepEqual([balance.available, balance.reserved], [9_992, 0]);
  });
}

test("a client with the tasks extension gets a task, then its result", { timeout: 60_000 }, async (t) => {
  const tasks = { id: "io.modelcontextprotocol/tasks", setup: (own) => own.acceptResultType("tools/call", "task") };
  const { client, release } = await setUp(t, { extensions: [tasks] });
  const Task = z.looseObject({ taskId: z.string(), status: z.string(), pollIntervalMs: z.number() });
  const params = { name: "collect_search_jobs", arguments: await priced(client) };
  let task = await client.request({ method: "tools/call", params }, Task);
  assert.equal(task.status, "working");
  release();
  while (task.status === "working") {
    await sleep(task.pollIntervalMs);
    task = await client.request({ method: "tasks/get", params: { taskId: task.taskId } }, Task);
  }
  assert.deepEqual([task.status, task.result.structuredContent.results.length], ["completed", 4]);
});

test("the page follows a task, cancels another and sets a budget", { timeout: 120_000 }, async (t) => {
  const { site, client, release } = await setUp(t);
  const page = await (await browser(t)).newPage();
  await page.request.get((await site.run("login")).match(/http\S+/)[0]);
  await call(client, "collect_search_jobs", await priced(client));
  await page.goto(`${site.url}/tasks`);
  await page.getByText("3 of 4 sources done").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByText("4 credits charged").waitFor();

  await call(client, "collect_search_jobs", await priced(client));
  await page.reload();
  await page.getByText("40 credits reserved").waitFor();
  release();
  await page.getByText("8 credits charged").waitFor();
  await page.getByText("9,988").waitFor();

  const budgets = page.getByRole("form", { name: /Laptop agent/ });
  await budgets.getByLabel("A task").fill("39");
  await budgets.getByRole("button").click();
  await page.getByText("Saved").waitFor();
  assert.equal((await call(client, "collect_estimate", ORDER)).affordable, false);

  await page.getByRole("link", { name: "backend in Berlin" }).first().click();
  await page.getByRole("button", { name: /Queue Senior Backend Engineer/ }).first().click();
  await page.getByText("It is in your queue").waitFor();
  assert.equal((await call(client, "list_queue")).counts.queued, 1);
});
