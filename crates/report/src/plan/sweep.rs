//! The best result for every variant of a game.

use std::time::Duration;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use warcouncil_economy::{Goal, Number, Rules};
use warcouncil_planner::analysis::{Change, Sweep, Variant, Variation};
use warcouncil_planner::{Outcome, SolveError};

use super::json::{self, Exact, OutcomeJson};
use super::live::{Downloads, SearchResult, SearchStatus, as_text};
use super::picture::{self, Picture};
use super::prose::{WIDTH, lines};
use super::words::{Words, as_tick, grouped};
use crate::{Align, Lang, Page, Table, tr};

/// A sweep, ready to be shown.
#[derive(Clone, Copy)]
pub struct SweepReport<'a> {
    words: Words<'a>,
    sweep: &'a Sweep,
    width: u32,
}

#[derive(Serialize)]
struct SweepJson<'a> {
    paths: Vec<&'a str>,
    rows: Vec<RowJson<'a>>,
    unused: Vec<&'a str>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    values: Values<'a>,
    #[serde(flatten)]
    outcome: OutcomeJson<'a>,
    change: Option<ChangeJson<'a>>,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    adopted: Vec<&'a str>,
    dropped: Vec<&'a str>,
    overtakes: Option<Vec<&'a str>>,
}

/// An object with the value of each path.
struct Values<'a>(&'a [Variation], &'a [Number]);

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        for (variation, &value) in self.0.iter().zip(self.1) {
            map.serialize_entry(&variation.path, &Exact(value))?;
        }
        map.end()
    }
}

impl<'a> SweepReport<'a> {
    /// The report of `sweep`.
    pub fn new(sweep: &'a Sweep, lang: Lang) -> Self {
        Self { words: Words { game: &sweep.game, lang }, sweep, width: picture::WIDTH }
    }

    /// Draws the picture this many pixels wide.
    #[must_use]
    pub fn width(self, width: u32) -> Self {
        Self { width, ..self }
    }

    /// The range of the results, in one line.
    pub fn headline(&self) -> String {
        let (lang, variants) = (self.words.lang, &self.sweep.variants);
        let objectives = variants.iter().filter_map(|variant| variant.answer.objective);
        let (count, name) = (variants.len(), self.objective_title());
        let proved =
            variants.iter().filter(|variant| matches!(variant.outcome, Ok(Outcome::Optimal(_) | Outcome::Infeasible)));
        let (proved, s) = (proved.count(), if count == 1 { "" } else { "s" });
        let show = |objective| self.objective(objective);
        match objectives.clone().min().map(show).zip(objectives.max().map(show)) {
            Some((least, most)) => tr!(
                lang,
                "{count} variant{s}, {proved} proved: {name} from {least} to {most}",
                "{count} 个变体，已证明 {proved} 个：{name}从 {least} 到 {most}"
            ),
            None => tr!(
                lang,
                "{count} variant{s}, {proved} proved: no plan was found",
                "{count} 个变体，已证明 {proved} 个：未找到方案"
            ),
        }
    }

    /// The sentences under the headline: how often the strategy changes, and what is never ordered.
    pub fn summary(&self) -> Vec<String> {
        let Self { words, sweep, .. } = *self;
        let lang = words.lang;
        if sweep.variants.iter().all(|variant| variant.plan().is_none()) {
            return Vec::new();
        }
        let changes = match sweep.variants.iter().filter(|variant| variant.change.is_some()).count() {
            0 if self.has_stopped() => tr!(
                lang,
                "Whether the best strategy changes is not known, since not every variant is proved.",
                "并非所有变体都已证明，因此无法确定最佳策略是否变化。"
            ),
            count if self.has_stopped() => {
                let times = if count == 1 { "once".to_owned() } else { format!("{count} times") };
                tr!(
                    lang,
                    "The best strategy changes at least {times}; the unproved variants may hide more.",
                    "最佳策略至少变化 {count} 次；未经证明的变体中可能还有更多。"
                )
            }
            0 => tr!(lang, "No change of strategy was found.", "未发现策略变化。"),
            1 => tr!(lang, "The best strategy changes once.", "最佳策略变化 1 次。"),
            count => tr!(lang, "The best strategy changes {count} times.", "最佳策略变化 {count} 次。"),
        };
        let unused = match words.orders(&sweep.unused) {
            none if none.is_empty() => tr!(lang, "Every order is used by some plan.", "每种指令都有方案用到。"),
            unused => tr!(lang, "Used by none of the plans found: {unused}.", "所有方案都未用到：{unused}。"),
        };
        vec![changes, unused]
    }

