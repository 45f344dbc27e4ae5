//! Traces the edge of each sheet, cell by cell.

use crate::geometry::Point;
use crate::ground::{Ground, SIDES};
use crate::relief::corner_height;
use crate::sheets::Sheets;

/// A corner of a cell on the edge of a sheet.
#[derive(Clone, Copy)]
pub struct Corner {
    /// Its x and z in half cells.
    pub at: [i64; 2],
    y: f64,
    pub slack: f64,
    /// The same for every sheet that has this corner.
    pub id: usize,
    /// Whether three borders or more meet here.
    pub is_junction: bool,
    /// Whether the floor ends along the side that leads to this corner.
    pub follows_wall: bool,
}

impl Corner {
    pub fn point(&self) -> Point {
        [self.at[0] as f64 / 2.0, self.y, self.at[1] as f64 / 2.0]
    }
}

/// A closed line that has its sheet on the right.
pub type Outline = Vec<Corner>;

/// The outlines of each sheet.
pub fn trace(ground: &Ground, sheets: &Sheets, slack: &[f32]) -> Vec<Vec<Outline>> {
    let mut traced = vec![0_u8; ground.cells.len()];
    let mut all = vec![Vec::new(); sheets.cells.len()];
    for first in (0..ground.cells.len()).flat_map(|cell| (0..4).map(move |side| (cell, side))) {
        if sheets.within(ground, first.0, first.1).is_some() {
            continue;
        }
        let ((mut cell, mut side), mut outline) = (first, Vec::new());
        while traced[cell] >> side & 1 == 0 {
            traced[cell] |= 1 << side;
            if let Some(next) = sheets.within(ground, cell, side) {
                (cell, side) = (next, (side + 3) % 4);
            } else {
                outline.push(corner(ground, sheets, slack, cell, side));
                side = (side + 1) % 4;
            }
        }
        if !outline.is_empty() {
            all[sheets.of[first.0] as usize].push(outline);
        }
    }
    all
}

/// The corner between a cell's sides `side` and `side + 1`.
fn corner(ground: &Ground, sheets: &Sheets, slack: &[f32], cell: usize, side: usize) -> Corner {
    // The cells that are joined round the corner, in order, each with its own name for the corner.
    let mut fan = vec![(cell, side)];
    while let (cell, side) = fan[fan.len() - 1]
        && let Some(next) = ground.beyond(cell, side).filter(|_| fan.len() < 4)
    {
        fan.push((next, (side + 1) % 4));
    }
    while let (cell, side) = fan[0]
        && let Some(next) = ground.beyond(cell, side + 1).filter(|_| fan.len() < 4)
    {
        fan.insert(0, (next, (side + 3) % 4));
    }
    let borders = fan.windows(2).filter(|it| sheets.of[it[0].0] != sheets.of[it[1].0]).count();
    let is_closed = fan.len() == 4;
    let closing = usize::from(sheets.of[fan[0].0] != sheets.of[fan[fan.len() - 1].0]);
    let is_junction = borders + if is_closed { closing } else { 2 } > 2;

    fan.sort_unstable();
    let heights = fan.iter().map(|(cell, side)| corner_height(ground, *cell, *side));
    let own = [ground.cells[cell].x, ground.cells[cell].z].map(i64::from);
    let at = [0, 1].map(|n| own[n] * 2 + i64::from(SIDES[side][n] + SIDES[(side + 1) % 4][n]));
    Corner {
        at,
        y: (heights.sum::<f64>() / fan.len() as f64).round(),
        slack: fan.iter().map(|(cell, _)| f64::from(slack[*cell])).fold(0.0, f64::max),
        id: fan[0].0 * 4 + fan[0].1,
        follows_wall: ground.beyond(cell, side).is_none(),
        is_junction,
    }
}
