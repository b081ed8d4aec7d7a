// Holds any page of the site to the same standard.

import assert from "node:assert/strict";
import { join } from "node:path";

import axe from "axe-core";

const WIDE = { width: 1320, height: 860 };
const SIZES = { narrow: { width: 390, height: 800 }, wide: WIDE };
const SCREENSHOTS = process.env.JOBWIRE_SCREENSHOTS;

/** A page with cookies of its own. The test fails if its console shows an error. */
export async function openPage(test, browser, baseURL) {
  const page = await (await browser.newContext({ baseURL, viewport: WIDE })).newPage();
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  test.after(() => assert.deepEqual(errors, []));
  return page;
}

/** At both sizes, and in both themes: nothing serious for axe-core, and no sideways scrolling. */
export async function audit(page, name) {
  await page.waitForLoadState();
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    for (const [size, viewport] of Object.entries(SIZES)) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      const view = `${name}-${size}-${colorScheme}`;
      if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${view}.png`), fullPage: true, caret: "initial" });
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${view} is too wide`);
      // Each size and each theme once: axe is slow.
      if ((size === "wide") === (colorScheme === "light")) assert.deepEqual(await faults(page), [], view);
    }
  }
}

async function faults(page) {
  const options = { resultTypes: ["violations"], preload: false };
  const { violations } = await page.evaluate((options) => globalThis.axe.run(options), options);
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
}
