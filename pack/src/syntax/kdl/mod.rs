//! KDL 2 text to nodes.
//!
//! The `kdl` crate decodes escapes and unusual numbers here, but not structure: its parser takes
//! exponential time on some nested text, and can put an error at the top of the file.

mod token;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use self::token::needs_escape;
use self::token::{Lexer, Sort, Token};
use crate::files::text;
use crate::limits::{MAX_KDL_BYTES, MAX_NESTING, MAX_NODES};
use crate::report::{Problem, Reporter};
use crate::syntax::{Node, Value};

/// A file's top-level nodes, or nothing if its syntax is at fault.
pub fn parse(path: &str, bytes: &[u8], report: &Reporter) -> Option<Vec<Node>> {
    if bytes.len() > MAX_KDL_BYTES {
        let message = format!("a KDL file may be at most {} MiB", MAX_KDL_BYTES >> 20);
        report.file_error(path, Problem::new(message, "split it; every .kdl file is read"));
        return None;
    }
    parse_text(path, &text::unicode(path, bytes, report)?, report, None)
}

pub fn too_many_nodes() -> Problem {
    format!("a pack may hold at most {MAX_NODES} nodes").into()
}

/// The bytes that each value and node takes up, by where its span starts.
#[derive(Default)]
pub struct Layout {
    pub words: BTreeMap<u32, Range<usize>>,
    /// Each node's bytes, and those of its block if it has one.
    pub nodes: BTreeMap<u32, (Range<usize>, Option<Range<usize>>)>,
}

pub fn parse_text(
    path: &str,
    text: &str,
    report: &Reporter,
    layout: Option<&mut Layout>,
) -> Option<Vec<Node>> {
    let mut lexer = Lexer::new(text, report.add_text(path, text), report);
    let mut parser =
        Parser { next: lexer.token()?, lexer, report, end: 0, layout, room: Some(MAX_NODES) };
    let nodes = parser.nodes(0)?;
    if parser.next.sort == Sort::Close {
        return parser.fault("this `}` closes nothing", "remove it, or add its `{`");
    }
    parser.lexer.is_clean().then_some(nodes)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    next: Token,
    report: &'a Reporter,
    /// Where the last token taken ended.
    end: usize,
    layout: Option<&'a mut Layout>,
    /// How many more nodes may be kept, or `None` within what a `/-` has commented out.
    room: Option<usize>,
}

impl Parser<'_> {
    fn take(&mut self) -> Option<Token> {
        self.end = self.next.written.end;
        Some(std::mem::replace(&mut self.next, self.lexer.token()?))
    }

    /// Reports a fault at the next token, and ends the parse.
    fn fault<T>(&self, message: &str, hint: &str) -> Option<T> {
        self.report.error(self.next.value.span, Problem::new(message, hint));
        None
    }

    /// Takes a `/-`, which comments out what follows, and says whether there was one.
    fn slashdash(&mut self) -> Option<bool> {
        if self.next.sort != Sort::Slashdash {
            return Some(false);
        }
        self.take()?;
        while self.next.sort == Sort::Newline {
            self.take()?;
        }
        self.next.spaced = true;
        match self.next.sort {
            Sort::Text | Sort::Literal | Sort::Open | Sort::OpenType => Some(true),
            _ => self.fault("`/-` has nothing here to comment out", "remove it"),
        }
    }

    fn nodes(&mut self, depth: usize) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            match self.next.sort {
                Sort::End | Sort::Close => {
                    nodes.shrink_to_fit();
                    return Some(nodes);
                }
                Sort::Newline | Sort::Semicolon => _ = self.take()?,
                Sort::Slashdash => {
                    self.slashdash()?;
                    self.skip(|parser| parser.node(depth))?;
                }
                _ => {
                    let node = self.node(depth)?;
                    let Some(room) = &mut self.room else { continue };
                    let Some(left) = room.checked_sub(1 + node.props.len()) else {
                        self.report.error(node.span(), too_many_nodes());
                        return None;
                    };
                    *room = left;
                    nodes.push(node);
                }
            }
        }
    }

    /// Parses what a `/-` has commented out, and keeps none of it.
    fn skip<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<()> {
        let room = self.room.take();
        parse(self)?;
        self.room = room;
        Some(())
    }

    /// Takes a name or a value whose first token began at `start`.
    fn word(&mut self, start: usize) -> Option<Value> {
        let value = self.take()?.value;
        if let Some(layout) = &mut self.layout {
            layout.words.insert(value.span.start, start..self.end);
        }
        Some(value)
    }

    fn node(&mut self, depth: usize) -> Option<Node> {
        let start = self.next.written.start;
        self.annotation()?;
        match self.next.sort {
            Sort::Text => {}
            Sort::Open => {
                return self
                    .fault("this `{` belongs to nothing", "move it to the end of the line above");
            }
            _ => {
                return self
                    .fault("a line must begin with a name", "write it `name value key=value`");
            }
        }
        let mut node = Node { name: self.word(start)?, ..Node::default() };
        let (mut keys, mut any_block, mut block) = (BTreeSet::new(), false, None);
        loop {
            let dropped = self.slashdash()?;
            match self.next.sort {
                Sort::End | Sort::Close | Sort::Newline | Sort::Semicolon => {
                    if let Some(layout) = &mut self.layout {
                        layout.nodes.insert(node.span().start, (start..self.end, block));
                    }
                    node.args.shrink_to_fit();
                    node.props.shrink_to_fit();
                    return Some(node);
                }
                Sort::Open if dropped => ((), any_block) = (self.skip(|it| it.block(depth))?, true),
                Sort::Open if block.is_none() => {
                    let open = self.next.written.start;
                    node.children = self.block(depth)?;
                    (any_block, block) = (true, Some(open..self.end));
                }
                _ if any_block => {
                    return self.fault(
                        "nothing may follow a `}`",
                        "begin a new line, or put `;` after it",
                    );
                }
                Sort::Equals => {
                    let hint = "on a line of its own, write a setting with a space: `health 30`";
                    return self.fault("this `=` follows no key", hint);
                }
                _ if !self.next.spaced => {
                    return self.fault("a space is missing before this", "add one");
                }
                _ => match self.entry()? {
                    _ if dropped => {}
                    (None, value) => node.args.push(value),
                    (Some(key), value) if keys.insert(key.text.clone()) => {
                        node.props.push(Node::pair(key, value))
                    }
                    (Some(key), _) => {
                        let message = format!("`{}` is given twice", key.text);
                        self.report.error(key.span, Problem::new(message, "keep one"));
                    }
                },
            }
        }
    }

    fn block(&mut self, depth: usize) -> Option<Vec<Node>> {
        if depth == MAX_NESTING {
            let message = format!("blocks may nest at most {MAX_NESTING} deep");
            return self.fault(&message, "move part of it to a declaration of its own");
        }
        let (open, nodes) = (self.take()?, self.nodes(depth + 1)?);
        if self.next.sort != Sort::Close {
            self.next = open;
            return self.fault("this `{` is never closed", "add a `}` where its block ends");
        }
        self.take()?;
        Some(nodes)
    }

    fn entry(&mut self) -> Option<(Option<Value>, Value)> {
        let could_be_key = self.next.sort == Sort::Text;
        let first = self.value()?;
        if !could_be_key || self.next.sort != Sort::Equals {
            return Some((None, first));
        }
        self.take()?;
        Some((Some(first), self.value()?))
    }

    fn value(&mut self) -> Option<Value> {
        let (start, unit) = (self.next.written.start, self.annotation()?);
        if !matches!(self.next.sort, Sort::Text | Sort::Literal) {
            return self
                .fault("a value is missing here", "give a number, a name, or text in quotes");
        }
        let mut value = self.word(start)?;
        // `(ms)300` is another way to write "300ms".
        value.text += &unit;
        Some(value)
    }

    fn annotation(&mut self) -> Option<String> {
        if self.next.sort != Sort::OpenType {
            return Some(String::new());
        }
        let (open, name) = (self.take()?, self.take()?);
        if name.sort != Sort::Text || self.take()?.sort != Sort::CloseType {
            self.next = open;
            return self
                .fault("brackets need quotes round them", "write a condition \"(like this)\"");
        }
        Some(name.value.text)
    }
}

