//! The positions that are open, and the questions about them.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use warcouncil_query::{Answer, Finding, Request};
use warcouncil_report::board::{Art, Layer, live_json, query_error};
use warcouncil_report::read_error;
use warcouncil_tactics::Sight;
use web_time::SystemTime;

use super::refusal::{Refusal, Result, parse_body};
use crate::{Context, Lang, LoadedPosition};

/// Opening one more closes the one that was used longest ago.
const MOST_OPEN: usize = 8;
const LONGEST_SEARCH: Duration = Duration::from_secs(120);
const LARGEST_IMAGE: usize = 4 << 20;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LayerName {
    #[default]
    Threat,
    Support,
    Balance,
}

pub struct Board {
    /// Random, so that a page left over from an earlier run cannot mistake another board for its own.
    id: String,
    position: LoadedPosition,
    /// The pictures of the units that have been shown, by the last part of their URL. No others are served.
    images: Mutex<HashMap<String, PathBuf>>,
}

impl Board {
    pub fn ask(&self, body: &[u8], layer: LayerName, context: &Context) -> Result<Value> {
        let lang = context.lang;
        let mut request = Request::from_json(&parse_body(body, lang)?).map_err(|error| query_error(lang, &error))?;
        if request.sight != Sight::Player {
            let message = lang.pick("the page shows only what the side can see", "页面只显示该方能看到的内容");
            return Err(Refusal::forbidden(message));
        }
        request.time_limit = request.time_limit.map(|time| time.min(LONGEST_SEARCH));
        let answer = self.position.ask(&request, context)?;
        let layer = match layer {
            LayerName::Threat => Layer::Threat,
            LayerName::Support => Layer::Support,
            LayerName::Balance => Layer::Balance,
        };
        Ok(live_json(&answer, lang, layer, &self.art(&answer)))
    }

    /// The media type and the bytes of a picture that an answer has linked to.
    pub fn image(&self, name: &str, context: &Context) -> Result<(&'static str, Vec<u8>)> {
        let lang = context.lang;
        let file = self.images.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned();
        let file = file.ok_or_else(|| Refusal::not_found(lang.pick("there is no such image", "没有这张图片")))?;
        let kind = match file.extension().and_then(|extension| extension.to_str()) {
            Some("png") => "image/png",
            Some("webp") => "image/webp",
            _ => "image/jpeg",
        };
        let bytes = context.files.read(&file, LARGEST_IMAGE);
        Ok((kind, bytes.map_err(|error| read_error(&file, &error, LARGEST_IMAGE, lang))?))
    }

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

/// WebAssembly has no entropy for `RandomState`, so the time is mixed in.
fn random_name() -> String {
    format!("{:016x}", RandomState::new().hash_one(SystemTime::now()))
}

/// The same in each run of the program.
pub fn digest_of(bytes: &[u8]) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes))
}

/// The open boards, from the one that was used last.
#[derive(Default)]
pub struct Boards(Mutex<VecDeque<Arc<Board>>>);

impl Boards {
    /// Opens a position whose file has this [digest](digest_of), and describes it.
    pub fn add(&self, position: LoadedPosition, digest: &str) -> Value {
        let (id, session) = (random_name(), position.session());
        let past = session.has_past().then(|| if session.is_replay() { "replay" } else { "save" });
        let humans: Vec<u8> = session.human_sides().map(|side| side.0).collect();
        // The game's id holds its random seed, which a player must not learn.
        let game = position.game_id().map_or_else(|| digest.to_owned(), |id| digest_of(id.as_bytes()));
        let opened = json!({ "board": id, "past": past, "digest": digest, "game": game, "humans": humans });
        let mut boards = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        boards.push_front(Arc::new(Board { id, position, images: Mutex::default() }));
        boards.truncate(MOST_OPEN);
        opened
    }

    pub fn get(&self, id: &str, lang: Lang) -> Result<Arc<Board>> {
        let mut boards = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let board = boards.iter().position(|board| board.id == id).and_then(|index| boards.remove(index));
        board.inspect(|board| boards.push_front(board.clone())).ok_or_else(|| {
            Refusal::not_found(lang.pick("this position is no longer open; open it again", "该局面已关闭；请重新打开"))
        })
    }
}
