//! One fighter's weapon as plain numbers, after every special and ability.

use std::cmp::Reverse;
use std::mem::discriminant;

use super::answer::DamageSteps;
use super::modifier::{InForce, accepts, apply, highest_and_stacked};
use crate::conditions::{Need, RuleContext, TypeChange, UnitRef};
use crate::facts::acts_in_fights;
use crate::formulas::settled;
use crate::{
    Ability, AbilityKind, Alignment, AppliesTo, Modifier, Overwrites, Special, SpecialKind, Status, Weapon, Whose,
};

const MAX_STRIKES: i32 = 10_000;
const MAX_ROUNDS: i32 = *crate::ranges::ROUNDS.end();
const MAX_DAMAGE: i64 = 1_000_000;

/// What a fighter's strikes do. The default is no weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct WeaponStats {
    pub weapon: Option<u8>,
    /// The strikes at no and at full hit points, which differ only with swarm.
    pub strikes: [i32; 2],
    pub rounds: i32,
    pub chance_to_hit: i32,
    /// Without and with being slowed.
    pub damage: [i32; 2],
    pub drain_percent: i32,
    pub heal_on_hit: i32,
    pub first: bool,
    pub slows: bool,
    pub poisons: bool,
    pub petrifies: bool,
    pub disabled: bool,
}

impl WeaponStats {
    pub fn strikes_at(&self, hp: i32, max_hp: i32) -> i32 {
        let [min, max] = self.strikes;
        if min == max || hp >= max_hp { max } else { min + (max - min) * hp / max_hp }
    }

    pub fn heals(&self) -> bool {
        self.drain_percent != 0 || self.heal_on_hit != 0
    }

    /// Whether its strikes neither depend on its owner's hit points nor change them.
    pub fn is_steady(&self) -> bool {
        self.strikes[0] == self.strikes[1] && !self.heals()
    }

    /// What its hits do beyond damage. Every shortcut decides by destructuring this, and this destructures the weapon,
    /// so a new effect does not compile until each shortcut has said whether it still holds.
    #[inline]
    pub fn hit_effects(&self) -> HitEffects {
        let Self {
            weapon: _,
            strikes: _,
            rounds: _,
            chance_to_hit: _,
            damage: _,
            first: _,
            disabled: _,
            drain_percent: _,
            heal_on_hit: _,
            slows,
            poisons,
            petrifies,
        } = *self;
        HitEffects { heals: self.heals(), slows, poisons, petrifies }
    }
}

/// What a hit does beyond damage. Never match it with `..`.
#[derive(Clone, Copy)]
pub(crate) struct HitEffects {
    /// It changes the striker's own hit points, up or down.
    pub heals: bool,
    pub slows: bool,
    pub poisons: bool,
    pub petrifies: bool,
}

