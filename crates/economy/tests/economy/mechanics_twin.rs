//! The slow twin of the keys beyond format 1: docs/mechanics.md, played one unit and one order at a time.
//!
//! Amounts are binary fractions, which floating point holds exactly.

use std::collections::BTreeMap;

use toml::{Table, Value};

type Stock = BTreeMap<String, f64>;

/// One order under way.
struct Job {
    terms: Table,
    work: f64,
    /// Beyond what its `gives` will hold.
    holds: Stock,
}

pub struct Twin<'a> {
    rules: &'a Table,
    tick: u32,
    stock: Stock,
    ordered: BTreeMap<String, usize>,
    jobs: Vec<Job>,
    /// Everything that has entered the stock, with its tick.
    arrivals: Vec<(u32, String, f64)>,
    yielded: Stock,
}

fn number(value: &Value) -> f64 {
    match value.as_str().and_then(|text| text.split_once('/')) {
        Some((above, below)) => above.parse::<f64>().unwrap() / below.parse::<f64>().unwrap(),
        None => value.as_float().unwrap_or_else(|| value.as_integer().unwrap() as f64),
    }
}

fn amounts(table: &Table, key: &str) -> Stock {
    let entries = table.get(key).and_then(Value::as_table).into_iter().flatten();
    entries.map(|(name, amount)| (name.clone(), number(amount))).collect()
}

fn tables<'a>(table: &'a Table, key: &str) -> Vec<&'a Table> {
    table.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_table).collect()
}

fn of(stock: &Stock, name: &str) -> f64 {
    stock.get(name).copied().unwrap_or(0.0)
}

fn add(stock: &mut Stock, amounts: &Stock, times: f64) {
    for (name, amount) in amounts {
        *stock.entry(name.clone()).or_default() += amount * times;
    }
}

fn one(name: &str) -> Stock {
    [(name.to_owned(), 1.0)].into()
}

impl<'a> Twin<'a> {
    pub fn new(rules: &'a Table) -> Self {
        let (stock, ordered, yielded) = Default::default();
        let mut twin = Self { rules, tick: 0, stock, ordered, jobs: Vec::new(), arrivals: Vec::new(), yielded };
        twin.stock = twin.items().map(|(name, item)| (name.clone(), item.get("start").map_or(0.0, number))).collect();
        for batch in tables(rules, "under_way") {
            let job = twin.job(batch["name"].as_str().unwrap()).unwrap();
            twin.jobs.push(Job { work: number(&batch["at"]), ..job });
        }
        twin
    }

