//! The position as the asking side knows it.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use warcouncil_tactics::{Hex, Move, Position, Side, SideId, Sight, Status, Terrain, TimeOfDay, Unit, View};

use crate::Edit;

type Translate = dyn Fn(&str, &str) -> Option<String> + Send + Sync;

/// From a language and an English name to that name in the language.
#[derive(Clone)]
pub(crate) struct Translator(pub Arc<Translate>);

// A `Finding` can hold scenes, and is promised to be unwind safe. A lookup that panics can spoil only other lookups.
impl UnwindSafe for Translator {}
impl RefUnwindSafe for Translator {}

impl fmt::Debug for Translator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Translator")
    }
}

/// A side's view after its planned moves, with the facts that every side knows. It gives out nothing hidden.
#[derive(Clone, Debug)]
#[doc(alias = "KnownPosition")]
pub struct Scene {
    pub(crate) position: Arc<Position>,
    pub(crate) view: View,
    pub(crate) moves: Vec<Move>,
    pub(crate) edits: Vec<Edit>,
    pub(crate) translator: Translator,
}

impl Scene {
    /// The board and the units that are seen.
    #[must_use]
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The planned moves that have been made.
    #[must_use]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The suppositions that have been made before those.
    #[must_use]
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The scenario's name. It may be empty.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.position.setup().name
    }

    /// A name from the position, such as a unit's type, in a language such as `zh`, if it has a translation.
    #[must_use]
    pub fn translation(&self, language: &str, name: &str) -> Option<String> {
        self.translator.0(language, name)
    }

    /// The turn's number.
    #[must_use]
    pub fn turn(&self) -> u32 {
        self.position.setup().turn
    }

    /// The time of day so many turns from now, outside the time areas.
    #[must_use]
    pub fn time_of_day(&self, turns: usize) -> Option<&TimeOfDay> {
        self.position.setup().schedule.after(turns)
    }

    /// Every side.
    pub fn sides(&self) -> impl Iterator<Item = SideId> + use<> {
        (1..=self.position.setup().sides.len() as u8).map(SideId)
    }

    /// The sides that the asking one is told of: all but the hidden ones that have not shown themselves.
    pub fn listed_sides(&self) -> impl Iterator<Item = SideId> {
        // Maps keep their statues on a hidden side, which is no player.
        let acts = |unit: &&Unit| !unit.statuses.has(Status::Petrified);
        let has_shown =
            move |side| side == self.view.to_move() || self.view.units().filter(acts).any(|unit| unit.side == side);
        self.sides().filter(move |&side| !self.is_hidden(side) || has_shown(side))
    }

    /// A side's name. It may be empty, and is so for one that is hidden. Under fog or shroud, an enemy's secret
    /// name is known only while its leader is seen.
    #[must_use]
    pub fn side_name(&self, side: SideId) -> &str {
        if self.is_hidden(side) {
            return "";
        }
        let Some(Side { name, secret_name, .. }) = self.side(side) else { return "" };
        let is_open = self.view.sight() == Sight::All || !self.is_enemy(side) || self.view.gold(side).is_some();
        // A leader that is only supposed reveals nothing.
        let leads = |at| self.position.setup().units.iter().any(|it| it.at == at && it.side == side && it.leader);
        let is_seen = || self.view.units().any(|unit| unit.side == side && unit.leader && leads(unit.at));
        if !secret_name || is_open || is_seen() { name } else { "" }
    }

    fn side(&self, side: SideId) -> Option<&Side> {
        self.position.setup().sides.get(usize::from(side.0).wrapping_sub(1))
    }

    fn is_hidden(&self, side: SideId) -> bool {
        self.view.sight() != Sight::All && side != self.view.side() && self.side(side).is_some_and(|side| side.hidden)
    }

    /// Whether a side is an enemy of the one that asks.
    #[must_use]
    pub fn is_enemy(&self, side: SideId) -> bool {
        self.view.are_enemies(self.view.side(), side)
    }

    /// The terrain of a hex, unless it is under shroud or off the board.
    #[must_use]
    pub fn terrain(&self, hex: Hex) -> Option<&Terrain> {
        if self.view.is_shrouded(hex) { None } else { self.view.board().terrain(hex) }
    }
}
