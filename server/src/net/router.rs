//! Sorts the socket's packets into a mailbox for each thread.
//!
//! No thread waits on the socket. Whichever has woken for its own work empties it, and sorts the
//! packets by connection, still encrypted. So a player's packet wakes nobody, the lock is taken
//! once a batch, and no QUIC or TLS code ever runs under it.

use std::sync::{Arc, Mutex, OnceLock};
use std::thread::Thread;
use std::time::Instant;

use aggro_transport::{IdCodec, Packet, Peer, PeerId, Socket};
use rustc_hash::FxHashMap;

use crate::lock;

/// The most packets read at once, so that a flood cannot hold up a tick.
const MAX_READ: usize = 4096;
/// The most packets that wait for a thread that is stuck. Any more are dropped.
const MAX_MAILBOX: usize = 1 << 15;

/// A thread that owns connections: the lobby, or a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ThreadIndex(pub usize);

pub(crate) const LOBBY: ThreadIndex = ThreadIndex(0);

pub(crate) enum Message<J> {
    /// A packet, with the connection that its id names. The lobby gets all that no worker owns.
    Packet(PeerId, Packet),
    /// A closed connection, for the lobby to keep until QUIC has drained it.
    Closed(Box<Peer>),
    /// A job for a worker.
    Job(J),
}

pub(crate) struct Router<J> {
    codec: Arc<IdCodec>,
    routes: Mutex<Routes<J>>,
    threads: Vec<OnceLock<Thread>>,
}

struct Routes<J> {
    /// The worker that owns each connection. Every other connection is the lobby's.
    owners: FxHashMap<PeerId, ThreadIndex>,
    /// Each thread's messages in order, or `None` once that thread has ended.
    mailboxes: Vec<Option<Vec<Message<J>>>>,
}

impl<J> Router<J> {
    pub fn new(threads: usize) -> Router<J> {
        let mailboxes = (0..threads).map(|_| Some(Vec::new())).collect();
        let routes = Mutex::new(Routes { owners: FxHashMap::default(), mailboxes });
        Router { codec: Arc::default(), routes, threads: vec![OnceLock::new(); threads] }
    }

    /// The key with which new connections' ids must be made.
    pub fn codec(&self) -> Arc<IdCodec> {
        self.codec.clone()
    }

    /// Makes the calling thread the one that a message for `thread` wakes.
    pub fn register(&self, thread: ThreadIndex) {
        _ = self.threads[thread.0].set(std::thread::current());
    }

    /// Gives the thread's last messages. Later ones are dropped, so no caller waits for a reply.
    pub fn close_mailbox(&self, thread: ThreadIndex) -> Vec<Message<J>> {
        lock(&self.routes).mailboxes[thread.0].take().unwrap_or_default()
    }

    fn wake(&self, thread: ThreadIndex) {
        self.threads[thread.0].get().map(Thread::unpark);
    }

    /// Empties the socket, and swaps the empty `messages` for the thread's mailbox. Gives the
    /// bytes read.
    pub(super) fn receive(
        &self,
        socket: &Socket,
        thread: ThreadIndex,
        messages: &mut Vec<Message<J>>,
    ) -> usize {
        let (mut routes, mut for_lobby) = (lock(&self.routes), false);
        let read = socket.receive(Instant::now(), MAX_READ, |packet| {
            let peer = self.codec.peer_of(&packet).unwrap_or_default();
            let owner = routes.owners.get(&peer).copied().unwrap_or(LOBBY);
            for_lobby |= owner == LOBBY;
            let mailbox = routes.mailboxes[owner.0].as_mut();
            if let Some(mailbox) = mailbox.filter(|mailbox| mailbox.len() < MAX_MAILBOX) {
                mailbox.push(Message::Packet(peer, packet));
            }
        });
        if let Some(mailbox) = &mut routes.mailboxes[thread.0] {
            std::mem::swap(mailbox, messages);
        }
        drop(routes);
        if for_lobby && thread != LOBBY {
            self.wake(LOBBY);
        }
        read
    }

    /// Sends a message. If it hands over a `connection`, that one's later packets follow it.
    pub fn send(&self, thread: ThreadIndex, connection: Option<PeerId>, message: Message<J>) {
        let mut routes = lock(&self.routes);
        match connection {
            Some(peer) if thread == LOBBY => _ = routes.owners.remove(&peer),
            Some(peer) => _ = routes.owners.insert(peer, thread),
            None => {}
        }
        if let Some(mailbox) = &mut routes.mailboxes[thread.0] {
            mailbox.push(message);
        }
        drop(routes);
        self.wake(thread);
    }
}
