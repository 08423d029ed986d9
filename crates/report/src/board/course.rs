//! A figure of each side over a game, as a table with bars and as a chart.

use std::fmt::Write;

use warcouncil_advisor::{Luck, Standing};
use warcouncil_tactics::{Moment, SideId};

use super::svg_map::FONT;
use crate::{Align, Lang, Table, safe, tr};

/// Told apart by most eyes, on white and on black. Each line also has its side's number.
const COLOURS: [&str; 6] = ["#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b38600", "#56b4e9"];

pub struct Course {
    pub title: String,
    /// That of its `<svg>`.
    class: &'static str,
    lines: Vec<Line>,
}

struct Line {
    side: SideId,
    points: Vec<(Moment, f64)>,
}

impl Course {
    pub fn of_luck(lang: Lang, all: &[Luck]) -> Self {
        Self {
            title: tr!(
                lang,
                "Damage dealt less damage taken, beyond the expected",
                "造成伤害减去承受伤害，超出期望的部分"
            ),
            class: "luck-chart",
            lines: all.iter().map(|luck| Line { side: luck.side, points: luck.course.clone() }).collect(),
        }
    }

    /// None if it is not known who stood better.
    pub fn of_standings(lang: Lang, all: &[Standing]) -> Option<Self> {
        let line = |standing: &Standing| Line {
            side: standing.side,
            points: standing.course.iter().map(|assets| (assets.moment, assets.lead)).collect(),
        };
        let title = tr!(
            lang,
            "Who stood better: the lead in units, villages and treasury, in gold",
            "哪一方占优：单位、村庄和金库合计的领先值（金币）"
        );
        (!all.is_empty()).then(|| Self { title, class: "standing-chart", lines: all.iter().map(line).collect() })
    }
}

/// The turns that have a point.
fn turns(all: &[Line]) -> Vec<u32> {
    let mut turns: Vec<u32> = all.iter().flat_map(|line| &line.points).map(|(moment, _)| moment.turn).collect();
    turns.sort_unstable();
    turns.dedup();
    turns
}

fn extreme(all: &[Line]) -> f64 {
    all.iter().flat_map(|line| &line.points).map(|(_, surplus)| surplus.abs()).fold(10.0, f64::max)
}

/// Each side's figure at the end of each turn with a point, and the first side's as a bar.
pub fn text(lang: Lang, Course { lines: all, .. }: &Course) -> String {
    const HALF: usize = 20;
    let sides = all.iter().map(|line| (tr!(lang, "side {}", "第 {} 方", line.side), Align::Right));
    let titles =
        [(tr!(lang, "turn", "回合"), Align::Right)].into_iter().chain(sides).chain([(String::new(), Align::Left)]);
    let mut table = Table::new(titles);
    for turn in turns(all) {
        let so_far = |line: &Line| line.points.iter().rfind(|(moment, _)| moment.turn <= turn).map_or(0.0, |it| it.1);
        let first = all.first().map_or(0.0, so_far);
        let bar = "#".repeat((first.abs() / extreme(all) * HALF as f64).round() as usize);
        let bar = if first < 0.0 { format!("{bar:.>HALF$}|") } else { format!("{:.>HALF$}|{bar}", "") };
        let figures = all.iter().map(|line| format!("{:+}", so_far(line).round() as i64));
        table.row([turn.to_string()].into_iter().chain(figures).chain([bar]));
    }
    table.text()
}

/// Every point, as an `<svg>`.
pub fn svg(lang: Lang, Course { title, class, lines: all }: &Course) -> String {
    let (left, width, middle, height) = (40.0, 320.0, 92.0, 80.0);
    let mut moments: Vec<_> = all.iter().flat_map(|line| &line.points).map(|(moment, _)| *moment).collect();
    moments.sort_unstable();
    moments.dedup();
    let (extreme, step) = (extreme(all), width / moments.len().max(1) as f64);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="{class}" viewBox="0 0 380 210" width="570" height="315" role="img" aria-label="{}" {FONT} font-size="11" fill="currentColor">"#,
        safe::html(title)
    );
    for (y, value) in [(middle - height, extreme), (middle, 0.0), (middle + height, -extreme)] {
        let label = if value == 0.0 { "0".into() } else { format!("{value:+.0}") };
        let _ = write!(
            svg,
            r#"<path d="M{left} {y}h{width}" stroke="currentColor" opacity=".25"/><text x="36" y="{}" text-anchor="end">{label}</text>"#,
            y + 4.0
        );
    }
    let mut last_label = f64::MIN;
    for turn in turns(all) {
        let x = left + step * moments.partition_point(|moment| moment.turn < turn) as f64;
        if x - last_label >= 18.0 {
            let _ =
                write!(svg, r#"<path d="M{x:.1} 172v5" stroke="currentColor"/><text x="{x:.1}" y="189">{turn}</text>"#);
            last_label = x;
        }
    }
    for (line, colour) in all.iter().zip(COLOURS.into_iter().cycle()) {
        let (mut path, mut y) = (format!("M{left} {middle}"), middle);
        for (moment, surplus) in &line.points {
            y = middle - height * surplus / extreme;
            let _ = write!(path, "L{:.1} {y:.1}", left + step * moments.partition_point(|it| it <= moment) as f64);
        }
        let _ = write!(
            svg,
            r#"<path d="{path}H360" fill="none" stroke="{colour}" stroke-width="2" stroke-linejoin="round"/><text x="364" y="{:.1}" fill="{colour}" font-weight="700">{}</text>"#,
            y + 4.0,
            line.side
        );
    }
    svg + &format!(r#"<text x="200" y="205" text-anchor="middle">{}</text></svg>"#, lang.pick("turn", "回合"))
}
