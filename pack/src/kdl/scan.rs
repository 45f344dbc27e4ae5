//! One pass over KDL text before it is parsed. It bounds the parser's recursion, and explains the
//! commonest slips better than the parser does.

use std::ops::Range;

use crate::limits::MAX_NESTING;
use crate::report::{Problem, Report, Span};

/// The text with its comments blanked, so every offset stands; nothing if it has a fault.
pub fn without_comments(text: &str, whole: Span, report: &Report) -> Option<String> {
    let before = report.errors();
    let mut scan = Scan { text, whole, report, open: Vec::new(), slashdash: false };
    let mut bare = String::with_capacity(text.len());
    while let Some(first) = text[bare.len()..].chars().next() {
        let (at, rest) = (bare.len(), &text[bare.len()..]);
        if let Some(length) = comment(rest) {
            let length = length.or_else(|| {
                scan.fault(at..at + 2, "this comment is never closed", "end it with `*/`")
            })?;
            bare.extend(std::iter::repeat_n(' ', length));
        } else {
            bare += &rest[..scan.token(at, first)?];
        }
    }
    if let Some(&at) = scan.open.last() {
        scan.fault(at..at + 1, "this `{` is never closed", "add a `}` where its block ends");
    }
    (report.errors() == before).then_some(bare)
}

fn is_newline(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// If `rest` begins with a comment, its length, provided that it ends.
fn comment(rest: &str) -> Option<Option<usize>> {
    if rest.starts_with("//") {
        return Some(Some(rest.find(is_newline).unwrap_or(rest.len())));
    }
    let bytes = rest.strip_prefix("/*")?.as_bytes();
    let (mut depth, mut at) = (1_usize, 0);
    while depth > 0 {
        match bytes.get(at..at + 2) {
            None => return Some(None),
            Some(b"/*") => (depth, at) = (depth + 1, at + 2),
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            Some(_) => at += 1,
        }
    }
    Some(Some(at + 2))
}

struct Scan<'a> {
    text: &'a str,
    whole: Span,
    report: &'a Report,
    /// Where each unclosed `{` is.
    open: Vec<usize>,
    /// The last token was `/-`.
    slashdash: bool,
}

impl Scan<'_> {
    /// Reports a fault, and gives nothing so that `?` can end the scan.
    fn fault(&self, at: Range<usize>, message: &str, hint: &str) -> Option<usize> {
        self.report.error(self.whole.slice(at), Problem::new(message, hint));
        None
    }

    /// The length of the token at `at`, unless the scan cannot go on.
    fn token(&mut self, at: usize, first: char) -> Option<usize> {
        let (rest, here) = (&self.text[at..], at..at + first.len_utf8());
        if first.is_whitespace() || first == '\\' {
            return Some(here.len());
        }
        let slashdash = rest.starts_with("/-");
        if std::mem::replace(&mut self.slashdash, slashdash) && slashdash {
            return self.fault(at..at + 2, "`/-` is given twice", "one is enough");
        }
        match first {
            '/' if slashdash => return Some(2),
            '{' if self.open.len() == MAX_NESTING => {
                let message = format!("blocks may nest at most {MAX_NESTING} deep");
                return self.fault(here, &message, "move part of it to a declaration of its own");
            }
            '{' => self.open.push(at),
            '}' if self.open.pop().is_none() => {
                return self.fault(here, "this `}` closes nothing", "remove it, or add its `{`");
            }
            '}' | ';' | '=' | '(' | ')' => {}
            _ if rest.trim_start_matches('#').starts_with('"') => return self.string(at),
            _ => return Some(self.word(at)),
        }
        Some(1)
    }

    fn string(&self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        let hashes = &rest[..rest.len() - rest.trim_start_matches('#').len()];
        let quotes = if rest[hashes.len()..].starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
        let close = format!("{quotes}{hashes}");
        let mut chars = rest.char_indices().skip(close.len()).peekable();
        while let Some((offset, c)) = chars.next() {
            if rest[offset..].starts_with(&close) {
                return Some(offset + close.len());
            }
            if c == '\\' && hashes.is_empty() {
                match chars.next() {
                    Some((_, '"' | '\\' | 'b' | 'f' | 'n' | 'r' | 's' | 't' | 'u')) => {}
                    Some((_, c)) if c.is_whitespace() => {
                        while chars.next_if(|(_, c)| c.is_whitespace()).is_some() {}
                    }
                    _ => {
                        let hint = "in a path, put `/` between folders";
                        self.fault(at + offset..at + offset + 1, "a stray backslash", hint);
                    }
                }
            } else if is_newline(c) && quotes.len() == 1 {
                break;
            }
        }
        self.fault(at..at + close.len(), "this quote is never closed", "end the text with `\"`")
    }

    fn word(&self, at: usize) -> usize {
        let rest = &self.text[at..];
        let ends = |(offset, c): &(usize, char)| {
            let starts = |mark| rest[*offset..].starts_with(mark);
            c.is_whitespace()
                || "{};=()\"\\".contains(*c)
                || ["//", "/*", "/-"].into_iter().any(starts)
        };
        let length =
            rest.char_indices().skip(1).find(ends).map_or(rest.len(), |(offset, _)| offset);
        if let Some(problem) = slip(&rest[..length]) {
            self.report.error(self.whole.slice(at..at + length), problem);
        }
        length
    }
}

/// What is wrong with an unquoted word.
fn slip(word: &str) -> Option<Problem> {
    let digits = word.trim_start_matches(['+', '-']);
    let numeric = digits.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
    let quote = || Problem::new(format!("`{word}` needs quotes"), format!("write \"{word}\""));
    match word {
        "true" | "false" | "null" => {
            Some(Problem::new(format!("`{word}` needs a `#`"), format!("write #{word}")))
        }
        "#true" | "#false" | "#null" => None,
        _ if word.starts_with('#') => {
            Some(Problem::new("`#` does not begin a comment", "begin a comment with `//`"))
        }
        _ if word.starts_with(['“', '”', '‘', '„', '\'']) => {
            Some(Problem::new("text takes straight double quotes", "write it \"like this\""))
        }
        _ if numeric && word.contains(',') => Some(Problem::new(
            format!("`{word}` has a comma"),
            "write a decimal with a point, as in 1.5, and put only spaces between numbers",
        )),
        _ if numeric && (digits.starts_with('.') || digits.ends_with('.')) => Some(Problem::new(
            format!("`{word}` needs a digit on each side of its point"),
            "write it like 0.5 or 5.0",
        )),
        _ if numeric && word.replace('_', "").parse::<f64>().is_err() => Some(quote()),
        _ if word.contains(['/', '[', ']', '#']) => Some(quote()),
        _ => None,
    }
}
