//! Filters, formulas, overwriting and tunnels. `scripts/scenes/filters.lua` and `tunnels.lua` put each to the game.

use warcouncil_tactics::{Hex, Moves};

use crate::duels::{NORTH, abilities, fight, specials, strip, unit};

/// Adds 5 to the damage if the filter passes.
fn bonus(who: &str, filter: &str) -> String {
    format!("[damage]add=5;[{who}]{filter};[/{who}][/damage]")
}

#[test]
fn a_special_is_active_for_the_strikes_that_it_changes() {
    let mark = |keys: &str| format!("[dummy]id=mark;{keys};[/dummy]");
    let ability = abilities("[poison]id=mark;[/poison]");
    for (key, own, theirs, more, damage) in [
        ("special_id_active", mark(""), String::new(), "", 25),
        ("special_id_active", mark("active_on=defense"), String::new(), "", 20),
        ("special_id_active", mark("apply_to=opponent"), String::new(), "", 20),
        ("special_id_active", mark("[filter_self]race=none;[/filter_self]"), String::new(), "", 20),
        ("special_id_active", String::new(), mark(""), "", 20),
        ("special_id_active", String::new(), mark("apply_to=opponent"), "", 25),
        ("special_id_active", String::new(), String::new(), &ability, 25),
        ("special_id_active", String::new(), String::new(), &abilities(&mark("")), 20),
        ("special_active", String::new(), String::new(), &ability, 20),
        ("special_id", mark("active_on=defense"), String::new(), "", 25),
    ] {
        let rules = own + &bonus("filter_self", &format!("[filter_weapon]{key}=mark;[/filter_weapon]"));
        let found = fight(&unit(2, &specials(&rules), more), &unit(3, &specials(&theirs), ""));
        assert_eq!(found.attacker.damage, damage, "{rules} {theirs} {more}");
    }
    let circle =
        "[damage]id,add=a,5;[filter_self][filter_weapon]special_id_active=a;[/filter_weapon][/filter_self][/damage]";
    assert_eq!(fight(&unit(2, &specials(circle), ""), &unit(3, "", "")).attacker.damage, 20);
}

#[test]
fn the_opponent_is_tested_by_its_wml_its_surroundings_and_formulas() {
    let saved = "hitpoints,level=50,2;[variables]rage,calm=2,yes;[pack]size=4;[/pack][/variables]\
        [modifications][trait]id=odd;[/trait][/modifications]";
    let wml = |text| format!("[filter_wml]{text};[/filter_wml]");
    let place = |text| format!("[filter_location]{text};[/filter_location]");
    let formula = |text| format!("formula=\"{text}\"");
    for (filter, passes) in [
        (wml("[variables]rage,calm=2,true;[/variables]"), true),
        (wml("[variables]rage=3;[/variables]"), false),
        (wml("[variables]rage=3;[or]rage=2;[/or][/variables]"), true),
        (wml("[variables]absent=no;[/variables]"), false),
        (wml("[not][variables][pack]size=4;[/pack][/variables][/not]"), false),
        (wml("[modifications][trait]id=odd;[/trait][/modifications]"), true),
        (wml("[status]poisoned=no;[/status]"), false),
        (wml("hitpoints=50"), true),
        (place("radius=1;[filter]id=far;[/filter]"), false),
        (place("radius=2;[filter]id=far;[/filter]"), true),
        (place("radius,y=2,6"), false),
        (place("radius,y=3,6"), true),
        (place("[filter_adjacent_location]y=4;[/filter_adjacent_location]"), true),
        (formula("max_hitpoints > other.max_hitpoints"), false),
        (formula("hitpoints < max_hitpoints * 0.5"), false),
        (formula("hitpoints <= max_hitpoints * 0.5"), true),
        (formula("wml_vars.rage > 1"), true),
        (formula("wml_vars.absent <= 0"), true),
        (formula("wml_vars.absent >= 0"), false),
    ] {
        let attackers = unit(2, &specials(&bonus("filter_opponent", &filter)), "") + &unit(1, "", "id=far");
        assert_eq!(fight(&attackers, &unit(3, "", saved)).attacker.damage, if passes { 25 } else { 20 }, "{filter}");
    }
}

