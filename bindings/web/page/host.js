// Takes the place of the page's own host.js: requests go to WebAssembly in this browser, and never to the network.

import { Lane } from "./lane.js";
import { tr } from "./words.js";

const MOST_FILES = 200_000;

// A long search must hold up neither the board nor the editor.
const [boards, searches, quick] = [new Lane(), new Lane(), new Lane()];
let lastFolder = 0;

/** @param {string} address @param {{ signal?: AbortSignal, body?: string | ArrayBuffer, method?: string }} [options] */
export async function request(address, { body = "", signal } = {}) {
  const { pathname: path, searchParams } = new URL(address, location.href);
  const [, , route = "", search, action] = path.split("/");
  if (action === "stop") {
    searches.stop(Number(search));
    return new Response(null, { status: 204 });
  }
  const query = { ...Object.fromEntries(searchParams), lang: searchParams.get("lang") || String(navigator.languages) };
  const bytes = typeof body === "string" ? new TextEncoder().encode(body) : new Uint8Array(body);
  const lane = { boards, saves: boards, start: quick, text: quick, rules: quick }[route] ?? searches;
  return lane.send({ path, query, body: bytes }, signal);
}

/** Lets the engine read the files of a folder. @type {((chosen: File[]) => Promise<Response>) | null} */
export const mount = async (chosen) => {
  if (chosen.length > MOST_FILES) {
    const message = tr(`that folder has more than ${MOST_FILES} files`, `该文件夹中的文件超过了 ${MOST_FILES} 个`);
    return Response.json({ errors: [{ message }] }, { status: 413 });
  }
  // The game's data and the player's files may be in folders of the same name.
  const root = ++lastFolder;
  const files = new Map(chosen.map((file) => [`/${root}/${file.webkitRelativePath}`, file]));
  // A file's size and date cost the browser a look at the disk, and only those of saves are shown.
  const entries = [...files].map(([path, file]) =>
    path.includes("/saves/")
      ? { path, name: file.name, modified: file.lastModified / 1000, bytes: file.size }
      : { path, name: file.name, modified: 0, bytes: 0 },
  );
  const body = new TextEncoder().encode(JSON.stringify(entries));
  return boards.send({ path: "/api/folders", query: { lang: tr("en", "zh") }, body, files });
};
