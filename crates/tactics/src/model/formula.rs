//! Arithmetic on the figures of units.

/// A unit that a [`Formula`] asks about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Whose {
    /// The subject of a [`Condition`](super::Condition), or the fighter that has a special or is reached by an ability.
    Subject,
    /// The other unit of that condition, or the opponent of that fighter.
    Other,
    /// The attacker in a fight.
    Attacker,
    /// The defender in a fight.
    Defender,
    /// In a [`Modifier`](super::Modifier), the fighter whose number it changes. Elsewhere, the subject.
    Affected,
}

/// What a [`Formula`] does with its operands. A test gives 1 or 0, and any number but 0 is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operator {
    /// The sum of two.
    Plus,
    /// The first less the second.
    Minus,
    /// The product of two.
    Times,
    /// The first divided by the second. If both are whole, the fraction is cut off.
    Over,
    /// Whether the first is below the second.
    Less,
    /// Whether two are equal.
    Equal,
    /// The second if the first is true, else the third.
    If,
    /// The lower of two.
    Min,
    /// The higher of two.
    Max,
    /// The nearest whole number, a half away from zero.
    Round,
    /// The whole number at or below.
    Floor,
    /// The whole number at or above.
    Ceil,
    /// The square root.
    Sqrt,
}

/// A number that depends on units, but on nothing that changes during a fight.
///
/// It has no value if it divides by zero, overflows, has the wrong number of operands, or asks about a unit that is not
/// there. It then changes nothing, and as a test it is false.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Formula {
    /// A whole number.
    Whole(i32),
    /// A number with three decimal places, in thousandths. So is whatever is calculated from it.
    Thousandths(i32),
    /// A unit's `level`, `max_hp`, `max_moves`, `max_attacks` or `max_experience`, or one of its
    /// [`numbers`](super::Unit::numbers), which is 0 if the unit lacks it.
    Figure(Whose, String),
    /// An operator with its operands.
    Apply(Operator, Vec<Formula>),
}

impl Formula {
    /// Whether `test` accepts a figure that it asks for.
    pub(crate) fn asks(&self, test: &impl Fn(Whose, &str) -> bool) -> bool {
        match self {
            Self::Whole(_) | Self::Thousandths(_) => false,
            Self::Figure(whose, name) => test(*whose, name),
            Self::Apply(_, operands) => operands.iter().any(|operand| operand.asks(test)),
        }
    }
}
