//! Long searches, which tell how they stand as lines of JSON and can be stopped.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc};
use warcouncil::{Context, Lang};

use super::Shared;
use super::http::{Language, Refusal, Result, StopOnDrop, blocking, parse_body};

/// Each may take all cores and much memory, so further ones wait.
const MOST_AT_ONCE: usize = 3;
const LINES_AHEAD: usize = 8;
const MOST_KEPT: usize = 6;

/// Gives the result of a finished search, with its pictures at any width.
pub type Drawing = Arc<dyn Fn(u32) -> Value + Send + Sync>;

pub struct Searches {
    next: AtomicU64,
    stops: Mutex<HashMap<u64, Weak<AtomicBool>>>,
    places: Arc<Semaphore>,
    /// The searches that finished last, by number, oldest first.
    finished: Arc<Mutex<VecDeque<(u64, Drawing)>>>,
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
        let _ = lines.try_send(json!({ "progress": progress.text, "done": progress.done }));
    }));
    context
}

impl Searches {
    /// Answers with the search's number, then its progress, and last its result or its errors.
    pub fn start(
        &self,
        lang: Lang,
        width: u32,
        search: impl FnOnce(&Context) -> Result<Drawing> + Send + 'static,
    ) -> Response {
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
            let outcome = blocking(lang, move || {
                let drawing = search(&context)?;
                let result = drawing(width);
                let mut finished = finished.lock().unwrap_or_else(PoisonError::into_inner);
                finished.push_back((number, drawing));
                if finished.len() > MOST_KEPT {
                    finished.pop_front();
                }
                Ok(result)
            })
            .await;
            drop(place);
            lines.send(outcome.map_or_else(|refusal| refusal.json(), |result| json!({ "result": result }))).await.ok()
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

/// Draws the pictures of a finished search again, for another width. The headline shows which search they are of.
pub async fn pictures(
    State(server): Shared,
    Language(lang): Language,
    Path(number): Path<u64>,
    body: Bytes,
) -> Result<Json<Value>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Room {
        width: u32,
    }
    let Room { width } = parse_body(&body, lang)?;
    let drawing = {
        let finished = server.searches.finished.lock().unwrap_or_else(PoisonError::into_inner);
        finished.iter().find(|(other, _)| *other == number).map(|(_, drawing)| drawing.clone())
    };
    let forgotten = || Refusal::not_found(lang.pick("that search is no longer kept", "该次搜索的结果已不再保留"));
    let drawing = drawing.ok_or_else(forgotten)?;
    let result = blocking(lang, move || Ok(drawing(width))).await?;
    Ok(Json(json!({ "headline": result["headline"], "pictures": result["pictures"] })))
}
