//! The crate through its public interface.

mod export;
mod fuzz;
mod keys;
mod lists;
mod mechanics;
mod mechanics_twin;
mod openings;
mod plans;
mod random_games;
mod replay;
mod rules;
mod stored;
mod times;
mod twin;
mod waiting;

use warcouncil_economy::{Game, builtin};

fn builtin(name: &str) -> Game {
    Game::from_toml(builtin::find(name).unwrap().rules).unwrap()
}
