//! Lays edges along the outline of an area, so that each face is wholly in it or wholly out.

use aggro_sim::level::{Area, Bounds, Point};
use aggro_sim::math::{Len, Vec3};

use super::carve::Plane;
use super::edit::ON_LINE;
use super::{Face, Mesh};

/// A search tries one way into each face, so a long border has a vertex about this often.
const POST_SPACING: Len = Len::metres(3);
/// The most vertices that are put along one border, unless it has more corners.
const MAX_POSTS: usize = 64;

/// The box round some of an area's corners, over all of the area's height.
fn column(area: &Area, corners: &[Vec3]) -> Bounds {
    let ends = corners.iter().flat_map(|at| [area.bottom, area.top].map(|y| Vec3 { y, ..*at }));
    Bounds::around(ends).grown(Len::mm(10).wide())
}

impl Mesh {
    pub fn lay_border(&mut self, area: &Area) {
        let sides =
            || area.outline.iter().copied().zip(area.outline.iter().copied().cycle().skip(1));
        let most = (MAX_POSTS / area.outline.len()).max(1) as i32;
        for (from, to) in sides() {
            let posts = ((to - from).flat().length().raw() / POST_SPACING.raw()).clamp(1, most);
            for post in (0..posts).map(|at| from + (to - from).map(|axis| axis.scaled(at, posts))) {
                for face in self.near(&column(area, &[post])) {
                    self.pierce(face, post.into());
                }
            }
        }
        for (from, to) in sides() {
            for ends in self.lay(&column(area, &[from, to]), from.into(), to.into()) {
                self.marks.entry(ends).or_default();
            }
        }
    }

    /// The faces in an area whose border has been laid.
    pub fn faces_in(&mut self, area: &Area) -> Vec<usize> {
        let mut faces = self.near(&column(area, &area.outline));
        faces.retain(|face| area.contains(self.centre(&self.faces[*face])));
        faces
    }

    /// Puts a vertex at a point, if that is on the face and is not yet one of its corners.
    fn pierce(&mut self, index: usize, at: Point) {
        let face = self.faces[index];
        let is_at = |other: Point| (other - at).length() <= ON_LINE;
        let is_on = |[a, b]: &[usize; 2]| is_at(at.nearest_on(self.at(*a), self.at(*b)));
        let is_left = |[a, b]: [usize; 2]| (self.at(b) - self.at(a)).cross(at - self.at(a)) > 0;
        if face.corners.iter().any(|corner| is_at(self.at(*corner))) {
            return;
        }
        if let Some(side) = face.sides().into_iter().find(is_on) {
            self.split(side, at);
        } else if face.sides().into_iter().all(is_left) {
            let vertex = self.vertices.len();
            self.vertices.push(Plane::of(self.positions(face.corners)).over(at));
            let next = self.faces.len();
            for (slot, [a, b]) in [index, next, next + 1].into_iter().zip(face.sides()) {
                self.set(slot, Face { corners: [a, b, vertex], ..face });
            }
        }
    }
}
