//! Holds the page's TypeScript types to the Rust types that are sent to it.

use std::collections::BTreeMap;
use std::fs;

use ts_rs::{Config, TS, TypeVisitor};

use crate::board::LiveAnswer;
use crate::plan::SearchResult;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../warcouncil/page/answers.d.ts");
const COMMAND: &str = "UPDATE_PAGE_TYPES=1 cargo test -p warcouncil-report page_types";

/// The declarations of some types and of all that they hold, by name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only derived types have a file of their own; the rest are built into TypeScript.
        if T::output_path().is_some() {
            let config = Config::default();
            let declaration = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            if self.0.insert(T::ident(&config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

#[test]
fn the_committed_file_is_current() {
    let mut declarations = Declarations::default();
    declarations.visit::<LiveAnswer>();
    declarations.visit::<SearchResult>();
    let mut text = format!("// Generated from the types in crates/report. Do not edit it, but run:\n// {COMMAND}\n");
    for line in declarations.0.values().flat_map(|declaration| declaration.lines()) {
        text += line.trim_end();
        text += "\n";
    }
    if std::env::var_os("UPDATE_PAGE_TYPES").is_some() {
        fs::write(FILE, &text).unwrap();
    }
    assert_eq!(fs::read_to_string(FILE).unwrap().replace("\r\n", "\n"), text, "run `{COMMAND}`");
}
