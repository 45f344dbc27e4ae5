//! A server in this process, and players on the public client.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use aggro::event::Event;
use aggro::input::Controls;
use aggro::pack::Pack;
use aggro::server::{Config, EnemyView, RoomView, Server};
use aggro::{Client, Error, Join, Registry, State};
use aggro_transport::relay::{Impairment, Relay};
use serde_json::Value;
use tempfile::TempDir;

const DEADLINE: Duration = Duration::from_secs(60);
pub const ROOM: &str = "arena";

/// One ogre that cannot die, with a harmless swing that takes five seconds.
pub const DUEL: &str = r#"
    motion heave 300 { tracking 0 20; hitbox 270 274 damage=1 { arc radius=3 width=120 } }
    brain ogre { reactive { if has-target { first { attack heave range=2.5; chase within=2 } }; idle } }
    enemy ogre health=30000 { sensors hearing=60; brain ogre }
    encounter duel { entrance 0 0; spawn ogre { at 0 2 } }
    encounter empty { entrance 0 0 }"#;

pub fn pack(text: &str) -> Pack {
    aggro_pack::from_kdl(text, &Registry::default()).unwrap_or_else(|faults| panic!("{faults}"))
}

/// Polls until `found` gives something.
#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed() < DEADLINE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(8));
    }
}

/// Plays frames until `holds`.
#[track_caller]
pub fn until<const N: usize>(
    what: &str,
    mut players: [&mut Player; N],
    mut holds: impl FnMut(&[&mut Player; N]) -> bool,
) {
    wait_for(what, || {
        players.iter_mut().for_each(|player| player.frame());
        holds(&players).then_some(())
    });
}

pub struct Rig {
    pub server: Server,
    pub dir: TempDir,
}

impl Rig {
    pub fn duel() -> Rig {
        Rig::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Config)) -> Rig {
        Rig::start(pack(DUEL), &Registry::default(), change)
    }

    /// When `change` runs, the state folder exists, for any files that it needs.
    pub fn start(pack: Pack, registry: &Registry, change: impl FnOnce(&mut Config)) -> Rig {
        let (dir, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        config.listen.set_port(0);
        config.admin.set_port(0);
        (config.state_dir, config.threads, config.stall_ms) = (dir.path().into(), 2, 500);
        change(&mut config);
        Rig { server: Server::start(config, pack, registry).unwrap(), dir }
    }

    pub fn join(&self, name: &str) -> Join {
        join(self.server.address(), self.server.certificate(), name)
    }

    /// Behind 40 ms and 2% loss.
    pub fn relayed(&self, name: &str) -> (Relay, Join) {
        let (relay, mut join) =
            (Relay::start(self.server.address(), LOSSY, 1).unwrap(), self.join(name));
        join.server = relay.address().to_string();
        (relay, join)
    }

    pub fn view(&self) -> RoomView {
        self.server.rooms().view(ROOM).unwrap()
    }

    pub fn ogre(&self) -> EnemyView {
        self.view().enemies.remove(0)
    }

    pub fn is_master(&self, name: &str) -> bool {
        self.ogre().master.as_deref() == Some(name)
    }

    pub fn is_present(&self, name: &str) -> bool {
        self.view().players.iter().any(|player| player.name == name && player.present)
    }

    /// The room's events of one type, as the admin API gives them.
    pub fn events(&self, of: &str) -> Vec<Value> {
        let all = self.server.rooms().events(ROOM, None).unwrap().events;
        let all = all.iter().map(|event| serde_json::to_value(event).unwrap());
        all.filter(|event| event["type"] == of).collect()
    }

    pub fn http(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> (u16, Value) {
        http(self.server.admin_address(), method, path, &[], body.as_ref())
    }

    pub fn metric(&self, name: &str) -> f64 {
        let (_, text) = self.http("GET", "/metrics", "");
        let value = text
            .as_str()
            .unwrap()
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.map_or(0.0, |value| value.parse().unwrap())
    }
}

pub const LOSSY: Impairment = Impairment {
    delay: Duration::from_millis(20),
    jitter: Duration::from_millis(3),
    loss: 0.02,
    bytes_per_second: None,
};

pub fn join(server: SocketAddr, certificate: String, name: &str) -> Join {
    let mut join = Join::new(server);
    (join.certificate, join.connect_for) = (Some(certificate), DEADLINE);
    (join.room, join.name) = (Some(ROOM.to_owned()), Some(name.to_owned()));
    join
}

/// A body that is not JSON comes back as a string.
pub fn http(
    admin: SocketAddr,
    method: &str,
    path: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> (u16, Value) {
    let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    let agent = ureq::Agent::from(agent.timeout_global(Some(DEADLINE)).build());
    let request =
        ureq::http::Request::builder().method(method).uri(format!("http://{admin}{path}"));
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let mut response = agent.run(request.body(body).unwrap()).unwrap();
    let text = response.body_mut().read_to_string().unwrap();
    (response.status().as_u16(), serde_json::from_str(&text).unwrap_or(Value::String(text)))
}

pub struct Player {
    pub client: Client,
    /// `None` keeps the connection going, and makes no frames.
    pub controls: Option<Controls>,
    pub events: Vec<Event>,
}

impl Player {
    pub fn new(join: Join) -> Player {
        let client = Client::connect(join).unwrap();
        Player { client, controls: Some(Controls::default()), events: Vec::new() }
    }

    #[track_caller]
    pub fn playing(join: Join) -> Player {
        let mut player = Player::new(join);
        until("play to start", [&mut player], |[player]| player.is_live());
        player
    }

    pub fn frame(&mut self) {
        self.client.update();
        if let Some(controls) = self.controls {
            self.client.drive(controls);
        }
        self.events.extend(std::iter::from_fn(|| self.client.poll_event()));
    }

    #[track_caller]
    pub fn is_live(&self) -> bool {
        assert_eq!(self.client.error(), None);
        self.client.display().live
    }

    /// Plays until the client gives up.
    #[track_caller]
    pub fn end(&mut self) -> Error {
        until("play to end", [self], |[player]| player.client.state() == State::Ended);
        self.client.error().unwrap().clone()
    }
}

/// Asserts that a join fails as `kind`, with `words` in its message.
#[track_caller]
pub fn refused(join: Join, kind: aggro::ErrorKind, words: &str) {
    let mut player = Player::new(join);
    until("a refusal", [&mut player], |[player]| player.client.state() != State::Connecting);
    let error = player.client.error().expect("it joined");
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}
