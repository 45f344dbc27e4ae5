//! Packs on disk.

use std::fs;

use aggro_pack::{Watcher, check_dir};

use super::*;

fn folder() -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    let text = "pack format=1; class c; level l size=9; encounter e";
    fs::write(dir.path().join("pack.kdl"), text).unwrap();
    fs::create_dir(dir.path().join("enemies")).unwrap();
    dir
}

#[test]
fn an_edit_is_checked_once_it_has_stood_still_and_only_once() {
    let dir = folder();
    let (mut watcher, first) = Watcher::open(dir.path(), &Registry::default());
    assert!(watcher.poll().is_none());

    let file = dir.path().join("enemies/a.kdl");
    fs::write(&file, "enemy a health=1").unwrap();
    assert!(watcher.poll().is_none());
    fs::write(&file, "enemy a health=100").unwrap();
    assert!(watcher.poll().is_none());
    let edited = watcher.poll().unwrap().pack.unwrap();
    assert_eq!(kind(at(&edited, "normal"), "a").build.health, 100);
    assert!(watcher.poll().is_none());

    fs::write(&file, "enemy a {").unwrap();
    let broken = watcher.poll().or_else(|| watcher.poll()).unwrap();
    assert!(broken.pack.is_none());
    assert_eq!(broken.diagnostics.all()[0].file, "enemies/a.kdl");

    fs::remove_file(&file).unwrap();
    let restored = watcher.poll().or_else(|| watcher.poll()).unwrap();
    assert_eq!(restored.pack.unwrap().hash(), first.pack.unwrap().hash());
}

#[test]
fn backups_lock_files_and_hidden_files_are_not_part_of_a_pack() {
    let dir = folder();
    for name in [".#pack.kdl", "._pack.kdl", "pack.kdl~", "~$balance.xlsx", "notes.md"] {
        fs::write(dir.path().join(name), "{").unwrap();
    }
    assert_eq!(Sources::read_dir(dir.path()).unwrap().iter().count(), 1);
}

#[test]
fn a_folder_that_is_missing_too_large_or_endless_is_refused() {
    let dir = folder();
    let said = |path| check_dir(path, &Registry::default()).diagnostics.to_string();
    assert!(said(dir.path().join("nowhere")).contains("nowhere: cannot read this folder"));

    let huge = dir.path().join("huge.obj");
    fs::File::create(&huge).unwrap().set_len(33 << 20).unwrap();
    assert!(said(dir.path().to_owned()).contains("huge.obj: a file may be at most 32 MiB"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(dir.path(), dir.path().join("again")).unwrap();
        assert!(said(dir.path().to_owned()).contains("folders may nest at most 12 deep"));
    }
}
