//! Units and their weapons.

use std::sync::Arc;

use super::{Ability, Note, SideId, Special};
use crate::Hex;

/// How a unit's damage follows the time of day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Alignment {
    /// Gains the lawful bonus.
    Lawful,
    /// Is not affected.
    #[default]
    Neutral,
    /// Loses the lawful bonus.
    Chaotic,
    /// Is best at twilight.
    Liminal,
}

/// A state that a unit can be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Loses 8 hit points at the start of its turn, down to 1.
    Poisoned,
    /// Deals half damage and pays double for movement, until the end of its turn.
    Slowed,
    /// Cannot move, attack or be attacked, and has no zone of control or abilities.
    Petrified,
    /// Cannot hide until its next turn.
    Uncovered,
    /// Has neither moved nor fought since its turn began, and so will heal 2 hit points.
    Resting,
    /// Heals as if it had rested, whatever it did.
    Healthy,
    /// Takes no penalty from the time of day.
    Fearless,
    /// Cannot be poisoned.
    Unpoisonable,
    /// Gives nothing to a weapon that drains.
    Undrainable,
    /// Does not rise again when a weapon with plague kills it.
    Unplagueable,
    /// Cannot be slowed.
    Unslowable,
    /// Cannot be petrified.
    Unpetrifiable,
    /// Is neither healed nor hurt by poison between turns.
    Unhealable,
    /// Is never hit.
    Invulnerable,
}

impl Status {
    /// Every status.
    pub const ALL: &[Self] = &[
        Self::Poisoned,
        Self::Slowed,
        Self::Petrified,
        Self::Uncovered,
        Self::Resting,
        Self::Healthy,
        Self::Fearless,
        Self::Unpoisonable,
        Self::Undrainable,
        Self::Unplagueable,
        Self::Unslowable,
        Self::Unpetrifiable,
        Self::Unhealable,
        Self::Invulnerable,
    ];

    /// Its name in lower case, such as `poisoned`.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Poisoned => "poisoned",
            Self::Slowed => "slowed",
            Self::Petrified => "petrified",
            Self::Uncovered => "uncovered",
            Self::Resting => "resting",
            Self::Healthy => "healthy",
            Self::Fearless => "fearless",
            Self::Unpoisonable => "unpoisonable",
            Self::Undrainable => "undrainable",
            Self::Unplagueable => "unplagueable",
            Self::Unslowable => "unslowable",
            Self::Unpetrifiable => "unpetrifiable",
            Self::Unhealable => "unhealable",
            Self::Invulnerable => "invulnerable",
        }
    }

    /// The status with that [`name`](Self::name).
    #[must_use]
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|status| status.name() == name)
    }
}

/// A set of statuses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Statuses(u32);

impl Statuses {
    /// Whether the status is in the set.
    #[must_use]
    pub fn has(self, status: Status) -> bool {
        self.0 >> status as u32 & 1 == 1
    }

    /// Puts the status in or takes it out.
    pub fn set(&mut self, status: Status, on: bool) {
        self.0 = self.0 & !(1 << status as u32) | u32::from(on) << status as u32;
    }

    /// The statuses in the set.
    pub fn iter(self) -> impl Iterator<Item = Status> {
        Status::ALL.iter().copied().filter(move |&status| self.has(status))
    }
}

impl FromIterator<Status> for Statuses {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        Self(statuses.into_iter().fold(0, |bits, status| bits | 1 << status as u32))
    }
}

/// How a unit fares on one terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias("movement cost", "terrain defence"))]
pub struct Footing {
    /// The moves that it costs to enter, from 1.
    pub cost: u8,
    /// The percentage of strikes that miss the unit there: 100 minus its chance to be hit.
    pub defence: u8,
    /// The vision points that it costs to see across, from 1.
    pub vision_cost: u8,
}

impl Footing {
    /// Terrain that the unit cannot enter. Any cost from 99 means that.
    pub const IMPASSABLE: Self = Self::new(99, 0);

    /// Terrain that costs the same to see across as to enter.
    #[must_use]
    pub const fn new(cost: u8, defence: u8) -> Self {
        Self { cost, defence, vision_cost: cost }
    }
}

/// One of a unit's attacks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weapon {
    /// Its name.
    pub name: String,
    /// Only a weapon of the same range strikes back. Default: `melee`.
    pub range: String,
    /// The key into the opponent's [`damage_taken`](Unit::damage_taken). Default: `blade`.
    pub damage_type: String,
    /// The base damage of one strike.
    pub damage: i32,
    /// The number of strikes.
    pub strikes: i32,
    /// Added to its chance to hit.
    pub accuracy: i32,
    /// Taken off the opponent's chance to hit.
    pub parry: i32,
    /// Whether it may be used to attack.
    pub attacks: bool,
    /// Whether it may be used to strike back.
    pub defends: bool,
    /// Its specials.
    pub specials: Vec<Special>,
    /// Rules of this weapon that are not modelled.
    pub notes: Vec<Note>,
}