    /// A row for each variant.
    pub fn table(&self) -> Table {
        let Self { words, sweep, .. } = *self;
        let lang = words.lang;
        let unproved = self.has_stopped();
        let figures = self.paths().chain([self.objective_title()]).chain(unproved.then(|| lang.pick("bound", "界限")));
        let texts = [
            lang.pick("status", "状态"),
            lang.pick("orders in all", "指令合计"),
            lang.pick("change of strategy", "策略变化"),
        ];
        let mut table =
            Table::new(figures.map(|title| (title, Align::Right)).chain(texts.map(|title| (title, Align::Left))));
        for variant in &sweep.variants {
            let values = self.paths().zip(&variant.values);
            let mut row: Vec<_> = values.map(|(path, &value)| self.figure(value, Rules::is_time(path))).collect();
            let show = |objective: Option<Number>| objective.map(|it| self.objective(it)).unwrap_or_default();
            row.push(show(variant.answer.objective));
            row.extend(unproved.then(|| show(variant.answer.bound)));
            row.push(lang.pick(status(variant), chinese_status(variant)).to_owned());
            row.push(variant.plan().map(|plan| words.totals(plan)).unwrap_or_default());
            row.push(
                variant.change.as_ref().map(|change| format!("* {}", describe(words, change))).unwrap_or_default(),
            );
            table.row(row);
        }
        table
    }

    /// The results as a chart: a line for one path, a heat map for two.
    pub fn picture(&self) -> Option<Picture> {
        picture::of_sweep(self.words, self.sweep, self.objective_title(), self.width)
    }

    /// Everything, for a terminal.
    pub fn text(&self) -> String {
        lines([self.headline()].into_iter().chain(self.summary())) + "\n" + &self.table().text_within(WIDTH)
    }

    /// A row for each variant, with a column for each order's total. Like JSON, it is the same in every language.
    pub fn csv(&self) -> String {
        let game = &self.sweep.game;
        let titles = self.paths().chain(["objective", "bound", "status", "change"]);
        let titles = titles.chain(game.orders().iter().map(|order| order.name.as_str()));
        let mut table = Table::new(titles.map(|title| (title, Align::Left)));
        for variant in &self.sweep.variants {
            let change = variant.change.as_ref().map(|change| describe(Words { game, lang: Lang::En }, change));
            let mut row: Vec<_> = variant.values.iter().map(Number::to_string).collect();
            row.extend([cell(variant.answer.objective), cell(variant.answer.bound)]);
            row.extend([status(variant).to_owned(), change.unwrap_or_default()]);
            row.extend(game.order_ids().map(|order| cell(variant.plan().map(|plan| plan.total(order).into()))));
            table.row(row);
        }
        table.csv()
    }

    /// Everything, as one page to share.
    pub fn html(&self) -> String {
        let mut page = Page::new(self.words.lang, self.headline());
        if let Some(title) = self.words.title() {
            page.paragraph(title);
        }
        for line in self.summary() {
            page.paragraph(line);
        }
        if let Some((picture, narrow)) = self.picture().zip(self.width(picture::NARROW).picture()) {
            picture.add_to(&narrow, &mut page);
        }
        page.table(&self.table());
        page.html()
    }

