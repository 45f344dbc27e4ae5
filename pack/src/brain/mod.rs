//! Compiles and checks brains.

mod builder;
mod call;
mod cooldowns;
mod expression;
mod functions;
mod lexer;
mod machine;
mod map;
mod parallel;
mod scope;
mod subtree;
mod syntax;
mod table;
mod term;
mod tree;
mod utility;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::brain::{Brain, BrainId, NodeKind, Role, is_reserved};
use aggro_sim::content::Content;
use aggro_sim::id::{KindId, LevelId, Table};
use aggro_sim::level::Level;

use self::builder::{Builder, Shared};
pub use self::map::{BrainMap, Site};
use self::scope::{Params, Scope};
pub use self::syntax::{BrainSyntax, Function, Structure, brain_syntax};
use crate::reading::Cx;
use crate::report::{Problem, Span};
use crate::schema::blocks::brains::condition;
use crate::schema::blocks::named;
use crate::schema::{BRAIN_PARTS, unit};
use crate::syntax::Node;

/// Fills `content.brains` and each kind's `brain`; the rest of `content` is complete. `uses` has
/// each kind's `brain` setting, in order of id. A kind without one idles.
pub fn compile(
    cx: &Cx,
    content: &mut Content,
    uses: &[Option<&Node>],
    levels: &Table<LevelId, Level>,
) {
    let mut shared = Shared { sound: cx.errors() == 0, ..Shared::default() };
    check_declarations(cx);
    let mut builder = Builder::new(cx, content, levels, &mut shared);
    let scope = Scope::new(Params::default());
    cx.declarations.all("room-variable").for_each(|node| builder.room_variable(node, &scope));

    // Kinds that ask for the same thing share one compilation, and equal results share one copy.
    let (mut compiled, mut written) = (BTreeMap::new(), Vec::new());
    for (kind, setting) in (0..=u16::MAX).map(KindId).zip(uses) {
        let words = |node: &Node| node.args.iter().map(|arg| arg.text.clone()).collect::<Vec<_>>();
        let key = setting.map(|node| {
            (
                words(node),
                node.settings().map(|it| (it.name.text.clone(), words(it))).collect::<Vec<_>>(),
            )
        });
        let id = *compiled.entry(key).or_insert_with(|| {
            let (brain, spans) = build(Builder::new(cx, content, levels, &mut shared), *setting);
            let brains = &mut shared.brains.brains;
            let same = brains.iter().find(|(_, known)| **known == brain).map(|(id, _)| id);
            written.extend(same.is_none().then_some(spans));
            same.or_else(|| brains.push(brain)).unwrap_or(BrainId(0))
        });
        content.kinds[kind].brain = id;
    }

    // A brain that no enemy has is checked all the same, and leaves no mark on the pack.
    let brains = shared.brains.clone();
    for node in cx.declarations.all("brain").filter(|node| node.args.len() == 1) {
        if !shared.used.contains(&("brain", node.title().to_owned())) {
            let setting = Node::pair(node.name.clone(), node.args[0].clone());
            build(Builder::new(cx, content, levels, &mut shared), Some(&setting));
        }
    }
    find_unused(cx, &content.name, &shared);
    content.brains = brains;
    cx.brain_spans.borrow_mut().push(written);
}

/// The brain that a kind's `brain NAME key=value` asks for, and where each node was written.
fn build(mut builder: Builder, setting: Option<&Node>) -> (Brain, Vec<Span>) {
    let (cx, nothing) = (builder.cx, Node::default());
    let declaration = setting.and_then(|setting| {
        let mut fields = cx.fields(setting);
        let name = fields.next_arg();
        fields.allow(|_| true);
        if name.is_none() {
            fields.arg("the name of a brain", unit::text);
        }
        fields.finish();
        cx.declaration("brain", name.filter(|name| name.text != "none")?)
    });
    builder.brain.name = declaration.map_or("none", Node::title).to_owned();
    builder.node(declaration.unwrap_or(&nothing).title_span(), NodeKind::Root, |builder, _| {
        let Some((setting, declaration)) = setting.zip(declaration) else {
            return builder.idle(&nothing, &Scope::new(Params::default()));
        };
        builder.shared.used.insert(("brain", declaration.title().to_owned()));
        let outer = (setting.title_span(), &Params::default());
        Params::bind(cx, declaration, setting.settings(), outer)
            .is_some_and(|params| builder.body(declaration, Scope::new(params)))
    });
    builder.finish()
}

/// Whether an expression already knows `name`, other than as a declaration with this `keyword`.
fn is_taken_in_expressions(cx: &Cx, name: &str, keyword: &str) -> bool {
    let declared = |other: &&str| *other != keyword && cx.declarations.get(other, name).is_some();
    syntax::FUNCTIONS.iter().any(|known| known.name == name)
        || unit::flag(name).is_ok()
        || cx.registry.claims(name, Role::Condition)
        || ["condition", "room-variable"].iter().any(declared)
}

/// What can be said of a declaration wherever it is used.
fn check_declarations(cx: &Cx) {
    for node in BRAIN_PARTS.iter().flat_map(|keyword| cx.declarations.all(keyword)) {
        let (keyword, name) = (node.name.text.as_str(), node.title());
        let is_taken = match keyword {
            "subtree" => {
                (syntax::is_structure(name) && is_reserved(name))
                    || cx.registry.claims(name, Role::Action)
            }
            "condition" | "room-variable" => is_taken_in_expressions(cx, name, keyword),
            _ => false,
        };
        if is_taken {
            let hint = format!("give the {keyword} another name");
            cx.error(
                node.title_span(),
                Problem::new(format!("`{name}` already has a meaning"), hint),
            );
        }
        if keyword == "condition" {
            let mut settings = cx.settings(node, &condition::BLOCK);
            settings.value(&named::NAME);
            settings.value(&condition::EXPRESSION);
            settings.finish();
        }
        let params = node.args.iter().skip(1).chain(node.props.iter().map(|prop| &prop.name));
        for param in params.filter(|param| {
            keyword == "subtree" && subtree::RESERVED.contains(&param.text.as_str())
        }) {
            let message = format!("`{}` cannot be a parameter", param.text);
            cx.error(
                param.span,
                Problem::new(message, "it has a meaning wherever a subtree is used"),
            );
        }
    }
}

/// Warns of parts that no brain uses, since nothing has checked them. A difficulty that changes
/// brains may leave some out, and what a difficulty names is used there.
fn find_unused(cx: &Cx, difficulty: &str, shared: &Shared) {
    fn collect_words<'n>(node: &'n Node, words: &mut BTreeSet<&'n str>) {
        words.extend(node.args.iter().chain([&node.name]).map(|word| word.text.as_str()));
        node.settings().for_each(|inner| collect_words(inner, words));
    }
    if difficulty != cx.default_difficulty() || cx.errors() > 0 {
        return;
    }
    let mut words = BTreeSet::new();
    cx.declarations.all("difficulty").for_each(|block| collect_words(block, &mut words));
    let mentioned = Vec::from_iter(words).join("\n");
    for keyword in ["subtree", "condition", "table"] {
        for node in cx.declarations.all(keyword) {
            let is_used = shared.used.contains(&(keyword, node.title().to_owned()))
                || mentioned.contains(node.title());
            if !is_used {
                let message = format!("the {keyword} `{}` is never used", node.title());
                cx.warning(
                    node.title_span(),
                    Problem::new(message, "it is not checked until a brain uses it"),
                );
            }
        }
    }
}
