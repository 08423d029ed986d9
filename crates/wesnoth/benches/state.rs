//! The game state: what a search pays for each step, on the save of the corpus that is nearest to 20 units.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod corpus;

use std::hash::{BuildHasher, BuildHasherDefault};
use std::hint::black_box;

use criterion::Criterion;
use rustc_hash::FxHasher;
use warcouncil_tactics::{Action, Position, State};

fn after(state: &State, action: Action) -> State {
    let mut next = state.clone();
    next.apply(black_box(action), &mut |sides| sides / 2).expect("the action is legal");
    next
}

/// A state in which the side to move can attack, perhaps after one move, and that attack.
fn contact(state: &State) -> Option<(State, Action)> {
    state.legal_actions().into_iter().find_map(|action| {
        let next = after(state, action);
        let attack = next.legal_actions().into_iter().find(|action| matches!(action, Action::Attack { .. }))?;
        Some((next, attack))
    })
}

fn main() {
    let setups = corpus::saves().into_iter().map(|save| corpus::setup(&save));
    let states = setups.map(|setup| Position::new(setup).expect("the save is a legal position").state());
    let nearest =
        states.filter_map(|state| contact(&state)).min_by_key(|(state, _)| state.units().count().abs_diff(20));
    let Some((state, attack)) = nearest else { return println!("No corpus: nothing to measure.") };
    let Action::Attack { unit, target, weapon } = attack else { unreachable!() };
    let moves: Vec<Action> = state.legal_actions().into_iter().filter(|it| matches!(it, Action::Move { .. })).collect();
    let board = state.to_setup().board;
    println!("{} units on {} by {} hexes, {} moves", state.units().count(), board.width, board.height, moves.len());

    let mut criterion = Criterion::default().configure_from_args();
    let (mut cycle, hasher) = (moves.iter().cycle(), BuildHasherDefault::<FxHasher>::default());
    criterion.bench_function("state/copy", |it| it.iter(|| state.clone()));
    criterion.bench_function("state/move", |it| it.iter(|| after(&state, *cycle.next().expect("there are moves"))));
    criterion.bench_function("state/hash", |it| it.iter(|| hasher.hash_one(black_box(&state))));
    criterion.bench_function("state/attack", |it| it.iter(|| after(&state, attack)));
    criterion.bench_function("state/outcomes", |it| it.iter(|| state.engage(unit, target, weapon)?.outcomes()));
    criterion.bench_function("state/end_turn", |it| it.iter(|| after(&state, Action::EndTurn)));
    criterion.bench_function("state/legal_actions", |it| it.iter(|| state.legal_actions()));
    criterion.final_summary();
}
