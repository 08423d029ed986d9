//! Tiny random games in which any item may play any part, for the combinations that sensible games seldom have.

use std::collections::HashMap;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// The first two are money.
const ITEMS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
/// The middle ones bring sums to the edge of 64 bits.
const UNITS: [i128; 5] = [1_000_003, 10i128.pow(17), 10i128.pow(18), 2 * 10i128.pow(18), 10i128.pow(27)];

struct Author {
    random: Random,
    /// What one of the first item is written as.
    unit: i128,
    /// How often each key comes in this game, so that some games have it everywhere and others nowhere.
    rates: HashMap<&'static str, f64>,
    is_slow: bool,
    has_fixed_tool: bool,
}

/// The rules for `seed`. Most are valid.
pub fn tangle(seed: u64) -> String {
    let mut random = Random::seed_from_u64(seed);
    let unit = if random.random_bool(0.25) { *UNITS.choose(&mut random).unwrap() } else { 1 };
    let (is_slow, has_fixed_tool) = (random.random_bool(0.3), random.random_bool(0.25));
    Author { random, unit, rates: HashMap::new(), is_slow, has_fixed_tool }.game()
}

impl Author {
    fn game(&mut self) -> String {
        let by = if self.is_slow { self.number(8, 18) } else { self.number(3, 8) };
        let mut lines = vec![format!("payout = {}", if self.has("payout") { self.number(2, 3) } else { 1 })];
        lines.push(format!("item.tool = {{ start = {} }}", self.number(1, 2)));
        // These can never be placed, but take the first 64 places among the orders.
        for index in 0..if self.random.random_bool(0.03) { 63 } else { 0 } {
            lines.push(format!("item.x{index} = {{ time = 1, requires = {{ tool = 3 }}, gives = {{ f = 1 }} }}"));
        }
        for (index, name) in ITEMS.iter().enumerate() {
            lines.push(format!("item.{name} = {{ {} }}", self.item(index).join(", ")));
        }
        if self.has("action") {
            let gives = format!("gives = {}", self.amounts(&ITEMS, 1, 3));
            lines.push(format!("action.trade = {{ {gives}, {} }}", self.order().join(", ")));
        }
        for list in ["under_way", "event", "event", "deadline", "deadline"] {
            if self.has(list) {
                lines.push(format!("[[{list}]]\n{}", self.entry(list, by)));
            }
        }
        let names = if self.has("any goal") { &ITEMS[..] } else { &ITEMS[4..] };
        let least = if self.has("penalty") { -2 } else { 1 };
        let goal = match self.random.random_bool(0.6) {
            true => format!("maximize = {}", self.table(names, least, 3, 1)),
            false => format!("reach = {}", self.amounts(names, 1, 5)),
        };
        format!("{}\n[goal]\n{goal}\nby = {by}", lines.join("\n"))
    }

    fn item(&mut self, index: usize) -> Vec<String> {
        let most = [4, 3, 2, 1, 0, 0][index];
        let start = self.number(i128::from(index == 2), most) * if index == 0 { self.unit } else { 1 };
        let mut keys = vec![format!("start = {start}")];
        if index == 2 || (index == 3 && self.random.random()) || (index > 0 && self.has("yields")) {
            let targets = if self.has("chain") { &ITEMS[..] } else { &ITEMS[..2] };
            let least = if index != 2 && self.has("upkeep") { -2 } else { 1 };
            keys.push(format!("yields = {}", self.amounts(targets, least, 2)));
        }
        if self.has("cap") && self.random.random() {
            let stores: Vec<_> = ITEMS[1..].iter().copied().filter(|&name| name != ITEMS[index]).collect();
            keys.push(format!("cap = {}", self.table(&stores, 1, 5, if index == 0 { self.unit } else { 1 })));
        }
        if index > 1 && self.random.random_bool(0.75) {
            keys.extend(self.order());
            keys.extend(self.has("gives").then(|| format!("gives = {}", self.amounts(&ITEMS, 1, 2))));
        }
        keys
    }

    fn order(&mut self) -> Vec<String> {
        let mut keys = vec![format!("time = {}", self.number(1, if self.is_slow { 6 } else { 2 }))];
        let is_free = self.has("free");
        if !is_free {
            let (names, most) = if self.has("upgrade") { (&ITEMS[..], 2) } else { (&ITEMS[..2], 4) };
            let most = if self.is_slow && most > 2 { 9 } else { most };
            keys.push(format!("cost = {}", self.amounts(names, 1, most)));
        }
        if self.has_fixed_tool {
            keys.push("uses = { tool = 1 }".into());
        } else if self.has("uses") {
            keys.push(format!("uses = {}", self.amounts(&ITEMS[1..], 1, 2)));
        }
        keys.extend(self.has("requires").then(|| format!("requires = {}", self.amounts(&ITEMS, 1, 3))));
        if self.has("limit") || (is_free && self.random.random_bool(0.7)) {
            keys.push(format!("limit = {}", self.number(1, 3)));
        }
        keys.extend(
            self.has("growth").then(|| format!("growth = {}", [1.2, 2.0, 3.0].choose(&mut self.random).unwrap())),
        );
        keys
    }

    fn entry(&mut self, list: &str, by: i128) -> String {
        let at = self.number(1, if list == "under_way" { 2 } else { by });
        let key = match list {
            "under_way" => return format!("at = {at}\nname = \"{}\"", ITEMS[2..].choose(&mut self.random).unwrap()),
            "deadline" => "have",
            _ => *["gain", "lose"].choose(&mut self.random).unwrap(),
        };
        format!("at = {at}\n{key} = {}", self.amounts(&ITEMS, 1, 2))
    }

    fn amounts(&mut self, names: &[&str], least: i128, most: i128) -> String {
        let unit = self.unit;
        self.terms(names, least, most, |name| if name == ITEMS[0] { unit } else { 1 })
    }

    fn table(&mut self, names: &[&str], least: i128, most: i128, unit: i128) -> String {
        self.terms(names, least, most, |_| unit)
    }

    /// A table of one or two of `names`.
    fn terms(&mut self, names: &[&str], least: i128, most: i128, unit: impl Fn(&str) -> i128) -> String {
        let mut names = names.to_vec();
        names.shuffle(&mut self.random);
        names.truncate(self.number(2, 4) as usize / 2);
        let terms: Vec<_> = names.iter().map(|it| format!("{it} = {}", self.number(least, most) * unit(it))).collect();
        format!("{{ {} }}", terms.join(", "))
    }

    fn has(&mut self, key: &'static str) -> bool {
        let rate = self.rates.entry(key).or_insert_with(|| *[0.0, 0.0, 0.25, 0.6].choose(&mut self.random).unwrap());
        self.random.random_bool(*rate)
    }

    fn number(&mut self, least: i128, most: i128) -> i128 {
        self.random.random_range(least..=most)
    }
}
