//! A face of an imported file, and its triangles.

use aggro_sim::math::Vec3;

use crate::level::mesh::{area, triangulate};
use crate::reading::Cx;
use crate::report::{Problem, Span};

/// A face's corners in the level's space, and where it is written.
pub struct Polygon {
    pub corners: Vec<Vec3>,
    pub span: Span,
}

impl Polygon {
    /// How much of the face looks along x, y and z, in square metres.
    pub fn exposure(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| {
            let seen: Vec<Vec3> = self.corners.iter().map(|at| viewed(*at, axis)).collect();
            let fan = seen.windows(2).map(|pair| area([seen[0], pair[0], pair[1]]) as f64);
            fan.sum::<f64>().abs() / 2.0 / 65_536.0 / 65_536.0
        })
    }

    /// The axis that the face looks most along.
    pub fn axis(&self) -> usize {
        let exposure = self.exposure();
        (0..3).max_by(|a, b| exposure[*a].total_cmp(&exposure[*b])).unwrap_or(1)
    }

    /// Triangles that turn as the face does. Art is often untidy, so a face whose edges cross is taken too.
    pub fn oriented(&self) -> Vec<[Vec3; 3]> {
        let fan = |corners: &[Vec3]| -> Vec<[Vec3; 3]> {
            corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]).collect()
        };
        if self.corners.len() == 3 {
            return fan(&self.corners);
        }
        let axis = self.axis();
        let seen: Vec<Vec3> = self.corners.iter().map(|at| viewed(*at, axis)).collect();
        let turns: Vec<i128> = fan(&seen).into_iter().map(|own| area(own).into()).collect();
        let turn = turns.iter().sum::<i128>().signum();
        let is_concave = turns.iter().any(|own| own * turn < 0);
        let Some(Ok(triangles)) = is_concave.then(|| triangulate(&[seen])) else {
            return fan(&self.corners);
        };
        let turned = |[a, b, c]: [Vec3; 3]| if turn < 0 { [a, c, b] } else { [a, b, c] };
        triangles.into_iter().map(|own| turned(own).map(|at| viewed(at, axis))).collect()
    }

    /// The face's triangles as seen along `axis`, turning left. Crossing edges are reported.
    pub fn triangles(&self, cx: &Cx, axis: usize) -> Vec<[Vec3; 3]> {
        let seen: Vec<Vec3> = self.corners.iter().map(|at| viewed(*at, axis)).collect();
        let triangles = match seen[..] {
            [a, b, c] if area([a, b, c]) < 0 => Ok(vec![[a, c, b]]),
            [a, b, c] => Ok(vec![[a, b, c]]),
            _ => triangulate(&[seen]),
        };
        let triangles = triangles.unwrap_or_else(|_| {
            let hint = "list its corners in order round it, or export triangles";
            cx.error(self.span, Problem::new("the edges of this face cross", hint));
            Vec::new()
        });
        triangles.into_iter().map(|corners| corners.map(|at| viewed(at, axis))).collect()
    }
}

/// `at` with `axis` and y exchanged. Doing so twice gives `at` back.
fn viewed(at: Vec3, axis: usize) -> Vec3 {
    let mut axes = [at.x, at.y, at.z];
    axes.swap(axis, 1);
    Vec3::new(axes[0], axes[1], axes[2])
}
