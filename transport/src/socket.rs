//! A UDP socket that never waits.

use std::cell::RefCell;
use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};
use std::time::Instant;

use quinn_proto::{DatagramEvent, Endpoint, Transmit};
use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};

/// The kernel may hand over this much at once, as a run of one sender's packets.
const SLOT: usize = 1 << 16;

thread_local! {
    /// Shared by a thread's sockets. Only the pages that packets touch are ever resident.
    static INBOUND: RefCell<Vec<u8>> = RefCell::new(vec![0; SLOT * BATCH_SIZE]);
}

pub struct Socket {
    udp: UdpSocket,
    state: UdpSocketState,
}

impl Socket {
    pub fn bind(address: SocketAddr) -> io::Result<Socket> {
        let udp = UdpSocket::bind(address)?;
        let state = UdpSocketState::new((&udp).into())?;
        Ok(Socket { udp, state })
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

    /// Passes the waiting packets, up to about `most`, through `endpoint`. Gives their total size.
    pub fn receive(
        &self,
        endpoint: &mut Endpoint,
        now: Instant,
        most: usize,
        mut take: impl FnMut(&mut Endpoint, DatagramEvent),
    ) -> usize {
        INBOUND.with_borrow_mut(|inbound| {
            let mut slots = inbound.chunks_mut(SLOT);
            let mut slots: [_; BATCH_SIZE] =
                std::array::from_fn(|_| IoSliceMut::new(slots.next().unwrap_or_default()));
            let mut metas = [RecvMeta::default(); BATCH_SIZE];
            let (mut response, mut total) = (Vec::new(), 0);
            for _ in 0..most.div_ceil(BATCH_SIZE) {
                let count = match self.state.recv((&self.udp).into(), &mut slots, &mut metas) {
                    Ok(count) => count,
                    // Windows reports here that an earlier packet was not delivered.
                    Err(error) if error.kind() == io::ErrorKind::ConnectionReset => continue,
                    Err(_) => break,
                };
                for (meta, slot) in metas.iter().zip(&slots).take(count) {
                    total += meta.len;
                    for packet in slot[..meta.len].chunks(meta.stride.max(1)) {
                        let (from, to, packet) = (meta.addr, meta.dst_ip, packet.into());
                        response.clear();
                        match endpoint.handle(now, from, to, None, packet, &mut response) {
                            Some(DatagramEvent::Response(header)) => self.send(&header, &response),
                            Some(event) => take(endpoint, event),
                            None => {}
                        }
                    }
                }
                if count < BATCH_SIZE {
                    break;
                }
            }
            total
        })
    }

    /// A packet that cannot go at once is lost, like any other. None is marked for ECN, whose
    /// counts would lengthen every acknowledgement.
    pub fn send(&self, header: &Transmit, bytes: &[u8]) {
        let packet = quinn_udp::Transmit {
            destination: header.destination,
            ecn: None,
            contents: &bytes[..header.size],
            segment_size: None,
            src_ip: header.src_ip,
        };
        _ = self.state.try_send((&self.udp).into(), &packet);
    }
}
