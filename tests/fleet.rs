//! Agones, against a stand-in for its sidecar that follows `sdk.swagger.json` and
//! `beta.swagger.json` of the Agones repository, and refuses what they do not allow.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;

use serde_json::{Value, json};

use crate::process::Served;
use crate::rig::{Player, until, wait_for};

pub struct Sidecar {
    listener: TcpListener,
    /// Connections to drop unanswered, as while it starts.
    starting: u32,
    pub state: &'static str,
    pings: u32,
    pub labels: Value,
    /// Each with its count and capacity.
    counters: BTreeMap<String, [i64; 2]>,
    metadata: BTreeMap<String, String>,
}

impl Sidecar {
    pub fn new(counters: &[&str]) -> Sidecar {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let counters = counters.iter().map(|name| (name.to_string(), [0, 1])).collect();
        Sidecar {
            listener,
            starting: 2,
            state: "Scheduled",
            pings: 0,
            labels: json!({}),
            counters,
            metadata: BTreeMap::new(),
        }
    }

    fn serve(&self, dir: &Path, words: &str) -> Served {
        let mut command = Served::command(dir, words);
        command.env("AGONES_SDK_HTTP_PORT", self.port());
        Served::start(command)
    }

    pub fn port(&self) -> String {
        self.listener.local_addr().unwrap().port().to_string()
    }

    /// Answers whoever is waiting.
    pub fn poll(&mut self) -> &Sidecar {
        while let Ok((stream, _)) = self.listener.accept() {
            match self.starting {
                0 => _ = self.converse(stream),
                _ => self.starting -= 1,
            }
        }
        self
    }

    fn converse(&mut self, mut stream: TcpStream) -> std::io::Result<()> {
        stream.set_nonblocking(false)?;
        let mut reader = BufReader::new(&stream);
        let head: Vec<_> = reader
            .by_ref()
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        let length = head
            .iter()
            .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        reader.read_exact(&mut body)?;
        let Some(request) = head.first().and_then(|line| line.strip_suffix(" HTTP/1.1")) else {
            return Ok(());
        };
        let (status, answer) =
            match self.answer(request, &serde_json::from_slice(&body).unwrap_or_default()) {
                Some(answer) => ("200 OK", answer.to_string()),
                None => ("404 Not Found", "{}".to_owned()),
            };
        write!(
            stream,
            "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{answer}",
            answer.len()
        )
    }

    fn answer(&mut self, request: &str, body: &Value) -> Option<Value> {
        assert_eq!(request.starts_with("POST"), *body == json!({}), "{request} {body}");
        match request {
            "GET /gameserver" => {
                let ports = json!([{ "name": "quic", "port": 7001 }]);
                let status = json!({ "state": self.state, "address": "127.0.0.1", "ports": ports });
                return Some(json!({ "object_meta": { "labels": self.labels }, "status": status }));
            }
            "POST /health" => self.pings += 1,
            "POST /ready" => {
                assert!(
                    self.metadata.contains_key("certificate"),
                    "it is ready before it can be trusted"
                );
                self.state = "Ready";
            }
            "POST /allocate" => self.state = "Allocated",
            "POST /shutdown" => self.state = "Shutdown",
            "PUT /metadata/label" | "PUT /metadata/annotation" => {
                let [key, value] =
                    ["key", "value"].map(|key| body[key].as_str().unwrap().to_owned());
                self.metadata.insert(key, value);
            }
            _ => {
                let counter = self
                    .counters
                    .get_mut(request.strip_prefix("PATCH /v1beta1/counters/").unwrap())?;
                // One field at a time, and an int64 is a string.
                let [(field, value)] = Vec::from_iter(body.as_object().unwrap())[..] else {
                    panic!("{body}")
                };
                let at = ["count", "capacity"].iter().position(|known| known == field).unwrap();
                counter[at] = value.as_str().unwrap().parse().unwrap();
                assert!(field == "capacity" || counter[0] <= counter[1], "out of range");
                counter[0] = counter[0].min(counter[1]);
            }
        }
        Some(json!({}))
    }
}

