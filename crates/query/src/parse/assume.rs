//! Edits from JSON.

use serde_json::Value;
use warcouncil_tactics::{SideId, Status};

use super::{Fields, Result, step, whole};
use crate::{Change, Edit, End, Error, Expected};

/// The statuses that an edit can set.
const STATUSES: [Status; 3] = [Status::Poisoned, Status::Slowed, Status::Petrified];

pub(super) fn edit(value: &Value) -> Result<Edit> {
    let wrong = Error::WrongValue { field: "assume", expected: Expected::Edits };
    let mut fields = Fields::new(value.as_object().ok_or(wrong.clone())?);
    let has = |key: &str| value.get(key).is_some_and(|value| !value.is_null());
    let edit = if has("remove") {
        Edit::Remove { unit: fields.required_hex("remove")? }
    } else if let Some(type_id) = fields.get("add", Expected::Text, Value::as_str)? {
        let side = fields.get("side", Expected::Side, whole)?.ok_or(Error::MissingField { field: "side" })?;
        let at = fields.required_hex("at")?;
        Edit::Add { type_id: type_id.to_owned(), side: SideId(side), at, change: change(&mut fields)? }
    } else if let Some(type_id) = fields.get("recruit", Expected::Text, Value::as_str)? {
        Edit::Recruit { type_id: type_id.to_owned(), at: fields.required_hex("at")? }
    } else if let Some(step) = fields.get("move", Expected::Moves, step)? {
        Edit::Move(step)
    } else if let Some(unit) = fields.hex("attack")? {
        let weapon = fields.index("weapon")?.ok_or(Error::MissingField { field: "weapon" })?;
        let ends = [end(&mut fields, "attacker")?, end(&mut fields, "defender")?];
        Edit::Attack { unit, target: fields.required_hex("target")?, weapon, ends }
    } else {
        Edit::Change { unit: fields.hex("unit")?.ok_or(wrong)?, change: change(&mut fields)? }
    };
    fields.finish(&[])?;
    Ok(edit)
}

fn count(fields: &mut Fields<'_>, field: &'static str) -> Result<Option<i32>> {
    fields.get(field, Expected::Index, |value| whole(value).filter(|&count| count >= 0))
}

fn change(fields: &mut Fields<'_>) -> Result<Change> {
    let mut change = Change {
        hp: count(fields, "hp")?,
        moves: count(fields, "moves")?,
        attacks_left: count(fields, "attacks_left")?,
        experience: count(fields, "experience")?,
        statuses: Vec::new(),
    };
    for status in STATUSES {
        change.statuses.extend(fields.get(status.name(), Expected::Boolean, Value::as_bool)?.map(|on| (status, on)));
    }
    Ok(change)
}

fn end(fields: &mut Fields<'_>, field: &'static str) -> Result<End> {
    let object = fields.get(field, Expected::End, Value::as_object)?.ok_or(Error::MissingField { field })?;
    let mut fields = Fields::new(object);
    let end = End {
        hp: count(&mut fields, "hp")?.ok_or(Error::MissingField { field: "hp" })?,
        slowed: fields.get("slowed", Expected::Boolean, Value::as_bool)?,
        poisoned: fields.get("poisoned", Expected::Boolean, Value::as_bool)?,
    };
    fields.finish(&[])?;
    Ok(end)
}
