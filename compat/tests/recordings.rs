//! The release's recordings open whole in every build, and run again in one of their revision.

use aggro_room::record::{Ending, Recording};
use serde_json::Value;

use crate::program::output;
use crate::{released_bytes, released_text};

/// `warden` is from `aggro-bots simulate`, and `commands` from a server that took every command.
const NAMES: [&str; 2] = ["warden", "commands"];
/// The release's `SIM_REVISION` and `PROTOCOL_VERSION`.
const REVISION: (u32, u32) = (2, 1);

#[test]
fn a_replay_reports_what_it_did() {
    let can_run = REVISION == (aggro_sim::SIM_REVISION, aggro_protocol::PROTOCOL_VERSION);
    for name in NAMES {
        let replay = |flag: &str| {
            let line = format!("aggro replay $RELEASE/recordings/{name}.aggrorec {flag}");
            output(&std::env::temp_dir(), &line)
        };
        let lines = |text: String| -> Vec<Value> {
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
        };
        let events = lines(released_text(&format!("recordings/{name}.events.jsonl")));
        assert!(lines(replay("--events")) == events, "the events of {name} differ");

        let was = &lines(released_text(&format!("recordings/{name}.json")))[0];
        let is = &lines(replay("--json"))[0];
        for key in ["ok", "ticks", "hash", "truncated", "differs_at", "pack", "encounter", "events"]
        {
            assert_eq!(is[key], was[key], "`{key}` of {name}: {is}");
        }
        assert_eq!(is["resimulated"], can_run, "{name}: {is}");
    }
}

/// The totals were taken from the JSON in the files' `TRAK` chunks.
#[test]
fn every_sample_and_verdict_of_a_track_is_read() {
    for (name, totals) in
        NAMES.into_iter().zip([(1200, 440630, 636453, 36), (391, 960534, 228625, 0)])
    {
        let bytes = released_bytes(&format!("recordings/{name}.aggrorec"));
        let mut recording = Recording::open(bytes.as_slice()).unwrap();
        let (mut figures, mut places, mut health, mut verdicts) = (0, 0, 0, 0);
        while let Some(track) = recording.next_track() {
            for figure in track.samples.iter().flat_map(|sample| &sample.figures) {
                figures += 1;
                places += figure.position[0] + 2 * figure.position[1] + 3 * figure.position[2];
                health += figure.health;
                assert_eq!((figure.pitch, figure.shield, figure.broken), (0, 0, 0));
            }
            verdicts += track.verdicts.len();
        }
        assert_eq!(recording.ending(), Some(&Ending::Complete), "{name}");
        assert_eq!((figures, places, health, verdicts), totals, "{name}");
    }
}
