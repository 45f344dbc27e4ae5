//! Files that people and their tools write. The first byte says which the rest is.

use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

use aggro_pack::{Sources, outline};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::pair::{ARENA_TEXT, REGISTRY};
use crate::stored;

const KDL: u8 = 0;
const EXPRESSION: u8 = 1;
const TABLE: u8 = 2;
const BALANCE: u8 = 3;
const OBJ: u8 = 4;
const TRES: u8 = 5;
const WORKBOOK: u8 = 6;
const MODEL: u8 = 7;
/// From here on, the kind is the index of one file inside a sound workbook.
const WORKBOOK_PART: u8 = 8;

const WORKBOOK_BYTES: &[u8] = include_bytes!("../../pack/tests/authoring/fixtures/balance.xlsx");
const MODEL_BYTES: &[u8] = include_bytes!("../../pack/tests/authoring/fixtures/models/step.glb");
const ENEMY: &str = "
    motion ogre-swipe 40 { hitbox 30 31 damage=1 { arc radius=3 } }
    enemy grunt { meter poise 9; brain b }
    encounter fight { spawn grunt { at 0 2 } }\n";
const RAMP: &str = "# ramp\no nav\nv -4 0 -4\nv 4.5 0 -4\nv 4.5 0 4\nv -4 0 4\nv 8 2.25 -4\n\
    v 8e0 2,25 4\nvt 0 1\nf 1/1 2/1 3/1 \\\n 4/1\nf -5 -2 -1\nf 2//1 6//1 3//1\n";
const NAVIGATION_MESH: &str = "[gd_resource type=\"NavigationMesh\" format=3]\n[resource]\n\
    vertices = PackedVector3Array(-4, 0, -4, 4, 0, -4, 4, 0, 4, -4, 0, 4)\n\
    polygons = [PackedInt32Array(0, 1, 2), PackedInt32Array(0, 2, 3)]\nagent_radius = 0.4\n";

static PARTS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let mut archive = ZipArchive::new(Cursor::new(WORKBOOK_BYTES)).expect("it is sound");
    let names = ["xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/worksheets/sheet1.xml"];
    let names = names.into_iter().chain(["xl/sharedStrings.xml", "xl/styles.xml", "_rels/.rels"]);
    let part = |name: &str| {
        let mut bytes = Vec::new();
        archive.by_name(name).ok()?.read_to_end(&mut bytes).ok()?;
        Some((name.to_owned(), bytes))
    };
    names.filter_map(part).collect()
});

fn workbook_with(index: usize, body: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (at, (name, bytes)) in PARTS.iter().enumerate() {
        archive.start_file(name, options).expect("in memory");
        archive.write_all(if at == index { body } else { bytes }).expect("in memory");
    }
    archive.finish().expect("in memory").into_inner()
}

fn sources(kind: u8, body: &[u8]) -> Sources {
    let with = |rest: &str| Sources::sketch(&format!("{ENEMY}{rest}"));
    let balanced = |file: &str| with(&format!("brain b pace=1 {{ idle }}\nbalance \"{file}\""));
    match kind {
        KDL => match str::from_utf8(body) {
            Ok(text) => Sources::sketch(text),
            Err(_) => Sources::sketch("").with("more.kdl", body),
        },
        EXPRESSION => {
            let text = String::from_utf8_lossy(body);
            with(&format!("brain b pace=1 {{ first {{ if ##\"{text}\"## {{ wander }}; idle }} }}"))
        }
        TABLE => with("brain b { table t }\ntable t file=\"t.csv\"").with("t.csv", body),
        BALANCE => balanced("b.csv").with("b.csv", body),
        OBJ => {
            with("brain b { wander }\nlevel arena { mesh \"m.obj\" walls=3 }").with("m.obj", body)
        }
        TRES => with("brain b { wander }\nlevel arena { mesh \"m.tres\" }").with("m.tres", body),
        MODEL => {
            let blow = "motion Hammer model=m.glb { hitbox 42 44 damage=1 { sphere bone=hammer radius=1 } }";
            with(&format!("brain b {{ if has-target {{ attack Hammer }} }}\n{blow}"))
                .with("m.glb", body)
        }
        WORKBOOK => balanced("b.xlsx").with("b.xlsx", body),
        _ => balanced("b.xlsx").with("b.xlsx", workbook_with((kind - WORKBOOK_PART).into(), body)),
    }
}

fn open_in_editor(path: &str, bytes: &[u8]) {
    if !path.ends_with(".kdl") {
        outline::sheet(path, bytes, None);
    } else if let Ok(text) = str::from_utf8(bytes) {
        outline::lines(text);
    }
}

pub fn run(input: &[u8]) {
    let Some((&kind, body)) = input.split_first() else { return };
    let sources = sources(kind, body);
    sources.iter().for_each(|(path, bytes)| open_in_editor(path, bytes));
    if kind == MODEL {
        _ = aggro_pack::import(&sources, "m.glb", &Default::default());
    }
    let checked = aggro_pack::check(&sources, &REGISTRY);
    std::hint::black_box(checked.diagnostics.to_string());
    checked.pack.into_iter().for_each(stored::play);
}

pub fn seeds() -> Vec<Vec<u8>> {
    let written = [
        (KDL, ARENA_TEXT),
        (EXPRESSION, "not has-target or (distance * 2 + -1.5) / $pace >= 2m"),
        (EXPRESSION, "health < 50% and min(distance, 30cm) != 3"),
        (
            TABLE,
            "name,priority,frequency,recast,condition,behavior\nhit,1,3,\"1s\",distance < 3,attack ogre-swipe\nrest,2,1,,,idle\n",
        ),
        (BALANCE, "enemy;health;meter.poise;brain.pace\r\ngrunt;\"30\";5;1,5\r\n"),
        (OBJ, RAMP),
        (TRES, NAVIGATION_MESH),
    ];
    let mut seeds: Vec<_> = written.map(|(kind, text)| [&[kind], text.as_bytes()].concat()).into();
    for (kind, text) in written {
        let checked = aggro_pack::check(&sources(kind, text.as_bytes()), &REGISTRY);
        assert!(checked.pack.is_some(), "{}", checked.diagnostics);
    }
    seeds.push([&[MODEL], MODEL_BYTES].concat());
    seeds.push([&[WORKBOOK], WORKBOOK_BYTES].concat());
    seeds.extend((WORKBOOK_PART..).zip(&*PARTS).map(|(kind, (_, it))| [&[kind], &it[..]].concat()));
    for shipped in [Sources::starter(), Sources::embedded()] {
        let files = shipped.iter().filter(|(path, _)| path.ends_with(".kdl"));
        seeds.extend(files.map(|(_, bytes)| [&[KDL], bytes].concat()));
    }
    seeds
}
