//! A workbook's XML, read within limits.

use roxmltree::{Document, Node as Xml};
use xmlparser::{ElementEnd, Token, Tokenizer};

use super::damaged;
use crate::report::Problem;
use crate::sheet::tidy;

/// Elements within elements. A workbook needs about ten.
const MAX_XML_DEPTH: usize = 64;
/// Attributes of one element, and namespaces in force at one. The tree builder compares each with
/// all the others, and a workbook needs about twenty.
const MAX_ATTRIBUTES: usize = 128;
const MAX_NAMESPACES: usize = 64;

pub fn parse(xml: &str) -> Result<Document<'_>, Problem> {
    // The tree builder recurses, so the depth is bounded first. Each open element is remembered by
    // the number of namespaces that were in force outside it.
    let (mut open, mut attributes, mut namespaces) = (Vec::new(), 0, 0);
    for token in Tokenizer::from(xml) {
        match token.map_err(damaged)? {
            Token::ElementStart { .. } => {
                open.push(namespaces);
                attributes = 0;
            }
            Token::Attribute { prefix, .. } => {
                attributes += 1;
                namespaces += usize::from(prefix == "xmlns");
            }
            Token::ElementEnd { end: ElementEnd::Open, .. } if open.len() > MAX_XML_DEPTH => {
                return Err(damaged("it nests too deeply"));
            }
            Token::ElementEnd { end: ElementEnd::Close(..) | ElementEnd::Empty, .. } => {
                namespaces = open.pop().unwrap_or(0);
            }
            _ => {}
        }
        if attributes > MAX_ATTRIBUTES || namespaces > MAX_NAMESPACES {
            return Err(damaged("an element has too many attributes"));
        }
    }
    Document::parse(xml).map_err(damaged)
}

pub fn all<'a, 'x>(within: Xml<'a, 'x>, name: &'static str) -> impl Iterator<Item = Xml<'a, 'x>> {
    within.descendants().filter(move |node| node.has_tag_name(name))
}

/// A string's runs, without the phonetic guide that Japanese Excel stores beside them.
pub fn string(item: Xml) -> String {
    let spoken = |run: &Xml| run.parent().is_some_and(|parent| parent.has_tag_name("rPh"));
    let runs: String =
        all(item, "t").filter(|run| !spoken(run)).filter_map(|run| run.text()).collect();
    tidy(&runs.replace("_x000D_", ""))
}

/// The first `rows` whole rows of the start of a tab's XML, as a document of their own.
pub fn first_rows(start: &str, rows: usize) -> String {
    let (mut open, mut left, mut end, mut closing) = (Vec::new(), rows, 0, String::new());
    for token in Tokenizer::from(start).map_while(Result::ok) {
        match token {
            Token::ElementStart { span, .. } => open.push(&span.as_str()[1..]),
            Token::ElementEnd { end: ElementEnd::Empty, .. } => _ = open.pop(),
            Token::ElementEnd { end: ElementEnd::Close(_, name), span } => {
                open.pop();
                if name == "row" {
                    closing = open.iter().rev().map(|name| format!("</{name}>")).collect();
                    (end, left) = (span.end(), left - 1);
                }
            }
            _ => {}
        }
        if left == 0 || open.len() > MAX_XML_DEPTH {
            break;
        }
    }
    if end == 0 { "<worksheet/>".to_owned() } else { start[..end].to_owned() + &closing }
}
