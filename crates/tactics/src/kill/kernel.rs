//! What one attack does to the target at all its hit points together, in the form that is quickest to apply.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::archive::{Archive, Ending, Outcome};
use super::target::Meeting;
use crate::limits::{Clock, Stopped};

/// Chances that differ by less are the same but for rounding.
pub(super) const ROUNDING: f64 = 1e-14;

/// The chances of one change of hit points: from `from` to `to`, from `from + 1` to `to + 1`, and so on.
#[derive(Debug)]
pub(super) struct Band {
    pub from: i32,
    pub to: i32,
    pub chances: Vec<f64>,
}

#[derive(Debug)]
pub(super) struct Kernel {
    /// The hit points of the first entry of `deaths`.
    pub first: i32,
    /// The chance that the target dies.
    pub deaths: Vec<f64>,
    /// The ways in which it survives.
    pub outcomes: Vec<(Outcome, Vec<Band>)>,
    /// Whether fewer hit points before never make it likelier to survive with some outcome and at least so many.
    pub keeps_order: bool,
}

impl Kernel {
    pub fn new(archive: &Archive, meeting: &Meeting, hps: RangeInclusive<i32>, clock: Clock) -> Result<Self, Stopped> {
        let record = archive.record(&meeting.bout)?;
        let mut kernel = Self { first: *hps.start(), deaths: Vec::new(), outcomes: Vec::new(), keeps_order: true };
        let mut places: FxHashMap<(Outcome, i32), (usize, usize)> = FxHashMap::default();
        let (mut weaker, mut endings, mut size) = (Vec::new(), Vec::new(), 0);
        for hp in hps {
            let row = archive.row(&record, meeting.healed(hp), clock)?;
            kernel.deaths.push(row.death);
            endings.clear();
            endings.extend(row.endings.iter().map(|ending| meeting.concluded(ending)));
            Ending::tidy(&mut endings);
            kernel.keeps_order &= is_no_healthier(&weaker, &endings);
            for ending in &endings {
                let key = (ending.outcome, ending.hp - hp);
                let (outcome, band) = *places.entry(key).or_insert_with(|| kernel.open_band(hp, ending));
                let Band { from, chances, .. } = &mut kernel.outcomes[outcome].1[band];
                size += (hp - *from) as usize + 1 - chances.len();
                chances.resize((hp - *from) as usize, 0.0);
                chances.push(ending.chance);
            }
            if size > 4096 {
                archive.store(std::mem::take(&mut size) * size_of::<f64>())?;
            }
            std::mem::swap(&mut weaker, &mut endings);
        }
        Ok(kernel)
    }

    /// The average hit points that it leaves of so many.
    pub fn mean_after(&self, hp: i32) -> f64 {
        let term = |band: &Band| {
            let chance = band.chances.get(usize::try_from(hp - band.from).ok()?)?;
            Some(chance * f64::from(hp - band.from + band.to))
        };
        self.outcomes.iter().flat_map(|outcome| &outcome.1).filter_map(term).sum()
    }

    /// The multiplications that it takes to apply.
    pub fn size(&self) -> usize {
        self.deaths.len() + self.outcomes.iter().flat_map(|it| &it.1).map(|band| band.chances.len()).sum::<usize>()
    }

    fn open_band(&mut self, hp: i32, ending: &Ending) -> (usize, usize) {
        let outcome = self.outcomes.iter().position(|known| known.0 == ending.outcome).unwrap_or_else(|| {
            self.outcomes.push((ending.outcome, Vec::new()));
            self.outcomes.len() - 1
        });
        let bands = &mut self.outcomes[outcome].1;
        bands.push(Band { from: hp, to: ending.hp, chances: Vec::with_capacity(64) });
        (outcome, bands.len() - 1)
    }
}

/// Whether, for each outcome and each number of hit points, `a` is no likelier than `b` to leave at least so many.
fn is_no_healthier(a: &[Ending], b: &[Ending]) -> bool {
    a.chunk_by(|x, y| x.outcome == y.outcome).all(|alike| {
        let mut others = b.iter().filter(|other| other.outcome == alike[0].outcome).peekable();
        let mut spare = 0.0;
        alike.iter().all(|ending| {
            while let Some(other) = others.next_if(|other| other.hp >= ending.hp) {
                spare += other.chance;
            }
            spare -= ending.chance;
            spare > -ROUNDING
        })
    })
}
