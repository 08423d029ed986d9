//! The scripts that a replay follows. What each action does was seen in the game.

use warcouncil_tactics::{Hex, SideId, State, Status};
use warcouncil_wesnoth::Reason;

use crate::replays::{SEED, command, end, fight, load, next_turn, reason, text};

fn event(name: &str, actions: &str) -> String {
    format!("[event]name={name};{actions}[/event]")
}

fn set(name: &str, how: &str) -> String {
    format!("[set_variable]name={name};{how};[/set_variable]")
}

fn pay(amount: &str) -> String {
    format!("[gold]side=1;amount=\"{amount}\";[/gold]")
}

/// What a script pays the first side before the game begins.
fn paid(actions: &str) -> i32 {
    end(&event("start", actions), "", "").gold(SideId(1)).unwrap() - 20
}

fn hexes(state: &State, type_id: &str) -> Vec<(i32, i32)> {
    state.units().filter(|unit| unit.form.type_id == type_id).map(|unit| (unit.at.x, unit.at.y)).collect()
}

#[test]
fn variables_loops_and_branches_are_followed() {
    let leaders = "[store_unit]variable=all;[filter]canrecruit=yes;[/filter][/store_unit]";
    let each = format!("[foreach]array=all;[do]{}[/do][/foreach]", pay("$this_item.y"));
    let count = format!(
        "[while][variable]name,less_than=i,$all.length;[/variable][do]{}{}[/do][/while]",
        pay("$($all[$i].side * 10)"),
        set("i", "add=1")
    );
    let choose = format!(
        "[if][have_unit]type=Page;[/have_unit][then]{}[/then][elseif][have_unit]count=2;[/have_unit][then]{}[/then]\
         [/elseif][else]{}[/else][/if]",
        pay("1"),
        pay("2"),
        pay("3")
    );
    for (actions, gold) in [
        (format!("{leaders}{each}"), 1 + 4),
        (format!("{leaders}{}{count}", set("i", "value=0")), 30),
        (format!("[for]start,end=2,4;[do]{}[/do][/for]", pay("$i")), 9),
        (format!("[for]start,end=5000000000,5000000001;[do]{}[/do][/for]", pay("1")), 2),
        (choose, 2),
        (format!("{}[return][/return]{}", pay("1"), pay("2")), 1),
    ] {
        assert_eq!(paid(&actions), gold, "{actions}");
    }
}

#[test]
fn a_script_draws_from_the_top_of_a_range() {
    let script = event("moveto", &(set("die", "rand=1..100") + &pay("$die")));
    let commands = command("[move]x=1,1;y=1,2;[/move]") + SEED;
    assert_eq!(end(&script, "", &commands).gold(SideId(1)), Some(20 + 100 - 6));
}

#[test]
fn the_event_of_a_recruit_draws_after_its_name() {
    let script = event("recruit", &(set("die", "rand=1..100") + &pay("$die")));
    let commands = command("[recruit]type,x,y=Levy,2,1;[/recruit]") + SEED;
    // Gender, trait and name take 14 draws, and the next is 62.
    assert_eq!(end(&script, "", &commands).gold(SideId(1)), Some(20 - 7 + 100 - 62));
}

/// Actions that may draw, other than by `rand`.
fn hidden_rolls() -> Vec<String> {
    vec![
        set("a", "value=$(1d6)"),
        set("a", "formula=2 d 6"),
        set("n", "value=2") + &set("a", "value=$($n|d6)"),
        set("f", "value=1d6") + &set("a", "value=$($f)"),
        "[message]message=You roll $(1d6).;[/message]".into(),
        "[store_locations]formula=1d2 = 1;[/store_locations]".into(),
        "[switch]variable=a;[case]value=$(1d6);[/case][/switch]".into(),
        "[repeat]times=$(1d6);[do][/do][/repeat]".into(),
        "[event]name,delayed_variable_substitution=never,no;[chat]message=$(1d6);[/chat][/event]".into(),
        when("[have_unit]formula=1d2 = 1;[/have_unit]", ""),
        when("[lua]code=\"return mathx.random(2) == 1\";[/lua]", ""),
        when("[not][lucky][/lucky][/not]", ""),
    ]
}

