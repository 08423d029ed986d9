//! Replays of a small game of our own. The dice are those of seeds whose numbers were seen in the game.

use warcouncil_tactics::{Deed, Hex, Moment, SideId, Sight, State, Status};
use warcouncil_wesnoth::{Error, Reason, Replay, load_replay};

use crate::options;

/// Its draws below 100 are 6, 11, 26, 99, 84 and 35.
pub const SEED: &str = "[command]dependent=yes;[random_seed]new_seed=ffaaca13;[/random_seed][/command]";
const MAP: &str = "Gg,Gg,Gg,Gg,Gg;Gg,1 Kud,Kud,Gg^Vh,Gg;Gg,Gg,Gg,Gg,Gg;Gg,Gg,Gg,Gg,Gg;Gg,2 Kud,Gg,Gg,Gg;Gg,Gg,Gg,Gg,Gg";
const APPROACH: &str = "[move]x=1,1,1;y=1,2,3;[/move][checkup][result]final_hex_x,final_hex_y=1,3;[/result][/checkup]";
const ATTACK: &str = "[attack]weapon,defender_weapon,turn,attacker_type=0,0,1,Warden;\
    [source]x,y=1,3;[/source][destination]x,y=1,4;[/destination][/attack]";

pub fn command(action: &str) -> String {
    format!("[command]{action}[/command]")
}

pub fn next_turn(side: u8) -> String {
    command("[end_turn][/end_turn]") + &command(&format!("[init_side]side_number={side};[/init_side]"))
}

pub fn fight() -> String {
    command(APPROACH) + &command(ATTACK) + SEED
}

/// A server's replay of two Wardens, with more WML in the scenario and in the first side. `;` is a line break.
pub fn text(scenario: &str, side: &str, commands: &str) -> String {
    let first = command("[init_side]side_number=1;[/init_side]");
    let text = format!(
        "version=1.18.5;[replay][/replay][scenario]map_data=\"{MAP}\";{scenario};\
         [side]type,gold,village_gold=Warden,20,3;{side};[/side][side]type,gold=Warden,20;[/side][/scenario]\
         [replay]{first}{commands}[/replay]"
    );
    text.replace(';', "\n")
}

pub fn load(text: &str) -> Result<Replay, Error> {
    load_replay("replay".as_ref(), text.as_bytes(), &options())
}

pub fn end(scenario: &str, side: &str, commands: &str) -> State {
    let replay = load(&text(scenario, side, commands)).unwrap();
    assert_eq!(replay.stop, None);
    replay.history.last().state.clone()
}

pub fn reason(scenario: &str, commands: &str) -> String {
    load(&text(scenario, "", commands)).unwrap().stop.unwrap().reason.to_string()
}

/// A game with every kind of command, for the fuzzer too.
pub fn whole_game() -> String {
    let events = "[event]name=prestart;[set_variable]name,value=mode,hard;[/set_variable][switch]variable=mode;[case]value=hard;\
        [unit]type,side,x,y=Page,2,3,4;[/unit][/case][/switch][object][filter]x,y=3,4;[/filter][effect]apply_to,increase_total,\
        heal_full=hitpoints,5,yes;[/effect][/object][/event][event]name=side 2 turn 1;[terrain]x,y,terrain=2,2,Hh;[/terrain]\
        [gold]side,amount=2,10;[/gold][time_area]x=1;[time]lawful_bonus=25;[/time][/time_area][/event]\
        [event]name=turn 2 refresh;[store_unit]variable,kill=u,yes;[filter]type=Page;[/filter][/store_unit][foreach]array=u;[do]\
        [set_variable]name,value=this_item.variables.n,$($i * 2);[/set_variable][unstore_unit]variable=this_item;[/unstore_unit]\
        [/do][/foreach][/event]";
    let side = "fog=yes;[unit]type,id,x,y=Page,old,recall,recall;[/unit]";
    let commands = [
        command("[recall]value,x,y=old,2,1;[/recall]"),
        command("[speak]message=\"good luck\";[/speak]"),
        fight(),
        next_turn(2),
        next_turn(1),
        command("[move]x=2,3;y=1,1;[/move]"),
        next_turn(2),
        next_turn(1),
    ];
    text(events, side, &commands.concat())
}

