//! Makes a model of fewer triangles by moving corners onto their neighbours (Garland and Heckbert's
//! quadrics). Faces that shared an edge still do, so no ray slips between them.

use crate::geometry::{Point, Triangle, cross, dot, minus, normal, unit};

/// Each pass removes up to about a quarter of the corners.
const MAX_PASSES: usize = 64;
/// A corner of more faces is neither moved nor moved onto.
const MAX_FAN: usize = 64;

/// The sum of the squared distances to some planes, as a function of a point.
#[derive(Clone, Copy, Default)]
struct Quadric([f64; 10]);

impl Quadric {
    /// The plane through `at` that has the unit normal `facing`.
    fn plane(facing @ [a, b, c]: Point, at: Point) -> Quadric {
        let d = -dot(facing, at);
        Quadric([a * a, b * b, c * c, a * b, a * c, b * c, a * d, b * d, c * d, d * d])
    }

    fn add(&mut self, other: Quadric) {
        self.0.iter_mut().zip(other.0).for_each(|(own, more)| *own += more);
    }

    fn at(&self, [x, y, z]: Point) -> f64 {
        let [xx, yy, zz, xy, xz, yz, dx, dy, dz, dd] = self.0;
        let mixed = xy * x * y + xz * x * z + yz * y * z + dx * x + dy * y + dz * z;
        xx * x * x + yy * y * y + zz * z * z + 2.0 * mixed + dd
    }
}

struct Model {
    points: Vec<Point>,
    /// A face that has collapsed names a corner twice.
    faces: Vec<[usize; 3]>,
    /// The faces round each corner.
    fans: Vec<Vec<usize>>,
    /// The planes of the faces and borders that each corner stands for.
    quadrics: Vec<Quadric>,
}

/// No corner moves more than `error` from the plane of any face that it stands for.
pub fn simplify(triangles: &[Triangle], error: f64) -> Vec<Triangle> {
    let mut model = Model::new(triangles);
    let mut is_due = vec![true; model.points.len()];
    for _ in 0..MAX_PASSES {
        // The neighbours of a corner that has moved wait for the next pass, which keeps faces even.
        let mut is_touched = vec![false; is_due.len()];
        for corner in 0..is_due.len() {
            if is_due[corner] && !is_touched[corner] {
                model.remove(corner, error).into_iter().for_each(|near| is_touched[near] = true);
            }
        }
        is_due = is_touched;
        if !is_due.contains(&true) {
            break;
        }
    }
    let faces = distinct(std::mem::take(&mut model.faces));
    faces.into_iter().map(|face| model.triangle(face)).collect()
}

/// Each face of three different corners, once, whichever way it faces.
fn distinct(mut faces: Vec<[usize; 3]>) -> Vec<[usize; 3]> {
    faces.iter_mut().for_each(|face| face.sort_unstable());
    faces.retain(|[a, b, c]| a != b && b != c);
    faces.sort_unstable();
    faces.dedup();
    faces
}

impl Model {
    fn new(triangles: &[Triangle]) -> Model {
        let whole = |at: &Point| at.map(|axis| axis as i32);
        let mut corners: Vec<_> = triangles.as_flattened().iter().map(whole).zip(0..).collect();
        corners.sort_unstable();
        let (mut points, mut faces) = (Vec::new(), vec![[0; 3]; triangles.len()]);
        for alike in corners.chunk_by(|a, b| a.0 == b.0) {
            alike.iter().for_each(|(_, at): &(_, usize)| faces[at / 3][at % 3] = points.len());
            points.push(alike[0].0.map(f64::from));
        }
        let (fans, quadrics) =
            (vec![Vec::new(); points.len()], vec![Quadric::default(); points.len()]);
        let mut model = Model { points, faces: distinct(faces), fans, quadrics };

        let mut sides = Vec::new();
        for (index, face @ [a, b, c]) in model.faces.iter().copied().enumerate() {
            let plane = Quadric::plane(unit(normal(model.triangle(face))), model.points[a]);
            for corner in face {
                model.fans[corner].push(index);
                model.quadrics[corner].add(plane);
            }
            sides.extend([([a, b], c), ([b, c], a), ([a, c], b)]);
        }
        sides.sort_unstable();
        for shared in sides.chunk_by(|a, b| a.0 == b.0) {
            let inward = |&([a, b], apex): &([usize; 2], usize)| {
                let triangle = model.triangle([a, b, apex]);
                unit(cross(normal(triangle), minus(triangle[1], triangle[0])))
            };
            // An edge where the surface ends or folds back must not be drawn in along the surface.
            if !matches!(shared, [one, other] if dot(inward(one), inward(other)) < 0.5) {
                let (ends, mut border) = (shared[0].0, Quadric::default());
                shared
                    .iter()
                    .for_each(|it| border.add(Quadric::plane(inward(it), model.points[ends[0]])));
                ends.into_iter().for_each(|end| model.quadrics[end].add(border));
            }
        }
        model
    }

    fn triangle(&self, [a, b, c]: [usize; 3]) -> Triangle {
        [self.points[a], self.points[b], self.points[c]]
    }

    /// Moves a corner onto the nearest neighbour that will do. Gives its neighbours if it has moved.
    fn remove(&mut self, corner: usize, error: f64) -> Vec<usize> {
        if self.fans[corner].len() > MAX_FAN {
            return Vec::new();
        }
        let mut around: Vec<usize> =
            self.fans[corner].iter().flat_map(|it| self.faces[*it]).collect();
        around.sort_unstable();
        around.dedup();
        around.retain(|other| *other != corner);
        let moved =
            |face: usize, to: usize| self.faces[face].map(|it| if it == corner { to } else { it });
        let will_do = |to: &usize| {
            self.quadrics[corner].at(self.points[*to]) <= error * error + 0.01
                && self.fans[*to].len() <= MAX_FAN
                && self.fans[corner].iter().filter(|it| !self.faces[**it].contains(to)).all(
                    |face| {
                        let [old, new] = [self.faces[*face], moved(*face, *to)];
                        dot(unit(normal(self.triangle(old))), unit(normal(self.triangle(new))))
                            > 0.5
                    },
                )
        };
        let distance = |to: &usize| {
            let way = minus(self.points[*to], self.points[corner]);
            dot(way, way) as u64
        };
        let Some(to) = around.iter().copied().filter(will_do).min_by_key(distance) else {
            return Vec::new();
        };
        for face in std::mem::take(&mut self.fans[corner]) {
            let old = self.faces[face];
            if old.contains(&to) {
                old.into_iter().for_each(|own| self.fans[own].retain(|it| *it != face));
            } else {
                self.fans[to].push(face);
            }
            self.faces[face] = old.map(|it| if it == corner { to } else { it });
        }
        let planes = self.quadrics[corner];
        self.quadrics[to].add(planes);
        around
    }
}
