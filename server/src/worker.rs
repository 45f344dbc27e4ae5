//! A thread that runs rooms and their connections.
//!
//! The tick period is cut into slots, and each room ticks in one of them. The thread wakes only for
//! a slot that has rooms, and reads the socket before each, even when it is catching up.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::SNAPSHOT_TICKS;
use aggro_protocol::handshake::CloseCode;
use aggro_sim::tick::TICKS_PER_SECOND;
use aggro_transport::Peer;
use quinn_proto::ConnectionHandle;

use crate::admission::Ticket;
use crate::directory::Listing;
use crate::error::Refusal;
use crate::exchange::{Desk, Mail};
use crate::hosted::Hosted;
use crate::hub::Hub;
use crate::lock;

const SLOTS: u64 = 4;
/// Slots between a room's snapshots, which are its dearest ticks and are spread out too.
const PHASES: u64 = SLOTS * SNAPSHOT_TICKS as u64;
const SLOTS_PER_SECOND: u64 = SLOTS * TICKS_PER_SECOND as u64;
/// Time lost beyond this is not made up: the rooms' clocks slip, and clients follow them.
const MAX_CATCH_UP: Duration = Duration::from_millis(700);
/// The longest sleep of a thread with no rooms.
const IDLE: Duration = Duration::from_secs(1);

pub(crate) enum Job {
    Open(Arc<Listing>),
    Seat(Box<Ticket>, Box<Peer>),
    /// It is dropped if the room has ended.
    Call(u64, Box<dyn FnOnce(&mut Hosted) + Send>),
}

pub(crate) struct Worker {
    hub: Arc<Hub>,
    /// By id, each with the slot of its first tick.
    rooms: BTreeMap<u64, (u64, Hosted)>,
    /// The room of each connection.
    homes: HashMap<ConnectionHandle, u64>,
    /// Rooms in each phase.
    phases: [usize; PHASES as usize],
    /// When slot zero was, and the next slot to run.
    origin: Instant,
    slot: u64,
}

impl Worker {
    pub fn run(hub: Arc<Hub>, desk: Desk) {
        let (rooms, homes, phases) = Default::default();
        let origin = Instant::now();
        let mut worker = Worker { hub: hub.clone(), rooms, homes, phases, origin, slot: 0 };
        let (mut mail, mut due) = (Vec::new(), Vec::new());
        while hub.goes_on(desk) {
            hub.metrics.received(hub.exchange.collect(desk, &mut mail));
            let now = Instant::now();
            mail.drain(..).for_each(|mail| worker.open(mail, now));
            if let Some(slot) = worker.next_slot().filter(|slot| worker.time_of(*slot) <= now) {
                worker.run_slot(slot, now, &mut due);
            }
            let next = worker.next_slot().map(|slot| worker.time_of(slot));
            match next.map_or(IDLE, |next| next.saturating_duration_since(Instant::now())) {
                Duration::ZERO => {}
                wait => std::thread::park_timeout(wait),
            }
        }
        for mail in hub.exchange.vacate(desk) {
            worker.open(mail, Instant::now());
        }
        while let Some(id) = worker.rooms.keys().next().copied() {
            worker.end(id, &Refusal::stopping());
        }
    }

    fn time_of(&self, slot: u64) -> Instant {
        let (seconds, rest) = (slot / SLOTS_PER_SECOND, slot % SLOTS_PER_SECOND);
        self.origin + Duration::new(seconds, (rest * 1_000_000_000 / SLOTS_PER_SECOND) as u32)
    }

    fn next_slot(&self) -> Option<u64> {
        let phases = |slot: u64| self.phases.iter().skip((slot % SLOTS) as usize);
        (self.slot..self.slot + SLOTS)
            .find(|slot| phases(*slot).step_by(SLOTS as usize).any(|rooms| *rooms > 0))
    }

    fn run_slot(&mut self, slot: u64, now: Instant, due: &mut Vec<u64>) {
        let (planned, behind) = (self.time_of(slot), now - self.time_of(slot));
        if behind > MAX_CATCH_UP {
            tracing::warn!(ms = behind.as_millis() as u64, "a thread fell behind, and skips ahead");
            self.hub.metrics.slipped.inc_by(behind.as_secs_f64());
            self.origin += behind;
        }
        self.slot = slot + 1;
        let is_due = |first: u64| first <= slot && first % SLOTS == slot % SLOTS;
        due.extend(self.rooms.iter().filter(|(_, (first, _))| is_due(*first)).map(|(id, _)| *id));
        let mut began = Instant::now();
        for id in due.drain(..) {
            self.within(id, |room| room.tick(began));
            self.end_if_unused(id);
            let ended = Instant::now();
            self.hub.metrics.ticked(began - planned, ended - began);
            began = ended;
        }
    }

