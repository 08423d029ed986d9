//! What is worked out once about each unit, so that hot paths need not look through its strings and rules.

use rustc_hash::FxHashMap;

use crate::conditions::MAX_CHAIN;
use crate::{
    Ability, AbilityKind, AppliesTo, Aura, Condition, Direction, Formula, Modifier, Note, Special, SpecialKind, Status,
    Topic, Unit,
};

/// Numbers for the names of damage types and ranges.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names(FxHashMap<String, u32>);

impl Names {
    fn intern(&mut self, name: &str) -> u32 {
        let next = self.0.len() as u32;
        self.find(name).unwrap_or_else(|| *self.0.entry(name.to_owned()).or_insert(next))
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct WeaponFacts {
    pub range: u32,
    pub damage_type: u32,
}

/// Whether a unit has an ability, before its surroundings are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Has {
    Never,
    Sometimes,
    Always,
}

/// Whom a unit's auras can affect in a fight.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Audience {
    pub own_side: bool,
    pub allies: bool,
    pub enemies: bool,
}

#[derive(Debug)]
pub(crate) struct UnitFacts {
    pub weapons: Vec<WeaponFacts>,
    damage_taken: Vec<(u32, i32)>,
    pub skirmisher: Has,
    pub teleport: Has,
    pub shares_skirmish: bool,
    pub shares_teleport: bool,
    /// Whether the condition of one of its skirmisher or teleport abilities, own or shared, tests a unit's neighbours.
    pub movement_tests_neighbours: bool,
    pub illuminates: bool,
    /// Whether it makes its neighbours illuminate.
    pub shares_light: bool,
    pub feeds: bool,
    pub plagues: bool,
    /// Whether a rule of it can give plague to another unit's strikes, in any of its forms.
    pub lends_plague: bool,
    /// Whether a special of its weapons can heal it, and whether a rule of it can let another unit heal in a fight.
    pub drains: bool,
    pub lends_drain: bool,
    pub petrifies: bool,
    /// Whether it can poison or slow.
    pub afflicts: bool,
    pub heals_others: bool,
    /// Whether its healing does harm, reaches enemies, or depends on who stands near or on what play changes.
    pub heals_unusually: bool,
    /// Whether a rule of combat tests something that play changes, other than places and the fighters' hit points.
    pub tests_play: bool,
    pub audience: Audience,
    /// Whether its lights and auras do the same from any hex, and in any direction.
    pub helps_evenly: bool,
    /// How many hexes away from its subject a condition of its combat rules can look, in any of its forms.
    pub condition_radius: u32,
    /// Whether such a rule asks who stands behind a unit.
    pub flanks: bool,
    /// The hit points at which one of its rules may switch on or off, sorted.
    pub thresholds: Vec<i32>,
    /// The formulas that give more such hit points, each for the unit that it tests.
    pub threshold_formulas: Vec<Formula>,
    /// Whether a formula of its rules reads a unit's maximum hit points.
    pub asks_max_hp: bool,
    /// Its notes, each with the range of the weapon that has it, if one does.
    pub notes: Vec<(Option<u32>, Note)>,
    pub advancements: Vec<UnitFacts>,
}

impl UnitFacts {
    pub fn new(unit: &Unit, names: &mut Names) -> Self {
        let weapons: Vec<WeaponFacts> = (unit.weapons.iter())
            .map(|weapon| WeaponFacts {
                range: names.intern(&weapon.range),
                damage_type: names.intern(&weapon.damage_type),
            })
            .collect();
        let shares = |kind| unit.abilities.iter().any(|ability| ability.kind == kind && !ability.auras.is_empty());
        let any = |test: fn(&AbilityKind) -> bool| unit.abilities.iter().any(|ability| test(&ability.kind));
        let advancements: Vec<Self> = unit.advancements.iter().map(|form| Self::new(form, names)).collect();
        let flanks =
            combat_conditions(unit).any(|(_, condition)| condition.mentions(&|part| *part == Condition::Flanked));
        let radii = combat_conditions(unit)
            .map(|(_, condition)| condition_radius(condition))
            .chain(advancements.iter().map(|form| form.condition_radius));
        Self {
            damage_taken: unit.damage_taken.iter().map(|(name, percent)| (names.intern(name), *percent)).collect(),
            skirmisher: has(unit, &AbilityKind::Skirmisher),
            teleport: has(unit, &AbilityKind::Teleport),
            shares_skirmish: shares(AbilityKind::Skirmisher),
            shares_teleport: shares(AbilityKind::Teleport),
            movement_tests_neighbours: unit.abilities.iter().any(is_movement_that_tests_neighbours),
            illuminates: any(is_light),
            shares_light: (unit.abilities.iter()).any(|it| is_light(&it.kind) && !it.auras.is_empty()),
            feeds: any(|kind| matches!(kind, AbilityKind::Feeding)),
            plagues: specials(unit).any(|it| it.kind == SpecialKind::Plague),
            drains: specials(unit).any(heals_striker),
            lends_drain: lends(unit, heals_striker),
            lends_plague: lends_plague(unit) || advancements.iter().any(|form| form.lends_plague),
            petrifies: specials(unit).any(|it| it.kind == SpecialKind::Petrify),
            afflicts: specials(unit).any(|it| matches!(it.kind, SpecialKind::Poison | SpecialKind::Slow)),
            heals_others: (unit.abilities.iter())
                .any(|it| matches!(it.kind, AbilityKind::Heals { .. }) && !it.auras.is_empty()),
            heals_unusually: unit.abilities.iter().any(heals_unusually),
            tests_play: tests_play(unit),
            audience: audience(unit),
            helps_evenly: helps_evenly(unit),
            condition_radius: radii.max().unwrap_or(0),
            flanks: flanks || advancements.iter().any(|form| form.flanks),
            thresholds: thresholds(unit),
            threshold_formulas: threshold_formulas(unit),
            asks_max_hp: asks_max_hp(unit) || advancements.iter().any(|form| form.asks_max_hp),
            notes: notes(unit, &weapons),
            advancements,
            weapons,
        }
    }

