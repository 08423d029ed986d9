//! A game in progress, in two forms: the state that is played on, and the WML that it can be built from again.
//!
//! Actions change only the state. A script changes the WML, which is first brought up to date, and then read afresh.

use std::collections::BTreeMap;
use std::sync::Arc;

use warcouncil_tactics::{Board, Defeat, Hex, Position, Setup, Side, SideId, Soldier, State, Status, Unit};
use warcouncil_wml::Node;

use super::record::hex;
use super::{Followed, Reason};
use crate::effort::{Effort, MAX_UNIT, weight};
use crate::rule::Translator;
use crate::tags::{child_mut, set, set_hex};
use crate::unit::{Builder, Promotion};
use crate::values::Values;
use crate::{Error, GameData, Save, Series};

pub(super) struct World {
    pub state: State,
    pub data: Arc<GameData>,
    /// The scenario, without the units on the board.
    pub save: Save,
    /// The `[unit]` of each unit on the board. Its figures may be out of date.
    pub tags: BTreeMap<Hex, Node>,
    /// How many units have been made.
    pub unit_count: i32,
    pub board: Board,
    /// It grows whenever a unit may have changed.
    pub version: u64,
    /// The sides as the scenario began, for their alliances and what defeats them.
    sides: Vec<Side>,
    /// Whether some unit has rules that can be read only together with those of the other units and the scripts.
    has_shared_rules: bool,
    effort: Effort,
}

impl World {
    pub fn new(mut save: Save, data: Arc<GameData>) -> Followed<Self> {
        let setup = read(&save, &data)?;
        let (board, has_shared_rules) = (setup.board.clone(), !setup.scripts.is_empty() || !setup.tunnels.is_empty());
        let sides = setup.sides.clone();
        let mut state = Position::new(setup)?.state();
        state.remember_sight();
        let (tags, unit_count) = (take_units(&mut save.snapshot), save.snapshot.int("next_underlying_unit_id"));
        let (unit_count, effort) = (unit_count.unwrap_or(0).clamp(0, 1 << 30), Effort::default());
        let mut world =
            Self { state, data, save, tags, unit_count, board, version: 0, sides, has_shared_rules, effort };
        let alone = |tag| world.builder().unit(tag, SideId(1), Hex::default());
        world.has_shared_rules |= world.tags.values().any(|tag| alone(tag).is_some_and(|unit| has_notes(&unit)));
        Ok(world)
    }

    /// Counts bytes that are copied or kept.
    pub fn spend(&mut self, bytes: usize) -> Followed {
        if self.effort.spend(1, bytes) { Ok(()) } else { Err(Reason::TooLong) }
    }

