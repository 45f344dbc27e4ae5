//! Compiles levels.

use aggro_sim::id::{LevelId, Table};
use aggro_sim::level::Level;
use aggro_sim::math::{Len, Vec3};

use crate::context::Cx;
use crate::node::{Node, Value};
use crate::report::Span;
use crate::unit::{LENGTH, OFFSET};

/// The declarations that this module reads.
pub const KEYWORDS: &[&str] = &["level"];

/// One level for each declaration, in order of name, even for one that has faults.
pub fn compile(cx: &Cx) -> Table<LevelId, Level> {
    cx.book.all("level").map(|node| arena(cx, node)).collect::<Vec<_>>().into()
}

fn arena(cx: &Cx, node: &Node) -> Level {
    let mut fields = cx.fields(node);
    fields.next_arg();
    let half = fields.need("size", LENGTH.within(1, 4096)).unwrap_or(Len::WORLD) / 2;
    fields.finish();
    Level::arena(node.title(), Vec3::new(half, Len::ZERO, half))
}

/// The point on the floor that `values` give, for an entrance or a spawn written at `owner`.
pub fn place(cx: &Cx, level: &Level, owner: Span, values: &[Value]) -> Option<Vec3> {
    let point = cx.point(owner, values, OFFSET)?;
    if level.nearest(point).position != point {
        cx.error(owner, format!("this point is off the floor of `{}`", level.name()));
    }
    Some(point)
}
