//! What a move achieves, read off the board before the turn and after it.

use warcouncil_tactics::{Action, Hex, MAX_SIDES, SideId, State, Status, Unit, View};

use super::AdvisedStep;

/// A unit can screen friends that stand at most so far from it.
const SCREENS_WITHIN: u32 = 3;

/// Something that a step does. Each is a fact about the board, and need not be what decided the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Reason {
    /// It takes a village, from its `owner` if one is known.
    Village { owner: Option<SideId> },
    /// If it is left alone, it has so many more hit points when its next turn begins.
    Heals { hp: i32 },
    /// By then it is cured of poison.
    Cured,
    /// A leader goes to a keep.
    Keep,
    /// Without it, so many more `enemies` could attack the `friend` that ends the turn on this hex.
    Screens { friend: Hex, enemies: usize },
    /// It stands next to the `target` of a later attack.
    Flanks { target: Hex },
    /// A later step needs its hex.
    MakesRoom,
    /// So many fewer `enemies` can attack it than could before.
    Retreats { enemies: usize },
    /// It comes nearer to the nearest village that is not the side's or an ally's.
    NearsVillage { village: Hex },
    /// It comes nearer to the nearest enemy, which is then at this `distance`.
    Advances { distance: u32 },
    /// None of the others holds. It has this `defence` there, in percent.
    Stands { defence: i32 },
}

/// Adds to each move of `steps` its reasons beyond a village.
pub(super) fn add(start: &View, end: &View, steps: &mut [AdvisedStep]) {
    let next_turn = next_turn(end);
    for index in 0..steps.len() {
        let (step, later) = (&steps[index], &steps[index + 1..]);
        let (Some(unit), None, None) = (end.unit_at(step.walk.to), &step.attack, step.price) else { continue };
        let mut reasons = step.reasons.clone();
        if unit.leader && end.board().terrain(unit.at).is_some_and(|terrain| terrain.keep) {
            reasons.push(Reason::Keep);
        }
        reasons.extend(healing(unit, &next_turn));
        let mut targets = later.iter().filter_map(|step| Some(step.attack.as_ref()?.target));
        reasons.extend(targets.find(|target| target.distance(unit.at) == 1).map(|target| Reason::Flanks { target }));
        reasons.extend(screen(end, unit));
        if later.iter().any(|later| later.walk.to == step.walk.from) {
            reasons.push(Reason::MakesRoom);
        }
        if reasons.is_empty() {
            reasons.push(direction(start, end, step, unit));
        }
        steps[index].reasons = reasons;
    }
}

/// The board when the side's next turn begins, if nobody acts until then.
fn next_turn(end: &View) -> State {
    let mut state = end.state();
    for _ in 0..MAX_SIDES {
        if state.apply(Action::EndTurn, &mut |_| 0).is_err() || state.to_move() == end.side() {
            break;
        }
    }
    state
}

fn healing(unit: &Unit, next_turn: &State) -> Option<Reason> {
    let then = next_turn.unit_at(unit.at)?;
    if unit.is(Status::Poisoned) && !then.statuses.has(Status::Poisoned) {
        Some(Reason::Cured)
    } else if then.hp > unit.hp {
        Some(Reason::Heals { hp: then.hp - unit.hp })
    } else {
        None
    }
}

fn attackers(view: &View, at: Hex) -> usize {
    view.attackers(at).map_or(0, |attackers| attackers.units.len())
}

/// Of the leaders and the wounded that it screens, a leader, or else the one from which it keeps most enemies.
fn screen(end: &View, unit: &Unit) -> Option<Reason> {
    let is_ward = |friend: &&Unit| {
        let is_near = (1..=SCREENS_WITHIN).contains(&friend.at.distance(unit.at));
        friend.side == unit.side && is_near && (friend.leader || friend.hp < friend.max_hp)
    };
    let mut wards = end.units().filter(is_ward).peekable();
    wards.peek()?;
    let without = end.after(|state| state.remove(unit.at)).ok()?;
    let kept_off = |ward: &Unit| attackers(&without, ward.at).saturating_sub(attackers(end, ward.at));
    let screened = wards.map(|ward| (ward.leader, kept_off(ward), ward.at)).filter(|&(_, enemies, _)| enemies > 0);
    screened.max().map(|(_, enemies, friend)| Reason::Screens { friend, enemies })
}

/// The reason of a move that achieves nothing at once.
fn direction(start: &View, end: &View, step: &AdvisedStep, unit: &Unit) -> Reason {
    let (from, to) = (step.walk.from, step.walk.to);
    let enemies = step.unit.map_or(0, |origin| attackers(start, origin)).saturating_sub(attackers(end, to));
    if enemies > 0 {
        return Reason::Retreats { enemies };
    }
    let is_open = |&at: &Hex| {
        let is_village = !end.is_shrouded(at) && end.board().terrain(at).is_some_and(|terrain| terrain.village);
        is_village && end.village_owner(at).is_none_or(|owner| end.are_enemies(unit.side, owner))
    };
    let village = end.board().hexes().filter(is_open).min_by_key(|at| at.distance(to));
    let hostile = || end.units().filter(|it| end.are_enemies(unit.side, it.side) && !it.is(Status::Petrified));
    let [before, after] = [from, to].map(|at| hostile().map(|enemy| enemy.at.distance(at)).min());
    let is_nearer = |village: &Hex| village.distance(to) < village.distance(from);
    let nearer_enemy = if after < before { after } else { None };
    match (village.filter(is_nearer), nearer_enemy) {
        (Some(village), distance) if distance.is_none_or(|distance| village.distance(to) < distance) => {
            Reason::NearsVillage { village }
        }
        (_, Some(distance)) => Reason::Advances { distance },
        _ => {
            let footing = end.board().terrain_id(to).and_then(|id| unit.footing.get(usize::from(id.0)));
            Reason::Stands { defence: footing.map_or(0, |footing| footing.defence.into()) }
        }
    }
}
