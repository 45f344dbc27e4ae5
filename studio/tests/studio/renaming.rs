use aggro_pack::Sources;
use serde_json::json;

use crate::rig::Rig;

fn rename(rig: &Rig, key: &str, name: &str) -> Result<(), String> {
    rig.edit(json!({ "op": "rename", "key": key, "value": name })).map(drop)
}

/// `«»` marks each place that holds the name. `x` is the name of other things, which must keep it.
#[track_caller]
fn follows(key: &str, pack: &str, sheet: &str) {
    let with = |name| {
        let put = |text: &str| text.replace("«»", name);
        Sources::sketch(&put(pack)).with("t.csv", put(sheet))
    };
    let rig = Rig::new(&with("x"));
    rename(&rig, key, "y-2").unwrap();
    rig.order("save").unwrap();
    assert_eq!(rig.text("pack.kdl"), pack.replace("«»", "y-2"));
    assert!(rig.on_disk() == with("y-2"), "{}", rig.text("t.csv"));
    rig.order("undo").unwrap();
    rig.order("save").unwrap();
    assert!(rig.on_disk() == with("x"));
}

#[test]
fn a_subtree_is_followed_into_sheets_and_into_parts_that_nothing_uses() {
    let pack = "subtree «» { idle name=x } // x\n\
        brain x { steps { «»; use «»; delegate \"«»\"; table x } }\n\
        enemy x { brain x }\ntable x \"t.csv\"\nsubtree spare rest { «» }\n";
    follows("pack.kdl#0", pack, "name,priority,behavior,note\nx,1,\"«»\",x\n");
}

#[test]
fn a_name_is_followed_into_expressions_but_not_where_a_parameter_hides_it() {
    let pack = "number «» 3\nbrain a { if \"distance < $«» or distance > $«» * 2\" { idle } }\n\
        brain b x=1 { idle for=$x }\ndifficulty hard { number «» 4 }\nbalance \"t.csv\"\n";
    follows("pack.kdl#0", pack, "number,value\n«»,5\n");
    let pack = "condition «» \"distance < 3\"\nbrain x { table x }\ntable x \"t.csv\"\n";
    follows("pack.kdl#0", pack, "name;priority;behavior;condition\nx;1;idle;«» and not dead\n");
}

#[test]
fn a_state_is_followed_only_in_its_own_machine() {
    let pack = "brain a { machine { state «» { to b after=1 }; state b { to «» after=1 } } }\n\
        brain b { machine { state x { to b after=1 }; state b { to x after=1 } } }\n";
    follows("pack.kdl#0.0.0", pack, "");
}

#[test]
fn every_shipped_declaration_can_be_renamed_and_back() {
    let rig = Rig::new(&Sources::starter());
    for entry in rig.view("")["index"]["entries"].as_array().unwrap() {
        if rig.view(entry["id"].as_str().unwrap())["document"]["node"]["renames"] == true {
            let key = entry["key"].as_str().unwrap();
            rename(&rig, key, "renamed").unwrap();
            assert_eq!(rig.view("")["index"]["problems"], json!([]), "{entry}");
            rename(&rig, key, entry["name"].as_str().unwrap()).unwrap();
            assert_eq!(rig.status()["unsaved"], json!([]), "{entry}");
        }
    }
    assert!(rig.status()["revision"].as_u64() > Some(30));
}

#[test]
fn a_rename_that_could_go_wrong_changes_nothing() {
    let rig = Rig::sketch("subtree a { idle }\nsubtree b { a }\nbrain c { b }\n");
    assert!(rename(&rig, "pack.kdl#0", "b").unwrap_err().contains("already"));
    assert!(rename(&rig, "pack.kdl#0", "two words").unwrap_err().contains("will not do"));
    assert!(rename(&rig, "pack.kdl#0", "chase").unwrap_err().contains("already has a meaning"));
    assert_eq!(rig.status()["revision"], 1);
    let rig = Rig::sketch("subtree a { idle }\nbrain c { oops { a } }\n");
    assert!(rename(&rig, "pack.kdl#0", "b").unwrap_err().contains("first mend pack.kdl:2"));
}

#[test]
fn a_row_or_a_part_is_followed_into_tests() {
    let pack = "enemy e { brain b; part «» { sphere at=\"0 1 0\" radius=1 } }; brain b { table t }\n\
        table t { row «» priority=1 { idle } }\n\
        test a { enemy e at=\"0 2\"; player at=\"0 0\"; expect row ROW; expect hurt part=PART }\n";
    let only = |kept: &str, used: &str, other: &str| {
        pack.replace(&format!("{kept} «»"), &format!("{kept} x"))
            .replace(used, "«»")
            .replace(other, "x")
    };
    follows("pack.kdl#2.0", &only("part", "ROW", "PART"), "");
    follows("pack.kdl#0.1", &only("row", "PART", "ROW"), "");

    let pack = "enemy e { brain b }; brain b { table t }; table t \"t.csv\"\n\
        test a { enemy e at=\"0 2\"; expect row x }\n";
    let sheet = "name,priority,behavior\nx,1,idle\nz,1,idle\n";
    let rig = Rig::new(&Sources::sketch(pack).with("t.csv", sheet));
    let name = &rig.view("table t")["document"]["grid"]["rows"][0]["cells"][0];
    assert!(rig.fill(name, "z").unwrap_err().contains("already a row"));
    rig.fill(name, "y").unwrap();
    assert_eq!(rig.text("pack.kdl"), pack.replace("row x", "row y"));
}

#[test]
fn an_error_elsewhere_stops_a_rename_only_if_it_could_hide_a_use() {
    let rig = Rig::sketch(
        "brain b { machine { state calm { to wild after=1 }; state wild { to calm after=1 } } }\n\
        enemy e health=0 { brain b }\ntest a { enemy e at=\"0 2\"; expect state calm }\n",
    );
    assert!(rename(&rig, "pack.kdl#0.0.0", "still").unwrap_err().contains("first mend pack.kdl:2"));
    assert!(rename(&rig, "pack.kdl#0.0.1", "calm").unwrap_err().contains("already a state"));
    rename(&rig, "pack.kdl#0.0.1", "angry").unwrap();
    assert!(!rig.text("pack.kdl").contains("wild"));
}
