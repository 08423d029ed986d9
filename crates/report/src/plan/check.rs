//! How good a valid plan is.

use serde::Serialize;
use warcouncil_economy::{Game, Placement, WrittenPlan};
use warcouncil_planner::Outcome;
use warcouncil_planner::analysis::{Answer, Grade, Loss};

use super::digest;
use super::errors::passed_over;
use super::json::{self, Exact, OrderJson, OutcomeJson, PhaseJson, ReadingJson};
use super::list::List;
use super::live::{Downloads, SearchResult, SearchStatus, as_text};
use super::picture;
use super::prose::{WIDTH, comments, lines};
use super::timeline::{Timeline, TimelineJson};
use super::words::Words;
use crate::{Align, Lang, Page, Table, tr};

/// A loss that was not narrowed down can span the whole plan. The JSON has all its orders.
const MOST_TICKS_OF_A_LOSS: usize = 8;

/// A valid plan with its result and its grade, ready to be shown.
pub struct CheckReport<'a> {
    words: Words<'a>,
    written: &'a WrittenPlan,
    objective: i128,
    grade: Option<&'a Grade>,
}

#[derive(Serialize)]
struct CheckJson<'a> {
    valid: bool,
    objective: Exact,
    ticks: u32,
    orders: Vec<OrderJson<'a>>,
    phases: Vec<PhaseJson<'a>>,
    #[serde(flatten)]
    reading: ReadingJson<'a>,
    #[serde(flatten)]
    grade: Option<GradeJson<'a>>,
    #[serde(flatten)]
    timeline: TimelineJson,
}

#[derive(Serialize)]
struct GradeJson<'a> {
    optimum: Option<Exact>,
    best: OutcomeJson<'a>,
    losses: Vec<LossJson<'a>>,
    losses_complete: bool,
}

#[derive(Serialize)]
struct LossJson<'a> {
    tick: u32,
    last_tick: u32,
    lost: Exact,
    exact: bool,
    instead: Vec<OrderJson<'a>>,
}

impl<'a> CheckReport<'a> {
    /// The report of `written`, whose replay gave `objective`. It has no grade if the game has no optimum.
    pub fn new(
        game: &'a Game,
        written: &'a WrittenPlan,
        objective: i128,
        grade: Option<&'a Grade>,
        lang: Lang,
    ) -> Self {
        Self { words: Words { game, lang }, written, objective, grade }
    }

    /// Everything, for a terminal.
    pub fn text(&self) -> String {
        let (words, lang) = (self.words, self.words.lang);
        let mut text = lines([self.headline()].into_iter().chain(self.summary()));
        if let Some(losses) = self.losses() {
            text += &tr!(lang, "\nWhere it lost ground:\n{}", "\n失误之处：\n{}", losses.text_within(WIDTH));
        }
        text + &lines(self.reservation()) + "\n" + &digest::table(words, self.written.plan()).text()
    }

    /// The verdict as comments, and a short line for each order.
    pub fn list(&self) -> String {
        comments([self.headline()].into_iter().chain(how_it_was_read(self.words, self.written)))
            + &List::new(self.words, self.written.plan()).text()
    }

    /// Everything, in the pieces that the page shows, with pictures of this width. `docs/page.md` lists them.
    pub fn live_json(&self, width: u32) -> impl Serialize + use<> {
        let (words, plan) = (self.words, self.written.plan());
        let optimum = self.grade.map(|grade| &grade.optimum);
        let is_optimal =
            optimum.is_some_and(|it| matches!(&it.outcome, Outcome::Optimal(best) if best.objective == self.objective));
        let summary: Vec<_> =
            doubts(words, self.written).into_iter().chain(self.summary()).chain(self.reservation()).collect();
        let (table, losses) = (digest::table(words, plan), self.losses());
        let mut page = Page::new(words.lang, self.headline());
        for line in &summary {
            page.paragraph(line);
        }
        for table in losses.iter().chain([&table.clone().with_last_column_second()]) {
            page.table(table);
        }
        let [wide, narrow] = [picture::WIDTH, picture::NARROW].map(|width| picture::of_plan(words, plan, width));
        for (picture, narrow) in wide.into_iter().zip(narrow) {
            picture.add_to(&narrow, &mut page);
        }
        SearchResult {
            status: if is_optimal { SearchStatus::Optimal } else { SearchStatus::Stopped },
            headline: self.headline(),
            summary,
            seconds: optimum.map_or(0.0, |optimum| optimum.statistics.elapsed.as_secs_f64()),
            pictures: picture::of_plan(words, plan, width),
            html: Some(table.html()),
            list: Some(List::new(words, plan).table().html()),
            list_first: words.has_fine_time(),
            losses: losses.as_ref().map(Table::html),
            files: Downloads {
                json: as_text(&self.json()),
                csv: Some(Timeline::new(words, plan).table().csv()),
                txt: Some(self.list()),
                html: page.html(),
            },
        }
    }

    fn summary(&self) -> Vec<String> {
        [vec![self.words.outline(self.written.plan())], how_it_was_read(self.words, self.written)].concat()
    }

    fn reservation(&self) -> Option<String> {
        let sentence = self.words.lang.pick(
            "The search ended early, so there may be more losses than are proved here.",
            "搜索提前结束，除已证明的之外，可能还有其他损失。",
        );
        self.grade.filter(|grade| !grade.complete).map(|_| sentence.to_owned())
    }

