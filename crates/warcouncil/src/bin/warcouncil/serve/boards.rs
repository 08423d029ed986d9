//! The positions that are open, and the questions about them.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState};
use std::path::{self, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};
use warcouncil::{Context, Input, LoadedPosition};
use warcouncil_query::{Answer, Finding, Request};
use warcouncil_report::Lang;
use warcouncil_report::board::{Art, Layer, live_json, query_error};
use warcouncil_tactics::Sight;

use super::http::{Language, Refusal, Result, StopOnDrop, blocking, parse_body, parse_query};
use super::{Settings, Shared, guard, saves};
use crate::files;

/// Opening one more closes the one that was used longest ago.
const MOST_OPEN: usize = 8;
const LONGEST_SEARCH: Duration = Duration::from_secs(120);
const LARGEST_IMAGE: usize = 4 << 20;

struct Board {
    /// Random, so that a page left over from an earlier run cannot mistake another board for its own.
    id: String,
    position: LoadedPosition,
    /// The pictures of the units that have been shown, by the last part of their URL. No others are served.
    images: Mutex<HashMap<String, PathBuf>>,
}

impl Board {
    /// Makes the pictures of an answer's units available.
    fn art(&self, answer: &Answer) -> Art {
        let mut art = Art::default();
        let (Finding::Board, Some(data)) = (&answer.finding, self.position.game_data()) else {
            return art;
        };
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        for unit in answer.scene.view().units() {
            let Some(file) = data.image_file(&unit.image) else { continue };
            let known = images.iter().find(|(_, known)| **known == file).map(|(name, _)| name.clone());
            let name = known.unwrap_or_else(random_name);
            art.unit_images.insert(unit.image.clone(), format!("/api/boards/{}/images/{name}", self.id));
            images.insert(name, file);
        }
        art
    }
}

fn random_name() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}

/// The open boards, from the one that was used last.
#[derive(Default)]
pub struct Boards(Mutex<VecDeque<Arc<Board>>>);

impl Boards {
    fn add(&self, board: Board) {
        let mut boards = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        boards.push_front(Arc::new(board));
        boards.truncate(MOST_OPEN);
    }

    fn get(&self, id: &str, lang: Lang) -> Result<Arc<Board>> {
        let mut boards = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let board = boards.iter().position(|board| board.id == id).and_then(|index| boards.remove(index));
        board.inspect(|board| boards.push_front(board.clone())).ok_or_else(|| {
            Refusal::not_found(lang.pick("this position is no longer open; open it again", "该局面已关闭；请重新打开"))
        })
    }
}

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
        let Some((position, digest)) = load(&server.settings, &opening, &body, lang)? else {
            return Ok(Json(Value::Null));
        };
        let board = Board { id: random_name(), position, images: Mutex::default() };
        let session = board.position.session();
        let past = session.has_past().then(|| if session.is_replay() { "replay" } else { "save" });
        let humans: Vec<u8> = session.human_sides().map(|side| side.0).collect();
        // The game's id holds its random seed, which a player must not learn.
        let game = board.position.game_id().map_or_else(|| digest.clone(), |id| digest_of(id.as_bytes()));
        let opened = json!({ "board": board.id, "past": past, "digest": digest, "game": game, "humans": humans });
        server.boards.add(board);
        Ok(Json(opened))
    })
    .await
}

/// The same in each run of the server.
fn digest_of(bytes: &[u8]) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes))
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
            let bytes = files::read_bytes(&path, guard::MOST_BYTES, lang)?;
            if opening.ongoing && !saves::may_be_ongoing(&path, &bytes) {
                return Ok(None);
            }
            load(Some(Input::bytes(&path, bytes.clone())), &bytes)
        })
    } else if let Some(name) = &opening.file {
        // A folder in the name would be searched for add-ons.
        load(Some(Input::bytes(path::Path::new(name).file_name().unwrap_or_default(), body)), body)
    } else if let Some(path) = settings.position.as_deref().filter(|_| !opening.example) {
        // Loading says what is wrong with a file that cannot be read.
        load(Some(Input::path(path)), &files::read_bytes(path, guard::MOST_BYTES, lang).unwrap_or_default())
    } else {
        load(None, &[])
    }
}

#[derive(Deserialize)]
struct Showing {
    layer: Option<LayerName>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum LayerName {
    Threat,
    Support,
    Balance,
}

pub async fn ask(
    State(server): Shared,
    Language(lang): Language,
    Path(id): Path<String>,
    uri: Uri,
    body: Bytes,
) -> Result<Json<Value>> {
    let layer = match parse_query::<Showing>(&uri, lang)?.layer {
        None | Some(LayerName::Threat) => Layer::Threat,
        Some(LayerName::Support) => Layer::Support,
        Some(LayerName::Balance) => Layer::Balance,
    };
    let (board, stop) = (server.boards.get(&id, lang)?, StopOnDrop::default());
    let mut context = Context::new(lang);
    context.cancel = Some(stop.0.clone());
    blocking(lang, move || {
        let mut request = Request::from_json(&parse_body(&body, lang)?).map_err(|error| query_error(lang, &error))?;
        if request.sight != Sight::Player {
            let message = lang.pick("the page shows only what the side can see", "页面只显示该方能看到的内容");
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        request.time_limit = request.time_limit.map(|time| time.min(LONGEST_SEARCH));
        let answer = with_own_threads(|| board.position.ask(&request, &context))?;
        Ok(Json(live_json(&answer, lang, layer, &board.art(&answer))))
    })
    .await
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
    blocking(lang, move || {
        let file = board.images.lock().unwrap_or_else(PoisonError::into_inner).get(&name).cloned();
        let file = file.ok_or_else(|| Refusal::not_found(lang.pick("there is no such image", "没有这张图片")))?;
        let kind = match file.extension().and_then(|extension| extension.to_str()) {
            Some("png") => "image/png",
            Some("webp") => "image/webp",
            _ => "image/jpeg",
        };
        Ok(([(CONTENT_TYPE, kind)], files::read_bytes(&file, LARGEST_IMAGE, lang)?))
    })
    .await
}
