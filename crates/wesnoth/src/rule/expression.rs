//! Formulas whose value depends on who fights whom.

use warcouncil_tactics::{Condition, Formula as Expression, Operator, Whose};

use super::filter::not;
use super::{Formula, Subject, Translator};

/// Some operators repeat an operand, so the size can double with each level.
const MAX_DEPTH: usize = 8;
/// Stands for a variable that a unit lacks, which the game takes to be below every number.
const BELOW_ALL: i32 = -2_000_000;

type Names<'a> = &'a mut dyn FnMut(&str) -> Option<Expression>;

fn apply<const N: usize>(operator: Operator, operands: [Expression; N]) -> Expression {
    Expression::Apply(operator, operands.into())
}

fn negated(test: Expression) -> Expression {
    apply(Operator::Equal, [test, Expression::Whole(0)])
}

fn is_comparison(operator: &str) -> bool {
    matches!(operator, "<" | ">" | "<=" | ">=" | "=" | "!=")
}

impl Translator<'_> {
    /// A formula in a filter, which may ask about the subject and the other unit.
    pub(super) fn test_of_units(&mut self, formula: &Formula, subject: Subject) -> Option<Condition> {
        if let Some((operator, [first, second])) = formula.applied() {
            let (limit, is_upper) = match operator {
                "<" | "<=" | ">" | ">=" if first.is("hitpoints") => (second, operator.starts_with('<')),
                "<" | "<=" | ">" | ">=" if second.is("hitpoints") => (first, operator.starts_with('>')),
                _ => return self.static_test(formula, subject),
            };
            let mut limit = expression(limit, &mut |name| self.figure(Whose::Subject, name), 0)?;
            if is_upper == operator.ends_with('=') {
                limit = apply(Operator::Plus, [apply(Operator::Floor, [limit]), Expression::Whole(1)]);
            }
            let below = Condition::HitPointsBelow(limit);
            return Some(if is_upper { below } else { not(below) });
        }
        self.static_test(formula, subject)
    }

    fn static_test(&mut self, formula: &Formula, subject: Subject) -> Option<Condition> {
        let mut names = |name: &str| match name.strip_prefix("other.") {
            Some(name) if subject.has_other() => self.figure(Whose::Other, name),
            _ => self.figure(Whose::Subject, name),
        };
        expression(formula, &mut names, 0).map(Condition::Formula)
    }

    /// A formula for a number of a rule. Only the specials of a fight know its attacker and its defender.
    pub(super) fn amount_of_units(&mut self, formula: &Formula, in_fight: bool) -> Option<Expression> {
        let mut names = |name: &str| match name.split_once('.') {
            Some(("attacker", name)) if in_fight => self.figure(Whose::Attacker, name),
            Some(("defender", name)) if in_fight => self.figure(Whose::Defender, name),
            Some(("student", name)) => self.figure(Whose::Subject, name),
            Some(("other", name)) => self.figure(Whose::Affected, name),
            Some(("wml_vars", key)) => self.watch_variable(key).and(self.of_owner(name)).map(Expression::Whole),
            _ => self.of_owner(name).map(Expression::Whole),
        };
        expression(formula, &mut names, 0)
    }

    fn figure(&mut self, whose: Whose, name: &str) -> Option<Expression> {
        let name = match name {
            "max_hitpoints" => "max_hp",
            "level" | "max_moves" | "max_attacks" | "max_experience" => name,
            _ => {
                let key = name.strip_prefix("wml_vars.").filter(|key| !key.contains('.'))?;
                self.watch_variable(key)?;
                self.saved.as_mut()?.variables.insert(key.to_owned());
                name
            }
        };
        Some(Expression::Figure(whose, name.to_owned()))
    }
}

fn expression(formula: &Formula, names: Names, depth: usize) -> Option<Expression> {
    let (operator, operands) = match formula {
        Formula::Int(number) => return Some(Expression::Whole(*number)),
        Formula::Thousandths(number) => return Some(Expression::Thousandths(*number)),
        Formula::Name(name) => return names(name),
        Formula::Apply(..) if depth == MAX_DEPTH => return None,
        Formula::Apply(operator, operands) => (operator.as_str(), operands),
    };
    let values: Vec<_> = operands.iter().map(|operand| expression(operand, names, depth + 1)).collect::<Option<_>>()?;
    let is_test = |operand: &Formula| {
        operand.applied().is_some_and(|(operator, _)| is_comparison(operator) || matches!(operator, "and" | "or"))
    };
    match (operator, &values[..]) {
        (_, [a, b]) if is_comparison(operator) => Some(comparison(operator, comparable(a), comparable(b))),
        ("and", [a, b]) if operands.iter().all(is_test) => Some(apply(Operator::Min, [a.clone(), b.clone()])),
        ("or", [a, b]) if operands.iter().all(is_test) => Some(apply(Operator::Max, [a.clone(), b.clone()])),
        ("abs", [a]) => {
            Some(apply(Operator::Max, [a.clone(), apply(Operator::Minus, [Expression::Whole(0), a.clone()])]))
        }
        _ => Some(Expression::Apply(plain_operator(operator, &values)?, values)),
    }
}

fn plain_operator(operator: &str, operands: &[Expression]) -> Option<Operator> {
    Some(match (operator, operands) {
        ("+", [_, _]) => Operator::Plus,
        ("-", [_, _]) => Operator::Minus,
        ("*", [_, _]) => Operator::Times,
        // A division by zero is an error in the game.
        ("/", [_, Expression::Whole(number) | Expression::Thousandths(number)]) if *number != 0 => Operator::Over,
        ("/", [_, Expression::Figure(_, name)]) if name == "max_hp" || name == "max_experience" => Operator::Over,
        ("if", [_, _, _]) => Operator::If,
        ("min", [_, _]) => Operator::Min,
        ("max", [_, _]) => Operator::Max,
        ("round", [_]) => Operator::Round,
        ("floor", [_]) => Operator::Floor,
        ("ceil", [_]) => Operator::Ceil,
        ("sqrt", [_]) => Operator::Sqrt,
        _ => return None,
    })
}

fn comparable(operand: &Expression) -> Expression {
    match operand {
        Expression::Figure(whose, name) if name.starts_with("wml_vars.") => {
            let is_set = Expression::Figure(*whose, format!("has {name}"));
            apply(Operator::If, [is_set, operand.clone(), Expression::Whole(BELOW_ALL)])
        }
        _ => operand.clone(),
    }
}

fn comparison(operator: &str, a: Expression, b: Expression) -> Expression {
    match operator {
        "<" => apply(Operator::Less, [a, b]),
        ">" => apply(Operator::Less, [b, a]),
        "<=" => negated(apply(Operator::Less, [b, a])),
        ">=" => negated(apply(Operator::Less, [a, b])),
        "=" => apply(Operator::Equal, [a, b]),
        _ => negated(apply(Operator::Equal, [a, b])),
    }
}
