//! The open pack: its draft, the checker's view of it, and its folder.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use aggro_pack::{Floors, Sources};
use aggro_sim::brain::Registry;
use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Compiled};
use crate::changes::{Author, Changes, Since};
use crate::document::{Document, DocumentBuilder, Index};
use crate::draft::Draft;
use crate::edit::Edit;
use crate::error::{Answer, because, in_plain_words, refuse};
use crate::folder::{Folder, Listing};
use crate::key::Key;
use crate::picture::Subject;

pub struct Workbench {
    registry: Registry,
    /// The pack's folder, or `None` for a pack that is built into the program.
    folder: Option<Folder>,
    /// The folder's files as they stood at the last poll, and when they were last read.
    listings: (Listing, Listing),
    /// Why the folder could not be read at the last look.
    trouble: Option<String>,
    draft: Draft,
    analysis: Analysis,
    floors: Floors,
    /// The last state of the files that had no error.
    playable: Option<Arc<Compiled>>,
    /// A number that rises whenever the files change. A key means something only within one
    /// revision.
    revision: u64,
    /// What led to each of the latest revisions.
    changes: Changes,
}

/// Asks for a document.
#[derive(Deserialize)]
pub struct ViewRequest {
    name: String,
    /// Keys from the revision `since`, of which the page wants to know what they are now.
    #[serde(default)]
    keys: [String; 2],
    #[serde(default)]
    since: u64,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Command {
    /// Makes an edit. `revision` is the one that the page was showing.
    Edit {
        revision: u64,
        edit: Edit,
    },
    Undo,
    Redo,
    Save,
    /// Ends a conflict by taking the disk's file, with the draft's kept beside it or not.
    TakeTheirs {
        file: String,
        keep_mine: bool,
    },
}

#[derive(Default, Serialize)]
pub struct Outcome {
    select: Option<Key>,
    message: Option<String>,
}

/// What the page asks for several times a second, to learn whether it must ask for more.
#[derive(Serialize)]
pub struct WorkbenchStatus {
    revision: u64,
    name: String,
    can_save: bool,
    can_undo: bool,
    can_redo: bool,
    unsaved: BTreeSet<String>,
    conflicts: BTreeSet<String>,
    notices: Vec<String>,
}

#[derive(Serialize)]
pub struct EditorState {
    status: WorkbenchStatus,
    index: Index,
    document: Option<Document>,
    encounters: Vec<String>,
    difficulties: Vec<String>,
    classes: Vec<String>,
    /// What each key of the request has become, or `None` for one whose node or row has gone.
    keys: [Option<String>; 2],
}

impl Workbench {
    pub fn in_memory(files: Sources, registry: Registry) -> Workbench {
        let floors = Floors::default();
        let analysis = Analysis::of(&files, &registry, &floors);
        Workbench {
            registry,
            folder: None,
            listings: Default::default(),
            trouble: None,
            draft: Draft::new(files),
            playable: analysis.compiled.clone(),
            analysis,
            floors,
            revision: 1,
            changes: Changes::default(),
        }
    }

    pub fn open(dir: &Path, registry: Registry) -> Answer<Workbench> {
        let folder = Folder::open(dir)?;
        let listing = folder.list()?;
        let opened = Workbench::in_memory(listing.read()?, registry);
        Ok(Workbench { folder: Some(folder), listings: (listing.clone(), listing), ..opened })
    }

    /// The last pack that compiled, and whether the files have moved on from it.
    pub fn playable(&self) -> (Option<Arc<Compiled>>, bool) {
        (self.playable.clone(), self.analysis.compiled.is_none())
    }

    /// The files as they are being edited.
    pub fn files(&self) -> &Sources {
        &self.analysis.files
    }

    /// What a picture is drawn from, so that the workbench need not stay locked while it is.
    pub fn subject(&self) -> Answer<Subject> {
        Subject::new(self.revision, &self.analysis, self.playable.clone(), &self.registry)
    }

    /// Takes up changes on disk once they have stood still for one look, so that another program's
    /// save in progress is not mistaken for an edit.
    pub fn look(&mut self) {
        self.trouble = self.read_folder(false).err().map(|why| in_plain_words(&why.0));
        self.analyse(Author::Other);
    }

