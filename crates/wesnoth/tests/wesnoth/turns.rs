//! What a save says about the coming turns. Each rule was measured in the game.

use warcouncil_tactics::{Hex, Kill, Limits, View};

use crate::duels::{NORTH, SOUTH, abilities, assert_close, strip, unit};

fn kill(view: &View, target: Hex) -> Kill {
    view.kill(target, &Limits::default()).unwrap()
}

/// The hit points of the unit of side 1 when its own turn has come and side 2 attacks again.
fn healed(ours: &str, theirs: &str) -> f64 {
    let view = strip("", "playing_team=1", [&unit(2, "", &format!("hitpoints=50;{ours}")), theirs]);
    let danger = view.danger(NORTH, &Limits::default()).unwrap();
    let here = danger.hexes.iter().find(|hex| hex.target == NORTH).unwrap();
    here.hp.mean() + here.expected_damage
}

#[test]
fn a_side_without_a_controller_does_not_attack() {
    let attacks = |controller: &str| {
        let view = strip("", "", [&unit(2, "", ""), &format!("controller={controller};{}", unit(3, "", ""))]);
        kill(&view, NORTH).attacks.len()
    };
    assert_eq!([attacks("ai"), attacks("null")], [1, 0]);
}

#[test]
fn moves_and_attacks_are_not_refilled_on_turn_1() {
    for (y, spent) in [(5, "moves=0"), (3, "attacks_left=0")] {
        let attacks = |turn| kill(&strip("", turn, [&unit(2, "", ""), &unit(y, "", spent)]), NORTH).attacks.len();
        assert_eq!([attacks("turn_at=1"), attacks("turn_at=2")], [0, 1], "{spent}");
    }
}

#[test]
fn a_unit_that_has_moved_does_not_rest() {
    // It strikes once for each of its hit points, so its damage shows them.
    let swarm = "damage=1;[specials][swarm]swarm_attacks_max=100;[/swarm][/specials]";
    let hit_points = |keys: &str| {
        let ours = unit(2, swarm, &format!("hitpoints,resting=39,yes;{keys}"));
        let danger = strip("", "", [&ours, &unit(3, "number=0", "")]).danger(SOUTH, &Limits::default()).unwrap();
        danger.hexes.iter().find(|hex| hex.target == SOUTH).unwrap().expected_damage / 0.6
    };
    assert_close(hit_points(""), 41.0);
    assert_close(hit_points("moves=1"), 39.0);
    assert_close(hit_points("moves=0;[status]not_moved=yes;[/status]"), 41.0);
}

#[test]
fn the_best_healing_and_the_worst_harm_are_added() {
    let own = |rules: &str| healed(&abilities(rules), &unit(6, "", ""));
    assert_close(own("[regenerate]value=8;[/regenerate][heals]value=4;[/heals]"), 58.0);
    assert_close(own("[regenerate]value=8;[/regenerate][heals]value=-3;[/heals][heals]value=-1;[/heals]"), 55.0);
    let blight = "[heals]value,affect_enemies,affect_self=-8,yes,no;[affect_adjacent][/affect_adjacent][/heals]";
    assert_close(healed("", &unit(3, "", &abilities(blight))), 42.0);
}
