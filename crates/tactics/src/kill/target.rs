//! What fights change about the target, and what happens to it between them.

use std::ops::Range;

use smallvec::SmallVec;

use super::MAX_ATTACKS;
use super::archive::{Bout, Ending, Outcome};
use super::assault::Assault;
use super::siege::Siege;
use crate::Status;
use crate::fight::{Body, Duel, experience_from};
use crate::stage::{Actor, Stage};
use crate::turn::Care;

/// Everything about the target that a fight can change, but its hit points. A level-up that it has earned is still to
/// come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Class {
    /// An index into the target's forms.
    pub form: usize,
    /// None if it can change nothing any more.
    pub experience: Option<i32>,
    /// The hit points that it has gained by feeding.
    fed: u8,
    /// How many of the target's healings have passed.
    healings: u8,
    slowed: bool,
    poisoned: bool,
    pub petrified: bool,
}

impl Class {
    pub fn without_experience(self) -> Self {
        Self { experience: None, ..self }
    }
}

/// An assault on a target of some class: all that decides the result, but the target's hit points.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Meeting {
    pub bout: Bout,
    /// The healings that come first, each with whether it finds the target poisoned.
    cares: Vec<(Care, bool)>,
    feeds: bool,
    /// The parts of an outcome that are followed.
    told: Outcome,
}

impl Meeting {
    /// The hit points with which the fight begins.
    pub fn healed(&self, hp: i32) -> i32 {
        let max_hp = self.bout.bodies[1].max_hp;
        self.cares.iter().fold(hp, |hp, &(care, poisoned)| care.apply(hp, max_hp, poisoned).0)
    }

    /// An ending of the bout, after feeding and without what is not followed.
    pub fn concluded(&self, ending: &Ending) -> Ending {
        let fed = self.feeds && ending.outcome.has(Outcome::KILLS);
        let hp = (ending.hp + i32::from(fed)).min(self.bout.bodies[1].hp);
        Ending { hp, outcome: ending.outcome.within(self.told), chance: ending.chance }
    }
}

/// The target as it is, or after some level-ups.
struct Form<'a> {
    actor: Actor<'a>,
    /// The forms that it can advance to.
    next: Range<usize>,
}

pub(super) struct Target<'a> {
    forms: Vec<Form<'a>>,
    /// What allied healers do for it between the turns of its enemies, with the index of the healers' turn.
    healings: Vec<(usize, Care)>,
    pub feeds: bool,
    pub counts_experience: bool,
    /// May be switched off if it has no choice of weapons. That merges states which have the same future.
    pub counts_poison: bool,
    /// May be switched off if no later attack depends on whether an attacker still stands.
    pub counts_losses: bool,
}

impl<'a> Target<'a> {
    /// The unit at the centre of a siege, which can gain at most so much experience there.
    pub fn new(siege: &'a Siege, most_experience: Option<i32>) -> Self {
        let id = siege.scene.occupant(siege.centre).expect("a target stands at the centre");
        let actor = Actor::new(&siege.scene, id);
        let experience = most_experience.map_or(0, |most| actor.unit.experience + most);
        let forms = forms(actor, experience);
        let timeline = &siege.timeline;
        let later = timeline.attacks.first().map_or(0..0, |first| first + 1..timeline.turns.len());
        let cares = later.map(|turn| (turn, Care::new(&siege.scene, id, timeline.turns[turn])));
        Self {
            healings: cares.filter(|(_, care)| *care != Care::default()).collect(),
            feeds: forms.iter().any(|form| form.actor.facts.feeds),
            counts_experience: experience >= actor.unit.max_experience,
            counts_poison: true,
            counts_losses: true,
            forms,
        }
    }

