//! What comes back.

use warcouncil_tactics::{
    Attackers, Danger, Fight, Hex, Kill, Reach, Threat, ThreatMap, ThreatOptions, ThreatTrace, Warning,
};

use crate::Scene;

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
    Kill { kill: Kill, given: bool },
    /// Likeliest kill first.
    #[non_exhaustive]
    Targets { kills: Vec<Kill> },
    /// `projections` has the threat and support of each hex, in the same order.
    #[non_exhaustive]
    Danger { danger: Danger, projections: Vec<Threat> },
    /// Leaders first, then worst first, with `projections` in the same order.
    #[non_exhaustive]
    Standing { kills: Vec<Kill>, projections: Vec<Threat> },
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
            Finding::Board | Finding::Units => self.scene.view.warnings(),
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