    pub fn damage_taken(&self, damage_type: u32) -> i32 {
        self.damage_taken.iter().find(|&&(known, _)| known == damage_type).map_or(100, |&(_, percent)| percent)
    }

    pub fn has_thresholds(&self) -> bool {
        !self.thresholds.is_empty()
            || !self.threshold_formulas.is_empty()
            || self.advancements.iter().any(Self::has_thresholds)
    }

    /// Whether it can change how its neighbours move.
    pub fn shares_movement(&self) -> bool {
        self.shares_skirmish || self.shares_teleport
    }

    /// Whether it can change the fights of units near it by more than standing there.
    pub fn is_influential(&self) -> bool {
        self.illuminates || self.audience.own_side || self.audience.allies || self.audience.enemies
    }
}

pub(crate) fn acts_in_fights(kind: &AbilityKind) -> bool {
    match kind {
        AbilityKind::Leadership(_) | AbilityKind::Resistance { .. } | AbilityKind::Special(_) => true,
        // Light and feeding bear on fights too, but they are not looked up among the fighters' abilities.
        AbilityKind::Illuminates { .. }
        | AbilityKind::Feeding
        | AbilityKind::Skirmisher
        | AbilityKind::Teleport
        | AbilityKind::Hides
        | AbilityKind::Heals { .. }
        | AbilityKind::Label => false,
    }
}

pub(crate) fn is_light(kind: &AbilityKind) -> bool {
    matches!(kind, AbilityKind::Illuminates { .. })
}

fn changes_fights_of_others(ability: &Ability) -> bool {
    is_light(&ability.kind) || acts_in_fights(&ability.kind) && !ability.auras.is_empty()
}

fn has(unit: &Unit, kind: &AbilityKind) -> Has {
    let when = |ability: &Ability| if ability.condition == Condition::Always { Has::Always } else { Has::Sometimes };
    let own = unit.abilities.iter().filter(|ability| ability.kind == *kind && ability.affects_owner);
    own.map(when).max().unwrap_or(Has::Never)
}

fn audience(unit: &Unit) -> Audience {
    let auras =
        unit.abilities.iter().filter(|ability| acts_in_fights(&ability.kind)).flat_map(|ability| &ability.auras);
    auras.fold(Audience::default(), |all, aura| Audience {
        own_side: all.own_side || aura.own_side,
        allies: all.allies || aura.allies,
        enemies: all.enemies || aura.enemies,
    })
}

fn helps_evenly(unit: &Unit) -> bool {
    // A rule that reads a hex does so right after its owner's hex is read, so the order of reading depends on that.
    let reads_hexes = |condition: &Condition| {
        tests_neighbours(condition) || condition.mentions(&|part| matches!(part, Condition::ActiveSpecial { .. }))
    };
    let tests_place = |condition: &Condition| {
        let is_of_place = |part: &Condition| matches!(part, Condition::OnTerrain(_) | Condition::OnHex(_));
        reads_hexes(condition) || condition.mentions(&is_of_place) || condition.mentions(&tests_status)
    };
    let teaches_evenly = |it: &Ability| !matches!(&it.kind, AbilityKind::Special(own) if reads_hexes(&own.condition));
    let is_even =
        |aura: &Aura| Direction::ALL.iter().all(|it| aura.directions.contains(it)) && !tests_place(&aura.condition);
    let mut shared = unit.abilities.iter().filter(|it| changes_fights_of_others(it));
    shared.all(|it| !tests_place(&it.condition) && teaches_evenly(it) && it.auras.iter().all(is_even))
}

