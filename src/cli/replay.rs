//! `aggro replay`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use aggro_room::record::{Ending, Recording, Replay, Unplayable};
use aggro_sim::brain::Registry;
use aggro_sim::id::EnemyId;
use aggro_sim::pack::PackError;
use aggro_sim::tick::Tick;
use serde::Serialize;

use super::{Failure, Outcome, say};

/// Re-run a recording and verify its checksums
///
/// A recording that was cut short is verified as far as it goes. One from a build with another
/// simulation revision is read, but not re-run. A damaged one, or a tick that differs, fails.
#[derive(clap::Args)]
pub(super) struct Rerun {
    /// What --record wrote
    file: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Say what the enemy with this id was doing, and why
    #[arg(long, value_name = "ENEMY", requires = "tick")]
    explain: Option<u32>,
    /// The tick to explain
    #[arg(long, value_name = "T", requires = "explain")]
    tick: Option<u32>,
    /// Print the recorded events, one JSON object a line, and re-run nothing
    #[arg(long, conflicts_with_all = ["explain", "json"])]
    events: bool,
}

#[derive(Default, Serialize)]
struct Findings {
    ok: bool,
    /// The ticks that were verified, or failing that, read from the track.
    ticks: u32,
    /// The hash of the room's state after `ticks`.
    hash: Option<String>,
    /// Whether the recording stops before its room did, because it was cut short or is damaged.
    truncated: bool,
    resimulated: bool,
    /// The first tick that differs.
    differs_at: Option<Tick>,
    pack: Option<String>,
    encounter: Option<String>,
    /// How many events there are of each type.
    events: BTreeMap<String, u64>,
    /// Whatever is amiss, in words.
    notes: Vec<String>,
}

impl Findings {
    fn end(&mut self, ending: Option<&Ending>) {
        self.truncated = ending != Some(&Ending::Complete);
        self.ok &= !matches!(ending, Some(Ending::Damaged { .. }));
        self.notes.extend(ending.filter(|_| self.truncated).map(Ending::to_string));
    }
}

impl Rerun {
    pub fn run(self, registry: &Registry) -> Outcome {
        if let Some((enemy, tick)) = self.explain.zip(self.tick) {
            return self.explain(EnemyId(enemy), Tick(tick), registry);
        }
        let findings = if self.events { self.list() } else { self.verify(registry) };
        let findings =
            findings.unwrap_or_else(|note| Findings { notes: vec![note], ..Findings::default() });
        let level = if findings.ok { "warning" } else { "error" };
        for note in &findings.notes {
            eprintln!("{level}: {}: {note}", self.file.display());
        }
        if self.json {
            say(serde_json::to_string(&findings)?);
        } else if let Some((encounter, hash)) =
            findings.encounter.as_ref().zip(findings.hash.as_ref())
        {
            let done =
                if findings.resimulated { "re-run and verified" } else { "read, and not re-run" };
            say(format_args!(
                "{encounter:?}: {} ticks {done}; state {}",
                findings.ticks,
                hash.escape_debug()
            ));
            let counts =
                findings.events.iter().map(|(kind, n)| format!("{n} {}", kind.escape_debug()));
            say(format_args!("events: {}", counts.collect::<Vec<_>>().join(", ")));
        }
        if findings.ok { Ok(()) } else { Err(Failure::Reported) }
    }

    fn open(&self) -> Result<Recording<BufReader<File>>, String> {
        let file = File::open(&self.file).map_err(|error| error.to_string())?;
        Recording::open(BufReader::new(file)).map_err(|error| error.to_string())
    }

    fn list(&self) -> Result<Findings, String> {
        let (mut recording, mut findings) =
            (self.open()?, Findings { ok: true, ..Findings::default() });
        let events = std::iter::from_fn(|| recording.next_track()).flat_map(|track| track.events);
        events.for_each(|event| say(inert(&event)));
        findings.end(recording.ending());
        Ok(findings)
    }

    /// Reads the track, which any build can, and then re-runs the calls if this one can.
    fn verify(&self, registry: &Registry) -> Result<Findings, String> {
        let mut recording = self.open()?;
        let header = recording.header().clone();
        let (pack, encounter) = (Some(header.pack), Some(header.encounter));
        let mut findings = Findings { ok: true, pack, encounter, ..Findings::default() };
        while let Some(track) = recording.next_track() {
            findings.ticks = track.last_tick.saturating_sub(header.first_tick);
            findings.hash = Some(track.hash);
            for kind in track.events.iter().filter_map(|event| event["type"].as_str()) {
                *findings.events.entry(kind.to_owned()).or_default() += 1;
            }
        }
        findings.end(recording.ending());

        let mut replay = match Replay::new(self.open()?, registry) {
            Ok(replay) => replay,
            Err(why) => {
                use Unplayable::{Incomplete, OtherBuild, Pack};
                let is_sound = matches!(
                    why,
                    OtherBuild { .. } | Pack(PackError::MissingNode { .. } | PackError::Newer(_))
                );
                findings.ok &= is_sound || matches!(why, Incomplete(Ending::Truncated { .. }));
                findings.notes.push(format!("it cannot be re-run: {why}"));
                return Ok(findings);
            }
        };
        (findings.resimulated, findings.ticks) = (true, 0);
        loop {
            match replay.step() {
                Ok(true) => findings.ticks += 1,
                Ok(false) => break,
                Err(divergence) => {
                    (findings.ok, findings.differs_at) = (false, Some(divergence.tick));
                    findings.hash = None;
                    findings.notes.push(divergence.to_string());
                    return Ok(findings);
                }
            }
        }
        findings.hash = Some(format!("{:016x}", replay.room().state_hash()));
        if findings.ok && replay.recording().ending() != recording.ending() {
            findings.end(replay.recording().ending());
        }
        Ok(findings)
    }

    fn explain(&self, enemy: EnemyId, tick: Tick, registry: &Registry) -> Outcome {
        let fault = |problem: String| Failure::file(&self.file, problem);
        let mut replay = Replay::new(self.open().map_err(fault)?, registry)
            .map_err(|why| fault(format!("it cannot be re-run: {why}")))?;
        let explained = replay.explain(enemy, tick).map_err(|error| {
            let ending = replay.recording().ending().filter(|it| **it != Ending::Complete);
            fault(ending.map_or(error.to_string(), |ending| format!("{error}; {ending}")))
        })?;
        say(if self.json { serde_json::to_string(&explained)? } else { explained.to_string() });
        Ok(())
    }
}

/// JSON in which no player's message can steer a terminal or break a line. JSON's own escapes leave out
/// DEL, the C1 controls, and Unicode's line separators and direction marks.
fn inert(value: &serde_json::Value) -> String {
    let mut line = String::new();
    for letter in value.to_string().chars() {
        match letter {
            '\u{7f}'..='\u{9f}'
            | '\u{61c}'
            | '\u{200e}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => line += &format!("\\u{:04x}", u32::from(letter)),
            _ => line.push(letter),
        }
    }
    line
}
