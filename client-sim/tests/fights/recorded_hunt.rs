//! A recording of parts, rays, zones, aid and moves replays exactly, and its track tells of each.

use aggro_client_sim::Conditions;
use aggro_room::Settings;
use aggro_room::record::{Ending, Recording, Replay, Subject};
use aggro_sim::tick::Tick;

use crate::duel::*;

const HUNT_PACK: &str = r#"
    motion fire 20 { cost ammo 1; ray 2 damage=4 pellets=3 spread=1 }
    motion reload 20 { refill 5 ammo }
    motion first 30 { hitbox 5 8 damage=1 { arc radius=9 }; combo 15 29 second }
    motion second 30 { hitbox 5 8 damage=2 taunt="2s" { arc radius=9 } }
    motion draw 90 { release 0 39 first; release 40 79 second }
    motion swap 20 { become 5 healer }
    motion mend 30 { hitbox 5 8 affects=allies heal=5 shield=30 { arc radius=30 } }
    class hunter health=500 {
        meter ammo 4
        move strike fire; move reload reload; move cut first; move draw draw; move swap swap
    }
    class healer health=400 { move mend mend }
    zone flames radius=2.5 lasts="2s" damage=3
    projectile spit speed=15 damage=2 on-impact=flames
    motion spit 100 { tracking 0 15 rate=900; shoot 20 spit }
    brain beast { first { if has-target { shoot spit }; idle for=1 } }
    enemy beast health=5000 solid=yes {
        part body { sphere at="0 1 0" radius=1 }
        part tail health=30 severs=yes { capsule from="0 3 0" to="0 5 0" radius=0.6 }
        sensors hearing=50
        brain beast
    }
    pack format=2 class=hunter
    level yard size=60
    encounter hunt { entrance 0 6; entrance 6 0; spawn beast at="0 0" }"#;

/// Both players use every move over a lossy link, and the first drops out for a while.
fn recorded() -> (Vec<u8>, Duel) {
    let settings = Settings { record: true, kept_events: 1 << 16, ..Settings::default() };
    let (mut duel, mut file) = (Duel::empty(HUNT_PACK, settings), Vec::new());
    for (player, name) in [(A, "a"), (B, "b")] {
        duel.join(name, 150);
        duel.fight.clients[player]
            .set_conditions(Conditions { loss: 0.05, ..Conditions::rtt(150) });
        duel.aim(player, [0.0, 4.0, 0.0]);
    }
    duel.fight.run(120);
    let presses =
        "strike strike strike strike reload strike cut cut draw - - swap - mend - mend - -";
    for (step, action) in presses.split(' ').enumerate() {
        for player in [A, B] {
            duel.hold(player, step >= 8);
            duel.press(player, action);
        }
        duel.fight.clients[A].cut((3..5).contains(&step));
        duel.fight.run(if action == "cut" { 20 } else { 40 });
    }
    duel.fight.room.end_recording();
    file.extend(std::iter::from_fn(|| duel.fight.room.poll_chunk()).flat_map(|it| it.encode()));
    (file, duel)
}

fn replay(file: &[u8]) -> Replay<&[u8]> {
    Replay::new(Recording::open(file).unwrap(), &Default::default()).unwrap()
}

#[test]
fn a_hunt_replays_to_the_same_checksums_and_events() {
    let (file, duel) = recorded();
    let mut replay = replay(&file);
    while replay.step().unwrap() {}
    assert_eq!(replay.recording().ending(), Some(&Ending::Complete));
    assert_eq!(replay.room().state_hash(), duel.fight.room.state_hash());
    assert!(replay.room().feed().kept().eq(duel.fight.room.feed().kept()));
    assert!(!duel.feed("absent").is_empty() && duel.fight.report().desyncs == 0);
}

#[test]
fn a_hunts_track_and_explanation_tell_of_parts_zones_shields_and_classes() {
    let (file, _) = recorded();
    let mut recording = Recording::open(&file[..]).unwrap();
    let header = recording.header().clone();
    assert_eq!(header.kinds[0].parts, ["body", "tail"]);
    let tracks: Vec<_> = std::iter::from_fn(|| recording.next_track()).collect();

    let events = |kind: &'static str| {
        tracks.iter().flat_map(|it| &it.events).filter(move |it| it["type"] == kind)
    };
    assert_eq!(events("broke").map(|it| &it["part"]).collect::<Vec<_>>(), ["tail"]);
    assert!(events("aided").count() >= 4 && events("hit").any(|it| it["part"] == "tail"));
    let verdicts = || tracks.iter().flat_map(|it| &it.verdicts);
    assert!(verdicts().any(|it| it.part.as_deref() == Some("tail") && it.damage == 4));
    assert!(verdicts().any(|it| it.part.as_deref() == Some("body") && it.damage == 2));
    assert!(verdicts().any(|it| matches!(it.victim, Subject::Player(_)) && it.damage == 3));

    let zones: Vec<_> = tracks.iter().flat_map(|it| &it.zones).collect();
    assert!(
        zones.iter().all(|it| (&*it.name, it.by, it.radius) == ("flames", Subject::Enemy(0), 250))
    );
    let longest = zones.iter().map(|it| it.last - it.first).max().unwrap();
    assert!((117..120).contains(&longest), "{longest}");

    let samples = || tracks.iter().flat_map(|it| &it.samples);
    let (first, last) = (samples().nth(30).unwrap(), samples().last().unwrap());
    assert_eq!([first, last].map(|it| it.figures[2].broken), [0, 0b10]);
    assert_eq!(
        [first, last].map(|it| &*header.classes[it.figures[B].kind as usize].name),
        ["hunter", "healer"]
    );
    assert!(
        samples().flat_map(|it| &it.figures).any(|it| it.shield == 30)
            && first.figures[B].pitch > 10
    );

    let [before, after] = [60, last.tick - 30]
        .map(|tick| replay(&file).explain(OGRE, Tick(tick)).unwrap().to_string());
    assert!(before.contains("part tail: 100% health") && !before.contains("broke"), "{before}");
    assert!(after.contains("part tail: broken") && after.contains("its tail broke"), "{after}");
}
