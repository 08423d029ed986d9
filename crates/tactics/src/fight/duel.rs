//! An attack with one weapon from one hex, against each weapon that may answer it.

use smallvec::{SmallVec, smallvec};

use super::answer::DamageSteps;
use super::arm::{Arm, Rules};
use crate::Status;
use crate::stage::{Actor, Need, Stage};

/// The arms of the attacker and the defender.
pub(crate) type Pairing = [Arm; 2];

/// A fighter's state as a fight begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Body {
    pub hp: i32,
    pub max_hp: i32,
    pub slowed: bool,
    pub poisoned: bool,
    /// Whether it has the experience to level up after surviving, and after killing.
    pub ready: [bool; 2],
}

impl Body {
    pub fn new(fighter: &Actor, opponent_level: i32) -> Self {
        let (piece, unit) = (&fighter.piece, fighter.unit);
        Self {
            hp: piece.hp,
            max_hp: unit.max_hp,
            slowed: piece.is(Status::Slowed),
            poisoned: piece.is(Status::Poisoned),
            ready: experience_from(opponent_level).map(|gain| unit.experience + gain >= unit.max_experience),
        }
    }
}

/// The experience for surviving a fight with a unit of this level, and for killing it.
pub(crate) fn experience_from(level: i32) -> [i32; 2] {
    [level, if level == 0 { 4 } else { 8 * level }]
}

/// Everything that decides a fight but the fighters' bodies, as plain numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Duel {
    /// The hit points at which a rule may switch. They cut each fighter's hit points into bands; there is usually one.
    thresholds: SmallVec<[i32; 2]>,
    /// For each reply, a pairing for each band of the attacker and each of the defender.
    pairings: SmallVec<[Pairing; 1]>,
}

/// A duel in which the defender has chosen its weapon.
#[derive(Clone, Copy)]
pub(crate) struct Matchup<'a> {
    thresholds: &'a [i32],
    pairings: &'a [Pairing],
}

impl<'a> Matchup<'a> {
    #[inline]
    pub fn at(&self, hp: [i32; 2]) -> &'a Pairing {
        let band = |hp| self.thresholds.partition_point(|&threshold| threshold <= hp);
        &self.pairings[band(hp[0]) * (self.thresholds.len() + 1) + band(hp[1])]
    }

    pub fn can_petrify(&self) -> bool {
        self.pairings.iter().flatten().any(|arm| arm.petrifies)
    }

    pub fn is_constant(&self) -> bool {
        self.pairings.len() == 1
    }
}

impl Duel {
    /// The attacker must have its weapon. `explain` hears the steps of each reply, at the fighters' present hit points.
    pub fn new(stage: Stage, cast: [Actor; 2], mut explain: impl FnMut(Option<usize>, [DamageSteps; 2])) -> Self {
        let [attacker, defender] = cast;
        let mut duel = Self { thresholds: thresholds(stage, &cast), pairings: SmallVec::new() };
        let range = attacker.weapon.map(|weapon| attacker.facts.weapons[weapon].range);
        let answers =
            |&reply: &usize| Some(defender.facts.weapons[reply].range) == range && defender.unit.weapons[reply].defends;
        let mut add = |duel: &mut Self, weapon| {
            let mut cast = [attacker, Actor { weapon, ..defender }];
            let (pairing, steps) = pair(stage, &cast);
            explain(weapon, steps);
            if duel.thresholds.is_empty() {
                return duel.pairings.push(pairing);
            }
            let bands = || std::iter::once(1).chain(duel.thresholds.iter().copied());
            for hp in bands().flat_map(|first| bands().map(move |second| [first, second])) {
                [cast[0].piece.hp, cast[1].piece.hp] = hp;
                duel.pairings.push(pair(stage, &cast).0);
            }
        };
        (0..defender.unit.weapons.len()).filter(answers).for_each(|reply| add(&mut duel, Some(reply)));
        if duel.pairings.is_empty() || duel.pairings.iter().any(|pairing| pairing[1].disabled) {
            add(&mut duel, None);
        }
        duel
    }

