//! A plan that keeps the rules as far as it goes, but stops short of the goal.

use serde::Serialize;
use warcouncil_economy::{BrokenRule, Game, Plan, Violation, WrittenPlan};
use warcouncil_planner::Solution;
use warcouncil_planner::analysis::Answer;

use super::PlanReport;
use super::check::{doubts, how_it_was_read};
use super::json::{self, OrderJson, OutcomeJson, ReadingJson};
use super::list::List;
use super::prose::comments;
use super::violation::{InvalidPlan, broken_rule};
use super::words::Words;
use crate::{Lang, tr};

/// An opening with its timings and its best finish, ready to be shown.
pub struct OpeningReport<'a> {
    words: Words<'a>,
    written: &'a WrittenPlan,
    violation: &'a Violation,
    finish: &'a Solution,
}

#[derive(Serialize)]
struct WithOpening<'a, T> {
    #[serde(flatten)]
    invalid: T,
    opening: OpeningJson<'a>,
}

#[derive(Serialize)]
struct OpeningJson<'a> {
    orders: Vec<OrderJson<'a>>,
    #[serde(flatten)]
    reading: ReadingJson<'a>,
    after: u32,
    finish: OutcomeJson<'a>,
}

impl<'a> OpeningReport<'a> {
    /// The report of `written`, which ends in `violation` after its last order, and of the search for its `finish`.
    pub fn new(
        game: &'a Game,
        written: &'a WrittenPlan,
        violation: &'a Violation,
        finish: &'a Solution,
        lang: Lang,
    ) -> Self {
        Self { words: Words { game, lang }, written, violation, finish }
    }

    /// The opening and then its finish, as a list that `check` reads back.
    pub fn text(&self) -> String {
        let (opening, after) = (self.opening(), self.written.end_of_orders());
        let whole = self.finish.outcome.best().map_or(&opening, |found| &found.plan);
        let lines = List::new(self.words, whole).lines();
        let part = |is_opening: bool| lines.iter().filter(move |(tick, _)| (*tick < after) == is_opening);
        let [opening, finish] =
            [true, false].map(|is_opening| part(is_opening).map(|(_, line)| &**line).collect::<String>());
        comments(self.sentences()) + &opening + &comments([self.finish_headline()]) + &finish
    }

    /// The JSON of an invalid plan, with the `opening` as well.
    pub fn json(&self) -> impl Serialize + use<'a> {
        let (Self { words, written, violation, finish }, game) = (self, self.words.game);
        let opening = OpeningJson {
            orders: json::orders(game, self.opening().placements()),
            reading: ReadingJson::new(game, written),
            after: written.end_of_orders().0,
            finish: OutcomeJson::new(game, &finish.outcome, Answer::of(game, &finish.outcome)),
        };
        WithOpening { invalid: InvalidPlan::new(game, written, violation, words.lang).json(), opening }
    }

    /// The finished plan, in the pieces that the page shows, with pictures of this width. `docs/page.md` lists them.
    pub fn live_json(&self, width: u32) -> impl Serialize + use<> {
        let mut result = self.finish_report().width(width).live();
        result.headline = self.finish_headline();
        result.summary.splice(..0, [doubts(self.words, self.written), self.sentences()].concat());
        result
    }

    fn opening(&self) -> Plan {
        let after = self.written.end_of_orders();
        Plan::new(after, self.written.plan().before(after).iter().copied())
    }

    fn sentences(&self) -> Vec<String> {
        let (words, Violation { tick, rule, .. }) = (self.words, self.violation);
        let mut broken = broken_rule(words, rule);
        // A goal is missed at the horizon, which says nothing about the opening.
        if !matches!(rule, BrokenRule::Goal(_)) {
            broken = tr!(words.lang, "at {}, {broken}", "到{}，{broken}", words.time(*tick));
        }
        let verdict = tr!(
            words.lang,
            "The opening keeps every rule, but stops short: {broken}.",
            "开局没有违反规则，但尚未完成：{broken}。"
        );
        [vec![verdict], how_it_was_read(self.words, self.written)].concat()
    }

    fn finish_report(&self) -> PlanReport<'a> {
        PlanReport::new(self.words.game, self.finish, self.words.lang).after(self.written.end_of_orders())
    }

    fn finish_headline(&self) -> String {
        tr!(self.words.lang, "Best finish: {}", "最佳后续：{}", self.finish_report().headline())
    }
}
