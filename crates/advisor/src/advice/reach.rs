//! Which enemies can get to which cells, as our units are placed in one way after another.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Cell};
use super::field::{Field, Piece};

/// What one of our units does to a cell.
const CONTROLLED: u8 = 1;
const OCCUPIED: u8 = 16;

pub(crate) struct EnemyReach {
    /// For each cell, a bit for each enemy that can get there now.
    pub now: Vec<u64>,
    /// The same if none of our units were in the way.
    pub unopposed: Vec<u64>,
    /// For each cell, the enemies whose way a unit of ours there would bear on.
    hindered: Vec<u64>,
    /// For each cell, the sum of what our units do to it.
    marks: Vec<u8>,
    /// For each enemy, a hash of where those of our units stand that bear on its way, and the hash that `now` is for.
    keys: Vec<u64>,
    shown: Vec<Option<u64>>,
    /// By enemy and hash, a part of `cells`.
    known: FxHashMap<(usize, u64), Range<usize>>,
    cells: Vec<Cell>,
    /// Room to work in: whether a cell has been found, and the cells by the moves left.
    is_found: Vec<bool>,
    buckets: Vec<Vec<Cell>>,
}

impl EnemyReach {
    /// With none of our units on the board.
    pub fn new(field: &Field, atlas: &Atlas) -> Self {
        let (cells, enemies) = (atlas.ground.len(), field.enemies.len());
        let mut reach = Self {
            now: vec![0; cells],
            unopposed: Vec::new(),
            hindered: vec![0; cells],
            marks: vec![0; cells],
            keys: vec![0; enemies],
            shown: vec![None; enemies],
            known: FxHashMap::default(),
            cells: Vec::new(),
            is_found: vec![false; cells],
            buckets: vec![Vec::new(); usize::from(u8::MAX)],
        };
        for &cell in &field.bystanders {
            reach.marks[cell as usize] += OCCUPIED;
        }
        reach.update(field, atlas);
        reach.unopposed = reach.now.clone();
        for (cell, &enemies) in (0..).zip(&reach.unopposed).filter(|(_, enemies)| **enemies != 0) {
            for near in atlas.around(cell).into_iter().chain([cell]) {
                reach.hindered[near as usize] |= enemies;
            }
        }
        reach
    }

    /// Puts one of our units on a cell, or takes it off again. [`Self::update`] must follow.
    #[inline]
    pub fn toggle(&mut self, atlas: &Atlas, piece: &Piece, cell: Cell, is_placed: bool) {
        let mut mark = |cell: Cell, by: u8| {
            let mark = &mut self.marks[cell as usize];
            *mark = if is_placed { *mark + by } else { *mark - by };
        };
        mark(cell, OCCUPIED);
        let controls = piece.unit.form.zone_of_control;
        if controls {
            for near in atlas.around(cell) {
                mark(near, CONTROLLED);
            }
        }
        let hash = mixed(u64::from(cell) << 1 | u64::from(controls));
        for enemy in bits(self.hindered[cell as usize]) {
            self.keys[enemy] ^= hash;
        }
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.marks[cell as usize] < OCCUPIED
    }

    pub fn update(&mut self, field: &Field, atlas: &Atlas) {
        for (index, enemy) in field.enemies.iter().enumerate() {
            let key = self.keys[index];
            if self.shown[index] == Some(key) {
                continue;
            }
            if let Some(old) = self.shown[index].replace(key) {
                for &cell in &self.cells[self.known[&(index, old)].clone()] {
                    self.now[cell as usize] &= !(1 << index);
                }
            }
            let part = match self.known.get(&(index, key)) {
                Some(part) => part.clone(),
                None => self.walk(atlas, enemy),
            };
            self.known.insert((index, key), part.clone());
            for &cell in &self.cells[part] {
                self.now[cell as usize] |= 1 << index;
            }
        }
    }

    /// Adds the cells that an enemy can get to, and returns where they are. Entering a cell costs the same from every
    /// side, and cells are taken by the moves left, so the first way found to a cell is the best.
    fn walk(&mut self, atlas: &Atlas, enemy: &Piece) -> Range<usize> {
        let Self { marks, cells, is_found, buckets, .. } = self;
        let (costs, first) = (&atlas.move_types[enemy.move_type].costs, cells.len());
        let moves = enemy.unit.form.max_moves.clamp(0, i32::from(u8::MAX) - 1) as u8;
        is_found[enemy.cell as usize] = true;
        cells.push(enemy.cell);
        buckets[usize::from(moves)].push(enemy.cell);
        for moves in (1..=moves).rev() {
            while let Some(cell) = buckets[usize::from(moves)].pop() {
                for near in atlas.around(cell) {
                    let (cost, mark) = (costs[near as usize], marks[near as usize]);
                    if !is_found[near as usize] && cost <= moves && mark < OCCUPIED {
                        is_found[near as usize] = true;
                        cells.push(near);
                        if cost < moves && (mark == 0 || enemy.skirmishes) {
                            buckets[usize::from(moves - cost)].push(near);
                        }
                    }
                }
            }
        }
        buckets[0].clear();
        for &cell in &cells[first..] {
            is_found[cell as usize] = false;
        }
        first..cells.len()
    }
}

/// The indices of the bits that are set.
#[inline]
pub(crate) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The finaliser of SplitMix64.
pub(crate) fn mixed(number: u64) -> u64 {
    let number = number.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let number = (number ^ number >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let number = (number ^ number >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    number ^ number >> 31
}
