//! `aggro-bots run`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use aggro_client::quic::{Join, Resolver};
use aggro_server::{Claims, Signer};
use aggro_sim::brain::Registry;
use aggro_transport::relay::Impairment;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::crowd::Crowd;
use super::load::Load;
use super::relays::relayed;
use super::signals::Signals;
use super::{Failure, Outcome, logging, say};

/// The time between samples of latency, and between looks for errors and signals.
const LOOK: Duration = Duration::from_millis(200);
/// The most different errors that are printed, of those that ended bots' play.
const MAX_CAUSES: usize = 3;
/// Where `aggro serve` keeps its certificate, unless told otherwise.
const DEFAULT_CERT: &str = ".aggro/cert.pem";

/// Play on a server, over real QUIC
///
/// It exits with 1 if a bot could not play to the end, or a timeline differed from its mirror.
#[derive(clap::Args)]
pub(super) struct Run {
    /// The server's UDP address
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:4433")]
    server: String,
    /// The certificate to trust [default: .aggro/cert.pem if it exists, or else public authorities]
    #[arg(long, value_name = "FILE")]
    cert: Option<PathBuf>,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..=20_000))]
    players: u32,
    /// Players in each room. The rooms' names are new on each run
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = value_parser!(u32).range(1..=64))]
    room_size: u32,
    /// Put every player in this room
    #[arg(long, value_name = "NAME", conflicts_with = "room_size")]
    room: Option<String>,
    /// Players are PREFIX-0, PREFIX-1 and so on
    #[arg(long, value_name = "PREFIX", default_value = "bot")]
    name: String,
    /// [default: the room's, or the pack's first]
    #[arg(long, value_name = "NAME")]
    encounter: Option<String>,
    /// [default: the room's, or the pack's first]
    #[arg(long, value_name = "NAME")]
    difficulty: Option<String>,
    /// The classes that each room's bots take in turn, as in vanguard,gunner,healer [default: the pack's]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    classes: Vec<String>,
    /// How long to play once every bot has started; 0 is until Ctrl-C
    #[arg(long, value_name = "N", default_value_t = 30)]
    seconds: u32,
    /// Bots started each second
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..))]
    ramp: u32,
    /// Fixes the bots' choices, and the relay's
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write the figures here as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Sign each bot's join token with this key
    #[arg(long, value_name = "FILE")]
    token_key: Option<PathBuf>,
    /// Add this round trip, through a UDP relay in this process for each server
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=2000))]
    rtt_ms: u64,
    /// Vary each packet's delay by up to this, either way
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u64).range(..=1000))]
    jitter_ms: u64,
    /// Lose this share of packets in each direction
    #[arg(long, value_name = "0..1", default_value_t = 0.0, value_parser = share)]
    loss: f64,
}

pub(super) fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("it is a share from 0 to 1, such as 0.05")
}

impl Run {
    pub fn run(self, registry: &Registry) -> Outcome {
        let _logs = logging::start(logging::Format::Text, "warn");
        // Each bot has a socket, and another in the relay.
        _ = rlimit::increase_nofile_limit(u64::from(self.players) * 2 + 256);
        if let Some(path) = &self.report {
            let file = std::fs::File::options().append(true).create(true).open(path);
            file.map_err(|error| Failure::file(path, error))?;
        }
        let mut join = Join::new(&self.server);
        (join.encounter, join.difficulty) = (self.encounter.clone(), self.difficulty.clone());
        (join.registry, join.certificate) = (registry.clone(), self.certificate()?);

        let (mut crowd, mut load, began) = (Crowd::new(), Load::default(), Instant::now());
        crowd.resolver = self.relays();
        let faults = self.play(&join, &mut crowd, &mut load)?;
        let summary = load.summary(&crowd, began.elapsed());
        drop(crowd);
        if let Some(path) = &self.report {
            let json = serde_json::to_string_pretty(&summary)? + "\n";
            std::fs::write(path, json).map_err(|error| Failure::file(path, error))?;
        }
        let mut faults = faults.into_keys();
        if summary.fight.players_joined == 0 {
            return Err(Failure::Run(faults.next().unwrap_or_else(|| "no bot joined".to_owned())));
        }
        say(&summary);
        match (summary.failed, summary.fight.desyncs) {
            (0, 0) => Ok(()),
            (0, desyncs) => {
                Err(Failure::Run(format!("{desyncs} timelines differed from their mirror")))
            }
            (failed, _) => {
                let causes = faults.take(MAX_CAUSES).reduce(|all, one| all + "; " + &one);
                let causes = causes.unwrap_or_else(|| "they were still joining".to_owned());
                Err(Failure::Run(format!("{failed} of {} bots failed: {causes}", self.players)))
            }
        }
    }

