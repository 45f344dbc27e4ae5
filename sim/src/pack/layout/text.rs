//! A layout to and from its text.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{Layout, Variant};

/// Layouts within layouts. It bounds the recursion of every reader.
const MAX_DEPTH: u32 = 48;
const MAX_NAME_BYTES: usize = 64;
const WORDS: [(&str, Layout); 7] = [
    ("never", Layout::Never),
    ("bool", Layout::Bool),
    ("u8", Layout::U8),
    ("i8", Layout::I8),
    ("uint", Layout::Uint),
    ("int", Layout::Int),
    ("text", Layout::Text),
];

impl Display for Layout {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let commas = |parts: &mut dyn Iterator<Item = String>| parts.collect::<Vec<_>>().join(",");
        match self {
            Layout::Option(inner) => write!(f, "?{inner}"),
            Layout::List(inner) => write!(f, "[{inner}]"),
            Layout::Tuple(parts) => {
                write!(f, "({})", commas(&mut parts.iter().map(Layout::to_string)))
            }
            Layout::Struct(fields) => {
                let mut fields = fields.iter().map(|(name, field)| format!("{name}:{field}"));
                write!(f, "{{{}}}", commas(&mut fields))
            }
            Layout::Enum(variants) => {
                let mut next = 0;
                let mut variants = variants.iter().map(|Variant { number, name, holds }| {
                    let skips = std::mem::replace(&mut next, number.saturating_add(1)) != *number;
                    let name = if skips { format!("{number}={name}") } else { name.clone() };
                    if *holds == Layout::UNIT { name } else { format!("{name}:{holds}") }
                });
                write!(f, "<{}>", commas(&mut variants))
            }
            word => f.write_str(WORDS.iter().find(|it| it.1 == *word).map_or("", |it| it.0)),
        }
    }
}

impl FromStr for Layout {
    /// The offset at which the text stops making sense.
    type Err = usize;

    fn from_str(text: &str) -> Result<Layout, usize> {
        let mut parser = Parser { rest: text };
        let layout = parser.layout(MAX_DEPTH).filter(|_| parser.rest.is_empty());
        layout.ok_or(text.len() - parser.rest.len())
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn layout(&mut self, depth: u32) -> Option<Layout> {
        let depth = depth.checked_sub(1)?;
        if self.eat('?').is_some() {
            Some(Layout::Option(self.layout(depth)?.into()))
        } else if self.eat('[').is_some() {
            let inner = self.layout(depth)?;
            self.eat(']').map(|()| Layout::List(inner.into()))
        } else if self.eat('(').is_some() {
            self.until(')', |parser| parser.layout(depth)).map(Layout::Tuple)
        } else if self.eat('{').is_some() {
            let field = |parser: &mut Self| {
                let name = parser.word()?.to_owned();
                parser.eat(':')?;
                Some((name, parser.layout(depth)?))
            };
            self.until('}', field).map(Layout::Struct)
        } else if self.eat('<').is_some() {
            let mut next = 0;
            self.until('>', |parser| parser.variant(&mut next, depth)).map(Layout::Enum)
        } else {
            let word = self.word()?;
            WORDS.into_iter().find(|it| it.0 == word).map(|it| it.1)
        }
    }

    fn variant(&mut self, next: &mut u32, depth: u32) -> Option<Variant> {
        let (mut number, mut name) = (*next, self.word()?);
        if self.eat('=').is_some() {
            (number, name) = (name.parse().ok().filter(|given| *given >= *next)?, self.word()?);
        }
        *next = number.checked_add(1)?;
        let holds = if self.eat(':').is_some() { self.layout(depth)? } else { Layout::UNIT };
        Some(Variant { number, name: name.to_owned(), holds })
    }

    /// Parts with commas between them, as far as `close`.
    fn until<T>(
        &mut self,
        close: char,
        mut part: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut parts = Vec::new();
        while self.eat(close).is_none() {
            if !parts.is_empty() {
                self.eat(',')?;
            }
            parts.push(part(self)?);
        }
        Some(parts)
    }

    /// A word is shown in messages, so it is short and plain.
    fn word(&mut self) -> Option<&'a str> {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
        let (word, rest) = self.rest.split_at(self.rest.bytes().take_while(is_plain).count());
        self.rest = rest;
        (1..=MAX_NAME_BYTES).contains(&word.len()).then_some(word)
    }

    fn eat(&mut self, mark: char) -> Option<()> {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest)
    }
}
