//! `warcouncil query`

use std::io::{self, BufRead, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use serde_json::{Value, json};
use warcouncil::decode_text;
use warcouncil_query::Session;
use warcouncil_text::{Decoded, decode, is_utf16};

use super::board_args::WesnothArgs;
use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::files;

const MAX_REQUEST_BYTES: usize = 1 << 20;

/// Load a position once, then answer one JSON request a line from standard input
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"ask": "threat", "hex": [7, 4]}' | warcouncil query
  warcouncil query my-save.gz < requests.jsonl

The requests are board, units, reach, threat, fight, kill, danger, history and review: see docs/query.md."#)]
pub struct Args {
    /// A Wesnoth save or replay, or a TOML position [default: the built-in example]
    position: Option<PathBuf>,

    #[command(flatten)]
    files: WesnothArgs,
}

pub fn run(args: &Args, console: Console) -> Result {
    let position = args.files.request(args.position.as_deref()).load(&console.context())?;
    let session = position.session();
    let mut input = io::stdin().lock();
    if !is_utf16(input.fill_buf().map_err(|error| unreadable(console, &error))?) {
        return answer_lines(session, input, console);
    }
    // Only a saved file comes as UTF-16, so nobody is waiting for an answer before the end of it.
    let bytes = files::read_standard_input(input, console.lang)?;
    answer_lines(session, decode_text(&bytes, files::STDIN, console.lang)?.as_bytes(), console)
}

fn answer_lines(session: &Session, mut input: impl BufRead, console: Console) -> Result {
    let (mut line, unreadable) = (Vec::new(), |error| unreadable(console, &error));
    while input.by_ref().take(MAX_REQUEST_BYTES as u64).read_until(b'\n', &mut line).map_err(unreadable)? > 0 {
        if line.len() == MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
            console.print_json(&json!({ "error": "the request is longer than 1 MiB" }))?;
            input.skip_until(b'\n').map_err(unreadable)?;
        } else {
            let Decoded { text, malformed_at } = decode(&line);
            if malformed_at.is_some() {
                console.print_json(&json!({ "error": "the request is not UTF-8" }))?;
            } else if !text.trim().is_empty() {
                console.print_json(&reply(session, text.trim()))?;
            }
        }
        line.clear();
    }
    Ok(())
}

/// A bot that waits for its line must get one, even if we have a bug.
fn reply(session: &Session, request: &str) -> Value {
    catch_unwind(AssertUnwindSafe(|| session.reply(request)))
        .unwrap_or_else(|_| json!({ "error": "internal error; standard error has the details" }))
}

fn unreadable(console: Console, error: &io::Error) -> Failure {
    files::unreadable_input(error, console.lang).into()
}
