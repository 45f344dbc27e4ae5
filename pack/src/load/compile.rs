//! The compiler's passes, in order.

use std::path::Path;

use aggro_sim::brain::Registry;
use aggro_sim::pack::{Pack, PackData};

use crate::brain::{BrainMap, Site};
use crate::files::Sources;
use crate::layers::{Difficulty, Manifest, balance, difficulty};
use crate::level::Floors;
use crate::reading::{Cx, Declarations};
use crate::report::{Diagnostics, Reporter};
use crate::schema::blocks::named;
use crate::schema::blocks::pack::number;
use crate::script::{self, Test};
use crate::{content, idle, level};

/// What a check found. There is a pack unless there is an error.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    pub pack: Option<Pack>,
    pub diagnostics: Diagnostics,
    /// The pack's own tests.
    pub tests: Vec<Test>,
    pub brain_map: BrainMap,
    /// The conditions that promise a target to what they guard, even in a pack with errors.
    pub target_guards: Vec<Site>,
}

impl Checked {
    /// Drops the warnings of a pack that compiled.
    pub fn into_result(self) -> Result<Pack, Diagnostics> {
        self.pack.ok_or(self.diagnostics)
    }
}

/// Compiles a pack, and tells every error and warning. It writes nothing to disk.
pub fn check(sources: &Sources, registry: &Registry) -> Checked {
    check_with(sources, registry, None, None)
}

/// As [`check`], but keeps bakes in the user's cache folder, for later runs.
pub fn check_cached(sources: &Sources, registry: &Registry) -> Checked {
    check_with(sources, registry, super::cache::folder().as_deref(), None)
}

/// As [`check_cached`], for an editor that checks one pack again and again, and keeps `floors` between.
pub fn check_again(sources: &Sources, registry: &Registry, floors: &Floors) -> Checked {
    check_with(sources, registry, super::cache::folder().as_deref(), Some(floors))
}

fn check_with(
    sources: &Sources,
    registry: &Registry,
    cache: Option<&Path>,
    floors: Option<&Floors>,
) -> Checked {
    let report = Reporter::default();
    let compiled = Declarations::read(sources, &report).and_then(|declarations| {
        let models = &Default::default();
        compile(
            &Cx { sources, registry, report: &report, declarations: &declarations, models },
            cache,
            floors,
        )
    });
    let brain_map = BrainMap::new(report.brain_spans.take(), &report);
    let target_guards = Site::all(report.target_guards.take(), &report);
    Checked {
        diagnostics: report.finish(),
        brain_map,
        target_guards,
        ..compiled.unwrap_or_default()
    }
}

/// Reads a folder and checks it.
pub fn check_dir(dir: impl AsRef<Path>, registry: &Registry) -> Checked {
    match Sources::read_dir(dir.as_ref()) {
        Ok(sources) => check_cached(&sources, registry),
        Err(diagnostics) => Checked { diagnostics, ..Checked::default() },
    }
}

/// Compiles the pack in a folder.
pub fn load_dir(dir: impl AsRef<Path>, registry: &Registry) -> Result<Pack, Diagnostics> {
    check_dir(dir, registry).into_result()
}

fn compile(cx: &Cx, cache: Option<&Path>, floors: Option<&Floors>) -> Option<Checked> {
    let manifest = Manifest::read(cx)?;
    let names = difficulty::names(cx, &manifest);
    let balance = balance::read(cx, &names);
    let difficulties: Vec<_> =
        names.iter().map(|name| Difficulty::read(cx, name, &balance)).collect();
    let levels = level::compile(cx, cache, floors);
    let contents = difficulties.iter().map(|difficulty| {
        let cx = Cx { declarations: &difficulty.declarations, ..*cx };
        numbers(&cx);
        content::compile(&cx, difficulty, &manifest, &levels)
    });
    let (contents, places): (Vec<_>, Vec<_>) = contents.unzip();
    if cx.errors() > 0 {
        return None;
    }
    let pack = Pack::new(PackData { levels, difficulties: contents.into() }, cx.registry);
    let pack = pack.map_err(|error| cx.file_error("", error.to_string())).ok()?;
    idle::warn(cx, &difficulties, pack.data().difficulties.rows(), &places);
    level::stranded::warn(cx, pack.data());
    let tests = script::read(cx, pack.data(), &difficulties);
    (cx.errors() == 0).then(|| Checked { pack: Some(pack), tests, ..Checked::default() })
}

/// Checks the form of each `number NAME VALUE`. Its unit is checked wherever it is used.
pub(super) fn numbers(cx: &Cx) {
    for node in cx.declarations.all("number") {
        let mut settings = cx.settings(node, &number::BLOCK);
        settings.value(&named::NAME);
        if let Some(value) = settings.value(&number::VALUE).filter(|it| it.text.starts_with('$')) {
            cx.error(value.span, "a number cannot stand for another number");
        }
        settings.finish();
    }
}
