//! Joins the compiler to the server, which must not know how packs are written.

use aggro_pack::{Checked, Diagnostics, Severity, Sources, check_level};
use aggro_server::{CompiledLevel, LevelCompiler};

/// The compiler of every server that this crate starts.
pub(crate) const COMPILER: Option<LevelCompiler> = Some(|base, files, registry| {
    let mut sources = Sources::default();
    files.into_iter().for_each(|(path, bytes)| sources.insert(&path, bytes));
    let Checked { pack, diagnostics, .. } = check_level(base, &sources, registry);
    CompiledLevel {
        pack: pack.ok_or_else(|| first_error(&diagnostics)),
        diagnostics: serde_json::json!(diagnostics),
    }
});

/// The first error, as `file:line: message`.
fn first_error(diagnostics: &Diagnostics) -> String {
    let first = diagnostics.all().iter().find(|found| found.severity == Severity::Error);
    first.map_or_else(String::new, |first| match (&*first.file, first.line) {
        ("", _) => first.message.clone(),
        (file, 0) => format!("{file}: {}", first.message),
        (file, line) => format!("{file}:{line}: {}", first.message),
    })
}
