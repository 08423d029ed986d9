//! Who can get to the hexes around a target, and who can make room.

use crate::facts::Has;
use crate::grid::Cell;
use crate::paths::Walk;
use crate::scene::{PieceId, Scene};
use crate::turn::Timeline;
use crate::warning::{Doubts, EVERY_TOPIC};
use crate::{Status, Topic, Warning};

/// An index into [`Siege::movers`].
pub(super) type MoverId = u16;

/// The indices of the set bits of a mask of slots. A slot is one of the six cells around the target.
pub(super) fn slots_in(mask: u8) -> impl Iterator<Item = usize> + Clone {
    (0..6).filter(move |slot| mask >> slot & 1 == 1)
}

/// A unit that can stand next to the target in its turn.
#[derive(Debug)]
pub(super) struct Mover {
    pub id: PieceId,
    /// The index of its turn in the timeline.
    pub turn: usize,
    /// The slot that it stands on at first.
    pub home: Option<usize>,
    /// The slots that it can get to, at least after some moves of the others.
    pub slots: u8,
    /// Cells away from the target that it can leave its slot for.
    pub exits: Vec<Cell>,
    pub can_attack: bool,
    /// Whether the others' moves can open or close its way, so that `slots` and `exits` must be checked anew.
    pub fragile: bool,
    /// Whether it matters to a fragile mover which slot this one takes.
    pub obstructs: bool,
}

#[derive(Debug)]
pub(super) struct Siege {
    /// With each unit that may take part as it will be when its turn begins.
    pub scene: Scene,
    pub timeline: Timeline,
    pub centre: Cell,
    pub ring: [Cell; 6],
    pub movers: Vec<Mover>,
    /// The units that are not too far to take part, each with the index of its turn.
    near: Vec<(PieceId, usize)>,
}

impl Siege {
    pub fn new(mut scene: Scene, centre: Cell, timeline: Timeline) -> Self {
        let near = candidates(&scene, centre, &timeline);
        near.iter().for_each(|&(id, turn)| timeline.age(&mut scene, id, turn));
        if let (Some(target), Some(&first)) = (scene.occupant(centre), timeline.attacks.first()) {
            timeline.age(&mut scene, target, first);
        }
        let ring = scene.world.grid.around(centre);
        let mut siege = Self { scene, timeline, centre, ring, movers: Vec::new(), near: Vec::new() };
        let mut obstructing = Vec::new();
        for &(id, turn) in &near {
            let mover = siege.survey(id, turn, &near, &mut obstructing);
            siege.movers.extend(mover);
        }
        siege.movers.iter_mut().for_each(|mover| mover.obstructs = obstructing.contains(&mover.id));
        siege.near = near;
        siege.keep_useful_exits();
        siege.close_held_slots();
        siege
    }

    pub fn is_near(&self, id: PieceId) -> bool {
        self.near.iter().any(|near| near.0 == id)
    }

