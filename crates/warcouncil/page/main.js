// Starts the page: its language, its two views, and files that are dropped on it.

import { start } from "./api.js";
import { BoardView } from "./board/board.js";
import { listShortcuts } from "./board/keys.js";
import { byId, complain, dismissNotice } from "./dom.js";
import { recognise } from "./files.js";
import { carriesRules } from "./planner/link.js";
import { PlannerView } from "./planner/planner.js";
import { listKeys } from "./planner/reference.js";
import { Memory } from "./storage.js";
import { speak, tr } from "./words.js";

/** @param {(file: File) => void} onFile */
function acceptDrops(onFile) {
  const veil = byId("drop");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = false;
  });
  veil.addEventListener("dragleave", () => veil.toggleAttribute("hidden", true));
  addEventListener("drop", (event) => {
    veil.hidden = true;
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    onFile(file);
  });
}

async function main() {
  byId("notice-close").onclick = dismissNotice;
  const chosen = new Memory("language", "localStorage", { lang: "" });
  const wanted = new URLSearchParams(location.search).get("lang") ?? chosen.now.lang;
  const { lang, version, position, games } = await start(wanted);
  speak(lang);
  byId("version").textContent = `warcouncil ${version}`;
  byId("language").lang = tr("zh-CN", "en");
  byId("language").onclick = () => {
    chosen.keep({ lang: tr("zh", "en") });
    location.search = tr("lang=zh", "lang=en");
  };
  listShortcuts();
  listKeys();

  /** @type {BoardView | undefined} */
  let board;
  /** @type {PlannerView | undefined} */
  let planner;
  // A view is made when it is first shown, since it needs to know its size.
  const show = () => {
    const { hash } = location;
    // A reload must not add the game again, after it has been edited.
    if (carriesRules(hash)) history.replaceState(null, "", "#planner");
    const name = location.hash === "#planner" ? "planner" : "board";
    for (const view of document.querySelectorAll("main")) view.hidden = view.id !== `${name}-view`;
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
    }
    dismissNotice();
    if (name === "board") board ??= new BoardView(position);
    else planner ??= new PlannerView(games);
    if (carriesRules(hash)) planner?.openLink(hash).catch(complain);
  };
  addEventListener("hashchange", show);
  show();

  acceptDrops(async (file) => {
    const { kind, text = "" } = await recognise(file);
    if (kind) {
      // Setting the hash would tell of itself later, and dismiss whatever the view has to say about the file.
      history.replaceState(null, "", kind === "board" ? "#board" : "#planner");
      show();
    }
    if (kind === "plan") planner?.openPlan(text);
    else (location.hash === "#planner" ? planner : board)?.openFile(file);
  });
}

main().catch(complain);
