//! `aggro test`.

use std::path::PathBuf;

use aggro_pack::{Checked, check_dir};
use aggro_pack_test::run;
use aggro_sim::brain::Registry;
use serde_json::json;

use super::{Failure, Outcome, check, say};

/// Run a pack's own scripted encounters
#[derive(clap::Args)]
pub(super) struct Test {
    /// The pack's folder
    dir: PathBuf,
    /// Run only the tests that have this in their name
    word: Option<String>,
    /// Print {"ok", "diagnostics", "tests"}
    #[arg(long)]
    json: bool,
}

impl Test {
    pub fn run(self, registry: &Registry) -> Outcome {
        let Checked { pack, diagnostics, mut tests, .. } = check_dir(&self.dir, registry);
        let word = self.word.as_deref().unwrap_or("").to_lowercase();
        tests.retain(|test| test.name.to_lowercase().contains(&word));
        if !self.json {
            check::show(&self.dir, &diagnostics);
        }
        let runs = pack.iter().flat_map(|pack| tests.iter().map(|test| run(test, pack, registry)));
        let results: Vec<_> =
            runs.inspect(|result| _ = (!self.json).then(|| say(result))).collect();
        let failed = results.iter().filter(|result| !result.passed).count();
        // Running nothing is not a pass.
        let ok = failed == 0 && !results.is_empty();
        if self.json {
            say(json!({ "ok": ok, "diagnostics": diagnostics, "tests": results }));
        } else if !results.is_empty() {
            say(format_args!("{} passed, {failed} failed", results.len() - failed));
        }
        match self.word {
            _ if ok => Ok(()),
            _ if failed > 0 || pack.is_none() => Err(Failure::Reported),
            Some(word) => {
                Err(Failure::file(&self.dir, format!("no test has {word:?} in its name")))
            }
            None => Err(Failure::file(&self.dir, "the pack has no `test`")),
        }
    }
}
