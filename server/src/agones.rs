//! Tells Agones, through its sidecar's REST API, how this server stands.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::Request;

use crate::lock;
use crate::shared::Shared;

/// The time between health pings, and between tries while the sidecar starts.
const ROUND: Duration = Duration::from_millis(500);
const TIMEOUT: Duration = Duration::from_secs(2);
/// An allocation adds to the counters for a room that may never be created, so they are set again
/// this often even if nothing has changed here.
const REFRESH: Duration = Duration::from_secs(30);
const SHUTDOWN_TRIES: u32 = 3;
/// The label that the fleet's `allocationOverflow` sets to `true` on a server that it wants gone.
const RETIRED: &str = "aggro.dev/retired";

pub(crate) struct Sidecar {
    agent: Agent,
    port: u16,
    /// By path and subject, the last body that the sidecar took, and when.
    sent: HashMap<(String, &'static str), (Value, Instant)>,
    is_ready: bool,
    /// When the server last had a room or was being made ready for one, or was not allocated.
    used: Instant,
    /// Paths that are failing, each of which is logged once.
    failing: Vec<String>,
}

impl Sidecar {
    pub fn run(shared: &Shared, port: u16) {
        let agent =
            Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(TIMEOUT));
        let (agent, used) = (agent.build().into(), Instant::now());
        let mut sidecar = Sidecar {
            agent,
            port,
            sent: HashMap::new(),
            is_ready: false,
            used,
            failing: Vec::new(),
        };
        while !shared.is_stopping.load(Relaxed) {
            sidecar.round(shared);
            std::thread::park_timeout(ROUND);
        }
        (0..SHUTDOWN_TRIES).find_map(|tries| {
            std::thread::sleep(ROUND * tries);
            sidecar.call("POST", "/shutdown", &json!({}))
        });
    }

    /// Reports health, counters and state once. Gives `None` if a call failed, which ends the
    /// round.
    fn round(&mut self, shared: &Shared) -> Option<()> {
        shared.heartbeats.is_healthy().then(|| self.call("POST", "/health", &json!({})))??;
        let own = self.call("GET", "/gameserver", &Value::Null)?;
        read_address(&own, shared);
        read_labels(&own, shared);
        let directory = lock(&shared.directory);
        let (rooms, players) = (directory.rooms().len(), directory.players());
        drop(directory);
        let is_open = !shared.is_leaving();
        let counters = [
            ("rooms", rooms, shared.config.max_rooms as usize),
            ("players", players, shared.config.max_players as usize),
        ];
        // A fleet that declares no counters is still served.
        for (name, count, most) in counters {
            // A server that takes no more has no capacity to spare, or the autoscaler would count on it.
            let (count, capacity) = (count.min(most), if is_open { most } else { count.min(most) });
            let path = format!("/v1beta1/counters/{name}");
            for (field, value) in [("capacity", capacity), ("count", count)] {
                self.send_if_changed("PATCH", &path, field, json!({ field: value.to_string() }));
            }
        }
        let certificate =
            json!({ "key": "certificate", "value": shared.credentials.certificate() });
        self.send_if_changed("PUT", "/metadata/annotation", "certificate", certificate)?;
        let label = json!({ "key": "open", "value": is_open.to_string() });
        self.send_if_changed("PUT", "/metadata/label", "open", label)?;

        let state = own["status"]["state"].as_str().unwrap_or_default();
        if !self.is_ready && is_open {
            self.call("POST", "/ready", &json!({}))?;
            tracing::info!("Agones knows that this server is ready");
            self.is_ready = true;
        } else if state == "Ready" && rooms > 0 {
            // A server with rooms allocates itself, or a scale-down could end its fights.
            self.call("POST", "/allocate", &json!({}))?;
        }
        // Agones never reclaims an allocated server. Going back to Ready could race with a new
        // allocation, whereas a server that has drained refuses its room, and the backend retries.
        self.used = self.used.max(lock(&shared.packs).last_added().unwrap_or(self.used));
        if state != "Allocated" || rooms > 0 || shared.compiles.under_way() > 0 {
            self.used = Instant::now();
        } else if !lock(&shared.directory).is_draining()
            && self.used.elapsed().as_secs() >= u64::from(shared.config.fleet_idle_seconds)
        {
            tracing::info!("this server is allocated and unused, and makes way for a ready one");
            lock(&shared.directory).drain();
        }
        Some(())
    }

    /// Sends `body` only if it differs from the last one sent for this path and subject.
    fn send_if_changed(
        &mut self,
        method: &str,
        path: &str,
        subject: &'static str,
        body: Value,
    ) -> Option<()> {
        let key = (path.to_owned(), subject);
        let is_stale = |at: &Instant| subject == "count" && at.elapsed() >= REFRESH;
        if self.sent.get(&key).is_none_or(|(sent, at)| *sent != body || is_stale(at)) {
            self.call(method, path, &body)?;
            self.sent.insert(key, (body, Instant::now()));
        }
        Some(())
    }

    fn call(&mut self, method: &str, path: &str, body: &Value) -> Option<Value> {
        let request =
            Request::builder().method(method).uri(format!("http://127.0.0.1:{}{path}", self.port));
        let response = match body {
            Value::Null => self.agent.run(request.body(()).ok()?),
            _ => {
                let request = request.header("content-type", "application/json");
                self.agent.run(request.body(body.to_string()).ok()?)
            }
        };
        match response.and_then(|mut response| response.body_mut().read_to_vec()) {
            Ok(bytes) => {
                self.failing.retain(|failing| failing != path);
                Some(serde_json::from_slice(&bytes).unwrap_or_default())
            }
            Err(error) => {
                if !self.failing.iter().any(|failing| failing == path) {
                    tracing::warn!("the Agones sidecar did not take {path}, so far: {error}");
                    self.failing.push(path.to_owned());
                }
                None
            }
        }
    }
}

/// Learns from the server's own resource where players reach it.
fn read_address(own: &Value, shared: &Shared) {
    let Value::Array(ports) = &own["status"]["ports"] else { return };
    let port = ports.iter().find(|port| port["name"] == "quic").or(ports.first());
    let host = own["status"]["address"].as_str().filter(|host| !host.is_empty());
    if let (Some(cluster), Some(host), Some(port)) =
        (&shared.cluster, host, port.and_then(|it| it["port"].as_u64()))
    {
        cluster.learn_address(if host.contains(':') {
            format!("[{host}]:{port}")
        } else {
            format!("{host}:{port}")
        });
    }
}

/// Learns from the server's own resource whether it is to retire.
fn read_labels(own: &Value, shared: &Shared) {
    // A gRPC gateway may spell the field either way.
    let is_retired =
        ["object_meta", "objectMeta"].iter().any(|key| own[key]["labels"][RETIRED] == "true");
    if is_retired && !shared.is_retiring.swap(true, Relaxed) {
        tracing::info!("the fleet has retired this server, which hands on its rooms if it can");
    }
}
