//! The luck of each side: in words, and as a table.

use warcouncil_advisor::{Luck, Measure, Tally};

use super::report::columns;
use super::words::Words;
use crate::{Lang, Table, tr};

/// A result is ordinary if at least this share of games goes as far in the same direction.
const ORDINARY: f64 = 0.25;

/// How far a total is from its average.
#[derive(Clone, Copy)]
struct Rarity {
    is_above: bool,
    /// That of a total as far or further in the same direction.
    chance: f64,
}

fn rarity(tally: &Tally) -> Option<Rarity> {
    let is_above = tally.actual as f64 >= tally.expected;
    let chance = if is_above { tally.at_least? } else { tally.at_most? };
    Some(Rarity { is_above, chance })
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
    let Some(Rarity { is_above, chance }) = rarity(net) else {
        return tr!(lang, "too large to work out", "数值过大，无法计算");
    };
    let degree = match chance {
        ORDINARY.. => return tr!(lang, "ordinary", "正常"),
        0.1.. => lang.pick("a little ", "略微"),
        0.01.. => "",
        _ => lang.pick("very ", "非常"),
    };
    let share = one_in(lang, chance);
    if is_above {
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
    let rank = |rarity: Rarity| rarity.chance * if rarity.is_above { 0.999 } else { 1.0 };
    match rated.min_by(|(_, a), (_, b)| rank(*a).total_cmp(&rank(*b))) {
        Some((luck, rarity)) if rarity.chance < ORDINARY => {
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
