//! One connection: its item stream, its snapshots, and its round trip.

use std::collections::VecDeque;
use std::ops::Range;

use aggro_protocol::downlink::{Downlink, MAX_HEADER, Snapshot};
use aggro_protocol::item::{Epoch, Item};
use aggro_protocol::pose::{Pose, Row};
use aggro_protocol::repeats::Repeats;
use aggro_protocol::table::Encoder;
use aggro_protocol::uplink::Uplink;
use aggro_protocol::{MAX_DATAGRAM, MAX_ROUND_TRIP, Malformed, SNAPSHOT_TICKS};
use aggro_sim::id::BodyId;
use aggro_sim::tick::{Tick, ticks_from_ms};
use serde::{Deserialize, Serialize};

use super::Output;
use super::mail::Mailbox;
use super::stream::{Allowance, ItemStream};
use crate::context::Context;

/// Bytes of items and poses in one datagram.
const PAYLOAD: usize = MAX_DATAGRAM - MAX_HEADER;
/// Datagrams that a snapshot fills with its poses and with repeated items.
const REPEAT_DATAGRAMS: usize = 3;
/// Datagrams of new items that go with one snapshot.
const NEW_DATAGRAMS: usize = 6;
/// The game's own messages wait while the item stream has this many bytes of load.
const MAIL_LOAD: usize = 4096;
/// The time that a client has to apply a stimulus, beyond the round trip.
const APPLY_TICKS: u32 = ticks_from_ms(400);
/// How long a new link, and one that has missed a snapshot, must miss none in order to count as clean.
const PROBATION: u32 = ticks_from_ms(2000);
const LOSS_MEMORY: u32 = ticks_from_ms(30_000);
/// The longest round trip of a clean link. On it, a repair still comes well within [`APPLY_TICKS`].
const CLEAN_ROUND_TRIP: u32 = ticks_from_ms(150);

/// Names one connection to one room. Never reused there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LinkId(pub u32);

pub(super) struct Link {
    pub id: LinkId,
    pub items: ItemStream,
    repeats: Repeats,
    poses: Encoder,
    /// The newest snapshot sent, and the newest acknowledged.
    newest: Option<Tick>,
    acknowledged: Option<Tick>,
    echo: Option<(u16, Tick)>,
    /// When a packet last arrived.
    pub heard: Tick,
    /// The smoothed round trip, in 1/16 of a tick.
    round_trip: u32,
    /// The latest measurement of the round trip, which is taken in with the next snapshot. By then
    /// the room knows whether it was itself held up.
    sample: Option<u32>,
    /// The tick from which the link counts as clean, unless it misses a snapshot.
    clean_from: Tick,
    has_been_clean: bool,
}

impl Link {
    pub fn new(id: LinkId, now: Tick) -> Link {
        Link {
            id,
            items: ItemStream::new(now),
            repeats: Repeats::default(),
            poses: Encoder::default(),
            newest: None,
            acknowledged: None,
            echo: None,
            heard: now,
            round_trip: 0,
            sample: None,
            clean_from: now + PROBATION,
            has_been_clean: false,
        }
    }

    pub fn push(&mut self, item: &Item) {
        if let Some(tail) = self.items.tail() {
            self.repeats.encode(item, tail);
        }
    }

    /// Queues a hazard that many links get. `shared` starts empty, and keeps its bytes for the next link.
    pub fn push_shared(&mut self, hazard: &Item, shared: &mut Vec<u8>) {
        if let Some(tail) = self.items.tail() {
            self.repeats.encode_shared(hazard, shared, tail);
        }
    }

    /// The newest snapshot sent.
    pub fn newest(&self) -> Option<Tick> {
        self.newest
    }

    pub fn round_trip_ms(&self) -> u32 {
        self.round_trip * 25 / 24
    }

    /// The round trip in ticks, up to the longest that a client plays at.
    pub fn round_trip(&self) -> u32 {
        (self.round_trip / 16).min(MAX_ROUND_TRIP)
    }

    /// How long a stimulus may go unapplied.
    pub fn patience(&self) -> u32 {
        self.round_trip() + APPLY_TICKS
    }

    /// What the latest snapshot showed, in order of id.
    pub fn shown(&self) -> &[Row] {
        self.poses.shown()
    }

    /// Whether the latest snapshot showed this body.
    pub fn shows(&self, body: BodyId) -> bool {
        self.poses.shows(body)
    }

