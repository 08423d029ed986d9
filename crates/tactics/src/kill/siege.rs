//! Who can get to the hexes around a target, and who can make room.

use super::exits::{Exit, Purpose};
use crate::facts::{Facts, Has};
use crate::grid::Cell;
use crate::paths::{Step, Steps, Walk};
use crate::scene::{PieceId, Scene};
use crate::turn::Timeline;
use crate::warning::{Doubts, EVERY_TOPIC};
use crate::{Note, Source, Status, Topic, Warning};

/// An index into [`Siege::movers`].
pub(super) type MoverId = u16;

const SOMEBODY: MoverId = 0xff00;

/// Stands for some mover of the turn with this index. It is the id of none.
pub(super) fn somebody(turn: usize) -> MoverId {
    SOMEBODY + turn as MoverId
}

/// The indices of the set bits of a mask of slots. A slot is one of the six cells around the target.
pub(super) fn slots_in(mut mask: u8) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let slot = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        slot
    })
}

/// A unit that can stand next to the target in its turn.
#[derive(Debug)]
pub(super) struct Mover {
    pub id: PieceId,
    /// The index of its turn in the timeline.
    pub turn: usize,
    /// The cell that it stands on at first, and the slot that this is.
    pub origin: Cell,
    pub home: Option<usize>,
    /// The slots that it can get to, at least after some moves of the others.
    pub slots: u8,
    /// Where it can go from its home, likewise; the nearest first.
    pub exits: Vec<Exit>,
    pub can_attack: bool,
    pub teleports: bool,
    /// Whether its way of moving can depend on who stands beside its way.
    pub swayed: bool,
    /// The movers whose moves can open or close its way. If there are any, `slots` and `exits` must be checked anew.
    pub obstacles: Vec<MoverId>,
    /// If it has obstacles: every cell that it may need to enter, sorted.
    pub way: Vec<Cell>,
}

