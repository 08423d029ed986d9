// A replay, stepped through and reviewed. REPLAYS names the folder with the replay below.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { cli, drop, PHONE, percent, ROOT, session, settled, texts } from "./harness.js";

const GAME = join(process.env.REPLAYS ?? join(ROOT, "../shared/wesnoth/replays"), "1.18-hamlets.gz");
const visit = await session();

const json = (...words) => JSON.parse(cli(...words, "--json"));
const says = (page, text) => page.waitForSelector(`#deed:has-text("${text}")`).then(() => settled(page));
const shownUnits = (page) =>
  page.$$eval("#map .unit", (units) => units.map(({ dataset }) => `${dataset.x},${dataset.y}`).sort());
const unitsAt = (when, side) =>
  json("units", GAME, "--when", when, "--side", side)
    .units.map(({ at }) => String(at))
    .sort();

async function open(test, bytes, ...where) {
  const page = await visit(test, ...where);
  await settled(page);
  assert.ok(await page.isHidden("#timeline"));
  await drop(page, "game.gz", bytes);
  await page.waitForSelector("#timeline:not([hidden])");
  return page;
}

test("a replay is stepped through by action and by turn, through one side's eyes", async (t) => {
  const page = await open(t, readFileSync(GAME));
  await says(page, "Turn 1 of side 1");
  await page.click("#action-on");
  await says(page, "Elvish Scout is recruited at 14,5");
  assert.deepEqual(await shownUnits(page), unitsAt("1:1:1", "1"));

  for (let presses = 0; presses < 12; presses++) await page.keyboard.press("]");
  await says(page, "Turn 7 of side 1");
  assert.deepEqual(await shownUnits(page), unitsAt("7:1", "1"));
  const deaths = json("danger", GAME, "--when", "7:1", "--play", "best").units.map(({ death }) => percent(death));
  assert.deepEqual(await texts(page, "#answer .danger .row > :last-child"), deaths);

  await page.click("#turn-back");
  await says(page, "Turn 6 of side 2");
  assert.deepEqual(await shownUnits(page), unitsAt("6:2", "1"));
  await page.selectOption("#side", "2");
  await page.waitForSelector('#map .unit.own[data-side="2"]');
  assert.deepEqual(await shownUnits(page), unitsAt("6:2", "2"));
});

test("the review leads to each mistake, as its player saw it", async (t) => {
  const page = await open(t, readFileSync(GAME));
  const { mistakes } = json("review", GAME);
  await page.click("#open-review");
  await page.waitForSelector("#review .luck-chart");
  assert.ok(await page.isVisible("#review .standing-chart"));
  assert.ok(mistakes.length > 1);
  assert.equal(await page.locator("#review .mistakes .row").count(), mistakes.length);
  const { turn, side, action } = mistakes[1].when;
  await page.locator("#review .mistakes .row").nth(1).click();
  await page.waitForSelector(`#setting:has-text("turn ${turn} ")`);
  await settled(page);
  assert.deepEqual(await shownUnits(page), unitsAt(`${turn}:${side}:${action}`, String(side)));
  assert.ok((await page.locator("#map .arrows > *").count()) > 0);
});

test("a replay that differs says where, in Chinese on a phone, and shows what came before", async (t) => {
  const text = gunzipSync(readFileSync(GAME)).toString().replace("attacker_lvl=1", "attacker_lvl=9");
  const page = await open(t, Buffer.from(text), "?lang=zh", PHONE);
  await page.fill("#moment", await page.getAttribute("#moment", "max"));
  await page.waitForSelector("#stopped:not([hidden]):has-text('录像记录的是 attacker_lvl=9')");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});
