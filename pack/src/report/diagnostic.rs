//! What a check tells the author, and how it is shown.

use std::fmt;
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};
use serde::Serialize;

use super::source_text::SourceText;

/// How much of a long line is shown on either side of a fault, and of the fault itself, in bytes.
const EXCERPT_REACH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// One fault, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// The path within the pack.
    pub file: String,
    /// The line, or a sheet's row, counted from 1. It is zero when the fault is the whole file's.
    pub line: u32,
    /// The column in characters, counted from 1.
    pub column: u32,
    pub message: String,
    pub hint: Option<String>,
    /// The bytes at fault, in the file's text as UTF-8 without a byte order mark.
    pub range: Range<u32>,
    #[serde(skip)]
    excerpt: Option<Box<Excerpt>>,
}

/// The line at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
}

impl Diagnostic {
    pub(crate) fn about_file(file: &str, message: String) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            file: file.to_owned(),
            line: 0,
            column: 0,
            message,
            hint: None,
            range: 0..0,
            excerpt: None,
        }
    }

    /// Points the diagnostic at `range` of its file's text.
    pub(super) fn locate(&mut self, source: &SourceText, range: Range<u32>) {
        let text = &*source.text;
        let start = text.floor_char_boundary(range.start as usize);
        let line = source.line_of(start as u32);
        let Range { start: line_start, end: line_end } = source.line(line);
        let line_end = line_end.max(start);
        let end = (range.end as usize).clamp(start, line_end).min(start + EXCERPT_REACH);
        let end = text.floor_char_boundary(end);
        let from = text.floor_char_boundary(start.saturating_sub(EXCERPT_REACH)).max(line_start);
        let to = text.floor_char_boundary(end + EXCERPT_REACH).min(line_end);
        let (before, marked) = (printable(&text[from..start]), printable(&text[start..end]));
        let column = text[line_start..start].chars().count();
        (self.line, self.column, self.range) = (line, column as u32 + 1, range);
        self.excerpt = Some(Box::new(Excerpt {
            file: printable(&self.file),
            line: line as usize - 1,
            column,
            text: format!("{before}{marked}{} ", printable(&text[end..to])),
            marked: before.len()..before.len() + marked.len().max(1),
        }));
    }

    fn render(&self, handler: &GraphicalReportHandler, out: &mut String) -> fmt::Result {
        let (word, severity) = match self.severity {
            Severity::Error => ("error", miette::Severity::Error),
            Severity::Warning => ("warning", miette::Severity::Warning),
        };
        let message = match self.excerpt {
            None if !self.file.is_empty() => format!("{word}: {}: {}", self.file, self.message),
            _ => format!("{word}: {}", self.message),
        };
        let mut shown = MietteDiagnostic::new(printable(&message)).with_severity(severity);
        shown.help = self.hint.as_deref().map(printable);
        let Some(excerpt) = &self.excerpt else { return handler.render_report(out, &shown) };
        let shown = shown.with_label(LabeledSpan::underline(excerpt.marked.clone()));
        let report = miette::Report::new(shown).with_source_code(Excerpt::clone(excerpt));
        handler.render_report(out, report.as_ref())
    }
}

/// `text` without its control characters, so that an author cannot steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (file, whole) = (self.file.clone(), (0..self.text.len()).into());
        let text = self.text.as_bytes();
        Ok(Box::new(MietteSpanContents::new_named(file, text, whole, self.line, self.column, 1)))
    }
}

/// Everything that one check found, in order of file and line.
#[derive(Clone, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Diagnostics {
    pub fn all(&self) -> &[Diagnostic] {
        &self.0
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.0.iter().filter(|found| found.severity == severity).count()
    }

    /// Each diagnostic with its excerpt and hint, for a terminal or a log.
    pub fn render(&self, colour: bool) -> String {
        let theme =
            if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
        let mut out = String::new();
        for found in &self.0 {
            if found.render(&handler, &mut out).is_err() {
                out += &printable(&found.message);
            }
            out.push('\n');
        }
        out.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(only: Diagnostic) -> Diagnostics {
        Diagnostics(vec![only])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(false).trim_end())
    }
}

/// Debug output is the displayed text, so that a failed `unwrap` can be read.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
