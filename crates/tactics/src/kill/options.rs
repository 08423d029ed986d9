//! The attacks that each mover can make from each slot, and how they depend on where the others have gone.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::approaches::{Approaches, Mover, MoverId, slots_in};
use super::decisions::{Decision, DecisionId, Decisions, alike};
use super::fight_cache::FightCache;
use super::profile::AttackProfile;
use super::settings::PruningRule;
use super::target::Target;
use crate::conditions::{Need, RuleContext, UnitRef};
use crate::grid::Cell;
use crate::limits::{Clock, Stopped};

/// What one branching of a diagram counts as, in steps of arithmetic.
const WORK_PER_QUESTION: u64 = 2000;

/// An index into [`AttackOptions::profiles`].
pub(super) type ProfileId = u32;

/// How far the diagrams follow the help that movers give each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    /// Not at all. The attacks can be played, but their figures are only near the truth.
    Sketch,
    /// Fully, giving up after so many branchings.
    Within(usize),
}

pub(super) struct AttackOptions {
    pub profiles: Vec<AttackProfile>,
    pub decisions: Decisions,
    /// By mover and slot, the root of a diagram.
    pub roots: Vec<[Option<DecisionId>; 6]>,
    /// For each mover, every profile that it can make, sorted.
    pub of_mover: Vec<Vec<ProfileId>>,
    /// How many attacks were worked out.
    pub work: u64,
}

impl AttackOptions {
    pub fn new(
        approaches: &Approaches,
        target: &Target,
        detail: Detail,
        fight_cache: &FightCache,
        clock: Clock,
    ) -> Result<Self, Stopped> {
        let mut builder = Builder::new(approaches, target, detail, fight_cache, clock);
        let (mut roots, mut work) = (vec![[None; 6]; approaches.movers.len()], 0);
        for (id, mover) in (0..).zip(&approaches.movers).filter(|(_, mover)| mover.can_attack) {
            for slot in slots_in(mover.slots) {
                roots[usize::from(id)][slot] = Some(builder.diagram(id, slot)?);
                work += builder.evaluations.len() as u64;
            }
        }
        let (decisions, profiles) = (builder.decisions, in_order(builder.profiles));
        let of_mover = roots.iter().map(|roots| profiles_in(&decisions, roots)).collect();
        Ok(Self { profiles, decisions, roots, of_mover, work })
    }

    /// For each mover that can attack, the highest figure among its profiles.
    pub fn most<T: Ord>(&self, figure: impl Fn(&AttackProfile) -> T) -> impl Iterator<Item = T> {
        self.of_mover.iter().filter_map(move |own| own.iter().map(|&id| figure(&self.profiles[id as usize])).max())
    }
}

