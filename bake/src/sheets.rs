//! Divides the ground into sheets, none of which passes over itself, so that each can be meshed in plan.

use std::collections::VecDeque;

use crate::ground::{Ground, NONE, SIDES};

pub struct Sheets {
    /// The sheet of each cell.
    pub of: Vec<u32>,
    /// The cells of each sheet.
    pub cells: Vec<Vec<u32>>,
}

impl Sheets {
    /// The cell beyond one side of another, if it is in the same sheet.
    #[inline]
    pub fn within(&self, ground: &Ground, cell: usize, side: usize) -> Option<usize> {
        ground.beyond(cell, side).filter(|next| self.of[*next] == self.of[cell])
    }
}

pub fn divide(ground: &Ground) -> Sheets {
    let mut sheets = Sheets { of: vec![NONE; ground.cells.len()], cells: Vec::new() };
    // The cell that the growing sheet has in each column, and the last sheet to consider each cell.
    let (mut held, mut seen) = (vec![NONE; ground.grid.columns()], sheets.of.clone());
    let is_upstairs = |cell: usize| ground.in_column(ground.column_of(cell)).start < cell;
    let all = 0..ground.cells.len();
    for seed in all.clone().filter(|cell| !is_upstairs(*cell)).chain(all) {
        if sheets.of[seed] != NONE {
            continue;
        }
        let (sheet, mut own) = (sheets.cells.len() as u32, Vec::new());
        // The lowest storey is taken first, which keeps the borders between sheets short.
        let mut pending = [VecDeque::from([seed]), VecDeque::new()];
        while let Some(cell) = pending[0].pop_front().or_else(|| pending[1].pop_front()) {
            if !fits(ground, &held, cell) {
                continue;
            }
            (sheets.of[cell], held[ground.column_of(cell)]) = (sheet, cell as u32);
            own.push(cell as u32);
            for next in (0..4).filter_map(|side| ground.beyond(cell, side)) {
                if sheets.of[next] == NONE && std::mem::replace(&mut seen[next], sheet) != sheet {
                    pending[usize::from(is_upstairs(next))].push_back(next);
                }
            }
        }
        own.iter().for_each(|cell| held[ground.column_of(*cell as usize)] = NONE);
        sheets.cells.push(own);
    }
    sheets
}

/// Whether a cell is joined to every cell of a sheet that it would touch in plan.
fn fits(ground: &Ground, held: &[u32], cell: usize) -> bool {
    let (column, wide) = (ground.column_of(cell), ground.grid.size[0] as isize);
    let stride = |side: usize| SIDES[side % 4][0] as isize + SIDES[side % 4][1] as isize * wide;
    let held_at = |offset: isize| {
        let found = held.get(column.wrapping_add_signed(offset));
        found.filter(|it| **it != NONE).map(|it| *it as usize)
    };
    let round = |first, second| ground.beyond(cell, first).and_then(|it| ground.beyond(it, second));
    held_at(0).is_none()
        && (0..4).all(|side| {
            held_at(stride(side)).is_none_or(|it| ground.beyond(cell, side) == Some(it))
                && held_at(stride(side) + stride(side + 1)).is_none_or(|it| {
                    round(side, side + 1) == Some(it) || round(side + 1, side) == Some(it)
                })
        })
}
