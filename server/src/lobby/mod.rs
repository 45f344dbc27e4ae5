//! The thread that owns connections before and after they play, so that handshakes, signatures and
//! downloads never delay a room's tick.

mod admission;
mod connection;
mod identity;
mod locating;
mod quotas;
mod reservation;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_transport::{Listener, Packet, PeerId};

use self::connection::{Connection, Progress};
use self::quotas::{Decision, Origin, Quotas};
use crate::net::{LOBBY, Message};
use crate::shared::{Job, Shared};

/// The most connections accepted in one round, so that signatures do not starve the joins that
/// are under way.
const MAX_ACCEPTS: usize = 16;
/// The most packets that wait to be examined. A client whose packet finds no place repeats it.
const MAX_UNCLAIMED: usize = 4096;
/// The time between rounds while there are connections to poll.
const BUSY: Duration = Duration::from_millis(2);
/// The time between rounds while there are none.
const IDLE: Duration = Duration::from_millis(25);

pub(crate) struct Lobby {
    shared: Arc<Shared>,
    listener: Listener,
    /// Packets that belong to no connection, and so may begin one.
    unclaimed: VecDeque<Packet>,
    connections: HashMap<PeerId, Connection>,
    quotas: Quotas,
}

impl Lobby {
    pub fn run(shared: Arc<Shared>) {
        let listener = Listener::new(shared.network.router.codec());
        let (unclaimed, connections, quotas) = Default::default();
        let mut lobby = Lobby { shared: shared.clone(), listener, unclaimed, connections, quotas };
        let mut messages = Vec::new();
        while shared.keep_running(LOBBY) {
            shared.network.receive(LOBBY, &mut messages);
            messages.drain(..).for_each(|message| lobby.handle(message));
            lobby.accept(Instant::now());
            lobby.poll(Instant::now());
            shared.metrics.connections.set(lobby.quotas.connections() as i64);
            shared.metrics.handshakes.set(lobby.quotas.handshakes() as i64);
            let is_idle = lobby.connections.is_empty() && lobby.unclaimed.is_empty();
            aggro_transport::park_within(if is_idle { IDLE } else { BUSY });
        }
        shared.network.router.close_mailbox(LOBBY);
        for connection in lobby.connections.into_values() {
            connection.stop(&shared);
        }
    }

    fn handle(&mut self, message: Message<Job>) {
        match message {
            Message::Packet(_, packet) => match self.deliver(packet) {
                Some(packet) if self.unclaimed.len() < MAX_UNCLAIMED => {
                    self.unclaimed.push_back(packet)
                }
                Some(_) => self.shared.metrics.turned_away("busy"),
                None => {}
            },
            Message::Closed(peer) => {
                _ = self.connections.insert(peer.id(), Connection::closing(peer))
            }
            Message::Job(_) => {}
        }
    }

    /// Gives a packet to its connection, or back to the caller if it has none. A packet whose
    /// connection has just gone to a worker is lost, like any other.
    fn deliver(&mut self, packet: Packet) -> Option<Packet> {
        let Some(peer) = self.listener.peer_of(&packet) else { return Some(packet) };
        if let Some(connection) = self.connections.get_mut(&peer) {
            connection.handle_packet(packet);
        }
        None
    }

    /// Answers the packets that belong to no connection.
    fn accept(&mut self, now: Instant) {
        let mut accepts = 0;
        while accepts < MAX_ACCEPTS
            && let Some(packet) = self.unclaimed.pop_front()
        {
            // An earlier packet in the queue may have begun this one's connection.
            let Some(packet) = self.deliver(packet) else { continue };
            let Shared { config, credentials, network, metrics, .. } = &*self.shared;
            let Some(attempt) = self.listener.examine(packet, credentials.quic(), &network.socket)
            else {
                continue;
            };
            match self.quotas.decide(config, &attempt, self.connections.len()) {
                Decision::Ignore => {
                    metrics.turned_away("busy");
                    attempt.ignore();
                }
                Decision::Retry => {
                    metrics.turned_away("validation");
                    attempt.retry();
                }
                Decision::Refuse => {
                    metrics.turned_away("address");
                    attempt.refuse();
                }
                Decision::Accept => {
                    accepts += 1;
                    let (origin, is_validated) = (Origin::of(&attempt), attempt.is_validated());
                    if let Some(peer) = attempt.accept(now) {
                        self.quotas.begin_handshake(peer.id(), origin, is_validated);
                        self.connections.insert(peer.id(), Connection::joining(peer, now));
                    }
                }
            }
        }
    }

    /// Polls every connection, and lets go of those that are admitted or finished.
    fn poll(&mut self, now: Instant) {
        let polled: Vec<_> = (self.connections.iter_mut())
            .filter_map(|(id, connection)| Some((*id, connection.poll(&self.shared, now)?)))
            .collect();
        for (id, progress) in polled {
            match progress {
                Progress::Joining => continue,
                Progress::Closing => {}
                Progress::Admitted(reservation) => {
                    if let Some(connection) = self.connections.remove(&id) {
                        let room = reservation.listing.clone();
                        self.shared.send_job(&room, Job::Join(reservation, connection.into_peer()));
                    }
                }
                Progress::Finished => {
                    self.connections.remove(&id);
                    self.listener.forget(id);
                    self.quotas.end_connection(id);
                }
            }
            self.quotas.end_handshake(id);
        }
    }
}
