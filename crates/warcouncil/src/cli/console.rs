//! Standard output and standard error. `println!` would panic on a closed pipe, so all printing goes through here.

use std::io::{self, IsTerminal, Write};

use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use serde::Serialize;
use warcouncil_report::{Diagnostic, Lang, io_cause, tr};

use crate::Context;
use crate::cli::failure::{Failure, Result};
use crate::cli::language;

/// The user's terminal, and the language that they read.
#[derive(Clone, Copy, Debug)]
pub struct Console {
    pub lang: Lang,
    /// Whether that is only the locale's.
    pub is_lang_guessed: bool,
    /// Whether long lists are printed whole.
    pub lists_all: bool,
}

impl Console {
    pub fn new(asked: Option<Lang>) -> Self {
        Self { lang: asked.unwrap_or_else(language::of_locale), is_lang_guessed: asked.is_none(), lists_all: false }
    }

    pub fn listing_all(self, lists_all: bool) -> Self {
        Self { lists_all, ..self }
    }

    /// For a request that is neither watched nor stopped.
    pub fn context(self) -> Context {
        Context::new(self.lang)
    }

    /// Writes `text` to standard output as it is, and flushes it.
    pub fn print(self, text: &str) -> Result {
        let mut stdout = styled(io::stdout().lock());
        stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| self.write_failure(&error))
    }

    /// Writes CSV to standard output. Excel reads a file as UTF-8 only if it starts with a byte order mark, which many
    /// other programs take for part of the first title. So the mark comes unasked only in a new file that needs it.
    pub fn print_csv(self, csv: &str, for_excel: bool) -> Result {
        let output = same_file::Handle::stdout().and_then(|stdout| stdout.as_file().metadata());
        let starts_a_file = output.is_ok_and(|output| output.is_file() && output.len() == 0);
        let mark = if for_excel || starts_a_file && !csv.is_ascii() { "\u{feff}" } else { "" };
        self.print(&format!("{mark}{csv}"))
    }

    /// Writes `value` to standard output as one line of JSON.
    pub fn print_json(self, value: &impl Serialize) -> Result {
        let line = serde_json::to_string(value).map_err(|error| self.write_failure(&error.into()))?;
        self.print(&(line + "\n"))
    }

    /// Writes an error or a warning to standard error.
    pub fn diagnose(self, diagnostic: &Diagnostic) {
        // Nobody is left to tell if standard error is closed.
        let _ = writeln!(styled(io::stderr()), "{}", diagnostic.render(self.lang, wants_colour(&io::stderr())));
    }

    /// Whether standard output should be coloured.
    pub fn colour(self) -> bool {
        wants_colour(&io::stdout())
    }

    /// The columns of the terminal that standard output goes to, if it goes to one.
    pub fn width(self) -> Option<usize> {
        terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0))
    }

    fn write_failure(self, error: &io::Error) -> Failure {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Failure::ClosedPipe;
        }
        let cause = io_cause(error, self.lang);
        Failure::error(tr!(self.lang, "cannot write the output: {cause}", "无法写出结果：{cause}"))
    }
}

/// The stream, made to show colour codes even if it is the classic console of Windows.
fn styled<S: RawStream + AsLockedWrite>(stream: S) -> AutoStream<S> {
    if stream.is_terminal() { AutoStream::always(stream) } else { AutoStream::always_ansi(stream) }
}

/// Follows the `NO_COLOR` and `CLICOLOR_FORCE` conventions.
fn wants_colour(stream: &impl IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let capable = stream.is_terminal() && variable("TERM").is_none_or(|term| term != "dumb");
    variable("NO_COLOR").is_none() && (capable || variable("CLICOLOR_FORCE").is_some_and(|value| value != "0"))
}
