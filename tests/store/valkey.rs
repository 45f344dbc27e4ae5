//! A real Valkey on loopback, for one test.

use std::collections::HashMap;
use std::net::TcpListener;
use std::process::Command;

use redis::{Connection, FromRedisValue};
use serde_json::Value;
use tempfile::TempDir;

use crate::process::Process;
use crate::rig::wait_for;

pub struct Valkey {
    pub process: Process,
    pub url: String,
    port: u16,
    dir: TempDir,
}

impl Valkey {
    pub fn start() -> Valkey {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        Valkey::start_at(port, tempfile::tempdir().unwrap())
    }

    /// Starts again on the same port, with no data.
    pub fn restart(mut self) -> Valkey {
        self.process.kill();
        Valkey::start_at(self.port, self.dir)
    }

    fn start_at(port: u16, dir: TempDir) -> Valkey {
        let mut command =
            Command::new(std::env::var("VALKEY_SERVER").unwrap_or("valkey-server".into()));
        command
            .current_dir(dir.path())
            .args(["--bind", "127.0.0.1", "--save", "", "--port"])
            .arg(port.to_string());
        let (process, url) = (Process::start(command), format!("redis://127.0.0.1:{port}"));
        let valkey = Valkey { process, url, port, dir };
        wait_for("Valkey", || valkey.connect().ok());
        valkey
    }

    fn connect(&self) -> redis::RedisResult<Connection> {
        redis::Client::open(self.url.as_str())?.get_connection()
    }

    #[track_caller]
    pub fn ask<T: FromRedisValue>(&self, words: &str) -> T {
        let words: Vec<_> = words.split(' ').collect();
        redis::cmd(words[0]).arg(&words[1..]).query(&mut self.connect().unwrap()).unwrap()
    }

    /// The stream's entries about one room.
    pub fn entries(&self, room: &str) -> Vec<HashMap<String, String>> {
        let all: Vec<(String, HashMap<String, String>)> = self.ask("XRANGE aggro:events - +");
        all.into_iter().map(|(_, fields)| fields).filter(|fields| fields["room"] == room).collect()
    }

    pub fn events(&self, room: &str) -> Vec<Value> {
        let entries = self.entries(room).into_iter();
        entries.filter_map(|fields| serde_json::from_str(fields.get("event")?).ok()).collect()
    }

    pub fn notices(&self, room: &str) -> Vec<String> {
        self.entries(room).into_iter().filter_map(|mut fields| fields.remove("notice")).collect()
    }
}
