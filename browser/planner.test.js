// The planner, used as a player or a designer would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cli, drop, headline, PHONE, session, texts } from "./harness.js";

const visit = await session();
const ARCHERS = cli("games", "archers");
const firstLine = (...words) => cli(...words).split("\n")[0];

/** Selects some of the rules and types over it. */
async function retype(page, old, typed) {
  const start = (await page.inputValue("#rules")).indexOf(old);
  await page.focus("#rules");
  await page.$eval("#rules", (input, range) => input.setSelectionRange(...range), [start, start + old.length]);
  await page.keyboard.type(typed);
}

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path(), "utf8");
}

test("an edited rule gives the plan of the command line, survives a reload, and can be downloaded", async (t) => {
  const page = await visit(t, "#planner");
  assert.equal(await headline(page), "24 archers by 120h: optimal");
  await retype(page, "gold = 30", "gold = 35");
  const edited = ["plan", "--set", "item.tent.cost.gold=35"];
  assert.equal(await headline(page), firstLine(...edited));
  const table = await page.$$eval("#result tr", (rows) =>
    rows.map((row) =>
      [...row.cells]
        .map((cell) => cell.textContent)
        .join(" ")
        .trim(),
    ),
  );
  const printed = cli(...edited)
    .replace(/ +/g, " ")
    .split("\n");
  assert.ok(table.length > 10);
  assert.deepEqual(
    table,
    printed.map((line) => line.trim()).filter((line) => /^(time|\d+h) /.test(line)),
  );
  assert.deepEqual((await texts(page, "figure h3")).slice(0, 4), ["What is being built", "Stock", "Income", "Army"]);

  await page.reload();
  assert.equal(await headline(page), firstLine(...edited));
  assert.equal(await downloaded(page, "#save-rules"), ARCHERS.replace("gold = 30", "gold = 35"));
  const plan = JSON.parse(await downloaded(page, "#result button:text('JSON')"));
  assert.deepEqual(plan.orders, JSON.parse(cli(...edited, "--json")).orders);

  page.once("dialog", (dialog) => dialog.accept());
  await page.click("#reset-rules");
  assert.equal(await headline(page), "24 archers by 120h: optimal");
});

test("a mistake is marked at its line until it is mended", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  await retype(page, "cost = { gold = 450", "\ncots = { gold = 450");
  assert.equal(await page.textContent("#lines .wrong"), "cots = { gold = 450 }");
  assert.equal((await texts(page, "#lines div")).join("\n"), await page.inputValue("#rules"));
  await page.click(".mistake:has-text('did you mean `cost`')");
  for (const key of ["Delete", "Delete", "Delete", "Delete", ..."cost"]) await page.keyboard.press(key);
  assert.equal(await headline(page), "24 archers by 120h: optimal");
  assert.equal(await page.locator(".wrong, .mistake").count(), 0);
});

test("fast growth gets a log scale, and a sweep gets a chart", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  await page.check("[value=sweep]");
  await headline(page);
  await page.fill("[name=to] >> nth=0", "60");
  const sweep = ["sweep", "--vary", "item.tent.cost.gold=15..60:5"];
  assert.equal(await headline(page), firstLine(...sweep));
  assert.equal(await page.locator("#result svg circle").count(), 10);
  assert.equal(await downloaded(page, "#result button:text('CSV')"), `\ufeff${cli(...sweep, "--csv")}`);
  await page.check("[value=plan]");
  await retype(page, "120h", "15d");
  await page.waitForSelector("#result:not([inert]) h3:text('Income (log scale)')");
});

test("a long search shows its progress, and Stop gives the best so far", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  await page.selectOption("#time-limit", "600");
  await page.selectOption("#game", "geodes");
  await retype(page, "by = 24", "by = 300");
  await page.waitForResponse((response) => response.request().postData()?.includes('"time_limit"'));
  await page.waitForSelector("#progress:has-text('bound')");
  await page.click("#run:text('Stop')");
  assert.match(await headline(page), /the best found before/);
  assert.ok(await page.isHidden("#progress"));
});

test("a dropped file is read in any encoding, and its names stay text", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  const rules = ARCHERS.replace('label.zh = "弓手"', 'label.en = "<u>bow"').replaceAll("\n", "\r\n");
  await drop(page, "<u>.toml", Buffer.from(`\ufeff${rules}`, "utf16le"));
  await page.waitForSelector(".headline:has-text('24 <u>bow')");
  assert.equal(await page.locator("u").count(), 0);
});

test("on a phone, the language changes to Chinese and the orders are in sight", async (t) => {
  const page = await visit(t, "#planner", PHONE);
  await headline(page);
  await page.click("#language");
  await page.waitForSelector("html:lang(zh)");
  assert.equal(await headline(page), firstLine("plan", "--lang", "zh"));
  assert.deepEqual(await texts(page, "#result th"), ["时间", "下令", "金币", "收入", "营地", "兵营", "弓手"]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});
