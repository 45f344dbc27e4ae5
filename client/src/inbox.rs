//! Turns the server's datagrams, in whatever order they come, into items and snapshots in order.

use std::collections::VecDeque;

use aggro_protocol::Malformed;
use aggro_protocol::downlink::{Downlink, Snapshot};
use aggro_protocol::item::{Item, MAX_BACKLOG, Spares, stream_start};
use aggro_protocol::repeats::Repeats;
use aggro_protocol::table::{Decoder, Table};
use aggro_sim::pack::Stage;
use aggro_sim::tick::Tick;

/// Bytes of items held while they wait for a snapshot to complete them.
const MAX_HELD: usize = 4 * MAX_BACKLOG;
/// Early datagrams kept. Beyond this the furthest is dropped, and the server sends its items again.
const MAX_EARLY: usize = 96;

pub(crate) struct Inbox {
    /// Datagrams that came before some bytes that precede theirs, in order of their offset.
    early: VecDeque<(u64, Vec<u8>)>,
    /// The stream of items from the end of the newest snapshot's items on.
    held: Vec<u8>,
    /// The offset up to which the stream has been received, with none missing.
    pub received: u64,
    pub newest: Option<Tick>,
    /// A tick near the room's, from which a datagram's short tick is widened.
    near: Tick,
    poses: Decoder,
    /// Whether a pose has failed to fit the pack. Later tables may carry its state on unchecked.
    is_spoiled: bool,
    repeats: Repeats,
    pub spares: Spares,
}

/// A snapshot that can be used.
pub(crate) struct Delivery<'a> {
    pub snapshot: Snapshot<'a>,
    pub table: Table<'a>,
}

impl Inbox {
    pub fn new(near: Tick) -> Inbox {
        let received = stream_start(near);
        Inbox {
            early: VecDeque::new(),
            held: Vec::new(),
            received,
            newest: None,
            near,
            poses: Decoder::default(),
            is_spoiled: false,
            repeats: Repeats::default(),
            spares: Spares::default(),
        }
    }

    /// A datagram that came early, and can now be given to [`Inbox::receive`].
    pub fn pop_early(&mut self) -> Option<Vec<u8>> {
        self.early.pop_front_if(|(offset, _)| *offset <= self.received).map(|(_, bytes)| bytes)
    }

    /// Takes a datagram. If that delivers a snapshot, it adds every item since the last one to `items`.
    pub fn receive<'a>(
        &'a mut self,
        bytes: &'a [u8],
        stage: &Stage,
        items: &mut Vec<Item>,
    ) -> Result<Option<Delivery<'a>>, Malformed> {
        let packet = Downlink::decode(bytes, self.near, self.received)?;
        let Some(known) = self.received.checked_sub(packet.offset) else {
            let at = self.early.partition_point(|(offset, _)| *offset <= packet.offset);
            self.early.insert(at, (packet.offset, bytes.to_vec()));
            self.early.truncate(MAX_EARLY);
            return Ok(None);
        };
        let fresh = packet.items.get(known as usize..).unwrap_or_default();
        if self.held.len() + fresh.len() > MAX_HELD {
            return Err("items keep coming with no snapshot".into());
        }
        self.held.extend_from_slice(fresh);
        self.received += fresh.len() as u64;

        let Some(snapshot) = packet.snapshot.filter(|new| Some(new.tick) > self.newest) else {
            return Ok(None);
        };
        let Some(table) = self.poses.decode(snapshot.tick, snapshot.baseline, snapshot.poses)?
        else {
            return Ok(None);
        };
        let mut restated = table.rows.iter().filter(|row| row.stated == snapshot.tick);
        self.is_spoiled |= !restated.all(|row| row.pose.fits(stage));
        if self.is_spoiled {
            return Err("a pose refers to what the pack lacks".into());
        }
        (self.newest, self.near) = (Some(snapshot.tick), snapshot.tick);

        // A later datagram may have overtaken this one, and its bytes stay held.
        let later = self.received - (packet.offset + packet.items.len() as u64);
        let complete = self.held.len().saturating_sub(later as usize);
        let mut stream = &self.held[..complete];
        while !stream.is_empty() {
            items.push(self.repeats.decode(&mut stream, stage, &mut self.spares)?);
        }
        self.held.drain(..complete);
        Ok(Some(Delivery { snapshot, table }))
    }
}
