//! `aggro studio`: the designers' page, for one pack.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use aggro_sim::brain::Registry;
use aggro_studio::Options;

use super::signals::{Signal, Signals};
use super::{Failure, Outcome, say};

/// Edit a pack in the browser, fight it, and see why each enemy does what it does
#[derive(clap::Args)]
pub(super) struct Studio {
    /// The pack's folder
    dir: PathBuf,
    /// On loopback. Port 0 takes any that is free
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:4470")]
    listen: SocketAddr,
    /// A recording, or a folder of them, to offer under Replay. May be repeated
    #[arg(long, value_name = "PATH")]
    recordings: Vec<PathBuf>,
    /// The admin API of a running server, whose rooms are offered under Watch
    #[arg(long, value_name = "ADDR")]
    admin: Option<String>,
    /// Holds that API's bearer token
    #[arg(long, value_name = "FILE", requires = "admin")]
    admin_token_file: Option<PathBuf>,
}

impl Studio {
    pub fn run(self, registry: &Registry) -> Outcome {
        let read = |path: &PathBuf| match std::fs::read_to_string(path) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').trim().to_owned()),
            Err(error) => Err(Failure::file(path, error)),
        };
        let options = Options {
            admin_token: self.admin_token_file.as_ref().map(read).transpose()?,
            pack: Some(self.dir),
            recordings: self.recordings,
            admin: self.admin,
        };
        let mut signals = Signals::catch()?;
        let studio = aggro_studio::Studio::start(self.listen, options, registry.clone())?;
        say(studio.url());
        eprintln!("The studio is open at that address. Ctrl-C stops it.");
        let mut warned_of = Vec::new();
        loop {
            let Some(signal) = signals.wait(Duration::from_secs(3600)) else { continue };
            let unsaved = studio.unsaved();
            if signal != Signal::Interrupt || unsaved.is_empty() || unsaved == warned_of {
                return Ok(());
            }
            eprintln!("\nNot saved: {}. Ctrl-C again drops the edits.", unsaved.join(", "));
            warned_of = unsaved;
        }
    }
}
