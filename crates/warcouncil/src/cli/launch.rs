//! Tells a double click from a command that was typed or scripted.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;

/// Whether the program seems to have been started from a file manager. That passes its full path and nothing else.
/// Windows and macOS then open a terminal for it. Other desktops do not, and so set no `TERM` that a shell would have.
/// A script that captures the output is never taken for one.
pub fn is_double_click(arguments: &[OsString]) -> bool {
    let [program] = arguments else { return false };
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let has_desktop = variable("DISPLAY").or_else(|| variable("WAYLAND_DISPLAY")).is_some();
    let has_shell = variable("TERM").is_some_and(|term| term != "dumb" && term != "linux");
    Path::new(program).is_absolute() && (io::stdout().is_terminal() || has_desktop && !has_shell)
}
