//! Abilities: rules that a unit applies to itself or to its neighbours.

use super::{ActiveOn, Amount, Condition, Modifier, Relation, Special, SpecialKind};
use crate::Direction;

/// What healing does about poison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias("poison healing"))]
pub enum PoisonCare {
    /// Nothing: a poisoned unit is hurt, and not healed.
    #[default]
    Nothing,
    /// The poison does no harm this turn.
    Slows,
    /// The poison is gone.
    Cures,
}

/// What an ability does to each unit that it affects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AbilityKind {
    /// It ignores zones of control.
    Skirmisher,
    /// It can step between its side's empty villages.
    Teleport,
    /// Its enemies cannot see it unless one of them stands next to it.
    Hides,
    /// Adds a percentage to its damage. The base is 0.
    Leadership(Modifier),
    /// Lights its hex and those around it.
    Illuminates {
        /// What is added to the lawful bonus.
        light: i32,
        /// The bonus beyond which it has no effect: a ceiling if `light` is positive, else a floor.
        limit: i32,
    },
    /// Changes its resistance, which is 100 minus the percentage of damage taken.
    Resistance {
        /// The change.
        modifier: Modifier,
        /// The highest resistance that can result. Of several the highest counts, and those whose modifier is
        /// `cumulative` are added to it.
        max: Option<i32>,
        /// The damage types that it covers, before specials change them; empty for all.
        damage_types: Vec<String>,
        /// In which role the unit must be.
        active_on: ActiveOn,
    },
    /// Heals it at the start of the owner's turn. Only the best healing and the worst harm count.
    Heals {
        /// The hit points restored; negative to harm.
        amount: i32,
        /// What happens to poison.
        poison: PoisonCare,
    },
    /// Gives each of its weapons a special.
    Special(Special),
    /// It gains a hit point, and one of maximum, for each unit that it kills that is not unplagueable.
    Feeding,
    /// Changes nothing that is calculated here, and is only shown.
    Label,
}

impl AbilityKind {
    pub(crate) fn modifier(&self) -> Option<&Modifier> {
        match self {
            Self::Leadership(modifier) | Self::Resistance { modifier, .. } => Some(modifier),
            _ => None,
        }
    }
}

/// Which neighbours an ability affects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aura {
    /// Where they stand, from the owner.
    pub directions: Vec<Direction>,
    /// Whether units of the owner's side count.
    pub own_side: bool,
    /// Whether units of allied sides count.
    pub allies: bool,
    /// Whether enemies count.
    pub enemies: bool,
    /// A test of the neighbour, with the owner as the other unit.
    pub condition: Condition,
}

impl Default for Aura {
    /// Every adjacent unit of the owner's side.
    fn default() -> Self {
        let directions = Direction::ALL.into();
        Self { directions, own_side: true, allies: false, enemies: false, condition: Condition::Always }
    }
}

/// A rule that comes with a unit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ability {
    /// Abilities with the same id do not stack.
    pub id: String,
    /// Its name, for display.
    pub name: String,
    /// What it does.
    pub kind: AbilityKind,
    /// A test of its owner.
    pub condition: Condition,
    /// Whether it affects its owner.
    pub affects_owner: bool,
    /// It affects each neighbour that one of these accepts.
    pub auras: Vec<Aura>,
    /// For [`AbilityKind::Heals`]: whether it acts on the turn of the unit that it affects, and not on its owner's.
    pub regenerates: bool,
}

impl Ability {
    /// An ability that always affects its owner and nobody else, with `id` as its name.
    #[must_use]
    pub fn new(id: &str, kind: AbilityKind) -> Self {
        let condition = Condition::Always;
        Self {
            id: id.into(),
            name: id.into(),
            kind,
            condition,
            affects_owner: true,
            auras: Vec::new(),
            regenerates: false,
        }
    }

    /// The usual ability of that name: `cures`, `diversion`, `feeding`, `heals+4`, `heals+8`, `illuminates`,
    /// `leadership`, `nightstalk`, `regenerates`, `skirmisher`, `steadfast` or `teleport`.
    ///
    /// To hide on some terrain, use [`AbilityKind::Hides`] with [`Condition::OnTerrain`].
    #[must_use]
    pub fn standard(name: &str) -> Option<Self> {
        let own = |kind| Self::new(name, kind);
        let shared = |kind, auras| Self { affects_owner: false, auras, ..own(kind) };
        let healer = |amount, poison| {
            shared(AbilityKind::Heals { amount, poison }, vec![Aura { allies: true, ..Aura::default() }])
        };
        Some(match name {
            "cures" => healer(8, PoisonCare::Cures),
            "diversion" => {
                let special = Special::new(name, SpecialKind::ChanceToHit(Modifier::add(-20)));
                shared(AbilityKind::Special(special), Direction::ALL[..3].iter().copied().map(pinned_along).collect())
            }
            "feeding" => own(AbilityKind::Feeding),
            "heals+4" => healer(4, PoisonCare::Slows),
            "heals+8" => healer(8, PoisonCare::Slows),
            "illuminates" => own(AbilityKind::Illuminates { light: 25, limit: 25 }),
            "leadership" => shared(
                AbilityKind::Leadership(Modifier { set: Some(Amount::PerLevelAbove(25)), ..Modifier::default() }),
                vec![Aura { condition: Condition::LowerLevel, ..Aura::default() }],
            ),
            "nightstalk" => Self { condition: Condition::LawfulBonus(i32::MIN..=-1), ..own(AbilityKind::Hides) },
            "regenerates" => {
                Self { regenerates: true, ..own(AbilityKind::Heals { amount: 8, poison: PoisonCare::Cures }) }
            }
            "skirmisher" => own(AbilityKind::Skirmisher),
            "steadfast" => own(AbilityKind::Resistance {
                modifier: Modifier { base: Some(1..=49), ..Modifier::multiply(2.0) },
                max: Some(50),
                damage_types: Vec::new(),
                active_on: ActiveOn::Defence,
            }),
            "teleport" => own(AbilityKind::Teleport),
            _ => return None,
        })
    }
}

/// Enemies that stand between the owner and another of their enemies, along one axis.
fn pinned_along(direction: Direction) -> Aura {
    let directions = vec![direction, direction.opposite()];
    let condition = Condition::Adjacent {
        directions: directions.clone(),
        relation: Relation::Enemy,
        condition: Box::default(),
        count: 2..=2,
    };
    Aura { directions, own_side: false, allies: false, enemies: true, condition }
}
