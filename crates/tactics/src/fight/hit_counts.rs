//! Fights in which a hit changes nothing about later strikes, unless it ends the fight.

use super::solver::{FightEnd, FightStatus};
use super::weapon_stats::WeaponStats;

/// The hits that one fighter takes.
#[derive(Default)]
pub(super) struct HitCounts {
    hp: i32,
    damage: i32,
    chance_to_be_hit: f64,
    /// The number of hits that ends the fight.
    pub fatal: usize,
    /// For each lower number of hits that is possible so far: its chance, if only this fighter could fall; and the
    /// chance that the opponent fell while this fighter had taken so many.
    pub hits: Vec<[f64; 2]>,
    /// The chance that this fighter fell.
    fallen: f64,
}

impl HitCounts {
    pub fn start(&mut self, stats: &WeaponStats, damage: i32, hp: i32, strikes: i32) {
        let fatal = if stats.petrifies {
            1
        } else if damage == 0 {
            strikes + 1
        } else {
            (hp - 1) / damage + 1
        };
        (self.hp, self.damage, self.fatal, self.fallen) = (hp, damage, fatal as usize, 0.0);
        self.chance_to_be_hit = f64::from(stats.chance_to_hit) / 100.0;
        self.hits.clear();
        self.hits.push([1.0, 0.0]);
    }

    pub fn standing(&self) -> f64 {
        self.hits.iter().map(|hits| hits[0]).sum()
    }

    #[inline]
    pub fn strike(&mut self, striker: &mut Self) {
        let (hit, mut carried) = (self.chance_to_be_hit, 0.0);
        for [chance, _] in &mut self.hits {
            (*chance, carried) = (*chance * (1.0 - hit) + carried, *chance * hit);
        }
        if self.hits.len() < self.fatal {
            self.hits.push([carried, 0.0]);
            return;
        }
        let mut standing = 0.0;
        for [chance, won] in &mut striker.hits {
            *won += carried * *chance;
            standing += *chance;
        }
        self.fallen += carried * standing;
    }

    pub fn hp_after(&self, hits: usize) -> i32 {
        (i64::from(self.hp) - i64::from(self.damage) * hits as i64).max(0) as i32
    }

    pub fn report(&self, opponent: &Self, stats: &WeaponStats, status: FightStatus, ends: &mut Vec<FightEnd>) {
        let (opponent_standing, kills) = (opponent.standing(), opponent.hp_after(opponent.fatal) == 0);
        let mut add = |chance: f64, hits: usize, won: bool| {
            if chance > 0.0 {
                let hp = self.hp_after(hits);
                let after = if hits == 0 { status } else { status.after_hit(stats, hp > 0) };
                ends.push(FightEnd {
                    chance,
                    hp,
                    status: after,
                    opponent_dead: won && kills,
                    opponent_petrified: won && !kills,
                });
            }
        };
        add(self.fallen, self.fatal, false);
        for (hits, &[chance, won]) in self.hits.iter().enumerate().rev() {
            add(chance * opponent_standing, hits, false);
            add(won, hits, true);
        }
    }
}
