//! The fields of requests and answers.

use serde_json::json;
use warcouncil_position::EXAMPLE;
use warcouncil_query::Request;

use crate::{ask, session};

#[test]
fn answers_keep_the_fields_that_were_promised() {
    let session = session(EXAMPLE);
    let promised = [
        (json!({ "ask": "board" }), "/hexes/0", "at terrain class village owner fog"),
        (json!({ "ask": "units" }), "/units/0/attacks/0", "name damage strikes range type specials"),
        (json!({ "ask": "reach", "unit": [7, 7] }), "", "unit hexes side warnings"),
        (json!({ "ask": "reach", "to": [6, 4] }), "/attackers/0", "unit type from"),
        (json!({ "ask": "threat" }), "/hexes/0", "at threat support"),
        (json!({ "ask": "threat", "hex": [7, 4] }), "/threat_units/0", "unit type at rating"),
        (
            json!({ "ask": "fight", "attacker": [7, 7], "defender": [7, 3] }),
            "/defender",
            "unit type weapon weapon_name damage strikes chance_to_hit hp death poisoned slowed petrified level_up untouched steps",
        ),
        (
            json!({ "ask": "kill" }),
            "/targets/0",
            "target type chance expected_damage attacks status bound this_turn hp",
        ),
        (
            json!({ "ask": "kill", "target": [7, 3] }),
            "/attacks/0",
            "unit type from weapon weapon_name step_aside chance risk expected_loss",
        ),
        (
            json!({ "ask": "danger", "unit": [7, 7] }),
            "/hexes/0",
            "at death expected_damage attacks status bound threat support",
        ),
        (json!({ "ask": "danger" }), "/units/0", "at death expected_damage attacks status bound threat support"),
    ];
    for (request, part, fields) in promised {
        let answer = ask(&session, &request);
        for field in fields.split(' ') {
            assert!(answer.pointer(part).unwrap().get(field).is_some(), "{request} gives no {part}/{field}");
        }
    }
}

#[test]
fn a_request_is_written_as_it_is_read() {
    let (here, there) = (json!([7, 7]), json!([7, 3]));
    let step = json!({ "from": here, "to": there });
    let requests = [
        json!({ "ask": "board", "side": 2, "see_all": true, "moves": [step], "time_limit": 0.5 }),
        json!({ "ask": "units", "as_ai": true }),
        json!({ "ask": "reach", "unit": here, "full_moves": true }),
        json!({ "ask": "reach", "to": here }),
        json!({ "ask": "threat", "rating": "classic", "as_saved": true }),
        json!({ "ask": "threat", "hex": here, "assign": "greedy", "explain": true }),
        json!({ "ask": "fight", "attacker": here, "defender": there, "from": [7, 4], "weapon": 1, "as_game": true }),
        json!({ "ask": "fight", "attacker": here, "defender": there, "next_turn": true, "compare": true }),
        json!({ "ask": "kill" }),
        json!({ "ask": "kill", "target": there }),
        json!({ "ask": "kill", "target": there, "attacks": [{ "unit": here, "from": [7, 4], "weapon": 1, "step_aside": step }] }),
        json!({ "ask": "danger" }),
        json!({ "ask": "danger", "unit": here }),
    ];
    for given in requests {
        let request = Request::from_json(&given).unwrap();
        let read_back: Request = serde_json::from_value(json!(request)).unwrap();
        assert_eq!(format!("{read_back:?}"), format!("{request:?}"), "{given}");
    }
}

#[test]
fn the_attacks_of_an_answer_can_be_sent_back() {
    let session = session(EXAMPLE);
    let best = ask(&session, &json!({ "ask": "kill", "target": [7, 3], "time_limit": 600 }));
    let again = ask(&session, &json!({ "ask": "kill", "target": [7, 3], "attacks": best["attacks"] }));
    assert!(best["chance"].as_f64().unwrap() > 0.5);
    assert_eq!((&again["chance"], &again["attacks"]), (&best["chance"], &best["attacks"]));
}

#[test]
fn danger_is_kill_after_the_move() {
    let session = session(EXAMPLE);
    let danger = ask(&session, &json!({ "ask": "danger", "unit": [7, 7], "time_limit": 600 }));
    let worst = danger["hexes"].as_array().unwrap().last().unwrap();
    let moves = json!([[[7, 7], worst["at"]]]);
    let kill = ask(&session, &json!({ "ask": "kill", "target": worst["at"], "moves": moves, "time_limit": 600 }));
    assert!(worst["death"].as_f64().unwrap() > 0.2);
    assert!((kill["chance"].as_f64().unwrap() - worst["death"].as_f64().unwrap()).abs() < 1e-12);
}

#[test]
fn planned_moves_do_not_outlast_their_request() {
    let session = session(EXAMPLE);
    let before = ask(&session, &json!({ "ask": "threat" }));
    assert_ne!(ask(&session, &json!({ "ask": "threat", "moves": [{ "from": [7, 7], "to": [8, 3] }] })), before);
    assert_eq!(ask(&session, &json!({ "ask": "threat", "moves": null })), before);
}

#[test]
fn a_bad_request_is_told_why() {
    let session = session(EXAMPLE);
    let cases = [
        (json!([]), "must be a JSON object"),
        (json!({}), "`ask` is missing"),
        (json!({ "ask": "plan" }), "`ask` must be one of board, units"),
        (json!({ "ask": "units", "seeall": true }), "unknown field `seeall`"),
        (json!({ "ask": "units", "side": 0 }), "there is no side 0; the sides are 1 to 2"),
        (json!({ "ask": "threat", "hex": [7.5, 4] }), "`hex` must be a hex"),
        (json!({ "ask": "threat", "hex": [i32::MAX, i32::MIN] }), "off the board, which runs from 1,1 to 13,9"),
        (json!({ "ask": "danger", "unit": [7, 7], "moves": [[[7, 7], [7, 6]], [[7, 6], [7, 5]]] }), "its new hex, 7,5"),
        (json!({ "ask": "kill", "time_limit": -1 }), "`time_limit` must be"),
        (json!({ "ask": "units", "moves": [[[7, 3], [7, 2]]] }), "that unit is an enemy, of side 2"),
        (json!({ "ask": "kill", "attacks": [] }), "`target` is missing"),
        (
            json!({ "ask": "units", "moves": [[[7, 7], [7, 6]], [[7, 7], [7, 5]]] }),
            "move 2, from 7,7 to 7,5, is impossible",
        ),
    ];
    for (request, expected) in cases {
        let answer = ask(&session, &request);
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(expected)), "{request} gave {answer}");
    }
}

#[test]
fn a_rule_that_is_not_modelled_is_a_warning_where_it_matters() {
    let session = session(&format!("{EXAMPLE}\n[[unmodelled]]\nrule = 'morale'\ntopic = 'combat'"));
    let fight = ask(&session, &json!({ "ask": "fight", "attacker": [7, 7], "defender": [7, 3] }));
    assert_eq!(fight["warnings"][0]["rule"], "morale");
    assert_eq!(ask(&session, &json!({ "ask": "reach", "unit": [7, 7] }))["warnings"], json!([]));
}
