// The board in a browser: mapping a tracker, undoing a change, and editing a pasted posting.

import assert from "node:assert/strict";
import { test } from "node:test";

import { audit, openPage } from "./pages.mjs";
import { browser, start } from "./support.mjs";

const TRACKER = `Bedrijf;Title;Status;Date applied;Salary
Fennel Health;Data Engineer;Loopt;2025-03-04;90k
Quillon;Analyst;Hired someone else;2025-03-05;
`;

test("a person keeps their board", async (t) => {
  const site = await start(t);
  const page = await openPage(t, await browser(t), site.url);
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const see = (text) => page.getByText(text).first().waitFor();
  await page.goto(await site.run("login"));
  await page.getByRole("link", { name: "Board", exact: true }).first().click();

  await t.test("maps a tracker's unknown column and status, then imports it", async () => {
    await page.getByLabel("Tracker file").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from(TRACKER) });
    await page.getByLabel("Read the column Bedrijf").selectOption("company");
    await page.getByLabel("Stage for Loopt").selectOption("interview");
    await see("This would add 2 jobs (1 interview and 1 rejected)");
    await audit(page, "tracker-preview");
    await press("Import");
    await see("Added 2 jobs (1 interview and 1 rejected)");
  });

  await t.test("sees an old application on its day, and undoes a move", async () => {
    await page.getByRole("link", { name: "Data Engineer" }).click();
    await see("on 2025-03-04, recorded just now");
    await page.locator("[name=stage]").selectOption("offer");
    await press("Undo");
    await see("Undone");
    assert.equal(await page.locator("[name=stage]").inputValue(), "interview");
    await page.getByText("Add a contact").click();
    await page.locator("#contact").getByLabel("Name").fill("Noor Haddad");
    await press("Add contact");
    await see("Change Noor Haddad");
    await audit(page, "board-job");
  });

  await t.test("takes a job off the board, and puts it back", async () => {
    page.once("dialog", (dialog) => dialog.accept());
    await press("Take off the board");
    await press("Put it back");
    await see("Change Noor Haddad");
  });

  await t.test("gives a posting its text, then deletes it", async () => {
    await page.getByRole("link", { name: "Edit posting" }).click();
    await page.getByLabel("The posting's text").fill("You know List<String>.\nWe cannot sponsor visas.");
    await audit(page, "edit-posting");
    await press("Save the posting");
    await page.locator(".prose").getByText("You know List<String>.").waitFor();
    await page.getByRole("link", { name: "Edit", exact: true }).click();
    page.once("dialog", (dialog) => dialog.accept());
    await press("Delete the posting");
    await see("Import your tracker");
    assert.equal(await page.getByRole("link", { name: "Data Engineer" }).count(), 0);
  });
});
