//! A quick upper bound on the relaxed game: the exact value of a still easier one.
//!
//! At any time, the attackers may make every screen that can still die vanish, for as many attacks as the frailest
//! takes at least. Of the posts, only their number counts. Attackers beyond the strongest few
//! are pooled: any of them may make the attack of any other.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::effects::{EffectId, End, FALLEN, HealthId, SAFE};
use super::effort::Effort;
use super::posts::{LayoutId, PostSet};
use super::relaxed::{Attacker, AttackerSet, DefenderSet, Relaxed, RelaxedNode, bits};
use super::screens::MAX_DEFENDERS;
use crate::kill::transition::ROUNDING;
use crate::limits::Stopped;

/// The attackers that are not pooled.
const COUNTED: usize = 7;
const POOLED: AttackerSet = AttackerSet::MAX << COUNTED;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct OpenNode {
    ready: AttackerSet,
    target: HealthId,
    fallen: DefenderSet,
    /// How many more attackers can stand next to the target.
    room: u8,
    turn: u8,
    /// What making the screens vanish would lead to, while that is still to be done.
    breach: Option<Breach>,
    /// The most attacks on the target that are left.
    attacks: u8,
}

/// The figures of an [`OpenNode`] with every screen gone that can still die.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Breach {
    fallen: DefenderSet,
    room: u8,
    attacks: u8,
}

impl OpenNode {
    fn after(self, spent: AttackerSet, end: &End) -> Self {
        let held = u8::from(!end.attacker_dies);
        let breach = self.breach.map(|it| Breach { room: it.room.saturating_sub(held), attacks: it.attacks - 1, ..it });
        let (room, attacks) = (self.room - held, self.attacks - 1);
        Self { ready: self.ready & !spent, target: end.defender, room, breach, attacks, ..self }
    }
}

/// Who can get to the target once some screens have fallen, and how many more can stand next to it.
#[derive(Clone, Copy)]
struct Access {
    ready: AttackerSet,
    room: u8,
}

type EffectIds = SmallVec<[EffectId; 4]>;

#[derive(Default)]
pub(super) struct OpenGame {
    values: FxHashMap<OpenNode, f64>,
    /// For each attacker, the target's posts that it can get to once some screens have fallen.
    posts: FxHashMap<DefenderSet, Arc<[PostSet]>>,
    access: FxHashMap<(AttackerSet, LayoutId, DefenderSet), Access>,
    /// For each attacker that has been asked about, what it can do to the target once some screens have fallen.
    effects: FxHashMap<(DefenderSet, HealthId), Vec<Option<EffectIds>>>,
    /// For each defender, the attackers with the most that they can take from it, the strongest first.
    strongest: [Vec<(usize, i64)>; MAX_DEFENDERS],
}

impl OpenGame {
    pub fn new(attackers: &[Attacker]) -> Self {
        let strongest = std::array::from_fn(|defender| {
            let mut ranked: Vec<_> = attackers.iter().map(|it| it.most_damage[defender]).enumerate().collect();
            ranked.sort_by_key(|&(_, damage)| -damage);
            ranked
        });
        Self { strongest, ..Self::default() }
    }
}

impl Relaxed {
    /// Until the first screen dies, attacks on screens do nothing to the target. So they may as well all be made then.
    pub fn open_value(&mut self, node: &RelaxedNode, effort: &Effort) -> Result<f64, Stopped> {
        let (fallen, doomed) = (node.fallen(), node.doomed());
        let Access { ready, room } = self.access(node, doomed, effort)?;
        let mut open =
            OpenNode { ready, target: node.health[0], fallen, room, turn: node.turn, breach: None, attacks: u8::MAX };
        if let Some(fewest) = bits((doomed & !fallen).into()).map(|screen| self.fewest_attacks(node, screen)).min() {
            open.breach =
                Some(Breach { fallen: doomed, room, attacks: (node.ready.count_ones() as u8).saturating_sub(fewest) });
            open.room = self.access(node, fallen, effort)?.room;
        }
        self.solve(open, effort)
    }

    fn access(&mut self, node: &RelaxedNode, fallen: DefenderSet, effort: &Effort) -> Result<Access, Stopped> {
        let key = (node.ready, node.layout, fallen);
        if let Some(&known) = self.open_game.access.get(&key) {
            return Ok(known);
        }
        let (mut ready, mut all, posts) = (0, 0, self.target_posts(fallen, effort)?);
        for attacker in bits(node.ready).filter(|&attacker| posts[attacker] != 0) {
            (ready, all) = (ready | 1 << attacker, all | posts[attacker]);
        }
        let room = self.layouts.room(node.layout, all);
        Ok(*self.open_game.access.entry(key).or_insert(Access { ready, room }))
    }

    fn fewest_attacks(&self, node: &RelaxedNode, screen: usize) -> u8 {
        let (mut left, mut count) = (self.effects.health(node.health[screen]).least_damage, 0);
        for (_, damage) in self.open_game.strongest[screen].iter().filter(|(it, _)| node.ready >> it & 1 == 1) {
            if left <= 0 {
                break;
            }
            (left, count) = (left - damage, count + 1);
        }
        count
    }

