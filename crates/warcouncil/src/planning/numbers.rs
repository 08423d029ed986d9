//! The numbers of a rules file, by their paths.

use toml::de::{DeTable, DeValue};
use warcouncil_economy::{Game, Rules, TimeError};

use crate::LoadedGame;

const MOST_NUMBERS: usize = 2000;
const HORIZON: &str = "goal.by";

impl LoadedGame {
    /// What a sweep can vary: the path and the digits of the horizon, and of the first numbers that are written in the
    /// rules file, up to 2,000 in all. A time is given in ticks, however it is written.
    pub fn numbers(&self) -> Vec<(String, String)> {
        let mut numbers = vec![(HORIZON.to_owned(), self.game.by().0.to_string())];
        for (key, value) in DeTable::parse(&self.file.text).iter().flat_map(|root| root.get_ref()) {
            if !matches!(key.get_ref().as_ref(), "format" | "tick") {
                gather(&self.game, key.get_ref(), value.get_ref(), &mut numbers);
            }
        }
        numbers
    }
}

fn gather(game: &Game, path: &str, value: &DeValue<'_>, numbers: &mut Vec<(String, String)>) {
    if numbers.len() >= MOST_NUMBERS || path == HORIZON {
        return;
    }
    match value {
        DeValue::Integer(integer) if integer.radix() == 10 => numbers.push((path.into(), integer.as_str().into())),
        DeValue::Float(float) => numbers.push((path.into(), float.as_str().into())),
        DeValue::String(text) if Rules::is_time(path) => match game.parse_time(text) {
            Ok(tick) => numbers.push((path.into(), tick.to_string())),
            // The rules are valid, so they round their times up.
            Err(TimeError::BetweenTicks { before }) => numbers.push((path.into(), (before.0 + 1).to_string())),
            Err(_) => {}
        },
        DeValue::Table(table) => {
            for (key, value) in table {
                let quote = if key.get_ref().contains(['.', '[']) { "\"" } else { "" };
                gather(game, &format!("{path}.{quote}{}{quote}", key.get_ref()), value.get_ref(), numbers);
            }
        }
        DeValue::Array(array) => {
            for (index, value) in array.iter().enumerate() {
                gather(game, &format!("{path}.{index}"), value.get_ref(), numbers);
            }
        }
        DeValue::Integer(_) | DeValue::String(_) | DeValue::Boolean(_) | DeValue::Datetime(_) => {}
    }
}
