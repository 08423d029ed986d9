//! The first rule that a plan breaks, in plain words.

use serde::Serialize;
use warcouncil_economy::{BrokenRule, Game, OrderId, Shortfall, Tick, Violation, WrittenPlan};

use super::json::Exact;
use super::words::{Words, grouped};
use crate::{Diagnostic, Lang, Source, tr};

/// A plan that breaks a rule, ready to be shown.
pub struct InvalidPlan<'a> {
    words: Words<'a>,
    written: &'a WrittenPlan,
    violation: &'a Violation,
    /// When waiting would make the orders of that tick possible.
    possible_at: Option<Tick>,
}

#[derive(Serialize)]
struct InvalidJson<'a> {
    valid: bool,
    objective: Option<Exact>,
    error: ViolationJson<'a>,
}

#[derive(Serialize)]
struct ViolationJson<'a> {
    tick: u32,
    rule: &'static str,
    order: Option<&'a str>,
    item: Option<&'a str>,
    short_by: Option<Exact>,
    possible_at: Option<u32>,
    message: String,
}

impl<'a> InvalidPlan<'a> {
    /// The report of `written`, whose replay gave `violation`.
    pub fn new(game: &'a Game, written: &'a WrittenPlan, violation: &'a Violation, lang: Lang) -> Self {
        let possible_at = waiting_may_help(&violation.rule).then(|| game.earliest_for(written.plan(), violation.tick));
        Self { words: Words { game, lang }, written, violation, possible_at: possible_at.flatten() }
    }

    /// The error, at its line of the plan.
    pub fn diagnostic(&self, source: Source<'_>) -> Diagnostic {
        let Self { words, written, violation: broken, .. } = *self;
        let mut error = violation(words.game, broken, words.lang);
        if let Some(span) = written.span_of(broken.tick, |order| is_to_blame(words.game, &broken.rule, order)) {
            error = error.at(source, span);
        }
        if matches!(broken.rule, BrokenRule::AfterTheEnd(_) | BrokenRule::PastHorizon) && broken.tick >= words.game.by()
        {
            return error.hint(tr!(
                words.lang,
                "the game ends at {}, unless --by says otherwise; a time without a unit counts ticks",
                "游戏在{}结束，可用 --by 更改；不带单位的时间按刻计",
                words.time_and_tick(words.game.by())
            ));
        }
        if !waiting_may_help(&broken.rule) || written.plan().at(broken.tick).is_empty() {
            return error;
        }
        let orders = words.placements(written.plan().at(broken.tick));
        error.hint(match (self.possible_at.map(|tick| words.time_and_tick(tick)), &broken.rule) {
            (Some(time), BrokenRule::Cost(_)) => {
                tr!(words.lang, "{orders} would be affordable at {time}", "等到{time}即可负担 {orders}")
            }
            (Some(time), _) => tr!(words.lang, "{orders} would be possible at {time}", "等到{time}即可下令 {orders}"),
            (None, _) => {
                tr!(words.lang, "waiting alone never makes {orders} possible", "只靠等待，永远无法下令 {orders}")
            }
        })
    }

    /// The same as a warning, for a plan that a search starts from.
    pub fn warning(&self, source: Source<'_>) -> Diagnostic {
        self.diagnostic(source).into_warning().hint(self.words.lang.pick(
            "the search started from this plan all the same, and was free to mend it",
            "搜索仍以此方案为起点，并可自由修正它",
        ))
    }

    /// The same as JSON, whose `message` is in English.
    pub fn json(&self) -> impl Serialize + use<'a> {
        let (game, Violation { tick, rule, .. }) = (self.words.game, self.violation);
        let Parts { name, order, short } = parts(rule);
        let error = ViolationJson {
            tick: tick.0,
            rule: name,
            order: order.map(|order| game[order].name.as_str()),
            item: short.map(|short| game[short.item].name.as_str()),
            short_by: short.map(|short| Exact(game.amount(short.item, missing(short)))),
            possible_at: self.possible_at.map(|tick| tick.0),
            message: violation(game, self.violation, Lang::En).message().to_owned(),
        };
        InvalidJson { valid: false, objective: None, error }
    }
}

/// A broken rule, with no place in a file.
pub(super) fn violation(game: &Game, violation: &Violation, lang: Lang) -> Diagnostic {
    let words = Words { game, lang };
    let (time, rule) = (words.time_and_tick(violation.tick), broken_rule(words, &violation.rule));
    Diagnostic::error(tr!(lang, "at {time}, {rule}", "{time}：{rule}"))
}

