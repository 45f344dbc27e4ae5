//! The manual's page on every block and setting of a pack, written from the schema.

use crate::schema::{self, Block, Position, Presence, Role, Spec};

const INTRODUCTION: &str = "\
# Settings

Every line and setting of a pack, with its unit, range and default. `aggro settings` prints this
page. [packs.md](packs.md) explains the syntax and the units, and [nodes.md](nodes.md) lists what
stands inside a brain.

Values in capitals follow a line's word, in order. A setting is written `key=value`, or as a line
`key value` in the braces. A line that has one value can be written as a setting too: `damage=10`.
";

/// The reference for everything in a pack but the nodes of its brains, as Markdown.
pub fn settings_reference() -> String {
    let (mut page, mut shown) = (INTRODUCTION.to_owned(), Vec::new());
    for (title, declarations) in schema::CHAPTERS {
        page += &format!("\n## {title}\n");
        for declaration in *declarations {
            section(declaration, &mut shown, &mut page);
        }
    }
    page
}

/// Writes a block, and then each of its lines that has not been shown and has no chapter.
fn section(block: &'static Block, shown: &mut Vec<&'static Block>, page: &mut String) {
    shown.push(block);
    *page += &format!("\n### {}\n\n`{}`\n\n{}", heading(block), form(block), block.help);
    if !is_declaration(block) {
        let often = if block.role == Role::Once { "once" } else { "any number of times" };
        *page += &format!(" It stands in {}, {often}.", links(parents(block)));
    }
    *page += "\n";
    if block.specs().next().is_some() {
        *page += "\n| Setting | Type | Default | Meaning |\n|---|---|---|---|\n";
        page.extend(block.specs().map(row));
    }
    if !block.lines.is_empty() {
        *page += &format!("\nIn its braces: {}.\n", links(block.lines.iter().copied()));
    }
    for line in &block.lines {
        if !is_declaration(line) && !shown.contains(line) {
            section(line, shown, page);
        }
    }
}

fn is_declaration(block: &Block) -> bool {
    matches!(block.role, Role::Declaration | Role::Layered)
}

fn parents(block: &'static Block) -> impl Iterator<Item = &'static Block> {
    schema::all_blocks().iter().copied().filter(move |parent| parent.lines.contains(&block))
}

/// A line that shares its word with a declaration or an earlier line is told apart by its parent.
fn heading(block: &'static Block) -> String {
    let namesake = || schema::all_blocks().iter().copied().find(|it| it.word == block.word);
    let is_ambiguous =
        !is_declaration(block) && schema::declaration(block.word).or_else(namesake) != Some(block);
    match parents(block).next().filter(|_| is_ambiguous) {
        Some(parent) => format!("`{}` in `{}`", block.word, parent.word),
        None => format!("`{}`", block.word),
    }
}

fn links(blocks: impl Iterator<Item = &'static Block>) -> String {
    let link = |block: &'static Block| {
        format!("[`{}`](#{})", block.word, heading(block).replace('`', "").replace(' ', "-"))
    };
    blocks.map(link).collect::<Vec<_>>().join(", ")
}

/// The least that can be written, with optional arguments in brackets.
fn form(block: &Block) -> String {
    let part = |spec: &Spec| match (spec.position, spec.presence) {
        (Position::Setting, Presence::Required) => format!(" {}=…", spec.name),
        (Position::Setting, _) => String::new(),
        (_, Presence::Required) => format!(" {}", placeholder(spec)),
        _ => format!(" [{}]", placeholder(spec)),
    };
    block.word.to_owned() + &block.specs().map(part).collect::<String>()
}

fn placeholder(argument: &Spec) -> String {
    argument.name.split(' ').next().unwrap_or_default().to_uppercase()
}

fn row(spec: &Spec) -> String {
    let name = match spec.position {
        Position::Setting => format!("`{}`", spec.name),
        Position::Argument | Position::Rest => placeholder(spec),
    };
    let default = match spec.presence {
        Presence::Required => "required".to_owned(),
        Presence::Default(text) => format!("`{}`", crate::outline::spell(text)),
        Presence::Optional(otherwise) => otherwise.to_owned(),
    };
    format!("| {name} | {} | {default} | {} |\n", spec.ty, spec.help)
}