#[test]
fn no_draw_is_known_after_one_that_is_not_followed() {
    let (roll, walk) = (set("die", "rand=1..100") + &pay("$die"), command("[move]x=1,1;y=1,2;[/move]") + SEED);
    let mut games = vec![
        (event("moveto", "[filter]side,formula=2,1d2 = 1;[/filter]") + &event("moveto", &roll), walk.clone()),
        (event("sighted", &set("a", "rand=1..6")) + &event("moveto", &roll), walk.clone()),
    ];
    for hidden in hidden_rolls() {
        games.push((event("moveto", &(hidden.clone() + &roll)), walk.clone()));
        games.extend(["attack", "attacker hits"].map(|name| (event(name, &hidden), fight())));
    }
    games.retain(|(script, commands)| load(&text(script, "", commands)).unwrap().stop.is_none());
    assert_eq!(games.iter().map(|(script, _)| script).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn dice_that_are_not_rolled_in_a_command_leave_its_draws_known() {
    let (roll, walk) = (set("die", "rand=1..100") + &pay("$die"), command("[move]x=1,1;y=1,2;[/move]") + SEED);
    for script in [
        set("d", "value=1") + &set("a", "value=$($d + $unknown.d + round(1.5))"),
        "[message]message=I'd roll 1d6.;[/message]".into(),
        when("[false][/false]", &set("a", "value=$(1d6)")),
        event("never", &set("a", "value=$(1d6)")),
    ] {
        assert_eq!(end(&event("moveto", &(script + &roll)), "", &walk).gold(SideId(1)), Some(20 + 94));
    }
    end(&event("moveto", &hidden_rolls().concat()), "", &fight());
}

#[test]
fn what_only_may_have_run_leaves_its_variables_unknown() {
    let maybe = |actions: &str| format!("[if][lua]code=\"return f()\";[/lua][then]{actions}[/then][/if]");
    assert_eq!(paid(&(set("a", "value=3") + &maybe(&set("a", "value=3")) + &pay("$a"))), 3);
    for script in [
        set("a", "value=3") + &maybe(&set("a", "value=4")) + &pay("$a"),
        maybe("[return][/return]") + &pay("1"),
        format!("[store_side]variable=a;[/store_side]{}", pay("$a.gold")),
        format!("[store_unit]variable=a;[filter][/filter][/store_unit]{}", pay("$a.cost")),
    ] {
        assert!(reason(&event("moveto", &script), &fight()).contains("[gold]"), "{script}");
    }
    let endless = event("moveto", &format!("[while][true][/true][do]{}[/do][/while]", pay("1")));
    assert!(load(&text(&endless, "", &fight())).unwrap().stop.is_some());
}

#[test]
fn an_action_that_is_given_no_variable_writes_its_usual_one() {
    assert_eq!(paid(&format!("[store_starting_location]side=2;[/store_starting_location]{}", pay("$location.y"))), 4);
    for (action, variable) in [
        ("store_map_dimensions", "map_size.width"),
        ("store_unit_defense", "terrain_defense"),
        ("store_unit_defense_on", "terrain_defense"),
        ("unit_worth", "unit_worth"),
        ("unit_worth", "next_cost"),
    ] {
        let test = format!("[variable]name,greater_than={variable},0;[/variable]");
        let script = format!("[{action}][/{action}]{}", when(&test, &pay("1")));
        assert!(reason(&event("moveto", &script), &fight()).contains("[gold]"), "{script}");
    }
}

#[test]
fn a_script_that_grows_without_end_is_given_up() {
    let again = |actions: &str| format!("[repeat]times=1000;[do]{actions}[/do][/repeat]");
    let nest = "[set_variables]name=a;[value][insert_tag]name,variable=a,a;[/insert_tag][/value][/set_variables]";
    let start = "[set_variables]name=a;[value]k=1;[/value][/set_variables]".to_owned() + &set("b", "value=1");
    let script = start + &again(&(set("b", "value=$b$b") + nest)) + &pay("$b");
    assert!(reason(&event("moveto", &script), &fight()).contains("[gold]"));
    assert!(reason(&event("moveto", &again(&again(&again("")))), &fight()).contains("too long"));
}

#[test]
fn a_script_that_sets_the_turn_ends_the_history() {
    let (script, walk) =
        (event("moveto", "[modify_turns]current=5;[/modify_turns]"), command("[move]x=1,1;y=1,2;[/move]"));
    assert!(reason(&script, &walk).contains("[modify_turns]"));
}

#[test]
fn a_script_that_finds_nobody_is_passed_over() {
    let script = "[store_unit]variable,kill=sick,yes;[filter]ability=fever;[/filter][/store_unit]\
        [foreach]array=sick;[do][harm_unit][filter]id=$this_item.id;[/filter][/harm_unit][/do][/foreach]\
        [remove_object]object_id=curse;[/remove_object]\
        [store_unit]variable=shown;[filter]x,y=$x1,$y1;[/filter][/store_unit]\
        [unstore_unit]variable,text=shown,ouch;[/unstore_unit]";
    let lua = "[lua]code=<<on_event(\"side turn\", function();  local found = wesnoth.units.find_on_map { type = \"TYPE\" };\
        \x20 for _, unit in ipairs(found) do;    unit:erase();  end;end)>>;[/lua]";
    let commands = fight() + &next_turn(2);
    end(&(event("attacker hits", script) + &lua.replace("TYPE", "Page")), "", &commands);
    assert!(load(&text(&lua.replace("TYPE", "Warden"), "", &commands)).is_err());
}

#[test]
fn units_are_placed_recalled_moved_and_killed() {
    let pages = "[repeat]times=2;[do][unit]type,side,placement=Page,1,leader;[/unit][/do][/repeat]";
    assert_eq!(hexes(&end(&event("start", pages), "", ""), "Page"), [(1, 2), (2, 1)]);
    let script = "[unit]type,id,x,y=Page,a,recall,recall;[/unit][unit]type,id,x,y=Page,b,3,4;[/unit]\
        [recall]id,x,y=a,2,2;[/recall][kill]id=b;[/kill][teleport]x,y=3,1;[filter]id=a;[/filter][/teleport]";
    let state = end(&event("start", script), "", "");
    assert_eq!((hexes(&state, "Page"), state.village_owner(Hex::new(3, 1))), (vec![(3, 1)], Some(SideId(1))));
    let villages = "[store_starting_location]side,variable=2,home;[/store_starting_location]\
        [capture_village]side=2;[and]x,y,radius=$home.x,$home.y,9;[/and][/capture_village]";
    assert_eq!(end(&event("prestart", villages), "", "").villages(SideId(2)).len(), 1);
}

#[test]
fn a_unit_is_changed_in_place_or_through_a_variable() {
    let leader = |script: &str| end(&event("start", script), "", "").unit_at(Hex::new(1, 1)).unwrap().to_unit();
    let grow = |by| format!("[effect]apply_to,increase_total=hitpoints,{by};[/effect]");
    let modify = format!("[modify_unit][filter]side=1;[/filter][trait]{}{}[/trait][/modify_unit]", grow(-7), grow(9));
    let figures = |script: &str| (leader(script).hp, leader(script).max_hp);
    assert_eq!(figures(&modify), (23, 32));
    assert_eq!(figures(&(modify + "[heal_unit]amount=2;[filter][/filter][/heal_unit]")), (25, 32));
    let through = |change: &str| {
        format!(
            "[store_unit]variable,kill=u,yes;[filter]side=1;[/filter][/store_unit]{change}[unstore_unit]variable=u;[/unstore_unit]"
        )
    };
    let unit = leader(&through(&(set("u.hitpoints", "sub=4") + &set("u.status.slowed", "value=yes"))));
    assert_eq!((unit.hp, unit.is(Status::Slowed), unit.leader), (26, true, true));
    let unknown = through(&set("u.attack[0].damage", "value=9"));
    assert!(reason(&event("moveto", &unknown), &fight()).contains("[unstore_unit]"));
}

#[test]
fn healing_at_the_end_of_a_fight_follows_its_wounds() {
    let script = event("attack end", "[heal_unit]amount,restore_statuses=5,no;[/heal_unit]");
    assert_eq!(end(&script, "", &fight()).unit_at(Hex::new(1, 3)).unwrap().hp, 18 + 5);
}

/// An array of two tags. The first has two tags of its own.
const ARRAY: &str = "[set_variables]name=a;[value]k=1;[b][/b][b][/b][/value][value]k=2;[/value][/set_variables]";

fn when(test: &str, actions: &str) -> String {
    format!("[if]{test}[then]{actions}[/then][/if]")
}

#[test]
fn every_case_that_fits_is_run_and_a_break_leaves_only_its_loop() {
    let cases =
        format!("[case]value=a;{}[/case][case]value=b,a;{}[/case][else]{}[/else]", pay("1"), pay("2"), pay("4"));
    assert_eq!(paid(&format!("{}[switch]variable=v;{cases}[/switch]", set("v", "value=a"))), 3);
    assert_eq!(paid(&format!("{}[switch]variable=v;{cases}[/switch]", set("v", "value=c"))), 4);
    assert_eq!(paid(&format!("[repeat]times=3;[do][break][/break][/do][/repeat]{}", pay("1"))), 1);
}

#[test]
fn a_script_whose_course_is_not_known_ends_the_history() {
    let (one, fire) = (pay("1"), "[fire_event]name=inner;[/fire_event]");
    let each = |array: &str, actions: &str| format!("[foreach]array={array};[do]{actions}[/do][/foreach]");
    let once = |actions: &str| format!("[event]name,id=inner,once;{actions}[/event]{fire}");
    let unknown = "[store_side]variable=u;[/store_side]";
    let branch = format!("[set_variables]name=t;[literal]{one}[/literal][/set_variables]");
    for script in [
        ARRAY.to_owned() + &each("a", &each("this_item.b", &one)),
        format!("{ARRAY}{}{}", each("a", &set("a[1].k", "value=7")), pay("$a[1].k")),
        format!("{}[for]start,end=1,$n;[do]{}{one}[/do][/for]", set("n", "value=5"), set("n", "value=2")),
        format!("[for]start,end={0},{0};[do]{one}[/do][/for]", u64::MAX),
        event("inner", "[return][/return]") + fire + &one,
        event("inner", "[break][/break]") + fire + &one,
        once("") + &once(&one),
        event("inner", &one) + "[fire_event]name,id=inner,another;[/fire_event]",
        set("v", "value=true") + &when("[variable]name,equals=v,yes;[/variable]", &one),
        set("v", "value=true") + &when("[variable]name,equals=v,true;[/variable]", &one),
        format!("{}[switch]variable=v;[case]value=yes;{one}[/case][/switch]", set("v", "value=true")),
        format!("{branch}[if][true][/true][insert_tag]name,variable=then,t;[/insert_tag][/if]"),
        format!("{unknown}[store_unit]variable,kill=v,$u.fog;[filter][/filter][/store_unit]"),
        format!("{unknown}[kill]side,fire_event=2,$u.fog;[/kill]"),
        unknown.to_owned() + &when("[have_unit][filter_adjacent]is_enemy=$u.fog;[/filter_adjacent][/have_unit]", &one),
        unknown.to_owned() + &when("[have_location]terrain=$u.name;[/have_location]", &one),
        unknown.to_owned() + &when("[have_unit]id=$u.name;[/have_unit]", &one),
        "[random_placement]num_items=1;[/random_placement]".to_owned() + &set("die", "rand=1..6") + &pay("$die"),
    ] {
        let commands = command("[move]x=1,1,1;y=1,2,3;[/move]") + SEED;
        let stop = load(&text(&event("moveto", &script), "", &commands)).unwrap().stop;
        assert!(stop.is_some_and(|stop| matches!(stop.reason, Reason::Script { .. })), "{script}");
    }
}

#[test]
fn a_menu_item_that_is_set_twice_does_not_run_twice() {
    let item = |amount| format!("[set_menu_item]id=tip;[command]{}[/command][/set_menu_item]", pay(amount));
    let click = command("[fire_event]raise=menu item tip;[/fire_event]") + &next_turn(2);
    assert_eq!(end(&event("start", &(item("1") + &item("1"))), "", &click).gold(SideId(1)), Some(21));
    assert!(reason(&event("start", &(item("1") + &item("2"))), &click).contains("[gold]"));
}

#[test]
fn a_large_variable_is_not_searched_without_end() {
    let tags = "[value][/value]".repeat(9000);
    let reads = set("n", &format!("value={}", "$a.length|".repeat(1000)));
    let script = format!(
        "[set_variables]name=a;{tags}[/set_variables][repeat]times=1000;[do]{reads}[/do][/repeat]{}",
        pay("$a.length")
    );
    assert!(reason(&event("moveto", &script), &fight()).contains("[gold]"));
}

/// A game whose scripts use each kind of loop, test and variable, for the fuzzer.
pub fn scripted_game() -> String {
    let script = [
        ARRAY,
        &set("n", "value=$($a.length * 2)"),
        &format!("[for]start,end=1,$n;[do]{}[/do][/for]", set("a[$i].k", "add=$i")),
        &format!("[while][variable]name,less_than=n,9;[/variable][do]{}[/do][/while]", set("n", "multiply=2")),
        &format!("[switch]variable=n;[case]value=16;{}[/case][else][return][/return][/else][/switch]", pay("$n")),
        "[store_locations]variable,x,y,radius=near,$x1,$y1,1;[/store_locations]",
        "[foreach]array=near;[do][unit]type,side,x,y=Page,1,$this_item.x,$this_item.y;[/unit][/do][/foreach]",
        &when(
            "[have_unit]count=1-9;[filter_adjacent]is_enemy=no;[/filter_adjacent][/have_unit]",
            &set("r", "rand=1..6,8"),
        ),
        "[repeat]times=2;[do][fire_event]name=inner;[/fire_event][/do][/repeat][clear_variable]name=a[0],near;[/clear_variable]",
        "[move_unit]x,y,to_x,to_y=$x1,$y1,3,4;[/move_unit][kill]type,x=Page,2;[/kill]",
    ];
    let inner = "first_time_only=no;[modify_unit]moves=1;[filter]side=2;[/filter][/modify_unit]\
        [heal_unit]amount=1;[filter]side=2;[/filter][/heal_unit]";
    let events = event("moveto", &script.concat()) + &event("inner", inner);
    text(&events, "", &(command("[move]x=1,1;y=1,2;[/move]") + SEED + &next_turn(2)))
}
