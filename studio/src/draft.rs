//! The files as the designer has them, beside the files as the disk last had them.

use std::collections::{BTreeSet, VecDeque};

use aggro_pack::Sources;

use crate::error::{Answer, refuse};
use crate::folder::{Folder, Replacement};

/// Edits that can be undone, and the bytes that they may hold between them.
const MAX_STEPS: usize = 200;
const MAX_HISTORY_BYTES: usize = 128 << 20;

/// What some files held at another point in history. `None` is a file that was not there.
type Step = Vec<(String, Option<Vec<u8>>)>;

#[derive(Default)]
pub struct Draft {
    /// The files that the edits were made to.
    base: Sources,
    files: Sources,
    /// The files as they were last read from disk. They differ from `base` only for a file in
    /// conflict.
    disk: Sources,
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
}

pub fn differences(a: &Sources, b: &Sources) -> BTreeSet<String> {
    let paths = a.iter().chain(b.iter()).map(|(path, _)| path);
    paths.filter(|path| a.get(path) != b.get(path)).map(str::to_owned).collect()
}

fn put(sources: &mut Sources, path: &str, bytes: Option<&[u8]>) {
    match bytes {
        Some(bytes) => sources.insert(path, bytes),
        None => sources.remove(path),
    }
}

impl Draft {
    pub fn new(files: Sources) -> Draft {
        Draft { base: files.clone(), disk: files.clone(), files, ..Draft::default() }
    }

    pub fn files(&self) -> &Sources {
        &self.files
    }

    pub fn unsaved(&self) -> BTreeSet<String> {
        differences(&self.base, &self.files)
    }

    /// Files that have changed both here and on disk.
    pub fn conflicts(&self) -> BTreeSet<String> {
        differences(&self.base, &self.disk)
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Takes `edited` as one step of history.
    pub fn advance(&mut self, edited: Sources) {
        let old = |path: String| (path.clone(), self.files.get(&path).map(<[u8]>::to_vec));
        let step: Step = differences(&self.files, &edited).into_iter().map(old).collect();
        if step.is_empty() {
            return;
        }
        self.files = edited;
        self.redo.clear();
        self.undo.push_back(step);
        let size = |steps: &VecDeque<Step>| -> usize {
            steps.iter().flatten().map(|(_, bytes)| bytes.as_ref().map_or(0, Vec::len)).sum()
        };
        while self.undo.len() > MAX_STEPS || size(&self.undo) > MAX_HISTORY_BYTES {
            self.undo.pop_front();
        }
    }

    pub fn undo(&mut self) {
        let back = self.undo.pop_back().map(|step| self.exchange(step));
        self.redo.extend(back);
    }

    pub fn redo(&mut self) {
        let back = self.redo.pop_back().map(|step| self.exchange(step));
        self.undo.extend(back);
    }

    fn exchange(&mut self, step: Step) -> Step {
        let one = |(path, bytes): (String, Option<Vec<u8>>)| {
            let now = self.files.get(&path).map(<[u8]>::to_vec);
            // The studio deletes nothing from disk, so undoing a saved file's making empties it.
            let emptied = self.base.get(&path).map(|_| [].as_slice());
            put(&mut self.files, &path, bytes.as_deref().or(emptied));
            (path, now)
        };
        step.into_iter().map(one).collect()
    }

    /// Takes up each change on disk, but for those that would lose an edit.
    pub fn follow(&mut self, disk: Sources) {
        self.files.follow_assets(&disk);
        self.disk = disk;
        for path in self.conflicts() {
            let own = self.files.get(&path);
            if own == self.base.get(&path) || own == self.disk.get(&path) {
                self.take_theirs(&path);
            }
        }
    }

    pub fn take_theirs(&mut self, path: &str) {
        put(&mut self.base, path, self.disk.get(path));
        put(&mut self.files, path, self.disk.get(path));
        // A step that touches the file would bring back bytes from before the other writer's change.
        // Once a step is lost, those beyond it in any of its files no longer fit either.
        for steps in [&mut self.undo, &mut self.redo] {
            let mut stale = BTreeSet::from([path.to_owned()]);
            for step in std::mem::take(steps).into_iter().rev() {
                match step.iter().any(|(other, _)| stale.contains(other)) {
                    true => stale.extend(step.into_iter().map(|(other, _)| other)),
                    false => steps.push_front(step),
                }
            }
        }
    }

    /// Writes the files that were edited, and no other.
    pub fn save(&mut self, folder: &Folder) -> Answer<()> {
        if let Some(path) = self.conflicts().first() {
            return refuse(format!("{path} has changed on disk, so nothing was saved"));
        }
        let (unsaved, base) = (self.unsaved(), self.base.clone());
        let writes = unsaved.iter().filter_map(|path| {
            Some(Replacement { path, expected: base.get(path), bytes: self.files.get(path)? })
        });
        folder.save(&writes.collect::<Vec<_>>(), |write| {
            self.base.insert(write.path, write.bytes);
            self.disk.insert(write.path, write.bytes);
        })
    }
}
