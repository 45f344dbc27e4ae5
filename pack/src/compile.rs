//! The compiler's passes, in order.

use std::path::Path;

use aggro_sim::brain::Registry;
use aggro_sim::pack::{Pack, PackData};

use crate::book::Book;
use crate::context::Cx;
use crate::diagnostic::Diagnostics;
use crate::report::Report;
use crate::source::Sources;
use crate::{content, level};

/// The newest format of authored packs. Every earlier one still loads.
pub const FORMAT: u32 = 1;

/// What a check found. There is a pack unless there is an error.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checked {
    pub pack: Option<Pack>,
    pub diagnostics: Diagnostics,
}

impl Checked {
    /// Drops the warnings of a pack that compiled.
    pub fn into_result(self) -> Result<Pack, Diagnostics> {
        self.pack.ok_or(self.diagnostics)
    }
}

pub fn check(sources: &Sources, registry: &Registry) -> Checked {
    let report = Report::default();
    let pack = Book::read(sources, &report).and_then(|book| {
        let cx = Cx { sources, registry, report: &report, book: &book };
        let levels = level::compile(&cx);
        let difficulties = vec![content::compile(&cx, &levels)].into();
        (report.errors() == 0).then_some(())?;
        let pack = Pack::new(PackData { levels, difficulties }, registry);
        pack.map_err(|error| report.file_error("", error.to_string())).ok()
    });
    Checked { pack, diagnostics: report.finish() }
}

pub fn load_dir(dir: impl AsRef<Path>, registry: &Registry) -> Result<Pack, Diagnostics> {
    check(&Sources::read_dir(dir.as_ref())?, registry).into_result()
}

/// Compiles a pack that is all in one text.
pub fn from_kdl(text: &str, registry: &Registry) -> Result<Pack, Diagnostics> {
    check(&Sources::default().with("pack.kdl", text), registry).into_result()
}
