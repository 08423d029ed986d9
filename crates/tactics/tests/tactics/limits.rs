//! Searches that are cut short, threads, and numbers far beyond any game's.

use std::sync::Arc;
use std::time::Duration;

use warcouncil_tactics::*;

use crate::fixture::*;
use crate::random::{CENTRE, Dice, seeds, siege};

/// The answer when the time is up from the start. The first round gets all the grace that it needs, so the speed of the
/// machine changes nothing.
fn first_round_only(view: &View, target: Hex) -> Kill {
    let mut settings = SearchSettings::default();
    settings.grace = Duration::from_secs(86_400);
    view.kill_with(target, &Limits::time(Duration::ZERO), settings).unwrap().0
}

#[test]
fn a_search_that_is_cut_short_gives_a_playable_sequence_and_a_true_bound() {
    let mut unproved = 0;
    for seed in seeds(30) {
        let view = view(&siege(seed, 8));
        let (hasty, best) = (first_round_only(&view, CENTRE), view.kill(CENTRE, &Limits::default()).unwrap());
        assert!(hasty.chance <= best.chance + 1e-10 && best.chance <= hasty.bound + 1e-10, "seed {seed}");
        let attacks: Vec<Attack> = hasty.attacks.iter().map(|odds| odds.attack.clone()).collect();
        assert_close(view.evaluate(CENTRE, &attacks).unwrap().chance, hasty.chance);
        unproved += usize::from(hasty.proof == Proof::Feasible);
    }
    assert!(unproved > 0);
}

#[test]
fn a_crowd_of_different_auras_gets_a_sequence_at_once() {
    let mut setup = field(9, 9);
    setup.schedule.current = 4;
    add(&mut setup, 2, hex(5, 5), 30, [weapon(5, 2, &[])]).alignment = Alignment::Chaotic;
    for (light, at) in (1..).zip((3..=7).flat_map(|x| [hex(x, 3), hex(x, 7)])) {
        let lamp = add(&mut setup, 1, at, 30, [weapon(6, 2, &[])]);
        lamp.abilities =
            vec![ability("skirmisher"), Ability::new("lamp", AbilityKind::Illuminates { light, limit: 25 })];
        lamp.alignment = Alignment::Lawful;
    }
    let kill = first_round_only(&view(&setup), hex(5, 5));
    assert_eq!((kill.attacks.len(), kill.proof, kill.bound), (6, Proof::Feasible, 1.0));
}

#[test]
fn a_cancelled_map_has_every_hex_and_claims_nothing() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, hex(5, 5), 9, []).moves = 1;
    grunt(&mut setup, 2, hex(5, 7));
    let mut limits = Limits::default();
    limits.cancel = Some(Arc::new(true.into()));
    let hexes = view(&setup).danger(hex(5, 5), &limits).unwrap().hexes;
    assert!(hexes.len() == 7 && hexes.iter().all(|hex| hex.proof == Proof::Feasible && hex.bound == 1.0));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let pools = [1, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for seed in seeds(6) {
        let (view, limits) = (view(&siege(seed, 8)), &Limits::default());
        let [one, many] =
            pools.each_ref().map(|pool| pool.install(|| (view.danger(CENTRE, limits), view.targets(limits))));
        assert_eq!(one, many, "seed {seed}");
    }
}

#[test]
fn a_fight_too_large_to_finish_is_refused() {
    let mut setup = field(1, 2);
    for side in [1, 2] {
        let unit = add(&mut setup, side, hex(1, side.into()), 30_000, [weapon(3, 1000, &["drain", "berserk"])]);
        unit.hp = 20_000;
    }
    let refusal = Error::FightTooLarge { target: hex(1, 2) };
    assert_eq!(view(&setup).fight(&FightRequest::new(hex(1, 1), hex(1, 2))), Err(refusal));
    for unit in &mut setup.units {
        unit.weapons[0] = weapon(3, 2, &[]);
    }
    assert!(view(&setup).fight(&FightRequest::new(hex(1, 1), hex(1, 2))).is_ok());
}

#[test]
fn too_many_units_with_too_many_moves_are_refused() {
    let mut setup = field(1000, 1000);
    for x in 1..=21 {
        add(&mut setup, 1, hex(x, 1), 1, []).max_moves = 1000;
    }
    assert!(matches!(Position::new(setup), Err(SetupError::OutOfRange { value: 21_000_000, .. })));
}

/// Every figure at one end of its range or the other, but with few strikes.
fn extreme(dice: &mut Dice, unit: &mut Unit) {
    (unit.hp, unit.max_hp) = (dice.pick(&[1, 400]), dice.pick(&[1, 400]));
    (unit.level, unit.max_moves) = (dice.pick(&[0, 1000]), dice.pick(&[0, 1000]));
    (unit.experience, unit.max_experience) = (dice.pick(&[0, 1_000_000_000]), dice.pick(&[1, 1_000_000_000]));
    unit.damage_taken = vec![("blade".into(), dice.pick(&[-30_000, 0, 100, 30_000]))];
    let modifier = |dice: &mut Dice| {
        let (number, factor) = (dice.pick(&[-30_000, 0, 30_000]), dice.pick(&[-1000.0, 0.0, 1000.0]));
        dice.pick(&[Modifier::set(number), Modifier::add(number), Modifier::multiply(factor)])
    };
    for weapon in &mut unit.weapons {
        (weapon.damage, weapon.strikes) = (dice.pick(&[0, 1, 30_000]), dice.pick(&[0, 1, 2]));
        weapon.accuracy = dice.pick(&[-30_000, 0, 0, 30_000]);
        let kind =
            dice.pick(&[SpecialKind::Damage, SpecialKind::Drain, SpecialKind::HealOnHit, SpecialKind::ChanceToHit]);
        weapon.specials.push(Special::new("extreme", kind(modifier(dice))));
    }
    let healing = AbilityKind::Heals { amount: dice.pick(&[-30_000, 30_000]), poison: PoisonCare::Nothing };
    let kind = [healing, AbilityKind::Leadership(modifier(dice)), AbilityKind::Label];
    let mut ability = Ability::new("extreme", dice.pick(&kind));
    ability.auras.push(Aura::default());
    unit.abilities.push(ability);
    for form in &mut unit.advancements {
        extreme(dice, form);
    }
}

#[test]
fn extreme_numbers_give_sound_answers() {
    for seed in seeds(60) {
        let (dice, mut setup) = (&mut Dice::new(seed), siege(seed, 3));
        for unit in &mut setup.units {
            extreme(dice, unit);
        }
        let (view, limits) = (view(&setup), &Limits::default());
        assert!(view.threat_map(ThreatOptions::default()).hexes.iter().all(|hex| hex.threat >= Power(0)));
        for kill in [view.targets(limits), view.standing_danger(limits)].concat() {
            assert_close(kill.hp.outcomes().iter().map(|outcome| outcome.1).sum(), 1.0);
            assert_eq!(kill.proof, Proof::Optimal, "seed {seed}");
        }
    }
}
