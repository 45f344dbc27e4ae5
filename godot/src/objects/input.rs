use aggro_sdk::display::Avatar;
use aggro_sdk::input::Controls;
use aggro_sdk::{Client, MotionId};
use godot::global::Error;
use godot::prelude::*;

use crate::{axes, refuse};

/// The sticks of a gamepad, for Aggro's reference character controller.
///
/// Set them on [member AggroClient.controls]. They hold until they are changed.
#[derive(GodotClass)]
#[class(init, tool)]
pub struct AggroControls {
    /// The global direction to move in. A length of 1 or more is top speed, and `y` is ignored.
    #[var(set)]
    travel: Vector3,
    /// The global direction to face. While it is zero, the player turns the way that they travel.
    #[var(set)]
    look: Vector3,
    /// The global direction of the player's shots, up and down too, such as [method AggroClient.aim_at]
    /// gives. While it is zero, they go level and straight ahead.
    #[var(set)]
    aim: Vector3,
    /// Whether the button of the latest move is still down, which keeps a charge going.
    #[var]
    holding: bool,
}

#[godot_api]
impl AggroControls {
    #[func]
    fn set_travel(&mut self, travel: Vector3) {
        self.travel = finite_or_zero("travel", travel);
    }

    #[func]
    fn set_look(&mut self, look: Vector3) {
        self.look = finite_or_zero("look", look);
    }

    #[func]
    fn set_aim(&mut self, aim: Vector3) {
        self.aim = finite_or_zero("aim", aim);
    }
}

impl AggroControls {
    pub fn with_action(&self, action: Option<MotionId>) -> Controls {
        let [x, _, z] = axes::point(self.travel);
        let length = x.hypot(z).max(1.0);
        let mut controls =
            Controls::new([x / length, z / length], axes::heading(self.look), action);
        (controls.aim, controls.pitch) = (axes::heading(self.aim), axes::pitch(self.aim));
        controls.holding = self.holding;
        controls
    }

    /// An input that aims and holds as these controls do.
    pub fn placed(&self, position: Vector3, facing: f32, action: StringName) -> AggroInput {
        AggroInput { position, facing, action, aim: self.aim, holding: self.holding }
    }
}

fn finite_or_zero(property: &str, vector: Vector3) -> Vector3 {
    if vector.is_finite() {
        return vector;
    }
    refuse(Error::ERR_INVALID_PARAMETER, format!("controls.{property} cannot be {vector}"));
    Vector3::ZERO
}

/// Where the game's own character controller has put the player for one tick.
///
/// Give it to [method AggroClient.submit]. An [AggroBody] does that for a [CharacterBody3D].
#[derive(GodotClass)]
#[class(init)]
pub struct AggroInput {
    /// The global position of the feet.
    #[var]
    pub position: Vector3,
    /// The `rotation.y` of a model that faces -Z.
    #[var]
    pub facing: f32,
    /// A move of the player's class that begins at this tick, or empty.
    #[var]
    pub action: StringName,
    /// The global direction of the player's shots, or zero for level and straight ahead.
    #[var]
    pub aim: Vector3,
    /// Whether the button of the latest move is still down, which keeps a charge going.
    #[var]
    pub holding: bool,
}

/// The player's own body at the latest tick, exactly as it was judged.
///
/// A character controller reads it from [method AggroClient.get_avatar] after each tick.
#[derive(GodotClass)]
#[class(no_init)]
pub struct AggroAvatar {
    /// The global position of the feet.
    #[var(no_set)]
    position: Vector3,
    /// The `rotation.y` of a model that faces -Z.
    #[var(no_set)]
    facing: f32,
    /// Whether the character must be moved to [member position]: it has entered, or was grabbed,
    /// respawned, teleported, reset or corrected.
    #[var(no_set)]
    placed: bool,
    /// Knockback, in metres, to add to the next tick's movement.
    #[var(no_set)]
    push: Vector3,
    /// How far the platform that the player rides will carry them in the next tick.
    #[var(no_set)]
    carry: Vector3,
    /// The motion that is playing, or empty. It may be a stagger or a death.
    #[var(no_set)]
    motion: StringName,
    /// The health that is left.
    #[var(no_set)]
    health: i32,
}

impl AggroAvatar {
    pub fn of(me: &Avatar, client: &Client) -> Gd<AggroAvatar> {
        let motion = me.figure.animation.and_then(|now| client.motion_name(now.motion));
        let ride = me.figure.platform.and_then(|it| client.latest().platforms.get(usize::from(it)));
        Gd::from_object(AggroAvatar {
            position: axes::vector(me.figure.position),
            facing: axes::mirror_turn(me.figure.facing),
            placed: me.placed,
            push: axes::vector(me.push),
            carry: ride.map_or(Vector3::ZERO, |platform| axes::vector(platform.step)),
            motion: motion.unwrap_or_default().into(),
            health: me.figure.health,
        })
    }
}
