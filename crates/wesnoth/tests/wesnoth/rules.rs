//! Specials and abilities, from their tags and filters.

use warcouncil_tactics::{
    Ability, AbilityKind, Condition, Direction, Note, Special, SpecialKind, TerrainId, Topic, Weapon,
};

use crate::{affected, open, warden};

fn weapon(special: &str) -> Weapon {
    affected(&format!("apply_to=attack;[set_specials]{special}[/set_specials]")).weapons.remove(0)
}

fn ability(rule: &str) -> Ability {
    let mut unit = warden(&format!("[abilities]{rule}[/abilities]"));
    assert_eq!(unit.notes, []);
    unit.abilities.remove(0)
}

fn own_note(topic: Topic, rule: &str, detail: &str) -> Note {
    let mut note = Note::new(topic, rule, detail);
    note.affects_neighbours = false;
    note
}

fn condition(filter: &str) -> Condition {
    ability(&format!("[hides][filter]{filter};[/filter][/hides]")).condition
}

#[test]
fn a_special_is_what_its_tag_says_whatever_its_name() {
    let flanked =
        "enemy_of(self, behind) and not behind.petrified where behind = unit_at(direction_from(loc, other.facing))";
    let backstab = format!("multiply,active_on=2,offense;[filter_opponent]formula=\"{flanked}\";[/filter_opponent]");
    for (name, tag, keys) in [
        ("backstab", "damage", &*backstab),
        ("charge", "damage", "multiply,apply_to,active_on=2,both,offense"),
        ("marksman", "chance_to_hit", "value,cumulative,active_on=60,yes,offense"),
        ("deflect", "chance_to_hit", "add,apply_to,active_on=-10,opponent,defense"),
        ("berserk", "berserk", "value=30"),
        ("drain", "drains", ""),
        ("swarm", "swarm", ""),
        ("petrify", "petrifies", ""),
    ] {
        let mut expected = Special::standard(name).unwrap();
        (expected.id, expected.name) = ("other".into(), "other".into());
        expected.tags = vec![format!("[{tag}]")];
        assert_eq!(weapon(&format!("[{tag}]id=other;{keys};[/{tag}]")).specials, [expected]);
    }
}

#[test]
fn an_ability_is_what_its_tag_says() {
    let below = "[affect_adjacent][filter]formula=\"other.level > self.level\";[/filter][/affect_adjacent]";
    let leadership = format!("value,affect_self=\"((level - other.level) * 25)\",no;{below}");
    let range = "[filter_base_value]greater_than,less_than=0,50;[/filter_base_value]";
    let steadfast = format!("multiply,max_value,active_on=2,50,defense;{range}");
    for (name, tag, keys) in [
        ("leadership", "leadership", &*leadership),
        ("steadfast", "resistance", &*steadfast),
        ("illuminates", "illuminates", "value,max_value=25,25"),
        ("regenerates", "regenerate", "value,poison=8,cured"),
        (
            "heals+4",
            "heals",
            "value,poison,affect_self,affect_allies=4,slowed,no,yes;[affect_adjacent][/affect_adjacent]",
        ),
        ("nightstalk", "hides", "[filter][filter_location]time_of_day=chaotic;[/filter_location][/filter]"),
    ] {
        assert_eq!(ability(&format!("[{tag}]id=\"{name}\";{keys};[/{tag}]")), Ability::standard(name).unwrap());
    }
}

#[test]
fn a_cumulative_leadership_stacks_from_1_18() {
    let stacks = |version: &str| {
        let leader = "[abilities][leadership]value,cumulative=10,yes;[/leadership][/abilities]";
        let units = open(&[("version=\"1.18.5\"", version), ("#UNIT", leader)]).unwrap().setup.units;
        let mut abilities = units.iter().flat_map(|unit| &unit.abilities);
        abilities.any(|ability| matches!(&ability.kind, AbilityKind::Leadership(modifier) if modifier.stacks))
    };
    assert_eq!([stacks("version=1.16.9"), stacks("version=1.18.5")], [false, true]);
}

#[test]
fn an_auras_directions_point_at_its_owner() {
    let aura = ability("[skirmisher][affect_adjacent]adjacent=n,se;[/affect_adjacent][/skirmisher]").auras.remove(0);
    assert_eq!(aura.directions, [Direction::South, Direction::NorthWest]);
}

#[test]
fn terrain_lists_have_wildcards_and_negation() {
    let on = |list: &str| condition(&format!("[filter_location]terrain={list};[/filter_location]"));
    let ids = |ids: &[u16]| Condition::OnTerrain(ids.iter().copied().map(TerrainId).collect());
    assert_eq!(on("*^F*"), ids(&[2, 3, 4]));
    assert_eq!(on("H*"), ids(&[1]));
    assert_eq!(on("H*^*,Ql"), ids(&[1, 2, 6]));
    assert_eq!(on("!,*^F*,G*^*"), ids(&[0, 1, 6]));
    assert_eq!(on("!,Hh^Fp,!,*^F*"), ids(&[3, 4]));
}

#[test]
fn formulas_on_hit_points_become_ranges() {
    assert_eq!(condition("formula=\"self.hitpoints > 50\""), Condition::HitPoints(51..=i32::MAX));
    assert_eq!(condition("formula=\"max_hitpoints / 2 >= hitpoints\""), Condition::HitPoints(i32::MIN..=15));
    assert_eq!(condition("formula=\"if(self.moves = self.max_moves, 1, 0)\""), Condition::Unmoved);
}

#[test]
fn what_cannot_be_evaluated_does_nothing_and_is_noted() {
    for (keys, detail) in [
        ("add=\"(defender.hitpoints / 2)\"", "add=(defender.hitpoints / 2)"),
        ("add=2*3", "add=2*3"),
        ("[filter_self]lua_function=lucky;[/filter_self]", "lua_function=lucky"),
        ("[filter_opponent]side=$foe;[/filter_opponent]", "side=$foe"),
        ("[filter_self][filter_location]radius,time_of_day=2,lawful;[/filter_location][/filter_self]", "radius=2"),
        ("[filter_self][filter_vision][/filter_vision][/filter_self]", "[filter_vision]"),
    ] {
        let weapon = weapon(&format!("[damage]name=rage;{keys};[/damage]"));
        assert_eq!(
            (&weapon.specials[0].kind, weapon.notes),
            (&SpecialKind::Label, vec![own_note(Topic::Combat, "rage", detail)])
        );
    }
    let unit = warden("[abilities][teleport]id=gate;[tunnel][source]x=1;[/source][/tunnel][/teleport][/abilities]");
    assert_eq!(
        (&unit.abilities[0].kind, unit.notes),
        (&AbilityKind::Label, vec![own_note(Topic::Movement, "gate", "[tunnel]")])
    );
}

#[test]
fn a_tree_of_types_holds_all_that_they_become() {
    let Condition::Tagged(tags) = condition("type_adv_tree=Warden") else { panic!() };
    assert_eq!(tags, ["type:High Warden", "type:Warden"]);
}
