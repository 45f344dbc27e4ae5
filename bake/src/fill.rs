//! Fills each sheet's outlines with triangles, and adds corners until they follow the ground.

use std::collections::HashSet;

use spade::handles::{FixedFaceHandle, InnerTag};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use crate::Error;
use crate::geometry::{Point, Triangle};
use crate::ground::{Ground, NONE};
use crate::outlines::Outline;
use crate::sheets::Sheets;

/// Each round adds at most one corner to a triangle. Terrain takes about thirty.
const MAX_ROUNDS: usize = 400;
/// Triangles in one bake, before flat ones are merged.
const MAX_TRIANGLES: usize = 1_000_000;

struct Vertex(Point);

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.0[0], self.0[2])
    }
}

type Mesh = ConstrainedDelaunayTriangulation<Vertex>;
type Face = FixedFaceHandle<InnerTag>;

/// The floor's triangles, on the grid.
pub fn triangles(
    ground: &Ground,
    sheets: &Sheets,
    outlines: &[Vec<Outline>],
    slack: &[f32],
) -> Result<Vec<Triangle>, Error> {
    let (mut triangles, mut held) = (Vec::new(), vec![NONE; ground.grid.columns()]);
    for (cells, outlines) in sheets.cells.iter().zip(outlines) {
        let cells = || cells.iter().map(|cell| *cell as usize);
        // A cell on the edge may lie outside the straightened outline, which has its heights already.
        let is_inner =
            |cell: &usize| (0..4).all(|side| sheets.within(ground, *cell, side).is_some());
        cells().filter(is_inner).for_each(|cell| held[ground.column_of(cell)] = cell as u32);
        let worst = |triangle: Triangle| {
            let mut worst = None;
            ground.grid.cover(triangle, |column, y| {
                if let Some(cell) = ground.cells.get(held[column] as usize) {
                    let error =
                        (f64::from(cell.y) - y).abs() / f64::from(slack[held[column] as usize]);
                    if error > worst.map_or(1.0, |(known, _)| known) {
                        worst = Some((error, cell.middle()));
                    }
                }
            });
            worst
        };
        let mut mesh = outlined(outlines).ok_or(Error::TooIntricate)?;
        refine(&mut mesh, MAX_TRIANGLES.saturating_sub(triangles.len()), worst)?;
        triangles.extend(inside(&mesh).into_iter().map(|face| corners(&mesh, face)));
        cells().for_each(|cell| held[ground.column_of(cell)] = NONE);
    }
    Ok(triangles)
}

fn outlined(outlines: &[Outline]) -> Option<Mesh> {
    let mut mesh = Mesh::new();
    let mut insert = |outline: &Outline| -> Option<Vec<_>> {
        outline.iter().map(|corner| mesh.insert(Vertex(corner.point())).ok()).collect()
    };
    for ring in outlines.iter().map(&mut insert).collect::<Option<Vec<_>>>()? {
        for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            if from != to && mesh.try_add_constraint(*from, *to).is_empty() {
                return None;
            }
        }
    }
    Some(mesh)
}

/// Adds the point that `worst` finds in a triangle, with the greatest errors first, until it finds none.
fn refine(
    mesh: &mut Mesh,
    most: usize,
    worst: impl Fn(Triangle) -> Option<(f64, Point)>,
) -> Result<(), Error> {
    let name = |mesh: &Mesh, face: Face| {
        let mut indices = mesh.face(face).vertices().map(|corner| corner.index());
        indices.sort_unstable();
        indices
    };
    let mut measured = HashSet::new();
    for _ in 0..MAX_ROUNDS {
        let faces = inside(mesh);
        if faces.len() > most {
            break;
        }
        let mut wanted: Vec<_> = (faces.into_iter())
            .filter(|face| measured.insert(name(mesh, *face)))
            .filter_map(|face| Some((worst(corners(mesh, face))?, face, name(mesh, face))))
            .collect();
        if wanted.is_empty() {
            return Ok(());
        }
        wanted.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        for ((_, at), face, known) in wanted {
            // A triangle that an earlier point has replaced is measured again in the next round.
            if name(mesh, face) == known {
                let near = mesh.face(face).vertices()[0].fix();
                mesh.insert_with_hint(Vertex(at), near).map_err(|_| Error::TooIntricate)?;
            }
        }
    }
    Err(Error::TooIntricate)
}

fn corners(mesh: &Mesh, face: Face) -> Triangle {
    mesh.face(face).vertices().map(|corner| corner.data().0)
}

/// The faces within an odd number of outlines.
fn inside(mesh: &Mesh) -> Vec<Face> {
    let mut is_inside = vec![None; mesh.num_all_faces()];
    let mut pending: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, from_inside)) = pending.pop() {
        if !edge.face().is_outer() && is_inside[edge.face().index()].is_none() {
            let own = from_inside != edge.is_constraint_edge();
            is_inside[edge.face().index()] = Some(own);
            pending.extend([edge.next(), edge.prev()].map(|side| (side.rev(), own)));
        }
    }
    mesh.fixed_inner_faces().filter(|face| is_inside[face.index()] == Some(true)).collect()
}
