//! The attacks on one target, reduced to numbers.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::approaches::{Approaches, slots_in};
use super::fight_cache::FightCache;
use super::options::{AttackOptions, Detail};
use super::profile::AttackProfile;
use super::settings::PruningRule;
use super::symmetry::Symmetry;
use super::target::Target;
use crate::conditions::UnitRef;
use crate::fight::experience_from;
use crate::limits::{Clock, Stopped};

/// An index into [`Problem::effects`].
pub(super) type EffectId = u32;

/// The lowest hit points of a transition are rounded down to a step of this size, so that more hexes share it.
const HP_STEP: i64 = 32;

/// The matchings of some movers to distinct slots, as the sets of slots that they fill: a bit for each of the 64 sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Matchings(u64);

impl Matchings {
    pub const NOBODY: Self = Self(1);

    /// The matchings with one more mover, who can take these slots; none if there is no room for it.
    pub fn with(self, slots: u8) -> Option<Self> {
        /// For each slot, the sets that lack it.
        const WITHOUT: [u64; 6] = [
            0x5555_5555_5555_5555,
            0x3333_3333_3333_3333,
            0x0f0f_0f0f_0f0f_0f0f,
            0x00ff_00ff_00ff_00ff,
            0x0000_ffff_0000_ffff,
            0x0000_0000_ffff_ffff,
        ];
        let sets = slots_in(slots).fold(0, |sets, slot| sets | (self.0 & WITHOUT[slot]) << (1 << slot));
        (sets != 0).then_some(Self(sets))
    }
}

pub(super) struct Problem<'a> {
    pub approaches: &'a Approaches,
    pub target: Target<'a>,
    pub options: AttackOptions,
    pub symmetry: Symmetry,
    /// The most attacks that a sequence can have.
    pub depth: usize,
    /// The distinct profiles, without what only the attacker feels.
    pub effects: Vec<AttackProfile>,
    /// By profile: its effect, whether its attacker can fall, and whether it can cost or bring the attacker anything.
    pub effect_of: Vec<EffectId>,
    pub can_fall: Vec<bool>,
    pub is_answered: Vec<bool>,
    /// For each mover, the effects that it can have, sorted.
    pub effects_of: Vec<Vec<EffectId>>,
    /// The fewest hit points that the target can survive with, and the fewest that it can be attacked at.
    pub floor: i32,
    lowest_attacked: i32,
    /// For each form, the most hit points that it can have.
    pub tops: Vec<i32>,
    /// Whether the target has a choice of weapons against some attack.
    pub target_chooses: bool,
    /// Whether every fight can pass without a hit, and nobody heals the target between fights.
    pub wounds_last: bool,
    /// The most experience that the target can gain without a kill.
    pub experience_for_surviving: i32,
    /// Whether an attacker can end with more hit points than it began with.
    pub attackers_heal: bool,
}

impl<'a> Problem<'a> {
    pub fn new(
        approaches: &'a Approaches,
        detail: Detail,
        fight_cache: &FightCache,
        clock: Clock,
    ) -> Result<Self, Stopped> {
        let depth = depth(approaches);
        let (mut target, options) = target_and_options(approaches, depth, detail, fight_cache, clock)?;
        let (profiles, symmetry) = (&options.profiles, Symmetry::new(approaches, &options));
        let target_chooses = profiles.iter().any(AttackProfile::leaves_a_choice);
        if approaches.settings.uses(PruningRule::StateAggregation) {
            (target.counts_poison, target.counts_losses) = (target_chooses, symmetry.losses_matter());
        }
        let (effects, effect_of) = if approaches.settings.uses(PruningRule::EquivalentAttacks) {
            effects(&target, profiles)
        } else {
            (profiles.clone(), (0..profiles.len() as EffectId).collect())
        };
        let effects_of = options.of_mover.iter().map(|profiles| {
            let mut effects: Vec<EffectId> = profiles.iter().map(|&profile| effect_of[profile as usize]).collect();
            effects.sort_unstable();
            effects.dedup();
            effects
        });
        let gains = target.feeds || target.is_healed_between_turns() || profiles.iter().any(|profile| profile.heals(1));
        let top = |form| if gains { target.ceiling(form) } else { target.first_hp(form) };
        let lowest = lowest_hps(&target, &options, depth);
        Ok(Self {
            effects_of: effects_of.collect(),
            can_fall: profiles.iter().map(AttackProfile::can_fall).collect(),
            is_answered: profiles.iter().map(AttackProfile::is_answered).collect(),
            tops: (0..target.forms().count()).map(top).collect(),
            wounds_last: !target.is_healed_between_turns() && profiles.iter().all(AttackProfile::can_all_miss),
            experience_for_surviving: sum_of_highest(options.most(|profile| profile.level), depth),
            attackers_heal: profiles.iter().any(|profile| profile.heals(0)),
            approaches,
            target,
            options,
            symmetry,
            depth,
            effects,
            effect_of,
            floor: lowest.surviving,
            lowest_attacked: lowest.attacked,
            target_chooses,
        })
    }

