//! How the dice fell for each side, against what was expected.
//!
//! Each fight counts as it began, and each strike with the chance that it had. What the dice of one fight did to later
//! ones is not luck in those.

use warcouncil_tactics::{Battle, Deed, History, Moment, SideId, State};

use crate::evaluation::gain;
use crate::sum::Sum;

/// A total over the game, and where it lies among those that the dice could have given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// The total.
    pub actual: i64,
    /// Its average.
    pub expected: f64,
    /// The chance of this total or less; none if the figures are too large to work it out.
    pub at_most: Option<f64>,
    /// The chance of this total or more.
    pub at_least: Option<f64>,
}

/// One measure of a side's luck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// What the side did to others, in attack and in defence.
    pub dealt: Tally,
    /// What others did to it.
    pub taken: Tally,
    /// The first less the second.
    pub net: Tally,
}

/// The luck of one side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Luck {
    /// The side.
    pub side: SideId,
    /// In strikes that hit.
    pub hits: Measure,
    /// In hit points taken by strikes. What drain gives back is not subtracted.
    pub damage: Measure,
    /// In units killed.
    pub kills: Measure,
    /// After each of its fights, by how much its net damage so far exceeds the expected.
    pub course: Vec<(Moment, f64)>,
}

/// A fight that went far from its average.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Swing {
    /// The moment just before it.
    pub moment: Moment,
    /// The fight.
    pub battle: Battle,
    /// The side that it favoured.
    pub favoured: SideId,
    /// What that side gained beyond the average, in gold.
    pub gain: f64,
    /// The chance of a result at least as good for that side.
    pub chance: f64,
}

/// A fight, with the odds of each pair of what the attacker and the defender deal.
pub(crate) struct Odds<'a> {
    moment: Moment,
    before: &'a State,
    battle: &'a Battle,
    sides: [SideId; 2],
    damage: Vec<([i32; 2], f64)>,
    kills: Vec<([i32; 2], f64)>,
}

/// The fights of a game, without any that is too large to work out; and how many of those there are.
pub(crate) fn fights(history: &History) -> (Vec<Odds<'_>>, usize) {
    let battles = history.steps().windows(2).filter_map(|pair| match &pair[1].deed {
        Deed::Attack(battle) => Some((&pair[0], &**battle)),
        _ => None,
    });
    let all: Vec<Option<Odds>> = battles.map(|(step, battle)| Odds::new(step.moment, &step.state, battle)).collect();
    let left_out = all.iter().filter(|odds| odds.is_none()).count();
    (all.into_iter().flatten().collect(), left_out)
}

impl<'a> Odds<'a> {
    fn new(moment: Moment, before: &'a State, battle: &'a Battle) -> Option<Self> {
        let [attacker, defender] = battle.engagement.hexes().map(|at| before.unit_at(at).map(|unit| unit.side));
        let outcomes = battle.engagement.outcomes().ok()?;
        let kills =
            outcomes.iter().map(|(end, chance)| ([end.defender, end.attacker].map(|it| (it.hp == 0).into()), *chance));
        let damage = battle.engagement.damage_odds().ok()?;
        Some(Self { moment, before, battle, sides: [attacker?, defender?], damage, kills: kills.collect() })
    }

    pub fn involves(&self, side: SideId) -> bool {
        self.sides.contains(&side)
    }

    pub fn swing(&self) -> Option<Swing> {
        let engagement = &self.battle.engagement;
        let value = |outcome| gain(self.before, engagement.hexes(), outcome);
        let (outcomes, actual) = (engagement.outcomes().ok()?, value(&self.battle.outcome));
        let surplus = actual - outcomes.iter().map(|(outcome, chance)| chance * value(outcome)).sum::<f64>();
        let as_good = outcomes.iter().filter(|(outcome, _)| (value(outcome) - actual) * surplus.signum() >= 0.0);
        Some(Swing {
            moment: self.moment,
            battle: self.battle.clone(),
            favoured: self.sides[usize::from(surplus < 0.0)],
            gain: surplus.abs(),
            chance: as_good.map(|(_, chance)| chance).sum::<f64>().min(1.0),
        })
    }
}

/// What one side has dealt and taken so far.
#[derive(Default)]
struct Ledger {
    dealt: Sum,
    taken: Sum,
    net: Sum,
}

impl Ledger {
    /// Adds pairs of what the attacker and the defender deal, for the side in `role`.
    fn add(&mut self, role: usize, actual: [i32; 2], odds: &[([i32; 2], f64)]) {
        for (sum, [own, other]) in [(&mut self.dealt, [1, 0]), (&mut self.taken, [0, 1]), (&mut self.net, [1, -1])] {
            let value = |pair: [i32; 2]| own * pair[role] + other * pair[1 - role];
            sum.add(value(actual), odds.iter().map(|&(pair, chance)| (value(pair), chance)));
        }
    }

    fn measure(&self) -> Measure {
        let [dealt, taken, net] = [&self.dealt, &self.taken, &self.net].map(|sum| {
            let tails = sum.tails();
            let (at_most, at_least) = (tails.map(|tails| tails[0]), tails.map(|tails| tails[1]));
            Tally { actual: sum.actual, expected: sum.expected, at_most, at_least }
        });
        Measure { dealt, taken, net }
    }
}

pub(crate) fn luck(side: SideId, fights: &[Odds]) -> Luck {
    let [mut hits, mut damage, mut kills] = <[Ledger; 3]>::default();
    let mut course = Vec::new();
    for fight in fights {
        let Some(role) = fight.sides.iter().position(|&own| own == side) else { continue };
        let mut dealt = [0_i32; 2];
        for strike in &fight.battle.strikes {
            let hit = [strike.by_attacker, !strike.by_attacker].map(i32::from);
            let chance = f64::from(strike.chance) / 100.0;
            hits.add(role, if strike.hit { hit } else { [0; 2] }, &[(hit, chance), ([0; 2], 1.0 - chance)]);
            dealt[usize::from(!strike.by_attacker)] += strike.taken;
        }
        let outcome = &fight.battle.outcome;
        damage.add(role, dealt, &fight.damage);
        kills.add(role, [outcome.defender, outcome.attacker].map(|end| (end.hp == 0).into()), &fight.kills);
        course.push((fight.moment, damage.net.actual as f64 - damage.net.expected));
    }
    Luck { side, hits: hits.measure(), damage: damage.measure(), kills: kills.measure(), course }
}
