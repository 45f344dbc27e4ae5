//! What a game draws.

use aggro_sdk::display::{Avatar, Figure, Missile, Platform, Source, Zone};
use aggro_sdk::event::{Attack, Part};
use aggro_sdk::{BodyId, Client, State, Stats, Waiting};

use crate::AggroBool;
use crate::memory::Versioned;
use crate::names::number;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AggroRole {
    #[default]
    Nobody = 0,
    Player = 1,
    Enemy = 2,
}

/// A player or an enemy. Within a role, a room never reuses an id.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AggroBody {
    pub role: AggroRole,
    pub id: u32,
}

/// One hit group of one motion, one shot, or one hit of a zone. It touches a body at most once.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AggroAttack {
    pub by: AggroBody,
    /// The tick at which the motion began, the shot was launched, or the zone hit.
    pub start: u32,
    pub is_shot: AggroBool,
    /// Which of the motion's hit groups or shots.
    pub part: u32,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AggroState {
    #[default]
    Connecting = 0,
    /// The player is in a room, and stays so through a stall, while the frame is not live.
    Playing = 1,
    /// The connection was lost, and the client is making another by itself.
    Reconnecting = 2,
    /// Play is over, and aggro_ending() says why.
    Ended = 3,
}

/// What play is waiting for, while the frame is not live.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AggroWaiting {
    /// The frame is live, or play has ended.
    #[default]
    Nothing = 0,
    /// Play is about to start, or to start again after a reset.
    Start = 1,
    /// Nothing is getting through to the server or back, or the server has paused.
    Server = 2,
    /// The round trip is over 1.2 s. Play starts by itself if it shortens.
    RoundTrip = 3,
    /// The game fell too far behind the room's clock, and is about to be reset.
    Game = 4,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AggroMeter {
    pub id: u32,
    pub points: i32,
}

/// The state of the client, and what belongs to no figure.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroFrame {
    pub state: AggroState,
    /// False until play starts, and during a stall. Nothing harms the player then.
    pub live: AggroBool,
    /// Ticks that the game should still submit in this frame.
    pub due: u32,
    /// The player's tick, at which the enemies that they master are shown too.
    pub tick: u32,
    /// The earlier tick at which everything else is shown.
    pub view: u32,
    /// Which of the first 32 gates are closed. The lowest bit is gate 1. `aggro_read_closed_gates` has
    /// them all.
    pub gates: u32,
    /// The share of the pack that has arrived, or -1 when none is being fetched.
    pub download: f32,
    /// The latest round trip to the server, in seconds.
    pub round_trip: f32,
    /// Each meter of the player's class, then zeros.
    pub meters: [AggroMeter; 6],
    pub waiting: AggroWaiting,
    /// The points in each of `meters` when it is full.
    pub meter_max: [i32; 6],
    /// This client's player. It is nobody until the first join, and for a spectator.
    pub player: AggroBody,
    /// Whether this client only watches. No tick is ever due for it.
    pub spectator: AggroBool,
    /// Messages that the room has yet to acknowledge. To be sure of a last one, wait for zero
    /// before closing.
    pub pending_messages: u32,
}

/// Where a figure's pose comes from.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AggroSource {
    /// This player's timeline, with no delay.
    #[default]
    Own = 0,
    /// Snapshots, at the view.
    Remote = 1,
    /// The enemy has just left this timeline, and coasts harmlessly until the view catches up.
    Ghost = 2,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroFigure {
    pub body: AggroBody,
    /// An enemy's kind, or a player's class.
    pub kind: u32,
    pub source: AggroSource,
    /// The position of the feet.
    pub position: AggroVec3,
    pub facing: f32,
    /// Where a head or turret points. It equals `facing` unless the body aims apart from that.
    pub aim: f32,
    /// The motion that is playing. It and the next four are zero while the body stands or walks.
    pub motion: u32,
    /// The tick at which the motion began, which tells one play of it from the next.
    pub motion_start: u32,
    /// How far the motion has got, and its length.
    pub motion_frame: f32,
    pub motion_frames: u32,
    /// The frames that the motion plays in a tick.
    pub motion_rate: f32,
    pub health: i32,
    pub max_health: i32,
    pub target: AggroBody,
    /// Who runs the body. Nobody is the server, or for a player, that they are absent.
    pub master: AggroBody,
    /// The variables that an enemy's brain shows, in thousandths.
    pub shown: [i32; 4],
    /// Only for this client's player: the game must move its character to `position`.
    pub placed: AggroBool,
    /// Only for this client's player: knockback to add to the next tick's movement.
    pub push: AggroVec3,
    /// Metres a second along the level's axes, smoothed for a locomotion blend. A teleport does not
    /// show in it.
    pub velocity: AggroVec3,
    /// How far above level the body aims.
    pub pitch: f32,
    /// The damage that a shield has left to absorb.
    pub shield: i32,
    /// The upright cylinder that the body stands in.
    pub radius: f32,
    pub height: f32,
    /// Whether players cannot walk through that cylinder.
    pub solid: AggroBool,
    /// The broken parts. The lowest bit is the first that aggro_read_parts() gives for this body.
    pub broken: u32,
    /// The scale of a leap that is stretched to reach its target: 1 in any other motion, and zero
    /// in none.
    pub motion_stretch: f32,
    /// The tick of the body's life that is shown.
    pub tick: u32,
    /// Whether an enemy is on the wing. It is not while it leaps or falls.
    pub flying: AggroBool,
    /// The platform that a player rides, by its id in AGGRO_NAMES_PLATFORMS. `velocity` leaves its
    /// movement out.
    pub platform: u32,
    /// Only for this client's player: that platform's step, to add to the next tick's movement.
    pub carry: AggroVec3,
    /// Whether the body is an enemy of another faction than this player's, and so no companion. For
    /// a spectator, whether it is of a faction that no class has. A player is never hostile.
    pub hostile: AggroBool,
}

