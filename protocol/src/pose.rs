//! All that a player learns of a body that they do not run, and its coding against an older copy.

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
use crate::huffman::{Code, read_tail, size, tail};
use crate::pose_codes::{ERRORS, HEADS};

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

/// For each turn, the sine and cosine of three quarters of it.
static BENDS: [[i32; 2]; 256] = {
    let (mut bends, mut turn) = ([[0; 2]; 256], 0);
    while turn < bends.len() {
        let bend = Angle((turn as i8 as i16 * 192) as u16);
        bends[turn] = [bend.sin().0, bend.cos().0];
        turn += 1;
    }
    bends
};

/// For each facing, its sine and cosine.
static FACINGS: [[i32; 2]; 256] = {
    let (mut facings, mut facing) = ([[0; 2]; 256], 0);
    while facing < facings.len() {
        let angle = Angle((facing as u16) << 8);
        facings[facing] = [angle.sin().0, angle.cos().0];
        facing += 1;
    }
    facings
};

/// The players of a baseline, and those of the table that is being coded against it. Players come
/// first in a table, so both ends know where they now are before they come to any enemy.
#[derive(Clone, Copy, Default)]
pub(crate) struct Players<'a> {
    pub before: &'a [Row],
    pub now: &'a [Row],
}

pub(crate) fn find(rows: &[Row], id: BodyId) -> Option<&Row> {
    rows.binary_search_by_key(&id, |row| row.pose.id).ok().map(|at| &rows[at])
}

/// A pose that both ends hold, with the velocity that both have worked out for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub pose: Pose,
    /// The velocity along x and z, in 1/16 cm a tick.
    velocity: [i16; 2],
    /// Which of [`HEADS`] the next pose is sent in, and which of each four [`ERRORS`].
    habit: u8,
    stray: u8,
}

/// What a head's symbol has added for a change of state, and for a body that has not moved.
const CHANGED: u32 = 18;
const STOPPED: u32 = 9;
/// The head of a row that is removed.
const REMOVED: u32 = 36;
/// An error of this size or more is sent whole, in an exponential-Golomb code of this order.
const LARGE: u32 = 7;
/// The order of the code for a new body's place.
const PLACE_ORDER: u32 = 11;

impl Row {
    /// What a body that is new to a client is coded against.
    pub(crate) fn blank(id: BodyId) -> Row {
        let pose = Pose { id, tick: Tick::NEVER, at: [0; 3], facing: 0, state: State::default() };
        Row { pose, velocity: [0; 2], habit: 9, stray: 2 }
    }

    /// Where along x and z the body is expected at `tick`, having turned by `turn`. A body's path
    /// mostly bends with its facing.
    #[inline]
    fn expected(&self, tick: Tick, turn: i8) -> [i32; 2] {
        let ticks = i64::from(tick.since(self.pose.tick).min(64));
        let [mut x, mut z] = self.velocity.map(i64::from);
        if turn != 0 {
            let [sin, cos] = BENDS[usize::from(turn as u8)].map(i64::from);
            (x, z) = ((x * cos + z * sin) >> 16, (z * cos - x * sin) >> 16);
        }
        let ahead = |from: i32, speed: i64| from.wrapping_add(((speed * ticks + 8) >> 4) as i32);
        [ahead(self.pose.at[0], x), ahead(self.pose.at[2], z)]
    }

    /// The code for the head of the snapshot of `now`, and the facing that is expected. A body that
    /// faced its target, to within 3°, mostly goes on facing it.
    #[inline]
    fn outlook(&self, players: Players, now: Tick) -> (&'static Code<37>, u8) {
        let tracked = self.pose.state.target.and_then(|target| {
            let offset = |[x, z]: [i32; 2], to: &Row| {
                [to.pose.at[0].wrapping_sub(x), to.pose.at[2].wrapping_sub(z)]
            };
            let was = offset([self.pose.at[0], self.pose.at[2]], find(players.before, target)?);
            let [sin, cos] = FACINGS[usize::from(self.pose.facing)].map(i64::from);
            let [x, z] = was.map(i64::from);
            if (x * cos - z * sin).abs() * 20 >= x * sin + z * cos {
                return None;
            }
            let [x, z] = offset(self.expected(now, 0), find(players.now, target)?)
                .map(|axis| Len::from_raw(axis.clamp(-1 << 20, 1 << 20) << 6));
            Some(coarse(Vec3::new(x, Len::ZERO, z).heading()))
        });
        let code = usize::from(self.habit) + 12 * usize::from(tracked.is_some());
        (&HEADS[code], tracked.unwrap_or(self.pose.facing))
    }

    /// The row for `pose`, which was sent with this `head` and an error of this size.
    #[inline]
    fn followed_by(&self, pose: &Pose, head: u32, error: u32) -> Row {
        let turn = pose.facing.wrapping_sub(self.pose.facing) as i8;
        let ticks = pose.tick.since(self.pose.tick).min(0xffff) as i32;
        let is_stopped = head % CHANGED >= STOPPED;
        // A teleport may wrap the speed. That spoils one prediction, in the same way at both ends.
        let speed =
            |axis: usize| ((pose.at[axis].wrapping_sub(self.pose.at[axis]) << 4) / ticks) as i16;
        let is_busy = head >= CHANGED || pose.state.playing.is_some();
        let turned = [0, 1, 1, 1, 2, 2, 2, 2, 2][size(turn.into()) as usize];
        Row {
            pose: *pose,
            velocity: if ticks == 0 || is_stopped { [0; 2] } else { [speed(0), speed(2)] },
            habit: 6 * u8::from(is_busy) + 3 * u8::from(is_stopped) + turned,
            stray: if is_stopped { 2 } else { [0, 0, 0, 1, 1, 2, 3, 3][error as usize] },
        }
    }

