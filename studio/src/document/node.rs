//! A node as it is written, with what the registry and the checker say of it.

use aggro_pack::outline::Line;
use aggro_pack::schema::{self, Block};
use aggro_pack::{Structure, brain_syntax};
use aggro_sim::brain::{ObjectKind, Role, Spec, is_reserved};
use serde::Serialize;

use super::fields::Field;
use super::grid::Grid;
use super::settings::{LineOffer, REMOVE, setting_child};
use super::{DocumentBuilder, children, id};
use crate::analysis::Problem;
use crate::key::{Key, prop, title};
use crate::names::gives_name;

#[derive(Serialize)]
pub struct Node {
    key: Key,
    pub(super) word: String,
    pub(super) args: Vec<String>,
    props: Vec<(String, String)>,
    sort: Sort,
    doc: &'static str,
    /// The comment on the lines above the node.
    comment: String,
    needs: Option<ObjectKind>,
    supplies: Option<ObjectKind>,
    /// How many more children the node can hold, not counting parts. `None` is any number.
    room: Option<usize>,
    /// The document of the subtree, table, enemy or motion that the node names.
    opens: Option<String>,
    /// Whether the node's first value is a name that others can refer to.
    renames: bool,
    problems: Vec<Problem>,
    pub(super) fields: Vec<Field>,
    /// The lines that can be added in the node's braces.
    offers: Vec<LineOffer>,
    /// Whether the node gives a setting of its parent, whose form shows it.
    in_parent_form: bool,
    /// An inline table's rows.
    grid: Option<Grid>,
    pub(super) children: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    /// A brain or a subtree.
    Root,
    Structure,
    Part,
    Action,
    /// A subtree, used by its name alone.
    Call,
    Unknown,
    /// A line of any other declaration.
    Setting,
}

/// Where a node stands.
#[derive(Clone, Copy)]
pub struct Parent<'a> {
    pub line: &'a Line,
    pub sort: Sort,
    /// The declaration that the parent is, or is in.
    pub owner: &'a Line,
    /// The innermost machine.
    pub machine: Option<&'a Line>,
    pub block: Option<&'static Block>,
    /// Whether the parent starts from something else, so that its lines may too.
    pub inherits: bool,
}

/// What a line's word means where it stands.
pub struct Meaning<'a> {
    pub sort: Sort,
    pub spec: Option<&'a Spec>,
    pub finder: Option<&'a Spec>,
    /// The subtree or brain whose parameters the line gives.
    pub callee: Option<&'a Line>,
    /// What the pack's schema says of a line that is not part of a brain.
    pub block: Option<&'static Block>,
    /// Whether a setting that is not written may come from `extends`, `hit` or what it overrides.
    pub inherits: bool,
    /// Whether the line's name picks out something that is declared elsewhere.
    pub points: bool,
    most: Option<usize>,
}

/// The declaration that `line` is, or is in. Each line of a difficulty counts as one.
pub fn owner<'a>(line: &'a Line, parent: Option<Parent<'a>>) -> &'a Line {
    parent.filter(|it| it.line.name.text != "difficulty").map_or(line, |it| it.owner)
}

fn structure(word: &str) -> Option<&'static Structure> {
    let syntax = brain_syntax();
    syntax.structures.iter().chain(syntax.parts).find(|it| it.spec.name == word)
}

