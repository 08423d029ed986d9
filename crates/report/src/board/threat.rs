//! Threat and support: the power that enemies and friends can bring on a hex.

use warcouncil_tactics::{
    Assignment, Candidate, Hex, Projection, Rating, Threat, ThreatMap, ThreatOptions, ThreatTrace, Verdict,
};

use super::Report;
use super::report::columns;
use super::words::{Words, power};
use crate::{Lang, Table, tr};

pub fn on_hex(report: &mut Report<'_>, hex: Hex, options: ThreatOptions, found: &Threat, trace: Option<&ThreatTrace>) {
    let words @ Words { lang, .. } = report.words();
    let (threat, support) = (power(found.threat.total), power(found.support.total));
    report.set_title(tr!(
        lang,
        "Hex {hex}: threat {threat}, support {support}",
        "格子 {hex}：威胁 {threat}，支援 {support}"
    ));
    let camps = [
        (tr!(lang, "Threat {threat}", "威胁 {threat}"), &found.threat, trace.map(|trace| &trace.threat)),
        (tr!(lang, "Support {support}", "支援 {support}"), &found.support, trace.map(|trace| &trace.support)),
    ];
    for (heading, projection, candidates) in camps {
        report.heading(heading);
        if projection.counted.is_empty() {
            report.paragraph(tr!(lang, "Nobody is counted.", "没有计入任何单位。"));
        }
        report.table(counted(words, projection));
        if let Some(candidates) = candidates {
            report.table(weighed(words, candidates));
        }
    }
    if trace.is_some() {
        report.paragraph(tr!(
            lang,
            "rating = health x defence x attack x village / 200, shown in units of 100,000",
            "评分 = 健康 x 防御 x 攻击 x 村庄 / 200，以 100,000 为单位显示"
        ));
    }
    report.map();
    report.paragraph(method(lang, options));
}

fn counted(words: Words<'_>, projection: &Projection) -> Table {
    let mut table =
        columns(words.lang, &["unit|单位", "at|位置", "would stand on|将站在", "terrain|地形", ">rating|评分"]);
    for one in &projection.counted {
        table.row([
            words.name(one.unit),
            one.unit.to_string(),
            one.at.to_string(),
            words.terrain(one.at),
            power(one.rating),
        ]);
    }
    table
}

fn weighed(words: Words<'_>, candidates: &[Candidate]) -> Table {
    let lang = words.lang;
    let titles = [
        ">pass|轮",
        "direction|方向",
        "hex|格子",
        "unit|单位",
        ">health|健康",
        ">defence|防御",
        ">attack|攻击",
        ">village|村庄",
        ">rating|评分",
        "result|结果",
    ];
    let mut table = columns(lang, &titles);
    for one in candidates {
        let directions = lang.pick(["N", "NE", "SE", "S", "SW", "NW"], ["北", "东北", "东南", "南", "西南", "西北"]);
        let verdict = match one.verdict {
            Verdict::Counted => lang.pick("counted", "计入"),
            Verdict::Improved => lang.pick("replaces its lower rating", "取代其较低的评分"),
            Verdict::Repeated => lang.pick("wins, but is counted already: hex wasted", "胜出但已计入：此格被浪费"),
            Verdict::Elsewhere => lang.pick("counted on another hex", "已在别的格子计入"),
            Verdict::Outrated => lang.pick("passed over", "未选中"),
            _ => "?",
        };
        let place = [
            one.pass.to_string(),
            format!("{} {}", one.direction as usize, directions[one.direction as usize]),
            one.at.to_string(),
            format!("{} {}", words.short_name(one.unit), one.unit),
        ];
        let factors = [one.health, one.defence, one.attack, one.village].map(|factor| factor.to_string());
        table.row(place.into_iter().chain(factors).chain([power(one.rating), verdict.to_owned()]));
    }
    table
}

pub fn everywhere(report: &mut Report<'_>, options: ThreatOptions, map: &ThreatMap) {
    let words @ Words { lang, scene } = report.words();
    let side = words.side(scene.view().side());
    let known = map.hexes.iter().filter(|entry| scene.terrain(entry.at).is_some());
    report.set_title(match known.rev().max_by_key(|entry| entry.threat).filter(|entry| entry.threat.0 > 0) {
        Some(worst) => {
            let (threat, at) = (power(worst.threat), worst.at);
            tr!(lang, "Threat to {side}: at most {threat}, on {at}", "对{side}的威胁：最高 {threat}，在 {at}")
        }
        None => tr!(lang, "No enemy that is seen threatens {side}", "没有可见的敌人威胁{side}"),
    });
    report.map();
    let own = scene.view().units().filter(|unit| unit.side == scene.view().side());
    let mut entries: Vec<_> = own.filter_map(|unit| map.get(unit.at)).collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.threat));
    let mut table = columns(lang, &["your unit|己方单位", "at|位置", ">hp|生命", ">threat|威胁", ">support|支援"]);
    for entry in entries {
        let at = entry.at;
        table.row([words.name(at), at.to_string(), words.health(at), power(entry.threat), power(entry.support)]);
    }
    report.table(table);
    report.paragraph(method(lang, options));
}

fn method(lang: Lang, options: ThreatOptions) -> String {
    let rating = match options.rating {
        Rating::Classic => lang.pick("classic rating", "经典评分"),
        Rating::Wesnoth => lang.pick("Wesnoth's rating", "韦诺之战的评分"),
        _ => lang.pick("another rating", "其他评分"),
    };
    let assignment = match options.assignment {
        Assignment::Greedy => lang.pick("hexes assigned as the game does", "按游戏的方式分配格子"),
        Assignment::Best => lang.pick("best assignment of hexes", "最优格子分配"),
        _ => lang.pick("another assignment of hexes", "其他格子分配"),
    };
    let moves = match options.as_saved {
        true => lang.pick("enemies with no moves left overlooked", "忽略没有剩余移动力的敌人"),
        false => lang.pick("enemies with their moves restored", "敌人按恢复移动力后计算"),
    };
    tr!(lang, "Method: {rating}; {assignment}; {moves}.", "方法：{rating}；{assignment}；{moves}。")
}
