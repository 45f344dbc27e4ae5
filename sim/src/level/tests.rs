use super::*;
use crate::budget::QUERY_STEPS;
use crate::codec;
use crate::dice::Dice;
use crate::math::Ratio;
use crate::route::{GiveUp, Route, Walker, Way};
use crate::tick::Tick;

const OPEN: Gates = Gates::OPEN;

fn arena() -> Level {
    Level::arena("arena", Vec3::ground(10, 10))
}

fn walker(level: &Level, spot: Spot, radius: Len, speed: Len, now: Tick) -> Walker<'_> {
    Walker { level, gates: OPEN, spot, radius, speed, jumps: true, costs: Costs::Heeded(&[]), now }
}

fn terrain(cost: Cost) -> AreaCost {
    AreaCost { area_type: "bog".to_owned(), cost }
}

#[test]
fn a_body_slides_along_a_wall_and_stops_in_the_corner() {
    let (level, radius) = (arena(), Len::metres(1));
    let at = level.slide(level.nearest(Vec3::ground(8, 0)), Vec3::ground(3, 3), radius, OPEN);
    assert!(at.position.within(Vec3::ground(9, 3), Len::mm(2)), "{at:?}");
    let at = level.slide(at, Vec3::ground(9, 9), radius, OPEN);
    assert!(at.position.within(Vec3::ground(9, 9), Len::mm(2)), "{at:?}");
}

#[test]
fn a_ray_stops_at_the_first_wall_or_floor_even_on_a_seam() {
    let (level, eye) = (arena(), Vec3::up(Len::metres(2)));
    let half = Some(Ratio(Ratio::ONE.0 / 2));
    assert_eq!(level.ray(eye, eye + Vec3::ground(9, 0), OPEN), None);
    assert_eq!(level.ray(eye, eye + Vec3::ground(20, 0), OPEN), half);
    assert_eq!(level.ray(eye, eye + Vec3::ground(20, 20), OPEN), half);
    assert_eq!(level.ray(eye, Vec3::ground(4, 4) - eye, OPEN), half);
}

#[test]
fn the_nearest_wall_is_found_only_within_range() {
    let level = arena();
    let wall = |range| level.nearest_wall(level.nearest(Vec3::ground(7, 1)), range, OPEN);
    assert_eq!(wall(Len::metres(2)), None);
    assert_eq!(wall(Len::metres(20)), Some(Vec3::ground(10, 1)));
}

#[test]
fn a_spot_off_its_polygon_is_not_held() {
    let level = arena();
    let spot = level.nearest(Vec3::ground(5, -5));
    assert!(level.holds(spot));
    assert!(!level.holds(Spot { position: Vec3::ground(-5, 5), ..spot }));
    assert!(!level.holds(Spot { polygon: 2, ..spot }));
    assert!(
        !level.holds(Spot { footing: Footing::Jump(Jump { link: LinkId(0), age: 0 }), ..spot })
    );
}

