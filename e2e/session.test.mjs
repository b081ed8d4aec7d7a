// A session on a local address, which must reach no other server on the machine.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

import { chromium } from "playwright-core";

import { openPage } from "./pages.mjs";
import { browser, chromiumOptions, start } from "./support.mjs";

const isOperator = (page) => page.getByRole("heading", { name: "Operator", exact: true }).waitFor();

/** Another local server, which keeps the headers that it gets and serves `html`. */
async function neighbour(t, html = "") {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.headers);
    response.writeHead(200, { "Content-Type": "text/html" }).end(html);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

test("another local server gets no session, and can only link to the site", async (t) => {
  const site = await start(t);
  const page = await (await (await browser(t)).newContext({ baseURL: site.url })).newPage();
  const other = await neighbour(t, `<a href="${site.url}/operator">Open</a>
    <form method="post" action="${site.url}/sign-out"><button>Forge</button></form>`);
  await page.goto(await site.run("login"));
  await page.goto(other.url);
  assert.ok(other.seen.length > 0);
  for (const headers of other.seen) assert.doesNotMatch(JSON.stringify(headers), /jobwire/i);
  assert.deepEqual(await page.context().cookies(), []);

  const [forged] = await Promise.all([page.waitForResponse(/sign-out/), page.getByText("Forge").click()]);
  assert.equal(forged.status(), 403);
  await page.goto(other.url);
  await page.getByText("Open").click();
  await isOperator(page);

  await (await page.context().newCDPSession(page)).send("Page.reload", { ignoreCache: true });
  await page.waitForResponse((response) => response.url().endsWith("/operator") && response.ok());
  await isOperator(page);
  await page.goto("/settings");
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByText("You can look around").waitFor();
});

test("a session that is in a cookie leaves it on the next visit", async (t) => {
  const site = await start(t);
  const page = await openPage(t, await browser(t), site.url);
  await page.request.get(await site.run("login"));
  assert.equal((await page.context().cookies()).length, 1);
  await page.goto("/");
  while ((await page.context().cookies()).length > 0) await page.waitForTimeout(50);
  await page.goto("/operator");
  await isOperator(page);
});

test("the first page after a restart of the browser is signed in", async (t) => {
  const site = await start(t);
  const profile = await mkdtemp(join(tmpdir(), "jobwire-browser-"));
  t.after(() => rm(profile, { recursive: true, maxRetries: 5 }));
  const visit = async (address, check) => {
    const context = await chromium.launchPersistentContext(profile, chromiumOptions());
    const page = await context.newPage();
    await check(page, await page.goto(address)).finally(() => context.close());
  };
  await visit(await site.run("login"), (page) => page.getByRole("link", { name: "Operator" }).waitFor());
  await visit(`${site.url}/operator`, async (_, response) => assert.equal(response.status(), 200));
});

test("a browser without scripts is told the risk, and may choose a cookie", async (t) => {
  const site = await start(t);
  const page = await (await (await browser(t)).newContext({ baseURL: site.url, javaScriptEnabled: false })).newPage();
  await page.goto(await site.run("login"));
  await page.getByRole("button", { name: "Sign in with a cookie anyway" }).click();
  await page.getByRole("link", { name: "Operator" }).click();
  await isOperator(page);
});
