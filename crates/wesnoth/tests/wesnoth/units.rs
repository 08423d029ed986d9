//! Units: types, effects and advancements.

use warcouncil_tactics::{Alignment, Hex, Note, Position, SideId, Sight, Status, Topic, Unit};
use warcouncil_wesnoth::{Error, Recruit};

use crate::{affected, core, open, warden};

fn weapons(unit: &Unit) -> Vec<(&str, i32, i32)> {
    unit.weapons.iter().map(|weapon| (&*weapon.name, weapon.damage, weapon.strikes)).collect()
}

#[test]
fn a_unit_saved_as_differences_takes_the_rest_from_its_type() {
    let unit = warden("");
    assert_eq!((unit.hp, unit.max_hp, unit.moves, unit.max_moves, unit.max_experience), (17, 30, 2, 5, 28));
    assert_eq!(weapons(&unit), [("axe", 6, 3), ("sling", 4, 2)]);
    assert_eq!((unit.alignment, &*unit.image), (Alignment::Lawful, "units/warden.png"));
    assert!(unit.is(Status::Poisoned) && unit.zone_of_control);
}

#[test]
fn what_the_save_states_already_includes_the_effects() {
    let unit = warden(
        "max_hitpoints=44;[attack]name,damage,number=pike,9,1;[/attack][resistance]fire=10;[/resistance]\
         [modifications][object][effect]apply_to,increase_total=hitpoints,5;[/effect][/object][/modifications]",
    );
    assert_eq!((unit.max_hp, weapons(&unit)), (44, vec![("pike", 9, 1)]));
    assert_eq!(unit.damage_taken, [("blade".into(), 100), ("fire".into(), 10)]);
}

#[test]
fn genders_variations_and_base_units_are_merged() {
    let rider = warden("gender,variation=female,mounted");
    assert_eq!((rider.max_hp, weapons(&rider)), (28, vec![("axe", 7, 3), ("sling", 4, 2)]));
    assert_ne!(rider.footing, warden("").footing);
    assert_eq!(weapons(&warden("variation=statue")), []);
    let high = warden("type=High Warden");
    assert_eq!((high.max_hp, high.weapons.len()), (50, 2));
    assert!(high.is(Status::Unpoisonable));
}

#[test]
fn percentages_round_halves_away_from_zero() {
    assert_eq!(weapons(&affected("apply_to,increase_damage=attack,25%"))[0].1, 8);
    assert_eq!(weapons(&affected("apply_to,increase_damage=attack,-25%"))[0].1, 4);
    assert_eq!(affected("apply_to,increase=movement,-200%").max_moves, 1);
}

#[test]
fn effects_choose_their_weapons_and_their_units() {
    assert_eq!(
        weapons(&affected("apply_to,set_attacks=attack,5;[not]range=melee;[/not]")),
        [("axe", 6, 3), ("sling", 4, 5)]
    );
    assert_eq!(weapons(&affected("apply_to,name=remove_attacks,axe")), [("sling", 4, 2)]);
    let gain =
        |filter: &str| affected(&format!("apply_to,increase_total=hitpoints,1;[filter]{filter};[/filter]")).max_hp - 30;
    assert_eq!((gain("type=Warden,Page"), gain("level=2-3")), (1, 0));
}

#[test]
fn a_defence_cap_stays_a_cap_when_it_is_improved() {
    let unit = warden(
        "variation=mounted;[modifications][object][effect]apply_to=defense;[defense]forest,hills=-5,-30;[/defense]\
         [/effect][/object][/modifications]",
    );
    assert_eq!((unit.footing[1].defence, unit.footing[2].defence), (70, 35));
}

#[test]
fn an_effect_that_a_script_defines_is_noted() {
    assert_eq!(affected("apply_to=glory").notes, [Note::new(Topic::Anything, "charm", "apply_to=glory")]);
    assert_eq!(affected("apply_to=halo").notes, []);
}

