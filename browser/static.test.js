// The page with no server, as scripts/build-web.sh builds it. The tests of saves need Wesnoth 1.18's data, in
// WESNOTH_DATA or where Debian puts it, and the reference saves and replays.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import {
  cli,
  clickHex,
  downloaded,
  drop,
  headline,
  percent,
  ROOT,
  retype,
  settled,
  texts,
  visitor,
} from "./harness.js";
import { callRoute, engineWithin, startStaticHost } from "./static-host.js";

const GAME_DATA = process.env.WESNOTH_DATA ?? "/usr/share/games/wesnoth/1.18/data";
const LAKE = join(process.env.CORPUS ?? join(ROOT, "../shared/wesnoth/corpus-1.18"), "2p-fallenstar-lake.gz");
const REPLAY = join(process.env.REPLAYS ?? join(ROOT, "../shared/wesnoth/replays"), "1.18-hamlets.gz");
const FIXTURE = join(ROOT, "crates/wesnoth/tests/wesnoth/fixture");

const host = await startStaticHost();
const visit = await visitor(host);
afterEach(() => assert.deepEqual(host.strays.splice(0), []));
const scratch = mkdtempSync(join(tmpdir(), "warcouncil-"));
after(() => rmSync(scratch, { recursive: true }));

const firstLine = (...words) => cli(...words).split("\n")[0];
const json = (...words) => JSON.parse(cli(...words, "--json"));
const timeless = (text) => text.trim().replace(/"seconds":[^,]*,/, "");
const chances = (page, list) => texts(page, `#answer .${list} .row > :last-child`);
const deaths = (found) => found.map(({ death }) => percent(death));
const shows = (page, name) => page.waitForSelector(`#setting:has-text("${name}")`).then(() => settled(page));

async function chooseFolder(page, folder) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#choose-folder")]);
  await chooser.setFiles(folder);
}

test("plans, checks and sweeps are those of the command line, to the last digit", async (t) => {
  const page = await visit(t, "#planner");
  assert.equal(await headline(page), "24 archers by 120h: optimal");
  const file = join(scratch, "rules.toml");
  for (const rules of [
    cli("games", "archers").replace("120h", "100d"),
    cli("games", "geodes"),
    cli("games", "apiary"),
    readFileSync(join(ROOT, "crates/economy/tests/format-1/every-key.toml"), "utf8"),
    readFileSync(join(ROOT, "crates/planner/benches/real/aoe2-feudal.toml"), "utf8"),
  ]) {
    writeFileSync(file, rules);
    const { result } = await callRoute(page, "/api/plan", { body: { rules, time_limit: 600 } });
    assert.equal(result.status, "optimal");
    assert.equal(timeless(result.files.json), timeless(cli("plan", file, "--json", "--time-limit", "600")));
  }

  await page.check("[value=sweep]");
  await headline(page);
  const sweep = cli("sweep", "--vary", "item.tent.cost.gold=15..45:5", "--csv");
  assert.equal(await downloaded(page, "#result button:text('CSV')"), `\ufeff${sweep}`);

  writeFileSync(file, "30 tent, 2 barracks, 10 archer");
  await drop(page, "mine.txt", readFileSync(file));
  await page.waitForSelector("#result:not([inert]) .losses");
  assert.equal(await headline(page), firstLine("check", "archers", file));
  await retype(page, "cost = { gold = 450", "cots = { gold = 450");
  await page.waitForSelector(".mistake:has-text('did you mean `cost`')");
});

test("the board answers during a long search, and Stop gives the best plan so far", async (t) => {
  const page = await visit(t, "#planner");
  await headline(page);
  await page.selectOption("#time-limit", "600");
  await page.selectOption("#game", "cookies");
  await page.waitForSelector("#progress:has-text('bound')");
  await page.click("nav a:first-child");
  await shows(page, "Xu Huang");
  await page.click("nav a:last-child");
  await page.click("#run:text('Stop')");
  assert.match(await headline(page), /the best found before/);
  const file = join(scratch, "stopped.json");
  writeFileSync(file, await downloaded(page, "#result button:text('JSON')"));
  assert.equal(json("check", "cookies", file, "--time-limit", "0").valid, true);

  // An edit calls off a search too, or the next would wait ten minutes for it.
  await page.selectOption("#game", "aoe2");
  await page.waitForSelector("#progress:has-text('bound')");
  await page.selectOption("#game", "archers");
  assert.equal(await headline(page), "24 archers by 120h: optimal");
});

