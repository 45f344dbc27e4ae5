//! A compiled pack: checked on load, named by its hash, and bound to the nodes that it uses.

pub mod file;
mod layout;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::brain::{Bindings, Registry};
use crate::content::{Content, Encounter};
use crate::id::{DifficultyId, EncounterId, LevelId, Table};
use crate::level::{Level, MAX_BLOCKERS, MAX_POLYGONS};
use crate::validate;

/// The size of a compiled pack.
pub const MAX_PACK_BYTES: usize = 32 << 20;
/// The [`Level::preparation_cost`] that loading a pack spends. Any further level is prepared when
/// a stage first uses it.
const PREPARED_AT_LOAD: usize = 1 << 17;
/// The [`Level::bulk`] that loading also spends on large levels, which is enough for any one of them. A
/// pack is loaded on a thread of its own, whereas a stage is made on one that ticks or draws.
const BULK_AT_LOAD: usize = MAX_POLYGONS + MAX_BLOCKERS / 2;

/// A pack's content, before it is checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackData {
    pub levels: Table<LevelId, Level>,
    /// The first is the default.
    pub difficulties: Table<DifficultyId, Content>,
}

/// The BLAKE3 hash of a compiled pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PackHash(pub [u8; 32]);

impl std::fmt::Display for PackHash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// Why a compiled pack cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    #[error("this is not a compiled Aggro pack")]
    NotAPack,
    #[error("the pack is {0} bytes, and the limit is {MAX_PACK_BYTES}")]
    TooLarge(usize),
    #[error("the pack is damaged, or is of simulation revision {0}, which no release had")]
    Revision(u32),
    #[error("the pack is damaged: {0}")]
    Damaged(String),
    #[error("{place}: {problem}")]
    Invalid { place: String, problem: String },
    #[error("the pack uses the node `{name}` at revision {revision}, which this build lacks")]
    MissingNode { name: String, revision: u32 },
    /// A later release built the pack, and it uses the format, field or variant that is named.
    #[error("the pack uses {0}, which this build does not know; it needs a later release of Aggro")]
    Newer(String),
}

impl PackError {
    /// Whether the pack may be sound, and is for another build than this one.
    #[doc(hidden)]
    pub fn needs_another_build(&self) -> bool {
        matches!(self, Self::Revision(_) | Self::MissingNode { .. } | Self::Newer(_))
    }
}

/// Content that has passed every check. No simulation of it can fault.
pub struct Pack {
    data: PackData,
    bindings: Table<DifficultyId, Bindings>,
    bytes: Vec<u8>,
    hash: PackHash,
}

impl Pack {
    #[doc(hidden)]
    pub fn new(data: PackData, registry: &Registry) -> Result<Pack, PackError> {
        let bytes = file::write(&data);
        // Reading a large pack back ensures that no file is built which could not be loaded.
        if file::may_exceed_memory(bytes.len()) {
            file::read(&bytes)?;
        }
        Pack::checked(data, bytes, registry)
    }

    /// Reads what [`bytes`](Pack::bytes) gave in this release or an earlier one, trusting none of it.
    pub fn load(bytes: &[u8], registry: &Registry) -> Result<Pack, PackError> {
        Pack::checked(file::read(bytes)?, bytes.to_vec(), registry)
    }

    fn checked(data: PackData, bytes: Vec<u8>, registry: &Registry) -> Result<Pack, PackError> {
        validate::pack(&data)?;
        let bindings = (data.difficulties.rows().iter())
            .map(|content| registry.bind(content))
            .collect::<Result<Vec<_>, _>>()?;
        let (mut for_small, mut for_large) = (PREPARED_AT_LOAD, BULK_AT_LOAD);
        for level in data.levels.rows() {
            let (allowance, cost) = match level.bulk() {
                Some(bulk) => (&mut for_large, bulk),
                None => (&mut for_small, level.preparation_cost()),
            };
            if let Some(left) = allowance.checked_sub(cost) {
                *allowance = left;
                level.prepare();
            }
        }
        let hash = PackHash(*blake3::hash(&bytes).as_bytes());
        Ok(Pack { data, bindings: bindings.into(), bytes, hash })
    }

    #[doc(hidden)]
    pub fn data(&self) -> &PackData {
        &self.data
    }

    /// The name and revision of each node that its brains use, in order of name.
    #[doc(hidden)]
    pub fn nodes(&self) -> Vec<(String, u32)> {
        let all = self.data.difficulties.rows().iter().flat_map(|content| content.brains.nodes());
        all.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The file that holds the pack. A loaded pack keeps the bytes that it came as, and so its hash.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn hash(&self) -> PackHash {
        self.hash
    }
}

impl std::fmt::Debug for Pack {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Pack({})", self.hash)
    }
}

/// A name that the pack does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pack has no {what} {name:?}; it has {}", known.join(", "))]
pub struct UnknownName {
    pub what: &'static str,
    pub name: String,
    pub known: Vec<String>,
}

impl UnknownName {
    /// Finds `name` in `table`, or takes the first row when there is no name.
    #[doc(hidden)]
    pub fn look_up<I: crate::id::Id + Default, T: crate::id::Named>(
        table: &Table<I, T>,
        what: &'static str,
        name: Option<&str>,
    ) -> Result<I, UnknownName> {
        let Some(name) = name else { return Ok(I::default()) };
        table.find(name).ok_or_else(|| UnknownName {
            what,
            name: name.to_owned(),
            known: table.names().map(str::to_owned).collect(),
        })
    }
}

/// One encounter of a pack at one difficulty: all the fixed data that a fight reads.
#[derive(Clone, Debug)]
pub struct Stage {
    pack: Arc<Pack>,
    difficulty: DifficultyId,
    encounter: EncounterId,
    level: LevelId,
}

impl Stage {
    /// Without a name, takes the pack's default.
    pub fn new(
        pack: Arc<Pack>,
        encounter: Option<&str>,
        difficulty: Option<&str>,
    ) -> Result<Stage, UnknownName> {
        let difficulty = UnknownName::look_up(&pack.data.difficulties, "difficulty", difficulty)?;
        let encounters = &pack.data.difficulties[difficulty].encounters;
        let encounter = UnknownName::look_up(encounters, "encounter", encounter)?;
        let level = encounters[encounter].level;
        pack.data.levels[level].prepare_for_play();
        Ok(Stage { pack, difficulty, encounter, level })
    }

    pub fn pack(&self) -> &Arc<Pack> {
        &self.pack
    }

    #[inline]
    pub fn content(&self) -> &Content {
        &self.pack.data.difficulties[self.difficulty]
    }

    #[inline]
    pub fn encounter(&self) -> &Encounter {
        &self.content().encounters[self.encounter]
    }

    #[inline]
    pub fn level(&self) -> &Level {
        &self.pack.data.levels[self.level]
    }

    #[inline]
    pub(crate) fn bindings(&self) -> &Bindings {
        &self.pack.bindings[self.difficulty]
    }
}
