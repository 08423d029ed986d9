//! Conditions, abilities and light, for units that may stand elsewhere than the scene says.

use crate::facts::Facts;
use crate::grid::Cell;
use crate::scene::{Piece, PieceId, Scene};
use crate::world::lit;
use crate::{Ability, AbilityKind, Aura, Condition, Direction, Relation, SideId, Status, TerrainId, Unit, Weapon};

/// A unit as a condition sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Actor<'a> {
    pub id: PieceId,
    pub piece: Piece,
    pub unit: &'a Unit,
    pub facts: &'a Facts,
    /// The weapon that it fights with.
    pub weapon: Option<usize>,
}

impl<'a> Actor<'a> {
    pub fn new(scene: &'a Scene, id: PieceId) -> Self {
        Self { id, piece: *scene.piece(id), unit: scene.unit(id), facts: scene.facts(id), weapon: None }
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

/// Why a cell is looked at. A search uses this to tell which differences between crowds matter.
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
}

impl Need {
    pub fn is_met_by(self, scene: &Scene, id: PieceId) -> bool {
        match self {
            Self::Light => scene.facts(id).illuminates,
            Self::Aura(side) => {
                let (owner, audience) = (scene.piece(id).side, scene.facts(id).audience);
                match (owner == side, scene.world.are_enemies(owner, side)) {
                    (true, _) => audience.own_side,
                    (_, true) => audience.enemies,
                    _ => audience.allies,
                }
            }
            Self::Presence | Self::Identity => true,
        }
    }
}

/// Says who is on a cell, in place of the scene.
pub(crate) type Crowd<'a> = &'a dyn Fn(Cell, Need) -> Option<PieceId>;

#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub scene: &'a Scene,
    /// The time of day, in turns from now.
    pub turns: usize,
    /// Units that are where they say, whatever the scene says. Two are an attacker and a defender.
    pub cast: &'a [Actor<'a>],
    crowd: Option<Crowd<'a>>,
    /// Set while the condition of a light is tested, which must not depend on that light.
    unlit: bool,
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, turns: usize) -> Self {
        Self { scene, turns, cast: &[], crowd: None, unlit: false }
    }

    pub fn with<'b>(self, cast: &'b [Actor<'b>]) -> Stage<'b>
    where
        'a: 'b,
    {
        Stage { cast, ..self }
    }

    pub fn among(self, crowd: Crowd<'a>) -> Self {
        Self { crowd: Some(crowd), ..self }
    }

    /// The unit on a cell, if it meets the need.
    #[inline]
    pub fn actor(&self, cell: Cell, need: Need) -> Option<Actor<'a>> {
        if let Some(actor) = self.cast.iter().find(|actor| actor.piece.cell == cell) {
            return Some(*actor);
        }
        let id = self.crowd.map_or_else(|| self.scene.occupant(cell), |crowd| crowd(cell, need))?;
        let there = need.is_met_by(self.scene, id) && self.cast.iter().all(|actor| actor.id != id);
        there.then(|| Actor::new(self.scene, id).at(cell))
    }

    /// The lawful bonus of a cell, with all light.
    pub fn lawful_bonus(&self, cell: Cell) -> i32 {
        let base = self.scene.world.daylight(cell, self.turns);
        if self.unlit {
            return base;
        }
        let mut lights = Vec::new();
        for near in self.scene.world.grid.around(cell).into_iter().chain([cell]) {
            let Some(owner) = self.actor(near, Need::Light) else { continue };
            if !owner.facts.illuminates || owner.piece.is(Status::Petrified) {
                continue;
            }
            for ability in &owner.unit.abilities {
                if let AbilityKind::Illuminates { light, limit } = ability.kind
                    && (Self { unlit: true, ..*self }).holds(&ability.condition, &owner, None)
                {
                    lights.push((light, limit));
                }
            }
        }
        // The weaker of light and darkness counts in full; only the stronger is held to its limit.
        let (darkest, brightest) = lights.iter().fold((0, 0), |(low, high), it| (it.0.min(low), it.0.max(high)));
        let darker = brightest < -darkest;
        let start = base + if darker { brightest } else { darkest };
        let results = lights.iter().map(|&(light, limit)| lit(start, light, limit));
        results.fold(base, if darker { i32::min } else { i32::max })
    }

    /// Visits each `wanted` ability that acts on `subject`, with its owner. Neighbours must meet the need.
    pub fn abilities(
        &self,
        subject: &Actor<'a>,
        need: Need,
        wanted: impl Fn(&AbilityKind) -> bool,
        mut visit: impl FnMut(&'a Ability, &Actor<'a>),
    ) {
        for ability in &subject.unit.abilities {
            if ability.affects_owner && wanted(&ability.kind) && self.holds(&ability.condition, subject, None) {
                visit(ability, subject);
            }
        }
        for (direction, cell) in Direction::ALL.into_iter().zip(self.scene.world.grid.around(subject.piece.cell)) {
            let Some(owner) = self.actor(cell, need).filter(|owner| !owner.piece.is(Status::Petrified)) else {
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

    pub fn has_ability(&self, subject: &Actor<'a>, kind: &AbilityKind) -> bool {
        let mut found = false;
        self.abilities(subject, Need::Identity, |other| other == kind, |_, _| found = true);
        found
    }

    fn covers(&self, aura: &Aura, owner: &Actor<'a>, direction: Direction, subject: &Actor<'a>) -> bool {
        let (theirs, ours) = (owner.piece.side, subject.piece.side);
        let related = match (theirs == ours, self.scene.world.are_enemies(theirs, ours)) {
            (true, _) => aura.own_side,
            (_, true) => aura.enemies,
            _ => aura.allies,
        };
        related && aura.directions.contains(&direction) && self.holds(&aura.condition, subject, Some(owner))
    }

    pub fn holds(&self, condition: &Condition, subject: &Actor<'a>, other: Option<&Actor<'a>>) -> bool {
        let (world, piece) = (&self.scene.world, &subject.piece);
        let weapon_is = |test: &dyn Fn(&Weapon) -> bool| subject.weapon().is_some_and(test);
        match condition {
            Condition::Always => true,
            Condition::Not(part) => !self.holds(part, subject, other),
            Condition::All(parts) => parts.iter().all(|part| self.holds(part, subject, other)),
            Condition::Any(parts) => parts.iter().any(|part| self.holds(part, subject, other)),
            Condition::OnTerrain(terrains) => terrains.contains(&TerrainId(world.terrain[piece.cell as usize])),
            Condition::OnHex(hexes) => hexes.contains(&world.grid.hex(piece.cell)),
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
                count.contains(&self.count_neighbours(subject, directions, *relation, condition))
            }
            Condition::Opponent(part) => {
                self.role(subject).is_some_and(|role| self.holds(part, &self.cast[1 - role], Some(subject)))
            }
            Condition::Attacking => self.role(subject) == Some(0),
            Condition::WeaponNamed(names) => weapon_is(&|weapon| names.contains(&weapon.name)),
            Condition::WeaponRange(ranges) => weapon_is(&|weapon| ranges.contains(&weapon.range)),
            Condition::WeaponType(types) => weapon_is(&|weapon| types.contains(&weapon.damage_type)),
            Condition::WeaponSpecial(ids) => weapon_is(&|weapon| weapon.specials.iter().any(|it| ids.contains(&it.id))),
        }
    }

    /// 0 for the attacker and 1 for the defender.
    fn role(&self, actor: &Actor<'a>) -> Option<usize> {
        self.cast.iter().position(|fighter| fighter.id == actor.id).filter(|_| self.cast.len() == 2)
    }

    fn is_flanked(&self, subject: &Actor<'a>, other: &Actor<'a>) -> bool {
        let world = &self.scene.world;
        let ring = world.grid.around(subject.piece.cell);
        let front = ring.iter().position(|&cell| cell == other.piece.cell);
        front.and_then(|front| self.actor(ring[(front + 3) % 6], Need::Presence)).is_some_and(|behind| {
            world.are_enemies(behind.piece.side, subject.piece.side) && !behind.piece.is(Status::Petrified)
        })
    }

    fn count_neighbours(
        &self,
        subject: &Actor<'a>,
        directions: &[Direction],
        relation: Relation,
        test: &Condition,
    ) -> i32 {
        let ring = self.scene.world.grid.around(subject.piece.cell);
        let need = if *test == Condition::Always { Need::Presence } else { Need::Identity };
        let related = |side| match relation {
            Relation::Any => true,
            Relation::Enemy => self.scene.world.are_enemies(side, subject.piece.side),
            Relation::Friend => !self.scene.world.are_enemies(side, subject.piece.side),
        };
        let looked_at = Direction::ALL.into_iter().filter(|direction| directions.contains(direction));
        let neighbours = looked_at.filter_map(|direction| self.actor(ring[direction as usize], need));
        neighbours.filter(|near| related(near.piece.side) && self.holds(test, near, Some(subject))).count() as i32
    }
}
