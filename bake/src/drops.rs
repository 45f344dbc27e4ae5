//! Finds where a body can jump down from a ledge.

use crate::geometry::{Point, dot, millimetres, minus, unit};
use crate::ground::Ground;
use crate::outlines::Outline;
use crate::rays::Rays;
use crate::{Error, Plan};

/// A shorter side of the floor, in millimetres, is part of a corner.
const SHORTEST_LEDGE: f64 = 600.0;
/// How far beyond the nearest possible landing a jump may end, in millimetres.
const REACH: f64 = 1000.0;

/// Where each jump begins and ends.
pub fn find(
    ground: &Ground,
    outlines: &[Vec<Outline>],
    plan: &Plan,
    rays: &Rays,
) -> Result<Vec<[Point; 2]>, Error> {
    let mut drops = Vec::new();
    if millimetres(plan.settings.jump_down) <= 0.0 {
        return Ok(drops);
    }
    let spacing = millimetres(plan.settings.jump_spacing).max(SHORTEST_LEDGE);
    for outline in outlines.iter().flatten() {
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        let mut last = None;
        for (from, to) in sides.filter(|(_, to)| to.follows_wall) {
            let [from, to] = [from, to].map(|corner| plan.grid.to_world(corner.point()));
            let side = minus(to, from);
            let length = (side[0] * side[0] + side[2] * side[2]).sqrt();
            let count = if length < SHORTEST_LEDGE { 0.0 } else { (length / spacing).ceil() };
            for index in 0..count as usize {
                let edge = along(from, side, (index as f64 + 0.5) / count);
                let outward = unit([-side[2], 0.0, side[0]]);
                // A curved ledge has many short sides.
                let is_crowded = last.is_some_and(|(at, way)| {
                    let gap = minus(edge, at);
                    dot(gap, gap) * 4.0 < spacing * spacing && dot(way, outward) > 0.5
                });
                if !is_crowded && let Some(end) = landing(ground, plan, rays, edge, outward)? {
                    drops.push([along(edge, outward, -plan.grid.cell), end]);
                    last = Some((edge, outward));
                }
            }
        }
    }
    Ok(drops)
}

fn along(from: Point, way: Point, share: f64) -> Point {
    [0, 1, 2].map(|axis| from[axis] + way[axis] * share)
}

/// The nearest floor below and beyond the edge of the mesh, if nothing is in the way.
fn landing(
    ground: &Ground,
    plan: &Plan,
    rays: &Rays,
    edge: Point,
    outward: Point,
) -> Result<Option<Point>, Error> {
    let [step, headroom, highest] =
        [plan.settings.step, plan.settings.headroom, plan.settings.jump_down].map(millimetres);
    let is_inner = |cell: &usize| (0..4).all(|side| ground.beyond(*cell, side).is_some());
    let found = (2..=(REACH / plan.grid.cell) as usize + 2).find_map(|cells| {
        let distance = plan.standoff() * 2.0 + cells as f64 * plan.grid.cell;
        let [x, y, z] = plan.grid.to_grid(along(edge, outward, distance));
        let below = ground.in_column(plan.grid.column(x, z)?).rev().filter(is_inner);
        below.map(|cell| ground.cells[cell].middle()).find(|at| at[1] < y + step)
    });
    let is_a_drop = |end: &Point| edge[1] - end[1] > step && edge[1] - end[1] <= highest + 10.0;
    let Some(end) = found.map(|at| plan.grid.to_world(at)).filter(is_a_drop) else {
        return Ok(None);
    };
    // A body's middle and both of its flanks go out over the ledge, at three heights, and then down.
    let across = [outward[2], 0.0, -outward[0]];
    for aside in [0.0, -0.75, 0.75].map(|share| plan.standoff() * share) {
        let at = |[x, _, z]: Point, y: f64| along([x, y, z], across, aside);
        let heights = [step + 50.0, headroom / 2.0, headroom * 0.9].map(|up| edge[1] + up);
        let fall = (at(end, heights[2]), at(end, end[1] + step + plan.standoff() * plan.gradient));
        for (from, to) in heights.map(|y| (at(edge, y), at(end, y))).into_iter().chain([fall]) {
            if rays.cast(from, to)?.is_some() {
                return Ok(None);
            }
        }
    }
    Ok(Some(end))
}
