//! A UDP relay on loopback that makes a good link bad, for tests and load runs.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use chacha20::ChaCha8Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};

use crate::dial::local_for;
use crate::socket::is_about_a_sent_packet;
use crate::wait::{SLACK, Wait};

/// The most packets held at once. Any more are lost.
const MAX_HELD: usize = 1 << 18;
/// The bytes that a throttled link queues before it drops.
const QUEUE_BYTES: f64 = 16_384.0;
/// A client that has been silent this long is forgotten.
const FORGET: Duration = Duration::from_secs(30);
/// The longest wait between looks at the switches.
const IDLE: Duration = Duration::from_millis(20);
const FRONT: Token = Token(0);

/// What happens to each client's packets in one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impairment {
    pub delay: Duration,
    /// Each packet's delay varies by up to this, either way, so packets may overtake each other.
    pub jitter: Duration,
    /// The share of packets that are lost, from 0 to 1.
    pub loss: f64,
    pub bytes_per_second: Option<u32>,
}

#[derive(Default)]
struct Shared {
    /// The impairment toward the server, and then toward the clients.
    impairments: Mutex<[Impairment; 2]>,
    packets: [AtomicU64; 2],
    rebinds: AtomicBool,
    stops: AtomicBool,
}

/// A relay in front of one server. It runs on a thread of its own until it is dropped.
pub struct Relay {
    address: SocketAddr,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Relay {
    pub fn start(server: SocketAddr, both_ways: Impairment, seed: u64) -> io::Result<Relay> {
        let mut front = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0).into())?;
        _ = socket2::SockRef::from(&front).set_recv_buffer_size(4 << 20);
        let (address, poll) = (front.local_addr()?, Poll::new()?);
        poll.registry().register(&mut front, FRONT, Interest::READABLE)?;
        let shared = Arc::new(Shared { impairments: [both_ways; 2].into(), ..Shared::default() });
        let forwarder = Forwarder {
            server,
            front,
            poll,
            shared: shared.clone(),
            dice: ChaCha8Rng::seed_from_u64(seed),
            tokens: HashMap::new(),
            routes: HashMap::new(),
            held: BinaryHeap::new(),
            serial: 0,
        };
        let thread = std::thread::Builder::new().name("relay".into()).spawn(|| forwarder.run())?;
        Ok(Relay { address, shared, thread: Some(thread) })
    }

    /// Where clients should connect.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn set(&self, to_server: Impairment, to_clients: Impairment) {
        *self.shared.impairments.lock().unwrap_or_else(PoisonError::into_inner) =
            [to_server, to_clients];
    }

    /// Gives every client a new address, as a NAT may.
    pub fn rebind(&self) {
        self.shared.rebinds.store(true, Relaxed);
    }

    /// How many packets the relay has been given for the server, and for the clients.
    pub fn packets(&self) -> [u64; 2] {
        self.shared.packets.each_ref().map(|count| count.load(Relaxed))
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.stops.store(true, Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Route {
    client: SocketAddr,
    back: UdpSocket,
    heard: Instant,
    /// When each direction's throttle is next free.
    free: [Instant; 2],
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Held {
    due: Instant,
    serial: usize,
    route: Token,
    way: usize,
    bytes: Vec<u8>,
}

struct Forwarder {
    server: SocketAddr,
    front: UdpSocket,
    poll: Poll,
    shared: Arc<Shared>,
    dice: ChaCha8Rng,
    tokens: HashMap<SocketAddr, Token>,
    routes: HashMap<Token, Route>,
    held: BinaryHeap<Reverse<Held>>,
    serial: usize,
}

/// The next packet. A socket is polled again only once it has been read to its end, so a report of
/// an undelivered packet must not stop the reading.
fn receive(socket: &UdpSocket, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
    loop {
        match socket.recv_from(buffer) {
            Err(error) if is_about_a_sent_packet(&error) => {}
            read => return read.ok(),
        }
    }
}

impl Forwarder {
    fn run(mut self) {
        let (mut events, mut buffer) = (Events::with_capacity(1024), [0; 2048]);
        let (mut swept, mut stop_by) = (Instant::now(), None);
        // Packets that are on their way when the relay is told to stop, such as a client's close,
        // still arrive.
        loop {
            let now = Instant::now();
            let next = self.held.peek().map(|held| held.0.due.saturating_duration_since(now));
            let stops = self.shared.stops.load(Relaxed);
            let timeout = match Wait::within(next.map_or(IDLE, |next| next.min(IDLE)), SLACK) {
                Wait::Timeout(time) => time,
                Wait::Sleep(time) => {
                    std::thread::sleep(time);
                    Duration::ZERO
                }
            };
            _ = self.poll.poll(&mut events, Some(timeout));
            let now = Instant::now();
            let rebinds = self.shared.rebinds.swap(false, Relaxed);
            if rebinds || now - swept > FORGET {
                swept = now;
                self.routes.retain(|_, route| !rebinds && now - route.heard < FORGET);
                self.tokens.retain(|_, token| self.routes.contains_key(token));
            }
            for event in &events {
                while let Some((route, way, length)) = self.read(event.token(), &mut buffer, now) {
                    self.hold(route, way, &buffer[..length], now);
                }
            }
            self.release(now);
            let is_done = || self.held.iter().all(|held| held.0.way == 1);
            if stops && (is_done() || now > *stop_by.get_or_insert(now + Duration::from_secs(1))) {
                return;
            }
        }
    }

    fn read(
        &mut self,
        at: Token,
        buffer: &mut [u8],
        now: Instant,
    ) -> Option<(Token, usize, usize)> {
        if at != FRONT {
            return Some((at, 1, receive(&self.routes.get(&at)?.back, buffer)?.0));
        }
        loop {
            let (length, client) = receive(&self.front, buffer)?;
            if let Some(route) =
                self.tokens.get(&client).copied().or_else(|| self.open(client, now))
            {
                return Some((route, 0, length));
            }
        }
    }

    fn open(&mut self, client: SocketAddr, now: Instant) -> Option<Token> {
        self.serial += 1;
        let (token, mut back) = (Token(self.serial), UdpSocket::bind(local_for(self.server)).ok()?);
        self.poll.registry().register(&mut back, token, Interest::READABLE).ok()?;
        self.routes.insert(token, Route { client, back, heard: now, free: [now; 2] });
        self.tokens.insert(client, token);
        Some(token)
    }

    fn hold(&mut self, token: Token, way: usize, bytes: &[u8], now: Instant) {
        self.shared.packets[way].fetch_add(1, Relaxed);
        let link = self.shared.impairments.lock().unwrap_or_else(PoisonError::into_inner)[way];
        let [fate, spread] = [(); 2].map(|()| f64::from(self.dice.next_u32()) / 2_f64.powi(32));
        let Some(route) = self.routes.get_mut(&token) else { return };
        route.heard = now;
        if fate < link.loss || self.held.len() >= MAX_HELD {
            return;
        }
        let mut leaves = now;
        if let Some(rate) = link.bytes_per_second.map(|rate| f64::from(rate.max(1))) {
            let start = route.free[way].max(now);
            if (start - now).as_secs_f64() * rate > QUEUE_BYTES {
                return;
            }
            leaves = start + Duration::from_secs_f64(bytes.len() as f64 / rate);
            route.free[way] = leaves;
        }
        let delay = (link.delay + link.jitter.mul_f64(2.0 * spread)).saturating_sub(link.jitter);
        self.serial += 1;
        let (due, serial, bytes) = (leaves + delay, self.serial, bytes.to_vec());
        self.held.push(Reverse(Held { due, serial, route: token, way, bytes }));
    }

    fn release(&mut self, now: Instant) {
        while self.held.peek().is_some_and(|held| held.0.due <= now) {
            let Some(Reverse(Held { route, way, bytes, .. })) = self.held.pop() else { break };
            _ = self.routes.get(&route).map(|route| match way {
                0 => route.back.send_to(&bytes, self.server),
                _ => self.front.send_to(&bytes, route.client),
            });
        }
    }
}
