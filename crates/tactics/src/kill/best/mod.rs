//! Best play: the highest chance to kill a unit that any way of playing the turn achieves.
//!
//! The answer is squeezed from both sides. A relaxed game, in which attackers are never in each other's way, gives a
//! bound. A search of the real game, guided by the relaxed one, gives a way of playing. `docs/algorithms.md` has the
//! whole argument.
//!
//! | Modules | Job |
//! |---|---|
//! | `roster`, `changes`, `ground`, `screens` | who can get where, who can die, and every fight that may happen |
//! | `effects`, `posts`, `relaxed`, `open_game` | the relaxed game, and a quick bound on it |
//! | `real`, `movegen` | the real game |
//! | `expectimax`, `effort`, `solver` | the search of either |
//! | `policy`, `way` | plays what was found through every result, which gives the answer |
//!
//! | Word | Meaning |
//! |---|---|
//! | roster | the units that take part, with every form that they may have during the attack |
//! | actor | a unit that can move or attack in one of the attackers' turns |
//! | screen | a unit that is not the target, and whose death may help the attackers |
//! | defender | the target, or a screen whose wounds are followed |
//! | raiser, prey | a unit whose plague may raise a corpse, and the units that such a corpse may attack |
//! | post | a hex next to a defender |

mod changes;
mod effects;
mod effort;
mod expectimax;
mod ground;
mod movegen;
mod open_game;
mod policy;
mod posts;
mod real;
mod relaxed;
mod roster;
mod screens;
mod solver;
pub(crate) mod way;

use rayon::prelude::*;

use self::effort::Effort;
use self::solver::{EQUAL, Solver, Verdict};
use super::Case;
use super::answer::{Kill, Proof};
use super::fight_cache::FightCache;
use super::settings::SearchSettings;
use crate::limits::Clock;

/// A gap between the chance and the bound that is too small to matter to a player.
const SETTLED: f64 = 0.01;
/// The rounds after which such a gap is left as it is: for one answer, and for each of many.
const SETTLED_ROUNDS: [u32; 2] = [11, 4];

/// The most work of one round over all cases. Their tables all stay in memory, and grow with the work.
const MAX_ROUND_WORK: u64 = 100_000_000;

/// One case's search.
struct Task {
    solver: Option<Solver>,
    verdict: Verdict,
    is_finished: bool,
}

/// Turns the best fixed sequence of each case into its best play. The searches advance in step, so that a hard one
/// cannot use up the others' time.
pub(super) fn improve_all<T: Sync>(
    cases: &[T],
    case: impl Fn(&T) -> Case + Sync,
    kills: Vec<Kill>,
    fight_cache: &FightCache,
    clock: Clock,
    settings: SearchSettings,
) -> Vec<Kill> {
    let task = |kill: &Kill| {
        let verdict = Verdict { fixed_chance: kill.chance, policy: None, bound: 1.0 };
        Task { solver: None, is_finished: verdict.is_proved(), verdict }
    };
    let mut tasks: Vec<Task> = kills.iter().map(task).collect();
    for round in 0..settings.rounds {
        // The first round tells which hexes are safe, which is worth a little time over the limit.
        let clock = if round == 0 { clock.extended(settings.grace / 2) } else { clock };
        let leaves_settled = round + 1 >= SETTLED_ROUNDS[usize::from(cases.len() > 1)];
        let open: Vec<_> = cases.iter().zip(&mut tasks).filter(|(_, task)| !task.is_finished).collect();
        if open.is_empty() || open.len() as u64 * (settings.first_work << round) > MAX_ROUND_WORK {
            break;
        }
        open.into_iter().par_bridge().for_each(|(id, task)| {
            task.advance(|| case(id), fight_cache, clock, settings.first_work << round);
            task.is_finished |= leaves_settled && task.verdict.bound - task.verdict.chance() <= SETTLED;
            if task.is_finished {
                task.solver = None;
            }
        });
    }
    kills.into_iter().zip(tasks).map(|(kill, task)| report(kill, task.verdict)).collect()
}

impl Task {
    fn advance(&mut self, case: impl Fn() -> Case, fight_cache: &FightCache, clock: Clock, work: u64) {
        if clock.check().is_err() {
            return;
        }
        if self.solver.is_none() {
            match Solver::new(case(), &Effort::new(fight_cache, clock, u64::MAX)) {
                Ok(None) => self.verdict.bound = 0.0,
                solver => self.solver = solver.ok().flatten(),
            }
        }
        if let Some(solver) = &mut self.solver {
            solver.improve(&mut self.verdict, fight_cache, clock, work);
        }
        self.is_finished = self.verdict.is_proved() || self.solver.as_ref().is_none_or(Solver::is_finished);
    }
}

fn report(mut kill: Kill, verdict: Verdict) -> Kill {
    let (chance, is_proved) = (verdict.chance(), verdict.is_proved());
    // A fixed sequence that has a warning may count on something that play would take away.
    debug_assert!(verdict.bound >= chance - 10.0 * EQUAL || !kill.warnings.is_empty(), "the bound is true");
    (kill.chance, kill.bound) = (chance, if is_proved { chance } else { verdict.bound.min(1.0) });
    kill.proof = if is_proved { Proof::Optimal } else { Proof::Feasible };
    if let Some(policy) = verdict.policy {
        kill.expected_damage = kill.expected_damage.max(policy.expected_damage);
        (kill.hp, kill.way) = (policy.hp, Some(policy.way));
    }
    kill
}
