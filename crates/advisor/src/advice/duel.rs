//! Quick odds of fights that may come about, for comparing thousands of plans. What a user is shown is exact instead.
//!
//! It knows the kinds of special, and takes no notice of abilities or of most conditions.

use smallvec::SmallVec;
use warcouncil_tactics::{
    ActiveOn, Alignment, Amount, AppliesTo, Condition, Soldier, Special, SpecialKind, Status, Weapon,
};

/// No fighter is followed through more hits than this.
const MAX_HITS: usize = 15;
/// A berserk fight is followed until so little of it is undecided.
const UNDECIDED: f32 = 0.01;
/// The share of its damage that is left to a fighter whose opponent's weapon slows, over the whole fight.
const SLOWED: f32 = 0.7;

/// What one fighter does to the other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Blows {
    pub damage: i32,
    /// With a friend behind the victim.
    pub flanking_damage: i32,
    pub strikes: i32,
    /// The least and the most that its chance to hit is, whatever the terrain.
    chances: [f32; 2],
    pub drains: bool,
    pub poisons: bool,
    pub slows: bool,
    is_first: bool,
    rounds: i32,
}

/// An attack with one weapon, and the answer to it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Duel {
    pub weapon: usize,
    pub attack: Blows,
    pub answer: Blows,
}

/// The chance of each number of hit points.
pub(crate) type Odds = SmallVec<[(i32, f32); 12]>;

/// How a duel ends.
#[derive(Clone, Default)]
pub(crate) struct Ending {
    pub defender: Odds,
    pub attacker: Odds,
}

impl Blows {
    fn new(striker: &Soldier, weapon: &Weapon, victim: &Soldier, lawful_bonus: i32, is_attacking: bool) -> Self {
        let mut blows = Self { strikes: weapon.strikes.max(0), chances: [0.0, 1.0], rounds: 1, ..Self::default() };
        let (mut factor, mut flanking) = (1.0, 1.0);
        for special in weapon.specials.iter().filter(|special| is_active(special, is_attacking)) {
            match &special.kind {
                _ if special.applies_to == AppliesTo::Opponent => {}
                SpecialKind::ChanceToHit(modifier) => {
                    if let Some(Amount::Fixed(percent)) = modifier.set {
                        let chance = (percent as f32 / 100.0).clamp(0.0, 1.0);
                        blows.chances = [chance, if modifier.cumulative { 1.0 } else { chance }];
                    }
                }
                SpecialKind::Damage(modifier) if special.condition == Condition::Always => {
                    factor *= modifier.multiply.unwrap_or(1.0) as f32;
                }
                SpecialKind::Damage(modifier) if is_backstab(&special.condition) => {
                    flanking *= modifier.multiply.unwrap_or(1.0) as f32;
                }
                SpecialKind::Swarm { .. } => {
                    blows.strikes = blows.strikes * striker.hp.min(striker.max_hp) / striker.max_hp
                }
                SpecialKind::Drain(_) => blows.drains = !victim.statuses.has(Status::Undrainable),
                SpecialKind::Poison => {
                    blows.poisons = ![Status::Unpoisonable, Status::Poisoned].iter().any(|&it| victim.statuses.has(it));
                }
                SpecialKind::Slow => blows.slows = !victim.statuses.has(Status::Slowed),
                SpecialKind::FirstStrike => blows.is_first = true,
                SpecialKind::Berserk(rounds) => blows.rounds = (*rounds).clamp(1, 30),
                _ => {}
            }
        }
        let taken =
            victim.form.damage_taken.iter().find(|(kind, _)| *kind == weapon.damage_type).map_or(100, |it| it.1);
        let slowed = if striker.statuses.has(Status::Slowed) { 0.5 } else { 1.0 };
        let exact = weapon.damage as f32 * factor * daylight(striker, lawful_bonus) * taken as f32 / 100.0 * slowed;
        // The game rounds a half towards the weapon's own damage.
        let rounded = |exact: f32| ((exact + if exact > weapon.damage as f32 { 0.49 } else { 0.51 }) as i32).max(1);
        Self { damage: rounded(exact), flanking_damage: rounded(exact * flanking), ..blows }
    }

    /// Against a unit that terrain leaves this likely to be hit.
    #[inline]
    pub fn chance(&self, exposure: f32) -> f32 {
        exposure.max(self.chances[0]).min(self.chances[1])
    }

    /// The damage that it does on average, if nobody dies.
    #[inline]
    pub fn mean(&self, exposure: f32) -> f32 {
        self.damage as f32 * self.strikes as f32 * self.chance(exposure)
    }

    /// The chance that it hits at all.
    pub fn lands(&self, exposure: f32) -> f32 {
        1.0 - (0..self.strikes.min(MAX_HITS as i32)).fold(1.0, |misses, _| misses * (1.0 - self.chance(exposure)))
    }

    fn times(self, factor: f32) -> Self {
        let scaled = |damage: i32| ((damage as f32 * factor + 0.5) as i32).max(damage.min(1));
        Self { damage: scaled(self.damage), flanking_damage: scaled(self.flanking_damage), ..self }
    }
}

