//! The page's files, which are part of the binary.

use std::sync::Arc;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

use super::Server;

/// Each file's path on the server, and its text.
macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$((concat!("/", $name), include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "index.html",
    "icon.svg",
    "main.js",
    "api.js",
    "dom.js",
    "files.js",
    "host.js",
    "storage.js",
    "words.js",
    "style.css",
    "board/advice.css",
    "board/advice.js",
    "board/board.css",
    "board/board.js",
    "board/eyes.js",
    "board/follow.js",
    "board/inspector.js",
    "board/keys.js",
    "board/map.css",
    "board/map.js",
    "board/panel.js",
    "board/position.js",
    "board/review.js",
    "board/rulers.js",
    "board/saves.js",
    "board/sprites.js",
    "board/timeline.css",
    "board/timeline.js",
    "board/tried.js",
    "board/viewport.js",
    "board/whatif.js",
    "planner/editor.js",
    "planner/games.js",
    "planner/link.js",
    "planner/own-plan.js",
    "planner/planner.css",
    "planner/planner.js",
    "planner/reference.js",
    "planner/result.js",
    "planner/search.js",
    "planner/shelf.js",
    "planner/sweep.js",
];

pub fn routes() -> Router<Arc<Server>> {
    FILES.iter().fold(Router::new(), |router, &(path, text)| {
        let kind = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        router.route(path.trim_end_matches("index.html"), get(async move || ([(CONTENT_TYPE, kind)], text)))
    })
}
