//! The real binaries.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use aggro::Join;
use serde_json::Value;
use tempfile::TempDir;

use crate::rig::{self, ROOM, wait_for};

/// It is killed when dropped.
pub struct Process {
    child: Child,
    logs: TempDir,
}

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

fn command(program: &str, dir: &Path, words: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(dir).args(words.split_whitespace()).stdin(Stdio::null());
    let is_setting =
        |name: &str| ["AGGRO_", "AGONES_", "RUST_LOG"].iter().any(|own| name.starts_with(own));
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_setting(&name.to_string_lossy())) {
        command.env_remove(name);
    }
    command
}

/// `aggro WORDS`, to run in `dir`.
pub fn aggro(dir: &Path, words: &str) -> Command {
    command(env!("CARGO_BIN_EXE_aggro"), dir, words)
}

pub fn bots(dir: &Path, words: &str) -> Command {
    command(env!("CARGO_BIN_EXE_aggro-bots"), dir, words)
}

/// Runs a command to its end.
#[track_caller]
pub fn finish(command: Command) -> Finished {
    Process::start(command).finish()
}

impl Process {
    pub fn start(mut command: Command) -> Process {
        let logs = tempfile::tempdir().unwrap();
        let [out, err] = ["out", "err"].map(|name| File::create(logs.path().join(name)).unwrap());
        Process { child: command.stdout(out).stderr(err).spawn().unwrap(), logs }
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(self.logs.path().join("err")).unwrap()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Ends the process with no chance to clean up, as `kill -9` does.
    pub fn kill(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let line = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    #[track_caller]
    pub fn finish(&mut self) -> Finished {
        let code = wait_for("the process to exit", || self.child.try_wait().unwrap()).code();
        let stdout = fs::read_to_string(self.logs.path().join("out")).unwrap();
        Finished { code, stdout, stderr: self.stderr() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Finished {
    /// Asserts the exit code, and words of the message.
    #[track_caller]
    pub fn fails(&self, code: i32, words: &str) {
        assert!(
            self.code == Some(code) && self.stderr.contains(words),
            "{:?}: {}",
            self.code,
            self.stderr
        );
    }

    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }
}

/// `aggro serve`, on ports of its own choosing.
pub struct Served {
    pub process: Process,
    pub listen: SocketAddr,
    pub admin: SocketAddr,
    cert: PathBuf,
}

impl Served {
    pub fn command(dir: &Path, words: &str) -> Command {
        Served::command_at(dir, ([127, 0, 0, 1], 0).into(), words)
    }

    pub fn command_at(dir: &Path, listen: SocketAddr, words: &str) -> Command {
        aggro(
            dir,
            &format!("serve --listen {listen} --admin 127.0.0.1:0 --log-format json {words}"),
        )
    }

    #[track_caller]
    pub fn start(command: Command) -> Served {
        let dir = command.get_current_dir().unwrap().to_owned();
        let mut process = Process::start(command);
        let line = wait_for("the server to start", || {
            assert!(process.is_running(), "{}", process.stderr());
            let logs = process.stderr();
            let mut lines =
                logs.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            lines.find(|line| line["message"] == "serving")
        });
        let [listen, admin, cert] =
            ["listen", "admin", "cert"].map(|key| line[key].as_str().unwrap());
        Served {
            listen: listen.parse().unwrap(),
            admin: admin.parse().unwrap(),
            cert: dir.join(cert),
            process,
        }
    }

    pub fn join(&self, name: &str) -> Join {
        rig::join(self.listen, fs::read_to_string(&self.cert).unwrap(), name)
    }

    pub fn http(&self, method: &str, path: &str, body: &str) -> (u16, Value) {
        rig::http(self.admin, method, path, &[], body.as_bytes())
    }

    /// The value of a metric, which must be there.
    #[track_caller]
    pub fn metric(&self, name: &str) -> f64 {
        let (_, text) = self.http("GET", "/metrics", "");
        let mut lines = text.as_str().unwrap().lines();
        let value = lines
            .find_map(|line| line.strip_prefix("aggro_")?.strip_prefix(name)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no metric {name}")).parse().unwrap()
    }

    pub fn view(&self) -> Value {
        self.http("GET", &format!("/v1/rooms/{ROOM}"), "").1
    }

    /// The final events of a room.
    #[track_caller]
    pub fn events(&self, room: &str) -> Vec<Value> {
        let (status, page) = self.http("GET", &format!("/v1/rooms/{room}/events?after=0"), "");
        assert_eq!(status, 200, "{page}");
        page["events"].as_array().unwrap().clone()
    }

    pub fn command_once(&self, key: &str, command: &Value) -> (u16, Value) {
        let (path, body) = (format!("/v1/rooms/{ROOM}/commands"), command.to_string());
        rig::http(self.admin, "POST", &path, &[("Idempotency-Key", key)], body.as_bytes())
    }
}