#[cfg(unix)]
#[test]
fn a_server_reports_ready_health_and_counters_and_shuts_down_when_drained() {
    let (dir, mut sidecar) = (tempfile::tempdir().unwrap(), Sidecar::new(&["rooms", "players"]));
    let mut served = sidecar.serve(dir.path(), "--set max_rooms=50 --set max_players=400");
    wait_for("ready", || (sidecar.poll().state == "Ready").then_some(()));
    assert_eq!(sidecar.metadata["open"], "true");

    let [mut ann, mut bob] = ["ann", "bob"].map(|name| {
        let mut join = served.join(name);
        join.certificate = Some(sidecar.metadata["certificate"].clone());
        Player::new(join)
    });
    until("the counts", [&mut ann, &mut bob], |_| {
        let Sidecar { counters, state, pings, .. } = sidecar.poll();
        (counters["rooms"], counters["players"], *state) == ([1, 50], [2, 400], "Allocated")
            && *pings > 2
    });
    served.process.signal("TERM");
    until("the label", [&mut ann, &mut bob], |_| sidecar.poll().metadata["open"] == "false");
    assert_eq!(sidecar.state, "Allocated");
    assert_eq!((sidecar.counters["rooms"], sidecar.counters["players"]), ([1, 1], [2, 2]));
    drop((ann, bob));
    wait_for("shutdown", || (sidecar.poll().state == "Shutdown").then_some(()));
    served.process.finish().succeeds();
}

#[test]
fn an_allocated_server_that_goes_unused_makes_way_even_with_no_counters() {
    let (dir, mut sidecar) = (tempfile::tempdir().unwrap(), Sidecar::new(&[]));
    let mut served = sidecar.serve(dir.path(), "--set fleet_idle_seconds=1");
    wait_for("it to stay ready", || (sidecar.poll().pings > 5).then_some(()));
    assert_eq!((sidecar.state, &*sidecar.metadata["open"]), ("Ready", "true"));
    sidecar.state = "Allocated";
    wait_for("shutdown", || (sidecar.poll().state == "Shutdown").then_some(()));
    served.process.finish().succeeds();
}

#[test]
fn an_allocated_server_stays_while_a_level_is_on_its_way() {
    let (dir, mut sidecar) = (tempfile::tempdir().unwrap(), Sidecar::new(&[]));
    let served = sidecar.serve(dir.path(), "--set fleet_idle_seconds=1");
    wait_for("ready", || (sidecar.poll().state == "Ready").then_some(()));
    let mut request = TcpStream::connect(served.admin).unwrap();
    let head = "POST /v1/packs/active/levels HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9";
    write!(request, "{head}\r\n\r\nlevel").unwrap();
    sidecar.state = "Allocated";
    let later = sidecar.pings + 5;
    wait_for("some seconds", || {
        (sidecar.poll().pings > later || sidecar.state == "Shutdown").then_some(())
    });
    assert_eq!((sidecar.state, &*sidecar.metadata["open"]), ("Allocated", "true"));
    drop(request);
    wait_for("shutdown", || (sidecar.poll().state == "Shutdown").then_some(()));
}

#[test]
fn a_server_that_its_fleet_retires_offers_no_capacity_and_goes_once_it_is_empty() {
    let (dir, mut sidecar) = (tempfile::tempdir().unwrap(), Sidecar::new(&["rooms", "players"]));
    let served = sidecar.serve(dir.path(), "--set fleet_idle_seconds=1 --set drain_seconds=0");
    let mut ann = Player::new(served.join("ann"));
    until("the allocation", [&mut ann], |_| sidecar.poll().state == "Allocated");
    let manifest = include_str!("../deploy/agones/fleet.yaml");
    assert!(manifest.contains("aggro.dev/retired: \"true\""));
    sidecar.labels = json!({ "aggro.dev/retired": "true" });
    let later = sidecar.pings + 6;
    until("some seconds", [&mut ann], |_| sidecar.poll().pings > later);
    assert_eq!((sidecar.counters["rooms"], &*sidecar.metadata["open"]), ([1, 1], "false"));
    until("play to go on", [&mut ann], |[ann]| ann.is_live());
    drop(ann);
    wait_for("shutdown", || (sidecar.poll().state == "Shutdown").then_some(()));
}
