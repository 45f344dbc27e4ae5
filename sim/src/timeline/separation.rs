//! Keeps the enemies of one timeline out of each other.

use crate::math::{Angle, Len, Vec3};
use crate::shape::Cylinder;

/// The most that crowding moves a body in a tick.
const MAX_NUDGE: Len = Len::mm(60);

/// Scratch space for separating bodies. It is reused, and carries nothing from one tick to the
/// next.
#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    /// The body that does not give way, and then one for each nudge.
    bodies: Vec<Cylinder>,
    nudges: Vec<Vec3>,
    /// For each body that was added, its least x and then its place, as one number to sort by.
    order: Vec<i64>,
}

impl Crowd {
    /// Makes room for `count` nudges.
    pub fn begin(&mut self, count: usize) {
        self.order.clear();
        self.nudges.clear();
        self.nudges.resize(count + 1, Vec3::ZERO);
        self.bodies.resize(count + 1, Cylinder::default());
    }

    /// Adds a body with the index of its nudge. The body with `None` does not give way.
    pub fn add(&mut self, body: Cylinder, index: Option<usize>) {
        let place = index.map_or(0, |index| index + 1);
        self.bodies[place] = body;
        self.order.push(((body.feet.x - body.radius).wide() << 32) | place as i64);
    }

    /// Works out the nudges, sweeping along x so that only neighbours are compared.
    pub fn resolve(&mut self) {
        self.order.sort_unstable();
        let place = |key: &i64| *key as u32 as usize;
        for (at, first) in self.order.iter().map(place).enumerate() {
            let a = self.bodies[first];
            let right = (a.feet.x + a.radius).wide() << 32;
            for second in self.order[at + 1..].iter().take_while(|key| **key < right).map(place) {
                let b = self.bodies[second];
                let (apart, clearance) = ((b.feet - a.feet).flat(), a.radius + b.radius);
                let level = || a.feet.y < b.feet.y + b.height && b.feet.y < a.feet.y + a.height;
                if apart.length_squared() >= clearance.squared() || !level() {
                    continue;
                }
                let distance = apart.length();
                let overlap = (clearance - distance) / 4;
                let push = if apart == Vec3::ZERO {
                    Vec3::along(Angle::ZERO, overlap)
                } else {
                    apart.map(|axis| axis.scaled(overlap.raw(), distance.raw()))
                };
                self.nudges[first] = self.nudges[first] - push;
                self.nudges[second] += push;
            }
        }
    }

    pub fn nudge(&self, index: usize) -> Vec3 {
        self.nudges[index + 1].limited(MAX_NUDGE)
    }
}
