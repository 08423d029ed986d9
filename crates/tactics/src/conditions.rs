//! Evaluates conditions, abilities and light, also for units that are only supposed to stand somewhere.

use std::ops::RangeInclusive;

use crate::facts::{UnitFacts, is_light};
use crate::formulas::evaluate;
use crate::grid::Cell;
use crate::state::{BoardState, Piece, PieceId};
use crate::tables::lit;
use crate::{
    Ability, AbilityKind, Aura, Condition, Direction, Hex, Relation, SideId, Special, Status, TerrainId, Unit, Weapon,
    Whose,
};

/// The longest chain of specials of which each is active only if the next is. It bounds the work, and ends a circle.
pub(crate) const MAX_CHAIN: u8 = 3;

/// A unit as a condition sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnitRef<'a> {
    pub id: PieceId,
    pub piece: Piece,
    pub unit: &'a Unit,
    pub facts: &'a UnitFacts,
    /// The weapon that it fights with.
    pub weapon: Option<usize>,
}

impl<'a> UnitRef<'a> {
    pub fn new(state: &'a BoardState, id: PieceId) -> Self {
        Self { id, piece: *state.piece(id), unit: state.unit(id), facts: state.facts(id), weapon: None }
    }

    /// The same unit after a move, if `cell` is not its own.
    pub fn at(mut self, cell: Cell) -> Self {
        if cell != self.piece.cell {
            (self.piece.cell, self.piece.moves) = (cell, 0);
        }
        self
    }

    pub fn weapon(&self) -> Option<&'a Weapon> {
        self.weapon.map(|index| &self.unit.weapons[index])
    }
}

/// Why a cell is looked at. A search uses this to tell which differences between occupants matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// Only a unit that illuminates matters.
    Light,
    /// Only a unit with an aura that can act on this side's fights matters.
    Aura(SideId),
    /// Only the unit's side matters, and whether it is petrified.
    Presence,
    /// Anything about the unit may matter.
    Identity,
    /// Only this unit matters.
    Piece(PieceId),
}

impl Need {
    pub fn is_met_by(self, state: &BoardState, id: PieceId) -> bool {
        match self {
            Self::Light => state.facts(id).illuminates,
            Self::Aura(side) => {
                let (owner, audience) = (state.piece(id).side, state.facts(id).audience);
                match (owner == side, state.tables.are_enemies(owner, side)) {
                    (true, _) => audience.own_side,
                    (_, true) => audience.enemies,
                    _ => audience.allies,
                }
            }
            Self::Piece(wanted) => id == wanted,
            Self::Presence | Self::Identity => true,
        }
    }
}

/// Says who is on a cell, in place of the board state.
pub(crate) type OccupantOracle<'a> = &'a dyn Fn(Cell, Need) -> Option<PieceId>;

/// What specials make of a weapon's damage type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TypeChange<'a> {
    pub replacement: Option<&'a String>,
    pub alternative: Option<&'a String>,
}

/// What one unit adds to the lawful bonus around it, and the bonus beyond which that has no effect.
#[derive(Clone, Copy)]
struct Light {
    amount: i32,
    limit: i32,
}

/// What rules are evaluated against.
#[derive(Clone, Copy)]
pub(crate) struct RuleContext<'a> {
    pub state: &'a BoardState,
    /// The time of day, in turns from now.
    pub turns: usize,
    /// Units whose own cells override the board state: one that is on its way, or an attacker and a defender.
    pub fighters: &'a [UnitRef<'a>],
    /// Of the attacker's weapon and the defender's.
    pub type_changes: [TypeChange<'a>; 2],
    oracle: Option<OccupantOracle<'a>>,
    /// Set while the condition of a light is tested, which must not depend on that light.
    unlit: bool,
    /// How many tests for an active special are under way.
    chain: u8,
}

impl<'a> RuleContext<'a> {
    pub fn new(state: &'a BoardState, turns: usize) -> Self {
        Self { state, turns, fighters: &[], type_changes: Default::default(), oracle: None, unlit: false, chain: 0 }
    }

