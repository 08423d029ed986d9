// The board, used as a player would. CORPUS names a folder with the saves below.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { cli, clickHex, drop, middleOf, PHONE, percent, pointAt, ROOT, session, settled, texts } from "./harness.js";

const CORPUS = process.env.CORPUS ?? join(ROOT, "../shared/wesnoth/corpus-1.18");
const LAKE = join(CORPUS, "2p-fallenstar-lake.gz");
const EXAMPLE = readFileSync(join(ROOT, "crates/position/src/example.toml"), "utf8");

const saves = mkdtempSync(join(tmpdir(), "warcouncil-"));
after(() => rmSync(saves, { recursive: true }));
const visit = await session("--saves", saves);

const play = (command) => (["kill", "danger"].includes(command) ? ["--play", "best"] : []);
const json = (...words) => JSON.parse(cli(...words, ...play(words[0]), "--json"));
const shows = (page, name) => page.waitForSelector(`#setting:has-text("${name}")`).then(() => settled(page));

/** The rows of a list, as [hex, chance]. */
const rows = (page, list) =>
  page.$$eval(`#answer .${list} .row`, (rows) => rows.map((row) => [row.dataset.at, row.lastChild.textContent]));
const deaths = (found) => found.map(({ at, death }) => [String(at), percent(death)]);

async function assertAttacks(page, { attacks, way }) {
  assert.ok(attacks.length > 1);
  const numbers = attacks.map((_, index) => String(index + 1));
  const running = attacks.map(({ chance }) => percent(chance));
  if (way) assert.ok((await page.locator(".way li").count()) > 1);
  else assert.deepEqual(await texts(page, "#map .order text"), numbers);
  assert.deepEqual(await texts(page, ".attacks .running"), running);
}

test("a save's danger, kill and what-if figures are those of the command line", async (t) => {
  const page = await visit(t);
  await shows(page, "Xu Huang");
  await drop(page, "lake.gz", readFileSync(LAKE));
  await shows(page, "Fallenstar Lake");
  const standing = deaths(json("danger", LAKE).units);
  assert.deepEqual(await rows(page, "danger"), standing);
  const { units } = json("units", LAKE);
  await page.waitForFunction((count) => document.querySelectorAll(".unit image[href]").length === count, units.length);
  assert.ok((await page.locator(".hex.fog").count()) > 100);

  await clickHex(page, [24, 6]);
  const { hexes } = json("danger", LAKE, "--unit", "24,6");
  assert.deepEqual(await rows(page, "hexes"), deaths(hexes));
  assert.equal(await page.locator("#map .tile").count(), hexes.length);
  const exposed = hexes.find(({ at }) => String(at) === "22,6");
  await pointAt(page, exposed.at);
  assert.equal(await page.textContent(".verdict .chip"), percent(exposed.death));
  await assertAttacks(page, exposed);

  await clickHex(page, [22, 6]);
  const moved = deaths(json("danger", LAKE, "--move", "24,6:22,6").units);
  assert.notDeepEqual(moved, standing);
  assert.deepEqual(await rows(page, "danger"), moved);
  assert.equal(await page.textContent('.row[data-at="22,6"] .before'), `${new Map(standing).get("24,6")} →`);

  await clickHex(page, [23, 7]);
  const kill = json("kill", LAKE, "--move", "24,6:22,6", "--target", "23,7");
  assert.equal(await page.textContent(".verdict .chip"), percent(kill.chance));
  await assertAttacks(page, kill);
  assert.ok((await texts(page, ".hp-chart .bar:last-child text")).includes(percent(kill.chance)));

  await page.reload();
  await shows(page, "Fallenstar Lake");
  assert.equal(await page.textContent(".verdict .chip"), percent(kill.chance));
  await page.click("#undo");
  await settled(page);
  assert.deepEqual(await rows(page, "danger"), standing);
});

test("a unit can be supposed wounded or present, and an attack to have gone one way", async (t) => {
  const page = await visit(t);
  await shows(page, "Xu Huang");
  const suppose = async (hex, form, fields) => {
    await clickHex(page, hex);
    await page.click(`${form} summary`);
    for (const [name, value] of Object.entries(fields)) await page.fill(`[name=${name}]`, value);
    await page.click(`${form} form button`);
    await page.waitForSelector("#answer .danger .row");
    await settled(page);
  };
  await suppose([7, 7], ".whatif", { hp: "3" });
  assert.deepEqual(await rows(page, "danger"), deaths(json("danger", "--assume", "7,7:hp=3").units));
  await suppose([7, 4], ".whatif", { type: "axeman" });
  await page.click("#undo");
  await settled(page);
  await suppose([7, 3], ".whatif.attack", {});
  assert.match(await page.textContent("#move-list"), /7,7: 3 hp.*attacks 7,3/);
});

test("each layer shows its own figure, with a legend", async (t) => {
  const page = await visit(t);
  await shows(page, "Xu Huang");
  const { threat, support } = json("threat", "--hex", "7,4");
  const guess = json("threat", "--hex", "7,4", "--assign", "greedy", "--as-saved");
  for (const [layer, figure] of Object.entries({ threat, support, balance: support - threat, ai: guess.threat })) {
    await page.check(`[value=${layer}]`);
    await settled(page);
    assert.equal(await page.getAttribute('.tile[data-x="7"][data-y="4"]', "data-figure"), `${Math.round(figure)}`);
    assert.equal(await page.locator("#scale rect").count(), 6);
  }
  await clickHex(page, [7, 4]);
  assert.deepEqual(await texts(page, ".power h2 b"), [guess.threat.toFixed(1), guess.support.toFixed(1)]);
  assert.match(await page.textContent("#legend"), /own.*enemy.*village/);
});

