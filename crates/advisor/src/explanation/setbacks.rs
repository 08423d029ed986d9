//! The ends of a fight that open a way to a unit: its screen dies in its own attack, or a kill frees a hex.

use std::sync::Arc;

use warcouncil_tactics::{Hex, Limits, State, View};
use web_time::Instant;

use super::{AdvisedStep, NOISE, Risk, risks_on};

/// A smaller rise in a chance that was there already is not worth a sentence.
const LEAST_RISE: f64 = 0.05;

/// A death in the side's own turn, after which other units are in more danger.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setback {
    /// The hex of the unit that dies.
    pub at: Hex,
    /// Whether that is one of the side's attackers; otherwise it is their target.
    pub is_attacker: bool,
    /// The chance of that death.
    pub chance: f64,
    /// The units that are no longer proved safe, or whose chance of death is shown to rise by 5 points or more.
    pub risks: Vec<Risk>,
}

/// Each death that the attacks may or may not bring, with no risks yet.
pub(super) fn uncertain_deaths(steps: &[AdvisedStep]) -> Vec<Setback> {
    let mut deaths: Vec<Setback> = Vec::new();
    for step in steps {
        let Some((target, odds)) = step.attack.as_ref().and_then(|attack| Some((attack.target, attack.odds?))) else {
            continue;
        };
        // The odds of a later attack on a target include the earlier ones.
        deaths.retain(|death| death.at != target);
        if odds.kill > 0.0 && odds.kill < 1.0 - NOISE {
            deaths.push(Setback { at: target, is_attacker: false, chance: odds.kill, risks: Vec::new() });
        }
        if odds.risk > 0.0 {
            deaths.push(Setback { at: step.walk.to, is_attacker: true, chance: odds.risk, risks: Vec::new() });
        }
    }
    deaths
}

/// Judges the board `end` without each of the dead in turn, and keeps the deaths that make it worse than `usual`:
/// first those that endanger a leader, then the likeliest.
pub(super) fn judge(deaths: Vec<Setback>, view: &View, end: &State, usual: &[Risk], limits: &Limits) -> Vec<Setback> {
    let (started, mut each) = (Instant::now(), limits.clone());
    each.time = limits.time.map(|time| time / deaths.len().max(1) as u32);
    let is_worse = |risk: &Risk| {
        let before = usual.iter().find(|it| it.kill.target == risk.kill.target).map_or(0.0, |it| it.kill.bound);
        if before == 0.0 { risk.kill.bound > 0.0 } else { risk.kill.chance >= before + LEAST_RISE }
    };
    let mut setbacks = Vec::new();
    for mut death in deaths {
        // Each search may run a little over its time, and that adds up. A cancelled one gives only its quick bounds.
        if limits.time.is_some_and(|time| started.elapsed() > time) {
            each.cancel = Some(Arc::new(true.into()));
        }
        let mut board = end.clone();
        if board.remove(death.at).is_ok() {
            death.risks = risks_on(view, &board, &each).into_iter().filter(is_worse).collect();
        }
        if !death.risks.is_empty() {
            setbacks.push(death);
        }
    }
    let hurts_leader = |setback: &Setback| setback.risks.iter().any(|risk| risk.leader);
    setbacks.sort_by(|a, b| hurts_leader(b).cmp(&hurts_leader(a)).then(b.chance.total_cmp(&a.chance)));
    setbacks
}