    fn walk(&self, id: PieceId, turn: usize) -> Walk<'_> {
        Walk::new(&self.scene, id, self.scene.piece(id).moves, self.timeline.turns[turn].turns)
    }

    pub fn slot_of(&self, cell: Cell) -> Option<usize> {
        self.ring.iter().position(|&slot| slot == cell)
    }

    /// Finds where a unit can go if those who move before it get out of its way.
    fn survey(
        &mut self,
        id: PieceId,
        turn: usize,
        near: &[(PieceId, usize)],
        obstructing: &mut Vec<PieceId>,
    ) -> Option<Mover> {
        let (scene, piece) = (&self.scene, *self.scene.piece(id));
        let home = self.slot_of(piece.cell);
        let can_attack = piece.attacks_left > 0 && scene.unit(id).weapons.iter().any(|weapon| weapon.attacks);
        if !can_attack && home.is_none() {
            return None;
        }
        let earlier = || near.iter().filter(|other| other.1 <= turn && other.0 != id).map(|other| other.0);
        let is_hostile = |other: PieceId| scene.world.are_enemies(scene.piece(other).side, piece.side);
        let teleports = self.walk(id, turn).teleports();
        let is_portal = |cell: Cell| teleports && scene.villages.owner(cell) == Some(piece.side);
        let lifted: Vec<PieceId> =
            earlier().filter(|&other| is_hostile(other) || is_portal(scene.piece(other).cell)).collect();
        let swayed = scene.facts(id).skirmisher == Has::Sometimes
            || earlier().any(|other| scene.facts(other).shares_skirmish || scene.facts(other).shares_teleport);
        let obstacles: Vec<PieceId> = earlier().filter(|&other| swayed || is_hostile(other)).collect();
        lifted.iter().for_each(|&other| self.scene.lift(other));
        let walk = if swayed { self.walk(id, turn).skirmishing() } else { self.walk(id, turn) };
        let (mut slots, mut exits) = (0, Vec::new());
        walk.run(|steps| {
            for step in steps {
                match self.slot_of(step.cell) {
                    Some(slot) => slots |= 1 << slot,
                    None if home.is_some() && step.cell != self.centre => exits.push((-step.moves_left, step.cell)),
                    None => {}
                }
            }
        });
        lifted.iter().for_each(|&other| self.scene.put(other, self.scene.piece(other).cell));
        exits.sort_unstable();
        let exits = exits.into_iter().map(|exit| exit.1).filter(|&cell| self.scene.occupant(cell).is_none()).collect();
        let fragile = swayed || teleports || !lifted.is_empty();
        (slots != 0).then(|| {
            obstructing.extend(obstacles);
            Mover { id, turn, home, slots, exits, can_attack, fragile, obstructs: false }
        })
    }

    /// Where a unit steps aside to matters only near the fight, and only if it has an aura or somebody counts
    /// neighbours. Of the other exits one is enough, provided that nobody else needs it.
    fn keep_useful_exits(&mut self) {
        let (scene, centre) = (&self.scene, self.centre);
        let watched = self.movers.iter().any(|mover| !mover.exits.is_empty())
            && scene.on_board().any(|id| scene.facts(id).counts_neighbours);
        let matters = |mover: &Mover, cell: Cell| {
            (watched || scene.facts(mover.id).is_influential())
                && scene.world.grid.distance(cell, centre) <= 2 + u32::from(watched)
        };
        let mut leavers: Vec<&mut Mover> = self.movers.iter_mut().filter(|mover| !mover.exits.is_empty()).collect();
        leavers.sort_by_key(|mover| mover.exits.len());
        let near = |mover: &Mover| mover.exits.iter().copied().filter(|&cell| matters(mover, cell)).collect::<Vec<_>>();
        let mut taken: Vec<Cell> = leavers.iter().flat_map(|mover| near(mover)).collect();
        let private: Option<Vec<Option<Cell>>> = (leavers.iter())
            .map(|mover| {
                let mut far = mover.exits.iter().copied().filter(|&cell| !matters(mover, cell)).peekable();
                let exit = if far.peek().is_some() { Some(far.find(|cell| !taken.contains(cell))?) } else { None };
                taken.extend(exit);
                (!mover.fragile).then_some(exit)
            })
            .collect();
        for (index, mover) in leavers.into_iter().enumerate() {
            let far = mover.exits.iter().copied().filter(|&cell| !matters(mover, cell));
            // Five others can take no more than five of six.
            let far: Vec<Cell> =
                private.as_ref().map_or_else(|| far.take(6).collect(), |own| Vec::from_iter(own[index]));
            mover.exits = [far, near(mover)].concat();
        }
    }

    /// Takes away the slots whose holders cannot leave them in time, and the movers that this leaves with none.
    fn close_held_slots(&mut self) {
        let mut opens_in = self.ring.map(|cell| self.scene.occupant(cell).is_none().then_some(0));
        for _ in 0..6 {
            for mover in &self.movers {
                let elsewhere = |slot: usize| opens_in[slot].is_some_and(|turn| turn <= mover.turn);
                if let Some(home) =
                    mover.home.filter(|_| !mover.exits.is_empty() || slots_in(mover.slots).any(elsewhere))
                {
                    opens_in[home] = Some(mover.turn);
                }
            }
        }
        for mover in &mut self.movers {
            let open =
                |&slot: &usize| mover.home == Some(slot) || opens_in[slot].is_some_and(|turn| turn <= mover.turn);
            mover.slots = slots_in(mover.slots).filter(open).fold(0, |mask, slot| mask | 1 << slot);
        }
        self.movers.retain(|mover| mover.slots != 0);
    }

    /// The notes of those who take part or stand near, and of any attacker whose way of moving is unknown.
    pub fn warnings(&self, noted: &[PieceId]) -> Vec<Warning> {
        let (scene, grid) = (&self.scene, &self.scene.world.grid);
        let mut doubts = Doubts::new(scene, EVERY_TOPIC);
        let apart = |a: PieceId, cell: Cell| grid.distance(scene.piece(a).cell, cell);
        for &id in noted {
            if scene.piece(id).cell == self.centre || self.movers.iter().any(|mover| mover.id == id) {
                doubts.armed_unit(id, EVERY_TOPIC, |_| true);
            } else if apart(id, self.centre) <= 2
                || self.movers.iter().any(|mover| apart(id, scene.piece(mover.id).cell) == 1)
            {
                doubts.unit(id, &[Topic::Movement, Topic::Sight, Topic::Combat, Topic::Healing]);
            } else if self.timeline.turn_of(scene.piece(id).side).is_some() {
                doubts.unit(id, &[Topic::Movement]);
            }
        }
        doubts.terrain(self.ring.into_iter().chain([self.centre]), EVERY_TOPIC);
        doubts.terrain(self.movers.iter().map(|mover| scene.piece(mover.id).cell), &[Topic::Healing]);
        doubts.terrain(grid.cells(), &[Topic::Movement]);
        doubts.finish()
    }
}

/// The units that attack in some turn and are not too far to get next to the centre, each with the index of its turn.
fn candidates(scene: &Scene, centre: Cell, timeline: &Timeline) -> Vec<(PieceId, usize)> {
    let centre_hex = scene.world.grid.hex(centre);
    let candidate = |id: PieceId| {
        let piece = scene.piece(id);
        let turn = timeline.turn_of(piece.side)?;
        let moves = if turn == 0 { piece.moves } else { scene.unit(id).max_moves };
        let jumps = scene.facts(id).teleport != Has::Never || scene.world.shared_teleport;
        let near = jumps || scene.hex_of(id).distance(centre_hex) <= moves as u32 + 1;
        (near && !piece.is(Status::Petrified)).then_some((id, turn))
    };
    scene.on_board().filter_map(candidate).collect()
}