    pub fn forms(&self) -> impl Iterator<Item = &Actor<'a>> {
        self.forms.iter().map(|form| &form.actor)
    }

    pub fn is_nursed(&self) -> bool {
        !self.healings.is_empty()
    }

    /// Its class and its hit points before the first attack.
    pub fn start(&self) -> (Class, i32) {
        let Actor { piece, unit, .. } = self.forms[0].actor;
        let class = Class {
            experience: self.counts_experience.then_some(unit.experience),
            slowed: piece.is(Status::Slowed),
            poisoned: piece.is(Status::Poisoned) && self.follows_poison(),
            ..Class::default()
        };
        (class, piece.hp)
    }

    /// The hit points with which a form enters the fights, apart from feeding.
    pub fn first_hp(&self, form: usize) -> i32 {
        self.forms[form].actor.piece.hp
    }

    /// Hit points that a form never exceeds.
    pub fn ceiling(&self, form: usize) -> i32 {
        let Actor { piece, unit, .. } = self.forms[form].actor;
        piece.hp.max(unit.max_hp) + if self.feeds { MAX_ATTACKS as i32 } else { 0 }
    }

    /// The experience that it lacks for its next level, if that is followed.
    pub fn lack(&self, class: Class) -> Option<i32> {
        Some(self.forms[class.form].actor.unit.max_experience - class.experience?)
    }

    pub fn can_advance(&self, class: Class) -> bool {
        !self.forms[class.form].next.is_empty()
    }

    /// What it turns into before the next fight, each with its hit points and as likely as the others; or nothing.
    pub fn promotions(&self, class: Class) -> impl ExactSizeIterator<Item = (Class, i32)> {
        let spare = self.lack(class).filter(|&lack| lack <= 0).map(|lack| -lack);
        spare.map_or(0..0, |_| self.forms[class.form].next.clone()).map(move |form| {
            let promoted = Class { form, experience: spare, slowed: false, poisoned: false, ..class };
            (promoted, self.first_hp(form) + i32::from(class.fed))
        })
    }

    /// The attack of a unit that has its weapon and its hex, in the turn with that index; none if it is not allowed.
    pub fn assault(&self, stage: Stage, attacker: Actor, turn: usize) -> Option<Assault> {
        attacker.weapon().filter(|weapon| weapon.attacks)?;
        let duel =
            |form: &Actor| (Duel::new(stage, [attacker, *form], |_, _| {}), Body::new(&attacker, form.unit.level));
        let duels: SmallVec<[_; 1]> = self.forms().map(duel).collect();
        duels.first()?.0.is_allowed([attacker.piece.hp, self.first_hp(0)]).then(|| Assault {
            duels,
            level: attacker.unit.level,
            feeds_target: self.feeds && !attacker.piece.is(Status::Unplagueable),
            healings: self.healings.iter().filter(|healing| healing.0 <= turn).count() as u8,
        })
    }

    pub fn meeting(&self, class: Class, assault: &Assault) -> Meeting {
        let (actor, (duel, attacker)) = (&self.forms[class.form].actor, &assault.duels[class.form]);
        let (cares, poisoned) = self.cares(class, assault);
        let lack = self.lack(class).unwrap_or(i32::MAX);
        let defender = Body {
            hp: self.ceiling(class.form),
            max_hp: actor.unit.max_hp + i32::from(class.fed),
            slowed: class.slowed,
            poisoned,
            ready: experience_from(assault.level).map(|gain| gain >= lack),
        };
        let feeds = assault.feeds_target && actor.facts.feeds;
        let told = Outcome::of([
            (Outcome::SLOWED | Outcome::PETRIFIED, true),
            (Outcome::POISONED, self.follows_poison()),
            (Outcome::KILLS, feeds || class.experience.is_some()),
            (Outcome::FELLS, self.counts_losses),
        ]);
        Meeting { bout: Bout::new(duel, [*attacker, defender]), cares, feeds, told }
    }

    /// Its class after it has survived an assault with a [`Meeting::concluded`] outcome.
    pub fn after(&self, class: Class, assault: &Assault, outcome: Outcome) -> Class {
        if outcome.has(Outcome::PETRIFIED) {
            return Class { form: class.form, petrified: true, ..Class::default() };
        }
        let kills = outcome.has(Outcome::KILLS);
        Class {
            experience: class.experience.map(|before| before + experience_from(assault.level)[usize::from(kills)]),
            fed: class.fed + u8::from(kills && assault.feeds_target && self.forms[class.form].actor.facts.feeds),
            healings: class.healings.max(assault.healings),
            slowed: outcome.has(Outcome::SLOWED),
            poisoned: outcome.has(Outcome::POISONED) || self.cares(class, assault).1,
            ..class
        }
    }

    fn follows_poison(&self) -> bool {
        self.counts_poison || self.is_nursed()
    }

    /// The healings between its last fight and this one, and whether it is poisoned after them.
    fn cares(&self, class: Class, assault: &Assault) -> (Vec<(Care, bool)>, bool) {
        let due = self.healings.iter().take(assault.healings.into()).skip(class.healings.into());
        let mut poisoned = class.poisoned;
        let cares = due.map(|&(_, care)| {
            let before = poisoned;
            poisoned &= !care.cures;
            (care, before)
        });
        (cares.collect(), poisoned)
    }
}

/// A unit and what it can become with so much experience in all, parents before their children.
fn forms(actor: Actor<'_>, experience: i32) -> Vec<Form<'_>> {
    let (mut forms, mut spare) = (vec![Form { actor, next: 0..0 }], vec![experience]);
    let mut index = 0;
    while let Some(&Form { actor, .. }) = forms.get(index) {
        let (left, first) = (spare[index] - actor.unit.max_experience, forms.len());
        for (unit, facts) in actor.unit.advancements.iter().zip(&actor.facts.advancements).filter(|_| left >= 0) {
            let mut piece = actor.piece;
            (piece.hp, piece.statuses) = (unit.max_hp, unit.statuses);
            [Status::Slowed, Status::Poisoned].into_iter().for_each(|status| piece.statuses.set(status, false));
            forms.push(Form { actor: Actor { piece, unit, facts, ..actor }, next: 0..0 });
            spare.push(left);
        }
        forms[index].next = first..forms.len();
        index += 1;
    }
    forms
}
