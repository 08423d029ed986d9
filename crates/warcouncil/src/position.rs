//! A save or a TOML position, loaded once for any number of questions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use warcouncil_query::{Answer, Explanation, Record, Request, Session};
use warcouncil_report::board::{position_errors, query_error, replay_stop, setup_error, wesnoth_error};
use warcouncil_report::{Diagnostic, Lang, Source, tr};
use warcouncil_tactics::{Hex, Position, SideId, State, Unit};
use warcouncil_wesnoth::{GameData, Replay, is_save, load_bytes, load_replay};
use warcouncil_wml::Limit;

use crate::error::{Error, Result};
use crate::file_type::FileType;
use crate::input::check_size;
use crate::{Context, Input, MAX_TEXT_BYTES, Progress, decode_text};

/// Which position to load, and where Wesnoth's files are. The default is the built-in example.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PositionRequest {
    /// A Wesnoth save or replay, or a TOML position, told apart by content. A TOML position can name a `map_file` only if it is
    /// given by its path.
    pub file: Option<Input>,
    /// The game's data folder. Default: found by the save's version.
    pub data: Option<PathBuf>,
    /// Use `data` even if it is of another version than the save.
    pub any_version: bool,
    /// The folder of add-ons. Default: found.
    pub add_ons: Option<PathBuf>,
}

/// A position that answers questions, from any number of threads at once.
#[derive(Debug)]
pub struct LoadedPosition {
    session: Session,
    focus: Option<Hex>,
    paths: Vec<PathBuf>,
    data: Option<Arc<GameData>>,
    game_id: Option<String>,
}

impl PositionRequest {
    /// The position in `file`.
    pub fn new(file: Input) -> Self {
        Self { file: Some(file), ..Self::default() }
    }

    /// Reads the position, and the game's data if it needs them.
    ///
    /// # Errors
    /// If a file cannot be read or holds no legal position.
    pub fn load(&self, context: &Context) -> Result<LoadedPosition> {
        let loader = Loader { wesnoth: self.wesnoth_options(context), lang: context.lang };
        let Some(file) = &self.file else { return loader.toml("example.toml", warcouncil_position::EXAMPLE, None) };
        let bytes = file.read_bytes(Limit::FileSize.most(), context)?;
        let mut loaded = loader.bytes(file.name(), &bytes, file.as_path().and_then(Path::parent))?;
        loaded.paths.extend(file.as_path().map(Path::to_owned));
        Ok(loaded)
    }

    pub(crate) fn wesnoth_options(&self, context: &Context) -> warcouncil_wesnoth::Options {
        let mut wesnoth = warcouncil_wesnoth::Options::default();
        wesnoth.data = self.data.clone();
        wesnoth.any_version = self.any_version;
        wesnoth.add_ons = self.add_ons.clone();
        wesnoth.files = context.files.clone();
        wesnoth
    }
}

impl LoadedPosition {
    /// Answers a question. [`Context::cancel`] stops a search, unless the request has a flag of its own.
    ///
    /// # Errors
    /// If the question does not fit the position, or a planned move is impossible.
    pub fn ask(&self, request: &Request, context: &Context) -> Result<Answer> {
        let mut request = request.clone();
        request.cancel = request.cancel.or_else(|| context.cancel.clone());
        let progress = |done: f64| {
            if let Some(listener) = &context.progress {
                let text = tr!(context.lang, "{:.0}% of the game is reviewed", "已复盘 {:.0}%", done * 100.0);
                listener(Progress { text, done: Some(done) });
            }
        };
        let answer = self.session.answer_with_progress(&request, &progress);
        answer.map_err(|error| Error::one(query_error(context.lang, &error), context.lang))
    }

    /// The position that play from this one has led to. Take the first state from an answer's view.
    ///
    /// # Errors
    /// If the state is past a limit.
    pub fn at(&self, state: &State, context: &Context) -> Result<Self> {
        let failed = |error| Error::one(setup_error(context.lang, Path::new("state"), &error), context.lang);
        let session = self.session.at(Position::new(state.to_setup()).map_err(failed)?);
        Ok(Self { session, focus: None, paths: Vec::new(), data: self.data.clone(), game_id: self.game_id.clone() })
    }

    /// What answers the questions. Its errors are data, and it can reply to lines of JSON.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The hex that a TOML position says it is about.
    pub fn focus(&self) -> Option<Hex> {
        self.focus
    }

    /// The position's file and its map's, if they were read by path.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// What all saves of one game have in common, and those of another game on the same map do not.
    pub fn game_id(&self) -> Option<&str> {
        self.game_id.as_deref()
    }

    /// The game's data that the position was built from, if any.
    pub fn game_data(&self) -> Option<&GameData> {
        self.data.as_deref()
    }
}

struct Loader {
    wesnoth: warcouncil_wesnoth::Options,
    lang: Lang,
}

