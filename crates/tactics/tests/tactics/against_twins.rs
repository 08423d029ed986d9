//! Each fast answer against its slow twin, on random positions.

use std::collections::BTreeMap;

use warcouncil_tactics::*;

use crate::fixture::{assert_close, view};
use crate::random::{CENTRE, Dice, Theme, free_hex, land, seeds, siege};
use crate::twin::fight::{Field, chance};
use crate::twin::kill::{Figures, Game};
use crate::twin::{are_enemies, reach::reach};

#[test]
fn reach_is_that_of_trying_every_step() {
    for seed in seeds(150) {
        let dice = &mut Dice::new(seed);
        let (mut setup, theme) = (land(dice, 9, 3), Theme::new(dice));
        for _ in 0..10 {
            let (at, side) = (free_hex(dice, &setup, |_| true), dice.between(1, 3));
            let mut unit = theme.unit(dice, side as u8, at);
            unit.moves = dice.between(0, 9);
            unit.statuses.set(Status::Petrified, dice.percent(10));
            setup.units.push(unit);
        }
        let view = view(&setup);
        for unit in &setup.units {
            let hexes = view.reach(unit.at, Moves::Left).unwrap().hexes;
            let found: BTreeMap<Hex, i32> = hexes.iter().map(|hex| (hex.at, hex.moves_left)).collect();
            assert_eq!((hexes.len(), found.clone()), (found.len(), reach(&setup, unit)), "seed {seed}");
        }
    }
}

