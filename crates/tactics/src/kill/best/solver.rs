//! The searches for one target, and what they have established.

use super::effort::Effort;
use super::expectimax::{Expectimax, Game};
use super::policy::Policy;
use super::real::{Breadth, Real, RealChoice, RealKey};
use super::relaxed::{Relaxed, RelaxedChoice, RelaxedNode};
use super::roster::Roster;
use super::screens::Screens;
use crate::kill::Case;
use crate::kill::fight_cache::FightCache;
use crate::limits::{Clock, GRACE, Stopped};

/// Chances that differ by no more are equal.
pub(super) const EQUAL: f64 = 1e-10;
/// Every legal action is tried only if the attackers can be placed in at most so many ways.
const SMALL_BOARD: f64 = 1e5;

/// The share of the gap that the aspiration window covers.
const ASPIRATION: f64 = 1.0 / 1024.0;

/// The search for a way gets so many times less work while nothing promises one.
const UNPROMISING: u64 = 8;

/// One of the searches of the real game.
#[derive(Clone, Copy)]
enum Search {
    Aspiring,
    Attacks,
    Everything,
}

pub(super) struct Solver {
    relaxed: Relaxed,
    bounds: Expectimax<RelaxedNode, RelaxedChoice>,
    attacks: Expectimax<RealKey, RealChoice>,
    /// The same search with an aspiration window just below the bound. It drops a choice as soon as that loses
    /// anything, and so finds a way quickly where the bound is tight and many choices come near it.
    aspiring: Expectimax<RealKey, RealChoice>,
    /// None on a board that is too large for it.
    everything: Option<Expectimax<RealKey, RealChoice>>,
}

/// What is known of best play against one target.
pub(super) struct Verdict {
    pub fixed_chance: f64,
    /// The best way so far, if it beats the fixed sequence.
    pub policy: Option<Policy>,
    pub bound: f64,
}

impl Verdict {
    pub fn chance(&self) -> f64 {
        self.policy.as_ref().map_or(self.fixed_chance, |policy| policy.hp.death())
    }

    /// A bound of 0 says that the target cannot be killed, so only an exact 0 closes the gap to that.
    pub fn is_proved(&self) -> bool {
        self.bound <= self.chance() + if self.chance() > 0.0 { EQUAL } else { 0.0 }
    }
}

impl Solver {
    /// None if the target cannot be killed.
    pub fn new(case: Case, effort: &Effort) -> Result<Option<Self>, Stopped> {
        if case.turn_order.attacks.is_empty() {
            return Ok(None);
        }
        let mut roster = Roster::new(case);
        let (grid, centre) = (&roster.pieces.tables.grid, roster.cell_of(roster.target));
        let is_near = |id| grid.distance(roster.cell_of(id), centre) <= roster.range(id) + 1;
        let may_gain_attackers = roster.units().any(|id| roster.may_raise_attackers(id) && roster.may_send_corpse(id));
        if !may_gain_attackers && !roster.actors.iter().any(|actor| is_near(actor.id)) {
            return Ok(None);
        }
        let screens = Screens::new(&mut roster, effort)?;
        if !screens.may_gain_attackers && !screens.may_die(&roster, roster.target, effort)? {
            return Ok(None);
        }
        let placings: f64 = screens.open.reach.iter().map(|cells| cells.len() as f64).product();
        let everything = (placings <= SMALL_BOARD).then(Expectimax::new);
        let relaxed = Relaxed::new(roster, screens, effort)?;
        Ok(Some(Self {
            relaxed,
            bounds: Expectimax::new(),
            attacks: Expectimax::new(),
            aspiring: Expectimax::new(),
            everything,
        }))
    }

    /// Whether more work can change nothing.
    pub fn is_finished(&self) -> bool {
        self.relaxed.picks_posts
            && self.bounds.is_finished()
            && self.attacks.is_finished()
            && self.everything.as_ref().is_none_or(Expectimax::is_finished)
    }

    /// Gives each search that is due so much work. The verdict stays true wherever they are stopped.
    pub fn improve(&mut self, verdict: &mut Verdict, fight_cache: &FightCache, clock: Clock, work: u64) {
        let effort = || Effort::new(fight_cache, clock, work);
        self.tighten(verdict, &effort());
        let is_aspiring = self.bounds.is_finished() && !self.aspiring.is_finished();
        if is_aspiring && !verdict.is_proved() && !self.attacks.is_finished() {
            self.play(Search::Aspiring, verdict, &effort());
        }
        if !verdict.is_proved() && !self.attacks.is_finished() {
            // While even the relaxed game has shown no better way, the work is better spent on its bound.
            let root = self.relaxed.image(&self.relaxed.real_root());
            let has_promise = self.bounds.value(&root).is_some_and(|value| value.low > verdict.chance() + EQUAL);
            let share =
                if has_promise || self.bounds.is_finished() || !self.relaxed.is_sound { 1 } else { UNPROMISING };
            self.play(Search::Attacks, verdict, &Effort::new(fight_cache, clock, work / share));
        }
        if verdict.is_proved() || !self.bounds.is_finished() {
            return;
        }
        if !self.aspiring.is_finished() && !self.attacks.is_finished() {
            return;
        }
        if !self.relaxed.picks_posts {
            self.relaxed.picks_posts = true;
            self.bounds.restart();
            self.tighten(verdict, &effort());
        }
        if !verdict.is_proved() && self.bounds.is_finished() && self.attacks.is_finished() {
            self.play(Search::Everything, verdict, &effort());
        }
    }

    fn tighten(&mut self, verdict: &mut Verdict, effort: &Effort) {
        let root = self.relaxed.image(&self.relaxed.real_root());
        self.bounds.run(&mut self.relaxed, &root, verdict.chance(), effort);
        if self.relaxed.is_sound
            && let Some(value) = self.bounds.value(&root)
        {
            verdict.bound = verdict.bound.min(value.high);
        }
    }

    fn play(&mut self, search: Search, verdict: &mut Verdict, effort: &Effort) {
        let (chance, bound) = (verdict.chance(), verdict.bound);
        let (search, breadth, floor) = match (search, &mut self.everything) {
            (Search::Aspiring, _) => (&mut self.aspiring, Breadth::Attacks, bound - (bound - chance) * ASPIRATION),
            (Search::Attacks, _) => (&mut self.attacks, Breadth::Attacks, chance),
            (Search::Everything, Some(everything)) => (everything, Breadth::Everything, chance),
            (Search::Everything, None) => return,
        };
        let root = self.relaxed.real_root();
        let mut real = Real { relaxed: &mut self.relaxed, bounds: &self.bounds, breadth };
        search.run(&mut real, &root, floor, effort);
        let Some(value) = search.value(&real.key(&root)) else { return };
        if breadth == Breadth::Everything {
            verdict.bound = verdict.bound.min(value.high);
        }
        let beats = |chance: f64| chance > verdict.chance() + if verdict.chance() > 0.0 { EQUAL / 2.0 } else { 0.0 };
        if beats(value.low) {
            let effort = Effort::new(effort.fight_cache, effort.clock.extended(GRACE / 2), u64::MAX);
            if let Ok(policy) = Policy::new(&mut real, search, verdict.fixed_chance, &effort)
                && beats(policy.hp.death())
            {
                verdict.policy = Some(policy);
            }
        }
    }
}
