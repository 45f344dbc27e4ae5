use aggro_sdk::display::Missile;
use aggro_sdk::event::Beam;
use aggro_sdk::{Client, TICKS_PER_SECOND};
use godot::prelude::*;

use super::{AggroFigure, contact};
use crate::{axes, content};

/// A projectile, as it is to be drawn in this frame.
///
/// The [AggroClient] keeps one shot for each projectile and updates it in place.
#[derive(GodotClass)]
#[class(no_init)]
pub struct AggroShot {
    /// The pack's name for the projectile.
    #[var(no_set)]
    kind: StringName,
    /// Whether the projectile is still in flight.
    #[var(no_set)]
    pub present: bool,
    /// The global position of its centre.
    #[var(no_set)]
    position: Vector3,
    /// The radius within which it hits, in metres.
    #[var(no_set)]
    radius: f32,
    /// Metres a second, in global axes.
    #[var(no_set)]
    velocity: Vector3,
    /// A `global_transform` at [member position], whose -Z points along the flight.
    #[var(no_set)]
    transform: Transform3D,
    /// Whether it can hurt this client's player.
    #[var(no_set)]
    hostile: bool,
    /// The body that launched it. It is never `null`, but may not be [member AggroFigure.present].
    #[var(no_set)]
    attacker: Gd<AggroFigure>,
}

impl AggroShot {
    pub fn launch(missile: &Missile, attacker: Gd<AggroFigure>, client: &Client) -> Gd<AggroShot> {
        Gd::from_object(AggroShot {
            kind: client.projectile_name(missile.projectile).unwrap_or_default().into(),
            present: true,
            position: Vector3::ZERO,
            radius: content::shot_radius(client, missile).unwrap_or_default(),
            velocity: Vector3::ZERO,
            transform: Transform3D::IDENTITY,
            hostile: missile.hostile,
            attacker,
        })
    }

    /// Takes on this frame's values. `latest` is the shot at the latest tick, whose ends are a whole
    /// tick apart and so give its speed.
    pub fn show(&mut self, missile: &Missile, latest: Option<&Missile>) {
        (self.position, self.hostile) = (axes::vector(missile.position), missile.hostile);
        self.transform.origin = self.position;
        let Some(latest) = latest else { return };
        let step = axes::vector(latest.position) - axes::vector(latest.from);
        self.velocity = step * TICKS_PER_SECOND as f32;
        if step != Vector3::ZERO {
            let angles = Vector3::new(axes::pitch(step), (-step.x).atan2(-step.z), 0.0);
            self.transform.basis = Basis::from_euler(EulerOrder::YXZ, angles);
        }
    }
}

/// One pellet of a hitscan shot. It lasts a single tick, so draw its tracer from this.
///
/// It comes with [signal AggroClient.ray_fired].
#[derive(GodotClass)]
#[class(no_init)]
pub struct AggroRay {
    /// The global position of the muzzle.
    #[var(no_set)]
    from: Vector3,
    /// Where a wall, a body or its range stopped the ray.
    #[var(no_set)]
    to: Vector3,
    /// Whether it can hurt this client's player.
    #[var(no_set)]
    hostile: bool,
    /// The body that fired. It is never `null`, but may not be [member AggroFigure.present].
    #[var(no_set)]
    attacker: Gd<AggroFigure>,
    /// The `tags` that the pack gives the hit.
    #[var(no_set)]
    tags: Array<StringName>,
}

impl AggroRay {
    pub fn of(beam: Beam, attacker: Gd<AggroFigure>, client: &Client) -> Gd<AggroRay> {
        let (from, to) = (axes::vector(beam.muzzle()), axes::vector(beam.end()));
        let tags = contact::tags(beam.hit, client);
        Gd::from_object(AggroRay { from, to, hostile: beam.hostile, attacker, tags })
    }
}
