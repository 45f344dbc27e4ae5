//! Parts, rays, zones and aid, as Play, Replay and the forms give them to the page.

use std::sync::Arc;

use aggro_client::input::Controls;
use aggro_client_sim::{Conditions, Fight, Pilot};
use aggro_pack::Sources;
use aggro_room::Settings;
use aggro_sim::brain::Registry;
use aggro_sim::pack::Stage;
use aggro_studio::Options;
use serde_json::{Value, json};

use crate::fighting::Page;
use crate::rig::Rig;

/// The drake stands still, facing any way. A level shot passes beneath its head and its tail.
const HUNT: &str = r#"
zone embers radius=1.5 lasts="3s" every=30 damage=1
motion shot 20 { ray 2 damage=10 }
motion aim 70 { release 0 39 shot; release 40 69 pierce }
motion pierce 20 { ray 2 damage=70 }
motion burn 20 { place 2 embers aimed=20 }
motion mend 20 { hitbox 2 4 affects=allies heal=5 shield=9 { arc radius=30 } }
motion swap 20 { become 5 fencer }
motion coil 60 {
    pose tail 10 40 { capsule from="3 3 0" to="5 3 2" radius=0.5 }
    ray 20 damage=1; place 30 embers; refill 35 ammo; combo 40 50 shot; stretch 0 9; travel 0 9 forward=1
}
class fencer { move strike burn }
class gunner health=80 { meter ammo 5; move strike shot; move aim aim; move burn burn; move mend mend; move swap swap }
enemy drake health=1000 radius=1 solid=yes {
    part head damage-taken=200 { sphere at="-3 4 0" radius=0.6 }
    part tail health=60 severs=yes { capsule from="3 3 0" to="7 3 0" radius=0.5 }
}
level yard size=60
encounter hunt { entrance 0 0; entrance -4 0; spawn drake at="0 12" }
"#;

fn drake(frame: &Value) -> &Value {
    frame["scene"]["bodies"].as_array().unwrap().last().unwrap()
}

/// The x and z of the far end of one of the drake's parts.
fn over(frame: &Value, part: usize) -> [f32; 2] {
    [0, 2].map(|axis| drake(frame)["parts"][part]["patch"]["to"][axis].as_f64().unwrap() as f32)
}

fn events<'a>(frame: &'a Value, sort: &'a str) -> impl Iterator<Item = &'a Value> {
    frame["events"].as_array().unwrap().iter().filter(move |event| event["type"] == sort)
}

fn gunner(rig: &Rig, bots: u32) -> Page<'_> {
    let mut page = Page::open(rig);
    (page.1["setup"]["class"], page.1["setup"]["bots"]) = ("gunner".into(), bots.into());
    page.step(60);
    page
}

fn press(page: &mut Page, name: &str, pointer: [f32; 2], ticks: u32) -> Value {
    (page.1["pad"]["press"], page.1["pad"]["pointer"]) = (name.into(), json!(pointer));
    let frame = page.step(ticks);
    page.1["pad"]["press"].take();
    frame
}

#[test]
fn a_person_shoots_the_part_under_the_pointer_and_a_held_button_charges() {
    let rig = Rig::sketch(HUNT);
    let mut page = gunner(&rig, 0);
    let [head, tail] = [0, 1].map(|part| over(&page.step(0), part));
    let frame = press(&mut page, "strike", head.map(|axis| axis + 0.2), 8);
    assert_eq!((&frame["mark"]["part"], &drake(&frame)["solid"]), (&json!("head"), &json!(true)));
    assert!(frame["scene"]["rays"][0]["to"][1].as_f64() > Some(3.5), "{}", frame["scene"]);
    let frame = page.step(30);
    let hit = events(&frame, "hit").next().unwrap();
    assert_eq!(
        json!([hit["part"], hit["damage"], frame["scene"]["rays"]]),
        json!(["head", 20, []])
    );

    page.1["pad"]["holding"] = true.into();
    assert_eq!(events(&press(&mut page, "aim", tail, 55), "hit").count(), 0);
    page.1["pad"]["holding"] = false.into();
    let frame = page.step(30);
    assert_eq!(events(&frame, "hit").next().unwrap()["damage"], 70);
    assert_eq!(events(&frame, "broke").next().unwrap()["part"], "tail");
    let states = drake(&frame)["parts"].as_array().unwrap().iter().map(|it| &it["state"]);
    assert_eq!(states.collect::<Vec<_>>(), ["whole", "severed"]);
}

#[test]
fn a_person_places_a_zone_at_the_pointer_aids_an_ally_and_changes_class() {
    let rig = Rig::sketch(HUNT);
    let mut page = gunner(&rig, 1);
    let frame = press(&mut page, "burn", [6.0, 4.0], 25);
    let zones = frame["scene"]["zones"].as_array().unwrap();
    let is_there = |zone: &Value| {
        let [x, z] = [0, 2].map(|axis| zone["centre"][axis].as_f64().unwrap());
        (x - 6.0).hypot(z - 4.0) < 0.5 && zone["name"] == "embers" && zone["side"] == "player"
    };
    assert!(zones.iter().any(is_there), "{zones:?}");
    let frame = press(&mut page, "mend", [6.0, 4.0], 50);
    assert!(events(&frame, "aided").any(|it| it["receiver"]["player"] == "bot-1"));
    assert_eq!(frame["scene"]["bodies"][1]["shield"], 9);
    assert_eq!(frame["meters"], json!([["ammo", 5, 5]]));
    let frame = press(&mut page, "swap", [6.0, 4.0], 30);
    assert_eq!(json!([frame["moves"], frame["meters"]]), json!([["strike"], []]));

    (page.1["setup"]["bots"], page.1["setup"]["mixed"]) = (2.into(), true.into());
    let bodies = page.step(60)["scene"]["bodies"].take();
    assert_eq!([&bodies[1]["max_health"], &bodies[2]["max_health"]], [100, 80]);
}