fn profiles_in(decisions: &Decisions, roots: &[Option<DecisionId>]) -> Vec<ProfileId> {
    let mut found = Vec::new();
    for node in decisions.nodes_of(roots) {
        if let Decision::Leaf(profiles) = node {
            found.extend(profiles.iter().flatten());
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The keys, by their numbers.
pub(super) fn in_order(numbered: FxHashMap<AttackProfile, u32>) -> Vec<AttackProfile> {
    let mut entries: Vec<(AttackProfile, u32)> = numbered.into_iter().collect();
    entries.sort_unstable_by_key(|&(_, number)| number);
    entries.into_iter().map(|(profile, _)| profile).collect()
}

/// Grows each diagram by lazy evaluation: it works out the attack, and branches on the first cell that the rules look
/// at and that another mover could be on. A leaf has thus fixed every cell that the rules read on the way to it, so it
/// is right for every layout that leads there, whatever the specials are.
///
/// Assumptions with the same [`Help`] make the rules read the same cells, in the same order and with the same result.
/// So the attack is worked out once for all of them, and at the same question they share the rest of the diagram.
struct Builder<'a> {
    approaches: &'a Approaches,
    target: &'a Target<'a>,
    detail: Detail,
    fight_cache: &'a FightCache,
    clock: Clock<'a>,
    /// Whether no rule looks beyond the light, the auras and the sides of the fighters' neighbours.
    merges_cells: bool,
    profiles: FxHashMap<AttackProfile, ProfileId>,
    decisions: Decisions,
    /// The movers that meet a question's need and may come to its cell at some time.
    visitors: FxHashMap<Question, Rc<[MoverId]>>,
    /// The attack whose diagram is being grown, and what is known of it.
    mover: MoverId,
    slot: usize,
    evaluations: FxHashMap<Help, Rc<Evaluation>>,
    grown: FxHashMap<(Help, Question), DecisionId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Question {
    cell: Cell,
    need: Need,
}

/// A mover that is taken to be on a cell, for one need.
#[derive(Clone, Copy)]
struct Assumption {
    question: Question,
    occupant: MoverId,
}

/// The assumptions in the order in which they were made, with cells that are equivalent for a helper made one.
type Help = SmallVec<[(MoverId, Need, Place); 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    On(Cell),
    /// Whether it is next to the attacker, and to the target.
    Beside([bool; 2]),
}

/// An attack, with the assumed movers on their cells and no other mover anywhere.
struct Evaluation {
    /// What the rules have asked that some mover could be the answer to, in order, each with those movers.
    questions: Vec<(Question, Rc<[MoverId]>)>,
    profiles: SmallVec<[Option<AttackProfile>; 2]>,
    leaf: OnceCell<DecisionId>,
}

impl<'a> Builder<'a> {
    fn new(
        approaches: &'a Approaches,
        target: &'a Target<'a>,
        detail: Detail,
        fight_cache: &'a FightCache,
        clock: Clock<'a>,
    ) -> Self {
        let merges_cells = approaches.settings.uses(PruningRule::EquivalentHelp) && approaches.condition_radius() == 0;
        let (profiles, decisions, visitors, evaluations, grown) = Default::default();
        let (mover, slot) = (0, 0);
        Self {
            approaches,
            target,
            detail,
            fight_cache,
            clock,
            merges_cells,
            profiles,
            decisions,
            visitors,
            mover,
            slot,
            evaluations,
            grown,
        }
    }

    fn diagram(&mut self, mover: MoverId, slot: usize) -> Result<DecisionId, Stopped> {
        (self.mover, self.slot) = (mover, slot);
        self.evaluations.clear();
        self.grown.clear();
        let start = self.evaluate(&[]);
        self.grow(&mut Vec::new(), &Help::new(), &start, 0)
    }

    /// The diagram from one of an evaluation's questions on. Those before it have been answered.
    fn grow(
        &mut self,
        assumed: &mut Vec<Assumption>,
        help: &Help,
        evaluation: &Evaluation,
        first: usize,
    ) -> Result<DecisionId, Stopped> {
        let mut open = evaluation.questions.iter().enumerate().skip(first);
        let found = open.find_map(|(index, (question, visitors))| {
            let occupants = self.occupants(*question, visitors, assumed);
            (!occupants.is_empty()).then_some((index, *question, occupants))
        });
        let Some((index, question, occupants)) = found else { return Ok(self.leaf(evaluation)) };
        if let Some(&known) = self.grown.get(&(help.clone(), question)) {
            return Ok(known);
        }
        if let Detail::Within(left) = &mut self.detail {
            *left = left.checked_sub(1).ok_or(Stopped)?;
        }
        let (otherwise, mut cases) = (self.grow(assumed, help, evaluation, index + 1)?, SmallVec::new());
        for occupant in occupants {
            assumed.push(Assumption { question, occupant });
            let mut more = help.clone();
            more.push((occupant, question.need, self.place(occupant, question)));
            let next = self.evaluation(&more, assumed)?;
            // The questions so far are the same, whoever answers this one.
            let case = self.grow(assumed, &more, &next, index + 1)?;
            assumed.pop();
            if case != otherwise {
                cases.push((occupant, case));
            }
        }
        let Question { cell, need } = question;
        let id = if cases.is_empty() {
            otherwise
        } else {
            self.decisions.intern(Decision::Ask { cell, need, cases, otherwise })
        };
        self.fight_cache.spend(WORK_PER_QUESTION)?;
        self.grown.insert((help.clone(), question), id);
        Ok(id)
    }

    fn leaf(&mut self, evaluation: &Evaluation) -> DecisionId {
        *evaluation.leaf.get_or_init(|| {
            let ids = evaluation.profiles.iter().map(|profile| {
                let (profile, next) = (profile.as_ref()?, self.profiles.len() as ProfileId);
                Some(
                    self.profiles
                        .get(profile)
                        .copied()
                        .unwrap_or_else(|| *self.profiles.entry(profile.clone()).or_insert(next)),
                )
            });
            let leaf = Decision::Leaf(ids.collect());
            self.decisions.intern(leaf)
        })
    }

    /// Whether all that matters of a helper's cell is which fighters it is next to. The rules must then ask about it
    /// for one need only, or it would matter too whether two answers name the same cell.
    fn is_even(&self, helper: MoverId) -> bool {
        let (approaches, state) = (self.approaches, &self.approaches.state);
        let [id, attacker] = [helper, self.mover].map(|mover| approaches.movers[usize::from(mover)].id);
        let sides = [Some(attacker), state.occupant(approaches.centre)].into_iter().flatten();
        let needs = sides.map(|fighter| Need::Aura(state.piece(fighter).side)).chain([Need::Light]);
        self.merges_cells && state.facts(id).helps_evenly && needs.filter(|it| it.is_met_by(state, id)).count() == 1
    }

    fn place(&self, helper: MoverId, question: Question) -> Place {
        let (approaches, grid) = (self.approaches, &self.approaches.state.tables.grid);
        if question.need != Need::Presence && self.is_even(helper) {
            let is_beside = |fighter| question.need == Need::Light && grid.distance(question.cell, fighter) == 1;
            Place::Beside([approaches.ring[self.slot], approaches.centre].map(is_beside))
        } else {
            Place::On(question.cell)
        }
    }

    fn evaluation(&mut self, help: &Help, assumed: &[Assumption]) -> Result<Rc<Evaluation>, Stopped> {
        if let Some(known) = self.evaluations.get(help) {
            return Ok(known.clone());
        }
        self.clock.check()?;
        self.fight_cache.spend(WORK_PER_QUESTION)?;
        let evaluation = Rc::new(self.evaluate(assumed));
        self.evaluations.insert(help.clone(), evaluation.clone());
        Ok(evaluation)
    }

    fn evaluate(&mut self, assumed: &[Assumption]) -> Evaluation {
        let (approaches, asked) = (self.approaches, RefCell::new(SmallVec::<[Question; 32]>::new()));
        let oracle = |cell: Cell, need: Need| {
            let (question, mut asked) = (Question { cell, need }, asked.borrow_mut());
            if !asked.contains(&question) {
                asked.push(question);
            }
            match assumed.iter().find(|it| it.question == question) {
                Some(assumption) => Some(approaches.movers[usize::from(assumption.occupant)].id),
                None => approaches.state.occupant(cell).filter(|&id| !approaches.is_mover(id)),
            }
        };
        let own = &approaches.movers[usize::from(self.mover)];
        let context =
            RuleContext::new(&approaches.state, approaches.turn_order.turns[own.turn].turns).with_oracle(&oracle);
        let unit_ref = UnitRef::new(&approaches.state, own.id).at(approaches.ring[self.slot]);
        let profile = |weapon| self.target.profile(context, UnitRef { weapon: Some(weapon), ..unit_ref }, own.turn);
        let profiles = (0..unit_ref.unit.weapons.len()).map(profile).collect();
        let mut questions = Vec::new();
        let asked = if self.detail == Detail::Sketch { SmallVec::new() } else { asked.into_inner() };
        for question in asked {
            let visitors = self.visitors.entry(question).or_insert_with(|| visitors(approaches, question));
            if !visitors.is_empty() {
                questions.push((question, visitors.clone()));
            }
        }
        Evaluation { questions, profiles, leaf: OnceCell::new() }
    }

    /// The visitors of a cell that may be there during this attack, one of each kind that the need tells apart.
    fn occupants(&self, question: Question, visitors: &[MoverId], assumed: &[Assumption]) -> SmallVec<[MoverId; 4]> {
        let (approaches, mut found) = (self.approaches, SmallVec::<[MoverId; 4]>::new());
        for &id in visitors {
            let other = &approaches.movers[usize::from(id)];
            let is_elsewhere = |it: &Assumption| {
                it.occupant == id && it.question.need != Need::Presence && it.question.cell != question.cell
            };
            // The diagram is shared by all the cells of an even helper, so it must allow for the one that is asked about.
            let is_anywhere = question.need == Need::Presence && self.is_even(id);
            if id != self.mover
                && (other.origin == question.cell || other.turn <= approaches.turn_of(self.mover))
                && (is_anywhere || !assumed.iter().any(is_elsewhere))
                && !found.iter().any(|&known| alike(approaches, question.need, known, id))
            {
                found.push(id);
            }
        }
        found
    }
}

fn visitors(approaches: &Approaches, Question { cell, need }: Question) -> Rc<[MoverId]> {
    let can_be_there = |mover: &Mover| {
        mover.origin == cell
            || approaches.slot_of(cell).is_some_and(|slot| mover.slots >> slot & 1 == 1)
            || mover.exits.iter().any(|exit| exit.cell == cell)
    };
    let movers = (0..).zip(&approaches.movers);
    movers.filter(|(_, it)| need.is_met_by(&approaches.state, it.id) && can_be_there(it)).map(|(id, _)| id).collect()
}
