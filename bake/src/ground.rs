//! The cells on which a body can stand, and how they join.

use std::ops::Range;

use crate::geometry::{Grid, Point};

/// The step along x and z to the next cell on each side, in Recast's order. Side `n + 1` is to the
/// right of side `n`.
pub const SIDES: [[i32; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];
/// Stands for no cell.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Cell {
    pub x: u16,
    pub z: u16,
    /// The height of the ground at its middle.
    pub y: f32,
    /// The cell that a body can walk to on each side, or `NONE`. Every link is returned.
    pub links: [u32; 4],
}

impl Cell {
    pub fn middle(&self) -> Point {
        [self.x.into(), self.y.into(), self.z.into()]
    }
}

pub struct Ground {
    pub grid: Grid,
    /// In order of column, and upward within each.
    pub cells: Vec<Cell>,
    /// The first cell of each column, and then the number of cells.
    starts: Vec<u32>,
}

impl Ground {
    /// The ground of those `cells` that are kept. Links are indices into `cells`.
    pub fn new(grid: Grid, mut cells: Vec<Cell>, is_kept: impl Fn(usize) -> bool) -> Ground {
        let (mut renumbered, mut count) = (vec![NONE; cells.len()], 0);
        for index in (0..cells.len()).filter(|index| is_kept(*index)) {
            (renumbered[index], cells[count]) = (count as u32, cells[index]);
            count += 1;
        }
        cells.truncate(count);
        let mut starts = vec![0; grid.columns() + 1];
        for cell in &mut cells {
            for link in &mut cell.links {
                *link = renumbered.get(*link as usize).copied().unwrap_or(NONE);
            }
            starts[usize::from(cell.x) + usize::from(cell.z) * grid.size[0] + 1] += 1;
        }
        (1..starts.len()).for_each(|column| starts[column] += starts[column - 1]);
        Ground { grid, cells, starts }
    }

    #[inline]
    pub fn in_column(&self, column: usize) -> Range<usize> {
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    #[inline]
    pub fn column_of(&self, cell: usize) -> usize {
        usize::from(self.cells[cell].x) + usize::from(self.cells[cell].z) * self.grid.size[0]
    }

    /// The cell beyond one side of another. Sides count round and round.
    #[inline]
    pub fn beyond(&self, cell: usize, side: usize) -> Option<usize> {
        let link = self.cells[cell].links[side % 4];
        (link != NONE).then_some(link as usize)
    }

    /// Marks every cell within `steps` of one that is marked.
    pub fn spread(&self, marks: &mut [bool], steps: usize) {
        let mut front: Vec<usize> = (0..marks.len()).filter(|cell| marks[*cell]).collect();
        for _ in 0..steps {
            for cell in std::mem::take(&mut front) {
                for next in (0..4).filter_map(|side| self.beyond(cell, side)) {
                    if !std::mem::replace(&mut marks[next], true) {
                        front.push(next);
                    }
                }
            }
        }
    }
}