    fn items(&self) -> impl Iterator<Item = (&'a String, &'a Table)> + use<'a> {
        self.rules["item"].as_table().unwrap().iter().map(|(name, item)| (name, item.as_table().unwrap()))
    }

    fn item(&self, name: &str) -> &'a Table {
        self.rules["item"][name].as_table().unwrap()
    }

    /// How much there is of an item, which may be a sum.
    pub fn held(&self, name: &str) -> f64 {
        let item = self.item(name);
        let counted = |member: &str| match item.get("count").and_then(Value::as_str) {
            Some("kinds") => f64::from(self.held(member) >= 1.0),
            Some(_) => {
                of(&self.yielded, member) + self.arrivals.iter().filter(|it| it.1 == member).map(|it| it.2).sum::<f64>()
            }
            None => self.held(member),
        };
        self.stock[name] + amounts(item, "sum").iter().map(|(member, weight)| weight * counted(member)).sum::<f64>()
    }

    fn covers(&self, least: &Stock) -> bool {
        least.iter().all(|(name, &amount)| self.held(name) >= amount)
    }

    fn room(&self, table: &Table, key: &str) -> f64 {
        amounts(table, key).iter().map(|(store, room)| room * self.held(store)).sum::<f64>().max(0.0)
    }

    /// The next order of this name, or `None` if there can be no more.
    fn job(&mut self, name: &str) -> Option<Job> {
        let earlier = self.ordered.get(name).copied().unwrap_or(0);
        self.ordered.insert(name.to_owned(), earlier + 1);
        if let Some(name) = name.strip_prefix("release ") {
            let (terms, item) = (Table::from_iter([("cost".into(), one(name).into())]), self.item(name));
            let work = number(&item["release"]);
            return Some(Job { terms, work, holds: if work > 0.0 { amounts(item, "holds") } else { Stock::new() } });
        }
        let is_item = self.stock.contains_key(name);
        let mut terms = self.rules[if is_item { "item" } else { "action" }][name].as_table().unwrap().clone();
        let merge = |terms: &mut Table, key: &str, more: &Stock| {
            let mut all = amounts(terms, key);
            add(&mut all, more, 1.0);
            terms.insert(key.into(), all.into());
        };
        merge(&mut terms, "gives", &if is_item { one(name) } else { Stock::new() });
        let mut holds = Stock::new();
        if terms.contains_key("levels") {
            let index = terms.get("start").map_or(0.0, number) as usize + earlier;
            let level = *tables(self.item(name), "levels").get(index)?;
            for key in ["cost", "gives", "uses", "requires"] {
                merge(&mut terms, key, &amounts(level, key));
            }
            merge(&mut terms, "requires", &[(name.to_owned(), index as f64)].into());
            terms.extend(level.get("time").map(|time| ("time".to_owned(), time.clone())));
            holds = amounts(level, "holds");
        }
        Some(Job { work: number(&terms["time"]), terms, holds })
    }

    fn is_named_in(&self, key: &str, name: &str) -> bool {
        let actions = self.rules.get("action").and_then(Value::as_table).into_iter().flat_map(Table::values);
        let records = self.items().map(|(_, item)| item).chain(actions.filter_map(Value::as_table));
        records.flat_map(|it| [vec![it], tables(it, "levels")].concat()).any(|it| amounts(it, key).contains_key(name))
    }

    /// How much of `name` these amounts take up, as itself or as members of it.
    fn share(&self, taken: &Stock, name: &str) -> f64 {
        let counts = |weight: f64| self.is_named_in("uses", name) || (weight == 1.0 && self.is_named_in("holds", name));
        let members = amounts(self.item(name), "sum").into_iter().filter(|&(_, weight)| counts(weight));
        of(taken, name) + members.map(|(member, weight)| weight * of(taken, &member)).sum::<f64>()
    }

    fn held_by(&self, job: &Job) -> Stock {
        let mut holds = job.holds.clone();
        for (given, count) in amounts(&job.terms, "gives") {
            add(&mut holds, &amounts(self.item(&given), "holds"), count);
        }
        holds
    }

    fn in_use(&self, name: &str) -> f64 {
        self.jobs.iter().map(|job| self.share(&amounts(&job.terms, "uses"), name)).sum()
    }

    pub fn occupied(&self, name: &str) -> f64 {
        let mut holds = Stock::new();
        for (holder, item) in self.items() {
            add(&mut holds, &amounts(item, "holds"), self.stock[holder]);
            for level in tables(item, "levels").iter().take(self.stock[holder] as usize) {
                add(&mut holds, &amounts(level, "holds"), 1.0);
            }
        }
        for job in &self.jobs {
            add(&mut holds, &self.held_by(job), 1.0);
        }
        self.in_use(name) + self.share(&holds, name)
    }

    fn place(&mut self, batch: Vec<(&str, Job)>) -> Option<()> {
        let mut tested = Vec::new();
        for (name, job) in &batch {
            let is_within = job.terms.get("limit").is_none_or(|limit| self.ordered[*name] as f64 <= number(limit));
            if !is_within || !self.covers(&amounts(&job.terms, "requires")) {
                return None;
            }
            let mut taken = if name.starts_with("release ") { Stock::new() } else { self.held_by(job) };
            add(&mut taken, &amounts(&job.terms, "uses"), 1.0);
            tested.extend(self.items().map(|(name, _)| name.clone()).filter(|name| self.share(&taken, name) > 0.0));
            tested.extend(amounts(&job.terms, "cost").into_keys());
        }
        for (_, job) in batch {
            add(&mut self.stock, &amounts(&job.terms, "cost"), -1.0);
            self.jobs.push(job);
        }
        let is_covered = |name: &String| self.stock[name] >= 0.0 && self.held(name).max(0.0) >= self.in_use(name);
        (self.stock.keys().all(is_covered) && tested.iter().all(|it| self.held(it) >= self.occupied(it))).then_some(())
    }

    fn gain(&mut self, gains: Stock) {
        add(&mut self.stock, &gains, 1.0);
        self.arrivals.extend(gains.into_iter().map(|(name, amount)| (self.tick, name, amount)));
    }

    fn deliver(&mut self) {
        for job in self.jobs.extract_if(.., |job| job.work <= 0.0).collect::<Vec<_>>() {
            self.gain(amounts(&job.terms, "gives"));
        }
    }

    fn work(&mut self) {
        let mut paces = vec![1.0; self.jobs.len()];
        for (name, item) in self.items() {
            for (tool, factor) in amounts(item, "speeds") {
                let users =
                    (0..paces.len()).filter(|&it| self.share(&amounts(&self.jobs[it].terms, "uses"), &tool) > 0.0);
                for index in users.take(self.stock[name] as usize) {
                    paces[index] *= factor;
                }
            }
        }
        for (job, pace) in self.jobs.iter_mut().zip(paces) {
            job.work -= pace;
        }
    }

    /// The rate of the one of `item` that comes after `before` others.
    fn rate(&self, name: &str, mut before: f64) -> f64 {
        let boosters = self.items().filter(|(booster, _)| self.stock[*booster] >= 1.0);
        let boost: f64 = boosters.filter_map(|(_, item)| amounts(item, "boosts").remove(name)).product();
        let tiers = tables(self.item(name), "tiers");
        for tier in &tiers {
            before -= self.room(tier, "per");
            if before < 0.0 || !tier.contains_key("per") {
                return boost * number(&tier["rate"]);
            }
        }
        if tiers.is_empty() { boost } else { 0.0 }
    }

    fn pay_out(&mut self) {
        let (mut left, mut net, mut yielded) = (self.stock.clone(), Stock::new(), Stock::new());
        for (name, item) in
            self.items().filter(|(_, it)| ["yields", "draws", "levels"].iter().any(|key| it.contains_key(*key)))
        {
            for index in 0..self.stock[name] as usize {
                let (rate, draws) = (self.rate(name, index as f64), amounts(item, "draws"));
                let works = draws.iter().all(|(input, amount)| left[input] >= amount * rate);
                let rate = if works { rate } else { 0.0 };
                add(&mut left, &draws, -rate);
                let of_level = tables(item, "levels").get(index).map(|level| amounts(level, "yields"));
                for (target, amount) in amounts(item, "yields").into_iter().chain(of_level.into_iter().flatten()) {
                    add(&mut net, &one(&target), if amount > 0.0 { amount * rate } else { amount });
                    add(&mut yielded, &one(&target), amount.max(0.0) * rate);
                }
            }
        }
        for (name, gain) in net {
            let (item, stock) = (self.item(&name), left[&name]);
            let room = if item.contains_key("yield_cap") { self.room(item, "yield_cap") } else { f64::INFINITY };
            left.insert(name, if gain > 0.0 { stock.max(room.min(stock + gain)) } else { stock + gain });
        }
        self.stock = left;
        add(&mut self.yielded, &yielded, 1.0);
    }

    /// Plays a tick with one order for each of `names`. `None` if a rule is broken.
    pub fn step(&mut self, names: &[&str]) -> Option<()> {
        let jobs = names.iter().map(|&name| Some((name, self.job(name)?))).collect::<Option<Vec<_>>>()?;
        let (instant, timed) = jobs.into_iter().partition(|(_, job)| job.work == 0.0);
        self.place(instant)?;
        self.deliver();
        self.place(timed)?;
        self.work();
        self.tick += 1;
        if f64::from(self.tick) % self.rules.get("payout").map_or(1.0, number) == 0.0 {
            self.pay_out();
        }
        self.deliver();
        let now = f64::from(self.tick);
        for (name, item) in self.items() {
            let start = (0, name.clone(), item.get("start").map_or(0.0, number));
            for (at, _, amount) in self.arrivals.iter().chain([&start]).filter(|it| it.1 == *name) {
                if item.get("lasts").is_some_and(|lasts| f64::from(*at) + number(lasts) == now) {
                    add(&mut self.stock, &one(name), -amount);
                }
            }
        }
        let rules = self.rules;
        let due = |key| tables(rules, key).into_iter().filter(|entry| number(&entry["at"]) == now);
        for event in due("event") {
            self.gain(amounts(event, "gain"));
            add(&mut self.stock, &amounts(event, "lose"), -1.0);
        }
        if self.stock.values().any(|&held| held < 0.0) {
            return None;
        }
        for (name, item) in self.items().filter(|(_, item)| item.contains_key("cap")) {
            self.stock.insert(name.clone(), self.stock[name].min(self.room(item, "cap")));
        }
        due("deadline").all(|deadline| self.covers(&amounts(deadline, "have"))).then_some(())
    }
}
