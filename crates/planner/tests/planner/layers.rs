//! The planner's modules import in one direction.

use std::path::Path;

/// A module may name those in earlier rows.
const LAYERS: [&[&str]; 6] =
    [&["budget", "model"], &["search"], &["heuristics", "provers"], &["portfolio"], &["questions"], &["analysis"]];

fn source_of(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn no_module_imports_one_beside_or_after_it() {
    for (row, modules) in LAYERS.iter().enumerate() {
        for module in *modules {
            let source = source_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module));
            for other in LAYERS[row..].concat().into_iter().filter(|other| other != module) {
                assert!(!source.contains(&format!("crate::{other}")), "{module} imports {other}");
            }
        }
    }
}
