use aggro_sim::level::LevelData;

use super::*;

const HALL: &str = "mesh \"hall.glb\" bake=yes skip=\"door, torch\"";
const YARD: [f64; 3] = [2.0, 0.0, 2.0];
const BALCONY: [f64; 3] = [14.0, 3.0, 12.0];

fn hall(more: &str) -> Level {
    level(&format!("{HALL} {more}"))
}

fn point([x, y, z]: [f64; 3]) -> Vec3 {
    at(x, y, z)
}

fn walk(level: &Level, from: [f64; 3], to: [f64; 3], radius: f64) -> Option<Vec<Vec3>> {
    let (way, track) = Traveller::new(level, point(from), len(radius)).go(point(to));
    (way == Way::Arrived && track.last()?.within(point(to), len(0.2))).then_some(track)
}

/// The height of the highest floor under a point.
fn height(level: &Level, [x, y, z]: [f64; 3]) -> Option<f64> {
    level.floor_under(at(x, y, z)).map(|spot| metres(spot.position.y))
}

/// A square of ground of `count` by `count` quads, each `side` across.
fn terrain(count: usize, side: f64, height: impl Fn(f64, f64) -> f64) -> Vec<u8> {
    let mut text = String::new();
    for (x, z) in (0..=count).flat_map(|x| (0..=count).map(move |z| (x, z))) {
        let (x, z) = (x as f64 * side, z as f64 * side);
        text += &format!("v {x} {} {z}\n", height(x, z));
    }
    for first in (0..count).flat_map(|x| (0..count).map(move |z| x * (count + 1) + z + 1)) {
        text += &format!("f {first} {} {} {}\n", first + 1, first + count + 2, first + count + 1);
    }
    text.into_bytes()
}

#[test]
fn a_bake_has_the_heights_of_floors_stairs_and_ramps() {
    let level = hall("");
    let off = |from: [f64; 3], expected: f64| (height(&level, from).unwrap() - expected).abs();
    for step in 0..20 {
        let share = f64::from(step) / 20.0;
        assert!(off([6.0 + share * 13.0, 2.0, 12.0], 0.0) < 0.011, "under the balcony");
        assert!(off([9.0 + share * 10.0, 9.0, 12.0], 3.0) < 0.011, "on the balcony");
        assert!(off([19.0, 9.0, 4.5 + share * 5.0], 0.25 + share * 2.5) < 0.05, "on the ramp");
        assert!(off([9.0, 9.0, 5.95 + share * 3.6], 0.4 + share * 2.4) < 0.08, "on the stairs");
    }
    assert_eq!(height(&level, [2.0, 2.0, 2.0]), Some(0.0));
    assert_eq!(height(&level, [13.0, 2.0, 3.0]), None, "the inside of the tower is no floor");
}

#[test]
fn a_body_goes_where_its_size_and_the_settings_of_the_bake_allow() {
    let (plain, beyond_the_beam) = (hall(""), [2.0, 0.0, 12.0]);
    assert!(walk(&plain, YARD, BALCONY, 0.4).is_some());
    assert!(walk(&plain, YARD, BALCONY, 0.6).is_none(), "the doorway is a metre wide");
    assert!(walk(&plain, [16.0, 0.0, 12.0], BALCONY, 0.6).is_some());
    assert!(walk(&plain, YARD, beyond_the_beam, 0.4).is_none());
    assert!(walk(&hall("headroom=1.5"), YARD, beyond_the_beam, 0.4).is_some());
    assert!(walk(&hall("radius=0.7"), YARD, BALCONY, 0.1).is_none());

    let climbs_at = |more: &str| {
        let track = walk(&hall(more), [14.0, 0.0, 8.0], BALCONY, 0.4)?;
        Some(metres(track.iter().find(|at| at.y > len(1.5))?.x).floor())
    };
    assert_eq!(climbs_at("step=0.15"), Some(18.0), "by the ramp");
    assert_eq!(climbs_at("step=0.2 slope=20"), Some(9.0), "by the stairs");
    assert_eq!(climbs_at("step=0.15 slope=20"), None);
    assert_eq!(climbs_at("slope=20 headroom=9"), Some(9.0), "for a giant");
    assert_eq!(
        level(&format!("step 0.15; {HALL}")).data().vertices,
        hall("step=0.15").data().vertices
    );

    let stopped = plain.slide(plain.nearest(at(2.0, 0.0, 6.0)), at(9.0, 0.0, 0.0), len(0.4), OPEN);
    assert!((metres(stopped.position.x) - 4.6).abs() < 0.01, "{stopped:?}");
}

