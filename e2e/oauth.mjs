// Connects an official client through OAuth, with Chromium as the person's browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";

import * as v2 from "@modelcontextprotocol/client";
import axe from "axe-core";

const IDENTITY = { name: "jobwire-e2e", version: "0" };

/** An agent on this machine: where it listens for its code, and what it remembers. */
export async function agent(t) {
  const server = createServer((_, response) => response.end("Connected")).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  const redirectUrl = `http://127.0.0.1:${server.address().port}/callback`;
  const kept = {};
  return {
    kept,
    redirectUrl,
    clientMetadata: { client_name: "Quill", redirect_uris: [redirectUrl] },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => (kept.discovery = state),
    redirectToAuthorization: (url) => (kept.consentUrl = url.href),
    invalidateCredentials: (part) => delete kept[part],
  };
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  assert.deepEqual(violations.map(({ id }) => id), [], page.url());
}

/** Connects an agent, with `consent` playing the person from the authorization page on. */
export async function connect(sdk, endpoint, authProvider, page, consent) {
  const transport = () => new sdk.StreamableHTTPClientTransport(new URL(endpoint), { authProvider });
  const first = transport();
  await assert.rejects(new sdk.Client(IDENTITY).connect(first), sdk.UnauthorizedError);
  await page.goto(authProvider.kept.consentUrl);
  await consent();
  await assertAccessible(page);
  await page.getByRole("button", { name: "Allow" }).click();
  await page.waitForURL(`${authProvider.redirectUrl}?**`);
  const answer = new URL(page.url()).searchParams;
  await first.finishAuth(sdk !== v2 ? answer.get("code") : answer);
  const client = new sdk.Client(IDENTITY);
  await client.connect(transport());
  return client;
}
