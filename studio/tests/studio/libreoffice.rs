//! Sheets that LibreOffice saved. `fixtures/libreoffice/make.py` makes them again.

use aggro_pack::Sources;
use serde_json::{Value, json};

use crate::rig::Rig;

const PACK: &str = "enemy rat; enemy ogre { brain ogre }; brain ogre { table t }; difficulty hard
    motion ogre-swipe 60 { hitbox 30 33 damage=1 { arc radius=3 } }; motion ogre-slam extends=ogre-swipe\n";

fn fixture(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/studio/fixtures/libreoffice");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

/// A studio on a pack that uses a fixture, with the id of its document.
struct Sheet(Rig, String);

impl Sheet {
    fn open(name: &str, declarations: &str) -> Sheet {
        let files = Sources::sketch(&(PACK.to_owned() + &declarations.replace("FILE", name)));
        let sheet = Sheet(Rig::new(&files.with(name, fixture(name))), format!("file {name}"));
        sheet.assert_sound();
        sheet
    }

    fn assert_sound(&self) {
        let problems = self.0.view("")["index"]["problems"].take();
        assert!(
            problems.as_array().unwrap().iter().all(|it| it["severity"] != "error"),
            "{problems}"
        );
    }

    fn grid(&self) -> Value {
        self.0.view(&self.1)["document"]["grid"].take()
    }

    fn cells(&self) -> Vec<Value> {
        let rows = self.grid()["rows"].take();
        rows.as_array()
            .unwrap()
            .iter()
            .flat_map(|it| it["cells"].as_array().unwrap().clone())
            .collect()
    }

    /// Types each cell's own text into it, which must change nothing.
    fn retype(&self) {
        for cell in self.cells() {
            self.0.fill(&cell, cell["value"].as_str().unwrap()).unwrap();
        }
        assert_eq!(self.0.status()["revision"], 1);
    }

    /// Types into a cell. `{}` is what the grid shows there.
    fn change(&self, row: usize, column: usize, value: &str) {
        let cell = &self.grid()["rows"][row]["cells"][column];
        self.0.fill(cell, &value.replace("{}", cell["value"].as_str().unwrap())).unwrap();
    }
}

#[test]
fn an_edited_table_has_the_bytes_that_libreoffice_would_save() {
    for name in ["comma", "tab-utf16"] {
        let file = format!("{name}-before.csv");
        let sheet = Sheet::open(&file, "table t \"FILE\"");
        sheet.retype();
        sheet.change(0, 4, "55");
        sheet.change(0, 6, "{}!");
        sheet.change(1, 6, "{}!");
        sheet.0.edit(sheet.grid()["rows"][3]["remove"].take()).unwrap();
        sheet.0.edit(sheet.grid()["add"].take()).unwrap();
        assert!(
            sheet.0.saved(&file) == fixture(&format!("{name}-after.csv")),
            "{}",
            sheet.0.text(&file)
        );
        sheet.assert_sound();
    }
}

#[test]
fn a_german_balance_sheet_keeps_its_commas_quotes_and_encoding() {
    let file = "german-before.csv";
    let sheet = Sheet::open(file, "balance \"FILE\"; table t { row a priority=1 { idle } }");
    sheet.retype();
    sheet.change(0, 3, "5,25");
    sheet.change(0, 4, "{}!");
    sheet.change(1, 2, "300");
    assert!(sheet.0.saved(file) == fixture("german-after.csv"), "{}", sheet.0.text(file));
    sheet.0.fill(&sheet.grid()["new_column"], "radius").unwrap();
    sheet.change(1, 5, "0,8");
    assert!(sheet.0.text(file).ends_with("\"ogre\";\"hard\";300;3,50;;0,8\n"));
    sheet.assert_sound();
}

#[test]
fn a_workbook_shows_what_its_csv_does_and_is_never_written() {
    let file = "workbook-before.xlsx";
    let [book, csv] = [file, "comma-before.csv"].map(|it| Sheet::open(it, "table t \"FILE\""));
    let (cells, plain) = (book.cells(), csv.cells());
    assert_eq!((cells.len(), &cells[12]["value"]), (plain.len(), &json!("300")));
    // The grid shows a workbook's notes and signs as the checker reads them.
    for (cell, plain) in cells.iter().zip(&plain) {
        let text = plain["value"].as_str().unwrap();
        assert!(cell["edit"].is_null());
        assert!(cell["value"] == text || !text.is_ascii() || text.contains('\n'), "{cell}");
    }
    let rename = json!({ "op": "rename", "key": "pack.kdl#4", "value": "swat" });
    assert!(book.0.edit(rename).unwrap_err().contains("its own program"));
    assert!(book.0.saved(file) == fixture(file));
}
