//! Fights under rules that are easy to get wrong. Each rule was measured in the game.

use warcouncil_tactics::{Fight, FightRequest, Hex, Position, SideId, Sight, View};
use warcouncil_wesnoth::load_bytes;

use crate::options;

pub const NORTH: Hex = Hex::new(1, 2);
pub const SOUTH: Hex = Hex::new(1, 3);

/// Two sides on a strip of grass, where a strike hits 60% of the time. `;` stands for a line break.
pub fn strip(header: &str, snapshot: &str, sides: [&str; 2]) -> View {
    let (map, [first, second]) = ("Gg,Gg,Gg;".repeat(8), sides);
    let text = format!(
        "version=1.18.5;{header};[snapshot]turn_at=3;map_data=\"{map}\";{snapshot};\
         [side]{first};[/side][side]{second};[/side][/snapshot]"
    );
    let game = load_bytes("duel".as_ref(), text.replace(';', "\n").as_bytes(), &options()).unwrap();
    Position::new(game.setup).unwrap().view(SideId(1), Sight::All).unwrap()
}

/// A neutral unit with 100 hit points and a 20×2 blade. `blow` is more WML for that weapon, and `more` for the unit.
pub fn unit(y: i32, blow: &str, more: &str) -> String {
    format!(
        "[unit]type,x,y,max_hitpoints=Page,1,{y},100;{more};\
         [attack]name,range,type,damage,number=blow,melee,blade,20,2;{blow};[/attack][/unit]"
    )
}

pub fn specials(rules: &str) -> String {
    format!("[specials]{rules}[/specials]")
}

pub fn abilities(rules: &str) -> String {
    format!("[abilities]{rules}[/abilities]")
}

pub fn request() -> FightRequest {
    let mut request = FightRequest::new(NORTH, SOUTH);
    request.weapon = Some(0);
    request
}

pub fn fight(attackers: &str, defenders: &str) -> Fight {
    let fight = strip("", "", [attackers, defenders]).fight(&request()).unwrap();
    assert_eq!(fight.warnings, []);
    fight
}

