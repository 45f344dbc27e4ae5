//! One state of the files: how they are written, what the checker says, and what they compile to.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use aggro_pack::outline::{self, Line, ModelNames, Text, Word};
use aggro_pack::{BrainMap, Diagnostic, Diagnostics, Floors, Severity, Site, Sources, check_again};
use aggro_sim::brain::{BrainId, Registry};
use aggro_sim::pack::{Pack, Stage};
use serde::Serialize;

use crate::document::is_kdl;
use crate::error::in_plain_words;
use crate::key::{Key, title};
use crate::lock;
use crate::names::Names;

pub struct Analysis {
    pub files: Sources,
    /// Each KDL file that parses.
    pub parsed: Arc<BTreeMap<String, Parsed>>,
    pub diagnostics: Diagnostics,
    /// The conditions that hold only when there is a target.
    pub target_guards: Vec<Site>,
    pub compiled: Option<Arc<Compiled>>,
    pub names: Names,
    /// The names in each model that a form has asked about.
    models: Mutex<BTreeMap<String, Option<Arc<ModelNames>>>>,
}

pub struct Parsed {
    pub text: String,
    pub lines: Vec<Line>,
}

/// A pack that can be played, and the way back from its nodes to those that the page draws.
pub struct Compiled {
    pub pack: Arc<Pack>,
    /// The files that it was compiled from.
    pub files: Sources,
    map: BrainMap,
    pub parsed: Arc<BTreeMap<String, Parsed>>,
}

/// What the checker says about one place.
#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
}

impl From<&Diagnostic> for Problem {
    fn from(found: &Diagnostic) -> Problem {
        Problem {
            severity: found.severity,
            message: in_plain_words(&found.message),
            hint: found.hint.clone(),
        }
    }
}

/// The key of the sheet's row whose first filled cell has its text at `offset`.
pub fn row_key(file: &str, offset: usize) -> String {
    format!("{file}@{offset}")
}

/// The key of a sheet's row. `text` is that of its file, unless that is a workbook.
pub fn sheet_row_key(file: &str, text: Option<&str>, cells: &[Word]) -> String {
    let first = cells.iter().find(|it| !it.text.is_empty()).map_or(0, |it| it.range.start);
    let quoted = text.and_then(|text| text.get(first..)).is_some_and(|it| it.starts_with('"'));
    row_key(file, first + usize::from(quoted))
}

impl Analysis {
    pub fn of(files: &Sources, registry: &Registry, floors: &Floors) -> Analysis {
        let parse = |(path, bytes): (&str, &[u8])| {
            let text = Text::decode(path, bytes)?.text;
            Some((path.to_owned(), Parsed { lines: outline::lines(&text)?, text }))
        };
        let texts = files.iter().filter(|(path, _)| is_kdl(path));
        let parsed = Arc::new(texts.filter_map(parse).collect::<BTreeMap<_, _>>());
        let checked = check_again(files, registry, floors);
        let compiled = checked.pack.map(|pack| {
            Arc::new(Compiled {
                pack: pack.into(),
                files: files.clone(),
                map: checked.brain_map,
                parsed: parsed.clone(),
            })
        });
        Analysis {
            files: files.clone(),
            names: Names::written(parsed.values().flat_map(|it| &it.lines)),
            models: Mutex::default(),
            parsed,
            diagnostics: checked.diagnostics,
            target_guards: checked.target_guards,
            compiled,
        }
    }

    /// The clips and bones of the model that the pack calls `name`.
    pub fn model(&self, name: &str) -> Option<Arc<ModelNames>> {
        let read = || outline::model_names(&self.files, name).map(Arc::new);
        lock(&self.models).entry(name.to_owned()).or_insert_with(read).clone()
    }

    /// Every declaration, in order of file and line.
    pub fn declarations(&self) -> impl Iterator<Item = (Key, &Line)> {
        self.parsed.iter().flat_map(|(file, parsed)| {
            parsed.lines.iter().enumerate().map(|(at, line)| (Key::of_file(file).child(at), line))
        })
    }

    pub fn all(&self, keyword: &str) -> impl Iterator<Item = (Key, &Line)> {
        self.declarations().filter(move |(_, line)| line.name.text == keyword)
    }

    pub fn declaration(&self, keyword: &str, name: &str) -> Option<(Key, &Line)> {
        self.declarations().find(|(_, line)| line.name.text == keyword && title(line) == name)
    }

    /// The checker's findings that begin at an offset of `file` for which `within` holds.
    pub fn problems(&self, file: &str, within: impl Fn(usize) -> bool) -> Vec<Problem> {
        let here = |found: &&Diagnostic| {
            found.file == file && found.line > 0 && within(found.range.start as usize)
        };
        self.diagnostics.all().iter().filter(here).map(Problem::from).collect()
    }
}

impl Compiled {
    /// For each node of a brain, the key of the node or row that it was written as.
    pub fn keys(&self, stage: &Stage, brain: BrainId) -> Vec<String> {
        let difficulty = self.pack.data().difficulties.find(&stage.content().name);
        let key = |site: &Site| match self.parsed.get(&*site.file) {
            Some(parsed) => Key::at(&site.file, &parsed.lines, site.range.start as usize).into(),
            None => row_key(&site.file, site.range.start as usize),
        };
        self.map.nodes(difficulty.unwrap_or_default(), brain).iter().map(key).collect()
    }
}