#[test]
fn an_object_that_runs_out_is_noted() {
    let notes = |keys: &str| warden(&format!("[modifications][object]{keys};[/effect][/object][/modifications]")).notes;
    let stun = Note::new(Topic::LaterTurns, "object", "duration=turn end");
    assert_eq!(notes("duration=turn end;[effect]apply_to,value=zoc,no"), [stun]);
    assert_eq!(notes("duration=turn end;[effect]apply_to=halo"), []);
    assert_eq!(notes("duration=scenario;[effect]apply_to,value=zoc,no"), []);
}

#[test]
fn a_unit_of_level_0_stops_enemies_only_if_it_is_given_a_zone_of_control() {
    let moves_left = |page: &str| {
        let game = open(&[("x,y,canrecruit=4,2,yes", page), ("#UNIT", "moves=5")]).unwrap();
        let view = Position::new(game.setup).unwrap().view(SideId(1), Sight::All).unwrap();
        let reach = view.reach(Hex::new(1, 1), warcouncil_tactics::Moves::Left).unwrap();
        reach.hexes.iter().find(|step| step.at == Hex::new(2, 1)).unwrap().moves_left
    };
    assert_eq!(moves_left("x,y=3,1"), 3);
    assert_eq!(
        moves_left("x,y=3,1;[modifications][object][effect]apply_to,value=zoc,yes;[/effect][/object][/modifications]"),
        0
    );
}

#[test]
fn advancements_keep_traits_and_run_out() {
    let hit_points = |more: &str| warden(more).advancements.iter().map(|form| form.max_hp).collect::<Vec<_>>();
    let taken = "[advancement]id=hardened;[/advancement]";
    let per_level = "[trait][effect]apply_to,times,increase_total=hitpoints,per level,2;[/effect][/trait]";
    assert_eq!(hit_points(&format!("[modifications]{per_level}[/modifications]")), [54]);
    assert_eq!(hit_points(&format!("type=High Warden;[modifications]{taken}[/modifications]")), [53]);
    assert_eq!(hit_points(&format!("type=High Warden;[modifications]{taken}{taken}[/modifications]")), [0; 0]);
    assert_eq!(hit_points("type=Page"), [0; 0]);
}

#[test]
fn a_campaign_can_change_a_type() {
    let change = "[modify_unit_type]type,set_experience,add_advancement=Page,10,Warden;[/modify_unit_type]";
    let page = open(&[("#SNAPSHOT", change)]).unwrap().setup.units.remove(1);
    assert_eq!((page.max_experience, &*page.advancements[0].type_id), (7, "Warden"));
}

#[test]
fn a_recruit_is_whole_and_a_slip_gets_a_suggestion() {
    let (data, board) = (core(), open(&[]).unwrap().setup.board);
    let recruit = |type_id: &str, trait_id: &str| {
        let mut recruit = Recruit::new(type_id);
        recruit.traits.push(trait_id.into());
        data.unit(&recruit, SideId(1), Hex::new(1, 1), &board)
    };
    let unit = recruit("Warden", "burly").unwrap();
    assert_eq!((unit.hp, unit.moves, unit.weapons[0].damage, &*unit.traits[0]), (32, 5, 7, "burly"));
    assert!(
        matches!(recruit("wardn", "burly"), Err(Error::UnknownUnitType { closest: Some(name), .. }) if name == "Warden")
    );
    assert!(
        matches!(recruit("Warden", "burley"), Err(Error::UnknownOption { closest: Some(name), .. }) if name == "burly")
    );
}

#[test]
fn a_variation_with_an_id_of_its_own_is_found_through_its_parent() {
    let unit = warden("type,parent_type,variation=Stone Warden,Warden,statue");
    assert_eq!((&*unit.type_id, unit.max_hp), ("Stone Warden", 9));
}

#[test]
fn a_gender_inside_a_variation_is_dropped() {
    assert_eq!(warden("gender,variation=female,mounted").weapons[0].damage, 7);
}
