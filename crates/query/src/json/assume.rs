//! Edits as JSON, in the form that `parse` reads.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{HexJson, MoveJson};
use crate::{Change, Edit, End};

/// As `docs/query.md` describes it.
impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let hex = HexJson::from;
        let end = |End { hp, slowed, poisoned }| json!({ "hp": hp, "slowed": slowed, "poisoned": poisoned });
        let edit = match *self {
            Self::Remove { unit } => json!({ "remove": hex(unit) }),
            Self::Change { unit, ref change } => changed(json!({ "unit": hex(unit) }), change),
            Self::Add { ref type_id, side, at, ref change } => {
                changed(json!({ "add": type_id, "side": side.0, "at": hex(at) }), change)
            }
            Self::Recruit { ref type_id, at } => json!({ "recruit": type_id, "at": hex(at) }),
            Self::Move(step) => json!({ "move": MoveJson::from(step) }),
            Self::Attack { unit, target, weapon, ends } => {
                let [attacker, defender] = ends.map(end);
                json!({ "attack": hex(unit), "target": hex(target), "weapon": weapon, "attacker": attacker, "defender": defender })
            }
        };
        edit.serialize(serializer)
    }
}

fn changed(mut edit: Value, change: &Change) -> Value {
    let Change { hp, moves, attacks_left, experience, ref statuses } = *change;
    for (key, figure) in [("hp", hp), ("moves", moves), ("attacks_left", attacks_left), ("experience", experience)] {
        if let Some(figure) = figure {
            edit[key] = figure.into();
        }
    }
    for &(status, on) in statuses {
        edit[status.name()] = on.into();
    }
    edit
}
