//! Each limit that keeps best play's bound tight, on a board where it must give way.

use warcouncil_tactics::*;

use crate::fixture::{
    ability, add, assert_close, field, give_advancement, hex, ranged, special, teaching, view, weapon,
};
use crate::twin::best::Siege;

const TARGET: Hex = hex(1, 1);

/// Checks that the twin finds this chance, and that no bound is lower, however soon the search stops.
#[track_caller]
fn check(setup: &Setup, chance: f64) {
    assert_close(Siege::new(setup, TARGET).solve(20_000).unwrap(), chance);
    let view = view(setup).with_play(Play::Best);
    for settings in [SearchSettings::default().with_rounds(1), SearchSettings::default()] {
        let (kill, _) = view.kill_with(TARGET, &Limits::default(), settings).unwrap();
        assert!(kill.chance <= chance + 1e-9 && chance <= kill.bound + 1e-9, "{chance} for {kill:?}");
    }
    assert_close(view.kill(TARGET, &Limits::default()).unwrap().chance, chance);
}

/// A target at the end of a corridor, and two sides that are enemies of it and of each other.
fn feud(length: u16, hp: i32) -> Setup {
    let mut setup = field(1, length);
    setup.sides.push(Side::new("green"));
    add(&mut setup, 1, TARGET, hp, []);
    setup
}

fn stay(unit: &mut Unit) {
    (unit.moves, unit.max_moves) = (0, 0);
}

/// A unit of the last side that needs all its 4 hit points to strike the target, and has 3. The other side can attack
/// it harmlessly.
fn wounded_swarm(change: impl FnOnce(&mut Unit)) -> Setup {
    let mut setup = feud(3, 5);
    stay(add(&mut setup, 2, hex(1, 3), 2, [ranged(0, 1, &[])]));
    let unit = add(&mut setup, 3, hex(1, 2), 4, [weapon(5, 1, &["swarm"]), ranged(2, 1, &[])]);
    stay(unit);
    unit.statuses.set(Status::Unhealable, true);
    change(unit);
    unit.hp = 3;
    setup
}

#[test]
fn an_attacker_that_is_attacked_first_is_healthier_only_with_a_cause() {
    check(&wounded_swarm(|_| {}), 0.0);
    check(&wounded_swarm(|unit| unit.weapons[1].specials.push(special("drain"))), 0.6 * 0.6);
    let mut advancing = wounded_swarm(give_advancement);
    advancing.units[2].experience = advancing.units[2].max_experience - 1;
    check(&advancing, 0.6);
}

#[test]
fn so_it_is_with_drain_that_its_enemy_lends() {
    let mut setup = wounded_swarm(|_| {});
    let mut drain = special("drain");
    drain.applies_to = AppliesTo::Opponent;
    setup.units[1].weapons[0].specials.push(drain);
    check(&setup, 0.6 * 0.6);
}

/// The target falls only to a blow with leadership, which a helper gains with so much more experience. Behind the
/// helper stands a friend of the target.
fn future_leader(lacking: i32, damage: i32) -> Setup {
    let mut setup = field(1, 4);
    setup.to_move = SideId(2);
    add(&mut setup, 1, TARGET, 5, []);
    add(&mut setup, 1, hex(1, 4), 3, []);
    stay(add(&mut setup, 2, hex(1, 2), 9, [weapon(4, 1, &[])]));
    let helper = add(&mut setup, 2, hex(1, 3), 9, [weapon(damage, 1, &[])]);
    stay(helper);
    give_advancement(helper);
    (helper.advancements[0].level, helper.advancements[0].abilities) = (2, vec![ability("leadership")]);
    helper.experience = helper.max_experience - lacking;
    setup
}

#[test]
fn a_helper_has_a_later_form_where_it_can_earn_it() {
    for (lacking, damage, chance) in [(1, 2, 0.6), (2, 2, 0.0), (8, 3, 0.6 * 0.6), (9, 3, 0.0)] {
        check(&future_leader(lacking, damage), chance);
    }
}