    pub fn rules(&self) -> Translator<'_> {
        Translator::new(&self.board, &self.data.units, Series::of(self.save.version()).unwrap_or(Series::V1_18))
    }

    fn builder(&self) -> Builder<'_> {
        let snapshot = &self.save.snapshot;
        let experience_modifier = snapshot.int("experience_modifier").unwrap_or(100);
        let mut builder = Builder::new(&self.data, &self.board, Series::of(self.save.version()), experience_modifier);
        builder.type_changes = snapshot.all("modify_unit_type").collect();
        builder
    }

    pub fn soldier(&self, at: Hex) -> Followed<Soldier<'_>> {
        self.state.unit_at(at).ok_or(Reason::Illegal(warcouncil_tactics::Error::NoUnit { at }))
    }

    pub fn tag_mut(&mut self, at: Hex) -> Followed<&mut Node> {
        self.tags.get_mut(&at).ok_or(Reason::Illegal(warcouncil_tactics::Error::NoUnit { at }))
    }

    pub fn side_mut(&mut self, side: SideId) -> Followed<&mut Node> {
        sides_mut(&mut self.save.snapshot).nth(usize::from(side.0).wrapping_sub(1)).ok_or(Reason::missing("side"))
    }

    pub fn are_enemies(&self, a: SideId, b: SideId) -> bool {
        let teams = |side: SideId| self.sides.get(usize::from(side.0).wrapping_sub(1)).map_or(&[][..], |it| &it.teams);
        a != b && !teams(a).iter().any(|team| teams(b).contains(team))
    }

    /// Whether a side lacks what it needs to own villages.
    pub fn is_defeated(&self, side: SideId) -> bool {
        let mut own = self.state.units().filter(|unit| unit.side == side);
        match self.sides.get(usize::from(side.0).wrapping_sub(1)).map(|it| it.defeat) {
            Some(Defeat::Never) => false,
            Some(Defeat::NoUnits) => own.next().is_none(),
            _ => !own.any(|unit| unit.form.leader),
        }
    }

    /// The units on the recall lists, each with the number of its side.
    pub fn waiting(&self) -> impl Iterator<Item = (usize, &Node)> {
        (1..)
            .zip(self.save.snapshot.all("side"))
            .flat_map(|(number, side)| side.all("unit").map(move |it| (number, it)))
    }

    /// Takes units off the recall lists. `is_taken` is in the order of [`Self::waiting`].
    pub fn take_waiting(&mut self, is_taken: &[bool]) -> Followed {
        if !is_taken.contains(&true) {
            return Ok(());
        }
        self.edit(|world| {
            let mut is_taken = is_taken.iter();
            for side in sides_mut(&mut world.save.snapshot) {
                side.children_mut().retain(|tag| tag.name() != "unit" || is_taken.next() != Some(&true));
            }
            Ok(())
        })
    }

    /// Changes the owner of a village in the WML. Side 0 is nobody.
    pub fn give_village(&mut self, at: Hex, owner: SideId) {
        for (number, side) in (1..).zip(sides_mut(&mut self.save.snapshot)) {
            side.children_mut().retain(|tag| tag.name() != "village" || hex(Some(tag)) != Ok(at));
            if owner == SideId(number) {
                side.children_mut().push(village(at));
            }
        }
    }

    /// The unit in a tag, only to be looked at.
    pub fn unit_of(&self, tag: &Node, side: SideId) -> Option<Unit> {
        self.builder().unit(tag, side, Hex::default())
    }

    pub fn promotions(&self, at: Hex) -> Vec<Promotion> {
        self.tags.get(&at).map(|tag| self.builder().promotions(tag)).unwrap_or_default()
    }

    /// The unit in a tag. Once it is in the state, [`Self::adopt`] must follow.
    pub fn build(&mut self, tag: &Node, side: SideId, at: Hex) -> Followed<Unit> {
        if weight(tag) > MAX_UNIT {
            return Err(self.save.too_many("bytes in one unit", MAX_UNIT).into());
        }
        let mut builder = self.builder();
        let unit = builder.unit(tag, side, at).ok_or_else(|| Error::UnknownUnitType {
            type_id: tag.text("type").to_owned(),
            add_ons: self.save.add_ons_to_install(&self.data),
            closest: None,
        })?;
        // Each new unit also copies the state's tables, which grow with the units so far.
        let tables = (self.unit_count as usize).saturating_mul(200).saturating_add(8 * self.board.cells.len());
        self.spend(builder.effort().saturating_add(tables))?;
        self.has_shared_rules |= has_notes(&unit) || self.data.units.events(tag.text("type")).next().is_some();
        Ok(unit)
    }

    /// Keeps the tag of a unit that has come into the state.
    pub fn adopt(&mut self, tag: Node, at: Hex) -> Followed {
        self.version += 1;
        self.tags.insert(at, tag);
        if self.has_shared_rules { self.rebuild() } else { Ok(()) }
    }

    /// Brings the WML up to date, and builds the state from it again.
    pub fn rebuild(&mut self) -> Followed {
        self.edit(|_| Ok(()))
    }

    /// Lets `change` work on WML that is up to date, and builds the state from it again.
    pub fn edit(&mut self, change: impl FnOnce(&mut Self) -> Followed) -> Followed {
        self.version += 1;
        let before = self.state.to_setup();
        self.write(&before);
        change(self)?;
        let mut save = self.save.clone();
        let mut sides: Vec<&mut Node> = sides_mut(&mut save.snapshot).collect();
        for tag in self.tags.values() {
            let index = tag.int("side").and_then(|side| usize::try_from(side).ok()?.checked_sub(1));
            let side = index.and_then(|index| sides.get_mut(index)).ok_or(Reason::missing("side"))?;
            side.children_mut().push(tag.clone());
        }
        self.spend(2 * weight(&save.snapshot) + 16 * self.board.cells.len())?;
        let mut setup = read(&save, &self.data)?;
        for (side, old) in setup.sides.iter_mut().zip(before.sides) {
            (side.fog, side.shroud) = (old.fog, old.shroud);
        }
        self.board = setup.board.clone();
        self.state = Position::new(setup)?.state();
        self.state.remember_sight();
        Ok(())
    }

    /// Writes all that play changes into the WML.
    fn write(&mut self, setup: &Setup) {
        let snapshot = &mut self.save.snapshot;
        set(snapshot, "turn_at", setup.turn);
        set(snapshot, "playing_team", setup.to_move.0 - 1);
        set(snapshot, "current_time", setup.schedule.current);
        let areas = snapshot.children_mut().iter_mut().filter(|tag| tag.name() == "time_area");
        for (tag, area) in areas.filter(|tag| tag.child("time").is_some()).zip(&setup.time_areas) {
            set(tag, "current_time", area.schedule.current);
        }
        for (tag, side) in sides_mut(snapshot).zip(&setup.sides) {
            set(tag, "gold", side.gold);
            tag.children_mut().retain(|child| child.name() != "village");
            tag.children_mut().extend(side.villages.iter().copied().map(village));
        }
        for soldier in self.state.units() {
            if let Some(tag) = self.tags.get_mut(&soldier.at) {
                write_unit(&soldier, tag);
            }
        }
    }
}

