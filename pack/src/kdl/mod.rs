//! KDL text to nodes.

mod scan;

use kdl::{KdlDocument, KdlEntry, KdlIdentifier, KdlNode, KdlValue};

use crate::limits::MAX_KDL_BYTES;
use crate::node::{Node, Value};
use crate::report::{Problem, Report, Span};
use crate::text;

/// A file's top-level nodes, or nothing if its syntax is at fault.
pub fn parse(path: &str, bytes: &[u8], report: &Report) -> Option<Vec<Node>> {
    if bytes.len() > MAX_KDL_BYTES {
        let message = format!("a KDL file may be at most {} MiB", MAX_KDL_BYTES >> 20);
        report.file_error(path, Problem::new(message, "split it; every .kdl file is read"));
        return None;
    }
    let text = text::unicode(path, bytes, report)?;
    let whole = report.add_text(path, &text);
    let bare = scan::without_comments(&text, whole, report)?;
    match KdlDocument::parse_v2(&bare) {
        Ok(document) => Some(Tree { whole, report }.nodes(&document)),
        Err(error) => {
            // The parser's later errors mostly follow from its first.
            let first = error.diagnostics.iter().min_by_key(|found| found.span.offset());
            let at = first.map_or(0..0, |found| range(found.span));
            let cause = first.and_then(|found| found.message.as_deref()).unwrap_or("syntax error");
            let hint = "a line is `name value key=value { … }`; put `;` between two on one line";
            report.error(whole.slice(at), Problem::new(format!("not valid KDL: {cause}"), hint));
            None
        }
    }
}

fn range(span: miette::SourceSpan) -> std::ops::Range<usize> {
    span.offset()..span.offset() + span.len()
}

struct Tree<'a> {
    whole: Span,
    report: &'a Report,
}

impl Tree<'_> {
    fn nodes(&self, document: &KdlDocument) -> Vec<Node> {
        document.nodes().iter().map(|node| self.node(node)).collect()
    }

    fn node(&self, parsed: &KdlNode) -> Node {
        let mut node = Node { name: self.name(parsed.name()), ..Node::default() };
        let mut keys = std::collections::BTreeSet::new();
        for entry in parsed.entries() {
            match entry.name() {
                None => node.args.push(self.value(entry)),
                Some(key) if keys.insert(key.value()) => {
                    node.props.push(Node::pair(self.name(key), self.value(entry)));
                }
                Some(key) => {
                    let message = format!("`{}` is given twice", key.value());
                    self.report.error(self.name(key).span, Problem::new(message, "keep one"));
                }
            }
        }
        node.children = parsed.children().map(|inner| self.nodes(inner)).unwrap_or_default();
        node
    }

    fn name(&self, name: &KdlIdentifier) -> Value {
        Value { text: name.value().to_owned(), span: self.whole.slice(range(name.span())) }
    }

    fn value(&self, entry: &KdlEntry) -> Value {
        let mut text = match entry.value() {
            KdlValue::String(text) => text.clone(),
            KdlValue::Integer(number) => number.to_string(),
            KdlValue::Float(number) => number.to_string(),
            KdlValue::Bool(flag) => flag.to_string(),
            KdlValue::Null => "none".to_owned(),
        };
        // `(ms)300` is another way to write "300ms".
        text += entry.ty().map_or("", KdlIdentifier::value);
        let written = entry.format().map_or("", |format| &format.value_repr);
        let quotes = usize::from(written.starts_with('"') && written.len() > 2);
        let end = range(entry.span()).end;
        let start = end.saturating_sub(written.len());
        Value { text, span: self.whole.slice(start + quotes..end.saturating_sub(quotes)) }
    }
}
