//! Evaluates formulas.

use crate::{Amount, Formula, Modifier, Operator, Term, Unit, Whose};

/// Finds the unit that a formula asks about.
pub(crate) type Units<'a, 'u> = &'a dyn Fn(Whose) -> Option<&'u Unit>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Value {
    thousandths: i64,
    is_whole: bool,
}

impl Value {
    fn whole(number: i64) -> Self {
        Self { thousandths: 1000 * number, is_whole: true }
    }

    fn decimal(thousandths: i64) -> Self {
        Self { thousandths, is_whole: false }
    }

    pub fn is_true(self) -> bool {
        self.thousandths != 0
    }

    /// The lowest whole number that is not below it.
    pub fn ceiling(self) -> i32 {
        (self.thousandths + 999).div_euclid(1000) as i32
    }
}

pub(crate) fn evaluate(formula: &Formula, units: Units) -> Option<Value> {
    let value = match formula {
        Formula::Whole(number) => Value::whole((*number).into()),
        Formula::Thousandths(number) => Value::decimal((*number).into()),
        Formula::Figure(whose, name) => Value::whole(figure(units(*whose)?, name).into()),
        Formula::Apply(operator, operands) => match (operator, &operands[..]) {
            (Operator::If, [test, yes, no]) => {
                evaluate(if evaluate(test, units)?.is_true() { yes } else { no }, units)?
            }
            (_, [only]) => unary(*operator, evaluate(only, units)?.thousandths)?,
            (_, [first, second]) => binary(*operator, evaluate(first, units)?, evaluate(second, units)?)?,
            _ => return None,
        },
    };
    // So no product of two values overflows.
    i32::try_from(value.thousandths).is_ok().then_some(value)
}

fn figure(unit: &Unit, name: &str) -> i32 {
    match name {
        "level" => unit.level,
        "max_hp" => unit.max_hp,
        "max_moves" => unit.max_moves,
        "max_attacks" => unit.max_attacks,
        "max_experience" => unit.max_experience,
        _ => unit.numbers.iter().find(|(known, _)| known == name).map_or(0, |&(_, number)| number),
    }
}

fn unary(operator: Operator, thousandths: i64) -> Option<Value> {
    Some(match operator {
        Operator::Round => Value::whole((thousandths + 500 * thousandths.signum()) / 1000),
        Operator::Floor => Value::whole(thousandths.div_euclid(1000)),
        Operator::Ceil => Value::whole((thousandths + 999).div_euclid(1000)),
        Operator::Sqrt => Value::decimal((1000 * thousandths).checked_isqrt()?),
        _ => return None,
    })
}

fn binary(operator: Operator, first: Value, second: Value) -> Option<Value> {
    let (a, b, is_whole) = (first.thousandths, second.thousandths, first.is_whole && second.is_whole);
    let last_place_rounded = |tenths: i64| tenths / 10 + i64::from(tenths % 10 >= 5);
    Some(match operator {
        Operator::Plus => Value { thousandths: a + b, is_whole },
        Operator::Minus => Value { thousandths: a - b, is_whole },
        Operator::Times => Value { thousandths: last_place_rounded(a * b / 100), is_whole },
        Operator::Over if is_whole => Value::whole(a.checked_div(b)?),
        Operator::Over => Value::decimal(last_place_rounded((10_000 * a).checked_div(b)?)),
        Operator::Less => Value::whole((a < b).into()),
        Operator::Equal => Value::whole((a == b).into()),
        Operator::Min if b < a => second,
        Operator::Max if b > a => second,
        Operator::Min | Operator::Max => first,
        _ => return None,
    })
}

/// The modifier with the value of each of its formulas in place.
pub(crate) fn settled(modifier: &Modifier, units: Units) -> Modifier {
    let mut settled = Modifier { formulas: Vec::new(), ..modifier.clone() };
    for (term, formula) in &modifier.formulas {
        let Some(Value { thousandths, .. }) = evaluate(formula, units) else { continue };
        let (whole, factor) = ((thousandths / 1000) as i32, thousandths as f64 / 1000.0);
        match term {
            Term::Set => settled.set = Some(Amount::Fixed(whole)),
            Term::Add => settled.add = Some(whole),
            Term::Sub => settled.sub = Some(whole),
            Term::Multiply => settled.multiply = Some(factor),
            Term::Divide if factor.abs() >= 0.01 => settled.divide = Some(factor),
            Term::Divide => {}
        }
    }
    settled
}
