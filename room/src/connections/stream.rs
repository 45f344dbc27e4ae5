//! One connection's item stream: the bytes that its client has yet to acknowledge, and which of them
//! go with each snapshot.
//!
//! The newest bytes are sent again and again, so a lost datagram usually costs no round trip. On a
//! clean link they are sent twice, which covers the first loss. What
//! has slid out of that window is sent once more only if its acknowledgement is overdue. The stream
//! therefore carries as much on a long link as on a short one.

use std::collections::VecDeque;
use std::ops::Range;

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_protocol::item::{MAX_BACKLOG, stream_start};
use aggro_sim::tick::Tick;

/// Ticks beyond the round trip after which an acknowledgement is overdue.
const ACK_TICKS: u32 = 3 * SNAPSHOT_TICKS;
/// Ticks for which bytes count toward the load after they are first sent.
const LOAD_TICKS: u32 = 3 * SNAPSHOT_TICKS;
/// Bytes on their way that add nothing to the load. Any more do, so that whatever waits for a low
/// load cannot fill the backlog of a long link.
const FREE_IN_TRANSIT: usize = MAX_BACKLOG / 4;
/// Transmissions remembered: more than the longest round trip holds.
const MAX_MARKS: usize = 64;

pub(super) struct ItemStream {
    /// The unacknowledged bytes, from the stream's byte `offset` on.
    backlog: Vec<u8>,
    offset: u64,
    /// The end of what has been sent at least once.
    sent: u64,
    /// What `sent` was before each recent transmission, oldest first.
    marks: VecDeque<(Tick, u64)>,
    /// How many of the bytes that have been sent count toward [`ItemStream::load`].
    sent_load: usize,
}

/// The stream's share of one snapshot's datagrams.
pub(super) struct Transmission {
    /// The oldest bytes, if they are overdue.
    pub repair: Range<u64>,
    /// The bytes that have never been sent, after as many of the latest as fit.
    pub edge: Range<u64>,
    /// Whether `edge` reaches the end of the stream, so that a snapshot may follow it.
    pub is_complete: bool,
}

/// Bytes that one transmission may hold.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// For repeating recent bytes, the new ones included, and as much again for a repair.
    pub repeated: u64,
    pub new: u64,
    /// Whether the link loses so little that each byte is repeated only once.
    pub is_clean: bool,
}

impl ItemStream {
    pub fn new(now: Tick) -> ItemStream {
        let (offset, marks) = (stream_start(now), VecDeque::new());
        ItemStream { backlog: Vec::new(), offset, sent: offset, marks, sent_load: 0 }
    }

    /// Where to add an item. There is no such place past the backlog's limit, and the room then
    /// ends the connection.
    pub fn tail(&mut self) -> Option<&mut Vec<u8>> {
        (!self.is_overrun()).then_some(&mut self.backlog)
    }

    pub fn backlog(&self) -> usize {
        self.backlog.len()
    }

    pub fn is_overrun(&self) -> bool {
        self.backlog.len() > MAX_BACKLOG
    }

    pub fn sent(&self) -> u64 {
        self.sent
    }

    fn end(&self) -> u64 {
        self.offset + self.backlog.len() as u64
    }

    /// The bytes that are unsent, newly sent or overdue. Those that are merely on their way along a
    /// long link count only beyond [`FREE_IN_TRANSIT`].
    pub fn load(&self) -> usize {
        let (load, backlog) = ((self.end() - self.sent) as usize + self.sent_load, self.backlog());
        load.clamp(backlog.saturating_sub(FREE_IN_TRANSIT), backlog)
    }

    /// The client has every byte before `received`, which is at most [`ItemStream::sent`].
    pub fn acknowledge(&mut self, received: u64) {
        if let Some(bytes) = received.checked_sub(self.offset) {
            self.backlog.drain(..bytes as usize);
            self.offset = received;
        }
    }

    pub fn bytes(&self, range: Range<u64>) -> &[u8] {
        &self.backlog[(range.start - self.offset) as usize..(range.end - self.offset) as usize]
    }

