//! What all routes have in common: the reader's language, refusals, and work on other threads.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Json;
use axum::extract::{FromRequestParts, Query};
use axum::http::header::ACCEPT_LANGUAGE;
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Server;
use crate::Lang;
use crate::page::{Refusal, Result};

/// The `lang` of the query string, or else `--lang`, the browser's language, or the locale's.
pub struct Language(pub Lang);

impl FromRequestParts<Arc<Server>> for Language {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> std::result::Result<Self, Infallible> {
        #[derive(Deserialize)]
        struct Asked {
            lang: String,
        }
        let asked = Query::<Asked>::try_from_uri(&parts.uri).ok().and_then(|asked| Lang::from_tag(&asked.lang));
        // Browsers list their languages from the most wanted.
        let accepted = if server.settings.follows_browser { parts.headers.get(ACCEPT_LANGUAGE) } else { None };
        let wanted = accepted.and_then(|list| list.to_str().ok()?.split([',', ';']).find_map(Lang::from_tag));
        Ok(Self(asked.or(wanted).unwrap_or(server.settings.lang)))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), Json(self.json()))
            .into_response()
    }
}

pub fn parse_query<T: DeserializeOwned>(uri: &Uri, lang: Lang) -> Result<T> {
    Query::try_from_uri(uri).map(|Query(query)| query).map_err(|error| Refusal::malformed(&error, lang))
}

/// Runs `work` on a thread of its own, so that other requests are answered meanwhile.
pub async fn blocking<T: Send + 'static>(lang: Lang, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| {
        let message = lang.pick("internal error; the terminal has the details", "内部错误；详情见终端");
        Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR.as_u16(), message))
    })
}

/// A flag that is raised when this is dropped, as it is when the browser closes the connection.
#[derive(Default)]
pub struct StopOnDrop(pub Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
