//! How several modifiers act together on one number.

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

/// The number after all the modifiers, as [`Modifier`] describes.
pub(super) fn apply<'a>(base: i32, modifiers: impl Iterator<Item = InForce<'a>> + Clone) -> i32 {
    let modifiers = modifiers.filter(move |it| accepts(it.modifier, base));
    if modifiers.clone().next().is_none() {
        return base;
    }
    let hundredths = |factor: f64| (factor * 100.0 + 1e-6 * factor.signum()) as i32;
    let mut value = replaced(base, modifiers.clone());
    highest_of_each_id(modifiers.clone(), |modifier| modifier.add, |added| value += f64::from(added));
    // Whole numbers until the one division, so that a product that should be whole is.
    let (mut above, mut below) = (1.0, 1.0);
    let mut scale = |by: i32, over: i32| (above, below) = (above * f64::from(by), below * f64::from(over));
    highest_of_each_id(modifiers.clone(), |modifier| modifier.multiply.map(hundredths), |factor| scale(factor, 100));
    highest_of_each_id(modifiers, |modifier| modifier.divide.map(hundredths), |divisor| scale(100, divisor));
    (value * above / below).clamp(-MAX_RESULT, MAX_RESULT) as i32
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

fn highest_of_each_id<'a>(
    modifiers: impl Iterator<Item = InForce<'a>> + Clone,
    value: impl Fn(&Modifier) -> Option<i32>,
    mut count: impl FnMut(i32),
) {
    for (index, it) in modifiers.clone().enumerate() {
        let Some(own) = value(it.modifier) else { continue };
        let beats = |(other_index, other): (usize, InForce<'a>)| {
            other_index != index && other.id == it.id && (value(other.modifier), index) > (Some(own), other_index)
        };
        if !modifiers.clone().enumerate().any(beats) {
            count(own);
        }
    }
}
