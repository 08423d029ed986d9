//! Which answers get a warning about a script.

use warcouncil_tactics::{Limits, Topic, View, Warning};
use warcouncil_wesnoth::load_bytes;
use warcouncil_wesnoth::wml::{Files, MemoryFiles};

use crate::duels::{NORTH, SOUTH, abilities, request, specials, strip, unit};

const HARM: &str = "[harm_unit]amount=5;[filter]x,y=$x2,$y2;[/filter][/harm_unit]";

fn event(name: &str, body: &str) -> String {
    format!("[event]name={name};{body}[/event]")
}

/// `north`, with the special `thorn` and the ability `aura`, attacks `south`, whom it can kill.
fn duel(snapshot: &str) -> View {
    let hooks = format!("id=north;{}", abilities("[dummy]id=aura;[/dummy]"));
    strip(
        "",
        snapshot,
        [&unit(2, &specials("[dummy]id=thorn;[/dummy]"), &hooks), &unit(3, "", "id,hitpoints=south,30")],
    )
}

fn rules(warnings: &[Warning]) -> Vec<&str> {
    warnings.iter().map(|warning| warning.note.rule.as_str()).collect()
}

/// Whether the fight has a warning, and whether the kill has.
fn warned(snapshot: &str) -> [bool; 2] {
    let view = duel(snapshot);
    [view.fight(&request()).unwrap().warnings, view.kill(SOUTH, &Limits::default()).unwrap().warnings]
        .map(|all| !all.is_empty())
}

#[test]
fn a_script_is_named_on_the_fights_that_its_filters_can_match() {
    for (filter, matches) in [
        ("[filter]ability=aura;[/filter]", true),
        ("[filter_second]ability=aura;[/filter_second]", false),
        ("[filter_attack]special_id_active=thorn;[/filter_attack]", true),
        ("[filter_second_attack]special_id=thorn;[/filter_second_attack]", false),
        ("[filter_second][filter_adjacent]ability=aura;[/filter_adjacent][/filter_second]", true),
        ("[filter]lua_function=lucky;[/filter]", true),
        ("[filter][not]lua_function=lucky;[/not][/filter]", true),
        ("[filter]id,lua_function=south,lucky;[/filter]", false),
        ("[filter]id=south;[or]id=$hero;[/or][/filter]", true),
        ("[filter_second]formula=\"hitpoints < 15\";[/filter_second]", true),
        ("[filter_condition][variable]name,equals=unit.id,south;[/variable][/filter_condition]", false),
        ("[filter_condition][variable]name,equals=season,winter;[/variable][/filter_condition]", true),
    ] {
        assert_eq!(warned(&event("attacker_hits", &format!("{filter}{HARM}"))), [matches; 2], "{filter}");
    }
    let thorns = event("attacker hits", &format!("id=prick;[filter_attack]special_id=thorn;[/filter_attack]{HARM}"));
    let note = duel(&thorns).fight(&request()).unwrap().warnings.remove(0).note;
    assert_eq!((&*note.rule, &*note.detail), ("thorn", "[event] name=attacker hits id=prick"));
}

#[test]
fn only_what_can_change_an_answer_is_warned_of() {
    let unstore = |field: &str| {
        format!("[set_variable]name=unit.{field};[/set_variable][unstore_unit]variable=unit;[/unstore_unit]")
    };
    let heal = "[heal_unit][filter]id=$unit.id;[/filter][/heal_unit]";
    for (name, body, expected) in [
        ("attack", "[message][/message][gold][/gold][set_variable]name=fights;[/set_variable]", [false, false]),
        ("attack", "[message][option][command][kill][/kill][/command][/option][/message]", [true, true]),
        ("pre attack", "[tag_of_its_own][/tag_of_its_own]", [true, true]),
        ("attack", "[insert_tag][/insert_tag]", [true, true]),
        ("attack", "[lua][/lua]", [true, true]),
        ("attack", "[kill]id=nobody;[/kill]", [false, false]),
        (
            "attack",
            "[if][have_unit]id,ability=$unit.id,other;[/have_unit][then][kill][/kill][/then][/if]",
            [false, false],
        ),
        (
            "attack",
            "[if][have_unit]id,ability=$unit.id,other;[/have_unit][else][kill][/kill][/else][/if]",
            [true, true],
        ),
        ("attack end", &unstore("moves"), [false, true]),
        ("attack end", &unstore("hitpoints"), [true, true]),
        ("attack end", "[unstore_unit]variable=stored_long_ago;[/unstore_unit]", [true, true]),
        ("last breath", heal, [true, true]),
        ("last breath", &format!("[filter]id=north;[/filter]{heal}"), [false, true]),
        ("last breath", "[kill]id=$unit.id;[/kill][endlevel][/endlevel]", [false, false]),
        ("die", "[unit]type=Page;[/unit]", [false, true]),
        ("victory", HARM, [false, false]),
    ] {
        assert_eq!(warned(&event(name, body)), expected, "{name}: {body}");
    }
    assert_eq!(duel("").warnings(), []);
}

