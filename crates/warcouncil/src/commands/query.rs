//! `warcouncil query`

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use serde_json::json;
use warcouncil_report::tr;

use super::asking::GameFiles;
use crate::console::Console;
use crate::failure::{Failure, Result};

const MAX_REQUEST_BYTES: usize = 1 << 20;

/// Load a position once, then answer one JSON request a line from standard input
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"ask": "threat", "hex": [7, 4]}' | warcouncil query
  warcouncil query my-save.gz < requests.jsonl

The requests are board, units, reach, threat, fight, kill and danger; docs/query.md lists their fields."#)]
pub struct Args {
    /// A Wesnoth save or a TOML position [default: the built-in example]
    position: Option<PathBuf>,

    #[command(flatten)]
    files: GameFiles,
}

pub fn run(args: &Args, console: Console) -> Result {
    let session = args.files.load(args.position.as_deref(), console.lang, true)?.session;
    let unreadable =
        |error| Failure::error(tr!(console.lang, "cannot read the requests: {error}", "无法读取请求：{error}"));
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    while input.by_ref().take(MAX_REQUEST_BYTES as u64).read_until(b'\n', &mut line).map_err(unreadable)? > 0 {
        if line.len() == MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
            console.print_json(&json!({ "error": "the request is longer than 1 MiB" }))?;
            input.skip_until(b'\n').map_err(unreadable)?;
        } else {
            match str::from_utf8(&line).map(|text| text.trim_start_matches('\u{feff}').trim()) {
                Ok("") => {}
                Ok(request) => console.print_json(&session.reply(request))?,
                Err(_) => console.print_json(&json!({ "error": "the request is not UTF-8" }))?,
            }
        }
        line.clear();
    }
    Ok(())
}
