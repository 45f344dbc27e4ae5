//! Workbooks that real programs wrote. `fixtures/workbooks/make.py` makes them.

use std::io::{Cursor, Read, Write};

use super::*;

fn saved(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/authoring/fixtures/workbooks");
    std::fs::read(format!("{folder}/{name}.xlsx")).unwrap()
}

fn with(bytes: impl AsRef<[u8]>, setting: &str) -> Sources {
    let cast = "enemy wolf; enemy bear; difficulty easy; difficulty hard";
    Sources::sketch(&format!("{cast}; balance \"b.xlsx\" {setting}")).with("b.xlsx", bytes)
}

#[track_caller]
fn assert_means(bytes: &[u8], setting: &str, csv: &str) {
    assert_eq!(told(&with(bytes, setting)), "");
    assert_eq!(compile(&with(bytes, setting)).hash(), compile(&with(csv, "")).hash());
}

#[track_caller]
fn assert_refused(bytes: &[u8], setting: &str, cause: &str) {
    let checked = check(&with(bytes, setting), &Registry::default());
    let said = briefly(&checked.diagnostics);
    assert!(checked.pack.is_none() && said.contains(cause), "{setting}: {said}");
}

/// The workbook, with each part's name and text put through `change`.
fn repacked(bytes: &[u8], change: impl Fn(&str, String) -> Vec<(String, String)>) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for index in 0..old.len() {
        let (mut part, mut text) = (old.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        for (name, text) in change(str::from_utf8(part.name_raw()).unwrap(), text) {
            new.start_file(name, stored).unwrap();
            new.write_all(text.as_bytes()).unwrap();
        }
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn a_formula_that_was_never_calculated_is_refused_unless_it_is_a_note() {
    for writer in ["xlsxwriter", "xlsxwriter-manual", "openpyxl"] {
        let bytes = saved(&format!("formulas-{writer}"));
        for (tab, row) in [("Zero", 2), ("Sum", 2), ("Heading", 1), ("Array", 2)] {
            assert_refused(&bytes, &format!("sheet={tab}"), "saved without its result");
            assert_refused(&bytes, &format!("sheet={tab}"), &format!("b.xlsx:{row}:"));
        }
        assert_means(&bytes, "sheet=Note", "enemy,health,speed\nwolf,20,0");
    }
}

#[test]
fn a_calculated_formula_is_read_even_if_it_is_zero() {
    let bytes = saved("formulas-libreoffice");
    assert_means(&bytes, "sheet=Zero", "enemy,health,speed\nwolf,20,0");
    assert_means(&bytes, "sheet=Sum", "enemy,health,speed\nwolf,20,5");
    assert_means(&bytes, "sheet=Heading", "enemy,health,speed\nwolf,20,5");
    assert_means(&bytes, "sheet=Array", "enemy,speed\nwolf,5");

    // Excel saves the order in which it calculated, whatever it asks of the next program.
    let chained = repacked(&saved("formulas-xlsxwriter"), |name, text| {
        let chain =
            (name == "xl/workbook.xml").then(|| ("xl/calcChain.xml".into(), "<calcChain/>".into()));
        [(name.into(), text)].into_iter().chain(chain).collect()
    });
    assert_means(&chained, "sheet=Zero", "enemy,health,speed\nwolf,20,0");
}

#[test]
fn a_merged_value_fills_all_that_it_covers_and_a_label_only_its_first_column() {
    let meant = "enemy,setting,value,easy,hard
        wolf,health,,90,90
        wolf,turn-rate,,90,90
        bear,corpse,2s,2s,2s
        bear,speed,3,3,";
    for writer in ["xlsxwriter", "libreoffice"] {
        let bytes = saved(&format!("merges-{writer}"));
        assert_means(&bytes, "", meant);
        let shown = aggro_pack::outline::sheet("b.xlsx", &bytes, None).unwrap();
        let row: Vec<_> = shown.rows[shown.header + 3].iter().map(|it| &it.text).collect();
        assert_eq!(row[..7], ["", "wolf", "", "turn-rate", "", "90", "90"]);
    }
}

#[test]
fn the_limits_hold_only_for_the_tab_that_is_read() {
    let bytes = saved("tabs-xlsxwriter");
    assert_means(&bytes, "", "enemy,health\nwolf,20");
    assert_refused(&bytes, "sheet=Wide", "on the tab `Wide`, a sheet may have at most");
    assert_refused(&bytes, "sheet=Wide", "KN1 is past");
    assert_refused(&bytes, "sheet=Long", "A70000 is past");

    let swollen = |part: &str| {
        repacked(&bytes, |name, text| {
            let padding = " ".repeat(if name.ends_with(part) { 8 << 20 } else { 0 });
            vec![(name.into(), text.replace("</sheetData>", &(padding + "</sheetData>")))]
        })
    };
    let one_check =
        |part| briefly(&check(&with(swollen(part), ""), &Registry::default()).diagnostics);
    assert_eq!(one_check("worksheets/sheet1.xml"), "");
    // The table is not passed over for a tab that is smaller and less like it.
    assert!(
        one_check("worksheets/sheet2.xml").contains("on the tab `Enemies`, a workbook may unpack")
    );
}

#[test]
fn a_conditional_format_does_not_change_what_a_cell_holds() {
    assert_means(&saved("conditional-openpyxl"), "", "enemy,speed,resist.physical\nwolf,3.5,25");
}

#[test]
fn a_part_is_found_however_its_name_is_spelled() {
    let moved = |text: &str| {
        (text.replace("sharedStrings.xml", "words.xml").replace("styles.xml", "looks.xml"))
            .replace("workbook.xml", "book.xml")
    };
    type Change<'a> = &'a dyn Fn(&str, String) -> (String, String);
    let changes: [Change; 5] = [
        &|name, text| (name.replace("sharedStrings", "SharedStrings"), text),
        &|name, text| (name.to_uppercase(), text),
        &|name, text| (name.replace('/', "\\"), text),
        &|name, text| {
            (name.into(), text.replace("Target=\"worksheets", "Target=\"../XL/./worksheets"))
        },
        &|name, text| (moved(name), moved(&text)),
    ];
    for (file, meant) in [
        ("tabs-xlsxwriter", "enemy,health\nwolf,20"),
        ("conditional-openpyxl", "enemy,speed,resist.physical\nwolf,3.5,25"),
    ] {
        for change in changes {
            assert_means(&repacked(&saved(file), |name, text| vec![change(name, text)]), "", meant);
        }
    }
}

#[test]
fn a_workbook_that_has_lost_its_text_is_called_damaged() {
    let bytes = repacked(&saved("tabs-xlsxwriter"), |name, text| {
        if name == "xl/sharedStrings.xml" { vec![] } else { vec![(name.into(), text)] }
    });
    assert_refused(&bytes, "", "the text of a cell is missing");
}
