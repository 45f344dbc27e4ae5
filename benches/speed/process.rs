//! A child process, and what Linux says that it has used.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// The time left for joining and for the fight to get going, before anything is measured.
pub const WARM_UP: Duration = Duration::from_secs(6);

/// A child process, which is killed when this is dropped.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Process {
        Process(command.stdin(Stdio::null()).spawn().expect("the program should start"))
    }

    /// The first line of the process's piped stderr that has `word`. The rest is thrown away.
    pub fn line_with(&mut self, word: &str) -> String {
        let mut log = BufReader::new(self.0.stderr.take().expect("stderr should be piped"));
        let line = log.by_ref().lines().map_while(Result::ok).find(|line| line.contains(word));
        std::thread::spawn(move || std::io::copy(&mut log, &mut std::io::sink()));
        line.expect("the program ended before it was ready")
    }

    /// The CPU time of all the process's threads, in the kernel and out of it.
    pub fn cpu_ms(&self) -> f64 {
        let threads =
            fs::read_dir(format!("/proc/{}/task", self.0.id())).expect("this needs Linux");
        let nanoseconds = threads.filter_map(|thread| {
            let stat = fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
            stat.split(' ').next()?.parse::<f64>().ok()
        });
        nanoseconds.sum::<f64>() / 1e6
    }

    pub fn resident_kib(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
