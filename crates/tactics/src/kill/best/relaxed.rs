//! The relaxed game, whose value is an upper bound on that of the real one.
//!
//! It follows who has attacked, the health of the target and of the screens, and the hexes that attackers hold. It
//! leaves out moves: an attacker gets to any post in its [`Ground`], and has any help that it could have there. So each
//! real attack on a defender is a choice here with the same outcomes, and whatever else the attackers really do can
//! only use them up. Any way of playing the real game can thus be copied, and wins no less often.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::effects::{EffectId, Effects, FALLEN, HealthId, SAFE, TableId};
use super::effort::Effort;
use super::expectimax::{Game, Outcomes};
use super::ground::{Ground, Pairing, PossibleTables};
use super::open_game::OpenGame;
use super::posts::{LayoutId, Layouts, PostSet};
use super::roster::{Actor, Roster};
use super::screens::{MAX_DEFENDERS, Screens};
use crate::forms::FormId;
use crate::grid::Cell;
use crate::limits::Stopped;
use crate::state::PieceId;

/// A bit for each of [`Relaxed::attackers`].
pub(super) type AttackerSet = u64;
/// A bit for each defender.
pub(super) type DefenderSet = u16;

pub(super) fn bits(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RelaxedNode {
    /// The attackers that can still attack.
    pub ready: AttackerSet,
    pub layout: LayoutId,
    pub turn: u8,
    /// The target first.
    pub health: [HealthId; MAX_DEFENDERS],
}

impl RelaxedNode {
    fn defenders(&self, test: impl Fn(HealthId) -> bool) -> DefenderSet {
        (1..MAX_DEFENDERS).fold(0, |set, index| set | DefenderSet::from(test(self.health[index])) << index)
    }

    pub fn fallen(&self) -> DefenderSet {
        self.defenders(|health| health == FALLEN)
    }

    /// The screens that have fallen or still may.
    pub fn doomed(&self) -> DefenderSet {
        self.defenders(|health| health != SAFE)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum RelaxedChoice {
    Attack { attacker: usize, defender: usize, effect: EffectId, layout: LayoutId },
    EndTurn,
}

/// An actor that can attack a defender.
pub(super) struct Attacker {
    pub actor: usize,
    pub id: PieceId,
    pub turn: u8,
    /// By defender.
    pub most_damage: [i64; MAX_DEFENDERS],
    /// Its own post, if it can leave that only by dying in an attack on the target.
    pinned: PostSet,
}

/// The posts from which an attacker can do the same to a defender.
pub(super) struct Approach {
    pub posts: PostSet,
    pub effects: SmallVec<[EffectId; 4]>,
}

type TablesByPost = Arc<[(PostSet, Vec<TableId>)]>;

pub(super) struct Relaxed {
    pub roster: Roster,
    pub screens: Screens,
    /// The strongest against the target first.
    pub attackers: Vec<Attacker>,
    /// The cells next to a defender. The target's are the first six.
    pub posts: Vec<Cell>,
    pub effects: Effects,
    pub layouts: Layouts,
    pub open_game: OpenGame,
    /// Whether its value is a bound. If not, it only guides the search for a way to play.
    pub is_sound: bool,
    /// Whether an attacker picks its hex before the fight. Otherwise it picks only an [`Approach`], and may settle on
    /// one of those posts later, which makes far fewer nodes.
    pub picks_posts: bool,
    grounds: FxHashMap<DefenderSet, Arc<Ground>>,
    tables: FxHashMap<(DefenderSet, usize, PieceId, FormId), TablesByPost>,
    approaches: FxHashMap<(DefenderSet, usize, HealthId), Arc<[Approach]>>,
}

impl Relaxed {
    pub fn new(roster: Roster, screens: Screens, effort: &Effort) -> Result<Self, Stopped> {
        let mut posts: Vec<Cell> = Vec::new();
        for cell in screens.defenders.iter().flat_map(|&id| roster.pieces.tables.grid.around(roster.cell_of(id))) {
            if !posts.contains(&cell) {
                posts.push(cell);
            }
        }
        let mut attackers = Vec::new();
        for (actor, own) in roster.actors.iter().enumerate() {
            if screens.defenders.iter().all(|&id| screens.open.posts(&roster, actor, id).is_empty()) {
                continue;
            }
            let mut most_damage = [0; MAX_DEFENDERS];
            for (most, &id) in most_damage.iter_mut().zip(&screens.defenders) {
                *most = screens.most_damage(&roster, actor, id, effort)?;
            }
            let pinned = match posts.iter().position(|&post| post == roster.cell_of(own.id)) {
                Some(home) if roster.is_pinned(own.id) => 1 << home,
                _ => 0,
            };
            attackers.push(Attacker { actor, id: own.id, turn: own.turn as u8, most_damage, pinned });
        }
        attackers.sort_by_key(|attacker| -attacker.most_damage[0]);
        let is_plain = |actor: &Actor| {
            let feeds = roster.attacking_forms(actor).any(|form| roster.pieces.facts(form).feeds);
            roster.attacks_of(actor) <= 1 && !(feeds && actor.prior_gain.is_some())
        };
        let is_sound = !(screens.is_volatile || screens.has_too_many_fights.get() || screens.may_gain_attackers)
            && attackers.len() <= AttackerSet::BITS as usize
            && attackers.iter().all(|attacker| is_plain(&roster.actors[attacker.actor]))
            && !roster.may_lose_healer(&screens.defenders);
        attackers.truncate(AttackerSet::BITS as usize);
        let (effects, layouts, open_game) = (Effects::default(), Layouts::new(), OpenGame::new(&attackers));
        let (grounds, tables, approaches) = Default::default();
        let picks_posts = false;
        Ok(Self {
            roster,
            screens,
            attackers,
            posts,
            effects,
            layouts,
            open_game,
            is_sound,
            picks_posts,
            grounds,
            tables,
            approaches,
        })
    }

    pub fn post(&self, cell: Cell) -> PostSet {
        self.posts.iter().position(|&post| post == cell).map_or(0, |index| 1 << index)
    }

    /// Forgets the health of defenders that cannot die any more. An attack on such a screen only uses up the attacker,
    /// since every form that either may take is allowed for already.
    pub fn simplified(&self, node: RelaxedNode) -> RelaxedNode {
        self.without_the_safe(node, &self.most_damage(node.ready))
    }

    /// By defender, the most that these attackers can take from it.
    fn most_damage(&self, ready: AttackerSet) -> [i64; MAX_DEFENDERS] {
        let mut sums = [0; MAX_DEFENDERS];
        for attacker in bits(ready) {
            for (sum, damage) in sums.iter_mut().zip(&self.attackers[attacker].most_damage) {
                *sum += damage;
            }
        }
        sums
    }

    fn without_the_safe(&self, mut node: RelaxedNode, most_damage: &[i64; MAX_DEFENDERS]) -> RelaxedNode {
        for (health, &damage) in node.health.iter_mut().zip(most_damage) {
            if *health > SAFE && damage < self.effects.health(*health).least_damage {
                *health = SAFE;
            }
        }
        node
    }

    pub fn ground(&mut self, fallen: DefenderSet, effort: &Effort) -> Result<Arc<Ground>, Stopped> {
        if let Some(known) = self.grounds.get(&fallen) {
            return Ok(known.clone());
        }
        let gone =
            bits(fallen.into()).map(|index| self.screens.defenders[index]).chain(self.screens.gone.iter().copied());
        let ground = Arc::new(Ground::new(&self.roster, gone, effort)?);
        self.grounds.insert(fallen, ground.clone());
        Ok(ground)
    }

    fn tables(
        &mut self,
        fallen: DefenderSet,
        attacker: usize,
        health: HealthId,
        effort: &Effort,
    ) -> Result<TablesByPost, Stopped> {
        let (defender, form) = (self.effects.health(health).unit, self.effects.health(health).piece.form);
        if let Some(known) = self.tables.get(&(fallen, attacker, defender, form)) {
            return Ok(known.clone());
        }
        let (ground, roster, index) = (self.ground(fallen, effort)?, &self.roster, self.attackers[attacker].actor);
        let (actor, mut found) = (roster.actors[index], Vec::new());
        let defender_form =
            roster.forms_of(defender).find(|&id| roster.pieces.piece(id).form == form).ok_or(Stopped)?;
        for from in ground.posts(roster, index, defender) {
            let mut ids = Vec::new();
            for attacker_form in roster.attacking_forms(&actor) {
                let PossibleTables { tables, is_complete } =
                    ground.tables(roster, Pairing { actor, attacker_form, from, defender, defender_form }, effort)?;
                if !is_complete && self.is_sound {
                    return Err(Stopped);
                }
                for table in tables {
                    let starts = roster.starts(&actor, attacker_form, &table, roster.pieces.unit(defender_form).level);
                    ids.extend(
                        starts
                            .into_iter()
                            .map(|start| self.effects.tables.intern((attacker_form, table.clone(), start))),
                    );
                }
            }
            found.push((self.post(from), ids));
        }
        Ok(self.tables.entry((fallen, attacker, defender, form)).or_insert(found.into()).clone())
    }

    /// What an attacker can do to a defender of some health, once these screens have fallen.
    pub fn approaches(
        &mut self,
        fallen: DefenderSet,
        attacker: usize,
        health: HealthId,
        effort: &Effort,
    ) -> Result<Arc<[Approach]>, Stopped> {
        if let Some(known) = self.approaches.get(&(fallen, attacker, health)) {
            return Ok(known.clone());
        }
        effort.spend(4)?;
        let mut found: Vec<Approach> = Vec::new();
        for (post, tables) in self.tables(fallen, attacker, health, effort)?.iter() {
            let mut effects = SmallVec::new();
            for &table in tables {
                effects.extend(self.effects.effect(&self.roster, table, health, effort)?);
            }
            effects.sort_unstable();
            effects.dedup();
            match found.iter_mut().find(|known| known.effects == effects) {
                Some(known) => known.posts |= post,
                None => found.push(Approach { posts: *post, effects }),
            }
        }
        Ok(self.approaches.entry((fallen, attacker, health)).or_insert(found.into()).clone())
    }

    /// The sets that an attacker can choose between, of the posts of one approach.
    pub fn picks(&self, posts: PostSet) -> SmallVec<[PostSet; 6]> {
        if self.picks_posts { bits(posts).map(|post| 1 << post).collect() } else { SmallVec::from_elem(posts, 1) }
    }

    /// The attackers whose turn it is, of those that are ready.
    pub fn to_move(&self, ready: AttackerSet, turn: u8) -> AttackerSet {
        bits(ready).filter(|&index| self.attackers[index].turn == turn).fold(0, |set, index| set | 1 << index)
    }

    /// The layout when the next turn begins. Hostile attackers can clear each other away.
    pub fn layout_after_turn(&self, layout: LayoutId) -> LayoutId {
        if self.roster.is_divided { Layouts::EMPTY } else { layout }
    }

    fn add_attacks(
        &mut self,
        node: &RelaxedNode,
        attacker: usize,
        defender: usize,
        found: &mut Vec<(RelaxedChoice, f64)>,
        effort: &Effort,
    ) -> Result<(), Stopped> {
        let held = bits(node.ready & !(1 << attacker)).fold(0, |held, other| held | self.attackers[other].pinned);
        for approach in self.approaches(node.fallen(), attacker, node.health[defender], effort)?.iter() {
            for posts in self.picks(approach.posts & !held) {
                if let Some(layout) = self.layouts.with(node.layout, posts) {
                    let attack = |&effect| (RelaxedChoice::Attack { attacker, defender, effect, layout }, 1.0);
                    found.extend(approach.effects.iter().map(attack));
                }
            }
        }
        Ok(())
    }
}

impl Game for Relaxed {
    type Node = RelaxedNode;
    type Key = RelaxedNode;
    type Choice = RelaxedChoice;

    fn key(&self, node: &RelaxedNode) -> RelaxedNode {
        *node
    }

    fn upper_bound(&mut self, node: &RelaxedNode, effort: &Effort) -> Result<f64, Stopped> {
        self.open_value(node, effort)
    }

    fn choices(&mut self, node: &RelaxedNode, effort: &Effort) -> Result<Vec<(RelaxedChoice, f64)>, Stopped> {
        let (mut found, to_move) = (Vec::new(), self.to_move(node.ready, node.turn));
        for defender in (0..MAX_DEFENDERS).filter(|&defender| node.health[defender] > SAFE) {
            for attacker in bits(to_move) {
                self.add_attacks(node, attacker, defender, &mut found, effort)?;
            }
        }
        if node.ready != to_move {
            found.push((RelaxedChoice::EndTurn, 1.0));
        }
        effort.spend(10 + found.len() as u64)?;
        Ok(found)
    }

    fn outcomes(
        &mut self,
        node: &RelaxedNode,
        choice: &RelaxedChoice,
        effort: &Effort,
    ) -> Result<Outcomes<RelaxedNode>, Stopped> {
        let RelaxedChoice::Attack { attacker, defender, effect, layout } = *choice else {
            let health = node.health.map(|health| self.effects.healed(&self.roster, health, node.turn.into()));
            let (ready, layout) =
                (node.ready & !self.to_move(node.ready, node.turn), self.layout_after_turn(node.layout));
            let next = self.simplified(RelaxedNode { ready, layout, turn: node.turn + 1, health });
            return Ok(Outcomes { win: 0.0, nodes: vec![(next, 1.0)] });
        };
        let ends = self.effects.ends(effect);
        let mut outcomes = Outcomes { win: 0.0, nodes: Vec::with_capacity(ends.len()) };
        effort.spend(2 * ends.len() as u64)?;
        let ready = node.ready & !(1 << attacker);
        let most_damage = self.most_damage(ready);
        let rest = self.without_the_safe(RelaxedNode { ready, ..*node }, &most_damage);
        for end in ends.iter() {
            if defender == 0 && end.defender == FALLEN {
                outcomes.win += end.chance;
                continue;
            }
            let layout = if end.attacker_dies { node.layout } else { layout };
            let mut next = RelaxedNode { layout, ..rest };
            let is_safe = end.defender > SAFE && most_damage[defender] < self.effects.health(end.defender).least_damage;
            next.health[defender] = if is_safe { SAFE } else { end.defender };
            match outcomes.nodes.iter_mut().find(|(known, _)| *known == next) {
                Some((_, chance)) => *chance += end.chance,
                None if next.health[0] == SAFE => {}
                None => outcomes.nodes.push((next, end.chance)),
            }
        }
        Ok(outcomes)
    }
}

impl Roster {
    /// Whether an actor has no moves, and nobody but the target to die against.
    fn is_pinned(&self, id: PieceId) -> bool {
        let board = &self.start.board;
        let mut neighbours =
            board.tables.grid.around(self.cell_of(id)).into_iter().filter_map(|cell| board.occupant(cell));
        self.pieces.piece(id).moves == 0
            && !self.is_divided
            && !self.any(|facts| facts.plagues)
            && neighbours.all(|other| other == self.target || !self.are_hostile(id, other))
    }
}
