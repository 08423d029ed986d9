//! What makes a setup a legal position.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::facts::{threshold_formulas, thresholds};
use crate::ranges::{COUNT, DAMAGE, GOLD, HIT_POINTS, MAX_EXPERIENCE, PERCENT, RADIUS, ROUNDS, SIGNED};
use crate::{Ability, AbilityKind, Amount, Board, Condition, Formula, Hex, Modifier, Schedule, Setup, SideId, Special};
use crate::{SpecialKind, Unit, Weapon};

/// The most columns, and the most rows, of a board.
pub const MAX_BOARD_SIDE: u32 = 1000;
/// The most units on a board.
pub const MAX_UNITS: usize = 20_000;
/// The most sides.
pub const MAX_SIDES: usize = 64;

/// The most hexes that all the units together may have within their moves.
const MAX_RANGE: i32 = 20_000_000;

const DEPTH: RangeInclusive<i32> = 0..=32;

/// Why a setup is not a legal position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SetupError {
    #[error("the board is {width} by {height}; each side must be from 1 to {MAX_BOARD_SIDE}")]
    BoardSize { width: u32, height: u32 },
    #[error("the board has {found} cells, but its size calls for {expected}")]
    CellCount { found: usize, expected: usize },
    #[error("hex {at} has a terrain that the board does not list")]
    UnknownTerrain { at: Hex },
    #[error("there are {count} sides; there must be from 1 to {MAX_SIDES}")]
    SideCount { count: usize },
    #[error("there are {count} units; the most is {MAX_UNITS}")]
    TooManyUnits { count: usize },
    #[error("side {side} is to move, but there is no such side")]
    UnknownSideToMove { side: SideId },
    #[error("the unit at {at} belongs to side {side}, but there is no such side")]
    UnknownSide { at: Hex, side: SideId },
    #[error("the unit at {at} is off the board")]
    OffBoard { at: Hex },
    #[error("two units stand at {at}")]
    SharedHex { at: Hex },
    #[error("the unit at {at} has footing for {found} terrains, but the board lists {expected}")]
    FootingCount { at: Hex, found: usize, expected: usize },
    /// A number outside its range. `unit` is the hex of the unit that it belongs to, if it belongs to one.
    #[error("{what} is {value}{}; it must be from {min} to {max}", unit.map(|at| format!(" for the unit at {at}")).unwrap_or_default())]
    OutOfRange { unit: Option<Hex>, what: &'static str, value: i64, min: i32, max: i32 },
}

type Checked = Result<(), SetupError>;

pub(crate) fn check(setup: &Setup) -> Checked {
    check_board(&setup.board)?;
    if !(1..=MAX_SIDES).contains(&setup.sides.len()) {
        return Err(SetupError::SideCount { count: setup.sides.len() });
    }
    if !is_side(setup, setup.to_move) {
        return Err(SetupError::UnknownSideToMove { side: setup.to_move });
    }
    if setup.units.len() > MAX_UNITS {
        return Err(SetupError::TooManyUnits { count: setup.units.len() });
    }
    Ranges(None).number("liminal_bonus", setup.liminal_bonus, PERCENT)?;
    std::iter::once(&setup.schedule)
        .chain(setup.time_areas.iter().map(|area| &area.schedule))
        .try_for_each(check_schedule)?;
    check_scripts_and_tunnels(setup)?;
    let mut taken = FxHashSet::default();
    for unit in &setup.units {
        if !taken.insert(unit.at) {
            return Err(SetupError::SharedHex { at: unit.at });
        }
        check_unit(setup, unit)?;
    }
    check_reserves(setup)?;
    Ranges(None).count("the number of hexes within all the units' moves", range(setup), 0..=MAX_RANGE)
}

fn is_side(setup: &Setup, side: SideId) -> bool {
    (1..=setup.sides.len()).contains(&usize::from(side.0))
}

