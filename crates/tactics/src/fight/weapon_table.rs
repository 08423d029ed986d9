//! An attack with one weapon from one hex, against each weapon that may answer it.

use smallvec::{SmallVec, smallvec};

use super::answer::DamageSteps;
use super::weapon_stats::{ActiveRules, HitEffects, WeaponStats};
use crate::conditions::{Need, RuleContext, UnitRef};
use crate::formulas::evaluate;
use crate::{Luck, Status};

/// The weapons of the attacker and the defender, at given hit points.
pub(crate) type WeaponPair = [WeaponStats; 2];

/// A fighter's state as a fight begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FighterStart {
    pub hp: i32,
    pub max_hp: i32,
    pub slowed: bool,
    pub poisoned: bool,
    /// Whether it has the experience to level up after surviving, and after killing.
    pub levels_up: [bool; 2],
}

impl FighterStart {
    pub fn new(fighter: &UnitRef, opponent_level: i32) -> Self {
        let (piece, unit) = (&fighter.piece, fighter.unit);
        Self {
            hp: piece.hp,
            max_hp: piece.max_hp,
            slowed: piece.is(Status::Slowed),
            poisoned: piece.is(Status::Poisoned),
            levels_up: experience_from(opponent_level).map(|gain| piece.experience + gain >= unit.max_experience),
        }
    }
}

/// The experience for surviving a fight with a unit of this level, and for killing it.
pub(crate) fn experience_from(level: i32) -> [i32; 2] {
    [level, if level == 0 { 4 } else { 8 * level }]
}

/// Everything that decides a fight but the state in which the fighters start it, as plain numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WeaponTable {
    /// The hit points at which a rule may switch. They cut each fighter's hit points into bands; there is usually one.
    thresholds: SmallVec<[i32; 2]>,
    /// For each reply, a pair for each band of the attacker and each of the defender.
    pairs: SmallVec<[WeaponPair; 1]>,
    luck: Luck,
}

/// The part of a [`WeaponTable`] that is left once the defender has chosen its weapon.
#[derive(Clone, Copy)]
pub(crate) struct PairsByHp<'a> {
    thresholds: &'a [i32],
    pairs: &'a [WeaponPair],
    pub luck: Luck,
}

impl<'a> PairsByHp<'a> {
    #[inline]
    pub fn at(&self, hp: [i32; 2]) -> &'a WeaponPair {
        let band = |hp| self.thresholds.partition_point(|&threshold| threshold <= hp);
        &self.pairs[band(hp[0]) * (self.thresholds.len() + 1) + band(hp[1])]
    }

    /// The same fight if no rule switched during it, and each strike were drawn on its own. The game predicts that one.
    pub fn as_predicted(&self, hp: [i32; 2]) -> Self {
        Self { thresholds: &[], pairs: std::slice::from_ref(self.at(hp)), luck: Luck::Independent }
    }

    pub fn can_petrify(&self) -> bool {
        self.pairs.iter().flatten().any(|stats| stats.petrifies)
    }

    pub fn is_constant(&self) -> bool {
        self.pairs.len() == 1
    }
}

