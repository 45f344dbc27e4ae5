//! One end of an exchange of letters: selective repeat, at a pace that yields to the fight.

use std::collections::{BTreeMap, VecDeque};

use aggro_sim::codec;
use aggro_sim::tick::Tick;
use serde::{Deserialize, Serialize};

use super::pace::Pace;
use super::{CLIENT_RATE, Letter, MIN_COST};
use crate::{MAX_DATAGRAM, Malformed, SNAPSHOT_TICKS};

/// The most letters on their way, or waiting to be read at the other end.
const WINDOW: u64 = 64;
/// The most bytes of letters that are on their way. This keeps them to a sixth of QUIC's least
/// congestion window, which they share with the fight.
const MAX_IN_FLIGHT: usize = 4 << 10;
/// Ticks beyond the round trip after which a letter is sent again.
const OVERDUE: u32 = 4 * SNAPSHOT_TICKS;
const MAX_MEMORY: usize = 64 << 10;
const MARK: u8 = 1;
/// The acknowledged letters that a client keeps: all that its rate allows in a burst and a second more.
const KEPT: usize = (CLIENT_RATE.burst + CLIENT_RATE.per_second) / MIN_COST;

/// How far the room's end of a channel has got, which a new connection starts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The number of the next letter that the room will read.
    read: u64,
    /// The number of the room's oldest unacknowledged letter, and of its next new one.
    first: u64,
    next: u64,
    place: u64,
}

impl Position {
    /// How many letters the room has for the other end.
    pub fn waiting(self) -> u64 {
        self.next.saturating_sub(self.first)
    }
}

/// The start of a datagram. Numbered letters follow it, up to the end.
#[derive(Serialize, Deserialize)]
struct Header {
    mark: u8,
    /// Every letter before this number has been read.
    read: u64,
    /// The letters from `read` on that have arrived, one bit each.
    held: u64,
    wants_answer: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Queued<L> {
    letter: L,
    /// When the letter last went on this connection.
    #[serde(skip)]
    sent: Option<Tick>,
    #[serde(skip)]
    has_arrived: bool,
}

/// Sends letters of type `Out`, and receives those of type `In`. A letter is acknowledged only once
/// it has been [read](Channel::read_if), so a slow reader holds the sender back and loses nothing.
///
/// Its serde form leaves out whatever belongs to one connection.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(serialize = "Out: Serialize", deserialize = "Out: Deserialize<'de>"))]
pub struct Channel<Out, In> {
    /// The unacknowledged letters, from the number `first` on, and their total cost.
    outbox: VecDeque<Queued<Out>>,
    first: u64,
    backlog: usize,
    read: u64,
    /// Which of a spectator's places the numbers belong to: the id of the event that made it. A
    /// player has one place for good.
    place: u64,
    /// The letters that have arrived within the window that starts at `read`.
    #[serde(skip, default = "BTreeMap::new")]
    inbox: BTreeMap<u64, In>,
    /// At a client's end, the letters just before `first`. A room that goes back to a save needs
    /// them again.
    #[serde(skip, default = "Option::default")]
    acknowledged: Option<VecDeque<Out>>,
    #[serde(skip)]
    owes_answer: bool,
    #[serde(skip)]
    transmitted: Option<Tick>,
    #[serde(skip)]
    pace: Pace,
}

impl<Out, In> Default for Channel<Out, In> {
    fn default() -> Self {
        let (outbox, first, backlog, read, inbox, acknowledged, owes_answer, transmitted, pace) =
            Default::default();
        Channel {
            outbox,
            first,
            backlog,
            read,
            place: 0,
            inbox,
            acknowledged,
            owes_answer,
            transmitted,
            pace,
        }
    }
}

impl<Out: Letter, In: Letter> Channel<Out, In> {
    /// The room's end for a spectator whose coming is the event `place`.
    pub fn of_place(place: u64) -> Self {
        Channel { place, ..Channel::default() }
    }

    /// A copy of all that its serde form holds, and no more.
    pub fn image(&self) -> Self
    where
        Out: Clone,
    {
        let Channel { first, backlog, read, place, .. } = *self;
        let unsent =
            |it: &Queued<Out>| Queued { letter: it.letter.clone(), sent: None, has_arrived: false };
        let outbox = self.outbox.iter().map(unsent).collect();
        Channel { outbox, first, backlog, read, place, ..Channel::default() }
    }

