// What happens in an evening's play: saves come and go, games change, and the server is started again.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { cli, clickHex, drop, LAPTOP, middleOf, ROOT, settled, startBrowser, startServer, texts } from "./harness.js";

const CORPUS = process.env.CORPUS ?? join(ROOT, "../shared/wesnoth/corpus-1.18");
const REPLAY = join(process.env.REPLAYS ?? join(ROOT, "../shared/wesnoth/replays"), "1.18-hamlets.gz");
const save = (name) => gunzipSync(readFileSync(join(CORPUS, `${name}.gz`))).toString();
const [LAKE, HAMLETS] = [save("2p-fallenstar-lake"), save("2p-hamlets")];
const WESNOTH = [...process.env.PATH.split(delimiter), "/usr/games"]
  .map((folder) => join(folder, "wesnoth-1.18"))
  .find(existsSync);

const browser = await startBrowser();
after(() => browser.close());

/** A page with a server and a user-data folder of its own. */
async function evening(t, device = LAPTOP) {
  const home = mkdtempSync(join(tmpdir(), "warcouncil-"));
  const saves = join(home, "saves");
  mkdirSync(saves);
  const [page, faults] = [await (await browser.newContext(device)).newPage(), []];
  let server = await startServer("--saves", saves);
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error));
  t.after(async () => {
    await Promise.all([page.context().close(), server.stop()]);
    rmSync(home, { recursive: true, maxRetries: 5 });
    assert.deepEqual(faults, []);
  });
  await page.goto(server.address);
  await settled(page);
  const restart = async (meanwhile) => {
    await server.stop();
    await meanwhile();
    server = await startServer("--saves", saves, "--port", new URL(server.address).port);
  };
  const write = (name, content) => writeFileSync(join(saves, name), content);
  const shows = (text) => page.waitForSelector(`#setting:has-text("${text}")`).then(() => settled(page));
  const open = (name, text) => drop(page, name, Buffer.from(text)).then(() => shows(name));
  return { page, home, saves, restart, write, shows, open };
}

test("a game is seen by its only human, a choice stays within its game, and two humans are asked", async (t) => {
  const { page, open, shows } = await evening(t);
  await open("enemy-turn", LAKE.replace("\tplaying_team=1", "\tplaying_team=0"));
  assert.equal(await page.inputValue("#side"), "2");
  assert.deepEqual(await texts(page, "#side option"), ["side 1", "side 2 (Rebels)"]);
  await page.selectOption("#side", "1");
  await open("same-game", LAKE);
  assert.equal(await page.inputValue("#side"), "1");
  await open("other-game", LAKE.replaceAll('random_seed="', 'random_seed="0'));
  assert.equal(await page.inputValue("#side"), "2");

  const shared = LAKE.replaceAll('random_seed="', 'random_seed="1').replaceAll('controller="ai"', 'controller="human"');
  await drop(page, "two-humans", Buffer.from(shared));
  await page.waitForSelector("#whose:popover-open");
  assert.match(await page.textContent("#setting"), /other-game/);
  await page.click("#whose button:text('Side 1')");
  await shows("two-humans");
  await open("asked-once", shared);
  assert.equal(await page.inputValue("#side"), "1");
});

test("weapons of one name are told apart, and a step aside comes before its attack", async (t) => {
  const { page, open, saves, write } = await evening(t);
  const position = `map = ". . . ."
terrain.flat = { symbol = ".", defence = 40 }
side = [{}, {}]
type.Post = { max_hp = 9, max_moves = 3 }
unit = [
  { type = "Hunter", side = 1, at = [1, 1] },
  { type = "Post", side = 1, at = [3, 1] },
  { type = "Post", side = 2, at = [4, 1] },
]
[type.Hunter]
max_hp = 20
max_moves = 3
weapons = [
  { name = "spear", range = "melee", damage = 1, strikes = 2 },
  { name = "spear", range = "ranged", type = "blade", damage = 5, strikes = 3 },
  { name = "spear", range = "ranged", type = "fire", damage = 5, strikes = 3 },
]`;
  await open("spears.toml", position);
  await clickHex(page, [4, 1]);
  const order = /move Post at 3,1.*Hunter.*spear \(ranged 5×3 (blade|fire)\)/s;
  assert.match(await page.textContent(".attacks tbody"), order);
  write("spears.toml", position);
  const printed = cli("kill", join(saves, "spears.toml"), "--target", "4,1");
  assert.match(printed, /Post +3,1 +first steps aside.*\n.*Hunter.*spear \(ranged 5×3 (blade|fire)\)/);
});

test("tried moves outlast another save of the position and another side's view, and can be redone", async (t) => {
  const { page, open } = await evening(t);
  await open("first", LAKE);
  await clickHex(page, [24, 6]);
  await clickHex(page, [22, 6]);
  const tried = () => page.waitForSelector("#moves:not([hidden]) li:has-text('24,6 → 22,6')");
  await tried();
  await open("second", `${LAKE}\n`);
  await tried();
  await page.selectOption("#side", "1");
  await page.waitForSelector("#moves", { state: "hidden" });
  await page.selectOption("#side", "2");
  await tried();
  await page.click("#undo");
  await page.click("#redo");
  await tried();
  assert.ok(await page.isHidden("#redo"));
});

