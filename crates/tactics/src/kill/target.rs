//! What fights change about the target, and what happens to it between them.

use std::ops::Range;

use smallvec::SmallVec;

use super::MAX_ATTACKS;
use super::approaches::Approaches;
use super::fight_cache::{FightKey, Outcome, Survival};
use super::profile::AttackProfile;
use crate::Status;
use crate::conditions::{RuleContext, UnitRef};
use crate::fight::{FighterStart, WeaponTable, experience_from};
use crate::turn::Healing;

/// Everything about the target that a fight can change, but its hit points. A level-up that it has earned is still to
/// come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TargetClass {
    /// An index into the target's forms.
    pub form: usize,
    /// None if it can change nothing any more.
    pub experience: Option<i32>,
    /// The hit points that it has gained by feeding.
    fed: u8,
    /// How many of the target's healings have passed.
    healings: u8,
    slowed: bool,
    poisoned: bool,
    pub petrified: bool,
}

impl TargetClass {
    pub fn without_experience(self) -> Self {
        Self { experience: None, ..self }
    }
}

/// A profile on a target of some class: all that decides the result, but the target's hit points.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct TransitionKey {
    pub fight_key: FightKey,
    /// The healings that come first, each with whether it finds the target poisoned.
    healings_due: Vec<(Healing, bool)>,
    feeds: bool,
    /// The parts of an outcome that are followed.
    followed: Outcome,
}

impl TransitionKey {
    /// The hit points with which the fight begins.
    pub fn healed(&self, hp: i32) -> i32 {
        let max_hp = self.fight_key.starts[1].max_hp;
        self.healings_due.iter().fold(hp, |hp, &(healing, poisoned)| healing.apply(hp, max_hp, poisoned).0)
    }

    /// An end of the fight, after feeding and without what is not followed.
    pub fn concluded(&self, survival: &Survival) -> Survival {
        let fed = self.feeds && survival.outcome.has(Outcome::KILLS);
        let hp = (survival.hp + i32::from(fed)).min(self.fight_key.starts[1].hp);
        Survival { hp, outcome: survival.outcome.within(self.followed), chance: survival.chance }
    }
}

/// The target as it is, or after some level-ups.
struct Form<'a> {
    unit_ref: UnitRef<'a>,
    /// The forms that it can advance to.
    next: Range<usize>,
}

pub(super) struct Target<'a> {
    forms: Vec<Form<'a>>,
    /// What allied healers do for it between the turns of its enemies, with the index of the healers' turn.
    healings: Vec<(usize, Healing)>,
    pub feeds: bool,
    pub counts_experience: bool,
    /// Poison does no damage during a sequence. It matters only to the target's choice of weapon and to its healers,
    /// so this may be false if it has no choice of weapons.
    pub counts_poison: bool,
    /// May be false if no later attack depends on whether an attacker still stands.
    pub counts_losses: bool,
}

impl<'a> Target<'a> {
    /// The unit at the centre, which can gain at most so much experience in the sequence.
    pub fn new(approaches: &'a Approaches, most_experience: Option<i32>) -> Self {
        let id = approaches.state.occupant(approaches.centre).expect("a target stands at the centre");
        let unit_ref = UnitRef::new(&approaches.state, id);
        let experience = most_experience.map_or(0, |most| unit_ref.piece.experience + most);
        let forms = forms(unit_ref, experience);
        let turn_order = &approaches.turn_order;
        let later = turn_order.attacks.first().map_or(0..0, |first| first + 1..turn_order.turns.len());
        let all = later.map(|turn| (turn, Healing::new(&approaches.state, id, turn_order.turns[turn])));
        Self {
            healings: all.filter(|(_, healing)| *healing != Healing::default()).collect(),
            feeds: forms.iter().any(|form| form.unit_ref.facts.feeds),
            counts_experience: experience >= unit_ref.unit.max_experience,
            counts_poison: true,
            counts_losses: true,
            forms,
        }
    }

