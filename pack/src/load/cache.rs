//! Where bakes are kept from one run to the next.

use std::env;
use std::path::PathBuf;

/// The folder that `AGGRO_CACHE_DIR` names, or else one in the user's own cache. `None` if the variable is
/// `none`, or if the user has no home.
pub fn folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    if let Some(chosen) = variable("AGGRO_CACHE_DIR") {
        return Some(chosen).filter(|it| it.as_os_str() != "none");
    }
    let users = match env::consts::OS {
        "windows" => variable("LOCALAPPDATA")?,
        "macos" => variable("HOME")?.join("Library/Caches"),
        _ => variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")))?,
    };
    Some(users.join("aggro"))
}
