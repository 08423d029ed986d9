//! The last test of a save's commands: whether they lead to its own position.

use warcouncil_tactics::{Hex, SideId, Soldier, Status};
use warcouncil_wml::Node;

use super::player::Player;
use crate::Save;

impl Player<'_> {
    /// What a snapshot has that the commands so far do not lead to.
    pub(super) fn difference_from(&self, snapshot: &Node) -> Option<String> {
        let save = Save { snapshot: snapshot.clone(), ..self.world.save.clone() };
        let Ok(game) = save.game(self.world.data.clone()) else { return Some("[unit]".into()) };
        let (theirs, state) = (game.setup, &self.world.state);
        // Between two turns, or after the last, the save has left the turn that the state is still in.
        if !self.is_in_turn {
            return None;
        } else if (theirs.turn, theirs.to_move) != (state.turn(), state.to_move()) {
            return Some(format!("turn_at={}", theirs.turn));
        } else if theirs.board.hexes().any(|at| theirs.board.terrain(at) != self.world.board.terrain(at)) {
            return Some("map_data".into());
        }
        for unit in &theirs.units {
            let is_same = |ours: Soldier| {
                let has_same = |status| ours.statuses.has(status) == unit.is(status);
                (&ours.form.type_id, ours.side, ours.hp, ours.max_hp)
                    == (&unit.type_id, unit.side, unit.hp, unit.max_hp)
                    && (ours.experience, ours.form.max_experience) == (unit.experience, unit.max_experience)
                    && [Status::Poisoned, Status::Slowed, Status::Petrified].into_iter().all(has_same)
            };
            if !state.unit_at(unit.at).is_some_and(is_same) {
                return Some(format!("[unit] x,y={}", unit.at));
            }
        }
        for (id, side) in (1..).map(SideId).zip(&theirs.sides) {
            let is_owned = |&at: &Hex| state.village_owner(at) == Some(id);
            if state.gold(id) != Some(side.gold) {
                return Some(format!("[side] side={id} gold"));
            } else if state.villages(id).len() != side.villages.len() || !side.villages.iter().all(is_owned) {
                return Some(format!("[side] side={id} [village]"));
            }
        }
        (theirs.units.len() != state.units().count()).then(|| "[unit]".into())
    }
}
