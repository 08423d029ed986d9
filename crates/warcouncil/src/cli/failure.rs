//! The ways in which a subcommand ends without its whole answer, and their exit statuses.

use warcouncil_report::{Diagnostic, tr};

use crate::cli::console::Console;

/// More than this many errors would scroll the first, which often causes the rest, out of sight.
const MOST_ERRORS_SHOWN: usize = 20;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input, or work that could not be done. Status 1.
    Errors(Vec<Diagnostic>),
    /// As `Errors`, when the subcommand has printed why already. Status 1.
    Reported,
    /// A command line that makes no sense. Status 2.
    Usage(Diagnostic),
    /// The reader has all that it wanted, as with `| head`. Status 0.
    ClosedPipe,
}

impl Failure {
    /// One error that has no place in a file.
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self, console: Console) -> u8 {
        match self {
            Self::Errors(errors) => {
                for error in errors.iter().take(MOST_ERRORS_SHOWN) {
                    console.diagnose(error);
                }
                if let more @ 1.. = errors.len().saturating_sub(MOST_ERRORS_SHOWN) {
                    console.diagnose(&Diagnostic::error(tr!(console.lang, "and {more} more", "另有 {more} 处错误")));
                }
                1
            }
            Self::Reported => 1,
            Self::Usage(error) => {
                console.diagnose(&error);
                2
            }
            Self::ClosedPipe => 0,
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Errors(vec![error])
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::Errors(error.diagnostics().to_vec())
    }
}
