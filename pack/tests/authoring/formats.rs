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
