//! A game's names, amounts and times in one language.

use warcouncil_economy::{Clock, Game, Goal, ItemId, Labels, Number, OrderId, Placement, Plan, Tick, TimeUnit};
use warcouncil_planner::Limit;

use crate::{Lang, tr};

/// A game without a clock that has more ticks than this is taken to count frames.
const MOST_COARSE_TICKS: u32 = 1_000;
/// More phases than this say less than the totals do.
const MOST_PHASES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Words<'game> {
    pub game: &'game Game,
    pub lang: Lang,
}

impl<'game> Words<'game> {
    pub fn title(self) -> Option<&'game str> {
        self.game.title(self.lang.pick("en", "zh"))
    }

    pub fn label(self, labels: &'game Labels) -> Option<&'game str> {
        labels.get(self.lang.pick("en", "zh"))
    }

    pub fn item(self, item: ItemId) -> &'game str {
        self.label(&self.game[item].labels).unwrap_or(&self.game[item].name)
    }

    pub fn order(self, order: OrderId) -> &'game str {
        self.label(&self.game[order].labels).unwrap_or(&self.game[order].name)
    }

    pub fn orders(self, orders: &[OrderId]) -> String {
        self.lang.list(orders.iter().map(|&order| self.order(order)))
    }

    /// Whether the item can be ordered. Tables and charts keep such holdings apart from stocks, such as gold.
    pub fn is_built(self, item: ItemId) -> bool {
        self.game.orders().iter().any(|order| order.item == Some(item))
    }

    /// The name of an item: in the plural if the rules give one, unless there is `one`.
    fn noun(self, item: ItemId, one: bool) -> &'game str {
        match &self.game[item].plural {
            Some(plural) if !one && self.lang == Lang::En => plural,
            _ => self.item(item),
        }
    }

    /// `24 archers`
    pub fn quantity(self, item: ItemId, amount: Number) -> String {
        format!("{} {}", grouped(amount), self.noun(item, amount == 1.into()))
    }

    pub fn units(self, item: ItemId, units: i128) -> String {
        self.quantity(item, self.game.amount(item, units))
    }

    pub fn amounts(self, amounts: &[(ItemId, i128)]) -> String {
        self.lang.list(amounts.iter().map(|&(item, units)| self.units(item, units)))
    }

    /// `3 tent, 1 barracks`
    pub fn placements(self, placements: &[Placement]) -> String {
        let each = placements.iter().map(|one| format!("{} {}", grouped(one.count.into()), self.order(one.order)));
        each.collect::<Vec<_>>().join(", ")
    }

    /// A time for a table: `2d 8h`, `3:26`, or the tick.
    pub fn short_time(self, tick: Tick) -> String {
        self.game.clock().map_or_else(|| tick.to_string(), |clock| clock.write(tick))
    }

    /// Whether ticks are too short to be told one by one, so that a plan is followed as a list of orders.
    pub fn has_fine_time(self) -> bool {
        self.game.clock().map_or(self.game.by().0 > MOST_COARSE_TICKS, |clock| clock.unit() <= TimeUnit::Second)
    }

    /// The title of a column of [`Self::short_time`].
    pub fn time_title(self) -> &'static str {
        self.lang.pick(if self.game.clock().is_some() { "time" } else { "tick" }, "时间")
    }

    /// A time for a sentence: `56h`, or `tick 7`.
    pub fn time(self, tick: Tick) -> String {
        self.time_by(Clock::write, tick)
    }

    fn time_by(self, write: fn(Clock, Tick) -> String, tick: Tick) -> String {
        match self.game.clock() {
            Some(clock) if self.lang == Lang::Zh => chinese_time(&write(clock, tick)),
            Some(clock) => write(clock, tick),
            None => tr!(self.lang, "tick {tick}", "第 {tick} 刻"),
        }
    }

    /// `56h (tick 7)`
    pub fn time_and_tick(self, tick: Tick) -> String {
        let time = self.time(tick);
        if self.game.clock().is_some() {
            tr!(self.lang, "{time} (tick {tick})", "{time}（第 {tick} 刻）")
        } else {
            time
        }
    }

    /// The item of a goal that is simply the most of one item.
    pub fn sole_goal(self) -> Option<ItemId> {
        self.sole_item(self.game.goal())
    }

    /// As [`Self::sole_goal`], for any goal of the game.
    pub fn sole_item(self, goal: &Goal) -> Option<ItemId> {
        let Goal::Maximize { weights, denominator } = goal else { return None };
        let [(item, weight)] = weights[..] else { return None };
        (weight.checked_mul(self.game[item].scale) == Some(*denominator)).then_some(item)
    }

    /// An objective: `24 archers`, `a score of 37` or `tick 3917`.
    pub fn objective(self, objective: i128) -> String {
        let value = self.game.value(objective);
        match (self.game.goal(), self.sole_goal()) {
            (Goal::Reach { .. }, _) => self.time(as_tick(objective)),
            (_, Some(item)) => self.quantity(item, value),
            (_, None) => tr!(self.lang, "a score of {}", "得分 {}", grouped(value)),
        }
    }

    /// `; no plan beats 30 archers`, or nothing for a bound that says nothing.
    pub fn bound(self, bound: Option<i128>) -> String {
        let telling = bound.filter(|&bound| bound > 0 || matches!(self.game.goal(), Goal::Maximize { .. }));
        let words = |bound| tr!(self.lang, "; no plan beats {}", "；任何方案都不会好于 {}", self.objective(bound));
        telling.map(words).unwrap_or_default()
    }

    /// A difference between two objectives: `2 archers`, `1.5 points`, `0:12` or `12 ticks`.
    pub fn difference(self, difference: i128) -> String {
        let value = self.game.value(difference);
        let (size, s) = (grouped(value), if value == 1.into() { "" } else { "s" });
        match (self.game.goal(), self.sole_goal()) {
            (Goal::Reach { .. }, _) if self.game.clock().is_some() => self.short_time(as_tick(difference)),
            (Goal::Reach { .. }, _) => tr!(self.lang, "{size} tick{s}", "{size} 刻"),
            (_, Some(item)) => self.quantity(item, value),
            (_, None) => tr!(self.lang, "{size} point{s}", "{size} 分"),
        }
    }

    /// What a plan achieves: `24 archers by 120h`.
    pub fn result(self, objective: i128) -> String {
        let (what, when) = match self.game.goal() {
            Goal::Reach { amounts } => (self.amounts(amounts), self.objective(objective)),
            Goal::Maximize { .. } => (self.objective(objective), self.time(self.game.by())),
        };
        tr!(self.lang, "{what} by {when}", "{when}达到 {what}")
    }

    /// Whether summaries and charts name an order. Bookkeeping and releases would only crowd them.
    pub fn is_told(self, order: OrderId) -> bool {
        self.game[order].show && self.game[order].releases.is_none()
    }

    /// The plan in a sentence: its phases or, if it has many, its totals.
    pub fn outline(self, plan: &Plan) -> String {
        let told = Plan::new(plan.ticks(), plan.placements().iter().filter(|one| self.is_told(one.order)).copied());
        if told.phases().len() <= MOST_PHASES {
            return tr!(self.lang, "Phases: {}.", "阶段：{}。", self.phases(&told));
        }
        tr!(self.lang, "In all: {}.", "合计：{}。", self.totals(plan))
    }

    /// `65 tents, 5 barracks`, without bookkeeping.
    pub fn totals(self, plan: &Plan) -> String {
        let orders = self.game.order_ids().filter(|&id| self.is_told(id));
        let totals = orders.map(|order| (order, plan.total(order))).filter(|&(_, total)| total > 0);
        self.lang.list(totals.map(|(order, total)| self.counted(order, total)))
    }

    /// `3 tents`
    pub fn counted(self, order: OrderId, count: i128) -> String {
        format!("{} {}", grouped(count.into()), self.order_noun(order, count == 1))
    }

    fn order_noun(self, order: OrderId, one: bool) -> &'game str {
        self.game[order].item.map_or(self.order(order), |item| self.noun(item, one))
    }

    /// `until 56h only tents; barracks from 56h; archers from 72h`
    fn phases(self, plan: &Plan) -> String {
        let phases = plan.phases();
        let time = |tick| self.time_by(Clock::write_to_the_second, tick);
        let name = |&order: &OrderId| self.order_noun(order, plan.total(order) == 1);
        let phrases = phases.iter().enumerate().map(|(index, phase)| {
            let (names, from) = (self.lang.list(phase.introduces.iter().map(name)), time(phase.from));
            match phases.get(1) {
                Some(next) if index == 0 => {
                    tr!(self.lang, "until {1} only {0}", "{1}之前只造{0}", names, time(next.from))
                }
                _ => tr!(self.lang, "{names} from {from}", "{from}起造{names}"),
            }
        });
        let phrases: Vec<_> = phrases.collect();
        if phrases.is_empty() {
            tr!(self.lang, "order nothing", "无需下令")
        } else {
            phrases.join(self.lang.pick("; ", "；"))
        }
    }

    pub fn limit(self, limit: Limit) -> &'static str {
        match limit {
            Limit::Time => self.lang.pick("time ran out", "时间已到"),
            Limit::Memory => self.lang.pick("memory ran out", "内存已达上限"),
            Limit::Cancelled => self.lang.pick("the search was interrupted", "搜索被中断"),
            _ => self.lang.pick("the search ended", "搜索已结束"),
        }
    }
}