impl Duel {
    /// One for each weapon that can attack. The defender answers with its strongest of that range.
    pub fn all(attacker: &Soldier, defender: &Soldier, lawful_bonus: i32) -> impl Iterator<Item = Self> {
        let weapons = attacker.form.weapons.iter().enumerate().filter(|(_, weapon)| weapon.attacks);
        weapons.map(move |(index, weapon)| {
            let attack = Blows::new(attacker, weapon, defender, lawful_bonus, true);
            let answers = defender.form.weapons.iter().filter(|it| it.defends && it.range == weapon.range);
            let answers = answers.map(|it| Blows::new(defender, it, attacker, lawful_bonus, false));
            let answer = answers.max_by_key(|it| it.damage.saturating_mul(it.strikes)).unwrap_or_default();
            let (slowed, charged) = (|by: &Blows| if by.slows { SLOWED } else { 1.0 }, shared_factor(weapon));
            Self {
                weapon: index,
                attack: attack.times(slowed(&answer)),
                answer: answer.times(charged * slowed(&attack)),
            }
        })
    }

    /// The same with a berserk fight as one long exchange, which lasts until one of them would be dead on average.
    pub fn unrolled(mut self, hp: [i32; 2]) -> Self {
        let lasts = |hp: i32, blows: &Blows| hp as f32 / blows.mean(0.6).max(0.1);
        let most = self.attack.rounds.max(self.answer.rounds) as f32;
        let rounds = (1.2 * lasts(hp[1], &self.attack).min(lasts(hp[0], &self.answer))).clamp(1.0, most.max(1.0));
        for blows in [&mut self.attack, &mut self.answer] {
            (blows.strikes, blows.rounds) = ((blows.strikes as f32 * rounds) as i32, 1);
        }
        self
    }

    /// Plays every sequence of hits. Each pair is that of the attacker and the defender.
    pub fn resolve(&self, hp: [i32; 2], max_hp: [i32; 2], exposure: [f32; 2]) -> Ending {
        let blows = [&self.attack, &self.answer];
        let left = |role: usize, hits: [usize; 2]| {
            let drained =
                if blows[role].drains { (hits[role] as i32).saturating_mul(blows[role].damage / 2) } else { 0 };
            let taken = (hits[1 - role] as i32).saturating_mul(blows[1 - role].damage);
            (hp[role].saturating_add(drained) - taken).clamp(0, max_hp[role].max(hp[role]))
        };
        let (mut chances, mut most) = ([[0.0f32; MAX_HITS + 1]; MAX_HITS + 1], [0, 0]);
        chances[0][0] = 1.0;
        let first = usize::from(self.answer.is_first && !self.attack.is_first);
        let strikes = self.attack.strikes.max(self.answer.strikes).min(2 * MAX_HITS as i32);
        for _ in 0..self.attack.rounds.max(self.answer.rounds) {
            let mut undecided = 0.0;
            for (strike, role) in (0..strikes).flat_map(|strike| [(strike, first), (strike, 1 - first)]) {
                if strike >= blows[role].strikes {
                    continue;
                }
                let chance = blows[role].chance(exposure[1 - role]);
                undecided = 0.0;
                // Backwards, so that what one hit moves is not hit again.
                for hits in (0..=most[0]).rev().flat_map(|own| (0..=most[1]).rev().map(move |other| [own, other])) {
                    let here = chances[hits[0]][hits[1]];
                    if here > 0.0 && hits[role] < MAX_HITS && left(0, hits) > 0 && left(1, hits) > 0 {
                        chances[hits[0]][hits[1]] -= here * chance;
                        chances[hits[0] + 1 - role][hits[1] + role] += here * chance;
                        undecided += here;
                    }
                }
                most[role] = (most[role] + 1).min(MAX_HITS);
            }
            if undecided < UNDECIDED {
                break;
            }
        }
        let mut ending = Ending::default();
        for hits in (0..=most[0]).flat_map(|own| (0..=most[1]).map(move |other| [own, other])) {
            add_odds(&mut ending.attacker, left(0, hits), chances[hits[0]][hits[1]]);
            add_odds(&mut ending.defender, left(1, hits), chances[hits[0]][hits[1]]);
        }
        ending
    }
}

pub(crate) fn add_odds(odds: &mut Odds, hp: i32, chance: f32) {
    match odds.iter_mut().find(|known| known.0 == hp) {
        Some(known) => known.1 += chance,
        None if chance > 0.0 => odds.push((hp, chance)),
        None => {}
    }
}

/// The factor of the time of day on a unit's damage.
pub(crate) fn daylight(unit: &Soldier, lawful_bonus: i32) -> f32 {
    let bonus = match unit.form.alignment {
        Alignment::Lawful => lawful_bonus,
        Alignment::Chaotic => -lawful_bonus,
        Alignment::Liminal => 25 - lawful_bonus.abs(),
        _ => 0,
    };
    let bonus = if unit.statuses.has(Status::Fearless) { bonus.max(0) } else { bonus };
    (1.0 + bonus as f32 / 100.0).max(0.0)
}

fn is_active(special: &Special, is_attacking: bool) -> bool {
    special.active_on != if is_attacking { ActiveOn::Defence } else { ActiveOn::Offence }
}

fn is_backstab(condition: &Condition) -> bool {
    match condition {
        Condition::Flanked => true,
        Condition::Opponent(inner) => is_backstab(inner),
        Condition::All(parts) => parts.iter().any(is_backstab),
        _ => false,
    }
}

/// The factor that an attacker's weapon puts on the damage that it takes too, as a charge does.
fn shared_factor(weapon: &Weapon) -> f32 {
    let shared = weapon.specials.iter().filter(|it| is_active(it, true) && it.applies_to == AppliesTo::Both);
    let factor = |special: &Special| match &special.kind {
        SpecialKind::Damage(modifier) => modifier.multiply.unwrap_or(1.0) as f32,
        _ => 1.0,
    };
    shared.map(factor).product()
}
