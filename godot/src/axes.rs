//! The mirror between Aggro's axes and Godot's.
//!
//! Both have y up and a body's x to its right. Ahead is +z in Aggro and -z in Godot, so z changes
//! sign, and so does every turn.

use std::f32::consts::{PI, TAU};

use godot::prelude::*;

pub fn vector([x, y, z]: [f32; 3]) -> Vector3 {
    Vector3::new(x, y, -z)
}

pub fn point(vector: Vector3) -> [f32; 3] {
    [vector.x, vector.y, -vector.z]
}

/// Turns Aggro's facing into Godot's `rotation.y`, or the reverse, within half a turn of zero.
pub fn mirror_turn(radians: f32) -> f32 {
    (PI - radians).rem_euclid(TAU) - PI
}

/// The basis of a node whose `rotation.y` is `yaw`.
pub fn upright(yaw: f32) -> Basis {
    Basis::from_axis_angle(Vector3::UP, yaw)
}

/// The unit vector of one of Aggro's headings, raised by `pitch`.
pub fn direction(heading: f32, pitch: f32) -> Vector3 {
    vector([heading.sin() * pitch.cos(), pitch.sin(), heading.cos() * pitch.cos()])
}

/// Aggro's heading along `direction`, unless that is upright or zero.
pub fn heading(direction: Vector3) -> Option<f32> {
    let [right, _, ahead] = point(direction);
    (right != 0.0 || ahead != 0.0).then(|| right.atan2(ahead))
}

/// How far above level `direction` points.
pub fn pitch(direction: Vector3) -> f32 {
    direction.y.atan2(direction.x.hypot(direction.z))
}
