//! The price of a kill: the danger that it leaves the attackers and their leader in.

use warcouncil_tactics::{Hex, Kill, Limits, Move, State, Status, View, WayDeed};

use crate::EditError;

/// A rise in a leader's chance of death that is worth a warning.
const NOTABLE_RISE: f64 = 0.005;

/// What the enemies can do in their coming turn, once an attack has been made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Price {
    /// Each unit that moves or attacks, in order, and then each other leader of the side to move.
    pub units: Vec<Exposure>,
}

/// The danger to one unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exposure {
    /// Where it is now.
    pub unit: Hex,
    /// Whether it leads its side.
    pub leader: bool,
    /// Its hit points afterwards: the average of those that it survives its attack with.
    pub hp: i32,
    /// The danger if nobody moves.
    pub before: Kill,
    /// The danger on the hex where it ends, if the target dies to the last attack.
    pub if_killed: Kill,
    /// The same if the target lives, and is not hurt.
    pub if_not: Kill,
}

impl Price {
    /// The leaders that may be in more danger afterwards than they are now.
    pub fn exposed_leaders(&self) -> impl Iterator<Item = &Exposure> {
        let is_worse = |it: &Exposure, after: &Kill| {
            after.bound > 0.0 && it.before.bound == 0.0
                || after.bound > it.before.bound + NOTABLE_RISE
                || after.chance > it.before.chance + NOTABLE_RISE
        };
        self.units.iter().filter(move |it| it.leader && (is_worse(it, &it.if_killed) || is_worse(it, &it.if_not)))
    }

    /// None if there is no attack of the side to move, or its line cannot be played with every attacker alive.
    pub(crate) fn new(view: &View, kill: &Kill, limits: &Limits) -> Option<Self> {
        let (mut places, line) = (Vec::new(), main_line(kill));
        if !kill.this_turn || line.is_empty() {
            return None;
        }
        let play_line = |state: &mut State| -> Result<(), EditError> {
            for act in &line {
                act.play(state, &mut places)?;
            }
            Ok(())
        };
        let failed = view.after(play_line).ok()?;
        let killed = failed.after(|state| state.remove(kill.target)).ok()?;
        for leader in
            view.units().filter(|unit| unit.leader && unit.side == view.to_move() && !unit.is(Status::Petrified))
        {
            if places.iter().all(|place| place.from != leader.at) {
                places.push(Move { from: leader.at, to: leader.at });
            }
        }
        places.retain(|place| failed.unit_at(place.to).is_some());
        let (starts, ends): (Vec<Hex>, Vec<Hex>) = places.iter().map(|place| (place.from, place.to)).unzip();
        let mut third = limits.clone();
        third.time = limits.time.map(|time| time / 3);
        let before = view.kill_each(&starts, &third).ok()?;
        let if_killed = killed.kill_each(&ends, &third).ok()?;
        let if_not = failed.kill_each(&ends, &third).ok()?;
        let mut units = Vec::new();
        for ((before, if_killed), if_not) in before.into_iter().zip(if_killed).zip(if_not) {
            let unit = failed.unit_at(if_not.target)?;
            units.push(Exposure { unit: before.target, leader: unit.leader, hp: unit.hp, before, if_killed, if_not });
        }
        Some(Self { units })
    }
}

enum Act {
    Move(Move),
    Attack {
        from: Hex,
        target: Hex,
        weapon: usize,
    },
    /// The unit on a hex has died, and made room.
    Death(Hex),
}

/// The fixed sequence, or the likeliest line of the way.
fn main_line(kill: &Kill) -> Vec<Act> {
    let mut acts = Vec::new();
    let Some(way) = &kill.way else {
        // A unit that has stepped aside attacks from where it went.
        let mut asides: Vec<Move> = Vec::new();
        for attack in kill.attacks.iter().map(|odds| &odds.attack) {
            asides.extend(attack.step_aside);
            let from = asides.iter().find(|step| step.from == attack.unit).map_or(attack.unit, |step| step.to);
            acts.extend(attack.step_aside.map(Act::Move));
            acts.push(Act::Move(Move { from, to: attack.from }));
            acts.push(Act::Attack { from: attack.from, target: kill.target, weapon: attack.weapon });
        }
        return acts;
    };
    for (index, branch) in way.main_line() {
        let step = &way.steps[index];
        acts.extend(step.moves.iter().map(|it| Act::Move(it.step)));
        if let WayDeed::Attack { from, target, weapon, .. } = step.deed {
            acts.push(Act::Attack { from, target, weapon });
            for (at, end) in [(from, branch.result.attacker), (target, branch.result.defender)] {
                if at != kill.target && end.is_some_and(|end| end.hp == 0) {
                    acts.push(Act::Death(at));
                }
            }
        }
    }
    acts
}

impl Act {
    /// `places` gathers where each unit that acts began, and where it is.
    fn play(&self, state: &mut State, places: &mut Vec<Move>) -> Result<(), EditError> {
        let mut note = |from: Hex, to: Hex| match places.iter_mut().find(|place| place.to == from) {
            Some(place) => place.to = to,
            None => places.push(Move { from, to }),
        };
        match *self {
            Self::Move(Move { from, to }) => {
                note(from, to);
                state.apply(state.move_to(from, to)?, &mut |_| 0)?;
            }
            Self::Attack { from, target, weapon } => {
                note(from, from);
                let outcomes = state.engage(from, target, weapon)?.outcomes()?;
                let alive = || outcomes.iter().filter(|(outcome, _)| outcome.attacker.hp > 0);
                let sum: f64 = alive().map(|(outcome, chance)| f64::from(outcome.attacker.hp) * chance).sum();
                let mean = sum / alive().map(|(_, chance)| chance).sum::<f64>().max(f64::MIN_POSITIVE);
                if let Some(mut unit) = state.unit_at(from).map(|unit| unit.to_unit()) {
                    unit.hp = (mean.round() as i32).max(1);
                    unit.moves = 0;
                    unit.attacks_left -= 1;
                    unit.statuses.set(Status::Resting, false);
                    state.put(unit)?;
                }
            }
            Self::Death(at) => {
                places.retain(|place| place.to != at);
                state.remove(at)?;
            }
        }
        Ok(())
    }
}
