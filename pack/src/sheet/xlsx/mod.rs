//! Workbooks. A cell's number format is needed to tell 100% from 1, and a date from a number,
//! which is why this reads the XML and not a ready-made reader's values.

mod formats;
mod package;
mod tab;
mod values;
mod xml;

use roxmltree::Node as Xml;

use self::package::{Link, Package};
use self::tab::{Extent, Tab};
use self::values::Shared;
use self::xml::{all, first_rows, parse, string};
use super::grid::Grid;
use super::{HeaderScore, tidy};
use crate::limits::{MAX_SHEET_BYTES, MAX_TABS};
use crate::report::{Problem, Reporter};

/// Rows, empty ones among them, in which the header of a tab that is too large is looked for.
const ROWS_OF_A_GLANCE: usize = 1000;

pub enum Found {
    Table(Grid),
    /// The names of the tabs that are equally likely to be meant.
    Several(Vec<String>),
}

/// The tab called `wanted`, or else the visible one whose header has the best `score`. The limits on
/// a sheet hold for that tab alone.
pub fn read(
    report: &Reporter,
    path: &str,
    bytes: &[u8],
    wanted: Option<&str>,
    score: impl Fn(&Grid) -> HeaderScore,
) -> Option<Found> {
    let read = || {
        let (mut workbook, mut tabs) = Workbook::open(bytes, wanted)?;
        if tabs.len() > 1 {
            let mut scores = Vec::new();
            for tab in &tabs {
                let top = workbook.tab(tab, Extent::Glance)?;
                scores.push(score(&top.grid(&Reporter::default(), path)));
            }
            let best = scores.iter().copied().max().unwrap_or_default();
            let mut scores = scores.into_iter();
            tabs.retain(|_| scores.next() == Some(best));
            if tabs.len() > 1 && best.0 > 0 {
                return Ok(Found::Several(tabs.into_iter().map(|tab| tab.name).collect()));
            }
        }
        Ok(Found::Table(workbook.tab(&tabs[0], Extent::Whole)?.grid(report, path)))
    };
    read().map_err(|problem: Problem| report.file_error(path, problem)).ok()
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(
        format!("this is not a readable xlsx workbook: {cause}"),
        "save it again as .xlsx or CSV",
    )
}

fn too_large() -> Problem {
    let message = format!("a workbook may unpack to at most {} MiB a tab", MAX_SHEET_BYTES >> 20);
    Problem::new(message, "keep the table in a workbook of its own")
}

struct Workbook<'b> {
    package: Package<'b>,
    shared: Shared,
}

/// A tab, as the workbook's index lists it.
struct Listed {
    name: String,
    part: String,
}

impl<'b> Workbook<'b> {
    /// The workbook, and the tabs that could be meant, of which there is at least one.
    fn open(bytes: &'b [u8], wanted: Option<&str>) -> Result<(Self, Vec<Listed>), Problem> {
        let mut package = Package::open(bytes)?;
        let links = package.links("")?;
        let main = package.find(&links, "officeDocument", "xl/workbook.xml");
        let main = main.ok_or_else(|| damaged("it has no xl/workbook.xml"))?;
        let (index, links) = (package.text(&main)?, package.links(&main)?);
        let index = parse(&index)?;
        let tabs = tabs(index.root(), &links, wanted)?;

        // A program that cannot calculate asks the next one to. Excel may pass such a request on, but
        // it also saves the order in which it calculated.
        let asks = all(index.root(), "calcPr").any(|it| {
            matches!(it.attribute("fullCalcOnLoad"), Some("1" | "true"))
                || matches!(it.attribute("calcOnSave"), Some("0" | "false"))
        });
        let is_calculated =
            !asks || package.find(&links, "calcChain", "xl/calcChain.xml").is_some();
        let mut shared = Shared { strings: Vec::new(), formats: Vec::new(), is_calculated };
        if let Some(part) = package.find(&links, "sharedStrings", "xl/sharedStrings.xml") {
            let xml = package.text(&part)?;
            let list = parse(&xml)?;
            let items = list.root_element().children().filter(|item| item.has_tag_name("si"));
            shared.strings = items.map(string).collect();
        }
        if let Some(part) = package.find(&links, "styles", "xl/styles.xml") {
            shared.formats = formats::of_cell_styles(parse(&package.text(&part)?)?.root());
        }
        Ok((Workbook { package, shared }, tabs))
    }

    fn tab(&mut self, tab: &Listed, extent: Extent) -> Result<Tab, Problem> {
        let mut read = || {
            let bytes = self.package.start_of(&tab.part)?;
            let xml = match extent {
                _ if bytes.len() <= MAX_SHEET_BYTES => String::from_utf8(bytes).map_err(damaged)?,
                Extent::Glance => first_rows(&String::from_utf8_lossy(&bytes), ROWS_OF_A_GLANCE),
                Extent::Whole => return Err(too_large()),
            };
            Tab::read(parse(&xml)?.root(), &self.shared, extent)
        };
        read().map_err(|problem: Problem| Problem {
            message: format!("on the tab `{}`, {}", tab.name, problem.message),
            ..problem
        })
    }
}

/// The tab called `wanted`, or else every visible one.
fn tabs(index: Xml, links: &[Link], wanted: Option<&str>) -> Result<Vec<Listed>, Problem> {
    let name = |tab: Xml| tidy(tab.attribute("name").unwrap_or(""));
    let folded = wanted.map(|wanted| tidy(wanted).to_lowercase());
    let is_chosen = |tab: &Xml| match &folded {
        Some(wanted) => name(*tab).to_lowercase() == *wanted,
        None => tab.attribute("state").is_none_or(|state| state == "visible"),
    };
    let chosen: Vec<_> = all(index, "sheet").filter(is_chosen).collect();
    if chosen.is_empty() {
        let names: Vec<_> = all(index, "sheet").map(name).collect();
        return Err(Problem::unknown(
            "tab",
            wanted.unwrap_or(""),
            names.iter().map(String::as_str),
        ));
    }
    if chosen.len() > MAX_TABS {
        return Err(Problem::new(
            format!("it has more than {MAX_TABS} tabs"),
            "choose one with sheet=\"…\"",
        ));
    }
    let listed = |tab: Xml| {
        let id = tab.attributes().find(|attribute| attribute.name() == "id")?.value();
        let part = links.iter().find(|link| link.id == id)?.part.clone();
        Some(Listed { name: name(tab), part })
    };
    chosen.into_iter().map(|tab| listed(tab).ok_or_else(|| damaged("a tab is missing"))).collect()
}