    pub fn with_fighters<'b>(self, fighters: &'b [UnitRef<'b>]) -> RuleContext<'b>
    where
        'a: 'b,
    {
        RuleContext { fighters, ..self }
    }

    pub fn with_oracle(self, oracle: OccupantOracle<'a>) -> Self {
        Self { oracle: Some(oracle), ..self }
    }

    /// The unit on a cell, if it meets the need.
    #[inline]
    pub fn unit_on(&self, cell: Cell, need: Need) -> Option<UnitRef<'a>> {
        if let Some(unit_ref) = self.fighters.iter().find(|unit_ref| unit_ref.piece.cell == cell) {
            return Some(*unit_ref);
        }
        let id = self.oracle.map_or_else(|| self.state.occupant(cell), |oracle| oracle(cell, need))?;
        let there = need.is_met_by(self.state, id) && self.fighters.iter().all(|unit_ref| unit_ref.id != id);
        there.then(|| UnitRef::new(self.state, id).at(cell))
    }

    /// The lawful bonus of a cell, with all light.
    pub fn lawful_bonus(&self, cell: Cell) -> i32 {
        let base = self.state.tables.daylight(cell, self.state.elapsed as usize + self.turns);
        if self.unlit {
            return base;
        }
        let sources = self.state.tables.grid.around(cell).into_iter().chain([cell]);
        let lights: Vec<Light> = sources.filter_map(|near| self.light_from(near)).collect();
        // The weaker of light and darkness counts in full; only the stronger is held to its limit.
        let (darkest, brightest) =
            lights.iter().fold((0, 0), |(low, high), light| (light.amount.min(low), light.amount.max(high)));
        let darker = brightest < -darkest;
        let start = base + if darker { brightest } else { darkest };
        let results = lights.iter().map(|light| lit(start, light.amount, light.limit));
        results.fold(base, if darker { i32::min } else { i32::max })
    }

    /// The light that the unit on a cell gives. Its brightest and its darkest ability are added.
    #[inline]
    fn light_from(&self, cell: Cell) -> Option<Light> {
        let is_shared = self.state.tables.shared_light;
        let source = self.unit_on(cell, if is_shared { Need::Identity } else { Need::Light })?;
        if !is_shared && !source.facts.illuminates || source.piece.is(Status::Petrified) {
            return None;
        }
        let (unlit, mut lights) = (Self { unlit: true, ..*self }, Vec::new());
        let visit = |ability: &Ability, _: &UnitRef| {
            if let AbilityKind::Illuminates { light, limit } = ability.kind {
                lights.push(Light { amount: light, limit });
            }
        };
        if is_shared {
            unlit.abilities(&source, Need::Light, is_light, visit);
        } else {
            unlit.own_abilities(&source, is_light, visit);
        }
        let amounts = lights.iter().map(|light| light.amount);
        let sum = amounts.clone().max()?.max(0) + amounts.min()?.min(0);
        let limits = lights.iter().filter(|light| (light.amount < 0) == (sum < 0)).map(|light| light.limit);
        Some(Light { amount: sum, limit: if sum < 0 { limits.min()? } else { limits.max()? } })
    }

    fn own_abilities(
        &self,
        subject: &UnitRef<'a>,
        wanted: impl Fn(&AbilityKind) -> bool,
        mut visit: impl FnMut(&'a Ability, &UnitRef<'a>),
    ) {
        for ability in &subject.unit.abilities {
            if ability.affects_owner && wanted(&ability.kind) && self.holds(&ability.condition, subject, None) {
                visit(ability, subject);
            }
        }
    }

    /// Visits each `wanted` ability that acts on `subject`, with its owner. Neighbours must meet the need.
    pub fn abilities(
        &self,
        subject: &UnitRef<'a>,
        need: Need,
        wanted: impl Fn(&AbilityKind) -> bool,
        mut visit: impl FnMut(&'a Ability, &UnitRef<'a>),
    ) {
        self.own_abilities(subject, &wanted, &mut visit);
        for (direction, cell) in Direction::ALL.into_iter().zip(self.state.tables.grid.around(subject.piece.cell)) {
            let Some(owner) = self.unit_on(cell, need).filter(|owner| !owner.piece.is(Status::Petrified)) else {
                continue;
            };
            for ability in owner.unit.abilities.iter().filter(|ability| wanted(&ability.kind)) {
                if ability.auras.iter().any(|aura| self.covers(aura, &owner, direction.opposite(), subject))
                    && self.holds(&ability.condition, &owner, None)
                {
                    visit(ability, &owner);
                }
            }
        }
    }

    pub fn has_ability(&self, subject: &UnitRef<'a>, kind: &AbilityKind) -> bool {
        let mut found = false;
        self.abilities(subject, Need::Identity, |other| other == kind, |_, _| found = true);
        found
    }

