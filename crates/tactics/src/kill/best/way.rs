//! A way of playing a turn that looks at the dice.

use crate::{Aftermath, Hex, Move};

/// How the attackers of a unit are taken to play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Play {
    /// They attack only the target, in a sequence that is fixed beforehand.
    #[default]
    Fixed,
    /// They play their whole turn to kill it, and see each fight's result before they choose again. They may move only
    /// to help or to make room, attack other units to open a way, and use the hex of an attacker that died.
    Best,
}

/// A way of playing that kills more often than any fixed sequence that was found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// Play begins with the first. Each comes before those that it leads to.
    pub steps: Vec<WayStep>,
    /// The other units that it may attack, the likeliest first.
    pub screens: Vec<Hex>,
    /// The chance of the best fixed sequence, which is [`Kill::attacks`](crate::Kill::attacks).
    pub fixed_chance: f64,
}

impl Way {
    /// One line of play, as the index of each step with its result. Of the results that go on, it takes the one that
    /// leads to the most kills, and it ends with a kill.
    #[must_use]
    pub fn main_line(&self) -> Vec<(usize, &WayBranch)> {
        let (mut line, mut next) = (Vec::new(), Some(0));
        while let Some((index, step)) = next.and_then(|index| Some((index, self.steps.get(index)?))) {
            let rank = |branch: &WayBranch| (branch.next.is_some(), (branch.chance * branch.kill).to_bits());
            let best = step.branches.iter().max_by_key(|branch| rank(branch));
            line.extend(best.map(|branch| (index, branch)));
            next = best.and_then(|branch| branch.next);
        }
        line
    }
}

/// Some moves, the deed that follows them, and what to do after each result. Units are named by the hexes that they
/// have before the first step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WayStep {
    /// The chance that play comes to this step.
    pub likelihood: f64,
    /// The moves, in order, the attacker's own among them.
    pub moves: Vec<UnitMove>,
    /// What follows them.
    pub deed: WayDeed,
    /// The ways in which that can turn out.
    pub branches: Vec<WayBranch>,
}

/// One move of a [`WayStep`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct UnitMove {
    /// The unit.
    pub unit: Hex,
    /// From where it is by then, to where it goes.
    pub step: Move,
}

/// What a [`WayStep`] does after its moves. A unit that has only one form to advance to advances without a step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WayDeed {
    /// Nothing.
    Nothing,
    /// An attack.
    #[non_exhaustive]
    Attack {
        /// The attacker.
        unit: Hex,
        /// Where it stands by then.
        from: Hex,
        /// Where the defender stands.
        target: Hex,
        /// The attacker's weapon, from 0.
        weapon: usize,
    },
    /// An attacker that has earned a level advances.
    #[non_exhaustive]
    Advance {
        /// Where it stands.
        at: Hex,
        /// An index into its [`advancements`](crate::Unit::advancements).
        choice: usize,
        /// The type of that form.
        type_id: String,
    },
    /// A defender that has earned a level advances, to each of its forms with the same chance.
    #[non_exhaustive]
    Watch {
        /// Where it stands.
        at: Hex,
        /// The types of those forms.
        type_ids: Vec<String>,
    },
    /// The turns pass until that of the next side that attacks.
    EndTurn,
}

/// What can be seen of how a [`WayDeed`] has turned out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct StepResult {
    /// The defender after an attack, before any level-up.
    pub defender: Option<Aftermath>,
    /// The attacker likewise. None also stands for one that is alive and not petrified, if nothing else matters.
    pub attacker: Option<Aftermath>,
    /// After [`WayDeed::Watch`], the index of the form.
    pub advancement: Option<usize>,
}

/// One result of a [`WayStep`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WayBranch {
    /// The result.
    pub result: StepResult,
    /// Its chance, once play has come to the step.
    pub chance: f64,
    /// The chance that the target dies, given this result.
    pub kill: f64,
    /// The index of the step to go on with; none if the target is dead, or the way gives up.
    pub next: Option<usize>,
}
