//! `aggro serve`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use aggro_pack::{Checked, Watcher};
use aggro_server::{Server, StartError};
use aggro_sim::brain::Registry;
use aggro_sim::pack::Pack;

use super::settings::{Layers, Settings};
use super::signals::{Signal, Signals};
use super::{Failure, Outcome, baking, build, logging, say};
use crate::server::levels::COMPILER;

/// The time between looks at the pack's folder, and at a drain.
const LOOK: Duration = Duration::from_millis(200);
/// The longest drain once Windows has begun to close the process. That leaves 2 of its 5 s to tell
/// the players and finish the recordings.
const CLOSING_DRAIN: Duration = Duration::from_secs(3);
/// The environment variable that Agones sets in each of its game servers.
const SIDECAR_PORT: &str = "AGONES_SDK_HTTP_PORT";

/// Serve rooms over QUIC
///
/// A flag overrides the environment (AGGRO_LISTEN and so on), which overrides the file. SIGTERM, or
/// Ctrl-Break on Windows, moves running fights to another server of the store, or else lets them
/// finish; Ctrl-C or a second SIGTERM ends them at once. After a crash, the next start resumes them.
#[derive(clap::Args)]
pub(super) struct Serve {
    /// A TOML file of settings
    #[arg(long, value_name = "FILE", env = "AGGRO_CONFIG")]
    config: Option<PathBuf>,
    /// A pack's folder, whose edits reach new rooms, or a compiled pack [default: the embedded one]
    #[arg(long, value_name = "DIR")]
    pack: Option<String>,
    /// The UDP address for players [default: 127.0.0.1:4433]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// The TCP address of the admin API [default: 127.0.0.1:4480]
    #[arg(long, value_name = "ADDR")]
    admin: Option<String>,
    /// Where the generated cert.pem, its key and the rooms' saves are kept [default: .aggro]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<String>,
    /// Keep rooms and events in Valkey or Redis, so that they can move between servers
    #[arg(long, value_name = "redis://HOST:PORT")]
    store: Option<String>,
    /// With --store, where players reach this server [default: --listen]
    #[arg(long, value_name = "HOST:PORT")]
    advertise: Option<String>,
    /// Fixes each room's dice, with its name [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<String>,
    /// Threads that run rooms and their connections [default: one for each core, up to 16]
    #[arg(long, value_name = "N")]
    threads: Option<String>,
    /// Record every room in this folder, for `aggro replay`
    #[arg(long, value_name = "DIR")]
    record: Option<String>,
    /// Who runs an enemy that has a target [default: target]
    #[arg(long, value_name = "target|server")]
    authority: Option<String>,
    /// Your own certificate chain, in PEM form
    #[arg(long, value_name = "FILE")]
    cert: Option<String>,
    /// The private key of --cert
    #[arg(long, value_name = "FILE")]
    key: Option<String>,
    /// A key that verifies join tokens, or a folder of them
    #[arg(long, value_name = "PATH")]
    token_keys: Option<String>,
    /// Take players with no token, even off loopback
    #[arg(long)]
    allow_anonymous: bool,
    /// How logs are written to stderr [default: text]
    #[arg(long, value_name = "text|json")]
    log_format: Option<String>,
    /// Sets any key of the file
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print every setting as TOML, and exit
    #[arg(long)]
    print_config: bool,
}

impl Serve {
    fn layers(&self) -> Result<Layers, String> {
        let mut layers = Layers::new();
        self.config.iter().try_for_each(|path| layers.read_file(path))?;
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        layers
            .read_environment(std::env::vars_os().map(|(name, value)| (text(name), text(value))))?;
        for pair in &self.set {
            let (key, text) =
                pair.split_once('=').ok_or(format!("--set {pair}: write KEY=VALUE"))?;
            layers.set_text(key.trim(), text.trim()).map_err(|fault| format!("--set: {fault}"))?;
        }
        let flags = [
            ("pack", &self.pack),
            ("listen", &self.listen),
            ("admin", &self.admin),
            ("state-dir", &self.state_dir),
            ("store", &self.store),
            ("advertise", &self.advertise),
            ("seed", &self.seed),
            ("threads", &self.threads),
            ("record", &self.record),
            ("authority", &self.authority),
            ("cert", &self.cert),
            ("key", &self.key),
            ("token-keys", &self.token_keys),
            ("allow-anonymous", &self.allow_anonymous.then(|| "true".to_owned())),
            ("log-format", &self.log_format),
        ];
        for (flag, text) in
            flags.into_iter().filter_map(|(flag, text)| Some((flag, text.as_ref()?)))
        {
            layers.set_text(flag, text).map_err(|fault| format!("--{flag}: {fault}"))?;
        }
        Ok(layers)
    }

