//! Tests of the WML reader through its public interface.

mod engine;
mod files;
mod macros;
mod syntax;

use warcouncil_wml::{Error, ErrorKind};

/// The line and the cause of a failure.
fn fault<T: std::fmt::Debug>(result: Result<T, Error>) -> (Option<u32>, ErrorKind) {
    let error = result.unwrap_err();
    (error.line, *error.kind)
}
