//! Compresses each pack once for all who fetch it, and one pack at a time, off the lobby's thread.

use std::sync::{Arc, OnceLock, Weak};

use aggro_sim::pack::Pack;
use aggro_transport::download::compress;
use bytes::Bytes;

/// Set once the work is done, and to `None` if the pack is best sent as it is.
type Compressed = Arc<OnceLock<Option<Bytes>>>;

#[derive(Default)]
pub(crate) struct Downloads(Vec<(Weak<Pack>, Compressed)>);

impl Downloads {
    /// What compressing the pack gave, or `None` until that is done. Keep asking.
    pub fn poll(&mut self, pack: &Arc<Pack>) -> Option<Option<Bytes>> {
        self.0.retain(|(pack, _)| pack.strong_count() > 0);
        if let Some((_, known)) = self.0.iter().find(|it| it.0.as_ptr() == Arc::as_ptr(pack)) {
            return known.get().cloned();
        }
        if self.0.iter().all(|(_, other)| other.get().is_some()) {
            let result = Compressed::default();
            self.0.push((Arc::downgrade(pack), result.clone()));
            let (pack, own) = (pack.clone(), result.clone());
            let work = move || own.set(compress(pack.bytes()).map(Bytes::from));
            if std::thread::Builder::new().name("aggro-compress".into()).spawn(work).is_err() {
                _ = result.set(None);
            }
        }
        None
    }
}
