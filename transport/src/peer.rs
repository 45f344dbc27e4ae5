//! One connection, at either end: datagrams, and whole messages on its one stream.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use aggro_protocol::Malformed;
use aggro_protocol::handshake::CloseCode;
use bytes::Bytes;
use quinn_proto::{
    Connection, ConnectionError, ConnectionHandle, DatagramEvent, Dir, Endpoint, Event, StreamId,
    TransportErrorCode, VarInt,
};

use crate::id::PeerId;
use crate::socket::{Packet, Socket};

/// The greatest length of a close's reason, which must fit one packet.
const MAX_REASON: usize = 800;

thread_local! {
    static OUTBOUND: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// How a connection ended, other than by this side's [`close`](Peer::close).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The other side's reason, with no control characters.
    Closed(CloseCode, String),
    /// The server turned the client away before the TLS handshake.
    Refused,
    /// The TLS handshake failed.
    Tls(String),
    TimedOut,
    Broken(String),
}

pub struct Peer {
    id: PeerId,
    endpoint: Endpoint,
    handle: ConnectionHandle,
    connection: Connection,
    stream: Option<StreamId>,
    inbound: Vec<u8>,
    outbound: VecDeque<Bytes>,
    ending: Option<Ending>,
}

/// The length that a message's first bytes give, once they have arrived.
fn declared_length(inbound: &[u8]) -> Option<usize> {
    inbound.first_chunk().map(|word| u32::from_le_bytes(*word) as usize)
}

impl Peer {
    /// `connection` must be the only one on `endpoint`.
    pub(crate) fn new(
        id: PeerId,
        endpoint: Endpoint,
        (handle, connection): (ConnectionHandle, Connection),
    ) -> Peer {
        let (stream, inbound, outbound, ending) = Default::default();
        Peer { id, endpoint, handle, connection, stream, inbound, outbound, ending }
    }

    /// The connection's number on its server's listener.
    pub fn id(&self) -> PeerId {
        self.id
    }

    pub fn address(&self) -> SocketAddr {
        self.connection.remote_address()
    }

    pub fn round_trip(&self) -> Duration {
        self.connection.rtt()
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn is_handshaking(&self) -> bool {
        self.connection.is_handshaking()
    }

    pub fn is_closed(&self) -> bool {
        self.connection.is_closed()
    }

    /// Whether the connection has closed and QUIC has drained it, so that it can be dropped.
    pub fn is_finished(&self) -> bool {
        self.connection.is_drained()
    }

    /// Whether a timer is waiting for a flush.
    pub fn is_due(&mut self, now: Instant) -> bool {
        self.connection.poll_timeout().is_some_and(|due| due <= now)
    }

    /// Takes a packet, or drops one that has none of this connection's ids.
    pub fn handle_packet(&mut self, packet: Packet) {
        let parsed = packet.parse(&mut self.endpoint, &mut Vec::new());
        if let Some(DatagramEvent::ConnectionEvent(_, event)) = parsed {
            self.connection.handle_event(event);
            self.take_events();
        }
    }

    fn take_events(&mut self) {
        while let Some(event) = self.connection.poll() {
            if let Event::ConnectionLost { reason } = event {
                self.ending.get_or_insert(reason.into());
            }
        }
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(answer) = self.endpoint.handle_event(self.handle, event) {
                self.connection.handle_event(answer);
            }
        }
    }

    pub fn poll_datagram(&mut self) -> Option<Bytes> {
        self.connection.datagrams().recv()
    }

    /// Queues a datagram, and says whether the other side takes datagrams of this size.
    pub fn send_datagram(&mut self, bytes: Vec<u8>) -> bool {
        self.queue_datagram(bytes.into())
    }

    pub(crate) fn queue_datagram(&mut self, bytes: Bytes) -> bool {
        self.connection.datagrams().send(bytes, true).is_ok()
    }

    /// The one stream, if it is open. The client opens it once it has verified the server.
    fn stream(&mut self) -> Option<StreamId> {
        if self.stream.is_none() && !self.connection.is_handshaking() {
            self.stream = match self.connection.side().is_client() {
                true => self.connection.streams().open(Dir::Bi),
                false => self.connection.streams().accept(Dir::Bi),
            };
        }
        self.stream
    }

    pub fn send_message(&mut self, message: impl Into<Bytes>) {
        let message = message.into();
        let length = (message.len() as u32).to_le_bytes();
        self.outbound.extend([Bytes::copy_from_slice(&length), message]);
    }