/// The tick that the objective of a `reach` goal stands for.
pub(super) fn as_tick(objective: i128) -> Tick {
    Tick(objective.clamp(0, u32::MAX.into()) as u32)
}

/// `第 2 天 8 小时` for `2d 8h`. A time such as `3:26` is the same in Chinese.
fn chinese_time(time: &str) -> String {
    let units = [("min", " 分钟"), ("s", " 秒"), ("h", " 小时"), ("d", " 天"), ("w", " 周")];
    let translated = units.into_iter().fold(time.to_owned(), |text, (symbol, word)| text.replace(symbol, word));
    if time.contains(':') { translated } else { format!("第 {translated}") }
}

/// A figure for a table: grouped, and cut off after three digits unless they are whole.
pub(super) fn rounded(number: Number) -> String {
    let text = grouped(number);
    let Some(point) = text.find('.') else { return text };
    let first = text.find(|c| ('1'..='9').contains(&c)).unwrap_or(point);
    let end = if first < point { (first + 4).max(point) } else { first + 3 };
    let (whole, decimals) = text[..end.min(text.len())].split_at(point);
    format!("{whole}{}", decimals.trim_end_matches(['0', '.']))
}

/// `69,510,494`. Numbers of four digits are left whole.
pub(super) fn grouped(number: Number) -> String {
    let mut text = number.to_string();
    let (start, end) = (usize::from(text.starts_with('-')), text.find('.').unwrap_or(text.len()));
    if end - start > 4 {
        for at in (start + 1..=end - 3).rev().step_by(3) {
            text.insert(at, ',');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_numbers_are_grouped() {
        for (number, shown) in [("1234", "1234"), ("69510494", "69,510,494"), ("-123456.7891", "-123,456.7891")] {
            assert_eq!(grouped(number.parse().unwrap()), shown);
        }
    }

    #[test]
    fn figures_keep_their_whole_digits_and_few_decimals() {
        let cases =
            [("52.46", "52.4"), ("100.5", "100"), ("-0.04567", "-0.0456"), ("7.001", "7"), ("20000.5", "20,000")];
        for (number, shown) in cases {
            assert_eq!(rounded(number.parse().unwrap()), shown);
        }
    }
}
