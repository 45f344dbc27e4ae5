//! The events of rooms that have ended, kept so that a backend can read how each fight finished.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_room::feed::{CursorExpired, Event};

use super::mark::Mark;

/// How long an ended room keeps every event that its feed had.
const KEEP_WHOLE: Duration = Duration::from_secs(60);
/// The most events of all the rooms that are kept whole. Past it, the oldest room is cut early.
const MAX_WHOLE_EVENTS: usize = 1 << 19;
/// The events that are left of a room once it is cut. A smaller room counts as this many.
const TAIL_EVENTS: usize = 256;
/// The number of cut rooms that are kept however old they are.
const MIN_TAILS: usize = 128;
/// The most cut rooms that are kept while they are younger than [`KEEP_WHOLE`].
const MAX_TAILS: usize = 2048;
/// How long a draining server stays up after the end of a room whose events a backend was reading.
const LINGER: Duration = Duration::from_secs(5);

/// One room's last events. A clone shares them, so a reader copies none under the directory's lock.
#[derive(Clone)]
pub(crate) struct EndedRoom {
    pub instance: u64,
    pub name: String,
    pub at: Instant,
    /// Whether a backend read the room's events while it ran.
    pub had_reader: bool,
    pub events: Arc<[Event]>,
    pub mark: Arc<Mark>,
}

impl EndedRoom {
    /// The events after the one whose id is `cursor`, or all that are kept.
    pub fn after(&self, cursor: Option<u64>) -> Result<&[Event], CursorExpired> {
        let oldest = self.events.first().map_or(1, |event| event.id);
        if cursor.is_some_and(|cursor| cursor < oldest - 1) {
            return Err(CursorExpired { oldest });
        }
        Ok(&self.events[self.events.partition_point(|event| Some(event.id) <= cursor)..])
    }

    fn weight(&self) -> usize {
        self.events.len().max(TAIL_EVENTS)
    }

    fn is_old(&self, now: Instant) -> bool {
        now >= self.at + KEEP_WHOLE
    }
}

/// Each queue is in order of ending, and every room in `tails` ended before any in `whole`.
#[derive(Default)]
pub(crate) struct EndedRooms {
    whole: VecDeque<EndedRoom>,
    /// The sum of the weights in `whole`.
    weight: usize,
    tails: VecDeque<EndedRoom>,
    /// When the last room that had a reader ended.
    last_read: Option<Instant>,
}

impl EndedRooms {
    /// Adds a room that has just ended, and cuts or drops older ones as the limits ask.
    pub(super) fn add(&mut self, room: EndedRoom) {
        let now = room.at;
        self.last_read = room.had_reader.then_some(now).or(self.last_read);
        self.weight += room.weight();
        while let Some(mut oldest) =
            self.whole.pop_front_if(|oldest| oldest.is_old(now) || self.weight > MAX_WHOLE_EVENTS)
        {
            self.weight -= oldest.weight();
            oldest.events = oldest.events[oldest.events.len().saturating_sub(TAIL_EVENTS)..].into();
            self.tails.push_back(oldest);
        }
        self.whole.push_back(room);
        while self.tails.len() > MAX_TAILS
            || (self.tails.len() > MIN_TAILS && self.tails[0].is_old(now))
        {
            self.tails.pop_front();
        }
    }

    /// The room of this name that is this instance, or else the one that ended last.
    pub fn find(&self, name: &str, instance: Option<u64>) -> Option<&EndedRoom> {
        let is_wanted =
            |room: &&EndedRoom| instance.is_none_or(|id| id == room.instance) && room.name == name;
        self.tails.iter().chain(&self.whole).rfind(is_wanted)
    }

    /// Whether a backend may be about to ask for a room's last events.
    pub fn awaits_reader(&self, now: Instant) -> bool {
        self.last_read.is_some_and(|ended| now < ended + LINGER)
    }
}

#[cfg(test)]
mod tests {
    use aggro_room::{Entry, Room, Settings};
    use aggro_sim::brain::Registry;
    use aggro_sim::pack::Stage;

    use super::*;

    /// Copies of a real event, numbered from 1.
    fn events(count: u64) -> Arc<[Event]> {
        let pack = aggro_pack::from_kdl("encounter empty { entrance 0 0 }", &Registry::default());
        let mut room =
            Room::new(Stage::new(pack.unwrap().into(), None, None).unwrap(), Settings::default());
        room.join(&Entry { name: "ann".into(), ..Entry::default() }).unwrap();
        let mut event = room.feed().kept().next().unwrap().clone();
        let numbered = |id| {
            event.id = id;
            event.clone()
        };
        (1..=count).map(numbered).collect()
    }

    fn room(id: u64, at: Instant, events: &Arc<[Event]>) -> EndedRoom {
        let (name, events, mark) = ("keep".into(), events.clone(), Arc::default());
        EndedRoom { instance: id, name, at, had_reader: false, events, mark }
    }

    fn kept(rooms: &EndedRooms, id: u64) -> Option<usize> {
        rooms.find("keep", Some(id)).map(|room| room.events.len())
    }

    #[test]
    fn a_room_is_whole_for_a_minute_and_then_keeps_its_tail() {
        let (mut rooms, start, events) = (EndedRooms::default(), Instant::now(), events(5000));
        rooms.add(room(1, start, &events));
        rooms.add(room(2, start + Duration::from_secs(59), &events));
        assert_eq!(kept(&rooms, 1), Some(5000));
        rooms.add(room(3, start + Duration::from_secs(60), &events));
        assert_eq!([1, 2].map(|id| kept(&rooms, id)), [Some(256), Some(5000)]);
        assert_eq!(rooms.find("keep", None).unwrap().instance, 3);
        let cut = rooms.find("keep", Some(1)).unwrap();
        assert_eq!(cut.after(Some(4743)).unwrap_err().oldest, 4745);
        assert_eq!([4744, 4999, 9999].map(|id| cut.after(Some(id)).unwrap().len()), [256, 1, 0]);
    }

    #[test]
    fn memory_is_bounded_however_many_rooms_end_at_once() {
        for size in [0, 2048] {
            let (mut rooms, start, events) = (EndedRooms::default(), Instant::now(), events(size));
            (1..=5000).for_each(|id| rooms.add(room(id, start, &events)));
            let all = || rooms.tails.iter().chain(&rooms.whole);
            assert!(
                all().count() <= 4096
                    && all().map(|room| room.events.len()).sum::<usize>() <= 1 << 20
            );
            assert!(kept(&rooms, 3000).is_some() && kept(&rooms, 4800) == Some(size as usize));
            rooms.add(room(5001, start + KEEP_WHOLE, &events));
            assert_eq!((rooms.tails.len(), rooms.whole.len()), (128, 1));
        }
    }
}