    fn covers(&self, aura: &Aura, owner: &UnitRef<'a>, direction: Direction, subject: &UnitRef<'a>) -> bool {
        let (theirs, ours) = (owner.piece.side, subject.piece.side);
        let related = match (theirs == ours, self.state.tables.are_enemies(theirs, ours)) {
            (true, _) => aura.own_side,
            (_, true) => aura.enemies,
            _ => aura.allies,
        };
        related && aura.directions.contains(&direction) && self.holds(&aura.condition, subject, Some(owner))
    }

    pub fn holds(&self, condition: &Condition, subject: &UnitRef<'a>, other: Option<&UnitRef<'a>>) -> bool {
        let (tables, piece) = (&self.state.tables, &subject.piece);
        let weapon_is = |test: &dyn Fn(&Weapon) -> bool| subject.weapon().is_some_and(test);
        match condition {
            Condition::Always => true,
            Condition::Not(part) => !self.holds(part, subject, other),
            Condition::All(parts) => parts.iter().all(|part| self.holds(part, subject, other)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(part, subject, other)),
            Condition::OnTerrain(terrains) => terrains.contains(&TerrainId(tables.terrain[piece.cell as usize])),
            Condition::OnHex(hexes) => hexes.contains(&tables.grid.hex(piece.cell)),
            Condition::LawfulBonus(range) => range.contains(&self.lawful_bonus(piece.cell)),
            Condition::Level(range) => range.contains(&subject.unit.level),
            Condition::HitPoints(range) => range.contains(&piece.hp),
            Condition::Is(status) => piece.is(*status),
            Condition::OfSide(sides) => sides.contains(&piece.side),
            Condition::Tagged(tags) => tags.iter().any(|tag| subject.unit.tags.contains(tag)),
            Condition::Unmoved => piece.moves == subject.unit.max_moves,
            Condition::LowerLevel => other.is_some_and(|other| subject.unit.level < other.unit.level),
            Condition::Flanked => other.is_some_and(|other| self.is_flanked(subject, other)),
            Condition::Adjacent { directions, relation, condition, count } => {
                self.has_neighbours(subject, directions, *relation, condition, count)
            }
            Condition::Opponent(part) => {
                self.role(subject).is_some_and(|role| self.holds(part, &self.fighters[1 - role], Some(subject)))
            }
            Condition::Attacking => self.role(subject) == Some(0),
            Condition::Armed => subject.weapon.is_some(),
            Condition::WeaponNamed(names) => weapon_is(&|weapon| names.contains(&weapon.name)),
            Condition::WeaponRange(ranges) => weapon_is(&|weapon| ranges.contains(&weapon.range)),
            Condition::WeaponType(types) => weapon_is(&|weapon| {
                let change = self.role(subject).map(|role| self.type_changes[role]).unwrap_or_default();
                types.contains(change.replacement.unwrap_or(&weapon.damage_type))
                    || change.alternative.is_some_and(|name| types.contains(name))
            }),
            Condition::WeaponSpecial(names) => weapon_is(&|weapon| weapon.specials.iter().any(|it| it.is_among(names))),
            Condition::ActiveSpecial { names, of_abilities } => self.has_active(subject, names, *of_abilities),
            Condition::Formula(formula) => {
                evaluate(formula, &|whose| self.unit_of(whose, subject, other)).is_some_and(|value| value.is_true())
            }
            Condition::HitPointsBelow(formula) => {
                evaluate(formula, &|_| Some(subject.unit)).is_some_and(|value| piece.hp < value.ceiling())
            }
            Condition::Within { radius, condition } => self.finds_within(subject, *radius, condition),
        }
    }