/// Checks a unit that is to stand on the setup's board.
pub(crate) fn check_unit(setup: &Setup, unit: &Unit) -> Checked {
    let at = unit.at;
    if !setup.board.contains(at) {
        return Err(SetupError::OffBoard { at });
    }
    if !is_side(setup, unit.side) {
        return Err(SetupError::UnknownSide { at, side: unit.side });
    }
    Ranges(Some(at)).number("hp", unit.hp, HIT_POINTS)?;
    check_form(unit, Some(at), setup.board.terrains.len(), 0)
}

/// Checks the gold, and the units that may come onto the board.
fn check_reserves(setup: &Setup) -> Checked {
    let (ranges, terrains) = (Ranges(None), setup.board.terrains.len());
    for side in &setup.sides {
        ranges.number("gold", side.gold, GOLD)?;
        for income in [side.income, side.village_income, side.village_support] {
            ranges.number("income", income, GOLD)?;
        }
    }
    let count = setup.recruits.len() + setup.recalls.len() + setup.corpses.len();
    ranges.count("the number of recruits, recalls and corpses", count, 0..=MAX_UNITS as i32)?;
    for unit in setup.recruits.iter().chain(&setup.recalls) {
        ranges.number("the side of a recruit or recall", unit.side.0.into(), 1..=setup.sides.len() as i32)?;
        check_form(unit, None, terrains, 0)?;
    }
    for corpse in &setup.corpses {
        ranges.condition(&corpse.condition, 0)?;
        check_form(&corpse.unit, None, terrains, 0)?;
    }
    Ok(())
}

/// No fewer than the hexes that each unit can reach or see, summed. Time and memory grow with it.
fn range(setup: &Setup) -> usize {
    let teleports = |ability: &Ability| ability.kind == AbilityKind::Teleport;
    let is_shared = setup.units.iter().flat_map(|unit| &unit.abilities).any(|it| teleports(it) && !it.auras.is_empty());
    let exits: usize = setup.tunnels.iter().map(|tunnel| tunnel.to.len()).sum();
    let of_unit = |unit: &Unit| {
        let steps = unit.moves.max(unit.max_moves).max(unit.vision.unwrap_or(0)) as usize;
        let jumps = is_shared || unit.abilities.iter().any(teleports);
        let starts = 1 + exits + if jumps { setup.sides[unit.side.index()].villages.len() } else { 0 };
        (3 * steps * (steps + 1) + 1).saturating_mul(starts).min(setup.board.cells.len())
    };
    setup.units.iter().map(of_unit).fold(0, usize::saturating_add)
}

fn check_scripts_and_tunnels(setup: &Setup) -> Checked {
    let ranges = Ranges(None);
    ranges.count("the number of scripts", setup.scripts.len(), 0..=10_000)?;
    ranges.count("the number of tunnels", setup.tunnels.len(), 0..=1000)?;
    setup.scripts.iter().try_for_each(|script| ranges.condition(&script.condition, 0))?;
    setup.tunnels.iter().try_for_each(|tunnel| ranges.condition(&tunnel.condition, 0))
}

fn check_board(board: &Board) -> Checked {
    let (width, height) = (board.width, board.height);
    if ![width, height].iter().all(|side| (1..=MAX_BOARD_SIDE).contains(side)) {
        return Err(SetupError::BoardSize { width, height });
    }
    let expected = (width * height) as usize;
    if board.cells.len() != expected {
        return Err(SetupError::CellCount { found: board.cells.len(), expected });
    }
    if let Some(at) = board.hexes().find(|&hex| board.terrain(hex).is_none()) {
        return Err(SetupError::UnknownTerrain { at });
    }
    Ranges(None).count("the number of terrains", board.terrains.len(), 1..=65_000)?;
    board.terrains.iter().try_for_each(|terrain| {
        Ranges(None).number("heals", terrain.heals, SIGNED)?;
        Ranges(None).number("light", terrain.light, PERCENT)?;
        Ranges(None).number("light_limit", terrain.light_limit.unwrap_or(0), PERCENT)
    })
}