#[test]
fn the_walls_of_a_bake_stop_sight_and_its_open_ground_does_not() {
    let sees = |level: &Level, from, to| level.sees(point(from), point(to), OPEN);
    let baked = hall("");
    assert!(sees(&baked, [1.0, 0.03, 3.5], [9.0, 0.03, 3.5]), "through the doorway");
    assert!(!sees(&baked, [1.0, 1.0, 6.0], [7.0, 1.0, 6.0]), "through the wall");
    assert!(sees(&baked, [1.0, 3.1, 6.0], [7.0, 3.1, 6.0]), "over the wall");
    assert!(!sees(&baked, [14.0, 1.0, 10.1], [14.0, 5.0, 10.1]), "through the balcony's rim");
    assert!(sees(&hall("blocker-error=none"), [1.0, 1.0, 6.0], [7.0, 1.0, 6.0]));
}

#[test]
fn terrain_is_followed_closely_and_costs_few_blockers() {
    let ground = |x: f64, z: f64| (x / 4.0).sin() + (z / 3.0).cos() * 0.7;
    let level = level_with("mesh \"mesh.obj\" bake=yes", &terrain(60, 0.5, ground));
    for (x, z) in (1..30).flat_map(|x| (1..30).map(move |z| (f64::from(x), f64::from(z)))) {
        let error = height(&level, [x, 9.0, z]).unwrap() - ground(x, z);
        assert!(error.abs() < 0.07, "{error} at {x} {z}");
        let skims = |x: f64| at(x, ground(x, z) + 0.12, z);
        assert!(level.sees(skims(x - 0.5), skims(x + 0.5), OPEN), "at {x} {z}");
    }
    assert!(!level.sees(at(1.0, 0.8, 14.1), at(12.0, 0.8, 14.1), OPEN), "through a hill");
    assert!(level.blockers().len() < 900, "{} of 7200", level.blockers().len());
    assert!(
        walk(&level, [1.0, ground(1.0, 1.0), 1.0], [29.0, ground(29.0, 29.0), 29.0], 0.4).is_some()
    );
}

#[test]
fn each_export_of_one_model_bakes_to_one_floor() {
    let expected = hall("markers=no");
    for file in ["\"hall.obj\" axes=blender", "\"hall-z-up.obj\" axes=blender-z-up"] {
        let level = level(&format!("mesh {file} bake=yes skip=door"));
        let apart = |at: &Vec3| expected.nearest(*at).position.distance(*at);
        assert!(level.data().vertices.iter().all(|at| apart(at) < len(0.1)), "{file}");
        assert_eq!(height(&level, [13.0, 2.0, 3.0]), None, "{file}");
    }
    let sideways = checked("mesh \"hall-z-up.obj\" axes=blender bake=yes", b"");
    assert_eq!(told(sideways)[0], "Warning pack.kdl:1 this level seems to lie on its side");
}

#[test]
fn empties_are_markers_unless_they_are_off_the_floor_or_written() {
    let LevelData { markers, .. } = hall("").data().clone();
    let found: Vec<_> = markers.iter().map(|it| (&*it.name, it.position, it.facing)).collect();
    assert_eq!(
        found,
        [("lookout", point(BALCONY), Angle::degrees(90)), ("start", point(YARD), Angle::ZERO)]
    );
    assert_eq!(hall("; marker start 3 3").marker("start").unwrap().position, at(3.0, 0.0, 3.0));
    assert_eq!(hall("markers=no").markers(), []);
    assert_eq!(
        told(checked("mesh \"hall.glb\" bake=yes", b"")),
        ["Warning pack.kdl:1 an empty that is off the floor is no marker: `torch`"]
    );
}

#[test]
fn enemies_jump_down_from_ledges_that_are_low_enough_and_never_up() {
    let (level, below) = (hall("jump-down=3"), [14.0, 0.0, 8.0]);
    let ticks = |level: &Level, from, to| walk(level, from, to, 0.4).unwrap().len();
    assert!(ticks(&level, BALCONY, below) * 3 < ticks(&hall(""), BALCONY, below) * 2);
    assert_eq!(ticks(&level, below, BALCONY), ticks(&hall(""), below, BALCONY));
    let drops = |level: &Level| -> Vec<Len> {
        level.links().rows().iter().map(|link| link.from.y - link.to.y).collect()
    };
    assert!(drops(&level).iter().all(|drop| (len(0.45)..=len(3.02)).contains(drop)));
    assert!(drops(&hall("jump-down=6")).contains(&len(6.0)), "from the tower");
    assert!(drops(&hall("jump-down=3 jump-spacing=1")).len() > drops(&level).len() * 2);

    let railed = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\nv 0 2 0\nv 0 2 9\nv 4 2 9\nv 4 2 0\nf 5 6 7 8\n";
    let jumps = |mesh: &str| {
        drops(&level_with("mesh \"mesh.obj\" bake=yes jump-down=3", mesh.as_bytes())).len()
    };
    assert_eq!((jumps(railed), jumps(&format!("{railed}v 4 3 0\nv 4 3 9\nf 7 8 9 10"))), (3, 0));
}

