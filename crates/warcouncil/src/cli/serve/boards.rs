//! The routes that open positions and ask about them.

use std::path;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::Uri;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::Value;

use super::http::{Language, StopOnDrop, blocking, parse_query};
use super::{Settings, Shared, saves};
use crate::cli::files;
use crate::page::{LayerName, MOST_BYTES, Result, digest_of};
use crate::{Context, Input, Lang, LoadedPosition};

#[derive(Deserialize)]
struct Opening {
    /// The id of a save in the folders.
    save: Option<String>,
    /// The name of the file that is the request's body.
    file: Option<String>,
    /// The built-in position, even if the command line named another.
    #[serde(default)]
    example: bool,
    /// Passes over a `save` that holds no game in progress.
    #[serde(default)]
    ongoing: bool,
}

pub async fn open(State(server): Shared, Language(lang): Language, uri: Uri, body: Bytes) -> Result<Json<Value>> {
    let opening: Opening = parse_query(&uri, lang)?;
    blocking(lang, move || {
        let loaded = load(&server.settings, &opening, &body, lang)?;
        Ok(Json(loaded.map_or(Value::Null, |(position, digest)| server.boards.add(position, &digest))))
    })
    .await
}

/// The position, with a digest of its file. Only the file that the command line named may bring in a map file from
/// beside it.
fn load(settings: &Settings, opening: &Opening, body: &[u8], lang: Lang) -> Result<Option<(LoadedPosition, String)>> {
    let load = |file: Option<Input>, bytes: &[u8]| {
        let mut request = settings.wesnoth.clone();
        request.file = file;
        Ok(Some((request.load(&Context::new(lang))?, digest_of(bytes))))
    };
    if let Some(id) = &opening.save {
        let path = saves::find(settings, id, lang)?;
        saves::read_when_whole(&path, || {
            let bytes = files::read_bytes(&path, MOST_BYTES, lang)?;
            if opening.ongoing && !saves::may_be_ongoing(&path, &bytes) {
                return Ok(None);
            }
            load(Some(Input::bytes(&path, bytes.clone())), &bytes)
        })
    } else if let Some(name) = &opening.file {
        // A folder in the name would be searched for add-ons.
        load(Some(Input::bytes(path::Path::new(name).file_name().unwrap_or_default(), body)), body)
    } else if !opening.example
        && let Some(path) = &settings.position
    {
        // Loading says what is wrong with a file that cannot be read.
        load(Some(Input::path(path)), &files::read_bytes(path, MOST_BYTES, lang).unwrap_or_default())
    } else {
        load(None, &[])
    }
}

#[derive(Deserialize)]
struct Showing {
    #[serde(default)]
    layer: LayerName,
}

pub async fn ask(
    State(server): Shared,
    Language(lang): Language,
    Path(id): Path<String>,
    uri: Uri,
    body: Bytes,
) -> Result<Json<Value>> {
    let Showing { layer } = parse_query(&uri, lang)?;
    let (board, stop) = (server.boards.get(&id, lang)?, StopOnDrop::default());
    let mut context = Context::new(lang);
    context.cancel = Some(stop.0.clone());
    blocking(lang, move || with_own_threads(|| board.ask(&body, layer, &context)).map(Json)).await
}

/// In the shared pool, a quick question would wait until a long one had ended.
fn with_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().thread_name(|_| "question".to_owned()).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

pub async fn image(
    State(server): Shared,
    Language(lang): Language,
    Path((id, name)): Path<(String, String)>,
) -> Result<impl IntoResponse> {
    let board = server.boards.get(&id, lang)?;
    let (kind, bytes) = blocking(lang, move || board.image(&name, &Context::new(lang))).await?;
    Ok(([(CONTENT_TYPE, kind)], bytes))
}
