//! The traffic on our own transport, driven as a worker drives it: one thread that wakes four times
//! a tick, empties the socket, and flushes the connections whose snapshot is due.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use aggro_transport::tls::{self, Trust};
use aggro_transport::{Dial, IDLE_TIMEOUT, Listener, Peer, Socket, server_config};

use super::{DOWN, LIFE, UP};

const SLOTS_PER_SECOND: u32 = 240;
/// The most packets read in one slot, as in the server.
const MAX_READ: usize = 4096;

/// Sleeps until each slot in turn, and gives its number.
fn slots() -> impl Iterator<Item = u32> {
    let began = Instant::now();
    (0..LIFE.as_secs() as u32 * SLOTS_PER_SECOND).inspect(move |slot| {
        let due = began + Duration::from_secs((*slot).into()) / SLOTS_PER_SECOND;
        sleep(due.saturating_duration_since(Instant::now()));
    })
}

pub fn server() {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let (certificate, key) = (made.cert.pem(), made.signing_key.serialize_pem());
    std::fs::write("cert.pem", &certificate).unwrap();
    let config =
        Arc::new(server_config(tls::identity(certificate.as_bytes(), key.as_bytes()).unwrap()));
    let socket = Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
    socket.enlarge(8 << 20).unwrap();
    eprintln!("{}", socket.local_addr().unwrap());

    let (mut listener, mut peers) = (Listener::new(Arc::default()), Vec::<Peer>::new());
    let (mut indices, phases) = (HashMap::new(), SLOTS_PER_SECOND / DOWN.per_second);
    for slot in slots() {
        let now = Instant::now();
        socket.receive(now, MAX_READ, |packet| {
            if let Some(id) = listener.peer_of(&packet) {
                let peer: &mut Peer = &mut peers[indices[&id]];
                peer.handle_packet(packet);
                while peer.poll_datagram().is_some() {}
            } else if let Some(attempt) = listener.examine(packet, config.clone(), &socket)
                && let Some(peer) = attempt.accept(now)
            {
                indices.insert(peer.id(), peers.len());
                peers.push(peer);
            }
        });
        for peer in peers.iter_mut().skip((slot % phases) as usize).step_by(phases as usize) {
            peer.send_datagram(DOWN.payload.into());
            peer.flush(now, &socket);
            assert_eq!(peer.ending(), None);
        }
    }
}

pub fn clients(server: &str, players: u32) {
    let trust = Trust::new(Some(&std::fs::read("cert.pem").unwrap())).unwrap();
    let (server, phases) = (server.parse().unwrap(), SLOTS_PER_SECOND / UP.per_second);
    // Each client, with whether it has had a datagram. One more connects in each slot.
    let (mut clients, mut waiting) = (Vec::new(), players);
    for slot in slots() {
        if slot < players {
            clients.push((Dial::new(server, "localhost", &trust, IDLE_TIMEOUT).unwrap(), false));
        }
        let now = Instant::now();
        for (dial, has_heard) in
            clients.iter_mut().skip((slot % phases) as usize).step_by(phases as usize)
        {
            dial.receive(now, |_| {});
            while dial.peer.poll_datagram().is_some() {
                if !std::mem::replace(has_heard, true) {
                    waiting -= 1;
                    if waiting == 0 {
                        eprintln!("connected");
                    }
                }
            }
            dial.peer.send_datagram(UP.payload.into());
            dial.flush(now);
            assert_eq!(dial.peer.ending(), None);
        }
    }
}
