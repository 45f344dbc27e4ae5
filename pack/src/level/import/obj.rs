//! Reads the faces of a Wavefront OBJ file.

use super::contents::{Contents, Format, vertex};
use super::unreal;
use crate::files::text;
use crate::reading::Cx;
use crate::report::{Problem, Span};

/// Statements that say nothing of where faces are.
const IGNORED: &[&str] = &[
    "vt",
    "vn",
    "vp",
    "s",
    "l",
    "p",
    "mg",
    "mtllib",
    "usemtl",
    "maplib",
    "usemap",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
];

pub fn read(cx: &Cx, path: &str, bytes: &[u8]) -> Option<Contents> {
    // Names and comments may be in any 8-bit encoding, since only the numbers matter.
    let is_wide = bytes.iter().take(64).any(|byte| *byte == 0);
    let text = match is_wide {
        true => text::unicode(path, bytes, cx)?,
        false => String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned(),
    };
    let whole = cx.add_text(path, &text);
    let mut file = File { contents: Contents::new(Format::Obj), object: None };
    // One wrong line shifts every index after it, so the rest would only mislead.
    for (range, words) in statements(&text) {
        let span = whole.slice(range);
        file.statement(&words, span).map_err(|problem| cx.error(span, problem)).ok()?;
    }
    Some(file.contents)
}

/// Each statement's first line and its words, without comments, and joined where a line ends in `\`.
fn statements(text: &str) -> impl Iterator<Item = (std::ops::Range<usize>, Vec<&str>)> {
    let (mut lines, mut offset) = (text.split_inclusive(['\n', '\r']), 0);
    std::iter::from_fn(move || {
        let (mut range, mut words) = (None, Vec::new());
        for line in lines.by_ref() {
            let code = line.split(['#', '\u{1a}']).next().unwrap_or("").trim_end();
            let start = offset;
            offset += line.len();
            if !code.is_empty() {
                range.get_or_insert(start..start + code.len());
                words.extend(code.trim_end_matches('\\').split_whitespace());
                if !code.ends_with('\\') {
                    break;
                }
            }
        }
        Some((range?, words))
    })
}

struct File {
    contents: Contents,
    /// The name on the last `o` line, which each group after it has too.
    object: Option<usize>,
}

impl File {
    fn statement(&mut self, words: &[&str], span: Span) -> Result<(), Problem> {
        let Some((keyword, rest)) = words.split_first() else { return Ok(()) };
        match keyword.to_ascii_lowercase().as_str() {
            "v" => self.contents.vertices.push((vertex(rest)?, span)),
            "f" | "fo" => {
                let corners = rest.iter().map(|word| self.index(word)).collect::<Result<_, _>>()?;
                self.contents.add_face(corners, span)?;
            }
            "o" => self.object = Some(self.contents.begin_part(rest.join(" "), None)),
            "g" => _ = self.contents.begin_part(rest.join(" "), self.object),
            word if unreal::is_statement(word) => {
                self.contents.format = Format::UnrealNavigation;
                self.contents.unreal.statement(word, rest, span)?;
            }
            known if IGNORED.contains(&known) => {}
            _ => {
                let start: String = keyword.chars().take(20).collect();
                let hint = "export a Wavefront OBJ of polygons, as text";
                return Err(Problem::new(
                    format!("`{start}` is not an OBJ statement for polygons"),
                    hint,
                ));
            }
        }
        Ok(())
    }

    /// Reads a corner written `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative index counts back from
    /// the last vertex so far.
    fn index(&self, word: &str) -> Result<usize, Problem> {
        let written = word.split('/').next().and_then(|index| index.parse::<isize>().ok());
        let index = match written.ok_or_else(|| format!("`{word}` is not a vertex number"))? {
            back @ ..0 => self.contents.vertices.len().checked_add_signed(back),
            from_one => from_one.unsigned_abs().checked_sub(1),
        };
        let hint = "vertices count from 1, or back from -1";
        index.ok_or_else(|| Problem::new(format!("there is no vertex `{word}`"), hint))
    }
}
