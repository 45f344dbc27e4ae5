//! All that a player learns of a body that they do not run, and the coding of its state.

use aggro_sim::agent::Agent;
use aggro_sim::body::{Body, Playing};
use aggro_sim::content::{Build, Content};
use aggro_sim::hurtbox::{Broken, Hurtboxes};
use aggro_sim::id::{BodyId, ClassId, EnemyId, KindId, MotionId, PlayerId};
use aggro_sim::level::PlatformId;
use aggro_sim::math::{Angle, Len, Pitch, Vec3};
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;

use crate::Malformed;
use crate::bits::{Reader, Writer};
pub use crate::row::Row;

/// The most variables of a brain that every player is shown.
pub const SHOWN_VARIABLES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    pub id: BodyId,
    /// The tick that the pose shows. This trails the snapshot's when the body's timeline does.
    pub tick: Tick,
    /// The position, in centimetres.
    pub at: [i32; 3],
    /// The facing, in 1/256 of a turn.
    pub facing: u8,
    pub state: State,
}

/// The parts of a pose that seldom change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// An enemy's kind, or a player's class.
    pub kind: u16,
    pub playing: Option<Playing>,
    /// The aim, in 1/256 of a turn from the facing.
    pub aim: Option<u8>,
    /// How far above level the body aims, in 1/256 of a turn.
    pub pitch: i8,
    pub health: i32,
    pub max_health: i32,
    pub shield: i32,
    pub broken: Broken,
    /// Whether an enemy is on the wing.
    pub flying: bool,
    /// The platform that a player rides.
    pub platform: Option<PlatformId>,
    pub target: Option<BodyId>,
    pub master: Option<PlayerId>,
    pub shown: [i32; SHOWN_VARIABLES],
}

fn coarse(angle: Angle) -> u8 {
    (angle.0.wrapping_add(128) >> 8) as u8
}

impl Pose {
    /// The pose of a `body` whose feet are at `position`, with no target, master or variables.
    #[inline]
    pub fn of(id: BodyId, kind: u16, body: &Body, position: Vec3, tick: Tick) -> Pose {
        let centimetres = |axis: Len| ((axis.wide() * 100 + (1 << 15)) >> 16) as i32;
        let facing = coarse(body.facing);
        let state = State {
            kind,
            playing: body.playing,
            aim: body.aim.map(|aim| coarse(aim).wrapping_sub(facing)),
            pitch: coarse(Angle(body.pitch.0 as u16)) as i8,
            shield: body.shield(),
            broken: body.broken,
            flying: body.spot.is_flying(),
            health: body.health,
            max_health: body.max_health,
            ..State::default()
        };
        Pose { id, tick, at: [position.x, position.y, position.z].map(centimetres), facing, state }
    }

    #[inline]
    pub fn of_enemy(agent: &Agent, master: Option<PlayerId>, stage: &Stage) -> Pose {
        let (id, body) = (BodyId::Enemy(agent.id), &agent.body);
        let position = body.position() + Vec3::up(agent.lift());
        let mut pose = Pose::of(id, agent.kind.0, body, position, agent.tick);
        pose.state.shown = agent.shown(stage);
        (pose.state.target, pose.state.master) = (agent.focus.target, master);
        pose
    }

    pub fn position(&self) -> Vec3 {
        let length = |cm: i32| Len::from_raw(aggro_sim::math::narrow((i64::from(cm) << 16) / 100));
        let [x, y, z] = self.at.map(length);
        Vec3::new(x, y, z)
    }

    pub fn facing(&self) -> Angle {
        Angle(u16::from(self.facing) << 8)
    }

    pub fn aim(&self) -> Option<Angle> {
        self.state.aim.map(|aim| self.facing() + Angle(u16::from(aim) << 8))
    }

    pub fn pitch(&self) -> Pitch {
        Pitch(i16::from(self.state.pitch) << 8)
    }

    /// The build of the body's kind or class.
    pub fn build<'c>(&self, content: &'c Content) -> &'c Build {
        match self.id {
            BodyId::Enemy(_) => &content.kinds[KindId(self.state.kind)].build,
            BodyId::Player(_) => &content.classes[ClassId(self.state.kind as u8)].build,
        }
    }

    pub fn hurtboxes<'c>(&self, content: &'c Content) -> Hurtboxes<'c> {
        let whole = Hurtboxes::standing(self.build(content), self.position(), self.facing());
        Hurtboxes {
            broken: self.state.broken,
            ..whole.playing(self.state.playing, self.tick, content)
        }
    }

    /// Whether a pose from outside this process refers only to what `stage` has.
    pub fn fits(&self, stage: &Stage) -> bool {
        let (content, kind) = (stage.content(), self.state.kind);
        let known = match self.id {
            BodyId::Enemy(_) => content.kinds.has(KindId(kind)),
            BodyId::Player(_) => kind.try_into().is_ok_and(|id| content.classes.has(ClassId(id))),
        };
        known
            && self.state.platform.is_none_or(|platform| stage.level().platforms().has(platform))
            && self.state.playing.is_none_or(|playing| playing.fits(content))
    }
}

