//! The parts that the planner's JSON outputs share.

use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use warcouncil_economy::{Game, Goal, Number, Placement, Plan, WrittenPlan};
use warcouncil_planner::analysis::Answer;
use warcouncil_planner::{Limit, Outcome};

use super::errors::passed_over;
use super::words::Words;
use crate::Lang;

/// A number that is written with all its digits, however many.
#[derive(Clone, Copy)]
pub(super) struct Exact(pub Number);

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.to_string()).map_err(S::Error::custom)?.serialize(serializer)
    }
}

/// What a search established.
#[derive(Serialize)]
pub(super) struct OutcomeJson<'a> {
    pub status: &'static str,
    pub objective: Option<Exact>,
    pub bound: Option<Exact>,
    pub ticks: Option<u32>,
    pub orders: Vec<OrderJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped_by: Option<&'static str>,
}

#[derive(Serialize)]
pub(super) struct OrderJson<'a> {
    tick: u32,
    name: &'a str,
    count: i128,
}

#[derive(Serialize)]
pub(super) struct PhaseJson<'a> {
    from: u32,
    introduces: Vec<&'a str>,
}

/// Where a plan goes beyond the letter of its text.
#[derive(Serialize)]
pub(super) struct ReadingJson<'a> {
    implied: Vec<ImpliedJson<'a>>,
    late: Vec<LateJson<'a>>,
    doubts: Vec<String>,
}

#[derive(Serialize)]
struct ImpliedJson<'a> {
    name: &'a str,
    count: i128,
}

#[derive(Serialize)]
struct LateJson<'a> {
    name: &'a str,
    written: u32,
    tick: u32,
}

impl<'a> ReadingJson<'a> {
    pub fn new(game: &'a Game, written: &WrittenPlan) -> Self {
        let implied = written.implied().map(|(order, count)| ImpliedJson { name: &game[order].name, count });
        let late = written.late().map(|(asked, it)| LateJson {
            name: &game[it.order].name,
            written: asked.0,
            tick: it.tick.0,
        });
        let doubts = written.doubts().iter().map(|doubt| passed_over(Words { game, lang: Lang::En }, doubt));
        Self { implied: implied.collect(), late: late.collect(), doubts: doubts.collect() }
    }
}

impl<'a> OutcomeJson<'a> {
    pub fn new(game: &'a Game, outcome: &Outcome, answer: Answer) -> Self {
        let plan = outcome.best().map(|found| &found.plan);
        // No plan ends before tick 0, so a goal to reach always has a bound.
        let earliest =
            (matches!(game.goal(), Goal::Reach { .. }) && *outcome != Outcome::Infeasible).then_some(0.into());
        Self {
            status: status(outcome),
            objective: answer.objective.map(Exact),
            bound: answer.bound.or(earliest).map(Exact),
            ticks: plan.map(|plan| plan.ticks().0),
            orders: orders(game, plan.map_or(&[], Plan::placements)),
            stopped_by: if let Outcome::Stopped { limit, .. } = outcome { Some(limit_name(*limit)) } else { None },
        }
    }
}

pub(super) fn status(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Optimal(_) => "optimal",
        Outcome::Infeasible => "infeasible",
        Outcome::Stopped { best: Some(_), .. } => "feasible",
        Outcome::Stopped { best: None, .. } => "unknown",
    }
}

fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "time",
        Limit::Memory => "memory",
        Limit::Cancelled => "interrupt",
        _ => "unknown",
    }
}

pub(super) fn orders<'a>(game: &'a Game, placements: &[Placement]) -> Vec<OrderJson<'a>> {
    let order = |one: &Placement| OrderJson { tick: one.tick.0, name: &game[one.order].name, count: one.count };
    placements.iter().map(order).collect()
}

pub(super) fn phases<'a>(game: &'a Game, plan: &Plan) -> Vec<PhaseJson<'a>> {
    let phases = plan.phases().into_iter();
    phases.map(|phase| PhaseJson { from: phase.from.0, introduces: names(game, &phase.introduces) }).collect()
}

pub(super) fn names<'a>(game: &'a Game, orders: &[warcouncil_economy::OrderId]) -> Vec<&'a str> {
    orders.iter().map(|&order| game[order].name.as_str()).collect()
}
