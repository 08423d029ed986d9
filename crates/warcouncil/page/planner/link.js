// A link that carries a game's rules. They are in its fragment, which a browser never sends to a host.

import { Refusal } from "../api.js";
import { tr } from "../words.js";

const MARK = "#planner?";
const MOST_BYTES = 2 ** 20;

/** @param {string} name @param {string} rules */
export async function linkTo(name, rules) {
  const text = new Blob([rules]);
  if (text.size > MOST_BYTES) {
    throw new Refusal([{ message: tr("A link can carry 1 MiB of rules.", "链接最多只能携带 1 MiB 的规则。") }]);
  }
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const safe = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.origin}${location.pathname}${MARK}${new URLSearchParams({ name, rules: safe })}`;
}

/** @param {string} hash */
export const carriesRules = (hash) => hash.startsWith(MARK);

/** The game in a fragment that {@link carriesRules}. The checksum of `deflate` shows any damage. @param {string} hash */
export async function gameIn(hash) {
  const fields = new URLSearchParams(hash.slice(MARK.length));
  try {
    const letters = atob((fields.get("rules") ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(letters, (letter) => letter.charCodeAt(0))]);
    const text = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(atMost(MOST_BYTES));
    return { name: fields.get("name")?.slice(0, 100) || "game", rules: await new Response(text).text() };
  } catch {
    const message = tr(
      "This link is cut short or damaged, or holds more than 1 MiB of rules.",
      "该链接不完整或已损坏，或其中的规则超过了 1 MiB。",
    );
    throw new Refusal([{ message, hints: [tr("Ask for the rules as a file.", "请改为索取规则文件。")] }]);
  }
}

/** A stream that fails once more than `room` bytes have passed. @param {number} room */
function atMost(room) {
  return new TransformStream({
    transform(bytes, controller) {
      room -= bytes.length;
      if (room < 0) controller.error();
      else controller.enqueue(bytes);
    },
  });
}
