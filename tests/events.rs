//! A backend that polls reads how a fight ended, however many events that took.

use aggro::Registry;
use aggro_room::record::Recording;
use serde_json::{Value, json};

use crate::rig::{Player, Rig, pack, wait_for};

/// A room whose boss stands among `rats` other enemies, all of which a victory despawns.
struct Fight {
    rig: Rig,
    instance: u64,
    boss: u32,
    /// The id of the last event that the backend has read.
    cursor: u64,
}

impl Fight {
    fn start(rats: usize) -> Fight {
        let text = format!(
            r#"brain still {{ idle }}
            enemy boss health=10 {{ brain still }}
            enemy rat health=10 {{ brain still }}
            level plain size=1000
            encounter plague level=plain {{
                entrance -450 -450
                spawn boss at="0 0"
                spawn rat count={rats} at="100 100" radius=200
                win slain=boss
            }}"#
        );
        let rig = Rig::start(pack(&text), &Registry::default(), |config| {
            config.record = Some(config.state_dir.join("recordings"));
        });
        let instance = rig.server.rooms().create("arena", None, None).unwrap().instance;
        let enemies =
            wait_for("the spawns", || Some(rig.view().enemies).filter(|all| all.len() > rats));
        let boss = enemies.iter().find(|enemy| enemy.kind == "boss").unwrap().id;
        assert_eq!(rig.http("POST", "/v1/rooms/arena/commands", r#"{"type": "start"}"#).0, 200);
        let mut fight = Fight { rig, instance, boss, cursor: 0 };
        fight.read_until("started");
        fight
    }

    /// Kills the boss and waits for the victory, reading no events meanwhile.
    fn win(&self) {
        let blow = json!({ "type": "damage", "enemy": self.boss, "amount": 10 }).to_string();
        assert_eq!(self.rig.http("POST", "/v1/rooms/arena/commands", blow).0, 200);
        wait_for("the victory", || (self.rig.view().enemies.len() <= 1).then_some(()));
    }

    /// Reads one page, and checks that it follows on from the last with no gap.
    fn poll(&mut self) -> Value {
        let path =
            format!("/v1/rooms/arena/events?instance={}&after={}", self.instance, self.cursor);
        let (status, page) = self.rig.http("GET", &path, "");
        assert_eq!(status, 200, "{page}");
        for event in page["events"].as_array().unwrap() {
            self.cursor += 1;
            assert_eq!(event["id"], self.cursor);
        }
        page
    }

    fn read_until(&mut self, last: &str) -> Vec<Value> {
        let mut events = Vec::new();
        wait_for(last, || {
            events.append(self.poll()["events"].as_array_mut().unwrap());
            (count(&events, last) > 0).then_some(())
        });
        events
    }
}

fn count(events: &[Value], of: &str) -> usize {
    events.iter().filter(|event| event["type"] == of).count()
}

fn result(events: &[Value]) -> [usize; 3] {
    ["died", "won", "despawned"].map(|of| count(events, of))
}

#[test]
fn a_victory_over_a_full_room_is_whole_while_it_runs_once_it_has_ended_and_in_its_recording() {
    let mut fight = Fight::start(4095);
    let before = fight.cursor;
    fight.win();
    let mut events = fight.read_until("won");
    while count(&events, "despawned") < 4095 {
        events.extend(fight.read_until("despawned"));
    }
    assert_eq!(result(&events), [1, 1, 4095]);

    fight.rig.server.rooms().close("arena").unwrap();
    fight.cursor = before;
    assert_eq!(result(fight.poll()["events"].as_array().unwrap()), [1, 1, 4095]);

    let Rig { server, dir } = fight.rig;
    drop(server);
    let file = dir.path().join("recordings").read_dir().unwrap().next().unwrap().unwrap();
    let bytes = std::fs::read(file.path()).unwrap();
    let mut recording = Recording::open(&bytes[..]).unwrap();
    let tracks = std::iter::from_fn(|| recording.next_track());
    let recorded: Vec<_> = tracks.flat_map(|track| track.events).collect();
    assert_eq!((result(&recorded), count(&recorded, "spawned")), ([1, 1, 4095], 4096));
}

#[test]
fn a_victory_can_be_read_after_the_player_has_quit_and_opened_the_room_again() {
    let mut fight = Fight::start(300);
    let ann = Player::playing(fight.rig.join("ann"));
    fight.win();
    drop(ann);
    let rooms = fight.rig.server.rooms();
    wait_for("the room to end", || rooms.list().is_empty().then_some(()));
    assert!(rooms.events("arena", Some(fight.cursor)).unwrap().ended);

    let _ann = Player::playing(fight.rig.join("ann"));
    assert_ne!(rooms.events("arena", None).unwrap().instance, fight.instance);
    assert!(rooms.instance_events("arena", fight.instance, None).unwrap().ended);
    let page = fight.poll();
    assert_eq!(page["ended"], true);
    assert_eq!(result(page["events"].as_array().unwrap()), [1, 1, 300]);
    assert_eq!(fight.rig.http("GET", "/v1/rooms/arena/events?instance=99", "").0, 404);
}

#[test]
fn a_draining_server_waits_for_its_backend_to_read_the_result() {
    let fight = Fight::start(1);
    let server = &fight.rig.server;
    server.rooms().close("arena").unwrap();
    server.drain();
    assert!(!server.is_drained());
    wait_for("the drain to end", || server.is_drained().then_some(()));
}