#[test]
fn the_threat_map_holds_the_threat_of_each_hex() {
    for seed in seeds(60) {
        let view = view(&siege(seed, 12));
        for assignment in [Assignment::Best, Assignment::Greedy] {
            let mut options = ThreatOptions::default();
            options.assignment = assignment;
            for hex in view.threat_map(options).hexes {
                let alone = view.threat(hex.at, options).unwrap();
                assert_eq!((hex.threat, hex.support), (alone.threat.total, alone.support.total), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_fight_is_the_sum_of_its_sequences_of_strikes() {
    let mut fights = 0;
    for seed in seeds(250) {
        let setup = siege(seed, 9);
        let view = view(&setup);
        let pairs = setup.units.iter().flat_map(|a| setup.units.iter().map(move |b| [a, b]));
        for fighters in pairs.filter(|[a, b]| a.at.distance(b.at) == 1 && are_enemies(&setup, a.side, b.side)) {
            let others = setup.units.iter().filter(|unit| fighters.iter().all(|it| it.at != unit.at)).collect();
            let (reply, ends) = Field { setup: &setup, turns: 0, fighters, others }.fight(0);
            let mut request = FightRequest::new(fighters[0].at, fighters[1].at);
            request.weapon = Some(0);
            let fight = view.fight(&request).unwrap();
            assert_eq!(fight.defender.weapon, reply, "seed {seed}");
            for (role, fighter) in [&fight.attacker, &fight.defender].into_iter().enumerate() {
                for hp in 0..=fighters[role].max_hp {
                    assert_close(fighter.hp.chance_of(hp), chance(&ends, |end| end[role].hp == hp));
                }
                assert_close(fighter.untouched, chance(&ends, |end| !end[role].hit));
                assert_close(fighter.petrified, chance(&ends, |end| end[role].petrified));
                if fighters[role].advancements.is_empty() {
                    assert_close(fighter.slowed, chance(&ends, |end| end[role].slowed));
                    assert_close(fighter.poisoned, chance(&ends, |end| end[role].poisoned));
                }
            }
            fights += 1;
        }
    }
    assert!(fights > 2000);
}

fn figures(kill: &Kill) -> Figures {
    let sum = |figure: fn(&AttackOdds) -> f64| kill.attacks.iter().map(figure).sum();
    [kill.chance, kill.expected_damage, sum(|odds| odds.risk), sum(|odds| odds.expected_loss)]
}

/// Checks that the answer can be played, that its figures are right, and that no sequence is better.
fn check_kill(setup: &Setup, seed: u64) -> Kill {
    let kill = view(setup).kill(CENTRE, &Limits::default()).unwrap();
    let (start, found, mut all) = (Game::new(setup), figures(&kill), Vec::new());
    let played = kill.attacks.iter().fold(start.clone(), |game, odds| game.play(&odds.attack)).figures();
    assert!((0..4).all(|part| (played[part] - found[part]).abs() < 1e-9), "seed {seed}: {played:?} for {kill:?}");
    start.list(&mut all);
    for other in all {
        let first_difference = (0..4).find(|&part| (other[part] - found[part]).abs() > 1e-13);
        let gain = first_difference.map_or(0.0, |part| (other[part] - found[part]) * if part < 2 { 1.0 } else { -1.0 });
        assert!(gain < 1e-8, "seed {seed}: {other:?} beats {found:?} of {kill:?}");
    }
    assert_eq!((kill.proof, kill.bound), (Proof::Optimal, kill.chance));
    kill
}

#[test]
fn no_sequence_of_three_beats_the_kill() {
    let kills: Vec<Kill> = seeds(250).map(|seed| check_kill(&siege(seed, 3), seed)).collect();
    let attacks = || kills.iter().flat_map(|kill| &kill.attacks);
    assert!(attacks().count() > 300 && attacks().filter(|odds| odds.attack.step_aside.is_some()).count() > 5);
}

#[test]
fn no_sequence_of_four_beats_the_kill() {
    let kills: Vec<Kill> = seeds(25).map(|seed| check_kill(&siege(1 << 32 | seed, 4), seed)).collect();
    assert!(kills.iter().any(|kill| kill.attacks.len() == 4));
}

/// Units that cannot move leave few enough sequences to list all six attacks. With every figure 25 times as large, the
/// search can no longer afford its tightest bound at first.
#[test]
fn no_sequence_of_six_beats_the_kill() {
    for seed in seeds(4) {
        let (dice, mut setup) = (&mut Dice::new(seed), siege(3 << 32 | seed, 0));
        let (theme, last_side) = (Theme::new(dice), setup.sides.len() as u8);
        for at in CENTRE.neighbours() {
            let side = dice.pick(&[2, 2, last_side]);
            let mut unit = theme.unit(dice, side, at);
            (unit.moves, unit.max_moves) = (0, 0);
            unit.weapons.truncate(if at.x == CENTRE.x { 2 } else { 1 });
            setup.units.push(unit);
        }
        (setup.units[0].hp, setup.units[0].max_hp) = (30, 34);
        if seed % 2 == 1 {
            for unit in &mut setup.units {
                (unit.hp, unit.max_hp) = (25 * unit.hp, 25 * unit.max_hp);
                for weapon in &mut unit.weapons {
                    (weapon.damage, weapon.strikes) = (25 * weapon.damage, 1);
                }
            }
        }
        check_kill(&setup, seed);
    }
}

/// Few hexes and many units, so that the choice of units matters and they are in each other's way.
#[test]
fn no_sequence_beats_the_kill_in_a_crowded_corner() {
    for seed in seeds(40) {
        let mut setup = siege(2 << 32 | seed, 7);
        let walls = &CENTRE.neighbours()[..4];
        for &hex in walls {
            setup.board.set(hex, crate::fixture::WALL);
        }
        setup.units.retain(|unit| !walls.contains(&unit.at));
        for side in &mut setup.sides {
            side.villages.retain(|hex| !walls.contains(hex));
        }
        check_kill(&setup, seed);
    }
}

#[test]
fn danger_is_the_kill_after_the_move() {
    let mut hexes = 0;
    for seed in seeds(30) {
        let mut setup = siege(seed, 7);
        setup.to_move = SideId(1);
        let danger = view(&setup).danger(CENTRE, &Limits::default()).unwrap();
        let mut free = reach(&setup, &setup.units[0]);
        free.retain(|&hex, _| setup.units[1..].iter().all(|unit| unit.at != hex));
        assert_eq!(danger.hexes.len(), free.len(), "seed {seed}");
        for hex in danger.hexes {
            let mut moved = setup.clone();
            if hex.target != CENTRE {
                moved.units[0].at = hex.target;
                moved.units[0].statuses.set(Status::Resting, false);
                for side in &mut moved.sides {
                    side.villages.retain(|&village| village != hex.target);
                }
            }
            let afresh = view(&moved).kill(hex.target, &Limits::default()).unwrap();
            for (a, b) in figures(&hex).into_iter().zip(figures(&afresh)) {
                assert_close(a, b);
            }
            let planned = view(&setup).after_move(Move { from: CENTRE, to: hex.target }).unwrap();
            assert_eq!(planned.kill(hex.target, &Limits::default()).unwrap(), hex, "seed {seed}");
            hexes += 1;
        }
    }
    assert!(hexes > 100);
}
