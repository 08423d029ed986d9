//! Reads the workspace's public enums from its source, as rustfmt lays them out.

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

pub fn public_enums() -> Vec<Definition> {
    let mut found = Vec::new();
    for folder in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap() {
        let folder = folder.unwrap();
        search(&folder.path().join("src"), folder.file_name().to_str().unwrap(), &mut found);
    }
    found
}

fn search(path: &Path, krate: &str, found: &mut Vec<Definition>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            search(&entry.unwrap().path(), krate, found);
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let source = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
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
}

/// The name that `text` starts with.
pub fn identifier(text: &str) -> &str {
    text.split(|character: char| !character.is_alphanumeric()).next().unwrap_or_default()
}
