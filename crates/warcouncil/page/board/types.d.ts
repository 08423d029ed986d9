// What the board's modules pass to each other. The server's answers are generated.

import type { Hex, Highlight } from "../answers.js";

export type * from "../answers.js";

export type Moment = Highlight["when"];

export type Move = { from: Hex; to: Hex };

/** One thing that is being tried: a move, or the edits of `assume` that one click makes, which may be `advised`. */
export type Trying = Move | { edits: object[]; advised?: boolean };

/** What to open: the query string of `/api/boards`, and the file if it is sent along. */
export interface Source {
  name: string;
  query: Record<string, string>;
  file?: File;
}
