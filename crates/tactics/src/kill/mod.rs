//! The best sequence of attacks on a unit, and the questions that are built on it.
//!
//! The search is branch and bound over fixed sequences, run as a beam search that widens until nothing that it dropped
//! could win. `docs/algorithms.md` has the whole argument.
//!
//! | Modules | Job |
//! |---|---|
//! | `approaches`, `exits` | who can get to which hex around the target, and who can make room |
//! | `profile`, `options`, `decisions`, `symmetry`, `problem` | their attacks as numbers, and what each depends on |
//! | `layout`, `movegen` | where the units stand during a sequence, and move generation |
//! | `target`, `fight_cache`, `transition`, `distribution`, `markov` | the target's distribution from fight to fight |
//! | `bound`, `score`, `beam`, `search`, `progress`, `batch` | the search and its proof |
//! | `settings` | a switch for each pruning rule, for tests |
//! | `replay` | plays a sequence on the board, which gives the answer |
//! | `ailments` | the chance of poison and slow |
//! | `best` | the search for best play, which starts from that answer |
//!
//! # Glossary
//!
//! A *strike* is one swing, which hits or misses. A *fight* is all the strikes between two units. An *attack* is a
//! unit's decision to start a fight, from a hex and with a weapon.
//!
//! | Word | Meaning |
//! |---|---|
//! | slot | one of the six hexes around the target |
//! | mover | a unit that can stand on a slot in its turn; its *home* is the slot that it starts on, if any |
//! | leaver, exit | a mover that can leave its home to make room, and a hex away from the target that it can go to |
//! | layout | who holds which slot and exit, part of the way through a sequence |
//! | form | the target as it is, or after some level-ups |
//! | class | all that fights change about the target but its hit points: form, experience, statuses |
//! | lost | of an attacker: dead or petrified, so that it helps no later one |
//! | layer | the chances of the target's hit points for one class and one set of lost attackers |
//! | value, cost | the chance to kill and the damage; the attackers' deaths and wounds, which only break ties |
//!
//! Several types describe a fight. They differ in what they fix:
//!
//! | Type | Fixes | Leaves open |
//! |---|---|---|
//! | `WeaponPair` | the numbers of both weapons | the fighters' state |
//! | `PairsByHp` | which two weapons fight | hit points, at which rules may switch |
//! | `WeaponTable` | the attacker's weapon, hex and helpers | the defender's choice of weapon too |
//! | `AttackProfile` | a table for each form of the target, and the attacker's state | the target's class and hit points |
//! | effect | a profile without what only the attacker feels | the same |
//! | `FightKey` | one table and both fighters' state; the key of cached results | the target's hit points |
//! | `TransitionKey` | a fight key, with the healing before and the feeding after; the key of a `Transition` | the same |
//! | `ChainStep` | the effect for each set of lost attackers | the distribution that it is applied to |
//! | `Edge` | the profile for each set of lost attackers, and the distribution | the layout |

mod ailments;
pub(crate) mod answer;
mod approaches;
mod batch;
mod beam;
pub(crate) mod best;
mod bound;
mod decisions;
mod distribution;
mod exits;
mod fight_cache;
mod layout;
mod markov;
mod movegen;
mod options;
mod problem;
mod profile;
mod progress;
mod replay;
mod score;
mod search;
pub(crate) mod settings;
mod symmetry;
mod target;
mod transition;
mod warnings;

use std::cmp::Reverse;

use answer::{Attack, Attacker, Attackers, Danger, Kill, Proof};
use approaches::{Approaches, slots_in};
use batch::{Searched, search_all};
use fight_cache::FightCache;
use replay::replay;
use settings::SearchSettings;

use crate::grid::Cell;
use crate::paths::{Step, Walk};
use crate::state::{BoardState, PieceId};
use crate::turn::{Turn, TurnOrder};
use crate::warning::distinct;
use crate::{Distribution, Error, Hex, Limits, Play, Status, View};

/// One from each hex around the target.
const MAX_ATTACKS: usize = 6;

/// A target on a board, and the turns in which it is attacked.
struct Case {
    state: BoardState,
    centre: Cell,
    turn_order: TurnOrder,
}

impl Case {
    fn approaches(self, settings: SearchSettings) -> Approaches {
        Approaches::new(self.state, self.centre, self.turn_order, settings)
    }
}