    /// Which of [`ERRORS`] follows this turn. A turning body strays further from where it
    /// was expected, and so does one that strayed last time.
    fn error_code(&self, turn: i8) -> usize {
        (size(turn.into()) / 2).min(3) as usize * 4 + usize::from(self.stray)
    }

    pub(crate) fn write_removal(&self, out: &mut Writer, players: Players, now: Tick) {
        self.outlook(players, now).0.write(out, REMOVED, 0, 0);
    }

    /// Codes `pose` for the snapshot of the tick `now`, and gives the row that both ends then hold.
    #[inline]
    pub(crate) fn write(&self, out: &mut Writer, pose: &Pose, players: Players, now: Tick) -> Row {
        let before = &self.pose;
        let is_changed =
            pose.tick != now || pose.at[1] != before.at[1] || pose.state != before.state;
        let is_stopped = pose.at[0] == before.at[0] && pose.at[2] == before.at[2];
        let turn = pose.facing.wrapping_sub(before.facing) as i8;
        let (code, facing) = self.outlook(players, now);
        let miss = i32::from(pose.facing.wrapping_sub(facing) as i8);
        let head = CHANGED * u32::from(is_changed) + STOPPED * u32::from(is_stopped) + size(miss);
        code.write(out, head, tail(miss, size(miss)), size(miss));
        if is_changed {
            self.write_changes(out, pose, now);
        }
        if is_stopped {
            return self.followed_by(pose, head, 0);
        }
        let expected = self.expected(pose.tick, turn);
        let errors = [pose.at[0].wrapping_sub(expected[0]), pose.at[2].wrapping_sub(expected[1])];
        let (x, z) = (size(errors[0]).min(LARGE), size(errors[1]).min(LARGE));
        let code = &ERRORS[self.error_code(turn)];
        if x.max(z) < LARGE {
            code.write(out, 8 * x + z, tail(errors[0], x) | tail(errors[1], z) << x, x + z);
        } else {
            code.write(out, 8 * x + z, 0, 0);
            for (error, size) in errors.into_iter().zip([x, z]) {
                if size < LARGE {
                    out.bits(tail(error, size), size)
                } else {
                    out.signed(error, LARGE)
                }
            }
        }
        self.followed_by(pose, head, x.max(z))
    }

    /// Reads what [`Row::write`] wrote, or gives `None` for a removal.
    #[inline]
    pub(crate) fn read(
        &self,
        input: &mut Reader,
        players: Players,
        now: Tick,
    ) -> Result<Option<Row>, Malformed> {
        let (code, facing) = self.outlook(players, now);
        let head = code.read(input)?;
        if head == REMOVED {
            return Ok(None);
        }
        let facing = facing.wrapping_add(read_tail(input, head % STOPPED)? as u8);
        let turn = facing.wrapping_sub(self.pose.facing) as i8;
        let mut pose = Pose { tick: now, facing, ..self.pose };
        if head >= CHANGED {
            read_changes(&mut pose, input, now)?;
        }
        if head % CHANGED >= STOPPED {
            return Ok(Some(self.followed_by(&pose, head, 0)));
        }
        let sizes = ERRORS[self.error_code(turn)].read(input)?;
        let (x, z, expected) = (sizes / 8, sizes % 8, self.expected(pose.tick, turn));
        let mut error =
            |size| if size < LARGE { read_tail(input, size) } else { input.signed(LARGE) };
        pose.at[0] = expected[0].wrapping_add(error(x)?);
        pose.at[2] = expected[1].wrapping_add(error(z)?);
        Ok(Some(self.followed_by(&pose, head, x.max(z))))
    }

    /// Codes a body that is new to a client.
    pub(crate) fn write_new(out: &mut Writer, pose: &Pose, now: Tick) -> Row {
        let blank = Row::blank(pose.id);
        write_id(out, pose.id);
        blank.write_changes(out, pose, now);
        out.bits(pose.facing.into(), 8);
        out.signed(pose.at[0], PLACE_ORDER);
        out.signed(pose.at[2], PLACE_ORDER);
        Row { pose: *pose, ..blank }
    }

    pub(crate) fn read_new(input: &mut Reader, now: Tick) -> Result<Row, Malformed> {
        let mut row = Row::blank(read_id(input)?);
        row.pose.tick = now;
        read_changes(&mut row.pose, input, now)?;
        row.pose.facing = input.bits(8)? as u8;
        (row.pose.at[0], row.pose.at[2]) = (input.signed(PLACE_ORDER)?, input.signed(PLACE_ORDER)?);
        Ok(row)
    }

    /// Codes all of `pose` but its place on the ground and its facing. On a slope, or under a master
    /// who lags, a row often has no other change than its height or its tick.
    fn write_changes(&self, out: &mut Writer, pose: &Pose, now: Tick) {
        let (lag, rise) = (now.since(pose.tick), pose.at[1].wrapping_sub(self.pose.at[1]));
        if out.flag(pose.tick != now || rise != 0) {
            out.number(lag, 0);
            out.signed(rise, 0);
            if !out.flag(pose.state != self.pose.state) {
                return;
            }
        }
        pose.state.write(out, &self.pose.state, now);
    }
}

fn read_changes(pose: &mut Pose, input: &mut Reader, now: Tick) -> Result<(), Malformed> {
    if input.flag()? {
        pose.tick = now - input.number(0)?;
        pose.at[1] = pose.at[1].wrapping_add(input.signed(0)?);
        if !input.flag()? {
            return Ok(());
        }
    }
    pose.state.read(input, now)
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
    fn write(&self, out: &mut Writer, before: &State, now: Tick) {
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

    fn read(&mut self, input: &mut Reader, now: Tick) -> Result<(), Malformed> {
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
