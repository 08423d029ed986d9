//! What is worked out once about each unit, so that hot paths need not look through its strings and rules.

use rustc_hash::FxHashMap;

use crate::{Ability, AbilityKind, Condition, Note, SpecialKind, Status, Topic, Unit};

/// Numbers for the names of damage types and ranges.
#[derive(Debug, Default)]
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
pub(crate) struct Facts {
    pub weapons: Vec<WeaponFacts>,
    damage_taken: Vec<(u32, i32)>,
    pub skirmisher: Has,
    pub teleport: Has,
    pub shares_skirmish: bool,
    pub shares_teleport: bool,
    /// Whether one of those four abilities asks who stands near a unit.
    pub way_gazes: bool,
    pub illuminates: bool,
    pub feeds: bool,
    pub plagues: bool,
    pub audience: Audience,
    /// How many steps from neighbour to neighbour a rule that it brings to a fight may look, in any of its forms.
    pub gaze: u32,
    /// Whether such a rule asks who stands behind a unit.
    pub flanks: bool,
    /// The hit points at which one of its rules may switch on or off, sorted.
    pub thresholds: Vec<i32>,
    /// Its notes, each with the range of the weapon that has it, if one does.
    pub notes: Vec<(Option<u32>, Note)>,
    pub advancements: Vec<Facts>,
}

impl Facts {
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
        let flanks = combat_conditions(unit).any(|rule| rule.1.mentions(&|part| *part == Condition::Flanked));
        let gazes = combat_conditions(unit).map(|rule| gaze(rule.1)).chain(advancements.iter().map(|form| form.gaze));
        Self {
            damage_taken: unit.damage_taken.iter().map(|(name, percent)| (names.intern(name), *percent)).collect(),
            skirmisher: has(unit, &AbilityKind::Skirmisher),
            teleport: has(unit, &AbilityKind::Teleport),
            shares_skirmish: shares(AbilityKind::Skirmisher),
            shares_teleport: shares(AbilityKind::Teleport),
            way_gazes: unit.abilities.iter().any(is_way_that_gazes),
            illuminates: any(|kind| matches!(kind, AbilityKind::Illuminates { .. })),
            feeds: any(|kind| matches!(kind, AbilityKind::Feeding)),
            plagues: unit.weapons.iter().flat_map(|weapon| &weapon.specials).any(|it| it.kind == SpecialKind::Plague),
            audience: audience(unit),
            gaze: gazes.max().unwrap_or(0),
            flanks: flanks || advancements.iter().any(|form| form.flanks),
            thresholds: thresholds(unit),
            notes: notes(unit, &weapons),
            advancements,
            weapons,
        }
    }

    pub fn damage_taken(&self, damage_type: u32) -> i32 {
        self.damage_taken.iter().find(|entry| entry.0 == damage_type).map_or(100, |entry| entry.1)
    }

    pub fn has_thresholds(&self) -> bool {
        !self.thresholds.is_empty() || self.advancements.iter().any(Self::has_thresholds)
    }

    /// Whether it can change how its neighbours move.
    pub fn shares_way(&self) -> bool {
        self.shares_skirmish || self.shares_teleport
    }

    /// Whether it can change the fights of units near it by more than standing there.
    pub fn is_influential(&self) -> bool {
        self.illuminates || self.audience.own_side || self.audience.allies || self.audience.enemies
    }
}

pub(crate) fn acts_in_fights(kind: &AbilityKind) -> bool {
    matches!(kind, AbilityKind::Leadership(_) | AbilityKind::Resistance { .. } | AbilityKind::Special(_))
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

/// Each condition that a fight may test, with the name of its rule.
fn combat_conditions(unit: &Unit) -> impl Iterator<Item = (&str, &Condition)> {
    let of_weapons = unit.weapons.iter().flat_map(|weapon| &weapon.specials);
    let abilities = (unit.abilities.iter())
        .filter(|ability| acts_in_fights(&ability.kind) || matches!(ability.kind, AbilityKind::Illuminates { .. }));
    let of_abilities = abilities.flat_map(|ability| {
        let special = if let AbilityKind::Special(special) = &ability.kind { Some(&special.condition) } else { None };
        let conditions = ability.auras.iter().map(|aura| &aura.condition).chain([&ability.condition]).chain(special);
        conditions.map(|condition| (ability.name.as_str(), condition))
    });
    of_weapons.map(|special| (special.name.as_str(), &special.condition)).chain(of_abilities)
}

fn is_way_that_gazes(ability: &Ability) -> bool {
    let mut conditions = ability.auras.iter().map(|aura| &aura.condition).chain([&ability.condition]);
    matches!(ability.kind, AbilityKind::Skirmisher | AbilityKind::Teleport)
        && conditions.any(|it| gaze(it) > 0 || it.mentions(&|part| *part == Condition::Flanked))
}

fn gaze(condition: &Condition) -> u32 {
    let own = matches!(condition, Condition::Adjacent { .. } | Condition::LawfulBonus(_));
    u32::from(own) + condition.parts().iter().map(gaze).max().unwrap_or(0)
}

pub(crate) fn thresholds(unit: &Unit) -> Vec<i32> {
    fn collect(condition: &Condition, found: &mut Vec<i32>) {
        if let Condition::HitPoints(range) = condition {
            found.extend([*range.start(), range.end().saturating_add(1)]);
        }
        condition.parts().iter().for_each(|part| collect(part, found));
    }
    let mut found = Vec::new();
    combat_conditions(unit).for_each(|(_, condition)| collect(condition, &mut found));
    found.retain(|&hp| hp > 1 && hp < i32::MAX);
    found.sort_unstable();
    found.dedup();
    found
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
        let testing = combat_conditions(unit).filter(|rule| rule.1.mentions(&|part| *part == Condition::Is(status)));
        notes.extend(testing.map(|(name, _)| (None, Note::new(Topic::Combat, name, status.name()))));
    }
    // Whether a weapon may attack is decided once for a whole sequence, by the hit points before it.
    let of_abilities = unit.abilities.iter().filter_map(|ability| match &ability.kind {
        AbilityKind::Special(special) => Some(special),
        _ => None,
    });
    for special in unit.weapons.iter().flat_map(|weapon| &weapon.specials).chain(of_abilities) {
        let tests_hp = |part: &Condition| matches!(part, Condition::HitPoints(_));
        if special.kind == SpecialKind::Disable && special.condition.mentions(&tests_hp) {
            notes.push((None, Note::new(Topic::Sequence, &special.name, "hit points")));
        }
    }
    notes
}
