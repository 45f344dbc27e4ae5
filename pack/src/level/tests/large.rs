//! Levels with many triangles, and with many gates.

use std::fmt::Write;

use aggro_sim::level::{GateId, MAX_GATES};
use aggro_sim::route::GiveUp;

use super::super::mesh::{Origin, Tolerance, weld};
use super::*;

/// Uneven ground round the origin, of square cells that are this many metres across.
pub fn hills(cells: i32, metres: i32, is_floor: impl Fn(i32, i32) -> bool) -> String {
    let (mut mesh, row) = (String::new(), cells + 1);
    for (x, z) in (0..row * row).map(|index| (index % row, index / row)) {
        let height = (x * x * 7 + z * z * 3 + x * z) % 11 * 2;
        let [x, z] = [x, z].map(|at| (at - cells / 2) * metres);
        writeln!(mesh, "v {x} 0.{height:02} {z}").unwrap();
    }
    for (x, z) in (0..cells * cells).map(|index| (index % cells, index / cells)) {
        let first = z * row + x + 1;
        if is_floor(x, z) {
            writeln!(mesh, "f {first} {} {} {}", first + 1, first + row + 1, first + row).unwrap();
        }
    }
    mesh
}

#[test]
fn a_floor_of_more_triangles_than_16_bits_can_number_is_crossed() {
    let mesh = hills(186, 1, |x, z| z != 150 || x > 180);
    let level = level_with(r#"mesh "mesh.obj""#, mesh.as_bytes());
    assert!((66_000..70_000).contains(&level.floor().count()), "{}", level.floor().count());
    let (end, track) =
        Traveller::new(&level, at(-90.0, 0.0, -90.0), len(0.4)).go(at(0.0, 0.0, 90.0));
    // The shortest way, by the end of the ditch, is 325 m.
    assert!(end == Way::Arrived && track.len() < 4500, "{end:?} {}", track.len());
}

#[test]
fn a_floor_with_no_room_for_all_its_gaps_keeps_the_narrowest() {
    let text = hills(30, 1, |x, z| (x * 3 + z * 7) % 23 != 0);
    let level = level_with(r#"mesh "mesh.obj""#, text.as_bytes());
    let cells = level_with(r#"mesh "mesh.obj""#, hills(30, 1, |_, _| true).as_bytes());
    let origin = Origin { floor: 0, span: Default::default() };
    let is_floor = |[a, b, c]: &[Vec3; 3]| {
        level.floor_under((*a + *b + *c).map(|it| it / 3) + Vec3::up(len(1.0)))
    };
    let faces: Vec<_> =
        cells.floor().filter(|it| is_floor(it).is_some()).map(|it| (it, origin)).collect();
    let (mesh, _) = weld(&faces, Tolerance { aside: Len::mm(10), up: Len::mm(10) });
    let marked = |most| {
        let mut mesh = mesh.clone();
        (mesh.mark_gaps(most), mesh.faces.len())
    };
    let (widest, whole) = marked(usize::MAX);
    assert!(widest.is_none() && whole > mesh.faces.len());
    for most in [whole - 1, mesh.faces.len()] {
        let (widest, faces) = marked(most);
        assert!(
            widest.is_some_and(|it| it >= Len::metres(1)) && faces <= most,
            "{widest:?} {faces}"
        );
    }
}

fn corridor(gates: usize) -> String {
    let gate =
        |index: usize| format!(r#"gate g{index:04} from="-3 {index}" to="3 {index}""#) + "\n";
    r#"floor "-2 -5" "2 1030"; "#.to_owned() + &(0..gates).map(gate).collect::<String>()
}

#[test]
fn each_of_1024_gates_stops_walking_and_sight_by_itself() {
    let level = level(&corridor(MAX_GATES));
    assert!(level.floor().count() < 8 * MAX_GATES, "{}", level.floor().count());
    for index in [0, 31, 32, 255, 256, 700, 1023] {
        let [from, to] = [-2.5, 2.5].map(|by| at(0.0, 0.0, f64::from(index) + by));
        for closed in [false, true] {
            let mut traveller = Traveller::new(&level, from, len(0.4));
            traveller.gates = OPEN.with(GateId(index), closed).with(GateId(index ^ 512), true);
            let [eye, mark] = [from, to].map(|feet| feet + Vec3::up(len(1.0)));
            assert_eq!(level.sees(eye, mark, traveller.gates), !closed);
            let expected = if closed { Way::GaveUp(GiveUp::NoPath) } else { Way::Arrived };
            assert_eq!(traveller.go(to).0, expected, "gate {index}");
        }
    }
    let said = told(checked(&corridor(MAX_GATES + 1), b""));
    assert_eq!(said, ["Error pack.kdl:1025 a level has at most 1024 gates"]);
}
