//! A client's datagram: what it has received, and every frame that the server has not.

use aggro_sim::hit::{Outcome, Part};
use aggro_sim::id::{BodyId, EnemyId, MotionId, PartId, PlayerId};
use aggro_sim::math::{Angle, Len, Pitch, Vec3};
use aggro_sim::player::PlayerInput;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::{Event, Frame, Timeline, Touch};

use crate::Malformed;
use crate::bits::{Reader, Writer, read_tick, unwrap};
use crate::downlink::{IS_MAIL, OFFSET_BITS, refuse_mail};
use crate::item::Epoch;
use crate::pose::{read_id, write_id};

/// The most frames in one packet. Even at their largest, the first 24 fit, but for their touches.
pub const MAX_FRAMES: usize = 160;
/// The most touches in one frame. A swing that meets more enemies at once claims the rest in its next
/// frames, and the server's rewinding finds them meanwhile.
pub const MAX_TOUCHES: usize = 32;
/// Every frame whose tick is a multiple of this carries a checksum.
pub const CHECKSUM_TICKS: u32 = 16;
/// Positions are sent in 1/256 m, and facings in 1/1,024 of a turn.
const POSITION_SHIFT: u32 = 8;
const FACING_SHIFT: u32 = 6;
/// An aim is sent in 1/16,384 of a turn, which is 4 cm at 100 m.
const AIM_SHIFT: u32 = 2;

/// `input` as the server will read it. A client must step its timeline with the rounded input.
pub fn rounded(input: PlayerInput) -> PlayerInput {
    let input = PlayerInput {
        position: input.position.map(|axis| axis.clamp(-Len::WORLD, Len::WORLD)),
        ..input
    };
    Coded::of(&Frame { input, ..Frame::default() }).input(input.action)
}

/// What a client says that a frame led to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    /// The outcomes of the attacks that touched the player, three bits each. The last ten are kept.
    pub verdicts: u32,
    pub checksum: Option<u32>,
}

impl Claim {
    /// The claim for a timeline that has just stepped, and produced `events`.
    pub fn of(timeline: &Timeline, events: &[Event]) -> Claim {
        let outcomes = events.iter().filter_map(|event| match event {
            Event::Verdict(BodyId::Player(_), verdict) if verdict.outcome != Outcome::Missed => {
                Some(verdict.outcome as u32 + 1)
            }
            _ => None,
        });
        let verdicts = outcomes.fold(0, |all, outcome| ((all << 3) | outcome) & 0x3fff_ffff);
        let due = timeline.tick().0.is_multiple_of(CHECKSUM_TICKS);
        Claim { verdicts, checksum: due.then(|| timeline.checksum()) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Uplink {
    /// The client's clock in milliseconds, which the server echoes.
    pub stamp: u16,
    /// The newest snapshot that the client had as it made the last frame here.
    pub snapshot: Option<Tick>,
    /// Bytes of the item stream received.
    pub received: u64,
    pub epoch: Epoch,
    /// Consecutive frames, from the first that the server has not acknowledged.
    pub frames: Vec<(Frame, Claim)>,
    /// What the player's strikes touched on their screen, each with the tick of its frame.
    pub touches: Vec<(Tick, Touch)>,
    /// What a spectator is looking at. Only a packet with no frames has it.
    pub focus: Focus,
}

/// The middle of what a spectator is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    /// The first player who is in play.
    #[default]
    Party,
    Body(BodyId),
    /// A place on the ground: x and z, in metres.
    Place([i16; 2]),
}

impl Focus {
    fn write(self, out: &mut Writer) {
        let (sort, value) = match self {
            Focus::Party => return out.number(0, 0),
            Focus::Body(BodyId::Player(player)) => (1, player.0),
            Focus::Body(BodyId::Enemy(enemy)) => (2, enemy.0),
            Focus::Place([x, z]) => (3, u32::from(x as u16) << 16 | u32::from(z as u16)),
        };
        out.number(sort, 0);
        out.bits(value, 32);
    }

    fn read(input: &mut Reader) -> Result<Focus, Malformed> {
        Ok(match input.number(0)? {
            0 => Focus::Party,
            1 => Focus::Body(BodyId::Player(PlayerId(input.bits(32)?))),
            2 => Focus::Body(BodyId::Enemy(EnemyId(input.bits(32)?))),
            3 => input.bits(32).map(|both| Focus::Place([(both >> 16) as i16, both as i16]))?,
            _ => return Err("its focus is of no known sort".into()),
        })
    }
}

/// A frame in the units of the wire, with the movement that led to it.
#[derive(Clone, Copy, Default)]
struct Coded {
    position: [i32; 3],
    step: [i32; 3],
    facing: u16,
    sights: Sights,
    view: u32,
    applied: u32,
}

/// What only a player who aims or charges sends.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sights {
    aim: Option<u16>,
    pitch: u16,
    is_holding: bool,
}

fn round_angle(angle: u16, shift: u32) -> u16 {
    angle.wrapping_add(1 << (shift - 1)) >> shift << shift
}

impl Sights {
    fn of(input: &PlayerInput) -> Sights {
        Sights {
            aim: input.aim.map(|aim| round_angle(aim.0, AIM_SHIFT)),
            pitch: round_angle(input.pitch.upright().0 as u16, AIM_SHIFT),
            is_holding: input.is_holding,
        }
    }

