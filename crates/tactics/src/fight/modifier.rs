//! How several modifiers act together on one number.

use smallvec::SmallVec;

use crate::{Amount, Modifier};

/// No result is larger, so that later products cannot overflow.
const MAX_RESULT: f64 = 1_000_000.0;

/// A modifier that is in force.
#[derive(Clone, Copy)]
pub(super) struct InForce<'a> {
    /// Modifiers with the same id do not stack.
    pub id: &'a str,
    pub modifier: &'a Modifier,
    /// By how many levels its owner exceeds the unit that it acts on.
    pub levels_above: i32,
}

pub(super) fn accepts(modifier: &Modifier, base: i32) -> bool {
    modifier.base.as_ref().is_none_or(|range| range.contains(&base))
}

/// The number after all the modifiers, as [`Modifier`] describes. For `quirks`, see [`crate::Setup::wesnoth_quirks`].
pub(super) fn apply<'a>(base: i32, quirks: bool, modifiers: impl Iterator<Item = InForce<'a>> + Clone) -> i32 {
    let modifiers = modifiers.filter(move |it| accepts(it.modifier, base));
    if modifiers.clone().next().is_none() {
        return base;
    }
    let mut by_id: SmallVec<[Changes; 4]> = SmallVec::new();
    for it in modifiers.clone() {
        let place = by_id.binary_search_by_key(&it.id, |changes| changes.id).unwrap_or_else(|place| {
            by_id.insert(place, Changes { id: it.id, ..Changes::default() });
            place
        });
        by_id[place].take_in(it.modifier, quirks);
    }
    let added: f64 = by_id.iter().filter_map(|changes| changes.summand).map(f64::from).sum();
    let sum = replaced(base, modifiers) + added;
    let factors = by_id.iter().filter_map(|changes| changes.factor).map(f64::from);
    let divisors = by_id.iter().filter_map(|changes| changes.divisor).map(f64::from);
    let value = if quirks {
        // The game's rounding errors show in the result, so these are its steps, in the order of the ids.
        sum * factors.map(|it| it / 100.0).product::<f64>() / divisors.map(|it| it / 100.0).product::<f64>()
    } else {
        // Whole numbers until the one division, so that a product that should be whole is.
        let ratios = factors.map(|it| (it, 100.0)).chain(divisors.map(|it| (100.0, it)));
        let (above, below) = ratios.fold((1.0, 1.0), |(above, below), (by, over)| (above * by, below * over));
        sum * above / below
    };
    value.clamp(-MAX_RESULT, MAX_RESULT) as i32
}

/// What counts of the modifiers that share an id. The factor and the divisor are in hundredths.
#[derive(Default)]
struct Changes<'a> {
    id: &'a str,
    summand: Option<i32>,
    factor: Option<i32>,
    divisor: Option<i32>,
}

impl Changes<'_> {
    fn take_in(&mut self, modifier: &Modifier, quirks: bool) {
        // In floating point, 1.15 is just below 115 hundredths.
        let slack = if quirks { 0.0 } else { 1e-6 };
        let hundredths = |factor: f64| (factor * 100.0 + slack * factor.signum()) as i32;
        self.summand = self.summand.max(modifier.add);
        if let Some(sub) = modifier.sub {
            self.summand = Some(self.summand.map_or(-sub, |summand| summand.min(-sub)));
        }
        self.factor = self.factor.max(modifier.multiply.map(hundredths));
        self.divisor = self.divisor.max(modifier.divide.map(hundredths));
    }
}

/// The base after every `set`.
fn replaced<'a>(base: i32, modifiers: impl Iterator<Item = InForce<'a>>) -> f64 {
    let (mut stack, mut span): (Option<f64>, Option<(i32, i32)>) = (None, None);
    for it in modifiers {
        let value = match it.modifier.set {
            Some(Amount::Fixed(value)) => value,
            Some(Amount::PerLevelAbove(value)) => value * it.levels_above,
            None => continue,
        };
        let value = if it.modifier.cumulative { value.max(base) } else { value };
        if it.modifier.stacks {
            *stack.get_or_insert(0.0) += f64::from(value);
        } else {
            span = Some(span.map_or((value, value), |(lowest, highest)| (lowest.min(value), highest.max(value))));
        }
    }
    let stacked = |value: i32| f64::from(value) + stack.unwrap_or(0.0);
    span.map(|(lowest, highest)| stacked(lowest).min(0.0) + stacked(highest).max(0.0)).or(stack).unwrap_or(base.into())
}

/// The highest of the values that do not stack, plus all that do; none if there are no values.
pub(super) fn highest_and_stacked(values: impl Iterator<Item = (i32, bool)>) -> Option<i32> {
    let (mut highest, mut stack): (Option<i32>, Option<i32>) = (None, None);
    for (value, stacks) in values {
        if stacks {
            stack = Some(stack.unwrap_or(0).saturating_add(value));
        } else {
            highest = highest.max(Some(value));
        }
    }
    highest.map(|highest| highest.saturating_add(stack.unwrap_or(0))).or(stack)
}
