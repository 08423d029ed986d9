// The planner's games: none of the reader's work is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cli, headline, retype, session, texts } from "./harness.js";

const visit = await session();
const ARCHERS = cli("games", "archers");
const rules = (page) => page.inputValue("#rules");
const ownGames = (page) => texts(page, "#game optgroup[label='Your games'] option");

async function secondTab(page) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await headline(other);
  return other;
}

test("edits in two tabs add up", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  const other = await secondTab(page);
  await retype(page, "gold = 30", "gold = 35");
  await other.waitForFunction(() => document.querySelector("#rules").value.includes("gold = 35"));
  await retype(other, "gold = 450", "gold = 400");
  const both = ARCHERS.replace("gold = 30", "gold = 35").replace("gold = 450", "gold = 400");
  await page.waitForFunction((text) => document.querySelector("#rules").value === text, both);
  await page.reload();
  await headline(page);
  assert.equal(await rules(page), both);
});

test("an edit that a tab never heard of is kept beside its own", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  // A page gets no event for what is stored from within it.
  await page.evaluate(() => localStorage.setItem("warcouncil.rules", JSON.stringify({ archers: "# unheard" })));
  await retype(page, "gold = 30", "gold = 35");
  await page.selectOption("#game", "file:archers-other-tab.toml");
  assert.equal(await rules(page), "# unheard");
});

test("a designer keeps several games of their own, from a template", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  await page.click("#new-game");
  await page.waitForSelector(".headline:has-text('3 soldier by'):has-text('optimal')");
  await retype(page, "soldier = 3", "soldier = 2");
  page.once("dialog", (dialog) => dialog.accept("duel"));
  await page.click("#rename-game");
  await page.click("#new-game");
  await page.reload();
  await headline(page);
  assert.deepEqual(await ownGames(page), ["duel.toml", "my-game.toml"]);
  await page.selectOption("#game", "file:duel.toml");
  assert.match(await rules(page), /soldier = 2/);
  await page.selectOption("#game", "archers");
  assert.equal(await rules(page), ARCHERS);
});

test("Reset and Delete can be undone, also after a reload and over newer edits", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  await retype(page, "gold = 30", "gold = 35");
  await page.click("#reset-rules");
  assert.equal(await rules(page), ARCHERS);
  await page.click("#undo-reset");
  assert.match(await rules(page), /gold = 35/);
  await page.click("#reset-rules");
  await page.reload();
  await headline(page);
  await retype(page, "gold = 30", "gold = 40");
  await page.selectOption("#game", "#0");
  assert.match(await rules(page), /gold = 35/);
  await page.click("#reset-rules:text('Delete')");
  assert.match(await rules(page), /gold = 40/);
  await page.click("#undo-reset");
  assert.deepEqual(await ownGames(page), ["archers.toml"]);
});

test("all that release 0.1 kept in the browser opens", async (t) => {
  const page = await visit(t, "#board");
  await page.waitForSelector(".hexes");
  const [edited, own] = [ARCHERS.replace("gold = 30", "gold = 35"), ARCHERS.replace("gold = 30", "gold = 40")];
  const range = { path: "item.tent.cost.gold", from: "20", to: "40", step: "10" };
  const kept = {
    rules: { archers: edited, "file:mine.toml": own },
    planner: { game: "file:mine.toml", task: "sweep", seconds: "5" },
    sweep: { game: "file:mine.toml", ranges: [range, { path: "", from: "", to: "", step: "" }] },
  };
  await page.evaluate((kept) => {
    for (const [name, value] of Object.entries(kept)) localStorage.setItem(`warcouncil.${name}`, JSON.stringify(value));
    location.hash = "planner";
  }, kept);
  assert.match(await headline(page), /^3 variants/);
  assert.deepEqual([await rules(page), await page.inputValue("#time-limit")], [own, "5"]);
  await page.selectOption("#game", "archers");
  assert.equal(await rules(page), edited);
});
