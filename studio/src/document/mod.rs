//! What the page shows of the pack: a list of its parts, and each part ready to draw and edit.

mod difficulties;
mod fields;
mod grid;
mod index;
mod lists;
mod motion;
mod node;
mod overrides;
mod palette;
mod settings;

use aggro_pack::outline::{Line, Text};
use aggro_sim::brain::Registry;
use serde::Serialize;

use self::grid::Grid;
pub use self::index::Index;
use self::motion::TimeBar;
use self::node::Node;
pub use self::palette::palette;
use crate::analysis::Analysis;
use crate::edit::with_plain_endings;
use crate::key::{Key, prop, title};

/// The page shows a text of up to this many bytes.
const MAX_SOURCE_BYTES: usize = 2 << 20;
const DIFFICULTIES: &str = "numbers by difficulty";

pub fn is_kdl(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".kdl")
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// A document's name, which stays the same while its file is edited.
fn id(sort: &str, name: &str) -> String {
    format!("{sort} {name}")
}

#[derive(Default, Serialize)]
pub struct Document {
    node: Option<Node>,
    grid: Option<Grid>,
    motion: Option<TimeBar>,
    source: Option<Excerpt>,
}

#[derive(Serialize)]
struct Excerpt {
    file: String,
    text: String,
    encoding: &'static str,
    /// Where the declaration begins, from 1.
    line: usize,
}

/// Makes the parts of documents.
#[derive(Clone, Copy)]
pub struct DocumentBuilder<'a> {
    pub analysis: &'a Analysis,
    pub registry: &'a Registry,
}

impl DocumentBuilder<'_> {
    pub fn document(self, id: &str) -> Option<Document> {
        if id == DIFFICULTIES {
            return Some(Document { grid: Some(self.difficulties()), ..Document::default() });
        }
        let (sort, name) = id.split_once(' ')?;
        if sort == "file" {
            self.analysis.files.get(name)?;
            let (grid, source) = (self.sheet(name, None), self.source(name, 0));
            return Some(Document { grid, source, ..Document::default() });
        }
        let (key, line) = self.analysis.declaration(sort, name)?;
        let sheet = self.sheet_of(line).and_then(|file| self.sheet(&file, prop(line, "sheet")));
        Some(Document {
            grid: sheet.or_else(|| self.rows(&key, line)),
            motion: (sort == "motion").then(|| self.time_bar(&key, line)),
            source: self.source(&key.file, line.range.start),
            node: Some(self.note_overrides(line, self.node(key, line, None))),
        })
    }

    /// The spreadsheet that a declaration is kept in.
    fn sheet_of(self, line: &Line) -> Option<String> {
        let name = match line.name.text.as_str() {
            "balance" => title(line),
            "table" => prop(line, "file").or(line.args.get(1).map(|file| file.text.as_str()))?,
            _ => return None,
        };
        aggro_pack::outline::file_named(&self.analysis.files, name)
    }

    fn source(self, file: &str, offset: usize) -> Option<Excerpt> {
        let bytes = self.analysis.files.get(file)?;
        let is_shown = bytes.len() <= MAX_SOURCE_BYTES && !is_workbook(bytes);
        let decoded = Text::decode(file, bytes).filter(|_| is_shown)?;
        Some(Excerpt {
            file: file.to_owned(),
            line: 1 + with_plain_endings(&decoded.text[..offset]).matches('\n').count(),
            text: with_plain_endings(&decoded.text),
            encoding: decoded.encoding(),
        })
    }
}

/// Each child of a node, with its key.
fn children<'l>(key: &'l Key, line: &'l Line) -> impl Iterator<Item = (Key, &'l Line)> + Clone {
    line.children.iter().enumerate().map(|(index, child)| (key.child(index), child))
}
