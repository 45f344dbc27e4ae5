//! Compiles a generated level, and the encounter that is fought in it, against a compiled pack.
//!
//! The result is a whole pack. It has all the other's content under the same ids, and only the new
//! encounters and their levels, so that a player downloads no level that the run cannot reach.

use std::collections::BTreeSet;

use aggro_sim::brain::{Brain, ParamKind, Registry, Value};
use aggro_sim::content::Content;
use aggro_sim::id::{LevelId, Table};
use aggro_sim::level::Level;
use aggro_sim::pack::{Pack, PackData};

use super::Checked;
use crate::files::{Sources, asset};
use crate::layers::{Difficulty, balance};
use crate::limits::{MAX_ASSET_BYTES, MAX_FILE_BYTES, MAX_GENERATED_LEVELS};
use crate::reading::{Cx, Declarations};
use crate::report::{Diagnostics, Problem, Reporter};
use crate::schema::blocks::encounters::encounter;
use crate::schema::blocks::pack::NORMAL;
use crate::schema::keywords;
use crate::syntax::Node;
use crate::{content, idle, level};

/// What the files may declare. Anything else would change the ids that a game relies on.
const KEYWORDS: [&str; 3] = ["level", "encounter", "number"];

/// Compiles levels and encounters against `base`, and tells every error and warning.
pub fn check_level(base: &Pack, sources: &Sources, registry: &Registry) -> Checked {
    let report = Reporter::default();
    for (path, bytes) in sources.iter() {
        let limit = if asset::is_asset(path) { MAX_ASSET_BYTES } else { MAX_FILE_BYTES };
        if bytes.len() > limit {
            report.file_error(path, asset::too_large(limit));
        }
    }
    let declarations = (report.errors() == 0).then(|| Declarations::read(sources, &report));
    let pack = declarations.flatten().and_then(|declarations| {
        let models = &Default::default();
        let cx = Cx { sources, registry, report: &report, declarations: &declarations, models };
        compile(&cx, base.data())
    });
    Checked { pack, diagnostics: report.finish(), ..Checked::default() }
}

/// Makes a pack of `base` and a generated level. `files` are the paths and bytes of KDL files that
/// declare the level and its encounter, and of the geometry that they name.
///
/// ```
/// let registry = Default::default();
/// let base = aggro_pack::embedded(&registry)?;
/// let text = "level cave size=30; encounter run { entrance 0 -10 }";
/// let pack = aggro_pack::compile_level(&base, [("run.kdl", text)], &registry)?;
/// assert_ne!(pack.hash(), base.hash());
/// # Ok::<(), aggro_pack::Diagnostics>(())
/// ```
pub fn compile_level(
    base: &Pack,
    files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    registry: &Registry,
) -> Result<Pack, Diagnostics> {
    let mut sources = Sources::default();
    files.into_iter().for_each(|(path, bytes)| sources.insert(path.as_ref(), bytes));
    check_level(base, &sources, registry).into_result()
}

fn compile(cx: &Cx, base: &PackData) -> Option<Pack> {
    check_declarations(cx)?;
    // The files declare no difficulty, so one reading of `extends` serves for all the base's.
    let layered = Difficulty::read(cx, NORMAL, &balance::read(cx, &[]));
    let mut levels = level::compile(cx, None, None).rows().to_vec();
    let cx = &Cx { declarations: &layered.declarations, ..*cx };
    super::compile::numbers(cx);
    levels.extend(borrowed_levels(cx, base, &levels));
    let levels = Table::from(levels);
    let contents = base.difficulties.rows().iter();
    let contents: Vec<_> = contents.map(|it| content::with_encounters(cx, it, &levels)).collect();
    if cx.errors() > 0 {
        return None;
    }
    idle::warn_of_encounters(cx, contents.first()?);
    contents.iter().for_each(|content| warn_of_missing_places(cx, content, &levels));
    let pack = Pack::new(PackData { levels, difficulties: contents.into() }, cx.registry);
    let pack = pack.map_err(|error| cx.file_error("", error.to_string())).ok()?;
    level::stranded::warn(cx, pack.data());
    Some(pack)
}

