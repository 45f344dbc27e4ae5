//! The form of a line that the pack's schema describes: every setting, written or not, and the
//! lines that can be added in its braces.

use aggro_pack::outline::{Line, spell};
use aggro_pack::schema::{Block, Kind, Position, Presence, Role, Spec};
use serde::Serialize;

use super::fields::Field;
use super::node::Parent;
use super::{DocumentBuilder, children};
use crate::edit::{Edit, Slot};
use crate::key::{Key, title};
use crate::starter::Surroundings;

/// A line that can be added to another.
#[derive(Serialize)]
pub struct LineOffer {
    word: &'static str,
    doc: &'static str,
    edit: Edit,
}

pub const REMOVE: &str = "Takes away a line or a setting that would be inherited.";

/// The child that gives one of `line`'s settings, as `health 120` does, and which its form shows.
pub fn setting_child<'l>(key: &'l Key, line: &'l Line, spec: &Spec) -> Option<(Key, &'l Line)> {
    let (key, child) = children(key, line).find(|(_, child)| child.name.text == spec.name)?;
    let most = if has_several_values(spec) { 3 } else { 1 };
    let is_plain = child.props.is_empty() && child.children.is_empty() && child.args.len() <= most;
    (is_plain && !has_property(line, spec.name)).then_some((key, child))
}

fn has_property(line: &Line, name: &str) -> bool {
    line.props.iter().any(|(key, _)| key.text == name)
}

fn has_several_values(spec: &Spec) -> bool {
    matches!(spec.ty.kind, Kind::Point(_) | Kind::Place)
}

/// An empty field for `spec`. Where the line `inherits`, leaving it empty may not give the default.
pub fn blank(spec: &Spec, inherits: bool) -> Field {
    let default = match spec.presence {
        Presence::Default(text) | Presence::Optional(text) => text.replace('`', ""),
        _ => String::new(),
    };
    let mut field = Field {
        name: spec.name.to_owned(),
        doc: spec.help,
        kind: spec.ty.to_string().replace('`', ""),
        required: spec.presence == Presence::Required && !inherits,
        default: match (inherits, default.is_empty()) {
            (false, _) => default,
            (true, true) => "inherited".to_owned(),
            (true, false) => format!("inherited, or {default}"),
        },
        ..Field::default()
    };
    match &spec.ty.kind {
        Kind::Flag => field.choices = vec!["yes".into(), "no".into()],
        Kind::Choice(words) => {
            let none = spec.ty.or_none.then_some(&"none");
            field.choices = words.iter().chain(none).map(|&word| word.into()).collect();
        }
        Kind::Number(measure) | Kind::Point(measure) => field.unit = measure.unit,
        Kind::Text("expression") => field.expression = true,
        Kind::Reference(sort) => field.names = Some(sort),
        Kind::Place => field.names = Some("marker"),
        _ => {}
    }
    field
}

impl DocumentBuilder<'_> {
    /// The lines that the node `here` can still take.
    pub(super) fn line_offers(self, key: &Key, here: Parent) -> Vec<LineOffer> {
        let Parent { line, owner, block: Some(block), .. } = here else { return Vec::new() };
        let is_written = |word| {
            line.children.iter().any(|child| child.name.text == word) || has_property(line, word)
        };
        let offer = |word, doc, words| {
            let (parent, index, value) = (key.clone(), line.children.len(), String::new());
            LineOffer {
                word,
                doc,
                edit: Edit::Insert { parent, index, words, setting: None, value },
            }
        };
        let (names, frames) = (Some(&self.analysis.names), self.frames_of(owner));
        let starting = |inner: &&Block| {
            let (parent, files) = (Some(line), &self.files_for(inner));
            let around = Surroundings { names, parent, owner: title(owner), frames, files };
            offer(inner.word, inner.help, around.words(inner))
        };
        let open = block.lines.iter().filter(|it| it.role != Role::Once || !is_written(it.word));
        let removes = here.inherits && block.role == Role::Layered;
        let removal = removes.then(|| offer("remove", REMOVE, vec!["remove".to_owned()]));
        open.map(starting).chain(removal).collect()
    }

    /// The length of `line`, if it is a motion's and that is known.
    fn frames_of(self, line: &Line) -> Option<u32> {
        let line = Some(line).filter(|it| it.name.text == "motion")?;
        let compiled = || {
            let content =
                self.analysis.compiled.as_ref()?.pack.data().difficulties.rows().first()?;
            Some(content.motions[content.motions.find(title(line))?].frames)
        };
        line.args.get(1).and_then(|it| it.text.parse().ok()).or_else(compiled).map(u32::from)
    }

    /// A field for each argument of `block`, and how many of `line`'s values they account for.
    pub(super) fn argument_fields(
        self,
        key: &Key,
        line: &Line,
        block: &Block,
        inherits: bool,
    ) -> (Vec<Field>, usize) {
        let (skipped, mut taken) = (block.first_written(line.args.len()), 0);
        let field = |(index, spec): (usize, &Spec)| {
            // The first value says which line is meant, so it is never inherited.
            let field = blank(spec, inherits && index > skipped);
            let Some(index) = index.checked_sub(skipped) else {
                // Until a value follows it, what is typed here would be taken for that value.
                let edit =
                    Edit::SetValues { key: key.clone(), from: 0, count: 0, value: "".into() };
                return Field { edit: (!line.args.is_empty()).then_some(edit), ..field };
            };
            if spec.position == Position::Rest {
                taken = line.args.len();
                return self.values_field(field, key, line, index);
            }
            taken = index + 1;
            let remove =
                Edit::SetValues { key: key.clone(), from: index, count: 1, value: "".into() };
            let clear = (spec.presence != Presence::Required).then_some(remove);
            Field { clear, ..self.filled(field, key, line, Slot::Argument(index)) }
        };
        (block.arguments.iter().enumerate().map(field).collect(), taken)
    }

    /// The field for a setting, which edits it wherever it is written.
    pub(super) fn setting_field(
        self,
        key: &Key,
        line: &Line,
        spec: &Spec,
        inherits: bool,
    ) -> Field {
        let field = blank(spec, inherits && spec.name != "extends");
        let Some((key, child)) = setting_child(key, line, spec) else {
            return self.filled(field, key, line, Slot::Property(spec.name.to_owned()));
        };
        let field = match has_several_values(spec) {
            true => self.values_field(field, &key, child, 0),
            false => self.filled(field, &key, child, Slot::Argument(0)),
        };
        let problems = self.analysis.problems(&key.file, |offset| child.range.contains(&offset));
        Field { problems, clear: Some(Edit::Remove { key }), ..field }
    }

    /// `field`, holding all of `line`'s values from `from` on, as they would be typed.
    fn values_field(self, field: Field, key: &Key, line: &Line, from: usize) -> Field {
        let values = line.args.get(from..).unwrap_or_default();
        let is_own = |offset| values.iter().any(|value| value.range.contains(&offset));
        let (count, value) = (values.len(), String::new());
        Field {
            value: values.iter().map(|value| spell(&value.text)).collect::<Vec<_>>().join(" "),
            problems: self.analysis.problems(&key.file, is_own),
            edit: Some(Edit::SetValues { key: key.clone(), from, count, value }),
            ..field
        }
    }
}
