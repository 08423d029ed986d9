//! Weapon specials.

use std::ops::RangeInclusive;

use super::{Condition, Formula};

/// A number that a [`Modifier`] sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Amount {
    /// This number.
    Fixed(i32),
    /// This number for each level by which the owner of the ability exceeds the unit that it affects.
    PerLevelAbove(i32),
}

/// One of the numbers of a [`Modifier`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Term {
    /// Its `set`. A fraction is cut off.
    Set,
    /// Its `add`. A fraction is cut off.
    Add,
    /// Its `sub`. A fraction is cut off.
    Sub,
    /// Its `multiply`.
    Multiply,
    /// Its `divide`.
    Divide,
}

/// A change to a number.
///
/// All the modifiers on one number act together: the highest positive `set` plus the lowest negative one replaces the
/// base, then the summands are added, then the factors are applied and the result is rounded towards zero. Of those
/// that share an id, only one summand and the highest `multiply` and `divide` count. An `add` takes the place of a
/// lower summand, and a `sub` that of a higher one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Modifier {
    /// The value that replaces the base.
    pub set: Option<Amount>,
    /// Whether the base stands when it is higher than `set`.
    pub cumulative: bool,
    /// Whether `set` is added to each `set` that does not stack, instead of competing with them.
    pub stacks: bool,
    /// What is added; negative to subtract.
    pub add: Option<i32>,
    /// What is subtracted.
    pub sub: Option<i32>,
    /// A factor, of which two decimal places count.
    pub multiply: Option<f64>,
    /// A divisor, of which two decimal places count.
    pub divide: Option<f64>,
    /// It acts only on a base in this range.
    pub base: Option<RangeInclusive<i32>>,
    /// Numbers that are calculated for each fight, in place of those above.
    pub formulas: Vec<(Term, Formula)>,
}

impl Modifier {
    /// Replaces the base.
    #[must_use]
    pub fn set(value: i32) -> Self {
        Self { set: Some(Amount::Fixed(value)), ..Self::default() }
    }

    /// Adds to the base.
    #[must_use]
    pub fn add(value: i32) -> Self {
        Self { add: Some(value), ..Self::default() }
    }

    /// Multiplies the base.
    #[must_use]
    pub fn multiply(factor: f64) -> Self {
        Self { multiply: Some(factor), ..Self::default() }
    }
}

/// In which role the owner must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ActiveOn {
    /// Either.
    #[default]
    Both,
    /// It attacks.
    Offence,
    /// It is attacked.
    Defence,
}

impl ActiveOn {
    /// `role` is 0 for the attacker and 1 for the defender.
    pub(crate) fn includes(self, role: usize) -> bool {
        self != [Self::Defence, Self::Offence][role]
    }
}

/// Whose strikes a special changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AppliesTo {
    /// Its owner's.
    #[default]
    Owner,
    /// Those of its owner's opponent.
    Opponent,
    /// Both fighters'.
    Both,
    /// The attacker's.
    Attacker,
    /// The defender's.
    Defender,
}

impl AppliesTo {
    /// The roles whose strikes are changed, if the owner has this one.
    pub(crate) fn roles(self, owner: usize) -> RangeInclusive<usize> {
        match self {
            Self::Owner => owner..=owner,
            Self::Opponent => 1 - owner..=1 - owner,
            Self::Both => 0..=1,
            Self::Attacker => 0..=0,
            Self::Defender => 1..=1,
        }
    }
}

/// Which specials of its own kind a special switches off, for the strikes that it changes. It spares those that
/// overwrite too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overwrites {
    /// None.
    #[default]
    Nothing,
    /// All but those that apply to their owner's opponent. If it applies to the opponent itself, all but those that
    /// apply to their owner.
    OneSide,
    /// All.
    BothSides,
}

