//! The one socket, shared by every thread.
//!
//! No thread waits on it. Whichever has woken for its own work empties it, and sorts the packets
//! into mailboxes by connection, still encrypted. So a packet wakes nobody, the lock is taken once a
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

/// Packets read at once, so that a flood cannot hold up a tick.
const MAX_READ: usize = 4096;
/// Packets that wait for a thread that is stuck. Any more are dropped.
const MAX_MAILBOX: usize = 1 << 15;

/// A thread that owns connections: the lobby, or a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ThreadIndex(pub usize);

pub(crate) const LOBBY: ThreadIndex = ThreadIndex(0);

pub(crate) enum Message<J> {
    Packet(ConnectionHandle, ConnectionEvent),
    /// For the lobby: a new connection's first packet.
    Incoming(Box<Incoming>),
    /// For the lobby: a closed connection, which must still answer for a while.
    Closed(Box<Peer>),
    /// For a worker.
    Job(J),
}

pub(crate) struct Router<J> {
    pub socket: Socket,
    routes: Mutex<Routes<J>>,
    threads: Vec<OnceLock<Thread>>,
}

struct Routes<J> {
    endpoint: Endpoint,
    /// By connection handle.
    owners: Vec<ThreadIndex>,
    /// `None` once its thread has ended.
    mailboxes: Vec<Option<Vec<Message<J>>>>,
}

impl<J> Router<J> {
    pub fn new(socket: Socket, config: Arc<ServerConfig>, threads: usize) -> Router<J> {
        let endpoint =
            Endpoint::new(Arc::new(EndpointConfig::default()), Some(config), false, None);
        let mailboxes = (0..threads).map(|_| Some(Vec::new())).collect();
        let routes = Mutex::new(Routes { endpoint, owners: Vec::new(), mailboxes });
        Router { socket, routes, threads: vec![OnceLock::new(); threads] }
    }

    /// Makes the calling thread the one that message for `thread` wakes.
    pub fn register(&self, thread: ThreadIndex) {
        _ = self.threads[thread.0].set(std::thread::current());
    }

    /// Takes no more message for `thread`, so that no caller waits for an answer from it.
    pub fn close_mailbox(&self, thread: ThreadIndex) -> Vec<Message<J>> {
        lock(&self.routes).mailboxes[thread.0].take().unwrap_or_default()
    }

    fn wake(&self, thread: ThreadIndex) {
        self.threads[thread.0].get().map(Thread::unpark);
    }

    /// Empties the socket, and swaps the empty `message` for the thread's mailbox. Gives the bytes read.
    pub fn receive(&self, thread: ThreadIndex, message: &mut Vec<Message<J>>) -> usize {
        let mut routes = lock(&self.routes);
        let Routes { endpoint, owners, mailboxes } = &mut *routes;
        let mut for_lobby = false;
        let read = self.socket.receive(endpoint, Instant::now(), MAX_READ, |endpoint, event| {
            let owner = match &event {
                DatagramEvent::ConnectionEvent(handle, _) => owners[handle.0],
                _ => LOBBY,
            };
            for_lobby |= owner == LOBBY;
            match (event, mailboxes[owner.0].as_mut().filter(|mailbox| mailbox.len() < MAX_MAILBOX))
            {
                (DatagramEvent::ConnectionEvent(handle, packet), Some(mailbox)) => {
                    mailbox.push(Message::Packet(handle, packet));
                }
                (DatagramEvent::NewConnection(first), Some(mailbox)) => {
                    mailbox.push(Message::Incoming(first.into()));
                }
                (DatagramEvent::NewConnection(first), None) => endpoint.ignore(first),
                _ => {}
            }
        });
        if let Some(mailbox) = &mut mailboxes[thread.0] {
            std::mem::swap(mailbox, message);
        }
        drop(routes);
        if for_lobby && thread != LOBBY {
            self.wake(LOBBY);
        }
        read
    }

    /// With a `connection`, its later packets follow the message.
    pub fn send(
        &self,
        thread: ThreadIndex,
        connection: Option<ConnectionHandle>,
        message: Message<J>,
    ) {
        let mut routes = lock(&self.routes);
        if let Some(handle) = connection {
            routes.owners[handle.0] = thread;
        }
        if let Some(mailbox) = &mut routes.mailboxes[thread.0] {
            mailbox.push(message);
        }
        drop(routes);
        self.wake(thread);
    }

    pub fn with_endpoint<T>(&self, with: impl FnOnce(&mut Endpoint) -> T) -> T {
        with(&mut lock(&self.routes).endpoint)
    }

    /// The lobby owns the new connection.
    pub fn accept(&self, first: Incoming, config: Arc<ServerConfig>, now: Instant) -> Option<Peer> {
        let (mut routes, mut response) = (lock(&self.routes), Vec::new());
        match routes.endpoint.accept(first, now, &mut response, Some(config)) {
            Ok(accepted) => {
                let (ConnectionHandle(at), length) = (accepted.0, routes.owners.len());
                routes.owners.resize(length.max(at + 1), LOBBY);
                routes.owners[at] = LOBBY;
                Some(Peer::new(accepted))
            }
            Err(error) => {
                error.response.inspect(|header| self.socket.send(header, &response));
                None
            }
        }
    }
}
