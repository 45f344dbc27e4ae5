//! The designer's commands, through the real binary.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::process::{aggro, bots, finish};

/// A scratch folder, with a starter pack in `game`.
struct Project(TempDir);

impl Project {
    fn new() -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        assert_eq!(project.run("new game").0, 0);
        project
    }

    /// The exit code, stdout and stderr.
    fn run(&self, args: &str) -> (i32, String, String) {
        let done = finish(aggro(self.0.path(), args));
        (done.code.unwrap(), done.stdout, done.stderr)
    }

    fn json(&self, args: &str) -> (i32, Value) {
        let (code, out, _) = self.run(args);
        (code, serde_json::from_str(&out).unwrap())
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.0.path().join(path), text).unwrap();
    }

    fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.0.path().join(path)).unwrap()
    }
}

#[test]
fn a_new_pack_checks_passes_its_tests_and_builds_to_its_hash() {
    let project = Project::new();
    let (code, checked) = project.json("check game --json --strict");
    assert_eq!((code, &checked["ok"]), (0, &Value::Bool(true)));
    let (code, out, _) = project.run("test game");
    assert!(code == 0 && out.ends_with("4 passed, 0 failed\n"), "{out}");
    for _ in 0..2 {
        assert_eq!(project.run("build game -o game.pack").0, 0);
    }
    let pack = aggro::pack::Pack::load(&project.read("game.pack"), &Default::default()).unwrap();
    assert_eq!(checked["hash"], pack.hash().to_string());
}

#[test]
fn neither_new_nor_build_overwrites_an_authors_work() {
    let project = Project::new();
    project.write("game/mine.kdl", "enemy mine");
    assert_eq!(project.run("new game").0, 1);
    let (code, _, err) = project.run("build game -o game/mine.kdl");
    assert!(code == 1 && err.contains("left alone"), "{err}");
    assert_eq!(project.read("game/mine.kdl"), b"enemy mine");
}

#[test]
fn a_broken_pack_fails_every_command_with_file_and_line_and_keeps_the_last_build() {
    let project = Project::new();
    project.run("build game -o game.pack");
    let built = project.read("game.pack");
    project.write("game/enemies/bat.kdl", "\nenemy bat helth=3");
    for command in ["check game", "test game", "build game -o game.pack"] {
        let (code, out, err) = project.run(command);
        assert!(code == 1 && out.is_empty() && err.contains("enemies/bat.kdl:2:11"), "{err}");
    }
    for command in ["simulate --pack game", "swarm --pack game"] {
        let done = finish(bots(project.0.path(), command));
        assert_eq!((done.code, done.stderr), (Some(1), project.run("check game").2));
    }
    assert_eq!(project.read("game.pack"), built);
    let (code, checked) = project.json("check game --json");
    assert_eq!((code, &checked["ok"], &checked["hash"]), (1, &Value::Bool(false), &Value::Null));
    let found = &checked["diagnostics"][0];
    assert_eq!([&found["severity"], &found["file"]], ["error", "enemies/bat.kdl"]);
    assert!(found["line"] == 2 && found["message"].as_str().unwrap().contains("helth"));
}

#[test]
fn a_warning_fails_only_a_strict_check() {
    let project = Project::new();
    project.write("game/bat.kdl", "enemy bat { brain bat }; brain bat { todo }");
    assert_eq!((project.run("check game").0, project.run("check game --strict").0), (0, 1));
}

#[test]
fn a_failing_test_or_no_test_at_all_is_a_failure() {
    let project = Project::new();
    project.write("game/t.kdl", "test doomed { enemy rat at=\"0 0\"; expect death }");
    let (code, out, _) = project.run("test game DOOM");
    assert!(
        code == 1 && out.contains("rat: wander began") && out.ends_with("0 passed, 1 failed\n"),
        "{out}"
    );
    let (code, tested) = project.json("test game doom --json");
    assert_eq!((code, &tested["tests"][0]["passed"]), (1, &Value::Bool(false)));
    assert_eq!((project.run("test game unheard-of").0, project.run("check nowhere").0), (1, 1));
    assert_eq!(project.run("build game").0, 2);
}

#[test]
fn import_drafts_beside_the_artists_file_and_never_overwrites() {
    let project = Project::new();
    fs::create_dir(project.0.path().join("game/art")).unwrap();
    let model = include_bytes!("../examples/smithy/smith.glb");
    fs::write(project.0.path().join("game/art/smith.glb"), model).unwrap();
    let (code, out, _) = project.run("import game/art/smith.glb --list");
    assert!(code == 0 && out.contains("Hammer") && out.contains("hand.r"), "{out}");
    assert!(!project.0.path().join("game/art/smith.kdl").exists());

    assert_eq!(project.run("import game/art/../art/smith.glb").0, 0);
    assert_eq!(project.run("check game --strict").0, 0);
    project.write("game/art/smith.kdl", "enemy smith");
    let (code, _, err) = project.run("import game/art/smith.glb");
    assert!(code == 1 && err.contains("nothing was written"), "{err}");
    assert_eq!(project.read("game/art/smith.kdl"), b"enemy smith");

    let (code, out, _) = project.run("import game/art/smith.glb --out game/again.kdl");
    assert!(code == 0 && out.contains("--name"), "{out}");
}
