//! Runs `aggro` and `aggro-bots` as a user's script does, in a folder of their own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

const DEADLINE: Duration = Duration::from_secs(180);

/// The folder of a release's programs, when they are run to write its answers down.
pub fn release_programs() -> Option<PathBuf> {
    std::env::var_os("RECORD_RELEASE").map(PathBuf::from)
}

/// The command that `line` spells, with no quoting. `NAME=VALUE` before the program sets a
/// variable, and `$RELEASE/` begins the path of a file that the release left.
pub fn command(dir: &Path, line: &str) -> Command {
    let mut words = line.split_whitespace().peekable();
    let variables: Vec<_> = std::iter::from_fn(|| words.next_if(|it| it.contains('='))).collect();
    let mut command = Command::new(match (words.next().unwrap(), release_programs()) {
        (name, Some(folder)) => folder.join(name),
        ("aggro", None) => env!("CARGO_BIN_EXE_aggro").into(),
        ("aggro-bots", None) => env!("CARGO_BIN_EXE_aggro-bots").into(),
        (other, None) => panic!("there is no program {other}"),
    });
    for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        if ["AGGRO_", "AGONES_", "RUST_LOG"].iter().any(|own| name.starts_with(own)) {
            command.env_remove(name);
        }
    }
    let path = |word: &str| word.strip_prefix("$RELEASE/").map_or(word.into(), crate::released);
    let variables = variables.iter().filter_map(|it| it.split_once('='));
    command.envs(variables.map(|(name, value)| (name, path(value)))).args(words.map(path));
    command.current_dir(dir).stdin(Stdio::null());
    command
}

/// Runs `line`, which must succeed, and gives what it printed.
#[track_caller]
pub fn output(dir: &Path, line: &str) -> String {
    let (code, printed) = Process::start(dir, line).finish();
    assert_eq!(code, 0, "`{line}` failed: {printed}");
    printed
}

/// Tries until `attempt` succeeds, and fails with its last error at the deadline.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match attempt() {
            Ok(value) => return value,
            Err(problem) => assert!(start.elapsed() < DEADLINE, "{problem}"),
        }
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// A running program, which is killed when this is dropped.
pub struct Process {
    child: Child,
    logs: TempDir,
}

impl Process {
    pub fn start(dir: &Path, line: &str) -> Process {
        let logs = tempfile::tempdir().unwrap();
        let [out, err] = ["out", "err"].map(|name| File::create(logs.path().join(name)).unwrap());
        Process { child: command(dir, line).stdout(out).stderr(err).spawn().unwrap(), logs }
    }

    fn log(&self, name: &str) -> String {
        fs::read_to_string(self.logs.path().join(name)).unwrap()
    }

    /// The exit code, and the standard output. After a failure, the errors follow that.
    pub fn finish(mut self) -> (i32, String) {
        let status = eventually(|| self.child.try_wait().unwrap().ok_or("it runs on".into()));
        let errors = if status.success() { String::new() } else { self.log("err") };
        (status.code().unwrap_or(-1), self.log("out") + &errors)
    }

    /// Waits for a whole line, on either stream, that has `words` in it.
    pub fn line_with(&mut self, words: &str) -> String {
        eventually(|| {
            let (ended, logs) =
                (self.child.try_wait().unwrap(), self.log("out") + &self.log("err"));
            let line =
                logs.split_inclusive('\n').find(|it| it.contains(words) && it.ends_with('\n'));
            assert!(line.is_some() || ended.is_none(), "it ended without {words:?}: {logs}");
            line.map(str::to_owned).ok_or(format!("it never said {words:?}: {logs}"))
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// `aggro serve`, on loopback ports of its own choosing.
pub struct Server {
    _process: Process,
    /// The line that it logs once it is serving.
    pub ready: Value,
    pub token: Option<&'static str>,
}

impl Server {
    pub const LINE: &str = "aggro serve --listen 127.0.0.1:0 --admin 127.0.0.1:0 --log-format json";

    pub fn start(dir: &Path, flags: &str) -> Server {
        let mut process = Process::start(dir, &format!("{} {flags}", Server::LINE));
        let ready = serde_json::from_str(&process.line_with("\"serving\"")).unwrap();
        Server { _process: process, ready, token: None }
    }

    /// Its `listen` or `admin` address.
    pub fn address(&self, which: &str) -> &str {
        self.ready[which].as_str().unwrap()
    }

    /// Makes a request such as `GET /v1/rooms`. An answer that is not JSON comes as a string.
    pub fn call(&self, route: &str, body: &[u8]) -> (u16, Value) {
        let (method, path) = route.split_once(' ').unwrap();
        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = ureq::Agent::from(agent.timeout_global(Some(DEADLINE)).build());
        let uri = format!("http://{}{path}", self.address("admin"));
        let mut request = ureq::http::Request::builder().method(method).uri(uri);
        if let Some(token) = self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let mut response = agent.run(request.body(body).unwrap()).unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        (response.status().as_u16(), serde_json::from_str(&text).unwrap_or(Value::String(text)))
    }
}
