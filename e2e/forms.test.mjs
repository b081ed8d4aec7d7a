// Second clicks and stale pages. The first test finds the site's forms by itself, so a new one is
// tried too.

import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import test from "node:test";

import { browser, start } from "./support.mjs";

const BUTTONS = "main form[data-api] button:not([type=button], :disabled)";
const SECOND_CLICK_MILLISECONDS = 180;

/** The demo, with a job at each stage and two tabs of its operator. */
async function twoTabs(t) {
  const site = await start(t, { command: "demo", settings: { JOBWIRE_MEMBER_RATE_LIMIT: "0" } });
  const printed = site.printed.join("\n");
  const headers = { Authorization: `Bearer ${printed.match(/fh_live_\w+/)[0]}`, "Content-Type": "application/json" };
  const call = async (tool, body = {}) => {
    const response = await fetch(`${site.url}/api/v1/${tool}`, { method: "POST", headers, body: JSON.stringify(body) });
    assert.equal(response.status, 200, tool);
    return response.json();
  };
  const { results: jobs } = await call("search_jobs", { sponsor: "all", limit: 8 });
  for (const { id: jobId } of jobs) await call("add_to_queue", { jobId });
  await call("report_application", { jobId: jobs[0].id, status: "applied" });
  await call("save_search", { name: "Engineers", q: "engineer", confirm: true });

  const context = await (await browser(t)).newContext({ baseURL: site.url, viewport: { width: 1320, height: 860 } });
  context.on("dialog", (dialog) => dialog.accept());
  context.on("weberror", (error) => assert.fail(error.error()));
  const [page, other] = [await context.newPage(), await context.newPage()];
  await page.goto(printed.match(/http\S+\/sign-in\/\S+/)[0]);
  const database = new DatabaseSync(globSync(join(site.folder, "**/jobwire.db"))[0], { readOnly: true });
  t.after(() => database.close());
  const changes = () => database.prepare("SELECT count(*) AS n FROM activity WHERE kind <> 'request'").get().n;
  return { site, call, jobs, page, other, changes };
}

async function open(page, path) {
  await page.goto(path);
  await page.locator("main details").evaluateAll((all) => all.forEach((one) => (one.open = true)));
}

/** One page of each kind that links lead to. */
async function crawl(page) {
  const kindOf = (path) => path.replace(/^(\/jobs|\/board|\/tasks)\/[^/]+|[0-9a-f-]{30,}/g, "$1/*");
  const found = new Map([["/", "/"]]);
  for (const path of found.values()) {
    await page.goto(path);
    const links = await page.locator("a[href^='/']").evaluateAll((all) => all.map((link) => link.pathname));
    for (const link of links.filter((link) => !/^\/api\/|\.\w+$/.test(link))) {
      if (!found.has(kindOf(link))) found.set(kindOf(link), link);
    }
  }
  return [...found.values()];
}

/** What each button does and says, without the names of what it does it to. */
const kindsOn = (page) => page.locator(BUTTONS).evaluateAll((buttons) => buttons.map((button) => {
  const words = [...button.childNodes].filter((node) => node instanceof Text).map(({ data }) => data).join("").trim();
  return button.checkVisibility() && `${(button.dataset.api ?? button.form.dataset.api).replace(/[0-9a-f-]{30,}/g, "*")} "${words}"`;
}));

