//! Everything that can be added to a brain, from the registry and the brain language.

use aggro_pack::{Function, brain_syntax};
use aggro_sim::brain::{ObjectKind, Registry, Role, Spec};
use serde::Serialize;

#[derive(Serialize)]
pub struct Palette {
    nodes: Vec<Offer>,
    /// What an expression can say besides the conditions among `nodes`.
    functions: &'static [Function],
}

#[derive(Serialize)]
struct Offer {
    words: Vec<&'static str>,
    group: &'static str,
    doc: &'static str,
    needs: Option<ObjectKind>,
    supplies: Option<ObjectKind>,
    /// The only parents that this node can have. If there are none, any will do.
    parents: &'static [&'static str],
    /// Whether this node can have children.
    holds: bool,
}

pub fn palette(registry: &Registry) -> Palette {
    let syntax = brain_syntax();
    let offer = |lead: Option<&'static str>, spec: &Spec, group| Offer {
        words: lead.into_iter().chain([spec.name]).collect(),
        group,
        doc: spec.doc,
        needs: spec.input.filter(|kind| group != "Condition" || *kind != ObjectKind::Player),
        supplies: spec.output,
        parents: &[],
        holds: lead.is_some(),
    };
    let structures = syntax.parts.iter().chain(syntax.structures).map(|it| Offer {
        parents: it.parents,
        holds: it.children.1 != Some(0),
        ..offer(None, &it.spec, if it.parents.is_empty() { "Structure" } else { "Part" })
    });
    let registered = [
        (Role::Action, None, "Action"),
        (Role::Finder, Some("pick"), "Finder"),
        (Role::Condition, Some("if"), "Condition"),
    ];
    let registered = registered.into_iter().flat_map(|(wanted, lead, group)| {
        let specs = registry.specs().filter(move |(role, _)| *role == wanted);
        specs.map(move |(_, spec)| offer(lead, spec, group))
    });
    Palette { nodes: structures.chain(registered).collect(), functions: syntax.functions }
}
