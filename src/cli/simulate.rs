//! `aggro-bots simulate`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use aggro_client_sim::{Cheat, Conditions, Scenario, simulate_party};
use aggro_protocol::control::Authority;
use aggro_room::Settings;
use aggro_sim::brain::Registry;
use aggro_sim::pack::{Stage, UnknownName};
use aggro_sim::tick::TICKS_PER_SECOND;
use clap::value_parser;
use indicatif::ProgressBar;

use super::record::Record;
use super::run::share;
use super::{Failure, Outcome, check, logging, say};

/// Play the real room and client code on a simulated network, in virtual time
///
/// The same arguments give the same result. It exits with 1 if an honest timeline differed from its
/// mirror, if a ray was confirmed through a wall, or if a hit was unfair in any room but an
/// uncompensated one.
#[derive(clap::Args)]
pub(super) struct Simulate {
    /// How many bots play, all in one room
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=64))]
    players: u8,
    /// A pack's folder [default: the embedded pack]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    /// [default: the pack's first]
    #[arg(long, value_name = "NAME")]
    encounter: Option<String>,
    /// [default: the pack's first]
    #[arg(long, value_name = "NAME")]
    difficulty: Option<String>,
    /// The classes that the bots take in turn, as in vanguard,gunner,healer [default: the pack's]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    classes: Vec<String>,
    /// Virtual time, at most a day
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=86_400))]
    seconds: u32,
    /// Fixes the room's dice, the bots' choices and the network's luck
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write the figures here as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Who runs an enemy that has a target; `server` is the uncompensated baseline
    #[arg(long, value_name = "target|server", default_value = "target", value_parser = authority)]
    authority: Authority,
    /// Play a conventional server instead, to compare with
    #[arg(long, value_name = "KIND", conflicts_with = "authority")]
    baseline: Option<Baseline>,
    /// Each player's round trip
    #[arg(long, value_name = "MS", default_value_t = 100, value_parser = value_parser!(u64).range(..=2000))]
    rtt_ms: u64,
    /// Vary each packet's delay by up to this, either way
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=1000))]
    jitter_ms: u64,
    /// Lose this share of packets in each direction
    #[arg(long, value_name = "0..1", default_value_t = 0.0, value_parser = share)]
    loss: f64,
    /// Times that a master vanishes for one to four seconds
    #[arg(long, value_name = "N", default_value_t = 0)]
    dropouts: u32,
    /// Make the first player cheat; an unknown kind lists them all
    #[arg(long, value_name = "KIND")]
    cheat: Option<Cheat>,
    #[command(flatten)]
    record: Record,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Baseline {
    /// The server masters every enemy, and each player judges its attacks as hazards
    Compensated,
    /// The server also judges every hit, in its own present, as with `--authority server`
    Uncompensated,
}

fn authority(text: &str) -> Result<Authority, &'static str> {
    match text {
        "target" => Ok(Authority::Target),
        "server" => Ok(Authority::Server),
        _ => Err("it is target or server"),
    }
}

impl Simulate {
    pub fn run(self, registry: &Registry) -> Outcome {
        let _logs = logging::start(logging::Format::Text, "error");
        let pack = check::load(self.pack.as_deref(), registry)?;
        let stage =
            Stage::new(Arc::new(pack), self.encounter.as_deref(), self.difficulty.as_deref())
                .map_err(|unknown| Failure::Usage(unknown.to_string()))?;
        for class in &self.classes {
            UnknownName::look_up(&stage.content().classes, "class", Some(class))
                .map_err(|unknown| Failure::Usage(unknown.to_string()))?;
        }
        if let Some(path) = &self.report {
            let file = std::fs::File::options().append(true).create(true).open(path);
            file.map_err(|error| Failure::file(path, error))?;
        }

        let recorder = self.record.start()?;
        let progress = ProgressBar::new(self.seconds.into());
        let report = simulate_party(stage, &self.scenario(), &self.classes, |fight| {
            if fight.room.now().0.is_multiple_of(TICKS_PER_SECOND) {
                progress.inc(1);
            }
            let is_last = fight.room.now().0 == self.seconds * TICKS_PER_SECOND;
            recorder.iter().for_each(|recorder| recorder.follow(&mut fight.room, is_last));
        });
        progress.finish_and_clear();
        if let Some(recorder) = recorder {
            recorder.finish();
        }
        let report = report?;
        if let Some(path) = &self.report {
            let json = serde_json::to_string_pretty(&report)? + "\n";
            std::fs::write(path, json).map_err(|error| Failure::file(path, error))?;
        }
        say(&report);
        match (report.desyncs, report.unfair_hits, self.authority()) {
            (count @ 1.., ..) => {
                Err(Failure::Run(format!("{count} timelines differed from their mirror")))
            }
            (_, count @ 1.., Authority::Target | Authority::Compensated) => {
                Err(Failure::Run(format!("{count} hits were unfair")))
            }
            _ if report.rays_through_walls > 0 => Err(Failure::Run(format!(
                "{} rays were confirmed through a wall",
                report.rays_through_walls
            ))),
            _ => Ok(()),
        }
    }

    fn authority(&self) -> Authority {
        match self.baseline {
            Some(Baseline::Compensated) => Authority::Compensated,
            Some(Baseline::Uncompensated) => Authority::Server,
            None => self.authority,
        }
    }

    fn scenario(&self) -> Scenario {
        let jitter = Duration::from_millis(self.jitter_ms);
        Scenario {
            players: self.players.into(),
            seconds: self.seconds,
            settings: Settings {
                seed: self.seed,
                authority: self.authority(),
                record: self.record.is_asked(),
                ..Settings::default()
            },
            conditions: Conditions { jitter, loss: self.loss, ..Conditions::rtt(self.rtt_ms) },
            dropouts: self.dropouts,
            cheat: self.cheat,
        }
    }
}