impl View {
    /// The same view, whose [`kill`](Self::kill), [`targets`](Self::targets), [`danger`](Self::danger) and
    /// [`standing_danger`](Self::standing_danger) take the attackers to play so. A new view has [`Play::Fixed`].
    #[must_use]
    pub fn with_play(mut self, play: Play) -> Self {
        self.play = play;
        self
    }

    /// How it takes attackers to play.
    #[must_use]
    pub fn play(&self) -> Play {
        self.play
    }

    /// The fixed sequence of attacks with the highest chance to kill a unit; among equals, the one with the most
    /// damage, then the least risk.
    ///
    /// If the side to move is an enemy of the target, the attacks are those that it has left this turn. Otherwise they
    /// are those of the coming turns of the target's enemies.
    ///
    /// # Errors
    /// If the view shows no unit there that can be attacked.
    pub fn kill(&self, target: Hex, limits: &Limits) -> Result<Kill, Error> {
        let id = self.state.find_active(target)?;
        Ok(self.kills(&[id], limits).remove(0))
    }

    /// [`kill`](Self::kill) for each of several units, within one limit.
    ///
    /// # Errors
    /// If the view shows no unit on one of the hexes that can be attacked.
    pub fn kill_each(&self, targets: &[Hex], limits: &Limits) -> Result<Vec<Kill>, Error> {
        let ids: Vec<PieceId> = targets.iter().map(|&at| self.state.find_active(at)).collect::<Result<_, _>>()?;
        Ok(self.kills(&ids, limits))
    }

    /// For tests, and not stable: [`kill`](Self::kill) with other settings, and a count of the search's work.
    #[doc(hidden)]
    pub fn kill_with(&self, target: Hex, limits: &Limits, settings: SearchSettings) -> Result<(Kill, u64), Error> {
        let Searched { kill, work } = self.search_each(&[self.state.find_active(target)?], limits, settings).remove(0);
        Ok((kill, work))
    }

    /// The odds of a given sequence of attacks, at the same time as for [`kill`](Self::kill).
    ///
    /// # Errors
    /// The reason why the sequence cannot be played.
    pub fn evaluate(&self, target: Hex, attacks: &[Attack]) -> Result<Kill, Error> {
        let approaches = self.case(self.state.find_active(target)?).approaches(SearchSettings::default());
        replay(&approaches, &FightCache::default(), &self.noted, attacks)
    }

    /// [`kill`](Self::kill) for each enemy of the asking side that can be attacked, likeliest first.
    #[must_use]
    pub fn targets(&self, limits: &Limits) -> Vec<Kill> {
        let enemies = self.active(|id| self.are_enemies(self.side, self.state.piece(id).side));
        let mut kills = self.kills(&enemies, limits);
        kills.retain(|kill| !kill.attacks.is_empty() || kill.way.is_some() || kill.proof != Proof::Optimal);
        kills.sort_by_key(|kill| Reverse(severity(kill.chance, kill)));
        kills
    }

    /// For each hex on which a unit can end its move, the best that its enemies can do to it before its next turn.
    ///
    /// A unit of the side to move has the moves that it has left. For any other, the question is put at the start of
    /// its coming turn, as if nobody moved until then.
    ///
    /// # Errors
    /// If the view shows no unit there that can move.
    pub fn danger(&self, unit: Hex, limits: &Limits) -> Result<Danger, Error> {
        let id = self.state.find_active(unit)?;
        let (mut state, side) = (self.state.clone(), self.state.piece(id).side);
        let now = Turn::present(&state).skip_to(side, &mut state);
        let turn_order = TurnOrder::against(&state, side, now);
        let (stops, mut warnings) = Walk::new(&state, id, self.moves_to_plan_with(id), now.turns).run(|steps| {
            let free = steps.iter().filter(|step| state.occupant(step.cell).is_none_or(|occupant| occupant == id));
            (free.copied().collect::<Vec<_>>(), self.route_warnings(id, &steps))
        });
        let settings = SearchSettings::default();
        let case = |stop: &Step| {
            let mut state = state.clone();
            state.play(id, stop.cell, stop.moves_left);
            Case { state, centre: stop.cell, turn_order: turn_order.clone() }
        };
        let unsearched = |stop: &Step| unsearched(&state, id, stop.cell, false);
        let searched = search_all(&stops, case, unsearched, self, limits, settings);
        let mut hexes: Vec<Kill> = searched.into_iter().map(|searched| searched.kill).collect();
        // A hex that is not proved may be as bad as its bound.
        let (board, footing) = (self.board(), &self.state.unit(id).footing);
        hexes.sort_by_cached_key(|hex| {
            let defence = board.terrain_id(hex.target).map(|terrain| footing[usize::from(terrain.0)].defence);
            let is_village = board.terrain(hex.target).is_some_and(|terrain| terrain.village);
            (hex.bound > 0.0, severity(hex.bound, hex), Reverse((defence, is_village)), hex.target)
        });
        warnings.extend(hexes.iter().flat_map(|hex| hex.warnings.iter().cloned()));
        Ok(Danger { unit, hexes, warnings: distinct(warnings) })
    }

