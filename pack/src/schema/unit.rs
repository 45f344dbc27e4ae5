//! What a value can mean. Numbers are read as exact decimals and rounded once, to integers, so
//! `1.5`, `"150cm"` and `"1.50 m"` compile alike on every machine.

use std::ops::RangeInclusive;

use aggro_sim::id::{Id, Named, Table};
use aggro_sim::math::{Angle, Len, Ratio};

use super::Measure;
use crate::report::Problem;

/// A way to read a value's text.
pub trait Unit {
    type Out;
    fn read(&self, text: &str) -> Result<Self::Out, Problem>;
}

impl<T, F: Fn(&str) -> Result<T, Problem>> Unit for F {
    type Out = T;
    fn read(&self, text: &str) -> Result<T, Problem> {
        self(text)
    }
}

/// Decimals are held in these parts of one.
const ONE: i128 = 1_000_000_000;

/// A sort of number. A bare number is in its plain unit.
struct Dimension {
    /// Completes "expected …".
    example: &'static str,
    /// What the reference and the studio call its plain unit.
    name: &'static str,
    /// Follows a number in a message.
    plain: &'static str,
    /// Each suffix, with the plain units in one of it, as a fraction.
    suffixes: &'static [(&'static str, i128, i128)],
    /// The compiled integer for one plain unit, as a fraction.
    scale: (i128, i128),
}

const METRES: Dimension = Dimension {
    example: "a length, such as 1.5 (metres) or \"30cm\"",
    name: "metres",
    plain: " m",
    suffixes: &[("m", 1, 1), ("cm", 1, 100), ("mm", 1, 1000)],
    scale: (65_536, 1),
};
const METRES_PER_SECOND: Dimension = Dimension {
    example: "a speed, such as 4.5 (metres a second) or \"16km/h\"",
    name: "metres a second",
    plain: " m/s",
    suffixes: &[("m/s", 1, 1), ("cm/s", 1, 100), ("km/h", 10, 36)],
    scale: (65_536, 60),
};
const METRES_PER_SECOND_SQUARED: Dimension = Dimension {
    example: "an acceleration, such as 9.8 (metres a second, each second)",
    name: "metres a second squared",
    plain: " m/s2",
    suffixes: &[("m/s2", 1, 1), ("m/s²", 1, 1)],
    scale: (65_536, 3600),
};
const DEGREES: Dimension = Dimension {
    example: "an angle, such as 90 (degrees)",
    name: "degrees",
    plain: " degrees",
    suffixes: &[("deg", 1, 1), ("°", 1, 1)],
    scale: (65_536, 360),
};
const DEGREES_PER_SECOND: Dimension = Dimension {
    example: "a turn rate, such as 360 (degrees a second)",
    name: "degrees a second",
    plain: " degrees a second",
    suffixes: &[("deg/s", 1, 1), ("°/s", 1, 1)],
    scale: (65_536, 360 * 60),
};
const TIME: Dimension = Dimension {
    example: "a time, such as \"1.5s\", \"300ms\" or 90 (whole ticks, 60 to a second)",
    name: "ticks",
    plain: " ticks",
    suffixes: &[
        ("t", 1, 1),
        ("f", 1, 1),
        ("ticks", 1, 1),
        ("frames", 1, 1),
        ("ms", 60, 1000),
        ("s", 60, 1),
        ("min", 3600, 1),
    ],
    scale: (1, 1),
};
const COUNT: Dimension = Dimension {
    example: "a whole number",
    name: "whole number",
    plain: "",
    suffixes: &[],
    scale: (1, 1),
};
const PERCENT: Dimension = Dimension {
    example: "a whole percentage, such as 40 or \"40%\"",
    name: "percent",
    plain: "%",
    suffixes: &[("%", 1, 1)],
    scale: (1, 1),
};
const NUMBER: Dimension = Dimension {
    example: "a number, such as 0.8",
    name: "number",
    plain: "",
    suffixes: &[("%", 1, 100)],
    scale: (65_536, 1),
};

/// A number with a unit and a range, which compiles to a `T`.
#[derive(Clone, Copy)]
pub struct Quantity<T> {
    dimension: &'static Dimension,
    range: (i64, i64),
    /// Raises the lower end of the range to this many hundredths of the plain unit.
    least_hundredths: Option<i64>,
    make: fn(i64) -> Option<T>,
}

fn len(raw: i64) -> Option<Len> {
    raw.try_into().ok().map(Len::from_raw)
}

