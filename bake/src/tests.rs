use std::collections::BTreeMap;
use std::fs;

use aggro_sim::level::Point;

use super::*;

const SETTINGS: Settings = Settings {
    step: Len::mm(400),
    slope: Angle::degrees(45),
    headroom: Len::mm(1800),
    radius: Len::mm(300),
    cell: Some(Len::mm(200)),
    min_area: 0,
    blocker_error: Some(Len::mm(50)),
    jump_down: Len::metres(3),
    jump_spacing: Len::metres(4),
    bounds: None,
};

fn at(metres: [f64; 3]) -> Vec3 {
    geometry::position(metres.map(|axis| axis * 1000.0))
}

fn quad([a, b, c, d]: [[f64; 3]; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c].map(at), [a, c, d].map(at)]
}

/// A level square from the origin, which faces up.
fn square(side: f64, y: f64) -> [[Vec3; 3]; 2] {
    quad([[0.0, y, 0.0], [0.0, y, side], [side, y, side], [side, y, 0.0]])
}

fn bake(triangles: &[[Vec3; 3]], settings: Settings) -> Result<Baked, Error> {
    Plan::new(triangles, settings)?.bake(&mut |_, _| {})
}

/// Ground with slabs, ramps and walls strewn over it at every height.
fn clutter(seed: u64) -> Vec<[Vec3; 3]> {
    let mut state = seed;
    let mut next = |low: f64, high: f64| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (state >> 40) as f64 / f64::from(1 << 24)
    };
    let mut triangles = square(20.0, 0.0).to_vec();
    for index in 0..24 {
        let (x, y, z) = (next(0.0, 20.0), next(-2.0, 5.0).max(0.0), next(0.0, 20.0));
        let (dx, dz, wide) = (next(-9.0, 9.0), next(-9.0, 9.0), next(0.1, 0.8));
        let rise = [0.0, next(0.0, 5.0), 0.0][index % 3];
        let [ax, ay, az] =
            if index % 3 == 2 { [0.0, 1.0, 0.0] } else { [dz * wide, 0.0, -dx * wide] };
        let ends = [[x, y, z], [x + dx, y + rise, z + dz]];
        let [c, d] = [ends[1], ends[0]].map(|[x, y, z]| [x + ax, y + ay, z + az]);
        triangles.extend(quad([ends[0], ends[1], c, d]));
    }
    triangles
}

#[test]
fn any_clutter_bakes_to_a_sound_mesh_whatever_the_order_of_its_faces() {
    for seed in 0..40 {
        let mut triangles = clutter(seed);
        let baked = bake(&triangles, SETTINGS).unwrap();
        let mut sides = BTreeMap::new();
        for [a, b, c] in &baked.floor {
            assert!(
                (Point::from(*b) - (*a).into()).cross(Point::from(*c) - (*a).into()) > 0,
                "{seed}"
            );
            for side in [[a, b], [b, c], [c, a]] {
                assert_eq!(sides.insert(side.map(|at| (at.x, at.y, at.z)), ()), None, "{seed}");
            }
        }
        assert!(baked.floor.len() > 20, "{seed}");
        triangles.reverse();
        assert_eq!(bake(&triangles, SETTINGS), Ok(baked), "{seed}");
    }
}

/// A change to the baker changes this hash, and with it the hash of every baked pack.
#[test]
fn a_bake_has_the_same_bits_on_every_platform() {
    let mut hasher = blake3::Hasher::new();
    for (seed, cell) in (0..6).zip([100, 150, 200].into_iter().cycle()) {
        let settings = Settings { cell: Some(Len::mm(cell)), ..SETTINGS };
        let Baked { floor, blockers, drops } = bake(&clutter(seed), settings).unwrap();
        for at in [floor.as_flattened(), blockers.as_flattened(), drops.as_flattened()].concat() {
            hasher.update([at.x, at.y, at.z].map(|axis| axis.raw().to_le_bytes()).as_flattened());
        }
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "bf5e88103a78df1e");
}

#[test]
fn a_spiral_ramp_is_one_floor_that_passes_over_itself() {
    let rim = |step: i32, radius: f64| {
        let angle = f64::from(step) * std::f64::consts::TAU / 24.0;
        [angle.cos() * radius, f64::from(step) / 8.0, angle.sin() * radius]
    };
    let tread =
        |step| quad([rim(step, 2.0), rim(step + 1, 2.0), rim(step + 1, 5.0), rim(step, 5.0)]);
    let floor = bake(&(0..72).flat_map(tread).collect::<Vec<_>>(), SETTINGS).unwrap().floor;
    let (mut joined, mut rest) = (vec![floor[0]], floor[1..].to_vec());
    let shares_a_side =
        |a: &[Vec3; 3], b: &[Vec3; 3]| a.iter().filter(|it| b.contains(it)).count() == 2;
    while let Some(next) = joined.pop() {
        joined.extend(rest.extract_if(.., |other| shares_a_side(other, &next)));
    }
    assert_eq!(rest, [[Vec3::ZERO; 3]; 0]);
    assert!(floor.as_flattened().iter().any(|at| at.y > Len::mm(8800)));
}

