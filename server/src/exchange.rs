//! The one socket, shared by every thread.
//!
//! No thread waits on it. Whichever has woken for its own work empties it, and sorts the packets
//! into trays by connection, still encrypted. So a packet wakes nobody, the lock is taken once a
//! batch, and decrypting, encrypting and sending are spread over the threads.

use std::sync::{Arc, Mutex, OnceLock};
use std::thread::Thread;
use std::time::Instant;

use aggro_transport::{Peer, Socket};
use quinn_proto::{
    ConnectionEvent, ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig, Incoming,
    ServerConfig,
};

use crate::lock;
use crate::worker::Job;

/// Packets read at once, so that a flood cannot hold up a tick.
const MAX_READ: usize = 4096;
/// Packets that wait for a thread that is stuck. Any more are dropped.
const MAX_TRAY: usize = 1 << 15;

/// A thread that owns connections: the lobby, or a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Desk(pub usize);

pub(crate) const LOBBY: Desk = Desk(0);

pub(crate) enum Mail {
    Packet(ConnectionHandle, ConnectionEvent),
    /// For the lobby: a new connection's first packet.
    Arrival(Box<Incoming>),
    /// For the lobby: a closed connection, which must still answer for a while.
    Departure(Box<Peer>),
    /// For a worker.
    Job(Job),
}

pub(crate) struct Exchange {
    pub socket: Socket,
    sorter: Mutex<Sorter>,
    threads: Vec<OnceLock<Thread>>,
}

struct Sorter {
    endpoint: Endpoint,
    /// By connection handle.
    owners: Vec<Desk>,
    /// `None` once its thread has ended.
    trays: Vec<Option<Vec<Mail>>>,
}

impl Exchange {
    pub fn new(socket: Socket, config: ServerConfig, desks: usize) -> Exchange {
        let endpoint =
            Endpoint::new(Arc::new(EndpointConfig::default()), Some(config.into()), false, None);
        let trays = (0..desks).map(|_| Some(Vec::new())).collect();
        let sorter = Mutex::new(Sorter { endpoint, owners: Vec::new(), trays });
        Exchange { socket, sorter, threads: vec![OnceLock::new(); desks] }
    }

    /// Makes the calling thread the one that mail for `desk` wakes.
    pub fn attend(&self, desk: Desk) {
        _ = self.threads[desk.0].set(std::thread::current());
    }

    /// Takes no more mail for `desk`, so that no caller waits for an answer from it.
    pub fn vacate(&self, desk: Desk) -> Vec<Mail> {
        lock(&self.sorter).trays[desk.0].take().unwrap_or_default()
    }

    fn wake(&self, desk: Desk) {
        self.threads[desk.0].get().map(Thread::unpark);
    }

    /// Empties the socket, and swaps the empty `mail` for the desk's tray. Gives the bytes read.
    pub fn collect(&self, desk: Desk, mail: &mut Vec<Mail>) -> usize {
        let mut sorter = lock(&self.sorter);
        let Sorter { endpoint, owners, trays } = &mut *sorter;
        let mut for_lobby = false;
        let read = self.socket.receive(endpoint, Instant::now(), MAX_READ, |endpoint, event| {
            let owner = match &event {
                DatagramEvent::ConnectionEvent(handle, _) => owners[handle.0],
                _ => LOBBY,
            };
            for_lobby |= owner == LOBBY;
            match (event, trays[owner.0].as_mut().filter(|tray| tray.len() < MAX_TRAY)) {
                (DatagramEvent::ConnectionEvent(handle, packet), Some(tray)) => {
                    tray.push(Mail::Packet(handle, packet));
                }
                (DatagramEvent::NewConnection(first), Some(tray)) => {
                    tray.push(Mail::Arrival(first.into()));
                }
                (DatagramEvent::NewConnection(first), None) => endpoint.ignore(first),
                _ => {}
            }
        });
        if let Some(tray) = &mut trays[desk.0] {
            std::mem::swap(tray, mail);
        }
        drop(sorter);
        if for_lobby && desk != LOBBY {
            self.wake(LOBBY);
        }
        read
    }

    /// With a `connection`, its later packets follow the mail.
    pub fn post(&self, desk: Desk, connection: Option<ConnectionHandle>, mail: Mail) {
        let mut sorter = lock(&self.sorter);
        if let Some(handle) = connection {
            sorter.owners[handle.0] = desk;
        }
        if let Some(tray) = &mut sorter.trays[desk.0] {
            tray.push(mail);
        }
        drop(sorter);
        self.wake(desk);
    }

    pub fn with_endpoint<T>(&self, with: impl FnOnce(&mut Endpoint) -> T) -> T {
        with(&mut lock(&self.sorter).endpoint)
    }

    /// The lobby owns the new connection.
    pub fn accept(&self, first: Incoming, now: Instant) -> Option<Peer> {
        let (mut sorter, mut response) = (lock(&self.sorter), Vec::new());
        match sorter.endpoint.accept(first, now, &mut response, None) {
            Ok(accepted) => {
                let (ConnectionHandle(at), length) = (accepted.0, sorter.owners.len());
                sorter.owners.resize(length.max(at + 1), LOBBY);
                sorter.owners[at] = LOBBY;
                Some(Peer::new(accepted))
            }
            Err(error) => {
                error.response.inspect(|header| self.socket.send(header, &response));
                None
            }
        }
    }
}
