//! One body's pose in a snapshot, coded against its row in an older one.

use std::hint::select_unpredictable;

use aggro_sim::id::BodyId;
use aggro_sim::math::Angle;
use aggro_sim::tick::Tick;

use crate::Malformed;
use crate::bits::{Reader, Writer};
use crate::huffman::{Code, from_tail, size, tail};
use crate::pose::{Pose, State, read_id, write_id};
use crate::pose_codes::{ERRORS, HEADS};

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

/// For each slope from 0 to 1, in steps of 1/256, its angle in 1/256 of a turn.
static SLOPES: [u8; 257] = {
    let (mut slopes, mut slope, mut angle) = ([0; 257], 0, 0);
    while slope < slopes.len() {
        let border = Angle((angle << 8) + 128);
        if border.sin().0 * 512 <= border.cos().0 * (2 * slope as i32 + 1) {
            angle += 1;
        }
        slopes[slope] = angle as u8;
        slope += 1;
    }
    slopes
};

/// The facing that looks along an offset, in 1/256 of a turn.
#[inline(always)]
fn bearing([x, z]: [i32; 2]) -> u8 {
    let (across, along) = (x.unsigned_abs().min(1 << 20), z.unsigned_abs().min(1 << 20));
    let octant = SLOPES[((across.min(along) << 8) / across.max(along).max(1)) as usize];
    let quadrant = select_unpredictable(across > along, 64 - octant, octant);
    let half = select_unpredictable(z < 0, 128 - quadrant, quadrant);
    select_unpredictable(x < 0, half.wrapping_neg(), half)
}

/// The players of a baseline, and the same rows once they have been coded. Players come first in a
/// table, so both ends know where they now are before they come to any enemy.
#[derive(Clone, Copy, Default)]
pub(crate) struct Players<'a> {
    pub before: &'a [Row],
    pub now: &'a [Row],
}

pub(crate) fn search(rows: &[Row], id: BodyId) -> Result<usize, usize> {
    rows.binary_search_by_key(&id, |row| row.pose.id)
}

/// A pose that both ends hold, with the velocity that both have worked out for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub pose: Pose,
    /// The snapshot that brought the pose's state. Two rows of one body that agree in this have the
    /// same state.
    pub stated: Tick,
    /// The velocity along x and z, in 1/16 cm a tick.
    velocity: [i16; 2],
    /// Which of [`HEADS`] the next pose is sent in, and which of each four [`ERRORS`].
    habit: u8,
    stray: u8,
    /// Where the body's target was last found among the players, which usually saves a search.
    hint: u8,
    /// Whether the snapshot that is being coded removes the row. No finished table has such a row.
    pub(crate) is_removed: bool,
}

/// What a head's symbol has added for a change of state, and for a body that has not moved.
const CHANGED: u32 = 18;
const STOPPED: u32 = 9;
/// The head of a row that is removed.
const REMOVED: u32 = 36;
/// An error of this size or more is sent whole, in an exponential-Golomb code of this order.
const LARGE: u32 = 7;
/// A row's `stray` after an error of each size.
const STRAYS: [u8; 8] = [0, 0, 0, 1, 1, 2, 3, 3];
/// The order of the code for a new body's place.
const PLACE_ORDER: u32 = 11;

impl Row {
    /// What a body that is new to a client is coded against.
    fn blank(id: BodyId, now: Tick) -> Row {
        let pose = Pose { id, tick: Tick::NEVER, at: [0; 3], facing: 0, state: State::default() };
        Row { pose, stated: now, velocity: [0; 2], habit: 9, stray: 2, hint: 0, is_removed: false }
    }

    fn place(&self) -> [i32; 2] {
        [self.pose.at[0], self.pose.at[2]]
    }

    /// Where along x and z the body is at `tick`, if it moves at `velocity`.
    #[inline(always)]
    fn carried(&self, tick: Tick, [x, z]: [i32; 2]) -> [i32; 2] {
        let ticks = tick.since(self.pose.tick).min(64) as i32;
        let ahead = |from: i32, speed: i32| from.wrapping_add((speed * ticks + 8) >> 4);
        [ahead(self.pose.at[0], x), ahead(self.pose.at[2], z)]
    }

    /// Where along x and z the body is expected at `tick`, having turned by `turn`. A body's path
    /// mostly bends with its facing.
    #[inline(always)]
    fn expected(&self, tick: Tick, turn: i8) -> [i32; 2] {
        let (x, z) = (i64::from(self.velocity[0]), i64::from(self.velocity[1]));
        let [sin, cos] = BENDS[usize::from(turn as u8)];
        let (sin, cos) = (i64::from(sin), i64::from(cos));
        self.carried(tick, [((x * cos + z * sin) >> 16) as i32, ((z * cos - x * sin) >> 16) as i32])
    }