#[test]
fn decoding_refuses_a_damaged_level() {
    let refused = |damage: fn(&mut LevelData), words: &str| {
        let mut data = arena().data;
        damage(&mut data);
        let error = codec::decode::<Level, { 1 << 24 }>(&codec::encode(&data)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    };
    refused(|data| data.triangles.clear(), "no floor");
    refused(|data| data.triangles[1][2] = 9, "triangle 1 lacks a corner");
    refused(|data| data.triangles[0].reverse(), "faces down");
    refused(|data| data.triangles.push([0, 1, 3]), "overlaps");
    refused(|data| data.blockers[0][0].y = Len::MAX, "2,048 m");
    refused(|data| data.thresholds.push(([0, 2], GateId(0))), "threshold");
    refused(|data| data.patches.push((0, TerrainId(0))), "a triangle of an area");
    refused(|data| _ = data.terrains.push(terrain(Cost::Percent(99))), "an area cost");
    refused(|data| data.triangles = vec![[0, 1, 2]; MAX_POLYGONS + 1], "the limit is 1048576");
}

/// A length of any magnitude up to `2^bits`.
fn wild(dice: &mut Dice, bits: u32) -> Vec3 {
    let shift = 31 - bits + dice.below(bits) * dice.below(2);
    let mut axis = || Len::from_raw(dice.roll() as i32 >> shift);
    Vec3::new(axis(), axis(), axis())
}

#[test]
fn no_level_that_loads_can_fault_a_query_or_lose_a_body() {
    let mut dice = Dice::new(1);
    for _ in 0..300 {
        // Slivers, cliffs and floors folded over each other, up to the size of the world.
        let vertices = (0..8).map(|_| wild(&mut dice, 27)).collect();
        let mut data = LevelData { vertices, ..LevelData::default() };
        for _ in 0..40 {
            data.triangles.push([(); 3].map(|()| dice.below(8)));
            if Level::new(data.clone()).is_err() {
                data.triangles.pop();
            }
        }
        data.terrains = vec![terrain(Cost::Percent(10_000)), terrain(Cost::Forbidden)].into();
        let patched = (0..data.triangles.len() as u32).map(|at| (at, dice.below(6) as u16));
        data.patches = patched.filter(|it| it.1 < 2).map(|(at, id)| (at, TerrainId(id))).collect();
        let (from, to) = (wild(&mut dice, 27), wild(&mut dice, 27));
        data.links.push(Link { from, to, ticks: 3, arc: Len::WORLD, widest: Len::MAX, gate: None });
        let Ok(level) = Level::new(data) else { continue };
        let (mut spot, mut route) = (level.nearest(wild(&mut dice, 31)), Route::default());
        for now in (0..40).map(Tick) {
            let Vec3 { x: radius, y: speed, z: range } = wild(&mut dice, 31);
            let walker = walker(&level, spot, radius, speed, now);
            route.toward(walker, wild(&mut dice, 31), range, &mut 1);
            level.ray(wild(&mut dice, 31), wild(&mut dice, 31), OPEN);
            level.nearest_wall(spot, range, OPEN);
            spot = match dice.below(4) {
                0 => level.random_spot(spot, range, radius, OPEN, &mut dice),
                1 => level.jump(spot, LinkId(0), radius, OPEN).unwrap_or(level.fly(spot)),
                _ => level.slide(spot, wild(&mut dice, 31), radius, OPEN),
            };
            assert!(level.holds(spot), "{spot:?}");
        }
    }
}

/// The cells of a maze along each side, each 2 m across.
const CELLS: usize = 60;

/// A floor of square cells, of which about a third are missing.
fn maze(dice: &mut Dice) -> (Level, Vec<bool>) {
    let is_floor: Vec<_> = (0..CELLS * CELLS).map(|_| dice.below(100) < 64).collect();
    let corner =
        |at: usize| Vec3::ground((at % (CELLS + 1) * 2) as i32, (at / (CELLS + 1) * 2) as i32);
    let vertices = (0..(CELLS + 1).pow(2)).map(corner).collect();
    let mut data = LevelData { vertices, ..LevelData::default() };
    for cell in (0..is_floor.len()).filter(|cell| is_floor[*cell]) {
        let (a, d) = ((cell + cell / CELLS) as u32, (cell + cell / CELLS + CELLS + 1) as u32);
        data.triangles.extend([[a, a + 1, d + 1], [a, d + 1, d]]);
    }
    (Level::new(data).unwrap(), is_floor)
}

/// How many cells from `start` each cell is, if it can be reached.
fn flood(is_floor: &[bool], start: usize) -> Vec<Option<u32>> {
    let (mut steps, mut queue) = (vec![None; is_floor.len()], std::collections::VecDeque::new());
    queue.push_back((start, 0));
    while let Some((cell, far)) = queue.pop_front() {
        if is_floor.get(cell) == Some(&true) && steps[cell].is_none() {
            steps[cell] = Some(far);
            let sideways = [cell.wrapping_sub(1), cell + 1].into_iter();
            let beside = sideways.filter(|other| other / CELLS == cell / CELLS);
            let around = beside.chain([cell.wrapping_sub(CELLS), cell + CELLS]);
            queue.extend(around.map(|other| (other, far + 1)));
        }
    }
    steps
}

#[test]
fn a_long_way_is_found_leg_by_leg_and_with_none_a_body_goes_as_near_as_it_can() {
    let (radius, speed, mut outcomes) = (Len::mm(400), Len::mm(200), [0; 2]);
    let centre =
        |cell: usize| Vec3::ground((cell % CELLS * 2 + 1) as i32, (cell / CELLS * 2 + 1) as i32);
    for seed in 0..150 {
        let mut dice = Dice::new(seed);
        let (level, is_floor) = maze(&mut dice);
        level.prepare_for_play();
        let cells = std::iter::repeat_with(|| dice.below(is_floor.len() as u32) as usize);
        let mut cells = cells.filter(|cell| is_floor[*cell]);
        let [from, to] = [(); 2].map(|()| cells.next().unwrap());
        let (steps, goal) = (flood(&is_floor, from), centre(to));
        let (mut spot, mut route, mut now) =
            (level.nearest(centre(from)), Route::default(), Tick(100));
        let end = loop {
            let walker = walker(&level, spot, radius, speed, now);
            let start = Mark::now();
            let way = route.toward(walker, goal, Len::ZERO, &mut 1);
            assert!(
                start.spent() < QUERY_STEPS && now.0 < 10_000,
                "{seed}: {now}, {}",
                start.spent()
            );
            let Way::Step(step) = way else { break way };
            (spot, now) = (level.slide(spot, step, radius, OPEN), now + 1);
        };
        if let Some(cells) = steps[to] {
            // Ten ticks cross a cell, and the shortest way cuts the corners of the cells' own.
            assert!(
                end == Way::Arrived && now.0 - 100 <= cells * 12 + 10,
                "{seed}: {end:?}, {now}, {cells}"
            );
        } else {
            let reached = (0..steps.len()).filter(|cell| steps[*cell].is_some());
            let least = reached.map(|cell| centre(cell).distance(goal)).min().unwrap();
            assert_eq!(end, Way::GaveUp(GiveUp::NoPath), "{seed}");
            assert!(spot.position.within(goal, least), "{seed}: {spot:?}");
        }
        outcomes[usize::from(steps[to].is_some())] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 20), "{outcomes:?}");
}

