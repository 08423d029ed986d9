//! Forms: the part of a unit that stays the same until it levels up.
//!
//! A position has one for each of its units. Play needs more: what those advance to, and the units that may arrive.

use std::ops::Range;
use std::sync::Arc;

use crate::Unit;
use crate::tables::Tables;

/// The index of a unit in the setup, or past those, of one that play has added.
pub(crate) type FormId = u32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Forms {
    /// Whether the forms that play needs are listed.
    is_complete: bool,
    pub added: Vec<Arc<Unit>>,
    /// For each form, those that it advances to.
    pub advancements: Vec<Range<FormId>>,
    /// Whether some form can give plague to others, so that any may have it.
    is_plague_lent: bool,
    /// For each form that may have plague and has a name or rank: the same without those, for its victims to rise as.
    pub copies: Vec<Option<FormId>>,
    /// The forms of the setup's lists, in the same order.
    pub recruits: Range<FormId>,
    pub recalls: Range<FormId>,
    pub corpses: Range<FormId>,
}

impl Tables {
    /// The tables with every form that play can bring about. Questions about a position never pay for those.
    pub fn playable(self: &Arc<Self>) -> Arc<Self> {
        if self.forms.is_complete {
            return self.clone();
        }
        let complete = || {
            let (mut tables, setup) = (Self::clone(self), &self.setup);
            tables.forms.recruits = tables.add_all(setup.recruits.iter().cloned());
            tables.forms.recalls = tables.add_all(setup.recalls.iter().cloned());
            tables.forms.corpses = tables.add_all(setup.corpses.iter().map(|corpse| corpse.unit.clone()));
            tables.add_successors();
            tables.forms.is_complete = true;
            Arc::new(tables)
        };
        self.for_play.get_or_init(complete).clone()
    }

    /// Adds a form to tables that are playable.
    pub fn add_form(&mut self, unit: Unit) -> FormId {
        let form = self.add_all([unit].into_iter()).start;
        self.add_successors();
        form
    }

    fn next_form(&self) -> FormId {
        (self.setup.units.len() + self.forms.added.len()) as FormId
    }

    fn add_all(&mut self, units: impl Iterator<Item = Unit>) -> Range<FormId> {
        let first = self.next_form();
        for unit in units {
            self.add_facts(&unit);
            self.forms.added.push(Arc::new(unit));
        }
        first..self.next_form()
    }

    /// Lists what each form can turn into or raise, until no form is left without.
    fn add_successors(&mut self) {
        for form in self.forms.advancements.len() as FormId.. {
            if form == self.next_form() {
                break;
            }
            let unit = self.unit(form);
            let same_person = |next: &Unit| Unit {
                id: unit.id.clone(),
                name: unit.name.clone(),
                leader: unit.leader,
                ..next.clone()
            };
            let next: Vec<Unit> = unit.advancements.iter().map(same_person).collect();
            let next = self.add_all(next.into_iter());
            self.forms.advancements.push(next);
            self.forms.copies.push(None);
            let is_first_lender = self.facts(form).lends_plague && !self.forms.is_plague_lent;
            self.forms.is_plague_lent |= is_first_lender;
            for form in if is_first_lender { 0 } else { form }..=form {
                self.add_copy(form);
            }
        }
    }

    fn add_copy(&mut self, form: FormId) {
        let (unit, may_plague) = (self.unit(form), self.forms.is_plague_lent || self.facts(form).plagues);
        // Only a unit that is somebody in particular needs a form of its own for its copies.
        let is_somebody = unit.leader || !unit.id.is_empty() || !unit.name.is_empty();
        if is_somebody && may_plague && self.forms.copies[form as usize].is_none() {
            let nobody = Unit { id: String::new(), name: String::new(), leader: false, ..unit.clone() };
            self.forms.copies[form as usize] = Some(self.add_all([nobody].into_iter()).start);
        }
    }
}
