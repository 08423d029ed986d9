//! Fights under [`Luck::Biased`](crate::Luck::Biased).
//!
//! A fighter's number of hits for a round is drawn at its first strike. Each order of them is as likely, so a strike
//! hits with the chance of the hits that are left over the strikes that are left. With the hits that are left in its
//! state, the fight is again a Markov chain.

use super::meter::{WORK_PER_NEW_STATE, WORK_PER_STATE};
use super::solver::{FightEnd, JointState, NEGLIGIBLE, OddsModel, StrikeOrder};
use super::weapon_table::{FighterStart, PairsByHp};

/// What it counts as to carry one case through a strike, which includes sorting it.
const WORK_PER_CASE: u64 = 10 * WORK_PER_STATE;

/// One way in which the fight may stand.
#[derive(Clone, Copy)]
struct Case {
    state: JointState,
    /// The hits that each fighter has yet to land in this round.
    hits_left: [i32; 2],
    chance: f64,
}

#[derive(Default)]
pub(super) struct BiasedChain {
    cases: Vec<Case>,
    next: Vec<Case>,
}

impl BiasedChain {
    pub fn capacity(&self) -> usize {
        self.cases.capacity()
    }

    /// `spend` hears of the work done, and says whether to go on.
    pub fn run(
        &mut self,
        by_hp: PairsByHp,
        starts: &[FighterStart; 2],
        order: &StrikeOrder,
        mut spend: impl FnMut(u64) -> bool,
    ) {
        self.cases.clear();
        self.cases.push(Case { state: JointState::new(starts), hits_left: [0; 2], chance: 1.0 });
        let (mut rounds, mut may_go_on) = (0, spend(0));
        while rounds < order.rounds && may_go_on && self.going_on() > NEGLIGIBLE {
            let mut strikes_left = order.strikes;
            order.round(|role| {
                if may_go_on {
                    let known = self.cases.len();
                    if strikes_left[role] == order.strikes[role] {
                        self.draw(by_hp, role, order.strikes[role]);
                    }
                    self.strike(by_hp, role, strikes_left[role], starts);
                    strikes_left[role] -= 1;
                    let new = self.cases.len().saturating_sub(known) as u64;
                    may_go_on = spend(known as u64 * WORK_PER_CASE + new * WORK_PER_NEW_STATE);
                }
            });
            rounds += 1;
        }
    }

    pub fn report(&self, ends: &mut [Vec<FightEnd>; 2]) {
        for (role, ends) in ends.iter_mut().enumerate() {
            ends.extend(self.cases.iter().map(|case| case.state.end(role, case.chance)));
        }
    }

    pub fn ends(&self) -> impl Iterator<Item = (JointState, f64)> {
        self.cases.iter().map(|case| (case.state, case.chance))
    }

    fn going_on(&self) -> f64 {
        self.cases.iter().filter(|case| !case.state.is_over()).map(|case| case.chance).sum()
    }

    /// Draws the number of hits for the round that `role` begins.
    fn draw(&mut self, by_hp: PairsByHp, role: usize, strikes: i32) {
        self.split(|case| {
            let hundredths = strikes * by_hp.at(case.state.hp)[role].chance_to_hit;
            let (mut fewer, mut more) = (*case, *case);
            (fewer.hits_left[role], more.hits_left[role]) = (hundredths / 100, hundredths / 100 + 1);
            (f64::from(hundredths % 100) / 100.0, more, fewer)
        });
    }

    fn strike(&mut self, by_hp: PairsByHp, role: usize, strikes_left: i32, starts: &[FighterStart; 2]) {
        self.split(|case| {
            let stats = &by_hp.at(case.state.hp)[role];
            let struck = case.state.after_hit(role, stats, starts, OddsModel::Exact);
            // A chance that has become 0 or 100 since the draw overrules it.
            let mut hit = Case { state: if stats.chance_to_hit > 0 { struck } else { case.state }, ..*case };
            let miss = Case { state: if stats.chance_to_hit < 100 { case.state } else { struck }, ..*case };
            hit.hits_left[role] -= 1;
            (f64::from(case.hits_left[role]) / f64::from(strikes_left), hit, miss)
        });
    }

    /// Splits each case in which the fight goes on. `branch` gives a chance, what follows with it, and what follows
    /// otherwise. Equal cases are then joined.
    fn split(&mut self, branch: impl Fn(&Case) -> (f64, Case, Case)) {
        self.next.clear();
        for case in &self.cases {
            if case.state.is_over() {
                self.next.push(Case { hits_left: [0; 2], ..*case });
                continue;
            }
            let (chance, yes, no) = branch(case);
            for (share, next) in [(chance, yes), (1.0 - chance, no)] {
                if case.chance * share > 0.0 {
                    self.next.push(Case { chance: case.chance * share, ..next });
                }
            }
        }
        let key = |case: &Case| (case.state.key(), case.hits_left);
        self.next.sort_unstable_by_key(key);
        self.next.dedup_by(|next, kept| {
            let same = key(next) == key(kept);
            kept.chance += if same { next.chance } else { 0.0 };
            same
        });
        std::mem::swap(&mut self.cases, &mut self.next);
    }
}
