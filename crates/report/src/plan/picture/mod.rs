//! The planner's pictures, as SVG. Reports and the live page both show these.

mod axis;
mod canvas;
mod heat;
mod lines;
mod schedule;

use warcouncil_economy::{Goal, Number, Plan, Rules, Tick};
use warcouncil_planner::Outcome;
use warcouncil_planner::analysis::Sweep;

use super::timeline::{Column, Timeline};
use super::words::Words;
use crate::{Page, tr};
use canvas::Canvas;
use lines::{LineChart, Point, Series};

/// How wide pictures are unless a page asks otherwise, and the range within which it may.
pub(super) const WIDTH: u32 = 760;
pub(super) const NARROW: u32 = 350;
const WIDTHS: (u32, u32) = (320, 2000);
/// From this width on, a plan's charts are half as wide, so that two fit side by side.
const TWO_ABREAST: u32 = 800;
/// A chart of a long plan has about this many points besides the ticks that matter.
const SAMPLES: u32 = 200;
/// Past this many, only some of the ticks that matter are drawn: they would be less than a pixel apart.
const MOST_KEY_TICKS: usize = 1_500;
/// On a linear scale, a series this many times smaller than another gets a chart of its own.
const DWARFED: f64 = 12.0;

/// One picture and its title.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Picture {
    /// What it shows, as plain text.
    pub title: String,
    /// An `<svg>` element. Its text takes the colour of the page, and users' names in it are escaped.
    pub svg: String,
}

impl Picture {
    /// Adds it to a report, with the same picture drawn [`NARROW`].
    pub(super) fn add_to(self, narrow: &Self, page: &mut Page) {
        page.heading(self.title);
        page.figure_in_two_widths(&self.svg, &narrow.svg);
    }
}

fn canvas(width: u32) -> Canvas {
    Canvas::new(width.clamp(WIDTHS.0, WIDTHS.1).into())
}

/// What is being built, then stock, income, the goal and the other holdings.
pub(super) fn of_plan(words: Words<'_>, plan: &Plan, width: u32) -> Vec<Picture> {
    let Words { game, lang } = words;
    let end = game.end_of(plan);
    let mut pictures = Vec::from_iter(schedule::draw(words, plan, canvas(width)));
    if end == Tick(0) {
        return pictures;
    }
    let mut ticks = game.key_ticks(plan);
    // The tick after an order shows the fall in stock.
    ticks.extend(plan.placements().iter().map(|placement| Tick(placement.tick.0 + 1)));
    let stride = ticks.len().div_ceil(MOST_KEY_TICKS);
    ticks = ticks.into_iter().step_by(stride).chain([end]).collect();
    ticks.extend((0..end.0).step_by(end.0.div_ceil(SAMPLES).max(1) as usize).map(Tick));
    let timeline = Timeline::at(words, plan, ticks);
    let (Goal::Maximize { weights: goal, .. } | Goal::Reach { amounts: goal }) = game.goal();
    let chart_of = |column: Column| match column {
        Column::Stock(_) => 0,
        Column::Income(_) => 1,
        Column::Holding(item) if goal.iter().any(|&(wanted, _)| wanted == item) => 2,
        Column::Holding(_) => 3,
    };
    let titles = lang.pick(["Stock", "Income", "Goal", "Other holdings"], ["库存", "收入", "目标", "其他持有物"]);
    let mut charts = Vec::new();
    for (index, title) in titles.into_iter().enumerate() {
        let columns = timeline.shown_columns().filter(|&column| chart_of(column) == index);
        let groups = by_size(columns.map(|column| series(words, &timeline, column)).collect());
        let split = groups.len() > 1;
        for series in groups {
            let names = lang.list(series.iter().map(|one| &one.name));
            let title = if split { tr!(lang, "{title}: {names}", "{title}：{names}") } else { title.to_owned() };
            let x = axis::of_time(words, end);
            charts.push(LineChart { title, x, y: None, series, marks: Vec::new(), steps: index > 0 });
        }
    }
    let paired = if width >= TWO_ABREAST { charts.len() / 2 * 2 } else { 0 };
    for (index, chart) in charts.into_iter().enumerate() {
        pictures.push(chart.draw(lang, canvas(if index < paired { width / 2 } else { width })));
    }
    pictures
}

fn series(words: Words<'_>, timeline: &Timeline<'_>, column: Column) -> Series {
    let points = timeline.snapshots.iter().map(|snapshot| Point {
        x: snapshot.tick.0.into(),
        y: Some(column.of(words.game, snapshot).to_f64()),
        dot: None,
    });
    Series { name: words.item(column.item()).to_owned(), points: points.collect() }
}

/// Groups of series that can be read on one scale.
fn by_size(mut series: Vec<Series>) -> Vec<Vec<Series>> {
    let peak = |one: &Series| one.values().map(f64::abs).fold(0.0, f64::max);
    let mut groups = Vec::new();
    while !series.is_empty() {
        let top = series.iter().map(peak).fold(0.0, f64::max);
        let logarithmic = axis::wants_log(series.iter().flat_map(Series::values));
        let fits = |one: &mut Series| logarithmic || peak(one) * DWARFED >= top;
        groups.push(series.extract_if(.., fits).take(canvas::COLOURS.len()).collect());
    }
    groups
}

/// A line for one variation, and a heat map for two.
pub(super) fn of_sweep(words: Words<'_>, sweep: &Sweep, objective: &str, width: u32) -> Option<Picture> {
    let lang = words.lang;
    sweep.variants.iter().find(|variant| variant.answer.objective.is_some())?;
    let paths = lang.list(sweep.variations.iter().map(|variation| &variation.path));
    let title = tr!(lang, "The best result ({objective}) by {paths}", "{paths} 对最佳结果（{objective}）的影响");
    let [variation] = &sweep.variations[..] else { return heat::draw(title, sweep, words, canvas(width)) };
    let points = sweep.variants.iter().map(|variant| Point {
        x: variant.values[0].to_f64(),
        y: variant.answer.objective.map(|objective| objective.to_f64()),
        dot: Some(lines::Dot {
            hollow: !matches!(variant.outcome, Ok(Outcome::Optimal(_))),
            note: heat::note(words, sweep, variant),
        }),
    });
    let changes = sweep.variants.windows(2).filter(|pair| pair[1].change.is_some());
    let around = |values: Vec<Number>, is_time| {
        let axis = axis::Axis::around(values.iter().map(|value| value.to_f64()));
        if is_time { axis.in_game_time(words) } else { axis }
    };
    let chart = LineChart {
        title,
        x: around(variation.values.clone(), Rules::is_time(&variation.path)).titled(&variation.path),
        y: matches!(words.game.goal(), Goal::Reach { .. })
            .then(|| around(sweep.variants.iter().filter_map(|variant| variant.answer.objective).collect(), true)),
        series: vec![Series { name: objective.to_owned(), points: points.collect() }],
        marks: changes.map(|pair| pair[0].values[0].to_f64().midpoint(pair[1].values[0].to_f64())).collect(),
        steps: false,
    };
    Some(chart.draw(lang, canvas(width)))
}