impl WeaponTable {
    /// The attacker must have its weapon. `explain` hears the steps of each reply, at the fighters' present hit points.
    pub fn new(
        context: RuleContext,
        fighters: [UnitRef; 2],
        mut explain: impl FnMut(Option<usize>, [DamageSteps; 2]),
    ) -> Self {
        let [attacker, defender] = fighters;
        let luck = context.state.tables.setup.luck;
        let mut weapon_table = Self { thresholds: thresholds(context, &fighters), pairs: SmallVec::new(), luck };
        let range = attacker.weapon.map(|weapon| attacker.facts.weapons[weapon].range);
        let answers =
            |&reply: &usize| Some(defender.facts.weapons[reply].range) == range && defender.unit.weapons[reply].defends;
        let mut add = |weapon_table: &mut Self, weapon| {
            let mut fighters = [attacker, UnitRef { weapon, ..defender }];
            let (pair, steps) = weapon_pair(context, &fighters);
            explain(weapon, steps);
            if weapon_table.thresholds.is_empty() {
                weapon_table.pairs.push(pair);
                return;
            }
            let bands = || std::iter::once(1).chain(weapon_table.thresholds.iter().copied());
            for hp in bands().flat_map(|first| bands().map(move |second| [first, second])) {
                [fighters[0].piece.hp, fighters[1].piece.hp] = hp;
                weapon_table.pairs.push(weapon_pair(context, &fighters).0);
            }
        };
        for reply in (0..defender.unit.weapons.len()).filter(answers) {
            add(&mut weapon_table, Some(reply));
        }
        if weapon_table.pairs.is_empty() || weapon_table.pairs.iter().any(|pair| pair[1].disabled) {
            add(&mut weapon_table, None);
        }
        weapon_table
    }

    /// What the defender can choose from, at these hit points. There is at least one.
    pub fn replies(&self, hp: [i32; 2]) -> impl Iterator<Item = PairsByHp<'_>> + Clone {
        let (thresholds, luck) = (&self.thresholds[..], self.luck);
        let all =
            self.pairs.chunks((thresholds.len() + 1).pow(2)).map(move |pairs| PairsByHp { thresholds, pairs, luck });
        let usable = all.filter(move |by_hp| !by_hp.at(hp)[1].disabled).enumerate();
        usable.filter(move |(index, by_hp)| *index == 0 || by_hp.at(hp)[1].weapon.is_some()).map(|(_, by_hp)| by_hp)
    }

    /// Whether the attacker may use its weapon.
    pub fn is_allowed(&self, hp: [i32; 2]) -> bool {
        self.replies(hp).all(|by_hp| !by_hp.at(hp)[0].disabled)
    }

    pub fn leaves_a_choice(&self) -> bool {
        self.pairs.len() > (self.thresholds.len() + 1).pow(2)
    }

    /// Whether the fight can pass without a hit.
    pub fn can_all_miss(&self) -> bool {
        self.pairs.iter().flatten().all(|stats| match self.luck {
            Luck::Independent => stats.chance_to_hit < 100,
            Luck::Biased => stats.chance_to_hit * stats.strikes[0].max(stats.strikes[1]) < 100,
        })
    }

    /// The most strikes of one role in the whole fight.
    fn most_strikes(&self, role: usize) -> i64 {
        let most = |figure: &dyn Fn(&WeaponPair) -> i32| i64::from(self.pairs.iter().map(figure).fold(0, i32::max));
        most(&|pair| pair[role].strikes[0].max(pair[role].strikes[1])) * most(&|pair| rounds(pair))
    }

    /// The most hit points that one role can lose.
    fn most_loss(&self, role: usize) -> i64 {
        let hurts_itself = self.pairs.iter().any(|pair| pair[role].drain_percent < 0 || pair[role].heal_on_hit < 0);
        let damage = self.pairs.iter().flat_map(|pair| pair[1 - role].damage).fold(0, i32::max);
        if hurts_itself { i32::MAX.into() } else { self.most_strikes(1 - role) * i64::from(damage) }
    }

    /// The most hit points that the defender can lose.
    pub fn most_damage(&self) -> i64 {
        self.most_loss(1)
    }

    pub fn can_kill_attacker(&self, attacker: &FighterStart) -> bool {
        self.most_loss(0) >= attacker.hp.into()
    }

    /// An equivalent attack that meets no reply, with an attacker for it; none if a reply can change what it does to
    /// the defender. Attacks that differ only in what they cost the attacker become equal by this.
    ///
    /// Unless `deaths_matter`, a reply may kill the attacker after its last strike.
    pub fn unanswered(&self, attacker: &FighterStart, deaths_matter: bool) -> Option<(Self, FighterStart)> {
        let stats = self.without_reply(&self.pairs[0], attacker, deaths_matter)?;
        let is_same = |pair: &WeaponPair| self.without_reply(pair, attacker, deaths_matter) == Some(stats);
        if !self.thresholds.is_empty() || !self.pairs[1..].iter().all(is_same) {
            return None;
        }
        let start = FighterStart { hp: 1, max_hp: 1, slowed: false, poisoned: false, levels_up: [false; 2] };
        let pairs = smallvec![[stats, WeaponStats::default()]];
        Some((Self { thresholds: SmallVec::new(), pairs, luck: self.luck }, start))
    }

    /// The attacker's weapon, stripped of all that only the attacker feels; none if the reply matters to the defender.
    ///
    /// A reply matters in three ways: it heals the defender, it weakens the attacker's strikes, or it stops some of
    /// them.
    fn without_reply(&self, pair: &WeaponPair, attacker: &FighterStart, deaths_matter: bool) -> Option<WeaponStats> {
        let [own, reply] = pair;
        // Poison does nothing until the attacker's next turn.
        let HitEffects { heals, slows, petrifies, poisons: _ } = reply.hit_effects();
        if heals || petrifies || slows && !attacker.slowed {
            return None;
        }
        let strikes = own.strikes_at(attacker.hp, attacker.max_hp);
        let early_replies =
            (strikes - i32::from(own.first || !reply.first)).min(reply.strikes[0].max(reply.strikes[1]));
        let early_damage = i64::from(early_replies) * i64::from(reply.damage[0].max(reply.damage[1]));
        let makes_every_strike = rounds(pair) == 1 && !own.heals() && early_damage < attacker.hp.into();
        if (deaths_matter || !makes_every_strike) && self.can_kill_attacker(attacker) {
            return None;
        }
        Some(WeaponStats {
            weapon: Some(0),
            strikes: [strikes; 2],
            rounds: rounds(pair),
            damage: [own.damage[usize::from(attacker.slowed)]; 2],
            drain_percent: 0,
            heal_on_hit: 0,
            first: false,
            chance_to_hit: own.chance_to_hit,
            slows: own.slows,
            poisons: own.poisons,
            petrifies: own.petrifies,
            disabled: own.disabled,
        })
    }

    pub fn pairs(&self) -> &[WeaponPair] {
        &self.pairs
    }
}

