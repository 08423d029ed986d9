//! Scales, and the round values to mark on them.

use warcouncil_economy::{Game, Tick};

use super::canvas::{Anchor, Area, Canvas, width_of};
use crate::plan::words::Words;

/// The room that a horizontal axis and its title take below a plot.
pub(super) const DEPTH: f64 = 44.0;

pub(super) struct Axis {
    low: f64,
    high: f64,
    pub logarithmic: bool,
    pub marks: Vec<(f64, String)>,
    title: String,
}

/// Whether the values grow so much that a linear scale would flatten most of them.
pub(super) fn wants_log(values: impl Iterator<Item = f64>) -> bool {
    let mut values: Vec<f64> = values.filter(|&value| value != 0.0).collect();
    values.sort_by(f64::total_cmp);
    matches!(values[..], [least, .., most] if least > 0.0 && most > 1000.0 && most > 100.0 * values[values.len() / 4])
}

/// From tick 0 to `end`, marked in game time.
pub(super) fn of_time(words: Words<'_>, end: Tick) -> Axis {
    let marks = round_times(words.game, end).unwrap_or_else(|| {
        let step = round_step(f64::from(end.0) / 9.0).max(1.0) as usize;
        (0..=end.0).step_by(step).map(|tick| (tick.into(), words.short_time(Tick(tick)))).collect()
    });
    Axis { low: 0.0, high: end.0.max(1).into(), logarithmic: false, marks, title: words.time_title().to_owned() }
}

/// Up to ten marks a round time apart, if the game has a clock and some round time is a whole number of its ticks.
fn round_times(game: &Game, end: Tick) -> Option<Vec<(f64, String)>> {
    let clock = game.clock()?;
    let steps = [("s", &[1, 5, 10, 30][..]), ("min", &[1, 2, 5, 10, 30]), ("h", &[1, 2, 4, 8, 12]), ("d", &[1, 2, 5])];
    let mut steps = steps.into_iter().flat_map(|(unit, sizes)| sizes.iter().map(move |size| (size, unit)));
    let is_apt = |step: Tick| step.0 * 9 >= end.0 && step.0 * 2 <= end.0;
    let (size, unit) = steps.find(|(size, unit)| game.parse_time(&format!("{size}{unit}")).is_ok_and(is_apt))?;
    let ticks = (0..).map_while(|mark| game.parse_time(&format!("{}{unit}", mark * size)).ok());
    Some(ticks.take_while(|&tick| tick <= end).map(|tick| (tick.0.into(), clock.write_to_the_second(tick))).collect())
}

impl Axis {
    /// A linear scale that just holds `values`.
    pub fn around(values: impl Iterator<Item = f64> + Clone) -> Self {
        let (low, high) = extent(values.clone());
        let least_step = if { values }.all(|value| value.fract() == 0.0) { 1.0 } else { 0.0 };
        let span = if high > low { high - low } else { low.abs().max(1.0) };
        let step = round_step(span / 6.0).max(least_step);
        let first = (low / step).floor();
        let count = ((high / step).ceil() - first).clamp(1.0, 12.0) as u32;
        let marks = (0..=count).map(|index| (first + f64::from(index)) * step).map(|value| (value, short(value)));
        let (low, high) = (first * step, (first + f64::from(count)) * step);
        Self { low, high, logarithmic: false, marks: marks.collect(), title: String::new() }
    }

    /// A scale for amounts: from zero, or by powers of ten where growth calls for it.
    pub fn for_amounts(values: impl Iterator<Item = f64> + Clone) -> Self {
        if !wants_log(values.clone()) {
            return Self::around(values.chain([0.0]));
        }
        let (least, most) = extent(values.filter(|&value| value > 0.0));
        let (low, high) = (least.log10().floor(), most.log10().ceil());
        let powers = (low as i32..=high as i32).step_by(((high - low) / 7.0).ceil().max(1.0) as usize);
        let marks = powers.map(|power| 10f64.powi(power)).map(|value| (value, short(value))).collect();
        Self { low, high, logarithmic: true, marks, title: String::new() }
    }

    /// For values that are ticks.
    pub fn in_game_time(mut self, words: Words<'_>) -> Self {
        for (value, label) in &mut self.marks {
            *label = words.short_time(Tick(*value as u32));
        }
        self
    }

    pub fn titled(self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self }
    }

    /// Where `value` lies, from 0 to 1. On a log scale, nothing is drawn at the bottom.
    pub fn fraction(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.log10() } else { value };
        ((value - self.low) / (self.high - self.low).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    pub fn x(&self, area: Area, value: f64) -> f64 {
        area.left + self.fraction(value) * area.width
    }

    /// Draws this as the horizontal axis of `area`.
    pub fn draw_below(&self, canvas: &mut Canvas, area: Area) {
        let widest = self.marks.iter().map(|(_, label)| width_of(label) + 10.0).fold(0.0, f64::max);
        let every = (widest * self.marks.len().saturating_sub(1) as f64 / area.width).ceil().max(1.0);
        for (value, label) in self.marks.iter().step_by(every as usize) {
            let x = self.x(area, *value);
            canvas.rule((x, area.top), (x, area.bottom()));
            canvas.text((x, area.bottom() + 13.0), Anchor::Middle, label);
        }
        canvas.text((area.left + area.width / 2.0, area.bottom() + 32.0), Anchor::Middle, &self.title);
    }
}

/// The least and the greatest, or zeros if there are none.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values
        .map(|value| (value, value))
        .reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
        .unwrap_or_default()
}

/// The first of 1, 2 or 5 times a power of ten that is at least `step`.
fn round_step(step: f64) -> f64 {
    let power = 10f64.powf(step.max(1e-30).log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&round| round >= step).unwrap_or(10.0 * power)
}

/// A number in a few characters: `250`, `0.045`, `2.5M` or `3e21`.
pub(super) fn short(value: f64) -> String {
    let trimmed = |digits: &str| digits.trim_end_matches('0').trim_end_matches('.').to_owned();
    if value == 0.0 {
        return "0".to_owned();
    }
    if (1e-3..1e5).contains(&value.abs()) {
        return trimmed(&format!("{value:.5}"));
    }
    let prefixes = [(1e3, 'k'), (1e6, 'M'), (1e9, 'G'), (1e12, 'T')];
    if let Some((size, prefix)) = prefixes.into_iter().find(|(size, _)| (1.0..1e3).contains(&(value.abs() / size))) {
        return format!("{}{prefix}", trimmed(&format!("{:.2}", value / size)));
    }
    let scientific = format!("{value:.2e}");
    scientific.split_once('e').map_or(scientific.clone(), |(digits, power)| format!("{}e{power}", trimmed(digits)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_are_short_at_every_size() {
        let labels = [0.0, 0.045, 12_000.0, 100_000.0, -2.5e6, 69_510_494.0, 1e9, 3e21].map(super::short);
        assert_eq!(labels, ["0", "0.045", "12000", "100k", "-2.5M", "69.51M", "1G", "3e21"]);
    }
}
