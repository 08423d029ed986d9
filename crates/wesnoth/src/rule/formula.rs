//! The part of the game's formula language that rules commonly use.

/// Bounds the depth of every recursion over a formula, and the growth from `where`.
const MAX_TOKENS: usize = 200;

/// A parsed formula, with the names from `where` replaced by their values and `self.` dropped.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Formula {
    Int(i32),
    /// A number with a decimal point.
    Thousandths(i32),
    /// A name, perhaps with dots, such as `other.level`.
    Name(String),
    /// An operator, a function, or a `.field` of something that is not a name.
    Apply(String, Vec<Formula>),
}

/// The binary operators, from the loosest.
const LEVELS: &[&[&str]] = &[&["or"], &["and"], &["=", "!=", "<", ">", "<=", ">="], &["+", "-"], &["*", "/"], &["%"]];
const COMPARISON: usize = 2;

impl Formula {
    /// `None` if the text is malformed or uses syntax beyond this part of the language.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut tokens = Tokens(tokenize(text)?);
        tokens.0.reverse();
        let formula = tokens.formula()?;
        tokens.0.is_empty().then_some(formula)
    }

    /// The value, if `names` knows every name that it depends on. Truth is 1 or 0.
    pub(crate) fn evaluate(&self, names: &dyn Fn(&str) -> Option<i32>) -> Option<i32> {
        let (operator, operands) = match self {
            Self::Int(number) => return Some(*number),
            Self::Thousandths(_) => return None,
            Self::Name(name) => return names(name),
            Self::Apply(operator, operands) => (operator.as_str(), operands),
        };
        let values: Vec<_> = operands.iter().map(|operand| operand.evaluate(names)).collect::<Option<_>>()?;
        match (operator, &values[..]) {
            ("+", &[a, b]) => a.checked_add(b),
            ("-", &[a, b]) => a.checked_sub(b),
            ("*", &[a, b]) => a.checked_mul(b),
            ("/", &[a, b]) => a.checked_div(b),
            ("%", &[a, b]) => a.checked_rem(b),
            ("=", &[a, b]) => Some((a == b).into()),
            ("!=", &[a, b]) => Some((a != b).into()),
            ("<", &[a, b]) | (">", &[b, a]) => Some((a < b).into()),
            ("<=", &[a, b]) | (">=", &[b, a]) => Some((a <= b).into()),
            ("and", &[a, b]) => Some(if a == 0 { a } else { b }),
            ("or", &[a, b]) => Some(if a == 0 { b } else { a }),
            ("not", &[a]) => Some((a == 0).into()),
            ("abs", &[a]) => a.checked_abs(),
            ("if", &[test, yes, no]) => Some(if test == 0 { no } else { yes }),
            ("min", _) => values.iter().copied().min(),
            ("max", _) => values.iter().copied().max(),
            _ => None,
        }
    }

    /// Whether this is the formula in `text`, whatever the spacing, the brackets and the names after `where`.
    pub(crate) fn is(&self, text: &str) -> bool {
        Self::parse(text).as_ref() == Some(self)
    }

    pub(crate) fn applied(&self) -> Option<(&str, &[Self])> {
        if let Self::Apply(operator, operands) = self { Some((operator, operands)) } else { None }
    }

    fn size(&self) -> usize {
        1 + self.applied().map_or(0, |(_, operands)| operands.iter().map(Self::size).sum())
    }

    fn field(self, field: &str) -> Self {
        match self {
            Self::Name(name) if name == "self" => Self::Name(field.into()),
            Self::Name(name) => Self::Name(format!("{name}.{field}")),
            other => Self::Apply(format!(".{field}"), vec![other]),
        }
    }

    fn substitute(&mut self, name: &str, value: &Self) {
        match self {
            Self::Apply(_, operands) => {
                for operand in operands {
                    operand.substitute(name, value);
                }
            }
            Self::Name(path) if path.split('.').next() == Some(name) => {
                *self = path.split('.').skip(1).fold(value.clone(), Self::field);
            }
            _ => {}
        }
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The game keeps three decimal places.
fn number(token: &str) -> Option<Formula> {
    match token.split_once('.') {
        None => token.parse().ok().map(Formula::Int),
        Some((whole, places)) if (1..=3).contains(&places.len()) => {
            format!("{whole}{places:0<3}").parse().ok().map(Formula::Thousandths)
        }
        Some(_) => None,
    }
}

fn tokenize(text: &str) -> Option<Vec<&str>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => 2 + rest[1..].find('#')?,
            '<' | '>' | '!' if rest[1..].starts_with('=') => 2,
            '0'..='9' => rest.find(|c: char| !is_word(c) && c != '.').unwrap_or(rest.len()),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if first != '#' {
            tokens.push(&rest[..length]);
        }
        if tokens.len() > MAX_TOKENS {
            return None;
        }
        rest = rest[length..].trim_start();
    }
    Some(tokens)
}

