//! Collects faults while a pack is compiled, so that all of them are told at once.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::diagnostic::{Diagnostic, Diagnostics, Severity};
use super::nearest;
use super::source_text::SourceText;
use crate::limits::{MAX_DIAGNOSTICS, MAX_EXPANDED};

/// Names that a hint lists in full.
const LISTED: usize = 24;
/// Errors, repeats included, after which a check stops looking for more.
const MAX_RAISED: usize = 10 * MAX_DIAGNOSTICS;

/// A run of bytes in a text that the report knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The part of this span that `range` picks out, counted from its start.
    pub fn slice(self, range: std::ops::Range<usize>) -> Span {
        let at = |offset: usize| (self.start as usize + offset).min(self.end as usize) as u32;
        Span { file: self.file, start: at(range.start), end: at(range.end) }
    }
}

/// What is wrong, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub message: String,
    pub hint: Option<String>,
}

impl Problem {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Problem {
        Problem { message: message.into(), hint: Some(hint.into()) }
    }

    /// A setting or a line that does nothing. `what` is how the author wrote it.
    pub fn idle(what: &str, why: impl std::fmt::Display, hint: impl Into<String>) -> Problem {
        Problem::new(format!("`{what}` has no effect: {why}"), hint)
    }

    /// `name` is no known `what`. The hint gives the nearest that is, or lists them.
    pub fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Problem {
        let mut known: Vec<&str> = known.into_iter().collect();
        known.sort_unstable();
        known.dedup();
        let hint = match nearest(name, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => "there are none to choose from".to_owned(),
            None if known.len() > LISTED => {
                format!("choose from: {}, …", known[..LISTED].join(", "))
            }
            None => format!("choose from: {}", known.join(", ")),
        };
        Problem::new(format!("unknown {what} `{name}`"), hint)
    }
}

impl<T: Into<String>> From<T> for Problem {
    fn from(message: T) -> Problem {
        Problem { message: message.into(), hint: None }
    }
}

/// Shortens a long message. Messages quote the author's text, which may be of any length.
fn clipped(mut text: String) -> String {
    if text.len() > 600 {
        let middle = text.floor_char_boundary(200)..text.floor_char_boundary(text.len() - 200);
        text.replace_range(middle, "…");
    }
    text
}

#[derive(Default)]
pub struct Reporter {
    texts: RefCell<Vec<Rc<SourceText>>>,
    /// The indices in `texts` of each path's texts. A workbook has one for each tab.
    texts_by_path: RefCell<BTreeMap<String, Vec<usize>>>,
    found: RefCell<Vec<Diagnostic>>,
    /// How many of `found` are errors, and how many are warnings.
    kept: [Cell<usize>; 2],
    errors: Cell<usize>,
    spent: Cell<usize>,
    /// Where each compiled node was written, by difficulty and brain.
    pub brain_spans: RefCell<Vec<Vec<Vec<Span>>>>,
    /// The conditions that hold only when there is a target.
    pub target_guards: RefCell<BTreeSet<Span>>,
}

impl Reporter {
    /// Makes a file's decoded text known, and gives the span of all of it.
    pub fn add_text(&self, path: &str, text: &str) -> Span {
        let mut texts = self.texts.borrow_mut();
        let mut by_path = self.texts_by_path.borrow_mut();
        let alike = by_path.entry(path.to_owned()).or_default();
        let known = alike.iter().copied().find(|index| *texts[*index].text == *text);
        let index = known.unwrap_or_else(|| {
            alike.push(texts.len());
            texts.push(Rc::new(SourceText::new(path, text)));
            texts.len() - 1
        });
        // File 0 is nowhere, so that the default span points at nothing.
        Span { file: index as u32 + 1, start: 0, end: text.len() as u32 }
    }

    pub fn error(&self, span: Span, problem: impl Into<Problem>) {
        self.add(Severity::Error, &self.source(span).path, Some(span), problem.into());
    }

    pub fn warning(&self, span: Span, problem: impl Into<Problem>) {
        self.add(Severity::Warning, &self.source(span).path, Some(span), problem.into());
    }

