//! The worth of a whole plan: where it leaves each unit, what its attacks gain, and what the enemy's reply costs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ThreatModel;
use super::atlas::{Atlas, Cell};
use super::choices::Choice;
use super::field::Field;
use super::offence::{Health, Series, SeriesAttack, series};
use super::reach::{EnemyReach, mixed};
use super::reply::{EnemyState, OwnState, Reply, ReplyCost, Scene, raid};

/// A unit that is nearest to several villages can take only one at a time. Each further one counts so much less.
const NEXT_VILLAGE: f32 = 0.45;

/// What one unit does in a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Order {
    /// An index into its choices.
    pub choice: usize,
    /// Of the attacks on one enemy, the lower comes first.
    pub rank: u8,
}

/// One attack of a plan, by indices into the field's enemies and its own units.
#[derive(Clone, Copy)]
pub(crate) struct PlannedAttack {
    pub target: usize,
    pub unit: usize,
}

/// The best prospect of one village, and the unit that has it.
#[derive(Clone, Copy, Default)]
struct Claim {
    unit: usize,
    worth: f32,
}

pub(crate) struct Evaluator<'a> {
    pub field: &'a Field<'a>,
    pub atlas: &'a Atlas,
    /// For each of our units.
    pub choices: &'a [Vec<Choice>],
    reply: Reply,
    reach: EnemyReach,
    /// By a hash of its attacks.
    series: FxHashMap<u64, Series>,
    /// Where `reach` has each unit, if anywhere.
    placed: Vec<Option<Cell>>,
    own_states: Vec<OwnState>,
    enemy_states: Vec<EnemyState>,
    /// Our villages that an enemy could get to.
    exposed: Vec<Cell>,
    /// For each village.
    claims: Vec<Claim>,
}

impl<'a> Evaluator<'a> {
    pub fn new(field: &'a Field<'a>, atlas: &'a Atlas, choices: &'a [Vec<Choice>], threat: ThreatModel) -> Self {
        let reach = EnemyReach::new(field, atlas);
        let is_ours = |&cell: &Cell| field.state.village_owner(atlas.hex(cell)) == Some(field.side);
        let exposed = atlas.villages.iter().copied().filter(is_ours).filter(|&it| reach.unopposed[it as usize] != 0);
        Self {
            field,
            atlas,
            choices,
            reply: Reply::new(field, threat),
            exposed: exposed.collect(),
            reach,
            series: FxHashMap::default(),
            placed: vec![None; field.own.len()],
            own_states: Vec::new(),
            enemy_states: Vec::new(),
            claims: vec![Claim::default(); atlas.villages.len()],
        }
    }

