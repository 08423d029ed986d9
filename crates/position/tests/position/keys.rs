//! Each key means what the manual says.

use warcouncil_position::{EXAMPLE, Options, read};
use warcouncil_tactics::{Ability, Cover, FightRequest, Footing, Hex, Sharing, SideId, Sight, Special, Status, Unit};

use crate::{FIELD, setup};

/// A guard with more keys, followed by any definitions.
fn guard(rest: &str) -> Unit {
    setup(&format!("{FIELD}\n[[unit]]\ntype = 'Guard'\nside = 1\nat = [2, 1]\n{rest}")).units.remove(0)
}

#[test]
fn a_unit_is_its_type_with_its_own_keys_on_top() {
    let unit =
        guard("max_hp = 40\nmoves = 1\nlevel = 0\nstatus = 'slowed'\nresistance = { fire = -50 }\ncost.forest = 1");
    assert_eq!((unit.at, unit.hp, unit.max_hp, unit.moves, unit.max_moves), (Hex::new(2, 1), 40, 40, 1, 4));
    assert!(unit.is(Status::Slowed) && !unit.zone_of_control);
    assert_eq!(unit.damage_taken, [("fire".to_owned(), 150)]);
    assert_eq!(unit.footing[..], [Footing::new(1, 40), Footing::new(1, 50), Footing::new(1, 0)]);
}

#[test]
fn types_may_advance_to_each_other_in_a_circle() {
    let unit = guard(
        "advances_to = 'Captain'\n[type.Captain]\nlike = 'Guard'\nmax_hp = 50\nadvances_to = ['Guard', 'Captain']",
    );
    let [captain] = &unit.advancements[..] else { panic!("one advancement") };
    assert_eq!((captain.type_id.as_str(), captain.hp, captain.max_moves), ("Captain", 50, 4));
}

#[test]
fn the_usual_specials_can_be_written_out() {
    let definitions = [
        ("backstab", "kind = 'damage'\nmultiply = 2\nactive_on = 'offence'\nwhen.opponent.flanked = true"),
        ("berserk", "kind = 'berserk'"),
        ("charge", "kind = 'damage'\nmultiply = 2.0\nactive_on = 'offence'\napplies_to = 'both'"),
        ("deflect", "kind = 'chance_to_hit'\nadd = -10\nactive_on = 'defence'\napplies_to = 'opponent'"),
        ("drain", "kind = 'drain'"),
        ("marksman", "kind = 'chance_to_hit'\nset = 60\ncumulative = true\nactive_on = 'offence'"),
        ("swarm", "kind = 'swarm'"),
    ];
    for (name, keys) in definitions {
        let weapon = format!("weapons = {{ name = 'w', damage = 1, strikes = 1, specials = '{name}' }}");
        let unit = guard(&format!("{weapon}\n[special.{name}]\n{keys}"));
        assert_eq!(unit.weapons[0].specials, [Special::standard(name).unwrap()]);
    }
}

#[test]
fn the_usual_abilities_can_be_written_out() {
    let definitions = [
        ("cures", "kind = 'heals'\namount = 8\npoison = 'cures'\naura.allies = true"),
        ("illuminates", "kind = 'illuminates'"),
        ("leadership", "kind = 'leadership'\nset = 25\nper_level = true\naura.when.lower_level = true"),
        ("nightstalk", "kind = 'hides'\nwhen.lawful_bonus.max = -1"),
        (
            "steadfast",
            "kind = 'resistance'\nmultiply = 2\nbase = { min = 1, max = 49 }\nmax = 50\nactive_on = 'defence'",
        ),
    ];
    for (name, keys) in definitions {
        let unit = guard(&format!("abilities = '{name}'\n[ability.{name}]\n{keys}"));
        assert_eq!(unit.abilities, [Ability::standard(name).unwrap()]);
    }
}

#[test]
fn sides_and_times_are_read() {
    let sides = "[[side]]\nfog = true\nvillages = [[3, 1]]\nshares = 'nothing'\n\
        [[side]]\nteam = 'a'\nshroud.except = [{ from = [2, 2], to = [1, 2] }]";
    let time = "[time]\nnow = 'dusk'\n[[time_area]]\nhexes = [[1, 1]]\nnow = 2";
    let setup = setup(&format!("to_move = 2\n{FIELD}\n{sides}\n{time}"));
    let [first, second] = &setup.sides[..] else { panic!("two sides") };
    assert_eq!(
        (&first.fog, first.sharing, &first.villages[..]),
        (&Cover::BeyondVision, Sharing::Nothing, &[Hex::new(3, 1)][..])
    );
    assert_eq!(second.shroud, Cover::Except(vec![Hex::new(1, 2), Hex::new(2, 2)]));
    assert_eq!((setup.to_move, setup.schedule.after(1).unwrap().lawful_bonus), (SideId(2), -25));
    assert_eq!(setup.time_areas[0].schedule.after(0).unwrap().name, "morning");
}

#[test]
fn translations_stand_beside_the_position() {
    let file = read(EXAMPLE, &Options::default()).unwrap();
    assert_eq!(file.position.setup().units[0].name, "Xu Huang");
    assert_eq!(file.translations["zh"]["Xu Huang"], "徐晃");
}

#[test]
fn spacing_and_line_breaks_do_not_matter() {
    assert_eq!(setup(&FIELD.replace(". f V", "\t.,f ,  V,\n").replace('\n', "\r\n")), setup(FIELD));
}

#[test]
fn a_modifier_can_stack() {
    let bonus = |keys: &str| {
        let spear = "weapons = { name = 'spear', damage = 10, strikes = 1 }\nabilities = ['drum', 'flag']";
        let foe = "[[unit]]\ntype = 'Guard'\nside = 2\nat = [2, 2]";
        let rules =
            format!("[ability.drum]\nkind = 'leadership'\nset = 20\n[ability.flag]\nkind = 'leadership'\n{keys}");
        let text = format!("{FIELD}\n[[unit]]\ntype = 'Guard'\nside = 1\nat = [2, 1]\n{spear}\n{foe}\n{rules}");
        let view = read(&text, &Options::default()).unwrap().position.view(SideId(1), Sight::All).unwrap();
        view.fight(&FightRequest::new(Hex::new(2, 1), Hex::new(2, 2))).unwrap().attacker.steps.leadership
    };
    assert_eq!((bonus("set = 30"), bonus("set = 30\nstacks = true")), (30, 50));
}
