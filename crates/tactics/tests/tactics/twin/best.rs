//! Best play against the unit on a hex, by plain expectimax over every legal action.

use std::collections::HashMap;

use warcouncil_tactics::*;

use super::are_enemies;

pub struct Siege {
    target: Hex,
    /// The sides that attack, in order.
    sides: Vec<SideId>,
    pub start: State,
    values: HashMap<State, f64>,
}

fn apply(state: &State, action: Action) -> State {
    let mut next = state.clone();
    next.apply(action, &mut |_| unreachable!()).unwrap();
    next
}

fn pass_to(mut state: State, side: SideId) -> State {
    while state.to_move() != side {
        state = apply(&state, Action::EndTurn);
    }
    state
}

impl Siege {
    pub fn new(setup: &Setup, target: Hex) -> Self {
        let state = Position::new(setup.clone()).unwrap().state();
        let (victim, count, now) = (state.unit_at(target).unwrap().side, setup.sides.len() as u8, setup.to_move);
        let attacks = |side: SideId| {
            are_enemies(setup, side, victim)
                && !setup.sides[usize::from(side.0) - 1].skips_turns
                && state.units().any(|unit| unit.side == side && !unit.statuses.has(Status::Petrified))
        };
        let mut sides = Vec::new();
        for side in (1..count).map(|later| SideId((now.0 + later - 1) % count + 1)) {
            if side == victim && !sides.is_empty() {
                break;
            }
            if attacks(side) {
                sides.push(side);
            }
        }
        if are_enemies(setup, now, victim) {
            sides = vec![now];
        }
        let start = pass_to(state, sides.first().copied().unwrap_or(now));
        Self { target, sides, start, values: HashMap::new() }
    }

    /// Whether the target is dead. Nobody else of its side can come to its hex, but a corpse can rise there.
    fn is_won(&self, state: &State) -> bool {
        state.unit_at(self.target).map(|unit| unit.side) != self.start.unit_at(self.target).map(|unit| unit.side)
    }

    fn next_turn(&self, state: &State) -> Option<State> {
        let next = self.sides.iter().skip_while(|&&side| side != state.to_move()).nth(1)?;
        Some(pass_to(state.clone(), *next))
    }

    /// The highest chance to kill; none if that takes more than so many states.
    pub fn solve(&mut self, most_states: usize) -> Option<f64> {
        if self.sides.is_empty() { Some(0.0) } else { self.value(&self.start.clone(), most_states) }
    }

    fn value(&mut self, state: &State, most: usize) -> Option<f64> {
        if self.is_won(state) {
            return Some(1.0);
        } else if let Some(&known) = self.values.get(state) {
            return Some(known);
        } else if self.values.len() > most {
            return None;
        }
        let mut values = Vec::new();
        for action in state.legal_actions() {
            values.push(match action {
                Action::Attack { unit, target, weapon } => {
                    let (engagement, mut sum) = (state.engage(unit, target, weapon).unwrap(), 0.0);
                    for (outcome, chance) in engagement.outcomes().unwrap() {
                        let mut next = state.clone();
                        next.conclude(&engagement, &outcome).unwrap();
                        sum += chance * self.value(&next, most)?;
                    }
                    sum
                }
                Action::EndTurn => self.next_turn(state).map_or(Some(0.0), |next| self.value(&next, most))?,
                _ => self.value(&apply(state, action), most)?,
            });
        }
        let defends = state.advancing().is_some_and(|hex| state.unit_at(hex).unwrap().side != state.to_move());
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let value = if defends { mean } else { values.into_iter().fold(0.0, f64::max) };
        self.values.insert(state.clone(), value);
        Some(value)
    }

    /// The chance to kill of a player who knows nothing but the way, from one of its steps on.
    pub fn follow(&self, way: &Way, step: Option<usize>, state: &State) -> f64 {
        let mut state = state.clone();
        while state.advancing().is_some() && state.legal_actions().len() == 1 {
            state = apply(&state, Action::Advance { choice: 0 });
        }
        let Some(WayStep { moves, deed, branches, .. }) = step.map(|step| &way.steps[step]) else {
            return f64::from(self.is_won(&state));
        };
        for UnitMove { step, .. } in moves {
            state = apply(&state, state.move_to(step.from, step.to).unwrap());
        }
        match *deed {
            WayDeed::Attack { from, target, weapon, .. } => {
                let engagement = state.engage(from, target, weapon).unwrap();
                let after = |(outcome, chance): (FightOutcome, f64)| {
                    let told = |attacker| {
                        branches
                            .iter()
                            .find(|it| (it.result.defender, it.result.attacker) == (Some(outcome.defender), attacker))
                    };
                    let mut next = state.clone();
                    next.conclude(&engagement, &outcome).unwrap();
                    chance * self.follow(way, told(Some(outcome.attacker)).or(told(None)).unwrap().next, &next)
                };
                engagement.outcomes().unwrap().into_iter().map(after).sum()
            }
            WayDeed::Watch { .. } => {
                let after = |branch: &WayBranch| {
                    let choice = branch.result.advancement.unwrap();
                    self.follow(way, branch.next, &apply(&state, Action::Advance { choice }))
                };
                branches.iter().map(after).sum::<f64>() / state.legal_actions().len() as f64
            }
            WayDeed::Advance { choice, .. } => {
                self.follow(way, branches[0].next, &apply(&state, Action::Advance { choice }))
            }
            WayDeed::EndTurn => self.follow(way, branches[0].next, &self.next_turn(&state).unwrap()),
            _ => self.follow(way, branches[0].next, &state),
        }
    }
}
