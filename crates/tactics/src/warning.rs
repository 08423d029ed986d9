//! Doubts about an answer.

use crate::grid::Cell;
use crate::scripts::PossibleFight;
use crate::state::{BoardState, PieceId};
use crate::{Hex, Note, Topic, View};

/// What carries a rule that is not modelled.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Source {
    /// The scenario.
    Scenario,
    /// The terrain with this code.
    Terrain(String),
    /// The unit on this hex, or one of its weapons.
    Unit(Hex),
}

/// A rule that is not modelled and may change the answer that it comes with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Warning {
    /// What carries the rule.
    pub source: Source,
    /// The rule.
    pub note: Note,
}

pub(crate) const EVERY_TOPIC: &[Topic] =
    &[Topic::Movement, Topic::Sight, Topic::Combat, Topic::Healing, Topic::Sequence, Topic::LaterTurns];

/// Gathers the notes that bear on one answer.
pub(crate) struct WarningCollector<'a> {
    state: &'a BoardState,
    found: Vec<Warning>,
}

impl<'a> WarningCollector<'a> {
    /// Starts with the scenario's notes on these topics.
    pub fn new(state: &'a BoardState, topics: &[Topic]) -> Self {
        let mut collector = Self { state, found: Vec::new() };
        collector.add(|| Source::Scenario, &state.tables.setup.notes, topics);
        collector
    }

    pub fn add<'n>(
        &mut self,
        source: impl Fn() -> Source,
        notes: impl IntoIterator<Item = &'n Note>,
        topics: &[Topic],
    ) {
        let bearing = notes.into_iter().filter(|note| note.topic == Topic::Anything || topics.contains(&note.topic));
        self.found.extend(bearing.map(|note| Warning { source: source(), note: note.clone() }));
    }

    /// The notes of a unit, and of those of its weapons whose range `in_use` accepts.
    pub fn armed_unit(&mut self, id: PieceId, topics: &[Topic], in_use: impl Fn(u32) -> bool) {
        let state = self.state;
        let notes = state.facts(id).notes.iter().filter(|(range, _)| range.is_none_or(&in_use)).map(|(_, note)| note);
        self.add(|| Source::Unit(state.hex_of(id)), notes, topics);
    }

    pub fn unit(&mut self, id: PieceId, topics: &[Topic]) {
        self.armed_unit(id, topics, |_| false);
    }

    /// The notes of a unit that only stands by.
    pub fn neighbour(&mut self, id: PieceId, topics: &[Topic]) {
        let state = self.state;
        let notes = state.facts(id).notes.iter().filter(|(range, note)| range.is_none() && note.affects_neighbours);
        self.add(|| Source::Unit(state.hex_of(id)), notes.map(|(_, note)| note), topics);
    }

    /// The notes of the scripts that a fight can set off.
    pub fn scripts(&mut self, fight: &PossibleFight, topics: &[Topic]) {
        let scripts = self.state.tables.setup.scripts.iter();
        self.add(|| Source::Scenario, scripts.filter(|it| fight.can_set_off(it)).map(|it| &it.note), topics);
    }

    pub fn terrain(&mut self, cells: impl IntoIterator<Item = Cell>, topics: &[Topic]) {
        let state = self.state;
        if !state.tables.noted_terrain {
            return;
        }
        let mut known: Vec<u16> = cells.into_iter().map(|cell| state.known_terrain[cell as usize]).collect();
        known.sort_unstable();
        known.dedup();
        for terrain in known.into_iter().filter_map(|id| state.tables.setup.board.terrains.get(usize::from(id))) {
            self.add(|| Source::Terrain(terrain.code.clone()), &terrain.notes, topics);
        }
    }

    pub fn finish(self) -> Vec<Warning> {
        distinct(self.found)
    }
}

pub(crate) fn distinct(mut warnings: Vec<Warning>) -> Vec<Warning> {
    warnings.sort_unstable();
    warnings.dedup();
    warnings
}

impl View {
    /// The notes of the scenario and of every unit that the view shows. Those of scripts come only with fights.
    #[must_use]
    pub fn warnings(&self) -> Vec<Warning> {
        let mut collector = WarningCollector::new(&self.state, EVERY_TOPIC);
        for &id in self.noted.iter() {
            collector.armed_unit(id, EVERY_TOPIC, |_| true);
        }
        collector.finish()
    }
}