#[cfg(test)]
mod tests {
    use kdl::{KdlDocument, KdlValue};

    use super::*;

    fn ours(nodes: &[Node]) -> String {
        let number =
            |value: &Value| value.text.parse::<f64>().map_or(value.text.clone(), |n| n.to_string());
        let one = |node: &Node| {
            let args: Vec<_> = node.args.iter().map(number).collect();
            format!(
                "{:?}{args:?}({}){{{}}}",
                node.name.text,
                ours(&node.props),
                ours(&node.children)
            )
        };
        nodes.iter().map(one).collect()
    }

    fn theirs(document: &KdlDocument) -> Vec<Node> {
        let value = |text: &str| Value { text: text.to_owned(), ..Value::default() };
        let one = |parsed: &kdl::KdlNode| {
            let mut node = Node { name: value(parsed.name().value()), ..Node::default() };
            for entry in parsed.entries() {
                let text = match entry.value() {
                    KdlValue::String(text) => text.clone(),
                    KdlValue::Null => "none".to_owned(),
                    other => other.to_string().trim_start_matches('#').to_owned(),
                };
                let given = value(&(text + entry.ty().map_or("", |unit| unit.value())));
                match entry.name() {
                    Some(key) => node.props.push(Node::pair(value(key.value()), given)),
                    None => node.args.push(given),
                }
            }
            node.children = parsed.children().map(theirs).unwrap_or_default();
            node
        };
        document.nodes().iter().map(one).collect()
    }

    #[test]
    fn text_means_what_it_means_to_the_reference_parser() {
        let corners = "a 1 -2.5 1e3 0xff 1_000 #true #null (ms)30 k = v \"q k\"=\"x\\ty\\u{e9}\"\r\n\
            b #\"raw \\ \"quoted\"\"# \\ // goes on\n  more { c; d {e}; }\n\
            /- gone { x }\nf /-1 2 /- k=3 /-{ y } { z } /* a /* b */ */\n\
            (t)g \"\"\"\n  two\n   lines\n  \"\"\" 敵 - <= $x a.b,c\n";
        let shipped = crate::Sources::embedded();
        let files = shipped.iter().filter(|(path, _)| path.ends_with(".kdl"));
        for (path, bytes) in files.chain([("corners", corners.as_bytes())]) {
            let report = Reporter::default();
            let nodes =
                parse(path, bytes, &report).unwrap_or_else(|| panic!("{}", report.finish()));
            let reference = KdlDocument::parse_v2(str::from_utf8(bytes).unwrap()).unwrap();
            assert_eq!(ours(&nodes), ours(&theirs(&reference)), "{path}");
        }
    }
}