const fn quantity<T>(
    dimension: &'static Dimension,
    range: (i64, i64),
    make: fn(i64) -> Option<T>,
) -> Quantity<T> {
    Quantity { dimension, range, least_hundredths: None, make }
}

/// Metres, not negative.
pub const LENGTH: Quantity<Len> = quantity(&METRES, (0, 4096), len);
/// Metres along an axis.
pub const OFFSET: Quantity<Len> = quantity(&METRES, (-2048, 2048), len);
/// Metres a second, compiled to a length per tick.
pub const SPEED: Quantity<Len> = quantity(&METRES_PER_SECOND, (0, 300), len);
pub const ACCELERATION: Quantity<Len> = quantity(&METRES_PER_SECOND_SQUARED, (0, 100), len);
/// Degrees, as a direction.
pub const ANGLE: Quantity<Angle> = quantity(&DEGREES, (-360, 360), |raw| Some(Angle(raw as u16)));
/// Degrees from one edge of a cone or an arc to the other, compiled to half of that.
pub const WIDTH: Quantity<Angle> =
    quantity(&DEGREES, (0, 360), |raw| Some(Angle((raw / 2) as u16)));
/// Degrees turned, which may be many turns, in the units of an [`Angle`].
pub const TURN: Quantity<i64> = quantity(&DEGREES, (-3600, 3600), Some);
/// Degrees a second, compiled to an angle per tick.
pub const TURN_RATE: Quantity<Angle> =
    quantity(&DEGREES_PER_SECOND, (0, 10_800), |raw| Some(Angle(raw as u16)));
/// A number without a unit.
pub const RATIO: Quantity<Ratio> =
    quantity(&NUMBER, (-32_767, 32_767), |raw| raw.try_into().ok().map(Ratio));

const fn integer<T: TryFrom<i64>>(
    of: &'static Dimension,
    range: RangeInclusive<i64>,
) -> Quantity<T> {
    quantity(of, (*range.start(), *range.end()), |raw| raw.try_into().ok())
}

/// A time, compiled to ticks. A bare number is ticks.
pub const fn ticks<T: TryFrom<i64>>(range: RangeInclusive<i64>) -> Quantity<T> {
    integer(&TIME, range)
}

pub const fn whole<T: TryFrom<i64>>(range: RangeInclusive<i64>) -> Quantity<T> {
    integer(&COUNT, range)
}

pub const fn percent<T: TryFrom<i64>>(range: RangeInclusive<i64>) -> Quantity<T> {
    integer(&PERCENT, range)
}

impl<T> Quantity<T> {
    /// This quantity with another range, given in its plain unit.
    pub const fn within(self, least: i64, most: i64) -> Quantity<T> {
        quantity(self.dimension, (least, most), self.make)
    }

    /// This quantity with a lower end that is not whole, such as 1 for 0.01 m.
    pub const fn at_least_hundredths(self, hundredths: i64) -> Quantity<T> {
        Quantity { least_hundredths: Some(hundredths), ..self }
    }

    pub fn measure(&self) -> Measure {
        let least = self.least_hundredths.map_or(self.range.0 as f64, |it| it as f64 / 100.0);
        Measure { unit: self.dimension.name, least, most: self.range.1 as f64 }
    }
}

impl<T> Unit for Quantity<T> {
    type Out = T;

    fn read(&self, text: &str) -> Result<T, Problem> {
        let Dimension { example, plain, suffixes, scale, .. } = *self.dimension;
        let misread =
            |what: &str| Problem::new(format!("`{text}` {what}"), format!("expected {example}"));
        let (number, suffix) = decimal(text).ok_or_else(|| misread("is not a number"))?;
        let (times, over) = match suffixes.iter().find(|known| known.0.eq_ignore_ascii_case(suffix))
        {
            Some(&(_, times, over)) => (times, over),
            None if suffix.is_empty() => (1, 1),
            None => return Err(misread("has the wrong unit")),
        };
        // `0.5` for a time is far more likely to be a slip for seconds than half a tick.
        if scale == (1, 1) && (times, over) == (1, 1) && number % ONE != 0 {
            return Err(misread("is not a whole number"));
        }
        let (top, bottom) = (number * times, ONE * over);
        let (least, most) = self.range;
        let in_range = (i128::from(least) * bottom..=i128::from(most) * bottom).contains(&top);
        let (top, bottom) = (top * scale.0, bottom * scale.1);
        let rounded = (2 * top + top.signum() * bottom) / (2 * bottom);
        let floor = self.least_hundredths.map(|it| i128::from(it) * scale.0 / (100 * scale.1));
        let in_range = in_range && floor.is_none_or(|floor| rounded >= floor);
        in_range.then(|| (self.make)(rounded as i64)).flatten().ok_or_else(|| {
            let least = self.measure().least;
            let hint = format!("it must be from {least} to {most}{plain}");
            Problem::new(format!("`{text}` is out of range"), hint)
        })
    }
}

