//! One fight, by following every sequence of hits and misses.

use std::collections::BTreeMap;

use warcouncil_tactics::*;

use super::{are_enemies, footing, has};

/// A fighter at some moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Health {
    pub hp: i32,
    pub slowed: bool,
    pub poisoned: bool,
    pub petrified: bool,
    pub hit: bool,
}

/// The attacker and the defender at the end, and the chance of that.
pub type End = ([Health; 2], f64);

/// Where and when a fight takes place.
pub struct Field<'a> {
    pub setup: &'a Setup,
    pub turns: usize,
    pub fighters: [&'a Unit; 2],
    pub others: Vec<&'a Unit>,
}

/// One fighter's strikes.
struct Hand {
    specials: Vec<String>,
    strikes: i32,
    rounds: i32,
    chance: f64,
    damage: [i32; 2],
}

impl Hand {
    fn has(&self, special: &str) -> bool {
        self.specials.iter().any(|id| id == special)
    }

    /// Each possible round, as a bit for each strike that hits, with its chance.
    fn biased_patterns(&self) -> Vec<(u32, f64)> {
        let (all, mean) = (0..1_u32 << self.strikes, f64::from(self.strikes) * self.chance);
        let chance = |pattern: u32| {
            let alike = all.clone().filter(|other| other.count_ones() == pattern.count_ones()).count();
            (1.0 - (f64::from(pattern.count_ones()) - mean).abs()) / alike as f64
        };
        all.clone().map(|pattern| (pattern, chance(pattern))).filter(|pattern| pattern.1 > 1e-12).collect()
    }
}

fn goes_on(end: &[Health; 2]) -> bool {
    end.iter().all(|it| it.hp > 0 && !it.petrified)
}

pub fn chance(ends: &[End], test: impl Fn(&[Health; 2]) -> bool) -> f64 {
    ends.iter().filter(|end| test(&end.0)).map(|end| end.1).sum()
}

pub fn mean_hp(ends: &[End], role: usize) -> f64 {
    ends.iter().map(|end| end.1 * f64::from(end.0[role].hp)).sum()
}

pub fn experience(opponent: &Unit, kills: bool) -> i32 {
    if kills { (8 * opponent.level).max(4) } else { opponent.level }
}

