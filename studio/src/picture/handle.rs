//! Leads from what is drawn back to the edit that changes it.

use std::collections::BTreeMap;

use aggro_pack::Site;
use aggro_pack::outline::Line;
use aggro_pack::picture::{Mark, Measure};
use serde::Serialize;

use crate::analysis::Parsed;
use crate::edit::{Edit, Slot};
use crate::key::{Key, find, title};

/// A line that is drawn.
#[derive(Serialize)]
pub struct Drawn {
    word: String,
    /// There is none for what no line of the pack gives.
    key: Option<Key>,
    /// Why the line cannot be deleted from this picture.
    lock: Option<String>,
    handles: Vec<Handle>,
}

/// A point, a length or an angle that a drag can change.
#[derive(Serialize)]
struct Handle {
    name: &'static str,
    numbers: Vec<f64>,
    #[serde(flatten)]
    change: Change,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    /// The page has only to fill in the edit's `value`.
    Edit(Edit),
    /// Why the value cannot be dragged.
    Lock(String),
}

/// Makes the handles of one picture, which may change only the declarations that it is of.
pub struct Handles<'a> {
    parsed: &'a BTreeMap<String, Parsed>,
    /// Those declarations, by keyword and name.
    own: Vec<(&'a str, &'a str)>,
    /// Whether `parsed` is an earlier revision, in which keys meant other lines.
    is_outdated: bool,
}

const OUTDATED: &str = "Nothing can be moved here until the pack's errors are mended.";

impl Drawn {
    /// Something that is shown, and cannot be changed for this reason.
    pub fn fixed(word: &str, lock: &str, measures: Vec<(&'static str, Vec<f64>)>) -> Drawn {
        let handle = |(name, numbers)| Handle { name, numbers, change: Change::Lock(lock.into()) };
        let handles = measures.into_iter().map(handle).collect();
        Drawn { word: word.to_owned(), key: None, lock: Some(lock.to_owned()), handles }
    }
}

impl<'a> Handles<'a> {
    pub fn new(
        parsed: &'a BTreeMap<String, Parsed>,
        own: &[(&'a str, Option<&'a str>)],
        is_outdated: bool,
    ) -> Handles<'a> {
        let own = own.iter().filter_map(|(keyword, name)| Some((*keyword, (*name)?))).collect();
        Handles { parsed, own, is_outdated }
    }

    fn line(&self, site: &Site) -> Option<(Key, &'a Line)> {
        let lines = &self.parsed.get(&*site.file)?.lines;
        let key = Key::at(&site.file, lines, site.range.start as usize);
        find(lines, &key.path).ok().map(|line| (key, line))
    }

    /// The line at a site, wherever that is.
    pub fn key(&self, site: &Site) -> Option<Key> {
        self.line(site).filter(|_| !self.is_outdated).map(|(key, _)| key)
    }

    /// The line at a site if this picture may change it, or else why it may not.
    pub fn own_line(&self, site: &Site) -> Result<(Key, &'a Line), String> {
        if self.is_outdated {
            return Err(OUTDATED.to_owned());
        }
        let (key, line) =
            self.line(site).ok_or_else(|| format!("This is set in {}.", site.file))?;
        let declaration = &self.parsed[&key.file].lines[key.path[0]];
        let (keyword, name) = (&*declaration.name.text, title(declaration));
        match self.own.contains(&(keyword, name)) {
            true => Ok((key, line)),
            false => Err(format!("This is written in {keyword} {name}.")),
        }
    }

    /// Where a new line goes in one of the picture's declarations.
    pub fn end_of_declaration(&self, keyword: &str) -> Option<End> {
        let wanted = self.own.iter().find(|it| it.0 == keyword).filter(|_| !self.is_outdated)?;
        self.parsed.iter().find_map(|(file, Parsed { lines, .. })| {
            let at = lines.iter().position(|line| (&*line.name.text, title(line)) == *wanted)?;
            Some(End { parent: Key::of_file(file).child(at), index: lines[at].children.len() })
        })
    }

    /// Where a new line goes in the line at a site.
    pub fn end_of(&self, site: &Site) -> Option<End> {
        let (parent, line) = self.own_line(site).ok()?;
        Some(End { parent, index: line.children.len() })
    }

    pub fn drawn(&self, mark: &Mark) -> Drawn {
        let handle = |measure: &Measure| Handle {
            name: measure.name,
            numbers: measure.numbers.clone(),
            change: self.edit(mark, measure).map_or_else(Change::Lock, Change::Edit),
        };
        Drawn {
            word: mark.word.clone(),
            key: self.key(&mark.site),
            lock: self.own_line(&mark.site).err(),
            handles: mark.measures.iter().map(handle).collect(),
        }
    }

    fn edit(&self, mark: &Mark, measure: &Measure) -> Result<Edit, String> {
        let (key, line) = self.own_line(measure.sites.first().unwrap_or(&mark.site))?;
        if let Some(name) = &measure.named {
            return Err(format!("Its {} uses the number {name}, so change that.", measure.name));
        }
        let start = measure.sites.first().map(|site| site.range.start as usize);
        let argument =
            line.args.iter().position(|it| start.is_some_and(|at| it.range.contains(&at)));
        let value = String::new();
        Ok(match argument {
            None => Edit::Set { key, slot: Slot::Property(measure.name.to_owned()), value },
            // One of a list of points stays one value.
            Some(index) if measure.name == "points" => {
                Edit::Set { key, slot: Slot::Argument(index), value }
            }
            Some(from) => Edit::SetValues { key, from, count: measure.sites.len(), value },
        })
    }
}

/// The place after a line's last child.
#[derive(Serialize)]
pub struct End {
    parent: Key,
    index: usize,
}
