//! The admin API, on a thread of its own.

mod error;
mod guard;
mod routes;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::shared::Shared;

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
        runtime.spawn(aggro_http::serve(listener, routes::router(shared)));
        _ = runtime.block_on(stopped);
        runtime.shutdown_timeout(Duration::from_secs(1));
    })
}