    /// The number of the next letter to be read.
    pub fn next_to_read(&self) -> u64 {
        self.read
    }

    /// Queues a letter. The caller bounds the [`backlog`](Channel::backlog).
    pub fn send(&mut self, letter: Out) {
        self.backlog += letter.cost();
        self.outbox.push_back(Queued { letter, sent: None, has_arrived: false });
    }

    /// The cost of the letters that the other end has not acknowledged.
    pub fn backlog(&self) -> usize {
        self.backlog
    }

    pub fn unacknowledged(&self) -> usize {
        self.outbox.len()
    }

    /// Forgets the letters that have arrived and have not been read. Their sender still has them.
    pub fn forget_unread(&mut self) {
        self.inbox.clear();
    }

    /// Gives up the unacknowledged letters. The channel is of no use until it has restarted.
    pub fn abandon(&mut self) -> Vec<Out> {
        (self.first, self.backlog, self.acknowledged) = (self.next(), 0, None);
        self.outbox.drain(..).map(|queued| queued.letter).collect()
    }

    fn next(&self) -> u64 {
        self.first + self.outbox.len() as u64
    }

    /// The next letter in order, if it has arrived and `is_wanted`.
    pub fn read_if(&mut self, is_wanted: impl FnOnce(&In) -> bool) -> Option<In> {
        self.inbox.get(&self.read).filter(|letter| is_wanted(letter))?;
        (self.read, self.owes_answer) = (self.read + 1, true);
        self.inbox.remove(&(self.read - 1))
    }

    /// Starts on a new connection. Whatever was neither read nor acknowledged is sent again, since
    /// the other end may be a new process.
    pub fn restart(&mut self) -> Position {
        self.forget_unread();
        self.outbox.iter_mut().for_each(|it| (it.sent, it.has_arrived) = (None, false));
        (self.transmitted, self.pace) = Default::default();
        Position { read: self.read, first: self.first, next: self.next(), place: self.place }
    }

    /// Starts a client's end on a new connection, from where the room's end stands.
    pub fn resume(&mut self, room: Position) {
        self.restart();
        if std::mem::replace(&mut self.place, room.place) != room.place {
            (self.first, self.read, self.acknowledged) =
                (room.read.min(u64::MAX / 2), room.first, None);
        }
        if (self.first..=self.next()).contains(&room.read) {
            self.acknowledge(room.read);
        }
        if self.first != room.read || self.acknowledged.is_none() {
            self.acknowledged = Some(VecDeque::new());
        }
        // No honest room counts so high, and the clamp keeps every later sum from overflowing.
        self.first = room.read.min(u64::MAX / 2);
        if !(room.first..=room.next).contains(&self.read) {
            self.read = room.first;
        }
        self.read = self.read.min(u64::MAX / 2);
        self.owes_answer = self.read != room.first;
    }

    /// Resumes with a room that has gone back to a save, whose last event was `event`. The letters
    /// that it has forgotten reading are sent again. Those that it sends may repeat ones that this
    /// end has read.
    pub fn rewind(&mut self, room: Position, event: u64) {
        let saved = match self.place {
            place if place == room.place => room.read,
            place if place > event => 0,
            // The save held this place, which has since been given up. No one knows what it had read.
            _ => self.first,
        };
        while self.first > saved
            && let Some(letter) = self.acknowledged.as_mut().and_then(VecDeque::pop_back)
        {
            (self.first, self.backlog) = (self.first - 1, self.backlog + letter.cost());
            self.outbox.push_front(Queued { letter, sent: None, has_arrived: false });
        }
        self.read = room.first.min(u64::MAX / 2);
        self.resume(room);
    }

    fn acknowledge(&mut self, read: u64) {
        while self.first < read
            && let Some(queued) = self.outbox.pop_front()
        {
            (self.first, self.backlog) = (self.first + 1, self.backlog - queued.letter.cost());
            if let Some(kept) = &mut self.acknowledged {
                kept.drain(..kept.len().saturating_sub(KEPT - 1));
                kept.push_back(queued.letter);
            }
        }
    }

