//! Rooms with a pack and a seed of their own, and levels that a backend generates.

use std::fs;
use std::net::SocketAddr;
use std::sync::{Arc, Barrier};

use aggro::pack::{Pack, compile_level};
use aggro::server::{Claims, Config, NewRoom, RoomError, Signer};
use aggro::{ErrorKind, Join, Registry};
use aggro_server::{CompiledLevel, LevelCompiler};
use aggro_studio::{Options, Studio};
use serde_json::{Value, json};

use crate::process::{Served, aggro, bots, finish};
use crate::rig::{DUEL, Player, Rig, http, pack, refused, until, wait_for};

/// A level whose entrance is `number` metres along x, with `number` ogres far from it.
fn run(number: u32) -> String {
    format!(
        r#"level cave{number} {{ floor "-90 -90" "90 90" }}
        encounter delve {{ entrance {number} -80; spawn ogre count={number} radius=9 {{ at 0 80 }} }}"#
    )
}

fn own_level(number: u32) -> Arc<Pack> {
    compile_level(&pack(DUEL), [("a.kdl", run(number))], &Registry::default()).unwrap().into()
}

fn send_files(admin: SocketAddr, base: &str, files: &[(&str, &str)]) -> (u16, Value) {
    let part = |(path, text): &(&str, &str)| {
        let head = format!("Content-Disposition: form-data; name=\"file\"; filename=\"{path}\"");
        format!("--edge\r\n{head}\r\n\r\n{text}\r\n")
    };
    let body = files.iter().map(part).collect::<String>() + "--edge--\r\n";
    let form = [("content-type", "multipart/form-data; boundary=edge")];
    http(admin, "POST", &format!("/v1/packs/{base}/levels"), &form, body.as_bytes())
}