    /// Reports that `name` is no known `what`. The search for the nearest that is known is skipped
    /// once the error would not be shown.
    pub fn unknown<'a>(
        &self,
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        match self.is_flooded() {
            true => self.errors.set(self.errors.get() + 1),
            false => self.error(span, Problem::unknown(what, name, known)),
        }
    }

    /// Whether there are so many errors that no more will be shown. Any long loop may stop then.
    pub fn is_flooded(&self) -> bool {
        self.kept[Severity::Error as usize].get() == MAX_DIAGNOSTICS || self.errors() > MAX_RAISED
    }

    /// An error that belongs to no one line.
    pub fn file_error(&self, path: &str, problem: impl Into<Problem>) {
        self.add(Severity::Error, path, None, problem.into());
    }

    /// How many errors have been raised, repeats included. Compare two counts to learn whether
    /// the work between them failed.
    pub fn errors(&self) -> usize {
        self.errors.get()
    }

    /// How many errors and warnings have been kept.
    pub fn count(&self) -> usize {
        self.found.borrow().len()
    }

    /// Those that have been kept since there were `count`.
    pub fn found_since(&self, count: usize) -> Vec<Diagnostic> {
        self.found.borrow()[count..].to_vec()
    }

    /// Gives a warning of an earlier check again, about a file that has not changed.
    pub fn repeat_warning(&self, warning: Diagnostic) {
        let kept = &self.kept[Severity::Warning as usize];
        if kept.get() < MAX_DIAGNOSTICS && !self.found.borrow().contains(&warning) {
            kept.set(kept.get() + 1);
            self.found.borrow_mut().push(warning);
        }
    }

    /// Accounts for `amount` nodes or frames that a few words at `span` expand to. It gives nothing
    /// once the pack has grown too large, which is reported once.
    pub fn spend(&self, span: Span, amount: usize) -> Option<()> {
        let before = self.spent.replace(self.spent.get().saturating_add(amount));
        if before <= MAX_EXPANDED && self.spent.get() > MAX_EXPANDED {
            self.error(
                span,
                format!("the pack expands to more than {MAX_EXPANDED} nodes and frames"),
            );
        }
        (self.spent.get() <= MAX_EXPANDED).then_some(())
    }

    /// `file:line`, for a message that mentions a second place.
    pub fn place(&self, span: Span) -> String {
        let source = self.source(span);
        format!("{}:{}", source.path, source.line_of(span.start))
    }

    pub fn finish(self) -> Diagnostics {
        let (is_cut_short, errors) = (self.is_flooded(), self.kept[Severity::Error as usize].get());
        let mut found = self.found.into_inner();
        found.sort_by(|a, b| (&a.file, a.range.start).cmp(&(&b.file, b.range.start)));
        if is_cut_short {
            let message = format!("only the first {errors} errors are shown");
            found.push(Diagnostic::about_file("", message));
        }
        Diagnostics(found)
    }

    /// The text that `span` is in, which is empty for the default span.
    pub fn source(&self, span: Span) -> Rc<SourceText> {
        let index = (span.file as usize).checked_sub(1);
        index.and_then(|index| self.texts.borrow().get(index).cloned()).unwrap_or_default()
    }

    fn add(&self, severity: Severity, path: &str, span: Option<Span>, problem: Problem) {
        let (kept, is_flooded) = (&self.kept[severity as usize], self.is_flooded());
        self.errors.set(self.errors.get() + usize::from(severity == Severity::Error));
        if is_flooded || kept.get() == MAX_DIAGNOSTICS {
            return;
        }
        let range = span.map_or(0..0, |span| span.start..span.end);
        let problem =
            Problem { message: clipped(problem.message), hint: problem.hint.map(clipped) };
        let mut found = self.found.borrow_mut();
        // Each difficulty, and each user of a shared part, meets the same fault again.
        let repeats = |old: &Diagnostic| {
            old.range == range && old.file == path && old.message == problem.message
        };
        if found.iter().any(repeats) {
            return;
        }
        let mut diagnostic = Diagnostic::about_file(path, problem.message);
        (diagnostic.severity, diagnostic.hint) = (severity, problem.hint);
        if let Some(span) = span.filter(|span| span.file > 0) {
            diagnostic.locate(&self.source(span), range);
        }
        kept.set(kept.get() + 1);
        found.push(diagnostic);
    }
}
