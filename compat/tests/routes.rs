//! Every route still answers, with the status and the fields that it had.

use serde_json::Value;

use crate::program::{Process, Server, eventually};
use crate::transcript::{Facts, Transcript, facts};
use crate::{released_bytes, released_text};

const TOKEN: &str = "a-token-for-this-test-and-nothing-else";
const ROOM: &str = "/v1/rooms/yard";

/// Requests to a server with no rooms, in order. A body follows its path.
const SETUP: &str = r#"
    GET /healthz
    GET /readyz
    GET /v1/certificate
    GET /v1/no-such-route
    POST /v1/packs/rollback
    POST /v1/packs not a pack
    POST /v1/packs/0000/activate
    GET /v1/packs
    POST /v1/rooms {"name": "yard", "encounter": "quiet", "difficulty": "normal"}
    POST /v1/rooms {"name": "yard"}
    POST /v1/rooms {"name": "a b"}
    POST /v1/rooms {"name": "other", "encounter": "none"}
    POST /v1/rooms/yard/commands {"type":"start"}
    GET /v1/rooms
    GET /v1/rooms/other
    GET /v1/rooms/other/events"#;

/// Every command, with each form of its fields, and each refusal.
const COMMANDS: &str = r#"
    {"type": "start"}
    {"type": "spawn", "kind": "post", "at": "post"}
    {"type": "spawn", "kind": "post", "at": [15, 0, -15], "count": 2}
    {"type": "spawn", "kind": "post", "at": "post", "count": 60}
    {"type": "spawn", "kind": "dragon", "at": "post"}
    {"type": "despawn", "enemy": 999}
    {"type": "despawn", "enemy": 3}
    {"type": "damage", "enemy": 2, "amount": 5}
    {"type": "heal", "enemy": 2, "amount": 5}
    {"type": "teleport", "enemy": 2, "to": [-15, 0, -15]}
    {"type": "damage", "enemy": 2, "amount": 100000}
    {"type": "set_variable", "name": "alarms", "value": 1.5}
    {"type": "set_variable", "name": "alarms", "value": true}
    {"type": "close_gate", "gate": "door"}
    {"type": "open_gate", "gate": "door"}
    {"type": "set_stats", "player": "bot-0", "health": 150, "damage": 50, "speed": 90}
    {"type": "heal", "player": "bot-0", "amount": 5}
    {"type": "teleport", "player": "bot-0", "to": "post"}
    {"type": "damage", "player": "bot-0", "amount": 100000}
    {"type": "no_such_command"}"#;

/// The events that the commands must cause. Any others depend on what the bot does.
const CAUSED: [&str; 10] = [
    "joined",
    "present",
    "started",
    "spawned",
    "despawned",
    "died",
    "gate",
    "revived",
    "reset",
    "left",
];

struct Session {
    server: Server,
    transcript: Transcript,
}

impl Session {
    fn step(&mut self, line: &str) {
        let mut words = line.trim().splitn(3, ' ');
        let [method, path, body] = [(); 3].map(|()| words.next().unwrap_or(""));
        let (status, answer) = self.server.call(&format!("{method} {path}"), body.as_bytes());
        self.transcript.check(line.trim(), facts(status, &answer));
    }

    fn command(&mut self, json: &str) {
        self.step(&format!("POST {ROOM}/commands {}", json.trim()));
    }

    fn poll(&mut self, step: &str, route: &str) {
        self.transcript.poll(step, || {
            let (status, mut answer) = self.server.call(route, b"");
            if let Some(events) = answer["events"].as_array_mut() {
                events.retain(|event| CAUSED.iter().any(|caused| event["type"] == *caused));
            }
            facts(status, &answer)
        });
    }

    fn wait_for_player(&self, is_ready: fn(&Value) -> bool) {
        eventually(|| {
            let room = self.server.call(&format!("GET {ROOM}"), b"").1;
            is_ready(&room["players"][0]).then_some(()).ok_or(room.to_string())
        });
    }
}

#[test]
fn every_route_answers_as_it_did() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("token"), TOKEN).unwrap();
    let flags = "--threads 1 --pack $RELEASE/compiled/every-node.pack --record recordings \
        --set admin_token_file=token --set max_room_enemies=32";
    let server = Server::start(dir.path(), flags);
    let mut it = Session { server, transcript: Transcript::open("routes") };
    it.step("GET /v1/rooms?without-the-token");
    it.server.token = Some(TOKEN);
    SETUP.lines().skip(1).for_each(|line| it.step(line));

    let bots = "aggro-bots run --players 1 --room yard --seconds 300 --server";
    let _bot = Process::start(dir.path(), &format!("{bots} {}", it.server.address("listen")));
    it.wait_for_player(|player| player["present"] == true && player["round_trip_ms"].is_number());
    it.poll("the room", &format!("GET {ROOM}"));
    COMMANDS.lines().skip(1).for_each(|json| it.command(json));
    it.wait_for_player(|player| player["health"] == 0);
    it.command(r#"{"type": "revive", "player": "bot-0", "percent": 50}"#);
    it.wait_for_player(|player| player["health"].as_i64() > Some(0));
    it.poll("the events so far", &format!("GET {ROOM}/events"));
    it.command(r#"{"type": "reset"}"#);

    let (_, metrics) = it.server.call("GET /metrics", b"");
    let declared = metrics.as_str().unwrap().lines().filter_map(|it| it.strip_prefix("# TYPE "));
    it.transcript.check("GET /metrics", declared.map(str::to_owned).collect());

    it.command(r#"{"type": "kick", "player": "bot-0", "reason": "The test is over."}"#);
    it.poll("the events at the end", &format!("GET {ROOM}/events?after=0"));
    it.step(r#"POST /v1/rooms {"name": "spare"}"#);
    it.step("DELETE /v1/rooms/spare");
    it.step("DELETE /v1/rooms/other");

    let (status, upload) =
        it.server.call("POST /v1/packs", &released_bytes("compiled/starter.pack"));
    it.transcript.check("an upload", facts(status, &upload));
    it.step(&format!("POST /v1/packs/{}/activate", upload["hash"].as_str().unwrap()));
    it.step("POST /v1/packs/rollback {}");

    let (_, description) = it.server.call("GET /v1/openapi.json", b"");
    let was = described(&serde_json::from_str(&released_text("openapi.json")).unwrap());
    let lost: Vec<_> = was.difference(&described(&description)).cloned().collect();
    assert!(lost.is_empty(), "openapi.json has lost {lost:#?}");

    // A room that waits for a player keeps the draining server up.
    it.step(r#"POST /v1/rooms {"name": "last"}"#);
    it.step("POST /v1/drain");
    it.step("GET /readyz?while-draining");
    it.step(r#"POST /v1/rooms {"name": "late"}"#);
    it.transcript.finish();
}

/// Each operation of an OpenAPI document, with each of its statuses.
fn described(document: &Value) -> Facts {
    let entries = |value: &Value| value.as_object().cloned().unwrap_or_default();
    let mut found = Facts::new();
    for (path, operations) in entries(&document["paths"]) {
        for (method, operation) in entries(&operations) {
            let statuses = entries(&operation["responses"]);
            found.extend(statuses.keys().map(|status| format!("{method} {path} {status}")));
        }
    }
    found
}
