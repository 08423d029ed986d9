//! What a fight's ends add up to, truly and as the game predicts, and the choice of weapon that rests on it.

use super::answer::Distribution;
use super::solver::{FightEnd, FightSolver, FightStatus, OddsModel};
use super::weapon_stats::HitEffects;
use super::weapon_table::{FighterStart, PairsByHp, WeaponPair, WeaponTable};
use crate::Luck;
use crate::limits::Clock;

/// What poison costs a unit that survives, in hit points, when weapons are compared.
const POISON_COST: f64 = 8.0;
/// Smaller differences do not decide between weapons.
const MARGIN: f64 = 0.01;
/// Smaller differences are rounding.
const NOISE: f64 = 1e-9;

/// What the comparison of weapons needs to know of one fighter.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FighterSummary {
    pub death: f64,
    pub mean_hp: f64,
    /// The chance that poison will hurt it.
    poisoned: f64,
}

impl FighterSummary {
    pub fn new(ends: &[FightEnd]) -> Self {
        let mut summary = Self::default();
        for end in ends {
            summary.mean_hp += end.chance * f64::from(end.hp);
            if end.hp == 0 {
                summary.death += end.chance;
            } else if end.status.has(FightStatus::POISONED) {
                summary.poisoned += end.chance;
            }
        }
        summary
    }

    fn value(&self) -> f64 {
        self.mean_hp - POISON_COST * self.poisoned
    }
}

/// Whether the first fight is better than the second for `role`, by the game's comparison.
pub(super) fn is_better(role: usize, fights: [&[FighterSummary; 2]; 2]) -> Option<bool> {
    let gain = |measure: &dyn Fn(&FighterSummary, &FighterSummary) -> f64, margin: f64| {
        let [first, second] = fights.map(|fight| measure(&fight[role], &fight[1 - role]));
        ((first - second).abs() > margin).then_some(first > second)
    };
    gain(&|ours, theirs| theirs.death - ours.death, MARGIN)
        .or_else(|| gain(&|ours, theirs| ours.value() - theirs.value(), MARGIN))
        .or_else(|| gain(&|_, theirs| -theirs.mean_hp, NOISE))
}

pub(super) fn chance(ends: &[FightEnd], test: impl Fn(&FightEnd) -> bool) -> f64 {
    ends.iter().filter(|end| test(end)).fold(0.0, |sum, end| sum + end.chance).min(1.0)
}

pub(super) fn levels_up(start: &FighterStart, end: &FightEnd) -> bool {
    end.hp > 0 && start.levels_up[usize::from(end.opponent_dead)]
}

impl Distribution {
    pub(crate) fn new(outcomes: impl Iterator<Item = (i32, f64)>) -> Self {
        let mut outcomes: Vec<(i32, f64)> = outcomes.map(|(hp, chance)| (hp, chance.min(1.0))).collect();
        outcomes.sort_by_key(|outcome| outcome.0);
        outcomes.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 = if same { (kept.1 + next.1).min(1.0) } else { kept.1 };
            same
        });
        Self(outcomes)
    }

    pub(super) fn of(ends: &[FightEnd]) -> Self {
        Self::new(ends.iter().map(|end| (end.hp, end.chance)))
    }

    pub(super) fn is_close_to(&self, other: &Self) -> bool {
        // Both are sorted, so one pass pairs them. A fight can have thousands of outcomes.
        let mut theirs = other.0.iter().peekable();
        let is_paired = |&(hp, chance): &(i32, f64)| {
            let lower = std::iter::from_fn(|| theirs.next_if(|it| it.0 < hp)).all(|it| it.1 <= NOISE);
            lower && (theirs.next_if(|it| it.0 == hp).map_or(0.0, |it| it.1) - chance).abs() <= NOISE
        };
        self.0.iter().all(is_paired) && theirs.all(|it| it.1 <= NOISE)
    }
}

/// The game's figure for a status that a level-up removes. It takes the kill to be independent of the status.
pub(super) fn predicted_status(ends: &[FightEnd], start: &FighterStart, flag: u8) -> f64 {
    let has_it = chance(ends, |end| end.status.has(flag));
    match start.levels_up {
        [true, _] => 0.0,
        [_, true] => {
            let survives = chance(ends, |end| end.hp > 0);
            let kills_if_it_survives =
                if survives > 0.0 { chance(ends, |end| end.opponent_dead) / survives } else { 0.0 };
            (has_it - chance(ends, |end| end.hp > 0 && end.status.has(flag)) * kills_if_it_survives).max(0.0)
        }
        [false, false] => has_it,
    }
}

/// The game's prediction for one weapon of the defender.
struct Forecast<'a> {
    by_hp: PairsByHp<'a>,
    summaries: [FighterSummary; 2],
    /// Of the attacker's hit points. It tells apart two distributions with the same mean.
    mean_square: f64,
}

impl FightSolver {
    /// Leaves the true ends.
    pub fn resolve(&mut self, by_hp: PairsByHp, starts: &[FighterStart; 2], clock: Clock) {
        self.run(by_hp, starts, OddsModel::Exact, clock);
    }

