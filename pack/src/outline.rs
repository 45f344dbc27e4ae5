//! Authored files as they are written, for an editor that changes a few bytes and keeps the rest.
//!
//! Every range is in bytes of the decoded text, as a diagnostic's is.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use aggro_sim::brain::Registry;
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::files::{Sources, source, text};
use crate::reading::Cx;
use crate::report::{Diagnostics, Reporter};
use crate::syntax::kdl::Layout;
use crate::syntax::{Node, Value, kdl};
use crate::{schema, sheet};

/// A name, a value or a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Word {
    /// What the word means, with no quotes or escapes.
    pub text: String,
    /// The word's bytes, quotes included.
    pub range: Range<usize>,
}

/// `name arg key=value { children }`
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    pub name: Word,
    pub args: Vec<Word>,
    pub props: Vec<(Word, Word)>,
    pub children: Vec<Line>,
    /// The whole line, without the `;` or line break that ends it.
    pub range: Range<usize>,
    /// The braces round the line's children, and all between them.
    pub block: Option<Range<usize>>,
}

/// A KDL text's top-level nodes, or nothing if its syntax is at fault.
pub fn lines(text: &str) -> Option<Vec<Line>> {
    fn line(node: &Node, layout: &Layout) -> Line {
        let word = |value: &Value| Word {
            text: value.text.clone(),
            range: layout.words.get(&value.span.start).cloned().unwrap_or_default(),
        };
        let (range, block) = layout.nodes.get(&node.span().start).cloned().unwrap_or_default();
        Line {
            name: word(&node.name),
            args: node.args.iter().map(word).collect(),
            props: node.props.iter().map(|prop| (word(&prop.name), word(&prop.args[0]))).collect(),
            children: node.children.iter().map(|child| line(child, layout)).collect(),
            range,
            block,
        }
    }
    let mut layout = Layout::default();
    let nodes = kdl::parse_text("", text, &Reporter::default(), Some(&mut layout))?;
    Some(nodes.iter().map(|node| line(node, &layout)).collect())
}

/// `text` as one KDL value, in quotes only if it needs them.
pub fn spell(text: &str) -> String {
    let read = lines(&format!("a {text}")).unwrap_or_default();
    if matches!(&read[..], [line] if line.args.first().is_some_and(|arg| arg.text == text))
        && !text.contains(char::is_whitespace)
    {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if kdl::needs_escape(c) => quoted.extend(c.escape_unicode()),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// A spreadsheet's rows, without the empty ones.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sheet {
    /// What parts the cells. A workbook has no separator, and its ranges match only those of
    /// diagnostics.
    pub separator: Option<char>,
    /// Which row names the columns.
    pub header: usize,
    /// Each column's header in its one spelling.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Word>>,
}

/// A priority table or a balance sheet, or nothing if it cannot be read.
pub fn sheet(path: &str, bytes: &[u8], tab: Option<&str>) -> Option<Sheet> {
    let (declarations, report, registry) =
        (Default::default(), Reporter::default(), Registry::default());
    let sources = Sources::default().with(path, bytes);
    let (sources, models) = (&sources, &Default::default());
    let cx =
        Cx { sources, registry: &registry, report: &report, declarations: &declarations, models };
    let value = |text: &str| Value { text: text.to_owned(), ..Value::default() };
    let frame = ["name", "priority", "behavior", "number", "difficulty", "setting", "value"];
    let known = [&frame, &schema::LAYERED[..]].concat();
    let found = sheet::Sheet::open(
        &cx,
        &value(path),
        tab.map(value).as_ref(),
        &known,
        sheet::Blanks::Kept,
    )?;
    let (separator, header, rows) = found.as_written();
    let text = separator.and_then(|_| Text::decode(path, bytes)).map(|it| it.text);
    let word = |value: Value| {
        let (start, end) = (value.span.start as usize, value.span.end as usize);
        let quote = usize::from(text.as_ref().is_some_and(|text| text[..start].ends_with('"')));
        Word { text: value.text, range: start - quote..end + quote }
    };
    Some(Sheet {
        separator,
        header,
        columns: found.headers().map(|(_, name)| name).collect(),
        rows: rows.map(|row| row.into_iter().map(word).collect()).collect(),
    })
}

/// The path of the file that a pack means by `name`.
pub fn file_named(sources: &Sources, name: &str) -> Option<String> {
    let (declarations, report, registry) =
        (Default::default(), Reporter::default(), Registry::default());
    let models = &Default::default();
    let cx =
        Cx { sources, registry: &registry, report: &report, declarations: &declarations, models };
    cx.path(&Value { text: name.to_owned(), ..Value::default() })
}

/// The words that begin a declaration.
pub fn keywords() -> Vec<&'static str> {
    schema::keywords().collect()
}

