//! A player's state, and the check of the input that their game sends.

use serde::{Deserialize, Serialize};

use crate::body::{Body, Gauge};
use crate::content::{Build, Class, Content, CueKind};
use crate::controller::{Ground, Intent};
use crate::gear::Gear;
use crate::hazard::Wielder;
use crate::hit::Attack;
use crate::hurtbox::Hurtboxes;
use crate::id::{BodyId, ClassId, EnemyId, HitId, MeterId, MotionId, PlayerId};
use crate::level::{Gates, Level, PlatformId, Spot};
use crate::math::{Angle, Len, Pitch, Vec3, percent_of};
use crate::movement_check::{GROUNDED, Mover, OffMesh, Stand};
use crate::moves::Moves;
use crate::pack::Stage;
use crate::riding;
use crate::scene::MasterBody;
use crate::shape::Cylinder;
use crate::tick::Tick;

/// A body may move this many percent of what its speed and motions explain.
const SPEED_SLACK: i32 = 115;
/// Unused movement that can be saved up, for controllers that move unevenly.
const SAVED_MOVEMENT: Len = Len::mm(1500);
/// Ticks that a game has to take up a position that it was given.
const SETTLE_TICKS: u32 = 30;

/// What the game says that its player did in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlayerInput {
    pub position: Vec3,
    pub facing: Angle,
    /// A move of the player's class that begins at this tick.
    pub action: Option<MotionId>,
    /// The heading of the player's shots, if they aim apart from their facing.
    pub aim: Option<Angle>,
    pub pitch: Pitch,
    /// Whether the button of the latest move is still down, which keeps a charge going.
    pub is_holding: bool,
}

/// An input that the player's class does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Violation {
    Speed,
    OffFloor,
    Action,
}

/// One player's departures from their class, in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stats {
    pub health: u16,
    pub damage: u16,
    pub speed: u16,
}

impl Default for Stats {
    fn default() -> Stats {
        Stats { health: 100, damage: 100, speed: 100 }
    }
}

/// An enemy has the player in a grab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Held {
    pub by: EnemyId,
    pub attack: Attack,
    pub hit: HitId,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub id: PlayerId,
    pub class: ClassId,
    pub stats: Stats,
    pub gear: Gear,
    pub body: Body,
    /// Height above the floor. It is negative in a pit.
    pub lift: Len,
    pub held: Option<Held>,
    /// Movement earned and not yet used.
    allowance: Len,
    /// Until this tick an input from somewhere else is the game lagging, not a violation.
    settled: Tick,
    pub(crate) off_mesh: OffMesh,
    /// The gates as they stood at the last input, or at a reset. A new timeline starts with these.
    pub gates: Gates,
    /// The move that the player last began.
    pressed: Option<MotionId>,
    /// The meters of the classes that the player has had.
    pub(crate) stowed: Vec<(MeterId, Gauge)>,
    /// The start of the player's latest motion to aid them, and its groups that have, one bit each.
    pub(crate) self_aided: (Tick, u8),
}

impl Player {
    pub fn new(
        content: &Content,
        id: PlayerId,
        class: ClassId,
        stats: Stats,
        spot: Spot,
    ) -> Player {
        let mut body = Body::new(&content.classes[class].build, spot, Angle::ZERO);
        body.max_health = percent_of(body.max_health, stats.health.into()).max(1);
        body.health = body.max_health;
        Player {
            id,
            class,
            stats,
            gear: Gear::default(),
            body,
            lift: Len::ZERO,
            held: None,
            allowance: SAVED_MOVEMENT,
            settled: Tick(0),
            off_mesh: OffMesh::default(),
            gates: Gates::default(),
            pressed: None,
            stowed: Vec::new(),
            self_aided: (Tick(0), 0),
        }
    }