    /// How far the stream had been sent `ticks` ago.
    fn sent_before(&self, ticks: u32, now: Tick) -> u64 {
        let since = self.marks.iter().rev().take_while(|(at, _)| now.since(*at) < ticks).last();
        since.map_or(self.sent, |(_, sent)| *sent).max(self.offset)
    }

    /// Chooses what to send now, and takes it as sent. `round_trip` is in ticks.
    pub fn transmit(&mut self, allowance: Allowance, round_trip: u32, now: Tick) -> Transmission {
        let (end, overdue) = (self.end(), self.sent_before(round_trip + ACK_TICKS, now));
        let last = self.marks.back().filter(|_| allowance.is_clean).map_or(0, |(_, sent)| *sent);
        let start = end.saturating_sub(allowance.repeated).max(last).clamp(self.offset, self.sent);
        let edge = start..end.min(self.sent + allowance.new);
        let is_late = self.offset < overdue;
        let repair_end = if is_late { start.min(self.offset + allowance.repeated) } else { 0 };

        if self.marks.len() == MAX_MARKS {
            self.marks.pop_front();
        }
        self.marks.push_back((now, self.sent));
        self.sent = edge.end;
        let recent = self.sent_before(LOAD_TICKS, now);
        self.sent_load = (self.sent - recent + overdue.min(recent) - self.offset) as usize;
        let repair = self.offset..repair_end.max(self.offset);
        Transmission { repair, is_complete: edge.end == end, edge }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALLOWANCE: Allowance = Allowance { repeated: 250, new: 1000, is_clean: false };
    const ROUND_TRIP: u32 = 30;

    fn send(stream: &mut ItemStream, bytes: usize, tick: u32) -> Transmission {
        stream.tail().unwrap().extend(vec![0; bytes]);
        stream.transmit(ALLOWANCE, ROUND_TRIP, Tick(tick))
    }

    #[test]
    fn recent_bytes_repeat_and_older_ones_wait_until_they_are_overdue() {
        let mut stream = ItemStream::new(Tick(0));
        for snapshot in 1..=13 {
            let Transmission { repair, edge, is_complete } = send(&mut stream, 100, 3 * snapshot);
            let end = 100 * u64::from(snapshot);
            assert_eq!((repair, edge, is_complete), (0..0, end.saturating_sub(250)..end, true));
            assert!(stream.load() <= 300);
        }
        assert_eq!(send(&mut stream, 100, 42).repair, 0..250);
        assert_eq!(stream.load(), 400);
        stream.acknowledge(200);
        assert!(send(&mut stream, 100, 45).repair.is_empty());
    }

    #[test]
    fn a_clean_link_gets_each_byte_twice_and_every_recent_one_once_it_is_in_doubt() {
        let mut stream = ItemStream::new(Tick(0));
        let edges =
            [(3, true), (6, true), (9, true), (12, true), (15, false)].map(|(tick, is_clean)| {
                stream.tail().unwrap().extend([0; 10]);
                stream.transmit(Allowance { is_clean, ..ALLOWANCE }, ROUND_TRIP, Tick(tick)).edge
            });
        assert_eq!(edges, [0..10, 0..20, 10..30, 20..40, 0..50]);
    }

    #[test]
    fn a_flood_that_heeds_the_load_never_overruns_a_long_link() {
        let (mut stream, allowance) =
            (ItemStream::new(Tick(0)), Allowance { new: 6000, ..ALLOWANCE });
        for snapshot in 1..=24 {
            while stream.load() < 16 << 10 {
                stream.tail().unwrap().extend([0; 100]);
            }
            stream.transmit(allowance, 72, Tick(3 * snapshot));
        }
        assert!(stream.backlog() > FREE_IN_TRANSIT && !stream.is_overrun());
    }

    #[test]
    fn more_new_bytes_than_one_transmission_takes_hold_the_snapshot_back() {
        let mut stream = ItemStream::new(Tick(0));
        let (first, second) = (send(&mut stream, 1500, 3), send(&mut stream, 0, 6));
        assert_eq!((first.edge, first.is_complete), (0..1000, false));
        assert_eq!((second.edge, second.is_complete), (1000..1500, true));
    }
}