#[test]
fn the_rules_and_the_dice_give_every_moment() {
    let replay = load(&whole_game()).unwrap();
    let steps = replay.history.steps();
    let moments: Vec<String> = steps.iter().map(|step| step.moment.to_string()).collect();
    assert_eq!(moments, ["1:1", "1:1:1", "1:1:2", "1:1:3", "1:2", "2:1", "2:1:1", "2:2", "3:1"]);
    let Deed::Attack(battle) = &steps[3].deed else { panic!("{:?}", steps[3].deed) };
    let hits: Vec<bool> = battle.strikes.iter().map(|strike| strike.hit).collect();
    assert_eq!(hits, [true, true, true, false, false, true]);

    let last = &replay.history.last().state;
    let health: Vec<_> = [(1, 3), (1, 4), (3, 4)].map(|(x, y)| last.unit_at(Hex::new(x, y)).unwrap().hp).into();
    assert_eq!(health, [18 + 2, 18 + 2, 17]);
    assert_eq!([1, 2].map(|side| last.gold(SideId(side))), [Some(2 + 5), Some(20 + 10 + 2)]);
    let codes = [0, 4].map(|step| steps[step].state.to_setup().board.terrain(Hex::new(2, 2)).unwrap().code.clone());
    assert_eq!(codes, ["Gg", "Hh"]);
    assert!(!format!("{replay:?}").contains("good luck"));
}

#[test]
fn a_recruit_draws_its_gender_and_its_traits() {
    let state = end("", "", &(command("[recruit]type,x,y=Levy,2,1;[/recruit]") + SEED));
    let levy = state.unit_at(Hex::new(2, 1)).unwrap();
    // The first two draws are even and odd.
    assert!(levy.form.tags.contains(&"gender:male".into()) && levy.form.tags.contains(&"trait:keen".into()));
    assert_eq!((&*levy.form.id, levy.moves, state.gold(SideId(1))), ("Levy-3", 0, Some(13)));
}

#[test]
fn a_recruit_with_a_wrong_count_of_draws_ends_the_history() {
    for count in [i32::MIN, 3, i32::MAX] {
        let checkup = format!("[checkup][result]random_calls={count};[/result][/checkup]");
        let found = reason("", &(command(&format!("[recruit]type,x,y=Levy,2,1;[/recruit]{checkup}")) + SEED));
        assert_eq!(found, format!("the replay has random_calls={count}, but the rules give random_calls=2"));
    }
}

#[test]
fn a_level_up_takes_the_recorded_choice() {
    let choose = |value| format!("[command]dependent=yes;[choose]value={value};[/choose][/command]");
    let commands = fight() + &choose(0) + &choose(0);
    let unit = end("experience_modifier=2", "", &commands).unit_at(Hex::new(1, 3)).unwrap().to_unit();
    assert_eq!((&*unit.type_id, unit.hp, unit.leader, unit.is(Status::Unpoisonable)), ("High Warden", 50, true, true));
    let bonus =
        "experience_modifier=2;[event]name=post advance;[filter]type=High Warden;[/filter][petrify][/petrify][/event]";
    assert!(reason(bonus, &commands).contains("`post advance`"));
    assert_eq!(reason("experience_modifier=2", &fight()), "a valid [choose] is missing");
}

