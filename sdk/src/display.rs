//! What a game draws. Lengths are metres and angles radians, with y up; a facing of zero looks
//! along +z, and a quarter turn along +x.

use aggro_client::display as inner;
pub use aggro_client::display::{Animation, Platform, Source, Volume};
pub use aggro_client::telegraph::Telegraph;
use aggro_sim::hurtbox::Broken;
use aggro_sim::level::{GateId, Gates};

use crate::event::Attack;
use crate::{BodyId, MeterId, PartId, PlayerId, ProjectileId, Tick, ZoneId};

/// The whole fight at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Display {
    /// The player's tick, at which the enemies that they master are shown too.
    pub tick: Tick,
    /// The earlier tick at which everything else is shown.
    pub view: Tick,
    /// False until play starts, and while the connection is stalled. Nothing harms the player then.
    pub live: bool,
    /// The player's own body, or `None` until play starts.
    pub me: Option<Avatar>,
    /// The other players, in order of id.
    pub players: Vec<Figure>,
    /// The enemies, in order of id. Companions are among them, and are not [`Figure::hostile`].
    pub enemies: Vec<Figure>,
    pub shots: Vec<Missile>,
    pub zones: Vec<Zone>,
    /// Which of the level's first 32 gates are closed, one bit each.
    /// [`closed_gates`](Display::closed_gates) has them all.
    pub gates: u32,
    pub(crate) all_gates: Gates,
    /// Every platform of the level, in its order, at the player's tick.
    pub platforms: Vec<Platform>,
}

/// The player's own body, as their timeline has it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Avatar {
    pub figure: Figure,
    /// Whether the game must move its character to the figure's position: it was grabbed, respawned,
    /// teleported, reset or corrected.
    pub placed: bool,
    /// Knockback that the game should add to its next tick's movement.
    pub push: [f32; 3],
    /// Each meter of the class with its points, then `None`.
    pub meters: [Option<(MeterId, i32)>; 6],
}

/// A player or an enemy, as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    pub id: BodyId,
    /// The index of an enemy's kind, or of a player's class.
    pub kind: u16,
    /// The position of the feet.
    pub position: [f32; 3],
    /// Metres a second along the level's axes, smoothed for a locomotion blend. A teleport, a handoff
    /// or a reset does not show in it, and it is zero while the display is not live.
    pub velocity: [f32; 3],
    pub facing: f32,
    /// Where a head or turret points, if the body aims apart from its facing.
    pub aim: Option<f32>,
    /// The motion that is playing, or `None` while the body only stands or walks.
    pub animation: Option<Animation>,
    pub health: i32,
    pub max_health: i32,
    pub target: Option<BodyId>,
    /// Who runs the body. `None` is the server, or for a player, that they are absent.
    pub master: Option<PlayerId>,
    /// The variables that an enemy's brain shows, in thousandths.
    pub shown: [i32; 4],
    /// The tick of the body's life that is shown.
    pub tick: Tick,
    pub source: Source,
    /// How far above level the body aims.
    pub pitch: f32,
    /// The damage that a shield has left to absorb.
    pub shield: i32,
    /// Whether an enemy is on the wing. It is not while it leaps or falls.
    pub flying: bool,
    /// The index of the platform that a player rides. `position` is on that platform as it is
    /// displayed, and `velocity` leaves its movement out.
    pub platform: Option<u8>,
    /// Whether the body is an enemy of another faction than this player's, and so no companion. For
    /// a spectator, whether it is of a faction that no class has. A player is never hostile.
    pub hostile: bool,
    /// The broken parts, which [`Client::parts`](crate::Client::parts) gives by name.
    pub(crate) broken: Broken,
}

/// The upright cylinder that a body stands in, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Size {
    pub radius: f32,
    pub height: f32,
}

/// A projectile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Missile {
    pub attack: Attack,
    pub projectile: ProjectileId,
    pub position: [f32; 3],
    /// Where the projectile was at the tick before. It is dangerous all the way from there.
    pub from: [f32; 3],
    /// Whether the projectile can hurt this player.
    pub hostile: bool,
}