    pub fn forms(&self) -> impl Iterator<Item = &UnitRef<'a>> {
        self.forms.iter().map(|form| &form.unit_ref)
    }

    pub fn is_healed_between_turns(&self) -> bool {
        !self.healings.is_empty()
    }

    /// The most hit points that it can lose between the turns of its enemies.
    pub fn most_harm(&self) -> i64 {
        self.healings.iter().map(|(_, healing)| i64::from(healing.most_harm())).sum()
    }

    /// Its class and its hit points before the first attack.
    pub fn start(&self) -> (TargetClass, i32) {
        let piece = self.forms[0].unit_ref.piece;
        let class = TargetClass {
            experience: self.counts_experience.then_some(piece.experience),
            slowed: piece.is(Status::Slowed),
            poisoned: piece.is(Status::Poisoned) && self.follows_poison(),
            ..TargetClass::default()
        };
        (class, piece.hp)
    }

    /// The hit points with which a form enters the fights, apart from feeding.
    pub fn first_hp(&self, form: usize) -> i32 {
        self.forms[form].unit_ref.piece.hp
    }

    /// Hit points that a form never exceeds.
    pub fn ceiling(&self, form: usize) -> i32 {
        let piece = self.forms[form].unit_ref.piece;
        piece.hp.max(piece.max_hp) + if self.feeds { MAX_ATTACKS as i32 } else { 0 }
    }

    /// The experience that it lacks for its next level, if that is followed.
    pub fn lack(&self, class: TargetClass) -> Option<i32> {
        Some(self.forms[class.form].unit_ref.unit.max_experience - class.experience?)
    }

    pub fn can_advance(&self, class: TargetClass) -> bool {
        !self.forms[class.form].next.is_empty()
    }

    /// What it turns into before the next fight, each with its hit points and as likely as the others; or nothing.
    pub fn promotions(&self, class: TargetClass) -> impl ExactSizeIterator<Item = (TargetClass, i32)> {
        let spare = self.lack(class).filter(|&lack| lack <= 0).map(|lack| -lack);
        let next = if spare.is_some() { self.forms[class.form].next.clone() } else { 0..0 };
        next.map(move |form| {
            let promoted = TargetClass { form, experience: spare, slowed: false, poisoned: false, ..class };
            (promoted, self.first_hp(form) + i32::from(class.fed))
        })
    }

    /// The attack of a unit that has its weapon and its hex, in the turn with that index; none if it is not allowed.
    pub fn profile(&self, context: RuleContext, attacker: UnitRef, turn: usize) -> Option<AttackProfile> {
        if !attacker.weapon()?.attacks {
            return None;
        }
        let weapon_table = |form: &UnitRef| {
            (WeaponTable::new(context, [attacker, *form], |_, _| {}), FighterStart::new(&attacker, form.unit.level))
        };
        let by_form: SmallVec<[_; 1]> = self.forms().map(weapon_table).collect();
        let (present, _) = by_form.first()?;
        present.is_allowed([attacker.piece.hp, self.first_hp(0)]).then(|| AttackProfile {
            by_form,
            level: attacker.unit.level,
            feeds_target: self.feeds && attacker.piece.is_food(),
            healings: self.healings.iter().filter(|&&(when, _)| when <= turn).count() as u8,
        })
    }

    pub fn transition_key(&self, class: TargetClass, profile: &AttackProfile) -> TransitionKey {
        let (unit_ref, (weapon_table, attacker)) = (&self.forms[class.form].unit_ref, &profile.by_form[class.form]);
        let (healings_due, poisoned) = self.healings_due(class, profile);
        let lack = self.lack(class).unwrap_or(i32::MAX);
        let defender = FighterStart {
            hp: self.ceiling(class.form),
            max_hp: unit_ref.piece.max_hp + i32::from(class.fed),
            slowed: class.slowed,
            poisoned,
            levels_up: experience_from(profile.level).map(|gain| gain >= lack),
        };
        let feeds = profile.feeds_target && unit_ref.facts.feeds;
        let followed = Outcome::of([
            (Outcome::SLOWED | Outcome::PETRIFIED, true),
            (Outcome::POISONED, self.follows_poison()),
            (Outcome::KILLS, feeds || class.experience.is_some()),
            (Outcome::LOSES_ATTACKER, self.counts_losses),
        ]);
        TransitionKey { fight_key: FightKey::new(weapon_table, [*attacker, defender]), healings_due, feeds, followed }
    }

    /// Its class after it has survived a profile with a [`TransitionKey::concluded`] outcome.
    pub fn after(&self, class: TargetClass, profile: &AttackProfile, outcome: Outcome) -> TargetClass {
        if outcome.has(Outcome::PETRIFIED) {
            return TargetClass { form: class.form, petrified: true, ..TargetClass::default() };
        }
        let (_, still_poisoned) = self.healings_due(class, profile);
        let kills = outcome.has(Outcome::KILLS);
        TargetClass {
            experience: class.experience.map(|before| before + experience_from(profile.level)[usize::from(kills)]),
            fed: class.fed + u8::from(kills && profile.feeds_target && self.forms[class.form].unit_ref.facts.feeds),
            healings: class.healings.max(profile.healings),
            slowed: outcome.has(Outcome::SLOWED),
            poisoned: outcome.has(Outcome::POISONED) || still_poisoned,
            ..class
        }
    }

    fn follows_poison(&self) -> bool {
        self.counts_poison || self.is_healed_between_turns()
    }

    /// The healings between its last fight and this one, and whether it is poisoned after them.
    fn healings_due(&self, class: TargetClass, profile: &AttackProfile) -> (Vec<(Healing, bool)>, bool) {
        let due = self.healings.iter().take(profile.healings.into()).skip(class.healings.into());
        let mut poisoned = class.poisoned;
        let mut healings_due = Vec::new();
        for &(_, healing) in due {
            healings_due.push((healing, poisoned));
            poisoned &= !healing.cures;
        }
        (healings_due, poisoned)
    }
}

/// A unit and what it can become with so much experience in all, parents before their children.
fn forms(unit_ref: UnitRef<'_>, experience: i32) -> Vec<Form<'_>> {
    let (mut forms, mut spare) = (vec![Form { unit_ref, next: 0..0 }], vec![experience]);
    let mut index = 0;
    while let Some(&Form { unit_ref, .. }) = forms.get(index) {
        let (left, first) = (spare[index] - unit_ref.unit.max_experience, forms.len());
        let advancements = if left >= 0 { &unit_ref.unit.advancements[..] } else { &[] };
        for (unit, facts) in advancements.iter().zip(&unit_ref.facts.advancements) {
            let piece = unit_ref.piece.advanced(unit_ref.unit, unit);
            forms.push(Form { unit_ref: UnitRef { piece, unit, facts, ..unit_ref }, next: 0..0 });
            spare.push(left);
        }
        forms[index].next = first..forms.len();
        index += 1;
    }
    forms
}
