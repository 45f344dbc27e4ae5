//! What the server measures about itself.

mod heartbeats;
mod metrics;

pub(crate) use heartbeats::Heartbeats;
pub(crate) use metrics::{Counted, Metrics};