pub(crate) fn write_id(out: &mut Writer, id: BodyId) {
    let (is_enemy, number) = match id {
        BodyId::Player(player) => (false, player.0),
        BodyId::Enemy(enemy) => (true, enemy.0),
    };
    out.flag(is_enemy);
    out.number(number, if is_enemy { 7 } else { 3 });
}

pub(crate) fn read_id(input: &mut Reader) -> Result<BodyId, Malformed> {
    Ok(match input.flag()? {
        true => BodyId::Enemy(EnemyId(input.number(7)?)),
        false => BodyId::Player(PlayerId(input.number(3)?)),
    })
}

impl State {
    pub(crate) fn write(&self, out: &mut Writer, before: &State, now: Tick) {
        let change = |now: i32, before: i32| now.wrapping_sub(before);
        if out.flag(self.playing != before.playing) {
            out.optional(self.playing.map(|playing| playing.motion.0.into()), 4);
            if let Some(playing) = self.playing {
                out.signed(change(now.0 as i32, playing.start.0 as i32), 4);
                let Playing { rate, stretch, descent, .. } = playing;
                if out.flag((rate, stretch, descent) != (100, Playing::UNSTRETCHED, 0)) {
                    out.signed(i32::from(rate) - 100, 0);
                    out.signed(i32::from(stretch) - i32::from(Playing::UNSTRETCHED), 0);
                    out.signed(descent.into(), 0);
                }
            }
        }
        if !out.flag(State { playing: before.playing, ..*self } != *before) {
            return;
        }
        if out.flag((self.aim, self.pitch) != (before.aim, before.pitch)) {
            if out.flag(self.aim.is_some()) {
                let turn = self.aim.unwrap_or(0).wrapping_sub(before.aim.unwrap_or(0)) as i8;
                out.signed(turn.into(), 2);
            }
            out.signed(self.pitch.wrapping_sub(before.pitch).into(), 0);
        }
        if out.flag(self.health != before.health) {
            out.signed(change(self.health, before.health), 6);
        }
        if out.flag((self.target, self.master) != (before.target, before.master)) {
            out.flag(self.target.is_some());
            self.target.into_iter().for_each(|target| write_id(out, target));
            if out.flag(self.master != self.target.and_then(BodyId::player)) {
                out.optional(self.master.map(|master| master.0), 3);
            }
        }
        let rare = |it: &State| {
            (it.kind, it.max_health, it.shield, it.broken, it.flying, it.platform, it.shown)
        };
        if out.flag(rare(self) != rare(before)) {
            out.number(self.kind.into(), 2);
            out.signed(change(self.max_health, self.health), 0);
            out.signed(self.shield, 0);
            out.number(self.broken.0.into(), 0);
            out.flag(self.flying);
            out.optional(self.platform.map(|platform| platform.0.into()), 1);
            for (value, before) in self.shown.into_iter().zip(before.shown) {
                out.signed(change(value, before), 0);
            }
        }
    }

    pub(crate) fn read(&mut self, input: &mut Reader, now: Tick) -> Result<(), Malformed> {
        if input.flag()? {
            self.playing = None;
            if input.flag()? {
                let motion = MotionId(input.narrow(4)?);
                let start = Tick(now.0.wrapping_sub(input.signed(4)? as u32));
                let is_bent = input.flag()?;
                let mut change = || if is_bent { input.signed(0) } else { Ok(0) };
                let rate = change()?.wrapping_add(100) as u8;
                let stretch = change()?.wrapping_add(Playing::UNSTRETCHED.into()) as u16;
                let descent = change()? as i16;
                self.playing = Some(Playing { motion, start, rate, stretch, descent });
            }
        }
        if !input.flag()? {
            return Ok(());
        }
        if input.flag()? {
            self.aim = match input.flag()? {
                true => Some(self.aim.unwrap_or(0).wrapping_add(input.signed(2)? as u8)),
                false => None,
            };
            self.pitch = self.pitch.wrapping_add(input.signed(0)? as i8);
        }
        if input.flag()? {
            self.health = self.health.wrapping_add(input.signed(6)?);
        }
        if input.flag()? {
            self.target = if input.flag()? { Some(read_id(input)?) } else { None };
            self.master = match input.flag()? {
                true => input.optional(3)?.map(PlayerId),
                false => self.target.and_then(BodyId::player),
            };
        }
        if input.flag()? {
            self.kind = input.narrow(2)?;
            self.max_health = self.health.wrapping_add(input.signed(0)?);
            (self.shield, self.broken) = (input.signed(0)?, Broken(input.narrow(0)?));
            self.flying = input.flag()?;
            self.platform = input.flag()?.then(|| input.narrow(1)).transpose()?.map(PlatformId);
            for value in &mut self.shown {
                *value = value.wrapping_add(input.signed(0)?);
            }
        }
        Ok(())
    }
}
