use std::fs;

use aggro_pack::Sources;
use encoding_rs::{SHIFT_JIS, WINDOWS_1252};
use serde_json::{Value, json};

use crate::rig::{Rig, until};

const WOLF: &str = "enemy wolf health=30\n";

fn set_health(rig: &Rig, value: &str) {
    rig.edit(json!({ "op": "set", "key": "pack.kdl#0", "slot": "health", "value": value }))
        .unwrap();
}

/// Each field anywhere in a document that can be edited and has a value.
fn filled_fields(part: &Value) -> Vec<&Value> {
    match part {
        Value::Object(_)
            if part["edit"].is_object() && part["value"].is_string() && part["value"] != "" =>
        {
            vec![part]
        }
        Value::Object(map) => map.values().flat_map(filled_fields).collect(),
        Value::Array(list) => list.iter().flat_map(filled_fields).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn opening_and_saving_every_shipped_file_changes_no_byte() {
    for files in [Sources::embedded(), Sources::starter()] {
        let (rig, mut typed) = (Rig::new(&files), 0);
        let stamp = |(path, _)| fs::metadata(rig.path(path)).unwrap().modified().unwrap();
        let stamps: Vec<_> = files.iter().map(stamp).collect();
        for entry in rig.view("")["index"]["entries"].as_array().unwrap() {
            let document = &rig.view(entry["id"].as_str().unwrap())["document"];
            assert!(document.is_object(), "{entry}");
            // Every value and every text goes through the writer, as it stands.
            for field in filled_fields(document) {
                rig.fill(field, field["value"].as_str().unwrap()).unwrap();
                typed += 1;
            }
            if let Value::Object(source) = &document["source"] {
                let (file, text) = (&source["file"], &source["text"]);
                rig.edit(json!({ "op": "text", "file": file, "value": text, "was": text }))
                    .unwrap();
            }
        }
        rig.order("save").unwrap();
        assert!(typed > 200, "{typed}");
        assert_eq!(rig.status()["revision"], 1);
        assert!(rig.on_disk() == files);
        assert_eq!(files.iter().map(stamp).collect::<Vec<_>>(), stamps);
    }
}

#[test]
fn a_sheet_keeps_its_encoding_separator_quotes_and_line_endings() {
    fn utf16(text: &str) -> Vec<u8> {
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    }
    // 0xED40 and 0xFA5C are one kanji, and an encoder would write only the second.
    fn japanese(text: &str) -> Vec<u8> {
        let parts: Vec<_> = text.split('纊').map(|part| SHIFT_JIS.encode(part).0).collect();
        parts.join(&[0xed, 0x40][..])
    }
    type Encode = fn(&str) -> Vec<u8>;
    let cases: [(&str, Encode); 6] = [
        ("name,priority,behavior,note,recast\nwait,«1»,idle,\"a, b\",\n", |text| text.into()),
        ("Title\r\n\r\nname;priority;behavior;note;recast\r\n\"wait\";\"«1»\";idle;x;", |text| {
            format!("\u{feff}{text}").into()
        }),
        ("name\tpriority\tbehavior\tnote\trecast\r\nwait\t«1»\tidle\tü\t\r\n", utf16),
        ("name;priority;behavior;note;recast\nwait; «1» ;idle;Größe;\n", |text| {
            WINDOWS_1252.encode(text).0.into()
        }),
        ("name,priority,behavior,note,recast\r\nwait,«1»,idle,まつ,\r\nb,3,idle,纊,\r\n", japanese),
        ("name|priority|behavior|note|recast\rwait|«1»|idle||\r", |text| text.into()),
    ];
    for (text, encode) in cases {
        let with = |value| text.replace("«1»", value);
        let pack = "brain b { table t }\ntable t \"t.csv\"\n";
        let rig = Rig::new(&Sources::sketch(pack).with("t.csv", encode(&with("1"))));
        let cell = |column: usize| {
            rig.view("table t")["document"]["grid"]["rows"][0]["cells"][column].take()
        };
        rig.fill(&cell(1), "20").unwrap();
        assert_eq!(rig.saved("t.csv"), encode(&with("20")), "{text:?}");

        // The last cell of a row is empty, and must not be taken for the start of the next.
        rig.fill(&cell(4), "min(1; 2) | \"x\",").unwrap();
        assert_eq!(cell(4)["value"], "min(1; 2) | \"x\",", "{text:?}");
        rig.order("undo").unwrap();
        let grid = &rig.view("table t")["document"]["grid"];
        rig.edit(grid["add"].clone()).unwrap();
        let rows = rig.view("table t")["document"]["grid"]["rows"].as_array().unwrap().clone();
        assert_eq!(rows.len(), grid["rows"].as_array().unwrap().len() + 1);
        rig.edit(rows.last().unwrap()["remove"].clone()).unwrap();
        assert_eq!(rig.saved("t.csv"), encode(&with("20")), "{text:?}");
    }
}

#[test]
fn a_character_that_the_encoding_lacks_is_refused() {
    let sheet = WINDOWS_1252.encode("enemy;health;note\nwolf;20;Größe\n").0;
    let rig = Rig::new(&Sources::sketch("enemy wolf\nbalance \"b.csv\"").with("b.csv", sheet));
    let note = &rig.view("file b.csv")["document"]["grid"]["rows"][0]["cells"][2];
    assert_eq!(rig.fill(note, "狼").unwrap_err(), "b.csv is in windows-1252, which has no `狼`");
}

#[test]
fn a_workbook_is_shown_read_only_and_follows_the_disk() {
    let workbook = include_bytes!("../../../pack/tests/authoring/fixtures/balance.xlsx");
    let files = Sources::sketch("balance \"b.xlsx\" sheet=Enemies").with("b.xlsx", "PK\x03\x04");
    let rig = Rig::new(&files);
    let grid = || rig.view("balance b.xlsx")["document"]["grid"].take();
    assert!(grid().is_null());
    fs::write(rig.path("b.xlsx"), workbook).unwrap();
    let grid = until(|| Some(grid()).filter(Value::is_object));
    assert!(grid["rows"].to_string().contains("wolf") && filled_fields(&grid).is_empty());
    let edit = json!({ "op": "cell", "file": "b.xlsx", "row": 1, "column": 0, "value": "x" });
    assert!(rig.edit(edit).unwrap_err().contains("its own program"));
}

#[test]
fn a_change_on_disk_is_never_overwritten_and_neither_version_is_lost() {
    let rig = Rig::sketch(WOLF);
    set_health(&rig, "31");
    rig.edit(json!({ "op": "declare", "file": "a.kdl", "keyword": "brain", "name": "a" })).unwrap();
    // The same size and time, so that only reading it shows the change.
    let (path, theirs) = (rig.path("pack.kdl"), WOLF.replace("30", "77"));
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    fs::write(&path, &theirs).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();

    assert!(rig.order("save").unwrap_err().contains("pack.kdl has changed on disk"));
    assert!(!rig.path("a.kdl").exists());
    assert_eq!(rig.status()["conflicts"], json!(["pack.kdl"]));
    rig.call("order", json!({ "do": "take-theirs", "file": "pack.kdl", "keep_mine": true }));
    assert_eq!(fs::read_to_string(rig.path("pack.kdl.mine-1")).unwrap(), WOLF.replace("30", "31"));
    assert_eq!(rig.saved("a.kdl"), b"brain a\n");
    (0..3).for_each(|_| _ = rig.order("undo").unwrap());
    assert_eq!(rig.saved("pack.kdl"), theirs.as_bytes());
}

#[test]
fn a_file_that_was_not_edited_follows_the_disk() {
    let rig = Rig::sketch(WOLF);
    fs::write(rig.path("pack.kdl"), "enemy bear\n").unwrap();
    until(|| rig.view("enemy bear")["document"].is_object().then_some(()));
    let stale =
        json!({ "do": "edit", "revision": 1, "edit": { "op": "remove", "key": "pack.kdl#0" } });
    assert!(rig.attempt("order", stale).unwrap_err().contains("has just changed"));
    let typed = json!({ "op": "text", "file": "pack.kdl", "value": "enemy cub\n", "was": WOLF });
    assert!(rig.edit(typed).unwrap_err().contains("changed while you were typing"));
}

#[test]
fn a_reader_never_sees_half_a_file() {
    let padding = "// A long file takes more than one write.\n".repeat(10_000);
    let rig = Rig::sketch(&format!("{WOLF}{padding}"));
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for health in 31..41 {
                set_health(&rig, &health.to_string());
                rig.order("save").unwrap();
            }
        });
        while !writer.is_finished() {
            assert_eq!(fs::read(rig.path("pack.kdl")).unwrap().len(), WOLF.len() + padding.len());
        }
    });
    assert_eq!(fs::read_dir(rig.path("")).unwrap().count(), 2, "pack.kdl and built-in/");
}