    /// What the defender can choose from, at these hit points. There is at least one.
    pub fn matchups(&self, hp: [i32; 2]) -> impl Iterator<Item = Matchup<'_>> + Clone {
        let thresholds = &self.thresholds[..];
        let all = self.pairings.chunks((thresholds.len() + 1).pow(2)).map(|pairings| Matchup { thresholds, pairings });
        let usable = all.filter(move |matchup| !matchup.at(hp)[1].disabled).enumerate();
        usable
            .filter(move |(index, matchup)| *index == 0 || matchup.at(hp)[1].weapon.is_some())
            .map(|(_, matchup)| matchup)
    }

    /// Whether the attacker may use its weapon.
    pub fn is_allowed(&self, hp: [i32; 2]) -> bool {
        self.matchups(hp).all(|matchup| !matchup.at(hp)[0].disabled)
    }

    pub fn leaves_a_choice(&self) -> bool {
        self.pairings.len() > (self.thresholds.len() + 1).pow(2)
    }

    /// The most strikes of one role in the whole fight.
    fn most_strikes(&self, role: usize) -> i64 {
        let most = |figure: &dyn Fn(&Pairing) -> i32| i64::from(self.pairings.iter().map(figure).fold(0, i32::max));
        most(&|arms| arms[role].strikes[0].max(arms[role].strikes[1])) * most(&|arms| rounds(arms))
    }

    /// The most hit points that one role can lose.
    fn most_loss(&self, role: usize) -> i64 {
        let hurts_itself = self.pairings.iter().any(|arms| arms[role].drain_percent < 0 || arms[role].heal_on_hit < 0);
        let damage = self.pairings.iter().flat_map(|arms| arms[1 - role].damage).fold(0, i32::max);
        if hurts_itself { i32::MAX.into() } else { self.most_strikes(1 - role) * i64::from(damage) }
    }

    /// The most hit points that the defender can lose.
    pub fn most_damage(&self) -> i64 {
        self.most_loss(1)
    }

    pub fn can_kill_attacker(&self, attacker: &Body) -> bool {
        self.most_loss(0) >= attacker.hp.into()
    }

    /// A duel with no reply, and an attacker for it, that do the same to the defender; none if a reply can change that.
    ///
    /// Unless `deaths_matter`, a reply may kill the attacker after its last strike.
    pub fn unanswered(&self, attacker: &Body, deaths_matter: bool) -> Option<(Self, Body)> {
        let plain = |arms: &Pairing| {
            let [own, reply] = arms;
            let strikes = own.strikes_at(attacker.hp, attacker.max_hp);
            let early_replies =
                (strikes - i32::from(own.first || !reply.first)).min(reply.strikes[0].max(reply.strikes[1]));
            let dies_late = !deaths_matter
                && rounds(arms) == 1
                && !own.heals()
                && i64::from(early_replies) * i64::from(reply.damage[0].max(reply.damage[1])) < attacker.hp.into();
            let interferes = reply.heals() || reply.petrifies || reply.slows && !attacker.slowed;
            (!interferes && (dies_late || !self.can_kill_attacker(attacker))).then_some(Arm {
                weapon: Some(0),
                strikes: [strikes; 2],
                rounds: rounds(arms),
                damage: [own.damage[usize::from(attacker.slowed)]; 2],
                drain_percent: 0,
                heal_on_hit: 0,
                first: false,
                ..*own
            })
        };
        let arm = plain(&self.pairings[0])?;
        (self.thresholds.is_empty() && self.pairings[1..].iter().all(|arms| plain(arms) == Some(arm))).then(|| {
            let body = Body { hp: 1, max_hp: 1, slowed: false, poisoned: false, ready: [false; 2] };
            (Self { thresholds: SmallVec::new(), pairings: smallvec![[arm, Arm::default()]] }, body)
        })
    }

    pub fn pairings(&self) -> &[Pairing] {
        &self.pairings
    }
}

pub(super) fn rounds(arms: &Pairing) -> i32 {
    arms[0].rounds.max(arms[1].rounds).max(1)
}

fn pair(stage: Stage, cast: &[Actor; 2]) -> (Pairing, [DamageSteps; 2]) {
    let rules = Rules::new(stage.with(cast));
    let [(attack, attack_steps), (reply, reply_steps)] = [rules.arm(0), rules.arm(1)];
    ([attack, reply], [attack_steps, reply_steps])
}

/// The thresholds of the fighters' rules, and of those of their neighbours.
fn thresholds(stage: Stage, cast: &[Actor; 2]) -> SmallVec<[i32; 2]> {
    let mut found = SmallVec::new();
    if stage.scene.world.has_thresholds {
        let stage = stage.with(cast);
        for fighter in cast {
            let near = stage.scene.world.grid.around(fighter.piece.cell).into_iter();
            let owners = near.filter_map(|cell| stage.actor(cell, Need::Aura(fighter.piece.side)));
            owners.for_each(|owner| found.extend_from_slice(&owner.facts.thresholds));
        }
        found.sort_unstable();
        found.dedup();
    }
    found
}
