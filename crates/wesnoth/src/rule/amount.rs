//! The numbers in a rule, and the ways in which it changes a number.

use warcouncil_tactics::{Amount, Modifier};
use warcouncil_wml::Node;

use super::{Formula, Translator, Unknown, refuse};
use crate::values::{Values, int, real};

impl Translator<'_> {
    fn constant(&self, text: &str) -> Option<i32> {
        let named = |name: &str| match name {
            "other.level" => self.affected_level,
            _ => self.of_owner(name).filter(|_| !name.starts_with("wml_vars")),
        };
        int(text).or_else(|| Formula::parse(text)?.evaluate(&named))
    }

    /// A whole number, or a formula that has one value for the owner.
    pub(super) fn number(&self, rule: &Node, key: &str) -> Result<Option<i32>, Unknown> {
        rule.filled(key).map(|text| self.constant(text).ok_or_else(|| Unknown::key(key, text))).transpose()
    }

    pub(super) fn modifier(&self, rule: &Node) -> Result<Modifier, Unknown> {
        let factor = |key| rule.filled(key).map(|text| real(text).ok_or_else(|| Unknown::key(key, text))).transpose();
        let mut modifier = Modifier::default();
        modifier.set = rule
            .filled("value")
            .map(|text| self.amount(rule, text).ok_or_else(|| Unknown::key("value", text)))
            .transpose()?;
        modifier.cumulative = rule.flag("cumulative") == Some(true);
        (modifier.add, modifier.sub) = (self.number(rule, "add")?, self.number(rule, "sub")?);
        modifier.multiply = factor("multiply")?;
        modifier.divide = factor("divide")?.filter(|divisor| divisor.abs() >= 0.01);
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
        let formula = Formula::parse(text).filter(|_| matches!(rule.name(), "leadership" | "resistance"))?;
        let Some(("*", [a, b])) = formula.applied() else { return None };
        let (factor, _) = [(a, b), (b, a)].into_iter().find(|(_, gap)| gap.is("level - other.level"))?;
        factor.evaluate(&|_| None).map(Amount::PerLevelAbove)
    }
}
