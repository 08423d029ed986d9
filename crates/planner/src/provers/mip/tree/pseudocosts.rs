//! Pseudocosts: what the objective has lost, on average, for each unit that a column was pushed down or up.

use super::node::Decision;

/// The window of the average: each new observation weighs at least one part in this many.
const WINDOW: f64 = 30.0;
/// A shorter push counts as this long, or its loss for each unit would be mostly noise.
const LEAST_DISTANCE: f64 = 0.05;

/// What one branching, real or strong, lost for each unit.
#[derive(Clone, Copy, Debug)]
struct Observation {
    column: usize,
    is_up: bool,
    loss_rate: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Average {
    mean: f64,
    count: u32,
}

#[derive(Clone, Debug)]
pub struct Pseudocosts {
    /// For each column, down and then up.
    averages: Vec<[Average; 2]>,
    total: u32,
    /// What a dive's copy has observed, for [`Self::merge`].
    unmerged: Vec<Observation>,
}

impl Pseudocosts {
    pub fn new(width: usize) -> Self {
        Self { averages: vec![[Average::default(); 2]; width], total: 0, unmerged: Vec::new() }
    }

    /// Notes that `decision` lowered the relaxation's value by `loss`.
    pub fn observe(&mut self, decision: &Decision, loss: f64) {
        let loss_rate = loss.max(0.0) / decision.distance.abs().max(LEAST_DISTANCE);
        let observation = Observation { column: decision.column, is_up: decision.distance > 0.0, loss_rate };
        self.add(observation);
        self.unmerged.push(observation);
    }

    /// Adds what a copy of these pseudocosts has observed.
    pub fn merge(&mut self, copy: Self) {
        for observation in copy.unmerged {
            self.add(observation);
        }
    }

    fn add(&mut self, observation: Observation) {
        let Average { mean, count } = &mut self.averages[observation.column][usize::from(observation.is_up)];
        *count = count.saturating_add(1);
        *mean += (observation.loss_rate - *mean) / f64::from(*count).min(WINDOW);
        self.total = self.total.saturating_add(1);
    }

    /// What moving a column by `distance`, of either sign, is expected to lose.
    pub fn expected_loss(&self, column: usize, distance: f64) -> f64 {
        self.averages[column][usize::from(distance > 0.0)].mean * distance.abs()
    }

    /// The observations of a column, in the direction that has fewer.
    pub fn reliability(&self, column: usize) -> u32 {
        let [down, up] = self.averages[column];
        down.count.min(up.count)
    }

    /// The observations of all columns.
    pub fn total(&self) -> u32 {
        self.total
    }
}
