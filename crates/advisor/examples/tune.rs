//! Tunes the adviser's weights by self-play, with simultaneous perturbation (SPSA).
//!
//! ```sh
//! cargo run --release -p warcouncil-advisor --example tune -- ROUNDS SAVE...
//! ```
//!
//! Each save should be of the first turn of a game for two sides. In each round all weights are nudged one way for one
//! player and the other way for its opponent, they play from both seats, and the weights move towards the winner's.
//! Then the result plays the present weights, for half as many rounds.

use std::error::Error;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use warcouncil_advisor::{AdviceOptions, Adviser, Weights};
use warcouncil_tactics::{Ending, Position, State};

/// The share by which a weight is nudged, and by which it moves for each game won.
const NUDGE: f32 = 0.3;
const STEP: f32 = 0.02;
/// Less than in real play, since many quick games say more than a few good ones.
const WORK: u32 = 40;
/// A game that is not over after this turn goes to a side whose army is so many times the other's.
const LAST_TURN: u32 = 14;
const DECISIVE: f64 = 1.3;

/// 1 if the first weights win as side 1, -1 if the second win as side 2, and 0 for a draw.
fn play(start: &State, weights: [Weights; 2], random: &mut Random) -> i32 {
    let mut players = weights.map(|weights| {
        let mut options = AdviceOptions::default();
        (options.work, options.weights) = (WORK, weights);
        Adviser::new(options)
    });
    let mut state = start.clone();
    while state.ending().is_none() && state.turn() <= LAST_TURN {
        let player = &mut players[usize::from(state.to_move().0 > 1)];
        player.play_turn(&mut state, &mut |sides| random.random_range(0..sides));
    }
    match state.ending() {
        Some(Ending::Won(sides)) => sides.first().map_or(0, |side| if side.0 == 1 { 1 } else { -1 }),
        _ => {
            let [first, second] = [true, false].map(|is_first| {
                let army = state.units().filter(|unit| (unit.side.0 == 1) == is_first);
                army.map(|unit| f64::from(unit.form.price)).sum::<f64>()
            });
            i32::from(first > DECISIVE * second) - i32::from(second > DECISIVE * first)
        }
    }
}

/// The results for `one`, from each seat.
fn play_both_seats(start: &State, one: Weights, other: Weights, random: &mut Random) -> [i32; 2] {
    [play(start, [one, other], random), -play(start, [other, one], random)]
}

fn scaled(mut weights: Weights, signs: &[f32], share: f32) -> Weights {
    for ((_, weight), sign) in weights.named().zip(signs) {
        *weight *= 1.0 + sign * share;
    }
    weights
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let rounds: usize = arguments.next().ok_or("give the number of rounds, then the saves")?.parse()?;
    let mut starts = Vec::new();
    for path in arguments {
        starts.push(Position::new(warcouncil_wesnoth::load(path.as_ref(), &Default::default())?.setup)?.state());
    }
    let (mut weights, mut random) = (Weights::default(), Random::seed_from_u64(0));
    for start in starts.iter().cycle().take(rounds) {
        let signs: Vec<f32> = weights.named().map(|_| if random.random() { 1.0 } else { -1.0 }).collect();
        let [one, other] = [NUDGE, -NUDGE].map(|share| scaled(weights, &signs, share));
        let lead: i32 = play_both_seats(start, one, other, &mut random).iter().sum();
        weights = scaled(weights, &signs, STEP * lead as f32);
    }
    for (name, weight) in weights.named() {
        println!("{name} = {weight:.2}");
    }
    let trials = starts.iter().cycle().take(rounds / 2);
    let results: Vec<i32> =
        trials.flat_map(|it| play_both_seats(it, weights, Weights::default(), &mut random)).collect();
    let count = |result: i32| results.iter().filter(|&&it| it == result).count();
    println!("Against the present weights: {} won, {} lost, {} drawn", count(1), count(-1), count(0));
    Ok(())
}
