//! A unit's hit points after a fight, as bars.

use std::fmt::Write;

use warcouncil_tactics::Distribution;

use super::report::columns;
use super::svg_map::FONT;
use super::words::percent;
use crate::{Lang, safe};

/// With more outcomes than this, neighbouring ones share a bar.
const MOST_BARS: usize = 16;

struct Bar {
    label: String,
    chance: f64,
    /// The chance of this bar's hit points or more.
    at_least: f64,
    dead: bool,
}

/// From the most hit points to none. Death always has a bar of its own.
fn bars(hp: &Distribution) -> Vec<Bar> {
    let (dead, alive) = hp.outcomes().split_at(hp.outcomes().partition_point(|outcome| outcome.0 <= 0));
    let spread = alive.first().zip(alive.last()).map_or(1, |(low, high)| high.0 - low.0 + 1);
    let step = if alive.len() <= MOST_BARS { 1 } else { (spread as usize).div_ceil(MOST_BARS - 1) as i32 };
    let groups = dead.chunks(1).chain(alive.chunk_by(|a, b| (a.0 - 1) / step == (b.0 - 1) / step));
    let bar = |group: &[(i32, f64)]| {
        let (low, high) = (group[0].0, group[group.len() - 1].0);
        let label = if low == high { low.to_string() } else { format!("{low}-{high}") };
        Bar { label, chance: group.iter().map(|outcome| outcome.1).sum(), at_least: hp.at_least(low), dead: high <= 0 }
    };
    groups.rev().map(bar).collect()
}

fn longest(bars: &[Bar]) -> f64 {
    bars.iter().map(|bar| bar.chance).fold(f64::MIN_POSITIVE, f64::max)
}

pub fn text(lang: Lang, hp: &Distribution) -> String {
    let bars = bars(hp);
    let mut table = columns(lang, &[">hp|生命", ">chance|概率", ">at least|不低于", "|"]);
    for bar in &bars {
        let label = if bar.dead { lang.pick("dead", "阵亡") } else { &bar.label };
        let length = (bar.chance / longest(&bars) * 40.0).round() as usize;
        table.row([label.to_owned(), percent(bar.chance), percent(bar.at_least), "#".repeat(length)]);
    }
    table.text()
}

/// The chance of each number of hit points, as an `<svg class="hp-chart">`.
pub fn hp_chart(lang: Lang, hp: &Distribution) -> String {
    const ROW: usize = 20;
    let bars = bars(hp);
    let height = (bars.len() + 1) * ROW + 4;
    let [title, chance, at_least] = lang.pick(["hp", "chance", "at least"], ["生命", "概率", "不低于"]);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="hp-chart" viewBox="0 0 380 {height}" width="380" height="{height}" role="img" aria-label="{title}" {FONT} font-size="12.5" fill="currentColor"><g font-weight="700"><text x="58" y="14" text-anchor="end">{title}</text><text x="66" y="14">{chance}</text><text x="378" y="14" text-anchor="end">{at_least}</text></g>"#
    );
    for (bar, row) in bars.iter().zip(1..) {
        let length = (bar.chance / longest(&bars) * 200.0).max(1.0);
        let (label, fill) =
            if bar.dead { (lang.pick("dead", "阵亡"), "#b32030") } else { (bar.label.as_str(), "#3a84c4") };
        let _ = write!(
            svg,
            r#"<g class="bar" transform="translate(0 {})"><text x="58" y="14" text-anchor="end">{label}</text><rect x="66" y="2" width="{length:.1}" height="15" rx="2" fill="{fill}"/><text x="{:.1}" y="14">{}</text><text x="378" y="14" text-anchor="end" opacity=".65">{}</text></g>"#,
            row * ROW,
            length + 71.0,
            safe::html(&percent(bar.chance)),
            safe::html(&percent(bar.at_least))
        );
    }
    svg + "</svg>"
}
