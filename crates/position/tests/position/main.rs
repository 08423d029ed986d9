//! Reads positions as users write them.

mod coverage;
mod keys;
mod mistakes;
#[cfg(feature = "wesnoth")]
mod wesnoth;

use warcouncil_position::{Options, read};
use warcouncil_tactics::Setup;

/// The least that a position needs, with one type. Tests put top-level keys before it and tables after it.
const FIELD: &str = r#"
map = """
. f V
. . .
"""
terrain.flat = { symbol = ".", defence = 40 }
terrain.forest = { symbol = "f", cost = 2, defence = 50 }
terrain.hut = { symbol = "V", village = true, heals = 8 }

[type.Guard]
max_hp = 30
max_moves = 4
"#;

fn setup(text: &str) -> Setup {
    read(text, &Options::default()).unwrap().position.setup().clone()
}
