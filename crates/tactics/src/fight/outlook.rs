//! What a fight's ends add up to, truly and as the game predicts, and the choice of weapon that rests on it.

use super::answer::Distribution;
use super::duel::{Body, Duel, Matchup, Pairing};
use super::exchange::{Account, End, Exchange, Marks};

/// What poison costs a unit that survives, in hit points, when weapons are compared.
const POISON_COST: f64 = 8.0;
/// Smaller differences do not decide between weapons.
const MARGIN: f64 = 0.01;
/// Smaller differences are rounding.
const NOISE: f64 = 1e-9;

/// What the comparison of weapons needs to know of one fighter.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outlook {
    pub death: f64,
    pub mean_hp: f64,
    /// The chance that poison will hurt it.
    poisoned: f64,
}

impl Outlook {
    pub fn new(ends: &[End]) -> Self {
        let mut outlook = Self::default();
        for end in ends {
            outlook.mean_hp += end.chance * f64::from(end.hp);
            if end.hp == 0 {
                outlook.death += end.chance;
            } else if end.own.has(Marks::POISONED) {
                outlook.poisoned += end.chance;
            }
        }
        outlook
    }

    fn value(&self) -> f64 {
        self.mean_hp - POISON_COST * self.poisoned
    }
}

/// Whether the first fight is better than the second for `role`, by the game's comparison.
pub(super) fn is_better(role: usize, fights: [&[Outlook; 2]; 2]) -> Option<bool> {
    let gain = |measure: &dyn Fn(&Outlook, &Outlook) -> f64, margin: f64| {
        let [first, second] = fights.map(|fight| measure(&fight[role], &fight[1 - role]));
        ((first - second).abs() > margin).then_some(first > second)
    };
    gain(&|ours, theirs| theirs.death - ours.death, MARGIN)
        .or_else(|| gain(&|ours, theirs| ours.value() - theirs.value(), MARGIN))
        .or_else(|| gain(&|_, theirs| -theirs.mean_hp, NOISE))
}

pub(super) fn chance(ends: &[End], test: impl Fn(&End) -> bool) -> f64 {
    ends.iter().filter(|end| test(end)).fold(0.0, |sum, end| sum + end.chance).min(1.0)
}

pub(super) fn levels_up(body: &Body, end: &End) -> bool {
    end.hp > 0 && body.ready[usize::from(end.opponent_dead)]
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

    pub(super) fn of(ends: &[End]) -> Self {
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

/// The game's figure for a mark that a level-up removes. It takes the kill to be independent of the mark.
pub(super) fn predicted_mark(ends: &[End], body: &Body, mark: u8) -> f64 {
    let marked = chance(ends, |end| end.own.has(mark));
    match body.ready {
        [true, _] => 0.0,
        [_, true] => {
            let survives = chance(ends, |end| end.hp > 0);
            let kills_if_it_survives =
                if survives > 0.0 { chance(ends, |end| end.opponent_dead) / survives } else { 0.0 };
            (marked - chance(ends, |end| end.hp > 0 && end.own.has(mark)) * kills_if_it_survives).max(0.0)
        }
        _ => marked,
    }
}

impl Exchange {
    /// Leaves the true ends.
    pub fn resolve(&mut self, matchup: Matchup, bodies: &[Body; 2]) {
        self.run(matchup, bodies, Account::True);
    }

    /// Leaves the ends as the game predicts them, and says whether they may differ from the true ones.
    pub fn predict(&mut self, matchup: Matchup, bodies: &[Body; 2]) -> bool {
        let capped = bodies.map(|body| Body { hp: body.hp.min(body.max_hp), ..body });
        self.run(matchup, &capped, Account::Predicted);
        let mut differs = self.cut_short || capped != *bodies || matchup.can_petrify();
        for (ends, body) in self.ends.iter_mut().zip(bodies).filter(|(_, body)| body.ready[1]) {
            if !body.ready[0] && are_single_strikes(matchup.at(capped.map(|body| body.hp)), &capped) {
                forget_who_kills(ends);
            }
            for end in ends.iter_mut().filter(|end| levels_up(body, end)) {
                differs |= end.hp != body.max_hp;
                end.hp = body.max_hp;
            }
        }
        differs
    }

    /// The defender's choice of weapon, which the game makes by its prediction; and whether that is a toss-up.
    ///
    /// Between weapons that tie exactly but end differently, the game's rounding errors decide. Here the first is taken.
    pub fn choose<'a>(&mut self, duel: &'a Duel, bodies: &[Body; 2]) -> (Matchup<'a>, bool) {
        let mut matchups = duel.matchups(bodies.map(|body| body.hp)).peekable();
        let first = matchups.next().expect("a defender can always do nothing");
        if matchups.peek().is_none() {
            return (first, false);
        }
        let mut foresee = |matchup| {
            self.predict(matchup, bodies);
            let outlook = [0, 1].map(|role| {
                let outlook = Outlook::new(&self.ends[role]);
                let poisoned = predicted_mark(&self.ends[role], &bodies[role], Marks::POISONED);
                Outlook { poisoned: poisoned * (1.0 - outlook.death), ..outlook }
            });
            let mean_square: f64 = self.ends[0].iter().map(|end| end.chance * f64::from(end.hp).powi(2)).sum();
            (matchup, outlook, mean_square)
        };
        let (mut best, mut is_toss_up) = (foresee(first), false);
        for next in matchups.map(foresee) {
            match is_better(1, [&next.1, &best.1]) {
                Some(true) => (best, is_toss_up) = (next, false),
                Some(false) => {}
                None => is_toss_up |= (next.2 - best.2).abs() > NOISE * best.2.max(1.0),
            }
        }
        (best.0, is_toss_up)
    }
}

/// Whether neither fighter has more than one plain strike. The game predicts such a fight in a way of its own.
pub(super) fn are_single_strikes(arms: &Pairing, bodies: &[Body; 2]) -> bool {
    (0..2).all(|role| {
        let (arm, body) = (&arms[role], &bodies[role]);
        let slows = arm.slows && !bodies[1 - role].slowed;
        arm.strikes_at(body.hp, body.max_hp) <= 1 && arm.rounds <= 1 && !arm.heals() && !slows && !arm.petrifies
    })
}

/// Makes the kill independent of the damage taken, as the game does when neither fighter has a second strike.
fn forget_who_kills(ends: &mut Vec<End>) {
    let kills = chance(ends, |end| end.opponent_dead);
    if kills == 0.0 {
        return;
    }
    let share = (kills / chance(ends, |end| end.hp > 0)).min(1.0);
    let split = |end: End| {
        let share = if end.hp > 0 { share } else { 0.0 };
        [(true, share), (false, 1.0 - share)].map(|(opponent_dead, part)| End {
            chance: end.chance * part,
            opponent_dead,
            ..end
        })
    };
    *ends = ends.iter().copied().flat_map(split).filter(|end| end.chance > 0.0).collect();
}
