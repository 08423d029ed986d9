//! The advice for a turn: its steps with their reasons, what it wins, and what it risks.

use warcouncil_advisor::{Advice, AdvisedAttack, AdvisedStep, Reason, Risk, Setback, SetbackCause};
use warcouncil_tactics::{Hex, Kill, Move};

use super::Report;
use super::kill::{fog_note, note_unproved};
use super::overlay::{Arrow, NumberedAttack};
use super::report::columns;
use super::words::{Strikes, Words, chance_or_range, gap_before, percent};
use crate::{Lang, tr};

/// How many of the units in danger the summary names.
const MOST_NAMED: usize = 5;

pub fn turn(report: &mut Report<'_>, advice: &Advice) {
    let words @ Words { lang, scene } = report.words();
    let (side, count) = (words.side(scene.view().side()), advice.steps.len());
    report.set_title(match count {
        0 => tr!(lang, "Advice for {side}: end the turn", "给{side}的建议：结束回合"),
        1 => tr!(lang, "Advice for {side}: 1 step", "给{side}的建议：共 1 步"),
        _ => tr!(lang, "Advice for {side}: {count} steps", "给{side}的建议：共 {count} 步"),
    });
    let mut table = columns(lang, &[">step|步", "do|行动", "why|理由"]);
    for (step, number) in advice.steps.iter().zip(1_u32..) {
        table.row([number.to_string(), deed(words, step), why(words, advice, step)]);
    }
    report.table(table);
    for line in summary(words, advice) {
        report.paragraph(line);
    }
    report.map();
    note_unproved(report, &advice.risks.iter().map(|risk| risk.kill.clone()).collect::<Vec<Kill>>());
    report.paragraph(caveats(words, advice));
}

/// An attack has its step's number.
pub fn arrow(step: &AdvisedStep, number: usize) -> Arrow {
    let attack = step.attack.as_ref().map(|it| NumberedAttack { number, target: it.target });
    Arrow { unit: step.walk.from, to: step.walk.to, attack }
}

pub fn deed(words: Words<'_>, step: &AdvisedStep) -> String {
    let (lang, Move { from, to }) = (words.lang, step.walk);
    let Some(unit) = step.unit else {
        let name = words.local(&step.type_id);
        let gap = gap_before(&name);
        return tr!(lang, "recruit {name} at {to}", "在 {to} 征募{gap}{name}");
    };
    let name = words.short_name(unit);
    let walk = if from == to { format!("{name} {to}") } else { format!("{name} {from} -> {to}") };
    let Some(AdvisedAttack { target, .. }) = step.attack else { return walk };
    let victim = named(lang, &words.short_name(target), target);
    tr!(lang, "{walk} attacks {victim}", "{walk}，攻击 {victim}")
}

fn named(lang: Lang, name: &str, at: Hex) -> String {
    let gap = gap_before(name);
    tr!(lang, "{name} at {at}", "{at} 的{gap}{name}")
}

/// The name of the unit that the turn leaves on a hex.
fn name_at_end(words: Words<'_>, advice: &Advice, at: Hex) -> String {
    let name = match advice.steps.iter().rfind(|step| step.walk.to == at) {
        Some(AdvisedStep { unit: None, type_id, .. }) => words.local(type_id),
        step => words.short_name(step.and_then(|step| step.unit).unwrap_or(at)),
    };
    named(words.lang, &name, at)
}

pub fn why(words: Words<'_>, advice: &Advice, step: &AdvisedStep) -> String {
    let lang = words.lang;
    let mut parts = step.attack.as_ref().map(|attack| figures(words, step, attack)).unwrap_or_default();
    parts.extend(step.price.map(|price| tr!(lang, "costs {price} gold", "花费 {price} 金币")));
    parts.extend(step.reasons.iter().filter_map(|&it| reason(words, advice, it)));
    if let Some(kill) = advice.risk_at(step.walk.to).filter(|kill| kill.bound > 0.0) {
        let chance = chance_or_range(lang, kill);
        parts.push(if step.attack.is_some() {
            tr!(lang, "{chance} to die there afterwards", "之后在此阵亡的概率为 {chance}")
        } else {
            tr!(lang, "{chance} to die there", "在此阵亡的概率为 {chance}")
        });
    }
    parts.join(lang.pick("; ", "；"))
}

