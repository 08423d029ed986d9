//! Which language to answer in.

use std::ffi::OsString;
use std::sync::OnceLock;

use warcouncil_report::Lang;

/// Reads the value of `--lang`.
pub fn parse(tag: &str) -> Result<Lang, &'static str> {
    Lang::from_tag(tag).ok_or("the languages are `en` and `zh`")
}

/// The first of our languages that `LANGUAGE` lists, else the locale's, else English.
pub fn of_locale() -> Lang {
    let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    // Scripts set `LC_ALL=C` to get untranslated messages, whatever else is set.
    let is_plain = set("LC_ALL").is_some_and(|locale| locale == "C" || locale == "POSIX");
    if !is_plain && let Some(lang) = set("LANGUAGE").and_then(|list| list.split(':').find_map(Lang::from_tag)) {
        return lang;
    }
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(set).or_else(sys_locale::get_locale);
    locale.and_then(|locale| Lang::from_tag(&locale)).unwrap_or_default()
}

/// What `--lang` names. Clap gives the parsers of values no way to learn that.
static ASKED_FOR: OnceLock<Option<Lang>> = OnceLock::new();

/// Looks for `--lang` before the command line is parsed, since that may fail.
pub fn note(arguments: &[OsString]) {
    ASKED_FOR.get_or_init(|| named_in(arguments));
}

/// The language that `--lang` names.
pub fn asked_for() -> Option<Lang> {
    *ASKED_FOR.get()?
}

/// The language for a command line that could not be parsed as a whole.
pub fn of_raw_arguments() -> Lang {
    asked_for().unwrap_or_else(of_locale)
}

fn named_in(arguments: &[OsString]) -> Option<Lang> {
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).collect();
    words.iter().enumerate().find_map(|(index, word)| match word.strip_prefix("--lang")? {
        "" => Lang::from_tag(words.get(index + 1)?),
        rest => Lang::from_tag(rest.strip_prefix('=')?),
    })
}
