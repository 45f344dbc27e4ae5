//! From what was written to a mesh and its blockers.

use std::collections::BTreeMap;

use aggro_sim::level::{Bounds, LevelError, MAX_POLYGONS, Tree, wall};
use aggro_sim::math::{Len, Vec3};

use super::layout::Layout;
use super::mesh::{Face, Floor, Mesh, Tolerance, carve, point_on, weld};
use super::outline::mitre;
use crate::reading::Cx;
use crate::report::Problem;
use crate::syntax::Node;

/// Triangles in all of a level's floors, before flat ones are merged.
const MAX_AUTHORED: usize = 400_000;
/// The triangles that marking gaps may grow a floor to. A pack has room for this many.
const MAX_WITH_GAPS: usize = 750_000;

/// `x y z`, as an author would write it.
pub fn show(at: Vec3) -> String {
    let metres = |axis: Len| ((f64::from(axis.raw()) / 655.36).round() / 100.0 + 0.0).to_string();
    [at.x, at.y, at.z].map(metres).join(" ")
}

/// The level's floor. Adds the walls and sides of its surfaces to the layout's blockers.
pub fn floor(cx: &Cx, level: &Node, layout: &mut Layout) -> Option<Mesh> {
    let too_large = |what, count, limit| {
        let hint = "bake it more coarsely, or split it into several levels";
        let message = LevelError::TooMany { what, count, limit }.to_string();
        (count > limit).then(|| cx.error(level.title_span(), Problem::new(message, hint))).is_some()
    };
    let authored = layout.surfaces.iter().map(|surface| surface.triangles.len()).sum();
    if too_large("triangles as written", authored, MAX_AUTHORED) {
        return None;
    }
    let mut floors = Vec::new();
    for surface in &layout.surfaces {
        // Steps are joined only at the end, so that each tread is still flat when it is merged.
        let exact = Tolerance { up: layout.tolerance.aside, ..layout.tolerance };
        let (mesh, overlapping) = weld(&surface.triangles, exact);
        if let Some(face) = overlapping.first() {
            return overlap(cx, layout, &mesh, face);
        }
        floors.push(Floor { mesh, is_solid: surface.is_solid });
    }
    let carved = carve(&floors, &layout.cutters, layout.headroom).map_err(|span| {
        let hint = "export only the navigation mesh, and each part of it once";
        cx.error(span, Problem::new("too many floors and obstacles overlap here", hint));
    });
    let carved = carved.ok()?;
    for (cutter, _) in layout.cutters.iter().zip(&carved.met).filter(|(_, met)| !**met) {
        let hint = "give its points the height of the floor that it stands on, as \"x y z\"";
        cx.warning(cutter.span, Problem::new("this touches no floor", hint));
    }
    let (mesh, overlapping) = weld(&carved.triangles, layout.tolerance);
    if let Some(face) = overlapping.first() {
        return overlap(cx, layout, &mesh, face);
    }
    if mesh.faces.is_empty() {
        let hint = "add a `floor` or a `mesh` that obstacles do not cover, or a `size`";
        cx.error(level.title_span(), Problem::new("the level has no floor", hint));
        return None;
    }
    if too_large("floor triangles", mesh.faces.len(), MAX_POLYGONS) {
        return None;
    }
    raise_walls(layout, &floors, &mesh);
    Some(mesh)
}

/// Marks the gaps between walls. A floor with too many has only its narrower ones marked.
pub fn mark_gaps(cx: &Cx, level: &Node, mesh: &mut Mesh) {
    if !mesh.is_too_large()
        && let Some(widest) = mesh.mark_gaps(MAX_WITH_GAPS)
    {
        let radius = f64::from(widest.raw()) / 131_072.0;
        let message = format!(
            "this floor has so many gaps between walls that an enemy of over {radius} m in radius \
             may try one that it does not fit"
        );
        let hint = "bake it more coarsely, or split it into several levels";
        cx.warning(level.title_span(), Problem::new(message, hint));
    }
}

fn overlap(cx: &Cx, layout: &Layout, mesh: &Mesh, face: &Face) -> Option<Mesh> {
    let message = format!("this floor crosses another near \"{}\"", show(mesh.centre(face)));
    let mut hint = "an edge can have only one floor on each side".to_owned();
    if layout.surfaces[face.origin.floor].is_imported {
        hint = format!("{}; in a navmesh, {hint}", super::bake::HINT);
    }
    cx.error(face.origin.span, Problem::new(message, hint));
    None
}

/// Adds walls where a walled surface's own edge is the end of the floor, and sides to solid ones.
fn raise_walls(layout: &mut Layout, floors: &[Floor], mesh: &Mesh) {
    let lowest = mesh.vertices.iter().map(|at| at.y).min().unwrap_or_default();
    let mut rims = Vec::new();
    for (surface, Floor { mesh: own, .. }) in layout.surfaces.iter().zip(floors) {
        for [a, b] in own.walls().map(|(ends, _)| own.positions(ends)) {
            rims.extend(surface.walls.map(|height| ([a, b, b], height)));
            if surface.is_solid && a.y.max(b.y) > lowest {
                let [c, d] = [b, a].map(|at| Vec3 { y: lowest, ..at });
                layout.blockers.extend([[a, b, c], [a, c, d]]);
            }
        }
    }
    let tree = Tree::new(&rims.iter().map(|(rim, _)| *rim).collect::<Vec<_>>());
    let tolerance = Tolerance { aside: layout.tolerance.aside * 2, ..layout.tolerance };
    let outward = outward(mesh, layout.inset);
    for (ends, _) in mesh.walls() {
        let [a, b] = mesh.positions(ends);
        let middle = (a + b).map(|axis| axis / 2);
        let reach = Bounds::around([middle]).grown(tolerance.aside.max(tolerance.up).wide());
        let mut height = None;
        tree.visit(
            |bounds| bounds.overlaps(&reach),
            |index| {
                let ([from, to, _], own) = rims[index];
                if tolerance.joins(point_on(from, to, middle.into()), middle) {
                    height = height.max(Some(own));
                }
            },
        );
        let [a, b] = ends.map(|end| outward[&end]);
        layout.blockers.extend(height.into_iter().flat_map(|height| wall(a, b, height)));
    }
}

/// Where the real wall stands, for each vertex at which a mesh that was shrunk by `inset` ends.
fn outward(mesh: &Mesh, inset: Len) -> BTreeMap<usize, Vec3> {
    let before: BTreeMap<_, _> = mesh.walls().map(|([from, to], _)| (to, from)).collect();
    let moved = |[at, after]: [usize; 2]| mitre(mesh.positions([before[&at], at, after]), inset);
    mesh.walls().map(|(ends, _)| (ends[0], moved(ends))).collect()
}
