//! Sizes a bake, and refuses one that is too large before any of it is done.

use aggro_sim::math::{Len, Vec3};

use crate::geometry::{Grid, Point, Triangle, millimetres, normal, point, position};
use crate::{Error, Settings};

/// The most cells in a bake, seen from above.
pub const MAX_COLUMNS: u64 = 8_000_000;
/// The most cells that a bake's triangles cover, each counted for every triangle over it.
pub const MAX_VOXELS: u64 = 64_000_000;
/// The cells to choose from. The finest that gives at most `USUAL_COLUMNS` is taken.
const CELLS: [f64; 6] = [100.0, 150.0, 200.0, 300.0, 400.0, 500.0];
const USUAL_COLUMNS: u64 = 2_000_000;
/// Recast counts cells along an axis, and heights, in 16 bits, and clearances in 8.
const MAX_SIDE: f64 = 65_000.0;
const MAX_CLEARANCE: f64 = 250.0;
/// Recast counts half cells to the nearest wall in 8 bits.
const MAX_EROSION: f64 = 120.0;

/// A bake that is within the limits. Its lengths are millimetres.
#[derive(Debug)]
pub struct Plan {
    pub(crate) settings: Settings,
    /// From the highest down, so that the order of a file's faces does not matter, and so that Recast
    /// finds each voxel's place near the head of its column.
    pub(crate) triangles: Vec<Triangle>,
    pub(crate) grid: Grid,
    /// The least and the greatest height of a voxel.
    pub(crate) heights: [f64; 2],
    /// The height of a voxel.
    pub(crate) layer: f64,
    /// The rise of the steepest floor, for each unit along the ground.
    pub(crate) gradient: f64,
    /// The cells that are taken off each edge of the floor.
    pub(crate) erosion: u16,
    voxels: u64,
}

impl Plan {
    /// `(b - a) × (c - a)` points out of the front of each triangle `[a, b, c]`.
    pub fn new(triangles: &[[Vec3; 3]], settings: Settings) -> Result<Plan, Error> {
        let mut sorted = triangles.to_vec();
        sorted.sort_unstable_by_key(|[a, b, c]| {
            (-a.y.max(b.y).max(c.y), [a, b, c].map(|at| (at.x, at.y, at.z)))
        });
        let mut triangles: Vec<Triangle> = sorted.into_iter().map(|it| it.map(point)).collect();
        triangles.retain(|triangle| normal(*triangle) != [0.0; 3]);

        let headroom = millimetres(settings.headroom);
        let [mut low, mut high] = extent(triangles.as_flattened());
        if let Some([from, to]) = settings.bounds.map(|corners| corners.map(point)) {
            // What hangs just above the box is still a ceiling.
            let to = [to[0], to[1] + headroom, to[2]];
            low = [0, 1, 2].map(|axis| low[axis].max(from[axis]));
            high = [0, 1, 2].map(|axis| high[axis].min(to[axis]).max(low[axis]));
        }
        let grid = |cell: f64| {
            let first = [0, 2].map(|axis| (low[axis] / cell).floor() - 1.0);
            let last = [0, 2].map(|axis| (high[axis] / cell).ceil() + 1.0);
            Grid { cell, first, size: [0, 1].map(|axis| (last[axis] - first[axis]) as usize + 1) }
        };
        let columns = |grid: &Grid| grid.size[0] as u64 * grid.size[1] as u64;
        let voxels = |grid: &Grid| -> u64 {
            triangles.iter().map(|it| covered(*it, grid.cell).min(columns(grid))).sum()
        };
        let is_usual =
            |grid: &Grid| columns(grid) <= USUAL_COLUMNS && voxels(grid) <= MAX_VOXELS / 4;
        let grid = match settings.cell {
            Some(cell) => grid(millimetres(cell).max(20.0)),
            None => CELLS.into_iter().map(grid).find(is_usual).unwrap_or(grid(CELLS[5])),
        };
        let (cell, columns, voxels) = (grid.cell / 1000.0, columns(&grid), voxels(&grid));
        if columns > MAX_COLUMNS {
            return Err(Error::TooWide { cell, columns });
        }
        if voxels > MAX_VOXELS {
            return Err(Error::TooDense { cell, voxels });
        }
        if grid.size.iter().any(|side| *side as f64 > MAX_SIDE) {
            return Err(Error::TooIntricate);
        }
        let [sin, cos] = [settings.slope.sin(), settings.slope.cos()].map(|it| f64::from(it.0));
        // A ramp of exactly the greatest slope is floor, however its corners were rounded.
        let gradient = sin / cos.max(1.0) + 0.005;
        // A body that steps up needs its headroom above the higher floor.
        let clearance = headroom + millimetres(settings.step).max(gradient * grid.cell);
        let layer = (clearance / MAX_CLEARANCE).max((high[1] - low[1]) / MAX_SIDE).max(10.0).ceil();
        // A wall is half a cell, on average, beyond the last cell that is clear of it.
        let erosion = (millimetres(settings.radius) / grid.cell - 0.5).clamp(1.0, MAX_EROSION);
        Ok(Plan {
            settings,
            triangles,
            grid,
            // The half millimetre keeps every level face off the boundary between two layers.
            heights: [low[1] - layer - 0.5, high[1] + layer],
            layer,
            gradient,
            erosion: erosion as u16,
            voxels: voxels + columns,
        })
    }

    /// How far the floor's edge will stand back from the walls.
    pub fn inset(&self) -> Len {
        position([self.standoff(), 0.0, 0.0]).x
    }

    /// The work of the bake, in cells.
    pub fn voxels(&self) -> u64 {
        self.voxels
    }

    pub(crate) fn standoff(&self) -> f64 {
        (f64::from(self.erosion) + 0.5) * self.grid.cell
    }

    /// How far the steepest floor rises from one cell to the next.
    pub(crate) fn rise(&self) -> f64 {
        self.gradient * self.grid.cell
    }

    /// How far the mesh may be above or below uneven ground.
    pub(crate) fn slack(&self) -> f64 {
        self.grid.cell / 2.0
    }
}

/// The least and the greatest corner of the box round some points.
fn extent(points: &[Point]) -> [Point; 2] {
    let first = points.first().copied().unwrap_or_default();
    points.iter().fold([first; 2], |[low, high], at| {
        [[0, 1, 2].map(|n| low[n].min(at[n])), [0, 1, 2].map(|n| high[n].max(at[n]))]
    })
}

/// About how many cells a triangle touches.
fn covered(triangle: Triangle, cell: f64) -> u64 {
    let [low, high] = extent(&triangle);
    let rim = (high[0] - low[0] + high[2] - low[2]) / cell;
    (normal(triangle)[1].abs() / 2.0 / cell / cell + rim) as u64 + 1
}