#[test]
fn a_recording_shows_its_rays_zones_and_broken_parts_at_their_ticks() {
    let pack = Arc::new(aggro_pack::from_kdl(HUNT, &Registry::default()).unwrap());
    let settings = Settings { record: true, ..Settings::default() };
    let mut fight = Fight::new(Stage::new(pack, None, None).unwrap(), settings);
    let pilot = Pilot::script(|session| {
        let name =
            [(60, "burn"), (120, "aim")].into_iter().find(|it| it.0 == session.latest().tick.0);
        let mut controls =
            Controls::new([0.0; 2], None, name.and_then(|it| session.move_named(it.1)));
        let aim = session.move_named("aim").and_then(|gun| {
            let drake = session.latest().enemies.first()?.stance();
            let (_, tail) = drake.hurtboxes(session.stage().content())?.parts().nth(1)?;
            session.aim_at(gun, aggro_client::units::point(tail.rod().1))
        });
        (controls.aim, controls.pitch) = aim.map_or((None, 0.0), |it| (Some(it.0), it.1));
        controls.holding = true;
        controls
    });
    let entry = aggro_room::Entry {
        name: "ann".into(),
        class: Some("gunner".into()),
        ..Default::default()
    };
    fight.join_as(entry, Conditions::rtt(40), pilot).unwrap();
    fight.run(360);
    fight.room.end_recording();
    let file = std::iter::from_fn(|| fight.room.poll_chunk()).flat_map(|chunk| chunk.encode());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.aggrorec"), file.collect::<Vec<_>>()).unwrap();

    let options = Options { recordings: vec![folder.path().into()], ..Options::default() };
    let rig = Rig::with(&Sources::starter(), options, Registry::default());
    let at = |tick: u32| {
        let moment = rig.call("recordings/moment", json!({ "name": "a.aggrorec", "tick": tick }));
        let count = |list: &str| moment["scene"][list].as_array().unwrap().len();
        json!([count("zones"), count("rays"), drake(&moment)["parts"][1]["state"]])
    };
    assert_eq!(at(30), json!([0, 0, "whole"]));
    assert_eq!(at(150), json!([1, 0, "whole"]));
    assert_eq!(at(200), json!([1, 1, "severed"]));
    assert_eq!(at(330), json!([0, 0, "severed"]));
}

#[test]
fn the_time_bar_has_each_line_that_is_written_in_frames_and_drags_only_its_frames() {
    let rig = Rig::sketch(&format!("{HUNT}motion recoil extends=coil\n"));
    let bars = |id| rig.view(id)["document"]["motion"]["bars"].take().as_array().unwrap().clone();
    let spans = |id| {
        let span = |bar: &Value| format!("{} {} {}", bar["word"], bar["first"], bar["last"]);
        let mut spans: Vec<_> = bars(id).iter().map(|bar| span(bar).replace('"', "")).collect();
        spans.sort();
        spans.join(", ")
    };
    let inherited =
        "combo 40 50, place 30 null, pose 10 40, ray 20 null, refill 35 null, stretch 0 9";
    assert_eq!(spans("motion recoil"), inherited);
    assert_eq!(spans("motion coil"), format!("{inherited}, travel 0 9"));
    assert!(bars("motion coil").iter().all(|bar| bar["key"].is_string()));
    assert_eq!(spans("motion aim"), "release 0 39, release 40 69");

    let pose = &bars("motion coil")[0];
    assert_eq!(pose["before"], json!(["tail"]));
    rig.edit(json!({ "op": "set-leading", "key": pose["key"], "values": ["tail", "12", "42"] }))
        .unwrap();
    assert!(rig.text("pack.kdl").contains("pose tail 12 42 { capsule from=\"3 3 0\""));
    assert_eq!(rig.view("")["index"]["names"]["part"], json!(["head", "tail"]));
}

#[test]
fn every_line_of_the_shipped_pack_has_a_form_with_its_help() {
    fn check(node: &Value, id: &str) {
        let is_known = node["in_parent_form"] == true || node["doc"] != "";
        assert!(node["sort"] != "setting" || is_known, "`{}` in {id}", node["word"]);
        node["children"].as_array().unwrap().iter().for_each(|child| check(child, id));
    }
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../packs/default");
    for sources in [Sources::read_dir(&folder).unwrap(), Sources::sketch(HUNT)] {
        let rig = Rig::new(&sources);
        let entries = rig.view("")["index"]["entries"].take();
        let has_form = |it: &&Value| {
            ["enemy", "motion", "zone", "class"].map(Value::from).contains(&it["sort"])
        };
        for id in entries.as_array().unwrap().iter().filter(has_form).map(|it| it["id"].as_str()) {
            check(&rig.view(id.unwrap())["document"]["node"], id.unwrap());
        }
    }
}
