//! The small language in which specials and abilities say when they apply.

use std::ops::RangeInclusive;

use super::{Formula, SideId, Status, TerrainId, Unit};
use crate::{Direction, Hex};

/// How one unit's side stands to another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relation {
    /// Any side.
    Any,
    /// An enemy side.
    Enemy,
    /// The same side or an allied one.
    Friend,
}

/// A test of one unit, the *subject*. Whatever holds a condition says who the subject is, and who the *other* unit is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Condition {
    /// Holds for any unit.
    #[default]
    Always,
    /// The condition does not hold.
    Not(Box<Condition>),
    /// Each holds.
    All(Vec<Condition>),
    /// At least one holds. With none, it never holds.
    Any(Vec<Condition>),
    /// The subject stands on one of these terrains.
    OnTerrain(Vec<TerrainId>),
    /// The subject stands on one of these hexes.
    OnHex(Vec<Hex>),
    /// The lawful bonus of the subject's hex, with all light, is in this range.
    LawfulBonus(RangeInclusive<i32>),
    /// The subject's level is in this range.
    Level(RangeInclusive<i32>),
    /// The subject's hit points are in this range. In a fight, this is tested anew before each strike.
    HitPoints(RangeInclusive<i32>),
    /// The subject has the status.
    Is(Status),
    /// The subject belongs to one of these sides.
    OfSide(Vec<SideId>),
    /// The subject has one of these [`tags`](super::Unit::tags).
    Tagged(Vec<String>),
    /// The subject has all its moves left.
    Unmoved,
    /// The subject's level is below the other unit's.
    LowerLevel,
    /// The hex behind the subject, seen from the other unit, holds an unpetrified enemy of the subject.
    Flanked,
    /// The number of the subject's neighbours that match is in `count`.
    Adjacent {
        /// Where to look, from the subject.
        directions: Vec<Direction>,
        /// How a neighbour must stand to the subject.
        relation: Relation,
        /// A test of the neighbour, with the subject as the other unit.
        condition: Box<Condition>,
        /// How many must match.
        count: RangeInclusive<i32>,
    },
    /// A test of the unit that the subject is fighting, with the subject as the other unit. False outside a fight.
    Opponent(Box<Condition>),
    /// The subject is the attacker in a fight.
    Attacking,
    /// The subject fights with a weapon, which a defender with none of the right range does not.
    Armed,
    /// The subject fights with a weapon that has one of these names.
    WeaponNamed(Vec<String>),
    /// The subject fights with a weapon that has one of these ranges.
    WeaponRange(Vec<String>),
    /// The subject fights with a weapon that has one of these damage types, after specials have replaced it or given
    /// it an alternative.
    WeaponType(Vec<String>),
    /// The subject fights with a weapon that has a special, active or not, with one of these ids or
    /// [`tags`](super::Special::tags).
    WeaponSpecial(Vec<String>),
    /// A special with one of these ids or tags acts on the subject's strikes. It may come from either weapon. One that
    /// could be active only through itself is not.
    ActiveSpecial {
        /// The ids and tags.
        names: Vec<String>,
        /// Whether the specials that abilities give count too, and a leadership with such an id.
        of_abilities: bool,
    },
    /// The formula is true.
    Formula(Formula),
    /// The subject's hit points are below the value of a formula, which may ask only about the subject.
    HitPointsBelow(Formula),
    /// Some unit that is at most `radius` hexes away meets the condition. That may be the subject.
    Within {
        /// How far to look.
        radius: u32,
        /// A test of that unit, with the subject as the other unit.
        condition: Box<Condition>,
    },
}

impl Condition {
    /// Whether `test` accepts this condition or any inside it.
    pub(crate) fn mentions(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.mentions(test))
    }

    /// False if the unit fails it wherever it stands and whomever it fights.
    pub(crate) fn admits(&self, unit: &Unit) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.admits(unit)),
            Self::Any(parts) => parts.iter().any(|part| part.admits(unit)),
            Self::Level(range) => range.contains(&unit.level),
            Self::OfSide(sides) => sides.contains(&unit.side),
            Self::Tagged(tags) => tags.iter().any(|tag| unit.tags.contains(tag)),
            _ => true,
        }
    }

    pub(crate) fn tests_hit_points(&self) -> bool {
        self.mentions(&|part| matches!(part, Self::HitPoints(_) | Self::HitPointsBelow(_)))
    }

    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::All(parts) | Self::Any(parts) => parts,
            Self::Not(part)
            | Self::Opponent(part)
            | Self::Adjacent { condition: part, .. }
            | Self::Within { condition: part, .. } => std::slice::from_ref(part),
            Self::Always
            | Self::OnTerrain(_)
            | Self::OnHex(_)
            | Self::LawfulBonus(_)
            | Self::Level(_)
            | Self::HitPoints(_)
            | Self::Is(_)
            | Self::OfSide(_)
            | Self::Tagged(_)
            | Self::Unmoved
            | Self::LowerLevel
            | Self::Flanked
            | Self::Attacking
            | Self::Armed
            | Self::WeaponNamed(_)
            | Self::WeaponRange(_)
            | Self::WeaponType(_)
            | Self::WeaponSpecial(_)
            | Self::ActiveSpecial { .. }
            | Self::Formula(_)
            | Self::HitPointsBelow(_) => &[],
        }
    }
}
