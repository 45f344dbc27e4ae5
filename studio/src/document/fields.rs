//! A node's parameters as a form: those that it may take, and any others that it was given.

use aggro_pack::brain_syntax;
use aggro_pack::outline::{Line, Word};
use aggro_pack::schema::{self, Block};
use aggro_sim::brain::{Param, ParamKind, Role, Unit};
use serde::Serialize;

use super::DocumentBuilder;
use super::node::{Meaning, Parent, Sort, owner};
use super::settings::blank;
use crate::analysis::Problem;
use crate::edit::{Edit, Slot};
use crate::key::{Key, title};
use crate::names::sort_of;

#[derive(Clone, Default, Serialize)]
pub struct Field {
    pub name: String,
    pub value: String,
    /// What holds while the field is empty.
    pub default: String,
    pub doc: &'static str,
    /// The value's type, unit and range, in words.
    pub kind: String,
    /// The unit of a bare number.
    pub unit: &'static str,
    /// What else the designer must know to read the value rightly.
    pub note: String,
    pub required: bool,
    /// The only values that the field takes, if it is a list.
    pub choices: Vec<String>,
    /// The list of names in the index from which the field's value comes.
    pub names: Option<&'static str>,
    /// The values that the field offers besides those names. It takes others too.
    pub options: Vec<String>,
    pub expression: bool,
    pub problems: Vec<Problem>,
    /// The edit that typing makes, or `None` if the value cannot be changed here.
    pub edit: Option<Edit>,
    /// The edit that emptying the field makes, if that is not `edit` with no value.
    pub clear: Option<Edit>,
}

const REPLACES: &str = "Which one it replaces, whole, at this difficulty.";
const WEIGHT: Param =
    Param::new("weight", ParamKind::Amount(Unit::Plain), "Its share of the draws.").or("1");

fn unit(unit: Unit) -> &'static str {
    match unit {
        Unit::Plain => "number",
        Unit::Metres => "metres",
        Unit::Ticks => "ticks, or 2s",
        Unit::Percent => "percent",
        Unit::Degrees => "degrees",
    }
}

/// A line's values, each given to one field.
struct Form<'a> {
    author: DocumentBuilder<'a>,
    key: &'a Key,
    line: &'a Line,
    next_arg: usize,
    taken: Vec<&'a str>,
    fields: Vec<Field>,
}

impl<'a> Form<'a> {
    /// Adds a field. If it `leads` it can be written without its name, and if it `prefers` a new
    /// value is written that way.
    fn add(&mut self, field: Field, name: &'a str, (leads, prefers): (bool, bool)) {
        if self.taken.contains(&name) {
            return;
        }
        self.taken.push(name);
        let named = self.line.props.iter().any(|(key, _)| key.text == name);
        let count = self.line.args.len();
        let is_bare = !named && leads && self.next_arg < count + usize::from(prefers);
        let slot =
            if is_bare { Slot::Argument(self.next_arg) } else { Slot::Property(name.into()) };
        self.next_arg += usize::from(is_bare);
        self.fields.push(self.author.filled(field, self.key, self.line, slot));
    }

    /// Adds every argument and setting of `block`, and each of its lines that is written `key=value`.
    fn declared(&mut self, block: &'static Block, meaning: &Meaning, owner: &'a Line) {
        let Form { author, key, line, .. } = *self;
        let inherits = meaning.inherits;
        (self.fields, self.next_arg) = author.argument_fields(key, line, block, inherits);
        for (name, inner) in
            line.props.iter().filter_map(|(key, _)| Some((key, block.line(&key.text)?)))
        {
            let value = inner.arguments.get(inner.first_written(1)).map(|it| blank(it, false));
            let field = Field {
                name: inner.word.into(),
                doc: inner.help,
                required: false,
                ..value.unwrap_or_default()
            };
            self.add(field, &name.text, (false, false));
        }
        for spec in &block.settings {
            self.taken.push(spec.name);
            self.fields.push(author.setting_field(key, line, spec, inherits));
        }
        for field in &mut self.fields {
            let spec = block.specs().find(|spec| spec.name == field.name);
            field
                .options
                .extend(spec.into_iter().flat_map(|it| author.options(block, it, line, owner)));
        }
        if let Some(name) = self.fields.first_mut().filter(|_| meaning.points) {
            (name.names, name.kind) = (Some(sort_of(block.word)), block.word.to_owned());
            name.doc = if inherits { "Which one it changes." } else { REPLACES };
        }
    }

    /// Adds the fields of a line that takes away one that is inherited from `parent`.
    fn removal(&mut self, parent: &Block) {
        let choices = parent.words().map(str::to_owned).collect();
        let (doc, required) = ("The word of the inherited line or setting.", true);
        let field = Field { name: "line".into(), doc, required, choices, ..Field::default() };
        self.add(field, "line", (true, true));
        let (doc, default) = ("Its name or its first frame.", "all of them".into());
        self.add(
            Field { name: "which".into(), doc, default, ..Field::default() },
            "which",
            (true, true),
        );
    }

    fn untyped(&mut self, name: &'a str, default: &str, required: bool) {
        let field =
            Field { name: name.into(), default: default.into(), required, ..Field::default() };
        self.add(field, name, (false, false));
    }
}

