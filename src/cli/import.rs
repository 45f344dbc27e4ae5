//! `aggro import`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use aggro_pack::{ImportOptions, Severity, Sources, check_cached, import, outline};
use aggro_sim::brain::Registry;

use super::{Failure, Outcome, say};

/// List a model's clips and bones, and draft an enemy or a level from it
#[derive(clap::Args)]
pub(super) struct Import {
    /// A .glb, .gltf, .obj or .tres file in the pack's folder
    file: PathBuf,
    /// Only list what it holds
    #[arg(long, conflicts_with = "out")]
    list: bool,
    /// A new file for the draft [default: FILE, ending in .kdl]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What to call the enemy or the level [default: from the file's name]
    #[arg(long)]
    name: Option<String>,
    /// The bone that strikes [default: guessed for each clip]
    #[arg(long, value_name = "BONE")]
    weapon: Option<String>,
    /// The metres in one of the file's units [default: guessed from its size]
    #[arg(long)]
    scale: Option<f64>,
    /// The pack's folder [default: the nearest above the file that has a pack.kdl]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
}

impl Import {
    pub fn run(self, registry: &Registry) -> Outcome {
        let (inner, sources, is_in_pack) = self.read()?;
        let mut options = ImportOptions::default();
        (options.name, options.weapon, options.scale) = (self.name, self.weapon, self.scale);
        let imported =
            import(&sources, &inner, &options).map_err(|why| Failure::file(&self.file, why))?;
        say(&imported.listing);
        if self.list {
            return Ok(());
        }
        let out = self.out.unwrap_or_else(|| self.file.with_extension("kdl"));
        let mut file = fs::File::create_new(&out).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Failure::file(
                &out,
                "this file exists, so nothing was written; name another with --out",
            ),
            _ => Failure::file(&out, error),
        })?;
        file.write_all(imported.draft.as_bytes()).map_err(|error| Failure::file(&out, error))?;
        say(format_args!("\nWrote a draft to {}.", out.display()));
        if !is_in_pack {
            say(
                "No pack.kdl is above it, so the draft takes the file's own folder for the pack's.",
            );
            return Ok(());
        }
        // The draft is named to be read last, so that a name which it repeats is reported in it.
        let (drafted, last) = (&imported.draft, "\u{10ffff}.kdl");
        let found = check_cached(&sources.with(last, drafted), registry).diagnostics;
        let own = found.all().iter().find(|it| it.file == last && it.severity == Severity::Error);
        if let Some(fault) = own {
            let (line, message) = (fault.line, aggro_pack::printable(&fault.message));
            say(format_args!(
                "Its line {line} does not fit the pack yet: {message}. --name gives it other names."
            ));
        }
        Ok(())
    }

    /// The file's path in its pack, that pack's files, and whether it is in a pack at all.
    fn read(&self) -> Result<(String, Sources, bool), Failure> {
        let failed = |error| Failure::file(&self.file, error);
        if !self.file.metadata().map_err(failed)?.is_file() {
            return Err(Failure::file(&self.file, "this is not a file"));
        }
        let file = plain(&self.file).map_err(failed)?;
        let folder = file.parent().unwrap_or(&file);
        let root = match &self.pack {
            Some(dir) => Some(plain(dir).map_err(|error| Failure::file(dir, error))?),
            None => folder.ancestors().find(|it| it.join("pack.kdl").is_file()).map(Path::to_owned),
        };
        let Ok(inner) = file.strip_prefix(root.as_deref().unwrap_or(folder)) else {
            return Err(Failure::file(&self.file, "this is outside the pack's folder; move it in"));
        };
        let inner = inner.to_string_lossy().replace('\\', "/");
        if let Some(root) = root {
            return Ok((inner, Sources::read_dir(&root)?, true));
        }
        let is_needed =
            |path: &PathBuf| *path == file || path.extension().is_some_and(|it| it == "bin");
        let paths = fs::read_dir(folder).map_err(failed)?.flatten().map(|entry| entry.path());
        let named = |path: PathBuf| Some((path.file_name()?.to_string_lossy().into_owned(), path));
        let files: Vec<_> = paths.filter(is_needed).filter_map(named).collect();
        Ok((inner, outline::read(files.iter().map(|(name, path)| (&**name, &**path)))?, false))
    }
}

/// An absolute path with no `..`. Links are kept, since a pack may link in its folder of models.
fn plain(path: &Path) -> std::io::Result<PathBuf> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            std::path::Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    Ok(plain)
}