    /// Bytes of the next message that have arrived.
    pub fn partial(&self) -> usize {
        self.inbound.len().saturating_sub(4)
    }

    /// The size of the next message, once it has begun to arrive.
    pub fn expected(&self) -> Option<usize> {
        declared_length(&self.inbound)
    }

    /// The next message, if all of it is here. A message of over `limit` bytes is an error.
    pub fn poll_message(&mut self, limit: usize) -> Result<Option<Vec<u8>>, Malformed> {
        let Some(stream) = self.stream() else { return Ok(None) };
        let mut stream = self.connection.recv_stream(stream);
        let Ok(mut chunks) = stream.read(true) else { return Ok(None) };
        let result = loop {
            let length = declared_length(&self.inbound);
            if length.is_some_and(|length| length > limit) {
                break Err("a message is too large".into());
            }
            let wanted = 4 + length.unwrap_or(0) - self.inbound.len();
            if wanted == 0 {
                self.inbound.drain(..4);
                break Ok(Some(std::mem::take(&mut self.inbound)));
            }
            match chunks.next(wanted) {
                Ok(Some(chunk)) => self.inbound.extend_from_slice(&chunk.bytes),
                _ => break Ok(None),
            }
        };
        _ = chunks.finalize();
        result
    }

    /// Sends what is queued, serves the timers, and gives the packets and bytes sent.
    ///
    /// Sending comes first: it carries the acknowledgements and restarts the probe timer, so that
    /// neither timer costs a packet of its own.
    pub fn flush(&mut self, now: Instant, socket: &Socket) -> (u64, u64) {
        if !self.outbound.is_empty()
            && let Some(stream) = self.stream()
        {
            let written =
                self.connection.send_stream(stream).write_chunks(self.outbound.make_contiguous());
            self.outbound.drain(..written.map_or(0, |written| written.chunks));
        }
        let mut sent = (0, 0);
        let mut count = |header: &quinn_proto::Transmit, bytes: &[u8]| {
            socket.send(header, bytes);
            sent = (sent.0 + 1, sent.1 + header.size as u64);
        };
        self.transmit(now, &mut count);
        if self.is_due(now) {
            self.connection.handle_timeout(now);
            self.transmit(now, &mut count);
        }
        self.take_events();
        sent
    }

    fn transmit(&mut self, now: Instant, mut send: impl FnMut(&quinn_proto::Transmit, &[u8])) {
        OUTBOUND.with_borrow_mut(|bytes| {
            bytes.clear();
            while let Some(header) = self.connection.poll_transmit(now, 1, bytes) {
                send(&header, bytes);
                bytes.clear();
            }
        });
    }

    /// Sends the close three times, since the sender may not stay to repeat it.
    pub fn close(&mut self, now: Instant, socket: &Socket, code: CloseCode, reason: &str) {
        let reason = &reason[..reason.floor_char_boundary(MAX_REASON)];
        let code = VarInt::from_u32(code as u32);
        // An address that has not finished a handshake may be forged, and gets no extra copies.
        let copies = if self.is_handshaking() { 1 } else { 3 };
        self.outbound.clear();
        self.connection.close(now, code, Bytes::copy_from_slice(reason.as_bytes()));
        self.transmit(now, |header, bytes| (0..copies).for_each(|_| socket.send(header, bytes)));
    }
}

impl From<ConnectionError> for Ending {
    fn from(error: ConnectionError) -> Ending {
        let plain = |text: &str| text.replace(char::is_control, "\u{fffd}");
        let is_tls = |code: TransportErrorCode| (0x100..0x200).contains(&u64::from(code));
        match error {
            ConnectionError::ApplicationClosed(close) => Ending::Closed(
                CloseCode::from_code(close.error_code.into_inner()),
                plain(&String::from_utf8_lossy(&close.reason)),
            ),
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Ending::Refused
            }
            ConnectionError::ConnectionClosed(close) if is_tls(close.error_code) => {
                Ending::Tls(plain(&String::from_utf8_lossy(&close.reason)))
            }
            ConnectionError::TransportError(error) if is_tls(error.code) => {
                Ending::Tls(plain(&error.reason))
            }
            ConnectionError::TimedOut => Ending::TimedOut,
            other => Ending::Broken(plain(&other.to_string())),
        }
    }
}
