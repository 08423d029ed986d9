//! What is being built when: a band for each order, and a bar from each placement to its delivery.

use warcouncil_economy::{OrderId, Plan, Tick};

use super::Picture;
use super::axis::{self, Axis};
use super::canvas::{Anchor, Area, COLOURS, Canvas, fitted, width_of};
use crate::plan::words::{Words, grouped};
use crate::tr;

const LANE: f64 = 22.0;
const BAND_GAP: f64 = 8.0;
/// Further bars overlap.
const MOST_LANES: usize = 6;
/// An order with more placements than this gets one bar for all that fall in each of this many spans of time.
const MOST_BARS: usize = 300;
const WIDEST_NAME: f64 = 170.0;

struct Bar {
    from: Tick,
    to: Tick,
    count: i128,
    lane: usize,
}

pub(super) fn draw(words: Words<'_>, plan: &Plan, mut canvas: Canvas) -> Option<Picture> {
    let (game, widest) = (words.game, WIDEST_NAME.min(canvas.width / 3.0));
    let mut orders: Vec<OrderId> = Vec::new();
    let later = plan.phases().into_iter().flat_map(|phase| phase.introduces);
    for order in game.under_way().iter().map(|batch| batch.order).chain(later) {
        if !orders.contains(&order) && words.is_told(order) {
            orders.push(order);
        }
    }
    let deliveries = game.deliveries(plan);
    let bands: Vec<_> = orders.into_iter().map(|order| (order, bars(words, plan, &deliveries, order))).collect();
    let depth = |bars: &[Bar]| bars.iter().map(|bar| (bar.lane + 1) as f64 * LANE).fold(0.0, f64::max) + BAND_GAP;
    let left =
        12.0 + bands.iter().map(|&(order, _)| width_of(words.order(order))).reduce(f64::max)?.clamp(56.0, widest);
    let area = Area {
        left,
        top: 4.0,
        width: canvas.width - 28.0 - left,
        height: bands.iter().map(|(_, bars)| depth(bars)).sum(),
    };
    let time = axis::of_time(words, game.end_of(plan));
    time.draw_below(&mut canvas, area);
    let mut top = area.top;
    for (index, (order, bars)) in bands.iter().enumerate() {
        let band = Area { top, height: depth(bars), ..area };
        canvas.text((left - 8.0, top + band.height / 2.0), Anchor::End, &fitted(words.order(*order), widest));
        canvas.rule((left, band.bottom()), (band.right(), band.bottom()));
        for bar in bars {
            let (name, from, to) = (words.order(*order), words.short_time(bar.from), words.short_time(bar.to));
            let count = grouped(bar.count.into());
            let note = tr!(words.lang, "{count} {name}, from {from} to {to}", "{count} {name}，从 {from} 到 {to}");
            draw_bar(&mut canvas, band, &time, bar, COLOURS[index % COLOURS.len()], &note);
        }
        top = band.bottom();
    }
    Some(canvas.finish(tr!(words.lang, "What is being built", "建造时间线"), area.bottom() + axis::DEPTH))
}

fn draw_bar(canvas: &mut Canvas, band: Area, time: &Axis, bar: &Bar, colour: &str, note: &str) {
    let (left, right) = (time.x(band, bar.from.0.into()), time.x(band, bar.to.0.into()));
    let top = band.top + BAND_GAP / 2.0 + bar.lane as f64 * LANE + 1.0;
    let area = Area { left, top, width: (right - left - 1.0).max(1.5), height: LANE - 2.0 };
    canvas.rectangle(area, &format!(r#"rx="2" fill="{colour}" fill-opacity=".35" stroke="{colour}""#), note);
    let count = axis::short(bar.count as f64);
    if width_of(&count) <= area.width {
        canvas.text((left + area.width / 2.0, top + area.height / 2.0), Anchor::Middle, &count);
    }
}

/// The bars of one order, each in the first lane that is free.
fn bars(words: Words<'_>, plan: &Plan, deliveries: &[Tick], order: OrderId) -> Vec<Bar> {
    let under_way = words.game.under_way().iter().filter(|batch| batch.order == order);
    let placed: Vec<_> = plan.placements().iter().zip(deliveries).filter(|(it, _)| it.order == order).collect();
    let span = if placed.len() > MOST_BARS { words.game.end_of(plan).0.div_ceil(MOST_BARS as u32).max(1) } else { 1 };
    let placed = placed.chunk_by(|(one, _), (next, _)| one.tick.0 / span == next.tick.0 / span).map(|run| {
        let count = run.iter().fold(0, |count: i128, (one, _)| count.saturating_add(one.count));
        (run[0].0.tick, *run[run.len() - 1].1, count)
    });
    let mut free_from = [Tick(0); MOST_LANES];
    let bar = |(from, to, count)| {
        let lane = (0..MOST_LANES).min_by_key(|&lane| free_from[lane].max(from)).unwrap_or(0);
        free_from[lane] = to;
        Bar { from, to, count, lane }
    };
    under_way.map(|batch| (Tick(0), batch.at, batch.count)).chain(placed).map(bar).collect()
}