#[test]
fn the_back_of_a_ceiling_is_no_floor_but_a_floor_that_faces_down_is() {
    let flipped = |y| square(9.0, y).map(|[a, b, c]| [a, c, b]);
    for ground in [square(9.0, 0.0), flipped(0.0)] {
        let floor = bake(&[ground, flipped(3.0)].concat(), SETTINGS).unwrap().floor;
        assert!(floor.len() == 2 && floor.as_flattened().iter().all(|at| at.y == Len::ZERO));
    }
}

#[test]
fn a_finely_divided_wall_is_a_few_blockers_of_the_same_area() {
    let mut triangles = square(9.0, 0.0).to_vec();
    for (x, y) in (0..40).flat_map(|x| (0..20).map(move |y| (f64::from(x), f64::from(y)))) {
        let corners = [(x, y), (x + 1.0, y), (x + 1.0, y + 1.0), (x, y + 1.0)];
        triangles.extend(quad(corners.map(|(x, y)| [x / 5.0, y / 5.0, 4.0])));
    }
    let blockers = bake(&triangles, SETTINGS).unwrap().blockers;
    let area = |it: &[Vec3; 3]| geometry::normal(it.map(geometry::point))[2].abs() / 2e6;
    assert!(blockers.len() <= 6, "{}", blockers.len());
    assert!((blockers.iter().map(area).sum::<f64>() - 32.0).abs() < 1e-6);
}

#[test]
fn a_bake_past_a_limit_is_refused() {
    let plan = |triangles: &[[Vec3; 3]]| Plan::new(triangles, SETTINGS).unwrap_err();
    assert!(matches!(plan(&square(600.0, 0.0)), Error::TooWide { .. }));
    assert!(matches!(plan(&square(500.0, 0.0).repeat(11)), Error::TooDense { .. }));
    let tower: Vec<_> = (0..300).flat_map(|storey| square(2.0, f64::from(storey) * 2.0)).collect();
    assert_eq!(bake(&tower, SETTINGS), Err(Error::TooManyStoreys));
    assert_eq!(bake(&[], SETTINGS), Ok(Baked::default()));
    let chosen = |side| {
        Plan::new(&square(side, 0.0), Settings { cell: None, ..SETTINGS }).unwrap().grid.cell
    };
    assert_eq!([100.0, 250.0, 1400.0].map(chosen), [100.0, 200.0, 500.0]);
}

/// What a cache gives, and whether it had to bake.
fn cached(cache: &Cache, plan: &Plan, folder: Option<&std::path::Path>) -> (Baked, bool) {
    let mut is_baked = false;
    let baked = cache.bake(plan, folder, &mut |_, _| is_baked = true).unwrap();
    ((*baked).clone(), is_baked)
}

#[test]
fn a_cache_bakes_again_exactly_when_something_has_changed_or_is_damaged() {
    let (folder, plan) = (tempfile::tempdir().unwrap(), Plan::new(&clutter(1), SETTINGS).unwrap());
    let (folder, truth, cache) =
        (folder.path(), bake(&clutter(1), SETTINGS).unwrap(), Cache::new());
    assert_eq!(cached(&cache, &plan, None), (truth.clone(), true));
    assert_eq!(cached(&cache, &plan, Some(folder)), (truth.clone(), false));
    assert_eq!(cached(&Cache::new(), &plan, Some(folder)), (truth.clone(), false));

    let file = fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let mut flipped = fs::read(&file).unwrap();
    flipped[100] ^= 1;
    let other = Plan::new(&clutter(1), Settings { step: Len::mm(200), ..SETTINGS }).unwrap();
    assert!(cached(&cache, &other, Some(folder)).1);
    let mut files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let anothers = fs::read(files.find(|it| *it != file).unwrap()).unwrap();
    for damage in [&flipped[..], &flipped[..90], b"", &anothers] {
        fs::write(&file, damage).unwrap();
        assert_eq!(cached(&Cache::new(), &plan, Some(folder)), (truth.clone(), true));
        assert_eq!(cached(&Cache::new(), &plan, Some(folder)), (truth.clone(), false));
    }
    assert!(cached(&cache, &Plan::new(&clutter(2), SETTINGS).unwrap(), Some(folder)).1);
    assert_eq!(cached(&Cache::new(), &plan, Some(&file)).0, truth, "a folder that cannot be made");
}

#[test]
fn writers_share_a_folder_that_stays_within_its_limit_and_keeps_what_is_not_theirs() {
    let folder = tempfile::tempdir().unwrap();
    for name in (0..1100).map(|index| format!("bake-1-{index}")).chain(["notes".to_owned()]) {
        let file = fs::File::create(folder.path().join(name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let (plan, truth) =
        (Plan::new(&clutter(3), SETTINGS).unwrap(), bake(&clutter(3), SETTINGS).unwrap());
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(cached(&Cache::new(), &plan, Some(folder.path())).0, truth));
        }
    });
    assert_eq!(cached(&Cache::new(), &plan, Some(folder.path())), (truth, false));
    assert!(fs::read_dir(&folder).unwrap().count() <= 1025 && folder.path().join("notes").exists());
}
