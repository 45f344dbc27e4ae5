//! The list of a pack's documents, faults and names.

use aggro_pack::{Severity, schema};
use aggro_sim::pack::Pack;
use serde::Serialize;

use super::{DIFFICULTIES, DocumentBuilder, id};
use crate::analysis::Problem;
use crate::key::{Key, title};
use crate::names::Names;

#[derive(Serialize)]
pub struct Index {
    entries: Vec<Entry>,
    problems: Vec<Located>,
    /// What a parameter of each sort could name.
    names: Names,
    /// The word of each sort of declaration, with what it is.
    keywords: Vec<(&'static str, &'static str)>,
}

#[derive(Serialize)]
struct Entry {
    id: String,
    /// A declaration's keyword, or `file`.
    sort: String,
    name: String,
    key: Key,
    /// The worst that the checker says of the entry.
    severity: Option<Severity>,
}

#[derive(Serialize)]
struct Located {
    #[serde(flatten)]
    problem: Problem,
    file: String,
    line: u32,
    /// The document that shows the problem. `key` is its node there.
    document: Option<String>,
    key: Option<Key>,
}

impl DocumentBuilder<'_> {
    /// Lists the pack's documents, faults and names. `pack` is the last version that compiled.
    pub fn index(self, pack: Option<&Pack>) -> Index {
        let problems = self.located();
        let worst = |of: &dyn Fn(&Located) -> bool| {
            problems.iter().filter(|it| of(it)).map(|it| it.problem.severity).min()
        };
        let declarations = self.analysis.declarations().map(|(key, line)| {
            let (id, sheet) = (id(&line.name.text, title(line)), self.sheet_of(line));
            let severity =
                worst(&|it| it.document.as_ref() == Some(&id) || sheet.as_ref() == Some(&it.file));
            Entry { id, sort: line.name.text.clone(), name: title(line).to_owned(), key, severity }
        });
        let files = self.analysis.files.iter().map(|(path, _)| Entry {
            id: id("file", path),
            sort: "file".to_owned(),
            name: path.to_owned(),
            key: Key::of_file(path),
            severity: worst(&|it| it.file == path),
        });
        let numbers = Entry {
            id: DIFFICULTIES.to_owned(),
            sort: "difficulty".to_owned(),
            name: "All numbers".to_owned(),
            key: Key::default(),
            severity: None,
        };
        let entries = [numbers].into_iter().chain(declarations).chain(files).collect();
        let mut names = self.analysis.names.clone();
        pack.into_iter().for_each(|pack| names.add_compiled(pack));
        let keywords = schema::declarations().map(|block| (block.word, block.help)).collect();
        Index { entries, problems, names, keywords }
    }

    fn located(self) -> Vec<Located> {
        let one = |found: &aggro_pack::Diagnostic| {
            let within = self.analysis.parsed.get(&found.file).and_then(|parsed| {
                let key = Key::at(&found.file, &parsed.lines, found.range.start as usize);
                let line = parsed.lines.get(*key.path.first()?).filter(|_| found.line > 0)?;
                Some((id(&line.name.text, title(line)), key))
            });
            let (document, key) = within.unzip();
            let file = self.analysis.files.get(&found.file).map(|_| id("file", &found.file));
            let (problem, document) = (found.into(), document.or(file));
            Located { problem, file: found.file.clone(), line: found.line, document, key }
        };
        self.analysis.diagnostics.all().iter().map(one).collect()
    }
}
