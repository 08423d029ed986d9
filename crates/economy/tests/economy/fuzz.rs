//! A seeded mutation fuzzer for the two readers. `FUZZ_ROUNDS=5000000 FUZZ_SEED=7 cargo test fuzz` runs it for longer.

use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use warcouncil_economy::{Game, Goal, Plan, Rules, Tick, WrittenPlan, builtin};

const EVERY_KEY: &str = r#"tick = "1.5h"
payout = 2
goal = { reach = { "弓手" = 2 }, by = 12 }
deadline = [{ at = 9, have.gold = 0.5 }]
under_way = [{ name = "弓手", count = 1, at = 2 }]
event = [{ at = 5, lose.gold = 10, gain.keep = 1 }]
item.gold = { start = 50.25, cap.keep = 300, label.zh = "金币" }
item.keep = { start = 1, yields.gold = 20 }
item."弓手" = { time = 3, cost.gold = 60, uses.keep = 1, limit = 4, growth = 1.15 }
action.tent = { time = 1, requires.keep = 1, cost.gold = 9, gives.gold = 7 }
"#;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "0", "1", "-1", "0.5", "1e36", "-1e36", "1e-18", "999999", "4000000000", "170141183460469231731687303715884105727",
    "-170141183460469231731687303715884105728", "1.001", "inf", "0x1f", "\"", "'", "=", ",", ";", ":", ".", "\t", " ",
    "\n", "\r", "#", "{", "}", "[", "]", "{}", "x", "×", "@", "h", "d", "\"1e-18w\"", "，", "３", "\u{feff}", "\u{a0}",
    "İ", "营地", "tent", "gold", "time", "count", "name", "maximize", "reach", "cap", "yields", "uses", "gives", "by",
];

struct Mutator(TestRng);

impl Mutator {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    /// A few characters, or the whole of a word or number.
    fn stretch(&mut self, text: &str) -> Range<usize> {
        let start = text.floor_char_boundary(self.below(text.len() + 1));
        if self.below(2) == 0 {
            return start..text.floor_char_boundary(start + self.below(8));
        }
        let start = text[start..].find(|c: char| c.is_ascii_digit()).map_or(start, |digit| start + digit);
        start..text[start..].find(|c: char| !c.is_alphanumeric()).map_or(text.len(), |length| start + length)
    }

    fn mutated(&mut self, samples: &[&str]) -> String {
        let mut text = samples[self.below(samples.len())].to_owned();
        for _ in 0..=self.below(4) {
            let piece = match self.below(6) {
                0 => text[self.stretch(&text)].to_owned(),
                1 | 2 => PIECES[self.below(12)].to_owned(),
                _ => PIECES[self.below(PIECES.len())].to_owned(),
            };
            text.replace_range(self.stretch(&text), &piece);
        }
        text
    }
}

fn fuzz(samples: &[&str], try_it: impl Fn(&str, &mut Mutator)) {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let seed = setting("FUZZ_SEED", 1).to_le_bytes().repeat(2);
    let mut mutator = Mutator(TestRng::from_seed(RngAlgorithm::XorShift, &seed));
    for _ in 0..setting("FUZZ_ROUNDS", 2000) {
        let text = mutator.mutated(samples);
        assert!(catch_unwind(AssertUnwindSafe(|| try_it(&text, &mut mutator))).is_ok(), "on this input:\n{text}");
    }
}

/// Reads a plan and does with it all that `check` does. Returns whether it is valid.
fn check(game: &Game, text: &str) -> bool {
    let written = match WrittenPlan::read(game, text) {
        Ok(written) => written,
        Err(error) => {
            assert!(text.get(error.span).is_some());
            return false;
        }
    };
    let result = game.replay(written.plan());
    match &result {
        Ok(objective) => assert_eq!(objective_from_timeline(game, written.plan()), *objective),
        Err(broken) => assert!(game.earliest_for(written.plan(), broken.tick).is_none_or(|at| at >= broken.tick)),
    }
    result.is_ok()
}

/// The objective of a valid plan, worked out from the stock that is shown for its last tick.
fn objective_from_timeline(game: &Game, plan: &Plan) -> i128 {
    let last = game.timeline(plan, &game.key_ticks(plan)).unwrap().pop().unwrap();
    match game.goal() {
        Goal::Maximize { weights, .. } => weights.iter().map(|&(item, weight)| weight * last.stock[item]).sum(),
        Goal::Reach { amounts } => {
            assert!(amounts.iter().all(|&(item, units)| last.stock[item] >= units));
            last.tick.0.into()
        }
    }
}

#[test]
fn mutated_plans_are_read_or_refused_at_a_real_place() {
    let games = [crate::builtin("archers"), Game::from_toml(EVERY_KEY).unwrap()];
    let valid = Cell::new(0);
    fuzz(crate::plans::FORMS, |text, _| valid.set(valid.get() + games.iter().filter(|game| check(game, text)).count()));
    assert!(valid.get() > 0, "some mutated plans must stay valid, or their objective is never checked");
}

#[test]
fn mutated_rules_are_played_or_refused_at_a_real_place() {
    fuzz(&[EVERY_KEY, EVERY_KEY, &EVERY_KEY.replace("reach", "maximize"), builtin::ARCHERS.rules], |text, mutator| {
        let checked = Rules::from_toml(text).map_err(Into::into).and_then(|mut rules| {
            if mutator.below(4) == 0 {
                let path = mutator.mutated(&["item.gold.start", "event[0].lose.gold", "goal.by", "item.'弓手'.cost"]);
                rules.set(&path, &mutator.mutated(&["3", "{ gold = 3 }", "3h"]))?;
            }
            rules.check()
        });
        match checked {
            Err(errors) => {
                assert!(!errors.as_slice().is_empty());
                assert!(
                    errors.as_slice().iter().flat_map(|error| error.span.clone()).all(|span| text.get(span).is_some())
                );
            }
            Ok(game) if game.by() > Tick(100) => {}
            Ok(game) => {
                let _ = game.replay(&Plan::new(game.by(), []));
                check(&game, "2 tent, 弓手");
                assert!(game.to_lp().ok().is_none_or(|programme| programme.ends_with("End\n")));
            }
        }
    });
}
