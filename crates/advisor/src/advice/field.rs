//! The units of one turn as the adviser sees them: what each is worth, and who is the stronger where.

use warcouncil_tactics::{Ability, AbilityKind, SideId, Soldier, State, Status, Unit, View};

use super::Weights;
use super::atlas::{Atlas, Cell};
use super::duel::daylight;

/// Sets of enemies are bits of a word. Of more than this, those nearest to our units are taken into account.
pub(crate) const MAX_ENEMIES: usize = 64;
/// A unit without a price is worth so much for each level, counting from one below.
const PRICE_OF_A_LEVEL: f32 = 8.0;
/// A level-up adds at least this share of a unit's worth.
const LEAST_GAIN: f32 = 0.3;
/// Wounds to a leader bring its death nearer, so they count so much more.
const LEADERS_WOUNDS: f32 = 1.5;
/// A unit's strength is felt in full within one turn's move, and not at all beyond this many.
const FELT_WITHIN: f32 = 2.6;

pub(crate) struct Piece<'a> {
    pub unit: Soldier<'a>,
    pub cell: Cell,
    pub move_type: usize,
    /// What its death costs beyond its hit points, and what each of those does.
    pub life: f32,
    pub per_hp: f32,
    /// What a level-up would add to its worth, apart from the healing, and each point of experience.
    pub promotion: f32,
    pub per_experience: f32,
    /// What it heals by itself each turn.
    pub regenerates: i32,
    pub skirmishes: bool,
    /// The lawful bonus where it stands, in its next attack.
    pub lawful_bonus: i32,
    /// Its worth in the fights of the next few turns.
    pub strength: f32,
}

pub(crate) struct Field<'a> {
    pub view: &'a View,
    pub state: &'a State,
    pub side: SideId,
    pub weights: Weights,
    pub own: Vec<Piece<'a>>,
    pub enemies: Vec<Piece<'a>>,
    /// The cells of allies and of petrified units.
    pub bystanders: Vec<Cell>,
    /// What holding a village is worth.
    pub village: f32,
    /// From -1 to 1: how much the stronger our whole army is.
    pub lead: f32,
    /// Whether fog may hide enemies.
    pub is_blind: bool,
}

pub(crate) fn price(unit: &Unit) -> f32 {
    if unit.price > 0 { unit.price as f32 } else { PRICE_OF_A_LEVEL * (unit.level.max(0) + 1) as f32 }
}

/// What a level-up adds to a unit's worth.
pub(crate) fn promotion(unit: &Unit) -> f32 {
    let best = unit.advancements.iter().map(price).reduce(f32::max);
    best.map_or(0.0, |best| (best - price(unit)).max(LEAST_GAIN * price(unit)))
}

impl<'a> Piece<'a> {
    fn new(unit: Soldier<'a>, view: &View, weights: &Weights, atlas: &mut Atlas) -> Self {
        let (form, is_own) = (unit.form, unit.side == view.side());
        let promotion = promotion(form);
        let per_experience = weights.experience * promotion / form.max_experience.max(1) as f32;
        let leader_bonus = match (form.leader, is_own) {
            (true, true) => weights.leader,
            (true, false) => weights.victory,
            (false, _) => 0.0,
        };
        let healing = |it: &Ability| match it.kind {
            AbilityKind::Heals { amount, .. } if it.regenerates => amount,
            _ => 0,
        };
        let next = usize::from(unit.side < view.side());
        let bonus_in = |turns: usize| view.lawful_bonus_after(unit.at, turns).unwrap_or(0);
        // Our next attack is a turn away, and so it counts from then.
        let first = if is_own { 1 } else { next };
        let light = (2.0 * daylight(&unit, bonus_in(first)) + daylight(&unit, bonus_in(first + 1))) / 3.0;
        let fitness = 0.3 + 0.7 * (unit.hp as f32 / unit.max_hp as f32).min(1.0);
        Self {
            cell: atlas.cell(unit.at),
            move_type: atlas.move_type(&form.footing),
            life: (1.0 - weights.health) * price(form) + per_experience * unit.experience as f32 + leader_bonus,
            per_hp: weights.health * price(form) / unit.max_hp as f32 * if form.leader { LEADERS_WOUNDS } else { 1.0 },
            promotion,
            per_experience,
            regenerates: form.abilities.iter().map(healing).max().unwrap_or(0),
            skirmishes: form.abilities.iter().any(|it| it.affects_owner && it.kind == AbilityKind::Skirmisher),
            lawful_bonus: bonus_in(next),
            strength: price(form) * fitness * light * if form.leader { 0.5 } else { 1.0 },
            unit,
        }
    }