impl Weapon {
    /// A plain melee blade.
    #[must_use]
    pub fn new(name: impl Into<String>, damage: i32, strikes: i32) -> Self {
        Self {
            name: name.into(),
            range: "melee".into(),
            damage_type: "blade".into(),
            damage,
            strikes,
            accuracy: 0,
            parry: 0,
            attacks: true,
            defends: true,
            specials: Vec::new(),
            notes: Vec::new(),
        }
    }
}

/// A unit, with the effects of its traits and items already in its figures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// The id of its type, such as `Orcish Grunt`.
    pub type_id: String,
    /// Its own id. It may be empty.
    pub id: String,
    /// Its own name, for display. It may be empty.
    pub name: String,
    /// The path of its picture, for display. It may be empty.
    pub image: String,
    /// The names of its traits, for display.
    pub traits: Vec<String>,
    /// Labels for [`Condition::Tagged`](super::Condition::Tagged) to test, such as `race:elf`.
    pub tags: Vec<String>,
    /// Named numbers for a [`Formula`](super::Formula) to read.
    pub numbers: Vec<(String, i32)>,
    /// Its side.
    pub side: SideId,
    /// Where it stands.
    pub at: Hex,
    /// Whether it leads its side.
    pub leader: bool,
    /// Its hit points, from 1. They may exceed `max_hp`.
    pub hp: i32,
    /// Its hit points when whole.
    pub max_hp: i32,
    /// The moves that it has left.
    pub moves: i32,
    /// Its moves at the start of its turn.
    pub max_moves: i32,
    /// Its vision points. Default: `max_moves`.
    pub vision: Option<i32>,
    /// The attacks that it has left.
    pub attacks_left: i32,
    /// Its attacks at the start of its turn.
    pub max_attacks: i32,
    /// Its level.
    pub level: i32,
    /// Its experience.
    pub experience: i32,
    /// The experience at which it levels up.
    pub max_experience: i32,
    /// The gold that it costs to recruit.
    pub price: i32,
    /// The gold that it costs to recall. Default: 20.
    pub recall_price: i32,
    /// The gold that it costs each turn, unless it is a leader. Default: its level.
    pub upkeep: Option<i32>,
    /// Its alignment.
    pub alignment: Alignment,
    /// Whether it has a zone of control.
    pub zone_of_control: bool,
    /// Its statuses.
    pub statuses: Statuses,
    /// One entry for each of the board's terrains, by [`TerrainId`](super::TerrainId).
    pub footing: Arc<[Footing]>,
    /// The percentage of damage that it takes, by damage type; 100 for a type that is not listed.
    pub damage_taken: Vec<(String, i32)>,
    /// Its weapons.
    pub weapons: Vec<Weapon>,
    /// Its abilities.
    pub abilities: Vec<Ability>,
    /// What it may become when it levels up, each as likely as the others; empty if it cannot level up.
    /// Their side, hex, hit points and experience are ignored: the unit keeps its place and is healed and cured.
    /// It also keeps its id and name, and stays a leader if it is one.
    pub advancements: Vec<Unit>,
    /// Rules of this unit that are not modelled.
    pub notes: Vec<Note>,
}

impl Unit {
    /// A fresh, unarmed, neutral unit of level 1 with a zone of control.
    #[must_use]
    pub fn new(
        type_id: impl Into<String>,
        side: SideId,
        at: Hex,
        hp: i32,
        moves: i32,
        footing: impl Into<Arc<[Footing]>>,
    ) -> Self {
        Self {
            type_id: type_id.into(),
            id: String::new(),
            name: String::new(),
            image: String::new(),
            traits: Vec::new(),
            tags: Vec::new(),
            numbers: Vec::new(),
            side,
            at,
            leader: false,
            hp,
            max_hp: hp,
            moves,
            max_moves: moves,
            vision: None,
            attacks_left: 1,
            max_attacks: 1,
            level: 1,
            experience: 0,
            max_experience: 50,
            price: 0,
            recall_price: 20,
            upkeep: None,
            alignment: Alignment::Neutral,
            zone_of_control: true,
            statuses: Statuses::default(),
            footing: footing.into(),
            damage_taken: Vec::new(),
            weapons: Vec::new(),
            abilities: Vec::new(),
            advancements: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Whether it has the status.
    #[must_use]
    pub fn is(&self, status: Status) -> bool {
        self.statuses.has(status)
    }
}
