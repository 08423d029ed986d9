//! Requests from JSON.

mod assume;

use std::time::Duration;

use serde_json::{Map, Value};
use warcouncil_advisor::{AdviceOptions, Weights};
use warcouncil_tactics::{Attack, FightRequest, Hex, Moment, Move, Moves, SideId, Sight, ThreatOptions};
use warcouncil_text::ascii_twin;

use crate::{ASSIGNMENTS, Error, Expected, MAX_WORK, MISTAKES_SHOWN, PLAYS, Question, RATINGS, Request};

type Result<T> = std::result::Result<T, Error>;
type Reader = fn(&mut Fields<'_>) -> Result<Question>;

const ASKS: [(&str, Reader); 10] = [
    ("board", |_| Ok(Question::Board)),
    ("units", |_| Ok(Question::Units)),
    ("reach", reach),
    ("threat", threat),
    ("fight", fight),
    ("kill", kill),
    ("danger", |fields| Ok(fields.hex("unit")?.map_or(Question::Standing, |unit| Question::Danger { unit }))),
    ("history", |_| Ok(Question::History)),
    ("review", |fields| Ok(Question::Review { mistakes: fields.index("mistakes")?.unwrap_or(MISTAKES_SHOWN) })),
    ("advise", advise),
];

pub(crate) fn json(line: &str) -> Result<Value> {
    serde_json::from_str(line).map_err(|error| {
        let culprit = line[line.floor_char_boundary(error.column().saturating_sub(1))..].chars().next();
        match culprit {
            Some(wide) if ascii_twin(wide).is_some() => Error::WideCharacter(wide),
            _ => Error::Syntax(error.to_string()),
        }
    })
}

impl Request {
    /// Reads a request. A field that is `null` counts as absent, and an unknown field is an error.
    ///
    /// # Errors
    /// The first field that is wrong.
    pub fn from_json(request: &Value) -> Result<Self> {
        let mut fields = Fields::new(request.as_object().ok_or(Error::NotAnObject)?);
        let read = fields.choice("ask", &ASKS)?.ok_or(Error::MissingField { field: "ask" })?;
        let mut request = Self::new(read(&mut fields)?);
        request.side = fields.get("side", Expected::Side, |side| whole(side).map(SideId))?;
        request.sight = match (fields.flag("see_all")?, fields.flag("as_ai")?) {
            (true, _) => Sight::All,
            (false, true) => Sight::Ai,
            (false, false) => Sight::Player,
        };
        request.when = fields.get("when", Expected::Moment, moment)?;
        let moves = fields.get("moves", Expected::Moves, |moves| moves.as_array()?.iter().map(step).collect())?;
        request.moves = moves.unwrap_or_default();
        let edits = fields.get("assume", Expected::Edits, Value::as_array)?;
        request.assume = edits.into_iter().flatten().map(assume::edit).collect::<Result<_>>()?;
        request.play = fields.choice("play", PLAYS)?.unwrap_or_default();
        request.price = fields.get("price", Expected::Boolean, Value::as_bool)?;
        let seconds = |seconds: &Value| Duration::try_from_secs_f64(seconds.as_f64()?).ok();
        request.time_limit = fields.get("time_limit", Expected::Seconds, seconds)?;
        fields.finish(&["id"])?;
        Ok(request)
    }
}

fn reach(fields: &mut Fields<'_>) -> Result<Question> {
    if let Some(hex) = fields.hex("to")? {
        return Ok(Question::Attackers { hex });
    }
    let moves = if fields.flag("full_moves")? { Moves::Full } else { Moves::Left };
    Ok(Question::Reach { unit: fields.required_hex("unit")?, moves })
}

fn threat(fields: &mut Fields<'_>) -> Result<Question> {
    let mut options = ThreatOptions::default();
    options.rating = fields.choice("rating", RATINGS)?.unwrap_or_default();
    options.assignment = fields.choice("assign", ASSIGNMENTS)?.unwrap_or_default();
    options.as_saved = fields.flag("as_saved")?;
    match (fields.hex("hex")?, fields.flag("explain")?) {
        (Some(hex), explain) => Ok(Question::Threat { hex, options, explain }),
        (None, true) => Err(Error::MissingField { field: "hex" }),
        (None, false) => Ok(Question::ThreatMap { options }),
    }
}

fn fight(fields: &mut Fields<'_>) -> Result<Question> {
    let mut fight = FightRequest::new(fields.required_hex("attacker")?, fields.required_hex("defender")?);
    fight.from = fields.hex("from")?;
    fight.weapon = fields.index("weapon")?;
    fight.as_game = fields.flag("as_game")?;
    fight.next_turn = fields.flag("next_turn")?;
    Ok(Question::Fight { fight, compare: fields.flag("compare")? })
}

fn kill(fields: &mut Fields<'_>) -> Result<Question> {
    let listed = fields.get("attacks", Expected::Attacks, Value::as_array)?;
    let attacks = listed.map(|attacks| attacks.iter().map(attack).collect()).transpose()?;
    match (fields.hex("target")?, attacks) {
        (Some(target), attacks) => Ok(Question::Kill { target, attacks }),
        (None, Some(_)) => Err(Error::MissingField { field: "target" }),
        (None, None) => Ok(Question::Targets),
    }
}

fn advise(fields: &mut Fields<'_>) -> Result<Question> {
    let mut options = AdviceOptions::default();
    let work = fields.get("work", Expected::Work, |work| whole(work).filter(|&work| work <= MAX_WORK))?;
    options.work = work.unwrap_or(options.work);
    options.weights = fields.get("weights", Expected::Weights, weights)?.unwrap_or_default();
    Ok(Question::Advise { options })
}

fn weights(value: &Value) -> Option<Weights> {
    let mut weights = Weights::default();
    for (name, number) in value.as_object()? {
        let (_, weight) = weights.named().find(|(known, _)| known == name)?;
        *weight = number.as_f64().filter(|number| (0.0..=1e6).contains(number))? as f32;
    }
    Some(weights)
}

fn attack(value: &Value) -> Result<Attack> {
    let object = value.as_object().ok_or(Error::WrongValue { field: "attacks", expected: Expected::Attacks })?;
    let mut fields = Fields::new(object);
    let weapon = fields.index("weapon")?.ok_or(Error::MissingField { field: "weapon" })?;
    let mut attack = Attack::new(fields.required_hex("unit")?, fields.required_hex("from")?, weapon);
    attack.step_aside = fields.get("step_aside", Expected::Moves, step)?;
    // So that the attacks of an answer can be sent back as they came.
    let weapon = ["weapon_name", "weapon_range", "weapon_type", "weapon_damage", "weapon_strikes"];
    fields.finish(&[&["type", "chance", "risk", "expected_loss"][..], &weapon].concat())?;
    Ok(attack)
}

/// A whole number, also as `7.0`, which is how some languages write every number.
fn whole<T: TryFrom<i64>>(value: &Value) -> Option<T> {
    (value.as_f64().filter(|number| number.fract() == 0.0)? as i64).try_into().ok()
}

fn hex(value: &Value) -> Option<Hex> {
    let [x, y] = value.as_array()?.as_slice() else { return None };
    Some(Hex::new(whole(x)?, whole(y)?))
}

fn moment(value: &Value) -> Option<Moment> {
    let keys = value.as_object()?;
    let action = keys.get("action").filter(|action| !action.is_null()).map_or(Some(0), whole)?;
    if !keys.keys().all(|key| matches!(key.as_str(), "turn" | "side" | "action")) {
        return None;
    }
    Some(Moment::new(whole(keys.get("turn")?)?, SideId(whole(keys.get("side")?)?), action))
}

/// `{"from": HEX, "to": HEX}`, or the two hexes as a pair.
fn step(value: &Value) -> Option<Move> {
    let (from, to) = match value {
        Value::Array(pair) if pair.len() == 2 => (&pair[0], &pair[1]),
        Value::Object(ends) if ends.len() == 2 => (ends.get("from")?, ends.get("to")?),
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) | Value::Array(_) | Value::Object(_) => {
            return None;
        }
    };
    Some(Move { from: hex(from)?, to: hex(to)? })
}

