//! The admin API.

use std::collections::BTreeSet;

use aggro::ErrorKind;
use serde_json::{Value, json};

use crate::rig::{DUEL, Player, Rig, http, pack, refused, until, wait_for};

/// Calls routes, and holds each answer to the server's own description of itself.
struct Checked<'a> {
    rig: &'a Rig,
    description: Value,
    called: BTreeSet<(String, String)>,
}

impl Checked<'_> {
    #[track_caller]
    fn call(&mut self, request: &str, body: impl AsRef<[u8]>, expected: u16) -> Value {
        let (method, path) = request.split_once(' ').unwrap();
        let (status, answer) = self.rig.http(method, path, body);
        assert_eq!(status, expected, "{answer}");
        let parts: Vec<_> = path.split('?').next().unwrap().split('/').collect();
        let (route, described) = (self.description["paths"].as_object().unwrap().iter())
            .find(|(route, _)| {
                let is_like = |(own, part): (&str, &&str)| own == *part || own.starts_with('{');
                route.split('/').count() == parts.len() && route.split('/').zip(&parts).all(is_like)
            })
            .expect("the route is described");
        let response = &described[method.to_lowercase()]["responses"][status.to_string()];
        assert!(response.is_object(), "{status} is not described");
        self.conform(&answer, &response["content"]["application/json"]["schema"]);
        self.called.insert((method.to_lowercase(), route.clone()));
        answer
    }

    fn conform(&self, value: &Value, schema: &Value) {
        if let Some(target) = schema["$ref"].as_str() {
            return self.conform(value, self.description.pointer(&target[1..]).unwrap());
        }
        let kind = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(number) if number.is_f64() => "number",
            Value::Number(_) => "integer",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
        };
        assert!(
            schema.is_null() || schema["type"].to_string().contains(kind),
            "{value} is not {schema}"
        );
        for key in schema["required"].as_array().into_iter().flatten() {
            assert!(value.get(key.as_str().unwrap()).is_some(), "{value} lacks {key}");
        }
        value
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|item| self.conform(item, &schema["items"]));
        let is_closed = schema["properties"].is_object() && schema["description"].is_null();
        for (key, field) in value.as_object().into_iter().flatten().filter(|_| is_closed) {
            self.conform(
                field,
                schema["properties"].get(key).unwrap_or_else(|| panic!("{key} is not described")),
            );
        }
    }
}