fn check_schedule(schedule: &Schedule) -> Checked {
    let last = schedule.times.len().clamp(1, 1 << 30) as i32 - 1;
    Ranges(None).count("the current time of day", schedule.current, 0..=last)?;
    schedule.times.iter().try_for_each(|time| Ranges(None).number("lawful_bonus", time.lawful_bonus, PERCENT))
}

/// Checks what a unit shares with its advancements.
fn check_form(unit: &Unit, at: Option<Hex>, terrains: usize, depth: i32) -> Checked {
    let ranges = Ranges(at);
    if unit.footing.len() != terrains {
        let at = at.unwrap_or(unit.at);
        return Err(SetupError::FootingCount { at, found: unit.footing.len(), expected: terrains });
    }
    ranges.number("the depth of advancements", depth, DEPTH)?;
    ranges.number("max_hp", unit.max_hp, HIT_POINTS)?;
    ranges.number("moves", unit.moves, COUNT)?;
    ranges.number("max_moves", unit.max_moves, COUNT)?;
    ranges.number("vision", unit.vision.unwrap_or(0), COUNT)?;
    ranges.number("attacks_left", unit.attacks_left, COUNT)?;
    ranges.number("max_attacks", unit.max_attacks, COUNT)?;
    ranges.number("level", unit.level, COUNT)?;
    ranges.number("experience", unit.experience, 0..=MAX_EXPERIENCE)?;
    ranges.number("max_experience", unit.max_experience, 1..=MAX_EXPERIENCE)?;
    for price in [unit.price, unit.recall_price, unit.upkeep.unwrap_or(0)] {
        ranges.number("a price", price, GOLD)?;
    }
    ranges.count("the number of weapons", unit.weapons.len(), 0..=64)?;
    ranges.count("the number of advancements", unit.advancements.len(), 0..=64)?;
    for footing in unit.footing.iter() {
        ranges.number("a movement cost", footing.cost.into(), 1..=255)?;
        ranges.number("a vision cost", footing.vision_cost.into(), 1..=255)?;
        ranges.number("defence", footing.defence.into(), 0..=100)?;
    }
    unit.damage_taken.iter().try_for_each(|(_, percent)| ranges.number("damage taken", *percent, SIGNED))?;
    ranges.count("the number of abilities", unit.abilities.len(), 0..=256)?;
    unit.weapons.iter().try_for_each(|weapon| ranges.weapon(weapon))?;
    unit.abilities.iter().try_for_each(|ability| ranges.ability(ability))?;
    // A formula gives a threshold for each of the two fighters.
    let switches = thresholds(unit).len() + 2 * threshold_formulas(unit).len();
    ranges.count("the number of hit points at which a rule switches", switches, 0..=16)?;
    unit.advancements.iter().try_for_each(|form| check_form(form, at, terrains, depth + 1))
}

/// Checks the numbers of the unit on a hex, or of none.
struct Ranges(Option<Hex>);

impl Ranges {
    fn within(&self, what: &'static str, value: i64, range: RangeInclusive<i32>) -> Checked {
        let (min, max) = range.into_inner();
        if (min.into()..=max.into()).contains(&value) {
            return Ok(());
        }
        Err(SetupError::OutOfRange { unit: self.0, what, value, min, max })
    }

    fn number(&self, what: &'static str, value: i32, range: RangeInclusive<i32>) -> Checked {
        self.within(what, value.into(), range)
    }

    fn count(&self, what: &'static str, value: usize, range: RangeInclusive<i32>) -> Checked {
        self.within(what, value.try_into().unwrap_or(i64::MAX), range)
    }

    fn weapon(&self, weapon: &Weapon) -> Checked {
        self.number("damage", weapon.damage, DAMAGE)?;
        self.number("strikes", weapon.strikes, COUNT)?;
        self.number("accuracy", weapon.accuracy, SIGNED)?;
        self.number("parry", weapon.parry, SIGNED)?;
        self.count("the number of specials", weapon.specials.len(), 0..=256)?;
        weapon.specials.iter().try_for_each(|special| self.special(special))
    }

