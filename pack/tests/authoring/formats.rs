//! Packs in every format that has been released must go on loading, and meaning what they meant.
//! A fixture is never edited: a change that needs that is a new format.

use aggro_sim::math::{Angle, Len};

use super::*;

fn fixture(format: u32) -> Sources {
    let folder = format!("{}/tests/authoring/fixtures/format-{format}", env!("CARGO_MANIFEST_DIR"));
    Sources::read_dir(folder.as_ref()).unwrap()
}

#[test]
fn every_format_has_a_fixture_that_passes_its_own_tests() {
    (1..=aggro_pack::FORMAT).for_each(|format| assert!(passing(&fixture(format)) >= 5));
}

#[test]
fn format_1_keeps_its_units_defaults_and_layers() {
    let pack = compile(&fixture(1));
    let (normal, cruel) = (at(&pack, "normal"), at(&pack, "cruel"));
    let (troll, whirl) = (kind(normal, "troll"), motion(normal, "whirl"));
    assert_eq!((troll.corpse_ticks, troll.build.turn_rate), (180, Angle(273)));
    assert_eq!((troll.build.radius.raw(), troll.build.speed.raw()), (26_214, 4369));
    assert_eq!(troll.sensors.sight_half_width, Angle::degrees(45));
    let ember = &normal.projectiles[normal.projectiles.find("ember").unwrap()];
    assert_eq!((ember.speed.raw(), ember.gravity.raw(), ember.ticks), (10_923, 178, 180));
    assert_eq!(whirl.shapes_at(22).next().unwrap().1.reach(), Len::mm(2500));
    assert_eq!((damage(normal, "whirl"), damage(cruel, "whirl")), (vec![10, 0], vec![20]));
    assert_eq!([normal, cruel].map(|content| kind(content, "ogre").build.health), [200, 600]);
}

const NOTED: &str = "enemy a; enemy b; class c; hit h damage=1; modifier m; motion n 30; number k 1
    projectile p speed=5 hit=h; encounter e";
/// Each sort of row that format 1 had, with a row's name and a column that it had.
const ROWS: [(&str, &str, &str); 8] = [
    ("enemy", "a", "health"),
    ("class", "c", "health"),
    ("hit", "h", "damage"),
    ("modifier", "m", "speed"),
    ("motion", "n", "steering"),
    ("projectile", "p", "speed"),
    ("encounter", "e", "max-adds"),
    ("number", "k", "value"),
];

fn with_sheet(format: u32, more: &str, sheet: &str) -> Sources {
    Sources::sketch(&format!("pack format={format}; balance \"b.csv\"; {NOTED}; {more}"))
        .with("b.csv", sheet)
}

/// Tries every setting and keyword of today, and a near miss of each, as the header of a column of notes.
/// The fixture lists the headers that the first release knew.
#[test]
fn a_note_of_format_1_stays_a_note_whatever_settings_have_come_since() {
    let taken = include_str!("fixtures/format-1-headers.txt");
    let mut notes = 0;
    for (keyword, name, column) in ROWS {
        let plain = compile(&with_sheet(1, "", &format!("{keyword},{column}\n{name},7"))).hash();
        let taken =
            taken.lines().find_map(|line| line.strip_prefix(&format!("{keyword}: "))).unwrap();
        let own = aggro_pack::schema::declaration(keyword).unwrap().words();
        let words = own.chain(aggro_pack::outline::keywords());
        for header in words.flat_map(|word| [word.to_owned(), format!("{word}s")]) {
            let sheet = format!("{keyword},{header},{column}\n{name},ask Ana,7");
            let checked = check(&with_sheet(1, "", &sheet), &Registry::default());
            if !was_taken(&header, taken) {
                assert_eq!(
                    checked.pack.map(|it| it.hash()),
                    Some(plain),
                    "{sheet}\n{}",
                    checked.diagnostics
                );
                notes += 1;
            }
        }
    }
    assert!(notes > 100, "{notes}");
}

/// Whether the first release knew `header`, or took it for a slip for one of `known`.
fn was_taken(header: &str, known: &str) -> bool {
    let slips = header.len().div_ceil(3).min(4);
    known.split(' ').any(|word| strsim::osa_distance(header, word) <= slips)
}

#[test]
fn a_column_that_is_newer_than_the_format_says_how_to_use_it() {
    let sheet = "enemy,Solid\na,yes";
    let old = check(&with_sheet(1, "", sheet), &Registry::default());
    assert_eq!(
        briefly(&old.diagnostics),
        "b.csv:1:7: Warning: the column `Solid` is a note in a pack of format 1, though `solid` is now a \
         setting of `enemy` (to use it, write `pack format=2`; if it is a note, begin its header with `#`)\n"
    );
    let is_solid = |sources: &Sources| kind(at(&compile(sources), "normal"), "a").solid;
    assert!(!is_solid(&with_sheet(1, "", sheet)) && is_solid(&with_sheet(2, "", sheet)));
    for format in [1, 2] {
        assert_eq!(told(&with_sheet(format, "", "enemy,# solid\na,ask Ana")), "");
        // A `setting` cell was never a note, so it can name any setting.
        assert!(is_solid(&with_sheet(format, "", "enemy,setting,value\na,solid,yes")));
    }
}

#[test]
fn zones_have_rows_in_any_format_but_take_none_from_a_sheet_of_format_1() {
    let zones = "zone z radius=1 hit=h; motion q 30 { place 20 z }";
    let dealt = |format, sheet| {
        let pack = compile(&with_sheet(format, zones, sheet));
        let content = at(&pack, "normal");
        let zone = &content.zones.rows()[0];
        (zone.every, content.hits[zone.hit].damage[0].1)
    };
    assert_eq!([1, 2].map(|format| dealt(format, "zone,every\nz,45")), [(45, 1); 2]);
    assert_eq!(dealt(1, "hit,zone,damage\nh,the swamp,9"), (30, 9));
}

#[test]
fn a_column_reaches_a_part_however_its_name_is_spelled() {
    let beast = r#"enemy beast { part Left_Wing health=5 { sphere at="0 1 0" radius=1 } }"#;
    let pack = compile(&with_sheet(2, beast, "enemy,part.Left_Wing.health\nbeast,70"));
    assert_eq!(kind(at(&pack, "normal"), "beast").build.parts[0].breakage.unwrap().health, 70);
}

#[test]
fn format_2_keeps_its_columns_for_parts_zones_and_aid() {
    let pack = compile(&fixture(2));
    let (normal, hard) = (at(&pack, "normal"), at(&pack, "hard"));
    let tail = |content| kind(content, "drake").build.parts[1].breakage.unwrap().health;
    assert_eq!([normal, hard].map(tail), [40, 90]);
    assert_eq!(normal.zones.rows()[0].radius, Len::mm(2750));
    let balm = &normal.hits[motion(normal, "mend").groups[0]];
    assert_eq!((balm.heal, balm.shield), (20, Some((5, 600))));
}
