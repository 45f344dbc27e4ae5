//! `aggro nodes`.

use aggro_sim::brain::Registry;

use super::{Outcome, say};

/// Print the reference of every node that a brain can use, as Markdown
#[derive(clap::Args)]
pub(super) struct Nodes {}

impl Nodes {
    pub fn run(self, registry: &Registry) -> Outcome {
        say(aggro_pack::reference(registry).trim_end());
        Ok(())
    }
}
