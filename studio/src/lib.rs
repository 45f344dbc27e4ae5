//! The designers' web page: edit a brain, fight it, and see why it did that.
//!
//! Neither this crate nor the page may hold a rule of the pack or of a fight. What is valid comes
//! from the checker, and what happens from a real room and real sessions.

mod analysis;
mod balance;
mod changes;
mod document;
mod draft;
mod edit;
mod error;
mod folder;
mod http;
mod insight;
mod key;
mod names;
mod picture;
mod play;
mod recording;
mod scene;
mod starter;
mod watch;
mod workbench;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use aggro_pack::Sources;
use aggro_sim::brain::Registry;
use tokio::sync::oneshot;

pub use crate::error::StudioError;
use crate::error::{because, refuse};
use crate::workbench::Workbench;

/// The time between looks at the pack's folder. A change is taken up after two.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);

/// All that a studio may touch.
#[derive(Clone, Default)]
pub struct Options {
    /// The pack's folder. Without one the studio opens the embedded pack, which can be edited but
    /// not saved.
    pub pack: Option<PathBuf>,
    /// Recordings, and folders of them.
    pub recordings: Vec<PathBuf>,
    /// The host and port of a server's admin API.
    pub admin: Option<String>,
    pub admin_token: Option<String>,
}

/// A studio that is serving on a thread of its own, until it is dropped.
pub struct Studio {
    address: SocketAddr,
    parts: Arc<Parts>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct Parts {
    registry: Registry,
    workbench: Mutex<Workbench>,
    arenas: Mutex<play::Arenas>,
    balance: Mutex<balance::Runs>,
    shelf: Mutex<recording::Recordings>,
    admin: Option<watch::Admin>,
}

/// Locks `mutex` even if it is poisoned. A game's own node may panic, and that must not cost the
/// designer their unsaved edits.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Studio {
    /// Starts serving. `listen` must be on loopback, since whoever reaches the studio can write to
    /// the pack.
    pub fn start(
        listen: SocketAddr,
        options: Options,
        registry: Registry,
    ) -> Result<Studio, StudioError> {
        if !listen.ip().is_loopback() {
            return refuse(format!(
                "the studio has no login, so it cannot listen on {listen}; use 127.0.0.1"
            ));
        }
        let parts = Arc::new(Parts {
            workbench: Mutex::new(match &options.pack {
                Some(dir) => Workbench::open(dir, registry.clone())?,
                None => Workbench::in_memory(Sources::embedded(), registry.clone()),
            }),
            arenas: Mutex::default(),
            balance: Mutex::default(),
            shelf: recording::Recordings::new(&options.recordings, registry.clone())?.into(),
            admin: options
                .admin
                .map(|it| watch::Admin::new(&it, options.admin_token))
                .transpose()?,
            registry,
        });
        let cannot = |error| StudioError(format!("the studio cannot listen on {listen}: {error}"));
        let listener = std::net::TcpListener::bind(listen).map_err(cannot)?;
        let address = listener.set_nonblocking(true).and(listener.local_addr()).map_err(cannot)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(because)?;
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener).map_err(cannot)?
        };
        let ((stop, stopped), shared) = (oneshot::channel(), parts.clone());
        let serve = async move {
            tokio::select! {
                () = aggro_http::serve(listener, http::router(shared.clone())) => {}
                () = follow_folder(shared) => {}
                _ = stopped => {}
            }
        };
        let thread = std::thread::Builder::new().name("studio".to_owned());
        let thread = thread.spawn(move || runtime.block_on(serve)).map_err(because)?;
        Ok(Studio { address, parts, running: Some((stop, thread)) })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// The files whose edits would be lost if the studio stopped now.
    pub fn unsaved(&self) -> Vec<String> {
        lock(&self.parts.workbench).unsaved()
    }
}

async fn follow_folder(parts: Arc<Parts>) {
    loop {
        tokio::time::sleep(LOOK_INTERVAL).await;
        let parts = parts.clone();
        _ = tokio::task::spawn_blocking(move || lock(&parts.workbench).look()).await;
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