    fn read_folder(&mut self, at_once: bool) -> Answer<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let (seen, read) = &mut self.listings;
        let before = std::mem::replace(seen, folder.list()?);
        if at_once || (before == *seen && seen != read) {
            self.draft.follow(seen.read()?);
            read.clone_from(seen);
        }
        Ok(())
    }

    fn analyse(&mut self, author: Author) {
        if self.analysis.files != *self.draft.files() {
            self.changes.push(author, &self.analysis.files, self.draft.files());
            self.analysis = Analysis::of(self.draft.files(), &self.registry, &self.floors);
            self.playable = self.analysis.compiled.clone().or(self.playable.take());
            self.revision += 1;
        }
    }

    pub fn obey(&mut self, order: Command) -> Answer<Outcome> {
        // What these two change in the draft, they take from the disk.
        let from_disk = matches!(order, Command::Save | Command::TakeTheirs { .. });
        let outcome = self.carry_out(order);
        self.analyse(if from_disk { Author::Other } else { Author::Designer });
        outcome
    }

    fn since(&self, revision: u64) -> Option<Since<'_>> {
        self.changes.last(self.revision.checked_sub(revision)?)
    }

    fn carry_out(&mut self, order: Command) -> Answer<Outcome> {
        let mut outcome = Outcome::default();
        match order {
            Command::Edit { revision, edit } => {
                let Some(edit) = self.since(revision).and_then(|since| edit.rebased(since)) else {
                    return refuse(
                        "what you were editing has just changed; look, and edit it again",
                    );
                };
                let mut files = self.draft.files().clone();
                outcome.select = edit.apply(&mut files, &self.registry)?;
                self.draft.advance(files);
            }
            Command::Undo => self.draft.undo(),
            Command::Redo => self.draft.redo(),
            Command::Save => {
                self.read_folder(true)?;
                self.draft.save(self.folder.as_ref().ok_or_else(built_in)?)?;
            }
            Command::TakeTheirs { file, keep_mine } => {
                let mine = self.draft.files().get(&file);
                let Some(mine) = mine.filter(|_| self.draft.conflicts().contains(&file)) else {
                    return refuse(format!("{file} is not in conflict"));
                };
                if keep_mine {
                    let copy = self.folder.as_ref().ok_or_else(built_in)?.set_aside(&file, mine)?;
                    outcome.message = Some(format!("Your version is in {copy}"));
                }
                self.draft.take_theirs(&file);
            }
        }
        Ok(outcome)
    }

    pub fn unsaved(&self) -> Vec<String> {
        self.draft.unsaved().into_iter().collect()
    }

    pub fn status(&self) -> WorkbenchStatus {
        let outside = self.listings.0.outside.iter();
        let links = outside.map(|path| format!("{path} leads outside the pack, and is left out"));
        WorkbenchStatus {
            revision: self.revision,
            name: self.folder.as_ref().map_or("built-in pack".to_owned(), Folder::name),
            can_save: self.folder.is_some(),
            can_undo: self.draft.can_undo(),
            can_redo: self.draft.can_redo(),
            unsaved: self.draft.unsaved(),
            conflicts: self.draft.conflicts(),
            notices: self.trouble.iter().cloned().chain(links).collect(),
        }
    }

    pub fn view(&self, asked: &ViewRequest) -> EditorState {
        let author = DocumentBuilder { analysis: &self.analysis, registry: &self.registry };
        let pack = self.playable.as_ref().map(|it| &*it.pack);
        let contents = pack.map_or(&[][..], |pack| pack.data().difficulties.rows());
        let encounters = contents.iter().take(1).flat_map(|content| content.encounters.names());
        let classes = contents.iter().take(1).flat_map(|content| content.classes.names());
        EditorState {
            status: self.status(),
            index: author.index(pack),
            document: author.document(&asked.name),
            keys: asked.keys.each_ref().map(|key| self.since(asked.since)?.key(key)),
            encounters: encounters.map(str::to_owned).collect(),
            difficulties: contents.iter().map(|content| content.name.clone()).collect(),
            classes: classes.map(str::to_owned).collect(),
        }
    }
}

fn built_in() -> crate::error::StudioError {
    because("this pack is built in; make your own with `aggro new DIR`, then `aggro studio DIR`")
}
