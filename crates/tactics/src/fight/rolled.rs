//! One fight, strike by strike, with given dice.

use super::solver::{JointState, OddsModel, StrikeOrder};
use super::{FightStatus, FighterStart, PairsByHp};
use crate::{Dice, Luck, Strike};

/// Plays a fight to its end. `note` hears of each strike.
pub(crate) fn roll(
    by_hp: PairsByHp,
    starts: &[FighterStart; 2],
    dice: &mut dyn Dice,
    mut note: impl FnMut(Strike),
) -> JointState {
    let mut state = JointState::new(starts);
    let order = StrikeOrder::new(by_hp.at(state.hp), starts);
    for _ in 0..order.rounds {
        let (mut strikes_left, mut hits_left) = (order.strikes, [0; 2]);
        order.round(|role| {
            if state.is_over() {
                return;
            }
            let stats = &by_hp.at(state.hp)[role];
            let mut below = |sides: i32, limit: i32| i64::from(dice.roll(sides as u32)) < limit.into();
            let hit = match by_hp.luck {
                Luck::Independent => below(100, stats.chance_to_hit),
                Luck::Biased => {
                    if strikes_left[role] == order.strikes[role] {
                        let hundredths = strikes_left[role] * stats.chance_to_hit;
                        hits_left[role] = hundredths / 100 + i32::from(below(100, hundredths % 100));
                    }
                    let drawn = below(strikes_left[role], hits_left[role]);
                    hits_left[role] -= i32::from(drawn);
                    // A chance that has become 0 or 100 since the draw overrules it.
                    stats.chance_to_hit == 100 || drawn && stats.chance_to_hit > 0
                }
            };
            strikes_left[role] -= 1;
            let damage = if hit { stats.damage[usize::from(state.status[role].has(FightStatus::SLOWED))] } else { 0 };
            let taken = damage.min(state.hp[1 - role]);
            note(Strike { by_attacker: role == 0, chance: stats.chance_to_hit, hit, damage, taken });
            if hit {
                state = state.after_hit(role, stats, starts, OddsModel::Exact);
            }
        });
        if state.is_over() {
            break;
        }
    }
    state
}
