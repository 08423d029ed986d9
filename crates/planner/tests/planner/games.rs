//! Small random games that use every key of the rules.

use std::fmt::Write;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

const MONEY: [&str; 2] = ["gold", "ore"];
const PIECES: [&str; 4] = ["hall", "farm", "camp", "spear"];

struct Author {
    random: Random,
    text: String,
    by: u32,
    /// How often the keys come that break "more is better" and "earlier is better".
    harshness: f64,
    /// How many times more often the rarer keys come.
    oddness: f64,
    /// Whether orders take many ticks.
    is_slow: bool,
}

/// The rules for `seed`. They are nearly always valid.
pub fn rules(seed: u64) -> String {
    let mut random = Random::seed_from_u64(seed);
    let (is_slow, harshness) = (random.random_bool(0.25), *[0.0, 0.1, 0.3].choose(&mut random).unwrap());
    let oddness = *[1.0, 1.0, 3.0].choose(&mut random).unwrap();
    let by = if is_slow { random.random_range(8..=16) } else { random.random_range(2..=7) };
    let mut author = Author { random, text: String::new(), by, harshness, oddness, is_slow };
    author.write();
    author.text
}

/// A game of 65 to 90 ticks, which is a long one for the scheduler, with so few orders that it can still be listed.
pub fn long(seed: u64) -> String {
    let mut random = Random::seed_from_u64(seed);
    let mut number = |least: u32, most: u32| random.random_range(least..=most);
    let (by, payout, is_fine) = (number(65, 90), number(9, 20), number(0, 1) == 1);
    let (upkeep, cap) = (number(0, 3) / 3, ["", "", ", cap = { hall = 7 }"][number(0, 2) as usize]);
    let times = [(); 2].map(|()| if is_fine { number(10, 25) } else { number(1, 3) });
    let goals = ["reach = { spear = 1 }", "reach = { spear = 1, gold = 5 }", "maximize = { gold = 1, spear = 5 }"];
    format!(
        "payout = {payout}
        item.hall = {{ start = 1, yields = {{ gold = 2 }} }}
        item.gold = {{ start = {}{cap} }}
        item.farm = {{ time = {}, cost = {{ gold = {} }}, uses = {{ hall = 1 }}, limit = 1, yields = {{ gold = {} }} }}
        item.spear = {{ time = {}, cost = {{ gold = {} }}, uses = {{ hall = 1 }}, limit = 1, yields = {{ gold = -{upkeep} }} }}
        goal = {{ {}, by = {by} }}",
        number(0, 3),
        times[0],
        number(2, 4),
        number(1, 4),
        times[1],
        number(5, 9),
        goals[number(0, 2) as usize],
    )
}

/// An opening of a real-time game, with workers that can be moved to gas. Most are too large to be listed.
pub fn opening(seed: u64) -> String {
    let mut random = Random::seed_from_u64(seed);
    let by = random.random_range(14..=22);
    let mut extra = |text: &'static str| if random.random_bool(0.3) { text } else { "" };
    let (builder, tech, limit) =
        (extra(", uses = { worker = 1 }"), extra(", requires = { depot = 1 }"), extra(", limit = 1"));
    let more = [
        extra("deadline = [{ at = 9, have = { worker = 2 } }]"),
        extra("payout = 2"),
        extra("event = [{ at = 7, gain = { ore = 9 } }]"),
    ];
    let goals = [
        "reach = { spear = 3 }",
        "reach = { knight = 2 }",
        "reach = { knight = 1, spear = 1, ore = 4 }",
        "maximize = { knight = 1 }",
        "maximize = { knight = 3, spear = 2 }",
    ];
    let (more, goal) = (more.join("\n"), goals.choose(&mut random).unwrap());
    let [w, d, c, s, k, g] = [(3, 8), (3, 9), (6, 14), (3, 8), (3, 8), (1, 7)].map(|(a, b)| random.random_range(a..=b));
    let [t1, t2, t3, t4, t5] = [(); 5].map(|()| random.random_range(2..=5));
    format!(
        "{more}
        item.ore = {{ start = 5 }}
        item.gas = {{}}
        item.room = {{ start = 2 }}
        item.hall = {{ start = 1 }}
        item.worker = {{ start = 2, cost = {{ ore = {w}, room = 1 }}, time = {t1}, uses = {{ hall = 1 }}, yields = {{ ore = 0.75 }} }}
        item.driller = {{ cost = {{ worker = 1 }}, time = 1, limit = 2, yields = {{ gas = 1.25 }} }}
        item.depot = {{ cost = {{ ore = {d} }}, time = {t2}, gives = {{ room = 3 }}{builder} }}
        item.camp = {{ cost = {{ ore = {c} }}, time = {t3}{tech}{limit} }}
        item.spear = {{ cost = {{ ore = {s}, room = 1 }}, time = {t4}, uses = {{ camp = 1 }} }}
        item.knight = {{ cost = {{ ore = {k}, gas = {g}, room = 1 }}, time = {t5}, uses = {{ camp = 1 }} }}
        goal = {{ {goal}, by = {by} }}"
    )
}