/// The words that say what an `expect` looks for.
pub fn signs() -> Vec<&'static str> {
    crate::script::sign_words().collect()
}

/// What a pack can name in a model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelNames {
    pub clips: Vec<String>,
    /// The skeleton's bones, and then every other node that has a name.
    pub bones: Vec<String>,
}

/// The names in the model that a pack means by `name`, or nothing if it cannot be read.
pub fn model_names(sources: &Sources, name: &str) -> Option<ModelNames> {
    let model = crate::reading::models::open(sources, &file_named(sources, name)?).ok()?;
    let mut seen = std::collections::BTreeSet::from([""]);
    let nodes = model.bones().chain(model.nodes()).map(|node| model.name(node));
    let bones = nodes.filter(|name| seen.insert(name)).map(str::to_owned).collect();
    Some(ModelNames { clips: model.clip_names(), bones })
}

/// The files under `dir` that a pack can use, by their path within it. Links are followed.
pub fn files(dir: &Path) -> Result<BTreeMap<String, std::path::PathBuf>, Diagnostics> {
    Ok(source::list(dir)?)
}

/// Reads some of what [`files`] gave, within a pack's limits.
pub fn read<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a Path)>,
) -> Result<Sources, Diagnostics> {
    Sources::read_files(files)
}

/// A file's text, and how to write another in the same way.
#[derive(Clone, Debug)]
pub struct Text<'b> {
    pub text: String,
    encoding: &'static Encoding,
    mark: &'b [u8],
    body: &'b [u8],
}

/// A character that a file's encoding lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unwritable {
    pub character: char,
    pub encoding: &'static str,
}

impl<'b> Text<'b> {
    /// Decodes a file, or gives nothing if the checker would not take `bytes` for text.
    pub fn decode(path: &str, bytes: &'b [u8]) -> Option<Text<'b>> {
        let read = if source::extension(path) == "kdl" { text::unicode } else { text::legacy };
        let text = read(path, bytes, &Reporter::default())?;
        let (sniffed, mark) = text::sniff(bytes);
        let (mark, body) = bytes.split_at(mark);
        let gives = |it: &&'static Encoding| it.decode_without_bom_handling(body).0 == text;
        let encoding = [sniffed, WINDOWS_1252, SHIFT_JIS].into_iter().find(gives)?;
        Some(Text { text, encoding, mark, body })
    }

    pub fn encoding(&self) -> &'static str {
        self.encoding.name()
    }

    /// `text` in this file's encoding. A line that has not changed keeps its bytes, since Shift_JIS
    /// has two codes for some characters.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, Unwritable> {
        let (mut bytes, encoding) = (self.mark.to_vec(), self.encoding);
        if encoding == UTF_8 {
            bytes.extend(text.as_bytes());
        } else if encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            let before = self.body.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
            let kept: BTreeMap<_, _> =
                self.text.split_inclusive(['\n', '\r']).zip(before).collect();
            for line in text.split_inclusive(['\n', '\r']) {
                let lacks = |c: &char| encoding.encode(c.encode_utf8(&mut [0; 4])).2;
                match (kept.get(line), line.chars().find(lacks)) {
                    (Some(same), _) => bytes.extend(*same),
                    (None, None) => bytes.extend(&*encoding.encode(line).0),
                    (None, Some(character)) => {
                        return Err(Unwritable { character, encoding: encoding.name() });
                    }
                }
            }
        }
        Ok(bytes)
    }
}
