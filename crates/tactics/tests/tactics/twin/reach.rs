//! Reach, by trying every step until nothing improves.

use std::collections::BTreeMap;

use warcouncil_tactics::*;

use super::{are_enemies, footing, has};

/// The most moves left on each hex that a unit can enter.
pub fn reach(setup: &Setup, unit: &Unit) -> BTreeMap<Hex, i32> {
    let enemies: Vec<&Unit> = setup.units.iter().filter(|other| are_enemies(setup, unit.side, other.side)).collect();
    let is_portal = |hex: &Hex| setup.units.iter().all(|other| other.at != *hex || other.at == unit.at);
    let villages = setup.sides[usize::from(unit.side.0) - 1].villages.iter().copied();
    let portals: Vec<Hex> = if has(unit, "teleport") { villages.filter(is_portal).collect() } else { Vec::new() };
    let skirmishes = |at: Hex| {
        let distracts = |other: &Unit| other.at != unit.at && other.side == unit.side && has(other, "distract");
        has(unit, "skirmisher") || setup.units.iter().any(|other| other.at.distance(at) == 1 && distracts(other))
    };
    let mut best = BTreeMap::from([(unit.at, if unit.is(Status::Petrified) { 0 } else { unit.moves })]);
    loop {
        let known = best.clone();
        for (&from, &moves) in &known {
            let jumps = if portals.contains(&from) { &portals[..] } else { &[] };
            for to in from.neighbours().into_iter().chain(jumps.iter().copied()) {
                let Some(footing) = footing(setup, unit, to) else { continue };
                let left = moves - i32::from(footing.cost) * if unit.is(Status::Slowed) { 2 } else { 1 };
                if left < 0 || enemies.iter().any(|enemy| enemy.at == to) {
                    continue;
                }
                let stops =
                    |enemy: &&Unit| enemy.zone_of_control && !enemy.is(Status::Petrified) && enemy.at.distance(to) == 1;
                let left = if enemies.iter().any(stops) && !skirmishes(to) { 0 } else { left };
                best.entry(to).and_modify(|most| *most = left.max(*most)).or_insert(left);
            }
        }
        if best == known {
            return best;
        }
    }
}
