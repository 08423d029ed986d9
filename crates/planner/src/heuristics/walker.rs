//! One run after another on a chain: where each starts, how long it is and how hot.
//!
//! No one length or temperature suits every game. So runs begin short and grow, and each draws its own temperature.
//! A run that gains is followed up. After one that does not, the next starts afresh or from the shared pool.

use std::ops::Range;

use rand::Rng;
use rand::seq::IndexedRandom;

use super::chain::{Chain, Solution};
use super::cooling::Cooling;
use super::early_stopping::EarlyStopping;
use super::greedy::Parameters;
use super::list::Entry;
use super::sketch::SketchSearch;
use super::starts::{Start, crossed, flattened, fresh_list, overinvested};
use super::starving::allow_starving;
use super::tables::Tables;
use super::{Random, log_uniform};

/// The neighbours that the first runs try. Later ones try this share of all that have been tried.
const FIRST_RUN: f64 = 400.0;
const RUN_SHARE: f64 = 0.15;
/// Runs stop growing at this many neighbours for each entry of the list and each order of the game.
const LONGEST_RUN: f64 = 1_000.0;
/// The most neighbours that a run from someone else's plan tries, and the most of the work that such runs take.
const SKETCH_RUN: f64 = 1_500.0;
const SKETCH_SHARE: f64 = 0.4;
/// They matter most at first. After about so many steps they get a smaller share.
const SKETCH_ALLOWANCE: f64 = 5e6;
const LATE_SKETCH_SHARE: f64 = 0.15;
/// A run is followed up if it gains this share of the objective, and would lead after so many more like it.
const GAIN: f64 = 0.003;
const CATCHING_UP: f64 = 3.0;
/// The chance that a run which follows none up starts afresh.
const AFRESH: f64 = 0.18;
/// The chance that a run from the pool starts with more investments, and how much shorter it then is.
const OVERINVESTING: f64 = 0.3;
const OVERINVESTED_RUN: f64 = 0.6;
/// The chance that a run from the pool starts from a cross of two of its lists.
const CROSSOVER: f64 = 0.4;
/// The chance that a run from the pool starts with a kick, and how much shorter it then is.
const KICKING: f64 = 0.25;
const KICKED_RUN: f64 = 0.3;
/// The chance that a run starts with its standing orders written out.
const FLATTENING: f64 = 0.3;
/// The chance that a run from a list without standing orders makes none.
const PLAIN: f64 = 0.7;
/// A run is prudent with the chance that a neighbour has run short, less the first of these, and up to the second.
const RARE_SHORTAGES: f64 = 0.1;
const MOST_PRUDENT: f64 = 0.4;
/// The loss that a run readily takes at first, as a share of the objective and for all entries together, since each of
/// them takes such losses. A short run cannot undo much, so the hottest depends on its tries for each entry.
const HOTTEST: f64 = 0.6;
const HEAT_PER_SWEEP: f64 = 0.035;
const FIRST_TEMPERATURE: Range<f64> = 0.04..1.0;
const SHORT_LIST: f64 = 30.0;
/// The share of the first temperature that is left at the end of a run.
const COOLED: f64 = 0.05;
/// The weight of the slope in the energy, for each kind of goal.
const TARGET_SLOPE: Range<f64> = 0.03..0.5;
const VALUE_SLOPE: Range<f64> = 0.2..0.95;
/// The chance that a run for a value counts the surplus, and its weight then. That cools with the temperature.
const COUNTING_SURPLUS: f64 = 0.4;
const SURPLUS_WEIGHT: Range<f64> = 0.1..1.5;
/// The weight of an entry in the energy. In a cold run it may be higher, up to where the whole list costs this share
/// of the objective.
const ENTRY_WEIGHT: Range<f64> = 0.3..1.5;
const LIST_COST: f64 = 0.3;
/// Where lists run short, the chance that a run has a penalty. That can change by e to this power in a run, and to the
/// second in a step.
const SOFT: f64 = 0.6;
const PENALTY_SWING: f64 = 30.0;
const FASTEST_SWING: f64 = 0.05;
/// A search for the greedy rule's parameters pauses after this many tries without a gain.
const GREEDY_PATIENCE: u32 = 12;
/// The greedy rule's share of the work while its best list is within so much of the best of all, and otherwise.
const GREEDY_SHARES: [(f64, f64); 2] = [(0.01, 0.3), (0.15, 0.1)];
const LEAST_GREEDY_SHARE: f64 = 0.02;

/// The search for the greedy rule's parameters, which keeps any change that is no worse.
struct GreedySearch {
    parameters: Parameters,
    best: Option<Solution>,
    /// The tries that it has left, while it is the present run.
    patience: u32,
    steps: u64,
}

/// What a turn took.
pub struct Effort {
    pub steps: u64,
    pub lists: u64,
}

pub struct Walker {
    pub chain: Chain,
    /// The results of the runs that it has ended in this turn.
    pub results: Vec<Solution>,
    /// What it is to start from next, from outside.
    pub starts: Vec<Start>,
    /// While it is the present run.
    sketch: Option<SketchSearch>,
    greedy: GreedySearch,
    run_length: f64,
    tries: u64,
    /// The steps of the runs that started from outside, and when the present one began if it is such a run.
    sketch_steps: u64,
    sketch_began: Option<u64>,
    /// What the present run began with.
    first: Solution,
    stopping: EarlyStopping,
}

