//! A connection that the lobby owns: one that is joining, or one that is closing.

use std::time::Instant;

use aggro_protocol::handshake::CloseCode;
use aggro_transport::{Packet, Peer};

use super::admission::Admission;
use crate::net::Close;
use crate::shared::{Reservation, Shared};

pub(super) struct Connection {
    peer: Box<Peer>,
    /// The progress of the join, or `None` once the connection is closed.
    admission: Option<Admission>,
    /// Whether anything has arrived since the last poll.
    has_news: bool,
}

/// How a connection stands after a poll.
pub(super) enum Progress {
    Joining,
    /// The connection is ready to go to its room's worker.
    Admitted(Box<Reservation>),
    Closing,
    /// The connection can be dropped.
    Finished,
}

impl Connection {
    pub fn joining(peer: Peer, now: Instant) -> Connection {
        Connection { peer: peer.into(), admission: Some(Admission::new(now)), has_news: true }
    }

    pub fn closing(peer: Box<Peer>) -> Connection {
        Connection { peer, admission: None, has_news: true }
    }

    pub fn into_peer(self) -> Box<Peer> {
        self.peer
    }

    pub fn handle_packet(&mut self, packet: Packet) {
        self.peer.handle_packet(packet);
        self.has_news = true;
    }

    /// Advances the join and sends what is due. Gives `None` if there was nothing to do.
    pub fn poll(&mut self, shared: &Shared, now: Instant) -> Option<Progress> {
        let is_late = self.admission.as_ref().is_some_and(|admission| now >= admission.deadline);
        if !(std::mem::take(&mut self.has_news) || is_late || self.peer.is_due(now)) {
            return None;
        }
        if let Some(admission) = self.admission.as_mut().filter(|_| !self.peer.is_closed()) {
            match admission.advance(shared, &mut self.peer, now) {
                Ok(Some(reservation)) => return Some(Progress::Admitted(reservation.into())),
                Err(close) => shared.network.refuse(&mut self.peer, &close),
                Ok(None) if is_late => {
                    let close = Close::new(CloseCode::Interrupted, "joining took too long");
                    shared.network.refuse(&mut self.peer, &close);
                }
                Ok(None) => {}
            }
        }
        shared.network.flush(&mut self.peer, now);
        if !self.peer.is_closed() {
            return Some(Progress::Joining);
        }
        self.admission = None;
        Some(if self.peer.is_finished() { Progress::Finished } else { Progress::Closing })
    }
}