    /// The hit points at which a form can be attacked.
    pub fn attacked_at(&self, form: usize) -> RangeInclusive<i32> {
        let is_once = self.depth == 1 && self.tops.len() == 1;
        self.lowest_attacked..=if is_once { self.lowest_attacked } else { self.tops[form] }
    }
}

/// The most movers that can attack from different slots. The sets of movers that can be matched to slots form a
/// matroid, so taking each mover that still fits gives a largest one.
fn depth(approaches: &Approaches) -> usize {
    let (mut matchings, mut count) = (Matchings::NOBODY, 0);
    for mover in approaches.movers.iter().filter(|mover| mover.can_attack) {
        if let Some(more) = matchings.with(mover.slots) {
            matchings = more;
            count += 1;
        }
    }
    count
}

pub(super) fn sum_of_highest<T: Copy + Ord + std::iter::Sum>(figures: impl Iterator<Item = T>, count: usize) -> T {
    let mut figures: SmallVec<[T; 16]> = figures.collect();
    figures.sort_unstable_by_key(|&figure| Reverse(figure));
    figures.into_iter().take(count).sum()
}

/// The target's experience multiplies its states, so it is followed only if it can reach the next level and that
/// changes something.
fn target_and_options<'a>(
    approaches: &'a Approaches,
    depth: usize,
    detail: Detail,
    fight_cache: &FightCache,
    clock: Clock,
) -> Result<(Target<'a>, AttackOptions), Stopped> {
    let target = Target::new(approaches, None);
    let options = AttackOptions::new(approaches, &target, detail, fight_cache, clock)?;
    let UnitRef { unit, piece, .. } = *target.forms().next().expect("a target has a form");
    // A level-up after the last fight changes nothing. That fight counts only if the target has a choice of weapons,
    // because the game makes the choice with the level-up in view.
    let chooses = options.profiles.iter().any(AttackProfile::leaves_a_choice);
    let most_gain = sum_of_highest(options.most(|profile| profile.most_experience(0)), depth - usize::from(!chooses));
    let is_irrelevant = unit.advancements.is_empty() && !chooses || piece.experience + most_gain < unit.max_experience;
    if is_irrelevant && approaches.settings.uses(PruningRule::StateAggregation) {
        return Ok((target, options));
    }
    let most = sum_of_highest(options.most(|profile| experience_from(profile.level)[1]), depth);
    let target = Target::new(approaches, Some(most));
    let options = AttackOptions::new(approaches, &target, detail, fight_cache, clock)?;
    Ok((target, options))
}

/// The distinct effects, and that of each profile.
fn effects(target: &Target, profiles: &[AttackProfile]) -> (Vec<AttackProfile>, Vec<EffectId>) {
    let deaths_matter = target.counts_experience || target.counts_losses || target.feeds;
    let mut ids: FxHashMap<AttackProfile, EffectId> =
        FxHashMap::with_capacity_and_hasher(profiles.len(), Default::default());
    let effect_of = profiles.iter().map(|profile| {
        let next = ids.len() as EffectId;
        *ids.entry(profile.effect(deaths_matter, target.counts_experience)).or_insert(next)
    });
    let effect_of = effect_of.collect();
    (super::options::in_order(ids), effect_of)
}

/// The fewest hit points that the target can survive with, and the fewest that it can be attacked at.
struct LowestHps {
    surviving: i32,
    attacked: i32,
}

fn lowest_hps(target: &Target, options: &AttackOptions, depth: usize) -> LowestHps {
    let most_damage = |attacks| sum_of_highest(options.most(AttackProfile::most_damage), attacks);
    let first = target.forms().map(|form| form.piece.hp).fold(i32::MAX, i32::min);
    let harm = target.most_harm();
    let attacked = match i64::from(first) - most_damage(depth - 1) - harm {
        _ if depth == 1 => first.into(),
        lowest => (lowest.max(1) - 1) / HP_STEP * HP_STEP + 1,
    };
    LowestHps { surviving: (attacked - harm - most_damage(1)).max(1) as i32, attacked: attacked as i32 }
}
