//! The admin API, on a thread of its own.

mod error;
mod files;
mod guard;
mod levels;
mod packs;
mod routes;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::rejection::{BytesRejection, PathRejection};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use self::error::ApiError;
use crate::backend::Rooms;
use crate::shared::Shared;

type Server = State<Arc<Shared>>;
type Name = Result<Path<String>, PathRejection>;
type Body = Result<Bytes, BytesRejection>;
type Reply = Result<Response, ApiError>;

/// Gives the thread's work, which ends when the sender of `stopped` is dropped.
pub(crate) fn prepare(
    shared: Arc<Shared>,
    listener: std::net::TcpListener,
    stopped: oneshot::Receiver<()>,
) -> io::Result<impl FnOnce() + Send + use<>> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        // Most of these only wait, for a room's thread or for a save.
        .max_blocking_threads(64)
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

/// Runs what waits for a room's thread, or takes long, off the thread that answers health checks.
async fn blocking<R: IntoResponse>(
    shared: Arc<Shared>,
    work: impl FnOnce(Rooms) -> Result<R, ApiError> + Send + 'static,
) -> Reply {
    let work = move || work(Rooms(shared)).map(IntoResponse::into_response);
    (tokio::task::spawn_blocking(work).await)
        .map_err(|error| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error))?
}