pub(super) fn broken_rule(words: Words<'_>, rule: &BrokenRule) -> String {
    let Words { game, lang } = words;
    let Parts { order, short, .. } = parts(rule);
    let order = order.map_or("", |order| words.order(order));
    let [needed, held, missing] = short.map_or_else(Default::default, |short| {
        let held = grouped(game.amount(short.item, short.held));
        [words.units(short.item, short.needed), held, words.units(short.item, missing(short))]
    });
    let lack = tr!(lang, "but the plan holds {held}: {missing} short", "但只有 {held}，还差 {missing}");
    match *rule {
        BrokenRule::Cost(_) => tr!(lang, "the orders cost {needed}, {lack}", "这些指令需要 {needed}，{lack}"),
        BrokenRule::Requires(id, short) if game[id].item == Some(short.item) && !game[id].levels.is_empty() => {
            level_too_early(lang, order, short.needed, &held)
        }
        BrokenRule::Held(..) => tr!(
            lang,
            "with {order}, {needed} would be held or in use, but there would be only {held}: {missing} short",
            "下令{order}后共需占用 {needed}，但届时只有 {held}，还差 {missing}"
        ),
        BrokenRule::Requires(..) => tr!(lang, "{order} requires {needed}, {lack}", "{order}的前提是 {needed}，{lack}"),
        BrokenRule::InUse(_) => {
            tr!(lang, "the orders under way would use {needed}, {lack}", "进行中的指令要占用 {needed}，{lack}")
        }
        BrokenRule::Deadline(_) => tr!(lang, "the deadline asks for {needed}, {lack}", "期限要求 {needed}，{lack}"),
        BrokenRule::Goal(_) => tr!(lang, "the goal asks for {needed}, {lack}", "目标要求 {needed}，{lack}"),
        BrokenRule::Negative(_) => {
            tr!(
                lang,
                "upkeep or an event takes more than is held: {missing} short",
                "维护费或事件的消耗超过持有量，还差 {missing}"
            )
        }
        BrokenRule::Limit(id, count) => {
            let limit = game[id].limit.unwrap_or_default();
            tr!(
                lang,
                "{order} has been ordered {count} times, but its limit is {limit}",
                "{order}已下令 {count} 次，但上限为 {limit}"
            )
        }
        BrokenRule::AfterTheEnd(_) => {
            tr!(lang, "{order} is ordered when the plan is already over", "方案已经结束，不能再下令{order}")
        }
        BrokenRule::PastHorizon => {
            tr!(lang, "the plan runs past the goal's horizon, {}", "方案超过了目标的时限（{}）", words.time(game.by()))
        }
        BrokenRule::BeforeDeadline(at) => {
            tr!(lang, "the plan ends before the deadline at {}", "方案在{}的期限之前就结束了", words.time(at))
        }
        BrokenRule::Overflow => {
            tr!(lang, "an amount passes the limit of 1.7 × 10^38", "某个数量超过了 1.7 × 10^38 的上限")
        }
        BrokenRule::Malformed => tr!(lang, "an order or its count is not valid", "指令或其数量无效"),
        _ => tr!(lang, "a rule is broken", "违反了规则"),
    }
}

fn level_too_early(lang: Lang, order: &str, before: i128, held: &str) -> String {
    let level = before + 1;
    tr!(
        lang,
        "level {level} of {order} must wait for level {before}, but the plan is at level {held}",
        "{order}的第 {level} 级须等第 {before} 级完成，但目前只有 {held} 级"
    )
}

/// What a broken rule is about.
struct Parts {
    /// The rule's name in JSON.
    name: &'static str,
    order: Option<OrderId>,
    short: Option<Shortfall>,
}

fn parts(rule: &BrokenRule) -> Parts {
    let (name, order, short) = match *rule {
        BrokenRule::Cost(short) => ("cost", None, Some(short)),
        BrokenRule::Requires(order, short) => ("requires", Some(order), Some(short)),
        BrokenRule::InUse(short) => ("uses", None, Some(short)),
        BrokenRule::Held(order, short) => ("holds", Some(order), Some(short)),
        BrokenRule::Negative(short) => ("negative", None, Some(short)),
        BrokenRule::Deadline(short) => ("deadline", None, Some(short)),
        BrokenRule::BeforeDeadline(_) => ("deadline", None, None),
        BrokenRule::Goal(short) => ("goal", None, Some(short)),
        BrokenRule::Limit(order, _) => ("limit", Some(order), None),
        BrokenRule::AfterTheEnd(order) => ("horizon", Some(order), None),
        BrokenRule::PastHorizon => ("horizon", None, None),
        BrokenRule::Overflow => ("range", None, None),
        BrokenRule::Malformed => ("malformed", None, None),
        _ => ("unknown", None, None),
    };
    Parts { name, order, short }
}

fn missing(short: Shortfall) -> i128 {
    short.needed.saturating_sub(short.held)
}

fn waiting_may_help(rule: &BrokenRule) -> bool {
    matches!(rule, BrokenRule::Cost(_) | BrokenRule::Requires(..) | BrokenRule::InUse(_) | BrokenRule::Held(..))
}

/// Whether `order`, placed in the tick of the violation, has a part in it.
fn is_to_blame(game: &Game, rule: &BrokenRule, order: OrderId) -> bool {
    match parts(rule) {
        Parts { order: Some(named), .. } => named == order,
        Parts { short: Some(short), .. } if waiting_may_help(rule) => {
            let terms = game[order].levels.iter().chain([&game[order]]);
            terms.flat_map(|it| it.cost.iter().chain(&it.uses)).any(|&(item, _)| item == short.item)
        }
        _ => false,
    }
}