    fn special(&self, special: &Special) -> Checked {
        self.condition(&special.condition, 0)?;
        match &special.kind {
            SpecialKind::ChanceToHit(modifier)
            | SpecialKind::Damage(modifier)
            | SpecialKind::Strikes(modifier)
            | SpecialKind::Drain(modifier)
            | SpecialKind::HealOnHit(modifier) => self.modifier(modifier),
            SpecialKind::Berserk(rounds) => self.number("berserk rounds", (*rounds).max(1), ROUNDS),
            SpecialKind::Swarm { min, max } => [*min, max.unwrap_or(0)]
                .into_iter()
                .try_for_each(|strikes| self.number("swarm strikes", strikes, COUNT)),
            SpecialKind::DamageType { .. }
            | SpecialKind::FirstStrike
            | SpecialKind::Slow
            | SpecialKind::Poison
            | SpecialKind::Petrify
            | SpecialKind::Plague
            | SpecialKind::Disable
            | SpecialKind::Label => Ok(()),
        }
    }

    fn ability(&self, ability: &Ability) -> Checked {
        self.condition(&ability.condition, 0)?;
        ability.auras.iter().try_for_each(|aura| self.condition(&aura.condition, 0))?;
        match &ability.kind {
            AbilityKind::Leadership(modifier) | AbilityKind::Resistance { modifier, .. } => self.modifier(modifier),
            AbilityKind::Illuminates { light, .. } => self.number("light", *light, PERCENT),
            AbilityKind::Heals { amount, .. } => self.number("healing", *amount, SIGNED),
            AbilityKind::Special(special) => self.special(special),
            AbilityKind::Skirmisher
            | AbilityKind::Teleport
            | AbilityKind::Hides
            | AbilityKind::Feeding
            | AbilityKind::Label => Ok(()),
        }
    }

    fn modifier(&self, modifier: &Modifier) -> Checked {
        if let Some(Amount::Fixed(value) | Amount::PerLevelAbove(value)) = modifier.set {
            self.number("a modifier's value", value, SIGNED)?;
        }
        modifier.formulas.iter().try_for_each(|(_, formula)| self.formula(formula, 0))?;
        self.number("a modifier's addition", modifier.add.unwrap_or(0), SIGNED)?;
        self.number("a modifier's addition", modifier.sub.unwrap_or(0), SIGNED)?;
        let percent =
            |factor: Option<f64>| factor.map_or(100, |f| if f.is_nan() { i64::MAX } else { (f * 100.0) as i64 });
        self.within("a factor, in percent,", percent(modifier.multiply), -100_000..=100_000)?;
        self.within("a divisor, in percent,", percent(modifier.divide).saturating_abs(), 1..=100_000)
    }

    fn formula(&self, formula: &Formula, depth: i32) -> Checked {
        self.number("the depth of a formula", depth, DEPTH)?;
        let Formula::Apply(_, operands) = formula else { return Ok(()) };
        operands.iter().try_for_each(|operand| self.formula(operand, depth + 1))
    }

    fn condition(&self, condition: &Condition, depth: i32) -> Checked {
        self.number("the depth of a condition", depth, DEPTH)?;
        match condition {
            Condition::Formula(formula) | Condition::HitPointsBelow(formula) => self.formula(formula, 0)?,
            Condition::Within { radius, .. } => self.count("a radius", *radius as usize, RADIUS)?,
            _ => {}
        }
        // Each look at the neighbours multiplies the work by six, so few of them may be nested.
        let step = if matches!(condition, Condition::Adjacent { .. } | Condition::Within { .. }) { 6 } else { 1 };
        condition.parts().iter().try_for_each(|part| self.condition(part, depth + step))
    }
}