pub(super) fn rounds(pair: &WeaponPair) -> i32 {
    pair[0].rounds.max(pair[1].rounds).max(1)
}

fn weapon_pair(context: RuleContext, fighters: &[UnitRef; 2]) -> (WeaponPair, [DamageSteps; 2]) {
    let rules = ActiveRules::new(context.with_fighters(fighters));
    let [(attack, attack_steps), (reply, reply_steps)] = [rules.stats(0), rules.stats(1)];
    ([attack, reply], [attack_steps, reply_steps])
}

/// The thresholds of the fighters' rules, and of those of their neighbours.
fn thresholds(context: RuleContext, fighters: &[UnitRef; 2]) -> SmallVec<[i32; 2]> {
    let mut found = SmallVec::new();
    if context.state.tables.has_thresholds {
        let context = context.with_fighters(fighters);
        for fighter in fighters {
            let near = context.state.tables.grid.around(fighter.piece.cell).into_iter();
            let owners = near.filter_map(|cell| context.unit_on(cell, Need::Aura(fighter.piece.side)));
            for owner in owners {
                found.extend_from_slice(&owner.facts.thresholds);
                for formula in &owner.facts.threshold_formulas {
                    let values = fighters.iter().filter_map(|tested| evaluate(formula, &|_| Some(tested.unit)));
                    found.extend(values.map(|value| value.ceiling()).filter(|&hp| hp > 1));
                }
            }
        }
        found.sort_unstable();
        found.dedup();
    }
    found
}