#[test]
fn an_event_is_followed_into_those_that_it_fires_or_adds() {
    let fires = event("attack", "[fire_event]name=next;[/fire_event]");
    assert_eq!(warned(&(fires.clone() + &event("next", "[sound][/sound]"))), [false; 2]);
    assert_eq!(warned(&(fires.clone() + &event("next", HARM))), [true; 2]);
    assert_eq!(warned(&(fires + &event("next", "[fire_event]name=next;[/fire_event]"))), [true; 2]);
    assert_eq!(warned(&event("attack", &event("attacker hits", HARM))), [true; 2]);
}

#[test]
fn a_loop_over_an_empty_array_counts_only_when_something_fills_it() {
    let settles = event("attack end", &format!("[foreach]array=victims;[do]{HARM}[/do][/foreach]"));
    let fills = |who: &str| {
        event("attacker hits", &format!("[filter]id={who};[/filter][store_unit]variable=victims;[/store_unit]"))
    };
    assert_eq!(warned(&(settles.clone() + &fills("south"))), [false; 2]);
    assert_eq!(warned(&(settles.clone() + &fills("north"))), [true; 2]);
    assert_eq!(warned(&(settles + "[variables][victims][/victims][/variables]")), [true; 2]);
}

#[test]
fn a_dummy_that_a_script_looks_for_between_turns_is_noted_on_later_turns() {
    let view = duel(&event("side turn", "[heal_unit][filter]ability=aura;[/filter][/heal_unit]"));
    assert_eq!(view.fight(&request()).unwrap().warnings, []);
    let warnings = view.kill(NORTH, &Limits::default()).unwrap().warnings;
    assert_eq!((rules(&warnings), warnings[0].note.topic), (vec!["aura"], Topic::LaterTurns));
}

#[test]
fn lua_that_handles_the_events_of_fights_is_warned_of() {
    for (code, expected) in [
        ("on_event('attacker_hits', function() end)", true),
        ("wesnoth.game_events.add { name = 'turn 2, attack end', action = f }", true),
        ("on_event(name, f)", true),
        ("wesnoth.game_events.on_event = function(name) end", true),
        ("on_event('recruit', function() wml.get_child(u, 'attack') end)", false),
        ("-- on_event('attack', f)", false),
    ] {
        assert_eq!(warned(&format!("[lua]code=\"{code}\";[/lua]")), [expected; 2], "{code}");
    }
    let defined = |body: &str| format!("[lua]code=\"function wesnoth.wml_actions.own(cfg);  {body};end\";[/lua]");
    let uses = event("attack", "[own][/own]");
    assert_eq!(warned(&(defined("wml.array_access.set(cfg.name, {})") + &uses)), [false; 2]);
    assert_eq!(warned(&(defined("hurt(cfg)") + &uses)), [true; 2]);
}

#[test]
fn the_scripts_of_an_add_on_are_found_in_its_types_and_its_files() {
    let main = format!(
        "[lua]code=\"wesnoth.require '~add-ons/Mill/lua/main'\";[/lua]\
         [units][unit_type]id=Miller;{}[/unit_type][/units]",
        event("attack", &format!("id=grind;{HARM}"))
    );
    let mut memory = MemoryFiles::default();
    memory.insert("/game/data/core/units.cfg", "");
    memory.insert("/game/data/core/terrain.cfg", "[terrain_type]\nid=flat\nstring=Gg\n[/terrain_type]\n");
    memory.insert("/add-ons/Mill/_main.cfg", main.replace(';', "\n"));
    memory.insert("/add-ons/Mill/lua/main.lua", "wesnoth.dofile('./stone.lua')");
    memory.insert("/add-ons/Mill/lua/stone.lua", "on_event('die', f)");
    memory.insert("/add-ons/Mill/lua/unused.lua", "on_event('attack', f)");
    let mut options = warcouncil_wesnoth::Options::default();
    (options.files, options.data, options.add_ons) =
        (Files::new(memory), Some("/game".into()), Some("/add-ons".into()));
    let save = "version=1.18.5;[snapshot]map_data=\"Gg,Gg,Gg;Gg,Gg,Gg;Gg,Gg,Gg\";\
        [side][unit]type,x,y=Miller,1,1;[/unit][/side][/snapshot]";
    let setup = load_bytes("save".as_ref(), save.replace(';', "\n").as_bytes(), &options).unwrap().setup;
    assert_eq!(setup.scripts.iter().map(|script| &*script.note.rule).collect::<Vec<_>>(), ["grind", "stone.lua"]);
}

#[test]
fn a_rule_that_cannot_be_read_is_not_warned_of_on_a_neighbours_fight_unless_it_has_an_aura() {
    for (aura, expected) in [("", 0), ("[affect_adjacent][/affect_adjacent]", 1)] {
        let friend = unit(1, "", &abilities(&format!("[damage][filter]lua_function=f;[/filter]{aura}[/damage]")));
        let view = strip("", "", [&(unit(2, "", "") + &friend), &unit(3, "", "")]);
        assert_eq!(view.fight(&request()).unwrap().warnings.len(), expected);
    }
}