/// What a special does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpecialKind {
    /// Changes the chance to hit, in percent.
    ChanceToHit(Modifier),
    /// Changes the base damage.
    Damage(Modifier),
    /// Changes the number of strikes.
    Strikes(Modifier),
    /// A hit heals the striker by a percentage of the hit points removed. The base is 50.
    Drain(Modifier),
    /// A hit heals the striker by so many hit points. The base is 0.
    HealOnHit(Modifier),
    /// The exchange repeats for this many rounds. Below 1 counts as 1.
    Berserk(i32),
    /// The number of strikes falls with the owner's hit points.
    Swarm {
        /// The strikes at no hit points.
        min: i32,
        /// The strikes at full hit points. Default: the weapon's.
        max: Option<i32>,
    },
    /// Changes the damage type. Of several replacements, and of several alternatives, the commonest counts, and then
    /// the first in the alphabet.
    DamageType {
        /// A type to use in place of the weapon's.
        replacement: Option<String>,
        /// A type to use when the opponent takes more damage from it.
        alternative: Option<String>,
    },
    /// Strikes first even when defending.
    FirstStrike,
    /// A hit slows.
    Slow,
    /// A hit poisons.
    Poison,
    /// A hit petrifies, and ends the fight.
    Petrify,
    /// A unit that it kills rises again. This changes no hit points.
    Plague,
    /// The weapon cannot be used.
    Disable,
    /// Changes nothing that is calculated here. It is only shown, and found by [`Condition::WeaponSpecial`].
    Label,
}

impl SpecialKind {
    pub(crate) fn modifier(&self) -> Option<&Modifier> {
        match self {
            Self::ChanceToHit(it) | Self::Damage(it) | Self::Strikes(it) | Self::Drain(it) | Self::HealOnHit(it) => {
                Some(it)
            }
            _ => None,
        }
    }
}

/// A rule that comes with a weapon, or with an [`Ability`](super::Ability).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Special {
    /// Specials with the same id do not stack.
    pub id: String,
    /// Its name, for display.
    pub name: String,
    /// What it does.
    pub kind: SpecialKind,
    /// Labels that [`Condition::WeaponSpecial`] finds it by, beside its id.
    pub tags: Vec<String>,
    /// Whether its berserk rounds or swarm strikes are added to those of other specials. Otherwise the highest count.
    pub stacks: bool,
    /// Whose strikes it changes.
    pub applies_to: AppliesTo,
    /// In which role its owner must be.
    pub active_on: ActiveOn,
    /// A test of its owner, with the opponent as the other unit.
    pub condition: Condition,
    /// Which others it switches off.
    pub overwrites: Overwrites,
}

impl Special {
    pub(crate) fn is_among(&self, names: &[String]) -> bool {
        self.tags.iter().chain([&self.id]).any(|name| names.contains(name))
    }

    /// A special that always acts on its owner's strikes, with `id` as its name.
    #[must_use]
    pub fn new(id: &str, kind: SpecialKind) -> Self {
        Self {
            id: id.into(),
            name: id.into(),
            kind,
            tags: Vec::new(),
            stacks: false,
            applies_to: AppliesTo::Owner,
            active_on: ActiveOn::Both,
            condition: Condition::Always,
            overwrites: Overwrites::Nothing,
        }
    }

    /// The usual special of that name: `backstab`, `berserk`, `charge`, `deflect`, `drain`, `firststrike`, `magical`,
    /// `marksman`, `petrify`, `plague`, `poison`, `slow` or `swarm`.
    #[must_use]
    pub fn standard(name: &str) -> Option<Self> {
        let plain = |kind| Self::new(name, kind);
        let offensive = |kind| Self { active_on: ActiveOn::Offence, ..plain(kind) };
        let doubled = || offensive(SpecialKind::Damage(Modifier::multiply(2.0)));
        Some(match name {
            "backstab" => Self { condition: Condition::Opponent(Box::new(Condition::Flanked)), ..doubled() },
            "berserk" => plain(SpecialKind::Berserk(30)),
            "charge" => Self { applies_to: AppliesTo::Both, ..doubled() },
            "deflect" => Self {
                applies_to: AppliesTo::Opponent,
                active_on: ActiveOn::Defence,
                ..plain(SpecialKind::ChanceToHit(Modifier::add(-10)))
            },
            "drain" => plain(SpecialKind::Drain(Modifier::default())),
            "firststrike" => plain(SpecialKind::FirstStrike),
            "magical" => plain(SpecialKind::ChanceToHit(Modifier::set(70))),
            "marksman" => offensive(SpecialKind::ChanceToHit(Modifier { cumulative: true, ..Modifier::set(60) })),
            "petrify" => plain(SpecialKind::Petrify),
            "plague" => plain(SpecialKind::Plague),
            "poison" => plain(SpecialKind::Poison),
            "slow" => plain(SpecialKind::Slow),
            "swarm" => plain(SpecialKind::Swarm { min: 0, max: None }),
            _ => return None,
        })
    }
}
