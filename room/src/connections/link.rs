//! One connection: its item stream, its snapshots, and what it has acknowledged.

use aggro_protocol::downlink::{Downlink, MAX_HEADER, Snapshot};
use aggro_protocol::item::{Epoch, Item, MAX_BACKLOG, stream_start};
use aggro_protocol::pose::Pose;
use aggro_protocol::table::Encoder;
use aggro_protocol::uplink::Uplink;
use aggro_protocol::{MAX_DATAGRAM, Malformed};
use aggro_sim::tick::{Tick, ticks_from_ms};
use serde::{Deserialize, Serialize};

/// Datagrams that one client is sent for one snapshot.
const MAX_BURST: usize = 4;
/// The longest round trip that earns a client more time to apply a stimulus.
const MAX_ROUND_TRIP: u32 = ticks_from_ms(400);
/// The time that a client has to apply a stimulus, beyond the round trip.
const APPLY_TICKS: u32 = ticks_from_ms(400);

/// Names one connection to one room. Never reused there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LinkId(pub u32);

pub(super) struct Link {
    pub id: LinkId,
    /// Items that have not been acknowledged, from the stream's byte `offset` on.
    backlog: Vec<u8>,
    offset: u64,
    /// The end of what has been sent at least once.
    sent: u64,
    poses: Encoder,
    /// The newest snapshot sent, and the newest acknowledged.
    newest: Option<Tick>,
    acknowledged: Option<Tick>,
    echo: Option<(u16, Tick)>,
    /// When a packet last arrived.
    pub heard: Tick,
    /// Smoothed, in 1/16 of a tick.
    round_trip: u32,
}

impl Link {
    pub fn new(id: LinkId, now: Tick) -> Link {
        Link {
            id,
            backlog: Vec::new(),
            offset: stream_start(now),
            sent: stream_start(now),
            poses: Encoder::default(),
            newest: None,
            acknowledged: None,
            echo: None,
            heard: now,
            round_trip: 0,
        }
    }

    /// An item past the backlog's limit is dropped, and the room then ends the connection.
    pub fn push(&mut self, item: &Item) {
        if !self.is_overrun() {
            item.encode(&mut self.backlog);
        }
    }

    /// Queues an item that is already encoded, under the limit of [`Link::push`].
    pub fn push_encoded(&mut self, item: &[u8]) {
        if !self.is_overrun() {
            self.backlog.extend_from_slice(item);
        }
    }

    pub fn backlog(&self) -> usize {
        self.backlog.len()
    }

    /// The end of the stream so far.
    pub fn sent(&self) -> u64 {
        self.sent
    }

    /// The newest snapshot sent.
    pub fn newest(&self) -> Option<Tick> {
        self.newest
    }

    pub fn is_overrun(&self) -> bool {
        self.backlog.len() > MAX_BACKLOG
    }

    pub fn round_trip_ms(&self) -> u32 {
        self.round_trip * 25 / 24
    }

    /// How long a stimulus may go unapplied.
    pub fn patience(&self) -> u32 {
        (self.round_trip / 16).min(MAX_ROUND_TRIP) + APPLY_TICKS
    }

    /// Reads a packet, and takes its acknowledgements.
    pub fn receive(&mut self, bytes: &[u8], now: Tick) -> Result<Uplink, Malformed> {
        let packet = Uplink::decode(bytes, now, self.sent)?;
        if packet.received > self.sent || packet.snapshot > self.newest {
            return Err("it acknowledges what was never sent".into());
        }
        if let Some(bytes) = packet.received.checked_sub(self.offset) {
            self.backlog.drain(..bytes as usize);
            self.offset = packet.received;
        }
        if let Some(tick) = packet.snapshot.filter(|_| packet.snapshot > self.acknowledged) {
            let sample = now.since(tick).min(600) * 16;
            self.round_trip = match self.acknowledged.replace(tick) {
                None => sample,
                Some(_) => (self.round_trip * 7 + sample) / 8,
            };
            self.poses.acknowledge(tick);
        }
        self.echo = Some((packet.stamp, now));
        self.heard = now;
        Ok(packet)
    }

    /// Sends the backlog and then a snapshot. A backlog too long for one burst goes alone, because
    /// a client may not use a snapshot without every item that came before it.
    pub fn transmit(
        &mut self,
        now: Tick,
        frames: Option<(Epoch, Tick)>,
        poses: &[(&Pose, u32)],
        pose_bytes: usize,
        mut send: impl FnMut(Vec<u8>),
    ) -> bool {
        const ROOM: usize = MAX_DATAGRAM - MAX_HEADER;
        let pose_bytes = pose_bytes.clamp(200, 1000);
        let complete = self.backlog.len() + pose_bytes <= MAX_BURST * ROOM;
        let coded = complete.then(|| self.poses.encode(now, poses, pose_bytes));
        let mut snapshot = coded.as_ref().map(|(baseline, poses)| Snapshot {
            tick: now,
            echo: self.echo.take(),
            frames,
            baseline: *baseline,
            poses,
        });

        let (mut offset, mut rest) = (self.offset, self.backlog.as_slice());
        for _ in 0..MAX_BURST {
            let last = snapshot.take_if(|snapshot| rest.len() + snapshot.poses.len() <= ROOM);
            let items;
            (items, rest) = rest.split_at(rest.len().min(ROOM));
            send(Downlink { offset, items, snapshot: last }.encode());
            offset += items.len() as u64;
            if rest.is_empty() && snapshot.is_none() {
                break;
            }
        }
        self.sent = self.sent.max(offset);
        if complete {
            self.newest = Some(now);
        }
        complete
    }
}