    /// Where the body's target was and where it is, if that is one of the `players`.
    #[inline(always)]
    fn target(&mut self, players: Players) -> Option<[[i32; 2]; 2]> {
        let target = BodyId::Player(self.pose.state.target?.player()?);
        if players.before.get(usize::from(self.hint)).is_none_or(|it| it.pose.id != target) {
            self.hint = search(players.before, target).ok()? as u8;
        }
        let at = usize::from(self.hint);
        let now = players.now.get(at).filter(|it| !it.is_removed)?;
        Some([players.before.get(at)?.place(), now.place()])
    }

    /// The code for the head of the snapshot of `now`, and the facing that is expected. A body that
    /// faced its target, to within 3°, mostly goes on facing it.
    #[inline(always)]
    fn outlook(&mut self, players: Players, now: Tick) -> (&'static Code<37>, u8) {
        let (habit, facing) = (usize::from(self.habit), self.pose.facing);
        let Some([was, is]) = self.target(players) else { return (&HEADS[habit], facing) };
        let offset = |from: [i32; 2], to: [i32; 2]| {
            [to[0].wrapping_sub(from[0]), to[1].wrapping_sub(from[1])]
        };
        let ([sin, cos], [x, z]) = (FACINGS[usize::from(facing)], offset(self.place(), was));
        let (sin, cos, x, z) = (i64::from(sin), i64::from(cos), i64::from(x), i64::from(z));
        let is_tracking = (x * cos - z * sin).abs() * 20 < x * sin + z * cos;
        let straight = self.carried(now, [self.velocity[0].into(), self.velocity[1].into()]);
        let facing = select_unpredictable(is_tracking, bearing(offset(straight, is)), facing);
        (&HEADS[habit + 12 * usize::from(is_tracking)], facing)
    }

    /// Moves the row to a pose that was sent with this `head` and an error of this size. The row has
    /// that pose's state and height already.
    #[inline(always)]
    fn follow(&mut self, tick: Tick, [x, z]: [i32; 2], turn: i8, head: u32, error: u32) {
        let ticks = tick.since(self.pose.tick).min(0xffff) as i32;
        let is_stopped = head % CHANGED >= STOPPED;
        // A teleport may wrap the speed. That spoils one prediction, in the same way at both ends.
        let speed = |to: i32, from: i32| ((to.wrapping_sub(from) << 4) / ticks) as i16;
        self.velocity = match ticks == 0 || is_stopped {
            true => [0; 2],
            false => [speed(x, self.pose.at[0]), speed(z, self.pose.at[2])],
        };
        let is_busy = (head >= CHANGED) | self.pose.state.playing.is_some();
        let turned = u8::from(turn != 0) + u8::from(turn.unsigned_abs() >= 8);
        self.habit = 6 * u8::from(is_busy) + 3 * u8::from(is_stopped) + turned;
        self.stray = if is_stopped { 2 } else { STRAYS[error as usize % STRAYS.len()] };
        self.pose.facing = self.pose.facing.wrapping_add(turn as u8);
        (self.pose.tick, self.pose.at[0], self.pose.at[2]) = (tick, x, z);
    }

