//! The zip file that holds a workbook's parts, and the links between those parts.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::xml::{all, parse};
use super::{damaged, too_large};
use crate::limits::MAX_SHEET_BYTES;
use crate::report::Problem;

const MAX_FOLDER_BYTES: usize = 128;

pub struct Package<'b> {
    archive: ZipArchive<Cursor<&'b [u8]>>,
    /// Each part's index in the archive, by the one spelling of its name.
    parts: BTreeMap<String, usize>,
}

/// One part's reference to another.
pub struct Link {
    pub id: String,
    /// The last word of the link's type, such as `styles`.
    pub sort: String,
    pub part: String,
}

impl<'b> Package<'b> {
    pub fn open(bytes: &'b [u8]) -> Result<Package<'b>, Problem> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut parts = BTreeMap::new();
        for index in 0..archive.len() {
            let Ok(file) = archive.by_index_raw(index) else { continue };
            parts.insert(spelling(&String::from_utf8_lossy(file.name_raw())), index);
        }
        Ok(Package { archive, parts })
    }

    pub fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&spelling(name))
    }

    /// A part's bytes, cut off one byte past the limit on their size.
    pub fn start_of(&mut self, name: &str) -> Result<Vec<u8>, Problem> {
        let index = self.parts.get(&spelling(name));
        let index = *index.ok_or_else(|| damaged(format!("it has no {name}")))?;
        let (file, mut bytes) = (self.archive.by_index(index).map_err(damaged)?, Vec::new());
        file.take(MAX_SHEET_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }

    pub fn text(&mut self, name: &str) -> Result<String, Problem> {
        let bytes = self.start_of(name)?;
        if bytes.len() > MAX_SHEET_BYTES {
            return Err(too_large());
        }
        String::from_utf8(bytes).map_err(damaged)
    }

    /// The links of the part `from`, or with "" those of the package itself.
    pub fn links(&mut self, from: &str) -> Result<Vec<Link>, Problem> {
        let (folder, file) = from.rsplit_once('/').unwrap_or(("", from));
        let list = format!("{folder}/_rels/{file}.rels");
        if !self.has(&list) {
            return Ok(Vec::new());
        }
        // Every link repeats the folder's name, so a long one would multiply the file's size.
        if folder.len() > MAX_FOLDER_BYTES {
            return Err(damaged("a part's name is too long"));
        }
        let xml = self.text(&list)?;
        let link = |link: roxmltree::Node| {
            let target = link.attribute("Target")?;
            let base = if target.starts_with(['/', '\\']) { "" } else { folder };
            Some(Link {
                id: link.attribute("Id")?.to_owned(),
                sort: link.attribute("Type").unwrap_or("").rsplit('/').next()?.to_owned(),
                part: spelling(&format!("{base}/{target}")),
            })
        };
        Ok(all(parse(&xml)?.root(), "Relationship").filter_map(link).collect())
    }

    /// The part that a link of this sort leads to, or else the one with the usual name.
    pub fn find(&self, links: &[Link], sort: &str, usual: &str) -> Option<String> {
        let linked = links.iter().filter(|link| link.sort == sort).map(|link| link.part.as_str());
        linked.chain([usual]).find(|name| self.has(name)).map(str::to_owned)
    }
}

/// A part's name, in which letter case, the kind of slash and steps such as `..` do not count.
fn spelling(name: &str) -> String {
    let mut steps = Vec::new();
    for step in name.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            step => steps.push(step),
        }
    }
    steps.join("/").replace("%20", " ").to_ascii_lowercase()
}
