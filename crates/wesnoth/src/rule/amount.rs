//! The numbers in a rule, and the ways in which it changes a number.

use warcouncil_tactics::{Amount, Modifier, Term};
use warcouncil_wml::Node;

use super::{Formula, Translator, Unknown, refuse};
use crate::values::{Values, int, real};

/// Only brackets make a formula of a value.
fn bracketed(text: &str) -> Option<Formula> {
    if text.starts_with('(') { Formula::parse(text) } else { None }
}

impl Translator<'_> {
    fn constant(&self, text: &str) -> Option<i32> {
        let named = |name: &str| if name.starts_with("wml_vars") { None } else { self.of_owner(name) };
        int(text).or_else(|| bracketed(text)?.evaluate(&named))
    }

    /// A whole number, or a formula that has one value for the owner.
    pub(super) fn number(&self, rule: &Node, key: &str) -> Result<Option<i32>, Unknown> {
        rule.filled(key).map(|text| self.constant(text).ok_or_else(|| Unknown::key(key, text))).transpose()
    }

    pub(super) fn modifier(&mut self, rule: &Node) -> Result<Modifier, Unknown> {
        let mut modifier = Modifier::default();
        modifier.cumulative = rule.flag("cumulative") == Some(true);
        modifier.set = self.amount(rule, rule.text("value"));
        [modifier.add, modifier.sub] = ["add", "sub"].map(|key| self.constant(rule.text(key)));
        [modifier.multiply, modifier.divide] = ["multiply", "divide"].map(|key| real(rule.text(key)));
        for (key, term, is_read) in [
            ("value", Term::Set, modifier.set.is_some()),
            ("add", Term::Add, modifier.add.is_some()),
            ("sub", Term::Sub, modifier.sub.is_some()),
            ("multiply", Term::Multiply, modifier.multiply.is_some()),
            ("divide", Term::Divide, modifier.divide.is_some()),
        ] {
            let text = rule.text(key);
            if is_read || text.is_empty() {
                continue;
            }
            let in_fight = !matches!(rule.name(), "leadership" | "resistance");
            let formula = bracketed(text).and_then(|formula| self.amount_of_units(&formula, in_fight));
            modifier.formulas.push((term, formula.ok_or_else(|| Unknown::key(key, text))?));
        }
        modifier.divide = modifier.divide.filter(|divisor| divisor.abs() >= 0.01);
        if let Some(filter) = rule.child("filter_base_value") {
            refuse(filter, &["not_equals"])?;
            let bound = |key, shift: i32| filter.int(key).map(|bound| bound.saturating_add(shift));
            let low = [bound("equals", 0), bound("greater_than", 1), bound("greater_than_equal_to", 0)];
            let high = [bound("equals", 0), bound("less_than", -1), bound("less_than_equal_to", 0)];
            modifier.base = Some(
                low.into_iter().flatten().max().unwrap_or(i32::MIN)
                    ..=high.into_iter().flatten().min().unwrap_or(i32::MAX),
            );
        }
        Ok(modifier)
    }

    fn amount(&self, rule: &Node, text: &str) -> Option<Amount> {
        if let Some(value) = self.constant(text) {
            return Some(Amount::Fixed(value));
        }
        // In a weapon special `other` is the opponent, so only an ability's formula is about the unit that it affects.
        if !matches!(rule.name(), "leadership" | "resistance") {
            return None;
        }
        let formula = bracketed(text)?;
        let Some(("*", [a, b])) = formula.applied() else { return None };
        let (factor, _) = [(a, b), (b, a)].into_iter().find(|(_, gap)| gap.is("level - other.level"))?;
        factor.evaluate(&|_| None).map(Amount::PerLevelAbove)
    }
}