/// The decimal that `text` begins with, in billionths, and what follows it.
pub fn decimal(text: &str) -> Option<(i128, &str)> {
    let text = text.trim();
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
    let (digits, suffix) = unsigned.split_at(end);
    let (units, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if fraction.contains('.') || units.len() + fraction.len() == 0 {
        return None;
    }
    // The tenth place rounds the ninth, which absorbs a spreadsheet's binary noise. The cap is
    // beyond every range.
    let places = units.bytes().chain(fraction.bytes().chain(std::iter::repeat(b'0')).take(10));
    let tenths = places.fold(0, |sum, digit| (sum * 10 + i128::from(digit - b'0')).min(ONE.pow(3)));
    let size = (tenths + 5) / 10;
    Some((if text.starts_with('-') { -size } else { size }, suffix.trim_start()))
}

/// A finite number for a model's geometry. Exporters on some systems write a decimal comma.
pub fn float(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
}

/// Any text.
pub fn text(text: &str) -> Result<String, Problem> {
    Ok(text.to_owned())
}

/// A name that is being given to something.
pub fn name(text: &str) -> Result<String, Problem> {
    if aggro_sim::content::is_name(text) && !text.starts_with('$') && text != "none" {
        return Ok(text.to_owned());
    }
    let most = aggro_sim::content::MAX_NAME_BYTES;
    let hint =
        format!("a name is 1 to {most} bytes of text, is not `none`, and does not begin with `$`");
    Err(Problem::new(format!("`{text}` cannot be a name"), hint))
}

pub fn flag(text: &str) -> Result<bool, Problem> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err(Problem::new(format!("`{text}` is neither yes nor no"), "write yes or no")),
    }
}

/// One of a few words.
pub fn choice<T: Copy>(what: &str, options: &[(&str, T)]) -> impl Unit<Out = T> + Copy {
    move |text: &str| {
        let found = options.iter().find(|(word, _)| *word == text).map(|(_, meaning)| *meaning);
        found.ok_or_else(|| Problem::unknown(what, text, options.iter().map(|(word, _)| *word)))
    }
}

/// The name of a row of `table`.
pub fn named<I: Id, T: Named>(what: &str, table: &Table<I, T>) -> impl Unit<Out = I> + Copy {
    move |text: &str| {
        // Most tables are in order of name. The slow search is for the others, and for mistakes.
        let sorted = table.rows().binary_search_by(|row| row.name().cmp(text)).ok();
        let found = sorted.and_then(I::from_index).or_else(|| table.find(text));
        found.ok_or_else(|| Problem::unknown(what, text, table.names()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_quantity_compiles_alike() {
        for text in ["1.5", "150cm", "1.50 m", "+1500MM", "1.4999999999999998"] {
            assert_eq!(LENGTH.read(text), Ok(Len::from_raw(98_304)), "{text}");
        }
        for text in ["90", "1.5s", "1500 ms", "90f", "90.0"] {
            assert_eq!(ticks(0..=600).read(text), Ok(90_u16), "{text}");
        }
        assert_eq!(SPEED.read("36km/h"), SPEED.read("10"));
        assert_eq!(ANGLE.read("-90"), Ok(Angle(49_152)));
        assert_eq!(WIDTH.read("360"), Ok(Angle::HALF));
        assert_eq!(OFFSET.read("-0.5"), Ok(Len::mm(-500)));
    }

    #[test]
    fn a_wrong_number_is_refused_with_its_cause() {
        let cause = |text: &str| ticks::<u16>(1..=600).read(text).unwrap_err().message;
        assert_eq!(cause("0.5"), "`0.5` is not a whole number");
        assert_eq!(cause("3m"), "`3m` has the wrong unit");
        assert_eq!(cause("1.2.3"), "`1.2.3` is not a number");
        assert_eq!(cause("11s"), "`11s` is out of range");
        assert!(cause(&"9".repeat(400)).ends_with("is out of range"));
    }
}