    fn write(self, out: &mut Writer, before: Sights) {
        let turn = |now: u16, before: u16| (now.wrapping_sub(before) as i16 >> AIM_SHIFT).into();
        if out.flag(self.aim.is_some()) {
            out.signed(turn(self.aim.unwrap_or(0), before.aim.unwrap_or(0)), 4);
        }
        out.signed(turn(self.pitch, before.pitch), 2);
        out.flag(self.is_holding);
    }

    fn read(input: &mut Reader, before: Sights) -> Result<Sights, Malformed> {
        let turned = |before: u16, turn: i32| before.wrapping_add((turn << AIM_SHIFT) as u16);
        let turn = if input.flag()? { Some(input.signed(4)?) } else { None };
        let aim = turn.map(|turn| turned(before.aim.unwrap_or(0), turn));
        Ok(Sights { aim, pitch: turned(before.pitch, input.signed(2)?), is_holding: input.flag()? })
    }
}

impl Coded {
    fn of(frame: &Frame) -> Coded {
        let PlayerInput { position: at, facing, .. } = frame.input;
        let round = |axis: Len| ((axis.wide() + 128) >> POSITION_SHIFT) as i32;
        Coded {
            position: [at.x, at.y, at.z].map(round),
            step: [0; 3],
            facing: round_angle(facing.0, FACING_SHIFT),
            sights: Sights::of(&frame.input),
            view: frame.view.0,
            applied: frame.applied,
        }
    }

    /// What the first frame of a packet is coded against.
    fn origin(first: Tick) -> Coded {
        Coded { view: first.0, ..Coded::default() }
    }

    fn input(&self, action: Option<MotionId>) -> PlayerInput {
        let [x, y, z] = self.position.map(|axis| Len::from_raw(axis << POSITION_SHIFT));
        PlayerInput {
            position: Vec3::new(x, y, z),
            facing: Angle(self.facing),
            action,
            aim: self.sights.aim.map(Angle),
            pitch: Pitch(self.sights.pitch as i16),
            is_holding: self.sights.is_holding,
        }
    }

    fn expected(&self, axis: usize) -> i32 {
        self.position[axis].wrapping_add(self.step[axis])
    }

    /// Makes this the frame that the next is coded against.
    fn following(mut self, before: &Coded, is_first: bool) -> Coded {
        if !is_first {
            self.step = [0, 1, 2].map(|at| self.position[at].wrapping_sub(before.position[at]));
        }
        self
    }
}

/// The order of the code for a frame's numbers. The first frame's are absolute, and so larger.
const fn order(is_first: bool) -> u32 {
    if is_first { 12 } else { 0 }
}

fn write_touch(out: &mut Writer, touch: Touch, tick: Tick) {
    out.number(tick.since(touch.start), 4);
    if out.flag(matches!(touch.part, Part::Shot(_))) {
        out.number(touch.depth.into(), 7);
    }
    out.number(touch.part.number().into(), 0);
    write_id(out, touch.body);
    out.optional(touch.hurtbox.map(|part| part.0.into()), 2);
}

fn read_touch(input: &mut Reader, tick: Tick) -> Result<Touch, Malformed> {
    let start = tick - input.number(4)?;
    let depth = if input.flag()? { Some(input.narrow(7)?) } else { None };
    let part = if depth.is_some() { Part::Shot } else { Part::Group };
    let (part, body) = (part(input.narrow(0)?), read_id(input)?);
    let hurtbox = if input.flag()? { Some(PartId(input.narrow(2)?)) } else { None };
    Ok(Touch { start, part, body, hurtbox, depth: depth.unwrap_or(0) })
}

impl Uplink {
    /// The touches of the frame for `tick`.
    pub fn touches_at(&self, tick: Tick) -> impl Iterator<Item = Touch> + Clone {
        self.touches.iter().filter(move |(at, _)| *at == tick).map(|(_, touch)| *touch)
    }

    /// Encodes the packet. The caller checks its size against
    /// [`MAX_DATAGRAM`](crate::MAX_DATAGRAM).
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(72);
        self.write(&mut bytes);
        bytes
    }

    /// Encodes the packet in place of what `bytes` holds.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let mut out = Writer::after(std::mem::take(bytes));
        out.clear();
        out.flag(IS_MAIL);
        out.bits(self.stamp.into(), 16);
        if out.flag(self.snapshot.is_some()) {
            out.bits(self.snapshot.unwrap_or_default().0, 16);
        }
        out.bits(self.received as u32, OFFSET_BITS);
        out.bits(self.epoch.0.into(), 8);
        out.number(self.frames.len() as u32, 3);
        let Some((first, _)) = self.frames.first() else {
            self.focus.write(&mut out);
            *bytes = out.finish();
            return;
        };
        out.bits(first.tick.0, 16);