/** Fills in what the button's form requires, and gives the form as the server drew it. */
const fillIn = (button) => button.evaluate(({ form }) => {
  const samples = { email: "noor@example.com", url: "https://example.com/1", number: "3", date: "2026-11-02" };
  for (const field of [...form.elements].filter((field) => field.required && !field.value && field.type !== "file")) {
    field.value = field.options?.[1]?.value ?? samples[field.type] ?? "norvale";
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return form.outerHTML;
});

async function settle(page) {
  await page.locator("[aria-busy]").waitFor({ state: "detached" });
  await page.waitForLoadState();
}

async function clickTwice(page, button) {
  await button.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await button.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await page.waitForTimeout(SECOND_CLICK_MILLISECONDS);
  await page.mouse.click(x + width / 2, y + height / 2);
  await settle(page);
}

test("every form acts once for two clicks, and not at all from a page that it made stale", async (t) => {
  const { page, other, changes } = await twoTabs(t);
  const paths = await crawl(page);
  const tally = { tried: 0, changed: 0, refused: 0 };
  // What asks first destroys what other pages need, so it comes last, and the deepest page first.
  for (const asksFirst of [false, true]) {
    for (const path of asksFirst ? paths.toReversed() : paths) {
      await open(page, path);
      for (const kind of new Set((await kindsOn(page)).filter(Boolean))) {
        const at = (await kindsOn(page)).indexOf(kind);
        if (at < 0 || kind.startsWith("DELETE /api/account ")) continue;
        const [button, twin] = [page, other].map((tab) => tab.locator(BUTTONS).nth(at));
        if ((await button.evaluate((it) => "confirm" in { ...it.form.dataset, ...it.dataset })) !== asksFirst) continue;
        await open(other, path);
        const [drawn, before] = [await fillIn(twin), changes()];
        await fillIn(button);
        await clickTwice(page, button);
        const after = changes();
        assert.ok(after <= before + 1, `${path}: ${kind} acted twice`);

        await open(page, path);
        const isStale = after > before && !(await page.content()).includes(drawn);
        await twin.click();
        await settle(other);
        if (isStale) assert.equal(changes(), after, `${path}: ${kind} acted from a stale page`);
        tally.tried += 1;
        tally.changed += after - before;
        tally.refused += isStale;
        await open(page, path);
      }
    }
  }
  t.diagnostic(`${paths.length} pages: ${JSON.stringify(tally)}`);
  assert.ok(tally.changed >= 25 && tally.refused >= 15, JSON.stringify(tally));
});

test("a stale tab keeps what was typed, and saves it on the second try", async (t) => {
  const { page, other, call } = await twoTabs(t);
  for (const tab of [page, other]) await tab.goto("/profile");
  await page.getByRole("textbox", { name: "Countries" }).fill("Germany");
  await page.getByRole("button", { name: "Save preferences" }).click();
  await page.getByText("Preferences saved").waitFor();

  await other.getByLabel("Words that you want").fill("payments");
  await other.getByRole("button", { name: "Save preferences" }).click();
  await other.getByRole("alert").getByText("out of date").waitFor();
  assert.equal(await other.getByRole("textbox", { name: "Countries" }).inputValue(), "Germany");
  await other.getByLabel("Words that you want").press("Enter");
  await other.getByText("Preferences saved").waitFor();
  const { countries, keywords } = (await call("agent_briefing")).preferences;
  assert.deepEqual([countries, keywords], [["DE"], ["payments"]]);
});

test("arrow keys pass through a stage menu, and Enter saves once", async (t) => {
  const { page, jobs, changes } = await twoTabs(t);
  await page.goto(`/board/${jobs[0].slug}`);
  const [menu, before] = [page.locator("form[data-auto] select"), changes()];
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await menu.press(key);
  await page.getByRole("status").getByText("Moved").waitFor();
  assert.equal(changes(), before + 1);
});

test("the tailoring form shows the options of its draft, and names a faulty field by its label", async (t) => {
  const { page, jobs } = await twoTabs(t);
  await page.goto(`/jobs/${jobs[1].slug}/resume`);
  await page.getByLabel("Bring forward").fill("x".repeat(900));
  await page.getByRole("button", { name: "Tailor my resume" }).click();
  await page.getByRole("alert").getByText(/^“Bring forward” takes \d+ characters at most\.$/).waitFor();
  await page.getByLabel("Bring forward").fill("Python");
  await page.getByLabel("Most bullets").fill("3");
  await page.getByRole("button", { name: "Tailor my resume" }).click();
  await page.getByText("What changed").waitFor();
  await page.reload();
  assert.equal(await page.getByLabel("Bring forward").inputValue(), "Python");
  assert.equal(await page.getByLabel("Most bullets").inputValue(), "3");
});

test("a key's secret leaves the screen when it is revoked", async (t) => {
  const { page } = await twoTabs(t);
  await page.goto("/agent");
  await page.getByRole("button", { name: "Make a key" }).click();
  const secret = await page.locator("#made:visible [data-field=secret]").textContent();
  await page.getByRole("button", { name: "Revoke Claude Code" }).click();
  await page.getByRole("status").getByText("Revoked").waitFor();
  assert.ok(!(await page.content()).includes(secret));
});