#[derive(Debug)]
pub(super) struct Siege {
    /// With each unit that may take part as it will be when its turn begins.
    pub scene: Scene,
    pub timeline: Timeline,
    pub centre: Cell,
    pub ring: [Cell; 6],
    /// In the order of their turns.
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
        let mut siege = Self { scene, timeline, centre, ring, movers: Vec::new(), near };
        for index in 0..siege.near.len() {
            let mover = siege.survey(siege.near[index].0, siege.near[index].1);
            siege.movers.extend(mover);
        }
        siege.find_obstacles();
        siege.sort_out_exits();
        siege.close_held_slots();
        siege
    }

    pub fn is_near(&self, id: PieceId) -> bool {
        self.near.iter().any(|near| near.0 == id)
    }

    pub fn slot_of(&self, cell: Cell) -> Option<usize> {
        self.ring.iter().position(|&slot| slot == cell)
    }

    /// The index of the turn of a mover, or of [`somebody`].
    pub fn turn_of(&self, mover: MoverId) -> usize {
        mover.checked_sub(SOMEBODY).map_or_else(|| self.movers[usize::from(mover)].turn, usize::from)
    }

    fn walk(&self, id: PieceId, turn: usize) -> Walk<'_> {
        Walk::new(&self.scene, id, self.scene.piece(id).moves, self.timeline.turns[turn].turns)
    }

    pub fn is_hostile(&self, a: PieceId, b: PieceId) -> bool {
        self.scene.world.are_enemies(self.scene.piece(a).side, self.scene.piece(b).side)
    }

    /// Whether a cell is a village that a unit could teleport by.
    fn is_portal(&self, id: PieceId, cell: Cell) -> bool {
        self.scene.villages.owner(cell) == Some(self.scene.piece(id).side)
    }

    /// Finds where a unit can go if those who move before it get out of its way and help it along.
    fn survey(&mut self, id: PieceId, turn: usize) -> Option<Mover> {
        let (scene, origin) = (&self.scene, self.scene.piece(id).cell);
        let (world, facts, home) = (&scene.world, scene.facts(id), self.slot_of(origin));
        let can_attack = scene.piece(id).attacks_left > 0 && scene.unit(id).weapons.iter().any(|it| it.attacks);
        if !can_attack && home.is_none() {
            return None;
        }
        let earlier = || self.near.iter().filter(|other| other.1 <= turn && other.0 != id).map(|other| other.0);
        let is_helped =
            (world.shared_skirmish || world.shared_teleport) && earlier().any(|it| scene.facts(it).shares_way());
        let swayed = is_helped || facts.way_gazes || world.shared_way_gazes;
        let teleports = facts.teleport != Has::Never || world.shared_teleport;
        let mut lifted: Vec<PieceId> =
            self.movers.iter().map(|it| it.id).filter(|&it| self.is_hostile(id, it)).collect();
        let is_opposed = !lifted.is_empty();
        if teleports {
            let on_portals = earlier().filter(|&other| self.is_portal(id, scene.piece(other).cell));
            lifted.extend(on_portals.filter(|&other| !self.is_hostile(id, other)));
        }
        let (exits, obstacles, way) = Default::default();
        let mut mover =
            Mover { id, turn, origin, home, slots: 0, exits, can_attack, teleports, swayed, obstacles, way };
        lifted.iter().for_each(|&other| self.scene.lift(other));
        let walk = if swayed { self.walk(id, turn).at_its_best() } else { self.walk(id, turn) };
        let is_doubtful = is_opposed || swayed || teleports;
        walk.run(|steps| self.note_places(&mut mover, steps, is_doubtful));
        lifted.iter().for_each(|&other| self.scene.put(other, self.scene.piece(other).cell));
        let is_sure = |steps: Steps| {
            slots_in(mover.slots).all(|slot| steps.has(self.ring[slot]))
                && mover.exits.iter().all(|it| steps.has(it.cell))
        };
        if mover.slots != 0 && is_doubtful && (is_opposed || !self.walk(id, turn).at_its_worst().run(is_sure)) {
            // It counts as its own obstacle, so that a way that was found too kindly is checked even if it has no other.
            mover.obstacles.push(self.movers.len() as MoverId);
        }
        (mover.slots != 0).then_some(mover)
    }

    fn note_places(&self, mover: &mut Mover, steps: Steps, with_way: bool) {
        mover.slots = (0..6).filter(|&slot| steps.has(self.ring[slot])).fold(0, |mask, slot| mask | 1 << slot);
        if with_way {
            let goes_anywhere = mover.home.is_some() || mover.teleports;
            let leads_on = |step: &&Step| {
                goes_anywhere || self.scene.world.grid.distance(step.cell, self.centre) <= step.moves_left as u32 + 1
            };
            mover.way.extend(steps[1..].iter().filter(leads_on).map(|step| step.cell));
            mover.way.sort_unstable();
        }
        if mover.home.is_some() {
            let away = steps.iter().filter(|step| step.cell != self.centre && !self.ring.contains(&step.cell));
            let mut away: Vec<(i32, Cell)> = away.map(|step| (-step.moves_left, step.cell)).collect();
            away.sort_unstable();
            mover.exits.extend(away.into_iter().map(|(_, cell)| Exit {
                cell,
                purpose: Purpose::Haven,
                is_shared: false,
            }));
        }
    }

    fn find_obstacles(&mut self) {
        for index in 0..self.movers.len() {
            let mover = &self.movers[index];
            if mover.obstacles.is_empty() {
                continue;
            }
            let is_portal = |cell: Cell| mover.teleports && self.is_portal(mover.id, cell);
            let gazes = self.scene.facts(mover.id).way_gazes || self.scene.world.shared_way_gazes;
            let obstructs = |other: &Mover| {
                gazes
                    || self.scene.facts(other.id).shares_way()
                    || self.is_hostile(mover.id, other.id)
                    || is_portal(other.origin)
                    || slots_in(other.slots).any(|slot| is_portal(self.ring[slot]))
                    || other.exits.iter().any(|exit| is_portal(exit.cell))
            };
            let earlier = (0..).zip(&self.movers).filter(|(_, other)| other.turn <= mover.turn && other.id != mover.id);
            let obstacles: Vec<MoverId> = earlier.filter(|(_, other)| obstructs(other)).map(|(id, _)| id).collect();
            if !obstacles.is_empty() {
                self.movers[index].obstacles = obstacles;
            }
        }
    }

    /// Takes away the slots whose holders cannot leave them in time. That may leave a mover with none.
    fn close_held_slots(&mut self) {
        let mut opens_in = self.ring.map(|cell| self.scene.occupant(cell).is_none().then_some(0));
        for _ in 0..6 {
            for (mover, home) in self.movers.iter().filter_map(|mover| Some((mover, mover.home?))) {
                let elsewhere = |slot: usize| opens_in[slot].is_some_and(|turn| turn <= mover.turn);
                if !mover.exits.is_empty() || slots_in(mover.slots).any(elsewhere) {
                    opens_in[home] = Some(mover.turn);
                }
            }
        }
        for mover in &mut self.movers {
            let open =
                |&slot: &usize| mover.home == Some(slot) || opens_in[slot].is_some_and(|turn| turn <= mover.turn);
            mover.slots = slots_in(mover.slots).filter(open).fold(0, |mask, slot| mask | 1 << slot);
            mover.can_attack &= mover.slots != 0;
        }
    }

    /// The notes of those who take part or stand near, and of any attacker whose way of moving is unknown.
    pub fn warnings(&self, noted: &[PieceId]) -> Vec<Warning> {
        let (scene, grid) = (&self.scene, &self.scene.world.grid);
        let mut doubts = Doubts::new(scene, EVERY_TOPIC);
        let apart = |a: PieceId, cell: Cell| grid.distance(scene.piece(a).cell, cell);
        for &id in noted {
            if scene.piece(id).cell == self.centre || self.movers.iter().any(|mover| mover.id == id && mover.slots != 0)
            {
                doubts.armed_unit(id, EVERY_TOPIC, |_| true);
            } else if apart(id, self.centre) <= 2
                || self.movers.iter().any(|mover| apart(id, scene.piece(mover.id).cell) == 1)
            {
                doubts.unit(id, &[Topic::Movement, Topic::Sight, Topic::Combat, Topic::Healing, Topic::LaterTurns]);
            } else if self.timeline.turn_of(scene.piece(id).side).is_some() {
                doubts.unit(id, &[Topic::Movement, Topic::LaterTurns]);
            }
        }
        let level = scene.occupant(self.centre).map_or(0, |target| scene.unit(target).level);
        for Mover { id, .. } in self.movers.iter().filter(|mover| mover.can_attack && self.movers.len() > 1) {
            let (unit, facts) = (scene.unit(*id), scene.facts(*id));
            let matters = |next: &Facts| next.is_influential() || facts.is_influential();
            if unit.experience + level >= unit.max_experience && facts.advancements.iter().any(matters) {
                let note = Note::new(Topic::Sequence, "advancement", "");
                doubts.add(|| Source::Unit(scene.hex_of(*id)), [&note], EVERY_TOPIC);
            }
        }
        doubts.terrain(self.ring.into_iter().chain([self.centre]), EVERY_TOPIC);
        doubts.terrain(self.movers.iter().map(|mover| scene.piece(mover.id).cell), &[Topic::Healing]);
        doubts.terrain(grid.cells(), &[Topic::Movement]);
        let mut warnings = doubts.finish();
        warnings.retain(|warning| warning.note.topic != Topic::LaterTurns || !self.timeline.is_this_turn());
        warnings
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
    let mut near: Vec<_> = scene.on_board().filter_map(candidate).collect();
    near.sort_by_key(|&(_, turn)| turn);
    near
}
