//! What an editor needs to draw a pack and to change it by pointer: each shape and place as the
//! compiler reads it at the default difficulty, with where each of its values is written.
//!
//! Nothing here reports a fault. A line that cannot be read is left out.

mod body;
mod figure;
mod places;

use aggro_sim::brain::Registry;

pub use self::body::{Body, Track, body, performers};
pub use self::figure::{Bone, Figure, Space};
pub use self::places::{Place, Places, places};
use crate::Site;
use crate::files::Sources;
use crate::layers::{Difficulty, Manifest, balance, difficulty};
use crate::metres::{metres, point};
use crate::reading::{Cx, Declarations};
use crate::report::{Reporter, Span};
use crate::syntax::{Node, Value, lines};

/// A line that has something to draw, once `extends` and overrides are laid over it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mark {
    pub word: String,
    /// Where its word is.
    pub site: Site,
    pub measures: Vec<Measure>,
}

/// A point, a length or an angle of a line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measure {
    /// The setting that gives it.
    pub name: &'static str,
    /// In metres or degrees: three numbers for a point, and otherwise one.
    pub numbers: Vec<f64>,
    /// Where each of its values is. There are none if it has its default.
    pub sites: Vec<Site>,
    /// The first of its values that is the `$name` of a number.
    pub named: Option<String>,
}

/// Calls `read` with the pack as it stands at its default difficulty.
fn at_default<T>(
    sources: &Sources,
    registry: &Registry,
    read: impl FnOnce(&Cx) -> Option<T>,
) -> Option<T> {
    let (report, models) = (&Reporter::default(), &Default::default());
    let declarations = &Declarations::read(sources, report)?;
    let cx = Cx { sources, registry, report, declarations, models };
    let names = difficulty::names(&cx, &Manifest::read(&cx)?);
    let default = Difficulty::read(&cx, names.first()?, &balance::read(&cx, &names));
    read(&Cx { declarations: &default.declarations, ..cx })
}

fn site(cx: &Cx, span: Span) -> Site {
    Site::all([span], cx).pop().unwrap_or_default()
}

/// An angle that is given in 65,536ths of a circle.
fn degrees(angle: i64) -> f64 {
    angle as f64 * 360.0 / 65_536.0
}

impl Mark {
    fn new(cx: &Cx, node: &Node, measures: Vec<Measure>) -> Mark {
        Mark { word: node.name.text.clone(), site: site(cx, node.span()), measures }
    }
}

impl Measure {
    fn of_values(cx: &Cx, name: &'static str, values: &[Value], numbers: &[f64]) -> Measure {
        let mut words = values.iter().flat_map(|value| value.text.split_whitespace());
        Measure {
            name,
            numbers: numbers.to_vec(),
            sites: Site::all(values.iter().map(|value| value.span), cx),
            named: words.find(|word| word.starts_with('$')).map(str::to_owned),
        }
    }

    fn of_setting(cx: &Cx, node: &Node, name: &'static str, numbers: &[f64]) -> Measure {
        let values = lines(node, name).next().map_or(&[][..], |line| &line.args);
        Measure::of_values(cx, name, values, numbers)
    }
}
