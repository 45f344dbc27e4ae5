//! Finds where a body can stand, with Recast's voxels.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder};

use crate::geometry::{is_gentle, millimetres};
use crate::ground::{Cell, Ground, NONE};
use crate::{Error, Plan, Progress};

/// Recast numbers a column's floors in six bits.
pub const MAX_STOREYS: usize = 60;
/// Runs of solid voxels that are held at once.
const MAX_SPANS: usize = 16_000_000;

pub fn ground(plan: &Plan, progress: Progress) -> Result<Ground, Error> {
    let layers = |height: f64| (height / plan.layer).ceil() as u16;
    let step = millimetres(plan.settings.step);
    // A floor is rounded up to a layer and a ceiling down, which can take a layer from between them.
    let headroom = ((millimetres(plan.settings.headroom) / plan.layer) as u16).max(3) - 1;
    let mut solid = rasterise(plan, layers(step), progress)?;
    progress("clearance", 40);
    solid.filter_low_hanging_walkable_obstacles(layers(step));
    // This filter also refuses ground that rises by more than its limit over two cells.
    solid.filter_ledge_spans(headroom, layers(step.max(plan.rise() * 2.0)));
    solid.filter_walkable_low_height_spans(headroom);
    if solid.spans.iter().any(|lowest| {
        let column = std::iter::successors(*lowest, |span| solid.span(*span).next);
        column.filter(|span| solid.span(*span).area.is_walkable()).count() > MAX_STOREYS
    }) {
        return Err(Error::TooManyStoreys);
    }
    progress("clearance", 50);
    let open = solid.into_compact(headroom, layers(step.max(plan.rise())));
    let mut open = open.map_err(|_| Error::TooManyStoreys)?;
    open.erode_walkable_area(plan.erosion);
    let mut ground = Ground::new(plan.grid, cells(plan, &open), |at| open.areas[at].is_walkable());
    settle(&mut ground, plan, step + plan.rise());
    Ok(ground)
}

/// Recast is given lengths in cells and layers, so that its own scaling rounds nothing.
fn rasterise(plan: &Plan, step: u16, progress: Progress) -> Result<Heightfield, Error> {
    let ([low, high], [wide, long]) = (plan.heights, plan.grid.size);
    let far = [wide as f32, ((high - low) / plan.layer) as f32, long as f32];
    let aabb = Aabb3d { min: [0.0; 3].into(), max: far.into() };
    let solid = HeightfieldBuilder { aabb, cell_size: 1.0, cell_height: 1.0 }.build();
    let mut solid = solid.map_err(|_| Error::TooIntricate)?;
    for (index, triangle) in plan.triangles.iter().enumerate() {
        if index % 256 == 0 {
            progress("voxels", (index * 40 / plan.triangles.len()) as u8);
        }
        let corners = triangle.map(|at| {
            let [x, y, z] = plan.grid.to_grid(at);
            [(x + 0.5) as f32, ((y - low) / plan.layer) as f32, (z + 0.5) as f32].into()
        });
        let area = match is_gentle(*triangle, plan.gradient) {
            true => AreaType::DEFAULT_WALKABLE,
            false => AreaType::NOT_WALKABLE,
        };
        // Recast clips a face in buffers of a fixed size, which rounding could in principle overrun.
        let added =
            catch_unwind(AssertUnwindSafe(|| solid.rasterize_triangle(corners, area, step)));
        if !matches!(added, Ok(Ok(()))) || solid.allocated_spans.len() > MAX_SPANS {
            return Err(Error::TooIntricate);
        }
    }
    Ok(solid)
}

/// A cell for each of Recast's spans, at the top of its voxel.
fn cells(plan: &Plan, open: &CompactHeightfield) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(open.spans.len());
    for (x, z) in (0..open.height).flat_map(|z| (0..open.width).map(move |x| (x, z))) {
        for index in open.cell_at(x, z).index_range() {
            let beyond = |x, z, span: usize, side| {
                open.spans[span].con(side).map(|storey| open.con_indices(x, z, side, storey))
            };
            let links = [0, 1, 2, 3].map(|side| {
                let is_returned = |&(x, z, other): &(i32, i32, usize)| {
                    beyond(x, z, other, (side + 2) % 4).is_some_and(|back| back.2 == index)
                };
                let link = beyond(x.into(), z.into(), index, side).filter(is_returned);
                link.map_or(NONE, |(_, _, other)| other as u32)
            });
            let y = plan.heights[0] + f64::from(open.spans[index].y) * plan.layer;
            cells.push(Cell { x, z, y: y as f32, links });
        }
    }
    cells
}

/// Lowers each cell, by at most `reach`, from the top of its voxel to the face under its middle.
fn settle(ground: &mut Ground, plan: &Plan, reach: f64) {
    let mut found = vec![f32::MIN; ground.cells.len()];
    for triangle in &plan.triangles {
        plan.grid.cover(triangle.map(|at| plan.grid.to_grid(at)), |column, y| {
            for cell in ground.in_column(column) {
                let depth = f64::from(ground.cells[cell].y) - y;
                if (-1.0..=reach + plan.layer).contains(&depth) {
                    found[cell] = found[cell].max(y as f32);
                }
            }
        });
    }
    for (cell, y) in ground.cells.iter_mut().zip(found).filter(|(_, y)| *y > f32::MIN) {
        cell.y = y;
    }
}
