//! A file's decoded text, with an index of its lines.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub struct SourceText {
    pub path: Arc<str>,
    pub text: Box<str>,
    /// Where each line but the first begins. Most checks never need it.
    line_starts: OnceCell<Vec<u32>>,
}

impl SourceText {
    pub fn new(path: &str, text: &str) -> SourceText {
        SourceText { path: path.into(), text: text.into(), line_starts: OnceCell::new() }
    }

    /// LF, CRLF and CR each end a line.
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices(['\n', '\r']);
            let ends = breaks.filter(|(at, _)| !self.text[*at..].starts_with("\r\n"));
            ends.map(|(at, _)| at as u32 + 1).collect()
        })
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|start| *start <= offset) as u32 + 1
    }

    /// The bytes of a line that [`SourceText::line_of`] gave, without its line break.
    pub fn line(&self, number: u32) -> Range<usize> {
        let (starts, index) = (self.line_starts(), number as usize - 1);
        let start = index.checked_sub(1).map_or(0, |before| starts[before] as usize);
        let end = starts.get(index).map_or(self.text.len(), |next| *next as usize);
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }
}