    pub fn choice(&self, unit: usize, plan: &[Order]) -> &'a Choice {
        &self.choices[unit][plan[unit].choice]
    }

    /// More is better. No two units of the plan may end on one cell.
    pub fn worth(&mut self, plan: &[Order]) -> f32 {
        let (field, atlas) = (self.field, self.atlas);
        let mut worth = 0.0;
        self.own_states.clear();
        for (unit, piece) in field.own.iter().enumerate() {
            let &Choice { cell, caution, worth: own, .. } = self.choice(unit, plan);
            worth += own;
            self.own_states.push(OwnState { cell, health: Health::of(piece), caution });
            if self.placed[unit] != Some(cell) {
                if let Some(old) = self.placed[unit].replace(cell) {
                    self.reach.toggle(atlas, piece, old, false);
                }
                self.reach.toggle(atlas, piece, cell, true);
            }
        }
        self.reach.update(field, atlas);
        worth += self.offence(plan) + self.prospects(plan);
        let scene =
            Scene { field, atlas, reach: &self.reach, own_states: &self.own_states, enemy_states: &self.enemy_states };
        let ReplyCost { cost, idle } = self.reply.cost(scene);
        worth - cost - self.exposed.iter().map(|&village| raid(scene, village, idle)).sum::<f32>()
    }

    /// The plan's attacks, by target, and for each in the sequence in which they are made.
    pub fn attacks(&self, plan: &[Order]) -> SmallVec<[PlannedAttack; 16]> {
        let attack = |unit: usize| Some(PlannedAttack { target: self.choice(unit, plan).assault?.target, unit });
        let mut attacks: SmallVec<[_; 16]> = (0..plan.len()).filter_map(attack).collect();
        attacks.sort_unstable_by_key(|&PlannedAttack { target, unit }| (target, plan[unit].rank, unit));
        attacks
    }

    /// The unit of the plan that stands behind an attacker's target, if that makes a difference.
    pub fn flanker(&self, unit: usize, plan: &[Order]) -> Option<usize> {
        let choice = self.choice(unit, plan);
        let assault = choice.assault.filter(|it| it.duel.attack.flanking_damage != it.duel.attack.damage)?;
        let around = self.atlas.around(self.field.enemies[assault.target].cell);
        let behind = around[(around.iter().position(|&cell| cell == choice.cell)? + 3) % 6];
        (0..plan.len()).find(|&other| self.choice(other, plan).cell == behind)
    }

    /// What the attacks on one target come to.
    pub fn series(&mut self, attacks: &[PlannedAttack], plan: &[Order]) -> &Series {
        let hash = |key: u64, &PlannedAttack { unit, .. }: &PlannedAttack| {
            let is_flanking = u64::from(self.flanker(unit, plan).is_some());
            mixed(key ^ ((unit as u64) << 33 | (plan[unit].choice as u64) << 1 | is_flanking))
        };
        let key = attacks.iter().fold(0, hash);
        if !self.series.contains_key(&key) {
            let attack = |&PlannedAttack { unit, .. }: &PlannedAttack| {
                let choice = self.choice(unit, plan);
                let mut duel = choice.assault?.duel;
                if self.flanker(unit, plan).is_some() {
                    duel.attack.damage = duel.attack.flanking_damage;
                }
                Some(SeriesAttack { unit, from: choice.cell, duel })
            };
            let in_order: SmallVec<[_; 6]> = attacks.iter().filter_map(attack).collect();
            self.series.insert(key, series(self.field, self.atlas, &self.field.enemies[attacks[0].target], &in_order));
        }
        &self.series[&key]
    }

    fn offence(&mut self, plan: &[Order]) -> f32 {
        let (mut own_states, mut enemy_states) =
            (std::mem::take(&mut self.own_states), std::mem::take(&mut self.enemy_states));
        enemy_states.clear();
        enemy_states
            .extend(self.field.enemies.iter().map(|enemy| EnemyState { health: Health::of(enemy), damage_share: 1.0 }));
        let mut gain = 0.0;
        for attacks in self.attacks(plan).chunk_by(|one, next| one.target == next.target) {
            let series = self.series(attacks, plan);
            gain += series.gain;
            enemy_states[attacks[0].target] = EnemyState { health: series.target, damage_share: series.damage_share };
            for (attack, &health) in attacks.iter().zip(&series.attackers) {
                own_states[attack.unit].health = health;
            }
        }
        (self.own_states, self.enemy_states) = (own_states, enemy_states);
        gain
    }

    /// What the villages are worth that the plan leaves for later.
    fn prospects(&mut self, plan: &[Order]) -> f32 {
        self.claims.fill(Claim::default());
        for unit in 0..plan.len() {
            for &(village, worth) in &self.choice(unit, plan).prospects {
                let claim = &mut self.claims[usize::from(village)];
                if worth > claim.worth {
                    *claim = Claim { unit, worth };
                }
            }
        }
        // For each unit, its best claim and the sum of all.
        let mut totals = SmallVec::<[(f32, f32); 24]>::from_elem((0.0, 0.0), plan.len());
        for (&Claim { unit, worth }, &village) in self.claims.iter().zip(&self.atlas.villages) {
            if worth > 0.0 && self.reach.is_free(village) {
                totals[unit] = (totals[unit].0.max(worth), totals[unit].1 + worth);
            }
        }
        totals.iter().map(|(best, sum)| best + NEXT_VILLAGE * (sum - best)).sum()
    }
}