/// The ticks that a body takes to walk somewhere, if it arrives.
fn ticks_between(level: &Level, from: Vec3, to: Vec3) -> Option<u32> {
    let (radius, speed) = (Len::mm(400), Len::mm(200));
    let (mut spot, mut route) = (level.nearest(from), Route::default());
    for now in 100..10_000 {
        match route.toward(walker(level, spot, radius, speed, Tick(now)), to, Len::ZERO, &mut 1) {
            Way::Step(step) => spot = level.slide(spot, step, radius, OPEN),
            way => return (way == Way::Arrived).then_some(now - 100),
        }
    }
    None
}

#[test]
fn doors_lead_wherever_regions_do_and_by_shorter_ways() {
    let (mut dice, mut totals) = (Dice::new(1), [0; 2]);
    for _ in 0..10 {
        let (level, _) = maze(&mut dice);
        let without = Level { doors: OnceLock::from(None), ..level.clone() };
        assert!(level.doors().is_some());
        for _ in 0..10 {
            let [from, to] = [(); 2].map(|()| {
                let [a, b, c] = level.corners(dice.below(level.floor().count() as u32) as usize);
                (a + b + c).map(|axis| axis / 3)
            });
            let ticks = [&level, &without].map(|level| ticks_between(level, from, to));
            assert_eq!(ticks[0].is_some(), ticks[1].is_some(), "{from:?} to {to:?}");
            totals = [0, 1].map(|side| totals[side] + ticks[side].unwrap_or(0));
        }
    }
    assert!(totals[0] * 100 < totals[1] * 99, "{totals:?}");
}