    pub fn receive(&mut self, mut bytes: &[u8]) -> Result<(), Malformed> {
        if bytes.len() > MAX_DATAGRAM {
            return Err("it is too large".into());
        }
        let Header { read, held, wants_answer, .. } = take(&mut bytes)?;
        if read > self.next() {
            return Err("it acknowledges a message that was never sent".into());
        }
        self.acknowledge(read);
        let held = u32::try_from(self.first - read).ok().and_then(|by| held.checked_shr(by));
        for (bit, queued) in (0..WINDOW).zip(&mut self.outbox) {
            queued.has_arrived |= held.unwrap_or(0) >> bit & 1 == 1;
        }
        self.owes_answer |= wants_answer;
        while !bytes.is_empty() {
            let (number, letter): (u64, In) = take(&mut bytes)?;
            match number.checked_sub(self.read) {
                Some(WINDOW..) => return Err("a message is beyond the window".into()),
                Some(_) => _ = self.inbox.entry(number).or_insert(letter),
                None => {}
            }
        }
        Ok(())
    }

    /// The next datagram, of which there is at most one for each snapshot. `round_trip` is in ticks,
    /// and zero until it is known.
    pub fn transmit(&mut self, round_trip: u32, now: Tick) -> Option<Vec<u8>> {
        self.pace.observe(round_trip, now);
        let waited = self.transmitted.map_or(u32::MAX, |then| now.since(then));
        if waited < SNAPSHOT_TICKS || (self.outbox.is_empty() && !self.owes_answer) {
            return None;
        }
        let (patience, wants_answer) = (round_trip + OVERDUE, !self.outbox.is_empty());
        let held = self.inbox.keys().fold(0, |held, number| held | 1 << (number - self.read));
        let mut bytes = codec::encode(&Header { mark: MARK, read: self.read, held, wants_answer });
        let (header, mut in_flight) = (bytes.len(), 0);
        let window = (self.first..self.first + WINDOW).zip(&mut self.outbox);
        for (number, queued) in window.filter(|(_, queued)| !queued.has_arrived) {
            let start = bytes.len();
            codec::encode_into(&(number, &queued.letter), &mut bytes);
            let size = bytes.len() - start;
            in_flight += size;
            if queued.sent.is_some_and(|sent| now.since(sent) < patience) {
                bytes.truncate(start);
            } else if bytes.len() <= MAX_DATAGRAM
                && in_flight <= MAX_IN_FLIGHT
                && self.pace.spend(size, now)
            {
                queued.sent = Some(now);
            } else {
                bytes.truncate(start);
                break;
            }
        }
        // A datagram with no letter answers the other end, or asks again for an answer that was lost.
        (bytes.len() > header || self.owes_answer || waited >= patience).then(|| {
            (self.transmitted, self.owes_answer) = (Some(now), false);
            bytes
        })
    }
}

fn take<T: serde::de::DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Malformed> {
    let (value, used) = codec::decode_prefix::<T, MAX_MEMORY>(bytes)
        .map_err(|error| Malformed(error.to_string().into()))?;
    *bytes = &bytes[used..];
    Ok(value)
}

#[cfg(test)]
mod tests {
    use aggro_sim::id::PlayerId;

    use super::*;
    use crate::mail::{Delivered, MAX_MESSAGE_BYTES, Payload, Posted, is_mail};

    #[test]
    fn the_largest_letter_fits_a_datagram_and_no_part_of_it_is_taken_for_it() {
        let (number, data) = (u64::MAX / 2, Payload(vec![255; MAX_MESSAGE_BYTES].into()));
        let (tick, from) = (Tick::NEVER, Some(PlayerId(u32::MAX)));
        let letter = Delivered::Message { tick, from, id: u64::MAX, is_private: true, data };
        let mut room = Channel::<_, Posted> { first: number, read: number, ..Channel::default() };
        room.send(letter.clone());
        let mut client = Channel::<Posted, Delivered>::default();
        client.resume(room.restart());
        let bytes = room.transmit(0, Tick(0)).unwrap();
        assert!(is_mail(&bytes) && bytes.len() + 8 <= MAX_DATAGRAM);
        for end in 0..bytes.len() {
            _ = client.receive(&bytes[..end]);
            assert_eq!(client.read_if(|_| true), None);
        }
        client.receive(&bytes).unwrap();
        assert_eq!(client.read_if(|_| true), Some(letter));
    }
}