/// An object that remembers which fields were asked for.
struct Fields<'a> {
    object: &'a Map<String, Value>,
    asked: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    fn new(object: &'a Map<String, Value>) -> Self {
        Self { object, asked: Vec::new() }
    }

    fn get<T>(
        &mut self,
        field: &'static str,
        expected: Expected,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        self.asked.push(field);
        let value = self.object.get(field).filter(|value| !value.is_null());
        value.map(|value| read(value).ok_or(Error::WrongValue { field, expected })).transpose()
    }

    fn flag(&mut self, field: &'static str) -> Result<bool> {
        Ok(self.get(field, Expected::Boolean, Value::as_bool)?.unwrap_or(false))
    }

    fn index(&mut self, field: &'static str) -> Result<Option<usize>> {
        self.get(field, Expected::Index, whole)
    }

    fn hex(&mut self, field: &'static str) -> Result<Option<Hex>> {
        self.get(field, Expected::Hex, hex)
    }

    fn required_hex(&mut self, field: &'static str) -> Result<Hex> {
        self.hex(field)?.ok_or(Error::MissingField { field })
    }

    fn choice<T: Copy>(&mut self, field: &'static str, choices: &[(&'static str, T)]) -> Result<Option<T>> {
        let expected = Expected::OneOf(choices.iter().map(|(word, _)| *word).collect());
        self.get(field, expected, |value| choices.iter().find(|(word, _)| value == word).map(|(_, choice)| *choice))
    }

    fn finish(self, ignored: &[&str]) -> Result<()> {
        let is_known = |field: &str| self.asked.contains(&field) || ignored.contains(&field);
        match self.object.keys().find(|field| !is_known(field)) {
            Some(field) => Err(Error::UnknownField { field: field.clone(), valid: self.asked }),
            None => Ok(()),
        }
    }
}
