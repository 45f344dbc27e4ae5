//! The 80 enemies of `horde` against eight players who stand still, with their senses, routes and
//! bodies: `cargo bench -p aggro-pack --bench horde`. An item is one enemy for one tick, and any
//! allocation is listed.

use std::sync::Arc;

use aggro_sim::brain::Registry;
use aggro_sim::capsule::Capsule;
use aggro_sim::dice::Dice;
use aggro_sim::id::{ClassId, EnemyId, PlayerId};
use aggro_sim::pack::Stage;
use aggro_sim::player::Player;
use aggro_sim::tick::Tick;
use aggro_sim::timeline::Troop;
use aggro_sim::world::Sighting;

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

#[divan::bench(sample_count = 3600, sample_size = 1)]
fn one_tick(bencher: divan::Bencher) {
    let pack = Arc::new(aggro_pack::embedded(&Registry::default()).unwrap());
    let stage = Stage::new(pack, Some("horde"), None).unwrap();
    let (content, level, encounter) = (stage.content(), stage.level(), stage.encounter());
    let (mut troop, mut dice, mut events) = (Troop::new(false), Dice::new(1), Vec::new());
    for (id, at) in (0..).zip(&encounter.entrances) {
        let player =
            Player::new(content, PlayerId(id), ClassId(0), Default::default(), level.nearest(*at));
        troop.world.bodies.push(Sighting::of_player(&player.as_master(content)));
    }
    let spawns = encounter.spawns.iter().flat_map(|spawn| (0..spawn.count).map(move |_| spawn));
    for (id, spawn) in (0..).zip(spawns) {
        let spot = level.nearest(spawn.at + dice.in_disc(spawn.radius));
        let capsule = Capsule::new(&stage, EnemyId(id), spawn.kind, spot, dice.key(), Tick(0));
        troop.take_over(&stage, capsule, Tick(0), &mut events);
    }
    let (count, mut now) = (troop.iter().count(), Tick(0));
    let mut step = || {
        now = now + 1;
        events.clear();
        troop.step(&stage, now, &mut events);
    };
    (0..600).for_each(|_| step());
    bencher.counter(divan::counter::ItemsCount::new(count)).bench_local(step);
}

fn main() {
    divan::main();
}
