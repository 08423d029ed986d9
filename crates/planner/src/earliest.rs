//! The earliest tick at which a goal can be held.
//!
//! Under upkeep a goal that can be held at one tick may be out of reach at the next, so every earlier tick is ruled
//! out on its own. A tick that is hard to decide is left open while later, easier ones give a first plan.

use warcouncil_economy::Amounts;

use crate::search::{Portfolio, Turn};
use crate::solve::{FIRST_TURN, LONGEST_TURN, Session};
use crate::{Found, Outcome, SolveError};

pub fn earliest(session: &Session, amounts: &Amounts) -> Result<Outcome, SolveError> {
    let game = session.game;
    let mut next = game.deadlines().last().map_or(0, |last| last.at.0).max(session.start.tick().0);
    let mut open: Vec<Portfolio> = Vec::new();
    let mut best: Option<Found> = None;
    let mut turn_length = FIRST_TURN;
    loop {
        let bound = open.first().map_or(next, |portfolio| portfolio.problem.end).into();
        let end = best.as_ref().map_or(game.by().0 + 1, |found| found.plan.ticks().0);
        if open.is_empty() && next >= end {
            return Ok(best.map_or(Outcome::Infeasible, Outcome::Optimal));
        }
        if session.budget.is_spent() {
            return Ok(Outcome::Stopped { best, bound: Some(bound), limit: session.limit() });
        }
        if next < end {
            open.push(session.holding(next, amounts, Vec::new())?);
            next += 1;
        }
        turn_length = if open.len() == 1 && next < end { 4 * FIRST_TURN } else { (turn_length * 2).min(LONGEST_TURN) };
        let mut index = 0;
        while index < open.len() {
            if open[index].advance(turn_length, session.budget)? != Turn::Finished {
                index += 1;
            } else if let Some(found) = session.found(&open.remove(index)) {
                best = Some(found);
                open.truncate(index);
            }
        }
    }
}
