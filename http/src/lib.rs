//! Serves HTTP so that no number of idle or slow connections keeps a new client waiting.
//!
//! It must not know what any route does. Past [`MAX_OPEN`] connections, each new one evicts the one
//! that has been quiet for longest, whether that is idle, part of the way through a request, or not
//! reading its reply.

use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

/// The most connections that may stay open.
pub const MAX_OPEN: usize = 256;
/// The most evicted connections that may still be closing. A new one waits for a place among them.
const MAX_EVICTED: usize = 256;
/// An evicted connection has this long to begin a request, and as long again to finish it. So a
/// burst of real requests is answered, even if it has more than [`MAX_OPEN`] connections.
const GRACE: Duration = Duration::from_millis(250);
/// The time to send a request's head, which is also the longest that a connection may idle.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// The largest head of a request, in bytes.
const MAX_HEAD: usize = 32 << 10;

/// The connections that have not been evicted, by number.
#[derive(Default)]
struct Open(Mutex<HashMap<u64, Entry>>);

struct Entry {
    last_active: Instant,
    /// Dropping the entry tells the connection's task that it is evicted.
    _evict: oneshot::Sender<()>,
}

impl Open {
    fn entries(&self) -> MutexGuard<'_, HashMap<u64, Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a connection, evicting another if need be. The result completes on its own eviction.
    fn add(&self, id: u64) -> oneshot::Receiver<()> {
        let mut entries = self.entries();
        if entries.len() >= MAX_OPEN
            && let Some((&quietest, _)) = entries.iter().min_by_key(|(_, entry)| entry.last_active)
        {
            entries.remove(&quietest);
        }
        let (_evict, evicted) = oneshot::channel();
        entries.insert(id, Entry { last_active: Instant::now(), _evict });
        evicted
    }

    fn mark_active(&self, id: u64) {
        if let Some(entry) = self.entries().get_mut(&id) {
            entry.last_active = Instant::now();
        }
    }
}

/// Serves `router` until the future is dropped.
pub async fn serve(listener: TcpListener, router: axum::Router) {
    let (open, places) = (Arc::<Open>::default(), Arc::new(Semaphore::new(MAX_OPEN + MAX_EVICTED)));
    for id in 0.. {
        let Ok(place) = places.clone().acquire_owned().await else { return };
        let Ok((stream, _)) = listener.accept().await else {
            // Most likely the process is out of file descriptors.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let (evicted, open, router) = (open.add(id), open.clone(), router.clone());
        tokio::spawn(async move {
            serve_connection(stream, router, evicted, || open.mark_active(id)).await;
            open.entries().remove(&id);
            drop(place);
        });
    }
}

async fn serve_connection(
    stream: TcpStream,
    router: axum::Router,
    evicted: oneshot::Receiver<()>,
    mark_active: impl Fn(),
) {
    _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(MAX_HEAD);
    let service = TowerToHyperService::new(router);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    // The task wakes only when bytes can move or a handler has made progress.
    let watched = poll_fn(|context| {
        mark_active();
        connection.as_mut().poll(context)
    });
    tokio::select! {
        _ = watched => return,
        _ = evicted => {}
    }
    if timeout(GRACE, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        _ = timeout(GRACE, connection).await;
    }
}
