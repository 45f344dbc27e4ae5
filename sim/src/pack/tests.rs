//! What a change to the content's types does to packs that were built before it, and after it.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::layout::{Layout, infer, read};
use super::*;
use crate::codec;
use crate::level::LevelData;

/// What a build with the type `T` makes of `value`, or the place and the problem.
fn carry<T: DeserializeOwned>(value: &impl Serialize) -> Result<T, String> {
    let layout = infer(value).unwrap();
    assert_eq!(layout.to_string().parse().as_ref(), Ok(&layout));
    read(&layout, &codec::encode(value), 1 << 20).map_err(|it| format!("{}: {it}", it.place()))
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Old {
    name: String,
    count: u8,
    kind: OldKind,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum OldKind {
    Plain,
    Timed(u16),
}

/// [`Old`], after each sort of change that needs no migration.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct New {
    kind: Option<NewKind>,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(rename = "count")]
    amount: i32,
    leash: Option<u32>,
    name: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum NewKind {
    Added,
    Timed(u32),
    Plain { delay: Option<u8> },
}

#[test]
fn an_older_pack_is_read_after_fields_and_variants_are_added_moved_and_widened() {
    let old = |kind| Old { name: "rat".into(), count: 251, kind };
    let new = |kind| New { name: "rat".into(), amount: 251, kind: Some(kind), ..New::default() };
    assert_eq!(
        carry(&vec![old(OldKind::Timed(300)), old(OldKind::Plain)]),
        Ok(vec![new(NewKind::Timed(300)), new(NewKind::Plain { delay: None })])
    );
}

#[test]
fn a_newer_pack_is_read_only_if_it_uses_nothing_new() {
    #[derive(Serialize)]
    struct Newer {
        tags: Vec<u8>,
        name: &'static str,
        leash: Option<u32>,
        count: u8,
        kind: NewKind,
    }
    let carried = |tags, leash, kind| carry(&Newer { tags, name: "rat", leash, count: 1, kind });
    let plain = |delay| NewKind::Plain { delay };
    let old = Old { name: "rat".into(), count: 1, kind: OldKind::Plain };
    assert_eq!(carried(vec![], None, plain(None)), Ok(old));
    let unknown = |place| Err(format!("{place}: this build does not know it"));
    assert_eq!(carried(vec![0], None, plain(None)), unknown("tags"));
    assert_eq!(carried(vec![], Some(0), plain(None)), unknown("leash"));
    assert_eq!(carried(vec![], None, plain(Some(0))), unknown("kind.Plain.delay"));
    assert_eq!(carried(vec![], None, NewKind::Added), unknown("kind.Added"));
    assert!(carried(vec![], None, NewKind::Timed(1 << 16)).is_err());
    assert_eq!(carry::<(u8,)>(&(1_u8, 0_u8)), Err(": this build does not know it".into()));
}

#[test]
fn every_sort_of_value_is_read_as_it_was_written() {
    let map = BTreeMap::from([("a".to_owned(), [true, false]), ("é".to_owned(), [false, true])]);
    let value = (i8::MIN, i64::MIN, i64::MAX, u64::MAX, u32::MAX, map, (), vec![None, Some(-1)]);
    assert_eq!(carry(&value), Ok(value));
}

#[test]
fn a_field_that_is_sometimes_skipped_has_no_layout() {
    #[derive(Serialize)]
    struct Skips {
        #[serde(skip_serializing_if = "Option::is_none")]
        leash: Option<u8>,
    }
    let refusal = infer(&Skips { leash: None }).unwrap_err();
    assert_eq!(refusal.to_string(), "`leash` is skipped in some values");
}

#[test]
fn a_layout_that_is_malformed_or_too_deep_is_refused() {
    let (deep, long) = ("?".repeat(100_000) + "u8", format!("{{{}:u8}}", "a".repeat(65)));
    for text in ["", "u9", "[u8", "(u8,)", "{a}", "<1=A,0=B>", "{\n:u8}", "u8u8", &deep, &long] {
        assert!(text.parse::<Layout>().is_err(), "{text}");
    }
}

/// Appends a value in which every option is present, and every list has each variant of its items.
fn example(layout: &Layout, turn: &mut BTreeMap<String, usize>, bytes: &mut Vec<u8>) {
    let mut next = || *turn.entry(layout.to_string()).and_modify(|it| *it += 1).or_default();
    match layout {
        Layout::Never => unreachable!("format 1 describes every type"),
        Layout::Bool => bytes.push((next() % 3 == 0).into()),
        Layout::U8 | Layout::I8 | Layout::Uint | Layout::Int => bytes.push((next() % 251) as u8),
        Layout::Text => bytes.extend([1, b'a' + (next() % 26) as u8]),
        Layout::Option(inner) => {
            bytes.push(1);
            example(inner, turn, bytes);
        }
        Layout::List(inner) => {
            let count = if inner.to_string().contains('<') { 5 } else { 1 };
            bytes.push(count);
            (0..count).for_each(|_| example(inner, turn, bytes));
        }
        Layout::Tuple(parts) => parts.iter().for_each(|part| example(part, turn, bytes)),
        Layout::Struct(fields) => fields.iter().for_each(|it| example(&it.1, turn, bytes)),
        Layout::Enum(variants) => {
            let variant = &variants[next() % variants.len()];
            bytes.push(variant.number as u8);
            example(&variant.holds, turn, bytes);
        }
    }
}

/// A pack's content, with levels that need not be sound.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Unchecked {
    levels: Vec<LevelData>,
    difficulties: Vec<Content>,
}

#[test]
fn every_field_and_variant_of_format_1_is_still_read() {
    let (layout, mut turns, mut bytes) = (&*file::FORMAT_1_LAYOUT, BTreeMap::new(), Vec::new());
    example(layout, &mut turns, &mut bytes);
    for (text, turn) in &turns {
        if let Ok(Layout::Enum(variants)) = text.parse() {
            assert!(turn + 1 >= variants.len(), "the example lacks a variant of {text}");
        }
    }
    let content: Unchecked = read(layout, &bytes, usize::MAX).unwrap_or_else(|error| {
        panic!("in `{}`, {error}; see \"Changing content\" in docs/compatibility.md", error.place())
    });
    let (layout, bytes) = (infer(&content).unwrap(), codec::encode(&content));
    assert!(read::<Unchecked>(&layout, &bytes, usize::MAX).unwrap() == content);
}

#[test]
fn a_later_format_and_an_unknown_field_ask_for_a_later_release() {
    let refusal = |layout: &str, format: u8| {
        let mut bytes = [file::header(&layout.parse().unwrap()), vec![0, 0, 0]].concat();
        bytes[44] = format;
        file::reseal(&mut bytes);
        Pack::load(&bytes, &Registry::default()).unwrap_err()
    };
    let layout = "{levels:[never],difficulties:[never],weather:uint}";
    assert_eq!(refusal(layout, 3), PackError::Newer("format 3".into()));
    assert_eq!(refusal(layout, 2), PackError::Newer("`weather`".into()));
    assert!(refusal(layout, 2).needs_another_build());
}