#[test]
fn a_threshold_from_a_formula_is_crossed_within_the_fight() {
    let rules = bonus("filter_opponent", "formula=\"hitpoints < max_hitpoints * 0.9\"");
    let hp = fight(&unit(2, &specials(&rules), ""), &unit(3, "", "")).defender.hp;
    assert_eq!(hp.outcomes().iter().map(|&(hp, _)| hp).collect::<Vec<_>>(), [55, 80, 100]);
}

#[test]
fn a_number_may_be_calculated_from_both_fighters() {
    for (keys, damage) in [
        ("add=\"(defender.level * 3)\"", [26, 20]),
        ("add=\"(round(sqrt(defender.max_hitpoints - 42)))\"", [28, 20]),
        ("sub=\"(defender.max_hitpoints * 0.029)\"", [18, 20]),
        ("multiply=\"(1.0 + (defender.level - attacker.level) * 0.5)\"", [30, 20]),
        ("add=\"(defender.wml_vars.rage * 2)\"", [28, 20]),
        ("apply_to=both;add=\"(other.level)\"", [21, 22]),
        ("apply_to=both;add=\"(student.level)\"", [21, 21]),
    ] {
        let attacker = unit(2, &specials(&format!("[damage]{keys};[/damage]")), "level=1");
        let found = fight(&attacker, &unit(3, "", "level=2;[variables]rage=4;[/variables]"));
        assert_eq!([found.attacker.damage, found.defender.damage], damage, "{keys}");
    }
}

#[test]
fn leadership_may_be_any_formula_of_the_two_levels() {
    let inspire = "[leadership]value,affect_self=\"(25 * (level - other.level + 1))\",no;\
        [affect_adjacent][filter]formula=\"level <= other.level\";[/filter][/affect_adjacent][/leadership]";
    for (level, bonus) in [(0, 75), (2, 25), (3, 0)] {
        let attackers =
            unit(2, "", &format!("level={level}")) + &unit(1, "", &format!("level=2;{}", abilities(inspire)));
        assert_eq!(fight(&attackers, &unit(3, "", "")).attacker.steps.leadership, bonus);
    }
}

#[test]
fn a_special_overwrites_those_of_one_side_or_of_both() {
    let others = specials("[damage]id,add,apply_to=c,8,opponent;[/damage][damage]id,add,apply_to=d,16,both;[/damage]");
    for (sides, damage) in [("none", 47), ("one_side", 29), ("both_sides", 21)] {
        let winner = abilities(&format!("[damage]id,add,overwrite_specials=a,1,{sides};[/damage]"));
        let attacker = unit(2, &specials("[damage]id,add=b,2;[/damage]"), &winner);
        assert_eq!(fight(&attacker, &unit(3, &others, "")).attacker.damage, damage, "{sides}");
    }
}

#[test]
fn a_tunnel_leads_one_way_for_the_units_that_pass_its_filter() {
    let reaches = |snapshot: &str, more: &str, friends: &str| {
        let view = strip("", snapshot, [&(unit(2, "", &format!("moves=1;{more}")) + friends), ""]);
        let reach = view.reach(NORTH, Moves::Left).unwrap();
        assert_eq!(reach.warnings, []);
        reach.hexes.iter().any(|hex| hex.at == Hex::new(1, 6))
    };
    let tunnel = |keys: &str, filter: &str| {
        format!("[tunnel]{keys};[source]y=2;[/source][target]y=6;[/target][filter]{filter};[/filter][/tunnel]")
    };
    assert!(reaches(&tunnel("", "side=1"), "", &unit(6, "", "")));
    assert!(!reaches(&tunnel("pass_allied_units=no", ""), "", &unit(6, "", "")));
    assert!(!reaches(&tunnel("", "side=2"), "", ""));
    assert!(!reaches(&tunnel("reversed=yes", ""), "", ""));
    let ability = abilities(&format!("[teleport]{}[/teleport]", tunnel("", "")));
    assert!(reaches("", &ability, ""));
    assert!(!reaches("", "", &unit(1, "", &ability)));
}
