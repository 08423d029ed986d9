//! The damage that both fighters deal in one fight, which drain makes more than the hit points that they end up losing.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::solver::{JointState, NEGLIGIBLE, OddsModel, StrikeOrder};
use super::{FightStatus, FighterStart, PairsByHp};
use crate::Luck;

/// The most cases that are carried through the strikes of one fight.
const MAX_WORK: usize = 5_000_000;

/// One way in which the fight may stand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Case {
    state: JointState,
    dealt: [i32; 2],
    /// Under biased luck, the hits that each fighter has yet to land in this round.
    hits_left: [i32; 2],
}

/// Each pair of totals with its chance; none if that is too much work.
pub(crate) fn damage_totals(by_hp: PairsByHp, starts: &[FighterStart; 2]) -> Option<Vec<([i32; 2], f64)>> {
    let first = Case { state: JointState::new(starts), dealt: [0; 2], hits_left: [0; 2] };
    let order = StrikeOrder::new(by_hp.at(first.state.hp), starts);
    let (mut cases, mut totals, mut work) = (FxHashMap::from_iter([(first, 1.0)]), BTreeMap::new(), 0);
    for _ in 0..order.rounds {
        let mut strikes_left = order.strikes;
        order.round(|role| {
            work += cases.len();
            let before = std::mem::take(&mut cases);
            if work > MAX_WORK {
                return;
            }
            for (case, chance) in before {
                let strike = NextStrike { by_hp, role, strikes: order.strikes[role], strikes_left: strikes_left[role] };
                strike.follow(case, starts, |next, share| match chance * share {
                    ..NEGLIGIBLE => {}
                    chance if next.state.is_over() => *totals.entry(next.dealt).or_default() += chance,
                    chance => *cases.entry(next).or_default() += chance,
                });
            }
            strikes_left[role] -= 1;
        });
    }
    for (case, chance) in cases {
        *totals.entry(case.dealt).or_default() += chance;
    }
    (work <= MAX_WORK).then(|| totals.into_iter().collect())
}

/// One strike of a round.
struct NextStrike<'a> {
    by_hp: PairsByHp<'a>,
    role: usize,
    strikes: i32,
    strikes_left: i32,
}

impl NextStrike<'_> {
    /// Calls `next` with each case that can follow, and its chance.
    fn follow(&self, case: Case, starts: &[FighterStart; 2], mut next: impl FnMut(Case, f64)) {
        let (role, stats) = (self.role, &self.by_hp.at(case.state.hp)[self.role]);
        let mut hit = Case { state: case.state.after_hit(role, stats, starts, OddsModel::Exact), ..case };
        let damage = stats.damage[usize::from(case.state.status[role].has(FightStatus::SLOWED))];
        hit.dealt[role] = hit.dealt[role].saturating_add(damage.min(case.state.hp[1 - role]));
        if self.by_hp.luck == Luck::Independent {
            let chance = f64::from(stats.chance_to_hit) / 100.0;
            next(hit, chance);
            return next(case, 1.0 - chance);
        }
        let hundredths = if self.strikes_left == self.strikes {
            self.strikes * stats.chance_to_hit
        } else {
            100 * case.hits_left[role]
        };
        let more = f64::from(hundredths % 100) / 100.0;
        for (hits, share) in [(hundredths / 100, 1.0 - more), (hundredths / 100 + 1, more)] {
            let chance = f64::from(hits) / f64::from(self.strikes_left);
            // A chance that has become 0 or 100 since the draw overrules it.
            let mut drawn = if stats.chance_to_hit > 0 { hit } else { case };
            let mut not_drawn = if stats.chance_to_hit < 100 { case } else { hit };
            (drawn.hits_left[role], not_drawn.hits_left[role]) = (hits - 1, hits);
            next(drawn, share * chance);
            next(not_drawn, share * (1.0 - chance));
        }
    }
}
