//! Each way in which the order of attacks matters, with figures worked out by hand.

use warcouncil_tactics::*;

use crate::fixture::*;

const TARGET: Hex = hex(5, 5);
const FIRST: Hex = hex(5, 2);
const SECOND: Hex = hex(5, 8);

fn evaluate(setup: &Setup, attacks: &[(Hex, Hex)]) -> Result<Kill, Error> {
    view(setup).evaluate(TARGET, &attacks.iter().map(|&(unit, from)| Attack::new(unit, from, 0)).collect::<Vec<_>>())
}

/// A target, and two attackers north and south of it with one strike each.
fn pincer(target_hp: i32, reply: i32, damage: [i32; 2]) -> Setup {
    let mut setup = field(9, 9);
    add(&mut setup, 2, TARGET, target_hp, [weapon(reply, 1, &[])]);
    add(&mut setup, 1, FIRST, 10, [weapon(damage[0], 1, &[])]);
    add(&mut setup, 1, SECOND, 10, [weapon(damage[1], 1, &[])]);
    setup
}

#[test]
fn slow_comes_first_so_that_the_next_attacker_lives_to_strike_again() {
    let mut setup = pincer(11, 10, [5, 1]);
    setup.units[1].weapons[0].strikes = 2;
    setup.units[2].weapons[0] = ranged(1, 1, &["slow"]);
    let kill = kill(&setup, TARGET);
    assert_eq!(order(&kill), [SECOND, FIRST]);
    assert_close(kill.chance, 0.6 * 0.6 * 0.6);
}

#[test]
fn backstab_needs_an_earlier_attacker_that_survives() {
    let mut setup = pincer(11, 10, [5, 1]);
    setup.units[1].weapons[0].specials.push(special("backstab"));
    let kill = kill(&setup, TARGET);
    assert_eq!(order(&kill), [SECOND, FIRST]);
    assert_eq!(kill.attacks[0].attack.from.distance(kill.attacks[1].attack.from), 2);
    assert_close(kill.chance, 0.6 * 0.4 * 0.6);
    assert_close(kill.attacks[0].risk, 0.6);
}

#[test]
fn a_leader_or_a_light_moves_up_before_those_it_helps() {
    for helper in ["leadership", "illuminates"] {
        let mut setup = pincer(11, 1, [8, 1]);
        setup.units[1].alignment = Alignment::Lawful;
        (setup.units[2].level, setup.units[2].abilities) = (2, vec![ability(helper)]);
        let kill = kill(&setup, TARGET);
        assert_eq!(order(&kill), [SECOND, FIRST]);
        assert_eq!(kill.attacks[0].attack.from.distance(kill.attacks[1].attack.from), 1);
        assert_close(kill.chance, 0.36);
    }
}

#[test]
fn the_attack_that_lets_the_target_drain_comes_last() {
    let mut setup = pincer(10, 8, [5, 5]);
    setup.units[0].weapons[0].specials.push(special("drain"));
    setup.units[2].weapons[0].range = "ranged".into();
    let kill = kill(&setup, TARGET);
    assert_eq!(order(&kill), [SECOND, FIRST]);
    assert_close(kill.chance, 0.36);
    assert_close(evaluate(&setup, &[(FIRST, hex(5, 4)), (SECOND, hex(5, 6))]).unwrap().chance, 0.6 * 0.4 * 0.6);
}

#[test]
fn a_swarm_is_thinned_from_afar_first() {
    let mut setup = pincer(12, 10, [3, 6]);
    setup.units[0].weapons[0].specials.push(special("swarm"));
    setup.units[1].weapons[0].strikes = 2;
    setup.units[2].weapons[0].range = "ranged".into();
    let kill = kill(&setup, TARGET);
    assert_eq!(order(&kill), [SECOND, FIRST]);
    assert_close(kill.chance, 0.6 * 0.6 * 0.6);
}

#[test]
fn a_gaze_comes_last_because_stone_cannot_be_attacked() {
    let mut setup = pincer(10, 1, [5, 5]);
    setup.units[1].weapons[0].specials.push(special("petrify"));
    assert_eq!(order(&kill(&setup, TARGET)), [SECOND, FIRST]);
    assert_close(evaluate(&setup, &[(FIRST, hex(5, 4)), (SECOND, hex(5, 6))]).unwrap().chance, 0.0);
}

#[test]
fn a_berserker_comes_last_when_the_target_is_weakest() {
    let mut setup = pincer(12, 5, [4, 8]);
    setup.units[1].weapons[0].specials.push(special("berserk"));
    let kill = kill(&setup, TARGET);
    assert_eq!(order(&kill), [SECOND, FIRST]);
    assert_close(kill.attacks[1].chance + kill.attacks[1].risk, 1.0);
}

