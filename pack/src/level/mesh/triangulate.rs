//! Fills outlines with triangles.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::math::Vec3;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::sorted;

/// The side that begins at this corner of its outline crosses an earlier one.
#[derive(Clone, Copy, Debug)]
pub struct Crossing(pub usize);

/// The Delaunay triangles of what lies within an odd number of `outlines`, as seen from above.
/// They turn left, and do not depend on where an outline starts or which way it runs.
pub fn triangulate(outlines: &[Vec<Vec3>]) -> Result<Vec<[Vec3; 3]>, Crossing> {
    let corners: BTreeMap<_, _> = outlines.iter().flatten().map(|at| ((at.x, at.z), *at)).collect();
    let mut plane = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut handles = BTreeMap::new();
    let mut vertices = Vec::new();
    for (&(x, z), &at) in &corners {
        let point = Point2::new(x.raw().into(), z.raw().into());
        handles.insert((x, z), plane.insert(point).map_err(|_| Crossing(0))?);
        vertices.push(at);
    }

    // A side that is walked twice, as into a keyhole and back, bounds nothing.
    let mut borders = BTreeSet::new();
    for outline in outlines {
        for (index, from) in outline.iter().enumerate() {
            let [from, to] =
                [from, &outline[(index + 1) % outline.len()]].map(|at| handles[&(at.x, at.z)]);
            if from == to {
                continue;
            }
            let pieces = plane.try_add_constraint(from, to);
            if pieces.is_empty() {
                return Err(Crossing(index));
            }
            for piece in pieces {
                let ends = sorted(plane.directed_edge(piece).vertices().map(|end| end.index()));
                if !borders.remove(&ends) {
                    borders.insert(ends);
                }
            }
        }
    }

    let mut inside = vec![None; plane.num_all_faces()];
    let mut pending: Vec<_> = plane.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, from_inside)) = pending.pop() {
        if !edge.face().is_outer() && inside[edge.face().index()].is_none() {
            let crosses = borders.contains(&sorted(edge.vertices().map(|end| end.index())));
            inside[edge.face().index()] = Some(from_inside != crosses);
            pending.extend([edge.next(), edge.prev()].map(|on| (on.rev(), from_inside != crosses)));
        }
    }
    let filled = plane.inner_faces().filter(|face| inside[face.index()] == Some(true));
    Ok(filled.map(|face| face.vertices().map(|corner| vertices[corner.index()])).collect())
}
