//! The routes for the rules in the page's editor.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::http::Uri;
use axum::response::Response;
use serde::Deserialize;
use serde_json::Value;

use super::Server;
use super::http::{Language, blocking, parse_query};
use crate::Lang;
use crate::page::{self, Result, Search};

pub type Reader = fn(&[u8], Lang) -> Result<Search>;

pub async fn text(Language(lang): Language, uri: Uri, body: Bytes) -> Result<Json<Value>> {
    #[derive(Deserialize)]
    struct Named {
        file: String,
    }
    let Named { file } = parse_query(&uri, lang)?;
    blocking(lang, move || page::text(&file, &body, lang).map(Json)).await
}

pub async fn rules(Language(lang): Language, body: Bytes) -> Result<Json<Value>> {
    blocking(lang, move || page::rules(&body, lang).map(Json)).await
}

/// Starts the search that `read` makes of the body.
pub async fn search(read: Reader, server: Arc<Server>, lang: Lang, body: Bytes) -> Result<Response> {
    let search = blocking(lang, move || read(&body, lang)).await?;
    Ok(server.searches.start(search, lang))
}