    /// Everything, as JSON. Serialize it straight to text: a `serde_json::Value` would round its largest numbers.
    pub fn json(&self) -> impl Serialize + use<'a> {
        let (game, plan) = (self.words.game, self.written.plan());
        let loss = |loss: &Loss| LossJson {
            tick: loss.from.0,
            last_tick: loss.to.0,
            lost: Exact(game.value(loss.amount)),
            exact: loss.exact,
            instead: json::orders(game, &loss.instead),
        };
        let grade = self.grade.map(|grade| {
            let outcome = &grade.optimum.outcome;
            let best = OutcomeJson::new(game, outcome, Answer::of(game, outcome));
            let optimum = if matches!(outcome, Outcome::Optimal(_)) { best.objective } else { None };
            GradeJson {
                optimum,
                best,
                losses: grade.losses.iter().map(loss).collect(),
                losses_complete: grade.complete,
            }
        });
        CheckJson {
            valid: true,
            objective: Exact(game.value(self.objective)),
            ticks: game.end_of(plan).0,
            orders: json::orders(game, plan.placements()),
            phases: json::phases(game, plan),
            reading: ReadingJson::new(game, self.written),
            grade,
            timeline: Timeline::new(self.words, plan).json(),
        }
    }

    fn headline(&self) -> String {
        let (words, lang) = (self.words, self.words.lang);
        let result = words.result(self.objective);
        let outcome = self.grade.map(|grade| &grade.optimum.outcome);
        let Some((outcome, best)) = outcome.and_then(|outcome| Some((outcome, outcome.best()?.objective))) else {
            return tr!(lang, "{result}: valid", "{result}：方案有效");
        };
        let (behind, better) =
            (words.difference(best.saturating_sub(self.objective).saturating_abs()), words.objective(best));
        let bound = words.bound(outcome.bound());
        match (matches!(outcome, Outcome::Optimal(_)), best == self.objective) {
            (true, true) => tr!(lang, "{result}: valid and optimal", "{result}：方案有效，且为最优"),
            (true, false) => tr!(
                lang,
                "{result}: valid, {behind} behind the optimum ({better})",
                "{result}：方案有效，最优为 {better}，相差 {behind}"
            ),
            (false, true) => tr!(
                lang,
                "{result}: valid, and no better plan was found{bound}",
                "{result}：方案有效，尚未找到更好的方案{bound}"
            ),
            (false, false) => tr!(
                lang,
                "{result}: valid, {behind} behind the best plan found ({better}){bound}",
                "{result}：方案有效，已找到的最佳为 {better}，相差 {behind}{bound}"
            ),
        }
    }

    fn losses(&self) -> Option<Table> {
        let losses = &self.grade.filter(|grade| !grade.losses.is_empty())?.losses;
        let (words, lang, plan) = (self.words, self.words.lang, self.written.plan());
        let titles = [lang.pick("lost", "损失"), lang.pick("ordered", "原指令"), lang.pick("better", "更好的指令")];
        let mut table = Table::new(
            [(words.time_title(), Align::Right)].into_iter().chain(titles.map(|title| (title, Align::Left))),
        );
        for loss in losses {
            let (from, amount) = (words.short_time(loss.from), words.difference(loss.amount));
            let describe = |placements: &[Placement]| match placements {
                [] => tr!(lang, "nothing", "无"),
                _ if loss.from == loss.to => words.placements(placements),
                _ => {
                    let ticks = placements.chunk_by(|one, next| one.tick == next.tick);
                    let mut timed =
                        ticks.map(|same| format!("{} @{}", words.placements(same), words.short_time(same[0].tick)));
                    let shown = timed.by_ref().take(MOST_TICKS_OF_A_LOSS).collect::<Vec<_>>().join("; ");
                    if timed.next().is_some() { shown + "; …" } else { shown }
                }
            };
            let ordered: Vec<_> =
                plan.placements().iter().copied().filter(|one| (loss.from..=loss.to).contains(&one.tick)).collect();
            table.row([
                if loss.from == loss.to { from } else { format!("{from}-{}", words.short_time(loss.to)) },
                if loss.exact { amount } else { tr!(lang, "at least {amount}", "至少 {amount}") },
                describe(&ordered),
                describe(&loss.instead),
            ]);
        }
        Some(table)
    }
}

/// A sentence for each part of the text that was passed over. The page shows them; the command line warns of them.
pub(super) fn doubts(words: Words<'_>, written: &WrittenPlan) -> Vec<String> {
    written.doubts().iter().map(|doubt| passed_over(words, doubt) + words.lang.pick(".", "。")).collect()
}

/// Sentences on all in which the plan goes beyond the letter of its text.
pub(super) fn how_it_was_read(words: Words<'_>, written: &WrittenPlan) -> Vec<String> {
    let lang = words.lang;
    let mut sentences = Vec::new();
    if written.was_scheduled() {
        sentences.push(tr!(
            lang,
            "Orders without a time were placed as early as they can be.",
            "未写时间的指令已尽早安排。"
        ));
    }
    let implied = lang.list(written.implied().map(|(order, count)| words.counted(order, count)));
    if !implied.is_empty() {
        sentences.push(tr!(
            lang,
            "Added, since the list implies them: {implied}.",
            "已补上列表中省略的指令：{implied}。"
        ));
    }
    let late = lang.list(written.late().map(|(asked, Placement { tick, order, .. })| {
        let (order, asked, placed) = (words.order(order), words.short_time(asked), words.short_time(tick));
        tr!(lang, "{order} at {placed} (not {asked})", "{order} {placed}（而非 {asked}）")
    }));
    if !late.is_empty() {
        sentences.push(tr!(lang, "Possible only later than written: {late}.", "以下指令只能晚于所写的时间：{late}。"));
    }
    sentences
}
