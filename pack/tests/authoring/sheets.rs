//! Sheets as spreadsheets save them, read here as balance tables.

use std::io::{Cursor, Write};

use encoding_rs::{SHIFT_JIS, WINDOWS_1252};

use super::*;

const CAST: &str = "damage-type fire; enemy 小鬼; enemy wolf; enemy Jäger; difficulty hard
    projectile ember speed=9 { damage fire 1 }\n";
const CLEAN: &str = "enemy,difficulty,health,speed,resist.fire
小鬼,,1250,3.5,100
小鬼,hard,1500,4.125,
wolf,,20,,-29
";
const WORKBOOK: &[u8] = include_bytes!("fixtures/balance.xlsx");

fn with(bytes: impl AsRef<[u8]>) -> Sources {
    Sources::sketch(&format!("{CAST}balance \"b.csv\"")).with("b.csv", bytes)
}

fn same(clean: &str, saved: impl AsRef<[u8]>) {
    let sources = with(&saved);
    assert_eq!(told(&sources), "");
    let shown = String::from_utf8_lossy(saved.as_ref());
    assert_eq!(compile(&sources).hash(), compile(&with(clean)).hash(), "{shown}");
}

#[test]
fn a_sheet_means_what_the_same_settings_mean_in_kdl() {
    let written = pack(
        "damage-type fire; enemy Jäger; projectile ember speed=9 { damage fire 1 }
         enemy 小鬼 health=1250 speed=3.5 { resist fire 100 }
         enemy wolf health=20 { resist fire -29 }
         difficulty hard { enemy 小鬼 health=1500 speed=4.125 }",
    );
    assert_eq!(compile(&with(CLEAN)).hash(), written.hash());
}