/// A corpse that strikes for 5 and has plague itself.
fn corpse(moves: i32) -> Unit {
    let mut corpse = add(&mut field(1, 1), 3, TARGET, 5, [weapon(5, 1, &["plague"])]).clone();
    corpse.max_moves = moves;
    corpse
}

/// A row of frail units of side 2 that ends at a unit of side 3, whose victims rise as `corpse`.
fn graveyard(length: u16, victims: i32, corpse: Unit) -> Setup {
    let (mut setup, end) = (feud(length, 5), i32::from(length));
    stay(add(&mut setup, 3, hex(1, end), 9, [weapon(5, 1, &["plague"])]));
    for y in end - victims..end {
        stay(add(&mut setup, 2, hex(1, y), 1, [weapon(0, 1, &[])]));
    }
    setup.corpses = vec![Corpse::new(corpse)];
    setup
}

#[test]
fn a_corpse_can_raise_another_nearer_to_the_target() {
    check(&graveyard(5, 1, corpse(1)), 0.0);
    check(&graveyard(5, 2, corpse(1)), 0.6_f64.powi(3));
}

#[test]
fn a_corpse_can_gain_moves_with_a_level() {
    let mut slow = corpse(0);
    (slow.max_experience, slow.advancements) = (1, vec![corpse(3)]);
    slow.weapons[0].specials.clear();
    check(&graveyard(6, 2, slow), 0.6_f64.powi(3));
}

#[test]
fn plague_that_is_taught_raises_attackers_too() {
    let mut setup = graveyard(4, 1, corpse(1));
    setup.board = field(1, 9).board;
    setup.units[1].weapons[0].specials.clear();
    let mut lent = special("plague");
    lent.applies_to = AppliesTo::Opponent;
    let mut by_enemy = setup.clone();
    by_enemy.units[2].weapons[0].specials.push(lent);
    check(&by_enemy, 0.6 * 0.6);
    let teacher = add(&mut setup, 3, hex(1, 5), 9, []);
    stay(teacher);
    teacher.abilities.push(teaching("plague"));
    check(&setup, 0.6 * 0.6);
}

/// The target falls only to a blow with leadership, which a helper gains by killing a corpse. The helper stands at the
/// end of a row of frail friends, whose other end is at a unit with plague.
fn leader_by_a_graveyard(victims: i32, corpse: Unit) -> Setup {
    let mut setup = future_leader(8, 5);
    setup.board = field(1, 9).board;
    let raiser = &mut setup.units[1];
    (raiser.at, raiser.hp, raiser.max_hp) = (hex(1, 4 + victims), 30, 30);
    raiser.weapons.push(weapon(5, 1, &["plague"]));
    for y in 4..4 + victims {
        stay(add(&mut setup, 2, hex(1, y), 1, [weapon(0, 1, &[])]));
    }
    setup.corpses = vec![Corpse::new(corpse)];
    setup
}

#[test]
fn a_helper_can_level_up_on_a_corpse_that_a_corpse_has_raised() {
    for victims in 1..=3 {
        check(&leader_by_a_graveyard(victims, corpse(0)), 0.6_f64.powi(victims + 2));
    }
}

#[test]
fn a_helper_can_level_up_on_a_corpse_that_has_gained_a_level() {
    let (mut young, mut old) = (corpse(0), corpse(0));
    old.level = 2;
    (young.max_experience, young.advancements) = (1, vec![old]);
    let mut setup = leader_by_a_graveyard(2, young);
    // Only a kill at the second level is enough. The first corpse gets there by killing the other frail unit.
    setup.units[3].experience -= 8;
    setup.units[1].at = hex(1, 5);
    let unit = &mut setup.units[5];
    (unit.at, unit.moves, unit.max_moves) = (hex(2, 4), 0, 0);
    setup.board = field(2, 9).board;
    check(&setup, 0.6_f64.powi(3));
}
