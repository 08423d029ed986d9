// Starts the real server and a real browser. WARCOUNCIL names the binary, and CHROMIUM the browser if not on PATH.
// FIREFOX names a Firefox to use in its place.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

const BINARY = resolve(process.env.WARCOUNCIL ?? join(ROOT, "target/debug/warcouncil"));
const env = { ...process.env, LC_ALL: "C" };

/** What the command line prints. */
export const cli = (...words) => execFileSync(BINARY, words, { env, encoding: "utf8", maxBuffer: 1 << 26 });

export async function startServer(...words) {
  const server = spawn(BINARY, ["serve", "--no-open", ...words], { env, stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(server.stdout)) {
    const stop = () => server.kill() && once(server, "exit");
    return { address: line.match(/http:\S+/)[0], stop };
  }
  throw new Error("the server did not start");
}

let downloadsPath;

/** Playwright drives a stock Firefox through WebDriver BiDi. */
function startFirefox(executablePath) {
  downloadsPath = mkdtempSync(join(tmpdir(), "warcouncil-"));
  process.on("exit", () => rmSync(downloadsPath, { recursive: true, force: true }));
  return firefox.launch({ channel: "moz-firefox", executablePath, downloadsPath });
}

/** The text of the file that a button downloads. Playwright hears of no download in Firefox, so its folder is watched. */
export async function downloaded(page, button) {
  if (!downloadsPath) {
    const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
    return readFileSync(await download.path(), "utf8");
  }
  const before = readdirSync(downloadsPath);
  await page.click(button);
  for (let tries = 0; tries < 300; tries++) {
    await pause(100);
    const name = readdirSync(downloadsPath).find((name) => !before.includes(name) && !name.endsWith(".part"));
    const text = name && readFileSync(join(downloadsPath, name), "utf8");
    if (text) return text;
  }
  throw new Error("nothing was downloaded");
}

export function startBrowser() {
  if (process.env.FIREFOX) return startFirefox(process.env.FIREFOX);
  const folders = process.env.PATH.split(delimiter);
  const found = folders.flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? found.find(existsSync);
  if (!executablePath) throw new Error("put chromium on PATH, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Starts a server and a browser for a file of tests, and returns a function that opens the page afresh. A test fails
 * if the page throws, breaks its own content policy, or asks for anything from elsewhere.
 */
export const session = async (...words) => visitor(await startServer(...words));

/** As `session`, for any server that has been started. */
export async function visitor(server) {
  const browser = await startBrowser();
  after(() => browser.close());
  after(server.stop);
  return async (test, path = "", device = LAPTOP) => {
    const [page, faults] = [await (await browser.newContext(device)).newPage(), []];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error));
    page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
    page.on(
      "request",
      (request) => request.url().includes(new URL(server.address).origin) || faults.push(request.url()),
    );
    test.after(() =>
      page
        .context()
        .close()
        .then(() => assert.deepEqual(faults, [])),
    );
    await page.goto(server.address + path);
    return page;
  };
}

/** A chance as the page and the command line word it. */
export function percent(chance) {
  if (chance <= 0 || chance >= 1 - 1e-12) return `${Math.round(chance * 100)}%`;
  if (chance < 0.0005) return "<0.1%";
  // Rust rounds an exact half, such as that of 6.25, to the even digit.
  const value = (chance * 400) % 2 === 1 ? (2 * Math.round(chance * 500)) / 10 : chance * 100;
  return chance >= 0.9995 ? ">99.9%" : `${value.toFixed(1)}%`;
}

export const texts = (page, selector) => page.locator(selector).allTextContents();

export function drop(page, name, bytes) {
  const dropFile = ([name, base64]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  };
  return page.evaluate(dropFile, [name, bytes.toString("base64")]);
}

/** Waits until the board has shown all of its answer. */
export const settled = (page) =>
  page.waitForSelector('#board-view:not(:has([aria-busy="true"])) #answer[aria-busy="false"]');

/** The middle of a hex on the screen. */
export async function middleOf(page, [x, y]) {
  const box = await page.locator(`.hexes > [data-x="${x}"][data-y="${y}"]`).boundingBox();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

export async function pointAt(page, hex) {
  const middle = await middleOf(page, hex);
  await page.mouse.move(...middle);
  return middle;
}

export async function clickHex(page, hex) {
  await page.mouse.click(...(await pointAt(page, hex)));
  await settled(page);
}

/** Waits until the planner's result is that of the rules as they are now, and returns its headline. */
export const headline = (page) => page.locator("#result:not([inert]) .headline").textContent();

/** Selects some of the rules and types over it. */
export async function retype(page, old, typed) {
  // The rules arrive after the page does.
  await page.waitForFunction((old) => document.querySelector("#rules").value.includes(old), old);
  const start = (await page.inputValue("#rules")).indexOf(old);
  await page.focus("#rules");
  await page.$eval("#rules", (input, range) => input.setSelectionRange(...range), [start, start + old.length]);
  await page.keyboard.type(typed);
}
