//! `aggro check`.

use std::path::{Path, PathBuf};

use aggro_pack::{Checked, Diagnostics, Severity, check_dir};
use aggro_sim::brain::Registry;
use aggro_sim::pack::Pack;
use serde_json::json;

use super::{Failure, Outcome, say};

/// Report every error and warning in a pack
#[derive(clap::Args)]
pub(super) struct Check {
    /// The pack's folder
    dir: PathBuf,
    /// Print {"ok", "hash", "diagnostics"}
    #[arg(long)]
    json: bool,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn run(self, registry: &Registry) -> Outcome {
        let Checked { pack, diagnostics, .. } = check_dir(&self.dir, registry);
        let ok = pack.is_some() && (!self.strict || diagnostics.all().is_empty());
        if self.json {
            let hash = pack.map(|pack| pack.hash().to_string());
            say(json!({ "ok": ok, "hash": hash, "diagnostics": diagnostics }));
        } else {
            show(&self.dir, &diagnostics);
            if let Some(pack) = pack.filter(|_| ok) {
                let all = pack.data().difficulties.rows();
                let (kinds, encounters) =
                    (all[0].kinds.rows().len(), all[0].encounters.rows().len());
                let counts =
                    format!("enemies {kinds}, encounters {encounters}, difficulties {}", all.len());
                say(format_args!("ok: {counts}, hash {}", pack.hash()));
            }
        }
        ok.then_some(()).ok_or(Failure::Reported)
    }
}

/// The pack in `dir`, or else the embedded one. Its faults are told as `aggro check` tells them.
pub(super) fn load(dir: Option<&Path>, registry: &Registry) -> Result<Pack, Failure> {
    let Some(dir) = dir else { return Ok(aggro_pack::embedded(registry)?) };
    let Checked { pack, diagnostics, .. } = check_dir(dir, registry);
    show(dir, &diagnostics);
    pack.ok_or(Failure::Reported)
}

/// Writes the diagnostics of the pack in `dir` to stderr, and then their counts.
pub(super) fn show(dir: &Path, diagnostics: &Diagnostics) {
    if diagnostics.all().is_empty() {
        return;
    }
    let colour = super::terminal::has_colour();
    let [errors, warnings] =
        [(Severity::Error, "error"), (Severity::Warning, "warning")].map(|(severity, word)| {
            let count = diagnostics.count(severity);
            format!("{count} {word}{}", if count == 1 { "" } else { "s" })
        });
    let text = format!("{}{}: {errors}, {warnings}\n", diagnostics.render(colour), dir.display());
    _ = std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes());
}
