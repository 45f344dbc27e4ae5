//! Keeps the enemies of one timeline out of each other.

use crate::budget;
use crate::math::{Angle, Len, Vec3};
use crate::shape::Cylinder;
use crate::tick::Tick;

/// The most that crowding moves a body in a tick.
const MAX_NUDGE: Len = Len::mm(60);
/// The most bodies after it along x that one body is compared with in a tick, and pushes.
const MAX_LOOKS: usize = 64;
const MAX_PUSHES: usize = 8;

/// Scratch space for separating bodies. It is reused, and carries nothing from one tick to the
/// next.
#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    /// The body that does not give way, and then one for each nudge.
    bodies: Vec<Cylinder>,
    nudges: Vec<Vec3>,
    /// For each body that gives way, its least x and then its place, as one number to sort by.
    order: Vec<i64>,
    has_fixed: bool,
}

impl Crowd {
    /// Makes room for `count` nudges.
    pub fn begin(&mut self, count: usize) {
        self.order.clear();
        self.has_fixed = false;
        self.nudges.clear();
        self.nudges.resize(count + 1, Vec3::ZERO);
        self.bodies.resize(count + 1, Cylinder::default());
    }

    /// Adds a body with the index of its nudge. The body with `None` does not give way.
    pub fn add(&mut self, body: Cylinder, index: Option<usize>) {
        let place = index.map_or(0, |index| index + 1);
        self.bodies[place] = body;
        match index {
            Some(_) => self.order.push(((body.feet.x - body.radius).wide() << 32) | place as i64),
            None => self.has_fixed = true,
        }
    }

    /// Works out the nudges, sweeping along x so that only neighbours are compared. A body with too
    /// many of those looks at a different part of them on each tick.
    pub fn resolve(&mut self, now: Tick) {
        let Crowd { bodies, nudges, order, has_fixed } = self;
        order.sort_unstable();
        let place = |key: &i64| *key as u32 as usize;
        for (at, first) in order.iter().map(place).enumerate() {
            let (a, later) = (bodies[first], &order[at + 1..]);
            if *has_fixed && let Some(push) = push(bodies[0], a) {
                nudges[first] += push;
            }
            let right = (a.feet.x + a.radius).wide() << 32;
            let count = match later.get(MAX_LOOKS) {
                Some(key) if *key < right => later.partition_point(|key| *key < right),
                _ => later.iter().take_while(|key| **key < right).count(),
            };
            let stride = count.div_ceil(MAX_LOOKS).max(1);
            budget::spend(count / stride / 2);
            let others = later[..count].iter().skip(now.0 as usize % stride).step_by(stride);
            let pushes = others.map(place).filter_map(|it| Some((it, push(a, bodies[it])?)));
            for (second, push) in pushes.take(MAX_PUSHES) {
                nudges[first] = nudges[first] - push;
                nudges[second] += push;
            }
        }
    }

    pub fn nudge(&self, index: usize) -> Vec3 {
        self.nudges[index + 1].limited(MAX_NUDGE)
    }
}

/// How `a` pushes `b`, if they overlap.
#[inline]
fn push(a: Cylinder, b: Cylinder) -> Option<Vec3> {
    let (apart, clearance) = ((b.feet - a.feet).flat(), a.radius + b.radius);
    let level = || a.feet.y < b.feet.y + b.height && b.feet.y < a.feet.y + a.height;
    if apart.length_squared() >= clearance.squared() || !level() {
        return None;
    }
    budget::spend(4);
    let distance = apart.length();
    let overlap = (clearance - distance) / 4;
    Some(if apart == Vec3::ZERO {
        Vec3::along(Angle::ZERO, overlap)
    } else {
        apart.map(|axis| axis.scaled(overlap.raw(), distance.raw()))
    })
}
