//! The exact odds of several attacks on one target, from every way in which each can end.

use rustc_hash::FxHashMap;
use warcouncil_tactics::{Action, Hex, State, Status, Statuses, Unit};

use crate::Attack;

/// The most ends of one attack that are played through.
const MAX_ENDS: usize = 100_000;

/// What an attack comes to, after the earlier ones on its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeriesOdds {
    /// The chance that the target is dead by now.
    pub kill: f64,
    /// The chance that the attacker dies. It does not attack a target that is already dead.
    pub risk: f64,
    /// The target's mean hit points if it lives, or else 0.
    pub target_hp: f64,
    /// The same for the attacker.
    pub own_hp: f64,
}

/// A type to which the target may have advanced.
pub(super) struct Advancement {
    /// With the most hit points that it can have left.
    pub unit: Unit,
    pub chance: f64,
    /// The attackers that are sure to be dead by then.
    pub fallen: Vec<Hex>,
}

/// What tells two branches apart. The wounds of earlier attackers do not, since those fight no more.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// Its hit points, their maximum, its experience and its statuses.
    target: Option<(i32, i32, i32, Statuses)>,
    /// The type of each fighter that lives, and whether it is petrified.
    fighters: Vec<Option<(String, bool)>>,
}

#[derive(Clone)]
struct Branch {
    state: State,
    chance: f64,
}

pub(super) struct Series {
    pub target: Hex,
    /// The target and its attackers so far.
    fighters: Vec<Hex>,
    /// Those in which the target lives; none once they have become too many.
    branches: Option<Vec<Branch>>,
    kill: f64,
}

/// A mean by weights, which is 0 of nothing.
#[derive(Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, hp: i32, chance: f64) {
        self.sum += f64::from(hp) * chance;
        self.weight += chance;
    }

    fn value(&self) -> f64 {
        // Rounded, so that noise cannot move a whole number across `floor` or `ceil`.
        if self.weight > 0.0 { (self.sum / self.weight * 1e9).round() / 1e9 } else { 0.0 }
    }
}

impl Series {
    pub fn new(state: &State, target: Hex) -> Self {
        let branches = Some(vec![Branch { state: state.clone(), chance: 1.0 }]);
        Self { target, fighters: vec![target], branches, kill: 0.0 }
    }

    /// Plays a move or a recruit between the attacks, in each branch that allows it.
    pub fn follow(&mut self, action: Action) {
        for branch in self.branches.iter_mut().flatten() {
            let _ = branch.state.apply(action, &mut |_| 0);
        }
    }

    pub fn attack(&mut self, attack: Attack) -> Option<SeriesOdds> {
        let branches = self.branches.take()?;
        self.fighters.push(attack.unit);
        let (mut own, mut target, mut risk, mut count) = (Mean::default(), Mean::default(), 0.0, 0);
        let (mut merged, mut places) = (Vec::<Branch>::new(), FxHashMap::default());
        for branch in branches {
            let ends = ends(branch, attack)?;
            count += ends.len();
            if count > MAX_ENDS {
                return None;
            }
            for end in ends {
                let side = end.state.to_move();
                // Plague can leave a unit of the other side on a fighter's hex.
                match end.state.unit_at(attack.unit).filter(|unit| unit.side == side) {
                    Some(unit) => own.add(unit.hp, end.chance),
                    None => risk += end.chance,
                }
                let Some(victim) = end.state.unit_at(self.target).filter(|unit| unit.side != side) else {
                    self.kill += end.chance;
                    continue;
                };
                target.add(victim.hp, end.chance);
                let place = *places.entry(self.key(&end.state)).or_insert(merged.len());
                match merged.get_mut(place) {
                    Some(same) => same.chance += end.chance,
                    None => merged.push(end),
                }
            }
        }
        self.branches = Some(merged);
        Some(SeriesOdds { kill: self.kill.min(1.0), risk, target_hp: target.value(), own_hp: own.value() })
    }

    /// Each type other than `old` that the target can have if it lives.
    pub fn advancements(&self, old: &str) -> Vec<Advancement> {
        let mut advancements: Vec<Advancement> = Vec::new();
        for Branch { state, chance } in self.branches.iter().flatten() {
            let Some(unit) = state.unit_at(self.target).filter(|unit| unit.form.type_id != old) else { continue };
            let has_fallen = |at: &Hex| state.unit_at(*at).is_none_or(|unit| unit.side != state.to_move());
            match advancements.iter_mut().find(|known| known.unit.type_id == unit.form.type_id) {
                Some(known) => {
                    known.chance += chance;
                    known.fallen.retain(has_fallen);
                    if unit.hp > known.unit.hp {
                        known.unit = unit.to_unit();
                    }
                }
                None => {
                    let fallen = self.fighters[1..].iter().copied().filter(has_fallen).collect();
                    advancements.push(Advancement { unit: unit.to_unit(), chance: *chance, fallen });
                }
            }
        }
        advancements
    }

    fn key(&self, state: &State) -> Key {
        let fighter =
            |&at: &Hex| state.unit_at(at).map(|unit| (unit.form.type_id.clone(), unit.statuses.has(Status::Petrified)));
        Key {
            target: state.unit_at(self.target).map(|unit| (unit.hp, unit.max_hp, unit.experience, unit.statuses)),
            fighters: self.fighters.iter().map(fighter).collect(),
        }
    }
}

/// Each way in which an attack can end. A defender that earns a level takes each of its forms with the same chance.
fn ends(branch: Branch, attack: Attack) -> Option<Vec<Branch>> {
    let engagement = match branch.state.engage(attack.unit, attack.target, attack.weapon) {
        Ok(engagement) => engagement,
        Err(warcouncil_tactics::Error::FightTooLarge { .. }) => return None,
        // An earlier attack has petrified the target, say.
        Err(_) => return Some(vec![branch]),
    };
    let outcomes = engagement.outcomes().ok().filter(|outcomes| outcomes.len() <= MAX_ENDS)?;
    let (mut open, mut ends) = (Vec::new(), Vec::new());
    for (outcome, chance) in outcomes {
        let mut state = branch.state.clone();
        state.conclude(&engagement, &outcome).ok()?;
        open.push(Branch { state, chance: branch.chance * chance });
    }
    while let Some(end) = open.pop() {
        let choices = match end.state.advancing() {
            None => {
                ends.push(end);
                continue;
            }
            Some(at) if at == attack.target => end.state.legal_actions(),
            Some(_) => {
                let all = end.state.legal_actions();
                vec![*all.get(attack.advancement.unwrap_or(0)).or(all.first())?]
            }
        };
        for &choice in &choices {
            let mut state = end.state.clone();
            state.apply(choice, &mut |_| 0).ok()?;
            open.push(Branch { state, chance: end.chance / choices.len() as f64 });
        }
    }
    Some(ends)
}
