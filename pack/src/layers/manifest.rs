//! The `pack` line: the format number, and what a room takes when it is not told.

use crate::reading::Cx;
use crate::report::Problem;
use crate::schema::blocks::pack::{FORMAT, NORMAL, manifest};
use crate::schema::unit::whole;
use crate::syntax::Node;

pub struct Manifest<'a> {
    pub class: Option<&'a str>,
    pub encounter: Option<&'a str>,
    pub difficulty: String,
}

impl<'a> Manifest<'a> {
    /// Reads the `pack` line. A format that this build cannot read gives nothing, since other
    /// errors would be noise.
    pub fn read(cx: &'a Cx<'a>) -> Option<Manifest<'a>> {
        let Some(node) = cx.declarations.get("pack", "") else {
            let hint = format!(
                "a pack has `pack format={FORMAT}` in one of its .kdl files; `aggro new` writes one"
            );
            cx.file_error("", Problem::new("there is no `pack` line here", hint));
            return None;
        };
        let mut settings = cx.settings(node, &manifest::BLOCK);
        // A newer format is out of range too, but deserves a message of its own.
        let format: u32 = settings.get(manifest::VERSION.read_as(whole(1..=u32::MAX.into())))?;
        if format > FORMAT {
            let message =
                format!("this pack is in format {format}, and this build reads up to {FORMAT}");
            cx.error(node.span(), Problem::new(message, "use a newer release of Aggro"));
            return None;
        }
        let class = settings.declaration(manifest::CLASS).map(Node::title);
        let encounter = settings.declaration(manifest::ENCOUNTER).map(Node::title);
        let named = settings.value(&manifest::DIFFICULTY).filter(|name| name.text != NORMAL);
        let difficulty = named.and_then(|name| cx.declaration("difficulty", name));
        settings.finish();
        Some(Manifest {
            class,
            encounter,
            difficulty: difficulty.map_or(NORMAL, Node::title).to_owned(),
        })
    }
}

impl Cx<'_> {
    /// The difficulty that a room takes when it is not told.
    pub fn default_difficulty(&self) -> &str {
        let line = self
            .declarations
            .get("pack", "")
            .and_then(|pack| pack.settings().find(|it| it.is(manifest::DIFFICULTY.name)));
        line.map_or(NORMAL, Node::title)
    }
}
