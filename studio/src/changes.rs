//! The pack's latest changes, through which a node or a row is followed. A key is only a position,
//! so one from an older revision must be followed before it is used.

use std::collections::{BTreeSet, VecDeque};

use aggro_pack::Sources;
use aggro_pack::outline::{self, Line, Sheet, Text, Word};

use crate::analysis::sheet_row_key;
use crate::draft::differences;
use crate::key::{Key, title};

/// The changes that are remembered, and the bytes that they may hold between them.
const MAX_CHANGES: usize = 64;
const MAX_BYTES: usize = 64 << 20;

/// Who made a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Designer,
    /// Another program, whose change the designer may not have seen.
    Other,
}

/// What another program may have done to a thing that is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// It may have been moved, but its own values are as they were.
    Unaltered,
    /// Its name is enough.
    Named,
}

/// The files that one revision changed, before and after.
struct Change {
    author: Author,
    before: Sources,
    after: Sources,
}

#[derive(Default)]
pub struct Changes(VecDeque<Change>);

/// The changes that were made since some revision.
#[derive(Clone, Copy)]
pub struct Since<'a> {
    changes: &'a Changes,
    first: usize,
}

impl Changes {
    pub fn push(&mut self, author: Author, old: &Sources, new: &Sources) {
        let paths = differences(old, new);
        let part = |all: &Sources| {
            let files = paths.iter().filter_map(|path| Some((path, all.get(path)?)));
            files.fold(Sources::default(), |part, (path, bytes)| part.with(path, bytes))
        };
        self.0.push_back(Change { author, before: part(old), after: part(new) });
        let size = |changes: &VecDeque<Change>| -> usize {
            let files = changes.iter().flat_map(|it| it.before.iter().chain(it.after.iter()));
            files.map(|(_, bytes)| bytes.len()).sum()
        };
        while self.0.len() > MAX_CHANGES || size(&self.0) > MAX_BYTES {
            self.0.pop_front();
        }
    }

    /// The last `count` changes, if that many are remembered.
    pub fn last(&self, count: u64) -> Option<Since<'_>> {
        let first = self.0.len().checked_sub(count.try_into().ok()?)?;
        Some(Since { changes: self, first })
    }
}

impl<'a> Since<'a> {
    fn of(self, file: &str) -> impl Iterator<Item = &'a Change> {
        let touches = |it: &&Change| it.before.get(file).or(it.after.get(file)).is_some();
        self.changes.0.range(self.first..).filter(touches).collect::<Vec<_>>().into_iter()
    }

    /// Where a node is now, unless it has gone or cannot be told from another.
    pub fn node(self, key: &Key, likeness: Likeness) -> Option<Key> {
        let step = |path: Vec<usize>, change: &Change| change.node(&key.file, &path, likeness);
        let path = self.of(&key.file).try_fold(key.path.clone(), step)?;
        Some(Key { file: key.file.clone(), path })
    }

    /// Where the gap before a node's child `index` is now. With no such child it is the end.
    pub fn gap(self, parent: &Key, index: usize) -> Option<(Key, usize)> {
        let moved = self.node(parent, Likeness::Named)?;
        let Some(first) = self.of(&parent.file).next() else { return Some((moved, index)) };
        let next = parent.child(index);
        if crate::key::find(&lines(&first.before, &parent.file)?, &next.path).is_err() {
            return Some((moved, usize::MAX));
        }
        Some((moved, *self.node(&next, Likeness::Named)?.path.last()?))
    }

    /// Where a sheet's row is now, if its columns are as they were.
    pub fn row(self, file: &str, row: usize, likeness: Likeness) -> Option<usize> {
        self.of(file).try_fold(row, |row, change| change.row(file, row, likeness))
    }

    pub fn keeps_columns(self, file: &str) -> bool {
        let columns = |files| sheet(files, file).map(|it| it.columns);
        self.of(file).all(|change| columns(&change.before) == columns(&change.after))
    }

    /// The key that a node or a sheet's row has now. Any other text stands for itself.
    pub fn key(self, key: &str) -> Option<String> {
        if let Ok(key) = Key::try_from(key.to_owned()) {
            return self.node(&key, Likeness::Named).map(Into::into);
        }
        let file = key.rsplit_once('@').map_or("", |(file, _)| file);
        let Some((first, last)) = self.of(file).next().zip(self.of(file).last()) else {
            return Some(key.to_owned());
        };
        let keys = |files: &Sources| {
            let text = Text::decode(file, files.get(file)?).map(|it| it.text);
            let key = |row: &Vec<Word>| sheet_row_key(file, text.as_deref(), row);
            Some(sheet(files, file)?.rows.iter().map(key).collect::<Vec<_>>())
        };
        let row = keys(&first.before)?.iter().position(|it| it == key)?;
        keys(&last.after)?.into_iter().nth(self.row(file, row, Likeness::Named)?)
    }
}

