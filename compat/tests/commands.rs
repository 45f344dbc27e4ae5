//! Every command and flag still runs, with the exit code and the JSON fields that it had.

use std::fs;

use serde_json::Value;

use crate::program::{Process, Server};
use crate::transcript::{Transcript, facts};
use crate::{released, released_text};

/// Commands that end by themselves, in order. One with `--report` is judged by that file.
const SCRIPT: &str = "
    aggro --version
    aggro --help
    aggro-bots --version
    aggro no-such-command
    aggro nodes
    aggro new fresh
    aggro new fresh/
    aggro check $RELEASE/packs/starter --strict
    aggro check $RELEASE/packs/every-node --json
    aggro check $RELEASE/packs/every-node --strict
    aggro test $RELEASE/packs/every-node archer --json
    aggro build $RELEASE/packs/starter -o game.pack
    aggro build $RELEASE/packs/starter --output game.pack
    aggro demo --seconds 1 --encounter sparring --seed 2
    aggro token --new-key join.key
    aggro token --key join.key --player p --room r --name P --encounter e --difficulty d --class c \
        --health 110 --damage 120 --speed 90 --audience game --seconds 60
    aggro serve --config $RELEASE/settings/every-key.toml --pack p --state-dir s --seed 1 \
        --threads 1 --record r --authority server --cert c --key k --token-keys t \
        --allow-anonymous --set max_rooms=5 --print-config
    aggro serve --set no_such_key=1 --print-config
    AGONES_SDK_HTTP_PORT=none aggro serve --listen 127.0.0.1:0 --admin 127.0.0.1:0
    aggro-bots simulate --players 2 --pack $RELEASE/packs/starter --encounter skirmish \
        --difficulty hard --seconds 8 --seed 2 --authority target --rtt-ms 80 --jitter-ms 5 \
        --loss 0.01 --dropouts 1 --record fight.aggrorec --record-limit-mb 50 --report out.json
    aggro-bots simulate --seconds 1 --authority server
    aggro replay fight.aggrorec --json
    aggro replay fight.aggrorec --events
    aggro replay fight.aggrorec --explain 1 --tick 60
    aggro replay fight.aggrorec --explain 1 --tick 60 --json
    aggro replay game.pack --json
    aggro-bots swarm --seeds 1..2 --pack $RELEASE/packs/default --threads 1 --report out.json";

const CHEATING: &str = "aggro-bots simulate --pack $RELEASE/packs/every-node --seconds 1 --cheat";
const CHEATS: &str = "forged-verdict forged-checksum speed teleport fly endless-dodge \
    impossible-strike fast-clock slow-clock withheld-stimuli held-view future-view lag-switch \
    old-epoch";

const BOTS: [&str; 2] = [
    "aggro-bots run --server LISTEN --cert state/cert.pem --token-key join.key --players 2 \
        --room-size 1 --name knight --encounter sparring --difficulty hard --seconds 2 --ramp 50 \
        --seed 2 --rtt-ms 20 --jitter-ms 2 --loss 0.01 --report out.json",
    "aggro-bots run --server LISTEN --cert state/cert.pem --token-key join.key --players 1 \
        --room keep --seconds 1",
];
const STUDIO: &str = "aggro studio fresh --listen 127.0.0.1:0 --recordings fight.aggrorec \
    --admin ADMIN --admin-token-file join.key";

/// Values whose contents depend on how a fight went, or name the insides of the room.
const VARYING: [&str; 6] = [
    ".events.",
    ".brain.decisions[",
    ".brain.rejections[",
    ".brain.senses.",
    ".path[",
    ".reached.",
];

#[test]
fn every_command_answers_as_it_did() {
    let (dir, mut transcript) = (tempfile::tempdir().unwrap(), Transcript::open("commands"));
    let dir = dir.path();
    let mut run = |step: &str, line: &str| {
        let (code, printed) = Process::start(dir, line).finish();
        let report = fs::read_to_string(dir.join("out.json"));
        _ = fs::remove_file(dir.join("out.json"));
        let json = report.as_deref().unwrap_or(printed.lines().next().unwrap_or(""));
        let json = serde_json::from_str(json).ok().filter(|_| !line.contains("--events"));
        let mut facts = facts(code, &json.unwrap_or(Value::Object(Default::default())));
        facts.retain(|fact| !VARYING.iter().any(|path| fact.starts_with(path)));
        if code != 0 {
            println!("{step}: {printed}");
        }
        transcript.check(step, facts);
    };
    SCRIPT.lines().skip(1).for_each(|line| run(line.trim(), line));
    for cheat in CHEATS.split(' ') {
        run(&format!("--cheat {cheat}"), &format!("{CHEATING} {cheat}"));
    }

    let server = Server::start(dir, "--state-dir state --token-keys join.key --threads 1");
    BOTS.iter().for_each(|line| run(line, &line.replace("LISTEN", server.address("listen"))));
    let mut studio = Process::start(dir, &STUDIO.replace("ADMIN", server.address("admin")));
    studio.line_with("http://127.0.0.1:");
    transcript.check("the log line that gives the addresses", facts("serving", &server.ready));
    transcript.finish();
}

#[test]
fn the_commands_above_use_every_flag_of_the_release() {
    let lines: Vec<_> =
        SCRIPT.lines().chain(BOTS).chain([CHEATING, STUDIO, Server::LINE]).collect();
    for entry in fs::read_dir(released("help")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let command = file.trim_end_matches(".txt").replace('.', " ");
        let uses = lines.iter().filter(|line| line.trim().starts_with(&command));
        let used: Vec<_> = uses.flat_map(|line| line.split_whitespace()).collect();
        assert!(!used.is_empty(), "`{command}` is never run");
        for option in released_text(&format!("help/{file}")).lines() {
            let words = option.split([' ', ',']).filter(|word| !word.is_empty());
            for flag in words.take_while(|word| word.starts_with('-')) {
                let is_used = ["-h", "--help"].contains(&flag) || used.contains(&flag);
                assert!(is_used, "`{command} {flag}` is never run");
            }
        }
    }
}
