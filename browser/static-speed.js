// Times the static page beside the command line on one thread. Each case runs to its end, so both do the same work.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

process.env.RAYON_NUM_THREADS = "1";
const { cli, headline, ROOT, startBrowser } = await import("./harness.js");
const { callRoute, startStaticHost } = await import("./static-host.js");

const RUNS = 3;
const real = (name) => readFileSync(join(ROOT, `crates/planner/benches/real/${name}.toml`), "utf8");
const GAMES = {
  "archers, 100 days": cli("games", "archers").replace("120h", "100d"),
  "geodes, 40 minutes": cli("games", "geodes").replace("by = 24", "by = 40"),
  "colony, 30 ticks": cli("games", "colony").replace(/^by = .*/m, "by = 30"),
  "aoe2-castle": real("aoe2-castle"),
  "ogame-metal": real("ogame-metal"),
};
const QUESTIONS = {
  "danger, by best play": { ask: "danger", unit: [7, 7], play: "best", time_limit: 120 },
  advise: { ask: "advise", work: 2000, time_limit: 120 },
};

async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** The two take turns, and the fastest run of each counts. */
async function compare(name, native, inBrowser) {
  let [ours, theirs] = [Infinity, Infinity];
  for (let run = 0; run < RUNS; run++) {
    ours = Math.min(ours, await native());
    theirs = Math.min(theirs, await inBrowser());
  }
  console.log(`| ${name} | ${ours.toFixed(2)} s | ${theirs.toFixed(2)} s | ${(theirs / ours).toFixed(1)} |`);
}

const [host, browser, scratch] = [await startStaticHost(), await startBrowser(), mkdtempSync(join(tmpdir(), "speed-"))];
try {
  const [page, file] = [await browser.newPage(), join(scratch, "input")];
  await page.goto(`${host.address}#planner`);
  await headline(page);
  console.log("| Work | Native | Browser | Ratio |\n|---|---|---|---|");
  for (const [name, rules] of Object.entries(GAMES)) {
    writeFileSync(file, rules);
    const native = () => JSON.parse(cli("plan", file, "--json", "--threads", "1", "--time-limit", "600")).seconds;
    const body = { rules, time_limit: 600 };
    await compare(name, native, async () => (await callRoute(page, "/api/plan", { body })).result.seconds);
  }
  for (const [name, body] of Object.entries(QUESTIONS)) {
    const options = body.unit ? ["--unit", String(body.unit)] : ["--work", String(body.work)];
    const inBrowser = async () => {
      const { board } = await callRoute(page, "/api/boards", {});
      return seconds(() => callRoute(page, `/api/boards/${board}/ask`, { body }));
    };
    await compare(name, () => seconds(() => cli(body.ask, ...options, "--time-limit", "120")), inBrowser);
  }
} finally {
  await browser.close();
  host.stop();
  rmSync(scratch, { recursive: true });
}
