//! One side's turn, as that side knew it.

use warcouncil_tactics::{Battle, Deed, Hex, Limits, SideId, Sight, State, Step, View};

/// The steps from the beginning of a side's turn to its last action.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub steps: &'a [Step],
    /// Whether the game went on after it, so that the side really ended it there.
    pub is_whole: bool,
    /// For each search.
    pub limits: &'a Limits,
    pub best_play_limits: &'a Limits,
}

impl<'a> Turn<'a> {
    pub fn side(self) -> SideId {
        self.steps[0].moment.side
    }

    pub fn last(self) -> usize {
        self.steps.len() - 1
    }

    /// What the side saw after a step. Every judgement starts from one of these.
    pub fn view(self, step: usize) -> Option<View> {
        self.steps[step].state.view(self.side(), Sight::Player).ok()
    }

    /// A view of a state that came from one of the side's views, and so holds nothing that it did not see.
    pub fn view_of(self, known: &State) -> Option<View> {
        known.view(self.side(), Sight::All).ok()
    }

    /// The attacks, each with the index of the step before it.
    pub fn battles(self) -> impl Iterator<Item = (usize, &'a Battle)> {
        self.steps[1..].iter().enumerate().filter_map(|(before, step)| match &step.deed {
            Deed::Attack(battle) => Some((before, &**battle)),
            _ => None,
        })
    }

    /// Where the unit that stands on a hex after a step is when the turn ends; none if it has died.
    pub fn final_hex(self, step: usize, mut at: Hex) -> Option<Hex> {
        for step in &self.steps[step + 1..] {
            match &step.deed {
                Deed::Move(walk) if walk.from == at => at = walk.to,
                Deed::Attack(battle) => {
                    let ends = [battle.outcome.attacker, battle.outcome.defender];
                    if battle.engagement.hexes().into_iter().zip(ends).any(|(hex, end)| hex == at && end.hp == 0) {
                        return None;
                    }
                }
                _ => {}
            }
        }
        Some(at)
    }

    /// Where the unit that stands on a hex after a step was when the turn began.
    pub fn first_hex(self, step: usize, at: Hex) -> Hex {
        self.steps[1..=step].iter().rev().fold(at, |at, step| match &step.deed {
            Deed::Move(walk) if walk.to == at => walk.from,
            _ => at,
        })
    }
}
