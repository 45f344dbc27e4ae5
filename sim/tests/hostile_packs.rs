//! Loading a pack takes memory in proportion to its size, and under a limit, whatever it holds.
//!
//! This is a program of its own, with one test, because it counts every allocation. With
//! `-- --nocapture` it prints the figures in docs/performance.md.

#![allow(clippy::disallowed_types, reason = "times are only printed")]

use std::time::Instant;

use aggro_sim::brain::{Brain, Call, Node, NodeId, NodeKind, Registry, Subject, TypeId};
use aggro_sim::codec;
use aggro_sim::level::{Level, LevelData, Link, MAX_BLOCKERS};
use aggro_sim::math::{Len, Vec3};
use aggro_sim::pack::{MAX_PACK_BYTES, Pack, PackData, file};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const MIB: usize = 1 << 20;
const FORMAT_1: &[u8] = b"AGGROPK1\x02\0\0\0";
const SOUND: &[u8] = include_bytes!("../../compat/0.1.0/compiled/starter.pack");

/// The limit that docs/performance.md states.
fn limit(file_bytes: usize) -> usize {
    (48 * MIB + 100 * file_bytes).min(384 * MIB)
}

fn load(what: &str, bytes: &[u8], expected: Result<(), &str>) {
    assert!(bytes.len() <= MAX_PACK_BYTES);
    let (registry, before, start) = (Registry::default(), MEMORY.current_usage(), Instant::now());
    MEMORY.reset_peak_usage();
    let loaded = Pack::load(bytes, &registry);
    let (peak, time) = (MEMORY.peak_usage() - before, start.elapsed());
    println!("{what}: {} KiB took {} KiB and {time:.1?}", bytes.len() >> 10, peak >> 10);
    match (loaded, expected) {
        (Ok(_), Ok(())) => {}
        (Err(error), Err(words)) if error.to_string().contains(words) => {}
        (loaded, _) => panic!("{what}: {loaded:?}"),
    }
    assert!(peak <= limit(bytes.len()), "{what} took {} MiB", peak / MIB);
}

/// A sound pack, to which `add` is applied as often as fits in `size` bytes.
fn filled(size: usize, add: impl Fn(&mut PackData, usize)) -> Vec<u8> {
    let mut data = Pack::load(SOUND, &Registry::default()).unwrap().data().clone();
    let empty = file::write(&data).len();
    add(&mut data, 0);
    let count = (size - empty) / (file::write(&data).len() - empty + 8);
    (1..count).for_each(|number| add(&mut data, number));
    file::write(&data)
}

fn with_levels(size: usize, level: &LevelData) -> Vec<u8> {
    filled(size, |data, number| {
        data.levels
            .push(Level::new(LevelData { name: number.to_string(), ..level.clone() }).unwrap());
    })
}

/// The most triangles for their bytes: all lie over one another, on corners that take a byte each.
fn pile() -> LevelData {
    let corner = |n: i32| Vec3::new(Len::from_raw(n), Len::ZERO, Len::from_raw(n * n));
    let (mut used, mut triangles) = (vec![[false; 251]; 251], Vec::new());
    for a in 0..251 {
        for b in a + 1..251 {
            if let Some(c) = (b + 1..251).find(|&c| !(used[a][b] || used[b][c] || used[c][a])) {
                (used[a][b], used[b][c], used[c][a]) = (true, true, true);
                triangles.push([a, b, c].map(|corner| corner as u32));
            }
        }
    }
    LevelData { vertices: (0..251).map(corner).collect(), triangles, ..LevelData::default() }
}

/// Brains with the most calls for their bytes.
fn with_brains(size: usize) -> Vec<u8> {
    filled(size, |data, number| {
        let brains = &mut data.difficulties[Default::default()].brains;
        if number == 0 {
            brains.types.push(("todo".into(), 1));
        }
        let node = TypeId(brains.types.rows().len() as u16 - 1);
        let tree = [NodeKind::Root, NodeKind::Exit].map(|kind| Node { end: NodeId(2), kind });
        brains.brains.push(Brain {
            name: number.to_string(),
            nodes: Vec::from(tree).into(),
            calls: vec![Call { node, args: Vec::new(), subject: Subject::Target }; 30_000].into(),
            ..Brain::default()
        });
    })
}

/// A list of `count` items of `item` bytes each.
fn list(count: usize, item: &[u8]) -> Vec<u8> {
    [codec::encode(&count), item.repeat(count)].concat()
}

#[test]
fn no_pack_takes_more_memory_than_the_limit() {
    let (full, over) = (MAX_PACK_BYTES, Err("MiB of memory"));
    let default = include_bytes!("../../compat/0.1.0/compiled/default.pack");
    load("the default pack, format 1", default, Ok(()));
    let rewritten = file::write(Pack::load(default, &Registry::default()).unwrap().data());
    load("the default pack", &rewritten, Ok(()));

    for size in [MIB, full] {
        load("floors", &with_levels(size, &pile()), Ok(()));
    }
    let floor = Level::arena("", Vec3::ground(1, 1)).data().clone();
    let blockers = vec![[Vec3::ZERO; 3]; MAX_BLOCKERS];
    load("blockers", &with_levels(full / 2, &LevelData { blockers, ..floor }), Ok(()));
    let (from, to, arc, widest) = Default::default();
    let links = vec![Link { from, to, ticks: 1, arc, widest, gate: None }; 1024].into();
    load("jump links", &with_levels(full, &LevelData { links, ..pile() }), Ok(()));
    load("brains", &with_brains(16 * MIB), Ok(()));
    load("too many brains", &with_brains(full), over);

    // A level is a name, seven lists and numbers up to its blockers, and five lists after them.
    let corners = [0, 0, 0, 2, 0, 0, 0, 0, 2];
    let blockers = list(MAX_BLOCKERS, &[0; 9]);
    let level = [&[1, b'a', 3], &corners[..], &[1, 0, 1, 2, 0, 0, 0], &blockers, &[0; 5]].concat();
    let levels = [FORMAT_1, &list(full / 2 / level.len(), &level), &[0]].concat();
    load("blockers, format 1", &levels, Err("at least one `difficulty`"));
    for size in [MIB, 7 * MIB, full - 64] {
        // No levels, and one nameless difficulty with nothing but factions.
        let factions = [FORMAT_1, &[0, 1, 0], &list(size / 2, &[1, b'a'])].concat();
        load("names, format 1", &factions, if size == MIB { Err("ends too soon") } else { over });
    }
}
