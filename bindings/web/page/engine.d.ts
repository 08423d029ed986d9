// The module that wasm-bindgen writes for src/lib.rs.

export function initSync(options: { module: WebAssembly.Module }): unknown;
export function answer(number: number, path: string, query: string, body: Uint8Array): void;
export function stop(): void;
