use super::*;

const YARD: &str = "floor \"-10 -10\" \"10 10\"\n";

/// What is said of a yard with `more` on line 2.
fn faults(more: &str) -> Vec<String> {
    told(checked(&format!("{YARD}{more}"), b""))
}

#[test]
fn each_fault_is_told_at_its_line() {
    for (more, expected) in [
        (
            "obstacle {\npoint 0 0\npoint 4 4\npoint 4 0\npoint 0 4\n}",
            "Error pack.kdl:5 the edge that starts at this point crosses another",
        ),
        ("floor \"0 0\" \"3000 5\"", "Error pack.kdl:2 `3000` is out of range"),
        (
            "floor \"2047 0\" radius=5",
            "Error pack.kdl:2 this reaches further than 2048 m from the origin",
        ),
        ("obstacle 1 2 radius=1", "Error pack.kdl:2 `1` is not a point"),
        ("obstacle \"1 2\"", "Error pack.kdl:2 `obstacle` needs a shape"),
        ("obstacle \"0 0\" \"0 5\"", "Error pack.kdl:2 this covers no ground, seen from above"),
        (
            "floor \"0 0 0\" \"5 2 5\"",
            "Error pack.kdl:2 a rectangle's two corners must be at one height",
        ),
        ("wall \"0 0\"", "Error pack.kdl:2 `wall` needs two points or more"),
        ("ramp from=\"0 0\" width=2", "Error pack.kdl:2 `ramp` needs `to`"),
        ("obstacle \"-20 -20\" \"20 20\"", "Error pack.kdl:1 the level has no floor"),
        ("marker a 11 0", "Error pack.kdl:2 \"11 0 0\" is off the floor of `test`"),
        ("item rock 0 5 0", "Error pack.kdl:2 \"0 5 0\" is off the floor of `test`"),
        ("jump from=\"0 0\" to=\"0 30\"", "Error pack.kdl:2 \"0 0 30\" is off the floor of `test`"),
        ("marker a 0 0\nmarker a 1 1", "Error pack.kdl:3 there is already a marker `a`"),
        (
            "gate door from=\"-10 0\" to=\"5 0\"",
            "Error pack.kdl:2 this gate does not reach across the floor from wall to wall",
        ),
        ("obstacle \"0 9 0\" radius=1", "Warning pack.kdl:2 this touches no floor"),
        (
            "area far \"20 20\" \"30 30\"",
            "Warning pack.kdl:2 the area `far` is unreachable: it holds no floor",
        ),
        (
            "floor \"20 0\" \"26 0\" \"20 6\"",
            "Warning pack.kdl:2 18 m² of floor round \"22 0 2\" is unreachable from the rest",
        ),
    ] {
        assert_eq!(faults(more), [expected], "{more}");
    }
}

#[test]
fn floor_that_is_linked_or_meant_to_be_apart_is_no_fault() {
    assert_eq!(faults("floor \"20 0\" \"26 6\" isolated=yes"), [""; 0]);
    assert_eq!(faults("floor \"20 0\" \"26 6\"; jump from=\"21 1\" to=\"9 1\""), [""; 0]);
}

#[test]
fn a_spawn_is_at_a_marker_or_on_the_floor() {
    let spawning = |at: &str| {
        let level = format!(
            "level a {{ {YARD}obstacle \"5 5\" radius=1; floor \"0 4 0\" \"2 4 2\" isolated=yes; marker den 1 4 1 }}"
        );
        let text = format!("{level}\nencounter fight level=a {{\nentrance {at}\n}}");
        let pack = crate::from_kdl(&text, &Registry::default());
        pack.map(|pack| pack.data().difficulties.rows()[0].encounters.rows()[0].entrances[0])
            .map_err(|faults| (faults.all()[0].line, faults.all()[0].message.clone()))
    };
    assert_eq!(spawning("den"), Ok(at(1.0, 4.0, 1.0)));
    assert_eq!(spawning("1 1"), Ok(at(1.0, 0.0, 1.0)));
    assert_eq!(spawning("1 4.3 1"), Ok(at(1.0, 4.0, 1.0)));
    assert_eq!(spawning("5 5"), Err((4, "\"5 0 5\" is off the floor of `a`".to_owned())));
    assert!(spawning("dne").is_err_and(|(line, message)| line == 4 && message.contains("marker")));
}

#[test]
fn a_level_with_too_many_triangles_is_refused() {
    let mesh = format!("v 0 0 0\nv 1 0 0\nv 0 0 1\n{}", "f 1 2 3\n".repeat(40_001));
    let expected =
        "Error pack.kdl:1 the level has 400010 triangles as written, and the limit is 400000";
    assert_eq!(told(checked(&"mesh \"mesh.obj\"; ".repeat(10), mesh.as_bytes())), [expected]);
}

#[test]
fn an_outline_means_the_same_from_any_corner_and_either_way_round() {
    let clean = level(YARD);
    assert_eq!(level("floor \"10 10\" \"10 -10\" \"-10 -10\" \"-10 10\""), clean);
    assert_eq!(
        level("floor { point 10 -10; point 10 10; point -10 10; point -10 -10; point 10 -10 }"),
        clean
    );
}

#[test]
fn an_area_holds_what_is_inside_its_outline_and_heights() {
    let level =
        level(&format!("{YARD}area nook \"0 0\" \"6 0\" \"6 2\" \"2 2\" \"2 6\" \"0 6\" height=2"));
    let holds = |x, y, z| level.area("nook").unwrap().contains(at(x, y, z));
    assert!(holds(1.0, 0.0, 5.0) && holds(5.0, 1.0, 1.0));
    assert!(!holds(4.0, 0.0, 4.0) && !holds(-1.0, 0.0, 1.0) && !holds(1.0, 3.0, 1.0));
}

#[test]
fn the_horde_has_obstacles_that_hide_nobody() {
    let pack = crate::embedded(&Registry::default()).unwrap();
    let field = &pack.data().levels[pack.data().levels.find("field").unwrap()];
    let chests = || {
        field
            .data()
            .vertices
            .iter()
            .map(|at| at.map(|axis| axis.scaled(99, 100)) + Vec3::up(len(1.0)))
    };
    assert!(field.outline().count() > 4);
    assert!(chests().all(|from| chests().all(|to| field.sees(from, to, OPEN))));
}
