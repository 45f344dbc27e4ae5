//! Turns clients' first packets into a server's connections.
//!
//! quinn signs a handshake inside `Endpoint::accept`. If connections shared an endpoint, every
//! thread that reads a packet would wait for that signature. So first packets go to a spare
//! endpoint, which leaves with the connection that it accepts.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use quinn_proto::{DatagramEvent, Endpoint, EndpointConfig, Incoming, ServerConfig};

use crate::id::{Generator, IdCodec, PeerId, destination, has_long_header};
use crate::peer::Peer;
use crate::socket::{Packet, Socket};

pub struct Listener {
    codec: Arc<IdCodec>,
    /// What every endpoint shares: above all the key for stateless resets.
    config: EndpointConfig,
    spare: Spare,
    /// Each connection that is not yet forgotten, with the id that its client first sent to.
    live: HashMap<PeerId, Box<[u8]>>,
    by_first_id: HashMap<Box<[u8]>, PeerId>,
    newest: PeerId,
}

/// The endpoint of the next connection.
struct Spare {
    endpoint: Endpoint,
    peer: Arc<OnceLock<PeerId>>,
}

impl Spare {
    fn new(codec: &Arc<IdCodec>, config: &EndpointConfig) -> Spare {
        let generator = Generator { codec: codec.clone(), peer: Arc::default() };
        let (peer, mut config) = (generator.peer.clone(), config.clone());
        config.cid_generator(move || Box::new(generator.clone()));
        Spare { endpoint: Endpoint::new(config.into(), None, false, None), peer }
    }
}

impl Listener {
    pub fn new(codec: Arc<IdCodec>) -> Listener {
        let (config, live, by_first_id, newest) = Default::default();
        Listener { spare: Spare::new(&codec, &config), codec, config, live, by_first_id, newest }
    }

    /// The connection that a packet is for, if that has been accepted and not forgotten.
    pub fn peer_of(&self, packet: &Packet) -> Option<PeerId> {
        (self.codec.peer_of(packet).filter(|peer| self.live.contains_key(peer)))
            .or_else(|| self.by_first_id.get(destination(packet.bytes())?).copied())
    }

    /// Takes a packet that [`Listener::peer_of`] has no connection for, and gives the attempt to
    /// connect that it begins, if any. It answers another version of QUIC, or a packet for a
    /// forgotten connection, as QUIC asks.
    pub fn examine<'a>(
        &'a mut self,
        packet: Packet,
        config: Arc<ServerConfig>,
        socket: &'a Socket,
    ) -> Option<Attempt<'a>> {
        let was_issued = self.codec.peer_of(&packet).is_some_and(|peer| peer <= self.newest);
        if !was_issued && !has_long_header(packet.bytes()) {
            return None;
        }
        let (first_id, mut reply) = (destination(packet.bytes())?.into(), Vec::new());
        self.spare.endpoint.set_server_config(Some(config));
        match packet.parse(&mut self.spare.endpoint, &mut reply)? {
            DatagramEvent::NewConnection(incoming) => {
                return Some(Attempt { listener: self, socket, incoming, first_id });
            }
            DatagramEvent::Response(header) => socket.send(&header, &reply),
            DatagramEvent::ConnectionEvent(..) => {}
        }
        None
    }

    /// Forgets a connection that [is finished](Peer::is_finished).
    pub fn forget(&mut self, peer: PeerId) {
        if let Some(first_id) = self.live.remove(&peer) {
            self.by_first_id.remove(&first_id);
        }
    }

    fn next_id(&mut self) -> PeerId {
        loop {
            self.newest = PeerId(self.newest.0.wrapping_add(1).max(1));
            if !self.live.contains_key(&self.newest) {
                return self.newest;
            }
        }
    }
}

/// A client's attempt to connect, which must be accepted, retried, refused or ignored.
#[must_use]
pub struct Attempt<'a> {
    listener: &'a mut Listener,
    socket: &'a Socket,
    incoming: Incoming,
    first_id: Box<[u8]>,
}

impl Attempt<'_> {
    pub fn address(&self) -> SocketAddr {
        self.incoming.remote_address()
    }

    /// Whether the client has proved that it can be reached at its address.
    pub fn is_validated(&self) -> bool {
        self.incoming.remote_address_validated()
    }

    /// Whether the client has yet to be asked for that proof.
    pub fn may_retry(&self) -> bool {
        self.incoming.may_retry()
    }

    /// Sends nothing, so the client will repeat its packet.
    pub fn ignore(self) {
        self.listener.spare.endpoint.ignore(self.incoming);
    }

    /// Asks the client to prove its address, or ignores one that has been asked already.
    pub fn retry(self) {
        let (endpoint, mut reply) = (&mut self.listener.spare.endpoint, Vec::new());
        match endpoint.retry(self.incoming, &mut reply) {
            Ok(header) => self.socket.send(&header, &reply),
            Err(error) => endpoint.ignore(error.into_incoming()),
        }
    }

    pub fn refuse(self) {
        let mut reply = Vec::new();
        let header = self.listener.spare.endpoint.refuse(self.incoming, &mut reply);
        self.socket.send(&header, &reply);
    }

    /// Begins the handshake, which takes as long as the certificate's key needs to sign.
    pub fn accept(self, now: Instant) -> Option<Peer> {
        let Attempt { listener, socket, incoming, first_id } = self;
        let next = Spare::new(&listener.codec, &listener.config);
        let Spare { mut endpoint, peer } = std::mem::replace(&mut listener.spare, next);
        let (id, mut reply) = (*peer.get_or_init(|| listener.next_id()), Vec::new());
        match endpoint.accept(incoming, now, &mut reply, None) {
            Ok(connection) => {
                // With no server's settings, the endpoint can begin no second connection.
                endpoint.set_server_config(None);
                listener.live.insert(id, first_id.clone());
                listener.by_first_id.insert(first_id, id);
                Some(Peer::new(id, endpoint, connection))
            }
            Err(error) => {
                error.response.inspect(|header| socket.send(header, &reply));
                None
            }
        }
    }
}
