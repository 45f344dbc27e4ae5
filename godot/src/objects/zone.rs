use aggro_sdk::Client;
use aggro_sdk::display::Zone;
use godot::prelude::*;

use super::AggroFigure;
use crate::{axes, content, seconds};

/// An area that lingers on the floor, such as fire, a trap or a healing circle.
///
/// The [AggroClient] keeps one object for each zone and updates it in place.
#[derive(GodotClass)]
#[class(no_init)]
pub struct AggroZone {
    /// The pack's name for the zone.
    #[var(no_set)]
    kind: StringName,
    /// Whether the zone is still there.
    #[var(no_set)]
    pub present: bool,
    /// The global position of its centre, on the floor.
    #[var(no_set)]
    position: Vector3,
    /// A `global_transform` at [member position].
    #[var(no_set)]
    transform: Transform3D,
    /// How far it reaches from its centre, in metres.
    #[var(no_set)]
    radius: f32,
    /// How far it rises from the floor, in metres.
    #[var(no_set)]
    height: f32,
    /// Whether it can hurt this client's player.
    #[var(no_set)]
    hostile: bool,
    /// Seconds until it can first hit this client's player, or zero if it can.
    #[var(no_set)]
    time_until: f32,
    /// Seconds until it is gone.
    #[var(no_set)]
    time_left: f32,
    /// The body that placed it. It is never `null`, but may not be [member AggroFigure.present].
    #[var(no_set)]
    attacker: Gd<AggroFigure>,
}

impl AggroZone {
    pub fn place(zone: &Zone, attacker: Gd<AggroFigure>, client: &Client) -> Gd<AggroZone> {
        Gd::from_object(AggroZone {
            kind: client.zone_name(zone.zone).unwrap_or_default().into(),
            present: true,
            position: Vector3::ZERO,
            transform: Transform3D::IDENTITY,
            radius: zone.radius,
            height: content::zone_height(client, zone).unwrap_or_default(),
            hostile: zone.hostile,
            time_until: 0.0,
            time_left: 0.0,
            attacker,
        })
    }

    /// Takes on this frame's values.
    pub fn show(&mut self, zone: &Zone) {
        (self.position, self.hostile) = (axes::vector(zone.centre), zone.hostile);
        self.transform.origin = self.position;
        self.time_until = seconds(zone.armed_in as f32);
        self.time_left = seconds(zone.ends_in as f32);
    }
}