#[track_caller]
fn hash_of((status, answer): (u16, Value)) -> String {
    assert_eq!(status, 201, "{answer}");
    answer["hash"].as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_refusal((status, answer): (u16, Value), expected: u16, words: &str) {
    assert!(
        status == expected && answer["error"].as_str().unwrap().contains(words),
        "{status} {answer}"
    );
}

impl Rig {
    fn compile(&self, number: u32) -> (u16, Value) {
        self.http("POST", "/v1/packs/active/levels", run(number))
    }

    fn create(&self, room: Value) -> (u16, Value) {
        self.http("POST", "/v1/rooms", room.to_string())
    }

    fn join_room(&self, room: &str, name: &str) -> Join {
        let mut join = self.join(name);
        join.room = Some(room.to_owned());
        join
    }

    fn holds(&self, hash: &str) -> bool {
        self.http("GET", "/v1/packs", "").1.to_string().contains(hash)
    }
}

#[test]
fn runs_that_are_set_up_at_once_each_play_their_own_level_whatever_is_activated() {
    let (rig, start) = (Rig::duel(), Barrier::new(2));
    let set_up = |number| {
        start.wait();
        let hash = hash_of(rig.compile(number));
        start.wait();
        let (_, room) = rig.create(json!({ "name": format!("run{number}"), "pack": hash }));
        assert_eq!(
            (&room["pack"], &room["level"]),
            (&json!(hash), &json!(format!("cave{number}")))
        );
    };
    std::thread::scope(|scope| {
        [2, 5].map(|number| scope.spawn(move || set_up(number))).map(|it| it.join().unwrap())
    });
    assert_eq!(rig.create(json!({ "name": "plain" })).1["level"], "arena");
    (1..12)
        .for_each(|health| rig.server.activate(pack(&DUEL.replace("30000", &health.to_string()))));

    // Bob's client shares the pack that Ann's has loaded, which is the wrong one for his room.
    let first = rig.join_room("run2", "ann");
    let mut ann = Player::playing(first.clone());
    let (mut second, mut watcher) = (first, rig.join_room("run5", "eve"));
    (second.room, second.name, watcher.spectator) = (Some("run5".into()), Some("bob".into()), true);
    let (mut bob, mut eve) = (Player::new(second), Player::new(watcher));
    until("both fights", [&mut ann, &mut bob, &mut eve], |all| all.iter().all(|it| it.is_live()));
    let loaded = [&ann, &bob, &eve].map(|it| it.client.level_name().unwrap());
    assert_eq!(loaded, ["cave2", "cave5", "cave5"]);
    for number in [2, 5] {
        let room = rig.server.rooms().view(&format!("run{number}")).unwrap();
        assert_eq!((room.enemies.len(), room.enemies[0].health), (number, 30_000));
        assert_eq!(room.players[0].position, [number as f32, 0.0, -80.0]);
    }
    assert_eq!(rig.metric("aggro_desyncs_total"), 0.0);
    assert_eq!(rig.metric("aggro_compiles_total{outcome=\"compiled\"}"), 2.0);
}

#[test]
fn a_seed_fixes_the_dice_whatever_the_name_and_is_never_shown() {
    const SEED: u64 = 18_446_744_073_709_551_557;
    let rig = Rig::with(|config| config.seed = Some(1));
    // The ogres are spread too widely to push each other, so they stay where the dice put them.
    let wide = run(6).replace("radius=9 { at 0 80 }", "radius=80");
    let hash = hash_of(rig.http("POST", "/v1/packs/active/levels", wide));
    let scatter = |name: &str, seed: Value| {
        let (_, created) = rig.create(json!({ "name": name, "pack": hash, "seed": seed }));
        let room = wait_for("the spawns", || {
            let room = rig.http("GET", &format!("/v1/rooms/{name}"), "").1;
            (room["enemies"].as_array().unwrap().len() == 6).then_some(room)
        });
        let events = rig.http("GET", &format!("/v1/rooms/{name}/events"), "").1;
        assert!(!json!([created, room, events]).to_string().contains(&SEED.to_string()));
        room["enemies"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["position"].clone())
            .collect::<Vec<_>>()
    };
    let first = scatter("a", json!(SEED));
    assert_eq!(first, scatter("b", json!(SEED.to_string())));
    assert_ne!(first, scatter("c", json!(SEED - 1)));
    assert_ne!(first, scatter("d", Value::Null));
}

#[test]
fn a_pack_is_kept_for_its_room_and_then_let_go() {
    let rig = Rig::with(|config| config.pack_wait_seconds = 1);
    let (level, mut room) = (own_level(1), NewRoom::default());
    let used = level.hash().to_string();
    room.pack = Some(level.clone());
    rig.server.rooms().create_with("run", room).unwrap();
    let unused = hash_of(rig.compile(2));
    wait_for("the unused pack to go", || (rig.metric("aggro_packs") == 2.0).then_some(()));
    assert_refusal(rig.create(json!({ "name": "late", "pack": unused })), 404, "holds no pack");
    assert!(rig.holds(&used) && rig.metric("aggro_pack_memory_bytes") > 0.0);
    assert_eq!(rig.create(json!({ "name": "rematch", "pack": used })).0, 201);
    rig.server.rooms().close("run").unwrap();
    assert!(rig.holds(&used));
    rig.server.rooms().close("rematch").unwrap();
    wait_for("its memory to be freed", || (Arc::strong_count(&level) == 1).then_some(()));
    assert!(!rig.holds(&used) && rig.metric("aggro_pack_memory_bytes") == 0.0);
}

#[test]
fn a_full_server_refuses_a_pack_until_one_is_let_go() {
    let rig = Rig::with(|config| config.max_pack_mb = 1);
    let answers = (1..40).map(|number| rig.compile(number));
    let held: Vec<_> = answers.take_while(|answer| answer.0 == 201).map(hash_of).collect();
    assert_refusal(rig.compile(50), 503, "max_pack_mb");
    let mut room = NewRoom::default();
    room.pack = Some(own_level(60));
    assert_eq!(rig.server.rooms().create_with("own", room), Err(RoomError::PacksFull(1)));
    assert_eq!(rig.metric("aggro_pack_refusals_total"), 3.0);

    assert_eq!(rig.create(json!({ "name": "run", "pack": held[0] })).0, 201);
    assert_eq!(rig.http("DELETE", &format!("/v1/packs/{}", held[0]), "").0, 204);
    assert_eq!(rig.compile(50).0, 503);
    Player::playing(rig.join_room("run", "ann"));
    _ = rig.server.rooms().close("run");
    wait_for("space", || (rig.compile(50).0 == 201).then_some(()));
    assert!(held[1..].iter().all(|hash| rig.holds(hash)));
}

#[test]
fn a_bad_request_names_its_cause() {
    let rig = Rig::duel();
    let admin = rig.server.admin_address();
    let send = |files: &[(&str, &str)]| send_files(admin, "active", files);
    let wrong = send(&[("runs/a.kdl", &run(1).replace("ogre", "orge"))]);
    let found = &wrong.1["diagnostics"][0];
    assert_eq!((&found["line"], &found["hint"]), (&json!(2), &json!("did you mean `ogre`?")));
    assert_refusal(wrong, 422, "runs/a.kdl:2: unknown enemy `orge`");
    assert_refusal(send(&[]), 422, "no `encounter`");
    assert_refusal(send(&[("a.kdl", ""), ("./a.kdl", "")]), 400, "two parts");
    assert_refusal(send(&[(&"a".repeat(256), "")]), 400, "255 bytes");
    let names: Vec<_> = (0..257).map(|at| format!("{at}.obj")).collect();
    assert_refusal(send(&Vec::from_iter(names.iter().map(|it| (&**it, "")))), 400, "256 files");
    let large = " ".repeat(8 << 20);
    assert_refusal(send_files(admin, &"0".repeat(64), &[("a.obj", &large)]), 404, "holds no pack");

    // A file that is on the server's disk is still not one of the request's.
    let secret = rig.dir.path().join("floor.obj");
    fs::write(&secret, "v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3").unwrap();
    let text = format!("level a {{ mesh {:?} }}; encounter b", secret.to_str().unwrap());
    assert_eq!(send(&[("a.kdl", &text)]).0, 422);

    let post = |form, body: &[u8]| {
        http(admin, "POST", "/v1/packs/active/levels", &[("content-type", form)], body)
    };
    assert_refusal(post("application/json", b"{}"), 415, "multipart/form-data");
    assert_refusal(post("multipart/form-data", b""), 400, "boundary");
    assert_refusal(post("multipart/form-data; boundary=b", b"--b\r\nContent-"), 400, "multipart");
    assert_refusal(post("text/plain", &vec![b' '; (64 << 20) + 1]), 413, "64 MiB");

    let bad = [
        ("seed", json!(-1)),
        ("seed", json!(1.5)),
        ("seed", json!("x")),
        ("pack", json!("beef")),
        ("pack", json!(7)),
    ];
    for (key, value) in bad {
        assert_refusal(rig.create(json!({ "name": "a", key: value })), 400, &format!("`{key}` is"));
    }
    let hash = hash_of(rig.compile(1));
    let other = json!({ "name": "a", "pack": hash, "encounter": "duel" });
    assert_refusal(rig.create(other), 400, "it has delve");
    assert!(rig.server.rooms().list().is_empty());
    rig.server.drain();
    assert_refusal(rig.compile(1), 503, "shutting down");
}

#[test]
fn rooms_tick_while_levels_are_compiled_and_only_so_many_may_wait() {
    static STEP: Barrier = Barrier::new(2);
    let slow: LevelCompiler = |_, files, _| {
        STEP.wait();
        STEP.wait();
        assert!(files[0].1 != "panic", "this compiler was told to panic");
        CompiledLevel { pack: Ok(pack(DUEL)), diagnostics: json!([]) }
    };
    let (dir, mut config) = (tempfile::tempdir().unwrap(), Config::default());
    config.listen.set_port(0);
    config.admin.set_port(0);
    (config.state_dir, config.threads, config.compile_queue) = (dir.path().into(), 1, 1);
    let server =
        aggro_server::Server::start_with(config, pack(DUEL), &Registry::default(), Some(slow));
    let server = server.unwrap();
    let admin = server.admin_address();
    let compile =
        move |text: &str| http(admin, "POST", "/v1/packs/active/levels", &[], text.as_bytes());

    let first = std::thread::spawn(move || compile("panic"));
    STEP.wait();
    let second = std::thread::spawn(move || compile(""));
    wait_for("the second to wait", || {
        let metrics = http(admin, "GET", "/metrics", &[], b"").1;
        metrics.as_str().unwrap().contains("aggro_compiling 2").then_some(())
    });
    assert_refusal(compile(""), 429, "1 more may wait");
    assert_eq!(http(admin, "POST", "/v1/rooms", &[], br#"{"name": "a"}"#).0, 201);
    wait_for("the room to tick", || (server.rooms().list()[0].tick > 20).then_some(()));
    STEP.wait();
    assert_refusal(first.join().unwrap(), 500, "panicked");
    STEP.wait();
    STEP.wait();
    assert_eq!(second.join().unwrap().0, 201);
}

#[test]
fn a_token_that_names_a_pack_opens_only_a_room_that_plays_it() {
    let mut signer = None;
    let rig = Rig::with(|config| {
        config.token_keys = Some(config.state_dir.join("key"));
        signer = Signer::create(config.state_dir.join("key")).ok();
    });
    let showing = |room: &str, hash: &str| {
        let (mut join, mut claims) = (rig.join_room(room, "ann"), Claims::new("ann", room, 60));
        claims.pack = Some(hash.to_owned());
        join.token = Some(signer.as_ref().unwrap().sign(&claims));
        join
    };
    let hash = hash_of(rig.compile(3));
    let _ann = Player::playing(showing("run", &hash));
    assert_eq!(rig.server.rooms().view("run").unwrap().summary.level, "cave3");
    assert_eq!(rig.http("GET", "/v1/packs", "").1["packs"][1]["rooms"], 1);
    rig.server.rooms().create("plain", None, None).unwrap();
    refused(showing("plain", &hash), ErrorKind::BadRequest, "another pack");
    refused(showing("lost", &"0".repeat(64)), ErrorKind::BadRequest, "holds no pack");
}

#[test]
fn the_studio_draws_the_level_of_a_room_whose_pack_it_does_not_have_open() {
    let rig = Rig::duel();
    rig.create(json!({ "name": "run", "pack": hash_of(rig.compile(1)) }));
    let options =
        Options { admin: Some(rig.server.admin_address().to_string()), ..Options::default() };
    let studio = Studio::start(([127, 0, 0, 1], 0).into(), options, Registry::default()).unwrap();
    let address = studio.url().trim_start_matches("http://").trim_end_matches('/').parse().unwrap();
    let (form, asked) = ([("content-type", "application/json")], r#"{"room": "run"}"#);
    let seen = &http(address, "POST", "/api/server/room", &form, asked.as_bytes()).1["ok"]["room"];
    assert_eq!(seen["note"], Value::Null);
    assert_eq!(seen["plan"]["floor"][0][0][0].as_f64().map(f64::abs), Some(90.0), "{seen}");
}

#[test]
fn raw_geometry_is_baked_and_leaves_no_file_on_the_server() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = Served::command(dir.path(), "--threads 1");
    command.env("AGGRO_CACHE_DIR", dir.path().join("cache"));
    let served = Served::start(command);
    let raw = "v -6 0 -6\nv -6 0 6\nv 6 0 6\nv 6 0 -6\nf 1 2 3 4\nf 1 2 3";
    let text = r#"level pit { mesh "raw/pit.obj" bake=yes }; encounter run { spawn grunt }"#;
    let files = [("run.kdl", text), ("raw/pit.obj", raw)];
    let room =
        json!({ "name": "run", "pack": hash_of(send_files(served.admin, "active", &files)) });
    assert_eq!(served.http("POST", "/v1/rooms", &room.to_string()).1["level"], "pit");
    let left: Vec<_> = dir.path().read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(left, [".aggro"]);
}

#[test]
fn the_manual_leads_from_a_generated_level_to_a_fight_that_replays() {
    let dir = tempfile::tempdir().unwrap();
    let (dir, page) = (dir.path(), include_str!("../docs/runs.md").replace("\r\n", "\n"));
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let files: Vec<_> =
        blocks.filter_map(|(fence, text)| Some((fence.split_once(" run/")?.1, text))).collect();
    fs::create_dir(dir.join("run")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(dir.join("run").join(name), text).unwrap());
    finish(aggro(dir, "new game")).succeeds();
    finish(aggro(dir, "build game -o game.pack")).succeeds();

    let served = Served::start(Served::command(dir, "--threads 1 --record tapes"));
    let game = fs::read(dir.join("game.pack")).unwrap();
    let base = hash_of(http(served.admin, "POST", "/v1/packs", &[], &game));
    let compiled = send_files(served.admin, &base, &files);
    assert_eq!(compiled.1["diagnostics"], json!([]));
    let hash = hash_of(compiled);
    let room = json!({ "name": "run-81", "pack": hash, "seed": "9120484123378846001" });
    assert_eq!(served.http("POST", "/v1/rooms", &room.to_string()).0, 201);
    let words = format!("run --server {} --room run-81 --players 2 --seconds 1", served.listen);
    finish(bots(dir, &words)).succeeds();
    served.http("DELETE", "/v1/rooms/run-81", "");
    let replayed = wait_for("the whole recording", || {
        let mut command = aggro(dir, "replay --json");
        command.arg(dir.join("tapes").read_dir().unwrap().next()?.unwrap().path());
        serde_json::from_str::<Value>(&finish(command).stdout)
            .ok()
            .filter(|it| it["truncated"] == false)
    });
    assert_eq!(
        (&replayed["resimulated"], &replayed["ok"], &replayed["pack"]),
        (&json!(true), &json!(true), &json!(hash))
    );
    assert!(!served.process.stderr().contains("9120484123378846001"));

    let built =
        finish(aggro(dir, "build-level run --pack game.pack -o run.pack --json")).succeeds();
    let expected = json!({ "ok": true, "hash": hash, "diagnostics": [] });
    assert_eq!(serde_json::from_str::<Value>(&built).unwrap(), expected);
    let fetched = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build())
        .get(format!("http://{}/v1/packs/{hash}", served.admin))
        .call();
    assert_eq!(
        fetched.unwrap().body_mut().read_to_vec().unwrap(),
        fs::read(dir.join("run.pack")).unwrap()
    );

    finish(aggro(dir, "build-level run --pack game")).fails(1, "`aggro build`");
    finish(aggro(dir, "build-level run --pack game.pack -o ./game.pack")).fails(2, "would replace");
    finish(aggro(dir, "build-level game --pack game.pack -o bad.pack")).fails(1, "cannot be added");
    assert!(!dir.join("bad.pack").exists() && fs::read(dir.join("game.pack")).unwrap() == game);
}
