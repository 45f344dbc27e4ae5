//! An edit lands on what the designer saw, or nowhere, whatever has changed since.

use std::fs;

use aggro_pack::Sources;
use serde_json::{Value, json};

use crate::rig::{Rig, until};

/// Changes a file on disk, and waits until the studio has taken that up.
fn overwrite(rig: &Rig, file: &str, text: &str) {
    fs::write(rig.path(file), text).unwrap();
    until(|| (rig.text(file) == text).then_some(()));
}

/// Makes an edit as a page that still shows the first revision would.
fn stale(rig: &Rig, edit: Value) -> Result<Value, String> {
    rig.attempt("order", json!({ "do": "edit", "revision": 1, "edit": edit }))
}

#[test]
fn a_stale_edit_finds_its_node_or_is_refused() {
    let brain = |body: &str| format!("brain b {{ first {{ {body} }} }}\n");
    let cases = [
        ("wander; face; idle", Some("wander; face; idle for=9")),
        ("idle; face", Some("idle for=9; face")),
        ("face; idle name=x; idle", Some("face; idle name=x; idle for=9")),
        ("face; wander", None),
        ("face; idle for=2", None),
        ("face; idle; idle", None),
    ];
    for (theirs, expected) in cases {
        let rig = Rig::sketch(&brain("face; idle"));
        overwrite(&rig, "pack.kdl", &format!("enemy e\n{}", brain(theirs)));
        let edit = json!({ "op": "set", "key": "pack.kdl#0.0.1", "slot": "for", "value": "9" });
        assert_eq!(stale(&rig, edit).is_ok(), expected.is_some(), "{theirs}");
        assert_eq!(rig.text("pack.kdl"), format!("enemy e\n{}", brain(expected.unwrap_or(theirs))));
    }
}

#[test]
fn a_stale_edit_finds_its_row_or_is_refused() {
    let cases = [
        ("enemy,health\nc,3\na,1\nb,2\n", Some("enemy,health\nc,3\na,1\nb,9\n")),
        ("enemy,health\nb,2\n", Some("enemy,health\nb,9\n")),
        ("enemy,health\na,1\nc,2\n", None),
        ("enemy,health\na,1\nb,7\n", None),
        ("enemy,speed,health\na,,1\nb,,2\n", None),
    ];
    for (theirs, expected) in cases {
        let rig = Rig::new(&Sources::sketch("").with("b.csv", "enemy,health\na,1\nb,2\n"));
        overwrite(&rig, "b.csv", theirs);
        let edit = json!({ "op": "cell", "file": "b.csv", "row": 2, "column": 1, "value": "9" });
        assert_eq!(stale(&rig, edit).is_ok(), expected.is_some(), "{theirs}");
        assert_eq!(rig.text("b.csv"), expected.unwrap_or(theirs));
    }
}

#[test]
fn edits_that_outrun_the_page_keep_their_targets_and_none_is_made_twice() {
    let rig = Rig::sketch("brain b {\n  first {\n    face\n    idle\n    wander\n  }\n}\n");
    let remove = json!({ "op": "remove", "key": "pack.kdl#0.0.0" });
    stale(&rig, remove.clone()).unwrap();
    assert!(stale(&rig, remove).unwrap_err().contains("has just changed"));
    for slot in ["for", "timeout"] {
        stale(&rig, json!({ "op": "set", "key": "pack.kdl#0.0.1", "slot": slot, "value": "9" }))
            .unwrap();
    }
    stale(&rig, json!({ "op": "insert", "parent": "pack.kdl#0.0", "index": 2, "words": ["aim"] }))
        .unwrap();
    let expected = "brain b {\n  first {\n    idle for=9 timeout=9\n    aim\n    wander\n  }\n}\n";
    assert_eq!(rig.text("pack.kdl"), expected);
    let keys = json!({ "name": "", "since": 1, "keys": ["pack.kdl#0.0.0", "pack.kdl#0.0.1"] });
    assert_eq!(rig.call("view", keys)["keys"], json!([null, "pack.kdl#0.0.0"]));
}

#[test]
fn typed_text_is_merged_with_a_change_to_other_lines() {
    let rig = Rig::sketch("enemy a\nenemy b\n");
    overwrite(&rig, "pack.kdl", "enemy a\nenemy c\nenemy b\n");
    let (was, value) = ("enemy a\nenemy b\n", "enemy a\nenemy b health=5\n");
    stale(&rig, json!({ "op": "text", "file": "pack.kdl", "value": value, "was": was })).unwrap();
    assert_eq!(rig.text("pack.kdl"), "enemy a\nenemy c\nenemy b health=5\n");
}

#[test]
fn a_change_on_disk_costs_only_the_history_of_its_own_file() {
    let rig = Rig::new(&Sources::sketch("enemy a\n").with("b.kdl", "enemy b\n"));
    for key in ["pack.kdl#0", "b.kdl#0"] {
        rig.edit(json!({ "op": "set", "key": key, "slot": "health", "value": "5" })).unwrap();
    }
    rig.order("save").unwrap();
    overwrite(&rig, "b.kdl", "enemy bear\n");
    rig.order("undo").unwrap();
    assert_eq!([rig.text("pack.kdl"), rig.text("b.kdl")], ["enemy a\n", "enemy bear\n"]);
    assert_eq!(rig.status()["can_undo"], false);
}