/// Each condition that a fight may test, with the name of its rule.
fn combat_conditions(unit: &Unit) -> impl Iterator<Item = (&str, &Condition)> {
    let of_weapons = unit.weapons.iter().flat_map(|weapon| &weapon.specials);
    let abilities = (unit.abilities.iter()).filter(|ability| acts_in_fights(&ability.kind) || is_light(&ability.kind));
    let of_abilities = abilities.flat_map(|ability| {
        let special = if let AbilityKind::Special(special) = &ability.kind { Some(&special.condition) } else { None };
        let conditions = ability.auras.iter().map(|aura| &aura.condition).chain([&ability.condition]).chain(special);
        conditions.map(|condition| (ability.name.as_str(), condition))
    });
    of_weapons.map(|special| (special.name.as_str(), &special.condition)).chain(of_abilities)
}

fn is_movement_that_tests_neighbours(ability: &Ability) -> bool {
    let mut conditions = ability.auras.iter().map(|aura| &aura.condition).chain([&ability.condition]);
    matches!(ability.kind, AbilityKind::Skirmisher | AbilityKind::Teleport) && conditions.any(tests_neighbours)
}

/// Whether this part of a condition reads a status or the moves, which fights and moves change.
fn tests_status(part: &Condition) -> bool {
    use Status::{Poisoned, Resting, Slowed, Uncovered};
    matches!(part, Condition::Unmoved | Condition::Is(Poisoned | Resting | Slowed | Uncovered))
}

fn tests_play(unit: &Unit) -> bool {
    let tests_bystander = |part: &Condition| {
        matches!(part, Condition::Adjacent { .. } | Condition::Within { .. }) && part.tests_hit_points()
    };

    let tests_wounds =
        |it: &Ability| it.condition.tests_hit_points() || it.auras.iter().any(|aura| aura.condition.tests_hit_points());
    combat_conditions(unit).any(|(_, it)| it.mentions(&tests_status) || it.mentions(&tests_bystander))
        || unit.abilities.iter().filter(|it| changes_fights_of_others(it)).any(tests_wounds)
}

fn heals_unusually(ability: &Ability) -> bool {
    let AbilityKind::Heals { amount, .. } = ability.kind else { return false };
    let mut conditions = ability.auras.iter().map(|aura| &aura.condition).chain([&ability.condition]);
    amount < 0
        || ability.auras.iter().any(|aura| aura.enemies)
        || ability.regenerates && !ability.auras.is_empty()
        || conditions.any(|it| tests_neighbours(it) || it.tests_hit_points() || it.mentions(&tests_status))
}

pub(crate) fn tests_neighbours(condition: &Condition) -> bool {
    condition_radius(condition) > 0 || condition.mentions(&|part| *part == Condition::Flanked)
}

/// How many hexes away from its subject a condition can look. The search takes units beyond that to be irrelevant, so
/// too small a figure gives wrong answers.
fn condition_radius(condition: &Condition) -> u32 {
    let own = match condition {
        // A neighbour can light the hex.
        Condition::Adjacent { .. } | Condition::LawfulBonus(_) => 1,
        Condition::Within { radius, .. } => *radius,
        // It looks at the rules of the fighters and their neighbours, whose own conditions count for their owners.
        Condition::ActiveSpecial { .. } => 0,
        // It looks only behind a fighter. `UnitFacts::flanks` records that.
        Condition::Flanked => 0,
        Condition::Always
        | Condition::Not(_)
        | Condition::All(_)
        | Condition::Any(_)
        | Condition::OnTerrain(_)
        | Condition::OnHex(_)
        | Condition::Level(_)
        | Condition::HitPoints(_)
        | Condition::Is(_)
        | Condition::OfSide(_)
        | Condition::Tagged(_)
        | Condition::Unmoved
        | Condition::LowerLevel
        | Condition::Opponent(_)
        | Condition::Attacking
        | Condition::Armed
        | Condition::WeaponNamed(_)
        | Condition::WeaponRange(_)
        | Condition::WeaponType(_)
        | Condition::WeaponSpecial(_)
        | Condition::Formula(_)
        | Condition::HitPointsBelow(_) => 0,
    };
    own + condition.parts().iter().map(condition_radius).max().unwrap_or(0)
}

pub(crate) fn thresholds(unit: &Unit) -> Vec<i32> {
    fn collect(condition: &Condition, found: &mut Vec<i32>) {
        if let Condition::HitPoints(range) = condition {
            found.extend([*range.start(), range.end().saturating_add(1)]);
        }
        for part in condition.parts().iter() {
            collect(part, found);
        }
    }
    let mut found = Vec::new();
    for (_, condition) in combat_conditions(unit) {
        collect(condition, &mut found);
    }
    found.retain(|&hp| hp > 1 && hp < i32::MAX);
    found.sort_unstable();
    found.dedup();
    found
}