#[test]
fn every_encoding_gives_the_same_pack() {
    let marked = format!("\u{feff}{CLEAN}");
    same(CLEAN, &marked);
    for text in [&marked, CLEAN] {
        same(CLEAN, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        same(CLEAN, text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    }
    same(CLEAN, SHIFT_JIS.encode(CLEAN).0);
    // Each of these notes is valid Shift_JIS too.
    for note in ["", "éléphant", "it’s 90°", "Äxte"] {
        let western = format!("enemy,health,notes\nJäger,5,{note}\n");
        same("enemy,health\nJäger,5", WINDOWS_1252.encode(&western).0);
    }
    same("enemy,health\nJäger,5", "enemy,health\nJa\u{308}ger,5");
}

#[test]
fn every_separator_and_line_ending_gives_the_same_pack() {
    let commas = |text: String| text.replace("3.5", "3,5").replace("4.125", "4,125");
    for separator in [";", "\t"] {
        same(CLEAN, CLEAN.replace(',', separator));
        same(CLEAN, commas(CLEAN.replace(',', separator)));
        same(CLEAN, commas(CLEAN.replace(',', separator)).replace("1250", "1.250"));
    }
    same(CLEAN, CLEAN.replace("3.5", "\"3,5\"").replace("4.125", " \"4,125\""));
    same(CLEAN, CLEAN.replace("1250", "\"1,250\"").replace("1500", "1\u{a0}500"));
    same(CLEAN, CLEAN.replace("1250", "1.25E+03"));
    same(CLEAN, CLEAN.replace('\n', "\r\n"));
    same(CLEAN, CLEAN.replace('\n', "\r").trim_end());
}

#[test]
fn titles_notes_gaps_and_any_order_of_columns_give_the_same_pack() {
    same(
        CLEAN,
        "sep=;\nEnemy\nBalance, week 3;;;\n;;;\n\n\
         ; SPEED ;Notes;Resist.Fire;Health\u{3000};敵;Difficulty;# old health\n\
         ;;\"bites; \"\"hard\"\",\nand 1,000 times\";−29 %;２０;wolf;ALL;7\n\
         ;;;;;;;\n\
         // bosses\n\
         ;４．１２５;;;1500;小鬼;Hard\n\
         ; SPEED ;Notes;Resist.Fire;Health;敵;Difficulty;# old health\n\
         ;3.50;;100%; 1250 ;小鬼\n",
    );
}

#[test]
fn difficulties_may_be_columns() {
    same(
        CLEAN,
        "enemy,setting,value,Hard\n小鬼,health,1250,1500\n小鬼,Speed,3.5,4.125\n\
         小鬼,resist.fire,100\nwolf,health,20\nwolf,resist.fire,-29",
    );
    let text = "number life 1; enemy a health=$life; difficulty hard; balance \"n.csv\"";
    let pack = compile(&Sources::sketch(text).with("n.csv", "number,normal,hard\nlife,10,30"));
    let health = |level| kind(at(&pack, level), "a").build.health;
    assert_eq!((health("normal"), health("hard")), (10, 30));
}

#[test]
fn a_column_can_reach_inside_a_line() {
    let text = "enemy a { meter Bleed 5 regen=1 }
        motion m 60 { hitbox 20 22 damage=1 { arc radius=1 }; hitbox 40 42 damage=2 { arc radius=1 } }
        balance \"e.csv\"; balance \"m.csv\"";
    let sources = Sources::sketch(text)
        .with("e.csv", "enemy,meter.Bleed,meter.bleed.regen,sensors.sight\na,9,3,7")
        .with("m.csv", "motion,hitbox.40.damage,hitbox.arc.radius\nm,30,2");
    let written = "enemy a { meter Bleed 9 regen=3; sensors sight=7 }
        motion m 60 { hitbox 20 22 damage=1 { arc radius=2 }; hitbox 40 42 damage=30 { arc radius=2 } }";
    assert_eq!(compile(&sources).data(), pack(written).data());
}

#[test]
fn a_column_sets_a_brains_parameter_however_it_is_spelled() {
    let brain = "brain b Max_Rest=5 { idle for=$Max_Rest }\n";
    let sources = Sources::sketch(&format!("{brain}enemy a {{ brain b }}; balance \"e.csv\""))
        .with("e.csv", "enemy,Brain.Max_Rest\na,9");
    let written = pack(&format!("{brain}enemy a {{ brain b Max_Rest=9 }}"));
    assert_eq!(compile(&sources).data(), written.data());
}

#[test]
fn a_priority_table_gives_the_same_pack_however_it_is_saved() {
    let with = |bytes: &[u8]| compile(&Sources::starter().with("enemies/ogre.csv", bytes)).hash();
    let clean = "name,priority,behavior,condition,frequency,recast
swipe,1,attack ogre-swipe range=2.5,distance < 3.5 and health >= 20,75,30
叩き,1,attack ogre-slam,\"distance < min(3, 4)\",25,1200
wait,2,idle,,100,0";
    let saved = "オーガの行動表\r\n\r\nRecast;名前;備考; PRIORITY ;Behaviour;条件;Frequency\r\n\
        0;wait;;２;idle;;100\r\n;;;;;;\r\n\
        1.200;叩き;重い;1;attack ogre-slam;distance ＜ min（3, 4）;25\r\n\
        30;ｓｗｉｐｅ;;1;attack ogre-swipe range=2,5;distance < 3,5 and health ≧ ２０;75,0\r\n";
    assert_eq!(with(&SHIFT_JIS.encode(saved).0), with(clean.as_bytes()));
    assert_ne!(with(clean.replace("75", "76").as_bytes()), with(clean.as_bytes()));
}

#[test]
fn a_priority_table_that_lacks_or_misspells_a_column_says_so() {
    let said = |text: &str| told(&Sources::starter().with("enemies/ogre.csv", text));
    assert!(said("name,priority,behavior\na,#REF!,idle").contains("formula has an error"));
    assert!(said("name,behavior\na,idle").contains("there is no `priority` column"));
    assert!(said("name,priority,behavior,recats\na,1,idle,9").contains("did you mean `recast`?"));
    assert_eq!(
        said("name,priority,behavior,note,#recats\na,1,attack ogre-slam,x,9")
            .matches("column")
            .count(),
        0
    );
}

#[test]
fn a_workbook_gives_the_same_pack() {
    // It has several tabs, merged cells, rich text, a formula, percentages and a column of dates.
    same(CLEAN, WORKBOOK);
}

#[test]
fn what_is_ambiguous_or_wrong_names_its_cause_and_its_cell() {
    let faults: [&[u8]; 11] = [
        b"enemy;health;speed\nwolf;1.250;\n",
        b"enemy,health\nwolf,\"1,250\"\n",
        b"enemy,speed\nwolf,3,5\n",
        b"enemy,health,notes\nwolf,5,\"big\nwolf,6,\n",
        b"enemy,helth,armour\nwolf,5,6\n",
        b"enemy,health,Health\nwolf,5,6\n",
        b"enemy,difficulty,health\nwlf,,5\nwolf,hrad,5\n,hard,5\nwolf,,lots\n",
        b"enemy,health\nwolf,5\nwolf,6\n",
        b"1,2\n3,4\n",
        b"enemy,notes\nwolf,\xe9l\n",
        b"\xd0\xcf\x11\xe0",
    ];
    let mut shown = faults.map(|bytes| told(&with(bytes))).to_vec();
    for tab in ["faults", "Enemys"] {
        let text = format!("{CAST}balance \"b.xlsx\" sheet={tab}");
        shown.push(told(&Sources::sketch(&text).with("b.xlsx", WORKBOOK)));
    }
    assert!(!shown.contains(&String::new()));
    insta::assert_snapshot!(shown.join("\n\n"));
}

pub fn workbook(tab: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("xl/workbook.xml", "<w><sheet name='a' id='1'/></w>"),
        ("xl/_rels/workbook.xml.rels", "<r><Relationship Id='1' Target='/a.xml'/></r>"),
        ("xl/sharedStrings.xml", "<sst><si><t>小鬼</t><rPh><t>コオニ</t></rPh></si></sst>"),
        ("a.xml", tab),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_phonetic_guide_is_not_part_of_a_name() {
    let tab = "<s><row><c t='str'><v>enemy</v></c><c t='inlineStr'><is><t>health</t></is></c></row>
        <row><c t='s'><v>0</v></c><c><v>7</v></c></row></s>";
    same("enemy,health\n小鬼,7", workbook(tab));
}

#[test]
fn a_workbook_that_would_exhaust_memory_or_the_stack_is_refused() {
    let merged = "<s><row><c><v>1</v></c></row><mergeCell ref='A1:A99999999999'/></s>";
    for (tab, cause) in [
        (" ".repeat(9 << 20).as_str(), "may unpack to at most"),
        (&"<a>".repeat(100_000), "nests too deeply"),
        ("<s><row><c r='XFD1048576'><v>1</v></c></row></s>", "at most 65536 rows"),
        (merged, "at most 65536 rows"),
    ] {
        assert!(told(&with(workbook(tab))).contains(cause), "{cause}");
    }
}

#[test]
fn no_damage_to_a_file_makes_the_compiler_panic() {
    let mut dice = aggro_sim::dice::Dice::new(3);
    let kdl = include_bytes!("../../../packs/default/player.kdl");
    let noise = b"\"\\{}();=,.#/*-$\n\r\t\0 09\xe3\xff";
    let mut refused = 0;
    for _ in 0..600 {
        for (path, clean) in
            [("b.csv", CLEAN.as_bytes()), ("b.csv", WORKBOOK), ("built-in/class.kdl", kdl)]
        {
            let mut bytes = clean.to_vec();
            for _ in 0..=dice.below(3) {
                let at = dice.below(bytes.len() as u32) as usize;
                bytes[at] = noise[dice.below(noise.len() as u32) as usize];
            }
            refused += usize::from(!told(&with(CLEAN).with(path, bytes)).is_empty());
        }
    }
    assert!((600..1800).contains(&refused), "{refused}");
}
