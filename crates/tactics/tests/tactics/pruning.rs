//! Each pruning rule of the kill search can be switched off without changing the answer.

use warcouncil_tactics::*;

use crate::fixture::{WALL, ability, add, assert_close, field, kill, special, teaching, view, weapon};
use crate::random::{CENTRE, Dice, seeds, siege};

/// The chance, the damage, and the attackers' deaths and wounds; and the work that it took.
fn search(view: &View, settings: SearchSettings) -> ([f64; 4], u64) {
    let (kill, work) = view.kill_with(CENTRE, &Limits::default(), settings).unwrap();
    assert_eq!(kill.proof, Proof::Optimal);
    let sum = |figure: fn(&AttackOdds) -> f64| kill.attacks.iter().map(figure).sum();
    ([kill.chance, kill.expected_damage, sum(|odds| odds.risk), sum(|odds| odds.expected_loss)], work)
}

fn are_close(a: [f64; 4], b: [f64; 4]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-8)
}

#[test]
fn each_rule_saves_work_and_changes_no_answer() {
    let mut saved_work = vec![false; PruningRule::ALL.len()];
    for seed in seeds(80) {
        let view = view(&siege(6 << 32 | seed, 4));
        let (expected, least_work) = search(&view, SearchSettings::default());
        for (&rule, saved_work) in PruningRule::ALL.iter().zip(&mut saved_work) {
            let (found, work) = search(&view, SearchSettings::default().without(rule));
            assert!(are_close(found, expected), "seed {seed} without {rule:?}: {found:?} for {expected:?}");
            *saved_work |= work > least_work;
        }
    }
    for (rule, saved_work) in PruningRule::ALL.iter().zip(saved_work) {
        assert!(saved_work, "{rule:?} never acted");
    }
}

#[test]
fn with_no_rule_at_all_the_answer_is_the_same() {
    let none = PruningRule::ALL.iter().fold(SearchSettings::default(), |settings, &rule| settings.without(rule));
    for seed in seeds(80) {
        let view = view(&siege(7 << 32 | seed, 3));
        let ((expected, _), (found, _)) = (search(&view, SearchSettings::default()), search(&view, none));
        assert!(are_close(found, expected), "seed {seed}: {found:?} for {expected:?}");
    }
}

#[test]
fn helpers_that_are_merged_help_as_they_would_on_each_hex() {
    let mut savings = 0;
    for seed in seeds(40) {
        let (mut setup, dice) = (siege(12 << 32 | seed, 5), &mut Dice::new(seed));
        for unit in &mut setup.units[1..] {
            match dice.pick(&["leadership", "leadership", "illuminates", "illuminates", "diversion", "backstab"]) {
                "backstab" => unit.weapons[0].specials = vec![special("backstab")],
                name => unit.abilities = vec![ability(name)],
            }
        }
        let view = view(&setup);
        let (expected, least_work) = search(&view, SearchSettings::default());
        for rule in [PruningRule::EquivalentHelp, PruningRule::EquivalentExits] {
            let (found, work) = search(&view, SearchSettings::default().without(rule));
            assert!(are_close(found, expected), "seed {seed} without {rule:?}: {found:?} for {expected:?}");
            savings += usize::from(work > least_work && rule == PruningRule::EquivalentHelp);
        }
    }
    assert!(savings > 5, "{savings}");
}

/// The teacher's rule looks behind the target between two looks at the attacker's neighbours.
#[test]
fn a_taught_backstab_counts_beside_another_helper() {
    let ring = CENTRE.neighbours();
    for (turn, mirror) in (0..6).flat_map(|turn| [(turn, 1), (turn, 5)]) {
        let (mut setup, slot) = (field(5, 5), |step: usize| ring[(turn + step * mirror) % 6]);
        let outside = |step: usize, direction: usize| slot(step).neighbours()[(turn + direction * mirror) % 6];
        setup.to_move = SideId(2);
        setup.board.set(slot(2), WALL);
        add(&mut setup, 1, CENTRE, 11, []);
        add(&mut setup, 2, slot(0), 9, [weapon(4, 1, &[])]).moves = 0;
        add(&mut setup, 2, slot(3), 9, [weapon(0, 1, &[])]).moves = 0;
        add(&mut setup, 2, outside(0, 5), 9, [weapon(0, 1, &[])]).abilities = vec![teaching("backstab")];
        let captain = add(&mut setup, 2, outside(0, 1), 9, [weapon(0, 1, &[])]);
        (captain.level, captain.moves, captain.abilities) = (2, 1, vec![ability("leadership")]);
        // It needs the slot on the captain's side, so the teacher must help from the other.
        add(&mut setup, 2, outside(1, 1), 9, [weapon(1, 1, &[])]).moves = 1;
        assert_close(kill(&setup, CENTRE).chance, 0.6 * 0.6);
    }
}