impl Field<'_> {
    /// The defender's weapon, and the ends of the fight.
    pub fn fight(&self, weapon: usize) -> (Option<usize>, Vec<End>) {
        let range = &self.fighters[0].weapons[weapon].range;
        let weapons = &self.fighters[1].weapons;
        let replies = (0..weapons.len()).filter(|&reply| weapons[reply].range == *range);
        let reply = replies.reduce(|best, next| {
            let [old, new] = [best, next].map(|reply| self.merits([Some(weapon), Some(reply)]));
            let gains = (0..3).map(|part| (new[part] - old[part], [0.01, 0.01, 1e-9][part]));
            if gains.into_iter().find(|(gain, margin)| gain.abs() > *margin).is_some_and(|it| it.0 > 0.0) {
                next
            } else {
                best
            }
        });
        (reply, self.ends([Some(weapon), reply], 0.0))
    }

    /// What the game's prediction promises the defender, from the weightiest measure down.
    fn merits(&self, weapons: [Option<usize>; 2]) -> [f64; 3] {
        let ends = self.ends(weapons, 0.01);
        let deaths = [0, 1].map(|role| chance(&ends, |end| end[role].hp == 0));
        let hands = [0, 1].map(|role| self.hand(role, weapons));
        let is_simple = |role: usize| {
            let (hand, slows) = (&hands[role], hands[role].has("slow") || self.fighters[role].is(Status::Slowed));
            hand.strikes <= 1 && hand.rounds == 1 && !hand.has("drain") && !hand.has("petrify") && !slows
        };
        let [theirs, ours] = [0, 1].map(|role| {
            let (unit, lives) = (self.fighters[role], 1.0 - deaths[role]);
            let ready = |kills| unit.experience + experience(self.fighters[1 - role], kills) >= unit.max_experience;
            let kill_share = if ready(true) && lives > 0.0 { deaths[1 - role] / lives } else { 0.0 };
            let healed = |end: &[Health; 2]| match () {
                () if end[role].hp == 0 || !ready(true) => 0.0,
                () if ready(false) => 1.0,
                () if is_simple(0) && is_simple(1) => kill_share,
                () => f64::from(end[1 - role].hp == 0),
            };
            let healing: f64 =
                ends.iter().map(|(end, p)| p * healed(end) * f64::from(unit.max_hp - end[role].hp)).sum();
            let cured = kill_share * chance(&ends, |end| end[role].poisoned && end[role].hp > 0);
            let poisoned = if ready(false) { 0.0 } else { chance(&ends, |end| end[role].poisoned) - cured };
            let hp = mean_hp(&ends, role) + healing;
            (hp, if poisoned > 0.0 { hp - 8.0 * (poisoned - deaths[role]) } else { hp })
        });
        [deaths[0] - deaths[1], ours.1 - theirs.1, -theirs.0]
    }

    fn everyone(&self) -> impl Iterator<Item = &Unit> {
        self.others.iter().copied().chain(self.fighters)
    }

    fn enemy_of(&self, unit: &Unit, at: Hex) -> Option<&Unit> {
        self.everyone().find(|other| other.at == at && are_enemies(self.setup, unit.side, other.side))
    }

    fn hand(&self, role: usize, weapons: [Option<usize>; 2]) -> Hand {
        let (unit, victim) = (self.fighters[role], self.fighters[1 - role]);
        let Some(weapon) = weapons[role].map(|index| &unit.weapons[index]) else {
            return Hand { specials: Vec::new(), strikes: 0, rounds: 1, chance: 0.0, damage: [0; 2] };
        };
        let mut hand = Hand {
            specials: weapon.specials.iter().map(|special| special.id.clone()).collect(),
            strikes: weapon.strikes,
            rounds: weapon
                .specials
                .iter()
                .find_map(|it| if let SpecialKind::Berserk(n) = it.kind { Some(n) } else { None })
                .unwrap_or(1),
            chance: 0.0,
            damage: [0; 2],
        };
        hand.specials.retain(|id| id != "drain" || !victim.is(Status::Undrainable));
        if hand.has("swarm") {
            hand.strikes = weapon.strikes * unit.hp / unit.max_hp;
        }
        hand.chance = f64::from(self.chance_to_hit(role, &hand)) / 100.0;
        let behind = victim.at.neighbour(unit.at.direction_to(victim.at).unwrap());
        let backstab = role == 0
            && hand.has("backstab")
            && self.enemy_of(victim, behind).is_some_and(|it| !it.is(Status::Petrified));
        let charge =
            self.fighters[0].weapons[weapons[0].unwrap()].specials.iter().any(|special| special.id == "charge");
        let base = weapon.damage << (u8::from(backstab) + u8::from(charge));
        let mut resistance =
            100 - victim.damage_taken.iter().find(|it| it.0 == weapon.damage_type).map_or(100, |it| it.1);
        if role == 0 && has(victim, "steadfast") && (1..50).contains(&resistance) {
            resistance = (2 * resistance).min(50);
        }
        let factor = (100 + self.bonus(unit)) * (100 - resistance);
        hand.damage =
            [10_000, 20_000].map(|whole| ((base * factor + whole / 2 - i32::from(factor >= whole)) / whole).max(1));
        hand
    }

    fn chance_to_hit(&self, role: usize, hand: &Hand) -> i32 {
        let (unit, victim) = (self.fighters[role], self.fighters[1 - role]);
        let plain = 100 - i32::from(footing(self.setup, victim, victim.at).unwrap().defence);
        let set = [hand.has("magical").then_some(70), (hand.has("marksman") && role == 0).then_some(plain.max(60))];
        let is_diverted = Direction::ALL.into_iter().any(|way| {
            self.enemy_of(unit, unit.at.neighbour(way)).is_some_and(|enemy| has(enemy, "diversion"))
                && self.enemy_of(unit, unit.at.neighbour(way.opposite())).is_some()
        });
        (set.into_iter().flatten().max().unwrap_or(plain) - if is_diverted { 20 } else { 0 }).max(0)
    }

    /// That of the time of day and that of leadership.
    fn bonus(&self, unit: &Unit) -> i32 {
        let near = || self.everyone().filter(|other| other.at.distance(unit.at) <= 1);
        let mut light = self.setup.schedule.after(self.turns).unwrap().lawful_bonus;
        let is_kindled = |lamp: &Unit| {
            self.everyone().any(|it| it.side == lamp.side && it.at.distance(lamp.at) == 1 && has(it, "kindle"))
        };
        if near().any(|other| has(other, "illuminates") || is_kindled(other)) {
            light = (light + 25).min(25);
        }
        let leaders = near().filter(|other| other.side == unit.side && has(other, "leadership"));
        let leadership = 25 * leaders.map(|leader| leader.level - unit.level).fold(0, i32::max);
        leadership
            + match unit.alignment {
                Alignment::Lawful => light,
                Alignment::Chaotic => -light,
                Alignment::Liminal => 25 - light.abs(),
                _ => 0,
            }
    }

    /// No further round begins once the chance that the fight goes on is at most `cut_off`.
    fn ends(&self, weapons: [Option<usize>; 2], cut_off: f64) -> Vec<End> {
        let hands = [0, 1].map(|role| self.hand(role, weapons));
        let first = usize::from(hands[1].has("firststrike") && !hands[0].has("firststrike"));
        let turns =
            (0..hands[0].strikes.max(hands[1].strikes)).flat_map(|number| [(first, number), (1 - first, number)]);
        let strikers: Vec<usize> =
            turns.filter(|&(role, number)| number < hands[role].strikes).map(|it| it.0).collect();
        let health = |unit: &Unit| {
            let [slowed, poisoned] = [Status::Slowed, Status::Poisoned].map(|status| unit.is(status));
            Health { hp: unit.hp, slowed, poisoned, petrified: false, hit: false }
        };
        let mut ends = vec![(self.fighters.map(health), 1.0)];
        for _ in 0..hands[0].rounds.max(hands[1].rounds) {
            if chance(&ends, goes_on) <= cut_off {
                break;
            }
            if self.setup.luck == Luck::Biased && cut_off == 0.0 {
                ends = ends.into_iter().flat_map(|end| self.biased_round(end, &hands, &strikers)).collect();
                continue;
            }
            for &role in &strikers {
                let hand = &hands[role];
                let split = |(end, p): End| match goes_on(&end) {
                    true => {
                        [(end, p * (1.0 - hand.chance)), (self.hit(end, role, hand, cut_off > 0.0), p * hand.chance)]
                    }
                    false => [(end, p), (end, 0.0)],
                };
                ends = ends.into_iter().flat_map(split).filter(|end| end.1 > 0.0).collect();
            }
        }
        ends
    }

    /// Plays a round with each pair of patterns of hits that the two can be dealt.
    fn biased_round(&self, (start, chance): End, hands: &[Hand; 2], strikers: &[usize]) -> Vec<End> {
        let mut ends = BTreeMap::new();
        for (first, first_chance) in hands[0].biased_patterns() {
            for (second, second_chance) in hands[1].biased_patterns() {
                let (mut end, mut patterns) = (start, [first, second]);
                for &role in strikers {
                    if patterns[role] & 1 == 1 && goes_on(&end) {
                        end = self.hit(end, role, &hands[role], false);
                    }
                    patterns[role] >>= 1;
                }
                *ends.entry(end).or_default() += chance * first_chance * second_chance;
            }
        }
        ends.into_iter().collect()
    }

    fn hit(&self, mut end: [Health; 2], role: usize, hand: &Hand, as_game: bool) -> [Health; 2] {
        let damage = hand.damage[usize::from(end[role].slowed)];
        let victim = &mut end[1 - role];
        let mut removed = damage.min(victim.hp);
        if as_game && hand.has("petrify") {
            (removed, victim.hp) = (victim.hp, self.fighters[1 - role].hp);
        }
        (victim.hp, victim.hit) = ((victim.hp - damage).max(0), true);
        victim.slowed |= hand.has("slow");
        victim.poisoned |= hand.has("poison");
        victim.petrified = hand.has("petrify") && victim.hp > 0;
        if hand.has("drain") {
            end[role].hp = (end[role].hp + removed / 2).min(self.fighters[role].max_hp);
        }
        end
    }
}
