//! What `page/worker.js` does for the engine.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = worker)]
extern "C" {
    /// Begins the response to the request that is being answered.
    pub fn respond(status: u16, media_type: &str);

    /// Sends the next part of its body.
    pub fn write(bytes: &[u8]);

    /// The bytes of a file in a chosen folder, or none if it has more than `most`.
    #[wasm_bindgen(catch)]
    pub fn read(path: &str, most: usize) -> Result<Option<Vec<u8>>, JsValue>;

    /// Tells why the module is about to trap.
    pub fn panicked(cause: &str);
}
