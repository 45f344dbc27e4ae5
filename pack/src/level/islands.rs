//! Warns of floor that nothing can get to.

use aggro_sim::level::Level;

use super::build::show;
use super::layout::Layout;
use super::mesh::{Mesh, area};
use super::platforms;
use crate::reading::Cx;
use crate::report::Problem;

/// Smaller scraps, in square metres, are what any bake or obstacle leaves behind.
const SMALLEST: f64 = 1.0;
const MAX_WARNINGS: usize = 8;

/// Floor is unreachable if no walk, jump or platform leads to it from the largest floor, or from it to there.
/// Gates count as open.
pub fn warn(cx: &Cx, layout: &Layout, mesh: &Mesh, level: &Level) {
    let mut island_of = vec![None; mesh.faces.len()];
    let mut islands = Vec::new();
    for seed in 0..mesh.faces.len() {
        if island_of[seed].is_none() {
            let faces = mesh.spread(&[seed], |_, _| true);
            faces.iter().for_each(|face| island_of[*face] = Some(islands.len()));
            let size = |face: &usize| area(mesh.positions(mesh.faces[*face].corners));
            let square_metres =
                faces.iter().map(size).map(|own| own as f64).sum::<f64>() / 8_589_934_592.0;
            islands.push((square_metres, faces.into_iter().max_by_key(size).unwrap_or(seed)));
        }
    }
    let mut links: Vec<_> = (level.links().rows().iter())
        .map(|link| {
            [link.from, link.to].map(|end| island_of[level.nearest(end).polygon()].unwrap_or(0))
        })
        .collect();
    for platform in level.platforms().rows() {
        let served: Vec<_> =
            platforms::landings(level, platform).filter_map(|it| island_of[it]).collect();
        links.extend(served.windows(2).map(|pair| [pair[0], pair[1]]));
    }
    let mut order: Vec<usize> = (0..islands.len()).collect();
    order.sort_by(|a, b| islands[*b].0.total_cmp(&islands[*a].0));
    let mut is_reached = vec![false; islands.len()];
    is_reached[order[0]] = true;
    while let Some(ends) = links.iter().find(|[a, b]| is_reached[*a] != is_reached[*b]) {
        ends.iter().for_each(|end| is_reached[*end] = true);
    }

    let mut lost = (order.into_iter().filter(|island| !is_reached[*island]))
        .map(|island| (islands[island].0, &mesh.faces[islands[island].1]))
        .filter(|(size, face)| {
            *size >= SMALLEST && !layout.surfaces[face.origin.floor].is_isolated
        });
    let hint = "join it with a floor, a ramp or a `jump`, or set isolated=yes on its floor or mesh";
    for (size, face) in lost.by_ref().take(MAX_WARNINGS) {
        let at = show(mesh.centre(face));
        let message = format!("{size:.0} m² of floor round \"{at}\" is unreachable from the rest");
        cx.warning(face.origin.span, Problem::new(message, hint));
    }
    if let Some((_, face)) = lost.next() {
        let message =
            format!("this and {} smaller pieces of floor are unreachable too", lost.count());
        cx.warning(face.origin.span, Problem::new(message, hint));
    }
}
