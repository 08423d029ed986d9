//! A way of playing, as steps that a player can follow.

use std::collections::{BTreeMap, HashMap};

use warcouncil_tactics::{Aftermath, Hex, Kill, StepResult, Way, WayBranch, WayDeed, WayStep};

use super::Report;
use super::report::columns;
use super::words::{Words, percent};
use crate::{Lang, Table, tr};

/// The steps that a terminal shows unless it is asked for all.
const FEW_STEPS: usize = 8;

/// One step in words.
pub struct Instruction {
    pub action: String,
    pub cases: Vec<Case>,
}

/// Some results of a step, after which play goes on in the same way.
pub struct Case {
    pub result: String,
    pub chance: String,
    pub then: String,
}

pub fn show(report: &mut Report<'_>, kill: &Kill, way: &Way) {
    let words @ Words { lang, .. } = report.words();
    report.paragraph(summary(words, way));
    let (all, few) = (way.steps.len(), table(words, kill, way, FEW_STEPS));
    let rest = percent(way.steps.iter().take(FEW_STEPS).flat_map(leaving).sum());
    let note = (all > FEW_STEPS).then(|| {
        tr!(
            lang,
            "Play goes beyond these steps in {rest} of games; --all shows all {all}.",
            "有 {rest} 的可能会用到其余步骤；--all 显示全部 {all} 步。"
        )
    });
    report.abridged(few, note, table(words, kill, way, all));
}

/// The chance of each branch from a step to one that a terminal leaves out.
fn leaving(step: &WayStep) -> impl Iterator<Item = f64> {
    let beyond = step.branches.iter().filter(|branch| branch.next.is_some_and(|next| next >= FEW_STEPS));
    beyond.map(|branch| step.likelihood * branch.chance)
}

/// A unit that a way may kill or petrify before the target.
struct Screen {
    at: Hex,
    /// The chance that it falls.
    falls: f64,
    /// The chance that it falls and the target is killed.
    kills: f64,
}

/// Leaves out a unit that cannot fall: it is attacked only for experience or drained hit points, or to lose the attacker.
fn falling_screens(way: &Way) -> Vec<Screen> {
    let mut screens = Vec::new();
    for &at in &way.screens {
        let mut screen = Screen { at, falls: 0.0, kills: 0.0 };
        for step in way.steps.iter().filter(|step| matches!(step.deed, WayDeed::Attack { target, .. } if target == at))
        {
            for branch in &step.branches {
                if branch.result.defender.is_some_and(|end| end.hp == 0 || end.petrified) {
                    screen.falls += step.likelihood * branch.chance;
                    screen.kills += step.likelihood * branch.chance * branch.kill;
                }
            }
        }
        if screen.falls > 0.0 {
            screens.push(screen);
        }
    }
    screens
}

/// Why the way beats the fixed sequence, in a sentence or two.
pub fn summary(words: Words<'_>, way: &Way) -> String {
    let (lang, fixed) = (words.lang, percent(way.fixed_chance));
    let Some(screen) = falling_screens(way).into_iter().next() else {
        return tr!(
            lang,
            "This takes help, or a look at each result before the next attack. A fixed sequence gives {fixed}.",
            "这需要友军配合，或看过每次结果再决定下一步。固定的攻击顺序为 {fixed}。"
        );
    };
    let (name, falls, then) = (words.name_at(screen.at), percent(screen.falls), percent(screen.kills / screen.falls));
    tr!(
        lang,
        "If {name} dies ({falls}), then the kill has {then}. A fixed sequence on the target alone gives {fixed}.",
        "若 {name}阵亡（{falls}），击杀概率为 {then}。只攻击目标的固定顺序为 {fixed}。"
    )
}

/// The screens that a way goes through, as a condition.
pub fn screens(words: Words<'_>, way: &Way) -> Option<String> {
    let (lang, screens) = (words.lang, falling_screens(way));
    let (first, more) = (screens.first()?.at, screens.len() - 1);
    let name = words.short_name(first);
    let condition = match more {
        0 => tr!(lang, "if {name} at {first} dies", "若 {first} 的 {name} 阵亡"),
        _ => tr!(lang, "if {name} at {first} dies, or {more} more", "若 {first} 的 {name}（或另外 {more} 个）阵亡"),
    };
    // The target is not safe while the screens live, if a fixed sequence can kill it.
    Some(if way.fixed_chance > 0.0 {
        tr!(lang, "likelier {condition}", "{condition}则更易得手")
    } else {
        condition
    })
}

fn table(words: Words<'_>, kill: &Kill, way: &Way, most: usize) -> Table {
    let mut table = columns(words.lang, &[">#|#", "do|行动", "if|如果", ">chance|概率", "then|然后"]);
    for (step, number) in way.steps.iter().take(most).zip(1..) {
        let Instruction { action, cases } = instruction(words, kill.target, step);
        let mut first = [format!("{number}"), action];
        for Case { result, chance, then } in cases {
            table.row(std::mem::take(&mut first).into_iter().chain([result, chance, then]));
        }
    }
    table
}

