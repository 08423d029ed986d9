//! The chance that a target is poisoned or slowed, if that is what its enemies go for.

use super::approaches::{Approaches, Mover, slots_in};
use super::fight_cache::{FightCache, FightKey, Outcome};
use super::problem::Matchings;
use crate::conditions::{RuleContext, UnitRef};
use crate::fight::{FighterStart, WeaponTable};
use crate::limits::Clock;

/// The chances of a hit that poisons, and of one that slows. Each is taken on its own: every attacker that has such a
/// weapon and finds a hex uses it, on the target as it is before the first attack.
pub(super) fn ailments(approaches: &Approaches, fight_cache: &FightCache) -> [f64; 2] {
    [Outcome::POISONED, Outcome::SLOWED].map(|ailment| {
        let attackers = approaches.movers.iter().filter(|it| it.can_attack && approaches.state.facts(it.id).afflicts);
        let mut chances: Vec<(f64, u8)> =
            attackers.map(|mover| (best_chance(approaches, fight_cache, mover, ailment), mover.slots)).collect();
        chances.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut matchings, mut spared) = (Matchings::NOBODY, 1.0);
        for (chance, slots) in chances {
            if let Some(more) = matchings.with(slots) {
                (matchings, spared) = (more, spared * (1.0 - chance));
            }
        }
        1.0 - spared
    })
}

fn best_chance(approaches: &Approaches, fight_cache: &FightCache, mover: &Mover, ailment: u8) -> f64 {
    let state = &approaches.state;
    let Some(target) = state.occupant(approaches.centre).map(|id| UnitRef::new(state, id)) else { return 0.0 };
    let (unit, context) =
        (UnitRef::new(state, mover.id), RuleContext::new(state, approaches.turn_order.turns[mover.turn].turns));
    let defender = FighterStart::new(&target, unit.unit.level);
    let starts = [
        FighterStart::new(&unit, target.unit.level),
        FighterStart { poisoned: false, slowed: defender.slowed && ailment != Outcome::SLOWED, ..defender },
    ];
    let chance = |slot: usize, weapon: usize| {
        let attacker = UnitRef { weapon: Some(weapon), ..unit.at(approaches.ring[slot]) };
        let table = WeaponTable::new(context, [attacker, target], |_, _| {});
        let afflicts =
            table.pairs().iter().any(|[own, _]| if ailment == Outcome::SLOWED { own.slows } else { own.poisons });
        if !afflicts || !unit.unit.weapons[weapon].attacks || !table.is_allowed(starts.map(|start| start.hp)) {
            return None;
        }
        let results = fight_cache.results_by_hp(&FightKey::new(&table, starts)).ok()?;
        let result = fight_cache.result(&results, defender.hp, Clock::UNLIMITED).ok()?;
        let ailing = result.survivals.iter().filter(|survival| survival.outcome.has(ailment));
        Some(ailing.fold(result.death, |sum, survival| sum + survival.chance).min(1.0))
    };
    let attacks = slots_in(mover.slots).flat_map(|slot| (0..unit.unit.weapons.len()).map(move |weapon| (slot, weapon)));
    attacks.filter_map(|(slot, weapon)| chance(slot, weapon)).fold(0.0, f64::max)
}
