//! One attack as plain numbers, and what it costs the attacker.

use smallvec::SmallVec;

use crate::fight::{Body, Duel, experience_from};

/// An attack as plain numbers. Equal assaults have equal results, whoever makes them from wherever.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Assault {
    /// For each form of the target, the duel and the attacker's body.
    pub duels: SmallVec<[(Duel, Body); 1]>,
    pub level: i32,
    pub feeds_target: bool,
    /// How many of the target's healings come before it.
    pub healings: u8,
}

impl Assault {
    /// An assault that does the same to the target, without what only the attacker feels. Most attacks of one weapon
    /// then become equal, whichever hex they come from.
    pub fn effect(&self, deaths_matter: bool, experience_matters: bool) -> Self {
        let plain =
            |(duel, body): &(Duel, Body)| duel.unanswered(body, deaths_matter).unwrap_or_else(|| (duel.clone(), *body));
        Self {
            duels: self.duels.iter().map(plain).collect(),
            level: if experience_matters { self.level } else { 0 },
            feeds_target: self.feeds_target && deaths_matter,
            healings: self.healings,
        }
    }

    /// The most experience that a form of the target can get from it.
    pub fn most_experience(&self, form: usize) -> i32 {
        let (duel, body) = &self.duels[form];
        experience_from(self.level)[usize::from(duel.can_kill_attacker(body))]
    }

    /// The most hit points that the target can lose in it.
    pub fn most_damage(&self) -> i64 {
        self.duels.iter().map(|(duel, _)| duel.most_damage()).max().unwrap_or(0)
    }

    /// Whether the attacker can die or be petrified.
    pub fn can_fall(&self) -> bool {
        let petrifies = |duel: &Duel| duel.pairings().iter().any(|pairing| pairing[1].petrifies);
        self.duels.iter().any(|(duel, body)| duel.can_kill_attacker(body) || petrifies(duel))
    }

    /// Whether the attacker's hit points can change.
    pub fn is_answered(&self) -> bool {
        let mut pairings = self.duels.iter().flat_map(|(duel, _)| duel.pairings());
        pairings.any(|[own, reply]| own.heals() || reply.weapon.is_some())
    }

    pub fn leaves_a_choice(&self) -> bool {
        self.duels.iter().any(|(duel, _)| duel.leaves_a_choice())
    }

    /// Whether the hits of the attacker (role 0) or of the target (role 1) can heal it.
    pub fn heals(&self, role: usize) -> bool {
        self.duels.iter().flat_map(|(duel, _)| duel.pairings()).any(|pairing| pairing[role].heals())
    }

    /// Whether each of the attacker's strikes can miss, and each of the target's.
    pub fn can_all_miss(&self) -> bool {
        self.duels.iter().flat_map(|(duel, _)| duel.pairings()).flatten().all(|arm| arm.chance_to_hit < 100)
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
