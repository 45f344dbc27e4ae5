//! What a game that depends on this package alone can count on.

use std::collections::BTreeSet;

use aggro_sdk::command::{Command, Refusal};

/// Packages that a game builds for the client on Linux, Aggro's own and build scripts' included.
const MAX_PACKAGES: usize = 66;

#[test]
fn the_client_needs_few_packages_and_no_server_studio_or_compiler() {
    let tree = std::process::Command::new(env!("CARGO"))
        .args("tree --locked --package aggro-sdk --edges normal,build --prefix none".split(' '))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let tree = String::from_utf8(tree.stdout).unwrap();
    let names: BTreeSet<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();

    let own: Vec<_> = names.iter().filter_map(|name| name.strip_prefix("aggro")).collect();
    assert_eq!(own, ["-client", "-protocol", "-room", "-sdk", "-sim", "-transport"]);
    for heavy in ["tokio", "axum", "hyper", "clap", "kdl", "miette", "zip", "time", "rcgen"] {
        assert!(!names.contains(heavy), "the client depends on {heavy}");
    }
    if cfg!(target_os = "linux") {
        assert!(names.len() <= MAX_PACKAGES, "{} packages: {names:?}", names.len());
    }
}

#[test]
fn each_released_command_reads_from_json_and_keeps_its_serde_form() {
    let forms = [
        (
            r#"{"type":"spawn","kind":"rat","at":[1,0,2]}"#,
            r#"{"Spawn":{"kind":"rat","at":{"Point":{"x":65536,"y":0,"z":131072}},"count":1}}"#,
        ),
        (r#"{"type":"despawn","enemy":3}"#, r#"{"Despawn":{"enemy":3}}"#),
        (
            r#"{"type":"set_variable","name":"alarm","value":1.5}"#,
            r#"{"SetVariable":{"name":"alarm","value":1500}}"#,
        ),
        (r#"{"type":"open_gate","gate":"east"}"#, r#"{"OpenGate":{"gate":"east"}}"#),
        (r#"{"type":"close_gate","gate":"east"}"#, r#"{"CloseGate":{"gate":"east"}}"#),
        (
            r#"{"type":"damage","enemy":3,"amount":50}"#,
            r#"{"Damage":{"target":{"Enemy":3},"amount":50}}"#,
        ),
        (
            r#"{"type":"heal","player":"ann","amount":5}"#,
            r#"{"Heal":{"target":{"Player":"ann"},"amount":5}}"#,
        ),
        (r#"{"type":"revive","player":"ann"}"#, r#"{"Revive":{"player":"ann","percent":100}}"#),
        (
            r#"{"type":"teleport","enemy":3,"to":"nest"}"#,
            r#"{"Teleport":{"target":{"Enemy":3},"to":{"Marker":"nest"}}}"#,
        ),
        (
            r#"{"type":"set_stats","player":"ann","speed":120}"#,
            r#"{"SetStats":{"player":"ann","health":null,"damage":null,"speed":120}}"#,
        ),
        (
            r#"{"type":"kick","player":"ann","reason":"idle"}"#,
            r#"{"Kick":{"player":"ann","reason":"idle"}}"#,
        ),
        (r#"{"type":"start"}"#, r#""Start""#),
        (r#"{"type":"reset"}"#, r#""Reset""#),
    ];
    for (number, (json, stored)) in forms.into_iter().enumerate() {
        let command = Command::from_json(json.as_bytes()).unwrap();
        assert_eq!(serde_json::to_string(&command).unwrap(), stored);
        assert_eq!(serde_json::from_str::<Command>(stored).unwrap(), command);
        // A binary format holds the variant's number, where JSON holds its name.
        let mut bytes = Vec::new();
        aggro_sim::codec::encode_into(&command, &mut bytes);
        assert_eq!(usize::from(bytes[0]), number, "{stored}");
    }
}

#[test]
fn a_refused_command_names_its_field() {
    let error = Command::from_json(br#"{"type":"despawn"}"#).unwrap_err();
    assert_eq!((error.kind, error.field.as_deref()), (Refusal::Invalid, Some("enemy")));
    assert_eq!(error.to_string(), r#""enemy": it is missing"#);
    assert_eq!(serde_json::to_value(&error).unwrap()["kind"], "invalid");
}
