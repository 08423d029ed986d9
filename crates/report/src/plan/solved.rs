//! The answer to "what should I build?".

use serde::Serialize;
use warcouncil_economy::{Feature, Game, Goal, ItemId, Plan, Tick};
use warcouncil_planner::analysis::{Answer, Obstacle};
use warcouncil_planner::{Distinct, Outcome, Progress, Solution};

use super::digest;
use super::json::{self, Exact, OrderJson, OutcomeJson, PhaseJson};
use super::list::List;
use super::live::{Downloads, SearchResult, SearchStatus, as_text};
use super::obstacle::{self, ObstacleJson};
use super::picture::{self, Picture};
use super::prose::{comments, lines};
use super::tie_break::{self, TieBreakJson};
use super::timeline::Timeline;
use super::words::{Words, as_tick, grouped};
use crate::{Lang, Page, Table, safe, tr};

/// What the provers cannot take, if lowering leaves it in a game.
const DECLINED: [(Feature, &str); 10] = [
    (Feature::Boosts, "boosts"),
    (Feature::Holds, "holds"),
    (Feature::Release, "release"),
    (Feature::Draws, "draws"),
    (Feature::Sum, "sum"),
    (Feature::Tiers, "tiers"),
    (Feature::YieldCap, "yield_cap"),
    (Feature::Instant, "time = 0"),
    (Feature::Lasts, "lasts"),
    (Feature::Speeds, "speeds"),
];

/// A search's result, ready to be shown.
#[derive(Clone, Copy)]
pub struct PlanReport<'a> {
    words: Words<'a>,
    solution: &'a Solution,
    obstacle: Option<&'a Obstacle>,
    opening: Option<Tick>,
    distinct: Option<(ItemId, &'a Distinct)>,
    width: u32,
}

#[derive(Serialize)]
struct PlanJson<'a> {
    #[serde(flatten)]
    outcome: OutcomeJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    then: Option<TieBreakJson>,
    seconds: f64,
    phases: Vec<PhaseJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<ObstacleJson<'a>>,
    #[serde(flatten)]
    distinct: Option<DistinctJson<'a>>,
}

#[derive(Serialize)]
struct DistinctJson<'a> {
    distinct: &'a str,
    plans: Vec<AlternativeJson<'a>>,
    plans_complete: bool,
}

#[derive(Serialize)]
struct AlternativeJson<'a> {
    count: Exact,
    objective: Exact,
    ticks: u32,
    orders: Vec<OrderJson<'a>>,
}

impl<'a> PlanReport<'a> {
    /// The report of a search in `game`.
    pub fn new(game: &'a Game, solution: &'a Solution, lang: Lang) -> Self {
        Self {
            words: Words { game, lang },
            solution,
            obstacle: None,
            opening: None,
            distinct: None,
            width: picture::WIDTH,
        }
    }

    /// Adds why the game is infeasible.
    #[must_use]
    pub fn because(self, obstacle: Option<&'a Obstacle>) -> Self {
        Self { obstacle, ..self }
    }

    /// Says that the orders before `at` were given, so that the claim is about the rest.
    #[must_use]
    pub fn after(self, at: Tick) -> Self {
        Self { opening: Some(at), ..self }
    }

    /// Shows one plan for each final amount of `item`.
    #[must_use]
    pub fn distinct(self, item: ItemId, distinct: &'a Distinct) -> Self {
        Self { distinct: Some((item, distinct)), ..self }
    }

    /// Draws the pictures this many pixels wide.
    #[must_use]
    pub fn width(self, width: u32) -> Self {
        Self { width, ..self }
    }

    /// The answer in one line, such as `24 archers by 120h: optimal`.
    pub fn headline(&self) -> String {
        let Self { words, solution, .. } = *self;
        let lang = words.lang;
        let given =
            self.opening.map(|at| tr!(lang, " with the orders before {} kept", "（保留{}之前的指令）", words.time(at)));
        let given = given.unwrap_or_default();
        let (result, bound, limit) = match &solution.outcome {
            Outcome::Optimal(found) => {
                return tr!(lang, "{}: optimal{given}", "{}：最优{given}", words.result(found.objective));
            }
            Outcome::Infeasible => {
                return tr!(lang, "No plan is possible{given}: infeasible", "无解：不存在可行的方案{given}");
            }
            Outcome::Stopped { best, bound, limit } => {
                (best.as_ref().map(|found| words.result(found.objective)), bound, limit)
            }
        };
        let (bound, limit) = (words.bound(*bound), words.limit(*limit));
        match result {
            Some(result) => tr!(
                lang,
                "{result}: the best found{given} before {limit}{bound}",
                "{result}：目前最佳{given}，{limit}，未经证明{bound}"
            ),
            None => tr!(lang, "No plan was found{given} before {limit}{bound}", "{limit}，尚未找到方案{given}{bound}"),
        }
    }

