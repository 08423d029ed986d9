//! One fighter's weapon as plain numbers, after every special and ability.

use super::answer::DamageSteps;
use super::modifier::{InForce, accepts, apply};
use crate::facts::acts_in_fights;
use crate::stage::{Actor, Need, Stage};
use crate::{Ability, AbilityKind, ActiveOn, Alignment, AppliesTo, Modifier, Special, SpecialKind, Status, Weapon};

const MAX_STRIKES: i32 = 10_000;
const MAX_DAMAGE: i64 = 1_000_000;

/// What a fighter's strikes do. The default is no weapon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Arm {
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

impl Arm {
    pub fn strikes_at(&self, hp: i32, max_hp: i32) -> i32 {
        let [min, max] = self.strikes;
        if min == max || hp >= max_hp { max } else { min + (max - min) * hp / max_hp }
    }

    pub fn heals(&self) -> bool {
        self.drain_percent != 0 || self.heal_on_hit != 0
    }
}

/// The rules in force between an attacker (role 0) and a defender (role 1) who have chosen their weapons.
pub(super) struct Rules<'a> {
    stage: Stage<'a>,
    /// The abilities that act on each, with the levels by which their owners exceed it.
    abilities: [Vec<(&'a Ability, i32)>; 2],
    /// The specials that act on the strikes of each, likewise.
    specials: [Vec<(&'a Special, i32)>; 2],
}

fn is_active(active_on: ActiveOn, role: usize) -> bool {
    active_on != [ActiveOn::Defence, ActiveOn::Offence][role]
}

impl<'a> Rules<'a> {
    /// The stage's cast must be the two fighters.
    pub fn new(stage: Stage<'a>) -> Self {
        let mut rules = Self { stage, abilities: Default::default(), specials: Default::default() };
        for (role, fighter) in stage.cast.iter().enumerate() {
            stage.abilities(fighter, Need::Aura(fighter.piece.side), acts_in_fights, |ability, owner| {
                let levels_above = owner.unit.level - fighter.unit.level;
                match &ability.kind {
                    AbilityKind::Special(special) => rules.admit(special, role, levels_above),
                    _ => rules.abilities[role].push((ability, levels_above)),
                }
            });
            for special in fighter.weapon().map_or(&[][..], |weapon| &weapon.specials) {
                rules.admit(special, role, 0);
            }
        }
        rules
    }

    fn admit(&mut self, special: &'a Special, role: usize, levels_above: i32) {
        let cast = self.stage.cast;
        if !is_active(special.active_on, role)
            || !self.stage.holds(&special.condition, &cast[role], Some(&cast[1 - role]))
        {
            return;
        }
        let roles = match special.applies_to {
            AppliesTo::Owner => role..=role,
            AppliesTo::Opponent => 1 - role..=1 - role,
            AppliesTo::Both => 0..=1,
            AppliesTo::Attacker => 0..=0,
            AppliesTo::Defender => 1..=1,
        };
        self.specials[roles].iter_mut().for_each(|specials| specials.push((special, levels_above)));
    }

    #[inline]
    fn modified(&self, role: usize, base: i32, pick: fn(&SpecialKind) -> Option<&Modifier>) -> i32 {
        if self.specials[role].is_empty() {
            return base;
        }
        let in_force = |&(special, levels_above): &(&'a Special, i32)| {
            Some(InForce { id: &special.id, modifier: pick(&special.kind)?, levels_above })
        };
        apply(base, self.specials[role].iter().filter_map(in_force))
    }

    pub fn arm(&self, role: usize) -> (Arm, DamageSteps) {
        let (striker, victim) = (&self.stage.cast[role], &self.stage.cast[1 - role]);
        let Some(weapon) = striker.weapon() else { return Default::default() };
        let strikes = self.modified(role, weapon.strikes, |kind| match kind {
            SpecialKind::Strikes(modifier) => Some(modifier),
            _ => None,
        });
        let steps = self.steps(role, weapon);
        let mut arm = Arm {
            weapon: striker.weapon.map(|index| index as u8),
            strikes: [strikes.clamp(0, MAX_STRIKES); 2],
            chance_to_hit: self.chance_to_hit(role, weapon),
            damage: [10_000, 20_000].map(|divisor| rounded(&steps, divisor)),
            heal_on_hit: self.modified(role, 0, |kind| match kind {
                SpecialKind::HealOnHit(modifier) => Some(modifier),
                _ => None,
            }),
            ..Arm::default()
        };
        let (whole, mut swarm) = (arm.strikes[1], [0; 2]);
        for (special, _) in &self.specials[role] {
            match special.kind {
                SpecialKind::Berserk(rounds) => arm.rounds = arm.rounds.max(rounds),
                SpecialKind::Swarm { min, max } => {
                    swarm = [swarm[0].max(min), swarm[1].max(max.unwrap_or(whole))];
                    arm.strikes = swarm;
                }
                SpecialKind::FirstStrike => arm.first = true,
                SpecialKind::Slow => arm.slows = !victim.piece.is(Status::Unslowable),
                SpecialKind::Poison => arm.poisons = !victim.piece.is(Status::Unpoisonable),
                SpecialKind::Petrify => arm.petrifies = !victim.piece.is(Status::Unpetrifiable),
                SpecialKind::Disable => arm.disabled = true,
                SpecialKind::Drain(_) if !victim.piece.is(Status::Undrainable) => {
                    arm.drain_percent = self.modified(role, 50, |kind| match kind {
                        SpecialKind::Drain(modifier) => Some(modifier),
                        _ => None,
                    });
                }
                _ => {}
            }
        }
        (arm, steps)
    }

    fn chance_to_hit(&self, role: usize, weapon: &Weapon) -> i32 {
        let victim = &self.stage.cast[1 - role];
        if victim.piece.is(Status::Invulnerable) {
            return 0;
        }
        let terrain = self.stage.scene.world.terrain[victim.piece.cell as usize];
        let defence = i32::from(victim.unit.footing[usize::from(terrain)].defence);
        let base = 100 - defence + weapon.accuracy - victim.weapon().map_or(0, |weapon| weapon.parry);
        let chance = self.modified(role, base.clamp(0, 100), |kind| match kind {
            SpecialKind::ChanceToHit(modifier) => Some(modifier),
            _ => None,
        });
        chance.clamp(0, 100)
    }

    fn steps(&self, role: usize, weapon: &Weapon) -> DamageSteps {
        let striker = &self.stage.cast[role];
        let after_specials = self.modified(role, weapon.damage, |kind| match kind {
            SpecialKind::Damage(modifier) => Some(modifier),
            _ => None,
        });
        let leaders = self.abilities[role].iter().filter_map(|&(ability, levels_above)| match &ability.kind {
            AbilityKind::Leadership(modifier) => Some(InForce { id: &ability.id, modifier, levels_above }),
            _ => None,
        });
        let (time_of_day, leadership) = (self.time_bonus(striker), apply(0, leaders));
        let (damage_taken, slowed) = (self.damage_taken(role, weapon), striker.piece.is(Status::Slowed));
        let product = f64::from(after_specials) * f64::from(100 + time_of_day + leadership) * f64::from(damage_taken);
        let exact = product / if slowed { 20_000.0 } else { 10_000.0 };
        DamageSteps { base: weapon.damage, after_specials, time_of_day, leadership, damage_taken, slowed, exact }
    }

    fn time_bonus(&self, striker: &Actor<'a>) -> i32 {
        let light = || self.stage.lawful_bonus(striker.piece.cell);
        let bonus = match striker.unit.alignment {
            Alignment::Neutral => 0,
            Alignment::Lawful => light(),
            Alignment::Chaotic => -light(),
            Alignment::Liminal => {
                let setup = &self.stage.scene.world.setup;
                (setup.liminal_bonus - light().abs()).max(if setup.liminal_penalty { i32::MIN } else { 0 })
            }
        };
        if striker.piece.is(Status::Fearless) { bonus.max(0) } else { bonus }
    }

    /// The percentage of the damage of `role` that its opponent takes.
    fn damage_taken(&self, role: usize, weapon: &Weapon) -> i32 {
        let (striker, names) = (&self.stage.cast[role], &self.stage.scene.world.names);
        let own = striker.weapon.map(|index| striker.facts.weapons[index].damage_type);
        let mut taken = self.resisted(1 - role, own, &weapon.damage_type);
        let mut by_alternative = i32::MIN;
        for (special, _) in &self.specials[role] {
            if let SpecialKind::DamageType { replacement, alternative } = &special.kind {
                let of = |name: &String| self.resisted(1 - role, names.find(name), name);
                taken = replacement.as_ref().map_or(taken, of);
                by_alternative = by_alternative.max(alternative.as_ref().map_or(i32::MIN, of));
            }
        }
        taken.max(by_alternative)
    }

    /// The percentage of one type of damage that `role` takes.
    fn resisted(&self, role: usize, damage_type: Option<u32>, name: &String) -> i32 {
        let base = 100 - damage_type.map_or(100, |id| self.stage.cast[role].facts.damage_taken(id));
        let wards = self.abilities[role].iter().filter_map(|&(ability, levels_above)| match &ability.kind {
            AbilityKind::Resistance { modifier, max, damage_types, active_on }
                if is_active(*active_on, role)
                    && accepts(modifier, base)
                    && (damage_types.is_empty() || damage_types.contains(name)) =>
            {
                Some((InForce { id: &ability.id, modifier, levels_above }, *max))
            }
            _ => None,
        });
        let ceiling = wards.clone().filter_map(|(_, max)| max).max().unwrap_or(i32::MAX);
        100_i32.saturating_sub(apply(base, wards.map(|(ward, _)| ward)).min(ceiling))
    }
}

/// The damage of one hit: rounded to the nearest number, a half towards the base, and to at least 1.
#[inline]
fn rounded(steps: &DamageSteps, divisor: i64) -> i32 {
    if steps.after_specials <= 0 {
        return 0;
    }
    let multiplier = i64::from(100 + steps.time_of_day + steps.leadership) * i64::from(steps.damage_taken);
    let half = divisor / 2 - i64::from(multiplier >= divisor);
    (multiplier.saturating_mul(steps.after_specials.into()).saturating_add(half) / divisor).clamp(1, MAX_DAMAGE) as i32
}
