// The planner, used as a player or a designer would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cli, downloaded, drop, headline, PHONE, ROOT, retype, session, texts } from "./harness.js";

const visit = await session();
const ARCHERS = cli("games", "archers");
const firstLine = (...words) => cli(...words).split("\n")[0];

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
  assert.deepEqual((await texts(page, "figure h3")).slice(0, 4), ["What is being built", "Stock", "Income", "Goal"]);

  await page.reload();
  assert.equal(await headline(page), firstLine(...edited));
  assert.equal(await downloaded(page, "#save-rules"), ARCHERS.replace("gold = 30", "gold = 35"));
  const plan = JSON.parse(await downloaded(page, "#result button:text('JSON')"));
  assert.deepEqual(plan.orders, JSON.parse(cli(...edited, "--json")).orders);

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
  await page.selectOption("#game", "cookies");
  await page.waitForSelector("#progress:has-text('bound')");
  await page.click("#run:text('Stop')");
  assert.match(await headline(page), /the best found before/);
  // The second half of a slow double click finds the button already changed.
  await page.dispatchEvent("#run", "click", { detail: 2 });
  await page.check("[value=check]");
  await page.check("[value=plan]");
  assert.match(await headline(page), /the best found before/);
  assert.ok(await page.isHidden("#progress"));
});

test("a dropped file is read in any encoding, and its names stay text", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  const rules = ARCHERS.replace('plural = "archers"', 'label.en = "<u>bow"').replaceAll("\n", "\r\n");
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
  assert.deepEqual(await texts(page, "#result th"), ["时间", "下令"]);
  await page.click(".orders button:text('表格')");
  assert.deepEqual(await texts(page, "#result th"), ["时间", "下令", "金币", "收入", "营地", "兵营", "弓手"]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});

test("a game of frames starts with the list of the command line, and has a table too", async (t) => {
  const page = await visit(t, "#planner");
  await page.selectOption("#game", "protoss");
  await page.waitForSelector(".headline:has-text('zealots')");
  const list = cli("plan", "protoss", "--list");
  assert.deepEqual(await texts(page, ".list td"), list.split("\n").slice(1).join(" ").trim().split(/\s+/));
  assert.equal(await downloaded(page, "#result button:text('TXT')"), list);
  await page.click(".orders button:text('Table')");
  assert.ok((await texts(page, ".figures th")).includes("minerals"));
});

test("a plan of one's own is checked as on the command line, and is kept", async (t) => {
  const page = await visit(t, "#planner");
  await page.check("[value=check]");
  await page.fill("#own-plan", "30 tent, 2 barracks, 10 archer");
  assert.match(await headline(page), /^10 archers by 120h: valid, 14 archers behind the optimum/);
  assert.ok((await texts(page, ".losses td")).length > 0);
  await page.reload();
  assert.match(await headline(page), /^10 archers/);
  await page.fill("#own-plan", "0h 3 tent\n8h 2 barracks");
  await page.waitForSelector(".warning:has-text('line 2'):has-text('690 gold short')");

  await page.selectOption("#game", "protoss");
  await page.check("#by-supply");
  await drop(page, "opening.txt", Buffer.from("6 pylon"));
  await page.waitForSelector(".headline:has-text('Best finish: 4 zealots')");
});

test("a time can be swept, the settings are kept for each game, and a heat map marks its borders", async (t) => {
  const page = await visit(t, "#planner");
  await retype(page, "time = 2", 'time = "16h"');
  // The form offers a range of times only once the edited rules have been checked.
  await headline(page);
  await page.check("[value=sweep]");
  await page.fill("[name=to] >> nth=0", "120");
  await page.fill("[name=step] >> nth=0", "35");
  await page.selectOption("#sweep-form select >> nth=1", "item.barracks.time");
  const ranges = ["item.tent.cost.gold=15..120:35", "item.barracks.time=8h..40h:8h"];
  const expected = firstLine("sweep", ...ranges.flatMap((range) => ["--vary", range]));
  assert.equal(await headline(page), expected);
  assert.equal(await page.inputValue("[name=to] >> nth=1"), "40h");
  // One is the legend's.
  assert.ok((await page.locator("#result .change").count()) > 1);
  await page.selectOption("#game", "apiary");
  await page.waitForSelector("#sweep-form option[value*=hive], #sweep-form option:text('hive')", { state: "attached" });
  await page.selectOption("#game", "archers");
  await page.reload();
  assert.equal(await headline(page), expected);
});

test("charts are drawn again for a new width, and fill it", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  for (const width of [1280, 800, 1600]) {
    await page.setViewportSize({ width, height: 800 });
    await page.waitForFunction(() => {
      const room = document.querySelector(".charts").clientWidth;
      const rows = Map.groupBy(document.querySelectorAll("#result svg"), (svg) => svg.getBoundingClientRect().bottom);
      const drawn = (row) => row.reduce((sum, svg) => sum + svg.viewBox.baseVal.width, 0);
      return [...rows.values()].every((row) => Math.abs(drawn(row) - room) < 3);
    });
    assert.ok((await page.locator("#game").boundingBox()).width > 250);
  }
});

test("a file opens in the view that it is for, wherever it is dropped", async (t) => {
  const page = await visit(t, "#board");
  await page.waitForSelector(".hexes");
  await drop(page, "mine.toml", Buffer.from(ARCHERS));
  assert.equal(await headline(page), "24 archers by 120h: optimal");
  await drop(page, "duel.toml", readFileSync(join(ROOT, "crates/position/src/example.toml")));
  await page.waitForSelector("#board-view:not([hidden])");
  assert.equal(await page.inputValue("#rules"), ARCHERS);
});

test("the help names every key of the schema", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  const keys = (schema) =>
    typeof schema === "object" ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keys)] : [];
  const words = (await texts(page, "#rule-keys :is(h3, dt, dd)")).join(" ").split(/\W+/);
  assert.deepEqual(
    keys(JSON.parse(cli("schema"))).filter((key) => !words.includes(key)),
    [],
  );
});
