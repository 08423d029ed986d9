//! Uses the library as a binding would: requests from JSON, files in memory, and no terminal.

mod planning;
mod position;

use serde::de::DeserializeOwned;
use serde_json::Value;
use warcouncil::{Context, Files, MemoryFiles};

fn request<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

/// A context with these files, and no disk.
fn with_files(files: &[(&str, &[u8])]) -> Context {
    let mut memory = MemoryFiles::default();
    for &(path, bytes) in files {
        memory.insert(path, bytes);
    }
    let mut context = Context::default();
    context.files = Files::new(memory);
    context
}

#[test]
fn answers_can_outlive_their_requests_and_cross_threads() {
    fn is_owned<T: Send + Sync + 'static>() {}
    is_owned::<(warcouncil::LoadedGame, warcouncil::PlanAnswer, warcouncil::CheckAnswer, warcouncil::SweepAnswer)>();
    is_owned::<(warcouncil::LoadedPosition, warcouncil::query::Answer, warcouncil::Error, Context)>();
}