/// An area that lingers on the floor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    /// Tells one zone from another, and stays the same while it lasts.
    pub attack: Attack,
    pub zone: ZoneId,
    pub centre: [f32; 3],
    pub radius: f32,
    /// Whether the zone can hurt this player.
    pub hostile: bool,
    /// Ticks until the zone can first hit this player.
    pub armed_in: u32,
    /// Ticks until the zone is gone.
    pub ends_in: u32,
}

/// One part of a displayed enemy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hurtbox {
    pub part: PartId,
    /// Where the part can be hit, or `None` once it is severed.
    pub volume: Option<Volume>,
    pub broken: bool,
}

impl Display {
    /// The index of each closed gate, in order. [`Client::gate_name_at`](crate::Client::gate_name_at)
    /// names it.
    pub fn closed_gates(&self) -> impl Iterator<Item = u16> + use<> {
        self.all_gates.closed().map(|gate| gate.0)
    }

    /// Whether the gate that has this index is closed.
    pub fn is_gate_closed(&self, index: u16) -> bool {
        self.all_gates.is_closed(GateId(index))
    }

    /// Marks the picture of a connection that has stopped, in which nothing moves.
    pub(crate) fn freeze(&mut self) {
        self.live = false;
        let me = self.me.iter_mut().map(|me| &mut me.figure);
        me.chain(&mut self.players).chain(&mut self.enemies).for_each(|it| it.velocity = [0.0; 3]);
    }

    /// Becomes a copy of the engine's display. The lists are reused, so a steady frame allocates
    /// nothing.
    pub(crate) fn copy_from(&mut self, from: &inner::Display) {
        fn refill<I, T>(list: &mut Vec<T>, from: &[I], convert: impl Fn(&I) -> T) {
            list.clear();
            list.extend(from.iter().map(convert));
        }
        (self.tick, self.view, self.live) = (from.tick, from.view, from.live);
        self.me = from.me.as_ref().map(Avatar::of);
        refill(&mut self.players, &from.players, Figure::of);
        refill(&mut self.enemies, &from.enemies, Figure::of);
        refill(&mut self.shots, &from.shots, Missile::of);
        refill(&mut self.zones, &from.zones, Zone::of);
        (self.gates, self.all_gates) = (from.gates.first_word(), from.gates);
        self.platforms.clone_from(&from.platforms);
    }
}

impl Avatar {
    fn of(me: &inner::Avatar) -> Avatar {
        Avatar {
            figure: Figure::of(&me.figure),
            placed: me.placed,
            push: me.push,
            meters: me.meters,
        }
    }
}

impl Figure {
    /// The engine's form of what places the figure and its hitboxes.
    pub(crate) fn stance(&self) -> inner::Stance {
        let Figure { id, kind, position, facing, animation, broken, .. } = *self;
        inner::Stance { id: id.into(), kind, position, facing, animation, broken }
    }

    fn of(figure: &inner::Figure) -> Figure {
        Figure {
            id: figure.id.into(),
            kind: figure.kind,
            position: figure.position,
            velocity: figure.velocity,
            facing: figure.facing,
            aim: figure.aim,
            animation: figure.animation,
            health: figure.health,
            max_health: figure.max_health,
            target: figure.target.map(Into::into),
            master: figure.master,
            shown: figure.shown,
            tick: figure.tick,
            source: figure.source,
            pitch: figure.pitch,
            shield: figure.shield,
            flying: figure.flying,
            platform: figure.platform,
            hostile: figure.hostile,
            broken: figure.broken,
        }
    }
}

impl Zone {
    fn of(field: &inner::Field) -> Zone {
        let inner::Field { attack, zone, centre, radius, hostile, armed_in, ends_in, .. } = *field;
        Zone { attack: attack.into(), zone, centre, radius, hostile, armed_in, ends_in }
    }
}

impl Missile {
    fn of(shot: &inner::Missile) -> Missile {
        let inner::Missile { attack, projectile, position, from, hostile, .. } = *shot;
        Missile { attack: attack.into(), projectile, position, from, hostile }
    }
}