    /// Everything, as JSON. Serialize it straight to text: a `serde_json::Value` would round its largest numbers.
    pub fn json(&self) -> impl Serialize + use<'a> {
        let (sweep, game) = (self.sweep, &self.sweep.game);
        let row = |variant: &'a Variant| {
            let outcome = variant.outcome.as_ref().unwrap_or(&Outcome::Infeasible);
            RowJson {
                values: Values(&sweep.variations, &variant.values),
                outcome: OutcomeJson { status: status(variant), ..OutcomeJson::new(game, outcome, variant.answer) },
                change: variant.change.as_ref().map(|change| ChangeJson {
                    adopted: json::names(game, &change.adopted),
                    dropped: json::names(game, &change.dropped),
                    overtakes: change.overtakes.map(|(first, second)| json::names(game, &[first, second])),
                }),
            }
        };
        let rows = sweep.variants.iter().map(row).collect();
        SweepJson { paths: self.paths().collect(), rows, unused: json::names(game, &sweep.unused) }
    }

    /// Everything, in the pieces that the page shows, for a sweep that took `elapsed`. `docs/page.md` lists them.
    pub fn live_json(&self, elapsed: Duration) -> impl Serialize + use<> {
        SearchResult {
            status: if self.has_stopped() { SearchStatus::Stopped } else { SearchStatus::Optimal },
            headline: self.headline(),
            summary: self.summary(),
            seconds: elapsed.as_secs_f64(),
            pictures: self.picture().into_iter().collect(),
            html: Some(self.table().html()),
            list: None,
            list_first: false,
            losses: None,
            files: Downloads {
                json: as_text(&self.json()),
                csv: Some(self.csv()),
                txt: None,
                html: self.width(picture::WIDTH).html(),
            },
        }
    }

    /// Whether a limit ended the search of any variant.
    fn has_stopped(&self) -> bool {
        self.sweep.variants.iter().any(|variant| matches!(variant.outcome, Ok(Outcome::Stopped { .. })))
    }

    fn paths(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.sweep.variations.iter().map(|variation| variation.path.as_str())
    }

    fn objective(&self, objective: Number) -> String {
        self.figure(objective, matches!(self.sweep.game.goal(), Goal::Reach { .. }))
    }

    fn figure(&self, figure: Number, is_time: bool) -> String {
        match figure.whole() {
            Some(tick) if is_time => self.words.short_time(as_tick(tick)),
            _ => grouped(figure),
        }
    }

    fn objective_title(&self) -> &'a str {
        let lang = self.words.lang;
        let weight_varies = self.paths().any(|path| path.contains("maximize"));
        match (self.sweep.game.goal(), self.words.sole_goal()) {
            (Goal::Reach { .. }, _) if self.sweep.game.clock().is_some() => lang.pick("time", "用时"),
            (Goal::Reach { .. }, _) => lang.pick("ticks", "用时（刻）"),
            (_, Some(item)) if !weight_varies => self.words.item(item),
            _ => lang.pick("score", "得分"),
        }
    }
}

fn cell(number: Option<Number>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

fn status(variant: &Variant) -> &'static str {
    match &variant.outcome {
        Ok(outcome) => json::status(outcome),
        Err(error) => error_status(error, Lang::En),
    }
}

fn chinese_status(variant: &Variant) -> &'static str {
    match &variant.outcome {
        Ok(Outcome::Optimal(_)) => "最优",
        Ok(Outcome::Infeasible) => "无解",
        Ok(Outcome::Stopped { best: Some(_), .. }) => "可行",
        Ok(Outcome::Stopped { best: None, .. }) => "未知",
        Err(error) => error_status(error, Lang::Zh),
    }
}

fn error_status(error: &SolveError, lang: Lang) -> &'static str {
    match error {
        SolveError::Unbounded(_) => lang.pick("unbounded", "无上限"),
        SolveError::OutOfRange => lang.pick("out_of_range", "超出范围"),
        SolveError::Opening(_) => lang.pick("infeasible", "无解"),
        _ => lang.pick("unknown", "未知"),
    }
}

fn describe(words: Words<'_>, change: &Change) -> String {
    let lang = words.lang;
    let adopted = (!change.adopted.is_empty()).then(|| tr!(lang, "adopts {}", "改用{}", words.orders(&change.adopted)));
    let dropped = (!change.dropped.is_empty()).then(|| tr!(lang, "drops {}", "放弃{}", words.orders(&change.dropped)));
    let overtakes = change
        .overtakes
        .map(|(first, second)| tr!(lang, "{} before {}", "{}先于{}", words.order(first), words.order(second)));
    [adopted, dropped, overtakes].into_iter().flatten().collect::<Vec<_>>().join(lang.pick("; ", "；"))
}