    /// Which of [`ERRORS`] follows this turn. A turning body strays further from where it
    /// was expected, and so does one that strayed last time.
    #[inline(always)]
    fn error_code(&self, turn: i8) -> &'static Code<64> {
        &ERRORS[(size(turn.into()) / 2).min(3) as usize * 4 + usize::from(self.stray % 4)]
    }

    pub(crate) fn write_removal(&mut self, out: &mut Writer, players: Players, now: Tick) {
        self.outlook(players, now).0.write(out, REMOVED, 0, 0);
        self.is_removed = true;
    }

    /// Codes `pose` for the snapshot of the tick `now`, and becomes the row that both ends then hold.
    #[inline(always)]
    pub(crate) fn write(&mut self, out: &mut Writer, pose: &Pose, players: Players, now: Tick) {
        let (code, facing) = self.outlook(players, now);
        let (before, place) = (&self.pose, [pose.at[0], pose.at[2]]);
        let is_changed =
            pose.tick != now || pose.at[1] != before.at[1] || pose.state != before.state;
        let is_stopped = (pose.at[0] == before.at[0]) & (pose.at[2] == before.at[2]);
        let turn = pose.facing.wrapping_sub(before.facing) as i8;
        let miss = i32::from(pose.facing.wrapping_sub(facing) as i8);
        let head = CHANGED * u32::from(is_changed) + STOPPED * u32::from(is_stopped) + size(miss);
        code.write(out, head, tail(miss, size(miss)), size(miss));
        if is_changed {
            self.write_changes(out, pose, now);
        }
        if is_stopped {
            return self.follow(pose.tick, place, turn, head, 0);
        }
        let expected = self.expected(pose.tick, turn);
        let errors = [place[0].wrapping_sub(expected[0]), place[1].wrapping_sub(expected[1])];
        let (x, z) = (size(errors[0]).min(LARGE), size(errors[1]).min(LARGE));
        let code = self.error_code(turn);
        if x.max(z) < LARGE {
            code.write(out, 8 * x + z, tail(errors[0], x) | tail(errors[1], z) << x, x + z);
        } else {
            code.write(out, 8 * x + z, 0, 0);
            write_error(out, errors[0], x);
            write_error(out, errors[1], z);
        }
        self.follow(pose.tick, place, turn, head, x.max(z));
    }

    /// Reads what [`Row::write`] or [`Row::write_removal`] wrote, and changes in the same way.
    #[inline(always)]
    pub(crate) fn read(
        &mut self,
        input: &mut Reader,
        players: Players,
        now: Tick,
    ) -> Result<(), Malformed> {
        let ((code, facing), bits) = (self.outlook(players, now), input.peek());
        let (head, length) = code.decode(bits);
        input.skip(length + head % STOPPED)?;
        if head == REMOVED {
            self.is_removed = true;
            return Ok(());
        }
        let facing = facing.wrapping_add(from_tail(bits >> length, head % STOPPED) as u8);
        let turn = facing.wrapping_sub(self.pose.facing) as i8;
        let tick = if head >= CHANGED { self.read_changes(input, now)? } else { now };
        if head % CHANGED >= STOPPED {
            self.follow(tick, self.place(), turn, head, 0);
            return Ok(());
        }
        let bits = input.peek();
        let (sizes, length) = self.error_code(turn).decode(bits);
        let (x, z, expected) = (sizes / 8, sizes % 8, self.expected(tick, turn));
        let errors = if x.max(z) < LARGE {
            input.skip(length + x + z)?;
            [from_tail(bits >> length, x), from_tail(bits >> (length + x), z)]
        } else {
            input.skip(length)?;
            [read_error(input, x)?, read_error(input, z)?]
        };
        let place = [expected[0].wrapping_add(errors[0]), expected[1].wrapping_add(errors[1])];
        self.follow(tick, place, turn, head, x.max(z));
        Ok(())
    }

    /// Codes a body that is new to a client.
    pub(crate) fn write_new(out: &mut Writer, pose: &Pose, now: Tick) -> Row {
        let mut row = Row::blank(pose.id, now);
        write_id(out, pose.id);
        row.write_changes(out, pose, now);
        out.bits(pose.facing.into(), 8);
        out.signed(pose.at[0], PLACE_ORDER);
        out.signed(pose.at[2], PLACE_ORDER);
        Row { pose: *pose, ..row }
    }

    pub(crate) fn read_new(input: &mut Reader, now: Tick) -> Result<Row, Malformed> {
        let mut row = Row::blank(read_id(input)?, now);
        row.pose.tick = row.read_changes(input, now)?;
        row.pose.facing = input.bits(8)? as u8;
        (row.pose.at[0], row.pose.at[2]) = (input.signed(PLACE_ORDER)?, input.signed(PLACE_ORDER)?);
        Ok(row)
    }

    /// Codes the tick, the height and the state of `pose`, and takes the last two. On a slope, or
    /// under a master who lags, a row often has no other change than its height or its tick.
    fn write_changes(&mut self, out: &mut Writer, pose: &Pose, now: Tick) {
        let (lag, rise) = (now.since(pose.tick), pose.at[1].wrapping_sub(self.pose.at[1]));
        self.pose.at[1] = pose.at[1];
        if out.flag(pose.tick != now || rise != 0) {
            out.number(lag, 0);
            out.signed(rise, 0);
            if !out.flag(pose.state != self.pose.state) {
                return;
            }
        }
        pose.state.write(out, &self.pose.state, now);
        (self.pose.state, self.stated) = (pose.state, now);
    }

    /// Takes the height and the state that [`Row::write_changes`] wrote, and gives the tick.
    fn read_changes(&mut self, input: &mut Reader, now: Tick) -> Result<Tick, Malformed> {
        let mut tick = now;
        if input.flag()? {
            tick = now - input.number(0)?;
            self.pose.at[1] = self.pose.at[1].wrapping_add(input.signed(0)?);
            if !input.flag()? {
                return Ok(tick);
            }
        }
        self.stated = now;
        self.pose.state.read(input, now).map(|()| tick)
    }
}

/// Writes one of a pair of errors, of which at least one is [`LARGE`].
fn write_error(out: &mut Writer, error: i32, size: u32) {
    if size < LARGE { out.bits(tail(error, size), size) } else { out.signed(error, LARGE) }
}

fn read_error(input: &mut Reader, size: u32) -> Result<i32, Malformed> {
    if size < LARGE { Ok(from_tail(input.bits(size)?.into(), size)) } else { input.signed(LARGE) }
}

#[cfg(test)]
mod tests {
    use aggro_sim::math::Len;

    use super::*;

    #[test]
    fn a_bearing_is_all_but_the_nearest_facing() {
        for (x, z) in (-60..=60).flat_map(|x| (-60..=60).map(move |z| (x * 37, z * 41))) {
            let exact = Angle::of(Len::from_raw(x), Len::from_raw(z));
            assert!(exact.apart(Angle(u16::from(bearing([x, z])) << 8)).0 <= 150, "{x} {z}");
        }
        assert_eq!([[i32::MIN; 2], [i32::MAX, 0]].map(bearing), [160, 64]);
    }
}