/// The rules in force between an attacker (role 0) and a defender (role 1) who have chosen their weapons.
pub(super) struct ActiveRules<'a> {
    context: RuleContext<'a>,
    /// The abilities that act on each.
    abilities: [Vec<(&'a Ability, Origin)>; 2],
    /// The specials that act on the strikes of each.
    specials: [Vec<(&'a Special, Origin)>; 2],
}

/// Where a rule comes from.
#[derive(Clone, Copy)]
struct Origin {
    /// The fighter that has it, or that its aura reaches.
    role: usize,
    /// The levels by which its owner exceeds that fighter.
    levels_above: i32,
    is_ability: bool,
}

/// Drops the specials that another overwrites.
fn overwrite(specials: &mut Vec<(&Special, Origin)>) {
    let overwriting: Vec<&Special> =
        specials.iter().map(|&(special, _)| special).filter(|it| it.overwrites != Overwrites::Nothing).collect();
    for winner in overwriting {
        let other_side = if winner.applies_to == AppliesTo::Opponent { AppliesTo::Owner } else { AppliesTo::Opponent };
        specials.retain(|(special, _)| {
            special.overwrites != Overwrites::Nothing
                || discriminant(&special.kind) != discriminant(&winner.kind)
                || winner.overwrites == Overwrites::OneSide && special.applies_to == other_side
        });
    }
}

impl<'a> ActiveRules<'a> {
    /// The context must have both fighters.
    pub fn new(mut context: RuleContext<'a>) -> Self {
        // The specials that change damage types see the weapons' own types. All other rules see the changed ones.
        let rules = Self::gather(context);
        if !rules.quirks() {
            return rules;
        }
        context.type_changes = [0, 1].map(|role| rules.type_change(role));
        if context.type_changes == [TypeChange::default(); 2] { rules } else { Self::gather(context) }
    }

    fn quirks(&self) -> bool {
        self.context.state.tables.setup.wesnoth_quirks
    }

    fn type_change(&self, role: usize) -> TypeChange<'a> {
        let changes = self.specials[role].iter().filter_map(|&(special, _)| match &special.kind {
            SpecialKind::DamageType { replacement, alternative } => Some((replacement, alternative)),
            _ => None,
        });
        TypeChange {
            replacement: commonest(changes.clone().filter_map(|(replacement, _)| replacement.as_ref())),
            alternative: commonest(changes.filter_map(|(_, alternative)| alternative.as_ref())),
        }
    }

    fn gather(context: RuleContext<'a>) -> Self {
        let mut rules = Self { context, abilities: Default::default(), specials: Default::default() };
        for (role, fighter) in context.fighters.iter().enumerate() {
            context.abilities(fighter, Need::Aura(fighter.piece.side), acts_in_fights, |ability, owner| {
                let origin = Origin { role, levels_above: owner.unit.level - fighter.unit.level, is_ability: true };
                if let AbilityKind::Special(special) = &ability.kind {
                    rules.admit(special, origin);
                } else {
                    rules.abilities[role].push((ability, origin));
                }
            });
            for special in fighter.weapon().map_or(&[][..], |weapon| &weapon.specials) {
                rules.admit(special, Origin { role, levels_above: 0, is_ability: false });
            }
        }
        let abilities_first = context.state.tables.setup.abilities_first;
        for (role, specials) in rules.specials.iter_mut().enumerate() {
            overwrite(specials);
            // Where an `add` and a `sub` share an id, the later counts.
            specials.sort_by_key(|(_, origin)| (origin.is_ability != abilities_first, origin.role != role));
        }
        rules
    }

    fn admit(&mut self, special: &'a Special, origin: Origin) {
        if self.context.is_in_force(special, origin.role) {
            for specials in &mut self.specials[special.applies_to.roles(origin.role)] {
                specials.push((special, origin));
            }
        }
    }

    #[inline]
    fn modified(&self, role: usize, base: i32, pick: fn(&SpecialKind) -> Option<&Modifier>) -> i32 {
        if self.specials[role].is_empty() {
            return base;
        }
        let in_force = |&(special, origin): &(&'a Special, Origin)| Some((&*special.id, pick(&special.kind)?, origin));
        self.apply(role, base, self.specials[role].iter().filter_map(in_force))
    }

    /// A number of the fighter in `role` after some modifiers, each with the id of its rule.
    fn apply(
        &self,
        role: usize,
        base: i32,
        modifiers: impl Iterator<Item = (&'a str, &'a Modifier, Origin)> + Clone,
    ) -> i32 {
        if modifiers.clone().all(|(_, modifier, _)| modifier.formulas.is_empty()) {
            return apply(
                base,
                self.quirks(),
                modifiers.map(|(id, modifier, from)| InForce { id, modifier, levels_above: from.levels_above }),
            );
        }
        let fighters = self.context.fighters;
        let settle = |(id, modifier, from): (&'a str, &'a Modifier, Origin)| {
            let units = |whose| match whose {
                Whose::Affected => Some(fighters[role].unit),
                _ => self.context.unit_of(whose, &fighters[from.role], Some(&fighters[1 - from.role])),
            };
            (id, settled(modifier, &units), from.levels_above)
        };
        let modifiers: Vec<_> = modifiers.map(settle).collect();
        apply(
            base,
            self.quirks(),
            modifiers.iter().map(|(id, modifier, levels_above)| InForce { id, modifier, levels_above: *levels_above }),
        )
    }

    /// A count, from 0 to `most`, that several specials may state.
    fn stacked(&self, role: usize, most: i32, pick: impl Fn(&SpecialKind) -> Option<i32>) -> i32 {
        let values = self.specials[role].iter().filter_map(|(special, _)| Some((pick(&special.kind)?, special.stacks)));
        highest_and_stacked(values).unwrap_or(0).clamp(0, most)
    }

    pub fn stats(&self, role: usize) -> (WeaponStats, DamageSteps) {
        let striker = &self.context.fighters[role];
        let Some(weapon) = striker.weapon() else { return Default::default() };
        let strikes = self.modified(role, weapon.strikes, |kind| match kind {
            SpecialKind::Strikes(modifier) => Some(modifier),
            _ => None,
        });
        let steps = self.steps(role, weapon);
        let mut stats = WeaponStats {
            weapon: striker.weapon.map(|index| index as u8),
            strikes: [if strikes < 0 && self.quirks() { weapon.strikes } else { strikes.clamp(0, MAX_STRIKES) }; 2],
            chance_to_hit: self.chance_to_hit(role, weapon),
            damage: [10_000, 20_000]
                .map(|divisor| if steps.after_specials < 0 && !self.quirks() { 0 } else { rounded(&steps, divisor) }),
            heal_on_hit: self.modified(role, 0, |kind| match kind {
                SpecialKind::HealOnHit(modifier) => Some(modifier),
                _ => None,
            }),
            ..WeaponStats::default()
        };
        self.add_other_specials(role, &mut stats);
        (stats, steps)
    }

    /// Adds the specials that do more than modify one of the weapon's numbers.
    fn add_other_specials(&self, role: usize, stats: &mut WeaponStats) {
        let (victim, whole) = (&self.context.fighters[1 - role], stats.strikes[1]);
        for (special, _) in &self.specials[role] {
            match special.kind {
                SpecialKind::Berserk(_) => {
                    stats.rounds = self.stacked(role, MAX_ROUNDS, |kind| match *kind {
                        SpecialKind::Berserk(rounds) => Some(rounds),
                        _ => None,
                    });
                }
                SpecialKind::Swarm { .. } => {
                    stats.strikes = [0, 1].map(|end| {
                        self.stacked(role, MAX_STRIKES, |kind| match *kind {
                            SpecialKind::Swarm { min, max } => Some([min, max.unwrap_or(whole)][end]),
                            _ => None,
                        })
                    });
                }
                SpecialKind::FirstStrike => stats.first = true,
                SpecialKind::Slow => stats.slows = !victim.piece.is(Status::Unslowable),
                SpecialKind::Poison => stats.poisons = !victim.piece.is(Status::Unpoisonable),
                SpecialKind::Petrify => stats.petrifies = !victim.piece.is(Status::Unpetrifiable),
                SpecialKind::Disable => stats.disabled = true,
                SpecialKind::Drain(_) if !victim.piece.is(Status::Undrainable) => {
                    stats.drain_percent = self.modified(role, 50, |kind| match kind {
                        SpecialKind::Drain(modifier) => Some(modifier),
                        _ => None,
                    });
                }
                SpecialKind::Drain(_) => {}
                // These change a number, and are applied where that is worked out.
                SpecialKind::ChanceToHit(_)
                | SpecialKind::Damage(_)
                | SpecialKind::Strikes(_)
                | SpecialKind::HealOnHit(_)
                | SpecialKind::DamageType { .. } => {}
                // These change nothing within a fight.
                SpecialKind::Plague | SpecialKind::Label => {}
            }
        }
    }

    fn chance_to_hit(&self, role: usize, weapon: &Weapon) -> i32 {
        let victim = &self.context.fighters[1 - role];
        if victim.piece.is(Status::Invulnerable) {
            return 0;
        }
        let terrain = self.context.state.tables.terrain[victim.piece.cell as usize];
        let defence = i32::from(victim.unit.footing[usize::from(terrain)].defence);
        let base = 100 - defence + weapon.accuracy - victim.weapon().map_or(0, |weapon| weapon.parry);
        let chance = self.modified(role, base.clamp(0, 100), |kind| match kind {
            SpecialKind::ChanceToHit(modifier) => Some(modifier),
            _ => None,
        });
        chance.clamp(0, 100)
    }

    fn steps(&self, role: usize, weapon: &Weapon) -> DamageSteps {
        let striker = &self.context.fighters[role];
        let after_specials = self.modified(role, weapon.damage, |kind| match kind {
            SpecialKind::Damage(modifier) => Some(modifier),
            _ => None,
        });
        let leaders = self.abilities[role].iter().filter_map(|&(ability, origin)| match &ability.kind {
            AbilityKind::Leadership(modifier) => Some((&*ability.id, modifier, origin)),
            _ => None,
        });
        let (time_of_day, leadership) = (self.time_bonus(striker), self.apply(role, 0, leaders));
        let (damage_taken, slowed) = (self.damage_taken(role, weapon), striker.piece.is(Status::Slowed));
        let product = f64::from(after_specials) * f64::from(100 + time_of_day + leadership) * f64::from(damage_taken);
        let exact = product / if slowed { 20_000.0 } else { 10_000.0 };
        DamageSteps { base: weapon.damage, after_specials, time_of_day, leadership, damage_taken, slowed, exact }
    }

    fn time_bonus(&self, striker: &UnitRef<'a>) -> i32 {
        let light = || self.context.lawful_bonus(striker.piece.cell);
        let bonus = match striker.unit.alignment {
            Alignment::Neutral => 0,
            Alignment::Lawful => light(),
            Alignment::Chaotic => -light(),
            Alignment::Liminal => {
                let setup = &self.context.state.tables.setup;
                (setup.liminal_bonus - light().abs()).max(if setup.liminal_penalty { i32::MIN } else { 0 })
            }
        };
        if striker.piece.is(Status::Fearless) { bonus.max(0) } else { bonus }
    }

    /// The percentage of the damage of `role` that its opponent takes.
    fn damage_taken(&self, role: usize, weapon: &Weapon) -> i32 {
        let (striker, names) = (&self.context.fighters[role], &self.context.state.tables.names);
        let own = striker.weapon.map(|index| striker.facts.weapons[index].damage_type);
        let victim = self.context.fighters[1 - role].facts;
        let plain = |damage_type: Option<u32>| damage_type.map_or(100, |id| victim.damage_taken(id));
        if !self.quirks() {
            let of = |name: &String| self.resisted(1 - role, 100 - plain(names.find(name)), name);
            let (mut taken, mut by_alternative) =
                (self.resisted(1 - role, 100 - plain(own), &weapon.damage_type), i32::MIN);
            for (special, _) in &self.specials[role] {
                if let SpecialKind::DamageType { replacement, alternative } = &special.kind {
                    taken = replacement.as_ref().map_or(taken, of);
                    by_alternative = by_alternative.max(alternative.as_ref().map_or(i32::MIN, of));
                }
            }
            return taken.max(by_alternative);
        }
        // The game chooses the alternative by the victim's own resistances, before its abilities.
        let TypeChange { replacement, alternative } = self.context.type_changes[role];
        let first = plain(replacement.map_or(own, |name| names.find(name)));
        let taken = alternative.map_or(first, |name| first.max(plain(names.find(name))));
        self.resisted(1 - role, 100 - taken, &weapon.damage_type)
    }

    /// The percentage of damage that `role` takes with a resistance of `base`, and its abilities against type `name`.
    fn resisted(&self, role: usize, base: i32, name: &String) -> i32 {
        let resistances = self.abilities[role].iter().filter_map(|&(ability, origin)| match &ability.kind {
            AbilityKind::Resistance { modifier, max, damage_types, active_on }
                if active_on.includes(role)
                    && accepts(modifier, base)
                    && (damage_types.is_empty() || damage_types.contains(name)) =>
            {
                Some(((&*ability.id, modifier, origin), *max))
            }
            _ => None,
        });
        let ceilings = resistances
            .clone()
            .filter_map(|((_, modifier, _), max)| Some((max?, modifier.cumulative && self.quirks())));
        let ceiling = highest_and_stacked(ceilings).unwrap_or(i32::MAX);
        100_i32.saturating_sub(self.apply(role, base, resistances.map(|(in_force, _)| in_force)).min(ceiling))
    }
}

/// Whether the strikes of `role` carry plague. The context must have both fighters.
pub(crate) fn has_plague(context: RuleContext, role: usize) -> bool {
    ActiveRules::new(context).specials[role].iter().any(|(special, _)| special.kind == SpecialKind::Plague)
}

/// Among equals, the first in the alphabet.
fn commonest<'a>(names: impl Iterator<Item = &'a String> + Clone) -> Option<&'a String> {
    names.clone().min_by_key(|&name| (Reverse(names.clone().filter(|&other| other == name).count()), name))
}

/// The damage of one hit: rounded to the nearest number, a half towards the base, and to at least 1.
#[inline]
fn rounded(steps: &DamageSteps, divisor: i64) -> i32 {
    if steps.after_specials == 0 {
        return 0;
    }
    let multiplier = i64::from(100 + steps.time_of_day + steps.leadership) * i64::from(steps.damage_taken);
    let half = divisor / 2 - i64::from(multiplier >= divisor);
    (multiplier.saturating_mul(steps.after_specials.into()).saturating_add(half) / divisor).clamp(1, MAX_DAMAGE) as i32
}
