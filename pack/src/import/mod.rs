//! Says what is in an artist's file, and drafts the lines of a pack for it.
//!
//! A draft is made of guesses, for a designer to correct. Nothing here is used to compile a pack.

mod anatomy;
mod character;
mod level;
mod swing;
mod words;

use crate::files::{Sources, extension};
use crate::outline::spell;
use crate::reading::models;
use crate::report::printable;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// What to call the enemy or the level. The default comes from the file's name.
    pub name: Option<String>,
    /// The bone that strikes. The default is guessed for each clip.
    pub weapon: Option<String>,
    /// The metres in one of the file's units. The default is guessed from its size.
    pub scale: Option<f64>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// What the file holds, as text that is safe to print.
    pub listing: String,
    /// The text of a KDL file.
    pub draft: String,
}

/// Looks into the file at `path` among `sources`, or says why it cannot. A file with bones or clips is
/// taken for a character, and any other for a level.
pub fn import(sources: &Sources, path: &str, options: &ImportOptions) -> Result<Imported, String> {
    let file = path.rsplit('/').next().unwrap_or(path);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let name = options.name.clone().unwrap_or_else(|| words::slug(stem, "imported"));
    if name != words::slug(&name, "") || name.is_empty() {
        return Err(format!(
            "`{}` cannot be its name; try `{}`",
            printable(&name),
            words::slug(&name, "boss")
        ));
    }
    if options.scale.is_some_and(|scale| !(1e-6..=1e6).contains(&scale)) {
        return Err("a scale is above 0, such as 0.01 for centimetres".to_owned());
    }
    let imported = match extension(path).as_str() {
        "glb" | "gltf" => models::open(sources, path).and_then(|model| {
            match model.clip_names().is_empty() && !model.nodes().any(|it| model.is_joint(it)) {
                true => level::draft(sources, path, &name, options),
                false => character::draft(&model, path, &name, options),
            }
        }),
        "obj" | "tres" => level::draft(sources, path, &name, options),
        _ => Err("this is not a .glb, .gltf, .obj or .tres file; export one".to_owned()),
    };
    imported.map_err(|why| printable(&why))
}

/// An artist's name as a KDL value, always in quotes.
fn quoted(name: &str) -> String {
    let spelt = spell(name);
    if spelt.starts_with('"') { spelt } else { format!("\"{spelt}\"") }
}

/// A number of metres, to the centimetre.
fn metres(length: f64) -> String {
    ((length * 100.0).round() / 100.0 + 0.0).to_string()
}

/// `"x y z"`
fn point(at: [f64; 3]) -> String {
    format!("\"{}\"", at.map(metres).join(" "))
}
