//! The checks that make a compiled pack safe and fair to simulate, wherever it came from.
//!
//! The compiler runs the same checks and shows each fault at its line, so no rule is stated twice.
//! A level checks itself as it is decoded, and brains are checked as they are bound.

mod bodies;
mod encounters;
pub mod limits;
mod motions;
mod parts;
mod shots;
mod tactics;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::ops::RangeInclusive;

use limits::*;

use crate::content::{Content, is_name};
use crate::id::{Id, LevelId, MotionId, Named, Table};
use crate::level::Level;
use crate::math::{Len, Vec3};
use crate::pack::{PackData, PackError};

/// The most faults listed for one content, so that a hostile pack cannot fill memory with them.
const MAX_FAULTS: usize = 256;

/// A rule that some content breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The sort of thing at fault, by the word that declares it.
    pub what: &'static str,
    pub name: String,
    pub part: Part,
    pub problem: String,
    pub hint: Option<&'static str>,
}

/// Where within a thing a fault lies. Numbers index its lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Whole,
    Setting(&'static str),
    Hitbox(usize),
    Window(usize),
    Cue(usize),
    Pose(usize),
    Combo(usize),
    Release(usize),
    /// Where a body names this motion for a reaction or a break.
    Reaction(MotionId),
}

pub(crate) fn pack(data: &PackData) -> Result<(), PackError> {
    let invalid = |place: String, problem: String| Err(PackError::Invalid { place, problem });
    let describe = |fault: &Fault| match fault.name.as_str() {
        "" => "the pack".to_owned(),
        name => format!("{} {name:?}", fault.what),
    };
    let mut outline = Check::new(&[]);
    outline.table("level", &data.levels, 1..=MAX_ROWS);
    outline.table("difficulty", &data.difficulties, 1..=MAX_DIFFICULTIES);
    if let Some(fault) = outline.faults.pop() {
        return invalid(describe(&fault), fault.problem);
    }
    for each in data.difficulties.rows() {
        if let Some(fault) = content(each, &data.levels).into_iter().next() {
            let place = format!("{} at difficulty {:?}", describe(&fault), each.name);
            return invalid(place, fault.problem);
        }
    }
    Ok(())
}

/// Every rule that `content` breaks.
pub fn content(content: &Content, levels: &Table<LevelId, Level>) -> Vec<Fault> {
    let mut check = Check::new(levels.rows());
    check.table("faction", &content.factions, 0..=MAX_SMALL_ROWS);
    check.table("meter", &content.meters, 0..=MAX_SMALL_ROWS);
    check.table("damage-type", &content.damage_types, 0..=MAX_SMALL_ROWS);
    check.table("modifier", &content.modifiers, 0..=MAX_SMALL_ROWS);
    check.table("class", &content.classes, 1..=MAX_SMALL_ROWS);
    check.table("projectile", &content.projectiles, 0..=MAX_ROWS);
    check.table("zone", &content.zones, 0..=MAX_ROWS);
    check.table("part", &content.parts, 0..=MAX_SMALL_ROWS);
    check.table("reaction", &content.reactions, 0..=MAX_SMALL_ROWS);
    check.table("query", &content.queries, 0..=MAX_ROWS);
    check.table("squad", &content.squads, 0..=MAX_SMALL_ROWS);
    check.table("role", &content.roles, 0..=MAX_SMALL_ROWS);
    check.table("motion", &content.motions, 0..=MAX_ROWS);
    check.table("enemy", &content.kinds, 0..=MAX_ROWS);
    check.table("encounter", &content.encounters, 1..=MAX_ROWS);
    check.about("pack", "");
    check.count("hits", content.hits.rows().len(), MAX_HITS);
    check.count("rays", content.rays.rows().len(), MAX_HITS);
    // The checks below follow references, which is quick only once the tables are known to be small.
    if check.oversized {
        return check.faults;
    }
    motions::check(&mut check, content);
    shots::check(&mut check, content);
    bodies::check(&mut check, content);
    tactics::check(&mut check, content);
    for each in content.encounters.rows() {
        encounters::check(&mut check, each, content);
    }
    check.faults
}

/// Collects faults, each against the thing and part last named.
struct Check<'a> {
    levels: &'a [Level],
    faults: Vec<Fault>,
    what: &'static str,
    name: &'a str,
    part: Part,
    oversized: bool,
}

impl<'a> Check<'a> {
    fn new(levels: &'a [Level]) -> Check<'a> {
        let (faults, part) = (Vec::new(), Part::Whole);
        Check { levels, faults, what: "pack", name: "", part, oversized: false }
    }

    fn about(&mut self, what: &'static str, name: &'a str) {
        (self.what, self.name, self.part) = (what, name, Part::Whole);
    }

    fn fault(&mut self, problem: impl ToString, hint: Option<&'static str>) {
        if self.faults.len() < MAX_FAULTS {
            let name = self.name.chars().take(crate::content::MAX_NAME_BYTES).collect();
            let (what, part, problem) = (self.what, self.part, problem.to_string());
            self.faults.push(Fault { what, name, part, problem, hint });
        }
    }

    fn rule(&mut self, holds: bool, problem: &str) -> bool {
        if !holds {
            self.fault(problem, None);
        }
        holds
    }

    /// Checks a rule that an author can break, and so deserves a hint.
    fn advise(&mut self, holds: bool, problem: impl ToString, hint: &'static str) {
        if !holds {
            self.fault(problem, Some(hint));
        }
    }

    fn count(&mut self, things: &str, count: usize, most: usize) -> bool {
        if count > most {
            self.oversized = true;
            self.fault(format_args!("it has {count} {things}, and the limit is {most}"), None);
        }
        count <= most
    }

    fn within<T: PartialOrd + Debug>(&mut self, what: &str, value: T, range: RangeInclusive<T>) {
        if !range.contains(&value) {
            self.fault(format_args!("{what} is {value:?}, outside {range:?}"), None);
        }
    }

    fn points(&mut self, what: &str, value: i32) {
        self.within(what, value, 0..=MAX_POINTS);
    }

    fn length(&mut self, what: &str, value: Len, most: Len) {
        self.within(what, value, Len::ZERO..=most);
    }

    fn offset(&mut self, what: &str, at: Vec3, most: Len) {
        self.length(what, at.x.abs().max(at.y.abs()).max(at.z.abs()), most);
    }

    fn id<'t, I: Id, T>(&mut self, what: &str, table: &'t Table<I, T>, id: I) -> Option<&'t T> {
        if !table.has(id) {
            self.fault(
                format_args!("it refers to {what} {}, which does not exist", id.index()),
                None,
            );
        }
        table.get(id)
    }

    fn names<'n>(&mut self, what: &str, names: impl Iterator<Item = &'n str>) {
        let mut seen = BTreeSet::new();
        for name in names {
            if !is_name(name) {
                self.fault(format_args!("a {what}'s name is empty, too long or unprintable"), None);
            } else if !seen.insert(name) {
                self.fault(format_args!("it has the {what} `{name}` twice"), None);
            }
        }
    }

    fn table<I: Id, T: Named>(
        &mut self,
        what: &str,
        table: &Table<I, T>,
        rows: RangeInclusive<usize>,
    ) {
        if table.rows().len() < *rows.start() {
            self.fault(format_args!("a pack needs at least one `{what}`"), None);
        }
        if self.count(&format!("of `{what}`"), table.rows().len(), *rows.end()) {
            self.names(what, table.names());
        }
    }
}
