//! Numbers as each locale writes them. `1,250` is read only when the sheet shows which it means.

use crate::report::Problem;

/// Which mark is a sheet's decimal separator. The other one groups thousands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separators {
    Point,
    Comma,
    /// `1.250` is a decimal, but `1,250` is in doubt.
    LikelyPoint,
    Unknown,
}

impl Separators {
    /// What the numbers that can be read only one way say of the rest.
    pub fn shown_by<'t>(cells: impl Iterator<Item = &'t str>, usual: Separators) -> Separators {
        let (mut point, mut comma) = (false, false);
        let cells = cells.filter(|text| text.contains(['.', ',']));
        for number in
            cells.flat_map(|text| pieces(text).filter_map(|(piece, is)| is.then_some(piece)))
        {
            match (reading(number, '.', ','), reading(number, ',', '.')) {
                (Some(_), None) => point = true,
                (None, Some(_)) => comma = true,
                _ => {}
            }
        }
        match (point, comma) {
            (true, false) => Separators::Point,
            (false, true) => Separators::Comma,
            (true, true) => Separators::Unknown,
            (false, false) => usual,
        }
    }

    /// `text`, with each number in it written with a decimal point and no grouping.
    pub fn plain(self, text: &str) -> Result<String, Problem> {
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(text.to_owned());
        }
        if let Some(number) = whole_cell(text) {
            return Ok(number);
        }
        let piece = |(piece, is_number): (&str, bool)| {
            if !is_number {
                return Ok(piece.to_owned());
            }
            match (reading(piece, '.', ','), reading(piece, ',', '.'), self) {
                (None, None, _) => Ok(piece.to_owned()),
                (Some(only), None, _) | (None, Some(only), _) => Ok(only),
                (Some(a), Some(b), _) if a == b => Ok(a),
                (Some(a), _, Separators::Point) | (_, Some(a), Separators::Comma) => Ok(a),
                (Some(a), _, Separators::LikelyPoint) if piece.contains('.') => Ok(a),
                _ => {
                    let (grouped, decimal) =
                        (piece.replace([',', '.'], ""), piece.replace(',', "."));
                    let message =
                        format!("`{piece}` could be a decimal, or the whole number {grouped}");
                    Err(Problem::new(message, format!("write either {grouped} or {decimal}0")))
                }
            }
        };
        pieces(text).map(piece).collect()
    }
}

/// Splits text into numbers and what lies between. Digits within a name are not a number.
fn pieces(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let length = if first.is_ascii_digit() {
            // Two points make a range, as in `1,5..2,5`.
            let ends = |(at, c): &(usize, char)| {
                !(c.is_ascii_digit() || ".,".contains(*c)) || rest[*at..].starts_with("..")
            };
            let end = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
            rest[..end].trim_end_matches(['.', ',']).len()
        } else if first.is_alphabetic() {
            rest.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (piece, after) = rest.split_at(length);
        rest = after;
        Some((piece, first.is_ascii_digit()))
    })
}

/// `number` in plain form, if it is well formed with these marks.
fn reading(number: &str, decimal: char, group: char) -> Option<String> {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (units, fraction) = number.split_once(decimal).unwrap_or((number, ""));
    let mut groups = units.split(group);
    let first = groups.next()?;
    let leads =
        !units.contains(group) || ((1..=3).contains(&first.len()) && !first.starts_with('0'));
    let grouped = leads && groups.all(|group| group.len() == 3 && digits(group));
    let point = if fraction.is_empty() { "" } else { "." };
    (grouped && digits(first) && digits(fraction))
        .then(|| format!("{}{point}{fraction}", units.replace(group, "")))
}

/// Forms that only a whole cell takes: `1 250,5`, `1'250.5` and `1.25E+03`.
fn whole_cell(text: &str) -> Option<String> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let pointed = unsigned.replace(',', ".");
    let plain = match pointed.chars().find(|c| " 'Ee".contains(*c))? {
        'E' | 'e' => pointed.parse::<f64>().ok()?.to_string(),
        group => reading(&pointed, '.', group)?,
    };
    Some(format!("{}{plain}", &text[..text.len() - unsigned.len()]))
}
