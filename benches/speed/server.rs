//! `aggro serve` on one thread, and the `aggro-bots run` that play on it over loopback.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::process::Process;

pub struct Server {
    pub process: Process,
    dir: PathBuf,
    pub listen: String,
    admin: String,
}

/// Each sample, without the prefix of its name.
pub struct Metrics(pub Vec<(String, f64)>);

fn command(program: &str, dir: &Path, words: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(dir).args(words.split_whitespace()).stdout(Stdio::null());
    command
}

impl Server {
    pub fn start(dir: &Path, flags: &str) -> Server {
        Server::start_at(dir, "127.0.0.1:0", flags)
    }

    pub fn start_at(dir: &Path, listen: &str, flags: &str) -> Server {
        let words = format!(
            "serve --listen {listen} --admin 127.0.0.1:0 --threads 1 --seed 1 --log-format json {flags}"
        );
        let mut serve = command(env!("CARGO_BIN_EXE_aggro"), dir, &words);
        let mut process = Process::start(serve.stderr(Stdio::piped()));
        let ready: Value = serde_json::from_str(&process.line_with("\"serving\"")).unwrap();
        let [listen, admin] = ["listen", "admin"].map(|key| ready[key].as_str().unwrap().into());
        Server { process, dir: dir.into(), listen, admin }
    }

    pub fn bots(&self, flags: &str) -> Process {
        let words = format!("run --server {} {flags}", self.listen);
        Process::start(&mut command(env!("CARGO_BIN_EXE_aggro-bots"), &self.dir, &words))
    }

    pub fn metrics(&self) -> Metrics {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let mut answer = agent.get(format!("http://{}/metrics", self.admin)).call().unwrap();
        let text = answer.body_mut().read_to_string().unwrap();
        let samples = text.lines().filter_map(|line| {
            let (name, value) = line.strip_prefix("aggro_")?.rsplit_once(' ')?;
            Some((name.to_owned(), value.parse().ok()?))
        });
        Metrics(samples.collect())
    }
}

impl Metrics {
    pub fn get(&self, name: &str) -> f64 {
        self.0.iter().find(|(known, _)| known == name).unwrap().1
    }
}
