//! Long searches, which tell how they stand as lines of JSON and can be stopped.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc};

use super::Shared;
use super::http::{Language, StopOnDrop, blocking};
use crate::page::{self, Result, Search};
use crate::{Context, Lang};

/// Each may take all cores and much memory, so further ones wait.
const MOST_AT_ONCE: usize = 3;
const LINES_AHEAD: usize = 8;

pub struct Searches {
    next: AtomicU64,
    stops: Mutex<HashMap<u64, Weak<AtomicBool>>>,
    places: Arc<Semaphore>,
    finished: Arc<page::Searches>,
}

impl Default for Searches {
    fn default() -> Self {
        Self {
            next: AtomicU64::new(1),
            stops: Mutex::default(),
            places: Arc::new(Semaphore::new(MOST_AT_ONCE)),
            finished: Arc::default(),
        }
    }
}

/// Its flag is raised when the page asks the search to stop, or goes away. A slow reader misses some of its progress.
fn watched(lang: Lang, stop: Arc<AtomicBool>, lines: mpsc::Sender<Value>) -> Context {
    let mut context = Context::new(lang);
    context.cancel = Some(stop);
    context.progress = Some(Arc::new(move |progress| {
        let _ = lines.try_send(page::progress_line(&progress));
    }));
    context
}

impl Searches {
    /// Answers with the search's number, then its progress, and last its result or its errors.
    pub fn start(&self, search: Search, lang: Lang) -> Response {
        let (stop, (lines, receiver)) = (StopOnDrop::default(), mpsc::channel(LINES_AHEAD));
        let (number, finished) = (self.register(&stop.0), self.finished.clone());
        let opening = json!({ "search": number });
        let (context, places) = (watched(lang, stop.0.clone(), lines.clone()), self.places.clone());
        tokio::spawn(async move {
            // Sending fails only when the page has gone, and then nothing is left to do.
            lines.send(opening).await.ok()?;
            let place = places.acquire().await.ok()?;
            if lines.is_closed() {
                return None;
            }
            let outcome = blocking(lang, move || finished.run(number, search, &context)).await;
            drop(place);
            lines.send(outcome.unwrap_or_else(|refusal| refusal.json())).await.ok()
        });
        let stream = futures_util::stream::unfold((receiver, stop), async |(mut receiver, stop)| {
            let line = receiver.recv().await?;
            Some((Ok::<_, Infallible>(format!("{line}\n")), (receiver, stop)))
        });
        ([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(stream)).into_response()
    }

    fn register(&self, stop: &Arc<AtomicBool>) -> u64 {
        let number = self.next.fetch_add(1, Ordering::Relaxed);
        let mut stops = self.stops.lock().unwrap_or_else(PoisonError::into_inner);
        stops.retain(|_, stop| stop.strong_count() > 0);
        stops.insert(number, Arc::downgrade(stop));
        number
    }
}

/// Ends a search with the best that it has. One that has ended already is no error.
pub async fn stop(State(server): Shared, Path(number): Path<u64>) -> StatusCode {
    let stops = server.searches.stops.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(stop) = stops.get(&number).and_then(Weak::upgrade) {
        stop.store(true, Ordering::Relaxed);
    }
    StatusCode::NO_CONTENT
}

pub async fn pictures(
    State(server): Shared,
    Language(lang): Language,
    Path(number): Path<u64>,
    body: Bytes,
) -> Result<Json<Value>> {
    blocking(lang, move || server.searches.finished.pictures(number, &body, lang).map(Json)).await
}
