//! The ends of a fight that endanger a unit: its screen dies attacking, a kill frees a hex, or the target advances.

use std::sync::Arc;

use warcouncil_tactics::{Hex, Limits, State, Unit, View};
use web_time::Instant;

use super::series::Advancement;
use super::{AdvisedStep, NOISE, Risk, risks_on};

/// A smaller rise in a chance that was there already is not worth a sentence.
const LEAST_RISE: f64 = 0.05;

/// An end of the side's own attacks, after which its units are in more danger.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setback {
    /// The hex of the unit that dies or advances.
    pub at: Hex,
    /// What happens to it.
    pub cause: SetbackCause,
    /// The chance of that.
    pub chance: f64,
    /// The units that are no longer proved safe, or whose chance of death is shown to rise by 5 points or more.
    pub risks: Vec<Risk>,
}

/// What happens in a [`Setback`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetbackCause {
    /// One of the side's attackers dies.
    AttackerDies,
    /// Their target dies, and its hex is free.
    TargetDies,
    /// Their target lives, and advances to this type.
    TargetAdvances(String),
}

/// What may be a setback, with the change that it makes to the board.
pub(super) struct Candidate {
    setback: Setback,
    dead: Vec<Hex>,
    advanced: Option<Unit>,
}

impl Candidate {
    fn death(at: Hex, cause: SetbackCause, chance: f64) -> Self {
        Self { setback: Setback { at, cause, chance, risks: Vec::new() }, dead: vec![at], advanced: None }
    }

    fn advancement(Advancement { unit, chance, fallen }: Advancement) -> Self {
        let cause = SetbackCause::TargetAdvances(unit.type_id.clone());
        Self { setback: Setback { at: unit.at, cause, chance, risks: Vec::new() }, dead: fallen, advanced: Some(unit) }
    }

    fn board(&self, end: &State) -> Option<State> {
        let mut board = end.clone();
        for &at in &self.dead {
            board.remove(at).ok()?;
        }
        if let Some(unit) = &self.advanced {
            board.put(unit.clone()).ok()?;
        }
        Some(board)
    }
}

/// Each death that the attacks may or may not bring, and each of the targets' `advancements`.
pub(super) fn candidates(steps: &[AdvisedStep], advancements: Vec<Advancement>) -> Vec<Candidate> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for step in steps {
        let Some((target, odds)) = step.attack.as_ref().and_then(|attack| Some((attack.target, attack.odds?))) else {
            continue;
        };
        // The odds of a later attack on a target include the earlier ones.
        candidates.retain(|earlier| earlier.setback.at != target);
        if odds.kill > 0.0 && odds.kill < 1.0 - NOISE {
            candidates.push(Candidate::death(target, SetbackCause::TargetDies, odds.kill));
        }
        if odds.risk > 0.0 {
            candidates.push(Candidate::death(step.walk.to, SetbackCause::AttackerDies, odds.risk));
        }
    }
    candidates.extend(advancements.into_iter().map(Candidate::advancement));
    candidates
}

/// Judges the board `end` with each candidate in turn, and keeps those that make it worse than `usual`: first those that
/// endanger a leader, then the likeliest.
pub(super) fn judge(
    candidates: &[Candidate],
    view: &View,
    end: &State,
    usual: &[Risk],
    limits: &Limits,
) -> Vec<Setback> {
    let (started, mut each) = (Instant::now(), limits.clone());
    each.time = limits.time.map(|time| time / candidates.len().max(1) as u32);
    let is_worse = |risk: &Risk| {
        let before = usual.iter().find(|it| it.kill.target == risk.kill.target).map_or(0.0, |it| it.kill.bound);
        if before == 0.0 { risk.kill.bound > 0.0 } else { risk.kill.chance >= before + LEAST_RISE }
    };
    let mut setbacks = Vec::new();
    for candidate in candidates {
        // Each search may run a little over its time, and that adds up. A cancelled one gives only its quick bounds.
        if limits.time.is_some_and(|time| started.elapsed() > time) {
            each.cancel = Some(Arc::new(true.into()));
        }
        let Some(board) = candidate.board(end) else { continue };
        let risks: Vec<Risk> = risks_on(view, &board, &each).into_iter().filter(is_worse).collect();
        if !risks.is_empty() {
            setbacks.push(Setback { risks, ..candidate.setback.clone() });
        }
    }
    let hurts_leader = |setback: &Setback| setback.risks.iter().any(|risk| risk.leader);
    setbacks.sort_by(|a, b| hurts_leader(b).cmp(&hurts_leader(a)).then(b.chance.total_cmp(&a.chance)));
    setbacks
}
