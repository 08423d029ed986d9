//! Turns a save or a TOML position into a session that answers requests. Nothing here prints.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use warcouncil_query::Session;
use warcouncil_report::board::{position_errors, setup_error, wesnoth_error};
use warcouncil_report::{Diagnostic, Lang, Source, tr};
use warcouncil_tactics::{Hex, Position};
use warcouncil_wesnoth::{GameData, is_save, load_bytes};
use warcouncil_wml::Limit;

use crate::files;

type Result<T> = std::result::Result<T, Vec<Diagnostic>>;

/// How to load a position.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// Where Wesnoth's files are.
    pub wesnoth: warcouncil_wesnoth::Options,
    /// The language of errors.
    pub lang: Lang,
}

/// A position, ready for questions.
pub struct Loaded {
    pub session: Session,
    /// The hex that a TOML position is about.
    pub focus: Option<Hex>,
    /// The files that were read, which no output may replace.
    pub inputs: Vec<PathBuf>,
    /// The data that the position was built from, for its pictures.
    pub data: Option<Arc<GameData>>,
}

impl Loader {
    /// The built-in example.
    pub fn example(&self) -> Result<Loaded> {
        self.toml("example.toml", warcouncil_position::EXAMPLE, None)
    }

    /// A save or a TOML position, told apart by content.
    pub fn file(&self, path: &Path) -> Result<Loaded> {
        let bytes = files::read_bytes(path, Limit::FileSize.most() as u64, self.lang).map_err(|error| vec![error])?;
        let mut loaded = self.bytes(path, &bytes, path.parent())?;
        loaded.inputs.push(path.to_owned());
        Ok(loaded)
    }

    /// As [`Self::file`], from memory. A TOML position may name a map file only if it has a `folder` to start from.
    pub fn bytes(&self, name: &Path, bytes: &[u8], folder: Option<&Path>) -> Result<Loaded> {
        if is_save(bytes) {
            return self.save(name, bytes).map_err(|error| vec![error]);
        }
        let shown = name.to_string_lossy();
        let text = files::check_size(name, bytes, files::MAX_TEXT_BYTES, self.lang)
            .and_then(|()| files::decode_text(bytes, &shown, self.lang))
            .map_err(|error| vec![error])?;
        self.toml(&shown, &text, folder).or_else(|errors| match is_wesnoth_markup(&text) {
            true => self.save(name, bytes).map_err(|error| vec![error]),
            false => Err(self.other_kind_of_file(name, &text).map_or(errors, |error| vec![error])),
        })
    }

    fn save(&self, name: &Path, bytes: &[u8]) -> std::result::Result<Loaded, Diagnostic> {
        let game = load_bytes(name, bytes, &self.wesnoth).map_err(|error| wesnoth_error(self.lang, &error))?;
        let mut session =
            Session::new(Position::new(game.setup).map_err(|error| setup_error(self.lang, name, &error))?);
        for (at, error) in &game.unreadable {
            let reason = |lang| wesnoth_error(lang, error).message().to_owned();
            session.mark_unreadable(*at, &reason(Lang::En), [("zh".to_owned(), reason(Lang::Zh))].into());
        }
        translate(&mut session, HashMap::new(), Some(game.data.clone()));
        Ok(Loaded { session, focus: None, inputs: Vec::new(), data: Some(game.data) })
    }

    fn toml(&self, name: &str, text: &str, folder: Option<&Path>) -> Result<Loaded> {
        let mut options = warcouncil_position::Options::default();
        options.folder = folder.map(Path::to_owned);
        options.wesnoth = self.wesnoth.clone();
        let file = warcouncil_position::read(text, &options)
            .map_err(|errors| position_errors(self.lang, Source::new(name, text), &errors))?;
        let mut session = Session::new(file.position);
        translate(&mut session, file.translations, file.game.clone());
        Ok(Loaded { session, focus: file.focus, inputs: file.map_file.into_iter().collect(), data: file.game })
    }

    /// One plain error for a file that was never meant as a position, in place of a list of mistakes.
    fn other_kind_of_file(&self, name: &Path, text: &str) -> Option<Diagnostic> {
        let (lang, file) = (self.lang, name.display());
        let message = if text.trim().is_empty() {
            tr!(lang, "{file} is empty", "{file} 是空文件")
        } else if name.extension().is_some_and(|extension| extension == "map") {
            tr!(
                lang,
                "{file} is a map with no units; name it as `map_file` in a TOML position",
                "{file} 是没有单位的地图；请在 TOML 局面中用 `map_file` 引用它"
            )
        } else if text.lines().any(|line| line.trim() == "[goal]") {
            tr!(
                lang,
                "{file} is a rules file for `plan`, not a position",
                "{file} 是供 `plan` 使用的规则文件，不是局面"
            )
        } else {
            return None;
        };
        Some(Diagnostic::error(message))
    }
}

/// Whether a text that lacks the marks of a save is still for Wesnoth's reader to judge: it opens as a save does, or
/// closes a tag.
fn is_wesnoth_markup(text: &str) -> bool {
    text.starts_with("version=") || text.contains("\n[/")
}

/// Takes names from a file's `own` translations, and else from the game's, which are read when first needed.
fn translate(session: &mut Session, own: HashMap<String, HashMap<String, String>>, game: Option<Arc<GameData>>) {
    let chinese = LazyLock::new(move || game.map(|data| data.install().translations("zh_CN")).unwrap_or_default());
    session.translate_with(move |language, name| {
        let of_game = || (language == "zh").then(|| chinese.get(name)).flatten();
        own.get(language).and_then(|names| names.get(name)).or_else(of_game).cloned()
    });
}
