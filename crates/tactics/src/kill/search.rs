//! One round of the search for the best sequence.
//!
//! A round extends sequences one attack at a time, and keeps only so many of each length, those with the highest
//! bounds. If no sequence that it had to drop could have beaten the best one found, that is the proof. If one could, its
//! bound is a true bound, and the next round is wider.

use super::archive::Archive;
use super::assault::Cost;
use super::beam::{Beam, Node, Party, Seat, Trail};
use super::bound::{Bound, Ranking, StockId};
use super::chain::{Blow, Chain};
use super::layout::NOBODY;
use super::marshal::{Marshal, Step};
use super::options::AssaultId;
use super::problem::Problem;
use super::score::{CHANCE_TOLERANCE, Score, Value, compare};
use super::siege::MoverId;
use super::spread::{Lost, Spread};
use crate::Attack;
use crate::limits::{Clock, Stopped};

/// An attack by one mover on one distribution. Many steps make the same.
struct Strike {
    assault: AssaultId,
    /// The losses of earlier attackers after which it is another assault.
    exceptions: Vec<(Lost, AssaultId)>,
    loss: Lost,
    /// An index into [`Search::results`].
    result: usize,
    cost: Cost,
}

impl Strike {
    fn assault_after(&self, lost: Lost) -> AssaultId {
        self.exceptions.iter().find(|exception| exception.0 == lost).map_or(self.assault, |exception| exception.1)
    }
}

/// The distribution that some strikes leave, and the sequences that lead to it.
#[derive(Default)]
struct Aftermath {
    spread: Spread,
    /// The value of stopping there, and the bound on going on; none where that is no match for the best.
    stop: Option<Value>,
    hope: Option<Value>,
    seats: Vec<Seat>,
}

/// The extension of one node by one mover.
struct Sortie<'a> {
    node: &'a Node,
    /// The index of the node's first seat in [`Search::trails`], and the turn that the node has come to.
    first_trail: u32,
    turn: u8,
    mover: MoverId,
    party: Party,
    stock: StockId,
    is_last: bool,
    /// The losses that the node's distribution tells apart, if the mover may miss somebody.
    losses: &'a [Lost],
    /// The losses that a later mover may miss.
    missed: Lost,
}

pub(super) struct Search<'a> {
    problem: &'a Problem<'a>,
    chain: Chain<'a>,
    marshal: Marshal<'a>,
    ranking: Ranking,
    bound: Bound<'a>,
    beam: Beam,
    /// The last attacks of the seats that have been extended.
    trails: Vec<Option<Trail>>,
    /// Those of the present sortie. Aftermaths past the last that a strike names only keep their memory for reuse.
    strikes: Vec<Strike>,
    results: Vec<Aftermath>,
    pub best: Score,
    /// The attacks of `best`, if they are new.
    pub found: Option<Vec<Attack>>,
}

