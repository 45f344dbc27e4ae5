use serde_json::{Value, json};

use crate::fighting::duel;
use crate::rig::{Rig, until};

fn run(rig: &Rig, encounter: &str, seeds: u32, seconds: u32) -> Value {
    let trial = json!({ "encounter": encounter, "bots": 1, "seeds": seeds, "seconds": seconds });
    rig.call("balance/start", trial);
    until(|| {
        Some(rig.call("balance/results", json!({}))).filter(|it| it["after"]["running"] == false)
    })
}

fn row<'r>(results: &'r Value, [measure, item, difficulty]: [&str; 3]) -> &'r Value {
    let is_it = |it: &&Value| {
        it["measure"] == measure && it["item"] == item && it["difficulty"] == difficulty
    };
    results["rows"].as_array().unwrap().iter().find(is_it).unwrap_or(&Value::Null)
}

#[test]
fn balance_tells_an_easy_fight_from_a_hopeless_one() {
    let results = run(&duel(), "duel", 3, 120);
    let [normal, hopeless] = [0, 1].map(|at| &results["after"]["difficulties"][at]);
    assert_eq!((&normal["wins"], &hopeless["losses"]), (&json!(3), &json!(3)), "{results}");
    assert_eq!(row(&results, ["time-to-kill", "", "normal"])["after"]["count"], 3);
    let bites = &row(&results, ["actions", "attack(bite)", "hopeless"])["after"];
    let count = bites["value"].as_f64().unwrap() * bites["count"].as_f64().unwrap();
    assert!(count.round() >= 3.0, "{results}");
}

#[test]
fn an_encounter_that_never_ends_by_itself_is_given_an_end() {
    let rig = Rig::sketch(
        r#"enemy post health=1
        enemy rock health=1000000
        encounter again { entrance 0 0; spawn post at="0 2" respawn=1 }
        encounter later { entrance 0 0; spawn post at="0 2" respawn=1; wave after="4s" { spawn post at="0 2" } }
        encounter stubborn { entrance 0 0; spawn post at="0 2" respawn=1; spawn rock at="0 9" }
        encounter timed { entrance 0 0; spawn post at="0 2" respawn=1; win after="6s" }
        encounter horde { entrance 0 0; director { spawn post at="0 2" } }"#,
    );
    for (encounter, goal, seconds) in [
        ("again", "kill-each-once", Some(0.0..3.9)),
        ("later", "kill-each-once", Some(4.0..9.9)),
        ("stubborn", "kill-each-once", None),
        ("timed", "declared", Some(6.0..7.0)),
        ("horde", "survive", Some(10.0..10.1)),
    ] {
        let results = run(&rig, encounter, 1, 10);
        let took = row(&results, ["time-to-win", "", "normal"])["after"]["value"].as_f64();
        assert_eq!(results["after"]["goals"][0], goal, "{encounter}");
        assert_eq!(took.is_some(), seconds.is_some(), "{encounter}");
        assert!(
            took.zip(seconds).is_none_or(|(took, due)| due.contains(&took)),
            "{encounter}: {took:?}"
        );
    }
}

#[test]
fn runs_are_kept_and_compared_with_the_lines_that_changed_between_them() {
    let rig = duel();
    assert_eq!(run(&rig, "duel", 1, 30)["before"], Value::Null);
    rig.edit(json!({ "op": "set", "key": "pack.kdl#2", "slot": "health", "value": "48" })).unwrap();
    assert_eq!(rig.call("balance/results", json!({}))["outdated"], true);
    let results = run(&rig, "duel", 1, 30);
    assert_eq!([&results["before"]["number"], &results["after"]["number"]], [1, 2]);
    assert!(results["changes"][0]["removed"][0].as_str().unwrap().contains("health=24"));
    assert!(results["changes"][0]["added"][0].as_str().unwrap().contains("health=48"));
    let slower = |results: &Value| {
        row(results, ["time-to-kill", "", "normal"])["difference"]["value"].as_f64().unwrap()
    };
    assert!(slower(&results) > 0.0, "{results}");
    assert_eq!(
        slower(&rig.call("balance/results", json!({ "before": 2, "after": 1 }))),
        -slower(&results)
    );
    rig.call("balance/remove", json!({ "number": 1 }));
    assert_eq!(rig.call("balance/results", json!({ "before": 1 }))["before"], Value::Null);
}