test("a link carries a game's rules to another browser, and replaces nothing there", async (t) => {
  const page = await visit(t, "#planner");
  await retype(page, "gold = 30", "gold = 35");
  const [edited, rules] = [await headline(page), await page.inputValue("#rules")];
  await page.click("#link-rules");
  const link = await (await page.waitForFunction(() => document.querySelector("#link-text").value)).jsonValue();

  const other = await visit(t, "#planner");
  await retype(other, "gold = 30", "gold = 40");
  await other.goto(link);
  await other.waitForFunction((rules) => document.querySelector("#rules").value === rules, rules);
  assert.equal(await headline(other), edited);
  await other.selectOption("#game", "archers");
  assert.match(await other.inputValue("#rules"), /gold = 40/);

  const bomb = deflateSync(Buffer.alloc(2 ** 21, "#")).toString("base64url");
  for (const damaged of [link.slice(0, -9), link.replace(/rules=.*/, `rules=${bomb}`)]) {
    const fresh = await visit(t, damaged.slice(host.address.length));
    await fresh.waitForSelector("#notice:has-text('cut short or damaged')");
  }
});

test("a TOML position's figures are those of the command line at once, also in Chinese", async (t) => {
  const page = await visit(t);
  // A host without HTTPS gets neither of these.
  await page.addInitScript(() => delete Crypto.prototype.subtle && delete Navigator.prototype.clipboard);
  await page.goto(`${host.address}?lang=zh`);
  await settled(page);
  assert.ok(await page.isHidden("#follow"));
  assert.deepEqual(await chances(page, "danger"), deaths(json("danger", "--play", "best").units));
  await clickHex(page, [7, 3]);
  assert.equal(
    await page.textContent(".verdict .chip"),
    percent(json("kill", "--target", "7,3", "--play", "best").chance),
  );
  await page.click("#advise");
  await settled(page);
  const advice = cli("advise", "--lang", "zh");
  assert.ok(advice.includes(await page.textContent("#answer h2")));
});

test("a save asks for the game's folder, and opens with its add-on once both folders are chosen", async (t) => {
  const page = await visit(t);
  await settled(page);
  const save = join(FIXTURE, "skirmish.save");
  await drop(page, "skirmish.save", readFileSync(save));
  await page.waitForSelector("#notice:has-text('was not found'):has-text('Wesnoth folder')");
  await chooseFolder(page, join(ROOT, "crates/text"));
  await page.waitForSelector('#notice:has-text("none of Wesnoth\'s files")');
  await chooseFolder(page, join(FIXTURE, "add-ons"));
  await page.waitForSelector("#notice:has-text('was not found')");
  await chooseFolder(page, join(FIXTURE, "data"));
  await shows(page, "skirmish.save");
  const files = ["--data", join(FIXTURE, "data"), "--add-ons", join(FIXTURE, "add-ons")];
  assert.deepEqual(await chances(page, "danger"), deaths(json("danger", save, ...files, "--play", "best").units));
});

test("a folder that is chosen again replaces its saves, and one that had changed then opens", async (t) => {
  const saves = join(scratch, "home/saves");
  cpSync(join(FIXTURE, "add-ons"), join(scratch, "home/data/add-ons"), { recursive: true });
  mkdirSync(saves);
  for (const name of ["auto.gz", "old.gz"]) writeFileSync(join(saves, name), "overwritten later");
  const page = await visit(t);
  await settled(page);
  await chooseFolder(page, join(FIXTURE, "data"));
  await page.waitForSelector("#saves:popover-open");
  await page.keyboard.press("Escape");
  await chooseFolder(page, join(scratch, "home"));
  await page.waitForSelector("#save-list .row:has-text('old.gz')");

  rmSync(join(saves, "old.gz"));
  writeFileSync(join(saves, "auto.gz"), gzipSync(readFileSync(join(FIXTURE, "skirmish.save"))));
  utimesSync(join(saves, "auto.gz"), 1e9, 1e9);
  await page.click("#save-list .row:has-text('auto.gz')");
  await page.waitForSelector("#notice:not([hidden])");
  assert.match(await page.textContent("#notice-text"), /^home\/saves\/auto.gz has changed/);
  await chooseFolder(page, join(scratch, "home"));
  await shows(page, "auto.gz");
  await page.click("#open-saves");
  await page.waitForFunction(() => document.querySelectorAll("#save-list .row").length === 1);
});

