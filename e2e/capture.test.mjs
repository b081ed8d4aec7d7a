// The extension, as the site hands it out, saves loopback pages in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";

import { browser, chromiumOptions, start } from "./support.mjs";

const MARKUP = {
  "@type": "JobPosting",
  title: "Infirmière de nuit",
  hiringOrganization: { name: "Harlow Clinic" },
  description: "<p>We are unable to sponsor visas.</p>",
};
const PAGES = {
  "/marked-up": `<script type="application/ld+json">${JSON.stringify(MARKUP)}</script><h1>Careers</h1>`,
  "/plain": "<nav>Your inbox</nav><main><h1>Baker</h1><p>Visa sponsorship is available.</p></main>",
};

async function employer(t) {
  const server = createServer((request, response) => {
    response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(PAGES[request.url]);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Loads the extension in `folder`, and gives a way to open its popup over a page. */
async function install(t, folder) {
  const { executablePath, args } = chromiumOptions();
  const context = await chromium.launchPersistentContext("", {
    executablePath,
    args: [...args, `--load-extension=${folder}`],
    ignoreDefaultArgs: ["--disable-extensions"],
  });
  t.after(() => context.close());
  const [tab, popup] = [await context.newPage(), await context.newPage()];
  await tab.goto("chrome://extensions");
  const id = await tab.locator("extensions-item", { hasText: "Save to Jobwire" }).getAttribute("id");
  return async (address) => {
    await tab.goto(address);
    await tab.bringToFront();
    await popup.goto(`chrome-extension://${id}/popup.html`);
    return popup;
  };
}

test("the extension saves a page from its JobPosting data, or else from its text", async (t) => {
  const [site, careers] = await Promise.all([start(t), employer(t)]);
  const page = await (await browser(t)).newPage();
  await page.goto(await site.run("login"));
  await page.goto(`${site.url}/capture`);
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download the extension" }).click();
  const folder = join(site.folder, "extension");
  execFileSync("python3", ["-m", "zipfile", "-e", await (await downloading).path(), folder]);
  await page.getByRole("button", { name: "Make a key" }).click();
  const key = await page.getByText("fh_live_").innerText();

  const openOver = await install(t, folder);
  const popup = await openOver(`${careers}/marked-up`);
  const press = (name) => popup.getByRole("button", { name }).click();
  const connect = (secret) => popup.getByLabel("Key").fill(secret).then(() => press("Connect"));
  await connect("fh_live_mistyped");
  await press("Save this posting");
  await popup.getByText("The key is missing, expired or revoked").waitFor();
  await connect(key);
  await press("Save this posting");
  await popup.getByText("Saved Infirmière de nuit at Harlow Clinic.").waitFor();

  await openOver(`${careers}/plain`);
  await popup.getByLabel("Company").fill("Quillon Foods");
  await press("Save this posting");
  await page.goto(await popup.getByRole("link", { name: "Open it" }).getAttribute("href"));
  const shown = await page.locator("main").innerText();
  assert.match(shown, /Baker[^]*Quillon Foods[^]*Visa sponsorship is available/);
  assert.doesNotMatch(shown, /Your inbox/);
});
