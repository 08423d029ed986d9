//! Finds a good plan by threshold accepting: a change is kept unless it loses more than a margin, which falls to zero.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::atlas::Cell;
use super::evaluator::{Evaluator, Order, PlannedAttack};

/// The most that a change may lose at first, in gold.
const FIRST_MARGIN: f32 = 2.5;
/// So many units are planned anew after a fight, and beyond them only those whose orders no longer hold.
const MAX_REPLANNED: usize = 9;

pub(crate) struct Search<'a, 'b> {
    evaluator: &'b mut Evaluator<'a>,
    random: Xoshiro256PlusPlus,
    plan: Vec<Order>,
    /// The units that have a choice.
    active: Vec<usize>,
    /// For each unit, its choices, those that did best on their own first.
    ranked: Vec<Vec<usize>>,
    /// For each enemy that can be attacked, each unit and choice that does.
    attackers: Vec<Vec<(usize, usize)>>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(evaluator: &'b mut Evaluator<'a>) -> Self {
        let choices = evaluator.choices;
        let mut attackers = vec![Vec::new(); evaluator.field.enemies.len()];
        for (unit, choices) in choices.iter().enumerate() {
            for (index, assault) in choices.iter().enumerate().filter_map(|(index, it)| Some((index, it.assault?))) {
                attackers[assault.target].push((unit, index));
            }
        }
        attackers.retain(|attacks| !attacks.is_empty());
        Self {
            random: Xoshiro256PlusPlus::seed_from_u64(0),
            plan: vec![Order::default(); choices.len()],
            active: (0..choices.len()).filter(|&unit| choices[unit].len() > 1).collect(),
            ranked: vec![Vec::new(); choices.len()],
            attackers,
            evaluator,
        }
    }

    /// The best plan found in about `work` tries for each unit that has a choice. It begins with the orders of `hints`.
    /// Of the units that have one, only those nearest to `focus`, where something has just happened, are planned anew.
    pub fn run(mut self, hints: &[(usize, Order)], focus: Option<Cell>, work: u32) -> Vec<Order> {
        for &(unit, order) in hints {
            let before = self.plan.clone();
            self.give(unit, order);
            if !self.is_possible() {
                self.plan = before;
            }
        }
        let is_settled = |unit: usize| hints.contains(&(unit, self.plan[unit]));
        let distance = |unit: usize| {
            focus.map(|cell| self.evaluator.atlas.steps_between(cell, self.evaluator.field.own[unit].cell))
        };
        self.active.sort_by_key(|&unit| (is_settled(unit), distance(unit)));
        self.active.truncate(self.active.iter().filter(|&&unit| !is_settled(unit)).count().max(MAX_REPLANNED));
        let mut worth = self.sweep();
        let (mut best, mut most) = (self.plan.clone(), worth);
        let tries = u64::from(work) * self.active.len() as u64;
        let mut before = self.plan.clone();
        for done in 0..tries {
            before.clone_from(&self.plan);
            self.change();
            let left = 1.0 - done as f32 / tries as f32;
            let margin = FIRST_MARGIN * left * left * self.random.random::<f32>();
            match (self.plan != before && self.is_possible()).then(|| self.evaluator.worth(&self.plan)) {
                Some(new) if new >= worth - margin => worth = new,
                _ => self.plan.clone_from(&before),
            }
            if worth > most {
                most = worth;
                best.clone_from(&self.plan);
            }
        }
        self.plan = best;
        self.sweep();
        self.plan
    }

    /// Gives each unit in turn the best of its choices that are free, and ranks them all. Returns the plan's worth.
    fn sweep(&mut self) -> f32 {
        let mut most = self.evaluator.worth(&self.plan);
        for unit in self.active.clone() {
            let (choices, mut best) = (&self.evaluator.choices[unit], self.plan[unit]);
            let mut judged = Vec::new();
            for choice in self.shortlist(unit) {
                self.plan[unit] = Order { choice, ..best };
                let is_free = self.holder(unit, choices[choice].cell).is_none() && self.is_possible();
                // A cell that a friend wants is probably a good one.
                let worth = if is_free { self.evaluator.worth(&self.plan) } else { most - FIRST_MARGIN };
                if worth > most {
                    (best, most) = (self.plan[unit], worth);
                }
                judged.push((choice, worth));
            }
            self.plan[unit] = best;
            judged.sort_by(|a, b| b.1.total_cmp(&a.1));
            self.ranked[unit] = judged.into_iter().map(|(choice, _)| choice).collect();
        }
        most
    }