    /// Reads a datagram into `packet`, and takes its acknowledgements.
    pub fn receive(
        &mut self,
        bytes: &[u8],
        now: Tick,
        packet: &mut Uplink,
    ) -> Result<(), Malformed> {
        packet.read(bytes, now, self.items.sent())?;
        if packet.received > self.items.sent() || packet.snapshot > self.newest {
            return Err("it acknowledges what was never sent".into());
        }
        self.items.acknowledge(packet.received);
        if let Some(tick) = packet.snapshot.filter(|_| packet.snapshot > self.acknowledged) {
            let sample = now.since(tick).min(600) * 16;
            // A client sends more often than it is sent to, so it acknowledges every snapshot it gets.
            if self.acknowledged.replace(tick).is_some_and(|last| tick.since(last) > SNAPSHOT_TICKS)
            {
                self.note_loss(now);
            }
            self.sample = Some(sample);
            self.poses.acknowledge(tick);
        }
        self.echo = Some((packet.stamp, now));
        self.heard = now;
        Ok(())
    }

    /// A client that is still starting up misses snapshots too, which only prolongs its probation.
    fn note_loss(&mut self, now: Tick) {
        self.has_been_clean |= self.clean_from <= now;
        self.clean_from = now + if self.has_been_clean { LOSS_MEMORY } else { PROBATION };
    }

    /// Whether the link is short, has lately missed no snapshot, and is not late with an acknowledgement.
    fn is_clean(&self, now: Tick) -> bool {
        let is_prompt = |last| now.since(last) <= self.round_trip() + 2 * SNAPSHOT_TICKS;
        self.clean_from <= now
            && self.round_trip() <= CLEAN_ROUND_TRIP
            && self.acknowledged.is_some_and(is_prompt)
    }

    /// Sends the fight, and then any letters if that left nothing waiting. Says whether a snapshot
    /// went.
    pub fn transmit(
        &mut self,
        frames: Option<(Epoch, Tick)>,
        poses: &[(&Pose, u32)],
        mailbox: &mut Mailbox,
        outputs: &mut VecDeque<Output>,
        cx: &mut Context,
    ) -> bool {
        let (id, mut bytes_out) = (self.id, 0);
        let mut send = |bytes: Vec<u8>| {
            bytes_out += bytes.len() as u64;
            outputs.push_back(Output::Datagram(id, bytes));
        };
        let is_sent = self.transmit_fight(frames, poses, cx, &mut send);
        if is_sent && self.items.load() < MAIL_LOAD {
            mailbox.channel.transmit(self.round_trip(), cx.now).into_iter().for_each(send);
        }
        cx.counters.bytes_out += bytes_out;
        is_sent
    }

    /// Sends items and then a snapshot, and says whether the snapshot went. It waits while any item
    /// is unsent, because a client may not use a snapshot without every item that came before it.
    fn transmit_fight(
        &mut self,
        frames: Option<(Epoch, Tick)>,
        poses: &[(&Pose, u32)],
        cx: &Context,
        mut send: impl FnMut(Vec<u8>),
    ) -> bool {
        let (now, pose_bytes) = (cx.now, cx.settings.pose_bytes.clamp(200, 1000));
        // A pause that the server did not make up is missing from a sample, which is then too short.
        let least = if cx.lateness.excuses(now) { self.round_trip } else { 0 };
        if let Some(sample) = self.sample.take() {
            self.round_trip = match self.round_trip {
                0 => sample + 16 * cx.lateness.allowance(now),
                smoothed => (smoothed * 7 + sample.max(least)) / 8,
            };
        }
        let repeated = (REPEAT_DATAGRAMS * PAYLOAD - pose_bytes) as u64;
        let (new, is_clean) = ((NEW_DATAGRAMS * PAYLOAD) as u64, self.is_clean(now));
        let allowance = Allowance { repeated, new, is_clean };
        let plan = self.items.transmit(allowance, self.round_trip(), now);
        let coded = plan.is_complete.then(|| self.poses.encode(now, poses, pose_bytes));
        let snapshot = coded.map(|baseline| Snapshot {
            tick: now,
            echo: self.echo.take(),
            frames,
            baseline,
            poses: self.poses.coded(),
        });
        self.send_range(plan.repair, None, &mut send);
        self.send_range(plan.edge, snapshot, &mut send);
        if plan.is_complete {
            self.newest = Some(now);
        }
        plan.is_complete
    }

    /// Cuts a range of the stream into datagrams. The last holds the snapshot and the newest bytes,
    /// so a client that has the older bytes already needs no other.
    fn send_range(
        &self,
        range: Range<u64>,
        snapshot: Option<Snapshot>,
        send: &mut impl FnMut(Vec<u8>),
    ) {
        let (mut offset, bytes) = (range.start, self.items.bytes(range));
        let beside_poses = snapshot.map_or(0, |snapshot| PAYLOAD - snapshot.poses.len());
        let (older, newest) = bytes.split_at(bytes.len().saturating_sub(beside_poses));
        for items in older.chunks(PAYLOAD) {
            send(Downlink { offset, items, snapshot: None }.encode());
            offset += items.len() as u64;
        }
        if snapshot.is_some() {
            send(Downlink { offset, items: newest, snapshot }.encode());
        }
    }
}