impl Walker {
    pub fn new(tables: &Tables, random: Random, begins_greedily: bool) -> Self {
        let patience = if begins_greedily { GREEDY_PATIENCE } else { 0 };
        let greedy = GreedySearch { parameters: Parameters::new(tables), best: None, patience, steps: 0 };
        let chain = Chain::new(tables, random);
        let first = Solution::default();
        let mut walker = Self {
            chain,
            results: Vec::new(),
            starts: Vec::new(),
            sketch: None,
            greedy,
            run_length: FIRST_RUN,
            tries: 0,
            sketch_steps: 0,
            sketch_began: None,
            first,
            stopping: EarlyStopping::default(),
        };
        allow_starving(&mut walker.chain, tables, None);
        let list = fresh_list(tables, &mut walker.chain.random);
        walker.anneal_from(tables, list, 1.0);
        walker
    }

    /// The best lists of the greedy rule and of the present run.
    pub fn bests(&self) -> impl Iterator<Item = &Solution> {
        self.greedy.best.iter().chain([&self.chain.best])
    }

    /// Works for about `steps` of the decoder.
    pub fn walk(&mut self, tables: &Tables, pool: &[Solution], steps: u64) -> Effort {
        let (first, mut tried) = (self.chain.space.steps, 0);
        while self.chain.space.steps < first + steps {
            if let Some(search) = self.sketch.take_if(|search| search.is_over()) {
                let list = search.into_list(&mut self.chain, tables);
                self.anneal_briefly(tables, list);
            } else if let Some(search) = &mut self.sketch {
                search.step(&mut self.chain, tables);
            } else if self.greedy.patience > 0 {
                self.try_parameters(tables);
            } else if self.chain.cooling.steps_left > 0 {
                self.step(tables, pool);
            } else {
                self.results.push(self.chain.best.clone());
                self.begin_run(tables, pool);
            }
            tried += 1;
        }
        Effort { steps: self.chain.space.steps - first, lists: tried }
    }

    fn step(&mut self, tables: &Tables, pool: &[Solution]) {
        self.chain.step(tables);
        self.tries += 1;
        if self.stopping.is_hopeless(&self.chain, heated_entries(&self.chain), pool.first().map(|it| &it.score)) {
            self.chain.cooling.steps_left = 0;
        }
    }

    fn try_parameters(&mut self, tables: &Tables) {
        let Self { chain, greedy, .. } = self;
        let first_step = chain.space.steps;
        let mut parameters = if greedy.best.is_some() {
            greedy.parameters.varied(tables, &mut chain.random)
        } else {
            greedy.parameters.clone()
        };
        let built = chain.construct(tables, &parameters);
        greedy.steps += chain.space.steps - first_step;
        greedy.patience -= 1;
        if greedy.best.as_ref().is_none_or(|best| !best.score.is_better_than(&built.score)) {
            match &greedy.best {
                Some(best) if chain.gain(&best.score, &built.score) > GAIN => greedy.patience = GREEDY_PATIENCE,
                None if tables.target.is_some() => parameters.end = parameters.end.min(built.score.cost),
                Some(_) | None => {}
            }
            (greedy.parameters, greedy.best) = (parameters, Some(built));
        }
        if greedy.patience == 0
            && let Some(best) = &greedy.best
        {
            let list = best.list.clone();
            self.anneal_from(tables, list, 0.5);
        }
    }

    fn begin_run(&mut self, tables: &Tables, pool: &[Solution]) {
        let longest = LONGEST_RUN * (self.chain.best.list.len() + tables.orders.len()) as f64;
        self.run_length = (self.tries as f64 * RUN_SHARE).clamp(FIRST_RUN, longest.max(FIRST_RUN));
        let usual = pool.first().unwrap_or(&self.chain.best).score;
        allow_starving(&mut self.chain, tables, Some(usual));
        let own = &self.chain.best;
        let leader = pool.first().filter(|best| best.score.is_better_than(&own.score)).unwrap_or(own);
        let (gain, lag) = (self.chain.gain(&self.first.score, &own.score), self.chain.gain(&own.score, &leader.score));
        let is_rising = gain > GAIN && gain * CATCHING_UP > lag;
        let (steps, may_import) = (self.chain.space.steps, self.may_import());
        if let Some(began) = self.sketch_began.take() {
            self.sketch_steps += steps - began;
        }
        if may_import && let Some(start) = self.starts.pop() {
            self.sketch_began = Some(steps);
            match start {
                Start::List(list) => self.anneal_briefly(tables, list),
                Start::Sketch(sketch) => self.sketch = Some(SketchSearch::new(sketch)),
            }
        } else if is_rising {
            self.anneal_from(tables, own.list.clone(), 1.0);
        } else if self.is_greedy_due(leader) {
            self.greedy.patience = GREEDY_PATIENCE;
        } else if self.chain.random.random_bool(AFRESH) {
            allow_starving(&mut self.chain, tables, None);
            let list = match &self.greedy.best {
                Some(best) if self.chain.random.random() => best.list.clone(),
                _ => fresh_list(tables, &mut self.chain.random),
            };
            self.anneal_from(tables, list, 1.0);
        } else {
            let share: f64 = self.chain.random.random();
            let rank = (share * share * share * pool.len() as f64) as usize;
            let list = if rank == 0 { &leader.list } else { &pool[rank].list }.clone();
            self.anneal_varied(tables, pool, list);
        }
    }

