//! Compiles one difficulty's content.

use aggro_sim::content::Content;
use aggro_sim::id::{LevelId, Table};
use aggro_sim::level::Level;

use crate::context::Cx;

pub const KEYWORDS: &[&str] = &["modifier", "projectile", "motion", "class", "enemy", "encounter"];

pub fn compile(cx: &Cx, levels: &Table<LevelId, Level>) -> Content {
    let mut content = Content::default();
    let uses: Vec<_> =
        cx.book.all("enemy").map(|kind| kind.settings().find(|node| node.is("brain"))).collect();
    crate::brain::compile(cx, &mut content, &uses, levels);
    content
}
