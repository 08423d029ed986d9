//! Small random games with the keys beyond format 1. The planner's tests use them too.

use std::fmt::Write;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

const PIECES: [&str; 4] = ["hall", "worker", "miner", "tower"];
const KEYS: [&str; 14] = [
    "boosts",
    "holds",
    "release",
    "draws",
    "sum",
    "count",
    "tiers",
    "yield_cap",
    "instant",
    "levels",
    "lasts",
    "speeds",
    "cap",
    "then",
];

struct Author {
    random: Random,
    text: String,
    /// The keys that this game may have.
    keys: Vec<&'static str>,
    /// How many times longer than in the shortest games everything takes.
    pace: u32,
    /// The item that `levels` or `lasts` rules, which is then not paid, drawn or lost.
    tower: &'static str,
}

/// The rules for `seed`, which are nearly always valid. With a `pace` of 1 there are up to 6 ticks.
pub fn mechanics(seed: u64, pace: u32) -> String {
    let mut random = Random::seed_from_u64(seed);
    // A quarter of the games have only keys that format 1 can often express.
    let (known, share) = match seed % 4 {
        0 => (&["holds", "sum", "levels", "then"][..], 0.6),
        1 => (&KEYS[..], 0.2),
        _ => (&KEYS[..], 0.5),
    };
    let keys: Vec<_> = known.iter().copied().filter(|_| random.random_bool(share)).collect();
    let rulers: Vec<_> = keys.iter().copied().filter(|key| ["levels", "lasts"].contains(key)).collect();
    let tower = rulers.choose(&mut random).copied().unwrap_or("");
    let mut author = Author { random, text: String::new(), keys, pace, tower };
    author.write();
    author.text
}

impl Author {
    fn write(&mut self) {
        let by = self.number(3, 6) * self.pace;
        if self.chance(0.2) {
            self.line("payout = 2");
        }
        for name in ["gold", "ore"] {
            let start = self.number(1, 6) * self.pace;
            self.line(&format!("[item.{name}]\nstart = {start}"));
            for key in ["yield_cap", "cap"] {
                let (store, room) = (self.store(), self.number(2, 6) * self.pace);
                self.maybe(key, 0.5, &format!("{key} = {{ {store} = {room} }}"));
            }
        }
        for name in PIECES {
            self.piece(name);
        }
        self.sums();
        if self.chance(0.4) {
            let (paid, given) = (self.pick(&["ore", "worker", "miner"]), self.pick(&["gold", "miner", "hall"]));
            let time = self.time();
            self.line(&format!(
                "[action.change]\ntime = {time}\ncost = {{ {paid} = 1 }}\ngives = {{ {given} = 1 }}\nlimit = 2"
            ));
        }
        if self.chance(0.25) {
            let at = self.number(1, by);
            let gift = if self.tower == "levels" { "gain.miner" } else { "gain.tower" };
            let change = self.pick(&["lose.worker", "lose.hall", "gain.gold", gift]);
            self.line(&format!("[[event]]\nat = {at}\n{change} = 1"));
        }
        if self.chance(0.2) {
            let (at, have) = (self.number(1, by), self.demand());
            self.line(&format!("[[deadline]]\nat = {at}\nhave = {{ {have} }}"));
        }
        if self.tower == "levels" && !self.has("instant") && self.chance(0.2) {
            self.line("[[under_way]]\nname = 'tower'\nat = 1");
        }
        let goal = match self.chance(0.6) {
            true => format!("maximize = {{ gold = 1, {} = {} }}", self.valued(), self.pick(&["1", "3", "6", "-1"])),
            false => format!("reach = {{ gold = {}, {} }}", self.number(2, 9) * self.pace * self.pace, self.demand()),
        };
        self.line(&format!("[goal]\nby = {by}\n{goal}"));
        let tie_break = self.valued();
        self.maybe("then", 1.0, &format!("then.maximize.{tie_break} = 1"));
    }

    fn piece(&mut self, name: &str) {
        let is_ruled = name == "tower" && !self.tower.is_empty();
        let has_levels = is_ruled && self.tower == "levels";
        let start = if name == "hall" || name == "worker" { self.number(1, 2) } else { self.number(0, 3) / 3 };
        let (target, amount) = (self.pick(&["gold", "gold", "ore"]), self.pick(&["1", "2", "0.5", "'3/2'"]));
        let upkeep = if target == "gold" && self.chance(0.1) { ", ore = -0.5" } else { "" };
        self.line(&format!("[item.{name}]\nstart = {start}\nyields = {{ {target} = {amount}{upkeep} }}"));
        if name != "hall" {
            let pool = if self.has("sum") && name != "worker" { "crew" } else { "hall" };
            let (held, count) =
                (self.pick(&[if name == "worker" { "ore" } else { "worker" }, pool]), self.number(1, 4) / 4 + 1);
            self.maybe("holds", 0.6, &format!("holds = {{ {held} = {count} }}"));
        }
        let (boosted, factor) = (self.pick(&PIECES), self.pick(&["2", "1.5", "0.5", "0"]));
        self.maybe("boosts", 0.4, &format!("boosts = {{ {boosted} = {factor} }}"));
        if name == "miner" || name == "tower" {
            let factor = self.pick(&["2", "1.5", "3"]);
            self.maybe("speeds", 0.7, &format!("speeds = {{ hall = {factor} }}"));
        }
        if !has_levels {
            let draws = self.pick(&["ore = 1", "ore = 1.5", "ore = 0.5, gold = 1"]);
            self.maybe("draws", 0.4, &format!("draws = {{ {draws} }}"));
            let (store, rest) = (self.store(), self.pick(&["", ", { rate = 0.25 }", ", { per.hall = 1, rate = 0.5 }"]));
            self.maybe("tiers", 0.4, &format!("tiers = [{{ per.{store} = 1, rate = 1 }}{rest}]"));
        }
        if is_ruled && !has_levels {
            let lasts = self.number(1, 3) * self.pace;
            self.line(&format!("lasts = {lasts}"));
        } else if !is_ruled && name != "hall" {
            let time = self.number(0, 1) * self.pace;
            self.maybe("release", 0.4, &format!("release = {time}"));
        }
        if has_levels {
            self.levels(upkeep.is_empty().then_some(if target == "gold" { "ore" } else { "gold" }));
        } else if name != "hall" {
            self.order(name);
        }
    }

