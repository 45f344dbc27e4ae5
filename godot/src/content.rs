//! What the addon reads from the pack that the stable API does not show.

use aggro_sdk::display::{Figure, Missile, Zone};
use aggro_sdk::node::Len;
use aggro_sdk::{BodyId, Client, MotionId};
use godot::prelude::*;

use crate::axes;

pub fn death_motion(client: &Client, figure: &Figure) -> Option<MotionId> {
    let (content, kind) = (client.session()?.stage().content(), usize::from(figure.kind));
    let build = match figure.id {
        BodyId::Enemy(_) => &content.kinds.rows().get(kind)?.build,
        BodyId::Player(_) => &content.classes.rows().get(kind)?.build,
    };
    build.death
}

/// The names of the moves of the player's class.
pub fn move_names(client: &Client) -> Option<impl Iterator<Item = &str>> {
    let class = usize::from(client.latest().me.as_ref()?.figure.kind);
    let class = client.session()?.stage().content().classes.rows().get(class)?;
    Some(class.moves.iter().map(|(name, _)| name.as_str()))
}

pub fn shot_radius(client: &Client, missile: &Missile) -> Option<f32> {
    Some(metres(client.session()?.stage().content().projectiles.get(missile.projectile)?.radius))
}

pub fn zone_height(client: &Client, zone: &Zone) -> Option<f32> {
    Some(metres(client.session()?.stage().content().zones.get(zone.zone)?.height))
}

pub fn encounter_name(client: &Client) -> Option<&str> {
    Some(&client.session()?.stage().encounter().name)
}

/// Both ends of each edge at which the level's floor stops.
pub fn outline(client: &Client) -> Option<impl Iterator<Item = Vector3>> {
    let ends = client.session()?.stage().level().outline().flatten();
    Some(ends.map(|end| axes::vector([end.x, end.y, end.z].map(metres))))
}

fn metres(length: Len) -> f32 {
    length.raw() as f32 / Len::PER_METRE as f32
}