    /// The sentences under the headline: the phases of the plan, or why there is none.
    pub fn summary(&self) -> Vec<String> {
        let words = self.words;
        let mut lines: Vec<_> =
            self.obstacle.and_then(|obstacle| obstacle::sentence(words, obstacle)).into_iter().collect();
        if let Some((item, distinct)) = self.distinct
            && self.plan().is_some()
        {
            lines.push(count_of_plans(words, item, distinct));
        }
        lines.extend(self.solution.tie_break.and_then(|it| tie_break::sentence(words, it)));
        if let Outcome::Stopped { best, .. } = &self.solution.outcome {
            lines.extend(declined_keys(words));
            if best.is_none() {
                lines.push(tr!(
                    words.lang,
                    "Give the search more time, or an opening of your own to start from.",
                    "可以给搜索更多时间，或提供自己的开局作为起点。"
                ));
            }
        }
        if self.alternatives().is_empty() {
            lines.extend(self.plan().map(|plan| words.outline(plan)));
        }
        lines
    }

    /// The best plan for a spreadsheet: every figure that changes, at each tick that matters.
    pub fn table(&self) -> Option<Table> {
        self.plan().map(|plan| Timeline::new(self.words, plan).table())
    }

    /// The timeline and the charts of the best plan.
    pub fn pictures(&self) -> Vec<Picture> {
        self.plan().map(|plan| picture::of_plan(self.words, plan, self.width)).unwrap_or_default()
    }

    /// Everything, for a terminal.
    pub fn text(&self) -> String {
        let sentences = [self.headline()].into_iter().chain(self.summary());
        if self.plan().is_none() {
            return sentences.map(|sentence| safe::terminal(&sentence).into_owned() + "\n").collect();
        }
        let mut text = lines(sentences);
        for (title, plan) in self.sections() {
            text += "\n";
            text += &lines(title.into_iter().flat_map(|title| [title, self.words.outline(plan)]));
            text += &digest::table(self.words, plan).text();
        }
        text
    }

    /// The headline as a comment, and a short line for each order. `check` reads it back.
    pub fn list(&self) -> String {
        let mut text = comments([self.headline()]);
        if self.plan().is_none() {
            text += &comments(self.summary());
        }
        for (title, plan) in self.sections() {
            text += &(comments(title) + &List::new(self.words, plan).text());
        }
        text
    }

    /// Everything, as one page to share.
    pub fn html(&self) -> String {
        let words = self.words;
        let mut page = Page::new(words.lang, self.headline());
        if let Some(title) = words.title() {
            page.paragraph(title);
        }
        for line in self.summary() {
            page.paragraph(line);
        }
        for (title, plan) in self.sections() {
            if let Some(title) = title {
                page.heading(title);
                page.paragraph(words.outline(plan));
            }
            // The orders are what a reader came for, so only the first picture stands above them.
            let mut pictures = picture::of_plan(words, plan, self.width).into_iter().zip(picture::of_plan(
                words,
                plan,
                picture::NARROW,
            ));
            if let Some((first, narrow)) = pictures.next() {
                first.add_to(&narrow, &mut page);
            }
            page.heading(words.lang.pick("Orders", "指令"));
            let table = digest::table(words, plan).with_last_column_second();
            let list = words.has_fine_time().then(|| List::new(words, plan).table());
            page.table(list.as_ref().unwrap_or(&table));
            for (picture, narrow) in pictures {
                picture.add_to(&narrow, &mut page);
            }
            if list.is_some() {
                page.heading(words.lang.pick("Figures at each order", "每次下令时的数值"));
                page.table(&table);
            }
        }
        if let Some(about) = words.label(words.game.about()) {
            page.paragraph(about);
        }
        page.html()
    }

