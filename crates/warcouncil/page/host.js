// How requests reach the engine: here, through the local server. The static build has another file in this one's place.

/** @param {string} address @param {{ signal?: AbortSignal, body?: string | ArrayBuffer, method?: string }} [options] */
export const request = (address, options) => fetch(address, options);

/** The server finds Wesnoth's folders itself. @type {((chosen: File[]) => Promise<Response>) | null} */
export const mount = null;
