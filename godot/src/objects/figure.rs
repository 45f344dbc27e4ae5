use aggro_sdk::display::Figure;
use aggro_sdk::{BodyId, Client};
use godot::prelude::*;

use super::{AggroAid, AggroContact};
use crate::{axes, content, seconds};

/// A player or an enemy, as it is to be drawn in this frame.
///
/// The [AggroClient] keeps one figure for each body and updates it in place, so a script can hold on
/// to it. Its values are already interpolated. Add no smoothing, since hits are judged against them.
#[derive(GodotClass)]
#[class(init)]
pub struct AggroFigure {
    /// The id of the player or the enemy. A player and an enemy may have the same one.
    #[var(no_set)]
    id: i64,
    /// Whether the body is a player's.
    #[var(no_set)]
    is_player: bool,
    /// Whether the body is this client's own player.
    #[var(no_set)]
    is_me: bool,
    /// Whether the body is in view. Otherwise the figure has the last values that were seen, if any.
    #[var(no_set)]
    pub present: bool,
    /// The pack's name for an enemy's kind, or for a player's class.
    #[var(no_set)]
    kind: StringName,
    /// A player's name. It is empty for an enemy.
    #[var(no_set)]
    pub player_name: GString,
    /// The radius of the body, in metres.
    #[var(no_set)]
    radius: f32,
    /// The height of the body, in metres.
    #[var(no_set)]
    height: f32,
    /// The global position of the feet.
    #[var(no_set)]
    position: Vector3,
    /// The `rotation.y` of a model that faces -Z.
    #[var(no_set)]
    facing: f32,
    /// [member position] and [member facing] together, for a node's `global_transform`.
    #[var(no_set)]
    transform: Transform3D,
    /// Metres a second, in global axes.
    #[var(no_set)]
    velocity: Vector3,
    /// [member velocity] in the body's own axes: +X is to its right, and -Z ahead.
    #[var(no_set)]
    local_velocity: Vector3,
    /// The global direction of a gun, a head or a turret, with a length of 1.
    #[var(no_set)]
    aim: Vector3,
    /// The global `rotation.y` of [member aim]. It is [member facing] unless the body aims apart.
    #[var(no_set)]
    yaw: f32,
    /// The `rotation.x` of [member aim]: how far above level it points.
    #[var(no_set)]
    pitch: f32,
    /// Whether players cannot walk through the body. An [AggroBody] obeys this by itself.
    #[var(no_set)]
    solid: bool,
    /// Whether an enemy is on the wing, and not leaping or falling. [member position] has its height.
    #[var(no_set)]
    flying: bool,
    /// The name of the platform that a player rides, or empty. [member velocity] leaves out its movement.
    #[var(no_set)]
    platform: StringName,
    /// Whether the body is an enemy of another faction than this player's, and so no companion. For
    /// a spectator, whether it is of a faction that no class has. A player is never hostile.
    #[var(no_set)]
    hostile: bool,
    /// The health that is left. A body with none is dead.
    #[var(no_set)]
    pub health: i32,
    /// The health of the body when it is whole.
    #[var(no_set)]
    max_health: i32,
    /// The damage that a shield has left to absorb.
    #[var(no_set)]
    shield: i32,
    /// The body that an enemy is after, or `null`.
    #[var(no_set, get = get_target)]
    target: PhantomVar<Option<Gd<AggroFigure>>>,
    /// The id of the player whose machine runs the body, or -1 for the server.
    #[var(no_set)]
    master: i64,
    /// Whether this machine runs the body.
    #[var(no_set)]
    is_mine: bool,
    /// The pack's name for the motion that is playing. It is empty while the body stands or walks.
    #[var(no_set)]
    pub motion: StringName,
    /// The motion's `clip`, as its model's file calls it. It is empty if the motion has no model.
    #[var(no_set)]
    clip: StringName,
    /// The tick at which the motion began. A new value is a new play, even of the same motion.
    #[var(no_set)]
    motion_start: i64,
    /// How far the motion has got, in frames of which there are 60 to a second.
    #[var(no_set)]
    motion_frame: f32,
    /// How far the motion has got, in seconds of its clip.
    #[var(no_set)]
    motion_time: f32,
    /// The motion's length in seconds.
    #[var(no_set)]
    motion_length: f32,
    /// How far the motion has got, from 0 to 1.
    #[var(no_set)]
    motion_progress: f32,
    /// The motion's speed, which is 1 unless a modifier hastens or slows the body.
    #[var(no_set)]
    motion_rate: f32,
    /// The motion that the body plays as it dies, or empty. A corpse keeps its last frame.
    #[var(no_set)]
    death_motion: StringName,
    /// That motion's clip.
    #[var(no_set)]
    death_clip: StringName,
    /// The variables that an enemy's brain shows, such as a stance.
    #[var(no_set, get = get_shown)]
    shown: PhantomVar<PackedFloat32Array>,
    /// The target is held weakly, so that two enemies who fight each other can be freed.
    pub target_instance: Option<InstanceId>,
    pub displayed: Option<Figure>,
    base: Base<RefCounted>,
}

