//! The planner's half.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use warcouncil::{Context, GameRequest, Input, Lang, Limits, LoadedGame, PlanRequest, SweepRequest, builtin_rules};

use crate::{request, with_files};

fn game(changes: Value) -> LoadedGame {
    request::<GameRequest>(changes).load(&with_files(&[])).unwrap()
}

fn plan(game: &LoadedGame, asked: Value) -> Value {
    json!(game.plan(&request(asked), &with_files(&[])).unwrap())
}

#[test]
fn rules_are_the_same_by_name_by_path_as_text_and_as_bytes() {
    let rules = builtin_rules("archers", Lang::En).unwrap();
    let utf16: Vec<u8> = rules.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let context = with_files(&[("/games/mine.toml", &utf16)]);
    let text = json!({ "name": "mine", "text": rules });
    for file in [json!("archers"), json!("/games/mine.toml"), text, json!({ "name": "mine", "bytes": utf16 })] {
        let loaded = request::<GameRequest>(json!({ "rules": file })).load(&context).unwrap();
        assert_eq!(loaded.game(), game(json!({})).game());
    }
}

#[test]
fn only_the_files_of_the_context_are_read() {
    let on_disk = Input::path(concat!(env!("CARGO_MANIFEST_DIR"), "/../economy/games/archers.toml"));
    assert!(GameRequest::new(on_disk.clone()).load(&Context::default()).is_ok());
    let error = GameRequest::new(on_disk).load(&with_files(&[])).unwrap_err();
    assert!(error.to_string().contains("no such file"), "{error}");
}

#[test]
fn a_game_with_no_plan_is_explained() {
    let answer = plan(&game(json!({ "reach": "archer=25" })), json!({}));
    assert_eq!((&answer["status"], &answer["why"]["most"]), (&json!("infeasible"), &json!(24)));
}

#[test]
fn a_plan_can_be_checked_and_then_graded() {
    let (game, context) = (game(json!({})), with_files(&[]));
    let best = plan(&game, json!({}));
    let mut answer = game.check(&Input::text("best.json", best.to_string()), &context).unwrap();
    assert_eq!((&json!(answer)["objective"], json!(answer).get("optimum")), (&json!(24), None));
    answer.grade(&Limits::default(), &context).unwrap();
    assert!(answer.report(Lang::En).unwrap().text().contains("valid and optimal"));

    let broken = game.check(&Input::text("mine.txt", "0 1 tent\n1 1000 tent"), &context).unwrap();
    assert!(!broken.is_valid());
    assert_eq!(json!(broken)["error"]["rule"], "cost");
    assert_eq!(broken.report(Lang::En).err().unwrap().diagnostics()[0].line(), Some(2));
}

#[test]
fn a_cancelled_search_gives_what_it_has() {
    let mut context = Context::default();
    context.cancel = Some(Arc::new(true.into()));
    let answer = game(json!({ "rules": "colony" })).plan(&PlanRequest::default(), &context).unwrap();
    assert_eq!(json!(answer)["stopped_by"], "interrupt");
}

#[test]
fn a_sweep_tells_of_each_variant() {
    let (mut context, told) = (Context::default(), Arc::new(Mutex::new(Vec::new())));
    let listener = Arc::clone(&told);
    context.progress = Some(Arc::new(move |progress| listener.lock().unwrap().push(progress.done.unwrap())));
    let asked: SweepRequest = request(json!({ "vary": ["item.tent.cost.gold=30..35:5"], "limits": { "threads": 1 } }));
    let game = game(json!({}));
    assert_eq!(game.count_variants(&asked, &context), Ok(2));
    assert_eq!(json!(game.sweep(&asked, &context).unwrap())["rows"][0]["objective"], 24);
    assert_eq!(*told.lock().unwrap(), [0.5, 1.0]);
}

#[test]
fn a_mistake_has_its_place_in_the_language_asked_for() {
    let rules = Input::text("mine.toml", "[item.gold]\nstrat = 1\n[goal]\nby = 3\nmaximize = { gold = 1 }");
    let error = GameRequest::new(rules).load(&Context::new(Lang::Zh)).unwrap_err();
    let expected = json!({ "message": "未知的键 `strat`", "line": 2, "column": 1, "hints": ["是否想写 `start`？"] });
    assert_eq!(json!(error), json!({ "errors": [expected] }));
    assert!(error.to_string().contains("mine.toml:2:1"));
}

#[test]
fn what_is_ambiguous_is_refused() {
    let context = Context::default();
    assert!(request::<GameRequest>(json!({ "maximize": "tent", "reach": "tent=1" })).load(&context).is_err());
    let opening = json!({ "name": "opening", "text": "0 1 tent" });
    for asked in [json!({ "at": "8h" }), json!({ "after": opening, "distinct": "tent" })] {
        assert!(game(json!({})).plan(&request(asked), &context).is_err());
    }
    let both = json!({ "name": "opening", "text": "", "bytes": [] });
    for asked in [json!({ "afer": "x" }), json!({ "after": both }), json!({ "limits": { "time_limit": -1 } })] {
        assert!(serde_json::from_value::<PlanRequest>(asked).is_err());
    }
}

#[test]
fn requests_come_back_from_json_as_they_were() {
    let game: GameRequest = request(json!({ "rules": "colony", "by": "5d", "set": [["item.tent.time", "2"]] }));
    assert_eq!(request::<GameRequest>(json!(game)), game);
    let plan: PlanRequest =
        request(json!({ "after": { "name": "a", "bytes": [48] }, "limits": { "time_limit": 0.5 } }));
    assert_eq!(request::<PlanRequest>(json!(plan)), plan);
    let sweep = SweepRequest::new(["goal.by=1..3"]);
    assert_eq!(request::<SweepRequest>(json!(sweep)), sweep);
}
