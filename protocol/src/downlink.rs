//! A server's datagram: a piece of the item stream, and usually a snapshot.

use aggro_sim::tick::Tick;

use crate::Malformed;
use crate::bits::{Reader, Writer, read_tick, unwrap};
use crate::item::Epoch;

/// Bits of a stream offset on the wire: several times the backlog's limit.
pub(crate) const OFFSET_BITS: u32 = 20;
/// The most bytes that a datagram takes besides its items and poses.
pub const MAX_HEADER: usize = 40;

/// The first bit of every datagram of the fight, which tells it from one of [letters](crate::mail).
pub(crate) const IS_MAIL: bool = false;

pub(crate) fn refuse_mail(input: &mut Reader) -> Result<(), Malformed> {
    if input.flag()? == IS_MAIL { Ok(()) } else { Err("it holds messages".into()) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Downlink<'a> {
    /// Where `items` starts in the stream.
    pub offset: u64,
    pub items: &'a [u8],
    /// The snapshot may be used only by a client that has the whole stream up to the end of
    /// `items`.
    pub snapshot: Option<Snapshot<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Snapshot<'a> {
    pub tick: Tick,
    /// The stamp of the client's newest packet, and the room's tick as that arrived.
    pub echo: Option<(u16, Tick)>,
    /// The epoch of a timeline, and the last frame of it that the server has.
    pub frames: Option<(Epoch, Tick)>,
    /// The snapshot that `poses` is a delta against.
    pub baseline: Option<Tick>,
    pub poses: &'a [u8],
}

impl<'a> Downlink<'a> {
    pub fn encode(&self) -> Vec<u8> {
        let poses = self.snapshot.map_or(&[][..], |snapshot| snapshot.poses);
        let mut out = Writer::with_capacity(MAX_HEADER + self.items.len() + poses.len());
        out.flag(IS_MAIL);
        out.bits(self.offset as u32, OFFSET_BITS);
        out.number(self.items.len() as u32, 4);
        out.flag(self.snapshot.is_some());
        if let Some(Snapshot { tick, echo, frames, baseline, .. }) = self.snapshot {
            out.bits(tick.0, 16);
            out.optional(baseline.map(|baseline| tick.since(baseline)), 4);
            out.optional(echo.map(|(_, arrival)| tick.since(arrival)), 1);
            if let Some((stamp, _)) = echo {
                out.bits(stamp.into(), 16);
            }
            out.flag(frames.is_some());
            if let Some((epoch, last)) = frames {
                out.bits(epoch.0.into(), 8);
                out.signed(last.0.wrapping_sub(tick.0) as i32, 3);
            }
        }
        let mut bytes = out.finish();
        bytes.extend_from_slice(self.items);
        bytes.extend_from_slice(poses);
        bytes
    }

    /// Reads counters as the values nearest to `tick`, and to the `received` stream bytes.
    pub fn decode(bytes: &'a [u8], tick: Tick, received: u64) -> Result<Downlink<'a>, Malformed> {
        if bytes.len() > crate::MAX_DATAGRAM {
            return Err("it is too large".into());
        }
        let mut input = Reader::new(bytes);
        refuse_mail(&mut input)?;
        let offset = unwrap(input.bits(OFFSET_BITS)?, OFFSET_BITS, received);
        let length = input.number(4)? as usize;
        let mut snapshot = None;
        if input.flag()? {
            let tick = read_tick(&mut input, tick)?;
            let baseline = input.optional(4)?.map(|age| tick - age);
            let echo = match input.optional(1)? {
                Some(age) => Some((input.bits(16)? as u16, tick - age)),
                None => None,
            };
            let mut frames = None;
            if input.flag()? {
                let epoch = Epoch(input.bits(8)? as u8);
                frames = Some((epoch, Tick(tick.0.wrapping_add_signed(input.signed(3)?))));
            }
            snapshot = Some(Snapshot { tick, echo, frames, baseline, poses: &[] });
        }
        let (items, poses) = input.rest().split_at_checked(length).ok_or("it ends early")?;
        match &mut snapshot {
            Some(snapshot) => snapshot.poses = poses,
            None if poses.is_empty() => {}
            None => return Err("bytes are left over".into()),
        }
        Ok(Downlink { offset, items, snapshot })
    }
}
