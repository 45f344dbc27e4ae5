//! A thread that runs rooms and their connections.
//!
//! The thread reads the socket before each slot of its schedule, even when it is catching up, so
//! that a room has its players' newest packets before it ticks.

mod backlog;
mod clients;
mod hosted;
mod moving;
mod saving;
mod schedule;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::handshake::{CloseCode, Reply, Whereabouts};
use aggro_sim::codec;
use aggro_transport::{Peer, PeerId, park_within};
use rustc_hash::FxHashMap;

use self::backlog::Call;
use self::hosted::{Arrival, HostedRoom};
use self::schedule::Schedule;
use crate::catalog::{Directory, Listing};
use crate::lock;
use crate::net::{Close, Message, ThreadIndex};
use crate::saves::Loaded;
use crate::shared::{Job, Reservation, Shared};

/// The longest sleep of a thread with no rooms.
const IDLE: Duration = Duration::from_secs(1);

pub(crate) struct Worker {
    shared: Arc<Shared>,
    /// The rooms, by id.
    rooms: BTreeMap<u64, HostedRoom>,
    /// The id of each connection's room.
    room_of: FxHashMap<PeerId, u64>,
    schedule: Schedule,
}

impl Worker {
    pub fn run(shared: Arc<Shared>, thread: ThreadIndex) {
        let (rooms, room_of, schedule) =
            (BTreeMap::new(), FxHashMap::default(), Schedule::new(Instant::now()));
        let mut worker = Worker { shared: shared.clone(), rooms, room_of, schedule };
        let (mut messages, mut due) = (Vec::new(), Vec::new());
        while shared.keep_running(thread) {
            shared.network.receive(thread, &mut messages);
            let now = Instant::now();
            messages.drain(..).for_each(|message| worker.handle(message, now));
            worker.tick_due_rooms(now, &mut due);
            let next = worker.schedule.next_deadline();
            match next.map_or(IDLE, |next| next.saturating_duration_since(Instant::now())) {
                Duration::ZERO => {}
                wait => park_within(wait),
            }
        }
        for message in shared.network.router.close_mailbox(thread) {
            worker.handle(message, Instant::now());
        }
        while let Some(id) = worker.rooms.keys().next().copied() {
            worker.end(id, &Close::stopping());
        }
    }

    /// Runs one slot of the schedule, if one is due. `due` is scratch space.
    fn tick_due_rooms(&mut self, now: Instant, due: &mut Vec<u64>) {
        let Some(slot) = self.schedule.take_due(now, due) else { return };
        if let Some(skipped) = slot.skipped {
            tracing::warn!(
                ms = skipped.as_millis() as u64,
                "a thread fell behind, and skips ahead"
            );
            self.shared.metrics.slipped.inc_by(skipped.as_secs_f64());
        }
        for id in due.drain(..) {
            let (planned, reached) = (slot.planned, Instant::now());
            self.shared.metrics.tick_lateness.observe((reached - planned).as_secs_f64());
            self.call_room(id, Call::Tick { planned, reached });
            self.end_if_unused(id);
        }
    }

    /// Gives a room a packet or a tick, which may wait for its next snapshot.
    fn call_room(&mut self, id: u64, call: Call<Arrival>) {
        if self.rooms.get_mut(&id).is_some_and(|room| !room.put_off(call)) {
            self.with_room(id, |_| {});
        }
    }

    fn handle(&mut self, message: Message<Job>, now: Instant) {
        match message {
            Message::Packet(peer, packet) => {
                if let Some(id) = self.room_of.get(&peer) {
                    self.call_room(*id, Call::Packet((peer, packet, now)));
                }
            }
            Message::Job(Job::Open(listing, saved)) => self.open(listing, saved, now),
            Message::Job(Job::Join(reservation, peer)) => self.join(&reservation, peer, now),
            Message::Job(Job::Ask(id, ask)) => _ = self.with_room(id, |room| room.answer(ask)),
            Message::Job(Job::Yield(id, to)) => self.give_up(id, to, now),
            Message::Job(Job::Close(id, done)) => {
                if self.rooms.contains_key(&id) {
                    self.end(id, &Close::new(CloseCode::Gone, "the room was closed"));
                    _ = done.send(());
                }
            }
            Message::Closed(_) => {}
        }
    }