/// A growing economy with upkeep, whose counts come to the hundreds.
pub fn economy(seed: u64) -> String {
    let mut random = Random::seed_from_u64(seed);
    let [start, income, tent, camp, archer, by] =
        [(50, 150), (150, 250), (25, 40), (300, 550), (90, 150), (15, 40)].map(|(a, b)| random.random_range(a..=b));
    format!(
        "item.gold = {{ start = {start} }}
        item.base = {{ start = 1, yields = {{ gold = {income} }} }}
        item.tent = {{ cost = {{ gold = {tent} }}, time = 1, yields = {{ gold = 8 }} }}
        item.camp = {{ cost = {{ gold = {camp} }}, time = 2, yields = {{ gold = -14 }} }}
        item.archer = {{ cost = {{ gold = {archer} }}, time = 1, uses = {{ camp = 1 }}, yields = {{ gold = -1 }} }}
        goal = {{ maximize = {{ archer = 1 }}, by = {by} }}"
    )
}

/// Orders that bring both an income and a lump sum, and wait for the same builders, so that their sequence matters.
pub fn ventures(seed: u64) -> String {
    let mut random = Random::seed_from_u64(seed);
    let mut number = |least: u32, most: u32| random.random_range(least..=most);
    let (gold, builders, by) = (number(0, 8), number(1, 2), number(7, 14));
    let mut text = format!(
        "item.gold = {{ start = {gold} }}
        item.builder = {{ start = {builders} }}
        item.hall = {{ start = 1, yields = {{ gold = 2 }} }}
        goal = {{ maximize = {{ gold = 1 }}, by = {by} }}\n"
    );
    for name in ["farm", "mill", "ship"] {
        let (cost, time, income, lump, limit) = (number(2, 8), number(1, 4), number(0, 3), number(0, 12), number(1, 2));
        let order = format!("cost.gold = {cost}, time = {time}, uses.builder = {}, limit = {limit}", number(0, 1));
        writeln!(text, "item.{name} = {{ {order}, yields.gold = {income}, gives.gold = {lump} }}").unwrap();
    }
    text
}

impl Author {
    fn write(&mut self) {
        if self.chance(0.25) {
            let payout = self.number(2, 3);
            self.line(format!("payout = {payout}"));
        }
        for name in MONEY {
            self.money(name);
        }
        let orders: Vec<_> = PIECES.into_iter().filter_map(|name| Some((name, self.piece(name)?))).collect();
        if self.chance(0.4) {
            self.line("[action.trade]".into());
            self.order(true);
        }
        if let Some(&(name, time)) = orders.choose(&mut self.random)
            && self.chance(0.2)
        {
            let at = self.number(1, time);
            self.line(format!("[[under_way]]\nname = \"{name}\"\ncount = 1\nat = {at}"));
        }
        while self.chance(0.2) {
            let (at, key) = (self.number(1, self.by as i32), if self.is_harsh(2.0) { "lose" } else { "gain" });
            let amounts = self.amounts(&everything(), 1, 1, 3);
            self.line(format!("[[event]]\nat = {at}\n{key} = {amounts}"));
        }
        while self.chance(0.2) {
            let (at, have) = (self.number(1, self.by as i32), self.amounts(&everything(), 1, 1, 2));
            self.line(format!("[[deadline]]\nat = {at}\nhave = {have}"));
        }
        self.goal();
    }

