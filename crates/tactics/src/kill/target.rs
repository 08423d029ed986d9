//! What one attack does to the target, whatever state the earlier ones left it in.

use std::ops::Range;

use super::siege::Siege;
use crate::fight::{Body, Duel, End, Exchange, Marks, Outlook, experience_from};
use crate::stage::{Actor, Stage};
use crate::turn::Care;
use crate::{Status, Unit};

/// Everything about the target that a fight can change, but its hit points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Class {
    /// An index into the target's forms.
    form: u32,
    experience: i32,
    /// The hit points that it has gained by feeding.
    fed: u8,
    /// How many of the target's healings have passed.
    healings: u8,
    slowed: bool,
    poisoned: bool,
    petrified: bool,
}

/// The target's state between two fights. A level-up that it has earned is still to come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Plight {
    pub class: Class,
    pub hp: i32,
}

/// An attack as plain numbers. Equal assaults have equal results, whoever makes them from wherever.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Assault {
    /// For each form of the target, the duel and the attacker's body.
    duels: Vec<(Duel, Body)>,
    level: i32,
    feeds_target: bool,
    /// How many of the target's healings come before it.
    healings: u8,
}

impl Assault {
    /// The most experience that the target can get from it before a level-up.
    pub fn most_experience(&self) -> i32 {
        let (duel, body) = &self.duels[0];
        let lethal = duel.pairings().iter().any(|[own, reply]| {
            let strikes = i64::from(reply.strikes[0].max(reply.strikes[1]) * own.rounds.max(reply.rounds).max(1));
            let hurts_itself = own.drain_percent < 0 || own.heal_on_hit < 0;
            hurts_itself || strikes * i64::from(reply.damage[0]) >= body.hp.into()
        });
        experience_from(self.level)[usize::from(lethal || duel.has_thresholds())]
    }

    /// Whether the target has a choice of weapons.
    pub fn leaves_a_choice(&self) -> bool {
        self.duels.iter().any(|(duel, _)| duel.pairings().len() > 1)
    }

    pub fn heals_attacker(&self) -> bool {
        self.duels.iter().flat_map(|(duel, _)| duel.pairings()).any(|pairing| pairing[0].heals())
    }

    /// Whether each of the attacker's strikes can miss, and each of the target's.
    pub fn can_all_miss(&self) -> bool {
        self.duels.iter().flat_map(|(duel, _)| duel.pairings()).flatten().all(|arm| arm.chance_to_hit < 100)
    }
}

/// What an attack costs the attacker.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    /// The chance that it dies.
    pub risk: f64,
    /// The hit points that it loses on average.
    pub loss: f64,
}

impl Cost {
    pub fn add(&mut self, other: Self, chance: f64) {
        self.risk += chance * other.risk;
        self.loss += chance * other.loss;
    }
}

struct Form<'a> {
    actor: Actor<'a>,
    /// The forms that it can advance to.
    next: Range<u32>,
}

pub(super) struct Target<'a> {
    forms: Vec<Form<'a>>,
    /// What allied healers do for it between the turns of its enemies, with the index of the healers' turn.
    healings: Vec<(usize, Care)>,
    counts_experience: bool,
    /// May be switched off if it has no choice of weapons. That merges states which have the same future.
    pub counts_poison: bool,
}

impl<'a> Target<'a> {
    /// The unit at the centre of a siege, which can gain at most so much experience there.
    pub fn new(siege: &'a Siege, most_experience: i32) -> Self {
        let id = siege.scene.occupant(siege.centre).expect("a target stands at the centre");
        let actor = Actor::new(&siege.scene, id);
        let (mut forms, mut spare) = (vec![Form { actor, next: 0..0 }], vec![actor.unit.experience + most_experience]);
        let mut index = 0;
        while let Some(&Form { actor, .. }) = forms.get(index) {
            let (left, first) = (spare[index] - actor.unit.max_experience, forms.len() as u32);
            for (unit, facts) in actor.unit.advancements.iter().zip(&actor.facts.advancements).filter(|_| left >= 0) {
                let mut piece = actor.piece;
                (piece.hp, piece.statuses) = (unit.max_hp, unit.statuses);
                [Status::Slowed, Status::Poisoned].into_iter().for_each(|status| piece.statuses.set(status, false));
                forms.push(Form { actor: Actor { piece, unit, facts, ..actor }, next: 0..0 });
                spare.push(left);
            }
            forms[index].next = first..forms.len() as u32;
            index += 1;
        }
        let timeline = &siege.timeline;
        let later = timeline.attacks.first().map_or(0..0, |first| first + 1..timeline.turns.len());
        let cares = later.map(|turn| (turn, Care::new(&siege.scene, id, timeline.turns[turn])));
        Self {
            forms,
            healings: cares.filter(|(_, care)| *care != Care::default()).collect(),
            counts_experience: spare[0] >= actor.unit.max_experience,
            counts_poison: true,
        }
    }

