//! The admin API, on a thread of its own.

mod error;
mod guard;
mod routes;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, oneshot};

use crate::shared::Shared;

const MAX_CONNECTIONS: usize = 256;
/// The time to send a request's head, which is also the longest that a connection may idle.
const HEAD_TIME: Duration = Duration::from_secs(10);
const MAX_HEAD: usize = 32 << 10;

/// Gives the thread's work, which ends when the sender of `stopped` is dropped.
pub(crate) fn prepare(
    shared: Arc<Shared>,
    listener: std::net::TcpListener,
    stopped: oneshot::Receiver<()>,
) -> io::Result<impl FnOnce() + Send + use<>> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(8)
        .build()?;
    listener.set_nonblocking(true)?;
    let listener = {
        let _context = runtime.enter();
        TcpListener::from_std(listener)?
    };
    Ok(move || {
        runtime.spawn(serve(routes::router(shared), listener));
        _ = runtime.block_on(stopped);
        runtime.shutdown_timeout(Duration::from_secs(1));
    })
}

async fn serve(router: axum::Router, listener: TcpListener) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // Most likely the process is out of file descriptors.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(router.clone());
        tokio::spawn(async move {
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(MAX_HEAD);
            _ = http.serve_connection(TokioIo::new(stream), service).await;
            drop(place);
        });
    }
}
