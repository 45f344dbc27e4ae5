//! Keeps the enemies of one timeline out of each other.

use crate::math::{Angle, Len, Vec3};
use crate::shape::Cylinder;

/// The most that crowding moves a body in a tick.
const MAX_NUDGE: Len = Len::mm(60);

/// Reused from tick to tick, and holds nothing between them.
#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    /// Each body with the index of its nudge; `None` does not give way.
    bodies: Vec<(Cylinder, Option<usize>)>,
    nudges: Vec<Vec3>,
}

impl Crowd {
    /// Works out `count` nudges, sweeping along x so that only neighbours are compared.
    pub fn resolve(
        &mut self,
        count: usize,
        bodies: impl Iterator<Item = (Cylinder, Option<usize>)>,
    ) {
        self.nudges.clear();
        self.nudges.resize(count, Vec3::ZERO);
        self.bodies.clear();
        self.bodies.extend(bodies);
        self.bodies.sort_unstable_by_key(|(body, index)| (body.feet.x - body.radius, *index));
        for (at, &(a, a_index)) in self.bodies.iter().enumerate() {
            let right = a.feet.x + a.radius;
            let near =
                self.bodies[at + 1..].iter().take_while(|(b, _)| b.feet.x - b.radius < right);
            for &(b, b_index) in near {
                let (apart, clearance) = ((b.feet - a.feet).flat(), a.radius + b.radius);
                let level = a.feet.y < b.feet.y + b.height && b.feet.y < a.feet.y + a.height;
                if !level || apart.length_squared() >= clearance.squared() {
                    continue;
                }
                let overlap = (clearance - apart.length()) / 4;
                let push = if apart == Vec3::ZERO {
                    Vec3::along(Angle::ZERO, overlap)
                } else {
                    apart.with_length(overlap)
                };
                if let Some(index) = a_index {
                    self.nudges[index] = self.nudges[index] - push;
                }
                if let Some(index) = b_index {
                    self.nudges[index] += push;
                }
            }
        }
    }

    pub fn nudge(&self, index: usize) -> Vec3 {
        self.nudges[index].limited(MAX_NUDGE)
    }
}