    /// [`kill`](Self::kill) for each unit of the asking side where it stands: leaders first, then the worst off.
    #[must_use]
    pub fn standing_danger(&self, limits: &Limits) -> Vec<Kill> {
        let own = self.active(|id| self.state.piece(id).side == self.side);
        let mut kills = self.kills(&own, limits);
        let leads = |kill: &Kill| self.unit_at(kill.target).is_some_and(|unit| unit.leader);
        kills.sort_by_cached_key(|kill| Reverse((leads(kill), severity(kill.chance, kill))));
        kills
    }

    /// Who can attack a hex, at the same time as for [`kill`](Self::kill): the enemies of the unit there, or those of
    /// the asking side if there is none.
    ///
    /// # Errors
    /// If the hex is off the board.
    pub fn attackers(&self, hex: Hex) -> Result<Attackers, Error> {
        let (state, cell) = (&self.state, self.state.cell(hex)?);
        let victim = state.occupant(cell).map_or(self.side, |id| state.piece(id).side);
        let approaches = Approaches::new(
            state.clone(),
            cell,
            TurnOrder::against(state, victim, Turn::present(state)),
            SearchSettings::default(),
        );
        let attacker = |mover: &approaches::Mover| Attacker {
            unit: state.hex_of(mover.id),
            from: slots_in(mover.slots).map(|slot| state.tables.grid.hex(approaches.ring[slot])).collect(),
        };
        let mut units: Vec<Attacker> =
            approaches.movers.iter().filter(|mover| mover.can_attack).map(attacker).collect();
        units.sort_by_key(|attacker| attacker.unit);
        Ok(Attackers { units, warnings: approaches.warnings(&self.noted) })
    }

    fn active(&self, wanted: impl Fn(PieceId) -> bool) -> Vec<PieceId> {
        self.state.on_board().filter(|&id| wanted(id) && !self.state.piece(id).is(Status::Petrified)).collect()
    }

    fn kills(&self, targets: &[PieceId], limits: &Limits) -> Vec<Kill> {
        self.search_each(targets, limits, SearchSettings::default()).into_iter().map(|searched| searched.kill).collect()
    }

    fn search_each(&self, targets: &[PieceId], limits: &Limits, settings: SearchSettings) -> Vec<Searched> {
        let unsearched = |&id: &PieceId| {
            let piece = self.state.piece(id);
            unsearched(&self.state, id, piece.cell, self.are_enemies(piece.side, self.to_move()))
        };
        search_all(targets, |&id| self.case(id), unsearched, self, limits, settings)
    }

    fn case(&self, target: PieceId) -> Case {
        let (state, piece) = (&self.state, self.state.piece(target));
        let turn_order = TurnOrder::against(state, piece.side, Turn::present(state));
        Case { state: state.clone(), centre: piece.cell, turn_order }
    }
}

/// The answer that claims nothing.
fn unsearched(state: &BoardState, target: PieceId, cell: Cell, this_turn: bool) -> Kill {
    Kill {
        target: state.tables.grid.hex(cell),
        this_turn,
        chance: 0.0,
        expected_damage: 0.0,
        attacks: Vec::new(),
        way: None,
        poison: 0.0,
        slow: 0.0,
        hp: Distribution(vec![(state.piece(target).hp, 1.0)]),
        proof: Proof::Feasible,
        bound: 1.0,
        warnings: Vec::new(),
    }
}

/// By chance and then by damage, without regard to rounding.
fn severity(chance: f64, kill: &Kill) -> [i64; 2] {
    [chance * 1e12, kill.expected_damage * 1e9].map(|figure| figure.round() as i64)
}