#[test]
fn a_planned_advancement_is_told_by_the_next_fight() {
    let plan = "[command]dependent=yes;[input]wish=Page;[/input][/command]";
    let choice = "[command]dependent=yes;[choose]value=0;[/choose][/command]";
    let later = command(&ATTACK.replace("1,Warden", "2,Page")) + SEED;
    let load = |commands: &str| {
        let scenario = "experience_modifier=2;[modify_unit_type]type,add_advancement=Warden,Page;[/modify_unit_type]";
        load(&format!("active_mods=plan_unit_advance\n{}", text(scenario, "", commands))).unwrap()
    };
    let commands = format!("{plan}{}{choice}{choice}{}{}", fight(), next_turn(2), next_turn(1));
    assert_eq!(load(&commands).stop.unwrap().reason, Reason::UnknownAdvancement);
    let replay = load(
        &(commands + &later.replace("attacker_type=0,0,2,Page", "attacker_type,defender_type=0,0,2,Page,High Warden")),
    );
    let types: Vec<_> = replay.history.steps()[2].state.units().map(|unit| unit.form.type_id.clone()).collect();
    assert_eq!(types, ["Page", "High Warden"]);
}

#[test]
fn the_first_difference_ends_the_history() {
    let strike = "[checkup][result]chance,damage,hits=60,7,yes;[/result][/checkup]";
    let replay = load(&text("", "", &(command(APPROACH) + &command(&format!("{ATTACK}{strike}")) + SEED))).unwrap();
    let stop = replay.stop.unwrap();
    assert_eq!((stop.after, replay.history.steps().len()), (Some(Moment::new(1, SideId(1), 1)), 2));
    assert!(stop.line > 1 && stop.to_string().ends_with("the replay has damage=7, but the rules give damage=6"));

    let cases = [
        (
            fight().replace("1,Warden", "1,Page"),
            "the replay has attacker_type=Page, but the rules give attacker_type=Warden",
        ),
        (command(APPROACH) + &command(ATTACK), "a valid [random_seed] is missing"),
        (command(ATTACK), "the action is against the rules: no unit is seen at 1,3"),
        (next_turn(1), "the replay has side_number=1, but the rules give side_number=2"),
        (command("[debug_command][/debug_command]"), "the game has [debug_command], which is not supported"),
        (
            command(&APPROACH.replace("[/result]", "next_unit_id=9;[/result]")),
            "the replay has next_unit_id=9, but the rules give next_unit_id=3",
        ),
    ];
    for (commands, expected) in cases {
        assert_eq!(reason("", &commands), expected);
    }
}

#[test]
fn a_script_stops_the_replay_only_if_it_may_change_the_game() {
    let harm = "[harm_unit][filter][/filter][/harm_unit]";
    let stops = |event: &str| {
        let replay = load(&text(&format!("[event]{event}[/event]"), "", &(fight() + &next_turn(2)))).unwrap();
        replay.stop.map(|stop| stop.after.unwrap().to_string())
    };
    let unless = format!("[if][variable]name,equals=mode,hard;[/variable][then]{harm}[/then][/if]");
    for harmless in [
        "name=moveto;[message]message=hello;[/message]".to_owned(),
        format!("name=moveto;[filter]x,y=3,3;[/filter]{harm}"),
        format!("name=attack;[filter_attack]special_id=venom;[/filter_attack]{harm}"),
        format!("name=die,turn 2;{harm}"),
        "name=start;[unit]placement,type=map,Page;[/unit][kill]type=Page;[/kill]".into(),
        format!("name=side turn;{unless}"),
    ] {
        assert_eq!(stops(&harmless), None, "{harmless}");
    }
    for (event, after) in [
        (format!("name=moveto;[filter]x,y=1,3;[/filter]{harm}"), "1:1"),
        (format!("name=moveto;[filter]lua_function=f;[/filter]{harm}"), "1:1"),
        (format!("name=defender misses;{harm}"), "1:1:1"),
        ("name=attack;[set_variable]name,rand=die,1..6;[/set_variable]".into(), "1:1:1"),
        (format!("name=side_1_turn_end;[store_gold]variable=mode;[/store_gold]{unless}"), "1:1:2"),
        (format!("name=moveto;[event]name=side 2 turn refresh;{harm}[/event]"), "1:1:2"),
        ("name=preload;[lua]code=<<on_event(\"moveto\", f)>>;[/lua]".into(), "1:1"),
    ] {
        assert_eq!(stops(&event).as_deref(), Some(after), "{event}");
    }
    let error = load(&text(&format!("[event]name=start;{harm}[/event]"), "", "")).unwrap_err();
    assert!(
        matches!(error, Error::Unplayable { .. })
            && error.to_string().contains("`start` may change the game by [harm_unit]")
    );
}

