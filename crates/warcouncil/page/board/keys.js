// The board's keyboard. One table both acts and tells.

import { byId, fill, make } from "../dom.js";
import { tr } from "../words.js";

/** @import { BoardView } from "./board.js" */
/** @typedef {(board: BoardView, key: string, shift: boolean) => unknown} Action */
/** @typedef {{ keys: string[], shown: string, meaning: string, onMap?: boolean, act: Action }} Shortcut */

/** @type {Record<string, [number, number]>} */
const STEPS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** @returns {Shortcut[]} */
const shortcuts = () => [
  {
    keys: Object.keys(STEPS),
    shown: "← ↑ ↓ →",
    meaning: tr("Move the cursor on the map", "在地图上移动光标"),
    onMap: true,
    act: (board, key) => board.stepCursor(STEPS[key] ?? [0, 0]),
  },
  {
    keys: ["enter", " "],
    shown: "Enter",
    meaning: tr("Choose the unit there, or try the move", "选择该处的单位，或试走到该处"),
    onMap: true,
    act: (board) => board.map.cursor && board.choose(board.map.cursor, "keyboard"),
  },
  {
    keys: ["n", "e"],
    shown: "N E",
    meaning: tr(
      "Next unit of yours, next enemy; with Shift, the one before",
      "下一个己方单位、敌人；加 Shift 为上一个",
    ),
    act: (board, key, shift) => board.chooseNext(key === "n" ? "own" : "enemy", shift ? -1 : 1),
  },
  {
    keys: ["escape"],
    shown: "Esc",
    meaning: tr("Back to all units", "返回全部单位"),
    act: (board) => board.select(null),
  },
  {
    keys: ["u", "ctrl+z"],
    shown: "U",
    meaning: tr("Undo a move; with Shift, all", "撤销一步；加 Shift 全部撤销"),
    act: (board, _, shift) => board.undo(shift),
  },
  { keys: ["r", "ctrl+y"], shown: "R", meaning: tr("Redo a move", "重做一步"), act: (board) => board.redo() },
  {
    keys: [",", "."],
    shown: ", .",
    meaning: tr("Previous action, next action", "上一次行动、下一次行动"),
    act: (board, key) => board.timeline.stepAction(key === "." ? 1 : -1),
  },
  {
    keys: ["[", "]"],
    shown: "[ ]",
    meaning: tr("Previous turn, next turn", "上一回合、下一回合"),
    act: (board, key) => board.timeline.stepTurn(key === "]" ? 1 : -1),
  },
  {
    keys: ["1", "2", "3", "4", "5"],
    shown: "1 2 3 4 5",
    meaning: tr("Layers", "切换图层"),
    act: (_, key) => byId("layers").querySelectorAll("input")[Number(key) - 1]?.click(),
  },
  {
    keys: ["+", "=", "-", "0"],
    shown: "+ − 0",
    meaning: tr("Zoom in, zoom out, whole map", "放大、缩小、显示全图"),
    act: (_, key) => byId({ "-": "zoom-out", 0: "zoom-fit" }[key] ?? "zoom-in").click(),
  },
  { keys: ["o"], shown: "O", meaning: tr("Open a save", "打开存档"), act: () => byId("open-saves").click() },
  { keys: ["?"], shown: "?", meaning: tr("This help", "本帮助"), act: () => byId("help-button").click() },
];

export function listShortcuts() {
  const entry = (/** @type {Shortcut} */ { shown, meaning }) => [
    make("dt", "", ...shown.split(" ").map((key) => make("kbd", "", key))),
    make("dd", "", meaning),
  ];
  fill(byId("shortcuts"), ...shortcuts().flatMap(entry));
}

/** @param {BoardView} board */
export function listenToKeys(board) {
  addEventListener("keydown", (event) => {
    const elsewhere = byId("board-view").hidden || document.querySelector(":popover-open");
    if (elsewhere || event.altKey || event.target instanceof HTMLSelectElement) return;
    const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
    const shortcut = shortcuts().find(({ keys }) => keys.includes(key));
    const onMap = event.target === byId("map") || event.target === document.body;
    if (!shortcut || (shortcut.onMap && !onMap)) return;
    event.preventDefault();
    shortcut.act(board, key, event.shiftKey);
  });
}
