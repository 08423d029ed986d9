//! The game state: its actions against the twins, and each rule of play.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use warcouncil_tactics::*;

use crate::fixture::*;
use crate::random::{self, CENTRE, seeds, siege};
use crate::twin;

const HIT: fn(u32) -> u32 = |_| 0;
const MISS: fn(u32) -> u32 = |sides| sides - 1;

fn state(setup: &Setup) -> State {
    Position::new(setup.clone()).unwrap().state()
}

fn attack(state: &mut State, unit: Hex, target: Hex, mut dice: fn(u32) -> u32) {
    state.apply(Action::Attack { unit, target, weapon: 0 }, &mut dice).unwrap();
}

fn play(state: &mut State, action: Action) {
    state.apply(action, &mut { MISS }).unwrap();
}

/// A random game, as each state with the action that was taken in it.
fn random_game(seed: u64, length: usize) -> Vec<(State, Action)> {
    let (mut state, mut dice) = (state(&siege(seed, 5)), random::Dice::new(!seed));
    let step = |_| {
        let mut actions = state.legal_actions();
        if dice.percent(60) && actions.iter().any(|it| matches!(it, Action::Attack { .. })) {
            actions.retain(|it| matches!(it, Action::Attack { .. }));
        }
        let (before, action) = (state.clone(), dice.pick(&actions));
        state.apply(action, &mut |sides| dice.between(0, sides as i32 - 1) as u32).unwrap();
        (before, action)
    };
    (0..length).map(step).collect()
}

#[test]
fn the_legal_moves_are_those_of_the_twin() {
    for (state, _) in seeds(40).flat_map(|seed| random_game(seed, 25)).filter(|it| it.0.advancing().is_none()) {
        let setup = state.to_setup();
        let mut expected = BTreeSet::new();
        for unit in setup.units.iter().filter(|unit| unit.side == setup.to_move && !unit.is(Status::Petrified)) {
            let free = twin::reach::reach(&setup, unit).into_iter().filter(|(to, _)| state.unit_at(*to).is_none());
            expected.extend(free.map(|(to, left)| (unit.at, to, left)));
        }
        let found = state.legal_actions().into_iter().filter_map(|action| match action {
            Action::Move { from, to, moves_left } => Some((from, to, moves_left)),
            _ => None,
        });
        assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{state:?}");
    }
}

#[test]
fn joint_outcomes_are_those_of_every_sequence_of_strikes() {
    let mut fights = 0;
    for (state, action) in seeds(150).flat_map(|seed| random_game(seed, 12)) {
        let Action::Attack { unit, target, weapon } = action else { continue };
        let setup = state.to_setup();
        let at = |hex| setup.units.iter().find(|unit| unit.at == hex).unwrap();
        let others = setup.units.iter().filter(|other| ![unit, target].contains(&other.at)).collect();
        let field = twin::fight::Field { setup: &setup, turns: 0, fighters: [at(unit), at(target)], others };
        let (reply, ends) = field.fight(weapon);
        let mut expected: BTreeMap<_, f64> = BTreeMap::new();
        for (end, chance) in ends {
            let key = end.map(|it| (it.hp, [it.slowed, it.poisoned, it.petrified].map(|has| has && it.hp > 0)));
            *expected.entry(key).or_default() += chance;
        }
        let engagement = state.engage(unit, target, weapon).unwrap().with_reply(reply).unwrap();
        let outcomes = engagement.outcomes().unwrap();
        assert_close(outcomes.iter().map(|it| it.1).sum(), 1.0);
        for (FightOutcome { attacker, defender, .. }, chance) in outcomes {
            let key = [attacker, defender].map(|it| (it.hp, [it.slowed, it.poisoned, it.petrified]));
            assert_close(chance, expected[&key]);
        }
        fights += 1;
    }
    assert!(fights > 200);
}

#[test]
fn rolled_fights_end_as_often_as_their_chances_say() {
    for (state, action) in seeds(20).flat_map(|seed| random_game(seed, 8)) {
        let Action::Attack { unit, target, weapon } = action else { continue };
        let (engagement, mut dice) = (state.engage(unit, target, weapon).unwrap(), random::Dice::new(1));
        let mut shares: BTreeMap<FightOutcome, f64> = engagement.outcomes().unwrap().into_iter().collect();
        let mut totals: BTreeMap<[i32; 2], f64> = engagement.damage_odds().unwrap().into_iter().collect();
        for _ in 0..2000 {
            let mut dealt = [0; 2];
            let note = |strike: Strike| dealt[usize::from(!strike.by_attacker)] += strike.taken;
            let outcome = engagement.roll(&mut |sides| dice.between(0, sides as i32 - 1) as u32, note);
            *shares.get_mut(&outcome).unwrap() -= 1.0 / 2000.0;
            *totals.get_mut(&dealt).unwrap() -= 1.0 / 2000.0;
        }
        assert!(shares.values().chain(totals.values()).all(|gap| gap.abs() < 0.05), "{shares:?} {totals:?}");
    }
}