        let mut before = Coded::origin(first.tick);
        for (index, (frame, claim)) in self.frames.iter().enumerate() {
            let (now, is_first) = (Coded::of(frame), index == 0);
            let residue = [0, 1, 2].map(|at| now.position[at].wrapping_sub(before.expected(at)));
            let skipped = now.view.wrapping_sub(before.view).wrapping_sub(1) as i32;
            let applied = now.applied.wrapping_sub(before.applied);
            out.signed(residue[0], order(is_first));
            out.signed(residue[2], order(is_first));
            if out.flag(now.facing != before.facing) {
                out.signed(
                    (now.facing.wrapping_sub(before.facing) as i16 >> FACING_SHIFT).into(),
                    3,
                );
            }
            if out.flag(now.sights != before.sights) {
                now.sights.write(&mut out, before.sights);
            }
            let touches = self.touches_at(frame.tick);
            let rare = frame.input.action.is_some()
                || *claim != Claim::default()
                || touches.clone().next().is_some();
            if out.flag(rare || residue[1] != 0 || skipped != 0 || applied != 0) {
                out.signed(residue[1], 0);
                out.signed(skipped, 0);
                out.number(applied, order(is_first));
                if out.flag(rare) {
                    out.optional(frame.input.action.map(|motion| motion.0.into()), 3);
                    out.number(claim.verdicts, 0);
                    if out.flag(claim.checksum.is_some()) {
                        out.bits(claim.checksum.unwrap_or_default(), 32);
                    }
                    out.number(touches.clone().count() as u32, 0);
                    touches.for_each(|touch| write_touch(&mut out, touch, frame.tick));
                }
            }
            before = now.following(&before, is_first);
        }
        *bytes = out.finish();
    }

    /// Reads counters as the values nearest to the room's `tick`, and to the `sent` stream bytes.
    pub fn decode(bytes: &[u8], tick: Tick, sent: u64) -> Result<Uplink, Malformed> {
        let mut packet = Uplink::default();
        packet.read(bytes, tick, sent).map(|()| packet)
    }

    /// Becomes what [`decode`](Uplink::decode) would give, and reuses its own lists for that.
    pub fn read(&mut self, bytes: &[u8], tick: Tick, sent: u64) -> Result<(), Malformed> {
        if bytes.len() > crate::MAX_DATAGRAM {
            return Err("it is too large".into());
        }
        let mut input = Reader::new(bytes);
        refuse_mail(&mut input)?;
        let stamp = input.bits(16)? as u16;
        let snapshot = if input.flag()? { Some(read_tick(&mut input, tick)?) } else { None };
        let received = unwrap(input.bits(OFFSET_BITS)?, OFFSET_BITS, sent);
        let epoch = Epoch(input.bits(8)? as u8);
        let count = input.number(3)?;
        if count as usize > MAX_FRAMES {
            return Err("it has too many frames".into());
        }
        let first = if count > 0 { read_tick(&mut input, tick)? } else { tick };
        let focus = if count > 0 { Focus::Party } else { Focus::read(&mut input)? };

        (self.stamp, self.snapshot, self.received) = (stamp, snapshot, received);
        (self.epoch, self.focus) = (epoch, focus);
        let Uplink { frames, touches, .. } = self;
        frames.clear();
        frames.reserve(count as usize);
        touches.clear();
        let mut before = Coded::origin(first);
        for index in 0..count {
            let is_first = index == 0;
            let mut now = Coded { view: before.view.wrapping_add(1), step: [0; 3], ..before };
            let (mut action, mut claim) = (None, Claim::default());
            let mut residue = [input.signed(order(is_first))?, 0, input.signed(order(is_first))?];
            if input.flag()? {
                now.facing = now.facing.wrapping_add((input.signed(3)? << FACING_SHIFT) as u16);
            }
            if input.flag()? {
                now.sights = Sights::read(&mut input, before.sights)?;
            }
            if input.flag()? {
                residue[1] = input.signed(0)?;
                now.view = now.view.wrapping_add_signed(input.signed(0)?);
                now.applied = now.applied.wrapping_add(input.number(order(is_first))?);
                if input.flag()? {
                    action = if input.flag()? { Some(MotionId(input.narrow(3)?)) } else { None };
                    claim.verdicts = input.number(0)?;
                    claim.checksum = if input.flag()? { Some(input.bits(32)?) } else { None };
                    let touched = input.number(0)?;
                    if touched as usize > MAX_TOUCHES {
                        return Err("a frame has too many touches".into());
                    }
                    for _ in 0..touched {
                        touches.push((first + index, read_touch(&mut input, first + index)?));
                    }
                }
            }
            now.position = [0, 1, 2].map(|at| before.expected(at).wrapping_add(residue[at]));
            let limit = Len::WORLD.raw().unsigned_abs() >> POSITION_SHIFT;
            if now.position.iter().any(|axis| axis.unsigned_abs() > limit) {
                return Err("a position is outside the world".into());
            }
            let (input, view) = (now.input(action), Tick(now.view));
            frames.push((Frame { tick: first + index, input, view, applied: now.applied }, claim));
            before = now.following(&before, is_first);
        }
        input.finish()
    }
}