/// The tokens that are left, last first.
struct Tokens<'a>(Vec<&'a str>);

impl<'a> Tokens<'a> {
    fn eat(&mut self, wanted: &[&str]) -> Option<&'a str> {
        self.0.pop_if(|token| wanted.contains(token))
    }

    fn name(&mut self) -> Option<&'a str> {
        self.0.pop_if(|token| token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'))
    }

    fn formula(&mut self) -> Option<Formula> {
        let mut formula = self.binary(0)?;
        let mut defining = false;
        while self.eat(if defining { &["where", ","] } else { &["where"] }).is_some() {
            let name = self.name()?;
            self.eat(&["="])?;
            formula.substitute(name, &self.binary(0)?);
            if formula.size() > MAX_TOKENS {
                return None;
            }
            defining = true;
        }
        Some(formula)
    }

    fn binary(&mut self, level: usize) -> Option<Formula> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        if level == COMPARISON && self.eat(&["not"]).is_some() {
            return Some(Formula::Apply("not".into(), vec![self.binary(level)?]));
        }
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.eat(operators) {
            left = Formula::Apply(operator.into(), vec![left, self.binary(level + 1)?]);
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Formula> {
        if self.eat(&["-"]).is_some() {
            return Some(Formula::Apply("-".into(), vec![Formula::Int(0), self.operand()?]));
        }
        let mut operand = if self.eat(&["("]).is_some() {
            let inner = self.formula()?;
            self.eat(&[")"])?;
            inner
        } else if let Some(name) = self.name() {
            if self.eat(&["("]).is_some() {
                Formula::Apply(name.into(), self.arguments()?)
            } else {
                Formula::Name(name.into())
            }
        } else {
            return number(self.0.pop()?);
        };
        while self.eat(&["."]).is_some() {
            operand = operand.field(self.name()?);
        }
        Some(operand)
    }

    fn arguments(&mut self) -> Option<Vec<Formula>> {
        let mut arguments = vec![self.formula()?];
        while self.eat(&[",", ")"])? == "," {
            arguments.push(self.formula()?);
        }
        Some(arguments)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<i32> {
        Formula::parse(text)?.evaluate(&|name| (name == "level").then_some(3))
    }

    #[test]
    fn operators_bind_as_usual() {
        assert_eq!(value("1 + 2 * self.level - -4 / 3"), Some(8));
        assert_eq!(value("if(level >= 3 and level != 4, max(a, b), 0) where a = 5, b = 7 # seven #"), Some(7));
    }

    #[test]
    fn what_is_not_understood_has_no_value() {
        for text in
            ["1 / 0", "0.5 * level", "hitpoints", "1 +", "'text'", "[1, 2]", "2147483647 + 1", &"(".repeat(9999)]
        {
            assert_eq!(value(text), None, "{text}");
        }
    }

    #[test]
    fn spelling_does_not_matter() {
        assert!(
            Formula::parse("not u.petrified where u=unit_at( self.loc )").unwrap().is("not unit_at(loc).petrified")
        );
    }
}