#[cfg(unix)]
#[test]
fn saving_keeps_permissions_and_a_read_only_file_stops_all_of_it() {
    use std::os::unix::fs::PermissionsExt;
    let rig = Rig::sketch(WOLF);
    let mode = |mode| fs::set_permissions(rig.path("pack.kdl"), fs::Permissions::from_mode(mode));
    set_health(&rig, "31");
    rig.edit(json!({ "op": "declare", "file": "a.kdl", "keyword": "brain", "name": "a" })).unwrap();
    mode(0o444).unwrap();
    assert_eq!(rig.order("save").unwrap_err(), "cannot save pack.kdl: it is read-only");
    assert_eq!(fs::read_dir(rig.path("")).unwrap().count(), 2, "pack.kdl and built-in/");
    mode(0o660).unwrap();
    rig.order("save").unwrap();
    assert_eq!(fs::metadata(rig.path("pack.kdl")).unwrap().permissions().mode() & 0o777, 0o660);
}

#[test]
fn typed_text_keeps_each_untouched_lines_ending() {
    let rig = Rig::sketch("// one\r\n// two\nenemy wolf\r\n");
    let was = rig.text("pack.kdl");
    let value = was.replace("wolf", "bear\nenemy cub");
    rig.edit(json!({ "op": "text", "file": "pack.kdl", "value": value, "was": was })).unwrap();
    assert_eq!(rig.saved("pack.kdl"), b"// one\r\n// two\nenemy bear\r\nenemy cub\r\n");
}
