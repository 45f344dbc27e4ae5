//! Splits an expression into tokens.

use std::ops::Range;

use aggro_sim::brain::{Number, Unit};

use crate::report::Problem;
use crate::schema::unit::decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'t> {
    /// A number's text, with its unit if it has one.
    Number(&'t str),
    Name(&'t str),
    Parameter(&'t str),
    Sign(&'static str),
}

/// Each spelling, longest first, and the sign that it stands for.
const SIGNS: &[(&str, &str)] = &[
    ("<=", "<="),
    (">=", ">="),
    ("==", "="),
    ("!=", "!="),
    ("<>", "!="),
    ("&&", "and"),
    ("||", "or"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("<", "<"),
    (">", ">"),
    ("=", "="),
    ("!", "not"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("×", "*"),
    ("/", "/"),
    ("(", "("),
    (")", ")"),
    (",", ","),
    (";", ","),
    (":", ":"),
];

/// Each suffix, its unit, and the plain units in one of it, as a fraction.
const SUFFIXES: &[(&str, Unit, i128, i128)] = &[
    ("m", Unit::Metres, 1, 1),
    ("cm", Unit::Metres, 1, 100),
    ("mm", Unit::Metres, 1, 1000),
    ("t", Unit::Ticks, 1, 1),
    ("f", Unit::Ticks, 1, 1),
    ("ticks", Unit::Ticks, 1, 1),
    ("frames", Unit::Ticks, 1, 1),
    ("ms", Unit::Ticks, 60, 1000),
    ("s", Unit::Ticks, 60, 1),
    ("min", Unit::Ticks, 3600, 1),
    ("%", Unit::Percent, 1, 1),
    ("deg", Unit::Degrees, 1, 1),
    ("°", Unit::Degrees, 1, 1),
];

type Lexed<'t> = Result<Vec<(Token<'t>, Range<usize>)>, (Range<usize>, Problem)>;

pub fn tokens(text: &str) -> Lexed<'_> {
    let (mut all, mut start) = (Vec::new(), 0);
    loop {
        start = text.len() - text[start..].trim_start().len();
        let rest = &text[start..];
        let Some(first) = rest.chars().next() else { return Ok(all) };
        let (token, length) = if first.is_ascii_digit() || first == '.' {
            let length = number_length(rest);
            (Token::Number(&rest[..length]), length)
        } else if let Some((spelling, sign)) = SIGNS.iter().find(|sign| rest.starts_with(sign.0)) {
            (Token::Sign(sign), spelling.len())
        } else if let Some((name, _)) = rest.strip_prefix('\'').and_then(|it| it.split_once('\'')) {
            (Token::Name(name), name.len() + 2)
        } else {
            let from = usize::from(first == '$');
            let name = &rest[from..from + name_length(&rest[from..])];
            let word =
                ["and", "or", "not"].into_iter().find(|word| word.eq_ignore_ascii_case(name));
            if name.is_empty() {
                let hint = "an expression has numbers, names, + - * /, < <= = != >= >, and, or, not and brackets";
                let problem = Problem::new(format!("`{first}` has no meaning here"), hint);
                return Err((start..start + first.len_utf8(), problem));
            }
            let token = word.map_or(Token::Name(name), Token::Sign);
            (if from == 1 { Token::Parameter(name) } else { token }, from + name.len())
        };
        all.push((token, start..start + length));
        start += length;
    }
}

/// A hyphen joins the words of a name, so a minus after a name needs a space.
fn name_length(text: &str) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let joins = |at: usize| at > 0 && text[at + 1..].starts_with(is_letter);
    let end = text.char_indices().find(|&(at, c)| !(is_letter(c) || (c == '-' && joins(at))));
    end.map_or(text.len(), |(at, _)| at)
}

/// Digits and what follows them, which may stand apart if it is a unit.
fn number_length(text: &str) -> usize {
    let until = |text: &str, part: fn(char) -> bool| text.find(|c| !part(c)).unwrap_or(text.len());
    let digits = until(text, |c| c.is_ascii_digit() || c == '.');
    let after = text[digits..].trim_start();
    let suffix = &after[..until(after, |c| c.is_alphabetic() || c == '%' || c == '°')];
    let gap = text.len() - digits - after.len();
    let is_unit = SUFFIXES.iter().any(|known| known.0.eq_ignore_ascii_case(suffix));
    if gap == 0 || is_unit { digits + gap + suffix.len() } else { digits }
}

pub fn number(text: &str) -> Result<(Number, Option<Unit>), Problem> {
    let (billionths, suffix) = decimal(text).ok_or_else(|| format!("`{text}` is not a number"))?;
    let (unit, times, over) = match SUFFIXES.iter().find(|it| it.0.eq_ignore_ascii_case(suffix)) {
        Some(&(_, unit, times, over)) => (Some(unit), times, over),
        None if suffix.is_empty() => (None, 1, 1),
        None => return Err(Problem::unknown("unit", suffix, SUFFIXES.iter().map(|known| known.0))),
    };
    let divisor = over * 1_000_000;
    let thousandths =
        i32::try_from((billionths * times + divisor / 2) / divisor).map_err(|_| {
            Problem::new(
                format!("`{text}` is out of range"),
                "a brain's numbers lie within ±2,147,483",
            )
        })?;
    Ok((Number(thousandths), unit))
}