fn read(save: &Save, data: &Arc<GameData>) -> Followed<Setup> {
    let mut game = save.game(data.clone())?;
    game.unreadable.pop().map_or(Ok(game.setup), |(_, error)| Err(error.into()))
}

fn village(at: Hex) -> Node {
    let mut tag = Node::new("village");
    set_hex(&mut tag, at);
    tag
}

fn has_notes(unit: &Unit) -> bool {
    !unit.notes.is_empty() || unit.weapons.iter().any(|weapon| !weapon.notes.is_empty())
}

fn sides_mut(snapshot: &mut Node) -> impl Iterator<Item = &mut Node> {
    snapshot.children_mut().iter_mut().filter(|tag| tag.name() == "side")
}

/// Takes the units that are on the board out of their sides.
fn take_units(snapshot: &mut Node) -> BTreeMap<Hex, Node> {
    let place = |tag: &Node| hex(Some(tag)).ok().filter(|at| tag.name() == "unit" && at.x > 0);
    let units = sides_mut(snapshot).flat_map(|side| side.children_mut().extract_if(.., |tag| place(tag).is_some()));
    units.filter_map(|tag| Some((place(&tag)?, tag))).collect()
}

pub(super) fn write_unit(soldier: &Soldier, tag: &mut Node) {
    let word = |status| if soldier.statuses.has(status) { "yes" } else { "no" };
    set_hex(tag, soldier.at);
    set(tag, "side", soldier.side);
    set(tag, "hitpoints", soldier.hp);
    set(tag, "experience", soldier.experience);
    set(tag, "moves", soldier.moves);
    set(tag, "attacks_left", soldier.attacks_left);
    tag.set("resting", word(Status::Resting));
    let statuses = child_mut(tag, "status");
    for status in [Status::Poisoned, Status::Slowed, Status::Petrified, Status::Uncovered] {
        statuses.set(status.name(), word(status));
    }
}
