//! The `pack` line: the format number, and what a room takes when it is not told.

use crate::reading::Cx;
use crate::report::Problem;
use crate::schema::unit::whole;
use crate::syntax::Node;

/// The newest format of authored packs. Every earlier one still loads.
pub const FORMAT: u32 = 1;

pub struct Manifest<'a> {
    pub class: Option<&'a str>,
    pub encounter: Option<&'a str>,
    pub difficulty: String,
}

impl<'a> Manifest<'a> {
    /// Gives nothing for a format that this build cannot read, where other errors would be noise.
    pub fn read(cx: &'a Cx<'a>) -> Option<Manifest<'a>> {
        let Some(node) = cx.declarations.get("pack", "") else {
            let hint = format!(
                "a pack has `pack format={FORMAT}` in one of its .kdl files; `aggro new` writes one"
            );
            cx.file_error("", Problem::new("there is no `pack` line here", hint));
            return None;
        };
        let mut fields = cx.fields(node);
        let format: u32 = fields.need("format", whole(1..=u32::MAX.into()))?;
        if format > FORMAT {
            let message =
                format!("this pack is in format {format}, and this build reads up to {FORMAT}");
            cx.error(node.span(), Problem::new(message, "use a newer release of Aggro"));
            return None;
        }
        let mut default =
            |keyword| cx.declaration(keyword, fields.value(keyword)?).map(Node::title);
        let (class, encounter) = (default("class"), default("encounter"));
        let named = fields.value("difficulty").filter(|name| name.text != NORMAL);
        let difficulty = named.and_then(|name| cx.declaration("difficulty", name));
        fields.finish();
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
            .and_then(|pack| pack.settings().find(|it| it.is("difficulty")));
        line.map_or(NORMAL, Node::title)
    }
}

/// The default difficulty, which needs no declaration.
const NORMAL: &str = "normal";
