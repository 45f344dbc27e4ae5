//! Links the library that is about to be built into the addon's `bin` folder, so that one cargo
//! command makes the sample game ready to open.
//!
//! A `.gdextension` file has one path for each platform, and cannot try a second. The link therefore
//! chooses: it leads to the release library if there is one, and otherwise to this build's.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

fn main() {
    if let Err(error) = link_library() {
        println!("cargo::warning=copy the library into the addon's bin folder yourself: {error}");
    }
}

fn link_library() -> io::Result<()> {
    let variable = |name: &str| env::var(name).map_err(io::Error::other);
    let bin =
        Path::new(&variable("CARGO_MANIFEST_DIR")?).join("../examples/godot/addons/aggro/bin");
    let system = (variable("CARGO_CFG_TARGET_OS")?, variable("CARGO_CFG_TARGET_ARCH")?);
    let (platform, file) = match (&*system.0, &*system.1) {
        ("linux", "x86_64") => ("linux-x86_64", "libaggro_godot.so"),
        ("linux", "aarch64") => ("linux-arm64", "libaggro_godot.so"),
        ("windows", "x86_64") => ("windows-x86_64", "aggro_godot.dll"),
        ("macos", _) => ("macos", "libaggro_godot.dylib"),
        _ => return Err(io::Error::other("aggro.gdextension has no line for this platform")),
    };

    // Removing `bin` runs this script again. The marker is dated early so that making it does not.
    let marker = bin.join(".gdignore");
    println!("cargo::rerun-if-changed={}", marker.display());
    fs::create_dir_all(&bin)?;
    fs::File::create(marker)?.set_modified(SystemTime::UNIX_EPOCH)?;

    let out = PathBuf::from(variable("OUT_DIR")?);
    let profile = out.ancestors().nth(3).ok_or_else(|| io::Error::other("OUT_DIR is too short"))?;
    let release = profile.with_file_name("release");
    let built = if release.join(file).exists() { &release } else { profile };
    link(built, &bin.join(platform), file)
}

/// Makes `folder/file` lead to `built/file`. A library that someone copied there is left alone.
#[cfg(unix)]
fn link(built: &Path, folder: &Path, file: &str) -> io::Result<()> {
    let link = folder.join(file);
    fs::create_dir_all(folder)?;
    if link.is_symlink() {
        fs::remove_file(&link)?;
    }
    std::os::unix::fs::symlink(built.join(file), link)
}

/// Makes `folder` a junction to `built`, since Windows lets few users make a link to a file.
#[cfg(windows)]
fn link(built: &Path, folder: &Path, _file: &str) -> io::Result<()> {
    if folder.is_symlink() {
        fs::remove_dir(folder)?;
    }
    let mut command = std::process::Command::new("cmd");
    let made = command.args(["/C", "mklink", "/J"]).arg(std::path::absolute(folder)?).arg(built);
    let output = made.output()?;
    let why = String::from_utf8_lossy(&output.stderr);
    if output.status.success() { Ok(()) } else { Err(io::Error::other(why.trim())) }
}
