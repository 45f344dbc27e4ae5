//! The image of a frozen fight has the same bytes until a number in its header rises, so a server
//! never misreads the save of one that it takes for its like.

use std::path::Path;
use std::sync::Arc;

use aggro_protocol::PROTOCOL_VERSION;
use aggro_room::command::{Audience, Command};
use aggro_room::{Entry, IMAGE_FORMAT, Output, Resume, Room, Settings};
use aggro_sim::pack::{Pack, Stage};
use aggro_sim::{SIM_REVISION, codec};

use crate::player::Client;
use crate::{HUNT_PACK, HUNTERS};

const STORED: &str = include_str!("image.txt");

fn numbers() -> String {
    format!("format {IMAGE_FORMAT}, revision {SIM_REVISION}, protocol {PROTOCOL_VERSION}")
}

/// A digest of a hunt's image at every tick, with every sort of seat in it, and of the room that goes
/// on from the last. It is taken before deflating, whose bytes may differ from target to target.
fn digest() -> String {
    let pack = Arc::new(Pack::load(HUNT_PACK, &Default::default()).unwrap());
    let stage = Stage::new(pack, Some("wyvern"), None).unwrap();
    let mut room = Room::new(stage.clone(), Settings { seed: 1, ..Settings::default() });
    let mut clients: Vec<_> =
        (0..).zip(HUNTERS).map(|(at, class)| Client::join(&mut room, at, Some(class))).collect();
    let guest = |name: &str| Entry { name: name.to_owned(), ..Entry::default() };
    let (link, _) = room.join(&guest("gone")).unwrap();
    room.handle_leave(link);
    let (link, _) = room.spectate(&guest("watcher")).unwrap();
    room.handle_disconnect(link);
    let to = Audience::Spectator("watcher".to_owned());
    room.command(&Command::Message { to, data: b"hello".to_vec() }).unwrap();

    let (mut sum, mut had_zones) = (0, false);
    for tick in 1..=3600 {
        for (turn, client) in (0..).zip(&mut clients) {
            client.is_cut = tick % 2400 / 40 == 15 * turn + 14;
            client.step(&mut room);
        }
        room.tick();
        while let Some(Output::Datagram(link, bytes)) = room.poll_output() {
            clients.iter_mut().find(|it| it.link == link).unwrap().deliver(room.now(), bytes);
        }
        had_zones |= !room.status().zones.is_empty();
        sum = codec::checksum(&(sum, room.image()));
    }
    assert!(had_zones && room.counters().rewound_hits > 0, "the hunt is no longer a fight");
    let resumed = Room::resume(stage, room.image(), Resume::default()).unwrap();
    format!("{:016x}", codec::checksum(&(sum, resumed.image())))
}

#[test]
fn an_image_has_the_same_bytes_until_one_of_its_numbers_rises() {
    let text = format!("{}\n{}\n", numbers(), digest());
    if let Some(path) = std::env::var_os("AGGRO_WRITE_GOLDEN") {
        return std::fs::write(Path::new(&path).with_file_name("image.txt"), text).unwrap();
    }
    assert!(
        STORED.lines().next() != Some(&numbers()) || text.lines().eq(STORED.lines()),
        "raise IMAGE_FORMAT if the change is meant, and run .ci/golden\nwas:\n{STORED}is:\n{text}"
    );
}

#[test]
fn the_stored_digest_is_of_this_builds_numbers() {
    let is_being_written = std::env::var_os("AGGRO_WRITE_GOLDEN").is_some();
    assert!(is_being_written || STORED.lines().next() == Some(&numbers()), "run .ci/golden");
}
