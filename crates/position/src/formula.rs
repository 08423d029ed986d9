//! Formulas, written as lists with the operator first: `["/", "other.max_hp", 4]`.

use warcouncil_tactics::ranges::SIGNED;
use warcouncil_tactics::{Formula, Operator, Whose};

use crate::node::Node;
use crate::{ErrorKind, Name};

/// With the number of operands.
const OPERATORS: [(&str, (Operator, usize)); 13] = [
    ("+", (Operator::Plus, 2)),
    ("-", (Operator::Minus, 2)),
    ("*", (Operator::Times, 2)),
    ("/", (Operator::Over, 2)),
    ("<", (Operator::Less, 2)),
    ("=", (Operator::Equal, 2)),
    ("if", (Operator::If, 3)),
    ("min", (Operator::Min, 2)),
    ("max", (Operator::Max, 2)),
    ("round", (Operator::Round, 1)),
    ("floor", (Operator::Floor, 1)),
    ("ceil", (Operator::Ceil, 1)),
    ("sqrt", (Operator::Sqrt, 1)),
];
const UNITS: [(&str, Whose); 5] = [
    ("self.", Whose::Subject),
    ("other.", Whose::Other),
    ("attacker.", Whose::Attacker),
    ("defender.", Whose::Defender),
    ("affected.", Whose::Affected),
];
const FIGURES: [&str; 5] = ["level", "max_hp", "max_moves", "max_attacks", "max_experience"];
/// Goes before the name of one of a unit's own numbers, so that a slip in a built-in one is not taken for such a name.
pub const OWN_NUMBER: &str = "numbers.";

pub fn formula(node: Node<'_>) -> Option<Formula> {
    if node.raw().is_integer() {
        return node.int(SIGNED).map(Formula::Whole);
    } else if node.raw().is_float() {
        return fraction(node);
    } else if !node.raw().is_array() {
        return figure(node);
    }
    let items = node.list();
    let Some((first, operands)) = items.split_first() else { return node.fail(ErrorKind::Operands { expected: 1 }) };
    let (operator, expected) = first.choice(&OPERATORS)?;
    if operands.len() != expected {
        return node.fail(ErrorKind::Operands { expected });
    }
    Some(Formula::Apply(operator, operands.iter().map(|operand| formula(*operand)).collect::<Option<_>>()?))
}

fn fraction(node: Node<'_>) -> Option<Formula> {
    let (number, max) = (node.number()?, i32::MAX / 1000);
    if number.abs() <= f64::from(max) {
        Some(Formula::Thousandths((number * 1000.0).round() as i32))
    } else {
        node.fail(ErrorKind::OutOfRange { key: node.key.to_owned(), min: -max, max })
    }
}

fn figure(node: Node<'_>) -> Option<Formula> {
    let text = node.text()?;
    match UNITS.iter().find_map(|&(prefix, whose)| Some((whose, text.strip_prefix(prefix)?))) {
        Some((whose, name)) if FIGURES.contains(&name) || name.starts_with(OWN_NUMBER) => {
            Some(Formula::Figure(whose, name.to_owned()))
        }
        _ => {
            let known: Vec<String> =
                UNITS.iter().flat_map(|(prefix, _)| FIGURES.map(|figure| format!("{prefix}{figure}"))).collect();
            node.unknown(Name::Value, known.iter().map(String::as_str))
        }
    }
}
