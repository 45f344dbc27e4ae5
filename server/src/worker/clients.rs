//! The connections of one room.

use std::time::Instant;

use aggro_protocol::control::Welcome;
use aggro_protocol::handshake::{self, CloseCode, Reply, Request};
use aggro_room::{LinkId, Output, Room};
use aggro_sim::codec;
use aggro_transport::{Ending, Packet, Peer, PeerId};

use crate::net::Close;
use crate::rate_limit::RateLimiter;
use crate::shared::{JoinRequest, Shared};

/// The packets that repeat the welcome of a client who is coming back.
const WELCOME_REPEATS: u8 = 4;
/// The most bytes of a message on the stream of a client in play.
const MAX_REQUEST: usize = 16;

struct Client {
    link: LinkId,
    id: PeerId,
    peer: Box<Peer>,
    device: blake3::Hash,
    race: Option<u64>,
    rate_limiter: RateLimiter,
    has_output: bool,
    /// The welcome as a datagram, and how many more packets repeat it.
    welcome: Option<(Vec<u8>, u8)>,
    /// Whether the client waits at the server that the room is moving to.
    is_parked: bool,
}

#[derive(Default)]
pub(super) struct Clients {
    open: Vec<Client>,
    /// Closed connections, for the worker to take.
    #[allow(clippy::vec_box, reason = "a connection is large, and moves between threads")]
    closed: Vec<Box<Peer>>,
}

impl Clients {
    pub fn len(&self) -> usize {
        self.open.len()
    }

    pub fn parked(&self) -> usize {
        self.open.iter().filter(|client| client.is_parked).count()
    }

    /// Whether the client who asks has a connection here that this request is not meant to replace.
    pub fn is_served(&self, request: &JoinRequest) -> bool {
        let mut own = self.open.iter().filter(|client| client.device == request.device);
        own.any(|it| request.errand.is_some() || (it.race.is_some() && it.race == request.race))
    }

    pub fn peers(&self) -> impl Iterator<Item = &Peer> {
        self.open.iter().map(|client| &*client.peer)
    }

    /// Gives up the connections that have closed since the last call.
    pub fn take_closed(&mut self) -> impl Iterator<Item = Box<Peer>> {
        self.closed.drain(..)
    }

    pub fn into_peers(self) -> impl Iterator<Item = Box<Peer>> {
        self.open.into_iter().map(|client| client.peer).chain(self.closed)
    }

    /// Takes up a connection, which is sent its welcome and then the `briefing`.
    pub fn attach(
        &mut self,
        (link, welcome): (LinkId, Welcome),
        request: &JoinRequest,
        mut peer: Box<Peer>,
        briefing: impl Iterator<Item = Reply>,
        now: Instant,
    ) {
        let repeat = request.resumes.then(|| handshake::welcome_datagram(&welcome));
        for reply in std::iter::once(Reply::Welcome(welcome)).chain(briefing) {
            peer.send_message(codec::encode(&reply));
        }
        self.open.push(Client {
            link,
            id: peer.id(),
            peer,
            device: request.device,
            race: request.race,
            rate_limiter: RateLimiter::new(now),
            has_output: true,
            welcome: repeat.map(|bytes| (bytes, WELCOME_REPEATS)),
            is_parked: false,
        });
    }

    pub fn tell(&mut self, reply: &Reply) {
        for client in &mut self.open {
            client.peer.send_message(codec::encode(reply));
            client.has_output = true;
            client.is_parked &= !matches!(reply, Reply::Moving(_));
        }
    }

    /// Has every connection flushed, for a room that stands still and so sends no snapshots.
    pub fn keep_alive(&mut self) {
        self.open.iter_mut().for_each(|client| client.has_output = true);
    }

    /// Notes each client who has said that it is parked.
    pub fn read_requests(&mut self) {
        for client in self.open.iter_mut().filter(|client| !client.is_parked) {
            let message = client.peer.poll_message(MAX_REQUEST).ok().flatten();
            client.is_parked =
                message.is_some_and(|it| handshake::decode(&it) == Ok(Request::Parked));
        }
    }

    pub fn handle_packet(
        &mut self,
        (id, packet): (PeerId, Packet),
        room: &mut Room,
        shared: &Shared,
        now: Instant,
    ) {
        let Some(at) = self.open.iter().position(|client| client.id == id) else { return };
        let client = &mut self.open[at];
        if !client.rate_limiter.spend(now) {
            shared.metrics.over_rate.inc();
            return;
        }
        client.peer.handle_packet(packet);
        // The packet has paid for its first datagram, and each further one counts as a packet.
        let mut is_first = true;
        while let Some(datagram) = client.peer.poll_datagram() {
            client.welcome = None;
            if std::mem::take(&mut is_first) || client.rate_limiter.spend(now) {
                room.handle_datagram(client.link, &datagram);
            }
        }
        if client.peer.is_closed() {
            self.release(at, room);
        }
    }

    /// Sends the room's output. A connection is flushed only when it has something to carry.
    pub fn deliver(&mut self, room: &mut Room, shared: &Shared, now: Instant) {
        while let Some(output) = room.poll_output() {
            let (Output::Datagram(link, _) | Output::Close(link, _)) = output;
            let Some(client) = self.open.iter_mut().find(|client| client.link == link) else {
                continue;
            };
            client.has_output = true;
            let close = match output {
                Output::Datagram(_, bytes) => (!client.peer.send_datagram(bytes)).then(|| {
                    Close::new(CloseCode::Incompatible, "the client does not take datagrams")
                }),
                Output::Close(_, close_reason) => {
                    Some(Close::new((&close_reason).into(), close_reason))
                }
            };
            if let Some(close) = close.filter(|_| !client.peer.is_closed()) {
                tracing::info!(address = %client.peer.address(), reason = ?close.1, "connection closed");
                shared.network.close(&mut client.peer, &close);
            }
        }
        for at in (0..self.open.len()).rev() {
            let client = &mut self.open[at];
            if std::mem::take(&mut client.has_output) {
                if let Some((bytes, left @ 1..)) = &mut client.welcome {
                    *left -= 1;
                    client.peer.send_datagram(bytes.clone());
                }
                shared.network.flush(&mut client.peer, now);
                if client.peer.is_closed() {
                    self.release(at, room);
                }
            }
        }
    }

    /// Tells the room that the connection at this index has closed, and sets it aside.
    fn release(&mut self, at: usize, room: &mut Room) {
        let Client { link, peer, .. } = self.open.swap_remove(at);
        let has_left = matches!(peer.ending(), Some(Ending::Closed(CloseCode::Left, _)));
        self.closed.push(peer);
        if has_left { room.handle_leave(link) } else { room.handle_disconnect(link) }
    }
}