#[test]
fn a_unit_that_teaches_the_target_nothing_goes_first() {
    let mut setup = pincer(10, 1, [5, 5]);
    setup.units[0].experience = 49;
    give_advancement(&mut setup.units[0]);
    assert_close(kill(&setup, TARGET).chance, 0.0);
    setup.units[2].level = 0;
    let kill = kill(&setup, TARGET);
    assert_eq!(order(&kill), [SECOND, FIRST]);
    assert_close(kill.chance, 0.36);
}

#[test]
fn the_target_picks_its_weapon_by_the_hit_points_that_it_has_left() {
    let mut setup = pincer(10, 9, [5, 5]);
    setup.units[0].weapons.push(weapon(1, 1, &["firststrike"]));
    setup.units[1].weapons[0].range = "ranged".into();
    let kill = evaluate(&setup, &[(FIRST, hex(5, 4)), (SECOND, hex(5, 6))]).unwrap();
    assert_close(kill.attacks[1].expected_loss, 0.4 * 0.6 * 9.0 + 0.6 * 0.4 * 0.6 * 9.0);
    setup.units[0].weapons[1].damage = 4;
    let kill = evaluate(&setup, &[(FIRST, hex(5, 4)), (SECOND, hex(5, 6))]).unwrap();
    assert_close(kill.attacks[1].expected_loss, 0.4 * 0.6 * 9.0 + 0.6 * 0.6 * 4.0);
}

#[test]
fn equal_chances_go_to_more_damage_and_then_to_less_risk() {
    let mut setup = pincer(100, 10, [5, 5]);
    setup.units[1].weapons.push(ranged(4, 1, &[]));
    setup.units[2].weapons.push(ranged(5, 1, &[]));
    setup.board.set(hex(4, 4), VILLAGE);
    let mut attacks: Vec<Attack> = kill(&setup, TARGET).attacks.into_iter().map(|odds| odds.attack).collect();
    attacks.sort_by_key(|attack| attack.unit);
    assert_eq!((&attacks[0], attacks[1].weapon), (&Attack::new(FIRST, hex(4, 4), 0), 1));
}

#[test]
fn targets_are_ranked_and_those_out_of_reach_are_left_out() {
    let mut setup = pincer(10, 1, [5, 5]);
    add(&mut setup, 2, hex(7, 2), 5, []);
    add(&mut setup, 2, hex(1, 1), 5, []);
    setup.units[1].moves = 2;
    let kills = view(&setup).targets(&Limits::default());
    assert_eq!(kills.iter().map(|kill| kill.target).collect::<Vec<_>>(), [hex(7, 2), TARGET]);
}

#[test]
fn a_sequence_that_cannot_be_played_is_refused_with_the_reason() {
    let mut setup = pincer(10, 1, [5, 5]);
    setup.units[1].moves = 2;
    let refusal = |attacks: &[(Hex, Hex)]| evaluate(&setup, attacks).unwrap_err();
    assert_eq!(refusal(&[(FIRST, hex(5, 3))]), Error::NotAdjacent { from: hex(5, 3), target: TARGET });
    assert_eq!(refusal(&[(FIRST, hex(5, 6))]), Error::TooFar { unit: FIRST, at: hex(5, 6), moves: 2 });
    assert_eq!(refusal(&[(FIRST, hex(5, 4)); 2]), Error::NoAttackLeft { unit: FIRST });
    assert_eq!(refusal(&[(FIRST, hex(5, 4)); 7]), Error::TooManyAttacks { count: 7, max: 6 });
    assert_eq!(refusal(&[(hex(1, 1), hex(5, 4))]), Error::NoUnit { at: hex(1, 1) });
}

#[test]
fn a_planned_move_gives_help_and_an_impossible_one_is_refused() {
    let mut setup = pincer(10, 1, [5, 5]);
    setup.units[1].weapons[0].specials.push(special("backstab"));
    setup.units[2].weapons.clear();
    setup.board.set(hex(6, 8), WALL);
    let planned = |to| view(&setup).after_move(Move { from: SECOND, to });
    assert_close(kill(&setup, TARGET).chance, 0.0);
    assert_close(planned(hex(5, 6)).unwrap().kill(TARGET, &Limits::default()).unwrap().chance, 0.6);
    assert_eq!(planned(TARGET).unwrap_err(), Error::Occupied { at: TARGET });
    assert_eq!(planned(hex(6, 8)).unwrap_err(), Error::Impassable { unit: SECOND, at: hex(6, 8) });
    assert_eq!(planned(hex(5, 4)).unwrap_err(), Error::Blocked { unit: SECOND, at: hex(5, 4) });
    assert_eq!(planned(hex(0, 4)).unwrap_err(), Error::OffBoard { at: hex(0, 4) });
}

