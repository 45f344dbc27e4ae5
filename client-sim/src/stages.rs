//! Packs for this crate's own tests.

use std::sync::{Arc, LazyLock};

use aggro_sim::brain::Registry;
use aggro_sim::pack::{Pack, Stage};

pub static EMBEDDED: LazyLock<Arc<Pack>> =
    LazyLock::new(|| Arc::new(aggro_pack::embedded(&Registry::default()).unwrap()));

pub fn shipped(encounter: &str) -> Stage {
    Stage::new(EMBEDDED.clone(), Some(encounter), None).unwrap()
}

pub fn sketched(text: &str) -> Stage {
    let pack = aggro_pack::from_kdl(text, &Registry::default());
    Stage::new(Arc::new(pack.unwrap_or_else(|faults| panic!("{faults}"))), None, None).unwrap()
}
