//! Chooses the triangles that stop sight and shots. Every client is sent them, so they are made few.

use crate::Plan;
use crate::geometry::{Triangle, is_gentle, millimetres};
use crate::ground::{Ground, NONE};
use crate::simplify::simplify;

/// The level's triangles, simplified, without those that the floor itself stands for.
pub fn select(ground: &Ground, plan: &Plan) -> Vec<Triangle> {
    let Some(error) = plan.settings.blocker_error.map(millimetres) else { return Vec::new() };
    // The mesh may not reach the cells near its edge, which was straightened.
    let mut is_rim: Vec<bool> = ground.cells.iter().map(|it| it.links.contains(&NONE)).collect();
    ground.spread(&mut is_rim, 2);
    let is_floor = |column: usize, y: f64| {
        let is_near =
            |cell: usize| (f64::from(ground.cells[cell].y) - y).abs() <= plan.rise() + error;
        ground.in_column(column).any(|cell| !is_rim[cell] && is_near(cell))
    };
    let is_covered = |triangle: Triangle| {
        let [a, b, c] = triangle.map(|at| plan.grid.to_grid(at));
        // A thin triangle may cover the middle of no cell, so its sides are followed too.
        let mut is_covered = [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
            let steps = ((to[0] - from[0]).abs() + (to[2] - from[2]).abs()) as usize + 1;
            (0..steps).all(|step| {
                let share = step as f64 / steps as f64;
                let [x, y, z] = [0, 1, 2].map(|n| from[n] + (to[n] - from[n]) * share);
                plan.grid.column(x, z).is_some_and(|column| is_floor(column, y))
            })
        });
        if is_covered {
            plan.grid.cover([a, b, c], |column, y| is_covered &= is_floor(column, y));
        }
        is_covered
    };
    let mut triangles = simplify(&plan.triangles, error);
    triangles.retain(|it| !(is_gentle(*it, plan.gradient) && is_covered(*it)));
    triangles
}
