//! The games that come with warcouncil. Each says in its `about` key where its figures come from.

use warcouncil_text::closest;

/// A rules file that is part of this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Builtin {
    /// Its short name, such as `colony`.
    pub name: &'static str,
    /// The text of the file.
    pub rules: &'static str,
}

/// The game that is planned when none is named.
pub const ARCHERS: Builtin = Builtin { name: "archers", rules: include_str!("../games/archers.toml") };

/// Every built-in game.
pub const ALL: &[Builtin] = &[
    ARCHERS,
    Builtin { name: "colony", rules: include_str!("../games/colony.toml") },
    Builtin { name: "geodes", rules: include_str!("../games/geodes.toml") },
    Builtin { name: "protoss", rules: include_str!("../games/protoss.toml") },
    Builtin { name: "apiary", rules: include_str!("../games/apiary.toml") },
    Builtin { name: "sc2-protoss", rules: include_str!("../games/sc2-protoss.toml") },
    Builtin { name: "sc2-terran", rules: include_str!("../games/sc2-terran.toml") },
    Builtin { name: "sc2-zerg", rules: include_str!("../games/sc2-zerg.toml") },
    Builtin { name: "aoe2", rules: include_str!("../games/aoe2.toml") },
    Builtin { name: "cookies", rules: include_str!("../games/cookies.toml") },
    Builtin { name: "frontier", rules: include_str!("../games/frontier.toml") },
];

/// The built-in game of this name, in any letter case.
pub fn find(name: &str) -> Option<Builtin> {
    ALL.iter().copied().find(|game| game.name.eq_ignore_ascii_case(name))
}

/// The name of the built-in game that `name` most likely misspells.
pub fn nearest(name: &str) -> Option<String> {
    closest(name, ALL.iter().map(|game| game.name))
}
