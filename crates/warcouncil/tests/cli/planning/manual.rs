//! The planner's pages of the manual are true.

use std::fs::File;
use std::io::Write;

use serde_json::Value;

use crate::manual::{page, run};
use crate::stdout;

/// Follows a page from top to bottom. A block that names a file is added to it, and a console block is run.
fn follow(name: &str) {
    let (page, folder, mut commands) = (page(name), tempfile::tempdir().unwrap(), 0);
    for (info, contents) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if let Some((_, file)) = info.split_once(' ') {
            let mut file = File::options().create(true).append(true).open(folder.path().join(file)).unwrap();
            file.write_all(contents.as_bytes()).unwrap();
        }
        if info != "console" {
            continue;
        }
        for entry in contents.split("$ ").skip(1) {
            let (command, shown) = entry.split_once('\n').unwrap();
            let output = run(command, folder.path());
            assert!(output.starts_with(shown.trim_end_matches("...\n")), "{name}: {command} gave {output}");
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn the_village_is_built_step_by_step() {
    follow("docs/rules.md");
}

#[test]
fn the_example_of_each_mechanic_prints_what_is_shown() {
    follow("docs/mechanics.md");
}

#[test]
fn the_planning_examples_print_what_is_shown() {
    follow("docs/planning.md");
}

#[test]
fn every_key_of_the_schema_has_a_row() {
    fn keys(schema: &Value) -> Vec<String> {
        let own = schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().cloned());
        own.chain(schema.as_object().into_iter().flat_map(|parts| parts.values().flat_map(keys))).collect()
    }
    let (page, keys) = (page("docs/rules.md"), keys(&serde_json::from_str(&stdout(&["schema"])).unwrap()));
    let listed: String = page.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next()).collect();
    assert!(keys.contains(&"growth".to_owned()));
    for key in keys {
        assert!(listed.contains(&format!("`{key}`")), "{key}");
    }
}
