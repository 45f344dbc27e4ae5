//! The game's nodes reach every command with no other change.

use std::process::Command;

use aggro::Registry;
use aggro::pack::{Pack, PackError, load_dir};

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/pack");

fn succeeds(args: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_example-game")).args(args).output().unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{out}{err}");
    out.into_owned()
}

#[test]
fn its_pack_passes_its_tests() {
    assert!(succeeds(&["test", PACK]).ends_with("2 passed, 0 failed\n"));
}

#[test]
fn its_nodes_are_in_the_reference() {
    let page = succeeds(&["nodes"]);
    assert!(
        page.contains("### `charge`") && page.contains("| `overshoot` | metres, 0 to 50 | `3` |")
    );
    assert!(page.contains("### `surrounded`"));
}

#[test]
fn a_build_without_its_nodes_refuses_its_pack_by_name() {
    assert!(load_dir(PACK, &Registry::default()).unwrap_err().to_string().contains("`charge`"));
    let compiled = load_dir(PACK, &example_game::registry()).unwrap();
    let refusal = Pack::load(compiled.bytes(), &Registry::default()).unwrap_err();
    assert!(matches!(refusal, PackError::MissingNode { .. }), "{refusal}");
}
