//! The list of built-in games.

use serde::Serialize;
use warcouncil_economy::Game;

use super::prose::wrapped;
use super::words::Words;
use crate::Lang;

#[derive(Serialize)]
struct GameJson<'a> {
    name: &'a str,
    title: Option<&'a str>,
    about: Option<&'a str>,
}

/// Each game's short name and title, with where its figures come from and what it assumes.
pub fn games_text(games: &[(&str, Game)], lang: Lang) -> String {
    let entry = |(name, game): &(&str, Game)| {
        let words = Words { game, lang };
        let about = wrapped(words.label(game.about()).unwrap_or_default(), "    ", "    ");
        format!("{name}: {}\n{about}", words.title().unwrap_or_default())
    };
    let usage = lang.pick(
        "`warcouncil plan NAME` solves one, and `warcouncil games NAME` prints its rules.",
        "用 `warcouncil plan 名称` 求解，用 `warcouncil games 名称` 输出其规则。",
    );
    games.iter().map(entry).chain([format!("{usage}\n")]).collect::<Vec<_>>().join("\n")
}

/// The same as JSON, in English.
pub fn games_json<'a>(games: &'a [(&'a str, Game)]) -> impl Serialize {
    let entry =
        |(name, game): &'a (&str, Game)| GameJson { name, title: game.title("en"), about: game.about().get("en") };
    games.iter().map(entry).collect::<Vec<_>>()
}
