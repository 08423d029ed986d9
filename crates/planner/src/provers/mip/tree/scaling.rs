//! The floating-point copy of a programme, scaled so that a growing economy looks the same size at every tick.
//!
//! Nothing here needs to be exact: a poor copy gives poor duals, and so a weak bound, but never a wrong one.

use crate::provers::mip::program::{Program, Range, Role, approximate, is_infinite};
use crate::provers::mip::simplex::sparse::Sparse;
use crate::provers::mip::simplex::{Bounds, Relaxation};

/// Counts up to this need no scaling.
const MODEST: f64 = 64.0;
/// How far a count may pass its bounds.
const TOLERANCE: f64 = 1e-7;
/// All the small costs that break ties together move the objective by less than this.
pub const PERTURBATION: f64 = 1e-4;

pub struct Scaled {
    pub relaxation: Relaxation,
    /// What one unit of each variable of the relaxation stands for. Powers of two, so scaling loses nothing.
    pub units: Vec<f64>,
    /// The same for the objective.
    pub objective_unit: f64,
    /// The column that is the whole objective, if one is.
    pub objective_column: Option<usize>,
}

impl Scaled {
    /// `size(column)` is about how large a count gets.
    pub fn new(program: &Program, size: impl Fn(usize) -> f64) -> Self {
        let grains = grains(program);
        let mut growth: f64 = 1.0;
        let mut units: Vec<f64> = Vec::with_capacity(program.ranges.len());
        for (index, column) in program.columns.iter().enumerate() {
            let same_tick = (index..program.width()).take_while(|&other| program.columns[other].tick == column.tick);
            let counts = same_tick.filter(|&other| matches!(program.columns[other].role, Role::Count(_)));
            growth = counts.map(|other| power_of_two(size(other) / MODEST)).fold(growth, f64::max);
            let reach = power_of_two(extent(program.ranges[index])).max(1.0);
            units.push(if program.is_branching_column(index) { growth.min(reach) } else { grains[index] * growth });
        }
        let mut tolerances: Vec<f64> =
            grains.iter().zip(&units).map(|(grain, unit)| TOLERANCE * grain / unit).collect();
        let mut rows = Sparse::default();
        for row in 0..program.by_row.len() {
            let terms = || program.by_row.line(row).iter().map(|&(column, it)| (column as usize, approximate(it)));
            let unit = power_of_two(terms().map(|(column, it)| it.abs() * units[column]).fold(1.0, f64::max));
            let grain = terms().map(|(column, it)| it.abs() * grains[column]).fold(unit, f64::min);
            for (column, coefficient) in terms() {
                rows.push(column as u32, -coefficient * units[column] / unit);
            }
            rows.close();
            units.push(unit);
            tolerances.push(TOLERANCE * grain / unit);
        }
        let objective_unit = units[program.objective_variable()];
        let mut costs = perturbation(program, &units, objective_unit);
        let objective = rows.line(program.objective_row());
        for &(column, cost) in objective {
            costs[column as usize] += cost;
        }
        let objective_column = match *objective {
            [(column, cost)] if cost < 0.0 => Some(column as usize),
            _ => None,
        };
        Self { relaxation: Relaxation::new(rows, costs, tolerances), units, objective_unit, objective_column }
    }

    /// Scaled by the ranges of the counts, for want of a solution to go by.
    pub fn by_ranges(program: &Program) -> Self {
        Self::new(program, |column| {
            let size = extent(program.ranges[column]);
            if size < 1e38 { size } else { 0.0 }
        })
    }

    /// The size that a variable was scaled for.
    pub fn size_of(&self, variable: usize) -> f64 {
        self.units[variable] * MODEST
    }

    /// The bounds that the relaxation is given for a variable with `range`, measured from `origin`.
    ///
    /// They are wider than the range where the range would only stall the simplex. Safe bounds use the true ranges.
    #[inline]
    pub fn bounds(&self, program: &Program, variable: usize, range: Range, origin: i128) -> Bounds {
        let is_income = program.columns.get(variable).is_some_and(|column| column.role == Role::Income);
        let range = if is_income { program.ranges[variable] } else { range };
        if variable == program.objective_variable() {
            return Bounds { lower: f64::NEG_INFINITY, upper: f64::INFINITY };
        }
        let from_origin =
            |end: i128, infinity: f64| if is_infinite(end) { infinity } else { approximate(end - origin) };
        // Once the objective rests on its own bound every dual is zero, and nothing guides the search.
        let leeway = if Some(variable) == self.objective_column { 0.99 } else { 0.0 };
        let unit = self.units[variable];
        Bounds {
            lower: from_origin(range.least, f64::NEG_INFINITY) / unit,
            upper: (from_origin(range.most, f64::INFINITY) + leeway) / unit,
        }
    }
}

/// About how much of each column goes with one order: 1 for a count, a typical price for money.
fn grains(program: &Program) -> Vec<f64> {
    let mut grains = vec![1.0; program.width()];
    for column in (0..program.width()).filter(|&column| !program.is_branching_column(column)) {
        let mut largest_ratio: f64 = 1.0;
        for &(row, own) in program.by_column.line(column) {
            for &(other, coefficient) in program.by_row.line(row as usize) {
                if program.is_branching_column(other as usize) {
                    largest_ratio = largest_ratio.max((approximate(coefficient) / approximate(own)).abs());
                }
            }
        }
        grains[column] = power_of_two(largest_ratio);
    }
    grains
}

/// Cost perturbation: tiny, uneven costs on the counts. They keep the simplex method from stalling, and its
/// plans free of waste.
fn perturbation(program: &Program, units: &[f64], objective_unit: f64) -> Vec<f64> {
    let share = PERTURBATION / program.width() as f64 / objective_unit;
    let cost = |column: usize| {
        let uneven = 0.5 + 0.5 * (column as f64 * std::f64::consts::SQRT_2).fract();
        let is_count = matches!(program.columns[column].role, Role::Count(_));
        if is_count { uneven * share * units[column] / extent(program.ranges[column]).max(1.0) } else { 0.0 }
    };
    (0..program.width()).map(cost).collect()
}

/// How far from zero a range reaches.
pub fn extent(range: Range) -> f64 {
    approximate(range.most.max(-range.least))
}

/// The greatest power of two that is at most `value`, or 0.
fn power_of_two(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & (0x7ff << 52))
}
