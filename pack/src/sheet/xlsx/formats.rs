//! Number formats, which tell 100% from 1, and a date from a number.

use std::collections::BTreeMap;

use roxmltree::Node as Xml;

use super::xml::all;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Plain,
    Percent,
    Date,
}

/// The number format of each cell style.
pub fn of_cell_styles(styles: Xml) -> Vec<Format> {
    let listed = |list, item| all(styles, list).take(1).flat_map(move |list| all(list, item));
    // Conditional formats have number formats too, outside this list and with ids of their own.
    let custom: BTreeMap<_, _> = listed("numFmts", "numFmt")
        .filter_map(|own| {
            Some((own.attribute("numFmtId")?, format_of(own.attribute("formatCode")?)))
        })
        .collect();
    let format = |style: Xml| {
        let id = style.attribute("numFmtId").unwrap_or("0");
        custom.get(id).copied().unwrap_or(match id.parse() {
            Ok(9 | 10) => Format::Percent,
            Ok(14..=22 | 27..=36 | 45..=47 | 50..=58) => Format::Date,
            _ => Format::Plain,
        })
    };
    listed("cellXfs", "xf").map(format).collect()
}

fn format_of(code: &str) -> Format {
    let (mut chars, mut format) = (code.chars(), Format::Plain);
    while let Some(c) = chars.next() {
        match c {
            '"' => _ = chars.find(|c| *c == '"'),
            '[' => _ = chars.find(|c| *c == ']'),
            '\\' | '_' | '*' => _ = chars.next(),
            '%' => return Format::Percent,
            'd' | 'm' | 'y' | 'h' | 's' | 'D' | 'M' | 'Y' | 'H' => format = Format::Date,
            _ => {}
        }
    }
    format
}
