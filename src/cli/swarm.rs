//! `aggro-bots swarm`.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use aggro_client_sim::swarm::swarm;
use aggro_sim::brain::Registry;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Failure, Outcome, check, say};

/// Simulate one fight for each seed, with every fault drawn from it, and check every invariant
///
/// It exits with 1 if a seed fails, and prints the command that repeats the failure.
#[derive(clap::Args)]
pub(super) struct Swarm {
    /// From A up to but not including B, or one seed
    #[arg(long, value_name = "A..B", default_value = "0..100", value_parser = seeds)]
    seeds: Range<u64>,
    /// The pack to play [default: the embedded one]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Write the failures and the paths reached here as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

fn seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let number = |text: &str| text.trim().parse::<u64>().ok();
    let through = |last: &str| number(last)?.checked_add(1);
    let ends = match text.split_once("..") {
        Some((first, end)) => number(first).zip(end.strip_prefix('=').map_or(number(end), through)),
        None => number(text).zip(through(text)),
    };
    let (first, end) = ends.ok_or("it is a range such as 0..100, or one seed")?;
    if first < end { Ok(first..end) } else { Err("the range is empty; A..B leaves out B") }
}

/// `text` as one word of a shell command.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

impl Swarm {
    pub fn run(self, registry: &Registry) -> Outcome {
        let pack = Arc::new(check::load(self.pack.as_deref(), registry)?);
        if let Some(path) = &self.report {
            let file = std::fs::File::options().append(true).create(true).open(path);
            file.map_err(|error| Failure::file(path, error))?;
        }
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let (threads, count) =
            (self.threads.map_or_else(cores, usize::from), self.seeds.end - self.seeds.start);
        let bar = ProgressBar::new(count)
            .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} seeds, {eta} left")?)
            .with_finish(ProgressFinish::AndClear);
        let began = Instant::now();
        let summary = swarm(&pack, self.seeds.clone(), threads, || bar.inc(1));
        drop(bar);

        if let Some(path) = &self.report {
            let json = serde_json::to_string_pretty(&summary)? + "\n";
            std::fs::write(path, json).map_err(|error| Failure::file(path, error))?;
        }
        if summary.passed > 0 {
            say(format_args!("{}\n", summary.reached));
        }
        let pack = self.pack.map(|it| format!(" --pack {}", quoted(&it.to_string_lossy())));
        let pack = pack.unwrap_or_default();
        for failure in &summary.failures {
            let (first, end) = (failure.seed, failure.seed + 1);
            say(format_args!("{failure}\n  repeat: aggro-bots swarm --seeds {first}..{end}{pack}"));
        }
        let (passed, failed) = (summary.passed, summary.failures.len());
        let seconds = began.elapsed().as_secs_f64();
        say(format_args!(
            "{passed} of {count} seeds passed and {failed} failed, in {seconds:.1} s"
        ));
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_are_a_range_that_is_not_empty() {
        assert_eq!(["3..5", "3..=4", "3"].map(seeds), [Ok(3..5), Ok(3..5), Ok(3..4)]);
        assert!(["5..5", "5..3", "..3", "a", "", "-1..2"].map(seeds).iter().all(Result::is_err));
    }
}