impl Loader {
    /// A TOML position may name a map file only if it has a `folder` to start from.
    fn bytes(&self, name: &Path, bytes: &[u8], folder: Option<&Path>) -> Result<LoadedPosition> {
        // A file with the marks of a save is never read as TOML.
        if is_save(bytes) {
            return self.save(name, bytes);
        }
        let (file, lang) = (name.to_string_lossy(), self.lang);
        check_size(name, bytes, MAX_TEXT_BYTES, lang)?;
        let text = decode_text(bytes, &file, lang)?;
        let mistakes = match self.toml(&file, &text, folder) {
            Ok(loaded) => return Ok(loaded),
            Err(mistakes) => mistakes,
        };
        // A file that was never meant as a position gets one plain error, in place of a list of mistakes.
        let message = match FileType::guess(name, &text) {
            FileType::Position | FileType::Unknown => return Err(mistakes),
            FileType::Scenario | FileType::Markup => return self.save(name, bytes),
            FileType::Empty => tr!(lang, "{file} is empty", "{file} 是空文件"),
            FileType::Map => tr!(
                lang,
                "{file} is a map with no units; name it as `map_file` in a TOML position",
                "{file} 是没有单位的地图；请在 TOML 局面中用 `map_file` 引用它"
            ),
            FileType::Rules => tr!(
                lang,
                "{file} is a rules file for `plan`, not a position",
                "{file} 是供 `plan` 使用的规则文件，不是局面"
            ),
        };
        Err(Error::one(Diagnostic::error(message), lang))
    }

    fn save(&self, name: &Path, bytes: &[u8]) -> Result<LoadedPosition> {
        let lang = self.lang;
        let game = match load_bytes(name, bytes, &self.wesnoth) {
            Err(warcouncil_wesnoth::Error::Replay { .. }) => return self.replay(name, bytes),
            game => game.map_err(|error| Error::one(wesnoth_error(lang, &error), lang))?,
        };
        let position = Position::new(game.setup).map_err(|error| Error::one(setup_error(lang, name, &error), lang))?;
        let mut session = Session::new(position);
        for (at, error) in &game.unreadable {
            let why = explained(|lang| wesnoth_error(lang, error));
            session.mark_unreadable(*at, &why.reason, why.translations);
        }
        let (name, bytes, data) = (name.to_owned(), bytes.to_vec(), game.data.clone());
        session.recall_with(move || {
            let replay = Replay::from_bytes(&name, &bytes, data.clone());
            replay.map(record).map_err(|error| explained(|lang| wesnoth_error(lang, &error)))
        });
        list_types(&mut session, Vec::new(), Some(game.data.clone()));
        translate(&mut session, HashMap::new(), Some(game.data.clone()));
        Ok(LoadedPosition { session, focus: None, paths: Vec::new(), data: Some(game.data), game_id: game.id })
    }

    fn replay(&self, name: &Path, bytes: &[u8]) -> Result<LoadedPosition> {
        let lang = self.lang;
        let replay =
            load_replay(name, bytes, &self.wesnoth).map_err(|error| Error::one(wesnoth_error(lang, &error), lang))?;
        let data = replay.data.clone();
        let mut session =
            Session::of_replay(record(replay)).map_err(|error| Error::one(setup_error(lang, name, &error), lang))?;
        list_types(&mut session, Vec::new(), Some(data.clone()));
        translate(&mut session, HashMap::new(), Some(data.clone()));
        Ok(LoadedPosition { session, focus: None, paths: Vec::new(), data: Some(data), game_id: None })
    }

    fn toml(&self, name: &str, text: &str, folder: Option<&Path>) -> Result<LoadedPosition> {
        let mut options = warcouncil_position::Options::default();
        options.folder = folder.map(Path::to_owned);
        options.wesnoth = self.wesnoth.clone();
        let file = warcouncil_position::read(text, &options)
            .map_err(|errors| Error::many(position_errors(self.lang, Source::new(name, text), &errors), self.lang))?;
        let mut session = Session::new(file.position);
        list_types(&mut session, file.types, file.game.clone());
        translate(&mut session, file.translations, file.game.clone());
        Ok(LoadedPosition {
            session,
            focus: file.focus,
            paths: file.map_file.into_iter().collect(),
            data: file.game,
            game_id: None,
        })
    }
}

fn record(replay: Replay) -> Record {
    Record::new(replay.history, replay.stop.map(|stop| explained(|lang| replay_stop(lang, &stop))))
}

/// A message in each language.
fn explained(word: impl Fn(Lang) -> Diagnostic) -> Explanation {
    let message = |lang| word(lang).message().to_owned();
    Explanation::new(message(Lang::En), [("zh".to_owned(), message(Lang::Zh))].into())
}

/// Lets edits add units of a file's `own` types, and else of the game's.
fn list_types(session: &mut Session, own: Vec<(String, Unit)>, game: Option<Arc<GameData>>) {
    let own_names = own.iter().flat_map(|(key, unit)| [key.as_str(), &unit.type_id]);
    let names = own_names.chain(game.iter().flat_map(|data| data.unit_types())).map(str::to_owned).collect();
    session.add_units_with(names, move |name, board| {
        let of_game =
            || game.as_ref()?.unit(&warcouncil_wesnoth::Recruit::new(name), SideId(1), Hex::new(1, 1), board).ok();
        own.iter()
            .find(|(key, unit)| key == name || unit.type_id == name)
            .map(|(_, unit)| unit.clone())
            .or_else(of_game)
    });
}

/// Takes names from a file's `own` translations, and else from the game's, which are read when first needed.
fn translate(session: &mut Session, own: HashMap<String, HashMap<String, String>>, game: Option<Arc<GameData>>) {
    let chinese = LazyLock::new(move || game.map(|data| data.install().translations("zh_CN")).unwrap_or_default());
    session.translate_with(move |language, name| {
        let of_game = || if language == "zh" { chinese.get(name) } else { None };
        own.get(language).and_then(|names| names.get(name)).or_else(of_game).cloned()
    });
}
