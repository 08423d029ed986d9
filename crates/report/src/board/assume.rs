//! Edits of a position in words, and why one cannot be made.

use warcouncil_query::{Change, Edit, EditError};

use super::errors::{setup_in_chinese, tactics_in_chinese};
use super::words::Words;
use crate::tr;

/// One edit. It names no unit, since the scene has them only as they are after all edits.
pub fn edit(words: Words<'_>, edit: &Edit) -> String {
    let lang = words.lang;
    match edit {
        Edit::Remove { unit } => tr!(lang, "the unit at {unit} is dead", "{unit} 的单位已阵亡"),
        Edit::Change { unit, change } => {
            let figures = lang.list(figures(words, change));
            tr!(lang, "the unit at {unit}: {figures}", "{unit} 的单位：{figures}")
        }
        Edit::Add { type_id, side, at, change } => {
            let name = words.local(type_id);
            let unit = tr!(lang, "{name} of side {side} stands at {at}", "{at} 有第 {side} 方的 {name}");
            lang.list([unit].into_iter().chain(figures(words, change)))
        }
        Edit::Recruit { type_id, at } => {
            let name = words.local(type_id);
            tr!(lang, "{name} is recruited at {at}", "在 {at} 征募 {name}")
        }
        Edit::Move(step) => format!("{} -> {}", step.from, step.to),
        Edit::Attack { unit, target, ends: [attacker, defender], .. } => {
            let (attacker, defender) = (attacker.hp, defender.hp);
            tr!(
                lang,
                "{unit} attacks {target}, leaving {attacker} and {defender} hp",
                "{unit} 攻击 {target}，双方剩 {attacker} 和 {defender} 生命"
            )
        }
        _ => tr!(lang, "an edit", "一项假设"),
    }
}

fn figures(words: Words<'_>, change: &Change) -> Vec<String> {
    let lang = words.lang;
    let numbers = [
        change.hp.map(|hp| tr!(lang, "{hp} hp", "生命 {hp}")),
        change.moves.map(|moves| tr!(lang, "moves {moves}", "移动力 {moves}")),
        change.attacks_left.map(|attacks| tr!(lang, "attacks {attacks}", "攻击次数 {attacks}")),
        change.experience.map(|experience| tr!(lang, "{experience} xp", "经验 {experience}")),
    ];
    let statuses = change.statuses.iter().map(|&(status, on)| match words.term(status.name()) {
        name if on => name,
        name => tr!(lang, "not {name}", "未{name}"),
    });
    numbers.into_iter().flatten().chain(statuses).collect()
}

pub fn edit_error_in_chinese(error: &EditError) -> Option<String> {
    Some(match error {
        EditError::UnknownType { name, .. } => format!("没有 `{name}` 这种单位"),
        EditError::NoSuchOutcome { attacker, defender } => {
            format!("这场战斗不可能以进攻方剩 {attacker}、防守方剩 {defender} 生命的这种结果结束")
        }
        EditError::NotRecruitable { name } => format!("当前行动方不能征募 `{name}`"),
        EditError::EnemyMove { side } => format!("那是第 {side} 方的敌方单位"),
        EditError::Setup(cause) => setup_in_chinese(cause)?,
        EditError::Tactics(cause) => tactics_in_chinese(cause)?,
        _ => return None,
    })
}
