//! The release's configuration opens, and each key is still a variable and a `--set`.

use crate::program::output;
use crate::released_text;

/// Each key of a file that `--print-config` wrote, and its value without quotes.
fn values(toml: &str) -> Vec<(String, String)> {
    let pairs = toml.lines().filter_map(|line| line.split_once(" = "));
    pairs.map(|(key, value)| (key.to_owned(), value.trim_matches('"').to_owned())).collect()
}

#[track_caller]
fn gives(line: &str, expected: &[(String, String)]) {
    let dir = tempfile::tempdir().unwrap();
    for file in ["defaults.toml", "every-key.toml"] {
        std::fs::write(dir.path().join(file), released_text(&format!("settings/{file}"))).unwrap();
    }
    let printed = values(&output(dir.path(), &format!("{line} --print-config")));
    let lost: Vec<_> = expected.iter().filter(|pair| !printed.contains(pair)).collect();
    assert!(lost.is_empty(), "`{line}` lost {lost:?}");
}

#[test]
fn every_key_is_taken_from_a_file_the_environment_and_a_flag() {
    let (all, defaults) = ["every-key", "defaults"]
        .map(|name| released_text(&format!("settings/{name}.toml")))
        .into();
    assert_eq!(values(&all).len(), defaults.lines().count(), "a key is not set");
    let (all, defaults) = (values(&all), values(&defaults));
    assert!(all.iter().all(|pair| !defaults.contains(pair)), "a key is at its default");

    gives("aggro serve --config defaults.toml", &defaults);
    gives("aggro serve --config every-key.toml", &all);
    gives("AGGRO_CONFIG=every-key.toml aggro serve", &all);
    let spelled = |spell: fn(&str, &str) -> String| -> String {
        all.iter().map(|(key, value)| spell(key, value)).collect()
    };
    let variables = spelled(|key, value| format!("AGGRO_{}={value} ", key.to_uppercase()));
    gives(&format!("{variables} aggro serve"), &all);
    gives(&format!("aggro serve {}", spelled(|key, value| format!("--set {key}={value} "))), &all);
}

#[test]
fn a_server_with_no_settings_is_found_where_it_was() {
    let mut places = values(&released_text("settings/defaults.toml"));
    places.retain(|(key, _)| ["listen", "admin", "state_dir"].contains(&key.as_str()));
    assert_eq!(places.len(), 3);
    gives("aggro serve", &places);
}
