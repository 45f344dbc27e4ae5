//! The server's one UDP socket, and the connections on it.

mod close;
mod router;

use std::sync::Arc;
use std::time::Instant;

use aggro_transport::{Peer, Socket};
pub(crate) use close::Close;
use router::Router;
pub(crate) use router::{LOBBY, Message, ThreadIndex};

use crate::telemetry::Metrics;

/// Sends for connections, and counts what it sends. `J` is the job that a worker's mailbox takes.
pub(crate) struct Network<J> {
    pub socket: Socket,
    pub router: Router<J>,
    metrics: Arc<Metrics>,
}

impl<J> Network<J> {
    pub fn new(socket: Socket, threads: usize, metrics: Arc<Metrics>) -> Network<J> {
        Network { socket, router: Router::new(threads), metrics }
    }

    /// Reads the socket, and swaps the empty `messages` for the thread's mailbox.
    pub fn receive(&self, thread: ThreadIndex, messages: &mut Vec<Message<J>>) {
        self.metrics.received(self.router.receive(&self.socket, thread, messages));
    }

    pub fn flush(&self, peer: &mut Peer, now: Instant) {
        self.metrics.sent(peer.flush(now, &self.socket));
    }

    pub fn close(&self, peer: &mut Peer, Close(code, reason): &Close) {
        if !peer.is_closed() {
            peer.close(Instant::now(), &self.socket, *code, reason);
        }
    }

    /// Closes the connection of a client that has not joined, and counts and logs the refusal.
    pub fn refuse(&self, peer: &mut Peer, close: &Close) {
        if self.metrics.refused(close.0) {
            let reason = &close.1[..close.1.floor_char_boundary(300)];
            tracing::info!(address = %peer.address(), ?reason, "join refused");
        }
        self.close(peer, close);
    }

    /// Gives the lobby a connection that is closed, or has had its last message. The lobby answers its
    /// packets until QUIC has drained it.
    pub fn return_to_lobby(&self, peer: Box<Peer>) {
        self.router.send(LOBBY, Some(peer.id()), Message::Closed(peer));
    }
}
