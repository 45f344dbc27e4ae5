//! The route that compiles a generated level against a pack, on a thread that runs no room.

use std::sync::{Arc, Weak};
use std::time::Instant;

use aggro_sim::brain::Registry;
use aggro_sim::pack::{Pack, Stage};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, oneshot};

use super::error::ApiError;
use super::{Name, Reply, Server, files, packs};
use crate::catalog::Arrival;
use crate::compiler::{CompiledLevel, LevelCompiler};
use crate::error::RoomError;
use crate::lock;
use crate::shared::Shared;

/// The stack of a thread that compiles, which is that of a command line on Linux.
const STACK: usize = 8 << 20;

/// A request that has been taken on. Its place is free again when this is dropped.
struct Compile {
    compiler: LevelCompiler,
    base: Arc<Pack>,
    registry: Registry,
    /// The server does not wait for a compile as it stops.
    shared: Weak<Shared>,
    _place: OwnedSemaphorePermit,
}

pub(super) async fn compile(State(shared): Server, base: Name, request: Request) -> Reply {
    let compile = match admit(&shared, base) {
        Ok(compile) => compile,
        Err(error) => {
            files::discard(request.into_body()).await;
            return Err(error);
        }
    };
    let files = files::read(request).await?;
    let (turn, (answer, answered)) = (shared.compiles.turn().await, oneshot::channel());
    // The thread has the permits, so a compile whose client has gone still counts until it ends.
    let work = move || {
        let reply = compile.run(files);
        drop(turn);
        _ = answer.send(reply);
    };
    let failed = |why: String| {
        shared.metrics.compiled("failed");
        ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, why)
    };
    let thread = std::thread::Builder::new().name("compile".into()).stack_size(STACK).spawn(work);
    thread.map_err(|error| failed(format!("cannot start a thread: {error}")))?;
    answered.await.map_err(|_| failed("the compiler has panicked; see the log".into()))?
}

/// Checks all that can be checked before the body is read.
fn admit(shared: &Arc<Shared>, base: Name) -> Result<Compile, ApiError> {
    let compiler = shared.compiles.compiler.ok_or_else(|| {
        ApiError::new(StatusCode::NOT_IMPLEMENTED, "this server was started with no compiler")
    })?;
    if lock(&shared.directory).is_draining() {
        return Err(RoomError::Draining.into());
    }
    let hash = packs::resolve(shared, base)?;
    let base = lock(&shared.packs).renew(&hash, Instant::now())?;
    let _place = shared.compiles.enter().ok_or_else(|| {
        shared.metrics.compiled("busy");
        let (threads, queue) = (shared.config.compile_threads, shared.config.compile_queue);
        let rule = format!(
            "the server is busy: it compiles {threads} levels at once, and {queue} more may wait"
        );
        ApiError::new(StatusCode::TOO_MANY_REQUESTS, rule)
    })?;
    let (registry, shared) = (shared.registry.clone(), Arc::downgrade(shared));
    Ok(Compile { compiler, base, registry, shared, _place })
}

impl Compile {
    fn run(self, files: Vec<(String, Bytes)>) -> Reply {
        let began = Instant::now();
        let CompiledLevel { pack, diagnostics } =
            (self.compiler)(&self.base, files, &self.registry);
        let pack = pack.map(Arc::new);
        // A stage prepares its level, which would otherwise fall to whoever opens the room.
        pack.iter().for_each(|pack| _ = Stage::new(pack.clone(), None, None));
        let shared = self.shared.upgrade().ok_or(RoomError::Draining)?;
        shared.metrics.compile_time.observe(began.elapsed().as_secs_f64());
        shared.metrics.compiled(if pack.is_ok() { "compiled" } else { "invalid" });
        let pack = pack.map_err(|first| {
            ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, first)
                .with("diagnostics", diagnostics.clone())
        })?;
        let (pack, _) = shared.add_pack(pack, Arrival::Run)?;
        let ms = began.elapsed().as_millis() as u64;
        tracing::info!(pack = %pack.hash(), base = %self.base.hash(), ms, "level compiled");
        let mut answer = json!(lock(&shared.packs).view(&pack, Instant::now()));
        answer["diagnostics"] = diagnostics;
        Ok((StatusCode::CREATED, Json(answer)).into_response())
    }
}
