//! Finds, compiles and checks packs by Godot's paths.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use aggro_pack::{Checked, Diagnostic, Severity, Sources};
use aggro_sdk::Registry;
use aggro_sdk::pack::Pack;
use godot::classes::{Engine, FileAccess};
use godot::global::Error;
use godot::prelude::*;

use crate::refuse;

/// A game's enemies, levels and encounters, compiled for solo play.
///
/// An [AggroClient] opens its pack by itself. Open one here to do so ahead of time, or to share it.
/// Online, the pack comes from the server.
#[derive(GodotClass)]
#[class(no_init, tool)]
pub struct AggroPack {
    pub pack: Arc<Pack>,
}

#[godot_api]
impl AggroPack {
    /// Compiles a folder of pack sources, or loads a file from `aggro build`. In an exported game, it
    /// loads what was compiled from that path during the export. If it cannot, it prints each error
    /// with its file and line, and returns `null`.
    #[func]
    pub fn open(path: GString) -> Option<Gd<AggroPack>> {
        let loaded = load(&path).map_err(|why| refuse(Error::ERR_CANT_OPEN, why));
        Some(Gd::from_object(AggroPack { pack: loaded.ok()?.into() }))
    }

    /// The errors and warnings in a folder of pack sources. Each has `is_error`, `file`, `line`,
    /// `column`, `message` and `hint`, and `text`, which says all of that in one line.
    #[func]
    fn check(folder: GString) -> Array<VarDictionary> {
        let entry = |found: &Diagnostic| {
            let mut entry = VarDictionary::new();
            entry.set("is_error", found.severity == Severity::Error);
            entry.set("file", &folder.path_join(&found.file));
            entry.set("line", found.line);
            entry.set("column", found.column);
            entry.set("message", found.message.as_str());
            entry.set("hint", found.hint.as_deref().unwrap_or_default());
            entry.set("text", describe(&folder, found).as_str());
            entry
        };
        compile(&folder).diagnostics.all().iter().map(entry).collect()
    }

    /// Writes a small pack to start from, into a folder that is empty or does not exist.
    #[func]
    fn create_starter(folder: GString) -> Error {
        match write_starter(&native_path(&folder)) {
            Ok(()) => Error::OK,
            Err(why) => refuse(Error::ERR_CANT_CREATE, format!("no pack made in {folder}: {why}")),
        }
    }

    /// The project setting `aggro/pack`, which is `res://pack` unless it has been changed.
    #[func]
    pub fn get_default_path() -> GString {
        let setting = project_settings("get_setting", vslice!["aggro/pack", "res://pack"]);
        setting.stringify()
    }

    /// Where an exported game keeps the compiled form of the pack at `path`.
    #[func]
    fn get_exported_path(path: GString) -> GString {
        let key = path.simplify_path().md5_text();
        GString::from(&format!("res://addons/aggro/packs/{key}.pack"))
    }

    /// The compiled pack, as `aggro build` writes it and `aggro serve --pack` reads it.
    #[func]
    fn get_bytes(&self) -> PackedByteArray {
        self.pack.bytes().into()
    }
}

fn load(path: &GString) -> Result<Pack, String> {
    let files = [AggroPack::get_exported_path(path.clone()), path.clone()];
    if let Some(file) = files.iter().find(|file| FileAccess::file_exists(*file)) {
        let bytes = FileAccess::get_file_as_bytes(file);
        let loaded = Pack::load(bytes.as_slice(), &Registry::default());
        return loaded.map_err(|why| format!("{path} cannot be played: {why}"));
    }
    if !native_path(path).is_dir() {
        return Err(format!(
            "there is no pack at \"{path}\". With the Aggro plugin enabled, Project > Tools > Aggro \
             makes one, and exporting puts it into the game"
        ));
    }
    let checked = compile(path);
    for found in checked.diagnostics.all() {
        match found.severity {
            Severity::Error => godot_error!("{}", describe(path, found)),
            Severity::Warning => godot_warn!("{}", describe(path, found)),
        }
    }
    checked.pack.ok_or_else(|| format!("the pack at {path} has errors"))
}

fn compile(folder: &GString) -> Checked {
    aggro_pack::check_dir(native_path(folder), &Registry::default())
}

fn describe(folder: &GString, found: &Diagnostic) -> String {
    let mut text = folder.path_join(&found.file).to_string();
    if found.line > 0 {
        text += &format!(":{}:{}", found.line, found.column);
    }
    text += &format!(": {}", found.message);
    text.extend(found.hint.iter().map(|hint| format!(" ({hint})")));
    aggro_pack::printable(&text)
}

fn write_starter(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    if fs::read_dir(folder)?.next().is_some() {
        return Err(io::Error::other("the folder is not empty"));
    }
    for (name, bytes) in Sources::starter().iter() {
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(file, bytes)?;
    }
    // Without this file, Godot would import the pack's sheets as translations.
    fs::write(folder.join(".gdignore"), "")
}

/// The system's path for one that may begin with `res://` or `user://`.
pub fn native_path(path: &GString) -> PathBuf {
    project_settings("globalize_path", vslice![*path]).to_string().into()
}

/// Calls `ProjectSettings` by name, since it is not among the classes that this crate binds.
fn project_settings(method: &str, arguments: &[Variant]) -> Variant {
    let settings = Engine::singleton().get_singleton("ProjectSettings");
    settings.map(|mut settings| settings.call(method, arguments)).unwrap_or_default()
}
