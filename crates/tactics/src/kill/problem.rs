//! A siege reduced to numbers.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::archive::Archive;
use super::assault::Assault;
use super::options::{Detail, Options};
use super::roles::Roles;
use super::siege::{Siege, slots_in};
use super::target::Target;
use crate::fight::experience_from;
use crate::limits::{Clock, Stopped};

/// An index into [`Problem::effects`].
pub(super) type EffectId = u32;

/// The lowest hit points of a kernel are rounded down to a step of this size, so that more hexes share it.
const HP_STEP: i64 = 32;

/// The sets of slots that some movers can fill, one each: a bit for each of the 64 sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Seatings(u64);

impl Seatings {
    pub const NOBODY: Self = Self(1);

    /// The seatings with one more mover, who can take these slots; none if there is no room for it.
    pub fn with(self, slots: u8) -> Option<Self> {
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
    pub siege: &'a Siege,
    pub target: Target<'a>,
    pub options: Options,
    pub roles: Roles,
    /// The most attacks that a sequence can have.
    pub depth: usize,
    /// The assaults as the target feels them.
    pub effects: Vec<Assault>,
    /// By assault: its effect, whether its attacker can fall, and whether it can cost or bring the attacker anything.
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
    /// Whether every strike can miss, and nobody heals the target between fights.
    pub wounds_last: bool,
    /// The most experience that the target can gain without a kill.
    pub experience_for_surviving: i32,
    /// Whether an attacker can end with more hit points than it began with.
    pub attackers_heal: bool,
}

impl<'a> Problem<'a> {
    pub fn new(siege: &'a Siege, detail: Detail, archive: &Archive, clock: Clock) -> Result<Self, Stopped> {
        let depth = depth(siege);
        let (mut target, options) = target_and_options(siege, depth, detail, archive, clock)?;
        let (assaults, roles) = (&options.assaults, Roles::new(siege, &options));
        let target_chooses = assaults.iter().any(Assault::leaves_a_choice);
        (target.counts_poison, target.counts_losses) = (target_chooses, roles.losses_matter());
        let (effects, effect_of) = effects(&target, assaults);
        let effects_of = options.of_mover.iter().map(|assaults| {
            let mut effects: Vec<EffectId> = assaults.iter().map(|&assault| effect_of[assault as usize]).collect();
            effects.sort_unstable();
            effects.dedup();
            effects
        });
        let gains = target.feeds || target.is_nursed() || assaults.iter().any(|assault| assault.heals(1));
        let top = |form| if gains { target.ceiling(form) } else { target.first_hp(form) };
        let (floor, lowest_attacked) = lowest_hps(&target, &options, depth);
        Ok(Self {
            effects_of: effects_of.collect(),
            can_fall: assaults.iter().map(Assault::can_fall).collect(),
            is_answered: assaults.iter().map(Assault::is_answered).collect(),
            tops: (0..target.forms().count()).map(top).collect(),
            wounds_last: !target.is_nursed() && assaults.iter().all(Assault::can_all_miss),
            experience_for_surviving: sum_of_highest(options.most(|assault| assault.level), depth),
            attackers_heal: assaults.iter().any(|assault| assault.heals(0)),
            siege,
            target,
            options,
            roles,
            depth,
            effects,
            effect_of,
            floor,
            lowest_attacked,
            target_chooses,
        })
    }

    /// The hit points at which a form can be attacked.
    pub fn attacked_at(&self, form: usize) -> RangeInclusive<i32> {
        let is_once = self.depth == 1 && self.tops.len() == 1;
        self.lowest_attacked..=if is_once { self.lowest_attacked } else { self.tops[form] }
    }
}

/// The most movers that can attack from different slots.
fn depth(siege: &Siege) -> usize {
    let seat = |(seatings, count): (Seatings, usize), slots| {
        seatings.with(slots).map_or((seatings, count), |more| (more, count + 1))
    };
    siege.movers.iter().filter(|mover| mover.can_attack).map(|mover| mover.slots).fold((Seatings::NOBODY, 0), seat).1
}

pub(super) fn sum_of_highest<T: Copy + Ord + std::iter::Sum>(figures: impl Iterator<Item = T>, count: usize) -> T {
    let mut figures: SmallVec<[T; 16]> = figures.collect();
    figures.sort_unstable_by_key(|&figure| Reverse(figure));
    figures.into_iter().take(count).sum()
}

/// The target's experience multiplies its states, so it is followed only if it can reach the next level and that
/// changes something.
fn target_and_options<'a>(
    siege: &'a Siege,
    depth: usize,
    detail: Detail,
    archive: &Archive,
    clock: Clock,
) -> Result<(Target<'a>, Options), Stopped> {
    let target = Target::new(siege, None);
    let options = Options::new(siege, &target, detail, archive, clock)?;
    let unit = target.forms().next().expect("a target has a form").unit;
    // What the last fight would earn can only sway the target's choice of weapon in it.
    let chooses = options.assaults.iter().any(Assault::leaves_a_choice);
    let as_it_is = sum_of_highest(options.most(|assault| assault.most_experience(0)), depth - usize::from(!chooses));
    if unit.advancements.is_empty() && !chooses || unit.experience + as_it_is < unit.max_experience {
        return Ok((target, options));
    }
    let most = sum_of_highest(options.most(|assault| experience_from(assault.level)[1]), depth);
    let target = Target::new(siege, Some(most));
    let options = Options::new(siege, &target, detail, archive, clock)?;
    Ok((target, options))
}

/// The distinct effects, and that of each assault.
fn effects(target: &Target, assaults: &[Assault]) -> (Vec<Assault>, Vec<EffectId>) {
    let deaths_matter = target.counts_experience || target.counts_losses || target.feeds;
    let mut ids: FxHashMap<Assault, EffectId> = FxHashMap::with_capacity_and_hasher(assaults.len(), Default::default());
    let effect_of = assaults.iter().map(|assault| {
        let next = ids.len() as EffectId;
        *ids.entry(assault.effect(deaths_matter, target.counts_experience)).or_insert(next)
    });
    let effect_of = effect_of.collect();
    (super::options::in_order(ids), effect_of)
}

/// The fewest hit points that the target can survive with, and the fewest that it can be attacked at.
fn lowest_hps(target: &Target, options: &Options, depth: usize) -> (i32, i32) {
    let most_damage = |attacks| sum_of_highest(options.most(Assault::most_damage), attacks);
    let first = target.forms().map(|form| form.piece.hp).fold(i32::MAX, i32::min);
    let attacked = match i64::from(first) - most_damage(depth - 1) {
        exact if depth == 1 => exact,
        lowest => (lowest.max(1) - 1) / HP_STEP * HP_STEP + 1,
    };
    ((attacked - most_damage(1)).max(1) as i32, attacked as i32)
}