#[test]
fn every_route_does_what_the_description_says() {
    let rig = Rig::with(|config| (config.join_creates_room, config.kept_events) = (false, 8));
    let description = rig.http("GET", "/v1/openapi.json", "").1;
    let mut api = Checked { rig: &rig, description, called: BTreeSet::new() };
    for path in ["/healthz", "/readyz", "/metrics", "/v1/openapi.json"] {
        api.call(&format!("GET {path}"), "", 200);
    }
    assert_eq!(api.call("GET /v1/certificate", "", 200), rig.server.certificate());

    refused(rig.join("ann"), ErrorKind::BadRequest, "there is no room \"arena\"");
    api.call("GET /v1/rooms/arena", "", 404);
    api.call("POST /v1/rooms", r#"{"name": "arena", "encounter": "nope"}"#, 400);
    api.call("POST /v1/rooms", r#"{"name": "arena", "encountre": "duel"}"#, 400);
    api.call("POST /v1/rooms", r#"{"name": "arena"}"#, 201);
    api.call("POST /v1/rooms", r#"{"name": "arena"}"#, 409);
    let mut ann = Player::playing(rig.join("ann"));
    until("a grant", [&mut ann], |_| {
        api.call("GET /v1/rooms/arena", "", 200)["enemies"][0]["master"] == "ann"
    });
    assert_eq!(api.call("GET /v1/rooms", "", 200)["rooms"][0]["player_count"], 1);

    let command = "POST /v1/rooms/arena/commands";
    assert_eq!(
        api.call(command, r#"{"type": "spawn", "kind": "elf", "at": [0, 0, 0]}"#, 400)["field"],
        "kind"
    );
    api.call(command, r#"{"type": "despawn", "enemy": 900}"#, 404);
    let receipt =
        api.call(command, r#"{"type": "spawn", "kind": "ogre", "at": [9, 0, 9], "count": 9}"#, 200);
    assert_eq!(receipt["enemies"].as_array().unwrap().len(), 9);
    api.call("GET /v1/rooms/arena/events?after=soon", "", 400);
    until("the first events to expire", [&mut ann], |_| {
        rig.http("GET", "/v1/rooms/arena/events?after=0", "").0 == 410
    });
    assert!(api.call("GET /v1/rooms/arena/events?after=0", "", 410)["oldest"].as_u64() > Some(1));
    api.call("DELETE /v1/rooms/arena", "", 204);
    api.call("DELETE /v1/rooms/arena", "", 404);
    assert_eq!(ann.end().to_string(), "the room was closed");
    let last = api.call("GET /v1/rooms/arena/events", "", 200);
    let rest =
        api.call(&format!("GET /v1/rooms/arena/events?after={}", last["events"][5]["id"]), "", 200);
    assert_eq!(
        (&rest["ended"], &rest["events"]),
        (&json!(true), &json!(last["events"].as_array().unwrap()[6..]))
    );

    api.call("POST /v1/packs", "junk", 400);
    api.call("POST /v1/packs/rollback", "", 409);
    api.call("POST /v1/packs/0000/activate", "", 404);
    let hash =
        api.call("POST /v1/packs", pack(&DUEL.replace("30000", "7")).bytes(), 201)["hash"].clone();
    api.call(&format!("POST /v1/packs/{}/activate", hash.as_str().unwrap()), "", 200);
    assert_eq!(api.call("GET /v1/packs", "", 200)["packs"][1]["active"], true);
    assert_ne!(api.call("POST /v1/packs/rollback", "", 200)["hash"], hash);

    let levels = "POST /v1/packs/active/levels";
    api.call(levels, "encounter run { spawn elf }", 422);
    api.call("POST /v1/packs/0000/levels", "", 404);
    let run = api.call(levels, "encounter run { spawn ogre }", 201)["hash"].clone();
    let room = json!({ "name": "run", "pack": run, "seed": 7 }).to_string();
    api.call("DELETE /v1/packs/active", "", 409);
    api.call(&format!("DELETE /v1/packs/{}", run.as_str().unwrap()), "", 204);
    api.call(&format!("GET /v1/packs/{}", run.as_str().unwrap()), "", 404);
    api.call("POST /v1/rooms", room, 404);

    api.call("POST /v1/drain", "", 202);
    api.call("GET /readyz", "", 503);
    api.call("POST /v1/rooms", r#"{"name": "late"}"#, 503);

    for (route, described) in api.description["paths"].as_object().unwrap() {
        for method in ["get", "put", "post", "patch", "delete"] {
            let is_described = described.get(method).is_some();
            assert_eq!(
                api.called.contains(&(method.to_owned(), route.clone())),
                is_described,
                "{method} {route}"
            );
            let status = rig.http(&method.to_uppercase(), &route.replace(['{', '}'], ""), "").0;
            assert_eq!(status != 405, is_described, "{method} {route}");
        }
    }
}

#[test]
fn a_running_room_keeps_its_pack_and_new_rooms_play_the_active_one() {
    let rig = Rig::duel();
    let health = |room: &str, name| {
        let mut join = rig.join(name);
        join.room = Some(room.to_owned());
        let player = Player::playing(join);
        (rig.server.rooms().view(room).unwrap().enemies[0].health, player)
    };
    let _first = health("old", "ann");
    let large = pack(
        &(DUEL.replace("30000", "7")
            + &(0..1000).map(|at| format!("\nmotion m{at:080} 10")).collect::<String>()),
    );
    let hash = rig.http("POST", "/v1/packs", large.bytes()).1["hash"].clone();
    assert_eq!(health("uploaded", "ann").0, 30_000);
    rig.http("POST", &format!("/v1/packs/{}/activate", hash.as_str().unwrap()), "");
    assert_eq!([health("old", "bob").0, health("new", "ann").0], [30_000, 7]);
    rig.http("POST", "/v1/packs/rollback", "");
    assert_eq!(health("rolled-back", "ann").0, 30_000);
}

#[test]
fn a_room_that_no_one_joins_ends() {
    let rig = Rig::with(|config| config.room_wait_seconds = 1);
    rig.server.rooms().create("arena", None, None).unwrap();
    let mut lived = 0;
    wait_for("the room to end", || {
        let rooms = rig.server.rooms().list();
        lived = rooms.first().map_or(lived, |room| room.tick);
        rooms.is_empty().then_some(())
    });
    assert!(lived > 1);
}

#[test]
fn with_an_admin_token_only_health_checks_are_open() {
    let rig = Rig::with(|config| {
        config.admin_token_file = Some(config.state_dir.join("token"));
        std::fs::write(config.state_dir.join("token"), "sixteen-or-more-characters\r\n").unwrap();
    });
    let with = |method: &str, path: &str, token| {
        http(rig.server.admin_address(), method, path, &[("authorization", token)], b"")
    };
    let (_, description) = with("GET", "/v1/openapi.json", "Bearer sixteen-or-more-characters");
    for (route, described) in description["paths"].as_object().unwrap() {
        for (method, operation) in
            described.as_object().unwrap().iter().filter(|(key, _)| *key != "parameters")
        {
            let (method, path) = (method.to_uppercase(), route.replace(['{', '}'], ""));
            let expected = if operation["security"] == json!([]) { 200 } else { 401 };
            assert_eq!(rig.http(&method, &path, "").0, expected, "{method} {path}");
            assert_eq!(
                with(&method, &path, "Bearer sixteen-or-more").0,
                expected,
                "{method} {path}"
            );
        }
    }
}

#[test]
fn with_no_admin_token_a_web_page_is_refused() {
    let rig = Rig::duel();
    for header in [("origin", "https://game.example"), ("host", "rebound.example:4480")] {
        assert_eq!(http(rig.server.admin_address(), "POST", "/v1/drain", &[header], b"").0, 403);
    }
    assert!(!rig.server.is_draining());
    assert_eq!(rig.http("POST", "/v1/rooms", vec![b' '; 65 << 10]).0, 413);
}

#[test]
fn metrics_count_the_fight_and_name_no_room_or_player() {
    let rig = Rig::duel();
    let mut ann = Player::playing(rig.join("annabel"));
    let counted =
        ["handoffs_total", "players", "rooms", "enemies", "rtt_seconds_count", "sent_bytes_total"];
    until("counts", [&mut ann], |_| {
        counted.iter().all(|name| rig.metric(&format!("aggro_{name}")) > 0.0)
    });
    let text = rig.http("GET", "/metrics", "").1.to_string();
    assert!(!text.contains("annabel") && !text.contains("arena"));
    drop(ann);
    wait_for("the gauges to fall", || {
        (rig.metric("aggro_enemies") + rig.metric("aggro_rooms") == 0.0).then_some(())
    });
    assert!(rig.metric("aggro_handoffs_total") > 0.0);
}