#[test]
fn what_is_written_can_stand_on_a_bake() {
    let level =
        hall("; gate door from=\"5.2 2.9\" to=\"5.2 4.1\" closed=yes; obstacle \"2 5\" radius=1");
    assert!(walk(&level, YARD, BALCONY, 0.4).is_none());
    assert_eq!(height(&level, [2.0, 1.0, 5.0]), None);
}

#[test]
fn a_spawn_that_a_bake_cuts_off_is_told() {
    let said = |settings: &str| {
        let text = format!(
            "level keep {{ mesh \"hall.glb\" bake=yes {settings} }}; enemy wolf
             encounter fight {{ entrance start; spawn wolf at=lookout }}"
        );
        told(check(&Sources::sketch(&text).with("hall.glb", BLENDER[0].1), &Registry::default()))
    };
    let shut = said("skip=torch");
    assert!(
        shut[0].ends_with("no floor joins the spawn at \"14 3 12\" to the entrance at \"2 0 2\"")
    );
    assert_eq!(said("skip=\"torch, door\""), [""; 0]);
    assert_eq!(said("skip=torch isolated=yes"), [""; 0]);
}

#[test]
fn a_bake_that_cannot_be_done_is_refused_with_its_cause() {
    let first = |body: &str| told(checked(body, &terrain(1, 2000.0, |_, _| 0.0))).remove(0);
    for (body, cause) in [
        ("mesh \"mesh.obj\" bake=yes", "at a cell of 0.5 m this bake is 16024009 cells in plan"),
        ("mesh \"hall.glb\" bake=yes scale=0.01", "there is nowhere to stand in `hall.glb`"),
        ("mesh \"hall.glb\" bake=yes step=1", "at most half of its headroom"),
        ("mesh \"hall.glb\" bake=yes skip=dor", "unknown object `dor`"),
        ("mesh \"hall.glb\" bake=yes skip=\"*\"", "every face of `hall.glb` is left out"),
        ("mesh \"navmesh.glb\" slope=30", "`slope` has no effect: this mesh is not baked"),
    ] {
        assert!(first(body).contains(cause), "{}", first(body));
    }
    for file in ["\"hall.glb\"", "\"hall.obj\" axes=blender"] {
        assert!(hint(checked(&format!("mesh {file}"), b"")).contains("add bake=yes"));
    }
}

/// Every platform must give this hash. A change to the baker, or to the stages after it, changes it.
#[test]
fn a_baked_level_has_one_hash_everywhere() {
    let ground = terrain(12, 1.3, |x, z| (x * z * 7.0) % 0.6 + x * (16.0 - z) / 60.0);
    let body = format!("{HALL} jump-down=4; mesh \"mesh.obj\" bake=yes offset=\"-30 0 0.37\"");
    let LevelData { vertices, triangles, blockers, markers, links, .. } =
        level_with(&body, &ground).data().clone();
    let points = (triangles.as_flattened().iter().map(|corner| vertices[*corner as usize]))
        .chain(blockers.into_flattened())
        .chain(markers.iter().map(|marker| marker.position))
        .chain(links.rows().iter().flat_map(|link| [link.from, link.to]));
    let words = points.flat_map(|at| [at.x, at.y, at.z].map(|axis| axis.raw() as u64));
    let hash =
        words.fold(0_u64, |hash, word| (hash ^ word).wrapping_mul(0x0100_0000_01b3).rotate_left(9));
    assert_eq!(hash, 8_658_852_185_100_181_676);
}

/// The folder is chosen by a variable, so the test runs itself again with that set.
#[test]
fn a_folder_is_checked_through_the_disk_cache_and_sources_are_not() {
    const NAME: &str = "a_folder_is_checked_through_the_disk_cache_and_sources_are_not";
    let folder = tempfile::tempdir().unwrap();
    let Some(cache) =
        std::env::var_os("AGGRO_CACHE_DIR").filter(|it| it.to_string_lossy().ends_with(NAME))
    else {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let ran =
            again.arg(NAME).env("AGGRO_CACHE_DIR", folder.path().join(NAME)).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stdout));
        assert_eq!(std::fs::read_dir(folder.path().join(NAME)).unwrap().count(), 1);
        return;
    };
    let text = format!("pack format=1; class knight; encounter fight; level hall {{ {HALL} }}");
    let sources = Sources::default().with("pack.kdl", text).with("hall.glb", BLENDER[0].1);
    let in_memory = check(&sources, &Registry::default()).pack.unwrap();
    assert!(!std::path::Path::new(&cache).exists());
    sources
        .iter()
        .for_each(|(path, bytes)| std::fs::write(folder.path().join(path), bytes).unwrap());
    assert_eq!(crate::load_dir(&folder, &Registry::default()).unwrap().hash(), in_memory.hash());
}
