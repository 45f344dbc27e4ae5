//! The release's authored packs pass their tests, and the files that it built still play.

use std::time::Duration;

use aggro::input::Controls;
use aggro::pack::Pack;
use aggro::{Client, Registry, SoloPlay};

use crate::program::{Server, output};
use crate::{released_bytes, released_text};

/// Each pack, the tests in it, an encounter, and the hash that the release's `aggro build` printed.
const PACKS: [(&str, u32, &str, &str); 3] = [
    ("default", 3, "warden", "4a95934c1fbb8e5af9074e332d9a06eff64dadaab58595ea20c9996b67386e3a"),
    ("starter", 4, "skirmish", "1878303a46634e3a1b9ceaeb3e54cc5cae475ed061028b08fc88ec77a919cfd0"),
    ("every-node", 1, "crowd", "711e072d6077c86a95da0527de7155c136d7cfed0eb28e45672608dd38d5d907"),
];

#[test]
fn each_authored_pack_passes_its_own_tests() {
    for (name, tests, ..) in PACKS {
        let said = output(&std::env::temp_dir(), &format!("aggro test $RELEASE/packs/{name}"));
        assert!(said.ends_with(&format!("{tests} passed, 0 failed\n")), "{name}: {said}");
    }
}

#[test]
fn each_compiled_pack_keeps_its_hash_and_plays_solo() {
    for (name, _, encounter, hash) in PACKS {
        let bytes = released_bytes(&format!("compiled/{name}.pack"));
        let pack = Pack::load(&bytes, &Registry::default());
        let pack = pack.unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(pack.hash().to_string() == hash && pack.bytes() == bytes, "{name} has changed");
        let mut play = SoloPlay::new(pack);
        play.encounter = Some(encounter.into());
        let (mut client, mut has_acted) = (Client::solo(play).unwrap(), false);
        for _frame in 0..900 {
            client.update_by(Duration::from_millis(17));
            client.drive(Controls::new([0.0, 1.0], None, None));
            has_acted |= client.display().enemies.iter().any(|enemy| enemy.animation.is_some());
        }
        assert!(client.display().live && has_acted, "{name}: {:?}", client.error());
    }
}

#[test]
fn each_compiled_pack_is_served_and_uploaded_and_reaches_a_player() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::start(dir.path(), "--threads 1 --pack $RELEASE/compiled/starter.pack");
    assert_eq!(server.ready["pack"], PACKS[1].3);
    for (name, _, encounter, hash) in PACKS {
        let bytes = released_bytes(&format!("compiled/{name}.pack"));
        let (status, answer) = server.call("POST /v1/packs", &bytes);
        assert_eq!((status, answer["hash"].as_str()), (201, Some(hash)), "{answer}");
        assert_eq!(server.call(&format!("POST /v1/packs/{hash}/activate"), b"").0, 200);
        let room = format!(r#"{{"name": "{name}", "encounter": "{encounter}"}}"#);
        assert_eq!(server.call("POST /v1/rooms", room.as_bytes()).1["pack"], hash);
        let bots = format!("aggro-bots run --players 1 --seconds 1 --room {name} --server");
        output(dir.path(), &format!("{bots} {}", server.address("listen")));
    }
}

#[test]
fn a_build_overwrites_a_compiled_pack_of_the_release() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("game.pack"), released_bytes("compiled/default.pack")).unwrap();
    output(dir.path(), "aggro build $RELEASE/packs/every-node -o game.pack");
}

/// A compiled pack stores a node's values by position, so a parameter that moved would take
/// another's value.
#[test]
fn each_node_keeps_the_order_of_its_parameters() {
    let registry = aggro_sim::brain::Registry::default();
    for line in released_text("compiled/parameters.txt").lines() {
        let was: Vec<_> = line.split(' ').collect();
        let (_, spec) = registry.spec(was[0]).unwrap_or_else(|| panic!("`{line}` is gone"));
        let is: Vec<_> = spec.params.iter().map(|param| param.name).collect();
        assert!(is.starts_with(&was[1..]), "`{line}` now takes {is:?}");
    }
}