test("the keyboard alone chooses a unit, tries a move, finds a kill and undoes", async (t) => {
  const page = await visit(t);
  await shows(page, "Xu Huang");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key).then(() => settled(page));
  };
  await press("n", "ArrowDown");
  assert.match(await page.textContent("#pointed"), /^5,7 .*Yu Jin/);
  await press("ArrowDown", "Enter");
  assert.match(await page.textContent("#move-list"), /Cao Ren.*5,6 → 5,8/);
  await press("e");
  const kill = json("kill", "--move", "5,6:5,8", "--target", "2,3");
  assert.equal(await page.textContent(".verdict .chip"), percent(kill.chance));
  await press("Escape", "u", "3");
  assert.ok(await page.isHidden("#moves"));
  assert.match(await page.textContent("#scale"), /support/);
});

test("the map pans and zooms, and a drag chooses nothing", async (t) => {
  const page = await visit(t);
  await shows(page, "Xu Huang");
  const box = () => page.locator('.hexes > [data-x="7"][data-y="7"]').boundingBox();
  const [x, y] = await pointAt(page, [7, 7]);
  const before = await box();
  await page.mouse.down();
  await page.mouse.move(x - 100, y - 50, { steps: 4 });
  await page.mouse.up();
  assert.equal(Math.round(before.x - (await box()).x), 100);
  assert.equal(await page.locator(".card").count(), 0);
  await page.mouse.wheel(0, -100);
  await page.click("#zoom-in");
  assert.ok((await box()).width > before.width * 1.4);
});

test("the wheel zooms around the pointer, and the map does not jump when it comes to rest", async (t) => {
  const page = await visit(t);
  await shows(page, "Xu Huang");
  const pointer = await pointAt(page, [9, 5]);
  const [before, moving, resting] = await page.evaluate(async ([clientX, clientY]) => {
    const box = () => document.querySelector('.hexes > [data-x="9"][data-y="5"]').getBoundingClientRect().toJSON();
    const boxes = [box()];
    document.querySelector("#map").dispatchEvent(new WheelEvent("wheel", { deltaY: -150, clientX, clientY }));
    boxes.push(box());
    while (document.querySelector("#map > .moving")) await new Promise(requestAnimationFrame);
    return [...boxes, box()];
  }, pointer);
  assert.ok(moving.width > before.width * 1.2 && Math.abs(moving.x + moving.width / 2 - pointer[0]) < 1);
  for (const key of ["x", "y", "width"]) assert.ok(Math.abs(moving[key] - resting[key]) < 1, key);
});

test("a followed folder shows each new save, even one that is found half written", async (t) => {
  const page = await visit(t);
  await shows(page, "Xu Huang");
  writeFileSync(join(saves, "Auto-Save1.gz"), readFileSync(join(CORPUS, "2p-hamlets.gz")));
  await page.check("#follow");
  await shows(page, "Hamlets");

  const [whole, next] = [readFileSync(LAKE), join(saves, "Auto-Save2.gz")];
  const asked = page.waitForRequest(/Auto-Save2/);
  writeFileSync(next, whole.subarray(0, whole.length / 2));
  await asked;
  await pause(200);
  writeFileSync(next, whole);
  await shows(page, "Fallenstar Lake");
  assert.ok(await page.isHidden("#notice"));

  await page.click("#open-saves");
  await page.click("#save-list .row:has-text('Auto-Save1.gz')");
  await shows(page, "Hamlets");
  await pause(1500);
  assert.match(await page.textContent("#setting"), /Hamlets/);
});

test("an ambusher is in nothing that the page receives", async (t) => {
  const page = await visit(t);
  const bodies = [];
  await shows(page, "Xu Huang");
  page.on("response", (response) => bodies.push(response.text().catch(() => "")));
  await drop(page, "ambush.gz", readFileSync(join(CORPUS, "scene-hidden-wose.gz")));
  await shows(page, "ambush.gz");
  await page.check("[value=ai]");
  await page.keyboard.press("n");
  await settled(page);
  const received = (await Promise.all(bodies)).join();
  assert.match(received, /Cavalryman/);
  assert.doesNotMatch(received, /wose/i);
  await page.selectOption("#side", "2");
  await page.waitForSelector(".row:has-text('Wose')");
});

test("names stay text, and a bad file leaves the board as it was", async (t) => {
  const page = await visit(t);
  await shows(page, "Xu Huang");
  await drop(page, "<u>.toml", Buffer.from(EXAMPLE.replaceAll('en = "', 'en = "<u>')));
  await shows(page, "<u>.toml");
  await clickHex(page, [7, 3]);
  assert.match(await page.textContent(".card h2"), /^<u>Zhou Yu/);
  await drop(page, "<u>.gz", readFileSync(LAKE).subarray(0, 999));
  await page.waitForSelector("#notice:has-text('<u>.gz')");
  assert.match(await page.textContent(".card h2"), /^<u>Zhou Yu/);
  assert.equal(await page.locator("u").count(), 0);
});

test("on a phone, in Chinese, a first tap looks at a hex and a second moves there", async (t) => {
  const page = await visit(t, "?lang=zh", PHONE);
  await shows(page, "徐晃");
  const tap = async (hex) => page.touchscreen.tap(...(await middleOf(page, hex))).then(() => settled(page));
  await tap([7, 7]);
  await tap([7, 5]);
  const { death } = json("danger", "--unit", "7,7").hexes.find(({ at }) => String(at) === "7,5");
  assert.equal(await page.textContent(".verdict .chip"), percent(death));
  assert.ok(await page.isHidden("#moves"));
  await tap([7, 5]);
  assert.match(await page.textContent("#move-list"), /徐晃.*7,7 → 7,5/);
  assert.doesNotMatch(await page.innerText("#board-view"), /[a-z]{3}/i);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});
