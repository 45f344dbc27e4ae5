//! Models that are damaged, huge, endlessly nested, or that reach outside their pack.

use std::fs;

use aggro_pack::{ImportOptions, check_dir, import};
use serde_json::{Value, json};

use super::gltf::{CUBIC, CUBIC_BUFFER, STEP, moving};
use super::*;

const USE: &str = r#"enemy e model="art/a.glb" death=m { part p { sphere bone=hammer radius=1 } }
    motion m model="art/a.glb" clip=Hammer"#;

fn sources(model: impl AsRef<[u8]>) -> Sources {
    Sources::sketch(USE).with("art/a.glb", model).with("art/cubic.bin", CUBIC_BUFFER)
}

fn first_fault(sources: &Sources) -> String {
    let found = check(sources, &Registry::default()).diagnostics;
    found.all().first().map(|it| it.message.clone()).unwrap_or_default()
}

/// The exported `.gltf`, with the value at each JSON pointer replaced.
fn edited(edits: &[(&str, Value)]) -> String {
    let mut model: Value = serde_json::from_slice(CUBIC).unwrap();
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        model.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    model.to_string()
}

#[test]
fn each_sort_of_damage_is_refused_by_its_cause() {
    let edit = |pointer, value| edited(&[(pointer, value)]).into_bytes();
    let nodes = |nodes: Value| moving(nodes, &[]).to_string().into_bytes();
    let slide = |times: &[f32], values: &[f32]| {
        moving(json!([{ "name": "hammer" }]), &[("Hammer", 0, "LINEAR", times, values)])
            .to_string()
            .into_bytes()
    };
    let chain = (1..5000).map(|next| json!({ "children": [next] })).chain([json!({})]).collect();
    let cases = [
        (Vec::new(), "it is empty"),
        (STEP[..5000].to_vec(), "cut short, at 5000 of"),
        ([b"glTF\x01\0\0\0", &STEP[8..]].concat(), "it is glTF 1"),
        ([&STEP[..12], b"\xff\xff\xff\xff", &STEP[16..]].concat(), "runs past the file's end"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "git lfs pull"),
        (b"Kaydara FBX Binary".to_vec(), "FBX"),
        (CUBIC[..900].to_vec(), "its JSON is damaged"),
        (format!("{{\"extras\":{}", "[".repeat(1 << 20)).into_bytes(), "nests more than 64"),
        (edit("/extensionsRequired", json!(["KHR_draco_mesh_compression"])), "Draco"),
        (edit("/buffers/0/byteLength", json!(1_u64 << 40)), "`cubic.bin` is cut short"),
        (edit("/buffers/0/uri", json!("lost.bin")), "`lost.bin`, which is not in the pack"),
        (edit("/accessors/20/count", json!(1_u64 << 40)), "more than 64000000 numbers"),
        (edit("/nodes/0/children", json!([900])), "it uses node 900, and has only 13"),
        (edit("/nodes/0/scale", json!([1e30, 1, 1])), "endlessly large"),
        (nodes(json!([{ "children": [1] }, { "children": [0] }])), "in a circle"),
        (nodes(json!([{ "children": [1, 1] }, {}])), "two parents"),
        (nodes(chain), "nest more than 128"),
        (slide(&[1.0, 0.0], &[0.0; 6]), "out of order"),
        (slide(&[0.0, 1.0], &[0.0; 3]), "1 values for 2 keys"),
        (slide(&[0.0, 1.0], &[f32::NAN; 6]), "NaN"),
        (slide(&[0.0, 1e30], &[0.0; 6]), "a motion at most 3600"),
        (slide(&[0.0, 1.0], &[0.0, 0.0, 0.0, 0.0, 0.0, 1e30]), "faster than 300 m/s"),
    ];
    assert_eq!(first_fault(&sources(CUBIC)), "");
    for (model, cause) in cases {
        let said = first_fault(&sources(model));
        assert!(said.contains(cause), "{cause}: {said}");
    }
}

#[test]
fn a_scene_that_stands_for_endless_triangles_is_refused_before_it_is_built() {
    let model = edited(&[
        ("/accessors/0/count", json!(1_u64 << 40)),
        ("/accessors/0/bufferView", Value::Null),
    ]);
    let said = import(&sources(model), "art/a.glb", &ImportOptions::default()).unwrap_err();
    assert!(said.contains("its scene has more than"), "{said}");
}

#[test]
fn no_change_to_a_models_numbers_or_bytes_panics() {
    let mut state = 1_u64;
    let mut roll = |below: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    let json = 20 + u32::from_le_bytes(STEP[12..16].try_into().unwrap()) as usize;
    let digits: Vec<_> = (20..json).filter(|at| STEP[*at].is_ascii_digit()).collect();
    let mut outcomes = [0; 2];
    for _ in 0..150 {
        let mut model = STEP.to_vec();
        for _ in 0..3 {
            model[digits[roll(digits.len())]] = b'1' + roll(9) as u8;
            model[json + roll(STEP.len() - json)] = roll(256) as u8;
        }
        let sources = sources(model);
        _ = import(&sources, "art/a.glb", &ImportOptions::default());
        outcomes[usize::from(first_fault(&sources).is_empty())] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 10), "{outcomes:?}");
}

/// A folder that holds a pack, and beside that pack a buffer that its model could use.
fn folder(uri: &str) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (path, bytes) in sources(edited(&[("/buffers/0/uri", json!(uri))])).iter() {
        let path = dir.path().join("pack").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    fs::write(dir.path().join("outside.bin"), CUBIC_BUFFER).unwrap();
    dir
}

fn told_of(dir: &tempfile::TempDir) -> String {
    briefly(&check_dir(dir.path().join("pack"), &Registry::default()).diagnostics)
}

#[test]
fn a_buffer_is_found_beside_its_model_and_never_outside_the_pack() {
    for inside in ["cubic.bin", "./cub%69c.bin", "../art/cubic.bin", "..\\art\\cubic.bin"] {
        assert_eq!(told_of(&folder(inside)), "", "{inside}");
    }
    let other = folder("");
    let absolute = other.path().join("outside.bin").to_string_lossy().into_owned();
    for outside in [
        "../../outside.bin",
        "%2e%2e/%2E%2E%2foutside.bin",
        &absolute,
        &format!("file://{absolute}"),
    ] {
        assert!(told_of(&folder(outside)).contains("outside the pack"), "{outside}");
    }
}

#[cfg(unix)]
#[test]
fn a_folder_of_models_can_be_linked_in_but_a_buffer_cannot_be_a_link_out() {
    use std::os::unix::fs::symlink;
    let dir = folder("link.bin");
    symlink(dir.path().join("outside.bin"), dir.path().join("pack/art/link.bin")).unwrap();
    assert!(told_of(&dir).contains("outside the pack"));

    let dir = folder("cubic.bin");
    fs::rename(dir.path().join("pack/art"), dir.path().join("art")).unwrap();
    symlink(dir.path().join("art"), dir.path().join("pack/art")).unwrap();
    assert_eq!(told_of(&dir), "");
}

#[test]
fn a_huge_model_is_refused_only_if_the_pack_names_it() {
    let dir = folder("cubic.bin");
    let grow = |name| fs::File::create(dir.path().join(name)).unwrap().set_len(257 << 20).unwrap();
    grow("pack/art/scenery.glb");
    assert_eq!(told_of(&dir), "");
    grow("pack/art/a.glb");
    assert!(told_of(&dir).contains("`art/a.glb`: a file may be at most 256 MiB"));
}
