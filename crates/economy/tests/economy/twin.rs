//! The slow twin of reading and replaying: the rules as docs/rules.md words them, played on the figures as written.
//!
//! It keeps no queue and no running totals, but looks back through the plan at every tick. Amounts are in quarters.

use std::fmt::Write;

use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use warcouncil_economy::{Game, OrderId, Placement, Plan, Tick};

const ITEMS: [&str; 3] = ["gold", "hall", "farm"];
const GOLD: usize = 0;
const HALL: usize = 1;
const ONE: i128 = 4;
const BY: u32 = 6;

type Quarters = [i128; 3];

#[derive(Clone, Debug)]
struct Action {
    time: u32,
    cost: Quarters,
    gives: Quarters,
    requires: Quarters,
    halls_used: i128,
    limit: Option<i128>,
    percent: i128,
}

#[derive(Clone, Debug)]
struct Case {
    payout: u32,
    start: Quarters,
    gold_yields: [i128; 2],
    room_per_hall: Option<i128>,
    actions: [Action; 3],
    under_way: Option<(usize, u32)>,
    events: Vec<(u32, Quarters, Quarters)>,
    deadline: Option<(u32, Quarters)>,
    plan: Vec<(u32, usize, i128)>,
}

/// Up to `gold` quarters of gold, and now and then a hall or a farm.
fn quarters(gold: i128) -> impl Strategy<Value = Quarters> {
    (0..=gold, 0..9i128, 0..7i128).prop_map(|(gold, hall, farm)| [gold, hall / 8 * ONE, farm / 6 * ONE])
}

fn actions() -> impl Strategy<Value = Action> {
    let percents = prop::sample::select(vec![100, 110, 115, 200]);
    (1..4u32, quarters(20), quarters(20), quarters(30), 0..2i128, weighted(0.3, 1..4i128), percents).prop_map(
        |(time, cost, gives, requires, halls_used, limit, percent)| Action {
            time,
            cost,
            gives,
            requires,
            halls_used,
            limit,
            percent,
        },
    )
}

prop_compose! {
    fn cases()(
        (payout, gold, halls, farms) in (1..3u32, 0..160i128, 1..5i128, 0..4i128),
        gold_yields in [0..12i128, -9..9i128],
        room_per_hall in weighted(0.4, 10..60i128),
        actions in uniform3(actions()),
        under_way in weighted(0.5, (0..3usize, 1..4u32)),
        events in vec((1..=BY, quarters(30), quarters(30)), 0..3),
        deadline in weighted(0.3, (1..=BY, quarters(60))),
        plan in vec((0..BY, 0..3usize, 1..3i128), 0..6),
    ) -> Case {
        let under_way = under_way.map(|(action, at): (usize, u32)| (action, at.min(actions[action].time)));
        let start = [gold, halls * ONE, farms * ONE];
        Case { payout, start, gold_yields, room_per_hall, actions, under_way, events, deadline, plan }
    }
}

fn decimal(quarters: i128) -> f64 {
    quarters as f64 / ONE as f64
}

fn table(amounts: Quarters) -> String {
    let terms: Vec<_> =
        ITEMS.iter().zip(amounts).map(|(item, amount)| format!("{item} = {}", decimal(amount))).collect();
    format!("{{ {} }}", terms.join(", "))
}

fn covers(stock: Quarters, needed: Quarters) -> bool {
    stock.iter().zip(needed).all(|(&held, needed)| held >= needed)
}

fn add(stock: &mut Quarters, amounts: Quarters, times: i128) {
    for (held, amount) in stock.iter_mut().zip(amounts) {
        *held += amount * times;
    }
}

impl Action {
    fn price(&self, earlier: u32) -> Quarters {
        let grown =
            |cost: i128| ((cost * self.percent.pow(earlier)) as u128).div_ceil(ONE as u128 * 100u128.pow(earlier));
        if earlier == 0 || self.percent == 100 { self.cost } else { self.cost.map(|cost| grown(cost) as i128 * ONE) }
    }
}

