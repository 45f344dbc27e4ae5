use std::fs;

use aggro_pack::Sources;
use aggro_sim::brain::Registry;
use aggro_studio::Options;
use serde_json::{Value, json};

use crate::rig::Rig;

const DUEL: &str = "\
brain wolf { first { if has-target { table wolf }; idle } }
table wolf \"wolf.csv\"
enemy wolf health=24 { brain wolf; sensors hearing=30 }
motion bite 40 { tracking 0 14; hitbox 20 24 damage=10 { arc radius=2 width=120 } }
encounter duel { entrance 0 0; spawn wolf at=\"0 12\" }
difficulty hopeless { enemy wolf health=100000; motion bite { hitbox 20 damage=1000 { arc radius=9 } } }
";
const TABLE: &str = "name,priority,behavior,condition\n\
    \"bite\",1,attack bite,distance < 2\nrun,2,chase within=1,has-target\n";

pub fn duel() -> Rig {
    Rig::new(&Sources::sketch(DUEL).with("wolf.csv", TABLE))
}

/// A paused fight, which lives only the steps that it is asked for.
pub struct Page<'a>(&'a Rig, pub Value);

impl Page<'_> {
    pub fn open(rig: &Rig) -> Page<'_> {
        let setup = json!({ "bots": 0, "server_authority": false, "seed": 1, "attempt": 0 });
        let request = json!({
            "page": "test", "setup": setup, "round_trip_ms": 100, "loss": 0, "speed": 0,
            "pad": { "autopilot": false, "travel": [0, 0] }, "breakpoints": [], "has_run": 0, "selected": 0,
        });
        Page(rig, request)
    }

    pub fn step(&mut self, ticks: u32) -> Value {
        self.1["steps"] = ticks.into();
        let frame = self.0.call("frame", self.1.clone());
        (self.1["has_run"], self.1["drop"]) = (frame["run"].clone(), Value::Null);
        frame
    }
}

#[test]
fn the_pages_player_is_a_real_session_that_moves_and_masters_its_enemy() {
    let rig = duel();
    let mut page = Page::open(&rig);
    page.1["pad"]["travel"] = json!([1, 0]);
    let frame = page.step(120);
    let [you, wolf] = [0, 1].map(|at| &frame["scene"]["bodies"][at]);
    assert!(you["position"][0].as_f64() > Some(5.0), "{you}");
    assert_eq!(wolf["master"], "you");

    page.1["drop"] = "you".into();
    assert_eq!(page.step(60)["insight"]["master"], Value::Null);
    page.step(200);
    assert_eq!(page.step(120)["insight"]["master"], "you");

    page.1["setup"]["server_authority"] = true.into();
    let frame = page.step(120);
    assert_eq!(frame["scene"]["tick"], 120);
    assert_eq!(frame["scene"]["bodies"][1]["master"], Value::Null);
}

#[test]
fn a_breakpoint_on_a_sheets_row_stops_the_fight_as_that_row_begins() {
    let rig = duel();
    let row = rig.view("table wolf")["document"]["grid"]["rows"][0]["key"].take();
    let mut page = Page::open(&rig);
    page.1["breakpoints"] = json!([row]);
    let frame = page.step(600);
    let (insight, node) = (&frame["insight"], &frame["stopped_at"]["node"]);
    assert_eq!(insight["nodes"][node.as_u64().unwrap() as usize]["key"], row);
    assert!(insight["active"].as_array().unwrap().contains(node));
    assert_eq!(insight["decisions"][0][1], "attack(bite) began");
    assert!(insight["reasons"].to_string().contains("`bite` has a higher priority"), "{insight}");
}

#[test]
fn the_debugger_is_given_each_options_score_and_both_children_of_a_parallel() {
    let brain = "utility {
        option hunt { consider distance from=40 to=20; parallel { aim for=999; strafe for=999 } }
        option rest weight=5 { idle }
    }";
    let rig = Rig::sketch(&format!(
        "brain wolf {{ {brain} }}; enemy wolf {{ brain wolf; sensors hearing=30 }}
        encounter duel {{ entrance 0 0; spawn wolf at=\"0 12\" }}"
    ));
    let mut page = Page::open(&rig);
    page.step(1);
    let insight = page.step(120)["insight"].take();
    let word = |node: &Value| insight["nodes"][node.as_u64().unwrap() as usize]["word"].clone();
    let leaves =
        ["active", "meanwhile"].map(|it| word(insight[it].as_array().unwrap().last().unwrap()));
    assert_eq!(leaves, ["aim", "strafe"]);
    let scores = &insight["scores"];
    assert_eq!([&scores[0]["total"], &scores[1]["total"]], ["125", "5"]);
    assert_eq!(scores[0]["terms"][2], json!(["inertia", "125%"]));
}

#[test]
fn an_edit_restarts_the_fight_and_a_broken_one_leaves_it_running() {
    let rig = duel();
    let mut page = Page::open(&rig);
    let health =
        |value: &str| json!({ "op": "set", "key": "pack.kdl#2", "slot": "health", "value": value });
    page.step(100);
    rig.edit(health("77")).unwrap();
    let frame = page.step(60);
    assert_eq!(frame["scene"]["tick"], 60);
    assert_eq!(frame["scene"]["bodies"][1]["max_health"], 77);
    rig.edit(health("lots")).unwrap();
    let frame = page.step(60);
    assert_eq!((&frame["scene"]["tick"], &frame["stale"]), (&json!(120), &json!(true)));
}

#[test]
fn a_file_that_is_no_recording_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.aggrorec"), "not one").unwrap();
    let options = Options { recordings: vec![folder.path().into()], ..Options::default() };
    let rig = Rig::with(&Sources::starter(), options, Registry::default());
    let refusal = rig.attempt("recordings/open", json!({ "name": "a.aggrorec" })).unwrap_err();
    assert_eq!(refusal, "a.aggrorec: this is not an Aggro recording");
}
