//! The advice for a turn can be played, and its figures are those of the other questions.

use serde_json::{Value, json};
use warcouncil_position::EXAMPLE;

use crate::{ask, session};

const CAMP: &str = r#"
map = """
K C . . . . . . . . . .
C . . V . . . . . . . .
. . . . . . . . . . . .
"""
terrain.flat = { symbol = ".", defence = 40 }
terrain.keep = { symbol = "K", keep = true, castle = true }
terrain.castle = { symbol = "C", castle = true }
terrain.village = { symbol = "V", village = true, heals = 8 }
side = [{ gold = 15, recruits = ["Guard"] }, {}]
unit = [
    { type = "Guard", side = 1, at = [1, 1], leader = true },
    { type = "Guard", side = 1, at = [3, 3], hp = 5 },
    { type = "Guard", side = 2, at = [12, 3], leader = true },
]

[type.Guard]
max_hp = 30
max_moves = 3
price = 14
weapons = { name = "spear", damage = 7, strikes = 3 }
"#;

/// Three attackers that can only stand and fight, against a leader that may kill two of them.
const BRAWL: &str = r#"
map = """
. . .
. . .
. . .
"""
terrain.flat = { symbol = ".", defence = 40 }
side = [{}, {}]
unit = [
    { type = "Guard", side = 1, at = [2, 1], hp = 9, price = 1 },
    { type = "Guard", side = 1, at = [2, 3] },
    { type = "Guard", side = 1, at = [1, 2], hp = 9, price = 1 },
    { type = "Guard", side = 2, at = [2, 2], leader = true, weapons = { name = "club", damage = 5, strikes = 2 } },
]

[type.Guard]
max_hp = 30
max_moves = 0
price = 14
weapons = { name = "spear", damage = 7, strikes = 3 }
"#;

fn steps<'a>(advice: &'a Value, kind: &str) -> Vec<&'a Value> {
    advice["steps"].as_array().unwrap().iter().filter(|step| step["do"] == kind).collect()
}

#[test]
fn the_odds_of_attacks_are_those_of_the_same_sequence_given_to_kill() {
    let session = session(BRAWL);
    let advice = ask(&session, &json!({ "ask": "advise" }));
    let advised = steps(&advice, "attack");
    assert!(advised.len() > 1, "{advice}");
    let given = |step: &&Value| json!({ "unit": step["unit"], "from": step["to"], "weapon": step["weapon"] });
    let attacks: Vec<Value> = advised.iter().map(given).collect();
    let kill = ask(&session, &json!({ "ask": "kill", "target": [2, 2], "attacks": attacks }));
    for (step, twin) in advised.iter().zip(kill["attacks"].as_array().unwrap()) {
        for figure in ["chance", "risk"] {
            assert!((step[figure].as_f64().unwrap() - twin[figure].as_f64().unwrap()).abs() < 1e-9, "{step} {twin}");
        }
        assert_eq!((&step["damage"], &step["strikes"], &step["chance_to_hit"]), (&json!(7), &json!(3), &json!(60)));
    }
    assert!(advised.iter().any(|step| step["risk"].as_f64() > Some(0.0)));
    assert_eq!(advice["kills"][0]["chance"], advised[advised.len() - 1]["chance"]);
}

#[test]
fn a_village_healing_and_a_recruit_are_named_and_can_be_supposed() {
    let session = session(CAMP);
    let advice = ask(&session, &json!({ "ask": "advise" }));
    let village = steps(&advice, "move").into_iter().find(|step| step["to"] == json!([4, 2])).expect("a village");
    assert_eq!(village["reasons"], json!([{ "kind": "village", "owner": null }, { "kind": "heals", "hp": 8 }]));
    let [recruit] = steps(&advice, "recruit")[..] else { panic!("{advice}") };
    assert_eq!((&recruit["price"], &advice["spent"], &advice["villages"]), (&json!(14), &json!(14), &json!(1)));

    let edit = json!({ "recruit": "Guard", "at": recruit["to"] });
    assert_eq!(ask(&session, &json!({ "ask": "board", "assume": [edit] }))["sides"][0]["gold"], 1);
    assert_eq!(ask(&session, &json!({ "ask": "advise", "assume": [edit] }))["spent"], 0);
    let unknown = ask(&session, &json!({ "ask": "board", "assume": [{ "recruit": "Ogre", "at": [2, 1] }] }));
    assert_eq!(unknown["error"], "edit 1 cannot be made: the side to move cannot recruit `Ogre`");
}

