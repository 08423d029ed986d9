//! The luck of each side: in words, as a table, and as a chart over the game.

use std::fmt::Write;

use warcouncil_advisor::{Luck, Measure, Tally};

use super::report::columns;
use super::svg_map::FONT;
use super::words::Words;
use crate::{Align, Lang, Table, safe, tr};

/// A result is ordinary unless so few games go as far its way.
const ORDINARY: f64 = 0.25;
/// Told apart by most eyes, on white and on black. Each line also has its side's number.
const COLOURS: [&str; 6] = ["#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b38600", "#56b4e9"];

/// Whether a total is above its average, and the chance of one that far or further that way.
fn rarity(tally: &Tally) -> Option<(bool, f64)> {
    let is_above = tally.actual as f64 >= tally.expected;
    Some((is_above, if is_above { tally.at_least } else { tally.at_most }?))
}

/// `1 in 12`, with two significant figures.
pub fn one_in(lang: Lang, chance: f64) -> String {
    let games = 1.0 / chance;
    if games >= 1e6 {
        return tr!(lang, "less than 1 in a million", "不到百万分之一");
    }
    let unit = 10_f64.powf((games.log10().floor() - 1.0).max(0.0));
    tr!(lang, "1 in {}", "1/{}", (games / unit).round() * unit)
}

/// How rare a net result is, in plain words.
pub fn verdict(lang: Lang, net: &Tally) -> String {
    let Some((is_good, chance)) = rarity(net) else {
        return tr!(lang, "too large to work out", "数值过大，无法计算");
    };
    let degree = match chance {
        ORDINARY.. => return tr!(lang, "ordinary", "正常"),
        0.1.. => lang.pick("a little ", "略微"),
        0.01.. => "",
        _ => lang.pick("very ", "非常"),
    };
    let share = one_in(lang, chance);
    if is_good {
        tr!(lang, "{degree}lucky: {share} games goes this well", "{degree}走运：{share} 的对局会这么好")
    } else {
        tr!(lang, "{degree}unlucky: {share} games goes this badly", "{degree}倒霉：{share} 的对局会这么差")
    }
}

pub fn headline(words: Words<'_>, all: &[Luck]) -> String {
    let lang = words.lang;
    if all.iter().all(|luck| luck.course.is_empty()) {
        return tr!(lang, "There was no fight, and so no luck", "没有发生战斗，谈不上运气");
    }
    let rated = all.iter().filter_map(|luck| Some((luck, rarity(&luck.damage.net)?)));
    // Between two sides the one's luck is the other's misfortune, up to rounding. The lucky one is named.
    let rank = |(_, (is_good, chance)): &(&Luck, (bool, f64))| chance * if *is_good { 0.999 } else { 1.0 };
    match rated.min_by(|a, b| rank(a).total_cmp(&rank(b))) {
        Some((luck, (_, ..ORDINARY))) => {
            let (side, net) = (words.side(luck.side), &luck.damage.net);
            let (surplus, verdict) = (net.actual as f64 - net.expected, verdict(lang, net));
            tr!(
                lang,
                "The dice were worth {surplus:+.0} hit points to {side}, which was {verdict}",
                "骰子给{side}带来 {surplus:+.0} 点生命值的差距，{verdict}"
            )
        }
        Some(_) => tr!(lang, "The dice were ordinary: damage was about as expected", "骰子表现正常：伤害与期望相近"),
        None => tr!(lang, "The luck of this game is too large to work out", "本局数值过大，无法计算运气"),
    }
}

