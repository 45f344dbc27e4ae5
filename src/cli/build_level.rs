//! `aggro build-level`.

use std::path::PathBuf;

use aggro_pack::{Checked, Sources, check_level};
use aggro_sim::brain::Registry;
use serde_json::json;

use super::{Failure, Outcome, build, check, say};

/// Compile a generated level and its encounter against a compiled pack
///
/// The result is a pack for one run, with all of the other's enemies, classes and difficulties.
#[derive(clap::Args)]
pub(super) struct BuildLevel {
    /// A folder with the KDL of the level and its encounter, and the geometry that they name
    dir: PathBuf,
    /// The compiled pack, from `aggro build`
    #[arg(long, value_name = "FILE")]
    pack: PathBuf,
    /// Where to write the new pack. Without this the level is only checked
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print {"ok", "hash", "diagnostics"}
    #[arg(long)]
    json: bool,
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

impl BuildLevel {
    pub fn run(self, registry: &Registry) -> Outcome {
        if self.pack.is_dir() {
            let problem = "this is a folder; give the file that `aggro build` makes of it";
            return Err(Failure::file(&self.pack, problem));
        }
        let base = build::read(&self.pack, registry)?;
        let output = self.output.as_ref().and_then(|path| path.canonicalize().ok());
        if output.is_some() && output == self.pack.canonicalize().ok() {
            let rule = "--output would replace --pack, whose levels the new pack lacks";
            return Err(Failure::Usage(rule.to_owned()));
        }
        let (pack, diagnostics) = match Sources::read_dir(&self.dir) {
            Ok(sources) => {
                let Checked { pack, diagnostics, .. } = check_level(&base, &sources, registry);
                (pack, diagnostics)
            }
            Err(diagnostics) => (None, diagnostics),
        };
        let pack = pack.filter(|_| !self.strict || diagnostics.all().is_empty());
        if !self.json {
            check::show(&self.dir, &diagnostics);
        }
        if let Some((pack, path)) = pack.as_ref().zip(self.output.as_ref()) {
            build::write(pack, path, registry)?;
        }
        match (&pack, &self.output) {
            _ if self.json => {
                let hash = pack.as_ref().map(|pack| pack.hash().to_string());
                say(json!({ "ok": pack.is_some(), "hash": hash, "diagnostics": diagnostics }));
            }
            (Some(pack), Some(path)) => build::say_written(pack, path),
            (Some(pack), None) => say(format_args!("ok: hash {}", pack.hash())),
            (None, _) => {}
        }
        pack.map(drop).ok_or(Failure::Reported)
    }
}
