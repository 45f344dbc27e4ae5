//! What one cell holds.

use roxmltree::Node as Xml;

use super::damaged;
use super::formats::Format;
use super::xml::string;
use crate::report::Problem;
use crate::sheet::grid::Content;
use crate::sheet::tidy;

/// How a formula with no result is shown.
pub const NO_RESULT: &str = "(formula)";

/// What the cells of all of a workbook's tabs refer to.
pub struct Shared {
    pub strings: Vec<String>,
    /// The number format of each cell style.
    pub formats: Vec<Format>,
    /// Whether the program that saved the workbook calculates formulas. One that does not stores 0
    /// in place of each result that it was not given.
    pub is_calculated: bool,
}

impl Shared {
    pub fn value(&self, cell: Xml) -> Result<(String, Content), Problem> {
        let child = |name| cell.children().find(|child| child.has_tag_name(name));
        let stored = child("v").and_then(|value| value.text()).unwrap_or("");
        let style =
            cell.attribute("s").and_then(|index| self.formats.get(index.parse::<usize>().ok()?));
        let (sort, number) = (cell.attribute("t"), stored.parse::<f64>());
        let lacks_result = match sort {
            Some("inlineStr") => child("is").is_none(),
            // A calculated formula can give empty text.
            Some("str") => stored.is_empty() && (child("v").is_none() || !self.is_calculated),
            None | Some("n") => stored.is_empty() || (number == Ok(0.0) && !self.is_calculated),
            Some(_) => stored.is_empty(),
        };
        if lacks_result && child("f").is_some() {
            return Ok((NO_RESULT.to_owned(), Content::FormulaWithoutResult));
        }
        let date = || ("(date)".to_owned(), Content::Date);
        let typed = |text: String| (text, Content::Typed);
        Ok(match (sort, number) {
            (Some("inlineStr"), _) => typed(child("is").map(string).unwrap_or_default()),
            _ if stored.is_empty() => typed(String::new()),
            (Some("s"), _) => {
                let shared = stored.trim().parse().ok().and_then(|at: usize| self.strings.get(at));
                typed(shared.ok_or_else(|| damaged("the text of a cell is missing"))?.clone())
            }
            (Some("str"), _) => typed(tidy(stored)),
            (Some("e"), _) => (tidy(stored), Content::FormulaError),
            (Some("d"), _) => date(),
            (Some("b"), _) => typed((stored == "1").to_string()),
            (_, Err(_)) => typed(tidy(stored)),
            (_, Ok(number)) => match style.unwrap_or(&Format::Plain) {
                Format::Date => date(),
                Format::Percent => (shown(number * 100.0) + "%", Content::Number),
                Format::Plain => (shown(number), Content::Number),
            },
        })
    }
}

/// `number` rounded to the 15 digits that a spreadsheet shows.
fn shown(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}