impl<'a> DocumentBuilder<'a> {
    fn meaning(self, line: &Line, parent: Option<Parent>) -> Meaning<'a> {
        let word = line.name.text.as_str();
        let declared = |keyword, name| self.analysis.declaration(keyword, name).map(|it| it.1);
        let plain = |sort, most| Meaning {
            sort,
            spec: None,
            finder: None,
            callee: None,
            block: None,
            inherits: false,
            points: false,
            most,
        };
        let in_difficulty = parent.is_some_and(|it| it.line.name.text == "difficulty");
        let setting = || {
            let block = parent.map_or(schema::declaration(word), |it| it.block?.line(word));
            let is_extends = |child: &Line| child.name.text == "extends";
            let inherits = (parent.is_some_and(|it| it.inherits) && !in_difficulty)
                || (in_difficulty && block.is_some_and(|it| it.role == schema::Role::Layered))
                || prop(line, "extends").or(prop(line, "hit")).is_some()
                || line.children.iter().any(is_extends);
            let points = in_difficulty && block.is_some_and(gives_name);
            Meaning { block, inherits, points, ..plain(Sort::Setting, None) }
        };
        // A brain in a difficulty takes the place of the whole of another.
        match (parent.filter(|_| !in_difficulty).map(|parent| parent.sort), word) {
            (None, "brain" | "subtree") => return plain(Sort::Root, Some(1)),
            (None, "table") => {
                let (block, points) = (schema::declaration(word), in_difficulty);
                return Meaning { block, points, ..plain(Sort::Root, Some(0)) };
            }
            (Some(Sort::Setting), "brain") => {
                return Meaning { callee: declared("brain", title(line)), ..setting() };
            }
            (None | Some(Sort::Setting), _) => return setting(),
            _ => {}
        }
        // A word that is newer than the first release gives way to a user's, except as a part in its place.
        let is_action = self.registry.claims(word, Role::Action);
        let is_users = !is_reserved(word) && (is_action || declared("subtree", word).is_some());
        let is_in_place = |it: &Structure| {
            parent.is_some_and(|up| {
                up.sort != Sort::Root && it.parents.contains(&&*up.line.name.text)
            })
        };
        if let Some(it) = structure(word).filter(|it| !is_users || is_in_place(it)) {
            let finder = match word {
                "pick" => prop(line, "finder").or(Some(title(line))),
                _ => prop(line, "pick"),
            };
            let finder = finder.and_then(|name| self.registry.spec(name));
            return Meaning {
                sort: if it.parents.is_empty() { Sort::Structure } else { Sort::Part },
                spec: Some(&it.spec),
                finder: finder.filter(|(role, _)| *role == Role::Finder).map(|(_, spec)| spec),
                callee: declared("subtree", title(line))
                    .filter(|_| matches!(word, "use" | "delegate")),
                most: it.children.1,
                block: None,
                inherits: false,
                points: false,
            };
        }
        match (self.registry.spec(word), declared("subtree", word)) {
            (Some((Role::Action, spec)), callee) if is_action || callee.is_none() => {
                Meaning { spec: Some(spec), ..plain(Sort::Action, Some(0)) }
            }
            (_, Some(callee)) => Meaning { callee: Some(callee), ..plain(Sort::Call, Some(0)) },
            _ => plain(Sort::Unknown, None),
        }
    }

    pub(super) fn node(self, key: Key, line: &'a Line, parent: Option<Parent<'a>>) -> Node {
        let (meaning, word) = (self.meaning(line, parent), line.name.text.as_str());
        let machine = (word == "machine").then_some(line).or(parent.and_then(|it| it.machine));
        let here = Parent {
            line,
            sort: meaning.sort,
            owner: owner(line, parent),
            machine,
            block: meaning.block,
            inherits: meaning.inherits,
        };
        let mut nodes: Vec<_> =
            children(&key, line).map(|(key, child)| self.node(key, child, Some(here))).collect();
        let settings = meaning.block.iter().flat_map(|block| &block.settings);
        for (shown, _) in settings.filter_map(|spec| setting_child(&key, line, spec)) {
            nodes.iter_mut().filter(|it| it.key == shown).for_each(|it| it.in_parent_form = true);
        }
        let spec = meaning.finder.filter(|_| word == "pick").or(meaning.spec);
        let is_own = |offset: usize| {
            line.range.contains(&offset)
                && !line.children.iter().any(|child| child.range.contains(&offset))
        };
        let held = nodes.iter().filter(|node| node.sort != Sort::Part).count();
        let is_named = parent.is_none()
            || matches!(word, "state" | "phase" | "var" | "row")
            || (word == "option" && meaning.sort == Sort::Part)
            || (meaning.block.is_some_and(gives_name) && !meaning.points && !meaning.inherits);
        Node {
            word: word.to_owned(),
            args: line.args.iter().map(|arg| arg.text.clone()).collect(),
            props: line.props.iter().map(|(a, b)| (a.text.clone(), b.text.clone())).collect(),
            sort: meaning.sort,
            doc: spec.map(|it| it.doc).or(meaning.block.map(|it| it.help)).unwrap_or(match word {
                "remove" => REMOVE,
                _ => "",
            }),
            comment: self.comment(&key.file, line),
            needs: meaning.finder.or(meaning.spec).and_then(|spec| spec.input),
            supplies: (meaning.finder.and_then(|spec| spec.output))
                .or_else(|| self.guards(&key.file, is_own).then_some(ObjectKind::Player)),
            room: meaning.most.map(|most| most.saturating_sub(held)),
            opens: self.opens(line, &meaning).filter(|_| parent.is_some()),
            renames: is_named && !line.args.is_empty() && !matches!(word, "balance" | "test"),
            problems: self.analysis.problems(&key.file, is_own),
            fields: self.fields(&key, line, &meaning, parent),
            offers: self.line_offers(&key, here),
            in_parent_form: false,
            grid: parent.and_then(|_| self.rows(&key, line)),
            children: nodes,
            key,
        }
    }

    /// Whether a condition that promises a target begins at an offset for which `within` holds.
    fn guards(self, file: &str, within: impl Fn(usize) -> bool) -> bool {
        let mut sites = self.analysis.target_guards.iter();
        sites.any(|site| *site.file == *file && within(site.range.start as usize))
    }

    fn opens(self, line: &Line, meaning: &Meaning) -> Option<String> {
        let named = match line.name.text.as_str() {
            "table" => Some(("table", title(line))),
            "row" => prop(line, "then").map(|name| ("table", name)),
            "spawn" => Some(("enemy", title(line))),
            _ if meaning.sort == Sort::Action => Some(("motion", title(line))),
            _ => None,
        };
        let declared = named.and_then(|(keyword, name)| self.analysis.declaration(keyword, name));
        meaning.callee.or(declared.map(|it| it.1)).map(|it| id(&it.name.text, title(it)))
    }

    fn comment(self, file: &str, line: &Line) -> String {
        let text = self.analysis.parsed.get(file).map_or("", |it| &it.text[..line.range.start]);
        let mut rows = text.rsplit('\n').map(str::trim);
        if rows.next() != Some("") {
            return String::new();
        }
        let mut rows: Vec<_> =
            rows.map_while(|row| row.strip_prefix("//")).map(str::trim).collect();
        rows.reverse();
        rows.join(" ")
    }
}
