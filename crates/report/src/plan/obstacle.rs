//! Why a game has no plan.

use serde::Serialize;
use warcouncil_economy::{Amounts, Game, ItemId, Tick};
use warcouncil_planner::analysis::{Demand, Obstacle};

use super::json::Exact;
use super::words::Words;
use crate::tr;

#[derive(Serialize)]
pub(super) struct ObstacleJson<'a> {
    cause: &'static str,
    tick: u32,
    #[serde(flatten)]
    shortfall: Option<ShortfallJson<'a>>,
}

#[derive(Serialize)]
struct ShortfallJson<'a> {
    item: &'a str,
    needed: Exact,
    most: Option<Exact>,
    bound: Exact,
}

pub(super) fn json<'a>(game: &'a Game, obstacle: &Obstacle) -> Option<ObstacleJson<'a>> {
    match *obstacle {
        Obstacle::Shortfall { demand, at, item, needed, found, bound, .. } => {
            let exact = |units| Exact(game.amount(item, units));
            let shortfall = ShortfallJson {
                item: &game[item].name,
                needed: exact(needed),
                most: found.map(exact),
                bound: exact(bound),
            };
            let cause = match demand {
                Demand::Goal => "goal",
                Demand::Deadline => "deadline",
                _ => return None,
            };
            Some(ObstacleJson { cause, tick: at.0, shortfall: Some(shortfall) })
        }
        Obstacle::Ruin { at, .. } => {
            let cause = if losses(game, at).is_empty() { "upkeep" } else { "event" };
            Some(ObstacleJson { cause, tick: at.0, shortfall: None })
        }
        _ => None,
    }
}

pub(super) fn sentence(words: Words<'_>, obstacle: &Obstacle) -> Option<String> {
    let lang = words.lang;
    let &Obstacle::Shortfall { demand, at, item, needed, ref alongside, found, bound, .. } = obstacle else {
        return if let &Obstacle::Ruin { at, .. } = obstacle { Some(ruin(words, at)) } else { None };
    };
    let (time, needed, most) = (words.time_and_tick(at), words.units(item, needed), words.units(item, bound));
    let problem = match demand {
        Demand::Goal => {
            tr!(lang, "The goal of {needed} by {time} cannot be met.", "无法在{time}之前达到目标 {needed}。")
        }
        Demand::Deadline => {
            tr!(lang, "The deadline of {needed} at {time} cannot be met.", "无法满足{time}拥有 {needed} 的期限。")
        }
        _ => return None,
    };
    let mut conditions = Vec::new();
    if words.game.deadlines().iter().any(|deadline| deadline.at < at || demand == Demand::Goal) {
        conditions.push(tr!(lang, " with the earlier deadlines met", "在满足此前期限的前提下，"));
    }
    if !alongside.is_empty() {
        conditions.push(tr!(lang, " while holding {}", "在同时拥有 {} 的前提下，", words.amounts(alongside)));
    }
    let conditions = conditions.concat();
    let reach = match found {
        Some(found) if found < bound => tr!(
            lang,
            " The best plan found has {} by then{conditions}, and none has more than {most}.",
            "{conditions}已找到的最佳方案届时有 {}，任何方案都不会超过 {most}。",
            words.units(item, found)
        ),
        Some(_) => tr!(
            lang,
            " The most that is possible by then{conditions} is {most}.",
            "{conditions}届时最多只能有 {most}。"
        ),
        None => tr!(lang, " No plan has more than {most} by then{conditions}.", "{conditions}届时不会超过 {most}。"),
    };
    Some(problem + &dead_end(words, item).unwrap_or(reach))
}

fn dead_end(words: Words<'_>, item: ItemId) -> Option<String> {
    // A level is an item of its own there, and is named as the item with its number.
    let game = words.game.without_levels().game;
    let (chain, lang) = (game.dead_end(item)?, words.lang);
    let name = |&item: &ItemId| if item.0 < words.game.items().len() { words.item(item) } else { &*game[item].name };
    let needs = chain.iter().skip(1).map(name).collect::<Vec<_>>().join(lang.pick(", which needs ", "，它又需要"));
    let (first, (last, earlier)) = (name(&item), chain.split_last()?);
    Some(if earlier.is_empty() {
        tr!(lang, " Nothing that can be ordered or held brings {first}.", "没有任何东西能给予或产出{first}。")
    } else if earlier.contains(last) {
        tr!(lang, " The rules go in a circle: {first} needs {needs}.", "规则形成了循环：{first}需要{needs}。")
    } else {
        tr!(
            lang,
            " {first} needs {needs}, which nothing that can be ordered or held brings.",
            "{first}需要{needs}，而它没有任何来源。"
        )
    })
}

fn ruin(words: Words<'_>, at: Tick) -> String {
    let (time, losses) = (words.time_and_tick(at), losses(words.game, at));
    if losses.is_empty() {
        return tr!(
            words.lang,
            "No plan lasts until {time}: whatever is ordered, upkeep takes more than is held or free.",
            "任何方案都撑不到{time}：无论怎样下令，维护费都会超过持有量或空闲量。"
        );
    }
    tr!(
        words.lang,
        "No plan gets past the event at {time}, which takes {}: no plan holds enough by then.",
        "任何方案都过不了{time}的事件：它会夺走 {}，而届时不可能持有这么多。",
        words.amounts(&losses)
    )
}

/// What the events at a tick take.
fn losses(game: &Game, at: Tick) -> Amounts {
    let changes = game.events().iter().filter(|event| event.at == at).flat_map(|event| &event.change);
    changes.filter(|&&(_, units)| units < 0).map(|&(item, units)| (item, -units)).collect()
}