fn figures(words: Words<'_>, step: &AdvisedStep, attack: &AdvisedAttack) -> Vec<String> {
    let (lang, unit) = (words.lang, step.unit.unwrap_or(step.walk.from));
    let AdvisedAttack { weapon, damage, strikes, chance_to_hit: hit, odds, .. } = *attack;
    let weapon = words.weapon_dealing(unit, Some(weapon), Some(Strikes { damage, count: strikes }));
    let mut parts = vec![tr!(lang, "{weapon} at {hit}%", "{weapon}，命中 {hit}%")];
    let Some(odds) = odds else {
        parts.push(tr!(lang, "its odds are too large to work out", "数值过大，无法计算概率"));
        return parts;
    };
    let (kill, risk, left) = (percent(odds.kill), percent(odds.risk), odds.target_hp);
    parts.push(if odds.kill > 0.0 {
        tr!(lang, "{kill} to have killed by now", "累计击杀概率 {kill}")
    } else {
        tr!(lang, "leaves it {left:.0} hp on average", "目标平均剩 {left:.0} 生命")
    });
    parts.push(tr!(lang, "{risk} to die in the fight", "战斗中阵亡的概率为 {risk}"));
    parts
}

fn reason(words: Words<'_>, advice: &Advice, reason: Reason) -> Option<String> {
    let lang = words.lang;
    let counted = |enemies: usize| if enemies == 1 { "1 enemy".to_owned() } else { format!("{enemies} enemies") };
    Some(match reason {
        Reason::Village { owner } => match owner {
            None => tr!(lang, "takes a village", "占领村庄"),
            Some(side) => tr!(lang, "takes a village from side {side}", "夺取第 {side} 方的村庄"),
        },
        Reason::Heals { hp } => tr!(lang, "heals {hp} hp", "回复 {hp} 生命"),
        Reason::Cured => tr!(lang, "is cured of poison", "解毒"),
        Reason::Keep => tr!(lang, "goes to the keep", "进入主楼"),
        Reason::Screens { friend, enemies } => {
            let friend = name_at_end(words, advice, friend);
            let english = format!("screens {friend} from {}", counted(enemies));
            lang.pick(english, format!("掩护 {friend}，挡住 {enemies} 个敌人"))
        }
        Reason::Flanks { target } => {
            let victim = named(lang, &words.short_name(target), target);
            tr!(lang, "flanks {victim}", "夹击 {victim}")
        }
        Reason::MakesRoom => tr!(lang, "makes room", "让出位置"),
        Reason::Retreats { enemies } => lang.pick(
            format!("falls back, with {} fewer in reach of it", counted(enemies)),
            format!("后撤，能攻击它的敌人减少 {enemies} 个"),
        ),
        Reason::NearsVillage { village } => tr!(lang, "nears the village at {village}", "靠近 {village} 的村庄"),
        Reason::Advances { distance: 1 } => tr!(lang, "advances, next to an enemy", "前进，与敌人相邻"),
        Reason::Advances { distance } => {
            tr!(lang, "advances to {distance} hexes from the enemy", "前进，距敌人 {distance} 格")
        }
        Reason::Stands { defence } => {
            tr!(lang, "takes up a place with {defence}% defence", "移到防御 {defence}% 的位置")
        }
        _ => return None,
    })
}

/// What is won, what is risked, and each setback.
pub fn summary(words: Words<'_>, advice: &Advice) -> Vec<String> {
    let setbacks = advice.setbacks.iter().map(|it| setback(words, advice, it));
    [won(words, advice), risked(words, advice)].into_iter().chain(setbacks).collect()
}

fn won(words: Words<'_>, advice: &Advice) -> String {
    let (lang, mut parts) = (words.lang, Vec::new());
    for attack in advice.last_attacks() {
        let mut victim = named(lang, &words.short_name(attack.target), attack.target);
        if words.unit(attack.target).is_some_and(|unit| unit.leader) {
            victim = tr!(lang, "their leader, {victim}", "敌方首领，{victim}");
        }
        parts.push(match attack.odds.filter(|odds| odds.kill > 0.0).map(|odds| percent(odds.kill)) {
            Some(chance) => tr!(lang, "{chance} to kill {victim}", "击杀 {victim}（{chance}）"),
            None => tr!(lang, "an attack on {victim}", "攻击 {victim}"),
        });
    }
    let (villages, spent) = (advice.villages(), advice.spent());
    let recruits = advice.steps.iter().filter(|step| step.price.is_some()).count();
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    if villages > 0 {
        parts.push(lang.pick(format!("{villages} village{}", plural(villages)), format!("{villages} 个村庄")));
    }
    if recruits > 0 {
        let english = format!("{recruits} recruit{} for {spent} gold", plural(recruits));
        parts.push(lang.pick(english, format!("{recruits} 个新单位，花费 {spent} 金币")));
    }
    if parts.is_empty() {
        return tr!(lang, "Wins: no kill, village or recruit.", "收获：没有击杀、村庄或新单位。");
    }
    tr!(lang, "Wins: {}.", "收获：{}。", parts.join(lang.pick("; ", "；")))
}

