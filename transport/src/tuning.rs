//! Where a fight needs other than QUIC's defaults.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_protocol::handshake::MAX_MESSAGE;
use quinn_proto::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::crypto::rustls::QuicServerConfig;
use quinn_proto::{RttEstimator, ServerConfig, TransportConfig, VarInt};

/// The silence that ends a connection. A stall is judged long before, and not by this.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(8);
/// Bytes of datagrams that may wait to be sent: the largest burst of one snapshot. A newer
/// datagram pushes out the oldest.
const SEND_QUEUE: usize = 11 << 10;
/// Bytes of a pack that may be in flight.
const DOWNLOAD_WINDOW: u32 = 1 << 20;
/// The least congestion window: a second of full snapshots.
const MIN_WINDOW: u64 = 24 << 10;
/// A full window still lets one packet through this often. quinn otherwise sends nothing at all
/// until a probe timer that an outage has stretched to seconds, and so is slow to see the link come
/// back.
const TRICKLE: Duration = Duration::from_millis(150);

fn transport(idle: Duration) -> TransportConfig {
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(idle.try_into().ok())
        .keep_alive_interval(Some(idle / 8))
        .initial_rtt(Duration::from_millis(150))
        .max_concurrent_uni_streams(VarInt::from_u32(0))
        // Every datagram fits the least MTU that QUIC allows, so loss has nothing to shrink.
        .mtu_discovery_config(None)
        .datagram_send_buffer_size(SEND_QUEUE)
        .datagram_receive_buffer_size(Some(16 << 10))
        .send_window(DOWNLOAD_WINDOW.into())
        .congestion_controller_factory(Arc::new(FlooredCubic));
    config
}

pub(crate) fn client_transport(idle: Duration) -> Arc<TransportConfig> {
    let mut config = transport(idle);
    config
        .max_concurrent_bidi_streams(VarInt::from_u32(0))
        .stream_receive_window(DOWNLOAD_WINDOW.into());
    Arc::new(config)
}

pub fn server_config(tls: Arc<QuicServerConfig>) -> ServerConfig {
    let mut transport = transport(IDLE_TIMEOUT);
    let window = VarInt::from_u32(MAX_MESSAGE as u32);
    transport
        .max_concurrent_bidi_streams(VarInt::from_u32(1))
        .stream_receive_window(window)
        .receive_window(window);
    let mut config = ServerConfig::with_crypto(tls);
    config.transport_config(Arc::new(transport));
    config
}

/// Cubic with a floor under its window. Cubic takes a radio's random loss for congestion, and at
/// 10% would allow two packets a round trip. A fight's rate is small and fixed, and fits under the
/// floor; a pack's download still backs off.
struct FlooredCubic;

struct Floored {
    cubic: Box<dyn Controller>,
    sent: Instant,
}

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored { cubic: Arc::new(CubicConfig::default()).build(now, mtu), sent: now })
    }
}

impl Controller for Floored {
    fn on_sent(&mut self, _: Instant, _: u64, _: u64) {
        self.sent = Instant::now();
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.cubic.on_ack(now, sent, bytes, idle, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, lasting: bool, lost: u64) {
        self.cubic.on_congestion_event(now, sent, lasting, lost);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.cubic.on_mtu_update(mtu);
    }

    fn window(&self) -> u64 {
        if self.sent.elapsed() >= TRICKLE { u64::MAX } else { self.cubic.window().max(MIN_WINDOW) }
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Floored { cubic: self.cubic.clone_box(), sent: self.sent })
    }

    fn initial_window(&self) -> u64 {
        MIN_WINDOW
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