    /// Begins a run from a good list, or from one that differs from it by more than a run would find.
    fn anneal_varied(&mut self, tables: &Tables, pool: &[Solution], mut list: Vec<Entry>) {
        if self.chain.random.random_bool(OVERINVESTING) {
            let parameters = self.greedy.parameters.varied(tables, &mut self.chain.random);
            let list = overinvested(&mut self.chain, tables, &parameters, &list);
            return self.anneal_from(tables, list, OVERINVESTED_RUN);
        }
        if let Some(other) = pool.choose(&mut self.chain.random)
            && self.chain.random.random_bool(CROSSOVER)
        {
            list = crossed(tables, &mut self.chain.random, &list, &other.list);
        }
        self.anneal_from(tables, list, 1.0);
        if self.chain.best.score.violation == 0.0 && self.chain.random.random_bool(KICKING) {
            self.chain.kick(tables);
            self.first.clone_from(&self.chain.best);
            self.chain.cooling.shorten(KICKED_RUN);
        }
    }

    /// Sketches come in numbers, so each gets a short run, and is followed up if that goes well.
    fn anneal_briefly(&mut self, tables: &Tables, list: Vec<Entry>) {
        self.anneal_from(tables, list, 1.0);
        self.chain.cooling.shorten((SKETCH_RUN / self.run_length).min(1.0));
    }

    fn may_import(&self) -> bool {
        let steps = self.chain.space.steps;
        let imported = self.sketch_steps + self.sketch_began.map_or(0, |began| steps - began);
        imported as f64 <= (SKETCH_SHARE * steps as f64).min(SKETCH_ALLOWANCE + LATE_SKETCH_SHARE * steps as f64)
    }

    fn is_greedy_due(&self, leader: &Solution) -> bool {
        let lag = self.greedy.best.as_ref().map_or(f64::INFINITY, |best| self.chain.gain(&best.score, &leader.score));
        let share =
            GREEDY_SHARES.iter().find(|(within, _)| lag <= *within).map_or(LEAST_GREEDY_SHARE, |&(_, share)| share);
        self.greedy.best.is_some() && (self.greedy.steps as f64) < share * self.chain.space.steps as f64
    }

    /// Begins a run that is `length` times as long as the present ones.
    fn anneal_from(&mut self, tables: &Tables, mut list: Vec<Entry>, length: f64) {
        let chain = &mut self.chain;
        if list.iter().any(|entry| !entry.is_listed()) && chain.random.random_bool(FLATTENING) {
            list = flattened(chain, tables, &list);
        }
        chain.mix.is_plain = list.iter().all(Entry::is_listed) && chain.random.random_bool(PLAIN);
        chain.start_from(tables, &list);
        self.first.clone_from(&chain.best);
        self.stopping = EarlyStopping::default();
        let steps = self.run_length * length * chain.random.random_range(0.5..1.5);
        let entries = heated_entries(chain);
        let hottest = HOTTEST.min(HEAT_PER_SWEEP * steps / entries);
        let slopes = if tables.target.is_some() { TARGET_SLOPE } else { VALUE_SLOPE };
        let prudent = (chain.shortages as f64 / (self.tries + 1) as f64 - RARE_SHORTAGES).clamp(0.0, MOST_PRUDENT);
        let counts_surplus = tables.target.is_none() && chain.random.random_bool(COUNTING_SURPLUS);
        let is_soft = chain.shortages > 0 && chain.random.random_bool(SOFT);
        chain.cooling = Cooling {
            temperature: hottest * log_uniform(&mut chain.random, FIRST_TEMPERATURE) / entries,
            rate: libm::pow(COOLED, 1.0 / steps),
            steps_left: steps as u64,
            slope_weight: log_uniform(&mut chain.random, slopes),
            penalty: if is_soft { 1.0 / f64::from(tables.horizon - tables.rules.first_tick) } else { 0.0 },
            penalty_rate: libm::exp((PENALTY_SWING / steps).min(FASTEST_SWING)),
            is_prudent: chain.random.random_bool(prudent),
            surplus_weight: if counts_surplus { log_uniform(&mut chain.random, SURPLUS_WEIGHT) } else { 0.0 },
            entry_weight: log_uniform(&mut chain.random, ENTRY_WEIGHT.start..ENTRY_WEIGHT.end.max(LIST_COST / hottest)),
        };
    }
}

/// The number of entries that a run's heat is shared among.
fn heated_entries(chain: &Chain) -> f64 {
    (chain.best.list.len() as f64).max(SHORT_LIST)
}
