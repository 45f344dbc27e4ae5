//! One lopsided navmesh, as each program writes it.

use super::*;

/// Where the corners are in the level. `files/make.py` has the same shape.
const CORNERS: [[f64; 3]; 8] = [
    [0.0, 0.0, 0.0],
    [3.0, 0.0, 0.0],
    [3.0, 0.0, 2.0],
    [0.0, 0.0, 2.0],
    [9.0, 1.0, 0.0],
    [9.0, 1.0, 2.0],
    [3.0, 0.0, 5.0],
    [0.0, 0.0, 5.0],
];
const FACES: &str = "f 1 2 3 4\nf 2 5 6 3\nf 4 3 7 8\n";
const UNREAL_SETTINGS: &str = "# RecastDemo specific data
rd_bbox -2000.0 -500.0 -2000.0 2000.0 500.0 2000.0\n# AgentHeight\nrd_agh 144.00000\nrd_agr 55.00000
rd_cs 19.00000\nrd_ch 10.00000\nrd_amc 35\nrd_ams 44.00000\nrd_rmis 0\nrd_pvf 1\nrd_ts 52\n";

fn obj(write: impl Fn([f64; 3]) -> [f64; 3]) -> String {
    CORNERS.map(write).map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat() + FACES
}

/// Unreal's (x, y, z) is the level's (z, x, y), and its navigation export writes (-x, z, -y).
fn unreal_navigation() -> String {
    obj(|[x, y, z]| [z * -100.0, y * 100.0, x * -100.0]) + UNREAL_SETTINGS
}

fn expected() -> Level {
    level_with("mesh \"mesh.obj\"", obj(|at| at).as_bytes())
}

fn tres(format: u8, vertices: &str, polygons: &str) -> String {
    let corners = CORNERS.map(|[x, y, z]| format!("{x}, {y}, {}", -z)).join(", ");
    format!(
        "[gd_resource type=\"NavigationMesh\" format={format}]\n\n[resource]\n\
         vertices = {vertices}({corners})\npolygons = {polygons}\ncell_size = 0.2\n"
    )
}

fn godot_4() -> String {
    let polygons = "[PackedInt32Array(0, 1, 2, 3), PackedInt32Array(1, 4, 5, 2), PackedInt32Array(3, 2, 6, 7)]";
    tres(3, "PackedVector3Array", polygons)
}

#[test]
fn each_name_for_axes_puts_a_lopsided_level_where_its_program_has_it() {
    let expected = expected();
    assert!(
        expected.floor_under(at(8.0, 2.0, 1.0)).is_some()
            && expected.floor_under(at(1.0, 2.0, 4.0)).is_some()
    );
    for (line, file) in [
        ("\"navmesh.glb\"", String::new()),
        ("\"navmesh.glb\" axes=blender", String::new()),
        ("\"navmesh.glb\" axes=godot", String::new()),
        ("\"navmesh.obj\" axes=blender", String::new()),
        ("\"navmesh-z-up.obj\" axes=blender-z-up", String::new()),
        ("\"navmesh-z-up.obj\" axes=\"x z y\"", String::new()),
        ("\"mesh.obj\" axes=unity", obj(|at| at)),
        ("\"mesh.obj\" axes=Godot", obj(|[x, y, z]| [x, y, -z])),
        ("\"mesh.obj\" axes=unreal", obj(|[x, y, z]| [z * 100.0, x * 100.0, y * 100.0])),
        ("\"mesh.obj\" axes=unreal scale=1", obj(|[x, y, z]| [z, x, y])),
        ("\"mesh.obj\"", unreal_navigation()),
        ("\"mesh.obj\" axes=unreal", unreal_navigation()),
        ("\"mesh.obj\" axes=\"-z y -x\" scale=0.01", unreal_navigation()),
        (
            "\"mesh.obj\" scale=2 offset=\"-5000 3 40\"",
            obj(|[x, y, z]| [2500.0 + x / 2.0, y / 2.0 - 1.5, z / 2.0 - 20.0]),
        ),
    ] {
        assert_eq!(level_with(&format!("mesh {line}"), file.as_bytes()), expected, "{line}");
    }
    for (name, axes) in [("unity", "-x y z"), ("unreal", "z y x")] {
        let gltf = |axes| level(&format!("mesh \"navmesh.glb\" axes=\"{axes}\""));
        assert_eq!(gltf(name), gltf(axes));
    }
    assert!(
        hint(checked("mesh \"navmesh-z-up.obj\" axes=blender", b"")).contains("axes=blender-z-up")
    );
}

