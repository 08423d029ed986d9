//! The danger that a kill leaves the attackers in.

use warcouncil_query::Price;

use super::Report;
use super::report::columns;
use super::words::{Words, chance_or_range};
use crate::tr;

/// A warning for each leader that the attack exposes.
pub fn alarms(words: Words<'_>, price: &Price) -> Vec<String> {
    let lang = words.lang;
    let alarms = price.exposed_leaders().map(|it| {
        let name = words.name_at(it.unit);
        let [now, killed, not] = [&it.before, &it.if_killed, &it.if_not].map(|kill| chance_or_range(lang, kill));
        tr!(
            lang,
            "This exposes the leader, {name}: {killed} to die after a kill and {not} without, against {now} now.",
            "此方案会暴露首领（{name}）：击杀成功后阵亡概率为 {killed}，失败则为 {not}，目前为 {now}。"
        )
    });
    alarms.collect()
}

pub fn show(report: &mut Report<'_>, price: &Price) {
    let words @ Words { lang, .. } = report.words();
    report.heading(tr!(
        lang,
        "The price: the chance to die in the enemies' coming turn",
        "代价：在敌方下一回合阵亡的概率"
    ));
    let titles = [
        "unit|单位",
        "ends on|停在",
        ">hp by then|届时生命",
        ">if nobody moves|都不行动",
        ">after a kill|击杀成功",
        ">without one|击杀失败",
    ];
    let mut table = columns(lang, &titles);
    for it in &price.units {
        let name = words.short_name(it.unit) + if it.leader { lang.pick(", leader", "，首领") } else { "" };
        let risks = [&it.before, &it.if_killed, &it.if_not].map(|kill| chance_or_range(lang, kill));
        table.row([name, it.if_killed.target.to_string(), it.hp.to_string()].into_iter().chain(risks));
    }
    report.table(table);
}
