// Both official TypeScript clients go from a bare 401, through consent in Chromium, to a tool call,
// a refresh and a disconnection.

import assert from "node:assert/strict";
import { test } from "node:test";

import * as v2 from "@modelcontextprotocol/client";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { agent, assertAccessible, connect } from "./oauth.mjs";
import { browser, call, start } from "./support.mjs";

const PERSON = "noor@example.com";
const v1 = { Client, StreamableHTTPClientTransport, UnauthorizedError };

for (const [version, sdk] of Object.entries({ v1, v2 })) {
  test(`${version} connects, refreshes and is disconnected`, async (t) => {
    const site = await start(t, { settings: { JOBWIRE_SIGNUP: "open" } });
    const chromium = await browser(t);
    const [page, operator] = [await chromium.newPage(), await chromium.newPage()];
    await operator.goto(await site.run("login"));
    const quill = await agent(t);
    const client = await connect(sdk, `${site.url}/api/mcp`, quill, page, async () => {
      await assertAccessible(page);
      await page.getByLabel("Email address").fill(PERSON);
      await page.getByRole("button", { name: "Send me a code" }).click();
      await page.getByLabel("Code").waitFor();
      await assertAccessible(page);
      await operator.goto(`${site.url}/operator`);
      await page.getByLabel("Code").fill((await operator.content()).match(/code is (\d{6})/)[1]);
      await page.getByRole("button", { name: "Sign in" }).click();
      await page.getByRole("heading", { name: "Connect Quill" }).waitFor();
    });
    await call(client, "log_note", { message: "Connected" });

    const before = quill.kept.tokens.refresh_token;
    quill.kept.tokens.access_token = "jbly_oat_lapsed";
    await call(client, "agent_briefing");
    assert.notEqual(quill.kept.tokens.refresh_token, before);

    await page.goto(`${site.url}/agent`);
    page.on("dialog", (dialog) => dialog.accept());
    const disconnect = page.getByRole("button", { name: "Disconnect" });
    await disconnect.click();
    await disconnect.waitFor({ state: "detached" });
    await assert.rejects(call(client, "agent_briefing"), sdk.UnauthorizedError);
    await client.close();
  });
}

test("a recruiter chooses an organisation and unticks a scope", async (t) => {
  const site = await start(t);
  for (const slug of ["alder", "birch"]) await site.run("org", "create", slug, "--admin", PERSON);
  const page = await (await browser(t)).newPage();
  await page.goto(await site.run("login", "--user", PERSON));
  const quill = await agent(t);
  const client = await connect(v2, `${site.url}/api/mcp/hiring`, quill, page, async () => {
    await assertAccessible(page);
    await page.getByRole("link", { name: "birch" }).click();
    await page.getByLabel("Spend credits").uncheck();
  });
  assert.match(quill.kept.tokens.scope, /^hiring:read hiring:write( offline_access)?$/);
  assert.equal(quill.kept.tokens.expires_in, 900);
  await client.listTools();
  await client.close();
});
