//! The review of a game: its luck, the fights that swung it, and its mistakes.

use warcouncil_advisor::{Fault, Mistake, Swing};
use warcouncil_query::{Explanation, Reviewed, Scene};
use warcouncil_tactics::{Fight, Kill};

use super::course::{self, Course};
use super::overlay::{Arrow, NumberedAttack};
use super::words::{Words, percent};
use super::{Art, Overlay, Report, history, luck};
use crate::{Lang, tr};

pub fn review(report: &mut Report<'_>, reviewed: &Reviewed, stop: Option<&Explanation>) {
    let (words @ Words { lang, .. }, review) = (report.words(), &reviewed.review);
    report.set_title(luck::headline(words, &review.luck));
    for reservation in reservations(lang, reviewed, stop) {
        report.paragraph(reservation);
    }
    if review.luck.iter().any(|luck| !luck.course.is_empty()) {
        report.heading(lang.list(review.luck.iter().map(|luck| words.side(luck.side))));
        report.table(luck::table(lang, &review.luck));
        chart(report, &Course::of_luck(lang, &review.luck));
    }
    if let Some(standings) = Course::of_standings(lang, &review.standings) {
        chart(report, &standings);
    }
    if !review.swings.is_empty() {
        report.heading(tr!(lang, "The fights that swung the game most", "最能左右战局的几次战斗"));
    }
    let swings = reviewed.swings().map(|(swing, scene)| (swing.moment, swing_in_words(lang, swing, scene)));
    report
        .items(swings.flat_map(|(moment, [what, how])| [format!("{moment}  {what}"), format!("    {how}")]).collect());

    report.heading(tr!(lang, "Mistakes, by what the player could see", "失误（只按玩家当时所见判断）"));
    for (mistake, scene) in reviewed.mistakes() {
        let [what, better] = mistake_in_words(lang, mistake, scene);
        let head = format!("{}  {}", mistake.moment, side_and_cost(lang, mistake, scene));
        report.items(vec![head, format!("    {what}"), format!("    {better}")]);
        report.picture(String::new(), better_play(mistake).svg(scene, lang, &Art::default()));
    }
    report.paragraph(if review.mistakes.is_empty() {
        tr!(lang, "None was found.", "未发现失误。")
    } else {
        tr!(
            lang,
            "The chances are exact, and the costs are estimates. Other commands show a moment with --when.",
            "概率是精确值，代价是估计值。其他命令可用 --when 查看某一时刻。"
        )
    });
}

fn chart(report: &mut Report<'_>, course: &Course) {
    let lang = report.words().lang;
    report.heading(course.title.clone());
    report.picture(course::text(lang, course), course::svg(lang, course));
}

/// What the review does not cover.
pub fn reservations(lang: Lang, reviewed: &Reviewed, stop: Option<&Explanation>) -> Vec<String> {
    let (review, mut lines) = (&reviewed.review, Vec::new());
    lines.extend(stop.map(|why| history::stopped(lang, reviewed.last, why)));
    if let count @ 1.. = review.fights_left_out {
        lines.push(tr!(
            lang,
            "Fights that are too large to work out are left out: {count}.",
            "有 {count} 次战斗过大而无法计算，未计入。"
        ));
    }
    if !review.is_complete {
        lines.push(tr!(lang, "The search for mistakes was stopped early.", "对失误的搜索被提前中止。"));
    }
    lines
}

/// What happened, and how rare that was.
pub fn swing_in_words(lang: Lang, swing: &Swing, scene: &Scene) -> [String; 2] {
    let words = Words { scene, lang };
    let names = swing.battle.engagement.hexes().map(|at| words.short_name(at));
    let (side, gain, chance) = (words.side(swing.favoured), swing.gain, percent(swing.chance));
    let rarity = tr!(
        lang,
        "Worth {gain:.0} gold to {side}; the chance of that or better was {chance}.",
        "{side}因此多得约 {gain:.0} 金币；达到或好于这一结果的概率为 {chance}。"
    );
    [history::fight(lang, names, &swing.battle), rarity]
}

pub fn side_and_cost(lang: Lang, mistake: &Mistake, scene: &Scene) -> String {
    let (side, cost) = (Words { scene, lang }.side(mistake.moment.side), mistake.cost);
    tr!(lang, "{side}, about {cost:.0} gold", "{side}，约 {cost:.0} 金币")
}