/// Gives `None` if the files are not those of a generated level.
fn check_declarations(cx: &Cx) -> Option<()> {
    let others = keywords().filter(|keyword| !KEYWORDS.contains(keyword));
    let mut is_sound = true;
    for node in others.flat_map(|keyword| cx.declarations.all(keyword)) {
        let message = format!("`{}` cannot be added to a compiled pack", node.name.text);
        let hint = "these files may declare `level`, `encounter` and `number`; \
                    put anything else in the pack, and build that again";
        cx.error(node.span(), Problem::new(message, hint));
        is_sound = false;
    }
    if let Some(node) = cx.declarations.all("level").nth(MAX_GENERATED_LEVELS) {
        let message = format!("at most {MAX_GENERATED_LEVELS} levels can be compiled at once");
        cx.error(node.title_span(), Problem::new(message, "a room plays one level"));
        is_sound = false;
    }
    if cx.declarations.all("encounter").next().is_none() {
        let hint = "write `encounter run { entrance 0 0 }` in a file whose name ends in .kdl";
        cx.file_error("", Problem::new("these files declare no `encounter`", hint));
        is_sound = false;
    }
    is_sound.then_some(())
}

/// The base's levels that an encounter names, and that the files do not replace. If that leaves
/// no level at all it gives every one, so that an encounter takes the only one or is told of them.
fn borrowed_levels(cx: &Cx, base: &PackData, own: &[Level]) -> Vec<Level> {
    let lines = cx.declarations.all("encounter").flat_map(Node::settings);
    let mut named: BTreeSet<_> =
        lines.filter(|line| line.is(encounter::LEVEL.name)).map(Node::title).collect();
    named.retain(|name| base.levels.find(name).is_some());
    named.retain(|name| own.iter().all(|level| level.name() != *name));
    let takes_all = own.is_empty() && named.is_empty();
    let levels = base.levels.rows().iter();
    levels.filter(|level| takes_all || named.contains(level.name())).cloned().collect()
}

/// Warns where a spawned enemy's brain names a place that the level lacks. Only the base's own
/// levels were known when that brain was checked.
fn warn_of_missing_places(cx: &Cx, content: &Content, levels: &Table<LevelId, Level>) {
    for encounter in content.encounters.rows() {
        let level = &levels[encounter.level];
        let Some(node) = cx.declarations.get("level", level.name()) else { continue };
        let kinds: BTreeSet<_> = encounter.all_spawns().map(|spawn| spawn.kind).collect();
        for kind in kinds.into_iter().map(|kind| &content.kinds[kind]) {
            let brain = &content.brains.brains[kind.brain];
            for (what, name) in missing_places(cx.registry, content, brain, level) {
                let message = format!(
                    "the brain of `{}` names the {what} `{name}`, which this level lacks",
                    kind.name
                );
                let hint = format!("add that {what}, or the nodes that name it will fail");
                cx.warning(node.title_span(), Problem::new(message, hint));
            }
        }
    }
}

/// The sort and name of each place that `brain` names and `level` lacks.
fn missing_places<'a>(
    registry: &Registry,
    content: &Content,
    brain: &'a Brain,
    level: &Level,
) -> BTreeSet<(&'static str, &'a str)> {
    let mut missing = BTreeSet::new();
    for call in brain.calls.rows() {
        let Some((_, spec)) = registry.spec(&content.brains.types[call.node].0) else { continue };
        for (param, value) in spec.params.iter().zip(&call.args) {
            let Value::Text(name) = value else { continue };
            let (what, is_there) = match param.kind {
                ParamKind::Marker => ("marker", level.marker(name).is_some()),
                ParamKind::Area => ("area", level.area(name).is_some()),
                ParamKind::Gate => ("gate", level.gates().find(name).is_some()),
                ParamKind::Route => ("route", level.routes().iter().any(|it| it.name == *name)),
                ParamKind::ItemKind => {
                    ("kind of item", level.items().rows().iter().any(|it| it.kind == *name))
                }
                _ => continue,
            };
            missing.extend((!is_there).then_some((what, name.as_str())));
        }
    }
    missing
}
