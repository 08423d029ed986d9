//! Line charts.

use super::Picture;
use super::axis::{self, Axis};
use super::canvas::{Anchor, Area, COLOURS, Canvas, fitted, width_of};
use crate::{Lang, tr};

/// Each colour has its own dashes, so that the lines differ in grey too.
const DASHES: [&str; 6] = ["none", "7 3", "2 3", "10 3 2 3", "4 4", "14 4"];
const MARK_STYLE: &str = r#"stroke="currentColor" stroke-dasharray="3 4""#;
const LEFT: f64 = 68.0;
const MARGIN: f64 = 28.0;
const LEGEND_ROW: f64 = 20.0;

pub(super) struct LineChart {
    pub title: String,
    pub x: Axis,
    /// `None` to have one chosen for the values.
    pub y: Option<Axis>,
    pub series: Vec<Series>,
    /// Where the strategy changes.
    pub marks: Vec<f64>,
    /// Whether a value holds until the next point.
    pub steps: bool,
}

pub(super) struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

pub(super) struct Point {
    pub x: f64,
    /// Without it, the line has a gap.
    pub y: Option<f64>,
    pub dot: Option<Dot>,
}

pub(super) struct Dot {
    /// For a value that is not proved.
    pub hollow: bool,
    pub note: String,
}

impl Series {
    pub fn values(&self) -> impl Iterator<Item = f64> + Clone {
        self.points.iter().filter_map(|point| point.y)
    }
}

impl LineChart {
    pub fn draw(mut self, lang: Lang, mut canvas: Canvas) -> Picture {
        let (given, values) = (self.y.take(), self.series.iter().flat_map(Series::values));
        // A sweep is about differences, which a scale from zero would hide.
        let is_sweep = self.series.iter().flat_map(|series| &series.points).any(|point| point.dot.is_some());
        let y = match given {
            Some(y) => y,
            None if is_sweep && !axis::wants_log(values.clone()) => Axis::around(values),
            None => Axis::for_amounts(values),
        };
        let (top, height) = (self.legend(&mut canvas, lang), (canvas.width * 0.3).clamp(130.0, 200.0));
        let area = Area { left: LEFT, top, width: canvas.width - LEFT - MARGIN, height };
        let place = |x: f64, value: f64| (self.x.x(area, x), area.bottom() - y.fraction(value) * area.height);
        self.x.draw_below(&mut canvas, area);
        for (value, label) in &y.marks {
            let (_, height) = place(0.0, *value);
            canvas.rule((area.left, height), (area.right(), height));
            canvas.text((area.left - 8.0, height), Anchor::End, label);
        }
        for x in self.marks.iter().map(|&mark| self.x.x(area, mark)) {
            canvas.line(&[(x, area.top), (x, area.bottom())], MARK_STYLE);
        }
        for (index, series) in self.series.iter().enumerate() {
            // A log scale has no place for zero.
            let is_gap = |point: &Point| point.y.is_none_or(|value| y.logarithmic && value <= 0.0);
            for run in series.points.split(is_gap).filter(|run| run.len() > 1) {
                let points: Vec<_> = run.iter().filter_map(|point| Some(place(point.x, point.y?))).collect();
                canvas.line(&if self.steps { stepped(&points) } else { points }, &style(index));
            }
            let radius = if series.points.len() > 60 { 2.0 } else { 3.5 };
            for point in &series.points {
                let (Some(value), Some(dot)) = (point.y, &point.dot) else { continue };
                let (colour, opacity) = (COLOURS[index % COLOURS.len()], u8::from(!dot.hollow));
                let style = format!(r#"fill="{colour}" fill-opacity="{opacity}" stroke="{colour}" stroke-width="1.5""#);
                canvas.dot(place(point.x, value), radius, &style, &dot.note);
            }
        }
        let title =
            if y.logarithmic { tr!(lang, "{} (log scale)", "{}（对数刻度）", self.title) } else { self.title };
        canvas.finish(title, area.bottom() + axis::DEPTH)
    }

    /// Draws the legend at the top, and returns where the plot may begin.
    fn legend(&self, canvas: &mut Canvas, lang: Lang) -> f64 {
        let series =
            self.series.iter().enumerate().map(|(index, series)| (fitted(&series.name, 200.0), Some(style(index))));
        let changes = (!self.marks.is_empty())
            .then(|| (tr!(lang, "the strategy changes", "策略变化"), Some(MARK_STYLE.to_owned())));
        let mut dots = self.series.iter().flat_map(|series| &series.points).filter(|point| point.y.is_some());
        let hollow = dots.any(|point| point.dot.as_ref().is_some_and(|dot| dot.hollow));
        let hollow = hollow.then(|| (tr!(lang, "○ not proved", "○ 未经证明"), None));
        let (mut x, mut y) = (LEFT, LEGEND_ROW / 2.0);
        for (name, style) in series.chain(changes).chain(hollow) {
            let width = 50.0 + width_of(&name);
            if x + width > canvas.width {
                (x, y) = (LEFT, y + LEGEND_ROW);
            }
            if let Some(style) = style {
                canvas.line(&[(x, y), (x + 26.0, y)], &style);
            }
            canvas.text((x + 32.0, y), Anchor::Start, &name);
            x += width;
        }
        y + LEGEND_ROW
    }
}

fn style(index: usize) -> String {
    let (colour, dashes) = (COLOURS[index % COLOURS.len()], DASHES[index % DASHES.len()]);
    format!(r#"stroke="{colour}" stroke-width="2" stroke-linejoin="round" stroke-dasharray="{dashes}""#)
}

/// A line that stays level until each change.
fn stepped(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let changes = points.windows(2).filter(|pair| pair[0].1 != pair[1].1);
    let corners = changes.flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
    points.first().copied().into_iter().chain(corners).chain(points.last().copied()).collect()
}