    fn open(&mut self, mail: Mail, now: Instant) {
        match mail {
            Mail::Packet(handle, packet) => {
                if let Some(id) = self.homes.get(&handle) {
                    self.within(*id, |room| room.handle_packet(handle, packet, now));
                }
            }
            Mail::Job(Job::Open(listing)) => self.host(listing, now),
            Mail::Job(Job::Seat(ticket, peer)) => self.seat(&ticket, peer, now),
            Mail::Job(Job::Call(id, call)) => _ = self.within(id, call),
            Mail::Arrival(_) | Mail::Departure(_) => {}
        }
    }

    fn host(&mut self, listing: Arc<Listing>, now: Instant) {
        let made =
            catch_unwind(AssertUnwindSafe(|| Hosted::new(self.hub.clone(), listing.clone())));
        let Ok(room) = made else {
            self.note_panic(&listing);
            return lock(&self.hub.directory).remove(&listing, Vec::new());
        };
        if self.rooms.is_empty() {
            (self.origin, self.slot) = (now, 0);
        }
        // A slot that is in use comes first among equals, since it costs no further wake-up.
        let first = (self.slot..self.slot + PHASES)
            .min_by_key(|slot| (self.phases[(slot % PHASES) as usize], slot % SLOTS))
            .unwrap_or(self.slot);
        self.phases[(first % PHASES) as usize] += 1;
        self.rooms.insert(listing.id, (first, room));
    }

    fn seat(&mut self, ticket: &Ticket, mut peer: Box<Peer>, now: Instant) {
        let id = ticket.listing.id;
        let gone = || Err(Refusal::new(CloseCode::Gone, "the room has ended"));
        match self.within(id, |room| room.join(&ticket.application)).unwrap_or_else(gone) {
            Ok((link, welcome)) => {
                self.homes.insert(peer.handle(), id);
                self.within(id, |room| room.attach(link, &welcome, peer, now));
            }
            Err(refusal) => {
                self.hub.refuse(&mut peer, &refusal);
                self.hub.see_off(peer);
            }
        }
        ticket.listing.arrived();
    }

    /// Every call into a room goes through here, so that a panic ends that room alone.
    fn within<T>(&mut self, id: u64, call: impl FnOnce(&mut Hosted) -> T) -> Option<T> {
        let (_, room) = self.rooms.get_mut(&id)?;
        let result = catch_unwind(AssertUnwindSafe(|| call(room))).ok();
        for peer in room.departed.drain(..) {
            self.homes.remove(&peer.handle());
            self.hub.see_off(peer);
        }
        if result.is_none() {
            let listing = room.listing.clone();
            self.note_panic(&listing);
            self.end(id, &Refusal::new(CloseCode::Gone, "the room has ended on an internal error"));
        } else if room.is_closed {
            self.end(id, &Refusal::new(CloseCode::Gone, "the room was closed"));
        }
        result
    }

    fn note_panic(&self, listing: &Listing) {
        tracing::error!(room = listing.name, "a room panicked, and has ended");
        self.hub.metrics.panics.inc();
    }

    fn end_if_unused(&mut self, id: u64) {
        let Some((_, room)) = self.rooms.get(&id).filter(|(_, room)| room.is_empty()) else {
            return;
        };
        let mut directory = lock(&self.hub.directory);
        if directory.is_unused(&room.listing) && (directory.is_draining || !room.is_waiting()) {
            directory.remove(&room.listing, room.last_events());
            drop(directory);
            self.dismantle(id, &Refusal::stopping());
        }
    }

    fn end(&mut self, id: u64, refusal: &Refusal) {
        if let Some((_, room)) = self.rooms.get(&id) {
            lock(&self.hub.directory).remove(&room.listing, room.last_events());
            self.dismantle(id, refusal);
        }
    }

    fn dismantle(&mut self, id: u64, refusal: &Refusal) {
        let Some((first, room)) = self.rooms.remove(&id) else { return };
        self.phases[(first % PHASES) as usize] -= 1;
        for mut peer in room.end() {
            self.homes.remove(&peer.handle());
            self.hub.close(&mut peer, refusal);
            self.hub.see_off(peer);
        }
    }
}
