// A scratch installation of the real program, and a browser.

import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export const ROOT = resolve(import.meta.dirname, "..");
export const PROGRAM = resolve(process.env.JOBWIRE_BIN ?? join(ROOT, "target/debug/jobwire"));
/** Real postings and resumes, where there are any. */
export const DATA = process.env.JOBWIRE_TEST_DATA;
/** The options of a test that needs them. */
export const NEEDS_DATA = { skip: !DATA && "JOBWIRE_TEST_DATA is not set" };

/**
 * Starts `jobwire serve`, or `demo`, on a free port until the test ends.
 * `settings` are environment variables. `printed` holds its output so far.
 */
export async function start(test, { command = "serve", settings = {} } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "jobwire-"));
  const env = { JOBWIRE_DATA_DIR: join(folder, "data"), JOBWIRE_RATE_LIMIT: "0", TMPDIR: folder, ...settings };
  const server = spawn(PROGRAM, [command], {
    env: { JOBWIRE_LISTEN: "127.0.0.1:0", ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  test.after(async () => {
    server.kill();
    await exited;
    await rm(folder, { recursive: true });
  });
  const printed = [];
  const lines = createInterface(server.stdout).on("line", (line) => printed.push(line));
  await Promise.race([once(lines, "line"), exited]);
  return {
    url: printed[0].match(/http\S+/)[0],
    folder,
    env,
    printed,
    /** The standard output of a command that must succeed. */
    run: async (...args) => (await promisify(execFile)(PROGRAM, args, { env })).stdout.trim(),
  };
}

/** The options that make Playwright use the Chromium on PATH. */
export function chromiumOptions() {
  return {
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  };
}

/** Headless Chromium, until the test ends. */
export async function browser(test) {
  const { chromium } = await import("playwright-core");
  const launched = await chromium.launch(chromiumOptions());
  test.after(() => launched.close());
  return launched;
}

/** A tool's structured result through an official client, which must not be an error. */
export async function call(client, name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(`${name}: ${result.content[0].text}`);
  return result.structuredContent;
}