#[test]
fn a_body_gets_through_a_gap_that_is_narrower_than_the_room_that_it_gives_a_corner() {
    // Two rooms are joined by a slit of 10 cm, through a wall of 40 cm.
    let (xs, zs) = ([-9000, -200, 200, 9000], [-9000, -50, 50, 9000]);
    let corner = |at: usize| Vec3::new(Len::mm(xs[at % 4]), Len::ZERO, Len::mm(zs[at / 4]));
    let cells = [0, 2, 4, 5, 6, 8, 10].into_iter();
    let triangles = cells.flat_map(|a| [[a, a + 1, a + 5], [a, a + 5, a + 4]]).collect();
    let data =
        LevelData { vertices: (0..16).map(corner).collect(), triangles, ..LevelData::default() };
    let (level, mut dice) = (Level::new(data).unwrap(), Dice::new(1));
    for _ in 0..50 {
        let [from, to] = [-5, 5].map(|x| Vec3::ground(x, 0) + dice.in_disc(Len::metres(4)));
        let (mut spot, mut route) = (level.nearest(from), Route::default());
        let end = (100..1000).map(Tick).find_map(|now| {
            let walker = walker(&level, spot, Len::ZERO, Len::mm(100), now);
            let way = route.toward(walker, to, Len::ZERO, &mut 1);
            let Way::Step(step) = way else { return Some(way) };
            spot = level.slide(spot, step, Len::ZERO, OPEN);
            None
        });
        assert_eq!(end, Some(Way::Arrived), "{from:?} to {to:?}");
    }
}

#[test]
fn a_rough_length_is_right_to_one_part_in_100_000() {
    let mut dice = Dice::new(1);
    for offset in (0..10_000).map(|_| Point::from(wild(&mut dice, 31))).chain([Point::default()]) {
        assert!((offset.rough_length() - offset.length()).abs() <= 1 + offset.length() / 100_000);
    }
}

#[test]
fn a_long_ray_finds_the_nearest_wall_without_looking_far_beyond_it() {
    let mut dice = Dice::new(1);
    let (floor, _) = maze(&mut dice);
    let walls: Vec<_> = floor.outline().flat_map(|[a, b]| wall(a, b, Len::metres(3))).collect();
    let with = |blockers: &[[Vec3; 3]]| {
        let bare = Level::arena("arena", Vec3::ground(200, 200)).data;
        Level::new(LevelData { blockers: blockers.to_vec(), ..bare }).unwrap()
    };
    // Each of these is so small that it tests a whole ray at once.
    let (level, parts) = (with(&walls), walls.chunks(500).map(with).collect::<Vec<_>>());
    let mut steps = 0;
    for _ in 0..1000 {
        let [from, to] = [(); 2].map(|()| {
            let up = Vec3::up(Len::mm(1 + dice.below(4000) as i16));
            Vec3::ground(60, 60) + dice.in_disc(Len::metres(80)) + up
        });
        let nearest = parts.iter().filter_map(|part| part.ray(from, to, OPEN)).min();
        steps += budget::measure(|| assert_eq!(level.ray(from, to, OPEN), nearest)).steps;
    }
    assert!(steps < 1000 * 400, "{steps}");
}

#[test]
fn no_query_outlasts_its_steps_on_a_heap_of_floors() {
    let mut data = LevelData::default();
    for storey in 0..20_000 {
        let up = Vec3::up(Len::from_raw(storey));
        data.vertices.extend([(-9, -9), (9, -9), (-9, 9)].map(|(x, z)| Vec3::ground(x, z) + up));
        data.triangles.push([0, 1, 2].map(|corner| storey as u32 * 3 + corner));
    }
    let (level, at) = (Level::new(data).unwrap(), Vec3::ground(5, 5));
    level.prepare();
    let queries: [&dyn Fn(); 3] = [
        &|| assert!(level.holds(level.nearest(at))),
        &|| assert_eq!(level.floor_under(at), None),
        &|| assert!(!level.sees(at, at + Vec3::up(Len::metres(1)), OPEN)),
    ];
    for query in queries {
        let usage = budget::measure(query);
        assert!(usage.steps < QUERY_STEPS + 100, "{}", usage.steps);
        assert!(usage.limits().eq([budget::Limit::Geometry]));
    }
}