/// A projectile.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroShot {
    pub attack: AggroAttack,
    pub projectile: u32,
    pub position: AggroVec3,
    /// Where the projectile was at the tick before. It is dangerous all the way from there.
    pub from: AggroVec3,
    /// Whether the projectile can hurt this player.
    pub hostile: AggroBool,
}

/// An area that lingers on the floor, such as fire, a trap or a healing circle.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroZone {
    /// Tells one zone from another, and stays the same while it lasts.
    pub attack: AggroAttack,
    /// The zone's id in AGGRO_NAMES_ZONES.
    pub kind: u32,
    pub centre: AggroVec3,
    pub radius: f32,
    /// Whether the zone can hurt this player.
    pub hostile: AggroBool,
    /// Ticks until the zone can first hit this player, and until it ends. It may be listed for a
    /// few ticks more.
    pub armed_in: u32,
    pub ends_in: u32,
}

/// A level rectangle that moves, and that players can ride.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AggroPlatform {
    /// The middle of the platform's top.
    pub position: AggroVec3,
    /// The platform's size along x and along z.
    pub width: f32,
    pub length: f32,
    /// How far the platform moves in the next tick.
    pub step: AggroVec3,
}

/// Counts for a network overlay.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AggroStats {
    /// Enemies that this player has become the master of.
    pub handoffs: u64,
    /// Timelines closed for any reason, and those closed for differing from the server's copy.
    pub resets: u64,
    pub desyncs: u64,
    /// Enemy poses delivered.
    pub enemy_updates: u64,
    /// The bytes of all poses, other players' included.
    pub snapshot_bytes: u64,
    /// The bytes of datagram payload received and sent.
    pub bytes_in: u64,
    pub bytes_out: u64,
}

impl Versioned for AggroFrame {
    const FIRST_SIZE: usize = 80;
}

impl Versioned for AggroFigure {
    const FIRST_SIZE: usize = 112;
}

impl Versioned for AggroShot {
    const FIRST_SIZE: usize = 52;
}

impl Versioned for AggroZone {
    const FIRST_SIZE: usize = 52;
}

impl Versioned for AggroPlatform {
    const FIRST_SIZE: usize = 32;
}

impl Versioned for AggroStats {
    const FIRST_SIZE: usize = 56;
}

impl From<[f32; 3]> for AggroVec3 {
    fn from([x, y, z]: [f32; 3]) -> AggroVec3 {
        AggroVec3 { x, y, z }
    }
}

impl From<AggroVec3> for [f32; 3] {
    fn from(AggroVec3 { x, y, z }: AggroVec3) -> [f32; 3] {
        [x, y, z]
    }
}

impl From<BodyId> for AggroBody {
    fn from(body: BodyId) -> AggroBody {
        match body {
            BodyId::Player(player) => AggroBody { role: AggroRole::Player, id: player.0 },
            BodyId::Enemy(enemy) => AggroBody { role: AggroRole::Enemy, id: enemy.0 },
        }
    }
}

impl From<Attack> for AggroAttack {
    fn from(Attack { by, start, part }: Attack) -> AggroAttack {
        let (Part::Group(index) | Part::Shot(index)) = part;
        let is_shot = matches!(part, Part::Shot(_)).into();
        AggroAttack { by: by.into(), start: start.0, is_shot, part: index.into() }
    }
}

