//! Recordings. A room is a pure function of the calls made on it, so those are what is recorded,
//! with a checksum of every tick and a track of what happened that needs no simulation to read.
//!
//! A room with [`Settings::record`](crate::Settings::record) yields [`Chunk`]s, and whoever drives it
//! encodes and stores them on another thread. `docs/replay.md` gives the format.

mod chunk;
mod explain;
mod header;
mod reader;
mod recorder;
mod replay;
mod track;

pub use chunk::Chunk;
pub use explain::{ExplainError, Explained};
pub use header::{Animation, Barrier, Build, Header, Label, Outline};
pub use reader::{Ending, OpenError, Recording};
pub(crate) use recorder::{Call, Recorder};
pub use replay::{Divergence, Replay, Unplayable};
pub use track::{Figure, Judgement, Ray, Sample, Subject, Track, Zone};

/// Rises only if an older reader would misread the header or the track. Adding to them does not.
pub const FORMAT: u32 = 1;
/// Of a recording's file.
pub const EXTENSION: &str = "aggrorec";