    fn open(&mut self, listing: Arc<Listing>, saved: Option<Box<Loaded>>, now: Instant) {
        let made = catch_unwind(AssertUnwindSafe(|| {
            HostedRoom::new(self.shared.clone(), listing.clone(), saved)
        }));
        let Ok(Ok(room)) = made else {
            match made {
                Ok(Err(error)) => self.shared.refuse_save(&listing.name, &error.to_string()),
                _ => self.report_panic(&listing),
            }
            self.shared.saves.push(saving::stillborn(&listing));
            return lock(&self.shared.directory).remove(&listing, Arc::default());
        };
        self.schedule.add(listing.id, now);
        self.rooms.insert(listing.id, room);
    }

    fn join(&mut self, reservation: &Reservation, mut peer: Box<Peer>, now: Instant) {
        let (id, request) = (reservation.listing.id, &reservation.request);
        let gone = || match reservation.listing.mark.get().is_lost {
            true => Err(Close::new(CloseCode::Interrupted, "the room has just moved")),
            false => Err(Close::new(CloseCode::Gone, "the room has ended")),
        };
        match self.with_room(id, |room| room.join(request, now)).unwrap_or_else(gone) {
            Ok(seat) => {
                self.room_of.insert(peer.id(), id);
                self.with_room(id, |room| room.attach(seat, request, peer, now));
            }
            Err(close) => {
                self.shared.network.refuse(&mut peer, &close);
                self.shared.network.return_to_lobby(peer);
            }
        }
        reservation.listing.end_reservation(reservation.request.spectates);
    }

    /// Every call into a room goes through here, so that it comes after those that were put off, and
    /// a panic ends that room alone.
    fn with_room<T>(&mut self, id: u64, call: impl FnOnce(&mut HostedRoom) -> T) -> Option<T> {
        let room = self.rooms.get_mut(&id)?;
        let result = catch_unwind(AssertUnwindSafe(|| {
            room.catch_up();
            call(room)
        }));
        let result = result.ok();
        for peer in room.take_closed() {
            self.room_of.remove(&peer.id());
            self.shared.network.return_to_lobby(peer);
        }
        if result.is_none() {
            let listing = room.listing().clone();
            self.report_panic(&listing);
            self.end(id, &Close::new(CloseCode::Gone, "the room has ended on an internal error"));
        }
        result
    }

    fn report_panic(&self, listing: &Listing) {
        tracing::error!(room = listing.name, "a room panicked, and has ended");
        self.shared.metrics.panics.inc();
    }

    fn end_if_unused(&mut self, id: u64) {
        let Some(room) = self.rooms.get(&id).filter(|room| room.is_empty()) else {
            return;
        };
        let may_end = |directory: &Directory| {
            let is_stranded = directory.is_draining() && !room.may_move();
            directory.is_unused(room.listing()) && (is_stranded || !room.is_waiting())
        };
        if !may_end(&lock(&self.shared.directory)) {
            return;
        }
        // The events are copied outside the lock, and a player may reserve a place meanwhile.
        let events = room.last_events();
        let mut directory = lock(&self.shared.directory);
        if may_end(&directory) {
            directory.remove(room.listing(), events);
            drop(directory);
            // Only spectators can still be connected.
            self.tear_down(id, &Close::new(CloseCode::Gone, "the room has ended"));
        }
    }

    fn end(&mut self, id: u64, close: &Close) {
        if let Some(room) = self.rooms.get(&id) {
            let events = room.last_events();
            lock(&self.shared.directory).remove(room.listing(), events);
            self.tear_down(id, close);
        }
    }

    /// Lets go of a room that another server has, and tells its clients which.
    fn give_up(&mut self, id: u64, to: Option<Whereabouts>, now: Instant) {
        let Some(room) = self.rooms.remove(&id) else { return };
        self.schedule.remove(id);
        lock(&self.shared.directory).forget(room.listing());
        let moved = to.map(|to| codec::encode(&Reply::Moved(to)));
        for mut peer in room.into_peers() {
            self.room_of.remove(&peer.id());
            if let Some(moved) = &moved {
                peer.send_message(moved.clone());
                self.shared.network.flush(&mut peer, now);
            } else {
                let close = Close::new(CloseCode::Interrupted, "the room has left this server");
                self.shared.network.close(&mut peer, &close);
            }
            self.shared.network.return_to_lobby(peer);
        }
    }

    fn tear_down(&mut self, id: u64, close: &Close) {
        let Some(mut room) = self.rooms.remove(&id) else { return };
        self.schedule.remove(id);
        room.end();
        for mut peer in room.into_peers() {
            self.room_of.remove(&peer.id());
            self.shared.network.close(&mut peer, close);
            self.shared.network.return_to_lobby(peer);
        }
    }
}
