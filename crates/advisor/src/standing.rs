//! Who stood better over a game, in gold.

use std::collections::BTreeSet;

use warcouncil_tactics::{History, Moment, SideId, Sight, State, Status, View};

use crate::evaluation::{village, worth};

/// What one side had over the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The side.
    pub side: SideId,
    /// At the end of each turn, and at the last moment.
    pub course: Vec<Assets>,
}

/// What a side had at one moment. It is an estimate, by the adviser's [`Weights`](crate::Weights).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assets {
    /// The moment.
    pub moment: Moment,
    /// The worth of its units, with their wounds and their experience.
    pub units: f64,
    /// The worth of its villages.
    pub villages: f64,
    /// Its gold.
    pub gold: i32,
    /// By how much the three together exceed those of its strongest enemy.
    pub lead: f64,
}

/// For each side that has had a turn. With a `viewer`, only from what that side could see: there is then no figure for
/// a moment at which fog or shroud hid the enemy's gold.
pub(crate) fn standings(history: &History, viewer: Option<SideId>) -> Vec<Standing> {
    let sides: BTreeSet<SideId> = history.steps().iter().map(|step| step.moment.side).collect();
    let mut standings: Vec<Standing> = sides.iter().map(|&side| Standing { side, course: Vec::new() }).collect();
    let turns = history.steps().chunk_by(|one, next| one.moment.turn == next.moment.turn);
    for step in turns.filter_map(<[_]>::last) {
        let sight = if viewer.is_some() { Sight::Player } else { Sight::All };
        let Ok(view) = step.state.view(viewer.unwrap_or(step.moment.side), sight) else { continue };
        let known = view.state();
        let assets = |&side: &SideId| assets(&view, &known, side, step.moment);
        let Some(all) = sides.iter().map(assets).collect::<Option<Vec<Assets>>>() else { continue };
        let total = |assets: &Assets| assets.units + assets.villages + f64::from(assets.gold);
        for (standing, own) in standings.iter_mut().zip(&all) {
            let enemies = sides.iter().zip(&all).filter(|(side, _)| view.are_enemies(standing.side, **side));
            if let Some(strongest) = enemies.map(|(_, assets)| total(assets)).reduce(f64::max) {
                standing.course.push(Assets { lead: total(own) - strongest, ..*own });
            }
        }
    }
    standings.retain(|standing| !standing.course.is_empty());
    standings
}

/// Without the lead. `known` is the state of `view`.
fn assets(view: &View, known: &State, side: SideId, moment: Moment) -> Option<Assets> {
    let gold = view.gold(side)?;
    let army = known.units().filter(|unit| unit.side == side && !unit.statuses.has(Status::Petrified));
    let villages = known.villages(side).len() as f64 * village(&known.view(side, Sight::All).ok()?);
    Some(Assets { moment, units: army.fold(0.0, |sum, unit| sum + worth(&unit)), villages, gold, lead: 0.0 })
}
