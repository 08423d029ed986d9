// What the page and its workers tell each other.

export type Job = {
  number: number;
  path: string;
  query: Record<string, string>;
  body: Uint8Array;
  /** The address of a blob, which the page revokes to stop the job. */
  lease: string;
  /** For `/api/folders`, the files by their paths. */
  files?: Map<string, File>;
};

export type ToWorker = { module: WebAssembly.Module } | Job;

export type FromWorker = { number: number } & (
  | { status: number; mediaType: string }
  | { bytes: Uint8Array }
  | { crash: string }
  | { done: true }
);
