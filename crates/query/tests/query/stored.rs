//! What was stored for a released format keeps its meaning: the position opens, and the requests get their answers.

use serde_json::Value;

use crate::{ask, session};

/// Whether `answer` says all that `stored` does. It may have more fields.
fn says(answer: &Value, stored: &Value) -> bool {
    match (answer, stored) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, old)| answer.get(key).is_some_and(|new| says(new, old))),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| says(new, old))
        }
        (Value::Number(new), Value::Number(old)) => (new.as_f64().unwrap() - old.as_f64().unwrap()).abs() < 1e-9,
        _ => answer == stored,
    }
}

#[test]
fn format_1_keeps_its_meaning() {
    let session = session(include_str!("format-1/position.toml"));
    for line in include_str!("format-1/answers.jsonl").lines() {
        let stored: Value = serde_json::from_str(line).unwrap();
        let answer = ask(&session, &stored["request"]);
        assert!(says(&answer, &stored["answer"]), "{line}\nnow gives {answer}");
    }
}
