//! A UDP socket that never waits.

use std::cell::RefCell;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::time::Instant;

use bytes::BytesMut;
use quinn_proto::{DatagramEvent, Endpoint, Transmit};
use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};

use crate::bind;

/// The kernel may hand over this much at once, as a run of one sender's packets.
const SLOT: usize = 1 << 16;
/// A larger packet is dropped. Our endpoints tell the other side to send at most 1,472 bytes.
const MAX_PACKET: usize = 2048;

thread_local! {
    /// The receive buffer, shared by a thread's sockets. Only the pages that packets touch are ever
    /// resident.
    static INBOUND: RefCell<Vec<u8>> = RefCell::new(vec![0; SLOT * BATCH_SIZE]);
}

/// One UDP payload as it arrived, still encrypted.
pub struct Packet {
    from: SocketAddr,
    to: Option<IpAddr>,
    at: Instant,
    bytes: BytesMut,
}

impl Packet {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Has `endpoint` parse the packet. Any stateless reply is written to `reply`.
    pub(crate) fn parse(
        self,
        endpoint: &mut Endpoint,
        reply: &mut Vec<u8>,
    ) -> Option<DatagramEvent> {
        endpoint.handle(self.at, self.from, self.to, None, self.bytes, reply)
    }
}

pub struct Socket {
    udp: UdpSocket,
    /// Reads in batches, and tells which local address a packet came to. It is `None` where the
    /// system refuses the options that this needs, as Wine and so Proton do.
    state: Option<UdpSocketState>,
}

impl Socket {
    /// Binds to `address`. `[::]` takes IPv4 packets too.
    pub fn bind(address: SocketAddr) -> io::Result<Socket> {
        Socket::bind_with(address, |udp| UdpSocketState::new(udp.into()))
    }

    fn bind_with(
        address: SocketAddr,
        set_options: impl FnOnce(&UdpSocket) -> io::Result<UdpSocketState>,
    ) -> io::Result<Socket> {
        let udp = bind::udp(address)?;
        if let Ok(state) = set_options(&udp) {
            return Ok(Socket { udp, state: Some(state) });
        }
        // Some options may have been set, such as the one that joins packets, so a new socket
        // takes the first one's place.
        drop(udp);
        let udp = bind::udp(address)?;
        udp.set_nonblocking(true)?;
        Ok(Socket { udp, state: None })
    }

    /// Whether the system refused the usual options. A plain socket reads one packet a call, and
    /// leaves it to the system to choose the address from which it replies.
    pub fn is_plain(&self) -> bool {
        self.state.is_none()
    }

    /// Asks for buffers of `bytes` each way, and gives the receive buffer that the system allowed.
    pub fn enlarge(&self, bytes: usize) -> io::Result<usize> {
        let socket = socket2::SockRef::from(&self.udp);
        // Linux grants what it can; other systems refuse what is too much.
        let mut sizes = (0..6).map(|halvings| bytes >> halvings);
        sizes.clone().find(|size| socket.set_send_buffer_size(*size).is_ok());
        sizes.find(|size| socket.set_recv_buffer_size(*size).is_ok());
        socket.recv_buffer_size()
    }

    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.udp.local_addr()
    }

    /// Reads the waiting packets, up to about `most`, and gives their total size.
    pub fn receive(&self, now: Instant, most: usize, mut take: impl FnMut(Packet)) -> usize {
        let Some(state) = &self.state else { return self.receive_plainly(now, most, take) };
        INBOUND.with_borrow_mut(|inbound| {
            let mut slots = inbound.chunks_mut(SLOT);
            let mut slots: [_; BATCH_SIZE] =
                std::array::from_fn(|_| IoSliceMut::new(slots.next().unwrap_or_default()));
            let mut metas = [RecvMeta::default(); BATCH_SIZE];
            let mut total = 0;
            for _ in 0..most.div_ceil(BATCH_SIZE) {
                let count = match state.recv((&self.udp).into(), &mut slots, &mut metas) {
                    Ok(count) => count,
                    Err(error) if is_about_a_sent_packet(&error) => continue,
                    Err(_) => break,
                };
                for (meta, slot) in metas.iter().zip(&slots).take(count) {
                    total += meta.len;
                    let packets = slot[..meta.len].chunks(meta.stride.max(1));
                    for bytes in packets.filter(|bytes| bytes.len() <= MAX_PACKET) {
                        take(Packet {
                            from: meta.addr,
                            to: meta.dst_ip,
                            at: now,
                            bytes: bytes.into(),
                        });
                    }
                }
                if count < BATCH_SIZE {
                    break;
                }
            }
            total
        })
    }

    fn receive_plainly(&self, now: Instant, most: usize, mut take: impl FnMut(Packet)) -> usize {
        INBOUND.with_borrow_mut(|inbound| {
            let mut total = 0;
            for _ in 0..most {
                // A slot holds any packet. Windows would report one that is cut short as an error.
                let (size, from) = match self.udp.recv_from(&mut inbound[..SLOT]) {
                    Ok(packet) => packet,
                    Err(error) if is_about_a_sent_packet(&error) => continue,
                    Err(_) => break,
                };
                total += size;
                if (1..=MAX_PACKET).contains(&size) {
                    take(Packet { from, to: None, at: now, bytes: inbound[..size].into() });
                }
            }
            total
        })
    }

    /// Sends a packet, or loses it if it cannot go at once. No packet is marked for ECN, whose
    /// counts would lengthen every acknowledgement.
    pub fn send(&self, header: &Transmit, bytes: &[u8]) {
        let Some(state) = &self.state else {
            _ = self.udp.send_to(&bytes[..header.size], header.destination);
            return;
        };
        let packet = quinn_udp::Transmit {
            destination: header.destination,
            ecn: None,
            contents: &bytes[..header.size],
            segment_size: None,
            src_ip: header.src_ip,
        };
        _ = state.try_send((&self.udp).into(), &packet);
    }
}

/// Whether a read failed only because an earlier packet was not delivered, which Windows reports in
/// this way. More packets may be waiting behind that report.
pub(crate) fn is_about_a_sent_packet(error: &io::Error) -> bool {
    /// `WSAENETRESET`: the packet's time to live ran out.
    const EXPIRED: i32 = 10052;
    error.kind() == io::ErrorKind::ConnectionReset
        || (cfg!(windows) && error.raw_os_error() == Some(EXPIRED))
}

#[cfg(test)]
mod tests;