impl Case {
    fn rules(&self) -> Result<String, std::fmt::Error> {
        let mut text = format!("payout = {}\n[goal]\nby = {BY}\n", self.payout);
        writeln!(text, "maximize = {{ gold = 4, hall = 4000, farm = 400000 }}")?;
        for (index, item) in ITEMS.iter().enumerate() {
            writeln!(text, "[item.{item}]\nstart = {}", decimal(self.start[index]))?;
            match (index, self.room_per_hall) {
                (GOLD, Some(room)) => writeln!(text, "cap.hall = {}", decimal(room))?,
                (GOLD, None) => {}
                _ => writeln!(text, "yields.gold = {}", decimal(self.gold_yields[index - 1]))?,
            }
        }
        for (index, action) in self.actions.iter().enumerate() {
            let [cost, gives, requires] = [action.cost, action.gives, action.requires].map(table);
            writeln!(text, "[action.a{index}]\ntime = {}\nuses.hall = {}", action.time, action.halls_used)?;
            writeln!(text, "cost = {cost}\ngives = {gives}\nrequires = {requires}\ngrowth = {}e-2", action.percent)?;
            if let Some(limit) = action.limit {
                writeln!(text, "limit = {limit}")?;
            }
        }
        if let Some((action, at)) = self.under_way {
            writeln!(text, "[[under_way]]\nname = 'a{action}'\nat = {at}")?;
        }
        for &(at, lose, gain) in &self.events {
            writeln!(text, "[[event]]\nat = {at}\nlose = {}\ngain = {}", table(lose), table(gain))?;
        }
        if let Some((at, have)) = self.deadline {
            writeln!(text, "[[deadline]]\nat = {at}\nhave = {}", table(have))?;
        }
        Ok(text)
    }

    /// Each batch that is placed by `tick` or under way from the start: its action, its count and its delivery.
    fn batches(&self, tick: u32) -> impl Iterator<Item = (&Action, i128, u32)> {
        let placed = self.plan.iter().filter(move |entry| entry.0 <= tick);
        let placed = placed.map(|&(at, action, count)| (&self.actions[action], count, at + self.actions[action].time));
        placed.chain(self.under_way.map(|(action, at)| (&self.actions[action], 1, at)))
    }

    /// The stock after paying for the orders of `tick`, if they can be placed.
    fn order(&self, tick: u32, before: Quarters) -> Option<Quarters> {
        let mut stock = before;
        for (index, action) in self.actions.iter().enumerate() {
            let until = |end| self.plan.iter().filter(|it| it.0 < end && it.1 == index).map(|it| it.2).sum::<i128>();
            for earlier in until(tick)..until(tick + 1) {
                if !covers(before, action.requires) || action.limit.is_some_and(|limit| earlier >= limit) {
                    return None;
                }
                add(&mut stock, action.price(earlier as u32), -1);
            }
        }
        let running = self.batches(tick).filter(|&(_, _, delivery)| delivery > tick);
        let halls: i128 = running.map(|(action, count, _)| action.halls_used * count * ONE).sum();
        covers(stock, [0, halls, 0]).then_some(stock)
    }

    /// The objective, or the tick at which a rule is broken.
    fn play(&self) -> Result<i128, u32> {
        let mut stock = self.start;
        for (tick, next) in (0..BY).zip(1..) {
            stock = self.order(tick, stock).ok_or(tick)?;
            if next % self.payout == 0 {
                stock[GOLD] += (self.gold_yields[0] * stock[1] + self.gold_yields[1] * stock[2]) / ONE;
            }
            for (action, count, _) in self.batches(tick).filter(|&(_, _, delivery)| delivery == next) {
                add(&mut stock, action.gives, count);
            }
            for &(_, lose, gain) in self.events.iter().filter(|event| event.0 == next) {
                add(&mut stock, gain, 1);
                add(&mut stock, lose, -1);
            }
            stock[GOLD] = self.room_per_hall.map_or(stock[GOLD], |room| stock[GOLD].min(room * stock[HALL] / ONE));
            let due = self.deadline.filter(|deadline| deadline.0 == next).map_or([0; 3], |deadline| deadline.1);
            if !covers(stock, due) {
                return Err(next);
            }
        }
        Ok(stock[0] + 1000 * stock[1] + 100_000 * stock[2])
    }
}

#[test]
fn replay_agrees_with_its_twin_on_the_result_or_the_tick_of_the_first_broken_rule() {
    const CASES: u32 = 1500;
    let valid = std::cell::Cell::new(0);
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(CASES) };
    let agree = |case: Case| {
        let game = Game::from_toml(&case.rules().unwrap()).unwrap();
        let placement = |&(tick, action, count)| Placement { tick: Tick(tick), order: OrderId(action), count };
        let result = game.replay(&Plan::new(game.by(), case.plan.iter().map(placement)));
        valid.set(valid.get() + u32::from(result.is_ok() && !case.plan.is_empty()));
        let result = result.map(|objective| game.value(objective)).map_err(|broken| broken.tick.0);
        prop_assert_eq!(result, case.play().map(Into::into));
        Ok(())
    };
    TestRunner::new(config).run(&cases(), agree).unwrap();
    assert!((CASES / 5..CASES * 4 / 5).contains(&valid.get()), "both kinds of plan must be common");
}