impl<'a> Search<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        archive: &'a Archive,
        best: Option<Score>,
        budget: usize,
        clock: Clock<'a>,
    ) -> Result<Self, Stopped> {
        let mut chain = Chain::new(problem, archive, clock);
        let ranking = Ranking::new(problem, &mut chain)?;
        let idle = Score { value: [0.0, -f64::from(problem.target.first_hp(0))], cost: Cost::default() };
        Ok(Self {
            marshal: Marshal::new(problem),
            bound: Bound::new(problem, &ranking, ranking.affordable(problem.depth, budget)),
            beam: Beam::new(problem.attackers_heal),
            trails: Vec::new(),
            strikes: Vec::new(),
            results: Vec::new(),
            best: best.unwrap_or(idle),
            found: None,
            problem,
            chain,
            ranking,
        })
    }

    /// Gives the best hope that was dropped at each length.
    pub fn round(&mut self, width: usize, budget: usize, clock: Clock<'a>) -> Result<Vec<Score>, Stopped> {
        let (problem, counted) = (self.problem, self.ranking.affordable(self.problem.depth, budget));
        if counted != self.bound.counted {
            self.bound = Bound::new(problem, &self.ranking, counted);
        }
        self.chain.clock = clock;
        self.trails.clear();
        let mut nodes = vec![Node {
            party: [NOBODY; 6],
            stock: 0,
            spread: self.chain.start(self.bound.prospect(0)),
            seats: vec![Seat { layout: 0, cost: Cost::default(), trail: None }],
            hope: Score { value: [1.0, 0.0], cost: Cost::default() },
        }];
        let mut hopes = Vec::new();
        for length in 0..problem.depth {
            self.beam.start(width);
            for node in nodes {
                clock.check()?;
                if length == 0 || node.hope.may_beat(&self.best, problem.attackers_heal) {
                    self.extend(&node, length)?;
                }
            }
            let dropped;
            (nodes, dropped) = self.beam.take(&self.chain, &self.best);
            hopes.extend(dropped);
        }
        Ok(hopes)
    }

    fn extend(&mut self, node: &Node, length: usize) -> Result<(), Stopped> {
        let (problem, roles, used) = (self.problem, &self.problem.roles, &node.party[..length]);
        let turn = used.iter().map(|&mover| problem.siege.turn_of(mover)).max().unwrap_or(0);
        let first_trail = self.trails.len() as u32;
        self.trails.extend(node.seats.iter().map(|seat| seat.trail));
        let mut losses: Vec<Lost> = node.spread.layers.iter().map(|it| it.lost).filter(|&lost| lost != 0).collect();
        losses.sort_unstable();
        losses.dedup();
        for (mover, effects) in (0..).zip(&problem.effects_of) {
            let waits = roles.earlier_mover[usize::from(mover)].is_some_and(|twin| !used.contains(&twin));
            if effects.is_empty() || used.contains(&mover) || problem.siege.turn_of(mover) < turn || waits {
                continue;
            }
            let (mut party, is_last) = (node.party, length + 1 == problem.depth);
            party[length] = mover;
            party.sort_unstable();
            let is_missed = !is_last && roles.dependants.iter().any(|other| !party.contains(other));
            let sortie = Sortie {
                stock: self.bound.after(node.stock, mover),
                losses: if losses.is_empty() || !roles.dependants.contains(&mover) { &[] } else { &losses },
                missed: if is_missed { Lost::MAX } else { 0 },
                turn: turn as u8,
                node,
                first_trail,
                mover,
                party,
                is_last,
            };
            self.sally(&sortie)?;
            self.gather(&sortie);
        }
        Ok(())
    }

    /// Tries each step of the mover from each seat, with each weapon.
    fn sally(&mut self, sortie: &Sortie) -> Result<(), Stopped> {
        self.strikes.clear();
        let mut checked = 0;
        for (trail, seat) in (sortie.first_trail..).zip(&sortie.node.seats) {
            if trail % 64 == 63 {
                self.chain.clock.check()?;
            }
            for index in self.marshal.steps(seat.layout, sortie.mover) {
                let step = self.marshal.steps[index as usize];
                for weapon in (0..step.assaults.len()).filter(|_| step.turn >= sortie.turn) {
                    let Some(strike) = self.strike(sortie, &step, weapon)? else { continue };
                    let (Strike { result, cost, .. }, mut total) = (&self.strikes[strike], seat.cost);
                    let result = &mut self.results[*result];
                    if result.stop.is_some() || result.hope.is_some() {
                        total.add(*cost, 1.0);
                        let trail = Some(Trail { before: trail, step: index, weapon: weapon as u8 });
                        result.seats.push(Seat { layout: step.next, cost: total, trail });
                    }
                }
            }
            if std::mem::replace(&mut checked, self.strikes.len()) != checked && self.is_hopeless(sortie) {
                break;
            }
        }
        Ok(())
    }

    /// Whether every effect that the mover can have has been tried, and none is any good.
    fn is_hopeless(&self, sortie: &Sortie) -> bool {
        let is_tried = |&effect| self.strikes.iter().any(|it| self.problem.effect_of[it.assault as usize] == effect);
        sortie.losses.is_empty()
            && self.strikes.iter().all(|strike| self.results[strike.result].seats.is_empty())
            && self.problem.effects_of[usize::from(sortie.mover)].iter().all(is_tried)
    }

    /// The index of the strike that a weapon makes at the end of a step; none unless it is allowed in every case.
    #[inline]
    fn strike(&mut self, sortie: &Sortie, step: &Step, weapon: usize) -> Result<Option<usize>, Stopped> {
        let Some(assault) = step.assaults[weapon] else { return Ok(None) };
        let (mut exceptions, mut can_fall) = (Vec::new(), self.problem.can_fall[assault as usize]);
        for &lost in sortie.losses {
            let Some(other) = self.marshal.assaults(step, lost)[weapon] else { return Ok(None) };
            exceptions.extend((other != assault).then_some((lost, other)));
            can_fall |= self.problem.can_fall[other as usize];
        }
        let loss = if can_fall { step.loss & sortie.missed } else { 0 };
        let is_same = |it: &Strike| it.assault == assault && it.loss == loss && it.exceptions.iter().eq(&exceptions);
        match self.strikes.iter().position(is_same) {
            None => self.new_strike(sortie, Strike { assault, exceptions, loss, result: 0, cost: Cost::default() }),
            known => Ok(known),
        }
    }

    fn new_strike(&mut self, sortie: &Sortie, mut strike: Strike) -> Result<Option<usize>, Stopped> {
        let effect = |strike: &Strike, lost| self.problem.effect_of[strike.assault_after(lost) as usize];
        let feels_the_same = |known: &&Strike| {
            known.loss == strike.loss
                && sortie.losses.iter().chain(&[0]).all(|&lost| effect(known, lost) == effect(&strike, lost))
        };
        strike.result = match self.strikes.iter().find(feels_the_same) {
            Some(known) => known.result,
            None => self.new_result(sortie, &strike)?,
        };
        if self.results[strike.result].stop.is_some() || self.results[strike.result].hope.is_some() {
            strike.cost = self.chain.cost(&sortie.node.spread, |lost| strike.assault_after(lost))?;
        }
        self.strikes.push(strike);
        Ok(Some(self.strikes.len() - 1))
    }

    fn results_in_use(&self) -> usize {
        self.strikes.iter().map(|strike| strike.result + 1).max().unwrap_or(0)
    }

    fn new_result(&mut self, sortie: &Sortie, strike: &Strike) -> Result<usize, Stopped> {
        let (problem, index, best) = (self.problem, self.results_in_use(), self.best.value);
        self.results.resize_with(self.results.len().max(index + 1), Aftermath::default);
        let result = &mut self.results[index];
        let blow = Blow {
            effect: &|lost| problem.effect_of[strike.assault_after(lost) as usize],
            loss: strike.loss,
            missed: sortie.missed,
            prospect: self.bound.prospect(sortie.stock),
        };
        result.seats.clear();
        if sortie.is_last && self.chain.dead_after(&sortie.node.spread, &blow)? < best[0] - CHANCE_TOLERANCE {
            (result.stop, result.hope) = (None, None);
            return Ok(index);
        }
        self.chain.mix(&sortie.node.spread, &blow, &mut result.spread)?;
        let is_a_match = |value: &Value| compare(*value, best).is_ge();
        let may_stop = result.spread.dead >= best[0] - CHANCE_TOLERANCE;
        result.stop = may_stop.then(|| self.chain.value(&result.spread)).filter(is_a_match);
        result.hope = match sortie.is_last {
            true => None,
            false => Some(self.bound.of(&mut self.chain, sortie.stock, &result.spread)?),
        }
        .filter(|value| is_a_match(value) && self.beam.admits(*value));
        Ok(index)
    }

    /// Takes the best of a sortie's sequences, and gives the beam those that may still beat it.
    fn gather(&mut self, sortie: &Sortie) {
        for index in 0..self.results_in_use() {
            let result = &mut self.results[index];
            let mut winner = None;
            for (value, seat) in
                result.stop.iter().flat_map(|&value| result.seats.iter().map(move |seat| (value, seat)))
            {
                if (Score { value, cost: seat.cost }).beats(&self.best) {
                    (self.best, winner) = (Score { value, cost: seat.cost }, seat.trail);
                }
            }
            if let Some(value) = result.hope {
                let may_beat = |cost| Score { value, cost }.may_beat(&self.best, self.problem.attackers_heal);
                result.seats.retain(|seat| may_beat(seat.cost));
                self.chain.promote(&mut result.spread, self.bound.prospect(sortie.stock));
                if !result.seats.is_empty() && !result.spread.layers.is_empty() {
                    self.beam.add(sortie.party, sortie.stock, &result.spread, value, &result.seats);
                    self.beam.thin_if_full(&self.chain, &self.best);
                }
            }
            if winner.is_some() {
                self.found = Some(self.attacks(winner));
            }
        }
    }

    fn attacks(&self, last: Option<Trail>) -> Vec<Attack> {
        let trails = std::iter::successors(last, |trail| self.trails[trail.before as usize]);
        let describe =
            |trail: Trail| self.marshal.steps[trail.step as usize].describe(self.problem.siege, trail.weapon.into());
        let mut attacks: Vec<Attack> = trails.map(describe).collect();
        attacks.reverse();
        attacks
    }
}
