//! A client's connection, on a socket of its own.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::handshake::CloseCode;
use bytes::BytesMut;
use quinn_proto::{ClientConfig, Endpoint, EndpointConfig, RandomConnectionIdGenerator};

use crate::id::PeerId;
use crate::peer::Peer;
use crate::socket::Socket;
use crate::tls::Trust;
use crate::tuning::client_transport;

/// The most packets read in one call, which bounds what a server can cost a game's frame.
const MAX_READ: usize = 512;

pub struct Dial {
    pub peer: Peer,
    socket: Socket,
    /// The memory of outgoing datagrams, which comes back once QUIC has sent them.
    outgoing: BytesMut,
}

impl Dial {
    /// `host` is the name to verify, and `idle` the silence that ends the connection.
    pub fn new(server: SocketAddr, host: &str, trust: &Trust, idle: Duration) -> io::Result<Dial> {
        let socket = Socket::bind(local_for(server))?;
        let mut config = EndpointConfig::default();
        // The socket tells connections apart, so the server's packets need carry no id.
        config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)));
        let mut endpoint = Endpoint::new(Arc::new(config), None, false, None);
        let mut client = ClientConfig::new(trust.0.clone());
        client.transport_config(client_transport(idle));
        let connection = endpoint.connect(Instant::now(), client, server, host);
        let peer = Peer::new(PeerId::default(), endpoint, connection.map_err(io::Error::other)?);
        Ok(Dial { peer, socket, outgoing: BytesMut::new() })
    }

    /// Reads what has arrived, calling `each` after every packet. Gives the bytes read.
    pub fn receive(&mut self, now: Instant, mut each: impl FnMut(&mut Peer)) -> usize {
        self.socket.receive(now, MAX_READ, |packet| {
            self.peer.handle_packet(packet);
            each(&mut self.peer);
        })
    }

    /// Queues a copy of a datagram, usually without allocating.
    pub fn send_datagram(&mut self, bytes: &[u8]) {
        self.outgoing.extend_from_slice(bytes);
        self.peer.queue_datagram(self.outgoing.split().freeze());
    }

    /// Sends what is queued, and gives the packets and bytes sent.
    pub fn flush(&mut self, now: Instant) -> (u64, u64) {
        self.peer.flush(now, &self.socket)
    }

    pub fn close(&mut self, code: CloseCode, reason: &str) {
        self.peer.close(Instant::now(), &self.socket, code, reason);
    }
}

/// A local address, with any port, from which to reach `server`. It is loopback if the server is.
pub(crate) fn local_for(server: SocketAddr) -> SocketAddr {
    match (server.is_ipv4(), server.ip().is_loopback()) {
        (true, true) => (Ipv4Addr::LOCALHOST, 0).into(),
        (true, false) => (Ipv4Addr::UNSPECIFIED, 0).into(),
        (false, true) => (Ipv6Addr::LOCALHOST, 0).into(),
        (false, false) => (Ipv6Addr::UNSPECIFIED, 0).into(),
    }
}