    fn target_posts(&mut self, fallen: DefenderSet, effort: &Effort) -> Result<Arc<[PostSet]>, Stopped> {
        if let Some(known) = self.open_game.posts.get(&fallen) {
            return Ok(known.clone());
        }
        let ground = self.ground(fallen, effort)?;
        let posts = self.attackers.iter().map(|attacker| {
            let cells = ground.posts(&self.roster, attacker.actor, self.roster.target);
            cells.into_iter().fold(0, |posts, cell| posts | self.post(cell))
        });
        let posts = posts.collect();
        Ok(self.open_game.posts.entry(fallen).or_insert(posts).clone())
    }

    fn solve(&mut self, mut node: OpenNode, effort: &Effort) -> Result<f64, Stopped> {
        if node.target <= SAFE {
            return Ok(f64::from(node.target == FALLEN));
        }
        let count = node.ready.count_ones() as u8;
        node.attacks = node.attacks.min(count);
        node.room = node.room.min(node.attacks);
        node.breach = node.breach.filter(|breach| breach.attacks > 0).map(|Breach { fallen, room, attacks }| Breach {
            fallen,
            room: room.min(attacks).min(count),
            attacks: attacks.min(count),
        });
        if let Some(&known) = self.open_game.values.get(&node) {
            return Ok(known);
        }
        // The attackers are in order of their most damage, so no others of this number can do more.
        let damages = bits(node.ready).take(node.attacks.into()).map(|it| self.attackers[it].most_damage[0]);
        if damages.sum::<i64>() < self.effects.health(node.target).least_damage {
            return Ok(0.0);
        }
        let (to_move, mut best) = (self.to_move(node.ready, node.turn), 0.0);
        if let Some(Breach { fallen, room, attacks }) = node.breach {
            best = self.solve(OpenNode { fallen, room, attacks, breach: None, ..node }, effort)?;
            // With every attack left, the breach is no worse than to wait.
            if attacks == count {
                return Ok(best);
            }
        }
        for (spent, effect) in self.open_attacks(&node, to_move, effort)? {
            let (ends, mut value) = (self.effects.ends(effect).clone(), 0.0);
            effort.spend(1 + ends.len() as u64 / 3)?;
            // Even if all the other ends were wins, the attack may be no better than one that is known.
            let mut rest = 1.0;
            for end in ends.iter() {
                if value + rest + ROUNDING < best {
                    break;
                }
                value += end.chance * self.solve(node.after(spent, end), effort)?;
                rest -= end.chance;
            }
            best = value.max(best);
        }
        if node.ready != to_move {
            let target = self.effects.healed(&self.roster, node.target, node.turn.into());
            let mut next = OpenNode { ready: node.ready & !to_move, target, turn: node.turn + 1, ..node };
            if self.roster.is_divided {
                (next.room, next.breach) = (6, node.breach.map(|breach| Breach { room: 6, ..breach }));
            }
            best = self.solve(next, effort)?.max(best);
        }
        self.open_game.values.insert(node, best.min(1.0));
        Ok(best.min(1.0))
    }

    /// Each attack, with the attacker that it uses up. The pool is used up from its weakest end, so those that are
    /// left in it can do no less damage than those that would really be.
    fn open_attacks(
        &mut self,
        node: &OpenNode,
        to_move: AttackerSet,
        effort: &Effort,
    ) -> Result<SmallVec<[(AttackerSet, EffectId); 32]>, Stopped> {
        let mut attacks = SmallVec::new();
        if node.room == 0 {
            return Ok(attacks);
        }
        let everyone = AttackerSet::MAX >> (AttackerSet::BITS as usize - self.attackers.len());
        let last = bits(to_move & POOLED).last();
        let pool = if last.is_some() { self.to_move(everyone & POOLED, node.turn) } else { 0 };
        let (key, wanted, count) = ((node.fallen, node.target), to_move & !POOLED | pool, self.attackers.len());
        let known = self.open_game.effects.entry(key).or_insert_with(|| vec![None; count]);
        let missing = bits(wanted).filter(|&it| known[it].is_none()).fold(0, |set, it| set | 1 << it);
        for attacker in bits(missing) {
            let approaches = self.approaches(node.fallen, attacker, node.target, effort)?;
            let effects = approaches.iter().flat_map(|it| &it.effects).copied().collect();
            self.open_game.effects.entry(key).or_default()[attacker] = Some(effects);
        }
        let known = &self.open_game.effects[&key];
        for attacker in bits(wanted) {
            let spent = match last {
                Some(weakest) if attacker >= COUNTED => 1 << weakest,
                _ => 1 << attacker,
            };
            attacks.extend(known[attacker].iter().flatten().map(|&effect| (spent, effect)));
        }
        attacks.sort_unstable();
        attacks.dedup();
        Ok(attacks)
    }
}
