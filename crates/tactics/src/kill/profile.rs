//! One attack as plain numbers, and what it costs the attacker.

use smallvec::SmallVec;

use crate::fight::{FighterStart, WeaponTable, experience_from};

/// An attack as plain numbers. Equal profiles have equal results, whoever makes them from wherever.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct AttackProfile {
    /// For each form of the target, the weapons and the attacker's state.
    pub by_form: SmallVec<[(WeaponTable, FighterStart); 1]>,
    pub level: i32,
    pub feeds_target: bool,
    /// How many of the target's healings come before it.
    pub healings: u8,
}

impl AttackProfile {
    /// A profile that does the same to the target, without what only the attacker feels. Most attacks of one weapon
    /// then become equal, whichever hex they come from.
    pub fn effect(&self, deaths_matter: bool, experience_matters: bool) -> Self {
        let plain = |(weapon_table, start): &(WeaponTable, FighterStart)| {
            weapon_table.unanswered(start, deaths_matter).unwrap_or_else(|| (weapon_table.clone(), *start))
        };
        Self {
            by_form: self.by_form.iter().map(plain).collect(),
            level: if experience_matters { self.level } else { 0 },
            feeds_target: self.feeds_target && deaths_matter,
            healings: self.healings,
        }
    }

    /// The most experience that a form of the target can get from it.
    pub fn most_experience(&self, form: usize) -> i32 {
        let (weapon_table, start) = &self.by_form[form];
        experience_from(self.level)[usize::from(weapon_table.can_kill_attacker(start))]
    }

    /// The most hit points that the target can lose in it.
    pub fn most_damage(&self) -> i64 {
        self.by_form.iter().map(|(weapon_table, _)| weapon_table.most_damage()).max().unwrap_or(0)
    }

    /// Whether the attacker can die or be petrified.
    pub fn can_fall(&self) -> bool {
        let petrifies = |weapon_table: &WeaponTable| weapon_table.pairs().iter().any(|pair| pair[1].petrifies);
        self.by_form
            .iter()
            .any(|(weapon_table, start)| weapon_table.can_kill_attacker(start) || petrifies(weapon_table))
    }

    /// Whether the attacker's hit points can change.
    pub fn is_answered(&self) -> bool {
        let mut pairs = self.by_form.iter().flat_map(|(weapon_table, _)| weapon_table.pairs());
        pairs.any(|[own, reply]| own.heals() || reply.weapon.is_some())
    }

    pub fn leaves_a_choice(&self) -> bool {
        self.by_form.iter().any(|(weapon_table, _)| weapon_table.leaves_a_choice())
    }

    /// Whether the hits of the attacker (role 0) or of the target (role 1) can heal it.
    pub fn heals(&self, role: usize) -> bool {
        self.by_form.iter().flat_map(|(weapon_table, _)| weapon_table.pairs()).any(|pair| pair[role].heals())
    }

    /// Whether the fight can pass without a hit.
    pub fn can_all_miss(&self) -> bool {
        self.by_form.iter().all(|(weapon_table, _)| weapon_table.can_all_miss())
    }
}

/// What an attack costs the attacker.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    /// The chance that it dies.
    pub risk: f64,
    /// The hit points that it loses on average.
    pub loss: f64,
}

impl Cost {
    pub fn add(&mut self, other: Self, chance: f64) {
        self.risk += chance * other.risk;
        self.loss += chance * other.loss;
    }
}
