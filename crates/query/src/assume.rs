//! What if: edits of the position, made on what the asking side sees.

use std::fmt;
use std::sync::Arc;

use warcouncil_tactics::{Action, Board, Hex, Move, SetupError, SideId, State, Status, Unit, View};
use warcouncil_text::closest;

/// One supposition. Units are named by the hexes that they have after the earlier edits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Edit {
    /// The unit on a hex is dead.
    Remove { unit: Hex },
    /// The unit on a hex has other figures.
    Change { unit: Hex, change: Change },
    /// A fresh unit of a type stands on a hex, but for `change`.
    Add { type_id: String, side: SideId, at: Hex, change: Change },
    /// A planned move, so that later edits can follow it.
    Move(Move),
    /// A unit has attacked its neighbour, and the attacker and the defender were left as `ends` says. Statuses that
    /// it leaves open are the likeliest. Whoever earns a level takes its first advancement.
    Attack { unit: Hex, target: Hex, weapon: usize, ends: [End; 2] },
    /// The side to move has recruited a unit of a type, and paid for it.
    Recruit { type_id: String, at: Hex },
}

/// The figures of a unit that are set. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Change {
    pub hp: Option<i32>,
    pub moves: Option<i32>,
    pub attacks_left: Option<i32>,
    pub experience: Option<i32>,
    /// Each status that it has or lacks.
    pub statuses: Vec<(Status, bool)>,
}

/// How a fighter comes out of an attack. No hit points mean that it is dead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct End {
    pub hp: i32,
    pub slowed: Option<bool>,
    pub poisoned: Option<bool>,
}

/// Why an edit cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum EditError {
    #[error("there is no unit type `{name}`")]
    UnknownType { name: String, closest: Option<String> },
    #[error(
        "the fight cannot leave the attacker with {attacker} hit points and the defender with {defender} like that"
    )]
    NoSuchOutcome { attacker: i32, defender: i32 },
    #[error("the side to move cannot recruit `{name}`")]
    NotRecruitable { name: String },
    #[error("that unit is an enemy, of side {side}")]
    EnemyMove { side: SideId },
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Tactics(#[from] warcouncil_tactics::Error),
}

type MakeUnit = dyn Fn(&str, &Board) -> Option<Unit> + Send + Sync;

/// The unit types that can be added.
#[derive(Clone)]
pub(crate) struct Catalogue {
    pub names: Vec<String>,
    pub make: Arc<MakeUnit>,
}

impl Default for Catalogue {
    fn default() -> Self {
        Self { names: Vec::new(), make: Arc::new(|_, _| None) }
    }
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Catalogue")
    }
}

impl Catalogue {
    /// A whole unit of a type: from the catalogue, or else like one that is seen. Case does not matter.
    fn fresh(&self, view: &View, name: &str) -> Result<Unit, EditError> {
        let names = || self.names.iter().map(String::as_str).chain(view.units().map(|unit| unit.type_id.as_str()));
        let alike = || names().find(|known| known.eq_ignore_ascii_case(name.trim()));
        let name = names().find(|&known| known == name).or_else(alike).unwrap_or(name);
        let seen = || view.units().find(|unit| unit.type_id == name).cloned();
        let unknown = || EditError::UnknownType { name: name.to_owned(), closest: closest(name, names()) };
        let mut unit = (self.make)(name, view.board()).or_else(seen).ok_or_else(unknown)?;
        (unit.hp, unit.moves, unit.attacks_left, unit.experience) = (unit.max_hp, unit.max_moves, unit.max_attacks, 0);
        (unit.leader, unit.id, unit.name) = Default::default();
        for status in [Status::Poisoned, Status::Slowed, Status::Petrified] {
            unit.statuses.set(status, false);
        }
        Ok(unit)
    }
}