    fn certificate(&self) -> Result<Option<String>, Failure> {
        let default = Some(PathBuf::from(DEFAULT_CERT)).filter(|path| path.exists());
        let Some(path) = self.cert.clone().or(default) else { return Ok(None) };
        let bytes = std::fs::read(&path).map_err(|error| Failure::file(&path, error))?;
        aggro_transport::tls::Trust::new(Some(&bytes))
            .map_err(|error| Failure::file(&path, error))?;
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    fn relays(&self) -> Option<Resolver> {
        let link = Impairment {
            delay: Duration::from_millis(self.rtt_ms) / 2,
            jitter: Duration::from_millis(self.jitter_ms),
            loss: self.loss,
            bytes_per_second: None,
        };
        (link != Impairment::default()).then(|| relayed(link, self.seed))
    }

    /// Plays to the end, and gives each error that ended a bot's play, with how many bots it ended.
    fn play(
        &self,
        join: &Join,
        crowd: &mut Crowd,
        load: &mut Load,
    ) -> Result<BTreeMap<String, u32>, Failure> {
        let (mut signals, players) = (Signals::catch()?, self.players as usize);
        let signer = self.token_key.as_ref().map(Signer::open).transpose()?;
        let run = format!("run-{:06x}", getrandom::u32().unwrap_or_default() >> 8);
        let add = |crowd: &mut Crowd| {
            let (index, mut join) = (crowd.members.len(), join.clone());
            let own = || format!("{run}-{}", index / self.room_size as usize);
            let (name, room) =
                (format!("{}-{index}", self.name), self.room.clone().unwrap_or_else(own));
            join.token = signer.as_ref().map(|signer| signer.sign(&Claims::new(&name, &room, 600)));
            join.room = Some(room);
            let seat = if self.room.is_some() { index } else { index % self.room_size as usize };
            join.class = self.classes.iter().cycle().nth(seat).cloned();
            crowd.add(join, name, self.seed)
        };
        let bar = ProgressBar::new(self.seconds.into())
            .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} s  {msg}")?)
            .with_finish(indicatif::ProgressFinish::AndClear);

        // The first bot goes alone: it fetches the pack for all, and a wrong address is told once.
        add(crowd)?;
        let (mut opened, mut filled, mut looked) = (None, None, Instant::now());
        let mut faults = BTreeMap::new();
        loop {
            load.lateness.record(crowd.step(|_, _, _| {}));
            load.note_joins(crowd);
            let now = Instant::now();
            if crowd.members[0].connection.session().is_some() {
                let due = (now - *opened.get_or_insert(now)).as_secs_f64() * f64::from(self.ramp);
                while crowd.members.len() < players.min(1 + due as usize) {
                    add(crowd)?;
                }
                filled = filled.or((crowd.members.len() == players).then_some(now));
            }
            let played = filled.map_or(0, |filled| (now - filled).as_secs());
            let is_over = self.seconds > 0 && played >= u64::from(self.seconds);
            if now - looked < LOOK && !is_over {
                continue;
            }
            looked = now;
            faults.clear();
            for error in crowd.members.iter().filter_map(|member| member.connection.error()) {
                *faults.entry(error.to_string()).or_insert(0) += 1;
            }
            let (playing, failed) = (load.sample(crowd), faults.values().sum::<u32>());
            bar.set_position(played);
            bar.set_message(format!("{playing} of {players} playing, {failed} failed"));
            if is_over
                || failed as usize == crowd.members.len()
                || signals.wait(Duration::ZERO).is_some()
            {
                return Ok(faults);
            }
        }
    }
}
