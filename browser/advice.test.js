// The advice for a turn, tried step by step. CORPUS names a folder with the save below.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cli, drop, PHONE, percent, ROOT, session, settled, texts } from "./harness.js";

const LAKE = join(process.env.CORPUS ?? join(ROOT, "../shared/wesnoth/corpus-1.18"), "2p-fallenstar-lake.gz");
const visit = await session();

async function advise(page) {
  await settled(page);
  await page.click("#advise");
  await page.waitForSelector(".advice");
  await settled(page);
}

/** Tries the next step, and gives the number that are being tried by then. */
async function tryNext(page) {
  const count = (await page.locator("#move-list li").count()) + 1;
  await page.locator(".advice .whatif button").first().click();
  await page.waitForSelector(`#move-list li:nth-child(${count})`);
  await settled(page);
  return count;
}

test("the advice is that of the command line, and is planned again after a fight", async (t) => {
  const page = await visit(t);
  await advise(page);
  const { steps } = JSON.parse(cli("advise", "--json"));
  const lines = await texts(page, ".advice li > small");
  assert.equal(lines.length, steps.length);
  const attacks = steps.flatMap((step, index) => (step.do === "attack" ? [index] : []));
  assert.ok(attacks.length > 0);
  for (const index of attacks) assert.ok(lines[index].includes(`${percent(steps[index].risk)} to die in the fight`));
  assert.deepEqual(
    await texts(page, "#map .order text"),
    attacks.map((index) => String(index + 1)),
  );

  for (let index = 0; index <= attacks[0]; index++) await tryNext(page);
  assert.equal(await page.locator(".advice .done").count(), 0);
  assert.notDeepEqual(await texts(page, ".advice li > small"), lines);
  await page.click("#undo-all");
  await page.waitForSelector("#moves", { state: "hidden" });
  await settled(page);
  assert.deepEqual(await texts(page, ".advice li > small"), lines);

  await page.selectOption("#side", "2");
  await page.waitForSelector('#answer .warning:has-text("side 2 is not to move")');
});

test("a save's whole turn can be tried to its end, in Chinese on a phone", async (t) => {
  const page = await visit(t, "?lang=zh", PHONE);
  await settled(page);
  await drop(page, "lake.gz", readFileSync(LAKE));
  await page.waitForSelector('#setting:has-text("lake.gz")');
  await advise(page);
  assert.match(await page.textContent(".advice"), /不是证明.*有迷雾/);
  while (await page.isHidden(".advice .over")) assert.ok((await tryNext(page)) < 60);
  assert.ok((await page.locator(".advice .done").count()) > 0);
  assert.ok(await page.isHidden("#notice"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});
