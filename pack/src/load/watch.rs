//! Notices edits to a pack's folder.
//!
//! It polls, because change notifications do not cross network shares or some container mounts.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use aggro_sim::brain::Registry;

use crate::files::source::list;
use crate::load::{Checked, check_dir};

/// The time between a watching thread's looks. An edit is taken up after two.
const INTERVAL: Duration = Duration::from_millis(200);

/// Each file's path, size and time of change; `None` where there is no reading them.
type Stamps = Option<Vec<(String, Option<(u64, SystemTime)>)>>;

pub struct Watcher {
    dir: PathBuf,
    registry: Registry,
    /// The folder's files as they stood at the last poll.
    seen: Stamps,
    /// The folder's files as they stood when the pack was last checked.
    checked: Stamps,
}

impl Watcher {
    /// Checks the folder as it stands, and watches for any change from that.
    pub fn open(dir: impl AsRef<Path>, registry: &Registry) -> (Watcher, Checked) {
        let (dir, registry) = (dir.as_ref().to_owned(), registry.clone());
        let seen = stamps(&dir);
        let first = check_dir(&dir, &registry);
        (Watcher { dir, registry, checked: seen.clone(), seen }, first)
    }

    /// Takes one look. It checks the pack again if it has changed and has then stood still since
    /// the last look, so that a save in progress is not mistaken for an edit.
    pub fn poll(&mut self) -> Option<Checked> {
        let before = std::mem::replace(&mut self.seen, stamps(&self.dir));
        if self.seen != before || self.seen == self.checked {
            return None;
        }
        let checked = check_dir(&self.dir, &self.registry);
        if stamps(&self.dir) != self.seen {
            return None;
        }
        self.checked = before;
        Some(checked)
    }

    /// Polls on a thread of its own until the result is dropped.
    pub fn spawn(
        mut self,
        mut changed: impl FnMut(Checked) + Send + 'static,
    ) -> std::io::Result<Watching> {
        let (stop, stopped) = channel();
        let thread =
            std::thread::Builder::new().name("pack-watch".to_owned()).spawn(move || {
                while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    self.poll().map(&mut changed);
                }
            })?;
        Ok(Watching { stop, thread: Some(thread) })
    }
}

/// A watching thread.
#[must_use = "dropping it stops the watching"]
pub struct Watching {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.stop.send(());
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn stamps(dir: &Path) -> Stamps {
    let stamp = |path: PathBuf| {
        let metadata = path.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    Some(list(dir).ok()?.into_iter().map(|(inner, path)| (inner, stamp(path))).collect())
}
