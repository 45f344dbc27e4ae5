//! Turns steps into slopes, and says how closely the mesh must follow each cell.

use crate::Plan;
use crate::ground::Ground;

/// How far the mesh may be from level ground, in millimetres.
const LEVEL_SLACK: f32 = 10.0;
/// The lowest riser that is smoothed, in millimetres.
const RISER: f32 = 40.0;
const SMOOTHINGS: usize = 12;

/// Gives how far above or below each cell the mesh may pass.
pub fn smooth(ground: &mut Ground, plan: &Plan) -> Vec<f32> {
    let cells = 0..ground.cells.len();
    let mut is_stepped = vec![false; cells.len()];
    for (cell, side) in cells.clone().flat_map(|cell| [(cell, 1), (cell, 2)]) {
        let Some(next) = ground.beyond(cell, side) else { continue };
        let rise = |from: usize, to: usize| ground.cells[to].y - ground.cells[from].y;
        let own = rise(cell, next);
        let before = ground.beyond(cell, side + 2).map_or(0.0, |it| rise(it, cell));
        let after = ground.beyond(next, side).map_or(0.0, |it| rise(next, it));
        // The foot of a ramp differs from one of its neighbours, and a riser from both.
        if own > before.max(after) + RISER || own < before.min(after) - RISER {
            (is_stepped[cell], is_stepped[next]) = (true, true);
        }
    }
    ground.spread(&mut is_stepped, usize::from(plan.grid.cell < 200.0));
    let stepped: Vec<usize> = cells.clone().filter(|cell| is_stepped[*cell]).collect();
    for _ in 0..SMOOTHINGS {
        let heights: Vec<f32> = stepped.iter().map(|cell| smoothed(ground, *cell)).collect();
        stepped.iter().zip(heights).for_each(|(cell, y)| ground.cells[*cell].y = y);
    }

    let is_uneven = |cell: usize| {
        let mut around = (0..4).filter_map(|side| ground.beyond(cell, side));
        around.any(|next| (ground.cells[next].y - ground.cells[cell].y).abs() > 0.01)
    };
    let mut is_uneven: Vec<bool> = cells.map(is_uneven).collect();
    ground.spread(&mut is_uneven, 1);
    is_uneven.into_iter().map(|it| if it { plan.slack() as f32 } else { LEVEL_SLACK }).collect()
}

/// A cell's height, moved toward its neighbours' in a way that leaves a plane as it is.
fn smoothed(ground: &Ground, cell: usize) -> f32 {
    let own = ground.cells[cell].y;
    let bend = |side: usize| match (ground.beyond(cell, side), ground.beyond(cell, side + 2)) {
        (Some(a), Some(b)) => (ground.cells[a].y - own) + (ground.cells[b].y - own),
        _ => 0.0,
    };
    own + (bend(0) + bend(1)) / 5.0
}

/// The height that a cell's slope gives to the corner between its sides `side` and `side + 1`.
pub fn corner_height(ground: &Ground, cell: usize, side: usize) -> f64 {
    let height = |cell: usize| f64::from(ground.cells[cell].y);
    let rise = |side: usize| match (ground.beyond(cell, side), ground.beyond(cell, side + 2)) {
        (Some(ahead), _) => height(ahead) - height(cell),
        (None, Some(behind)) => height(cell) - height(behind),
        (None, None) => 0.0,
    };
    height(cell) + (rise(side) + rise(side + 1)) / 2.0
}