    /// All of a unit's choices, or the better half once they are ranked.
    fn shortlist(&self, unit: usize) -> Vec<usize> {
        match &self.ranked[unit][..] {
            [] => (0..self.evaluator.choices[unit].len()).collect(),
            ranked => ranked[..ranked.len().div_ceil(2)].to_vec(),
        }
    }

    fn change(&mut self) {
        let Some(&unit) = self.active.choose(&mut self.random) else { return };
        match self.random.random_range(0..10) {
            0..2 => self.gang_up(),
            2 => self.call_off(),
            3 if self.evaluator.choice(unit, &self.plan).assault.is_some() => {
                self.plan[unit].rank = self.random.random()
            }
            3 | 4 => {
                self.choose_anew(unit);
                let cell = self.evaluator.choice(unit, &self.plan).cell;
                let is_near = |&other: &usize| {
                    other != unit
                        && self.evaluator.atlas.steps_between(cell, self.evaluator.choice(other, &self.plan).cell) <= 4
                };
                if let Some(other) = self.active.iter().copied().filter(is_near).choose(&mut self.random) {
                    self.choose_anew(other);
                }
            }
            _ => self.choose_anew(unit),
        }
    }

    /// Has a few more units attack one enemy. One alone often loses by it.
    fn gang_up(&mut self) {
        if self.attackers.is_empty() {
            return;
        }
        let target = self.random.random_range(0..self.attackers.len());
        for _ in 0..self.random.random_range(1..=4) {
            let drawn =
                [(); 2].map(|()| self.attackers[target][self.random.random_range(0..self.attackers[target].len())]);
            let promise = |&(unit, choice): &(usize, usize)| {
                let is_taken = self.holder(unit, self.evaluator.choices[unit][choice].cell).is_some();
                (is_taken, self.ranked[unit].iter().position(|&it| it == choice))
            };
            let (unit, choice) = std::cmp::min_by_key(drawn[0], drawn[1], promise);
            let rank = self.random.random();
            self.give(unit, Order { choice, rank });
        }
    }

    /// Has all who attack one enemy do something else.
    fn call_off(&mut self) {
        let attacks = self.evaluator.attacks(&self.plan);
        let Some(&PlannedAttack { target, .. }) = attacks.choose(&mut self.random) else { return };
        for attack in attacks.into_iter().filter(|attack| attack.target == target) {
            self.choose_anew(attack.unit);
        }
    }

    fn choose_anew(&mut self, unit: usize) {
        let order = self.draw(unit);
        self.give(unit, order);
    }

    /// Mostly one of the unit's better choices.
    fn draw(&mut self, unit: usize) -> Order {
        let (ranked, share) = (&self.ranked[unit], self.random.random::<f32>());
        let choice = ranked.get((share * share * share * ranked.len() as f32) as usize).copied().unwrap_or(0);
        Order { choice, rank: self.random.random() }
    }

    /// Whoever was to end on the same cell takes the one that this frees, if it can, or looks for another.
    fn give(&mut self, unit: usize, order: Order) {
        let (choices, left) = (self.evaluator.choices, self.evaluator.choice(unit, &self.plan).cell);
        self.plan[unit] = order;
        let Some(other) = self.holder(unit, choices[unit][order.choice].cell) else { return };
        let swap = self.ranked[other].iter().copied().find(|&choice| choices[other][choice].cell == left);
        self.plan[other] = match swap {
            Some(choice) if self.random.random() => Order { choice, ..self.plan[other] },
            _ => {
                let mut free =
                    (0..choices[other].len()).filter(|&it| self.holder(other, choices[other][it].cell).is_none());
                let fallback = Order { choice: free.next().unwrap_or(0), rank: 0 };
                let drawn = self.draw(other);
                if self.holder(other, choices[other][drawn.choice].cell).is_none() { drawn } else { fallback }
            }
        };
    }

    /// The other unit that is to end on a cell.
    fn holder(&self, unit: usize, cell: Cell) -> Option<usize> {
        (0..self.plan.len()).find(|&other| other != unit && self.evaluator.choice(other, &self.plan).cell == cell)
    }

    /// Whether each unit ends on a cell of its own, and none waits in a circle for another to leave.
    fn is_possible(&self) -> bool {
        let (own, end) = (&self.evaluator.field.own, |unit: usize| self.evaluator.choice(unit, &self.plan).cell);
        let awaited = |&unit: &usize| own.iter().position(|it| it.cell == end(unit)).filter(|&other| other != unit);
        (0..own.len()).filter(|&unit| self.plan[unit].choice > 0).all(|unit| {
            self.holder(unit, end(unit)).is_none()
                && std::iter::successors(Some(unit), awaited).nth(own.len()).is_none()
        })
    }
}
