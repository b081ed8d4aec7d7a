// The official conformance scenarios that need no fixture tools. They need Node 22.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { start } from "./support.mjs";

const LISTS = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const SEEKER_SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", ...LISTS],
  "2026-07-28": [
    ...LISTS,
    "caching",
    "http-header-validation",
    "sep-2164-resource-not-found",
    "server-sse-multiple-streams",
    "server-stateless",
  ],
};
// These call tools that only the suite's own example server has.
const NEED_FIXTURES = [
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
  "sep-2575-server-no-log-without-loglevel",
];

const require = createRequire(import.meta.url);
const manifest = require.resolve("@modelcontextprotocol/conformance/package.json");
const SUITE = join(dirname(manifest), require(manifest).bin.conformance);

/** Reads each check, because the suite's exit code hides warnings and scenarios that test nothing. */
async function conforms(t, site, url, scenarios) {
  for (const [version, names] of Object.entries(scenarios)) {
    for (const name of names) {
      await t.test(`${name} at ${version}`, () => {
        const output = join(site.folder, `${name}-${version}`);
        const flags = ["--url", url, "--scenario", name, "--spec-version", version, "-o", output];
        // An extension's scenario belongs to no version, and is skipped unless it is forced.
        spawnSync(process.execPath, [SUITE, "server", ...flags, "--force"]);
        const checks = JSON.parse(readFileSync(join(output, readdirSync(output)[0], "checks.json")));
        const faults = checks.filter(({ status }) => ["FAILURE", "WARNING"].includes(status));
        assert.deepEqual(faults.filter(({ id }) => !NEED_FIXTURES.includes(id)), []);
        assert.ok(checks.some(({ status }) => status === "SUCCESS"));
      });
    }
  }
}

test("the seeker's endpoint conforms", async (t) => {
  const site = await start(t);
  await conforms(t, site, await site.run("key", "create", "--url"), SEEKER_SCENARIOS);
});

test("the hiring endpoint conforms, with its skill", async (t) => {
  const site = await start(t);
  await site.run("org", "create", "acme", "--admin", "admin@example.com");
  await conforms(t, site, await site.run("key", "create", "--url", "--org", "acme"), {
    "2025-11-25": LISTS,
    "2026-07-28": [...LISTS, "caching", "sep-2640-skills-enumeration", "sep-2640-skills-manifest"],
  });
});