    /// Leaves the ends as the game predicts them, and says whether they may differ from the true ones.
    pub fn predict(&mut self, by_hp: PairsByHp, starts: &[FighterStart; 2], clock: Clock) -> bool {
        let is_simplified = !by_hp.is_constant() || by_hp.luck != Luck::Independent;
        let by_hp = by_hp.as_predicted(starts.map(|start| start.hp));
        let capped = starts.map(|start| FighterStart { hp: start.hp.min(start.max_hp), ..start });
        self.run(by_hp, &capped, OddsModel::GamePrediction, clock);
        let mut differs = is_simplified || self.cut_short || capped != *starts || by_hp.can_petrify();
        for (ends, start) in self.ends.iter_mut().zip(starts).filter(|(_, start)| start.levels_up[1]) {
            if !start.levels_up[0] && are_single_strikes(by_hp.at(capped.map(|start| start.hp)), &capped) {
                forget_who_kills(ends);
            }
            for end in ends.iter_mut().filter(|end| levels_up(start, end)) {
                differs |= end.hp != start.max_hp;
                end.hp = start.max_hp;
            }
        }
        differs
    }

    /// The defender's choice of weapon, which the game makes by its prediction; and whether that is a toss-up.
    ///
    /// Between weapons that tie exactly but end differently, the game's rounding errors decide. Here the first is
    /// taken.
    pub fn choose<'a>(
        &mut self,
        weapon_table: &'a WeaponTable,
        starts: &[FighterStart; 2],
        clock: Clock,
    ) -> (PairsByHp<'a>, bool) {
        let mut replies = weapon_table.replies(starts.map(|start| start.hp)).peekable();
        let first = replies.next().expect("a defender can always do nothing");
        if replies.peek().is_none() {
            return (first, false);
        }
        let mut foresee = |by_hp| {
            self.predict(by_hp, starts, clock);
            let summaries = [0, 1].map(|role| {
                let summary = FighterSummary::new(&self.ends[role]);
                let poisoned = predicted_status(&self.ends[role], &starts[role], FightStatus::POISONED);
                // The game takes every death to be among the cases with poison.
                FighterSummary { poisoned: if poisoned > 0.0 { poisoned - summary.death } else { 0.0 }, ..summary }
            });
            let mean_square = self.ends[0].iter().map(|end| end.chance * f64::from(end.hp).powi(2)).sum();
            Forecast { by_hp, summaries, mean_square }
        };
        let (mut best, mut is_toss_up) = (foresee(first), false);
        for next in replies.map(foresee) {
            match is_better(1, [&next.summaries, &best.summaries]) {
                Some(true) => (best, is_toss_up) = (next, false),
                Some(false) => {}
                None => is_toss_up |= (next.mean_square - best.mean_square).abs() > NOISE * best.mean_square.max(1.0),
            }
        }
        // Chances that do not add up can sway the game's choice too.
        let hp = starts.map(|start| start.hp);
        let is_misjudged = |pair: &WeaponPair| (0..2).any(|role| is_one_empty_strike(pair, starts, role));
        (best.by_hp, is_toss_up || weapon_table.replies(hp).any(|by_hp| is_misjudged(by_hp.at(hp))))
    }
}

/// Whether neither fighter is slowed or has more than one plain strike. The game predicts such a fight differently.
fn are_single_strikes(pair: &WeaponPair, starts: &[FighterStart; 2]) -> bool {
    (0..2).all(|role| {
        let (stats, start) = (&pair[role], &starts[role]);
        let HitEffects { heals, slows, petrifies, poisons: _ } = stats.hit_effects();
        let is_plain = !(heals || petrifies || slows || start.slowed);
        is_plain && stats.strikes_at(start.hp, start.max_hp) <= 1 && stats.rounds <= 1
    })
}

/// Whether `role` makes a single strike of no damage, for which the game's chances do not add up.
pub(super) fn is_one_empty_strike(pair: &WeaponPair, starts: &[FighterStart; 2], role: usize) -> bool {
    let strikes = pair[role].strikes_at(starts[role].hp, starts[role].max_hp);
    pair[role].damage[0] == 0 && strikes == 1 && are_single_strikes(pair, starts)
}

/// Makes the kill independent of the damage taken, as the game does when neither fighter has a second strike.
fn forget_who_kills(ends: &mut Vec<FightEnd>) {
    let kills = chance(ends, |end| end.opponent_dead);
    if kills == 0.0 {
        return;
    }
    let share = (kills / chance(ends, |end| end.hp > 0)).min(1.0);
    let split = |end: FightEnd| {
        let share = if end.hp > 0 { share } else { 0.0 };
        [(true, share), (false, 1.0 - share)].map(|(opponent_dead, part)| FightEnd {
            chance: end.chance * part,
            opponent_dead,
            ..end
        })
    };
    *ends = ends.iter().copied().flat_map(split).filter(|end| end.chance > 0.0).collect();
}
