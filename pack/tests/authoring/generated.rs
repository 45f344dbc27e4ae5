//! Levels that are compiled against a compiled pack.

use aggro_pack::{Checked, check_level};

use super::*;

const GAME: &str = r#"
    difficulty hard enemy-health="200%"
    room-variable alarm 0
    room-variable keys 0
    squad band
    brain homing { go-to lair }
    enemy bat
    enemy wolf health=40 { brain homing }
    enemy hound faction=players
    level yard size=20 { marker lair 1 1 }
    level moor size=90
    encounter stroll level=yard"#;

const RUN: &str = r#"
    number pack-size 3
    level cave { floor "-9 -9" "9 9"; marker lair 0 5; area deep "-9 4" "9 9" }
    encounter delve { entrance 0 -5; spawn wolf count=$pack-size at=lair squad=band }
    encounter echo extends=delve { wave variable=keys enters=deep { spawn bat } }"#;

fn against(text: &str) -> Checked {
    check_level(&pack(GAME), &Sources::default().with("run.kdl", text), &Registry::default())
}

#[test]
fn the_result_is_the_pack_that_all_the_sources_would_give() {
    let checked = against(RUN);
    assert_eq!(briefly(&checked.diagnostics), "");
    let without_levels = GAME.split("level yard").next().unwrap();
    assert_eq!(checked.pack.unwrap().hash(), pack(&format!("{without_levels}{RUN}")).hash());
}

#[test]
fn a_level_of_the_pack_is_kept_only_if_an_encounter_names_it() {
    let levels =
        |text| against(text).pack.unwrap().data().levels.names().collect::<Vec<_>>().join(" ");
    assert_eq!(levels("encounter run level=moor"), "moor");
    assert_eq!(
        levels("level pit size=9; encounter a level=moor; encounter b level=pit"),
        "pit moor"
    );
    let own = against("level moor size=8; encounter run level=moor").pack.unwrap();
    assert_eq!(own.data().levels.rows().len(), 1);
    assert!(own.data().levels.rows()[0].data().vertices.iter().all(|at| at.x.raw() < 5 << 16));
}

#[test]
fn each_fault_is_told_at_its_place() {
    let many: String = (0..9).map(|at| format!("level l{at} size=9\n")).collect();
    let cases = [
        (
            "level a size=9\nencounter b { spawn wlof }",
            "run.kdl:2:21: Error: unknown enemy `wlof` (did you mean `wolf`?)",
        ),
        (
            "encounter b level=mor",
            "run.kdl:1:19: Error: unknown level `mor` (did you mean `moor`?)",
        ),
        ("encounter b level=moor\nenemy orc", "run.kdl:2:1: Error: `enemy` cannot be added"),
        ("level a size=9", "Error: these files declare no `encounter`"),
        ("level a { mesh \"a.obj\" }; encounter b", "run.kdl:1:17: Error: unknown file `a.obj`"),
        (
            "level a size=9; encounter b { entrance 50 0 }",
            "run.kdl:1:40: Error: \"50 0 0\" is off the floor",
        ),
        (&(many + "encounter b level=l0"), "run.kdl:9:7: Error: at most 8 levels"),
    ];
    for (text, expected) in cases {
        let checked = against(text);
        let told = briefly(&checked.diagnostics);
        assert!(checked.pack.is_none() && told.contains(expected), "{text}\n{told}");
    }
}

#[test]
fn what_would_spoil_a_run_is_a_warning() {
    let cases = [
        (
            "wolf",
            "run.kdl:1:7: Warning: the brain of `wolf` names the marker `lair`, which this level lacks",
        ),
        ("hound", "Warning: the encounter `b` wins itself"),
    ];
    for (kind, expected) in cases {
        let checked = against(&format!("level a size=9; encounter b {{ spawn {kind} }}"));
        let told = briefly(&checked.diagnostics);
        assert!(checked.pack.is_some() && told.contains(expected), "{told}");
        assert_eq!(checked.diagnostics.all().len(), 1, "{told}");
    }
}
