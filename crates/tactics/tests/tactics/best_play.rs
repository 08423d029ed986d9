//! Best play: what fixed sequences miss, and the search against its slow twin.

use std::time::Duration;

use warcouncil_tactics::*;

use crate::fixture::{self, WALL, ability, add, assert_close, field, hex, ranged, special, view, weapon};
use crate::random::{CENTRE, Dice, Theme, free_hex, seeds, siege};
use crate::twin::best::Siege;

fn best(setup: &Setup, target: Hex) -> Kill {
    view(setup).with_play(Play::Best).kill(target, &Limits::default()).unwrap()
}

/// A target at the end of a corridor, with side 2 to move.
fn corridor<const N: usize>(length: u16, hp: i32, weapons: [Weapon; N]) -> Setup {
    let mut setup = field(1, length);
    setup.to_move = SideId(2);
    add(&mut setup, 1, hex(1, 1), hp, weapons);
    setup
}

#[test]
fn a_screen_is_killed_first_and_named() {
    let mut setup = corridor(5, 18, []);
    add(&mut setup, 1, hex(1, 3), 1, []);
    add(&mut setup, 2, hex(1, 4), 24, [ranged(7, 3, &["magical"])]);
    add(&mut setup, 2, hex(1, 5), 38, [weapon(9, 2, &["charge"])]);
    let kill = best(&setup, hex(1, 1));
    assert_close(kill.chance, (1.0 - 0.3_f64.powi(3)) * (1.0 - 0.4 * 0.4));
    let way = kill.way.unwrap();
    assert_eq!((kill.proof, way.fixed_chance, way.screens, way.steps.len()), (Proof::Optimal, 0.0, vec![hex(1, 3)], 2));
}

#[test]
fn a_screen_that_cannot_die_keeps_the_bound_at_0() {
    let mut setup = corridor(5, 18, []);
    add(&mut setup, 1, hex(1, 3), 22, []);
    add(&mut setup, 2, hex(1, 4), 24, [ranged(7, 3, &["magical"])]);
    add(&mut setup, 2, hex(1, 5), 38, [weapon(9, 2, &["charge"])]);
    let kill = best(&setup, hex(1, 1));
    assert_eq!((kill.bound, kill.proof, kill.way), (0.0, Proof::Optimal, None));
}

#[test]
fn a_leader_walks_up_to_help() {
    let mut setup = corridor(6, 24, []);
    add(&mut setup, 2, hex(1, 4), 36, [weapon(7, 3, &[])]);
    let captain = add(&mut setup, 2, hex(1, 6), 40, []);
    (captain.level, captain.abilities) = (2, vec![ability("leadership")]);
    assert_close(best(&setup, hex(1, 1)).chance, 0.6_f64.powi(3));
}

#[test]
fn a_friend_who_cannot_attack_stands_behind_for_a_backstab() {
    let mut setup = field(1, 7);
    setup.to_move = SideId(2);
    add(&mut setup, 1, hex(1, 4), 10, []);
    add(&mut setup, 2, hex(1, 1), 24, [weapon(5, 1, &["backstab"])]);
    add(&mut setup, 2, hex(1, 7), 24, []);
    assert_eq!(fixture::kill(&setup, hex(1, 4)).chance, 0.0);
    assert_close(best(&setup, hex(1, 4)).chance, 0.6);
}

#[test]
fn a_dead_attacker_leaves_its_hex_to_the_next() {
    let mut setup = corridor(4, 10, [weapon(5, 1, &[])]);
    add(&mut setup, 2, hex(1, 3), 1, [weapon(5, 1, &[])]);
    add(&mut setup, 2, hex(1, 4), 20, [weapon(5, 1, &[])]);
    assert_close(best(&setup, hex(1, 1)).chance, 0.6_f64.powi(3));
}

/// A siege that is small enough for the twin: short moves, many walls, and frail friends in front of the target.
fn screened(seed: u64) -> Setup {
    let dice = &mut Dice::new(seed);
    let (mut setup, theme) = (siege(seed, dice.pick(&[2, 3, 3, 3])), Theme::new(dice));
    for _ in 0..dice.between(0, 2) {
        let at = free_hex(dice, &setup, |hex| CENTRE.distance(hex) == 1);
        setup.board.set(at, TerrainId(0));
        let mut screen = theme.veteran(dice, 1, at);
        screen.hp = screen.hp.min(dice.between(1, 6));
        setup.units.push(screen);
    }
    for hex in setup.board.hexes() {
        if dice.percent(40) && setup.units.iter().all(|unit| unit.at != hex) {
            setup.board.set(hex, WALL);
        }
    }
    setup.to_move = SideId(dice.pick(&[setup.to_move.0, 1, 2]));
    setup.sides.iter_mut().for_each(|side| side.skips_turns = false);
    let has_plague = dice.percent(15);
    for unit in &mut setup.units {
        (unit.moves, unit.max_moves) = (unit.moves.clamp(0, 3), unit.max_moves.clamp(2, 3));
        if unit.side != SideId(1) && dice.percent(15) {
            unit.experience = unit.max_experience - dice.pick(&[1, 4]);
            unit.advancements = (0..dice.between(1, 2)).map(|_| theme.unit(dice, unit.side.0, unit.at)).collect();
        }
        if has_plague && dice.percent(50) {
            unit.weapons[0].specials.push(special("plague"));
        }
        if unit.side != SideId(1) && dice.percent(15) {
            (unit.level, unit.abilities) = (3, vec![ability("leadership")]);
        } else if dice.percent(15) && unit.weapons[0].specials.is_empty() {
            unit.weapons[0].specials.push(special("backstab"));
        }
        if dice.percent(2) {
            (unit.attacks_left, unit.max_attacks) = (2, 2);
        }
    }
    setup.units[0].hp = setup.units[0].hp.min(dice.between(4, 12));
    setup
}

