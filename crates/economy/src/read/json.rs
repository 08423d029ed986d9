//! Plans as `warcouncil plan --json` prints them.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::names::Names;
use super::values::{When, count, time};
use super::{Form, Found, PlanMistake, Reading, TextError};
use crate::Game;

/// Values are kept raw, so that counts past 64 bits stay exact and each has its place in the text.
#[derive(Deserialize)]
struct JsonPlan<'text> {
    #[serde(borrow)]
    ticks: Option<&'text RawValue>,
    #[serde(borrow)]
    orders: Vec<JsonOrder<'text>>,
}

#[derive(Deserialize)]
struct JsonOrder<'text> {
    #[serde(borrow)]
    tick: &'text RawValue,
    #[serde(borrow)]
    name: &'text RawValue,
    #[serde(borrow)]
    count: &'text RawValue,
}

pub(super) fn read<'text>(game: &Game, text: &'text str) -> Result<Reading<'text>, TextError<'text>> {
    let plan: JsonPlan<'_> = serde_json::from_str(text).map_err(|error| syntax(text, &error))?;
    let names = Names::new(game);
    let unquoted = |raw: &'text RawValue| raw.get().trim_matches('"');
    let entry = |order: &JsonOrder<'text>| {
        let text = order.name.get();
        let name: String = serde_json::from_str(text).unwrap_or_else(|_| text.to_owned());
        let number = unquoted(order.count);
        let tick = time(game, unquoted(order.tick), "")?;
        let order = names.find(&name).map_err(|mistake| mistake.at(text))?;
        let count = count(number)?;
        if count == 0 {
            return Err(PlanMistake::BadCount.at(number));
        }
        Ok(Found::new(Some(When::at(tick)), order, count, text))
    };
    let found = plan.orders.iter().map(entry).collect::<Result<_, _>>()?;
    let end = plan.ticks.map(|ticks| time(game, unquoted(ticks), "")).transpose()?;
    Ok(Reading { found, form: Form::Json { end }, doubts: Vec::new() })
}

fn syntax<'text>(text: &'text str, error: &serde_json::Error) -> TextError<'text> {
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(text);
    let start = line.floor_char_boundary(error.column().saturating_sub(1));
    let place = &line[start..line.ceil_char_boundary((start + 1).min(line.len()))];
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    super::tokens::full_width(place).unwrap_or_else(|| PlanMistake::Json(message.to_owned()).at(place))
}
