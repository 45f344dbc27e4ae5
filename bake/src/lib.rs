//! Bakes a navigation mesh, sight blockers and jump-down links from a level's triangles.
//!
//! It must not know about packs, file formats or diagnostics. It is a crate of its own so that a debug
//! build optimises it.
//!
//! A bake is the same on every platform. It uses only the arithmetic that IEEE 754 fixes (`+ - * /`,
//! square roots and rounding), never a sum across SIMD lanes, and never the order of a hash table.
//! That is why `rerecast` does only the voxel stages, whose vector arithmetic is lane by lane. The later
//! stages are done here, and take their heights from the triangles instead of the voxels.
//!
//! The stages are `plan`, `voxels`, `pieces`, `relief`, `sheets`, `outlines`, `straighten`, `fill`,
//! `blockers` and `drops`.

mod blockers;
mod cache;
mod drops;
mod fill;
mod geometry;
mod ground;
mod outlines;
mod pieces;
mod plan;
mod rays;
mod relief;
mod sheets;
mod simplify;
mod straighten;
#[cfg(test)]
mod tests;
mod voxels;

use aggro_sim::math::{Angle, Len, Vec3};
pub use cache::Cache;
pub use plan::{MAX_COLUMNS, MAX_VOXELS, Plan};

/// What a bake is made for.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The highest step that a body walks up.
    pub step: Len,
    /// The steepest ground that it walks on.
    pub slope: Angle,
    pub headroom: Len,
    /// The radius of the smallest body.
    pub radius: Len,
    /// The side of a voxel. `None` chooses it by the size of the level.
    pub cell: Option<Len>,
    /// Pieces of floor of fewer square metres are left out.
    pub min_area: u32,
    /// How far the blockers may stray from the triangles. `None` makes no blockers.
    pub blocker_error: Option<Len>,
    /// The highest ledge that gets jump-down links. Zero makes none.
    pub jump_down: Len,
    /// The distance between two links along a ledge.
    pub jump_spacing: Len,
    /// The least and the greatest corner of a box outside which there is no floor.
    pub bounds: Option<[Vec3; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baked {
    /// The navigation mesh. Each triangle turns from +x toward +z.
    pub floor: Vec<[Vec3; 3]>,
    pub blockers: Vec<[Vec3; 3]>,
    /// Where each jump down begins and ends.
    pub drops: Vec<[Vec3; 2]>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "at a cell of {cell} m this bake is {columns} cells in plan, and the limit is {MAX_COLUMNS}"
    )]
    TooWide { cell: f64, columns: u64 },
    #[error(
        "at a cell of {cell} m these faces cover {voxels} cells, and the limit is {MAX_VOXELS}"
    )]
    TooDense { cell: f64, voxels: u64 },
    #[error("this geometry has more than {} floors above one another", voxels::MAX_STOREYS)]
    TooManyStoreys,
    #[error("this geometry is too intricate to bake")]
    TooIntricate,
}

/// Is told the stage that a bake is in, and how much of the bake is done, in percent.
pub type Progress<'a> = &'a mut dyn FnMut(&'static str, u8);

impl Plan {
    pub fn bake(&self, progress: Progress) -> Result<Baked, Error> {
        let mut ground = voxels::ground(self, progress)?;
        progress("floors", 60);
        let rays = rays::Rays::new(&self.triangles);
        pieces::prune(&mut ground, self, &rays)?;
        let slack = relief::smooth(&mut ground, self);
        progress("outlines", 70);
        let sheets = sheets::divide(&ground);
        let mut outlines = outlines::trace(&ground, &sheets, &slack);
        straighten::straighten(&mut outlines)?;
        progress("triangles", 75);
        let floor = fill::triangles(&ground, &sheets, &outlines, &slack)?;
        progress("blockers", 85);
        let blockers = blockers::select(&ground, self);
        progress("jumps", 95);
        let drops = drops::find(&ground, &outlines, self, &rays)?;
        let placed = |at| geometry::position(self.grid.to_world(at));
        Ok(Baked {
            floor: floor.into_iter().map(|corners| corners.map(placed)).collect(),
            blockers: blockers.into_iter().map(|it| it.map(geometry::position)).collect(),
            drops: drops.into_iter().map(|ends| ends.map(geometry::position)).collect(),
        })
    }
}