#[test]
fn without_attacks_the_risks_are_those_of_danger_after_the_moves() {
    let session = session(EXAMPLE);
    let units = ask(&session, &json!({ "ask": "units" }));
    let own = units["units"].as_array().unwrap().iter().filter(|unit| unit["side"] == units["side"]);
    let assume: Vec<Value> = own.map(|unit| json!({ "unit": unit["at"], "attacks_left": 0, "moves": 1 })).collect();
    let advice = ask(&session, &json!({ "ask": "advise", "assume": assume, "time_limit": 600 }));
    let moves: Vec<Value> = steps(&advice, "move").iter().map(|step| json!([step["from"], step["to"]])).collect();
    let request = json!({ "ask": "danger", "play": "best", "assume": assume, "moves": moves, "time_limit": 600 });
    let figures = |list: &Value| -> Vec<String> {
        let figure = |it: &Value| format!("{} {:.9}", it["at"], it["bound"].as_f64().unwrap());
        list.as_array().unwrap().iter().map(figure).collect()
    };
    assert_eq!(figures(&advice["risks"]), figures(&ask(&session, &request)["units"]));
    assert!(advice["risks"].as_array().unwrap().iter().any(|risk| risk["bound"].as_f64() > Some(0.0)));
}

/// A row of hexes on which nobody is missed, unless it has a `defence` of its own.
fn corridor(units: &str) -> String {
    format!(
        r#"map = ". . . . ."
terrain.flat = {{ symbol = ".", defence = 0 }}
side = [{{}}, {{}}]
type.Post = {{ max_hp = 36, max_moves = 0, price = 14 }}
type.Tower = {{ like = "Post", weapons = {{ name = "w", damage = 50, strikes = 1 }} }}
unit = [{units}]"#
    )
}

#[test]
fn an_end_of_a_fight_that_endangers_the_leader_is_named() {
    let freed_hex = r#"
        { type = "Post", side = 1, at = [1, 1], leader = true, weapons = { name = "w", damage = 10, strikes = 1 } },
        { type = "Post", side = 2, at = [2, 1], hp = 1, defence = 10 },
        { type = "Post", side = 2, at = [4, 1], max_moves = 5, weapons = { name = "w", damage = 50, strikes = 1 } }"#;
    let fallen_screen = r#"
        { type = "Post", side = 1, at = [1, 1], leader = true, hp = 5 },
        { type = "Post", side = 1, at = [2, 1], hp = 7, defence = 60, weapons = { name = "w", damage = 20, strikes = 2 } },
        { type = "Post", side = 2, at = [3, 1], leader = true, max_moves = 5, defence = 30, weapons = { name = "w", damage = 7, strikes = 1 } }"#;
    let new_level = r#"
        { type = "Post", side = 1, at = [1, 1], leader = true, weapons = { name = "w", damage = 10, strikes = 1 } },
        { type = "Post", side = 2, at = [2, 1], leader = true, hp = 1, defence = 10, experience = 49, advances_to = "Tower" }"#;
    for (units, kind, chance) in
        [(freed_hex, "target_dies", 0.9), (fallen_screen, "attacker_dies", 0.4), (new_level, "target_advances", 0.1)]
    {
        let advice = ask(&session(&corridor(units)), &json!({ "ask": "advise", "time_limit": 600 }));
        assert_eq!((&advice["risks"][0]["leader"], &advice["risks"][0]["bound"]), (&json!(true), &json!(0.0)));
        let [setback] = &advice["setbacks"].as_array().unwrap()[..] else { panic!("{advice}") };
        assert_eq!((&setback["at"], &setback["kind"]), (&json!([2, 1]), &json!(kind)));
        assert!((setback["chance"].as_f64().unwrap() - chance).abs() < 1e-9, "{setback}");
        assert_eq!((&setback["risks"][0]["at"], &setback["risks"][0]["death"]), (&json!([1, 1]), &json!(1.0)));
    }
}

#[test]
fn what_cannot_be_advised_is_refused() {
    let session = session(CAMP);
    for (request, error) in [
        (json!({ "ask": "advise", "side": 2 }), "side 2 is not to move"),
        (json!({ "ask": "advise", "work": 10_001 }), "`work` must be a whole number from 0 to 10000"),
        (json!({ "ask": "advise", "weights": { "courage": 1 } }), "`weights` must be names of weights"),
        (json!({ "ask": "advise", "weights": { "caution": -1 } }), "`weights` must be names of weights"),
    ] {
        assert!(ask(&session, &request)["error"].as_str().unwrap().starts_with(error), "{request}");
    }
}