pub(crate) fn threshold_formulas(unit: &Unit) -> Vec<Formula> {
    fn collect(condition: &Condition, found: &mut Vec<Formula>) {
        if let Condition::HitPointsBelow(formula) = condition
            && !found.contains(formula)
        {
            found.push(formula.clone());
        }
        for part in condition.parts() {
            collect(part, found);
        }
    }
    let mut found = Vec::new();
    for (_, condition) in combat_conditions(unit) {
        collect(condition, &mut found);
    }
    found
}

/// Those of its weapons, and those that its abilities give.
fn specials(unit: &Unit) -> impl Iterator<Item = &Special> {
    let of_abilities = unit.abilities.iter().filter_map(|ability| match &ability.kind {
        AbilityKind::Special(special) => Some(special),
        _ => None,
    });
    unit.weapons.iter().flat_map(|weapon| &weapon.specials).chain(of_abilities)
}

/// Whether such a special of a unit can act on the strikes of its opponent or of a neighbour.
fn lends(unit: &Unit, is_such: fn(&Special) -> bool) -> bool {
    let teaches = |it: &Ability| !it.auras.is_empty() && matches!(&it.kind, AbilityKind::Special(own) if is_such(own));
    specials(unit).any(|it| is_such(it) && it.applies_to != AppliesTo::Owner) || unit.abilities.iter().any(teaches)
}

pub(crate) fn lends_plague(unit: &Unit) -> bool {
    lends(unit, |it| it.kind == SpecialKind::Plague)
}

fn heals_striker(special: &Special) -> bool {
    matches!(special.kind, SpecialKind::Drain(_) | SpecialKind::HealOnHit(_))
}

fn asks_max_hp(unit: &Unit) -> bool {
    let asks = |formula: &Formula| formula.asks(&|_, name| name == "max_hp");
    let calculates = |modifier: &Modifier| modifier.formulas.iter().any(|(_, formula)| asks(formula));
    let tests = |part: &Condition| matches!(part, Condition::Formula(it) | Condition::HitPointsBelow(it) if asks(it));
    combat_conditions(unit).any(|(_, condition)| condition.mentions(&tests))
        || specials(unit).filter_map(|special| special.kind.modifier()).any(calculates)
        || unit.abilities.iter().filter_map(|ability| ability.kind.modifier()).any(calculates)
}

/// Whether one of the unit's specials waits on a longer chain of its others than conditions follow.
fn has_long_chain(unit: &Unit) -> bool {
    let waits_on = |special: &Special, other: &Special| {
        let names_it =
            |part: &Condition| matches!(part, Condition::ActiveSpecial { names, .. } if other.is_among(names));
        special.id != other.id && special.condition.mentions(&names_it)
    };
    let waits =
        |special: &&Special| special.condition.mentions(&|part| matches!(part, Condition::ActiveSpecial { .. }));
    let mut starts: Vec<&Special> = specials(unit).filter(waits).collect();
    for _ in 0..MAX_CHAIN {
        starts = starts.iter().copied().filter(|special| starts.iter().any(|other| waits_on(special, other))).collect();
    }
    !starts.is_empty()
}

fn notes(unit: &Unit, weapons: &[WeaponFacts]) -> Vec<(Option<u32>, Note)> {
    let mut notes: Vec<_> = unit.notes.iter().map(|note| (None, note.clone())).collect();
    for (weapon, facts) in unit.weapons.iter().zip(weapons) {
        notes.extend(weapon.notes.iter().map(|note| (Some(facts.range), note.clone())));
    }
    if unit.max_attacks.max(unit.attacks_left) > 1 {
        notes.push((
            None,
            Note::new(Topic::Sequence, "max_attacks", unit.max_attacks.max(unit.attacks_left).to_string()),
        ));
    }
    // Conditions see the statuses that units have when the question is asked, and a fight can change these two.
    for status in [Status::Slowed, Status::Poisoned] {
        let testing =
            combat_conditions(unit).filter(|(_, condition)| condition.mentions(&|part| *part == Condition::Is(status)));
        notes.extend(testing.map(|(name, _)| (None, Note::new(Topic::Combat, name, status.name()))));
    }
    // Whether a weapon may attack is decided once for a whole sequence, by the hit points before it.
    for special in specials(unit) {
        if special.kind == SpecialKind::Disable && special.condition.tests_hit_points() {
            notes.push((None, Note::new(Topic::Sequence, &special.name, "hit points")));
        }
    }
    if has_long_chain(unit) {
        notes.push((None, Note::new(Topic::Combat, "specials", "they depend on each other")));
    }
    notes
}