#[test]
fn a_view_of_a_state_answers_as_a_position_of_its_setup() {
    for (state, _) in seeds(30).flat_map(|seed| random_game(seed, 30)).step_by(5) {
        let (played, afresh) = (state.view(SideId(1), Sight::All).unwrap(), view(&state.to_setup()));
        for unit in afresh.units() {
            assert_eq!(played.unit_at(unit.at), Some(unit));
            let chance = |view: &View| view.kill(unit.at, &Limits::default()).map(|kill| (kill.chance * 1e9).round());
            assert_eq!(chance(&played), chance(&afresh), "{state:?}");
        }
        assert_eq!(played.lawful_bonus(CENTRE), afresh.lawful_bonus(CENTRE));
    }
}

#[test]
fn two_orders_of_moves_lead_to_one_state() {
    let mut setup = field(6, 6);
    setup.board.set(hex(1, 2), VILLAGE);
    setup.board.set(hex(4, 2), VILLAGE);
    grunt(&mut setup, 1, hex(1, 1));
    grunt(&mut setup, 1, hex(4, 1));
    let first = state(&setup);
    let after = |columns: &[i32]| {
        let mut state = first.clone();
        for &x in columns {
            let step = state.move_to(hex(x, 1), hex(x, 2)).unwrap();
            play(&mut state, step);
        }
        state
    };
    assert_eq!(HashSet::from([after(&[1, 4]), after(&[4, 1]), after(&[1]), after(&[])]).len(), 3);
}

/// A leader on a keep at 1,1 with a castle on 1,2, and one that is not joined to it on 1,4.
fn camp() -> Setup {
    let mut setup = field(4, 4);
    setup.board.terrains[usize::from(FOREST.0)].castle = true;
    setup.board.terrains[usize::from(WALL.0)].keep = true;
    for (y, terrain) in [(1, WALL), (2, FOREST), (4, FOREST)] {
        setup.board.set(hex(1, y), terrain);
    }
    grunt(&mut setup, 1, hex(1, 1)).leader = true;
    grunt(&mut setup, 2, hex(4, 4)).leader = true;
    grunt(&mut setup, 1, hex(9, 9)).price = 12;
    setup.recruits = setup.units.split_off(2);
    setup.recalls = setup.recruits.clone();
    setup.sides[0].gold = 21;
    setup
}

#[test]
fn a_leader_on_a_keep_buys_units_for_its_castle() {
    let (first, at) = (state(&camp()), hex(1, 2));
    let (recruit, recall) = (Action::Recruit { choice: 0, at }, Action::Recall { choice: 0, at });
    assert!(first.legal_actions().ends_with(&[recruit, recall, Action::EndTurn]));
    let outside = Action::Recruit { choice: 0, at: hex(1, 4) };
    assert_eq!(first.clone().apply(outside, &mut { HIT }), Err(Error::OutsideCastle { at: hex(1, 4) }));
    for (action, gold, recalls) in [(recruit, 9, 1), (recall, 1, 0)] {
        let mut state = first.clone();
        play(&mut state, action);
        assert_eq!((state.gold(SideId(1)), state.to_setup().recalls.len()), (Some(gold), recalls));
        assert_eq!(state.actions_of(at), []);
        assert_eq!(state.apply(recruit, &mut { HIT }), Err(Error::TooDear { price: 12, gold }));
    }
}

#[test]
fn villages_pay_and_support() {
    let mut setup = camp();
    setup.board.set(hex(3, 1), VILLAGE);
    (setup.sides[0].villages, setup.sides[0].village_income, setup.opening_turn) = (vec![hex(3, 1)], 5, true);
    grunt(&mut setup, 1, hex(2, 1)).level = 3;
    grunt(&mut setup, 1, hex(2, 2)).upkeep = Some(0);
    setup.last_turn = Some(2);
    let mut state = state(&setup);
    let mut seen = Vec::new();
    for _ in 0..4 {
        play(&mut state, Action::EndTurn);
        seen.push(([1, 2].map(|side| state.gold(SideId(side)).unwrap()), state.ending().is_some()));
    }
    assert_eq!(seen, [([21, 0], false), ([26, 0], false), ([26, 2], false), ([31, 2], true)]);
}

#[test]
fn only_a_unit_that_stood_still_rests() {
    let mut setup = field(6, 6);
    for x in [1, 3] {
        grunt(&mut setup, 2, hex(x, 1)).hp = 10;
    }
    let mut state = state(&setup);
    play(&mut state, Action::EndTurn);
    state.walk(&[hex(1, 1), hex(1, 2), hex(1, 1)]).unwrap();
    play(&mut state, Action::EndTurn);
    play(&mut state, Action::EndTurn);
    assert_eq!(state.units().map(|unit| unit.hp).collect::<Vec<_>>(), [10, 12]);
}