impl<'a> DocumentBuilder<'a> {
    /// `field`, with the value that `line` has in `slot`.
    pub(super) fn filled(self, field: Field, key: &Key, line: &Line, slot: Slot) -> Field {
        let found: Option<(&Word, &Word)> = match &slot {
            Slot::Argument(index) => line.args.get(*index).map(|arg| (arg, arg)),
            Slot::Property(name) => {
                line.props.iter().find(|(key, _)| key.text == *name).map(|(a, b)| (a, b))
            }
        };
        let range = found.map_or(0..0, |(first, last)| first.range.start..last.range.end);
        Field {
            value: found.map_or_else(String::new, |(_, value)| value.text.clone()),
            problems: self.analysis.problems(&key.file, |offset| range.contains(&offset)),
            edit: Some(Edit::Set { key: key.clone(), slot, value: String::new() }),
            ..field
        }
    }

    pub(super) fn typed(self, param: &Param) -> Field {
        let mut field = Field {
            name: param.name.to_owned(),
            default: param.default.unwrap_or("").to_owned(),
            doc: param.doc,
            required: param.required,
            expression: matches!(param.kind, ParamKind::Amount(_) | ParamKind::Condition),
            ..Field::default()
        };
        field.names = match param.kind {
            ParamKind::Motion => Some("motion"),
            ParamKind::Attack => Some("attack"),
            ParamKind::Kind => Some("enemy"),
            ParamKind::Modifier => Some("modifier"),
            ParamKind::Meter => Some("meter"),
            ParamKind::Part => Some("part"),
            ParamKind::Cooldown => Some("cooldown"),
            ParamKind::Query => Some("query"),
            ParamKind::Role => Some("role"),
            ParamKind::Route => Some("route"),
            ParamKind::Variable => Some("variable"),
            ParamKind::Marker => Some("marker"),
            ParamKind::Area => Some("area"),
            ParamKind::Gate => Some("gate"),
            ParamKind::ItemKind => Some("item"),
            ParamKind::Subtree => Some("subtree"),
            ParamKind::Table => Some("table"),
            _ => None,
        };
        let finders = self.registry.specs().filter(|(role, _)| *role == Role::Finder);
        let choices = match param.kind {
            ParamKind::Flag => vec!["yes", "no"],
            ParamKind::Choice(words) => words.to_vec(),
            ParamKind::Finder => finders.map(|(_, spec)| spec.name).collect(),
            _ => Vec::new(),
        };
        field.choices = choices.into_iter().map(str::to_owned).collect();
        field.kind = match param.kind {
            ParamKind::Number(Unit::Ticks, least, most) => {
                format!("ticks, {least} to {most}, or 2s")
            }
            ParamKind::Number(of, least, most) => format!("{}, {least} to {most}", unit(of)),
            ParamKind::Amount(of) => unit(of).to_owned(),
            ParamKind::Condition => "condition".to_owned(),
            _ => field.names.unwrap_or("").to_owned(),
        };
        field
    }

    pub(super) fn fields(
        self,
        key: &Key,
        line: &'a Line,
        meaning: &Meaning,
        parent: Option<Parent<'a>>,
    ) -> Vec<Field> {
        let (taken, fields) = Default::default();
        let mut form = Form { author: self, key, line, next_arg: 0, taken, fields };
        let word = line.name.text.as_str();
        if let Some(block) = meaning.block {
            form.declared(block, meaning, owner(line, parent));
        } else if let Some(block) = parent.and_then(|it| it.block).filter(|_| word == "remove") {
            form.removal(block);
        } else if parent.is_none() || meaning.sort == Sort::Root {
            let names = parent.and(schema::declaration(word)).map(|block| block.word);
            let doc = if names.is_some() { REPLACES } else { "" };
            form.add(
                Field { name: "name".into(), names, doc, ..Field::default() },
                "",
                (true, true),
            );
        }
        for (index, param) in meaning.spec.iter().flat_map(|spec| spec.params).enumerate() {
            let mut field = self.typed(param);
            if (word, param.name) == ("to", "state") {
                let lines =
                    parent.and_then(|it| it.machine).into_iter().flat_map(|it| &it.children);
                let states = lines.filter(|line| line.name.text == "state");
                field.choices = states.map(|state| title(state).to_owned()).collect();
            }
            let leads = index == 0 || (word, param.name) == ("to", "when");
            let prefers = index == 0 && (param.required || param.kind == ParamKind::Table);
            form.add(field, param.name, (leads, prefers));
            let finder = meaning.finder.filter(|_| param.kind == ParamKind::Finder);
            for (index, param) in finder.iter().flat_map(|spec| spec.params).enumerate() {
                form.add(self.typed(param), param.name, (index == 0, false));
            }
        }
        if let Some(callee) = meaning.callee {
            callee.args.iter().skip(1).for_each(|name| form.untyped(&name.text, "", true));
            callee.props.iter().for_each(|(key, it)| form.untyped(&key.text, &it.text, false));
        }
        let is_node = matches!(meaning.sort, Sort::Action | Sort::Structure | Sort::Call);
        let weight = parent.filter(|parent| parent.line.name.text == "random").map(|_| &WEIGHT);
        let shared = brain_syntax().action_params.iter().filter(|param| {
            meaning.sort == Sort::Action || (is_node && param.kind == ParamKind::Text)
        });
        for param in weight.into_iter().chain(shared) {
            form.add(self.typed(param), param.name, (false, false));
        }
        for index in form.next_arg..line.args.len() {
            let (name, doc) = match (meaning.sort, word) {
                (Sort::Root, _) => ("parameter", "It has no default, so each use must give it."),
                (_, "var") => ("value", "What it starts as: a number, or yes or no."),
                _ => ("value", ""),
            };
            let field = Field { name: name.into(), doc, ..Field::default() };
            form.fields.push(self.filled(field, key, line, Slot::Argument(index)));
        }
        line.props.iter().for_each(|(key, _)| form.untyped(&key.text, "", false));
        form.fields
    }
}