fn with_specials(rules: &str) -> Fight {
    fight(&unit(2, &specials(rules), ""), &unit(3, "", ""))
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn damage_is_modified_step_by_step_as_in_the_game() {
    for (rules, damage) in [
        ("[damage]multiply=1.15;[/damage]", 22),
        ("[damage]value,multiply=100,0.58;[/damage]", 56),
        ("[damage]add,sub=5,2;[/damage]", 18),
        ("[damage]id,sub=a,1;[/damage][damage]id,sub=a,3;[/damage]", 17),
        ("[damage]id,sub=a,1;[/damage][damage]id,sub=b,3;[/damage]", 16),
        ("[damage]sub=20;[/damage]", 0),
        ("[damage]sub=25;[/damage]", 1),
        ("[damage]add,active_on=3,both;[/damage]", 20),
    ] {
        assert_eq!(with_specials(rules).attacker.damage, damage, "{rules}");
    }
}

#[test]
fn strikes_below_zero_fall_back_to_the_weapons_own() {
    let strikes = [2, 3].map(|sub| with_specials(&format!("[attacks]sub={sub};[/attacks]")).attacker.strikes);
    assert_eq!(strikes, [0, 2]);
}

#[test]
fn cumulative_rounds_strikes_and_ceilings_add_up() {
    let twice = |tag: &str, keys: &str| format!("[{tag}]id=a;{keys};[/{tag}][{tag}]id=b;{keys};[/{tag}]");
    let berserk = |keys| {
        let gentle = format!("[damage]value,apply_to=1,both;[/damage]{}", twice("berserk", keys));
        with_specials(&gentle).defender.hp.mean()
    };
    assert_close(berserk("value=2"), 100.0 - 2.0 * 1.2);
    assert_close(berserk("value,cumulative=2,yes"), 100.0 - 4.0 * 1.2);
    assert_eq!(with_specials(&twice("swarm", "swarm_attacks_max,cumulative=3,yes")).attacker.strikes, 6);
    let warded = |keys| fight(&unit(2, "", ""), &unit(3, "", &abilities(&twice("resistance", keys)))).attacker.damage;
    assert_eq!([warded("add,max_value=30,30"), warded("add,max_value,cumulative=30,30,yes")], [14, 8]);
}

#[test]
fn a_weapon_is_disabled_by_its_own_special_or_its_range() {
    let reply = |blow: &str, more: &str| fight(&unit(2, "", ""), &unit(3, blow, more)).defender.weapon;
    assert_eq!(reply(&specials("[disable][/disable]"), ""), None);
    assert_eq!(reply("", &abilities("[disable]id=off;[/disable]")), Some(0));
    assert_eq!(
        ["max_range=0", "min_range,max_range=2,3", "max_range=3"].map(|it| reply(it, "")),
        [None, None, Some(0)]
    );
}

#[test]
fn light_comes_from_the_units_that_the_ability_affects() {
    let damage = |own: &str, behind: &str| {
        let light = |keys: &str| abilities(&format!("[illuminates]value,max_value=25,25;{keys};[/illuminates]"));
        let own = unit(2, "", &format!("alignment=lawful;{}", light(own)));
        fight(&(own + &unit(1, "", &light(behind))), &unit(3, "", "alignment=lawful"))
    };
    let (dark, taught) = ("affect_self=no", "affect_self=no;[affect_adjacent][/affect_adjacent]");
    let both = |fight: Fight| [fight.attacker.damage, fight.defender.damage];
    assert_eq!([damage(dark, dark), damage(dark, ""), damage(dark, taught)].map(both), [[20, 20], [25, 20], [25, 25]]);
}

#[test]
fn an_id_can_stand_for_a_tag() {
    assert_close(with_specials("[damage]id=slow;[/damage]").defender.slowed, 0.84);
    let leader = unit(2, "", &abilities("[leadership]id=poison;[/leadership]"));
    assert_close(fight(&leader, &unit(3, "", "")).defender.poisoned, 0.84);
}

#[test]
fn a_filter_on_the_weapon_is_a_test_of_its_own() {
    let matches = |filter: &str, reply: &str| {
        let bonus = specials(&format!("[damage]add=5;[filter_opponent]{filter};[/filter_opponent][/damage]"));
        fight(&unit(2, &bonus, ""), &unit(3, reply, "")).attacker.damage == 25
    };
    let weapon = |keys: &str| format!("[filter_weapon]{keys};[/filter_weapon]");
    let (ranged, venom) = (weapon("range=ranged"), specials("[poison]id=venom;[/poison]"));
    assert!(matches(&weapon("special=poison"), &venom) && !matches(&weapon("special_id=poison"), &venom));
    assert!(matches(&weapon("type=fire"), &specials("[damage_type]alternative_type=fire;[/damage_type]")));
    assert!(!matches(&weapon("[not]range=melee;[/not]"), "range=ranged"));
    assert!(!matches(&format!("[not]{ranged}[/not]"), "") && matches(&format!("level=9;[or]{ranged}[/or]"), ""));
    assert!(!matches(&format!("{ranged}[or]level=0;[/or]"), ""));
    assert!(!matches("race=\"\"", "") && !matches("alignment=neutral,lawful", "") && matches("alignment=neutral", ""));
}

#[test]
fn the_commonest_damage_type_counts_and_then_the_first_in_the_alphabet() {
    for key in ["replacement_type", "alternative_type"] {
        let damage = |names: &[&str]| {
            let rules: String = names.iter().map(|name| format!("[damage_type]{key}={name};[/damage_type]")).collect();
            with_specials(&rules).attacker.damage
        };
        assert_eq!([damage(&["pierce", "fire"]), damage(&["fire", "cold"])], [24, 20]);
        assert_eq!(damage(&["fire", "cold", "fire"]), 24);
    }
}

#[test]
fn a_ward_goes_by_the_weapons_own_damage_type() {
    let burning = unit(2, &specials("[damage_type]replacement_type=fire;[/damage_type]"), "");
    let damage = |kind: &str| {
        let ward = abilities(&format!("[resistance]add,apply_to=50,{kind};[/resistance]"));
        fight(&burning, &unit(3, "", &ward)).attacker.damage
    };
    assert_eq!([damage("fire"), damage("blade")], [24, 14]);
}

#[test]
fn poison_is_worth_nothing_to_a_defender_whose_first_hit_kills() {
    let poisons = specials("[poison][/poison]");
    let second = format!("[/attack][attack]name,range,type,damage,number=sting,melee,blade,20,2;{poisons}");
    assert_eq!(fight(&unit(2, "", "hitpoints=1"), &unit(3, &second, "")).defender.weapon, Some(0));
    assert_eq!(fight(&unit(2, "", ""), &unit(3, &second, "")).defender.weapon, Some(1));
}

#[test]
fn a_level_effect_applies_once_even_per_level() {
    let effects = "[effect]apply_to,increase,times=level,2,per level;[/effect]";
    let view = strip("", "", [&unit(2, "", &format!("[modifications][object]{effects}[/object][/modifications]")), ""]);
    assert_eq!(view.unit_at(NORTH).unwrap().level, 2);
}

#[test]
fn abilities_without_an_id_are_never_taken_for_each_other() {
    let effect =
        |tag: &str| format!("[effect]apply_to=new_ability;{}[/effect]", abilities(&format!("[{tag}]add=10;[/{tag}]")));
    let object =
        format!("[modifications][object]{}{}[/object][/modifications]", effect("damage"), effect("leadership"));
    assert_eq!(fight(&unit(2, "", &object), &unit(3, "", "")).attacker.damage, 33);
}

#[test]
fn a_filter_sees_the_race_that_the_unit_states() {
    let bonus = specials("[damage]add=5;[filter_self]race=spirit;[/filter_self][/damage]");
    let damage = |keys| fight(&unit(2, &bonus, keys), &unit(3, "", "")).attacker.damage;
    assert_eq!([damage("type=High Warden"), damage("type,race=High Warden,elf")], [25, 20]);
}

#[test]
fn the_value_of_a_leadership_escapes_its_filter_on_the_base() {
    let leads = abilities("[leadership]value,add=50,25;[filter_base_value]equals=7;[/filter_base_value][/leadership]");
    assert_eq!(fight(&unit(2, "", &leads), &unit(3, "", "")).attacker.damage, 30);
}

#[test]
fn a_leadership_without_a_value_has_one_of_zero() {
    let bonus = |rules: &[&str]| {
        let rules: String = rules.iter().map(|keys| format!("[leadership]{keys};[/leadership]")).collect();
        fight(&unit(2, "", &abilities(&rules)), &unit(3, "", "")).attacker.steps.leadership
    };
    assert_eq!(bonus(&["value=50", "value,cumulative=-20,yes"]), 30);
    assert_eq!(bonus(&["value=50", "value,cumulative=-20,yes", "sub=10"]), 0);
    assert_eq!(bonus(&["value=-50", "value,cumulative=20,yes", "add=7"]), -3);
}

#[test]
fn the_game_predicts_single_strikes_truly_if_a_fighter_is_slowed() {
    let hurt = |status: &str| {
        let ours = unit(2, "number=1", "max_experience=4");
        let theirs = unit(3, "number=1", &format!("hitpoints=5;[status]slowed={status};[/status]"));
        let mut request = request();
        request.as_game = true;
        1.0 - strip("", "", [&ours, &theirs]).fight(&request).unwrap().attacker.hp.chance_of(100)
    };
    assert_close(hurt("no"), 0.4 * 0.6 * 0.4);
    assert_close(hurt("yes"), 0.4 * 0.6);
}

#[test]
fn rules_whose_meaning_is_in_doubt_have_a_warning() {
    for rule in [
        "[damage]add=5;[filter_opponent][filter_location][filter]formula=level < other.level;[/filter][/filter_location]\
         [/filter_opponent][/damage]",
        "[heals]value=-8;[filter_base_value]less_than=0;[/filter_base_value][/heals]",
        "[illuminates]value,min_value=40,-25;[affect_adjacent][/affect_adjacent][/illuminates]",
    ] {
        assert_eq!(strip("", "", [&unit(2, "", &abilities(rule)), ""]).warnings().len(), 1, "{rule}");
    }
}

#[test]
fn an_effect_that_picks_weapons_by_a_type_that_a_special_changes_has_a_warning() {
    let chill = "[effect]apply_to=attack;[set_specials][damage_type]replacement_type=cold;[/damage_type][/set_specials]\
        [/effect][effect]apply_to,type=remove_attacks,blade;[/effect]";
    let ours = unit(2, "", &format!("[modifications][object]{chill}[/object][/modifications]"));
    assert_eq!(strip("", "", [&ours, ""]).warnings()[0].note.detail, "type=blade");
}

#[test]
fn a_hit_of_no_damage_still_heals() {
    let leech = format!("damage=0;{}", specials("[heal_on_hit]value=5;[/heal_on_hit]"));
    assert_close(fight(&unit(2, &leech, "hitpoints=50"), &unit(3, "number=0", "")).attacker.hp.mean(), 56.0);
}

#[test]
fn the_versions_take_weapons_and_abilities_in_opposite_orders() {
    let ours = unit(2, &specials("[damage]id,add=a,5;[/damage]"), &abilities("[damage]id,sub=a,2;[/damage]"));
    let damage = |version| strip(version, "", [&ours, &unit(3, "", "")]).fight(&request()).unwrap().attacker.damage;
    assert_eq!([damage("version=1.16.9"), damage("version=1.18.5")], [25, 18]);
}

#[test]
fn a_backstab_key_that_overwrites_warns_in_1_16_alone() {
    let warns = |version, more: &str| {
        let ours = unit(2, &specials(&format!("[damage]multiply,backstab=2,yes;{more};[/damage]")), "");
        !strip(version, "", [&ours, &unit(3, "", "")]).fight(&request()).unwrap().warnings.is_empty()
    };
    for (more, in_1_16) in [("", false), ("overwrite_specials=none", false), ("overwrite_specials=one_side", true)] {
        assert_eq!([warns("version=1.16.9", more), warns("version=1.18.5", more)], [in_1_16, false], "{more}");
    }
}

#[test]
fn an_effects_filter_sees_later_traits() {
    let effect = "[effect]apply_to,set=level,3;[filter]trait=late;[/filter][/effect]";
    let ours = unit(2, "", &format!("[modifications][object]{effect}[/object][trait]id=late;[/trait][/modifications]"));
    assert_eq!(strip("", "", [&ours, ""]).unit_at(NORTH).unwrap().level, 3);
}

#[test]
fn biased_dice_land_the_expected_number_of_hits() {
    let view = strip("random_mode=biased", "", [&unit(2, "number=3", ""), &unit(3, "", "hitpoints=60")]);
    let fight = view.fight(&request()).unwrap();
    assert_eq!(fight.defender.hp.outcomes().len(), 2);
    assert_close(fight.defender.hp.chance_of(20), 0.8);
    assert_close(fight.defender.hp.chance_of(40), 0.2);
    assert_eq!(view.kill(SOUTH, &Default::default()).unwrap().chance, 0.0);

    let mut request = request();
    request.as_game = true;
    assert!(fight.game_differs);
    assert_close(view.fight(&request).unwrap().defender.hp.death(), 0.216);
}

#[test]
fn a_filter_sees_a_required_trait_that_the_save_omits() {
    let rule = "[damage]add=5;[filter_opponent][filter_wml][modifications][trait]id,availability=bodiless,musthave;\
        [/trait][/modifications][/filter_wml][/filter_opponent][/damage]";
    let damage = |more| fight(&unit(2, &specials(rule), ""), &unit(3, "", more)).attacker.steps.after_specials;
    assert_eq!(["", "type=High Warden"].map(damage), [20, 25]);
}

#[test]
fn three_immunities_make_a_unit_not_living() {
    let rule = specials("[damage]add=5;[filter_opponent]status=not_living;[/filter_opponent][/damage]");
    let damage = |last| {
        let status = format!("[status]undrainable,unpoisonable,unplagueable=yes,yes,{last};[/status]");
        fight(&unit(2, &rule, ""), &unit(3, "", &status)).attacker.damage
    };
    assert_eq!(["no", "yes"].map(damage), [20, 25]);
}

#[test]
fn a_light_that_tests_its_base_has_a_warning() {
    let light =
        "[illuminates]value,max_value=25,25;[filter_base_value]greater_than=60;[/filter_base_value][/illuminates]";
    let view = strip("", "", [&unit(2, "", &abilities(light)), &unit(3, "", "")]);
    let warnings = format!("{:?}", view.fight(&request()).unwrap().warnings);
    assert!(warnings.contains("[filter_base_value]"), "{warnings}");
}

#[test]
fn the_neighbours_that_a_taught_special_asks_for_must_be_around_its_pupil_too() {
    let damage = |adjacent: &str| {
        let rule = format!(
            "[damage]add,affect_enemies,affect_self=3,yes,no;[affect_adjacent][/affect_adjacent]\
             [filter_adjacent]adjacent,count={adjacent},1;[/filter_adjacent][/damage]"
        );
        let behind = unit(1, "", "");
        let alone = fight(&unit(2, "", ""), &unit(3, "", &abilities(&rule)));
        let backed = fight(&(behind + &unit(2, "", "")), &unit(3, "", &abilities(&rule)));
        [alone, backed].map(|fight| fight.attacker.damage)
    };
    assert_eq!((damage("n"), damage("s")), ([20, 23], [20, 20]));
}