#[test]
fn a_leader_that_is_taught_plague_raises_no_second_leader() {
    let (killer, victim) = (hex(1, 2), hex(1, 3));
    let mut setup = field(1, 4);
    add(&mut setup, 1, killer, 20, [weapon(9, 1, &[])]).leader = true;
    add(&mut setup, 1, hex(1, 1), 5, []).abilities.push(crate::fixture::teaching("plague"));
    add(&mut setup, 2, victim, 5, []);
    add(&mut setup, 2, hex(1, 4), 5, []).leader = true;
    let mut played = state(&setup);
    attack(&mut played, killer, victim, HIT);
    assert_eq!(played.unit_at(victim).map(|corpse| (corpse.side, corpse.form.leader)), Some((SideId(1), false)));
}

#[test]
fn a_killer_feeds_raises_its_victim_and_advances() {
    let (killer, victim) = (hex(1, 1), hex(1, 2));
    let mut setup = field(3, 3);
    setup.board.set(hex(3, 3), VILLAGE);
    (setup.sides[1].villages, setup.sides[1].defeat) = (vec![hex(3, 3)], Defeat::NoLeader);
    let ghoul = add(&mut setup, 1, killer, 20, [weapon(9, 1, &["plague"])]);
    (ghoul.abilities, ghoul.leader, ghoul.experience) = (vec![ability("feeding")], true, 45);
    give_advancement(ghoul);
    ghoul.advancements[0].max_hp = 30;
    add(&mut setup, 2, victim, 5, []).leader = true;
    add(&mut setup, 2, hex(3, 1), 5, []);

    let mut played = state(&setup);
    attack(&mut played, killer, victim, HIT);
    let corpse = played.unit_at(victim).unwrap();
    assert_eq!((corpse.side, corpse.hp, corpse.moves, corpse.form.leader), (SideId(1), 20, 0, false));
    assert_eq!((played.ending(), played.village_owner(hex(3, 3))), (Some(Ending::Won(vec![SideId(1)])), None));
    assert_eq!(played.legal_actions(), [Action::Advance { choice: 0 }]);
    assert_eq!(played.apply(Action::EndTurn, &mut { HIT }), Err(Error::MustAdvance { unit: killer }));
    play(&mut played, Action::Advance { choice: 0 });
    let veteran = played.unit_at(killer).unwrap();
    assert_eq!((veteran.hp, veteran.max_hp, veteran.experience, played.advancing()), (31, 31, 3, None));

    setup.corpses = vec![Corpse::new(setup.units[2].clone())];
    let mut played = state(&setup);
    attack(&mut played, killer, victim, HIT);
    assert_eq!(played.unit_at(victim).map(|corpse| (corpse.side, corpse.hp)), Some((SideId(1), 5)));
}

#[test]
fn an_ambush_stops_a_walk() {
    let mut setup = field(3, 6);
    grunt(&mut setup, 1, hex(1, 1));
    grunt(&mut setup, 2, hex(2, 3)).abilities.push(Ability::new("ambush", AbilityKind::Hides));
    let (mut state, path) = (state(&setup), [1, 2, 3, 4, 5].map(|y| hex(1, y)));
    assert_eq!(state.walk(&[path[0], path[2]]), Err(Error::NotAdjacent { from: path[0], target: path[2] }));
    assert_eq!(state.walk(&path), Ok(hex(1, 3)));
    assert_eq!(state.unit_at(hex(1, 3)).unwrap().moves, 0);
    assert!(state.unit_at(hex(2, 3)).unwrap().statuses.has(Status::Uncovered));
}

#[test]
fn the_state_of_a_view_holds_only_what_is_seen() {
    let mut setup = field(20, 3);
    (setup.sides[0].fog, setup.sides[1].gold, setup.sides[1].defeat) = (Cover::BeyondVision, 77, Defeat::NoLeader);
    grunt(&mut setup, 1, hex(1, 1));
    grunt(&mut setup, 2, hex(20, 1)).leader = true;
    let seen = state(&setup).view(SideId(1), Sight::Player).unwrap().state();
    assert_eq!((seen.units().count(), seen.gold(SideId(2)), seen.ending()), (1, None, None));
}

#[test]
fn zones_of_control_hold_for_every_side() {
    let mut setup = field(1, 5);
    setup.sides = vec![Side::default(); 20];
    grunt(&mut setup, 1, hex(1, 1));
    grunt(&mut setup, 19, hex(1, 4));
    let mut state = state(&setup);
    let step = |moves_left| Ok(Action::Move { from: hex(1, 1), to: hex(1, 3), moves_left });
    assert_eq!(state.move_to(hex(1, 1), hex(1, 3)), step(0));
    state.remove(hex(1, 4)).unwrap();
    assert_eq!(state.move_to(hex(1, 1), hex(1, 3)), step(3));
}
