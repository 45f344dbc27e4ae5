use aggro_sdk::Client;
use aggro_sdk::display::{Animation, Hurtbox, Telegraph, Volume};
use godot::prelude::*;

use super::contact;
use crate::{axes, seconds};

/// A hitbox that is live, one that is still to come, or the hurtbox of a part.
///
/// It comes from [method AggroClient.get_hitboxes], [method AggroClient.get_telegraphs] or
/// [member AggroPart.volume], in global axes, and describes one frame.
#[derive(GodotClass, Default)]
#[class(init)]
pub struct AggroVolume {
    /// One of the `SHAPE_` constants. Later releases may add shapes.
    #[var(no_set)]
    shape: i64,
    /// One end of a capsule, or the point on which an arc stands.
    #[var(no_set)]
    from: Vector3,
    /// The other end of a capsule, or the top of an arc's axis. A sphere's ends are the same.
    #[var(no_set)]
    to: Vector3,
    /// The radius, in metres.
    #[var(no_set)]
    radius: f32,
    /// An arc's height, in metres.
    #[var(no_set)]
    height: f32,
    /// The `rotation.y` at which -Z points along the middle of an arc.
    #[var(no_set)]
    facing: f32,
    /// How far an arc spreads to each side of its middle, in radians.
    #[var(no_set)]
    half_angle: f32,
    /// Seconds until the hitbox is live, or zero if it is.
    #[var(no_set)]
    time_until: f32,
    /// How much of the wait for the hitbox has passed, from 0 as the motion begins to 1.
    #[var(no_set)]
    progress: f32,
    /// For a telegraph, the seconds for which the hitbox will stay here.
    #[var(no_set)]
    duration: f32,
    /// For a telegraph, which of the motion's hitboxes it is. One that moves has a telegraph for each
    /// place.
    #[var(no_set)]
    hitbox: i64,
    /// For a telegraph, whether a parry will turn it.
    #[var(no_set)]
    parryable: bool,
    /// For a telegraph, whether a guard will stop it.
    #[var(no_set)]
    guardable: bool,
    /// For a telegraph, whether the body may still turn after its target, which would move it.
    #[var(no_set)]
    tracking: bool,
    /// For a telegraph, the `tags` that the pack gives the hit.
    #[var(no_set)]
    tags: Array<StringName>,
}

#[godot_api]
impl AggroVolume {
    /// Everything within [member radius] of the line between [member from] and [member to].
    #[constant]
    const SHAPE_CAPSULE: i64 = 0;
    /// A slice of an upright cylinder.
    #[constant]
    const SHAPE_ARC: i64 = 1;

    /// The point half way between [member from] and [member to], such as to aim at a part.
    #[func]
    fn get_centre(&self) -> Vector3 {
        (self.from + self.to) / 2.0
    }

    /// Whether the point is inside, or within about `margin` metres, such as a body's radius. This is
    /// for effects and hints. The client judges the hits.
    #[func]
    fn contains(&self, point: Vector3, #[opt(default = 0.0)] margin: f32) -> bool {
        let offset = point - self.from;
        if self.shape == Self::SHAPE_CAPSULE {
            let axis = self.to - self.from;
            let along = offset.dot(axis) / axis.length_squared().max(f32::EPSILON);
            return (offset - axis * along.clamp(0.0, 1.0)).length() <= self.radius + margin;
        }
        let local = axes::upright(self.facing).transposed() * offset;
        let distance = local.x.hypot(local.z);
        let past_edge = local.x.atan2(-local.z).abs() - self.half_angle;
        distance <= self.radius + margin
            && distance * past_edge.clamp(0.0, std::f32::consts::FRAC_PI_2).sin() <= margin
            && (-margin..=self.height + margin).contains(&local.y)
    }
}

impl AggroVolume {
    /// A live hitbox, or `None` for a shape that the addon has yet to learn.
    pub fn of(volume: Volume) -> Option<AggroVolume> {
        let live = AggroVolume { progress: 1.0, ..AggroVolume::default() };
        match volume {
            Volume::Capsule { from, to, radius } => {
                let (from, to) = (axes::vector(from), axes::vector(to));
                Some(AggroVolume { shape: Self::SHAPE_CAPSULE, from, to, radius, ..live })
            }
            Volume::Arc { base, radius, height, heading, half_width } => Some(AggroVolume {
                shape: Self::SHAPE_ARC,
                from: axes::vector(base),
                to: axes::vector(base) + Vector3::UP * height,
                radius,
                height,
                facing: axes::mirror_turn(heading),
                half_angle: half_width,
                ..live
            }),
            _ => None,
        }
    }

    /// A hitbox that is still to come in the motion that is `playing`.
    pub fn coming(coming: Telegraph, playing: Animation, client: &Client) -> Option<AggroVolume> {
        let rate = playing.rate.max(f32::EPSILON);
        Some(AggroVolume {
            time_until: seconds(coming.frames_until / rate),
            progress: playing.frame / (playing.frame + coming.frames_until),
            duration: seconds(f32::from(coming.frames_live) / rate),
            hitbox: coming.hitbox.into(),
            parryable: coming.parryable,
            guardable: coming.guardable,
            tracking: coming.tracking,
            tags: contact::tags(coming.hit, client),
            ..AggroVolume::of(coming.volume)?
        })
    }
}

/// One part of an enemy, such as a head or a tail, in one frame.
///
/// It comes from [method AggroClient.get_parts].
#[derive(GodotClass)]
#[class(no_init)]
pub struct AggroPart {
    /// The pack's name for the part.
    #[var(no_set)]
    name: StringName,
    /// Where the part can be hit, or `null` once it is severed.
    #[var(no_set)]
    volume: Option<Gd<AggroVolume>>,
    /// Whether the part has lost all its health.
    #[var(no_set)]
    broken: bool,
    /// Whether the part is broken and gone.
    #[var(no_set)]
    severed: bool,
}

impl AggroPart {
    pub fn of(part: Hurtbox, client: &Client) -> Gd<AggroPart> {
        Gd::from_object(AggroPart {
            name: client.part_name(part.part).unwrap_or_default().into(),
            volume: part.volume.and_then(AggroVolume::of).map(Gd::from_object),
            broken: part.broken,
            severed: part.volume.is_none(),
        })
    }
}