test("a longer search is not lost to a reload", async (t) => {
  const { page } = await evening(t);
  // With no time at all, the usual search leaves a range on any machine.
  await page.route("**/ask?*", (route) =>
    route.continue({ postData: { time_limit: 0, ...route.request().postDataJSON() } }),
  );
  await clickHex(page, [7, 7]);
  const figures = () => settled(page).then(() => texts(page, ".hexes .row .chip"));
  const quick = await figures();
  await page.click("button:text('Search longer')");
  const longer = await figures();
  assert.notDeepEqual(longer, quick);
  await page.reload();
  assert.deepEqual(await figures(), longer);
});

test("a double click leaves a unit chosen, and the coordinates stay in sight", async (t) => {
  const { page } = await evening(t);
  await page.mouse.dblclick(...(await middleOf(page, [7, 7])));
  await settled(page);
  assert.match(await page.textContent(".card h2"), /Xu Huang/);
  for (let clicks = 0; clicks < 3; clicks++) await page.click("#zoom-in");
  const [mark, [x]] = [await page.locator(".from-left :text-is('7')").boundingBox(), await middleOf(page, [7, 5])];
  assert.ok(Math.abs(mark.x + mark.width / 2 - x) < 2 && mark.y >= (await page.locator("#map").boundingBox()).y);
});

test("Follow passes over what is no game in progress, and minds no wrong date", async (t) => {
  const { page, saves, write, shows } = await evening(t);
  write("future", HAMLETS);
  utimesSync(join(saves, "future"), new Date(), new Date(Date.now() + 1e10));
  write("Auto-Save1", LAKE);
  await page.check("#follow");
  await shows("Auto-Save1");
  write("Auto-Save2", HAMLETS);
  write("replay.gz", readFileSync(REPLAY));
  write("desktop.ini", "[.ShellClassInfo]");
  write("notes.txt", "buy milk");
  write("start", 'version="1.18.0"\n[carryover_sides_start]\n[/carryover_sides_start]\n');
  await shows("Auto-Save2");
  assert.ok(await page.isHidden("#notice"));
  write("Auto-Save3", LAKE.slice(0, LAKE.length / 2));
  await page.waitForSelector("#notice:has-text('Auto-Save3')");
});

test("the page goes on by itself when the server is back, and after a reload", async (t) => {
  const { page, restart, write, shows } = await evening(t);
  write("Auto-Save1", LAKE);
  await page.check("#follow");
  await shows("Auto-Save1");
  await restart(() => page.waitForSelector("#notice:has-text('does not answer')"));
  await page.waitForSelector("#notice", { state: "hidden" });
  await clickHex(page, [24, 6]);
  assert.ok(await page.isVisible(".verdict .chip"));
  await page.uncheck("#follow");
  await restart(() => write("Auto-Save1", HAMLETS));
  await page.reload();
  await shows("Hamlets");
});

test("a first visit follows the browser's language, and a choice is remembered", async (t) => {
  const { page, shows } = await evening(t, { ...LAPTOP, locale: "zh-CN" });
  await shows("徐晃");
  await page.click("#language");
  await shows("Xu Huang");
  await page.goto(new URL(page.url()).origin);
  await shows("Xu Huang");
});

/** Plays turns with no window. A side that is handed to a person makes the game write its autosave. */
const SCENARIO = (turn) => `[multiplayer]
id=evening
name=Evening
map_data="${"Gg,Gg,Gg,Gg,Gg,Gg\n".repeat(2)}Gg,1 Kh,Gg,Gg,2 Kh,Gg\n${"Gg,Gg,Gg,Gg,Gg,Gg\n".repeat(2)}"
[side]\nside=1\n[/side]\n[side]\nside=2\n[/side]
[event]\nname=side 1 turn ${turn}\n[modify_side]\nside=1\ncontroller=human\n[/modify_side]\n[/event]
[/multiplayer]`;

test("Follow shows the autosaves of the real game", { skip: !WESNOTH }, async (t) => {
  const { page, home, shows } = await evening(t);
  await page.check("#follow");
  const addOn = join(home, "data/add-ons/evening");
  mkdirSync(addOn, { recursive: true });
  const env = { ...process.env, SDL_VIDEODRIVER: "dummy", SDL_AUDIODRIVER: "dummy", LC_ALL: "C" };
  const words = "--nogui --nosound --nodelay --multiplayer --scenario evening --controller 1:ai --controller 2:ai";
  const idle = "--algorithm 1:idle_ai --algorithm 2:idle_ai";
  for (const turn of [2, 3]) {
    writeFileSync(join(addOn, "_main.cfg"), `#ifdef MULTIPLAYER\n${SCENARIO(turn)}\n#endif\n`);
    const game = spawn(WESNOTH, ["--userdata-dir", home, ...`${words} ${idle}`.split(" ")], { env, stdio: "ignore" });
    const ended = once(game, "exit");
    try {
      await shows(`Auto-Save${turn}`);
    } finally {
      game.kill("SIGKILL");
      await ended;
    }
    assert.match(await page.textContent("#setting"), new RegExp(`Evening.*turn ${turn}`));
    assert.equal(await page.locator("#map .unit").count(), 2);
    assert.ok(await page.isHidden("#notice"));
  }
});
