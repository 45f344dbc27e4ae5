//! KDL's tokens, with an explanation of each common slip.

use std::ops::Range;

use kdl::{KdlEntry, KdlValue};

use crate::files::text;
use crate::report::{Problem, Reporter, Span};
use crate::syntax::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    /// A bare word or a quoted string, either of which can be a name.
    Text,
    /// A number, `#true`, `#false` or `#null`.
    Literal,
    Open,
    Close,
    OpenType,
    CloseType,
    Equals,
    Semicolon,
    Slashdash,
    Newline,
    End,
}

pub struct Token {
    pub sort: Sort,
    pub value: Value,
    /// The token's bytes, quotes included.
    pub written: Range<usize>,
    /// Whether space or a comment comes before the token.
    pub spaced: bool,
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    whole: Span,
    report: &'a Reporter,
    clean: bool,
}

fn is_newline(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && !is_newline(c)
}

/// Characters that KDL forbids, because they hide or reorder text.
fn is_hidden(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Whether a quoted string can hold `c` only as an escape.
pub fn needs_escape(c: char) -> bool {
    is_hidden(c) || is_newline(c)
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, whole: Span, report: &'a Reporter) -> Lexer<'a> {
        Lexer { text, at: 0, whole, report, clean: true }
    }

    /// Whether no token so far has had a fault.
    pub fn is_clean(&self) -> bool {
        self.clean
    }

    /// The next token, or nothing after a fault that leaves no way to go on.
    pub fn token(&mut self) -> Option<Token> {
        let before = self.at;
        self.skip_space()?;
        let (start, rest) = (self.at, self.rest());
        let (sort, length) = match rest.chars().next() {
            None => (Sort::End, 0),
            Some('{') => (Sort::Open, 1),
            Some('}') => (Sort::Close, 1),
            Some('(') => (Sort::OpenType, 1),
            Some(')') => (Sort::CloseType, 1),
            Some('=') => (Sort::Equals, 1),
            Some(';') => (Sort::Semicolon, 1),
            Some('/') if rest.starts_with("/-") => (Sort::Slashdash, 2),
            Some(c) if is_newline(c) => (Sort::Newline, c.len_utf8()),
            _ if rest.trim_start_matches('#').starts_with('"') => {
                (Sort::Text, self.string_length()?)
            }
            _ => (Sort::Text, word_length(rest)),
        };
        self.at += length;
        let (written, span) = (&rest[..length], self.whole.slice(start..self.at));
        let mut token = Token {
            sort,
            value: Value { text: String::new(), span },
            written: start..self.at,
            spaced: start > before,
        };
        if sort == Sort::Text {
            match meaning(written) {
                Ok((sort, text)) => (token.sort, token.value.text) = (sort, text::folded(text)),
                Err(problem) => _ = self.fault(start..self.at, problem),
            }
            if written.starts_with('"') && length > 2 {
                token.value.span = span.slice(1..length - 1);
            }
        }
        Some(token)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn fault(&mut self, at: Range<usize>, problem: Problem) -> Option<usize> {
        self.report.error(self.whole.slice(at), problem);
        self.clean = false;
        None
    }

    /// Skips spaces, comments, and a line's end after a backslash.
    fn skip_space(&mut self) -> Option<()> {
        let mut backslash = None;
        loop {
            let rest = self.rest();
            let line = || rest.find(is_newline).unwrap_or(rest.len());
            self.at += match rest.chars().next() {
                Some(c) if is_space(c) => c.len_utf8(),
                Some('/') if rest.starts_with("//") => line(),
                Some('/') if rest.starts_with("/*") => self.comment_length()?,
                Some('#') if rest[1..].starts_with(char::is_whitespace) => {
                    let problem =
                        Problem::new("`#` does not begin a comment", "begin it with `//`");
                    self.fault(self.at..self.at + 1, problem);
                    line()
                }
                Some('\\') if backslash.replace(self.at).is_none() => 1,
                Some(c) if is_newline(c) && backslash.take().is_some() => {
                    c.len_utf8() + usize::from(rest.starts_with("\r\n"))
                }
                next => {
                    if let Some(at) = backslash.filter(|_| next.is_some()) {
                        self.fault(at..at + 1, stray_backslash())?;
                    }
                    return Some(());
                }
            };
        }
    }

    fn comment_length(&mut self) -> Option<usize> {
        let (bytes, mut depth, mut length) = (self.rest().as_bytes(), 1_usize, 2);
        while depth > 0 {
            match bytes.get(length..length + 2) {
                Some(b"/*") => (depth, length) = (depth + 1, length + 2),
                Some(b"*/") => (depth, length) = (depth - 1, length + 2),
                Some(_) => length += 1,
                None => {
                    let problem = Problem::new("this comment is never closed", "end it with `*/`");
                    return self.fault(self.at..self.at + 2, problem);
                }
            }
        }
        Some(length)
    }

    fn string_length(&mut self) -> Option<usize> {
        let rest = self.rest();
        let hashes = &rest[..rest.len() - rest.trim_start_matches('#').len()];
        let quotes = if rest[hashes.len()..].starts_with("\"\"\"") { "\"\"\"" } else { "\"" };
        let close = format!("{quotes}{hashes}");
        let mut chars = rest.char_indices().skip(close.len()).peekable();
        while let Some((offset, c)) = chars.next() {
            if rest[offset..].starts_with(&close) {
                return Some(offset + close.len());
            }
            if c == '\\' && hashes.is_empty() {
                if chars.next().is_some_and(|(_, c)| c.is_whitespace()) {
                    while chars.next_if(|(_, c)| c.is_whitespace()).is_some() {}
                }
            } else if is_newline(c) && quotes.len() == 1 {
                break;
            }
        }
        let problem = Problem::new("this quote is never closed", "end the text with `\"`");
        self.fault(self.at..self.at + close.len(), problem)
    }
}

fn stray_backslash() -> Problem {
    Problem::new("a stray backslash", "in a path, put `/` between folders")
}

/// A word runs on through characters that it may not hold, so that its fault names all of it.
fn word_length(rest: &str) -> usize {
    let ends = |&(offset, c): &(usize, char)| {
        let comment = c == '/' && rest[offset + 1..].starts_with(['/', '*', '-']);
        comment || c.is_whitespace() || "{};=()\"\\".contains(c)
    };
    rest.char_indices().skip(1).find(ends).map_or(rest.len(), |(offset, _)| offset)
}

fn meaning(word: &str) -> Result<(Sort, String), Problem> {
    if let Some(c) = word.chars().find(|c| is_hidden(*c)) {
        return Err(Problem::new(
            format!("this holds the invisible character U+{:04X}", c as u32),
            "type it again",
        ));
    }
    let decoded = || KdlEntry::parse(word).ok().map(|entry| entry.value().clone());
    if word.trim_start_matches('#').starts_with('"') {
        let inner = word.strip_prefix('"').and_then(|word| word.strip_suffix('"'));
        let plain = inner.filter(|inner| !inner.contains(['\\', '"'])).map(str::to_owned);
        return match plain.map(KdlValue::String).or_else(decoded) {
            Some(KdlValue::String(text)) => Ok((Sort::Text, text)),
            _ if word.contains('\\') => Err(stray_backslash()),
            _ => Err(Problem::new(
                "this text is not laid out as KDL asks",
                "put each `\"\"\"` on a line apart from the text, and indent no line less than the last",
            )),
        };
    }
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    let numeric =
        digits.strip_prefix('.').unwrap_or(digits).starts_with(|c: char| c.is_ascii_digit());
    let quote = || Err(Problem::new(format!("`{word}` needs quotes"), format!("write \"{word}\"")));
    match word {
        "#true" | "#false" => Ok((Sort::Literal, word[1..].to_owned())),
        "#null" => Ok((Sort::Literal, "none".to_owned())),
        "true" | "false" | "null" => {
            Err(Problem::new(format!("`{word}` needs a `#`"), format!("write #{word}")))
        }
        "inf" | "-inf" | "nan" => quote(),
        _ if word.starts_with(['“', '”', '‘', '„', '\'']) => {
            Err(Problem::new("text takes straight double quotes", "write it \"like this\""))
        }
        _ if word.contains(['/', '[', ']', '#']) => quote(),
        _ if !numeric => Ok((Sort::Text, word.to_owned())),
        _ if word.contains(',') => Err(Problem::new(
            format!("`{word}` has a comma"),
            "write a decimal with a point, as in 1.5, and put only spaces between numbers",
        )),
        _ if digits.starts_with('.') || digits.ends_with('.') => Err(Problem::new(
            format!("`{word}` needs a digit on each side of its point"),
            "write it like 0.5 or 5.0",
        )),
        _ if digits.replacen('.', "", 1).bytes().all(|byte| byte.is_ascii_digit()) => {
            Ok((Sort::Literal, word.to_owned()))
        }
        _ => match decoded() {
            Some(KdlValue::Integer(number)) => Ok((Sort::Literal, number.to_string())),
            Some(KdlValue::Float(number)) => Ok((Sort::Literal, number.to_string())),
            _ => quote(),
        },
    }
}
