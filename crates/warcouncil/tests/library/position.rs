//! The board's half.

use std::path::Path;

use serde_json::json;
use warcouncil::{Context, Input, Lang, PositionRequest, builtin_rules};
use warcouncil_position::EXAMPLE;

use crate::{request, with_files};

#[test]
fn a_position_is_read_from_the_files_of_the_context() {
    let context = with_files(&[("/mine.toml", EXAMPLE.as_bytes())]);
    let position = request::<PositionRequest>(json!({ "file": "/mine.toml" })).load(&context).unwrap();
    assert_eq!(position.paths(), [Path::new("/mine.toml")]);
    let answer = position.ask(&request(json!({ "ask": "threat", "hex": [7, 4], "rating": "classic" })), &context);
    assert_eq!(json!(answer.unwrap())["support"], 100.0);
}

#[test]
fn the_context_can_cancel_a_search() {
    let mut context = Context::default();
    let position = PositionRequest::default().load(&context).unwrap();
    let kill = request(json!({ "ask": "kill", "target": [7, 3], "time_limit": 3600 }));
    assert_eq!(json!(position.ask(&kill, &context).unwrap())["status"], "optimal");
    context.cancel = Some(std::sync::Arc::new(true.into()));
    assert_eq!(json!(position.ask(&kill, &context).unwrap())["status"], "feasible");
}

#[test]
fn a_bad_question_is_refused_in_the_language_asked_for() {
    let context = Context::new(Lang::Zh);
    let position = PositionRequest::default().load(&context).unwrap();
    let error = position.ask(&request(json!({ "ask": "reach", "unit": [1, 1] })), &context).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "1,1 处没有可见的单位");
}

#[test]
fn a_file_of_another_kind_is_named_for_what_it_is() {
    let refusal = |name, text| PositionRequest::new(Input::text(name, text)).load(&Context::default()).unwrap_err();
    assert!(refusal("a.toml", builtin_rules("archers", Lang::En).unwrap()).to_string().contains("is a rules file"));
    assert!(refusal("a.map", "Gg, Gg").to_string().contains("is a map"));
    assert!(refusal("a.toml", "\n").to_string().contains("is empty"));
    let error = warcouncil::GameRequest::new(Input::text("a.toml", EXAMPLE)).load(&Context::default()).unwrap_err();
    assert!(error.to_string().contains("is a position"));
}

#[test]
fn the_bot_points_a_toml_position_to_advise() {
    let context = with_files(&[]);
    let mut bot = warcouncil::Bot::new(&PositionRequest::default(), Default::default(), &context);
    let mut refusal = |text| bot.act(&Input::text("mine", text), &context).unwrap_err().to_string();
    let error = refusal(EXAMPLE);
    assert!(error.contains("mine is not a Wesnoth save") && error.contains("`advise`"), "{error}");
    assert!(!refusal("[snapshot]\n[side]\n").contains("`advise`"));
}
