//! The release's files stay as it left them. A guard whose fixture can be edited guards nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The hash of `compat/0.1.0.b3sums`, which lists the hash of each frozen file.
const LIST_HASH: &str = "16e7a5bd368027918db726772ae3cfe6d45b1efa9c51c4e3d4668bba1df8740b";

fn hash_all(root: &Path, path: &str, lines: &mut BTreeSet<String>) {
    if !root.join(path).is_dir() {
        lines.insert(format!("{}  {path}", blake3::hash(&fs::read(root.join(path)).unwrap())));
        return;
    }
    for entry in fs::read_dir(root.join(path)).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if !name.starts_with('.') {
            hash_all(root, &format!("{path}/{name}"), lines);
        }
    }
}

#[test]
fn no_frozen_file_is_edited_added_or_removed() {
    let (root, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")), BTreeSet::new());
    for path in ["compat/0.1.0", "sim/src/pack/format-1.layout"] {
        hash_all(root, path, &mut found);
    }
    let list = fs::read_to_string(root.join("compat/0.1.0.b3sums")).unwrap();
    let listed = list.lines().map(str::to_owned).collect();
    let changed: Vec<_> = found.symmetric_difference(&listed).collect();
    assert!(changed.is_empty(), "restore these, and mend the product instead: {changed:#?}");
    assert_eq!(blake3::hash(list.as_bytes()).to_string(), LIST_HASH, "the list was edited");
}
