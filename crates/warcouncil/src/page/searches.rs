//! Runs searches, and keeps the last few so that their pictures can be drawn again.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};

use super::planner::{Drawing, Search};
use super::refusal::{Refusal, Result, parse_body};
use crate::{Context, Lang};

const MOST_KEPT: usize = 6;

/// The searches that finished last, by number, oldest first.
#[derive(Default)]
pub struct Searches(Mutex<VecDeque<(u64, Drawing)>>);

impl Searches {
    /// The last line of a search that succeeds.
    pub fn run(&self, number: u64, search: Search, context: &Context) -> Result<Value> {
        let width = search.width;
        let drawing = search.run(context)?;
        let result = drawing(width);
        let mut finished = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        finished.push_back((number, drawing));
        if finished.len() > MOST_KEPT {
            finished.pop_front();
        }
        Ok(json!({ "result": result }))
    }

    /// Draws the pictures of a finished search again, for another width. The headline shows which search they are of.
    pub fn pictures(&self, number: u64, body: &[u8], lang: Lang) -> Result<Value> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Room {
            width: u32,
        }
        let Room { width } = parse_body(body, lang)?;
        let drawing = {
            let finished = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            finished.iter().find(|(other, _)| *other == number).map(|(_, drawing)| drawing.clone())
        };
        let forgotten = || Refusal::not_found(lang.pick("that search is no longer kept", "该次搜索的结果已不再保留"));
        let result = drawing.ok_or_else(forgotten)?(width);
        Ok(json!({ "headline": result["headline"], "pictures": result["pictures"] }))
    }
}
