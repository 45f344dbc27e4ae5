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
        self.cpu_ms_of(&[""])
    }

    /// The CPU time of the threads whose names begin with one of these.
    pub fn cpu_ms_of(&self, names: &[&str]) -> f64 {
        let threads =
            fs::read_dir(format!("/proc/{}/task", self.0.id())).expect("this needs Linux");
        let nanoseconds = threads.filter_map(|thread| {
            let read = |file| fs::read_to_string(thread.as_ref().ok()?.path().join(file)).ok();
            let (own, stat) = (read("comm")?, read("schedstat")?);
            names.iter().find(|name| own.starts_with(**name))?;
            stat.split(' ').next()?.parse::<f64>().ok()
        });
        nanoseconds.sum::<f64>() / 1e6
    }

    pub fn signal(&self, name: &str) {
        let line = format!("kill -s {name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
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
