//! Asks in JSON, as a bot would.

mod advice;
mod best_play;
mod fog;
mod past;
mod requests;
mod stored;

use serde_json::Value;
use warcouncil_position::{Options, read};
use warcouncil_query::Session;

fn session(position: &str) -> Session {
    Session::new(read(position, &Options::default()).unwrap().position)
}

fn ask(session: &Session, request: &Value) -> Value {
    session.reply(&request.to_string())
}
