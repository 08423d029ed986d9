//! Lets the adviser play in our own simulator.

use warcouncil_tactics::{Action, Dice, Error, Sight, State};

use super::{Adviser, TurnStep};

impl Adviser {
    /// Plays the turn of the side to move, by what that side sees, and ends it unless the game is over.
    ///
    /// Returns the steps that were refused, and left out. The cause is a unit that the side could not see, or an
    /// earlier step that has closed a friend's way, as by ending on a village that it was to teleport by.
    pub fn play_turn(&mut self, state: &mut State, dice: &mut dyn Dice) -> Vec<Error> {
        let mut refused = Vec::new();
        while state.ending().is_none() {
            let steps = state.view(state.to_move(), Sight::Player).map(|view| self.plan(&view)).unwrap_or_default();
            let mut has_fought = false;
            for step in steps {
                match play(state, step, dice) {
                    Ok(()) if matches!(step, TurnStep::Attack(_)) => {
                        has_fought = true;
                        break;
                    }
                    Ok(()) => {}
                    Err(error) => refused.push(error),
                }
            }
            if !has_fought {
                refused.extend(state.apply(Action::EndTurn, dice).err());
                break;
            }
        }
        refused
    }
}

fn play(state: &mut State, step: TurnStep, dice: &mut dyn Dice) -> Result<(), Error> {
    match step {
        TurnStep::Move(step) => state.apply(state.move_to(step.from, step.to)?, dice),
        TurnStep::Recruit { choice, at } => state.apply(Action::Recruit { choice, at }, dice),
        TurnStep::Attack(attack) => {
            state.apply(Action::Attack { unit: attack.unit, target: attack.target, weapon: attack.weapon }, dice)?;
            let mut wanted = attack.advancement;
            while let Some(unit) = state.advancing() {
                let choice = if unit == attack.unit { wanted.take().unwrap_or(0) } else { 0 };
                state.apply(Action::Advance { choice }, dice)?;
            }
            Ok(())
        }
    }
}
