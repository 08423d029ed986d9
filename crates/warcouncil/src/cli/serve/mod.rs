//! The local server behind the page. `docs/page.md` lists its routes.
//!
//! One thread does all the talking. Whatever reads a file or searches runs on a thread of its own, and is told to stop
//! when nobody waits for it any longer.

mod assets;
mod boards;
mod guard;
mod http;
mod planner;
mod saves;
mod searches;

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::Value;
use tokio::sync::Notify;

use crate::page::{self, Refusal, Search};
use crate::{Lang, PositionRequest};
use http::Language;

/// What the command line decides.
pub struct Settings {
    pub port: u16,
    /// The page's language, until the reader chooses another.
    pub lang: Lang,
    /// Whether `lang` is only the locale's, and so gives way to the browser's.
    pub follows_browser: bool,
    /// Where Wesnoth's files are. It names no position.
    pub wesnoth: PositionRequest,
    /// The position to start with, in place of the example.
    pub position: Option<PathBuf>,
    /// The folders of saves. With none, the game's own are looked for.
    pub saves: Vec<PathBuf>,
    /// How long to go on without a request. The default is for ever.
    pub idle_limit: Option<Duration>,
}

/// What the routes share.
struct Server {
    settings: Settings,
    boards: page::Boards,
    searches: searches::Searches,
    requested: Notify,
}

type Shared = State<Arc<Server>>;

/// Answers on `listener` until the process ends, or has been idle for too long.
pub fn serve(listener: TcpListener, settings: Settings) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let (boards, searches, requested) = Default::default();
    let server = Arc::new(Server { settings, boards, searches, requested });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(listener, routes(server.clone())).with_graceful_shutdown(until_idle(server)).await
    })
}

async fn until_idle(server: Arc<Server>) {
    let Some(limit) = server.settings.idle_limit else { return std::future::pending().await };
    while tokio::time::timeout(limit, server.requested.notified()).await.is_ok() {}
}

fn routes(server: Arc<Server>) -> Router {
    let search = |read: planner::Reader| {
        post(move |State(server), Language(lang), body| planner::search(read, server, lang, body))
    };
    assets::routes()
        .route("/api/start", get(start))
        .route("/api/saves", get(saves::list))
        .route("/api/boards", post(boards::open))
        .route("/api/boards/{board}/ask", post(boards::ask))
        .route("/api/boards/{board}/images/{image}", get(boards::image))
        .route("/api/text", post(planner::text))
        .route("/api/rules", post(planner::rules))
        .route("/api/plan", search(Search::plan))
        .route("/api/check", search(Search::check))
        .route("/api/sweep", search(Search::sweep))
        .route("/api/searches/{search}/stop", post(searches::stop))
        .route("/api/searches/{search}/pictures", post(searches::pictures))
        .fallback(async |Language(lang)| Refusal::no_such_route(lang))
        // The guard applies the limit, so that its refusal is worded like any other.
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(server.clone(), guard::guard))
        .with_state(server)
}

async fn start(State(server): Shared, Language(lang): Language) -> Json<Value> {
    let position = server.settings.position.as_ref().and_then(|path| path.file_name());
    Json(page::start(position.map(|name| name.to_string_lossy()).as_deref(), lang))
}
