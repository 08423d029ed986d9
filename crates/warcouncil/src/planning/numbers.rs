//! The numbers of a rules file, by their paths.

use toml::de::{DeTable, DeValue};

use crate::LoadedGame;

const MOST_NUMBERS: usize = 2000;
const HORIZON: &str = "goal.by";

impl LoadedGame {
    /// What a sweep can vary: the path and the digits of the horizon, and of the first numbers that are written in the
    /// rules file, up to 2,000 in all.
    pub fn numbers(&self) -> Vec<(String, String)> {
        let mut numbers = vec![(HORIZON.to_owned(), self.game.by().0.to_string())];
        for (key, value) in DeTable::parse(&self.file.text).iter().flat_map(|root| root.get_ref()) {
            if !matches!(key.get_ref().as_ref(), "format" | "tick") {
                gather(key.get_ref(), value.get_ref(), &mut numbers);
            }
        }
        numbers
    }
}

fn gather(path: &str, value: &DeValue<'_>, numbers: &mut Vec<(String, String)>) {
    if numbers.len() >= MOST_NUMBERS || path == HORIZON {
        return;
    }
    match value {
        DeValue::Integer(integer) if integer.radix() == 10 => numbers.push((path.into(), integer.as_str().into())),
        DeValue::Float(float) => numbers.push((path.into(), float.as_str().into())),
        DeValue::Table(table) => {
            for (key, value) in table {
                let quote = if key.get_ref().contains(['.', '[']) { "\"" } else { "" };
                gather(&format!("{path}.{quote}{}{quote}", key.get_ref()), value.get_ref(), numbers);
            }
        }
        DeValue::Array(array) => {
            for (index, value) in array.iter().enumerate() {
                gather(&format!("{path}.{index}"), value.get_ref(), numbers);
            }
        }
        DeValue::Integer(_) | DeValue::String(_) | DeValue::Boolean(_) | DeValue::Datetime(_) => {}
    }
}
