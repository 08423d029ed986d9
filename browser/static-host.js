// The plainest web host: it serves a copy of the static page from a subfolder, and sends no header but a media type.
// STATIC_PAGE names the built page.

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, relative } from "node:path";
import { ROOT } from "./harness.js";

const FOLDER = process.env.STATIC_PAGE ?? join(ROOT, "target/web");
const PLACE = "/some/folder/";
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

/** `strays` gathers each request that is not for one of the page's files. */
export async function startStaticHost() {
  const [files, strays] = [new Map(), []];
  for (const entry of readdirSync(FOLDER, { recursive: true, withFileTypes: true }).filter((it) => it.isFile())) {
    const path = join(entry.parentPath, entry.name);
    files.set(PLACE + relative(FOLDER, path).replaceAll("\\", "/"), readFileSync(path));
  }
  const server = createServer(({ method, url }, response) => {
    const path = url.replace(/\?lang=\w+$/, "").replace(/\/$/, "/index.html");
    const bytes = method === "GET" && files.get(path);
    if (!bytes) strays.push(`${method} ${url}`);
    response.writeHead(bytes ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(bytes || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}${PLACE}`, strays, stop };
}

/** The engine, with a limit on its memory in pages of 64 KiB. Rust declares one memory, with a least size alone. */
export function engineWithin(pages) {
  const bytes = readFileSync(join(FOLDER, "engine_bg.wasm"));
  const MEMORY_SECTION = 5;
  let at = 8;
  const readLength = () => {
    const byte = bytes[at++];
    return byte < 128 ? byte : byte - 128 + 128 * readLength();
  };
  while (bytes[at++] !== MEMORY_SECTION) {
    const length = readLength();
    at += length;
  }
  const end = at + 1 + bytes[at];
  const section = [1, 1, ...bytes.subarray(at + 3, end), 128 + (pages % 128), pages >> 7];
  return Buffer.concat([bytes.subarray(0, at), Buffer.from([section.length, ...section]), bytes.subarray(end)]);
}

/** What the page's own `api.js` gets from a route: the answer, or the last line of a search. */
export function callRoute(page, path, parts) {
  const call = async ([path, parts]) => {
    const { lines } = await import(new URL("api.js", location.href));
    for await (const line of lines(path, parts)) if (!line.search && !line.progress) return line;
  };
  return page.evaluate(call, [path, parts]);
}