pub fn instruction(words: Words<'_>, target: Hex, step: &WayStep) -> Instruction {
    let lang = words.lang;
    let mut parts: Vec<String> = Vec::new();
    for it in &step.moves {
        parts.push(format!("{} {} -> {}", words.short_name(it.unit), it.step.from, it.step.to));
    }
    match &step.deed {
        WayDeed::Attack { unit, from, target, weapon, .. } => {
            let (foe, weapon) = (words.short_name(*target), words.weapon(*unit, Some(*weapon)));
            let attacker = match step.moves.last() {
                Some(last) if last.unit == *unit => parts.pop().unwrap_or_default(),
                Some(_) | None => format!("{} {from}", words.short_name(*unit)),
            };
            parts.push(tr!(
                lang,
                "{attacker} attacks {foe} {target} with {weapon}",
                "{attacker} 用 {weapon} 攻击 {foe} {target}"
            ));
        }
        WayDeed::Advance { at, type_id, .. } => {
            let form = words.local(type_id);
            parts.push(tr!(lang, "the unit at {at} advances to {form}", "{at} 的单位升级为 {form}"));
        }
        WayDeed::Watch { at, .. } => parts.push(tr!(lang, "the unit at {at} advances", "{at} 的单位升级")),
        WayDeed::EndTurn => {
            parts.push(tr!(lang, "end the turn, and let the next side go on", "结束回合，由下一方继续"))
        }
        WayDeed::Nothing => {}
        _ => {}
    }
    Instruction { action: parts.join(lang.pick("; ", "；")), cases: cases(words, target, step) }
}

/// Words one fact about a result, besides the defender's hit points, if it applies to that result.
type Sign = fn(Lang, &StepResult) -> Option<String>;

/// [`cases`] tries to do without the last first.
const SIGNS: [Sign; 5] = [attacker_health, defender_poisoned, defender_slowed, defender_petrified, attacker_survival];

fn survivor(result: &StepResult) -> Option<Aftermath> {
    result.defender.filter(|end| end.hp > 0)
}

fn attacker_health(lang: Lang, result: &StepResult) -> Option<String> {
    let end = result.attacker.filter(|end| end.hp > 0 && !end.petrified)?;
    let mut text = tr!(lang, "the attacker has {}", "进攻方剩 {}", end.hp);
    if end.slowed {
        text += lang.pick(", slowed", "，减速");
    }
    if end.poisoned {
        text += lang.pick(", poisoned", "，中毒");
    }
    Some(text)
}

fn defender_poisoned(lang: Lang, result: &StepResult) -> Option<String> {
    let end = survivor(result)?;
    Some(if end.poisoned { tr!(lang, "poisoned", "中毒") } else { tr!(lang, "not poisoned", "未中毒") })
}

fn defender_slowed(lang: Lang, result: &StepResult) -> Option<String> {
    let end = survivor(result)?;
    Some(if end.slowed { tr!(lang, "slowed", "减速") } else { tr!(lang, "not slowed", "未减速") })
}

fn defender_petrified(lang: Lang, result: &StepResult) -> Option<String> {
    result.defender?.petrified.then(|| tr!(lang, "petrified", "石化"))
}

fn attacker_survival(lang: Lang, result: &StepResult) -> Option<String> {
    survivor(result)?;
    Some(match result.attacker {
        Some(end) if end.hp == 0 => tr!(lang, "the attacker dies", "进攻方阵亡"),
        Some(end) if end.petrified => tr!(lang, "the attacker is petrified", "进攻方被石化"),
        Some(_) | None => tr!(lang, "the attacker lives", "进攻方存活"),
    })
}

/// The results of a step, told apart by no more than it takes to know how to go on.
fn cases(words: Words<'_>, target: Hex, step: &WayStep) -> Vec<Case> {
    let lang = words.lang;
    let hp = |branch: &WayBranch| branch.result.defender.map(|end| end.hp);
    let told = |signs: &[Sign], branch: &WayBranch| -> Vec<String> {
        signs.iter().filter_map(|sign| sign(lang, &branch.result)).collect()
    };
    let suffices = |signs: &[Sign]| {
        let mut nexts = HashMap::new();
        step.branches
            .iter()
            .all(|it| *nexts.entry((hp(it), it.result.advancement, told(signs, it))).or_insert(it.next) == it.next)
    };
    let mut signs = SIGNS.to_vec();
    for index in (0..SIGNS.len()).rev() {
        let mut fewer = signs.clone();
        fewer.remove(index);
        if suffices(&fewer) {
            signs = fewer;
        }
    }
    let mut alike: BTreeMap<Vec<String>, Vec<&WayBranch>> = BTreeMap::new();
    for branch in &step.branches {
        alike.entry(told(&signs, branch)).or_default().push(branch);
    }
    let mut cases = Vec::new();
    for (signs, branches) in &alike {
        for run in
            branches.chunk_by(|a, b| a.next == b.next && (hp(a) == Some(0)) == (hp(b) == Some(0)) && hp(a).is_some())
        {
            let is_won =
                hp(run[0]) == Some(0) && matches!(step.deed, WayDeed::Attack { target: at, .. } if at == target);
            let then = match run[0].next {
                Some(next) => tr!(lang, "step {}", "第 {} 步", next + 1),
                None if is_won => tr!(lang, "done", "成功"),
                None => tr!(lang, "give up", "放弃"),
            };
            let result = [seen(words, step, run)].into_iter().chain(signs.iter().cloned());
            let chance = percent(run.iter().map(|branch| branch.chance).sum());
            cases.push(Case { result: lang.list(result), chance, then });
        }
    }
    cases
}

/// What has become of the defender in some results, which are in the order of its hit points.
fn seen(words: Words<'_>, step: &WayStep, run: &[&WayBranch]) -> String {
    let (lang, first, last) = (words.lang, run[0].result, run[run.len() - 1].result);
    if let (WayDeed::Watch { type_ids, .. }, Some(choice)) = (&step.deed, first.advancement) {
        return words.local(&type_ids[choice]);
    }
    match first.defender.zip(last.defender).map(|(first, last)| (first.hp, last.hp)) {
        None => String::new(),
        Some((0, _)) => tr!(lang, "it dies", "对方阵亡"),
        Some((low, high)) if low == high => tr!(lang, "it has {low} hp", "对方剩 {low}"),
        Some((low, high)) => tr!(lang, "it has {low} to {high} hp", "对方剩 {low} 至 {high}"),
    }
}
