//! Best play: what fixed sequences miss, and the search against its slow twin.

use std::time::Duration;

use warcouncil_tactics::*;

use crate::fixture::{self, WALL, ability, add, assert_close, field, hex, ranged, special, view, weapon};
use crate::random::{CENTRE, Dice, SPECIALS, Theme, brief_special, free_hex, seeds, siege};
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

#[test]
fn a_corpse_that_rises_between_hostile_attackers_can_open_the_way() {
    let mut setup = corridor(11, 5, []);
    setup.sides.push(Side::new("green"));
    setup.to_move = SideId(1);
    add(&mut setup, 1, hex(1, 8), 5, []).damage_taken = vec![("fire".into(), 0)];
    add(&mut setup, 2, hex(1, 9), 1, [weapon(0, 1, &[])]).max_moves = 0;
    let raiser = add(&mut setup, 3, hex(1, 10), 20, [weapon(5, 1, &["plague"])]);
    (raiser.moves, raiser.max_moves) = (0, 0);
    let runner = add(&mut setup, 3, hex(1, 11), 20, [weapon(5, 1, &[])]);
    (runner.max_moves, runner.weapons[0].damage_type) = (10, "fire".into());
    let kill = best(&setup, hex(1, 1));
    assert_close(Siege::new(&setup, hex(1, 1)).solve(4000).unwrap(), 0.6_f64.powi(3));
    assert_close(kill.chance, 0.6_f64.powi(3));
    assert!(kill.bound >= kill.chance && kill.warnings.is_empty(), "{kill:?}");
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
    for side in &mut setup.sides {
        side.skips_turns = false;
    }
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

/// A target in a pocket of a few hexes, with frail friends in its mouth. The attackers have one special, and among them
/// may be a leader, or a friend who can only stand behind the target.
fn pocket(seed: u64, name: &str) -> Setup {
    let (dice, mut setup) = (&mut Dice::new(seed), field(5, 5));
    let mut open = vec![CENTRE];
    while open.len() < 8 {
        let (from, hexes) = (dice.pick(&open), setup.board.hexes().collect::<Vec<_>>());
        let next = dice.pick(&from.neighbours());
        let posts = open.iter().filter(|hex| hex.distance(CENTRE) == 1).count();
        if hexes.contains(&next) && !open.contains(&next) && (next.distance(CENTRE) > 1 || posts < 2) {
            open.push(next);
        }
    }
    if name == "backstab" {
        open = [(3, 3), (3, 2), (3, 4), (3, 1), (3, 5), (4, 1), (4, 4), (2, 1)].map(|(x, y)| hex(x, y)).into();
    }
    for hex in setup.board.hexes().filter(|hex| !open.contains(hex)) {
        setup.board.set(hex, WALL);
    }
    let arm = |dice: &mut Dice, share| {
        let mut weapon = weapon(dice.between(2, 6), dice.between(1, 2), &[]);
        weapon.specials.extend(dice.percent(share).then(|| brief_special(name)));
        weapon
    };
    setup.to_move = SideId(2);
    setup.luck = dice.pick(&[Luck::Independent, Luck::Independent, Luck::Independent, Luck::Biased]);
    add(&mut setup, 1, CENTRE, dice.between(4, 10), [arm(dice, 30)]);
    if dice.percent(60) {
        add(&mut setup, 1, open[dice.between(1, 2) as usize], dice.between(1, 5), [arm(dice, 30)]);
    }
    for index in 0..3 {
        let at = free_hex(dice, &setup, |hex| open.contains(&hex));
        let unit = add(&mut setup, 2, at, dice.between(2, 12), [arm(dice, 70)]);
        (unit.moves, unit.max_moves, unit.level) = (3, 3, dice.between(0, 1));
        if index == 0 && dice.percent(50) {
            (unit.level, unit.abilities, unit.attacks_left) = (3, vec![ability("leadership")], 0);
        } else if index == 1 && dice.percent(40) {
            unit.weapons.push(ranged(dice.between(1, 3), 3, &[]));
        }
    }
    setup
}

/// How often best play has differed from the fixed sequence, and how.
#[derive(Debug, Default)]
struct Tally {
    solved: usize,
    better: usize,
    screens: usize,
    helpers: usize,
}

impl Tally {
    fn compare_with_twin(&mut self, setup: &Setup, seed: u64) {
        let mut twin = Siege::new(setup, CENTRE);
        let Some(value) = twin.solve(4000) else { return };
        let kill = best(setup, CENTRE);
        if kill.way.is_none() && kill.chance > value + 1e-9 && !kill.warnings.is_empty() {
            // The fixed sequence leaves a rule out, and says so.
            return;
        }
        assert!((kill.chance - value).abs() < 1e-9, "seed {seed}: {value} for {kill:?}");
        assert_eq!((kill.proof, kill.bound), (Proof::Optimal, kill.chance), "seed {seed}");
        assert!(kill.bound > 0.0 || value == 0.0, "seed {seed}");
        self.solved += 1;
        if let Some(way) = &kill.way {
            assert!((twin.follow(way, Some(0), &twin.start) - value).abs() < 1e-9, "seed {seed}: {way:?}");
            self.better += 1;
            self.screens += usize::from(!way.screens.is_empty());
            self.helpers += usize::from(way.steps.iter().any(|step| step.moves.len() > 1));
        }
    }
}

#[test]
fn best_play_is_that_of_trying_every_action() {
    let mut tally = Tally::default();
    for seed in seeds(300) {
        tally.compare_with_twin(&screened(8 << 32 | seed), seed);
    }
    assert!(tally.solved > 150 && tally.better > 15 && tally.screens > 3 && tally.helpers > 0, "{tally:?}");
}

#[test]
fn so_it_is_through_screens_and_with_helpers_under_each_special() {
    for (name, first) in SPECIALS.iter().chain(&["plague"]).zip((13 << 32..).step_by(1 << 20)) {
        let mut tally = Tally::default();
        for seed in seeds(40) {
            tally.compare_with_twin(&pocket(first + seed, name), first + seed);
        }
        assert!(tally.better >= 5 && tally.screens > 0 && tally.helpers > 0, "{name}: {tally:?}");
    }
}

/// On these boards the twin and the search of every action would take too long, so only the relaxation gives bounds.
#[test]
fn no_way_that_is_found_exceeds_the_bound_of_a_search_cut_short() {
    let mut gaps = 0;
    for seed in seeds(40) {
        let mut setup = siege(9 << 32 | seed, 6);
        for unit in setup.units.iter_mut().skip(1).step_by(3) {
            (unit.side, unit.hp) = (SideId(1), unit.hp.min(4));
        }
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
