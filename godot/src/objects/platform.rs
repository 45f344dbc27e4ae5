use aggro_sdk::Client;
use aggro_sdk::display::Platform;
use godot::prelude::*;

use crate::axes;

/// One of the level's lifts or moving platforms.
///
/// The [AggroClient] keeps one object for each and updates it in place. An [AggroPlatformBody] follows
/// it, and gives a character something to stand on.
#[derive(GodotClass)]
#[class(no_init)]
pub struct AggroPlatform {
    /// The pack's name for the platform.
    #[var(no_set)]
    pub name: StringName,
    /// Its size along X and along Z, in metres.
    #[var(no_set)]
    size: Vector2,
    /// The global position of the middle of its top, as it is to be drawn in this frame.
    #[var(no_set)]
    pub position: Vector3,
    /// That position at the latest tick, which is where a collider belongs.
    #[var(no_set)]
    pub tick_position: Vector3,
}

impl AggroPlatform {
    pub fn of(index: u8, platform: &Platform, client: &Client) -> Gd<AggroPlatform> {
        let position = axes::vector(platform.position);
        Gd::from_object(AggroPlatform {
            name: client.platform_name(index).unwrap_or_default().into(),
            size: Vector2::from_array(platform.size),
            position,
            tick_position: position,
        })
    }
}
