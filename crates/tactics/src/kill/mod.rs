//! The best sequence of attacks on a unit, and the questions that are built on it.
//!
//! A [`Siege`] finds who can get where. `options` and `table` turn their fights into numbers, `search` finds the best
//! sequence with the help of `bound`, and `replay` plays it on the board to give the answer.

pub(crate) mod answer;
mod beam;
mod bound;
mod layout;
mod mixer;
mod options;
mod problem;
mod replay;
mod search;
mod siege;
mod table;
mod target;

use std::cmp::Ordering;

use answer::{Attack, Attacker, Attackers, Danger, Kill, Proof};
use rayon::prelude::*;
use replay::replay;
use search::Progress;
use siege::{Siege, slots_in};

use crate::limits::Clock;
use crate::paths::Walk;
use crate::scene::PieceId;
use crate::turn::{Timeline, Turn};
use crate::warning::distinct;
use crate::{Error, Hex, Limits, Status, View};

/// How many rounds each search of a batch gets before any gets more.
const FIRST_ROUNDS: usize = 2;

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
        Ok(self.search_all(&[id], |&id| self.siege_of(id), limits).remove(0))
    }

    /// The odds of a given sequence of attacks, at the same time as for [`kill`](Self::kill).
    ///
    /// # Errors
    /// The reason why the sequence cannot be played.
    pub fn evaluate(&self, target: Hex, attacks: &[Attack]) -> Result<Kill, Error> {
        let siege = self.siege_of(self.scene.find_active(target)?);
        Ok(Kill { warnings: siege.warnings(&self.noted), ..replay(&siege, attacks)? })
    }

    /// [`kill`](Self::kill) for each enemy of the asking side that can be attacked, likeliest first.
    #[must_use]
    pub fn targets(&self, limits: &Limits) -> Vec<Kill> {
        let enemies = self.active(|id| self.are_enemies(self.side, self.scene.piece(id).side));
        let mut kills = self.search_all(&enemies, |&id| self.siege_of(id), limits);
        kills.retain(|kill| !kill.attacks.is_empty() || kill.proof != Proof::Optimal);
        kills.sort_by(|a, b| by_harm(b, a));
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
            (free.copied().collect::<Vec<_>>(), self.route_warnings(id, steps))
        });
        let siege = |stop: &crate::paths::Step| {
            let mut scene = scene.clone();
            scene.play(id, stop.cell, stop.moves_left);
            Siege::new(scene, stop.cell, timeline.clone())
        };
        let mut hexes = self.search_all(&stops, siege, limits);
        hexes.sort_by(|a, b| by_harm(a, b).then(a.target.cmp(&b.target)));
        warnings.extend(hexes.iter().flat_map(|hex| hex.warnings.iter().cloned()));
        Ok(Danger { unit, hexes, warnings: distinct(warnings) })
    }

    /// [`kill`](Self::kill) for each unit of the asking side where it stands: leaders first, then the worst off.
    #[must_use]
    pub fn standing_danger(&self, limits: &Limits) -> Vec<Kill> {
        let own = self.active(|id| self.scene.piece(id).side == self.side);
        let mut kills = self.search_all(&own, |&id| self.siege_of(id), limits);
        let leads = |kill: &Kill| self.unit_at(kill.target).is_some_and(|unit| unit.leader);
        kills.sort_by(|a, b| leads(b).cmp(&leads(a)).then(by_harm(b, a)));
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

    fn siege_of(&self, target: PieceId) -> Siege {
        let (scene, piece) = (&self.scene, self.scene.piece(target));
        Siege::new(scene.clone(), piece.cell, Timeline::against(scene, piece.side, Turn::present(scene)))
    }

    /// Searches each case's siege. The searches advance in step, so that a hard one cannot use up the others' time,
    /// and each is on its own, so that threads change no result.
    fn search_all<T: Sync>(&self, cases: &[T], siege: impl Fn(&T) -> Siege + Sync, limits: &Limits) -> Vec<Kill> {
        let clock = Clock::start(limits);
        let mut searches: Vec<(Progress, Option<Kill>)> = vec![Default::default(); cases.len()];
        let first = if cases.len() == 1 { usize::MAX } else { FIRST_ROUNDS };
        for rounds in first..=usize::MAX {
            let open: Vec<_> = cases.iter().zip(&mut searches).filter(|(_, search)| !search.0.is_finished()).collect();
            if open.is_empty() || rounds > first && clock.check().is_err() {
                break;
            }
            open.into_par_iter().with_max_len(1).for_each(|(case, (progress, kill))| {
                let siege = siege(case);
                // When it is stopped, the progress so far stands.
                let _ = progress.improve(&siege, rounds, clock);
                *kill = Some(self.report(&siege, progress, kill.take()));
            });
        }
        searches.into_iter().filter_map(|search| search.1).collect()
    }

    fn report(&self, siege: &Siege, progress: &Progress, earlier: Option<Kill>) -> Kill {
        let unchanged = earlier.filter(|kill| kill.attacks.iter().map(|odds| &odds.attack).eq(&progress.attacks));
        let mut kill = unchanged.unwrap_or_else(|| Kill {
            warnings: siege.warnings(&self.noted),
            ..replay(siege, &progress.attacks).expect("the search plays by the rules")
        });
        debug_assert!((kill.chance - progress.chance()).abs() < 1e-9, "the search and the replay agree");
        (kill.proof, kill.bound) = if progress.is_proved() {
            (Proof::Optimal, kill.chance)
        } else {
            (Proof::Feasible, progress.bound.clamp(kill.chance, 1.0))
        };
        kill
    }
}

/// By chance and then by damage, without regard to rounding.
fn by_harm(a: &Kill, b: &Kill) -> Ordering {
    let harm = |kill: &Kill| [kill.chance * 1e12, kill.expected_damage * 1e9].map(|figure| figure.round() as i64);
    harm(a).cmp(&harm(b))
}
