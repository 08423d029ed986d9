//! Hexes as indices into flat arrays.

use crate::{Board, Hex};

/// An index into an array that covers the board and a border around it.
pub(crate) type Cell = u32;

/// Stands for the terrain of a cell that nobody can enter. It is past the end of every unit's footing.
pub(crate) const NO_TERRAIN: u16 = u16::MAX;

/// Numbers the hexes row by row. The border spares each neighbour a test of its coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    /// Even, so that a cell is odd exactly when its column is.
    stride: u32,
    width: u32,
    height: u32,
    /// The distance to each neighbour, from an even and from an odd cell.
    steps: [[i32; 6]; 2],
}

impl Grid {
    pub fn new(board: &Board) -> Self {
        let stride = (board.width + 2).next_multiple_of(2);
        let steps = [0, 1].map(|x| Hex::new(x, 0).neighbours().map(|hex| hex.y * stride as i32 + hex.x - x));
        Self { stride, width: board.width, height: board.height, steps }
    }

    pub fn len(&self) -> usize {
        (self.stride * (self.height + 2)) as usize
    }

    pub fn cell(&self, hex: Hex) -> Option<Cell> {
        let (x, y) = (hex.x as u32, hex.y as u32);
        ((1..=self.width).contains(&x) && (1..=self.height).contains(&y)).then(|| y * self.stride + x)
    }

    pub fn hex(&self, cell: Cell) -> Hex {
        Hex::new((cell % self.stride) as i32, (cell / self.stride) as i32)
    }

    /// The cells of the board, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Self { stride, width, height, .. } = *self;
        (1..=height).flat_map(move |y| y * stride + 1..=y * stride + width)
    }

    /// The cells around one of the board, in the order of [`crate::Direction::ALL`]. Some may be border.
    #[inline]
    pub fn around(&self, cell: Cell) -> [Cell; 6] {
        self.steps[cell as usize & 1].map(|step| cell.wrapping_add_signed(step))
    }

    pub fn distance(&self, a: Cell, b: Cell) -> u32 {
        self.hex(a).distance(self.hex(b))
    }
}
