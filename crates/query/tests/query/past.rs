//! Questions about the past of a game.

use serde_json::{Value, json};
use warcouncil_query::{Explanation, Record, Request, Session};
use warcouncil_tactics::{Action, Battle, Deed, Hex, History, Move, Position};

const POSITION: &str = r#"
    map = ". . . . . . . . . . . . . ."
    terrain.grass = { symbol = ".", defence = 40 }
    type.Guard = { max_hp = 30, max_moves = 2, weapons = [{ name = "spear", damage = 7, strikes = 1 }] }
    side = [{ gold = 10, fog = true }, { gold = 20 }]
    unit = [{ type = "Guard", side = 1, at = [1, 1] }, { type = "Guard", side = 2, at = [2, 1] },
            { type = "Guard", side = 2, at = [14, 1] }]
"#;

fn position() -> Position {
    warcouncil_position::read(POSITION, &Default::default()).unwrap().position
}

/// Side 1 attacks, and then side 2 moves far away in the fog.
fn record(stop: Option<&str>) -> Record {
    let mut state = position().state();
    let mut history = History::new(state.clone());
    let battle = Battle::roll(state.engage(Hex::new(1, 1), Hex::new(2, 1), 0).unwrap(), &mut |_| 0);
    state.conclude(&battle.engagement, &battle.outcome).unwrap();
    history.push(Deed::Attack(Box::new(battle)), state.clone());
    let walk = Move { from: Hex::new(14, 1), to: Hex::new(13, 1) };
    let moved = Action::Move { from: walk.from, to: walk.to, moves_left: 1 };
    for (deed, action) in [(Deed::TurnBegins, Action::EndTurn), (Deed::Move(walk), moved)] {
        state.apply(action, &mut |_| 0).unwrap();
        history.push(deed, state.clone());
    }
    Record::new(history, stop.map(|reason| Explanation::new(reason.into(), Default::default())))
}

fn ask(session: &Session, request: Value) -> Value {
    session.reply(&request.to_string())
}

#[test]
fn any_moment_is_seen_as_the_asking_side_saw_it() {
    let session = Session::of_replay(record(None)).unwrap();
    let hp = |when: Value| ask(&session, json!({"ask": "units", "when": when}))["units"][0]["hp"].clone();
    assert_eq!(
        [hp(json!({"turn": 1, "side": 1})), hp(json!({"turn": 1, "side": 1, "action": 1})), hp(Value::Null)],
        [30, 23, 23]
    );
    let gold = |side| {
        ask(&session, json!({"ask": "board", "side": side}))["sides"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["gold"].clone())
            .collect::<Value>()
    };
    assert_eq!([gold(1), gold(2)], [json!([10, null]), json!([10, 20])]);

    let history = |side| ask(&session, json!({"ask": "history", "side": side}));
    assert_eq!(
        history(1)["attacks"][0]["strikes"][1],
        json!({"by": "defender", "hit": true, "chance": 60, "damage": 7})
    );
    assert_eq!([1, 2].map(|side| history(side)["steps"].as_array().unwrap().len()), [3, 4]);
}

#[test]
fn a_moment_that_is_not_known_is_refused() {
    let error = |session: &Session, when: Value| ask(session, json!({"ask": "units", "when": when}))["error"].clone();
    let (whole, cut) =
        (Session::of_replay(record(None)).unwrap(), Session::of_replay(record(Some("a script"))).unwrap());
    assert_eq!(error(&whole, json!({"turn": 2, "side": 1})), "the game has no moment 2:1; it runs from 1:1 to 1:2:1");
    assert_eq!(
        error(&whole, json!({"turn": 1, "side": 1, "action": 4})),
        "the game has no moment 1:1:4; the last action of that turn is number 1"
    );
    for when in [json!({"turn": 2, "side": 1}), Value::Null] {
        assert_eq!(error(&cut, when), "the game can be followed only up to 1:2:1: a script");
    }
    assert_eq!(error(&cut, json!({"turn": 1, "side": 2})), Value::Null);
    assert_eq!(ask(&cut, json!({"ask": "review"}))["stopped"], "a script");
    assert!(error(&whole, json!({"turn": 1})).as_str().unwrap().starts_with("`when` must be"));
    assert!(error(&Session::new(position()), json!({"turn": 1, "side": 1})).as_str().unwrap().contains("no past"));
}

#[test]
fn a_game_that_is_going_on_is_reviewed_for_one_side() {
    let mut save = Session::new(position());
    save.recall_with(|| Ok(record(None)));
    let sides = |session: &Session| ask(session, json!({"ask": "review"}))["luck"].as_array().unwrap().len();
    assert_eq!([sides(&save), sides(&Session::of_replay(record(None)).unwrap())], [1, 2]);
}

#[test]
fn a_request_about_the_past_survives_being_written() {
    let request = json!({"ask": "review", "mistakes": 5, "when": {"turn": 3, "side": 2, "action": 1}});
    let written = serde_json::to_value(Request::from_json(&request).unwrap()).unwrap();
    assert!(request.as_object().unwrap().iter().all(|(key, value)| written[key] == *value));
}