    /// Everything, as JSON. Serialize it straight to text: a `serde_json::Value` would round its largest numbers.
    pub fn json(&self) -> impl Serialize + use<'a> {
        let (game, outcome) = (self.words.game, &self.solution.outcome);
        let distinct = self.distinct.map(|(item, distinct)| {
            let plans = distinct.plans.iter().map(|(units, found)| AlternativeJson {
                count: Exact(game.amount(item, *units)),
                objective: Exact(game.value(found.objective)),
                ticks: found.plan.ticks().0,
                orders: json::orders(game, found.plan.placements()),
            });
            let plans_complete = distinct.limit.is_none() && !matches!(outcome, Outcome::Stopped { .. });
            DistinctJson { distinct: &game[item].name, plans: plans.collect(), plans_complete }
        });
        PlanJson {
            outcome: OutcomeJson::new(game, outcome, Answer::of(game, outcome)),
            then: self.solution.tie_break.and_then(|tie_break| tie_break::json(game, tie_break)),
            seconds: self.solution.statistics.elapsed.as_micros() as f64 / 1e6,
            phases: self.plan().map(|plan| json::phases(game, plan)).unwrap_or_default(),
            after: self.opening.map(|at| at.0),
            why: self.obstacle.and_then(|obstacle| obstacle::json(game, obstacle)),
            distinct,
        }
    }

    /// Everything, in the pieces that the page shows. `docs/page.md` lists them.
    pub fn live_json(&self) -> impl Serialize + use<> {
        self.live()
    }

    pub(super) fn live(&self) -> SearchResult {
        SearchResult {
            status: match self.solution.outcome {
                Outcome::Optimal(_) => SearchStatus::Optimal,
                Outcome::Infeasible => SearchStatus::Infeasible,
                Outcome::Stopped { .. } => SearchStatus::Stopped,
            },
            headline: self.headline(),
            summary: self.summary(),
            seconds: self.solution.statistics.elapsed.as_secs_f64(),
            pictures: self.pictures(),
            html: self.plan().map(|plan| digest::table(self.words, plan).html()),
            list: self.plan().map(|plan| List::new(self.words, plan).table().html()),
            list_first: self.words.has_fine_time(),
            losses: None,
            files: Downloads {
                json: as_text(&self.json()),
                csv: self.table().as_ref().map(Table::csv),
                txt: self.plan().map(|_| self.list()),
                html: self.width(picture::WIDTH).html(),
            },
        }
    }

    fn plan(&self) -> Option<&'a Plan> {
        self.solution.outcome.best().map(|found| &found.plan)
    }

    /// The distinct plans, each with its title.
    fn alternatives(&self) -> Vec<(Option<String>, &'a Plan)> {
        let Some((item, distinct)) = self.distinct else { return Vec::new() };
        let title = |units| tr!(self.words.lang, "With {}", "最终 {}", self.words.units(item, units));
        distinct.plans.iter().map(|(units, found)| (Some(title(*units)), &found.plan)).collect()
    }

    /// The plans to show.
    fn sections(&self) -> Vec<(Option<String>, &'a Plan)> {
        let alternatives = self.alternatives();
        if alternatives.is_empty() { self.plan().map(|plan| (None, plan)).into_iter().collect() } else { alternatives }
    }
}

/// Names the keys of the game that the provers do not support.
fn declined_keys(words: Words<'_>) -> Option<String> {
    let features = words.game.lowered().game.features();
    let declined = DECLINED.iter().filter(|(feature, _)| features.contains(*feature));
    let keys = words.lang.list(declined.map(|(_, key)| format!("`{key}`")));
    (!keys.is_empty()).then(|| {
        tr!(
            words.lang,
            "The fast provers decline a game with {keys}, so the bound may be loose.",
            "快速证明算法不支持含有 {keys} 的游戏，因此界限可能不够紧。"
        )
    })
}

fn count_of_plans(words: Words<'_>, item: ItemId, distinct: &Distinct) -> String {
    let (lang, name) = (words.lang, words.item(item));
    let amount = |&(units, _): &(i128, _)| words.game.amount(item, units);
    let runs = distinct.plans.chunk_by(|(one, _), (next, _)| words.game[item].scale == 1 && one + 1 == *next);
    let counts = lang.list(runs.map(|run| match run {
        [first, _, .., last] => tr!(lang, "{} to {}", "{} 至 {}", amount(first), amount(last)),
        _ => lang.list(run.iter().map(amount)),
    }));
    match distinct.limit {
        _ if distinct.plans.is_empty() => {
            tr!(
                lang,
                "Plans that differ in {name} need a proved optimum.",
                "须先证明最优值，才能列出{name}数量不同的方案。"
            )
        }
        Some(limit) => tr!(
            lang,
            "Optimal plans end with these counts of {name}: {counts}. There may be more, since {}.",
            "最优方案最终的{name}数量有：{counts}。{}，可能还有其他数量。",
            words.limit(limit)
        ),
        None => tr!(
            lang,
            "Optimal plans end with these counts of {name}, and no other: {counts}.",
            "最优方案最终的{name}数量只有这些：{counts}。"
        ),
    }
}

/// How a search stands: the best value, the bound and the gap between them.
pub fn progress_line(game: &Game, progress: Progress, lang: Lang) -> String {
    let is_timed = matches!(game.goal(), Goal::Reach { .. }) && game.clock().is_some();
    let show = |objective: Option<i128>| match objective {
        Some(tick) if is_timed => Words { game, lang }.short_time(as_tick(tick)),
        Some(objective) => grouped(game.value(objective)),
        None => "?".to_owned(),
    };
    let (best, bound, seconds) = (show(progress.best), show(progress.bound), progress.elapsed.as_secs_f64());
    let gap = progress.best.zip(progress.bound).map_or("?".to_owned(), |(best, bound)| {
        let larger = best.unsigned_abs().max(bound.unsigned_abs()).max(1);
        format!("{:.1}%", 100.0 * best.abs_diff(bound) as f64 / larger as f64)
    });
    let unit = if matches!(game.goal(), Goal::Reach { .. }) && !is_timed { lang.pick(" ticks", " 刻") } else { "" };
    tr!(
        lang,
        "best {best}{unit}, bound {bound}, gap {gap}, {seconds:.1} s",
        "最佳 {best}{unit}，界限 {bound}，差距 {gap}，{seconds:.1} 秒"
    )
}