    pub fn data<'c>(&self, content: &'c Content) -> &'c Class {
        &content.classes[self.class]
    }

    pub fn build<'c>(&self, content: &'c Content) -> &'c Build {
        &self.data(content).build
    }

    pub fn position(&self) -> Vec3 {
        self.stand().position()
    }

    /// The platform that carries the player.
    pub fn platform(&self) -> Option<PlatformId> {
        self.off_mesh.ride.map(|ride| ride.platform)
    }

    /// Where the player is at `now` if they have not moved, but their platform has.
    pub fn position_at(&self, level: &Level, now: Tick) -> Vec3 {
        self.position() + self.off_mesh.ride.map_or(Vec3::ZERO, |ride| ride.carry(level, now))
    }

    /// Lets the player's platform carry them to `now`, and gives how far that is on the level.
    pub(crate) fn ride(&mut self, level: &Level, now: Tick) -> Len {
        let (from, to) = (self.stand(), self.stand().carried(level, now));
        (self.body.spot, self.off_mesh) = (to.spot, to.off_mesh);
        (to.position() - from.position()).flat().length()
    }

    pub fn cylinder(&self, content: &Content) -> Cylinder {
        Cylinder { feet: self.position(), ..self.body.cylinder(self.build(content)) }
    }

    pub fn hurtboxes<'c>(&self, content: &'c Content) -> Hurtboxes<'c> {
        Hurtboxes::standing(self.build(content), self.position(), self.body.facing)
    }

    /// Top speed, with stats and modifiers.
    pub fn speed(&self, content: &Content) -> Len {
        self.body.speed(self.build(content).speed.scaled(self.stats.speed.into(), 100), content)
    }

    fn moves<'a>(&self, body: &'a Body, content: &'a Content, now: Tick) -> Option<Moves<'a>> {
        let (class, pressed) = (self.data(content), self.pressed);
        self.held.is_none().then_some(Moves { body, class, pressed, content, now })
    }

    /// Whether the move `action` may begin at `now`, the tick after the last one lived.
    pub fn can_begin(&self, action: MotionId, content: &Content, now: Tick) -> bool {
        self.moves(&self.body, content, now).and_then(|moves| moves.on_press(action)).is_some()
    }

    /// The motion that these buttons begin at `now`, on a body that has advanced to that tick.
    fn next_motion(
        &self,
        body: &Body,
        (action, is_holding): (Option<MotionId>, bool),
        content: &Content,
        now: Tick,
    ) -> Option<MotionId> {
        let moves = self.moves(body, content, now)?;
        action.and_then(|action| moves.on_press(action)).or_else(|| moves.on_release(is_holding))
    }

    /// The reference character controller: the input to send at `now` in order to follow `intent`.
    pub fn steer(&self, intent: &Intent, ground: Ground, now: Tick) -> PlayerInput {
        let (content, build) = (ground.content, self.build(ground.content));
        let action = intent.begin.filter(|motion| self.can_begin(*motion, content, now));
        let Intent { aim, pitch, is_holding, .. } = *intent;
        let mut body = self.body.clone();
        body.advance(build, content, now);
        if let Some(motion) = self.next_motion(&body, (action, is_holding), content, now) {
            body.pay_and_play(motion, build, content, now);
        }
        let (facing, step) =
            ground.step(&body, build, self.speed(content), intent, Vec3::ZERO, now);
        let (ground, from) =
            (Ground { tick: now, ..ground }, self.stand().carried(ground.level, now));
        let position = riding::steer(ground, from, step.flat(), (build.radius, build.height))
            .unwrap_or_else(|| ground.moved(body.spot, step, build).position);
        PlayerInput { position, facing, action, aim, pitch, is_holding }
    }

    /// Takes another class of the same faction. Health keeps its share, and each meter its points.
    pub fn change_class(&mut self, class: ClassId, content: &Content, now: Tick) {
        let (old, new) = (self.build(content), &content.classes[class].build);
        if old.faction == new.faction {
            self.body.change_meters(old, new, &mut self.stowed);
            self.body.resize(percent_of(new.health, self.stats.health.into()));
            self.class = class;
            // The game moves at the old speed until it has seen the new.
            self.settle(now);
        }
    }

    /// Puts the player somewhere that their game did not.
    pub fn place(&mut self, spot: Spot, now: Tick) {
        self.body.spot = spot;
        (self.lift, self.off_mesh) = Default::default();
        self.settle(now);
    }

    /// Gives the game time to take up the position that the player has.
    pub fn settle(&mut self, now: Tick) {
        self.settled = now + SETTLE_TICKS;
    }

    /// Starts again at `spot`, with full health and meters.
    pub fn respawn(&mut self, spot: Spot, content: &Content, now: Tick) {
        let old =
            std::mem::replace(self, Player::new(content, self.id, self.class, self.stats, spot));
        (self.body.facing, self.gear) = (old.body.facing, old.gear);
        self.settle(now);
    }

    /// Lives the tick `now` as the input says. An impossible move is cut short if `correct` is set.
    pub(crate) fn live(
        &mut self,
        input: &PlayerInput,
        ground: Ground,
        correct: bool,
        now: Tick,
    ) -> Option<Violation> {
        let (content, build) = (ground.content, self.build(ground.content));
        // A blow in this very tick may change the motion, so the game is held to either one.
        let before = self.earned(ground, now);
        self.body.advance(build, content, now);
        self.body.regenerate(content, now, 0, |_, _| {});
        let action = input.action.filter(|action| self.can_begin(*action, content, now));
        if let Some(motion) = self.next_motion(&self.body, (action, input.is_holding), content, now)
        {
            self.body.pay_and_play(motion, build, content, now);
            self.pressed = action.or(self.pressed);
        }
        for (_, cue) in self.body.cues(content, now) {
            match cue {
                CueKind::Become(class) => self.change_class(class, content, now),
                cue => self.body.play_own_cue(cue, self.build(content), content, now),
            }
        }
        // A game may leave its player behind in a jump, so the carry is also theirs to undo.
        let carried = self.ride(ground.level, now);
        if self.held.is_some() || !self.body.is_alive() {
            self.settle(now);
            return None;
        }
        let earned = before.max(self.earned(ground, now)) + carried;
        self.allowance = self.allowance.min(SAVED_MOVEMENT) + earned.scaled(SPEED_SLACK, 100);
        (self.body.facing, self.body.aim) = (input.facing, input.aim);
        self.body.pitch = input.pitch.upright();
        self.walk(input.position, ground, correct, now)
    }

    /// How far speed, root movement and knockback can take the body during `now`.
    fn earned(&self, ground: Ground, now: Tick) -> Len {
        let speed = self.speed(ground.content);
        let own = match self.body.playing.zip(self.body.motion(ground.content, now)) {
            None => speed,
            Some((playing, (motion, _))) => {
                speed.scaled(motion.steering.into(), 100)
                    + ground.root(playing, Angle::ZERO, now).1.length()
            }
        };
        own + self.body.push.map_or(Len::ZERO, |push| push.step.length()) + Len::mm(2)
    }

    fn stand(&self) -> Stand {
        Stand { spot: self.body.spot, lift: self.lift, off_mesh: self.off_mesh }
    }

    fn walk(&mut self, to: Vec3, ground: Ground, correct: bool, now: Tick) -> Option<Violation> {
        let (level, gates, from) = (ground.level, ground.gates, self.stand());
        if std::mem::replace(&mut self.gates, gates) != gates {
            self.settle(now);
        }
        let wanted = (to - from.position()).flat();
        let too_fast = wanted.length_squared() > self.allowance.squared();
        if too_fast && now < self.settled {
            return None;
        }
        let mover = Mover { level, gates, height: self.build(ground.content).height, now };
        let allowed = Vec3 { y: to.y, ..from.position() + wanted.limited(self.allowance) };
        let (mut stand, violation) = match mover.walk(from, allowed) {
            Ok(stand) | Err(stand) if too_fast => (stand, Some(Violation::Speed)),
            Ok(stand) => (stand, None),
            Err(stand) => (stand, (now >= self.settled).then_some(Violation::OffFloor)),
        };
        let moved = (stand.position() - from.position()).flat().length();
        self.allowance = (self.allowance - moved).max(Len::ZERO);
        if violation.is_some() && !correct {
            let to = to.map(|axis| axis.clamp(-Len::WORLD, Len::WORLD));
            stand = Stand::at(level.nearest(to), to);
        }
        (self.body.spot, self.lift, self.off_mesh) = (stand.spot, stand.lift, stand.off_mesh);
        violation
    }

    pub fn as_master(&self, content: &Content) -> MasterBody {
        let build = self.build(content);
        MasterBody {
            id: self.id,
            faction: build.faction,
            position: self.position(),
            velocity: Vec3::ZERO,
            facing: self.body.facing,
            radius: build.radius,
            height: build.height,
            health: self.body.health_percent(),
            on_ground: self.lift < GROUNDED && !self.off_mesh.is_in_air(),
        }
    }

    pub(crate) fn wielder(&self, content: &Content) -> Wielder {
        let power = percent_of(self.body.power(content).into(), self.stats.damage.into());
        let (by, power) = (BodyId::Player(self.id), power.clamp(0, 0xffff) as u16);
        let Build { faction, height, .. } = *self.build(content);
        Wielder { by, faction, height, position: self.position(), facing: self.body.facing, power }
    }

    /// Whether a player from outside this process refers only to what `stage` has.
    pub fn fits(&self, stage: &Stage) -> bool {
        let content = stage.content();
        content.classes.has(self.class)
            && self.body.fits(content)
            && stage.level().holds(self.body.spot)
            && self.platform().is_none_or(|platform| stage.level().platforms().has(platform))
            && self.held.is_none_or(|held| content.hits.has(held.hit))
    }
}
