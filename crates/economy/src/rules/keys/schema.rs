//! Makes `schema.json` from the table of keys. The file is kept in the repository so that `SCHEMA` can be a constant.

use serde_json::{Map, Value, json};

use super::{Key, Kind, Presence, Section};
use crate::limits::MAX_TICKS;
use crate::rules::check::FORMAT;

fn schema() -> Value {
    let head = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "warcouncil rules" });
    let mut schema = head.as_object().unwrap().clone();
    schema.extend(of_section(Section::Top).as_object().unwrap().clone());
    let definitions = json!({
        "amounts": { "type": "object", "additionalProperties": number(Some(0)) },
        "signed_amounts": { "type": "object", "additionalProperties": number(None) },
        "time": { "type": ["integer", "string"], "minimum": 0, "maximum": MAX_TICKS },
        "text": { "type": ["string", "object"], "additionalProperties": { "type": "string" } },
    });
    schema.insert("definitions".to_owned(), definitions);
    schema.into()
}

/// A number, or a fraction in quotes.
fn number(least: Option<i128>) -> Value {
    let mut schema = json!({ "type": ["number", "string"], "pattern": "^[^/]+/[^/]+$" });
    if let Some(least) = least {
        schema["minimum"] = json!(least);
    }
    schema
}

fn of_section(section: Section) -> Value {
    let properties: Map<_, _> = section.keys().map(|key| (key.name.to_owned(), of_key(key))).collect();
    let mut schema = json!({ "type": "object", "additionalProperties": false, "properties": properties });
    let marked = |presence| section.keys().filter(move |key| key.presence == presence).map(|key| key.name);
    schema["required"] = marked(Presence::Required).chain(marked(Presence::RequiredIn(section))).collect();
    schema["anyOf"] = marked(Presence::AnyOf).map(|name| json!({ "required": [name] })).collect();
    schema["oneOf"] = marked(Presence::OneOf).map(|name| json!({ "required": [name] })).collect();
    schema.as_object_mut().unwrap().retain(|_, value| *value != json!([]));
    schema
}

fn of_key(key: &Key) -> Value {
    let defined = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
    let mut schema = match key.kind {
        Kind::Version => json!({ "type": "integer", "enum": Vec::from_iter(1..=FORMAT) }),
        Kind::Text => json!({ "type": "string" }),
        Kind::Boolean => json!({ "type": "boolean" }),
        Kind::Choice(choices) => json!({ "type": "string", "enum": choices }),
        Kind::Labels => defined("text"),
        Kind::Time => defined("time"),
        Kind::Number { least } => number(Some(least)),
        Kind::Whole { least } => json!({ "type": "integer", "minimum": least }),
        Kind::Amounts | Kind::Counts | Kind::Capacities | Kind::Factors => defined("amounts"),
        Kind::SignedAmounts | Kind::Weights | Kind::Least => defined("signed_amounts"),
        Kind::Table(section) => of_section(section),
        Kind::Named(section) => json!({ "type": "object", "additionalProperties": of_section(section) }),
        Kind::List(section) => json!({ "type": "array", "items": of_section(section) }),
    };
    schema["description"] = key.description.into();
    schema
}

#[test]
fn the_schema_file_is_what_the_table_of_keys_says() {
    let fresh = format!("{:#}\n", schema());
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/rules/schema.json"), fresh).unwrap();
        return;
    }
    assert!(
        crate::SCHEMA.lines().eq(fresh.lines()),
        "schema.json is stale: run `UPDATE_SCHEMA=1 cargo test -p warcouncil-economy --lib schema`"
    );
}