/// What was done, and what was better.
pub fn mistake_in_words(lang: Lang, mistake: &Mistake, scene: &Scene) -> [String; 2] {
    let (words, subject) = (Words { scene, lang }, mistake.fault.subject());
    let name = words.short_name(subject);
    let (what, better) = match &mistake.fault {
        &Fault::Exposed { unit, at, death, refuge, refuge_death, .. } => {
            let (death, safety) = (percent(death), percent(refuge_death));
            (
                tr!(
                    lang,
                    "{name} was left at {at}, where it could be killed: {death}.",
                    "{name} 停在 {at}，被击杀的概率为 {death}。"
                ),
                tr!(
                    lang,
                    "go from {unit} to {refuge}, where that is {safety}",
                    "从 {unit} 移到 {refuge}，该概率为 {safety}"
                ),
            )
        }
        Fault::MissedKill { better, .. } => (
            tr!(lang, "A kill of {name} at {subject} was passed up.", "错过了击杀 {subject} 的 {name} 的机会。"),
            sequence(words, better),
        ),
        Fault::WorseAttack { played, chance, better, .. } => {
            let (attacker, weapon) = (words.short_name(played.unit), words.weapon(played.unit, Some(played.weapon)));
            let (from, chance) = (played.from, percent(*chance));
            let what = tr!(
                lang,
                "Attacking with {attacker} @{from} and its {weapon} left {chance} to kill {name} at {subject}.",
                "{attacker} @{from} 用 {weapon} 进攻后，击杀 {subject} 的 {name} 的概率只剩 {chance}。"
            );
            (what, sequence(words, better))
        }
        Fault::WorseWeapon { played, better, .. } => {
            let (attacker, played) = (words.short_name(played.attacker.unit), exchange(words, played));
            let what = tr!(
                lang,
                "{attacker} attacked {name} at {subject} with {played}.",
                "{attacker} 攻击 {subject} 的 {name} 时用了 {played}。"
            );
            (what, exchange(words, better))
        }
        _ => Default::default(),
    };
    [what, tr!(lang, "Better: {better}.", "更好的走法：{better}。")]
}

fn sequence(words: Words<'_>, kill: &Kill) -> String {
    let lang = words.lang;
    let attacks = kill.attacks.iter().map(|odds| {
        let attack = &odds.attack;
        let (name, unit, from) = (words.short_name(attack.unit), attack.unit, attack.from);
        let weapon = words.weapon(unit, Some(attack.weapon));
        let first =
            attack.step_aside.map(|step| words.step_aside(step) + lang.pick(", then ", "，然后 ")).unwrap_or_default();
        tr!(lang, "{first}{name} at {unit} from {from} with {weapon}", "{first}{unit} 的 {name} 在 {from} 用 {weapon}")
    });
    let attacks = attacks.collect::<Vec<_>>().join(lang.pick(", then ", "，然后 "));
    tr!(lang, "{} by {attacks}", "{attacks}，击杀概率 {}", percent(kill.chance))
}

/// A weapon, with the damage that it deals and takes on average.
fn exchange(words: Words<'_>, fight: &Fight) -> String {
    let [taken, dealt] = [&fight.attacker, &fight.defender]
        .map(|it| words.unit(it.unit).map_or(0.0, |unit| f64::from(unit.hp) - it.hp.mean()));
    let weapon = words.weapon(fight.attacker.unit, fight.attacker.weapon);
    tr!(
        words.lang,
        "{weapon}, which deals {dealt:.1} and takes {taken:.1}",
        "{weapon}，平均造成 {dealt:.1}、承受 {taken:.1} 点伤害"
    )
}

/// The better play as arrows, on the part of the board that it is about.
pub fn better_play(mistake: &Mistake) -> Overlay {
    let mut overlay = Overlay { cropped: true, ..Overlay::default() };
    match &mistake.fault {
        &Fault::Exposed { unit, at, refuge, .. } => {
            overlay.arrows.push(Arrow { unit, to: refuge, attack: None });
            overlay.marked = Some(at);
        }
        Fault::MissedKill { better, .. } | Fault::WorseAttack { better, .. } => return overlay.with_attacks(better),
        Fault::WorseWeapon { better, .. } => {
            let (attacker, target) = (&better.attacker, better.defender.unit);
            overlay.arrows.push(Arrow {
                unit: attacker.unit,
                to: attacker.at,
                attack: Some(NumberedAttack { number: 1, target }),
            });
        }
        _ => {}
    }
    overlay
}