fn risked(words: Words<'_>, advice: &Advice) -> String {
    let lang = words.lang;
    let deaths: f64 = advice.steps.iter().filter_map(|step| step.attack.as_ref()?.odds).map(|odds| odds.risk).sum();
    let own_turn = match deaths {
        ..=0.0 => String::new(),
        ..0.005 => tr!(lang, "on average under 0.01 units die in the attacks. ", "进攻中平均阵亡不到 0.01 个单位。"),
        _ => tr!(lang, "on average {deaths:.2} units die in the attacks. ", "进攻中平均阵亡 {deaths:.2} 个单位。"),
    };
    let then = if own_turn.is_empty() { "in" } else { "In" };
    let then = if advice.last_attacks().next().is_some() {
        let english = format!("{then} the enemies' turn, if only certain deaths have happened and wounds are average");
        lang.pick(english, "若只有必然的阵亡发生且伤势为平均值，在敌方回合".to_owned())
    } else {
        lang.pick(format!("{then} the enemies' turn"), "在敌方回合".to_owned())
    };
    match exposed(words, advice, &advice.risks) {
        Some(names) => {
            tr!(
                lang,
                "Risks: {own_turn}{then}, these can die: {names}.",
                "风险：{own_turn}{then}可能阵亡的有：{names}。"
            )
        }
        None => tr!(
            lang,
            "Risks: {own_turn}{then}, no enemy that is seen can kill a unit.",
            "风险：{own_turn}{then}，可见的敌人无法击杀己方单位。"
        ),
    }
}

fn setback(words: Words<'_>, advice: &Advice, setback: &Setback) -> String {
    let (lang, name, chance) = (words.lang, name_at_end(words, advice, setback.at), percent(setback.chance));
    let event = match &setback.cause {
        SetbackCause::AttackerDies => {
            tr!(lang, "if {name} dies in its attack ({chance}),", "若 {name} 在进攻中阵亡（{chance}），")
        }
        SetbackCause::TargetDies => tr!(
            lang,
            "if {name} is killed ({chance}), its hex is free, and",
            "若 {name} 被击杀（{chance}），该格将空出，"
        ),
        SetbackCause::TargetAdvances(type_id) => {
            let form = words.local(type_id);
            tr!(lang, "if {name} advances to {form} ({chance}),", "若 {name} 升级为 {form}（{chance}），")
        }
        _ => tr!(lang, "if the fight of {name} goes badly ({chance}),", "若 {name} 的战斗不利（{chance}），"),
    };
    let names = exposed(words, advice, &setback.risks).unwrap_or_default();
    tr!(lang, "But {event} these are in more danger: {names}.", "但{event}以下单位将更危险：{names}。")
}

/// The units that can be killed, with their chances.
fn exposed(words: Words<'_>, advice: &Advice, risks: &[Risk]) -> Option<String> {
    let lang = words.lang;
    // By the bound, so that no unit is called safe only because the search ran out of time on it.
    let exposed: Vec<&Risk> = risks.iter().filter(|risk| risk.kill.bound > 0.0).collect();
    let word = |risk: &&Risk| {
        let (name, chance) = (name_at_end(words, advice, risk.kill.target), chance_or_range(lang, &risk.kill));
        if risk.leader {
            tr!(lang, "the leader, {name} ({chance})", "首领，{name}（{chance}）")
        } else {
            tr!(lang, "{name} ({chance})", "{name}（{chance}）")
        }
    };
    let mut names: Vec<String> = exposed.iter().take(MOST_NAMED).map(word).collect();
    if let Some(bound) = exposed.iter().skip(MOST_NAMED).map(|risk| risk.kill.bound).reduce(f64::max) {
        let (more, bound) = (exposed.len() - MOST_NAMED, percent(bound));
        names.push(tr!(lang, "{more} more (at most {bound})", "另有 {more} 个（至多 {bound}）"));
    }
    (!names.is_empty()).then(|| names.join(lang.pick("; ", "；")))
}

/// What the figures suppose, and that the plan is no proof.
pub fn caveats(words: Words<'_>, advice: &Advice) -> String {
    let lang = words.lang;
    let mut sentences = vec![tr!(
        lang,
        "This is advice, not a proof. Each chance to die in the enemies' turn has them all play their best against that unit.",
        "这是建议，不是证明。敌方回合的每个阵亡概率，都假定敌人以最佳打法集中攻击该单位。"
    )];
    if advice.last_attacks().next().is_some() {
        sentences.push(tr!(
            lang,
            "It supposes that the fighters are left with their average hit points, and looks at one uncertain death or new level at a time. So ask again after each fight.",
            "这些概率还假定交战双方剩下平均生命值，且每次只考虑一个不确定的阵亡或升级。因此每次战斗后请重新询问。"
        ));
    }
    sentences.extend(fog_note(words));
    sentences.join(lang.pick(" ", ""))
}