    fn money(&mut self, name: &str) {
        let start = self.number(-1, 8).max(0);
        // A tiny fraction makes every amount of it a large number of units.
        let fraction = if self.chance(0.1) { ".000000000001" } else { "" };
        self.line(format!("[item.{name}]\nstart = {start}{fraction}"));
        if self.is_harsh(1.0) {
            let cap = self.amounts(&PIECES[..3], 2, 3, 9);
            self.line(format!("cap = {cap}"));
        }
    }

    /// Returns its time, if it can be ordered.
    fn piece(&mut self, name: &str) -> Option<i32> {
        let start = if name == "hall" { self.number(1, 2) } else { self.number(0, 4) / 3 };
        self.line(format!("[item.{name}]\nstart = {start}"));
        if name == "hall" || name == "farm" || self.chance(0.3) {
            let targets = if self.chance(0.15 * self.oddness) { everything() } else { MONEY.to_vec() };
            let least = if name != "hall" && self.is_harsh(2.0) { -2 } else { 1 };
            let yields = match self.is_slow {
                true => format!("{{ gold = {} }}", f64::from(self.number(least, 3)) / 4.0),
                false => self.amounts(&targets, 2, least, 3),
            };
            self.line(format!("yields = {yields}"));
        }
        if name != "hall" && self.is_harsh(0.3 * self.oddness) {
            let cap = self.amounts(&PIECES[..if name == "spear" { 3 } else { 1 }], 2, 1, 3);
            self.line(format!("cap = {cap}"));
        }
        self.chance(if name == "hall" { 0.2 } else { 0.9 }).then(|| self.order(false))
    }

    fn order(&mut self, is_action: bool) -> i32 {
        let time = if self.is_slow { self.number(1, 6) } else { self.number(2, 6) / 2 };
        let mut cost = self.amounts(&MONEY, 2, 2, 7);
        if self.chance(if is_action { 0.5 } else { 0.15 * self.oddness }) {
            cost = cost.replace(" }", &format!(", {} = 1 }}", PIECES.choose(&mut self.random).unwrap()));
        }
        self.line(format!("time = {time}\ncost = {cost}"));
        for (key, chance, names, most) in [
            ("gives", if is_action { 1.0 } else { 0.15 * self.oddness }, &everything()[..], 4),
            ("uses", 0.35, &PIECES[..3], (1 + self.oddness as i32) / 2),
            ("requires", 0.25, &everything()[..5], 2),
        ] {
            if self.chance(chance) {
                let amounts = self.amounts(names, self.oddness as i32, 1, most);
                self.line(format!("{key} = {amounts}"));
            }
        }
        if self.chance(0.25) {
            let limit = self.number(0, 3);
            self.line(format!("limit = {limit}"));
        }
        if self.chance(0.15) {
            let growth = *["1.15", "1.5", "2"].choose(&mut self.random).unwrap();
            self.line(format!("growth = {growth}"));
        }
        time
    }

    fn goal(&mut self) {
        let names = if self.chance(0.5) { vec!["spear"] } else { everything() };
        let least = if self.is_harsh(1.0) { -2 } else { 1 };
        let goal = match self.chance(0.6) {
            true => format!("maximize = {}", self.amounts(&names, 3, least, 4)),
            false => format!("reach = {}", self.amounts(&names, 2, 1, 4)),
        };
        self.line(format!("[goal]\n{goal}\nby = {}", self.by));
    }

    /// A table of up to `most_names` of `names`, each with an amount that is not zero.
    fn amounts(&mut self, names: &[&str], most_names: i32, least: i32, most: i32) -> String {
        let mut names = names.to_vec();
        names.shuffle(&mut self.random);
        names.truncate(self.number(1, most_names) as usize);
        let term = |name: &&str| match self.number(least, most) {
            0 => format!("{name} = -1"),
            amount if MONEY.contains(name) && self.chance(0.1) => format!("{name} = {amount}.5"),
            amount => format!("{name} = {amount}"),
        };
        format!("{{ {} }}", names.iter().map(term).collect::<Vec<_>>().join(", "))
    }

    fn number(&mut self, least: i32, most: i32) -> i32 {
        self.random.random_range(least..=most)
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    fn is_harsh(&mut self, factor: f64) -> bool {
        self.chance(factor * self.harshness)
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }
}

fn everything() -> Vec<&'static str> {
    [&MONEY[..], &PIECES[..]].concat()
}