fn lines(files: &Sources, file: &str) -> Option<Vec<Line>> {
    outline::lines(&Text::decode(file, files.get(file)?)?.text)
}

fn sheet(files: &Sources, file: &str) -> Option<Sheet> {
    outline::sheet(file, files.get(file)?, None)
}

/// What a node or a row is known by, from the most telling to the least.
type Marks = [String; 3];

fn head(line: &Line) -> String {
    let args: Vec<_> = line.args.iter().map(|it| &it.text).collect();
    let props: Vec<_> = line.props.iter().map(|(key, it)| (&key.text, &it.text)).collect();
    format!("{:?}{args:?}{props:?}", line.name.text)
}

fn whole(line: &Line) -> String {
    format!("{}{{{}}}", head(line), line.children.iter().map(whole).collect::<String>())
}

impl Change {
    /// The place in `new` of the thing at `index` in `old`. The designer's own edits alter things
    /// where they stand, so for those a list of the same length has not moved.
    fn find(&self, old: &[Marks], new: &[Marks], index: usize, how: Likeness) -> Option<usize> {
        let is_own = self.author == Author::Designer;
        let marks = if is_own || how == Likeness::Named { 3 } else { 2 };
        same(old, new, index, marks).or((is_own && old.len() == new.len()).then_some(index))
    }

    fn node(&self, file: &str, path: &[usize], likeness: Likeness) -> Option<Vec<usize>> {
        if path.is_empty() {
            return Some(Vec::new());
        }
        let (before, after) = (lines(&self.before, file)?, lines(&self.after, file)?);
        let (mut old, mut new, mut found) = (&before, &after, Vec::new());
        let marks = |lines: &[Line]| -> Vec<Marks> {
            let name = |line: &Line| format!("{:?}", (&line.name.text, title(line)));
            lines.iter().map(|line| [whole(line), head(line), name(line)]).collect()
        };
        for (depth, index) in path.iter().enumerate() {
            let likeness = if depth + 1 == path.len() { likeness } else { Likeness::Named };
            let line = old.get(*index)?;
            let place = self.find(&marks(old), &marks(new), *index, likeness)?;
            let heir = new.get(place).filter(|it| it.name.text == line.name.text)?;
            (old, new) = (&line.children, &heir.children);
            found.push(place);
        }
        Some(found)
    }

    fn row(&self, file: &str, row: usize, likeness: Likeness) -> Option<usize> {
        let (old, new) = (sheet(&self.before, file)?, sheet(&self.after, file)?);
        let marks = |sheet: &Sheet| -> Vec<Marks> {
            let name = sheet.columns.iter().position(|it| it == "name").unwrap_or(0);
            let one = |row: &Vec<Word>| {
                // A spreadsheet pads each row that it saves with empty cells.
                let filled = row.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty());
                let all = format!("{:?}", Vec::from_iter(filled.map(|(at, it)| (at, &it.text))));
                [all.clone(), all, row.get(name).map(|it| it.text.clone()).unwrap_or_default()]
            };
            sheet.rows.iter().map(one).collect()
        };
        old.rows.get(row).filter(|_| old.columns == new.columns)?;
        self.find(&marks(&old), &marks(&new), row, likeness)
    }
}

/// Matches by each of the first `marks` in turn, among those that no earlier mark has matched.
/// Twins keep their order, unless their number has changed and there is no telling which is which.
fn same(old: &[Marks], new: &[Marks], index: usize, marks: usize) -> Option<usize> {
    let (mut olds, mut news): (Vec<_>, Vec<_>) =
        ((0..old.len()).collect(), (0..new.len()).collect());
    for mark in 0..marks {
        let wanted = &old.get(index)?[mark];
        let alike = |list: &[Marks], left: &[usize]| -> Vec<usize> {
            left.iter().copied().filter(|at| list[*at][mark] == *wanted).collect()
        };
        let (were, are) = (alike(old, &olds), alike(new, &news));
        if !are.is_empty() {
            let rank = were.iter().position(|at| *at == index)?;
            return (were.len() == are.len()).then(|| are[rank]);
        }
        let in_old: BTreeSet<_> = olds.iter().map(|at| &old[*at][mark]).collect();
        let in_new: BTreeSet<_> = news.iter().map(|at| &new[*at][mark]).collect();
        olds.retain(|at| !in_new.contains(&old[*at][mark]));
        news.retain(|at| !in_old.contains(&new[*at][mark]));
    }
    None
}
