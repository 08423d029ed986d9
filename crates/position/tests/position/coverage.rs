//! The format can say everything that the model can hold.
//!
//! The model's types are `#[non_exhaustive]`, so the compiler cannot tell the reader that one has grown. These tests
//! do: when one fails, give the reader a key for what is new, and use it in `everything.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::{FIELD, setup};

/// The least position and the fullest, as `Debug` prints them.
fn printed() -> String {
    format!("{:#?}\n{:#?}", setup(FIELD), setup(include_str!("everything.toml")))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The values that each field of each type takes.
fn values_by_field(printed: &str) -> BTreeMap<String, BTreeSet<String>> {
    let lines: Vec<&str> = printed.lines().collect();
    let mut values: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (index, line) in lines.iter().enumerate() {
        let Some((field, start)) = line.trim().split_once(": ") else { continue };
        let parent = lines[..index].iter().rfind(|earlier| indent(earlier) < indent(line)).unwrap();
        let owner = parent.trim_end_matches(" {").rsplit(' ').next().unwrap();
        let rest = lines[index + 1..].iter().take_while(|later| indent(later) > indent(line));
        let value = rest.fold(start.to_owned(), |value, part| value + part.trim());
        values.entry(format!("{owner}.{field}")).or_default().insert(value);
    }
    values
}

/// The variants of the public enums in a source file, as `Enum::Variant`.
fn variants(source: &str) -> Vec<String> {
    let mut found = Vec::new();
    for definition in source.split("pub enum ").skip(1) {
        let (name, rest) = definition.split_once(" {").unwrap();
        for line in rest.lines().take_while(|line| *line != "}").filter(|line| indent(line) == 4) {
            let word: String = line.trim().chars().take_while(char::is_ascii_alphanumeric).collect();
            if !word.is_empty() {
                found.push(format!("{name}::{word}"));
            }
        }
    }
    found
}

/// A field that the reader cannot set has its default everywhere.
#[test]
fn every_field_of_the_model_can_be_set() {
    let values = values_by_field(&printed());
    assert!(values.contains_key("Modifier.stacks") && values.contains_key("Swarm.max"));
    let constant: Vec<&String> = values.iter().filter(|(_, values)| values.len() < 2).map(|(field, _)| field).collect();
    assert!(constant.is_empty(), "no position sets {constant:?}");
}

#[test]
fn every_variant_of_the_model_can_be_named() {
    let model = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tactics/src/model");
    let sources = fs::read_dir(model).unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    let mut missing: Vec<String> = sources.flat_map(|source| variants(&source)).collect();
    assert!(missing.contains(&"SpecialKind::Swarm".to_owned()));
    let printed = printed();
    let words: BTreeSet<&str> = printed.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    // The reader takes the statuses from the model's own list.
    missing.retain(|variant| !variant.starts_with("Status::") && !words.contains(variant.rsplit(':').next().unwrap()));
    assert!(missing.is_empty(), "no position has {missing:?}");
}
