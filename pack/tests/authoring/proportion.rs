//! A check's memory and work stay in proportion to its files, however wrong or repetitive they are.
//! Allocations stand for work, since they do not depend on the machine.

use allocation_counter::{AllocationInfo, measure};

use super::sheets::workbook;
use super::*;

/// What checking `sources` allocated, and the first thing that it said.
fn cost(sources: &Sources) -> (AllocationInfo, String) {
    let (registry, mut said) = (Registry::default(), String::new());
    let cost = measure(|| {
        let found = check(sources, &registry).diagnostics;
        said.extend(found.all().first().map(|first| first.message.as_str()));
    });
    (cost, said)
}

fn balance(bytes: impl AsRef<[u8]>) -> Sources {
    Sources::sketch("enemy a; balance \"b.csv\"").with("b.csv", bytes)
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[track_caller]
fn assert_peak(sources: &Sources, cause: &str, most_bytes: usize) {
    let (cost, said) = cost(sources);
    assert!(said.contains(cause), "{said}");
    assert!(cost.bytes_max <= most_bytes as u64, "{} bytes, over {most_bytes}", cost.bytes_max);
}

#[test]
fn a_sheet_takes_a_small_multiple_of_its_size() {
    let notes = format!("enemy{}\n", numbered(255, |n| format!(",#{n}")));
    let meters = format!("enemy{}\n", numbered(255, |n| format!(",meter.m{n}")));
    for (header, cell, times) in [(&notes, ",", 4), (&notes, ",1", 16), (&meters, ",1", 16)] {
        let text = header.clone() + &format!("b{}\n", cell.repeat(255)).repeat(2000);
        assert_peak(&balance(&text), "unknown enemy", times * text.len());
    }
}

#[test]
fn a_priority_table_with_too_many_rows_is_counted_and_not_kept() {
    let text = "name,priority,behavior\n".to_owned() + &"row,1,idle\n".repeat(30_000);
    let sources = Sources::sketch("table t \"t.csv\"; brain b { table t }; enemy a { brain b }");
    assert_peak(&sources.with("t.csv", &text), "this has 30000", 16 * text.len());
}

#[test]
fn merged_cells_take_little_memory_each() {
    let columns = ["A", "B"].map(|it| format!("<mergeCell ref='{it}1:{it}50000'/>")).concat();
    let tab = format!("<s><row><c><v>1</v></c><c><v>2</v></c></row>{columns}</s>");
    assert_peak(&balance(workbook(&tab)), "has no header row", 100 * 100_000);
}

#[test]
fn a_workbook_whose_xml_would_take_quadratic_time_is_refused() {
    let attributes = format!("<s {}/>", numbered(50_000, |n| format!("a{n}='' ")));
    let namespaces = numbered(50, |n| format!("<s xmlns:a{n}='a' xmlns:b{n}='b'>"));
    for tab in [attributes, namespaces] {
        assert!(cost(&balance(workbook(&tab))).1.contains("too many attributes"));
    }
}

#[test]
fn inherited_values_count_toward_the_limit_on_expansion() {
    let heirs = numbered(4000, |n| format!("enemy e{n} extends=e\n"));
    let text =
        format!("enemy e {{ brain b text={} }}\nbrain b text=a\n{heirs}", "a".repeat(1 << 20));
    assert_peak(&Sources::sketch(&text), "expands to more than", 300 << 20);
}

#[test]
fn parsing_stops_at_the_limit_on_nodes() {
    let sources = Sources::default().with("pack.kdl", "a;".repeat(1 << 20));
    assert_peak(&sources, "at most 500000 nodes", 100 << 20);
}

/// Fails unless each fault past the first thousands costs at most `most` allocations, which must
/// cover reading it, but leaves nothing for a message or a search for the nearest name.
#[track_caller]
fn assert_flood_is_cheap(most: u64, with_faults: impl Fn(usize) -> Sources) {
    let [(few, said), (many, _)] = [4000, 8000].map(|faults| cost(&with_faults(faults)));
    assert_ne!(said, "");
    let each = many.count_total.saturating_sub(few.count_total) / 4000;
    assert!(each <= most, "{each} allocations for each `{said}`");
}

#[test]
fn a_flood_of_faults_costs_no_more_than_reading_it() {
    let enemies = numbered(500, |n| format!("enemy kind-{n}\n"));
    let kdl = |open: &str, line: &str, faults: usize| {
        Sources::sketch(&format!("{enemies}{open} {{\n{}}}", line.repeat(faults)))
    };
    assert_flood_is_cheap(10, |n| balance("enemy,health\n".to_owned() + &"a,5\n".repeat(n)));
    assert_flood_is_cheap(10, |n| Sources::sketch(&"enemy a\n".repeat(n)));
    assert_flood_is_cheap(10, |n| kdl("enemy a", "helth 5\n", n));
    assert_flood_is_cheap(12, |n| kdl("enemy a", "health 5\n", n));
    assert_flood_is_cheap(12, |n| kdl("difficulty hard", "enemy kind-x\n", n));
    assert_flood_is_cheap(12, |n| kdl("encounter e", "spawn kind-x\n", n));
}