#[test]
fn an_attacker_that_may_level_up_into_a_leader_is_reported() {
    let mut setup = pincer(10, 1, [5, 5]);
    setup.units[1].experience = 49;
    give_advancement(&mut setup.units[1]);
    assert_eq!(kill(&setup, TARGET).warnings, []);
    setup.units[1].advancements[0].abilities.push(ability("leadership"));
    assert_eq!(kill(&setup, TARGET).warnings[0].source, Source::Unit(FIRST));
}

#[test]
fn a_leader_that_may_level_up_into_a_plain_unit_is_reported() {
    let mut setup = pincer(10, 1, [5, 5]);
    setup.units[1].experience = 49;
    give_advancement(&mut setup.units[1]);
    setup.units[1].abilities.push(ability("leadership"));
    assert_eq!(kill(&setup, TARGET).warnings[0].source, Source::Unit(FIRST));
}

/// A target with no zone of control at the end of a lane. The second attacker must pass the first.
fn lane() -> Setup {
    let mut setup = field(9, 9);
    let open = [TARGET, hex(5, 4), hex(6, 4), hex(5, 3), FIRST];
    for at in setup.board.hexes().filter(|at| !open.contains(at)) {
        setup.board.set(at, WALL);
    }
    add(&mut setup, 2, TARGET, 10, [weapon(1, 1, &[])]).zone_of_control = false;
    add(&mut setup, 1, hex(5, 4), 10, [weapon(5, 1, &[])]).moves = 0;
    add(&mut setup, 1, FIRST, 10, [weapon(5, 1, &[])]);
    setup
}

fn doubted_units(setup: &Setup) -> Vec<Source> {
    let kill = evaluate(setup, &[(hex(5, 4), hex(5, 4)), (FIRST, hex(6, 4))]).unwrap();
    kill.warnings.into_iter().map(|warning| warning.source).collect()
}

#[test]
fn a_way_that_the_targets_level_up_can_close_is_reported() {
    let mut setup = lane();
    setup.units[0].experience = 49;
    give_advancement(&mut setup.units[0]);
    assert_eq!(doubted_units(&setup), []);
    setup.units[0].advancements[0].zone_of_control = true;
    assert_eq!(doubted_units(&setup), [Source::Unit(FIRST)]);
}

#[test]
fn a_way_that_a_victim_of_plague_can_close_is_reported() {
    let mut setup = lane();
    setup.units[0].weapons[0].specials.push(special("plague"));
    assert_eq!(doubted_units(&setup), []);
    setup.units[1].hp = 1;
    assert_eq!(doubted_units(&setup), [Source::Unit(FIRST)]);
}

#[test]
fn so_it_is_with_plague_that_is_taught_or_lent() {
    let mut setup = lane();
    setup.units[1].hp = 1;
    let mut lent = setup.clone();
    lent.units[1].weapons[0].specials.push(special("plague"));
    assert_eq!(doubted_units(&lent), []);
    lent.units[1].weapons[0].specials[0].applies_to = AppliesTo::Opponent;
    assert_eq!(doubted_units(&lent), [Source::Unit(FIRST)]);
    add(&mut setup, 2, SECOND, 10, []).abilities.push(teaching("plague"));
    assert_eq!(doubted_units(&setup), []);
    setup.units[3].at = hex(5, 6);
    assert_eq!(doubted_units(&setup), [Source::Unit(FIRST)]);
}

#[test]
fn so_it_is_with_the_zone_of_control_of_a_corpse() {
    let mut setup = lane();
    for at in [hex(6, 3), hex(6, 2)] {
        setup.board.set(at, TerrainId(0));
    }
    setup.units[0].weapons[0].specials.push(special("plague"));
    (setup.units[1].hp, setup.units[1].zone_of_control) = (1, false);
    assert_eq!(doubted_units(&setup), []);
    setup.corpses = vec![Corpse::new(setup.units[2].clone())];
    assert_eq!(doubted_units(&setup), [Source::Unit(FIRST)]);
}

#[test]
fn a_weapon_that_the_targets_wounds_can_disable_is_reported() {
    let mut setup = pincer(10, 1, [5, 5]);
    let mut mercy = Special::new("mercy", SpecialKind::Disable);
    mercy.condition = Condition::Opponent(Box::new(Condition::HitPoints(1..=5)));
    setup.units[2].weapons[0].specials.push(mercy);
    assert_eq!(kill(&setup, TARGET).warnings[0].source, Source::Unit(SECOND));
}