test("the page says that its engine is loading, and which file the host lacks", async (t) => {
  const page = await visit(t);
  await settled(page);
  assert.ok(await page.isHidden("#loading"));
  const held = new Promise((resolve) => page.route("**/*.wasm", resolve));
  await page.reload();
  await page.waitForSelector("#loading");
  await (await held).fulfill({ status: 404, body: "<html>" });
  await page.waitForSelector("#notice:has-text('Cannot load engine_bg.wasm'):has-text('404')");
  assert.ok(await page.isHidden("#loading"));
});

test("the board and the planner say when memory runs out, and go on", async (t) => {
  const page = await visit(t);
  await page.route("**/*.wasm", (route) => route.fulfill({ body: engineWithin(300) }));
  await page.reload();
  await settled(page);
  await drop(page, "huge.save", Buffer.from(`version="1.18.0"\n${"[a]\nx=1\n[/a]\n".repeat(200_000)}`));
  await page.waitForSelector("#notice:has-text('ran out of memory')");
  await clickHex(page, [7, 3]);
  assert.equal(await page.textContent(".verdict .chip"), "77.8%");

  await page.click("nav a:last-child");
  await headline(page);
  const items =
    "item.gold = { start = 1 }\nitem.well = { start = 1, yields.gold = 1 }\nitem.hut = { time = 1, cost.gold = 1 }";
  await page.fill("#rules", `goal = { maximize.hut = 1, by = 100000 }\n${items}`);
  await page.waitForSelector("#planner-view :text('ran out of memory')");
  await page.selectOption("#game", "geodes");
  assert.equal(await headline(page), "9 geodes by 24min: optimal");
});

const skip = ![GAME_DATA, LAKE, REPLAY].every(existsSync) && "needs Wesnoth and the reference material";

test("a real save and a replay are read from the player's folders, with the game's pictures", { skip }, async (t) => {
  const home = join(scratch, "1.18");
  mkdirSync(join(home, "saves"), { recursive: true });
  cpSync(LAKE, join(home, "saves/lake.gz"));
  // A test's driver hands a browser each file in turn, so only the core is chosen.
  const data = join(scratch, "data");
  const filter = (path) => !/\/(music|sounds|portraits|terrain|help|story|scenery|halo|projectiles)\//.test(path);
  for (const part of ["core", "achievements.cfg"]) {
    cpSync(join(GAME_DATA, part), join(data, part), { recursive: true, filter });
  }
  const page = await visit(t);
  await settled(page);
  await chooseFolder(page, data);
  await page.waitForSelector("#saves:popover-open");
  await page.keyboard.press("Escape");
  await chooseFolder(page, home);
  await page.click("#save-list .row:has-text('lake.gz')");
  await shows(page, "Fallenstar Lake");
  assert.deepEqual(await chances(page, "danger"), deaths(json("danger", LAKE, "--play", "best").units));
  const { length } = json("units", LAKE).units;
  await page.waitForFunction((count) => document.querySelectorAll(".unit image[href^=data]").length === count, length);

  const older = readFileSync(join(FIXTURE, "skirmish.save"), "utf8").replace("1.18.5", "1.16.9");
  await drop(page, "older.save", Buffer.from(older));
  await page.waitForSelector("#notice:has-text('but “data” is that of 1.18')");

  await drop(page, "game.gz", readFileSync(REPLAY));
  await page.waitForSelector('#deed:has-text("Turn 1 of side 1")');
  for (let presses = 0; presses < 12; presses++) await page.keyboard.press("]");
  await page.waitForSelector('#deed:has-text("Turn 7 of side 1")').then(() => settled(page));
  assert.deepEqual(
    await chances(page, "danger"),
    deaths(json("danger", REPLAY, "--when", "7:1", "--play", "best").units),
  );
});
