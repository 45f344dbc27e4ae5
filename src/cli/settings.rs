//! A server's settings, in layers: defaults, a TOML file, the environment, and then flags.

use std::path::{Path, PathBuf};

use aggro_server::Config;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::logging::Format;

const PREFIX: &str = "AGGRO_";
const MAX_FILE: u64 = 1 << 20;
/// Keys whose values a file gives relative to its own folder.
const PATHS: [&str; 7] =
    ["pack", "record", "state_dir", "cert", "key", "token_keys", "admin_token_file"];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    /// A pack's folder or compiled file, or `None` for the embedded pack.
    pub pack: Option<PathBuf>,
    pub log_format: Format,
    #[serde(flatten)]
    pub server: Config,
}

pub(super) struct Layers {
    values: Map<String, Value>,
    /// Variables that look like misspelt keys. They are not errors, because Kubernetes sets
    /// `AGGRO_PORT` and the like for any service of that name.
    pub warnings: Vec<String>,
}

impl Layers {
    pub fn new() -> Layers {
        let Ok(Value::Object(values)) = serde_json::to_value(Settings::default()) else {
            unreachable!("settings are a struct")
        };
        Layers { values, warnings: Vec::new() }
    }

    pub fn read_file(&mut self, path: &Path) -> Result<(), String> {
        let at = |problem: &dyn std::fmt::Display| format!("{}: {problem}", path.display());
        if path.metadata().map_err(|error| at(&error))?.len() > MAX_FILE {
            return Err(at(&"it is over 1 MiB"));
        }
        let bytes = std::fs::read(path).map_err(|error| at(&error))?;
        let text = String::from_utf8(bytes).map_err(|error| match error.as_bytes() {
            [0xff, 0xfe, ..] => at(&"it is UTF-16, as PowerShell's > writes; save it as UTF-8"),
            _ => at(&"it is not UTF-8, as TOML must be"),
        })?;
        let table: std::collections::BTreeMap<toml::Spanned<String>, Value> =
            toml::from_str(&text).map_err(|error| at(&error.to_string().trim_end()))?;
        for (key, mut value) in table {
            let line = 1 + text.bytes().take(key.span().start).filter(|b| *b == b'\n').count();
            let key = key.get_ref().replace('-', "_");
            if let Some(relative) = value.as_str().filter(|_| PATHS.contains(&key.as_str())) {
                value = path.with_file_name("").join(relative).to_string_lossy().into();
            }
            self.set(&key, value).map_err(|fault| format!("{}:{line}: {fault}", path.display()))?;
        }
        Ok(())
    }

    /// Applies the `AGGRO_` variables. An empty one counts as unset.
    pub fn read_environment(
        &mut self,
        variables: impl Iterator<Item = (String, String)>,
    ) -> Result<(), String> {
        for (name, text) in variables.filter(|(_, text)| !text.is_empty()) {
            let Some(key) = name.strip_prefix(PREFIX).map(str::to_lowercase) else { continue };
            if self.values.contains_key(&key) {
                self.set_text(&key, &text).map_err(|fault| format!("{name}: {fault}"))?;
            } else if let Some(near) = self.nearest(&key).map(str::to_uppercase) {
                self.warnings.push(format!("{name} is ignored; did you mean {PREFIX}{near}?"));
            }
        }
        Ok(())
    }

    /// Reads `text` as whichever type the key has.
    pub fn set_text(&mut self, key: &str, text: &str) -> Result<(), String> {
        let key = key.replace('-', "_");
        match serde_json::from_str(text) {
            Ok(value @ (Value::Number(_) | Value::Bool(_))) => {
                self.set(&key, value).or_else(|fault| self.set(&key, text.into()).or(Err(fault)))
            }
            _ => self.set(&key, text.into()),
        }
    }

    fn set(&mut self, key: &str, value: Value) -> Result<(), String> {
        if !self.values.contains_key(key) {
            let hint = match self.nearest(key) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`aggro serve --print-config` lists them all".to_owned(),
            };
            return Err(format!("unknown key {key:?}; {hint}"));
        }
        let alone = Value::Object(Map::from_iter([(key.to_owned(), value.clone())]));
        Settings::deserialize(alone).map_err(|error| {
            let is_address = matches!(key, "listen" | "admin");
            let hint = if is_address { "; write IP:PORT, such as 0.0.0.0:4433" } else { "" };
            format!("`{key}` cannot be {value}: {error}{hint}")
        })?;
        self.values.insert(key.to_owned(), value);
        Ok(())
    }

    fn nearest(&self, key: &str) -> Option<&str> {
        let scored = self.values.keys().map(|known| (strsim::jaro_winkler(key, known), known));
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
        best.filter(|(likeness, _)| *likeness > 0.85).map(|(_, known)| known.as_str())
    }

    /// The text of a file that would give the same settings.
    pub fn to_toml(&self) -> String {
        let line = |(key, value): (&String, &Value)| match value {
            Value::Null => format!("# {key} is not set"),
            _ => format!("{key} = {value}"),
        };
        self.values.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    pub fn settings(&self) -> Result<Settings, serde_json::Error> {
        Settings::deserialize(Value::Object(self.values.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_key() {
        let manual = include_str!("../../docs/server.md");
        let rows = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
        let listed: Vec<_> = rows.flat_map(|keys| keys.split('`')).collect();
        for key in Layers::new().values.keys() {
            assert!(listed.contains(&key.as_str()), "docs/server.md lacks `{key}`");
        }
    }
}
