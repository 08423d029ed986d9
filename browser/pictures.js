// Makes the READMEs' pictures. They show the built-in examples, which use nothing of Wesnoth's.

import { join } from "node:path";
import { clickHex, headline, pointAt, ROOT, settled, startBrowser, startServer } from "./harness.js";

const [server, browser] = [await startServer(), await startBrowser()];
try {
  for (const [lang, suffix] of Object.entries({ en: "", zh: ".zh-CN" })) {
    const page = await browser.newPage({ viewport: { width: 1180, height: 740 } });
    const shoot = (name) => page.screenshot({ path: join(ROOT, "docs/pictures", `${name}${suffix}.png`) });
    await page.goto(`${server.address}?lang=${lang}`);
    await settled(page);
    await clickHex(page, [7, 7]);
    await pointAt(page, [10, 6]);
    await shoot("board");
    await page.click("nav a:last-child");
    await headline(page);
    await page.locator("#lines div", { hasText: "[item.gold]" }).evaluate((line) => line.scrollIntoView());
    await shoot("planner");
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
