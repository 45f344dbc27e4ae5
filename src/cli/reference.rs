//! `aggro settings`.

use super::{Outcome, say};

/// Print the reference of every line and setting that a pack can have, as Markdown
#[derive(clap::Args)]
pub(super) struct SettingsReference {}

impl SettingsReference {
    pub fn run(self) -> Outcome {
        say(aggro_pack::settings_reference().trim_end());
        Ok(())
    }
}