impl AggroFrame {
    pub(crate) fn of(client: &Client) -> AggroFrame {
        let display = client.display();
        let meters = display.me.as_ref().map(|me| me.meters).unwrap_or_default();
        let meter = |(id, points)| AggroMeter { id: number(id), points };
        AggroFrame {
            state: match client.state() {
                State::Playing => AggroState::Playing,
                State::Reconnecting => AggroState::Reconnecting,
                State::Ended => AggroState::Ended,
                _ => AggroState::Connecting,
            },
            live: display.live.into(),
            due: client.due(),
            tick: display.tick.0,
            view: display.view.0,
            gates: display.gates,
            download: client.download().unwrap_or(-1.0),
            round_trip: client.stats().round_trip.as_secs_f32(),
            meters: meters.map(|held| held.map(meter).unwrap_or_default()),
            waiting: match client.waiting() {
                None => AggroWaiting::Nothing,
                Some(Waiting::Server) => AggroWaiting::Server,
                Some(Waiting::RoundTrip) => AggroWaiting::RoundTrip,
                Some(Waiting::Game) => AggroWaiting::Game,
                Some(_) => AggroWaiting::Start,
            },
            meter_max: meters
                .map(|held| held.and_then(|(id, _)| client.meter_max(id)).unwrap_or(0)),
            player: client.player().map(|id| BodyId::Player(id).into()).unwrap_or_default(),
            spectator: client.is_spectator().into(),
            pending_messages: client.pending_messages() as u32,
        }
    }
}

impl AggroFigure {
    pub(crate) fn of(figure: &Figure, client: &Client) -> AggroFigure {
        let size = client.size(figure).unwrap_or_default();
        let mut shown = AggroFigure {
            body: figure.id.into(),
            kind: u32::from(figure.kind) + 1,
            source: match figure.source {
                Source::Own => AggroSource::Own,
                Source::Ghost => AggroSource::Ghost,
                _ => AggroSource::Remote,
            },
            position: figure.position.into(),
            facing: figure.facing,
            aim: figure.aim.unwrap_or(figure.facing),
            health: figure.health,
            max_health: figure.max_health,
            target: figure.target.map(Into::into).unwrap_or_default(),
            master: figure.master.map(|id| BodyId::Player(id).into()).unwrap_or_default(),
            shown: figure.shown,
            velocity: figure.velocity.into(),
            pitch: figure.pitch,
            shield: figure.shield,
            radius: size.radius,
            height: size.height,
            solid: client.is_solid(figure).into(),
            broken: client.parts(figure).zip(0..).map(|(it, at)| u32::from(it.broken) << at).sum(),
            tick: figure.tick.0,
            flying: figure.flying.into(),
            platform: figure.platform.map_or(0, |index| u32::from(index) + 1),
            hostile: figure.hostile.into(),
            ..AggroFigure::default()
        };
        if let Some(animation) = figure.animation {
            (shown.motion, shown.motion_start) = (number(animation.motion), animation.start.0);
            (shown.motion_frame, shown.motion_rate) = (animation.frame, animation.rate);
            shown.motion_stretch = animation.stretch;
            shown.motion_frames = client.motion_frames(animation.motion).unwrap_or(1).into();
        }
        shown
    }

    pub(crate) fn of_avatar(me: &Avatar, client: &Client) -> AggroFigure {
        let (placed, push) = (me.placed.into(), me.push.into());
        let ridden =
            me.figure.platform.and_then(|at| client.latest().platforms.get(usize::from(at)));
        let carry = ridden.map(|platform| platform.step.into()).unwrap_or_default();
        AggroFigure { placed, push, carry, ..AggroFigure::of(&me.figure, client) }
    }
}

impl AggroShot {
    pub(crate) fn of(shot: &Missile) -> AggroShot {
        AggroShot {
            attack: shot.attack.into(),
            projectile: number(shot.projectile),
            position: shot.position.into(),
            from: shot.from.into(),
            hostile: shot.hostile.into(),
        }
    }
}

impl AggroZone {
    pub(crate) fn of(zone: &Zone) -> AggroZone {
        AggroZone {
            attack: zone.attack.into(),
            kind: number(zone.zone),
            centre: zone.centre.into(),
            radius: zone.radius,
            hostile: zone.hostile.into(),
            armed_in: zone.armed_in,
            ends_in: zone.ends_in,
        }
    }
}

impl AggroPlatform {
    pub(crate) fn of(platform: &Platform) -> AggroPlatform {
        let Platform { position, size: [width, length], step, .. } = *platform;
        AggroPlatform { position: position.into(), width, length, step: step.into() }
    }
}

impl AggroStats {
    pub(crate) fn of(stats: Stats) -> AggroStats {
        let Stats { handoffs, resets, desyncs, enemy_updates, snapshot_bytes, .. } = stats;
        let (bytes_in, bytes_out) = (stats.bytes_in, stats.bytes_out);
        AggroStats { handoffs, resets, desyncs, enemy_updates, snapshot_bytes, bytes_in, bytes_out }
    }
}
