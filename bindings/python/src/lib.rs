//! `warcouncil._native`. Requests and answers cross as JSON text, which keeps every digit; the package gives them types.

mod answer;
mod error;
mod game;
mod position;
mod state;
mod threads;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `warcouncil` program, and gives its exit status.
#[pyfunction]
fn run_command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| warcouncil::run_command_line(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<answer::Answer>()?;
    module.add_class::<game::Game>()?;
    module.add_class::<position::Position>()?;
    module.add_class::<state::State>()?;
    module.add_function(wrap_pyfunction!(game::games, module)?)?;
    module.add_function(wrap_pyfunction!(game::to_toml, module)?)?;
    module.add_function(wrap_pyfunction!(run_command_line, module)?)
}
