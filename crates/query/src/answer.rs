//! What comes back.

use warcouncil_advisor::{Advice, Mistake, Review, Swing};
use warcouncil_tactics::{
    Attackers, Danger, Fight, Hex, Kill, Moment, Reach, Source, Threat, ThreatMap, ThreatOptions, ThreatTrace, Warning,
};

use crate::{Entry, Explanation, Price, Scene};

/// What was found, by [`Question`](crate::Question).
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Finding {
    /// The scene itself is the answer.
    Board,
    /// The scene's units are the answer.
    Units,
    #[non_exhaustive]
    Reach { unit: Hex, reach: Reach },
    #[non_exhaustive]
    Attackers { hex: Hex, attackers: Attackers },
    #[non_exhaustive]
    Threat { hex: Hex, options: ThreatOptions, threat: Threat, trace: Option<ThreatTrace> },
    #[non_exhaustive]
    ThreatMap { options: ThreatOptions, map: ThreatMap },
    /// If a comparison was asked for, `weapons` has the fight with each weapon, and `other` has the game's prediction
    /// (or with `as_game`, the truth) where the two differ.
    #[non_exhaustive]
    Fight { fight: Box<Fight>, as_game: bool, weapons: Vec<Fight>, other: Option<Box<Fight>> },
    /// `given` says that the attacks were the asker's own.
    #[non_exhaustive]
    Kill { kill: Kill, given: bool, price: Option<Price> },
    /// Likeliest kill first.
    #[non_exhaustive]
    Targets { kills: Vec<Kill> },
    /// `projections` has the threat and support of each hex, in the same order.
    #[non_exhaustive]
    Danger { danger: Danger, projections: Vec<Threat> },
    /// Leaders first, then worst first, with `projections` in the same order.
    #[non_exhaustive]
    Standing { kills: Vec<Kill>, projections: Vec<Threat> },
    /// `stop` says why the entries end before the game does.
    #[non_exhaustive]
    History { entries: Vec<Entry>, stop: Option<Explanation> },
    /// `stop` says why the review ends before the game does.
    #[non_exhaustive]
    Review { reviewed: Box<Reviewed>, stop: Option<Explanation> },
    #[non_exhaustive]
    Advice { advice: Advice },
}

/// A review, with the scenes that it speaks of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reviewed {
    /// The review.
    pub review: Review,
    /// The last moment that it covers.
    pub last: Moment,
    /// That of each swing, and then that of each mistake.
    pub(crate) scenes: Vec<Scene>,
}

impl Reviewed {
    /// Each swing, with the scene just before it.
    pub fn swings(&self) -> impl Iterator<Item = (&Swing, &Scene)> {
        self.review.swings.iter().zip(&self.scenes)
    }

    /// Each mistake, with the scene as its player saw it.
    pub fn mistakes(&self) -> impl Iterator<Item = (&Mistake, &Scene)> {
        self.review.mistakes.iter().zip(&self.scenes[self.review.swings.len()..])
    }
}

/// A finding, and the scene that it is about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What the asking side knows.
    pub scene: Scene,
    /// What was found.
    pub finding: Finding,
}

impl Answer {
    /// The rules that are not modelled and may change this answer, each once.
    #[must_use]
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = match &self.finding {
            Finding::Board | Finding::Units | Finding::History { .. } => self.scene.view.warnings(),
            Finding::Review { reviewed, .. } => {
                // A warning about a unit names it by its hex, which holds only for one moment.
                let all = reviewed.scenes.iter().chain([&self.scene]).flat_map(|scene| scene.view.warnings());
                all.map(|mut warning| {
                    warning.source = Source::Scenario;
                    warning
                })
                .collect()
            }
            Finding::Advice { advice } => advice.warnings.clone(),
            Finding::Reach { reach, .. } => reach.warnings.clone(),
            Finding::Attackers { attackers, .. } => attackers.warnings.clone(),
            Finding::Threat { threat, .. } => threat.warnings.clone(),
            Finding::ThreatMap { map, .. } => map.warnings.clone(),
            Finding::Fight { fight, weapons, .. } => {
                weapons.iter().chain([&**fight]).flat_map(|fight| fight.warnings.clone()).collect()
            }
            Finding::Kill { kill, .. } => kill.warnings.clone(),
            Finding::Danger { danger, .. } => danger.warnings.clone(),
            Finding::Targets { kills } | Finding::Standing { kills, .. } => {
                kills.iter().flat_map(|kill| kill.warnings.clone()).collect()
            }
        };
        warnings.sort();
        warnings.dedup();
        warnings
    }
}
