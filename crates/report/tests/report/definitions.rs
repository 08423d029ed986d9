//! Reads the workspace's public enums and some of its texts from its source, as rustfmt lays them out.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

pub struct Definition {
    /// As in `economy::Mistake`.
    pub name: String,
    pub variants: BTreeSet<String>,
    /// Whether it derives `Error`, or is named as an error.
    pub is_error: bool,
}

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub fn public_enums() -> Vec<Definition> {
    let mut found = Vec::new();
    for folder in fs::read_dir(CRATES).unwrap() {
        let krate = folder.unwrap().file_name().into_string().unwrap();
        let source = source_of(&krate);
        for (at, opening) in source.match_indices("\npub enum ") {
            let attributes = source[..at].rsplit("\n\n").next().unwrap();
            let body = source[at + opening.len()..].split("\n}").next().unwrap();
            let name = identifier(body);
            let starts = body.lines().filter_map(|line| line.strip_prefix("    ")).map(identifier);
            found.push(Definition {
                name: format!("{krate}::{name}"),
                variants: starts.filter(|start| start.starts_with(char::is_uppercase)).map(str::to_owned).collect(),
                is_error: attributes.contains("thiserror::Error") || name.contains("Error"),
            });
        }
    }
    found
}

/// The texts in a crate that follow one of `openings`, each of which ends with a quote. There must be some.
pub fn literals(krate: &str, openings: &[&str]) -> Vec<&'static str> {
    let source: &'static str = source_of(krate).leak();
    let rests = openings.iter().flat_map(|opening| source.split(opening).skip(1));
    let found: Vec<_> = rests.map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(!found.is_empty(), "{krate} has none of {openings:?}");
    found
}

/// All of a crate's source, as one text.
fn source_of(krate: &str) -> String {
    fn read(path: &Path) -> String {
        if path.is_dir() {
            fs::read_dir(path).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            fs::read_to_string(path).unwrap().replace("\r\n", "\n") + "\n"
        } else {
            String::new()
        }
    }
    read(&Path::new(CRATES).join(krate).join("src"))
}

/// The name that `text` starts with.
pub fn identifier(text: &str) -> &str {
    text.split(|character: char| !character.is_alphanumeric()).next().unwrap_or_default()
}