    /// What it heals on a cell when its next turn begins, if it has no poison to be cured of.
    pub fn healing(&self, atlas: &Atlas, cell: Cell) -> i32 {
        atlas.at(cell).heals.max(self.regenerates)
    }

    /// What it gains by a fight with `other` that it survives with `hp`.
    pub fn gain_from(&self, other: &Piece, kills: bool, hp: i32) -> f32 {
        let level = other.unit.form.level.max(0);
        let points = if kills { (8 * level).max(4) } else { level };
        if self.promotion > 0.0 && self.unit.experience + points >= self.unit.form.max_experience {
            let credited = self.per_experience * self.unit.experience as f32;
            self.promotion - credited + self.per_hp * (self.unit.max_hp - hp) as f32
        } else {
            self.per_experience * points as f32
        }
    }

    pub fn moves(&self) -> f32 {
        self.unit.form.max_moves.max(1) as f32
    }

    /// How much of its strength is felt on a cell.
    fn influence(&self, atlas: &Atlas, cell: Cell) -> f32 {
        let turns = atlas.steps_between(self.cell, cell).saturating_sub(1) as f32 / (0.85 * self.moves());
        self.strength * ((FELT_WITHIN - turns) / (FELT_WITHIN - 1.0)).clamp(0.0, 1.0)
    }
}

impl<'a> Field<'a> {
    /// `state` is that of `view`.
    pub fn new(view: &'a View, state: &'a State, weights: Weights, atlas: &mut Atlas) -> Self {
        let (side, mut own, mut enemies, mut bystanders) = (view.side(), Vec::new(), Vec::new(), Vec::new());
        for unit in state.units() {
            if unit.statuses.has(Status::Petrified) || (unit.side != side && !view.are_enemies(side, unit.side)) {
                bystanders.push(atlas.cell(unit.at));
            } else if unit.side == side {
                own.push(Piece::new(unit, view, &weights, atlas));
            } else {
                enemies.push(Piece::new(unit, view, &weights, atlas));
            }
        }
        let total = |pieces: &[Piece]| pieces.iter().map(|it| price(it.unit.form)).sum::<f32>();
        // What fog hides may be a whole army.
        let is_blind = view.board().hexes().any(|hex| view.is_fogged(hex));
        let (ours, theirs) = (total(&own), total(&enemies));
        let lead = balance(ours, if is_blind { theirs + 0.5 * ours } else { theirs });
        if enemies.len() > MAX_ENEMIES {
            enemies.sort_by_cached_key(|it| own.iter().map(|unit| atlas.steps_between(unit.cell, it.cell)).min());
            bystanders.extend(enemies.drain(MAX_ENEMIES..).map(|it| it.cell));
        }
        let village = weights.village * view.village_yield().max(1) as f32;
        Self { view, state, side, weights, own, enemies, bystanders, village, lead, is_blind }
    }

    /// From -1 to 1: how much the stronger we are around a cell.
    pub fn balance_at(&self, atlas: &Atlas, cell: Cell) -> f32 {
        let felt = |pieces: &[Piece]| pieces.iter().map(|it| it.influence(atlas, cell)).sum::<f32>();
        balance(felt(&self.own), felt(&self.enemies))
    }

    /// What it is worth to take a village: nothing if it is ours or an ally's, and more if an enemy loses it.
    pub fn capture_worth(&self, atlas: &Atlas, cell: Cell) -> f32 {
        match self.state.village_owner(atlas.hex(cell)) {
            _ if !atlas.at(cell).is_village => 0.0,
            None => self.village,
            Some(owner) if self.view.are_enemies(self.side, owner) => 1.6 * self.village,
            Some(_) => 0.0,
        }
    }
}

/// A small force on either side decides little.
fn balance(ours: f32, theirs: f32) -> f32 {
    (ours - theirs) / (ours + theirs + PRICE_OF_A_LEVEL)
}
