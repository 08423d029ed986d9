//! A game's names, amounts and times in one language.

use warcouncil_economy::{Game, Goal, ItemId, Labels, Number, OrderId, Placement, Plan, Tick};
use warcouncil_planner::Limit;

use crate::{Lang, tr};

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

    /// Whether the item can be ordered. Such things are counted ("archers"), and the rest measured ("gold").
    pub fn is_built(self, item: ItemId) -> bool {
        self.game.orders().iter().any(|order| order.item == Some(item))
    }

    /// The name of an item, in the plural unless there is `one`.
    fn noun(self, item: ItemId, one: bool) -> String {
        let name = self.item(item);
        if one || self.lang != Lang::En || !self.is_built(item) { name.to_owned() } else { plural(name) }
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

    /// `3 tent, 1 barracks`, which can be read back as a plan.
    pub fn placements(self, placements: &[Placement]) -> String {
        let each = placements.iter().map(|placement| format!("{} {}", placement.count, self.order(placement.order)));
        each.collect::<Vec<_>>().join(", ")
    }

    /// A time for a table: `2d 8h`, `3:26`, or the tick.
    pub fn short_time(self, tick: Tick) -> String {
        self.game.clock().map_or_else(|| tick.to_string(), |clock| clock.write(tick))
    }

    /// The title of a column of [`Self::short_time`].
    pub fn time_title(self) -> &'static str {
        self.lang.pick(if self.game.clock().is_some() { "time" } else { "tick" }, "时间")
    }

    /// A time for a sentence: `56h`, or `tick 7`.
    pub fn time(self, tick: Tick) -> String {
        match self.game.clock() {
            Some(clock) if self.lang == Lang::Zh => chinese_time(&clock.write(tick)),
            Some(_) => self.short_time(tick),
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
        let Goal::Maximize { weights, denominator } = self.game.goal() else { return None };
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

    /// `Until 56h only tents; barracks from 56h; archers from 72h.`
    pub fn phases(self, plan: &Plan) -> String {
        let phases = plan.phases();
        let name = |&order: &OrderId| {
            self.game[order]
                .item
                .map_or_else(|| self.order(order).to_owned(), |item| self.noun(item, plan.total(order) == 1))
        };
        let phrases = phases.iter().enumerate().map(|(index, phase)| {
            let (names, from) = (self.lang.list(phase.introduces.iter().map(name)), self.time(phase.from));
            match phases.get(1).filter(|_| index == 0) {
                Some(next) => tr!(self.lang, "until {1} only {0}", "{1}之前只造{0}", names, self.time(next.from)),
                None => tr!(self.lang, "{names} from {from}", "{from}起造{names}"),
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

/// The regular English plural. A name in another script, or one that ends in `s`, stays as it is.
fn plural(name: &str) -> String {
    let after_consonant = |stem: &&str| !stem.ends_with(['a', 'e', 'o', 'u']);
    if !name.is_ascii() || name.len() < 3 || !name.ends_with(|c: char| c.is_ascii_lowercase()) || name.ends_with('s') {
        name.to_owned()
    } else if let Some(stem) = name.strip_suffix('y').filter(after_consonant) {
        format!("{stem}ies")
    } else if ["x", "z", "ch", "sh"].iter().any(|ending| name.ends_with(ending)) {
        format!("{name}es")
    } else {
        format!("{name}s")
    }
}

/// `69,510,494`. Numbers of four digits are left whole.
pub(super) fn grouped(number: Number) -> String {
    let mut text = number.to_string();
    let (start, end) = (usize::from(text.starts_with('-')), text.find('.').unwrap_or(text.len()));
    if end - start > 4 {
        (start + 1..end).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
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
    fn plurals_are_regular() {
        let plurals = ["archer", "barracks", "quarry", "gateway", "box", "弓手", "SCV"].map(plural);
        assert_eq!(plurals, ["archers", "barracks", "quarries", "gateways", "boxes", "弓手", "SCV"]);
    }
}
