//! A connection that the lobby owns: one that is joining, or one that is closing.

use std::time::{Duration, Instant};

use aggro_protocol::handshake::CloseCode;
use aggro_transport::{Packet, Peer};

use super::admission::{Admission, Verdict};
use crate::net::Close;
use crate::shared::{Reservation, Shared};

/// How long a client that has been told where its room is may take to close the connection.
const REFERRAL: Duration = Duration::from_secs(3);

pub(super) struct Connection {
    peer: Box<Peer>,
    /// The progress of the join, or `None` once the server has no more to say.
    admission: Option<Admission>,
    /// When a connection that is open, and has had its last message, is closed.
    referred_until: Option<Instant>,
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
        let admission = Some(Admission::new(now));
        Connection { peer: peer.into(), admission, referred_until: None, has_news: true }
    }

    pub fn closing(peer: Box<Peer>) -> Connection {
        let referred_until = (!peer.is_closed()).then(|| Instant::now() + REFERRAL);
        Connection { peer, admission: None, referred_until, has_news: true }
    }

    pub fn into_peer(self) -> Box<Peer> {
        self.peer
    }

    /// Closes the connection as the server stops. A client whose room is elsewhere goes on there.
    pub fn stop(mut self, shared: &Shared) {
        let close = if self.referred_until.is_some() { referred() } else { Close::stopping() };
        shared.network.close(&mut self.peer, &close);
    }

    pub fn handle_packet(&mut self, packet: Packet) {
        self.peer.handle_packet(packet);
        self.has_news = true;
    }

    /// Advances the join and sends what is due. Gives `None` if there was nothing to do.
    pub fn poll(&mut self, shared: &Shared, now: Instant) -> Option<Progress> {
        let is_late = self.admission.as_ref().is_some_and(|admission| now >= admission.deadline);
        let is_locating = self.admission.as_ref().is_some_and(Admission::is_locating);
        if self.referred_until.take_if(|until| now >= *until).is_some() {
            shared.network.close(&mut self.peer, &referred());
        }
        if !(std::mem::take(&mut self.has_news) || is_late || is_locating || self.peer.is_due(now))
        {
            return None;
        }
        if let Some(admission) = self.admission.as_mut().filter(|_| !self.peer.is_closed()) {
            match admission.advance(shared, &mut self.peer, now) {
                Ok(Some(Verdict::Admitted(place))) => return Some(Progress::Admitted(place)),
                Ok(Some(Verdict::Referred)) => {
                    (self.admission, self.referred_until) = (None, Some(now + REFERRAL));
                }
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

fn referred() -> Close {
    Close::new(CloseCode::Interrupted, "the room is on another server")
}
