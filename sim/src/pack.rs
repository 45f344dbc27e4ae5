//! A compiled pack: checked on load, named by its hash, and bound to the nodes that it uses.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::brain::{Bindings, Registry};
use crate::content::{Content, Encounter};
use crate::id::{DifficultyId, EncounterId, LevelId, Table};
use crate::level::Level;
use crate::{SIM_REVISION, codec, validate};

/// The size of a compiled pack.
pub const MAX_PACK_BYTES: usize = 32 << 20;
const MAGIC: &[u8; 8] = b"AGGROPK1";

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
    #[error(
        "the pack was compiled for simulation revision {0}, and this build has {SIM_REVISION}; build it again"
    )]
    Revision(u32),
    #[error("the pack is damaged: {0}")]
    Damaged(String),
    #[error("{place}: {problem}")]
    Invalid { place: String, problem: String },
    #[error("the pack uses the node `{name}` at revision {revision}, which this build lacks")]
    MissingNode { name: String, revision: u32 },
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
        let mut bytes = [MAGIC.as_slice(), &SIM_REVISION.to_le_bytes()].concat();
        codec::encode_into(&data, &mut bytes);
        Pack::checked(data, bytes, registry)
    }

    /// Reads what [`bytes`](Pack::bytes) gave, trusting none of it.
    pub fn load(bytes: &[u8], registry: &Registry) -> Result<Pack, PackError> {
        if bytes.len() > MAX_PACK_BYTES {
            return Err(PackError::TooLarge(bytes.len()));
        }
        let (revision, body) = (bytes.strip_prefix(MAGIC))
            .and_then(<[u8]>::split_first_chunk)
            .ok_or(PackError::NotAPack)?;
        let revision = u32::from_le_bytes(*revision);
        if revision != SIM_REVISION {
            return Err(PackError::Revision(revision));
        }
        let data = codec::decode::<_, { MAX_PACK_BYTES * 8 }>(body)
            .map_err(|error| PackError::Damaged(error.to_string()))?;
        Pack::checked(data, bytes.to_vec(), registry)
    }

    fn checked(data: PackData, bytes: Vec<u8>, registry: &Registry) -> Result<Pack, PackError> {
        if bytes.len() > MAX_PACK_BYTES {
            return Err(PackError::TooLarge(bytes.len()));
        }
        validate::pack(&data)?;
        let bindings = (data.difficulties.rows().iter())
            .map(|content| registry.bind(content))
            .collect::<Result<Vec<_>, _>>()?;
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
        Ok(Stage { pack, difficulty, encounter })
    }

    pub fn pack(&self) -> &Arc<Pack> {
        &self.pack
    }

    pub fn content(&self) -> &Content {
        &self.pack.data.difficulties[self.difficulty]
    }

    pub fn encounter(&self) -> &Encounter {
        &self.content().encounters[self.encounter]
    }

    pub fn level(&self) -> &Level {
        &self.pack.data.levels[self.encounter().level]
    }

    pub(crate) fn bindings(&self) -> &Bindings {
        &self.pack.bindings[self.difficulty]
    }
}
