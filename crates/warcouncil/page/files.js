// Tells what a dropped file is for, so that it opens in the right view.

import { post } from "./api.js";

const RULES = /^\s*(\[\s*)?(item|action|goal)\s*[.=\]]/m;
const BOARD = /^\s*(\[\[unit\]\]|\[\/\w+\]|version=")/m;

/**
 * `kind` is `null` if there is no telling. The view that is open then says what is wrong with the file.
 * @param {File} file
 * @returns {Promise<{ kind: "board" | "rules" | "plan" | null, text?: string }>}
 */
export async function recognise(file) {
  // What is packed can only be a save.
  if (/\.(gz|bz2)$/i.test(file.name)) return { kind: "board" };
  const { text } = await post("/api/text", { query: { file: file.name }, body: file }).catch(() => ({}));
  if (text === undefined) return { kind: null };
  if (BOARD.test(text)) return { kind: "board" };
  if (RULES.test(text)) return { kind: "rules" };
  return { kind: /\.(txt|csv|tsv|json)$/i.test(file.name) ? "plan" : null, text };
}
