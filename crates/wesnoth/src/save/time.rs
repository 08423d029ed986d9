//! Times of day.

use warcouncil_tactics::{Schedule, Setup, TimeArea, TimeOfDay};
use warcouncil_wml::Node;

use super::Save;
use super::side::listed_hexes;
use crate::values::shown;
use crate::{Error, Series};

const MAX_TIMES: usize = 1000;

pub(super) fn read(save: &Save, setup: &mut Setup, allowance: &mut usize) -> Result<(), Error> {
    setup.schedule = schedule(save, &save.snapshot, setup.turn)?;
    // An area with no times only gives its hexes a name.
    for area in save.snapshot.all("time_area").filter(|area| area.child("time").is_some()) {
        let hexes = listed_hexes(save, area, &setup.board, allowance)?;
        setup.time_areas.push(TimeArea::new(hexes, schedule(save, area, setup.turn)?));
    }
    setup.liminal_penalty = Series::of(save.version()) != Some(Series::V1_16);
    let least = if Series::of(save.version()) >= Some(Series::V1_18) { 25 } else { 0 };
    setup.liminal_bonus = match save.number(&save.snapshot, "liminal_bonus")? {
        Some(stated) => stated,
        // Up to 1.14, twilight gave no bonus and the other times a penalty.
        None if save.is_self_contained() => 0,
        None => fair_liminal_bonus(&setup.schedule).max(least),
    };
    Ok(())
}

fn schedule(save: &Save, tag: &Node, turn: u32) -> Result<Schedule, Error> {
    let time =
        |time| Ok(TimeOfDay::new(shown(Node::text(time, "name")), save.number(time, "lawful_bonus")?.unwrap_or(0)));
    let times = tag.all("time").map(time).collect::<Result<Vec<_>, Error>>()?;
    if times.len() > MAX_TIMES {
        return Err(save.too_many("times of day", MAX_TIMES));
    }
    let current = save.number::<i64>(tag, "current_time")?.unwrap_or(i64::from(turn) - 1);
    let current = current.checked_rem_euclid(times.len() as i64).unwrap_or(0);
    Ok(Schedule::new(times, current as usize))
}

/// Of the bonuses in the schedule, the one with which a liminal unit gains most nearly as much over a day as the
/// better off of a fearless lawful and a fearless chaotic unit.
fn fair_liminal_bonus(schedule: &Schedule) -> i32 {
    let bonuses = || schedule.times.iter().map(|time| i64::from(time.lawful_bonus));
    let day_total = |gain: &dyn Fn(i64) -> i64| bonuses().map(gain).sum::<i64>();
    let aim = day_total(&|bonus| bonus.max(0)).max(day_total(&|bonus| (-bonus).max(0)));
    let misses = bonuses().map(i64::abs).map(|peak| ((day_total(&|bonus| peak - bonus.abs()) - aim).abs(), peak));
    misses.filter(|&(miss, _)| miss < aim).min().map_or(0, |(_, peak)| peak.try_into().unwrap_or(i32::MAX))
}
