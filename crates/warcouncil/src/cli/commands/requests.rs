//! Answers one line of standard input after another, each with one line of JSON.

use std::io::{self, BufRead, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value, json};
use warcouncil_text::{Decoded, decode, is_utf16};

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Result};
use crate::cli::files;
use crate::decode_text;

const MAX_REQUEST_BYTES: usize = 1 << 20;

pub fn answer_lines(console: Console, reply: impl FnMut(&str) -> Value) -> Result {
    let mut input = io::stdin().lock();
    if !is_utf16(input.fill_buf().map_err(|error| unreadable(console, &error))?) {
        return answer_each(input, console, reply);
    }
    // Only a saved file comes as UTF-16, so nobody is waiting for an answer before the end of it.
    let bytes = files::read_standard_input(input, console.lang)?;
    answer_each(decode_text(&bytes, files::STDIN, console.lang)?.as_bytes(), console, reply)
}

fn answer_each(mut input: impl BufRead, console: Console, mut reply: impl FnMut(&str) -> Value) -> Result {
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
                // A program that waits for its line must get one, even if we have a bug.
                let answer = catch_unwind(AssertUnwindSafe(|| reply(text.trim())));
                let failed = |_| json!({ "error": "internal error; standard error has the details" });
                console.print_json(&answer.unwrap_or_else(failed))?;
            }
        }
        line.clear();
    }
    Ok(())
}

fn unreadable(console: Console, error: &io::Error) -> Failure {
    files::unreadable_input(error, console.lang).into()
}