#[test]
fn best_play_is_that_of_trying_every_action() {
    let (mut solved, mut better, mut screens, mut helpers) = (0, 0, 0, 0);
    for seed in seeds(300) {
        let setup = screened(8 << 32 | seed);
        let mut twin = Siege::new(&setup, CENTRE);
        let Some(value) = twin.solve(4000) else { continue };
        let kill = best(&setup, CENTRE);
        if kill.way.is_none() && kill.chance > value + 1e-9 && !kill.warnings.is_empty() {
            // The fixed sequence leaves a rule out, and says so.
            continue;
        }
        assert!((kill.chance - value).abs() < 1e-9, "seed {seed}: {value} for {kill:?}");
        assert_eq!((kill.proof, kill.bound), (Proof::Optimal, kill.chance), "seed {seed}");
        assert!(kill.bound > 0.0 || value == 0.0, "seed {seed}");
        solved += 1;
        if let Some(way) = &kill.way {
            assert!((twin.follow(way, Some(0), &twin.start) - value).abs() < 1e-9, "seed {seed}: {way:?}");
            better += 1;
            screens += usize::from(!way.screens.is_empty());
            helpers += usize::from(way.steps.iter().any(|step| step.moves.len() > 1));
        }
    }
    println!("{solved} solved, {better} better than fixed, {screens} through screens, {helpers} with helpers");
    assert!(solved > 150 && better > 15 && screens > 3 && helpers > 0);
}

/// On these boards the twin and the search of every action would take too long, so only the relaxation gives bounds.
#[test]
fn no_way_that_is_found_exceeds_the_bound_of_a_search_cut_short() {
    let mut gaps = 0;
    for seed in seeds(40) {
        let mut setup = siege(9 << 32 | seed, 6);
        setup.units.iter_mut().skip(1).step_by(3).for_each(|unit| (unit.side, unit.hp) = (SideId(1), unit.hp.min(4)));
        let view = view(&setup).with_play(Play::Best);
        let mut settings = SearchSettings::default();
        settings.first_work = 1500;
        let kills =
            [1, 2, 4].map(|rounds| view.kill_with(CENTRE, &Limits::default(), settings.with_rounds(rounds)).unwrap().0);
        let (fixed, found) = (fixture::kill(&setup, CENTRE).chance, kills[2].chance);
        for kill in &kills {
            assert!(fixed <= kill.chance && found <= kill.bound + 1e-9, "seed {seed}: {found} for {kill:?}");
            gaps += usize::from(kill.proof != Proof::Optimal && kill.bound < 1.0);
        }
    }
    assert!(gaps > 3, "{gaps}");
}

#[test]
fn the_bound_is_true_whenever_the_search_is_stopped() {
    for seed in seeds(80) {
        let setup = screened(10 << 32 | seed);
        let Some(value) = Siege::new(&setup, CENTRE).solve(3000) else { continue };
        let view = view(&setup).with_play(Play::Best);
        let mut settings = SearchSettings::default();
        for work in [1, 30, 100, 300, 1000, 3000] {
            settings.first_work = work;
            let (kill, _) = view.kill_with(CENTRE, &Limits::default(), settings.with_rounds(1)).unwrap();
            assert!(value <= kill.bound + 1e-9, "seed {seed}: {value} for {kill:?}");
            assert!(kill.chance <= value + 1e-9 || !kill.warnings.is_empty(), "seed {seed}: {value} for {kill:?}");
        }
        settings.grace = Duration::ZERO;
        let (late, _) = view.kill_with(CENTRE, &Limits::time(Duration::ZERO), settings).unwrap();
        assert_eq!((late.bound, late.proof), (1.0, Proof::Feasible), "seed {seed}");
    }
}

#[test]
fn danger_is_best_play_after_the_move() {
    let mut ways = 0;
    for seed in seeds(40) {
        let mut setup = screened(11 << 32 | seed);
        setup.to_move = SideId(1);
        let view = view(&setup).with_play(Play::Best);
        for hex in view.danger(CENTRE, &Limits::default()).unwrap().hexes {
            let planned = view.after_move(Move { from: CENTRE, to: hex.target }).unwrap();
            let alone = planned.kill(hex.target, &Limits::default()).unwrap();
            assert!(hex.chance <= alone.bound + 1e-9 && alone.chance <= hex.bound + 1e-9, "seed {seed}");
            assert!(hex.bound - hex.chance <= 0.01 || alone.proof != Proof::Optimal, "seed {seed}");
            ways += usize::from(hex.way.is_some());
        }
    }
    assert!(ways > 0);
}