#[godot_api]
impl AggroFigure {
    /// A motion has begun, or the body has come into view in the middle of one.
    #[signal]
    fn motion_started(motion: StringName);

    /// [member health] has changed.
    #[signal]
    fn health_changed(health: i64, previous: i64);

    /// [signal AggroClient.hit_predicted], for an attack on this body.
    #[signal]
    fn hit_predicted(contact: Gd<AggroContact>);

    /// [signal AggroClient.hit_confirmed], for an attack on this body.
    #[signal]
    fn hit_confirmed(contact: Gd<AggroContact>);

    /// [signal AggroClient.hit_retracted], for an attack on this body.
    #[signal]
    fn hit_retracted(contact: Gd<AggroContact>);

    /// [signal AggroClient.aided], for this body.
    #[signal]
    fn aided(aid: Gd<AggroAid>);

    /// [signal AggroClient.part_broke], for a part of this body.
    #[signal]
    fn part_broke(part: StringName);

    /// The body has died. It stays in view as a corpse for as long as the pack says.
    #[signal]
    fn died();

    /// The body is no longer in view.
    #[signal]
    fn vanished();

    /// The global point half way up the body.
    #[func]
    pub fn get_centre(&self) -> Vector3 {
        self.position + Vector3::UP * self.height / 2.0
    }

    #[func]
    fn get_target(&self) -> Option<Gd<AggroFigure>> {
        Gd::try_from_instance_id(self.target_instance?).ok()
    }

    #[func]
    fn get_shown(&self) -> PackedFloat32Array {
        let shown = self.displayed.map(|figure| figure.shown).unwrap_or_default();
        shown.iter().map(|thousandths| *thousandths as f32 / 1000.0).collect()
    }
}

impl AggroFigure {
    /// A figure for a body that has yet to be seen.
    pub fn unseen(body: BodyId, client: &Client) -> Gd<AggroFigure> {
        let mut object = AggroFigure::new_gd();
        let mut figure = object.bind_mut();
        (figure.id, figure.is_player) = match body {
            BodyId::Player(player) => (player.0.into(), true),
            BodyId::Enemy(enemy) => (enemy.0.into(), false),
        };
        figure.is_me = figure.is_player && body.player() == client.player();
        figure.master = -1;
        drop(figure);
        object
    }

    /// Takes on this frame's values, and says whether a motion has started.
    pub fn show(&mut self, figure: &Figure, client: &Client) -> bool {
        let before = self.displayed.replace(*figure).filter(|_| self.present);
        self.present = true;
        if before.is_none_or(|before| before.kind != figure.kind) {
            self.kind = client.kind_name(figure).unwrap_or_default().into();
            let size = client.size(figure).unwrap_or_default();
            (self.radius, self.height) = (size.radius, size.height);
            let death = content::death_motion(client, figure);
            self.death_motion = death.and_then(|it| client.motion_name(it)).unwrap_or("").into();
            self.death_clip = death.and_then(|it| client.clip_name(it)).unwrap_or("").into();
        }
        self.position = axes::vector(figure.position);
        self.facing = axes::mirror_turn(figure.facing);
        self.transform = Transform3D::new(axes::upright(self.facing), self.position);
        self.velocity = axes::vector(figure.velocity);
        self.local_velocity = self.transform.basis.transposed() * self.velocity;
        let heading = figure.aim.unwrap_or(figure.facing);
        self.aim = axes::direction(heading, figure.pitch);
        (self.yaw, self.pitch) = (axes::mirror_turn(heading), figure.pitch);
        if before.is_none_or(|before| before.platform != figure.platform) {
            let name = figure.platform.and_then(|index| client.platform_name(index));
            self.platform = name.unwrap_or_default().into();
        }
        (self.flying, self.hostile) = (figure.flying, figure.hostile);
        (self.solid, self.shield) = (client.is_solid(figure), figure.shield);
        (self.health, self.max_health) = (figure.health, figure.max_health);
        self.master = figure.master.map_or(-1, |master| master.0.into());
        self.is_mine = figure.master.is_some() && figure.master == client.player();

        let play = |figure: Figure| figure.animation.map(|now| (now.motion, now.start));
        let has_changed = before.map(play) != Some(play(*figure));
        if has_changed {
            let motion = figure.animation.map(|now| now.motion);
            let frames = motion.and_then(|motion| client.motion_frames(motion));
            self.motion = motion.and_then(|motion| client.motion_name(motion)).unwrap_or("").into();
            self.clip = motion.and_then(|motion| client.clip_name(motion)).unwrap_or("").into();
            self.motion_length = seconds(frames.unwrap_or(0).into());
        }
        (self.motion_start, self.motion_frame, self.motion_rate) =
            figure.animation.map_or((0, 0.0, 1.0), |now| (now.start.0.into(), now.frame, now.rate));
        self.motion_time = seconds(self.motion_frame);
        self.motion_progress = self.motion_time / self.motion_length.max(f32::EPSILON);
        has_changed && figure.animation.is_some()
    }
}
