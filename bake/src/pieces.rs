//! Leaves out the pieces of ground that are no floor: scraps, the insides of solids and the backs of ceilings.

use crate::geometry::Point;
use crate::ground::Ground;
use crate::rays::{Rays, Side};
use crate::{Error, Plan};

/// The cells of a piece from which it is judged.
const SAMPLES: usize = 5;
/// How far a ray looks, in millimetres.
const SIGHT: f64 = 100_000.0;

pub fn prune(ground: &mut Ground, plan: &Plan, rays: &Rays) -> Result<(), Error> {
    let (mut piece_of, mut pieces) = (vec![u32::MAX; ground.cells.len()], Vec::new());
    let mut found = Vec::new();
    for seed in 0..ground.cells.len() {
        if piece_of[seed] != u32::MAX {
            continue;
        }
        piece_of[seed] = pieces.len() as u32;
        found.clear();
        found.push(seed);
        let mut size = 0;
        while let Some(&cell) = found.get(size) {
            size += 1;
            for next in (0..4).filter_map(|side| ground.beyond(cell, side)) {
                if std::mem::replace(&mut piece_of[next], pieces.len() as u32) == u32::MAX {
                    found.push(next);
                }
            }
        }
        let samples: [usize; SAMPLES] =
            std::array::from_fn(|n| found[size * (2 * n + 1) / (2 * SAMPLES)]);
        pieces.push((size, samples));
    }

    let largest = pieces.iter().map(|(size, _)| *size).max().unwrap_or(0);
    let least = f64::from(plan.settings.min_area) * 1e6 / (plan.grid.cell * plan.grid.cell);
    let is_floor = |&(size, samples): &(usize, [usize; SAMPLES])| {
        if size < largest && (size as f64) < least {
            return Ok(false);
        }
        for cell in samples {
            let [x, y, z] = plan.grid.to_world(ground.cells[cell].middle());
            let is_over_floor = ground.in_column(ground.column_of(cell)).start < cell;
            let is_ceiling =
                is_over_floor && rays.cast([x, y + 20.0, z], [x, y - 20.0, z])? == Some(Side::Back);
            // A room that was blocked out as a plain box is inside a solid too, so a large piece stays.
            if !is_ceiling && (size * 2 > largest || !is_enclosed(rays, [x, y + 500.0, z])?) {
                return Ok(true);
            }
        }
        Ok(false)
    };
    let is_kept = pieces.iter().map(is_floor).collect::<Result<Vec<_>, Error>>()?;
    if is_kept.contains(&false) {
        let cells = std::mem::take(&mut ground.cells);
        *ground = Ground::new(ground.grid, cells, |cell| is_kept[piece_of[cell] as usize]);
    }
    Ok(())
}

/// Whether a point is shut in by the backs of faces. Two of them may be the fronts of solids beside it.
fn is_enclosed(rays: &Rays, [x, y, z]: Point) -> Result<bool, Error> {
    let mut fronts = 0;
    let ends = [
        [x, y + SIGHT, z],
        [x - SIGHT, y, z],
        [x + SIGHT, y, z],
        [x, y, z - SIGHT],
        [x, y, z + SIGHT],
    ];
    for end in ends {
        match rays.cast([x, y, z], end)? {
            None => return Ok(false),
            Some(side) => fronts += usize::from(side == Side::Front),
        }
    }
    Ok(fronts <= 2)
}