#[test]
fn a_far_file_is_told_its_offset_and_a_large_one_its_scale() {
    let far = obj(|[x, y, z]| [x + 5000.0, y, z - 7020.0]);
    assert_eq!(
        hint(checked("mesh \"mesh.obj\"", far.as_bytes())),
        "the file is 9 m across: bring it to the origin with offset=\"-5000 0 7000\""
    );
    let large = obj(|at| at.map(|axis| axis * 1000.0));
    assert!(hint(checked("mesh \"mesh.obj\"", large.as_bytes())).contains("scale=0.01"));
    let with_sky = format!("{}o Sky\nv 9e4 0 0\nv 0 9e4 0\nv 0 0 9e4\nf -1 -2 -3", obj(|at| at));
    assert_eq!(level_with("mesh \"mesh.obj\" skip=sky", with_sky.as_bytes()), expected());
}

#[test]
fn a_gltf_file_can_be_blockers() {
    let level = level("floor \"0 0\" \"20 14\"; blockers \"hall.glb\" only=\"wall.*\"");
    assert!(!level.sees(at(1.0, 1.0, 6.0), at(7.0, 1.0, 6.0), OPEN));
    assert!(level.sees(at(1.0, 1.0, 3.5), at(19.0, 1.0, 3.5), OPEN));
}

#[test]
fn a_godot_navigation_mesh_loads_with_its_agents_radius() {
    let typed = godot_4().replace("= [", "= Array[PackedInt32Array]([").replace(")]", ")])");
    let old =
        "[ PoolIntArray( 0, 1, 2, 3 ), PoolIntArray( 1, 4, 5, 2 ),\n PoolIntArray( 3, 2, 6, 7 ) ]";
    for (file, inset) in [
        (godot_4(), 0.5),
        (godot_4().replace('\n', "\r\n") + "agent_radius = 0.25\r\n", 0.25),
        (typed, 0.5),
        (tres(2, "PoolVector3Array", old), 0.6),
    ] {
        let level = level_with("mesh \"mesh.tres\"", file.as_bytes());
        assert_eq!(
            (&level.data().vertices, level.data().inset),
            (&expected().data().vertices, len(inset))
        );
        assert_eq!(level_with("inset 0; mesh \"mesh.tres\"", file.as_bytes()), expected());
    }
}

#[test]
fn a_fault_in_a_godot_resource_is_told_at_its_line() {
    let said = |file: &str| told(checked("mesh \"mesh.tres\"", file.as_bytes()));
    for (from, to, expected) in [
        ("NavigationMesh", "ArrayMesh", "1 this is not a NavigationMesh"),
        ("vertices", "other", "1 this NavigationMesh is empty"),
        ("(0, 0, -0", "(0, inf, -0", "4 `inf` is not a number"),
        ("(0, 0, -0", "(0, -0", "4 the last vertex lacks one of its three numbers"),
        ("6, 7)", "6, 8)", "5 there is no vertex `8`"),
        ("2, 6, 7)", "2)", "5 a face has 3 to 1024 corners, and this has 2"),
    ] {
        assert_eq!(said(&godot_4().replace(from, to)), [format!("Error mesh.tres:{expected}")]);
    }
    let whole = godot_4();
    for end in 0..whole.find(")]").unwrap() + 2 {
        assert!(said(&whole[..end])[0].starts_with("Error"), "{}", &whole[..end]);
    }
}

#[test]
fn an_unreal_export_is_baked_for_its_agent_within_its_bounds_and_round_its_null_areas() {
    let volume = |area: u8, x: f64| {
        let corners = [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)];
        let line =
            |(a, b): (f64, f64)| format!("Av {} 0.0 {}\n", (0.5 + a) * -100.0, (x + b) * -100.0);
        format!("\nAE {area} 4 -10.0 200.0\n{}", corners.map(line).concat())
    };
    let file = unreal_navigation().replace("-2000.0 -500.0 -2000.0", "-400.0 -500.0 -2000.0")
        + &volume(0, 5.0)
        + &volume(1, 1.0)
        + &volume(0, 15.0);
    let body = "mesh \"mesh.obj\" bake=yes";
    assert_eq!(told(checked(&format!("{body} isolated=yes"), file.as_bytes())), [""; 0]);
    let level = level_with(body, file.as_bytes());
    let has_floor = |x, z| level.floor_under(at(x, 2.0, z)).is_some();
    assert_eq!(level.data().inset, len(0.55));
    assert!(has_floor(1.5, 1.0) && has_floor(8.0, 1.0) && has_floor(1.5, 3.0));
    assert!(!has_floor(5.5, 1.0) && !has_floor(1.5, 4.2));
    assert_eq!(
        told(checked(body, (obj(|at| at) + "Av 1 2 3").as_bytes())),
        ["Error mesh.obj:12 `Av` must follow an `AE` line"]
    );
}
