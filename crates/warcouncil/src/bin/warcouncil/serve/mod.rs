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

use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::{Value, json};
use warcouncil::{Lang, PositionRequest};

use http::{Language, Refusal};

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
}

/// What the routes share.
struct Server {
    settings: Settings,
    boards: boards::Boards,
    searches: searches::Searches,
}

type Shared = State<Arc<Server>>;

/// Answers on `listener` until the process ends.
pub fn serve(listener: TcpListener, settings: Settings) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let server = Arc::new(Server { settings, boards: Default::default(), searches: Default::default() });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes(server)).await })
}

fn routes(server: Arc<Server>) -> Router {
    assets::routes()
        .route("/api/start", get(start))
        .route("/api/saves", get(saves::list))
        .route("/api/boards", post(boards::open))
        .route("/api/boards/{board}/ask", post(boards::ask))
        .route("/api/boards/{board}/images/{image}", get(boards::image))
        .route("/api/text", post(planner::text))
        .route("/api/rules", post(planner::rules))
        .route("/api/plan", post(planner::plan))
        .route("/api/check", post(planner::check))
        .route("/api/sweep", post(planner::sweep))
        .route("/api/searches/{search}/stop", post(searches::stop))
        .route("/api/searches/{search}/pictures", post(searches::pictures))
        .fallback(async |Language(lang)| Refusal::not_found(lang.pick("there is no such page", "没有这个页面")))
        // The guard applies the limit, so that its refusal is worded like any other.
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(server.clone(), guard::guard))
        .with_state(server)
}

async fn start(State(server): Shared, Language(lang): Language) -> Json<Value> {
    let position = server.settings.position.as_ref().and_then(|path| path.file_name());
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "lang": lang.pick("en", "zh"),
        "most_bytes": guard::MOST_BYTES,
        "position": position.map(|name| name.to_string_lossy()),
        "games": planner::games(lang),
    }))
}