    pub fn unit(&self) -> &'a Unit {
        self.forms[0].actor.unit
    }

    /// Whether it can regain hit points between fights.
    pub fn recovers(&self) -> bool {
        self.forms.len() > 1 || !self.healings.is_empty()
    }

    pub fn looks_around(&self) -> bool {
        self.forms.iter().any(|form| form.actor.facts.flanks || form.actor.facts.counts_neighbours)
    }

    pub fn start(&self) -> Plight {
        let Actor { piece, unit, .. } = self.forms[0].actor;
        let (slowed, poisoned) = (piece.is(Status::Slowed), piece.is(Status::Poisoned));
        Plight { class: Class { experience: unit.experience, slowed, poisoned, ..Class::default() }, hp: piece.hp }
    }

    /// The attack of a unit that has its weapon and its hex, in the turn with that index; none if it is not allowed.
    pub fn assault(&self, stage: Stage, attacker: Actor, turn: usize) -> Option<Assault> {
        let duel = |form: &Form| {
            (Duel::new(stage, [attacker, form.actor], |_, _| {}), Body::new(&attacker, form.actor.unit.level))
        };
        let duels: Vec<(Duel, Body)> = self.forms.iter().map(duel).collect();
        let allowed = duels[0].0.is_allowed([attacker.piece.hp, self.start().hp]);
        (allowed && attacker.weapon()?.attacks).then(|| Assault {
            duels,
            level: attacker.unit.level,
            feeds_target: !attacker.piece.is(Status::Unplagueable),
            healings: self.healings.iter().filter(|healing| healing.0 <= turn).count() as u8,
        })
    }

    /// Calls `result` with each state that the attack can leave, whether the attacker is then dead or petrified, and
    /// the chance of that. It may give a state more than once.
    pub fn suffer(
        &self,
        exchange: &mut Exchange,
        assault: &Assault,
        before: Plight,
        result: &mut impl FnMut(Plight, bool, f64),
    ) -> Cost {
        if before.hp == 0 || before.class.petrified {
            result(before, false, 1.0);
            return Cost::default();
        }
        self.advance_and_fight(exchange, assault, before, 1.0, result)
    }

    fn advance_and_fight(
        &self,
        exchange: &mut Exchange,
        assault: &Assault,
        mut before: Plight,
        weight: f64,
        result: &mut impl FnMut(Plight, bool, f64),
    ) -> Cost {
        let Form { actor, next } = &self.forms[before.class.form as usize];
        let mut cost = Cost::default();
        if before.class.experience >= actor.unit.max_experience && !next.is_empty() {
            for form in next.clone() {
                let experience = before.class.experience - actor.unit.max_experience;
                let class = Class { form, experience, slowed: false, poisoned: false, ..before.class };
                let hp = self.forms[form as usize].actor.unit.max_hp + i32::from(class.fed);
                let share = weight / next.len() as f64;
                cost.add(self.advance_and_fight(exchange, assault, Plight { class, hp }, share, result), 1.0);
            }
            return cost;
        }
        let max_hp = actor.unit.max_hp + i32::from(before.class.fed);
        while before.class.healings < assault.healings {
            let care = self.healings[usize::from(before.class.healings)].1;
            (before.hp, before.class.poisoned) = care.apply(before.hp, max_hp, before.class.poisoned);
            before.class.healings += 1;
        }
        let Class { slowed, poisoned, experience, form, .. } = before.class;
        let ready = experience_from(assault.level).map(|gain| experience + gain >= actor.unit.max_experience);
        let (duel, attacker) = &assault.duels[form as usize];
        let bodies = [*attacker, Body { hp: before.hp, max_hp, slowed, poisoned, ready }];
        let matchup = exchange.choose(duel, &bodies);
        exchange.resolve(matchup, &bodies);
        for end in &exchange.ends[1] {
            result(self.after(assault, before, end), end.opponent_dead || end.opponent_petrified, weight * end.chance);
        }
        let outlook = Outlook::new(&exchange.ends[0]);
        cost.add(Cost { risk: outlook.death, loss: f64::from(attacker.hp) - outlook.mean_hp }, weight);
        cost
    }

    fn after(&self, assault: &Assault, before: Plight, end: &End) -> Plight {
        if end.hp == 0 {
            return Plight::default();
        }
        let mut class = before.class;
        class.slowed = end.own.has(Marks::SLOWED);
        class.petrified = end.own.has(Marks::PETRIFIED);
        if self.counts_poison || !self.healings.is_empty() {
            class.poisoned = end.own.has(Marks::POISONED);
        }
        if self.counts_experience {
            class.experience += experience_from(assault.level)[usize::from(end.opponent_dead)];
        }
        let fed = end.opponent_dead && assault.feeds_target && self.forms[class.form as usize].actor.facts.feeds;
        class.fed += u8::from(fed);
        Plight { class, hp: end.hp + i32::from(fed) }
    }
}
