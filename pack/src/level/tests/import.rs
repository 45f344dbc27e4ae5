use super::*;

const MESH: &str = "mesh \"mesh.obj\" walls=3; obstacle \"2 2\" radius=0.5";
/// A landing, a ramp and an upper landing.
const VERTICES: &str =
    "v 0 0 0\nv 4.5 0 0\nv 4.5 0 4\nv 0 0 4\nv 8 2.25 0\nv 8 2.25 4\nv 12 2.25 0\nv 12 2.25 4\n";
const TRIANGLES: &str = "f 1 2 3\nf 1 3 4\nf 2 5 6\nf 2 6 3\nf 5 7 8\nf 5 8 6\n";

fn clean() -> String {
    format!("{VERTICES}{TRIANGLES}")
}

/// The clean file, with each vertex written by `write`.
fn moved(write: impl Fn([f64; 3]) -> String) -> String {
    let axes = |line: &str| [1, 2, 3].map(|at| line.split(' ').nth(at).unwrap().parse().unwrap());
    VERTICES.lines().map(|line| format!("v {}\n", write(axes(line)))).collect::<String>()
        + TRIANGLES
}

#[test]
fn an_obj_as_exporters_write_it_loads_the_same_as_a_clean_one() {
    let faces = |faces: &str| format!("{VERTICES}{faces}");
    let vertices: Vec<&str> = VERTICES.lines().collect();
    let apart = TRIANGLES.lines().flat_map(|line| {
        let corners =
            line[2..].split(' ').map(|index| vertices[index.parse::<usize>().unwrap() - 1]);
        corners.chain(["f -3 -2 -1"])
    });
    let dressed =
        "# Blender\nmtllib a.mtl\no Navmesh\n\ng a b\nusemtl m\ns off\nvt 0 1\nvn 0 1 0\n";
    let variants = [
        faces("f 1 2 3 4\nf 3 2 5 6\nf 7 8 6 5\n"),
        faces("f -8 -7 -6 -5\nf -7 -4 -3 -6\nf -4 -2 -1 -3\n"),
        faces("f 1/1/1 2/1/1 3/1/1 4/1/1\nf 2//1 5//1 6//1 3//1\nf 5/1 7/1 8/1 6/1\n"),
        faces("f 4 3 2 1\nf 2 5 6\nf 3 6 2\nf 6 8 7 5\n"),
        faces("f 1 2 \\\r\n 3 4 # landing\nf\t2  5 6 3\nf 5 7 8 6"),
        faces("v 2 0 0\nv 4.5 0 1\nf 1 9 4\nf 9 2 10\nf 9 10 3 4\nf 2 5 6 3\nf 5 7 8 6\n"),
        clean() + "f 3 2 1\nf 1 1 2\nv 0 3 0\nf 1 2 9\nl 1 2\n",
        format!("{TRIANGLES}{VERTICES}"),
        format!("\u{feff}{dressed}{}", clean()),
        apart.collect::<Vec<_>>().join("\n"),
        clean().replace('\n', "\r\n"),
        clean().replace('\n', "\r"),
        clean().replace('.', ","),
        moved(|[x, y, z]| format!("{x:e} {y:+.6} {:.7} 1.0 0.5 0.5", z - 0.000_000_4)),
    ];
    let expected = level_with(MESH, clean().as_bytes());
    assert_eq!(
        Traveller::new(&expected, at(0.5, 0.0, 2.0), len(0.4)).go(at(11.0, 2.25, 2.0)).0,
        Way::Arrived
    );
    for variant in variants {
        assert_eq!(level_with(MESH, variant.as_bytes()).data(), expected.data(), "{variant}");
    }
    let wide: Vec<u8> =
        format!("\u{feff}{}", clean()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(level_with(MESH, &wide), expected);
    assert_eq!(level_with(MESH, &[b"o S\xe4ule\n", clean().as_bytes()].concat()), expected);

    let upright = moved(|[x, y, z]| format!("{} {} {}", x * 100.0, z * -100.0, y * 100.0));
    let settings = MESH.replace("walls", "axes=\"x z -y\" scale=0.01 walls");
    assert_eq!(level_with(&settings, upright.as_bytes()), expected);
}

#[test]
fn a_fault_in_an_obj_is_told_at_its_line() {
    for (more, expected) in [
        ("f 1 3 2 4", "the edges of this face cross"),
        ("f 1 2 9", "there is no vertex `9`"),
        ("f 1 2 -9", "there is no vertex `-9`"),
        ("f 0 1 2", "there is no vertex `0`"),
        ("f 1 2 x", "`x` is not a vertex number"),
        ("f 1 2", "a face has 3 to 1024 corners, and this has 2"),
        ("v 1,5,0,2", "a vertex needs three numbers"),
        ("v 1 nan 2", "`nan` is not a number"),
        ("v 1 1,234.5 2", "`1,234.5` is not a number"),
        ("v 1 0 5000", "this vertex is 5000 m out, and a level reaches 2048 m at most"),
        ("<html>", "`<html>` is not an OBJ statement for polygons"),
    ] {
        for ending in ["\n", "\r\n"] {
            let mesh = (clean() + more).replace('\n', ending);
            assert_eq!(
                told(checked(MESH, mesh.as_bytes())),
                [format!("Error mesh.obj:15 {expected}")]
            );
        }
    }
}

#[test]
fn a_mesh_on_its_side_an_empty_one_and_a_stray_piece_are_told() {
    let said = |mesh: &str| told(checked("mesh \"mesh.obj\"", mesh.as_bytes()));
    let on_its_side = moved(|[x, y, z]| format!("{x} {z} {y}"));
    assert_eq!(said(&on_its_side), ["Error pack.kdl:1 most of this mesh stands upright"]);
    assert_eq!(said(VERTICES), ["Error pack.kdl:1 `mesh.obj` has no faces"]);
    assert_eq!(
        said(&(clean() + "v 20 0 0\nv 26 0 0\nv 20 0 6\nf -1 -2 -3")),
        ["Warning mesh.obj:18 18 m² of floor round \"22 0 2\" is unreachable from the rest"]
    );
}

#[test]
fn a_baked_mesh_lets_a_body_stand_at_its_edge_and_has_its_walls_further_out() {
    let level = level_with(&format!("{MESH}; inset 0.5"), clean().as_bytes());
    let edge = level.slide(level.nearest(at(1.0, 0.0, 1.0)), at(0.0, 0.0, -3.0), len(0.5), OPEN);
    assert!(edge.position.within(at(1.0, 0.0, 0.0), len(0.002)), "{edge:?}");
    assert!(level.sees(at(1.0, 1.0, 1.0), at(1.0, 1.0, -0.4), OPEN));
    assert!(!level.sees(at(1.0, 1.0, 1.0), at(1.0, 1.0, -0.6), OPEN));
}

#[test]
fn tiles_that_miss_each_other_a_little_are_joined() {
    let mesh = "v 0 0 0\nv 4 0 0\nv 4 0 6\nv 0 0 6\nf 1 2 3 4\n\
                v 4.004 0.15 2\nv 9 0.1 2\nv 9 0.1 4\nv 3.997 0.1 4\nf 5 6 7 8";
    let level = level_with("mesh \"mesh.obj\"", mesh.as_bytes());
    assert_eq!(
        Traveller::new(&level, at(1.0, 0.0, 1.0), len(0.8)).go(at(8.0, 0.1, 3.0)).0,
        Way::Arrived
    );
}

#[test]
fn imported_blockers_stop_sight_and_not_walking() {
    let screen = "v 0 0 -5\nv 0 0 5\nv 0 2 5\nv 0 2 -5\nf 1 2 3 4";
    let level = level_with("floor \"-9 -9\" \"9 9\"; blockers \"mesh.obj\"", screen.as_bytes());
    assert!(!level.sees(at(-2.0, 1.0, 0.0), at(2.0, 1.0, 0.0), OPEN));
    assert!(level.sees(at(-2.0, 2.5, 0.0), at(2.0, 2.5, 0.0), OPEN));
    let through =
        level.slide(level.nearest(Vec3::ground(-2, 0)), Vec3::ground(4, 0), len(0.5), OPEN);
    assert_eq!(through.position, Vec3::ground(2, 0));
}
