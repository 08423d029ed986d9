//! The planner, through its public interface.

mod enumeration;
mod games;
mod known;
mod layers;
mod limits;
mod properties;
#[path = "../../../economy/tests/economy/random_games.rs"]
mod random_games;
mod starts;
mod tangles;
mod traps;

use warcouncil_economy::{Game, Rules, builtin};

/// A built-in game with some of its values overridden.
fn built_in(name: &str, changes: &[(&str, &str)]) -> Game {
    let mut rules = Rules::from_toml(builtin::find(name).unwrap().rules).unwrap();
    for (path, value) in changes {
        rules.set(path, value).unwrap();
    }
    rules.check().unwrap()
}
