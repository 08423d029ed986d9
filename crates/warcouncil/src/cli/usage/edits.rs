//! Reads the value of `--assume`, as people type it.

use warcouncil_query::{Change, Edit};
use warcouncil_tactics::Status;

use super::values::{self, complaint};

/// Reads `12,7:dead`, `12,7:hp=9:slowed` or `12,7:add=Cavalryman:side=2`.
pub fn edit(text: &str) -> Result<Edit, &'static str> {
    let wrong = || {
        complaint(
            "write a hex and what holds there, as in 12,7:dead, 12,7:hp=9:slowed or 12,7:add=Cavalryman:side=2; \
             the keys are hp, moves, attacks, xp, poisoned, slowed, petrified, add and side",
            "请写出格子和假设，如 12,7:dead、12,7:hp=9:slowed 或 12,7:add=Cavalryman:side=2；\
             可用的键有 hp、moves、attacks、xp、poisoned、slowed、petrified、add 和 side",
        )
    };
    let (at, rest) = text.split_once(':').ok_or_else(wrong)?;
    let (at, mut change, mut type_id, mut side) = (values::hex(at)?, Change::default(), None, None);
    if rest.trim().eq_ignore_ascii_case("dead") {
        return Ok(Edit::Remove { unit: at });
    }
    for part in rest.split(':') {
        let (key, value) = part.split_once('=').map_or((part, "yes"), |(key, value)| (key, value.trim()));
        let count = || value.parse().ok().filter(|&count: &i32| count >= 0).ok_or_else(wrong).map(Some);
        match key.trim().to_lowercase().as_str() {
            "hp" => change.hp = count()?,
            "moves" => change.moves = count()?,
            "attacks" | "attacks_left" => change.attacks_left = count()?,
            "xp" | "experience" => change.experience = count()?,
            "add" => type_id = Some(value.to_owned()),
            "side" => side = Some(values::side(value)?),
            name @ ("poisoned" | "slowed" | "petrified") => {
                let on = match value {
                    "yes" | "true" => true,
                    "no" | "false" => false,
                    _ => return Err(wrong()),
                };
                change.statuses.extend(Status::from_name(name).map(|status| (status, on)));
            }
            _ => return Err(wrong()),
        }
    }
    match (type_id, side) {
        (Some(type_id), Some(side)) => Ok(Edit::Add { type_id, side, at, change }),
        (None, None) => Ok(Edit::Change { unit: at, change }),
        (Some(_), None) | (None, Some(_)) => Err(wrong()),
    }
}
