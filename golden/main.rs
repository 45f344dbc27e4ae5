//! Long fights with every kind of brain give the same bits on every target and in every build.
//!
//! The content is frozen and the players use no floats, so only a change to the simulation can move
//! a checksum. `.ci/golden` writes the fixtures, and `.ci/cross` runs this on other targets.

mod image;
mod player;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use aggro_room::command::{Command, Place};
use aggro_room::{Note, Output, Room, Settings};
use aggro_sim::brain::NodeKind;
use aggro_sim::hit::Part;
use aggro_sim::math::Len;
use aggro_sim::pack::{Pack, Stage};
use aggro_sim::timeline::Event;
use aggro_sim::{SIM_REVISION, codec};
use player::Client;

const PACK: &[u8] = include_bytes!("frozen.pack");
/// A later pack, with parts, rays, zones, aid and flight, and the classes that play its `wyvern`.
const HUNT_PACK: &[u8] = include_bytes!("hunt.pack");
const HUNTERS: [&str; 4] = ["vanguard", "gunner", "scattergunner", "healer"];
const CHECKSUMS: &str = include_str!("checksums.txt");
const MINUTE: u32 = 3600;
const ADVICE: &str = "raise SIM_REVISION if the change is meant, and run .ci/golden";

/// Four players on lossy links, who take turns to drop out. It writes a checksum each minute, and
/// gives the sorts of combat that it saw.
fn fight(
    pack: &Arc<Pack>,
    encounter: &str,
    minutes: u32,
    lines: &mut String,
) -> BTreeSet<&'static str> {
    let stage = Stage::new(pack.clone(), Some(encounter), None).unwrap();
    let mut room = Room::new(stage.clone(), Settings { seed: 1, ..Settings::default() });
    let classes = (0..).zip(HUNTERS.map(|class| (encounter == "wyvern").then_some(class)));
    let mut clients: Vec<_> =
        classes.map(|(at, class)| Client::join(&mut room, at, class)).collect();
    let mut seen = BTreeSet::new();
    let (kinds, mut sum) = (stage.content().kinds.rows(), 0);
    for tick in 1..=minutes * MINUTE {
        // Whatever the encounter holds, every kind of enemy visits it.
        if encounter == "skirmish" && tick % 600 == 0 {
            let kind = kinds[(tick / 600) as usize % kinds.len()].name.clone();
            let at = Place::Point(stage.encounter().entrances[0]);
            room.command(&Command::Spawn { kind, at, count: 1 }).unwrap();
        }
        for (turn, client) in (0..).zip(&mut clients) {
            client.is_cut = tick % 2400 / 40 == 15 * turn + 14;
            client.step(&mut room);
        }
        room.tick();
        room.audit().unwrap();
        room.keep_notes();
        seen.extend(room.take_notes().iter().filter_map(sort_of));
        let mut enemies = room.agent_sets().flat_map(|(_, agents)| agents.iter());
        seen.extend(
            enemies.any(|(it, _)| it.body.position().y > Len::metres(4)).then_some("flight"),
        );
        drop(enemies);
        while let Some(output) = room.poll_output() {
            let Output::Datagram(link, bytes) = output else { panic!("{output:?}") };
            clients.iter_mut().find(|it| it.link == link).unwrap().deliver(room.now(), bytes);
        }
        sum = codec::checksum(&(sum, room.state_hash()));
        if tick % MINUTE == 0 {
            let it = room.counters();
            let counts =
                format!("{} handoffs, {} hits, {} evades", it.handoffs, it.hits, it.evades);
            writeln!(lines, "{encounter}, tick {tick}: {sum:016x}, {counts}").unwrap();
        }
    }
    let it = room.counters();
    assert_eq!((it.desyncs, it.offences), (0, 0), "{encounter}: a client differed from its mirror");
    let least = [it.handoffs, it.takeovers, it.hits, it.evades, it.rewound_hits].into_iter().min();
    assert!(least >= Some(2), "{encounter} is no longer a fight: {it:?}");
    seen
}

/// The sort of combat that a note shows.
fn sort_of(note: &Note) -> Option<&'static str> {
    Some(match note {
        Note::Event(Event::Aided(..)) => "aid",
        Note::Event(Event::Touched(..)) => "touch",
        Note::Event(Event::Verdict(_, it)) if it.breaks => "break",
        Note::Event(Event::Verdict(_, it)) if matches!(it.attack.part, Part::Zone { .. }) => "zone",
        _ => return None,
    })
}

#[test]
fn the_same_inputs_give_the_same_state_until_the_revision_rises() {
    let pack = Pack::load(PACK, &Default::default());
    let pack = Arc::new(pack.expect("a pack that was once built loads in every later build"));
    let brains = pack.data().difficulties.rows()[0].brains.brains.rows();
    let has = |is_it: fn(&NodeKind) -> bool| {
        brains.iter().flat_map(|brain| brain.nodes.rows()).any(|node| is_it(&node.kind))
    };
    assert!(
        has(|node| matches!(node, NodeKind::Sequence { .. } | NodeKind::Trigger { .. }))
            && has(|node| matches!(node, NodeKind::Machine { .. }))
            && has(|node| matches!(node, NodeKind::Table))
            && has(|node| matches!(node, NodeKind::Reactive { .. })),
        "the frozen pack lacks a kind of brain"
    );

    let mut lines = format!("revision {SIM_REVISION}\n");
    for (encounter, minutes) in [("skirmish", 5), ("warden", 5), ("horde", 1)] {
        fight(&pack, encounter, minutes, &mut lines);
    }
    let pack = Arc::new(Pack::load(HUNT_PACK, &Default::default()).unwrap());
    let seen = fight(&pack, "wyvern", 5, &mut lines);
    assert_eq!(seen, ["aid", "break", "flight", "touch", "zone"].into());
    if let Some(path) = std::env::var_os("AGGRO_WRITE_GOLDEN") {
        return std::fs::write(path, lines).unwrap();
    }
    assert!(lines.lines().eq(CHECKSUMS.lines()), "{ADVICE}\nwas:\n{CHECKSUMS}is:\n{lines}");
}