    pub fn run(self, registry: &Registry) -> Outcome {
        let layers = self.layers().map_err(Failure::Usage)?;
        if self.print_config {
            say(layers.to_toml());
            return Ok(());
        }
        let Settings { pack, log_format, server: config } = layers.settings()?;
        let _logs = logging::start(log_format, "info");
        layers.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        let mut signals = Signals::catch()?;
        if matches!(log_format, logging::Format::Json) {
            baking::use_log();
        }
        let (pack, watcher) = open_pack(pack, registry)?;
        baking::use_log();
        let (hash, drain) = (pack.hash(), Duration::from_secs(config.drain_seconds.into()));
        let cert = config.cert.clone().unwrap_or_else(|| config.state_dir.join("cert.pem"));
        let sidecar = std::env::var(SIDECAR_PORT).ok().map(|port| port.parse()).transpose();
        let sidecar =
            sidecar.map_err(|_| Failure::Usage(format!("{SIDECAR_PORT} is not a port")))?;
        let is_nameless = config.advertise.is_none() && config.listen.ip().is_unspecified();
        if config.store.is_some() && is_nameless && sidecar.is_none() {
            return Err(Failure::Usage(format!(
                "other servers cannot send players to {}; with --store, give --advertise HOST:PORT",
                config.listen
            )));
        }
        let started = Server::start_with(config, pack, registry, COMPILER);
        let mut server = started.map_err(|error| match error {
            StartError::Config(message) => Failure::Usage(message),
            other => other.into(),
        })?;
        sidecar.map_or(Ok(()), |port| server.join_fleet(port))?;
        let server = Arc::new(server);
        let (listen, admin) = (server.address(), server.admin_address());
        tracing::info!(%listen, %admin, cert = %cert.display(), pack = %hash, "serving");

        let reloaded = server.clone();
        let reload = move |checked| match accept(checked) {
            Ok(pack) => reloaded.activate(pack),
            Err(faults) => tracing::warn!("the edited pack is not used:\n{faults}"),
        };
        let _watching = watcher.map(|watcher| watcher.spawn(reload)).transpose()?;
        wait(&server, &mut signals, drain)
    }
}

fn accept(checked: Checked) -> Result<Pack, aggro_pack::Diagnostics> {
    if checked.pack.is_some() && !checked.diagnostics.all().is_empty() {
        tracing::warn!("the pack has warnings:\n{}", checked.diagnostics);
    }
    checked.into_result()
}

fn open_pack(
    path: Option<PathBuf>,
    registry: &Registry,
) -> Result<(Pack, Option<Watcher>), Failure> {
    let Some(path) = path else { return Ok((aggro_pack::embedded(registry)?, None)) };
    if path.is_file() {
        return Ok((build::read(&path, registry)?, None));
    }
    let (watcher, first) = Watcher::open(&path, registry);
    let broken = |faults| Failure::file(&path, format!("the pack cannot be served\n{faults}"));
    Ok((accept(first).map_err(broken)?, Some(watcher)))
}

/// Returns when the server should stop.
fn wait(server: &Server, signals: &mut Signals, mut drain: Duration) -> Outcome {
    let (mut deadline, mut is_told) = (None::<Instant>, false);
    loop {
        match signals.wait(LOOK) {
            Some(Signal::Terminate) if !std::mem::replace(&mut is_told, true) => server.drain(),
            Some(Signal::Close) => {
                drain = drain.min(CLOSING_DRAIN);
                deadline = deadline.map(|deadline| deadline.min(Instant::now() + drain));
                server.drain();
            }
            Some(_) => break,
            None => {}
        }
        if server.is_draining() && deadline.is_none() {
            let (rooms, seconds) = (server.rooms().list().len(), drain.as_secs());
            tracing::info!(rooms, seconds, "draining");
            deadline = Some(Instant::now() + drain);
        }
        if server.is_drained() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            break;
        }
    }
    tracing::info!(rooms = server.rooms().list().len(), "stopping");
    Ok(())
}
