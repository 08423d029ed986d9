//! Best play, its price, and suppositions.

use serde_json::{Value, json};
use warcouncil_query::Request;

use crate::{ask, session};

/// A king behind a guard with one hit point. Side 1 sees rows 1 to 5.
const SCREEN: &str = r#"
map = ".\n.\n.\n.\n.\n.\n."
terrain.flat = { symbol = ".", defence = 40 }
side = [{ fog.except = { from = [1, 1], to = [1, 5] } }, {}]
type.King = { max_hp = 18, max_moves = 0, weapons = [] }
type.Mage = { max_hp = 24, max_moves = 5, weapons = { name = "missile", damage = 7, strikes = 3, specials = "magical" } }
type.Rider = { max_hp = 38, max_moves = 8, weapons = { name = "lance", damage = 9, strikes = 2, specials = "charge" } }
unit = [
    { type = "King", side = 1, at = [1, 1], leader = true },
    { type = "King", side = 1, at = [1, 3], hp = 1 },
    { type = "Mage", side = 2, at = [1, 4] },
    { type = "Rider", side = 2, at = [1, 5] },
    { type = "Rider", side = 2, at = [1, 7] },
]
"#;

fn chance(answer: &Value) -> f64 {
    (answer["chance"].as_f64().unwrap_or_else(|| panic!("{answer}")) * 1e5).round() / 1e5
}

fn kill(play: &str, assume: &Value) -> Value {
    ask(&session(SCREEN), &json!({ "ask": "kill", "target": [1, 1], "play": play, "assume": assume }))
}

#[test]
fn best_play_is_asked_for_and_shows_its_way() {
    let fixed = ask(&session(SCREEN), &json!({ "ask": "kill", "target": [1, 1] }));
    assert_eq!((chance(&fixed), fixed.get("way")), (0.0, None));
    let best = kill("best", &json!([]));
    assert_eq!(
        (chance(&best), &best["status"], &best["way"]["screens"]),
        (0.81732, &json!("optimal"), &json!([[1, 3]]))
    );
    let first = &best["way"]["steps"][0];
    assert_eq!(
        (&first["do"], &first["unit"], &first["results"][0]["next"]),
        (&json!("attack"), &json!([1, 4]), &json!(1))
    );
}

#[test]
fn edits_change_the_answer() {
    assert_eq!(chance(&kill("fixed", &json!([{ "remove": [1, 3] }]))), 0.84);
    assert_eq!(kill("best", &json!([{ "unit": [1, 3], "hp": 40 }]))["bound"], 0.0);
    let lurker = json!([{ "remove": [1, 3] }, { "add": "rider", "side": 2, "at": [1, 6] }, { "remove": [1, 5] }]);
    assert_eq!(chance(&kill("fixed", &lurker)), 0.84);
    let units = ask(&session(SCREEN), &json!({ "ask": "units", "assume": lurker }));
    assert_eq!(units["units"].as_array().unwrap().len(), 3);
}

#[test]
fn an_edit_is_refused_with_its_reason_but_never_for_a_hidden_unit() {
    let error = |edit: Value| kill("fixed", &json!([edit]))["error"].as_str().map(str::to_owned);
    assert_eq!(error(json!({ "add": "Rider", "side": 2, "at": [1, 7] })), None);
    assert_eq!(error(json!({ "remove": [1, 7] })).unwrap(), "edit 1 cannot be made: no unit is seen at 1,7");
    assert!(error(json!({ "add": "Rider", "side": 2, "at": [1, 5] })).unwrap().contains("another unit"));
    assert!(error(json!({ "add": "Dragon", "side": 2, "at": [1, 6] })).unwrap().contains("no unit type `Dragon`"));
    assert!(error(json!({ "add": "Rider", "side": 3, "at": [1, 6] })).unwrap().contains("side 3"));
    assert!(error(json!({ "unit": [1, 3], "hp": 0 })).unwrap().contains("edit 1"));
    assert!(error(json!({ "unit": [1, 3], "hpp": 2 })).unwrap().contains("unknown field `hpp`"));
}

#[test]
fn an_attack_can_be_supposed_to_have_gone_one_way() {
    let session = session(&format!("to_move = 2\n{SCREEN}"));
    let attack = |hp| json!({ "attack": [1, 4], "target": [1, 3], "weapon": 0, "attacker": { "hp": 24 }, "defender": { "hp": hp } });
    let request = |hp| json!({ "ask": "kill", "target": [1, 1], "assume": [attack(hp), { "move": [[1, 5], [1, 2]] }] });
    assert_eq!(chance(&ask(&session, &request(0))), 0.84);
    assert!(ask(&session, &request(1))["error"].as_str().unwrap().starts_with("edit 2"));
    assert!(ask(&session, &request(7))["error"].as_str().unwrap().contains("the fight cannot"));
    let read = Request::from_json(&request(0)).unwrap();
    assert_eq!(Request::from_json(&serde_json::to_value(&read).unwrap()).unwrap().assume, read.assume);
}

#[test]
fn a_kill_that_takes_the_guard_away_exposes_the_leader() {
    let session = session(
        r#"
        map = ". . . . . . ."
        terrain.flat = { symbol = ".", defence = 40 }
        type.Guard = { max_hp = 40, max_moves = 4, weapons = { name = "spear", damage = 7, strikes = 1 } }
        unit = [
            { type = "Guard", side = 2, at = [1, 1] },
            { type = "Guard", side = 1, at = [3, 1] },
            { type = "Guard", side = 1, at = [4, 1], hp = 5, leader = true, moves = 0, attacks_left = 0 },
            { type = "Guard", side = 2, at = [7, 1], hp = 1, max_moves = 0 },
        ]
        "#,
    );
    let price = &ask(&session, &json!({ "ask": "kill", "target": [7, 1], "play": "best" }))["price"];
    let (guard, leader) = (&price["units"][0], &price["units"][1]);
    assert_eq!(
        (&guard["unit"], &guard["at"], &price["exposes_leader"]),
        (&json!([3, 1]), &json!([6, 1]), &json!(true))
    );
    assert_eq!((&leader["before"]["bound"], &leader["if_killed"]["death"]), (&json!(0.0), &json!(0.6)));
}