    /// `spare_target` is a money that the shared yields do not name.
    fn levels(&mut self, spare_target: Option<&str>) {
        let is_instant = self.has("instant") && self.chance(0.3);
        self.line("levels = [");
        for _ in 0..self.number(2, 3) {
            let (time, cost) = (if is_instant { 0 } else { self.number(1, 2) * self.pace }, self.number(1, 4));
            let holds = if self.has("holds") { ", holds.ore = 1" } else { "" };
            let more = self.pick(&["", ", uses.hall = 1", ", gives.ore = 2", ", requires.worker = 2", holds]);
            let yields = spare_target.map_or(String::new(), |it| format!(", yields.{it} = {}", self.number(1, 3)));
            self.line(&format!("{{ time = {time}, cost.gold = {cost}{yields}{more} }},"));
        }
        self.line("]");
    }

    fn order(&mut self, name: &str) {
        let (time, price) = (self.time(), self.number(2, 5));
        let paid = self.pick(&["", "", "", ", ore = 1", if name == "tower" { ", miner = 1" } else { "" }]);
        self.line(&format!("time = {time}\ncost = {{ gold = {price}{paid} }}"));
        let tool =
            if self.has("sum") { self.pick(&["hall", "worker", "crew"]) } else { self.pick(&["hall", "worker"]) };
        if name == "worker" && self.has("speeds") {
            self.line("uses = { hall = 1 }");
        } else if self.chance(0.4) {
            self.line(&format!("uses = {{ {tool} = 1 }}"));
        }
        if self.chance(0.2) {
            let demand = self.demand();
            self.line(&format!("requires = {{ {demand} }}"));
        }
        if self.chance(0.5) {
            let limit = self.number(1, 2);
            self.line(&format!("limit = {limit}"));
        }
    }

    fn sums(&mut self) {
        if self.has("sum") {
            let (weight, debt) = (self.number(1, 2), self.pick(&["tower = -2", "miner = -1", "ore = 0.5", "crew = 1"]));
            self.line(&format!("[item.crew]\nsum = {{ worker = 1, hall = {weight} }}"));
            self.line(&format!("[item.spare]\nsum = {{ worker = 1, {debt} }}"));
        }
        if self.has("count") {
            self.line("[item.kinds]\nsum = { miner = 1, tower = 2, ore = 1 }\ncount = 'kinds'");
            self.line("[item.earned]\nsum = { gold = 1, ore = 0.5, miner = 2 }\ncount = 'earned'");
        }
    }

    fn store(&mut self) -> &'static str {
        let sum = if self.has("sum") { "crew" } else { "hall" };
        self.pick(&["hall", "worker", sum])
    }

    fn valued(&mut self) -> &'static str {
        let mut names = vec!["ore", "worker", "miner", "tower"];
        names.extend(if self.has("sum") { &["crew", "spare"][..] } else { &[] });
        names.extend(if self.has("count") { &["kinds", "earned"][..] } else { &[] });
        self.pick(&names)
    }

    fn demand(&mut self) -> String {
        let is_signed = self.text.contains(" = -2") || self.text.contains("miner = -1");
        match self.pick(&["ore", "worker", "miner", "spare", "spare", "kinds"]) {
            "spare" if self.has("sum") => {
                format!("spare = {}", self.pick(&["0", "1", "2", if is_signed { "-1" } else { "3" }]))
            }
            "kinds" if self.has("count") => "kinds = 2".to_owned(),
            "spare" | "kinds" => "hall = 1".to_owned(),
            name => format!("{name} = {}", self.number(1, 2)),
        }
    }

    fn time(&mut self) -> u32 {
        let longest = if self.has("speeds") { 3 } else { 2 };
        if self.has("instant") && self.chance(0.5) { 0 } else { self.number(1, longest) * self.pace }
    }

    fn has(&self, key: &str) -> bool {
        self.keys.contains(&key)
    }

    fn maybe(&mut self, key: &str, probability: f64, line: &str) {
        if self.has(key) && self.chance(probability) {
            self.line(line);
        }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices.choose(&mut self.random).unwrap()
    }

    fn number(&mut self, least: u32, most: u32) -> u32 {
        self.random.random_range(least..=most)
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    fn line(&mut self, line: &str) {
        writeln!(self.text, "{line}").unwrap();
    }
}