impl Change {
    fn applied_to(&self, mut unit: Unit) -> Unit {
        unit.hp = self.hp.unwrap_or(unit.hp);
        unit.moves = self.moves.unwrap_or(unit.moves);
        unit.attacks_left = self.attacks_left.unwrap_or(unit.attacks_left);
        unit.experience = self.experience.unwrap_or(unit.experience);
        for &(status, on) in &self.statuses {
            unit.statuses.set(status, on);
        }
        unit
    }
}

/// The side of the unit that would make a move, if the asking side cannot plan for it.
pub(crate) fn foreign_side(view: &View, step: Move) -> Option<SideId> {
    let side = view.unit_at(step.from)?.side;
    (side != view.to_move() && view.are_enemies(view.side(), side)).then_some(side)
}

impl Edit {
    /// The view after the edit. It holds only what the side sees, so no hidden unit can refuse an edit.
    pub(crate) fn apply(&self, view: &View, catalogue: &Catalogue) -> Result<View, EditError> {
        use warcouncil_tactics::Error::{Impassable, NoUnit, Occupied, OffBoard, Shrouded};
        match *self {
            Self::Remove { unit } => view.after(|state| Ok(state.remove(unit)?)),
            Self::Change { unit: at, ref change } => {
                let missing = if view.board().contains(at) { NoUnit { at } } else { OffBoard { at } };
                let unit = view.unit_at(at).ok_or(missing)?;
                view.after(|state| Ok(state.put(change.applied_to(unit.clone()))?))
            }
            Self::Add { ref type_id, side, at, ref change } => {
                let (mut unit, terrain) = (catalogue.fresh(view, type_id)?, view.board().terrain_id(at));
                (unit.side, unit.at) = (side, at);
                let footing = unit.footing.get(usize::from(terrain.ok_or(OffBoard { at })?.0));
                if view.is_shrouded(at) {
                    return Err(Shrouded { at }.into());
                } else if view.unit_at(at).is_some() {
                    return Err(Occupied { at }.into());
                } else if footing.is_some_and(|footing| footing.cost >= warcouncil_tactics::Footing::IMPASSABLE.cost) {
                    return Err(Impassable { unit: at, at }.into());
                }
                view.after(|state| Ok(state.put(change.applied_to(unit))?))
            }
            Self::Move(step) => match foreign_side(view, step) {
                Some(side) => Err(EditError::EnemyMove { side }),
                None => Ok(view.after_move(step)?),
            },
            Self::Recruit { ref type_id, at } => {
                let listed = view.recruits(view.to_move()).find(|(_, unit)| unit.type_id == *type_id);
                let (choice, _) = listed.ok_or_else(|| EditError::NotRecruitable { name: type_id.clone() })?;
                view.after(|state| Ok(state.apply(Action::Recruit { choice, at }, &mut |_| 0)?))
            }
            Self::Attack { unit, target, weapon, ends } => {
                view.after(|state| attack(state, unit, target, weapon, ends))
            }
        }
    }
}

fn attack(state: &mut State, unit: Hex, target: Hex, weapon: usize, ends: [End; 2]) -> Result<(), EditError> {
    let engagement = state.engage(unit, target, weapon)?;
    let mut outcomes = engagement.outcomes()?;
    outcomes.retain(|(outcome, _)| {
        [outcome.attacker, outcome.defender].iter().zip(ends).all(|(found, end)| {
            let fits = |wanted: Option<bool>, has: bool| wanted.is_none_or(|wanted| wanted == has);
            found.hp == end.hp && fits(end.slowed, found.slowed) && fits(end.poisoned, found.poisoned)
        })
    });
    let likeliest = outcomes.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    let (outcome, _) = likeliest.ok_or(EditError::NoSuchOutcome { attacker: ends[0].hp, defender: ends[1].hp })?;
    state.conclude(&engagement, outcome)?;
    while state.advancing().is_some() {
        state.apply(Action::Advance { choice: 0 }, &mut |_| 0)?;
    }
    Ok(())
}
