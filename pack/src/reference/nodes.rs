//! The manual's page on every node of a brain, written from their own descriptions.

use aggro_sim::brain::{ObjectKind, Param, ParamKind, Registry, Role, Spec, Unit};

use crate::brain::{Structure, brain_syntax};

const INTRODUCTION: &str = "\
# Nodes

Everything that a brain is made of. `aggro nodes` prints this page, with a game's own nodes in it.
[brains.md](brains.md) says how they fit together.

A node's first parameter can be written without its name. One that needs a player, an ally or an
item must stand beneath something that supplies it.
";

/// The reference for every node in `registry`, as Markdown.
pub fn reference(registry: &Registry) -> String {
    let (mut page, syntax) = (INTRODUCTION.to_owned(), brain_syntax());
    page += "\n## Structure\n";
    page.extend(syntax.structures.iter().chain(syntax.parts).map(structure));
    let sections =
        [(Role::Action, "Actions"), (Role::Condition, "Conditions"), (Role::Finder, "Finders")];
    for (role, title) in sections {
        page += &format!("\n## {title}\n");
        if role == Role::Action {
            page += &format!("\nEvery action also takes these.\n{}", table(syntax.action_params));
        }
        page.extend(
            registry.specs().filter(|(own, _)| *own == role).map(|(_, spec)| entry(role, spec)),
        );
    }
    page += "\n## Functions\n\n| In an expression | Meaning |\n|---|---|\n";
    page.extend(
        syntax.functions.iter().map(|known| format!("| `{}` | {} |\n", known.form, known.doc)),
    );
    page
}

fn structure(Structure { spec, children, parents, .. }: &Structure) -> String {
    let takes = match *children {
        (_, Some(0)) => String::new(),
        (least, Some(most)) if least == most => format!(" Children: {most}."),
        (least, Some(most)) => format!(" Children: {least} to {most}."),
        (least, None) => format!(" Children: {least} or more."),
    };
    let within = if parents.is_empty() {
        String::new()
    } else {
        format!(" Only directly in `{}`.", parents.join("`, `"))
    };
    format!("\n### `{}`\n\n{}{takes}{within}\n{}", spec.name, spec.doc, table(spec.params))
}

fn entry(role: Role, spec: &Spec) -> String {
    let mut text = format!("\n### `{}`\n\n{}", spec.name, spec.doc);
    let facts = [
        spec.input.map(|kind| format!("Needs {}.", object(kind))),
        spec.output.map(|kind| format!("Supplies {}.", object(kind))),
        (role == Role::Condition)
            .then(|| format!("Gives {}.", spec.unit.map_or("yes or no", unit))),
        spec.lasts.map(|ticks| format!("Lasts {ticks} ticks unless given `for`.")),
        spec.instant.then(|| "Takes no time.".to_owned()),
    ];
    text.extend(facts.into_iter().flatten().map(|fact| format!(" {fact}")));
    text + "\n" + &table(spec.params)
}

fn table(params: &[Param]) -> String {
    let head = "\n| Parameter | Type | Default | Meaning |\n|---|---|---|---|\n".to_owned();
    params.first().map(|_| head).into_iter().chain(params.iter().map(row)).collect()
}

fn row(param: &Param) -> String {
    let default = match param.default {
        Some(text) => format!("`{text}`"),
        None if param.required => "required".to_owned(),
        None => "none".to_owned(),
    };
    let sort = match param.kind {
        ParamKind::Number(of, least, most) => format!("{}, {least} to {most}", unit(of)),
        ParamKind::Amount(of) => format!("{}; may be an expression", unit(of)),
        ParamKind::Choice(words) => format!("`{}`", words.join("`, `")),
        ParamKind::Flag => "yes or no".to_owned(),
        ParamKind::Attack => "attack motion".to_owned(),
        ParamKind::Kind => "enemy".to_owned(),
        ParamKind::Signal => "event name".to_owned(),
        ParamKind::ItemKind => "kind of item".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    };
    format!("| `{}` | {sort} | {default} | {} |\n", param.name, param.doc.replace('|', "\\|"))
}

fn object(kind: ObjectKind) -> &'static str {
    match kind {
        ObjectKind::Player => "a player",
        ObjectKind::Ally => "an ally",
        ObjectKind::Item => "an item",
    }
}

fn unit(unit: Unit) -> &'static str {
    match unit {
        Unit::Plain => "a number",
        Unit::Metres => "metres",
        Unit::Ticks => "ticks",
        Unit::Percent => "percent",
        Unit::Degrees => "degrees",
    }
}