pub fn measures(lang: Lang, luck: &Luck) -> [(&'static str, &Measure); 3] {
    let names = lang.pick(["hits", "damage", "kills"], ["命中", "伤害", "击杀"]);
    [(names[0], &luck.hits), (names[1], &luck.damage), (names[2], &luck.kills)]
}

pub fn table(lang: Lang, all: &[Luck]) -> Table {
    let titles =
        [">side|方", "|", ">dealt|造成", ">expected|期望", ">taken|承受", ">expected|期望", "both together|两者合计"];
    let mut table = columns(lang, &titles);
    for luck in all {
        for (name, Measure { dealt, taken, net, .. }) in measures(lang, luck) {
            let figures = [dealt, taken].map(|tally| [tally.actual.to_string(), format!("{:.1}", tally.expected)]);
            table.row(
                [luck.side.to_string(), name.into()].into_iter().chain(figures.concat()).chain([verdict(lang, net)]),
            );
        }
    }
    table
}

/// The turns that had a fight.
fn turns(all: &[Luck]) -> Vec<u32> {
    let mut turns: Vec<u32> = all.iter().flat_map(|luck| &luck.course).map(|(moment, _)| moment.turn).collect();
    turns.sort_unstable();
    turns.dedup();
    turns
}

fn extreme(all: &[Luck]) -> f64 {
    all.iter().flat_map(|luck| &luck.course).map(|(_, surplus)| surplus.abs()).fold(10.0, f64::max)
}

/// Each side's surplus at the end of each turn with a fight, and the first side's as a bar.
pub fn course_text(lang: Lang, all: &[Luck]) -> String {
    const HALF: usize = 20;
    let sides = all.iter().map(|luck| (tr!(lang, "side {}", "第 {} 方", luck.side), Align::Right));
    let titles =
        [(tr!(lang, "turn", "回合"), Align::Right)].into_iter().chain(sides).chain([(String::new(), Align::Left)]);
    let mut table = Table::new(titles);
    for turn in turns(all) {
        let so_far = |luck: &Luck| luck.course.iter().rfind(|(moment, _)| moment.turn <= turn).map_or(0.0, |it| it.1);
        let first = all.first().map_or(0.0, so_far);
        let bar = "#".repeat((first.abs() / extreme(all) * HALF as f64).round() as usize);
        let bar = if first < 0.0 { format!("{bar:.>HALF$}|") } else { format!("{:.>HALF$}|{bar}", "") };
        table.row(
            [turn.to_string()].into_iter().chain(all.iter().map(|luck| format!("{:+.0}", so_far(luck)))).chain([bar]),
        );
    }
    table.text()
}

pub fn course_title(lang: Lang) -> String {
    tr!(lang, "Damage dealt less damage taken, beyond the expected", "造成伤害减去承受伤害，超出期望的部分")
}

/// The same after each fight, as an `<svg class="luck-chart">`.
pub fn course_svg(lang: Lang, all: &[Luck]) -> String {
    let (left, width, middle, height) = (40.0, 320.0, 92.0, 80.0);
    let mut moments: Vec<_> = all.iter().flat_map(|luck| &luck.course).map(|(moment, _)| *moment).collect();
    moments.sort_unstable();
    moments.dedup();
    let (extreme, step) = (extreme(all), width / moments.len().max(1) as f64);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="luck-chart" viewBox="0 0 380 210" width="570" height="315" role="img" aria-label="{}" {FONT} font-size="11" fill="currentColor">"#,
        safe::html(&course_title(lang))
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
    for (luck, colour) in all.iter().zip(COLOURS.into_iter().cycle()) {
        let (mut path, mut y) = (format!("M{left} {middle}"), middle);
        for (moment, surplus) in &luck.course {
            y = middle - height * surplus / extreme;
            let _ = write!(path, "L{:.1} {y:.1}", left + step * moments.partition_point(|it| it <= moment) as f64);
        }
        let _ = write!(
            svg,
            r#"<path d="{path}H360" fill="none" stroke="{colour}" stroke-width="2" stroke-linejoin="round"/><text x="364" y="{:.1}" fill="{colour}" font-weight="700">{}</text>"#,
            y + 4.0,
            luck.side
        );
    }
    svg + &format!(r#"<text x="200" y="205" text-anchor="middle">{}</text></svg>"#, lang.pick("turn", "回合"))
}
