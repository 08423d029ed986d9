//! No hidden unit changes an answer, a warning or an error.

use serde_json::{Value, json};
use warcouncil_tactics::Hex;

use crate::{ask, session};

const SEEN: &str = r#"
map = """
. . . . . . .
. . . f . . V
. . . . . . .
"""
terrain.flat = { symbol = ".", defence = 40 }
terrain.forest = { symbol = "f", defence = 60 }
terrain.village = { symbol = "V", village = true }
time.now = "first watch"
ability.ambush = { kind = "hides", when.terrain = "forest" }
side = [{ fog.except = { from = [1, 1], to = [5, 3] } }, {}]

[type.Guard]
max_hp = 12
max_moves = 6
alignment = "lawful"
weapons = { name = "spear", damage = 7, strikes = 2, specials = "backstab" }

[[unit]]
type = "Guard"
side = 1
at = [1, 2]

[[unit]]
type = "Guard"
side = 2
at = [5, 1]
"#;

/// One unit in ambush and one under fog, each with all that could touch a neighbour.
fn with_hidden_units() -> String {
    let unit = |at| {
        format!(
            "[[unit]]\ntype = 'Guard'\nside = 2\nat = {at}\nlevel = 3\nunmodelled.rule = 'secret'\n\
             abilities = ['ambush', 'leadership', 'illuminates', 'cures']\n"
        )
    };
    [SEEN, &unit("[4, 2]"), &unit("[6, 1]")].concat()
}

fn requests() -> Vec<Value> {
    let mut requests =
        ["board", "units", "threat", "kill", "danger", "advise"].map(|ask| json!({ "ask": ask })).to_vec();
    for at in (1..=7).flat_map(|x| (1..=3).map(move |y| [x, y])) {
        requests.extend([
            json!({ "ask": "reach", "unit": at }),
            json!({ "ask": "reach", "to": at }),
            json!({ "ask": "threat", "hex": at, "explain": true }),
            json!({ "ask": "fight", "attacker": [1, 2], "defender": at }),
            json!({ "ask": "fight", "attacker": [1, 2], "defender": [5, 1], "from": at, "compare": true }),
            json!({ "ask": "kill", "target": at }),
            json!({ "ask": "kill", "target": [5, 1], "attacks": [{ "unit": [1, 2], "from": at, "weapon": 0 }] }),
            json!({ "ask": "danger", "unit": at }),
            json!({ "ask": "advise", "work": 20, "moves": [[[1, 2], at]] }),
            json!({ "ask": "units", "moves": [[[1, 2], at]] }),
            json!({ "ask": "danger", "moves": [[[1, 2], at]] }),
        ]);
    }
    requests
}

#[test]
fn every_answer_is_the_same_without_the_hidden_units() {
    let (without, with) = (session(SEEN), session(&with_hidden_units()));
    for request in requests() {
        assert_eq!(ask(&with, &request), ask(&without, &request), "{request}");
    }
    let everything = ask(&with, &json!({ "ask": "units", "see_all": true }));
    assert_eq!(
        (everything["units"].as_array().unwrap().len(), &everything["warnings"][0]["rule"]),
        (4, &json!("secret"))
    );
}

#[test]
fn a_unit_that_could_not_be_loaded_is_an_error_only_to_those_who_see_it() {
    let mut session = session(&with_hidden_units());
    session.mark_unreadable(Hex::new(6, 1), "unknown type", Default::default());
    assert_eq!(ask(&session, &json!({ "ask": "units" }))["error"], Value::Null);
    assert_eq!(ask(&session, &json!({ "ask": "units", "side": 2 }))["error"], "unknown type");
}

#[test]
fn a_side_is_named_and_listed_only_as_far_as_it_is_known() {
    let sides = |text: &str, side: u8| {
        let text =
            text.replace("}, {}]", "}, { name = 'Orcs', secret_name = true }, { name = 'Ghosts', hidden = true }]");
        let board = ask(&session(&text), &json!({ "ask": "board", "side": side }));
        board["sides"].as_array().unwrap().iter().map(|side| side["name"].clone()).collect::<Vec<_>>()
    };
    let with_leader = |at| format!("{SEEN}[[unit]]\ntype = 'Guard'\nside = 2\nleader = true\nat = {at}\n");
    assert_eq!(sides(&with_leader("[7, 1]"), 1), ["", ""]);
    assert_eq!(sides(&with_leader("[4, 1]"), 1), ["", "Orcs"]);
    assert_eq!(sides(SEEN, 3), ["", "Orcs", "Ghosts"]);
    let with_ghost = |status| format!("{SEEN}[[unit]]\ntype = 'Guard'\nside = 3\nat = [4, 1]\nstatus = [{status}]\n");
    assert_eq!((sides(&with_ghost(""), 1).len(), sides(&with_ghost("'petrified'"), 1).len()), (3, 2));
}
