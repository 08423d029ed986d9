// Starts the real server and a real browser. WARCOUNCIL names the binary, and CHROMIUM the browser if not on PATH.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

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

export function startBrowser() {
  const folders = process.env.PATH.split(delimiter);
  const found = folders.flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? found.find(existsSync);
  if (!executablePath) throw new Error("put chromium on PATH, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Waits until the board has shown all of its answer. */
export const settled = (page) =>
  page.waitForSelector('#board-view:not(:has([aria-busy="true"])) #answer[aria-busy="false"]');

/** Puts the mouse on the middle of a hex, which must be in sight. */
export async function pointAt(page, [x, y]) {
  const box = await page.locator(`.hexes > [data-x="${x}"][data-y="${y}"]`).boundingBox();
  const middle = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(...middle);
  return middle;
}

export async function clickHex(page, hex) {
  await page.mouse.click(...(await pointAt(page, hex)));
  await settled(page);
}

/** Waits until the planner's result is that of the rules as they are now, and returns its headline. */
export const headline = (page) => page.locator("#result:not([inert]) .headline").textContent();