#[test]
fn a_rule_that_is_not_modelled_needs_recorded_strikes() {
    let odd = "[modifications][object][effect]apply_to=new_ability;[abilities][damage]id,add=odd,1;\
        [filter]lua_function=f;[/filter][/damage][/abilities][/effect][/object][/modifications]";
    let stop = load(&text("", odd, &fight())).unwrap().stop.unwrap();
    assert_eq!(stop.reason, Reason::Unmodelled { rule: "odd".into() });
}

#[test]
fn fog_lifts_along_a_path_and_comes_back_when_the_turn_ends() {
    let side = "fog=yes;[modifications][object][effect]apply_to,set=vision,0;[/effect][/object][/modifications]";
    let near = command("[move]x=1,1,2,2;y=1,2,2,3;[/move]");
    let sees_far = |commands: &str| {
        let view = end("", side, commands).view(SideId(1), Sight::Player).unwrap();
        view.unit_at(Hex::new(1, 4)).is_some()
    };
    let delayed = command("[auto_shroud]active=no;[/auto_shroud]") + &near;
    assert!(!sees_far("") && sees_far(&near) && !sees_far(&delayed));
    assert!(sees_far(&(delayed + &command("[update_shroud][/update_shroud]") + &next_turn(2))));
    let passing =
        |commands: &str| end("", side, commands).view(SideId(1), Sight::Player).unwrap().is_fogged(Hex::new(1, 2));
    let away = command("[move]x=1,2,3;y=1,1,1;[/move]");
    assert!(!passing(&away) && passing(&(away + &next_turn(2))));
}

#[test]
fn a_snapshot_that_the_commands_do_not_lead_to_is_a_warning() {
    let notes = |hp: i32| {
        let unit = |y| format!("[unit]type,canrecruit,x,y,hitpoints,experience=Warden,yes,1,{y},{hp},1;[/unit]");
        let snapshot = format!(
            "[snapshot]map_data=\"{MAP}\";[side]gold=20;{}[/side][side]gold=20;{}[/side][/snapshot]",
            unit(3),
            unit(4)
        );
        let history = load(&(text("", "", &fight()) + &snapshot.replace(';', "\n"))).unwrap().history;
        history
            .position(&history.steps()[0])
            .unwrap()
            .setup()
            .notes
            .iter()
            .map(|note| note.detail.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!((notes(18), notes(30)), (vec![], vec!["[unit] x,y=1,3".to_owned()]));
}

#[test]
fn a_game_past_the_limits_is_cut_short_or_refused() {
    let turns = (next_turn(2) + &next_turn(1)).repeat(500);
    let wide = vec![vec!["Gg"; 500].join(","); 500].join("\n").replacen("Gg\nGg,Gg,Gg", "Gg\nGg,1 Gg,2 Gg", 1);
    let replay = load(&text("", "", &turns).replace(&MAP.replace(';', "\n"), &wide)).unwrap();
    assert_eq!(replay.stop.unwrap().reason, Reason::TooLong);
    assert!(matches!(load(&text("", "", &command("").repeat(200_000))), Err(Error::TooMany { what: "commands", .. })));
    let endless = "[event]name,first_time_only=moveto,no;[fire_event]name=moveto;[/fire_event][/event]";
    assert!(reason(endless, &fight()).contains("[fire_event]"));
}