    pub fn unit_of(&self, whose: Whose, subject: &UnitRef<'a>, other: Option<&UnitRef<'a>>) -> Option<&'a Unit> {
        match (whose, self.fighters) {
            (Whose::Subject | Whose::Affected, _) => Some(subject.unit),
            (Whose::Other, _) => other.map(|other| other.unit),
            (Whose::Attacker, [fighter, _]) | (Whose::Defender, [_, fighter]) => Some(fighter.unit),
            (Whose::Attacker | Whose::Defender, _) => None,
        }
    }

    /// Whether a special that the fighter in `role` has is in force.
    pub fn is_in_force(&self, special: &Special, role: usize) -> bool {
        special.active_on.includes(role)
            && self.holds(&special.condition, &self.fighters[role], Some(&self.fighters[1 - role]))
    }

    fn has_active(&self, subject: &UnitRef<'a>, names: &[String], of_abilities: bool) -> bool {
        if subject.weapon.is_none() || self.chain >= MAX_CHAIN {
            return false;
        }
        let Some(striker) = self.role(subject) else { return false };
        let deeper = Self { chain: self.chain + 1, ..*self };
        self.fighters.iter().enumerate().any(|(role, fighter)| {
            let counts = |special: &Special| {
                special.is_among(names)
                    && special.applies_to.roles(role).contains(&striker)
                    && deeper.is_in_force(special, role)
            };
            let mut found = fighter.weapon().is_some_and(|weapon| weapon.specials.iter().any(counts));
            if of_abilities && !found {
                let may_be_it = |kind: &AbilityKind| match kind {
                    AbilityKind::Special(special) => counts(special),
                    AbilityKind::Leadership(_) => role == striker,
                    _ => false,
                };
                deeper.abilities(fighter, Need::Aura(fighter.piece.side), may_be_it, |ability, _| {
                    found |= matches!(ability.kind, AbilityKind::Special(_)) || names.contains(&ability.id);
                });
            }
            found
        })
    }

    /// Looks for one unit at a time, so that a search need only tell apart the places of those that can pass the test.
    fn finds_within(&self, subject: &UnitRef<'a>, radius: u32, test: &Condition) -> bool {
        let (state, grid) = (self.state, &self.state.tables.grid);
        let passes = |near: &UnitRef<'a>| {
            grid.distance(near.piece.cell, subject.piece.cell) <= radius && self.holds(test, near, Some(subject))
        };
        let (centre, reach) = (grid.hex(subject.piece.cell), radius as i32);
        let is_found = |id: PieceId| {
            let passes_on = |cell| self.unit_on(cell, Need::Piece(id)).is_some_and(|near| passes(&near));
            if self.oracle.is_none() {
                return passes_on(state.piece(id).cell);
            }
            let square =
                (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| Hex::new(centre.x + x, centre.y + y)));
            square.filter(|hex| hex.distance(centre) <= radius).filter_map(|hex| grid.cell(hex)).any(passes_on)
        };
        self.fighters.iter().any(passes) || state.ids().any(|id| test.admits(state.unit(id)) && is_found(id))
    }

    /// 0 for the attacker and 1 for the defender.
    pub fn role(&self, unit_ref: &UnitRef<'a>) -> Option<usize> {
        if self.fighters.len() != 2 {
            return None;
        }
        self.fighters.iter().position(|fighter| fighter.id == unit_ref.id)
    }

    fn is_flanked(&self, subject: &UnitRef<'a>, other: &UnitRef<'a>) -> bool {
        let tables = &self.state.tables;
        let ring = tables.grid.around(subject.piece.cell);
        let front = ring.iter().position(|&cell| cell == other.piece.cell);
        front.and_then(|front| self.unit_on(ring[(front + 3) % 6], Need::Presence)).is_some_and(|behind| {
            tables.are_enemies(behind.piece.side, subject.piece.side) && !behind.piece.is(Status::Petrified)
        })
    }

    pub fn are_related(&self, relation: Relation, a: SideId, b: SideId) -> bool {
        match relation {
            Relation::Any => true,
            Relation::Enemy => self.state.tables.are_enemies(a, b),
            Relation::Friend => !self.state.tables.are_enemies(a, b),
        }
    }

    /// Whether the number of neighbours that pass a test is in `wanted`. Each cell that is read makes a search tell its
    /// occupants apart, so the fighters are counted first, and the rest only while they can change the verdict.
    fn has_neighbours(
        &self,
        subject: &UnitRef<'a>,
        directions: &[Direction],
        relation: Relation,
        test: &Condition,
        wanted: &RangeInclusive<i32>,
    ) -> bool {
        let ring = self.state.tables.grid.around(subject.piece.cell);
        let need = if *test == Condition::Always { Need::Presence } else { Need::Identity };
        let passes = |near: UnitRef<'a>| {
            self.are_related(relation, near.piece.side, subject.piece.side) && self.holds(test, &near, Some(subject))
        };
        let cells = Direction::ALL.into_iter().filter(|it| directions.contains(it)).map(|it| ring[it as usize]);
        let has_fighter = |cell: &Cell| self.fighters.iter().any(|fighter| fighter.piece.cell == *cell);
        let (mut least, mut most) = (0, cells.clone().count() as i32);
        for cell in cells.clone().filter(has_fighter).chain(cells.filter(|cell| !has_fighter(cell))) {
            if wanted.contains(&least) && wanted.contains(&most) || least > *wanted.end() || most < *wanted.start() {
                break;
            } else if self.unit_on(cell, need).is_some_and(passes) {
                least += 1;
            } else {
                most -= 1;
            }
        }
        wanted.contains(&least)
    }
}
