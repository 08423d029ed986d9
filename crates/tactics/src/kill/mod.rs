//! The best sequence of attacks on a unit, and the questions that are built on it.
//!
//! | Modules | Job |
//! |---|---|
//! | `siege`, `exits` | who can get to which hex around the target, and who can make room |
//! | `assault`, `options`, `roles`, `problem` | their attacks as numbers, and what each depends on |
//! | `layout`, `marshal` | where the units stand during a sequence, and the steps that are open |
//! | `target`, `archive`, `kernel`, `spread`, `chain` | the target's distribution from fight to fight |
//! | `bound`, `score`, `beam`, `search`, `progress`, `batch` | the search and its proof |
//! | `replay` | plays a sequence on the board, which gives the answer |

pub(crate) mod answer;
mod archive;
mod assault;
mod batch;
mod beam;
mod bound;
mod chain;
mod exits;
mod kernel;
mod layout;
mod marshal;
mod options;
mod problem;
mod progress;
mod replay;
mod roles;
mod score;
mod search;
mod siege;
mod spread;
mod target;

use std::cmp::Reverse;

use answer::{Attack, Attacker, Attackers, Danger, Kill, Proof};
use archive::Archive;
use batch::search_all;
use replay::replay;
use siege::{Siege, slots_in};

use crate::grid::Cell;
use crate::paths::{Step, Walk};
use crate::scene::{PieceId, Scene};
use crate::turn::{Timeline, Turn};
use crate::warning::distinct;
use crate::{Distribution, Error, Hex, Limits, Status, View};

/// One from each hex around the target.
const MAX_ATTACKS: usize = 6;

impl View {
    /// The fixed sequence of attacks with the highest chance to kill a unit; among equals, the one with the most
    /// damage, then the least risk.
    ///
    /// If the side to move is an enemy of the target, the attacks are those that it has left this turn. Otherwise they
    /// are those of the coming turns of the target's enemies.
    ///
    /// # Errors
    /// If the view shows no unit there that can be attacked.
    pub fn kill(&self, target: Hex, limits: &Limits) -> Result<Kill, Error> {
        let id = self.scene.find_active(target)?;
        Ok(self.kill_each(&[id], limits).remove(0))
    }

    /// The odds of a given sequence of attacks, at the same time as for [`kill`](Self::kill).
    ///
    /// # Errors
    /// The reason why the sequence cannot be played.
    pub fn evaluate(&self, target: Hex, attacks: &[Attack]) -> Result<Kill, Error> {
        let siege = self.siege_of(self.scene.find_active(target)?);
        replay(&siege, &Archive::default(), &self.noted, attacks)
    }

    /// [`kill`](Self::kill) for each enemy of the asking side that can be attacked, likeliest first.
    #[must_use]
    pub fn targets(&self, limits: &Limits) -> Vec<Kill> {
        let enemies = self.active(|id| self.are_enemies(self.side, self.scene.piece(id).side));
        let mut kills = self.kill_each(&enemies, limits);
        kills.retain(|kill| !kill.attacks.is_empty() || kill.proof != Proof::Optimal);
        kills.sort_by_key(|kill| Reverse(harm(kill.chance, kill)));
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
        let id = self.scene.find_active(unit)?;
        let (mut scene, side) = (self.scene.clone(), self.scene.piece(id).side);
        let now = Turn::present(&scene).skip_to(side, &mut scene);
        let timeline = Timeline::against(&scene, side, now);
        let (stops, mut warnings) = Walk::new(&scene, id, self.moves_to_plan_with(id), now.turns).run(|steps| {
            let free = steps.iter().filter(|step| scene.occupant(step.cell).is_none_or(|occupant| occupant == id));
            (free.copied().collect::<Vec<_>>(), self.route_warnings(id, &steps))
        });
        let siege = |stop: &Step| {
            let mut scene = scene.clone();
            scene.play(id, stop.cell, stop.moves_left);
            Siege::new(scene, stop.cell, timeline.clone())
        };
        let mut hexes = search_all(&stops, siege, |stop| unsearched(&scene, id, stop.cell, false), &self.noted, limits);
        // A hex that is not proved may be as bad as its bound.
        hexes.sort_by_key(|hex| (harm(hex.bound, hex), hex.target));
        warnings.extend(hexes.iter().flat_map(|hex| hex.warnings.iter().cloned()));
        Ok(Danger { unit, hexes, warnings: distinct(warnings) })
    }

    /// [`kill`](Self::kill) for each unit of the asking side where it stands: leaders first, then the worst off.
    #[must_use]
    pub fn standing_danger(&self, limits: &Limits) -> Vec<Kill> {
        let own = self.active(|id| self.scene.piece(id).side == self.side);
        let mut kills = self.kill_each(&own, limits);
        let leads = |kill: &Kill| self.unit_at(kill.target).is_some_and(|unit| unit.leader);
        kills.sort_by_cached_key(|kill| Reverse((leads(kill), harm(kill.chance, kill))));
        kills
    }

    /// Who can attack a hex, at the same time as for [`kill`](Self::kill): the enemies of the unit there, or those of
    /// the asking side if there is none.
    ///
    /// # Errors
    /// If the hex is off the board.
    pub fn attackers(&self, hex: Hex) -> Result<Attackers, Error> {
        let (scene, cell) = (&self.scene, self.scene.cell(hex)?);
        let victim = scene.occupant(cell).map_or(self.side, |id| scene.piece(id).side);
        let siege = Siege::new(scene.clone(), cell, Timeline::against(scene, victim, Turn::present(scene)));
        let attacker = |mover: &siege::Mover| Attacker {
            unit: scene.hex_of(mover.id),
            from: slots_in(mover.slots).map(|slot| scene.world.grid.hex(siege.ring[slot])).collect(),
        };
        let mut units: Vec<Attacker> = siege.movers.iter().filter(|mover| mover.can_attack).map(attacker).collect();
        units.sort_by_key(|attacker| attacker.unit);
        Ok(Attackers { units, warnings: siege.warnings(&self.noted) })
    }

    fn active(&self, wanted: impl Fn(PieceId) -> bool) -> Vec<PieceId> {
        self.scene.on_board().filter(|&id| wanted(id) && !self.scene.piece(id).is(Status::Petrified)).collect()
    }

    fn kill_each(&self, targets: &[PieceId], limits: &Limits) -> Vec<Kill> {
        let unsearched = |&id: &PieceId| {
            let piece = self.scene.piece(id);
            unsearched(&self.scene, id, piece.cell, self.are_enemies(piece.side, self.to_move()))
        };
        search_all(targets, |&id| self.siege_of(id), unsearched, &self.noted, limits)
    }

    fn siege_of(&self, target: PieceId) -> Siege {
        let (scene, piece) = (&self.scene, self.scene.piece(target));
        Siege::new(scene.clone(), piece.cell, Timeline::against(scene, piece.side, Turn::present(scene)))
    }
}

/// The answer that claims nothing.
fn unsearched(scene: &Scene, target: PieceId, cell: Cell, this_turn: bool) -> Kill {
    Kill {
        target: scene.world.grid.hex(cell),
        this_turn,
        chance: 0.0,
        expected_damage: 0.0,
        attacks: Vec::new(),
        hp: Distribution(vec![(scene.piece(target).hp, 1.0)]),
        proof: Proof::Feasible,
        bound: 1.0,
        warnings: Vec::new(),
    }
}

/// By chance and then by damage, without regard to rounding.
fn harm(chance: f64, kill: &Kill) -> [i64; 2] {
    [chance * 1e12, kill.expected_damage * 1e9].map(|figure| figure.round() as i64)
}
